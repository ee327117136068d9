package mir

import (
	"errors"
	"math"

	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/wasm"
)

const (
	stackAlign = 16
	// redZone is how far below the stack pointer a function that calls nothing may keep its frame.
	redZone = 128
	// lowMemory is the address below which no object lies, short of a stack about to overflow.
	lowMemory = 1024
	maxFrame  = 1 << 30
)

// frame is a function's part of the C stack.
type frame struct {
	size, align    uint64
	used           bool
	calls, dynamic bool
}

// Address returns the address of a variable, or a function's place in the table.
func (f *Func) Address(s *object.Symbol) *Value {
	v := f.leaf(opAddress, wasm.I32, 0)
	v.symbol = s
	return v
}

// Symbol returns the symbol and offset that v is the address of, or nil.
func (v *Value) Symbol() (*object.Symbol, int32) {
	if v.op != opAddress {
		return nil, 0
	}
	return v.symbol, int32(v.imm)
}

// Slot returns the address of size bytes of the frame, at or after offset, and the offset past them.
func (f *Func) Slot(offset, size, align uint64) (*Value, uint64) {
	offset = object.AlignUp(offset, align)
	if offset > maxFrame || size > maxFrame {
		panic(errors.New("a stack frame is limited to 1 GiB"))
	}
	f.frame.used, f.frame.size, f.frame.align = true, max(f.frame.size, offset+size), max(f.frame.align, align)
	return f.leaf(opFrame, wasm.I32, int64(offset)), offset + size
}

// StackPointer reads the C stack pointer.
func (f *Func) StackPointer() *Value {
	f.frame.used, f.frame.dynamic = true, true
	return f.instruction(wasm.OpGlobalGet, wasm.I32, reads)
}

// SetStackPointer moves the C stack pointer until the function returns.
func (f *Func) SetStackPointer(to *Value) {
	f.frame.used, f.frame.dynamic = true, true
	f.instruction(wasm.OpGlobalSet, wasm.Unknown, writes, to)
}

// Allocate takes size bytes from the C stack.
func (f *Func) Allocate(size *Value, align uint64) *Value {
	top := f.OpConst(wasm.OpI32And, f.Op(wasm.OpI32Sub, f.StackPointer(), size), -int64(max(align, stackAlign)))
	f.SetStackPointer(top)
	return top
}

// Element returns base+before+index+after, arranged so that loads and stores can absorb the constants.
// index may be nil. inBounds promises that the partial sums stay inside the object of base.
func (f *Func) Element(base *Value, before int64, index *Value, after int64, inBounds bool) *Value {
	add := func(x, y *Value, noWrap bool) *Value {
		sum := f.Op(wasm.OpI32Add, x, y)
		if sum != x && sum != y {
			sum.noWrap = noWrap && inBounds
		}
		return sum
	}
	switch {
	case index == nil:
		after += before
	case base.op == opAddress && base.imm == 0 && before == 0:
		base = add(index, base, true)
	case base.op == opAddress:
		base, after = add(index, add(base, f.I32(before+after), false), false), 0
	case inBounds && before >= 0 && before < lowMemory:
		base, after = add(base, index, false), after+before
	default:
		base = add(add(base, f.I32(before), false), index, false)
	}
	return add(base, f.I32(after), int32(after) > 0)
}

// access adds a load or store, and moves what it can of the address into the instruction's offset.
func (f *Func) access(op wasm.Opcode, t wasm.ValType, e effect, offset int64, args ...*Value) *Value {
	v := f.instruction(op, t, e, args...)
	base := args[0]
	for base.op == wasm.OpI32Add && base.noWrap && v.symbol == nil && offset+base.args[1].imm <= math.MaxInt32 {
		addend := base.args[1]
		if addend.op == opAddress && addend.symbol.Type == nil {
			v.symbol = addend.symbol
		} else if addend.op != wasm.OpI32Const {
			break
		}
		base, offset = base.args[0], offset+addend.imm
	}
	switch {
	case base.imm < 0 || v.symbol != nil:
	case base.op == opFrame:
		base, offset = f.leaf(opFrame, wasm.I32, 0), offset+base.imm
	case base.op == opAddress && base.symbol.Type == nil:
		v.symbol, base, offset = base.symbol, f.I32(0), offset+base.imm
	}
	v.args[0], v.imm = base, offset
	return v
}

