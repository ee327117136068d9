package wasm

import "encoding/binary"

// Writer appends the binary format's primitives and instructions, minimally encoded.
type Writer []byte

// Byte appends one byte.
func (w *Writer) Byte(b byte) { *w = append(*w, b) }

// Raw appends bytes as they are.
func (w *Writer) Raw(data []byte) { *w = append(*w, data...) }

// U32 appends an unsigned LEB128 number.
func (w *Writer) U32(v uint32) { *w = binary.AppendUvarint(*w, uint64(v)) }

// Len appends a length or count.
func (w *Writer) Len(n int) { w.U32(uint32(n)) }

// Signed appends a signed LEB128 number.
func (w *Writer) Signed(v int64) {
	for ; v < -0x40 || v >= 0x40; v >>= 7 {
		w.Byte(byte(v) | 0x80)
	}
	w.Byte(byte(v) & 0x7f)
}

// Sized appends data after its length.
func (w *Writer) Sized(data []byte) {
	w.Len(len(data))
	w.Raw(data)
}

// Name appends a string after its length.
func (w *Writer) Name(s string) {
	w.Len(len(s))
	*w = append(*w, s...)
}

// Section appends a whole section.
func (w *Writer) Section(id byte, contents []byte) {
	w.Byte(id)
	w.Sized(contents)
}

// CustomHeader appends the start of a custom section whose size bytes of data the caller appends.
func (w *Writer) CustomHeader(name string, size int) {
	var prefix Writer
	prefix.Name(name)
	w.Byte(SectionCustom)
	w.Len(len(prefix) + size)
	w.Raw(prefix)
}

// Custom appends a custom section.
func (w *Writer) Custom(name string, data []byte) {
	w.CustomHeader(name, len(data))
	w.Raw(data)
}

// Op appends opcodes without their immediates.
func (w *Writer) Op(ops ...Opcode) {
	for _, op := range ops {
		if op <= 0xff {
			w.Byte(byte(op))
			continue
		}
		w.Byte(0xfb + byte(op>>8))
		w.U32(uint32(op & 0xff))
	}
}

// Index appends an instruction whose immediate is one index.
func (w *Writer) Index(op Opcode, index uint32) {
	w.Op(op)
	w.U32(index)
}

// Block appends block, loop or if.
func (w *Writer) Block(op Opcode, t BlockType) {
	w.Op(op)
	w.Signed(int64(t))
}

// I32 appends i32.const.
func (w *Writer) I32(v int32) {
	w.Op(OpI32Const)
	w.Signed(int64(v))
}

// I64 appends i64.const.
func (w *Writer) I64(v int64) {
	w.Op(OpI64Const)
	w.Signed(v)
}

// Mem appends a load or store that promises no alignment.
func (w *Writer) Mem(op Opcode, offset uint32) { w.Instr(&Instr{Op: op, Lo: uint64(offset)}) }

// ZeroOf returns the constant that a local of type t starts as.
func ZeroOf(t ValType) Const {
	switch t {
	case I64:
		return Const{Op: OpI64Const}
	case F32:
		return Const{Op: OpF32Const}
	case F64:
		return Const{Op: OpF64Const}
	case V128:
		return Const{Op: OpV128Const}
	case FuncRef, ExternRef:
		return Const{Op: OpRefNull, Lo: uint64(t)}
	}
	return Const{Op: OpI32Const}
}

// Const appends the instruction of a constant expression.
func (w *Writer) Const(c Const) {
	if c.Extended != "" {
		*w = append(*w, c.Extended...)
		return
	}
	w.Instr(&Instr{Op: c.Op, Index: uint32(c.Lo), Lo: c.Lo, Hi: c.Hi})
}

// Instr appends any instruction but try_table.
func (w *Writer) Instr(in *Instr) {
	w.Op(in.Op)
	switch imm := opInfos[in.Op].Imm; imm {
	case ImmNone:
	case ImmBlock, ImmI64:
		w.Signed(int64(in.Lo))
	case ImmIndex:
		w.U32(in.Index)
	case ImmIndex2:
		w.U32(in.Index)
		w.U32(in.Index2)
	case ImmLabels:
		w.Len(len(in.Labels))
		for _, label := range in.Labels {
			w.U32(label)
		}
		w.U32(in.Index)
	case ImmTypes:
		*w = append(*w, 1, byte(in.Lo))
	case ImmRefType:
		w.Byte(byte(in.Lo))
	case ImmMem, ImmMemLane:
		w.U32(in.Index)
		w.U32(uint32(in.Lo))
		if imm == ImmMemLane {
			w.Byte(byte(in.Index2))
		}
	case ImmLane:
		w.Byte(byte(in.Index2))
	case ImmMemory:
		w.Byte(0)
	case ImmMemory2:
		*w = append(*w, 0, 0)
	case ImmIndexMemory:
		w.U32(in.Index)
		w.Byte(0)
	case ImmI32:
		w.Signed(int64(int32(in.Lo)))
	case ImmF32:
		*w = binary.LittleEndian.AppendUint32(*w, uint32(in.Lo))
	case ImmF64:
		*w = binary.LittleEndian.AppendUint64(*w, in.Lo)
	case ImmV128:
		*w = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(*w, in.Lo), in.Hi)
	}
}

// Locals appends the declarations that begin a function body.
func (w *Writer) Locals(types []ValType) {
	var runs Writer
	count := 0
	for start, end := 0, 0; start < len(types); start = end {
		for end < len(types) && types[end] == types[start] {
			end++
		}
		runs.Len(end - start)
		runs.Byte(byte(types[start]))
		count++
	}
	w.Len(count)
	w.Raw(runs)
}
