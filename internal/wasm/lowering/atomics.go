package lowering

import (
	"math"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// The imports that stand for the atomic waits and for notify.
var (
	// FutexWait takes an address, the value to expect there, a timeout in nanoseconds, and the value's size.
	FutexWait = wasm.Import{Module: "emterp", Name: "futex_wait"}
	FutexWake = wasm.Import{Module: "emterp", Name: "futex_wake"}
)

// The atomic accesses come in groups, each with one instruction for each of these.
var widths = [...]struct{ load, store wasm.Opcode }{
	{wasm.OpI32Load, wasm.OpI32Store}, {wasm.OpI64Load, wasm.OpI64Store}, {wasm.OpI32Load8U, wasm.OpI32Store8}, {wasm.OpI32Load16U, wasm.OpI32Store16},
	{wasm.OpI64Load8U, wasm.OpI64Store8}, {wasm.OpI64Load16U, wasm.OpI64Store16}, {wasm.OpI64Load32U, wasm.OpI64Store32},
}

// updates holds the operation of each group that has one, by the group's first instruction.
var updates = map[wasm.Opcode]wasm.Opcode{
	wasm.OpI32AtomicRmwAdd: wasm.OpI32Add, wasm.OpI32AtomicRmwSub: wasm.OpI32Sub, wasm.OpI32AtomicRmwAnd: wasm.OpI32And,
	wasm.OpI32AtomicRmwOr: wasm.OpI32Or, wasm.OpI32AtomicRmwXor: wasm.OpI32Xor,
}

// atomics lowers those of one module. Threads share a core and switch only at safepoints, so plain accesses are atomic.
type atomics struct {
	emitter
	source *wasm.Module
	w      wasm.Walker
	// firstDefined is where the two imports go, if added is not zero.
	firstDefined, added uint32
}

// lowerAtomics returns a validated module that has no atomics and no shared memory.
func lowerAtomics(source *wasm.Module) (*wasm.Module, wasm.Anchors, error) {
	if !source.Has(wasm.Atomic) && !source.SharesMemory() {
		return source, nil, nil
	}
	a, out := &atomics{source: source, firstDefined: uint32(source.ImportedFuncs())}, source.Clone()
	if source.SharesMemory() {
		out.Memories[0].Shared = false
		a.addImports(out)
	}
	var anchors [][]wasm.Anchor
	for fn := a.firstDefined; int(fn) < len(source.Funcs); fn++ {
		anchors = append(anchors, a.function(fn, &out.Funcs[fn+a.added]))
	}
	out.Customs = nil
	encoded, err := wasm.Decode(out.Encode())
	if err == nil {
		err = encoded.Validate()
	}
	if err != nil {
		return nil, nil, afterLowering(err)
	}
	return encoded, place(source, encoded, anchors), nil
}

func (a *atomics) moved(fn uint32) uint32 {
	if fn < a.firstDefined {
		return fn
	}
	return fn + a.added
}

func (a *atomics) addImports(out *wasm.Module) {
	wait := out.AddType(wasm.FuncType{Params: []wasm.ValType{wasm.I32, wasm.I64, wasm.I64, wasm.I32}, Results: words(1)})
	wake := out.AddType(wasm.FuncType{Params: words(2), Results: words(1)})
	out.Funcs = slices.Insert(out.Funcs, int(a.firstDefined), wasm.Func{Import: &FutexWait, Type: wait}, wasm.Func{Import: &FutexWake, Type: wake})
	a.added = 2
	move := func(c *wasm.Const) {
		if c.Op == wasm.OpRefFunc {
			c.Lo = uint64(a.moved(uint32(c.Lo)))
		}
	}
	for i := range out.Globals {
		move(&out.Globals[i].Init)
	}
	for i := range out.Elems {
		out.Elems[i].Items = slices.Clone(out.Elems[i].Items)
		for k := range out.Elems[i].Items {
			move(&out.Elems[i].Items[k])
		}
	}
	for i, e := range out.Exports {
		if e.Kind == wasm.ExternFunc {
			out.Exports[i].Index = a.moved(e.Index)
		}
	}
	if out.Start != nil {
		out.Start = new(a.moved(*out.Start))
	}
}

func (a *atomics) function(fn uint32, out *wasm.Func) []wasm.Anchor {
	w, anchors := &a.w, []wasm.Anchor{{Original: out.Offset}}
	if a.added == 0 && out.Facts.Kinds&wasm.Atomic == 0 {
		return anchors
	}
	a.emitter = emitter{locals: a.source.LocalTypes(fn)}
	for w.Reset(a.source, fn); w.Next(); {
		switch {
		case w.Op.Is(wasm.Atomic):
			a.instruction()
		case w.Op == wasm.OpCall || w.Op == wasm.OpReturnCall || w.Op == wasm.OpRefFunc:
			a.Index(w.Op, a.moved(w.Index))
		default:
			a.Raw(w.Bytes())
			continue
		}
		anchors = append(anchors, wasm.Anchor{Original: w.Offset + uint32(len(w.Bytes())), Lowered: uint32(len(a.Writer))})
	}
	out.Locals, out.Code = a.locals[len(a.source.FuncType(fn).Params):], a.Writer
	return anchors
}

func (a *atomics) instruction() {
	op, info := a.w.Op, a.w.Op.Info()
	if op == wasm.OpAtomicFence {
		return
	}
	operands := make([]uint32, len(info.Params))
	for i, t := range slices.Backward(info.Params) {
		operands[i] = a.scratch(i, t)
		a.set(operands[i])
	}
	if info.Size > 1 {
		a.address(operands[0])
		a.I32(int32(info.Size) - 1)
		a.Op(wasm.OpI32And)
		a.when(func() { a.Op(wasm.OpUnreachable) })
	}
	if op < wasm.OpAtomicFence {
		a.futex(operands)
	} else {
		a.access(operands)
	}
}

func (a *atomics) address(base uint32) {
	if a.get(base); a.w.Lo != 0 {
		a.I32(int32(a.w.Lo))
		a.Op(wasm.OpI32Add)
	}
}

func (a *atomics) futex(operands []uint32) {
	op := a.w.Op
	a.get(operands[0])
	a.Mem(wasm.OpI32Load, uint32(a.w.Lo)) // to trap where the sum would wrap around
	a.Op(wasm.OpDrop)
	switch {
	case a.added == 0 && op == wasm.OpMemoryAtomicNotify: // nothing can wait on a memory that is not shared
		a.I32(0)
	case a.added == 0:
		a.Op(wasm.OpUnreachable)
	case op == wasm.OpMemoryAtomicNotify:
		a.address(operands[0])
		a.get(operands[1])
		a.call(a.firstDefined + 1)
	default:
		a.address(operands[0])
		if a.get(operands[1]); op == wasm.OpMemoryAtomicWait32 {
			a.Op(wasm.OpI64ExtendI32U)
		}
		a.get(operands[2])
		a.I32(int32(op.Info().Size))
		a.call(a.firstDefined)
	}
}

func (a *atomics) access(operands []uint32) {
	op, offset := a.w.Op, uint32(a.w.Lo)
	index := (op - wasm.OpI32AtomicLoad) % wasm.Opcode(len(widths))
	group, width := op-index, widths[index]
	t := width.load.Info().Results[0]
	typed := func(op wasm.Opcode) wasm.Opcode {
		if t == wasm.I64 {
			return op.Info().Wide
		}
		return op
	}
	a.get(operands[0])
	if group == wasm.OpI32AtomicStore {
		a.get(operands[1])
		a.Mem(width.store, offset)
		return
	}
	if a.Mem(width.load, offset); group == wasm.OpI32AtomicLoad {
		return
	}
	old := a.scratch(len(operands), t)
	a.Index(wasm.OpLocalTee, old) // it stays on the stack, as the result
	a.get(operands[0])
	switch group {
	case wasm.OpI32AtomicRmwXchg:
		a.get(operands[1])
	case wasm.OpI32AtomicRmwCmpxchg:
		a.get(operands[2])
		a.get(old)
		a.get(operands[1])
		a.Const(wasm.Const{Op: wasm.ZeroOf(t).Op, Lo: math.MaxUint64 >> (64 - 8*op.Info().Size)})
		a.Op(typed(wasm.OpI32And))
		a.get(old)
		a.Op(typed(wasm.OpI32Eq), wasm.OpSelect)
	default:
		a.get(old)
		a.get(operands[1])
		a.Op(typed(updates[group]))
	}
	a.Mem(width.store, offset)
}
