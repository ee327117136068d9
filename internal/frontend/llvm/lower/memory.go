package lower

import (
	"math/bits"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/wasm"
)

// maxInlineBytes is the size up to which loads and stores beat a bulk memory instruction.
const maxInlineBytes = 64

// pieces splits size bytes into accesses of at most 8, largest first.
func pieces(size int) func(yield func(at int64, size int) bool) {
	return func(yield func(int64, int) bool) {
		for at := 0; at < size; {
			n := min(8, 1<<(bits.Len(uint(size-at))-1))
			if !yield(int64(at), n) {
				return
			}
			at += n
		}
	}
}

func (l *lowerer) load(shape []part, address *mir.Value, volatile bool) parts {
	result := l.Room(len(shape))
	for i, p := range shape {
		for at, size := range pieces(p.bytes()) {
			piece := l.Load(p.kind, size, address, p.offset+at, volatile)
			if at > 0 {
				piece = l.Op(wasm.OpI32Or, result[i], l.OpConst(wasm.OpI32Shl, piece, 8*at))
			}
			result[i] = piece
		}
		result[i].Promise(p.bits, false)
	}
	return result
}

func (l *lowerer) store(shape []part, values parts, address *mir.Value) {
	for i, p := range shape {
		v := values[i]
		if p.bits%8 != 0 {
			v = l.Extend(v, p.bits, false)
		}
		for at, size := range pieces(p.bytes()) {
			piece := v
			if at > 0 {
				piece = l.OpConst(wasm.OpI32ShrU, v, 8*at)
			}
			l.Store(piece, size, address, p.offset+at)
		}
	}
}

func (l *lowerer) storeValue(v value.Value, address *mir.Value) {
	if _, zero := v.(*constant.ZeroInitializer); zero {
		if _, vector := v.Type().(*types.VectorType); !vector && members(v.Type()) > 0 {
			l.fillMemory(address, l.I32(0), l.I32(int64(l.layout(v.Type()).size)))
			return
		}
	}
	l.store(l.storedParts(v.Type()), l.value(v), address)
}

func inlineSize(length *mir.Value) (int, bool) {
	n, constant := length.Int()
	return int(n), constant && n >= 0 && n <= maxInlineBytes
}

// unlessEmpty gives zero for the address of no bytes. LLVM allows any there, and a bulk instruction would trap on some.
func (l *lowerer) unlessEmpty(address, length *mir.Value) *mir.Value {
	return l.Select(length, address, l.I32(0))
}

func (l *lowerer) copyMemory(to, from, length *mir.Value, mayOverlap bool) {
	n, inline := inlineSize(length)
	if !inline {
		l.Memory(wasm.OpMemoryCopy, l.unlessEmpty(to, length), l.unlessEmpty(from, length), length)
		return
	}
	var loaded parts
	for at, size := range pieces(n) {
		v := l.Load(pick(size == 8, wasm.I64, wasm.I32), size, from, at, false)
		if mayOverlap {
			loaded = append(loaded, v)
		} else {
			l.Store(v, size, to, at)
		}
	}
	if mayOverlap {
		for at, size := range pieces(n) {
			l.Store(loaded[0], size, to, at)
			loaded = loaded[1:]
		}
	}
}

func (l *lowerer) fillMemory(to, with, length *mir.Value) {
	n, inline := inlineSize(length)
	if !inline {
		l.Memory(wasm.OpMemoryFill, l.unlessEmpty(to, length), with, length)
		return
	}
	pattern := l.OpConst(wasm.OpI32Mul, l.Op(wasm.OpI64ExtendI32U, l.Extend(with, 8, false)), 0x0101010101010101)
	for at, size := range pieces(n) {
		l.Store(pattern, size, to, at)
	}
}

// index returns an integer operand as a pointer's width takes it.
func (l *lowerer) index(v value.Value, signed bool) *mir.Value {
	x := l.number(v)
	if x.float {
		failf("an operand has type %s, where an integer belongs", v.Type())
	}
	return l.resize(x, 32, signed).limbs[0]
}

func (l *lowerer) elementAddress(in *ir.InstGetElementPtr) *mir.Value {
	var (
		t             types.Type = &types.ArrayType{ElemType: in.ElemType}
		before, after int64
		variable      *mir.Value
	)
	base := l.pointer(in.Src)
	l.checkStorable(in.ElemType)
	for i, operand := range in.Indices {
		index := l.index(operand, true)
		n, constant := index.Int()
		if _, field := t.(*types.StructType); field && !constant {
			failf("a field's index must be a constant")
		}
		if i == 0 && constant && n == 0 {
			t = in.ElemType // which may have no size
			continue
		}
		var offset int64
		if t, offset = l.member(t, pick(constant, n, 1)); constant {
			after += offset
			continue
		}
		if index = l.OpConst(wasm.OpI32Mul, index, offset); variable != nil {
			index = l.Op(wasm.OpI32Add, variable, index)
		}
		variable, before, after = index, before+after, 0
	}
	return l.Element(base, before, variable, after, in.InBounds && !mayBeInterior(in.Src))
}

