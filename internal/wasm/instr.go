package wasm

// Opcode identifies an instruction: its byte, or its number after 0xFC, 0xFD or 0xFE plus 0x100, 0x200 or 0x300.
type Opcode uint16

// NumOpcodes bounds Opcode.
const NumOpcodes = 0x400

// Immediate is the shape of what follows an opcode.
type Immediate byte

// The shapes of immediates, with the fields of Instr that they fill.
const (
	ImmNone        Immediate = iota
	ImmBlock                 // Lo: the block type, as a signed number
	ImmIndex                 // Index
	ImmIndex2                // Index, Index2
	ImmLabels                // Labels, and the default in Index
	ImmTypes                 // Lo: the type
	ImmRefType               // Lo: the type
	ImmMem                   // Index: log2 of the alignment; Lo: the offset
	ImmMemLane               // as ImmMem, and Index2: the lane
	ImmLane                  // Index2
	ImmMemory                // one zero byte
	ImmMemory2               // two zero bytes
	ImmIndexMemory           // Index and a zero byte
	ImmI32                   // Lo: the bits, zero-extended
	ImmI64                   // Lo
	ImmF32                   // Lo
	ImmF64                   // Lo
	ImmV128                  // Lo, Hi
	ImmCatches               // as ImmBlock, and Catches
)

// OpInfo holds an opcode's properties.
type OpInfo struct {
	Name string
	Imm  Immediate
	Size uint8 // bytes accessed, or the number of lanes for ImmLane
	// Fixed is set where Params and Results are the instruction's whole effect on the stack.
	Fixed           bool
	Params, Results []ValType
	// Wide is the 64-bit twin of a 32-bit comparison or arithmetic operation, and otherwise zero.
	Wide Opcode
}

// Info returns op's properties. Its Name is empty if op is no instruction.
func (op Opcode) Info() *OpInfo { return &opInfos[op] }

func (op Opcode) String() string { return opInfos[op].Name }

// Instr is one decoded instruction. call_indirect has its type in Index and its table in Index2;
// table.init its segment and table; table.copy its destination and source.
type Instr struct {
	Op            Opcode
	Index, Index2 uint32
	Lo, Hi        uint64
	Labels        []uint32
	Catches       []Catch
}

// Catch is a clause of try_table.
type Catch struct {
	// All is set if it has no tag. WithRef is set if the label takes the exception too.
	All, WithRef bool
	Tag, Label   uint32
}

func (r *Reader) catch() Catch {
	kind := r.Byte()
	if kind > 3 {
		r.Failf("unknown kind of catch %d", kind)
	}
	c := Catch{All: kind&2 != 0, WithRef: kind&1 != 0}
	if !c.All {
		c.Tag = r.U32()
	}
	c.Label = r.U32()
	return c
}

const notOneByte Immediate = 0xff

// oneByteImmediates is a small table for the usual opcodes, since reading instructions is most of a cold start.
var oneByteImmediates = func() (table [256]Immediate) {
	for op := range table {
		if table[op] = opInfos[op].Imm; opInfos[op].Name == "" {
			table[op] = notOneByte
		}
	}
	return table
}()

// Instr decodes the next instruction into in, reusing in.Labels.
func (r *Reader) Instr(in *Instr) {
	imm := notOneByte
	if r.Pos < len(r.Data) {
		in.Op, imm = Opcode(r.Data[r.Pos]), oneByteImmediates[r.Data[r.Pos]]
	}
	if imm == notOneByte {
		in.Op = r.opcode()
		imm = opInfos[in.Op].Imm
	} else {
		r.Pos++
	}
	switch imm {
	case ImmNone:
	case ImmBlock:
		in.Lo = uint64(r.blockType())
	case ImmCatches:
		in.Lo = uint64(r.blockType())
		in.Catches = Vector(r, r.catch)
	case ImmIndex:
		in.Index = r.U32()
	case ImmIndex2:
		in.Index, in.Index2 = r.U32(), r.U32()
	case ImmLabels:
		in.Labels = in.Labels[:0]
		for range r.Count() {
			in.Labels = append(in.Labels, r.U32())
		}
		in.Index = r.U32()
	case ImmTypes:
		if r.U32() != 1 {
			r.Failf("select must have one result type")
		}
		in.Lo = uint64(r.valType())
	case ImmRefType:
		in.Lo = uint64(r.refType())
	case ImmMem, ImmMemLane:
		if in.Index = r.U32(); in.Index>>6 == 1 {
			r.unsupported("multiple memories")
		}
		in.Lo = uint64(r.U32())
		if imm == ImmMemLane {
			in.Index2 = uint32(r.Byte())
		}
	case ImmLane:
		in.Index2 = uint32(r.Byte())
	case ImmMemory:
		r.memoryIndex()
	case ImmMemory2:
		r.memoryIndex()
		r.memoryIndex()
	case ImmIndexMemory:
		in.Index = r.U32()
		r.memoryIndex()
	case ImmI32:
		in.Lo = uint64(uint32(r.Signed(32)))
	case ImmI64:
		in.Lo = uint64(r.Signed(64))
	case ImmF32:
		in.Lo = r.Fixed(4)
	case ImmF64:
		in.Lo = r.Fixed(8)
	case ImmV128:
		in.Lo, in.Hi = r.Fixed(8), r.Fixed(8)
	}
}

func (r *Reader) opcode() Opcode {
	first := r.Byte()
	op := Opcode(first)
	if first >= 0xfc && first <= 0xfe {
		switch second := r.U32(); {
		case second <= 0xff:
			op = Opcode(first-0xfb)<<8 | Opcode(second)
		case first == 0xfd && second <= 0x113:
			r.unsupported("relaxed SIMD")
		}
	}
	if opInfos[op].Name != "" {
		return op
	}
	switch op {
	case 0x14, 0x15, 0xd4, 0xd5, 0xd6:
		r.unsupported("typed function references")
	case 0xd3, 0xfb:
		r.unsupported("garbage collection")
	case 0x113, 0x114, 0x115, 0x116:
		r.unsupported("wide arithmetic")
	default:
		r.Failf("unknown opcode %#x", first)
	}
	return OpNop
}

func (r *Reader) blockType() int64 {
	if r.More() && r.Data[r.Pos] > 0x40 && r.Data[r.Pos] < 0x80 {
		return int64(ResultBlock(r.valType()))
	}
	t := r.Signed(33)
	if t < 0 && t != int64(EmptyBlock) {
		r.Failf("unknown block type %d", t)
	}
	return t
}

func (r *Reader) memoryIndex() {
	if r.Byte() != 0 {
		r.unsupported("multiple memories")
	}
}

// BlockType is the signature of a block: EmptyBlock, a ResultBlock or a type index.
type BlockType int64

// EmptyBlock takes and leaves nothing.
const EmptyBlock BlockType = -0x40

// ResultBlock takes nothing and leaves one value of type t.
func ResultBlock(t ValType) BlockType { return BlockType(t) - 0x80 }

// oneOf lets a single type be a slice without allocating.
var oneOf = func() (types [0x80]ValType) {
	for i := range types {
		types[i] = ValType(i)
	}
	return types
}()

// BlockType resolves t, which must be valid in m.
func (m *Module) BlockType(t BlockType) FuncType {
	switch {
	case t == EmptyBlock:
		return FuncType{}
	case t < 0:
		return FuncType{Results: oneOf[t+0x80 : t+0x81 : t+0x81]}
	}
	return m.Types[t]
}
