package native

import (
	"github.com/emterp/emterp/internal/wasm"
)

// charge takes the i64 that amount pushes from the ticks.
func (r *rewriter) charge(amount func()) {
	r.out.Index(wasm.OpGlobalGet, r.Ticks)
	amount()
	r.out.Op(wasm.OpI64Sub)
	r.out.Index(wasm.OpGlobalSet, r.Ticks)
}

// meter charges for a basic block just before the instruction that ends it.
func (r *rewriter) meter() {
	w := &r.w
	r.fuel += int64(w.Op.Fuel())
	if w.Op > wasm.OpCallIndirect || w.Op == wasm.OpNop || w.Op == wasm.OpBlock {
		return
	}
	if r.fuel > 0 {
		r.charge(func() { r.out.I64(r.fuel) })
		r.fuel = 0
	}
	if r.Metering == Profiled && (w.Op >= wasm.OpReturn || w.Op == wasm.OpEnd && len(w.Blocks) == 1) {
		r.ifTicksRanOut(Poll)
		r.out.Op(wasm.OpEnd)
	}
}

func (r *rewriter) ifTicksRanOut(poll ServiceKind) {
	r.out.Index(wasm.OpGlobalGet, r.Ticks)
	r.out.I64(0)
	r.out.Op(wasm.OpI64LtS)
	r.out.Block(wasm.OpIf, wasm.EmptyBlock)
	r.out.I32(int32(r.fn))
	r.call(serviceKey{kind: poll})
}

// poll writes the check at an entry or a loop's head, which is this site if the function is hot.
func (r *rewriter) poll(estimate int32, site int) {
	if r.Metering == Unmetered {
		return
	}
	if r.Metering == Estimated {
		r.charge(func() { r.out.I64(int64(estimate)) })
	}
	if r.hot == nil {
		r.ifTicksRanOut(Poll)
	} else {
		r.ifTicksRanOut(PollHot)
		r.unwindIfAsked(site)
	}
	r.out.Op(wasm.OpEnd)
}

func (r *rewriter) unwindIfAsked(site int) {
	r.out.Index(wasm.OpGlobalGet, r.Unwinding)
	r.unwindIf(site)
}

// unwindIf hands Go the frame at a site and returns, if the i32 on the stack is not zero.
func (r *rewriter) unwindIf(site int) {
	out, values := &r.out, r.hot.Sites[site].Values
	out.Block(wasm.OpIf, wasm.EmptyBlock)
	push := func(n int) {
		for _, v := range values[:n] {
			out.Index(wasm.OpLocalGet, v.Local)
		}
		values = values[n:]
	}
	// Values are ordered by type, and i32 comes last.
	for len(values) > maxLastSpill || len(values) > 0 && values[0].Type != wasm.I32 {
		key := serviceKey{kind: Spill, t: values[0].Type, n: 1}
		if len(values) >= spillRun && values[spillRun-1].Type == key.t {
			key.n = spillRun
		}
		push(key.n)
		r.call(key)
	}
	last := serviceKey{kind: SpillLast, n: len(values)}
	push(last.n)
	out.I64(int64(r.fn)<<32 | int64(site))
	r.call(last)
	for _, t := range r.source.FuncType(r.fn).Results {
		out.Const(wasm.ZeroOf(t))
	}
	out.Op(wasm.OpReturn, wasm.OpEnd)
}