// mayBeInterior reports whether a symbol may lie inside or at the end of an object, as __stop_ symbols
// do, so that a negative index from it is meaningful.
func mayBeInterior(v value.Value) bool {
	switch v := v.(type) {
	case *constant.ExprBitCast:
		return mayBeInterior(v.From)
	case *ir.Global:
		return v.Init == nil && members(v.ContentType) == 0
	case *ir.Alias:
		return true
	}
	return false
}

func alignment(natural uint64, stated ir.Align) uint64 {
	if stated&(stated-1) != 0 || max(natural, uint64(stated)) > 1<<29 {
		failf("an alignment must be a power of two below 1 GiB")
	}
	return max(natural, uint64(stated))
}

// allocate gives a slot of the frame to what the entry block always allocates, and takes the rest from the stack.
func (l *lowerer) allocate(in *ir.InstAlloca, once bool) *mir.Value {
	element, count := l.layout(in.ElemType), l.I32(1)
	if in.NElems != nil {
		count = l.index(in.NElems, false)
	}
	align := alignment(element.align, in.Align)
	if n, constant := count.Int(); constant && once {
		var slot *mir.Value
		slot, l.frameTop = l.Slot(l.frameTop, max(1, element.size*uint64(uint32(n))), align)
		return slot
	}
	return l.Allocate(l.OpConst(wasm.OpI32Mul, count, int64(element.size)), align)
}

// With one thread, atomic operations are ordinary ones.

func (l *lowerer) compareExchange(in *ir.InstCmpXchg) parts {
	shape, address, replacement := l.parts(in.New.Type()), l.pointer(in.Ptr), l.number(in.New)
	old := number{replacement.scalar, l.load(shape, address, true)}
	equal := l.compare(enum.IPredEQ, old, l.number(in.Cmp))
	l.store(shape, l.choose(equal, replacement, old).limbs, address)
	return append(old.limbs, equal)
}

var (
	atomicOps = map[enum.AtomicOp]wasm.Opcode{
		enum.AtomicOpAdd: wasm.OpI32Add, enum.AtomicOpSub: wasm.OpI32Sub,
		enum.AtomicOpAnd: wasm.OpI32And, enum.AtomicOpOr: wasm.OpI32Or, enum.AtomicOpXor: wasm.OpI32Xor,
	}
	atomicExtremes = map[enum.AtomicOp]enum.IPred{
		enum.AtomicOpMax: enum.IPredSGT, enum.AtomicOpMin: enum.IPredSLT, enum.AtomicOpUMax: enum.IPredUGT, enum.AtomicOpUMin: enum.IPredULT,
	}
)

func (l *lowerer) modify(in *ir.InstAtomicRMW) parts {
	shape, address, x := l.parts(in.X.Type()), l.pointer(in.Dst), l.number(in.X)
	old := number{x.scalar, l.load(shape, address, true)}
	switch in.Op {
	case enum.AtomicOpXChg:
	case enum.AtomicOpNAnd:
		x = l.binaryConst(wasm.OpI32Xor, l.binary(wasm.OpI32And, old, x), -1)
	case enum.AtomicOpFAdd, enum.AtomicOpFSub:
		x = l.arithmetic(pick(in.Op == enum.AtomicOpFAdd, wasm.OpF32Add, wasm.OpF32Sub), old, x)
	case enum.AtomicOpMax, enum.AtomicOpMin, enum.AtomicOpUMax, enum.AtomicOpUMin:
		x = l.atomicExtreme(in.Op, old, x)
	default:
		x = l.binary(atomicOps[in.Op], old, x)
	}
	l.store(shape, x.limbs, address)
	return old.limbs
}

// atomicExtreme also serves floats, whose operations package parse has given the names of the integers'.
func (l *lowerer) atomicExtreme(op enum.AtomicOp, old, x number) number {
	floatOp := pick(op == enum.AtomicOpMax || op == enum.AtomicOpUMax, wasm.OpF32Max, wasm.OpF32Min)
	switch {
	case !x.float:
		return l.prefer(atomicExtremes[op], old, x)
	case op == enum.AtomicOpUMax || op == enum.AtomicOpUMin:
		return l.minOrMax(floatOp, old, x)
	}
	return l.minOrMaxNumber(floatOp, old, x)
}