var (
	loads = [...][9]wasm.Opcode{
		{1: wasm.OpI32Load8U, 2: wasm.OpI32Load16U, 4: wasm.OpI32Load},
		{1: wasm.OpI64Load8U, 2: wasm.OpI64Load16U, 4: wasm.OpI64Load32U, 8: wasm.OpI64Load},
		{4: wasm.OpF32Load},
		{8: wasm.OpF64Load},
	}
	stores = [...][9]wasm.Opcode{
		{1: wasm.OpI32Store8, 2: wasm.OpI32Store16, 4: wasm.OpI32Store},
		{1: wasm.OpI64Store8, 2: wasm.OpI64Store16, 4: wasm.OpI64Store32, 8: wasm.OpI64Store},
		{4: wasm.OpF32Store},
		{8: wasm.OpF64Store},
	}
)

// Load reads 1, 2, 4 or 8 bytes, and zero-extends them to t.
func (f *Func) Load(t wasm.ValType, size int, address *Value, offset int64, volatile bool) *Value {
	e := reads
	if volatile {
		e = writes
	}
	return f.access(loads[wasm.I32-t][size], t, e, offset, address).Promise(8*size, false)
}

// Store writes the low 1, 2, 4 or 8 bytes of v.
func (f *Func) Store(v *Value, size int, address *Value, offset int64) {
	switch {
	case v.op == wasm.OpI32WrapI64:
		v = v.args[0]
	case v.op == wasm.OpF64Const && v.imm == 0:
		v = f.I64(0)
	}
	f.access(stores[wasm.I32-v.Type][size], wasm.Unknown, writes, offset, address, v)
}

// Memory applies memory.size, memory.grow, memory.copy, memory.fill or unreachable.
func (f *Func) Memory(op wasm.Opcode, args ...*Value) *Value {
	return f.instruction(op, result(op.Info().Results), writes, args...)
}

func result(types []wasm.ValType) wasm.ValType {
	if len(types) == 0 {
		return wasm.Unknown
	}
	return types[0]
}

// Call calls a function with arguments that match its signature.
func (f *Func) Call(callee *object.Symbol, args ...*Value) *Value {
	f.frame.calls = true
	v := f.instruction(wasm.OpCall, result(callee.Type.Results), writes, args...)
	v.symbol = callee
	return v
}

// CallIndirect calls through a function pointer.
func (f *Func) CallIndirect(signature *wasm.FuncType, pointer *Value, args []*Value) *Value {
	f.frame.calls = true
	v := f.instruction(wasm.OpCallIndirect, result(signature.Results), writes, append(args, pointer)...)
	v.signature = signature
	return v
}

// Pin keeps a call that may return twice out of other expressions.
func (v *Value) Pin() { v.effect = pinned }

// widenLoad makes a load do the work of v, if v only extends it and is its one use.
func widenLoad(v *Value) {
	signed := true
	switch v.op {
	case wasm.OpI64ExtendI32U:
		signed = false
	case wasm.OpI64ExtendI32S, wasm.OpI32Extend8S, wasm.OpI32Extend16S:
	default:
		return
	}
	load := v.args[0]
	if load.uses != 1 || load.op != wasm.OpI32Load && load.op != wasm.OpI32Load8U && load.op != wasm.OpI32Load16U {
		return
	}
	size := load.op.Info().Size
	switch {
	case v.op == wasm.OpI64ExtendI32S:
		signed = size == 4
	case v.op == wasm.OpI32Extend8S && size != 1, v.op == wasm.OpI32Extend16S && size != 2:
		return
	}
	load.op, load.Type, v.op = loads[wasm.I32-v.Type][size], v.Type, opCopy
	if signed {
		load.op-- // each signed load precedes its unsigned twin
	}
}
