package translate

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/wasm"
)

// There is no libc to call, so memory.copy and memory.fill have helpers of our own. Each takes two 64-bit
// operands and a length that are known to be in bounds. They are numbered after the module's functions.
const (
	copyHelper = iota
	fillHelper
	// Helpers counts them.
	Helpers
)

// widest is the most bytes that one access of a helper moves.
const widest = 32

func (u *unit) helper(which uint32) *ir.Func {
	t := &wasm.FuncType{Params: []wasm.ValType{wasm.I64, wasm.I64, wasm.I64}}
	return u.declare(abi.Symbol(abi.Func, uint32(len(u.m.Outline.Funcs))+which), u.signature(t))
}

// bulk is a copy, or a fill if from is nil. Its addresses are as a load's.
type bulk struct {
	*builder
	to, from, filler value.Value
}

func bytesType(size int64) types.Type {
	if size <= 8 {
		return types.NewInt(uint64(8 * size))
	}
	return types.NewVector(uint64(size), types.I8)
}

func (k *bulk) place(address, offset value.Value, size int64) value.Value {
	return k.pointer(bytesType(size), k.NewAdd(address, offset), int64(k.m.Source.NullGuard))
}

func (k *bulk) read(offset value.Value, size int64) value.Value {
	if k.from == nil {
		return k.cast(k.splat(types.NewVector(uint64(size), types.I8), k.filler), bytesType(size))
	}
	return k.load(bytesType(size), k.place(k.from, offset, size))
}

func (k *bulk) write(offset, bytes value.Value) {
	k.store(bytes, k.place(k.to, offset, int64(bitsOf(bytes.Type())/8)))
}

// bothEnds moves from size to twice size bytes. It reads all before it writes, and writes the end first, so
// that one which is out of bounds changes nothing.
func (k *bulk) bothEnds(length value.Value, size int64) {
	last := k.NewSub(length, i64(size))
	head, tail := k.read(i64(0), size), k.read(last, size)
	k.write(last, tail)
	k.write(i64(0), head)
}

func (u *unit) defineHelper(which uint32) {
	b := u.begin(u.helper(which), 0)
	params := b.params()
	k, length := &bulk{builder: &b, to: params[0], from: params[1]}, params[2]
	if which == fillHelper {
		k.from, k.filler = nil, b.NewTrunc(params[1], types.I8)
	}
	k.when(k.NewICmp(enum.IPredUGT, length, i64(2*widest)), func() {
		if k.from != nil {
			overlapsAhead := k.NewICmp(enum.IPredULT, k.NewSub(k.to, k.from), length)
			k.when(overlapsAhead, func() { k.loop(k.NewSub(length, i64(widest)), i64(0), -widest) })
		}
		k.loop(i64(0), k.NewSub(length, i64(widest)), widest)
	})
	for size := int64(widest); size > 0; size /= 2 {
		k.when(k.NewICmp(enum.IPredUGE, length, i64(size)), func() { k.bothEnds(length, size) })
	}
	k.NewRet(nil)
}

// when returns from the helper after body, if a condition holds.
func (k *bulk) when(condition value.Value, body func()) {
	then, otherwise := k.fn.NewBlock(""), k.fn.NewBlock("")
	k.NewCondBr(condition, then, otherwise)
	k.Block = then
	body()
	k.NewRet(nil)
	k.Block = otherwise
}

// loop moves the bytes at every step from first, short of last, and then those at last.
func (k *bulk) loop(first, last value.Value, step int64) {
	final, before := k.read(last, widest), k.Block
	body, after := k.fn.NewBlock(""), k.fn.NewBlock("")
	k.NewBr(body)
	k.Block = body
	offset := k.NewPhi(ir.NewIncoming(first, before))
	k.write(offset, k.read(offset, widest))
	next, short := k.NewAdd(offset, i64(step)), enum.IPredSLT
	if step < 0 {
		short = enum.IPredSGT
	}
	offset.Incs = append(offset.Incs, ir.NewIncoming(next, body))
	k.NewCondBr(k.NewICmp(short, next, last), body, after)
	k.Block = after
	k.write(last, final)
}

// bulkMemory translates memory.copy and memory.fill.
func (f *function) bulkMemory() {
	operands := f.popValues(3)
	to, second := f.NewZExt(operands[0], types.I64), f.NewZExt(operands[1], types.I64)
	k, helper, highest := &bulk{builder: &f.builder, to: to, from: second}, uint32(copyHelper), value.Value(to)
	if f.w.Op == wasm.OpMemoryFill {
		k.from, k.filler, helper = nil, f.NewTrunc(operands[1], types.I8), fillHelper
	}
	// An access of 32 bytes may be two of the processor's, of which only the second faults.
	const inlined = widest
	if length, known := constantOf(operands[2]); known && length > 0 && length < inlined {
		size := int64(1)
		for 2*size <= length {
			size *= 2
		}
		k.bothEnds(i64(length), size)
		return
	}
	if k.from != nil {
		highest = f.math("umax", to, second)
	}
	length := f.NewZExt(operands[2], types.I64)
	end := f.NewAdd(f.NewAdd(highest, length), i64(int64(f.m.Source.NullGuard)))
	f.trapIf(f.NewICmp(enum.IPredUGT, end, f.context(types.I64, abi.Size)), abi.OutOfBounds)
	f.call(f.helper(helper), []value.Value{to, second, length})
}
