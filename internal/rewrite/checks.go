package rewrite

import (
	"slices"

	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/wasm"
)

// charge takes the i64 that amount pushes from the ticks.
func (r *Rewriter) charge(amount func()) {
	r.out.Index(wasm.OpGlobalGet, r.Ticks)
	amount()
	r.out.Op(wasm.OpI64Sub)
	r.out.Index(wasm.OpGlobalSet, r.Ticks)
}

// meter charges for a basic block just before the instruction that ends it.
func (r *Rewriter) meter() {
	w := &r.w
	r.fuel += int64(w.Op.Fuel())
	if !w.Op.Is(wasm.Control) || w.Op == wasm.OpBlock {
		return
	}
	if r.fuel > 0 {
		r.charge(func() { r.out.I64(r.fuel) })
		r.fuel = 0
	}
	if r.Plan.Metering == plan.Profiled && (w.Op.Is(wasm.Calls|wasm.Returns) || w.Op == wasm.OpEnd && len(w.Blocks) == 1) {
		r.ifTicksRanOut()
		r.callPoll(Poll)
		r.out.Op(wasm.OpEnd)
	}
}

func (r *Rewriter) compareTicks(op wasm.Opcode) {
	r.out.Index(wasm.OpGlobalGet, r.Ticks)
	r.out.I64(0)
	r.out.Op(op)
}

func (r *Rewriter) ifTicksRanOut() {
	r.compareTicks(wasm.OpI64LtS)
	r.out.Block(wasm.OpIf, wasm.EmptyBlock)
}

func (r *Rewriter) callPoll(poll ServiceKind) {
	r.out.I32(int32(r.fn))
	r.call(serviceKey{kind: poll})
}

// estimates reports whether code counts an upper bound of its work.
func (r *Rewriter) estimates() bool { return r.Plan.Metering == plan.Estimated && !r.target.Signalled }

func (r *Rewriter) estimate(work int32) {
	if r.estimates() {
		r.charge(func() { r.out.I64(int64(work)) })
	}
}

// poll returns to Go for a moment. In a hot function the place is this site.
func (r *Rewriter) poll(site int) {
	if r.hot == nil {
		r.callPoll(Poll)
		return
	}
	r.callPoll(PollHot)
	r.unwindIfAsked(site)
}

func (r *Rewriter) checkEntry() {
	switch {
	case r.Plan.Metering == plan.Unmetered:
	case r.target.Rejoins:
		r.estimate(max(r.Plan.Weight(r.fn), plan.MinTurn))
		r.ifTicksRanOut()
		r.poll(0)
		r.out.Op(wasm.OpEnd)
	default:
		r.out.Block(wasm.OpLoop, wasm.EmptyBlock)
		r.estimate(max(r.Plan.Weight(r.fn), plan.MinTurn))
		r.ifTicksRanOut()
		r.poll(0)
		r.out.Index(wasm.OpBr, 1)
		r.out.Op(wasm.OpEnd, wasm.OpEnd)
	}
}

// head is how an open loop is checked.
type head struct {
	turn int32
	site int
	// onBackEdges moves the check from the head to the branches, which then need no further jump.
	// Exact metering cannot: the VM also checks on the way in.
	onBackEdges bool
}

func (r *Rewriter) openLoop(site int) {
	h, depth := head{site: site}, len(r.w.Blocks)
	if r.estimates() && r.w.Reachable() {
		shape := r.shapes[r.loops]
		h.turn, h.onBackEdges = shape.Turn, shape.BackEdges < plan.ManyBackEdges && len(r.w.Signature().Params) == 0
	}
	r.loops++
	r.heads = slices.Grow(r.heads, depth+1)[:depth+1]
	r.heads[depth] = h
	r.checkHead()
}

// checkHead follows the loop instruction that the walker is at.
func (r *Rewriter) checkHead() {
	h := r.heads[len(r.w.Blocks)]
	if r.Plan.Metering == plan.Unmetered || h.onBackEdges || !r.w.Reachable() {
		return
	}
	r.estimate(h.turn)
	r.ifTicksRanOut()
	r.poll(h.site)
	if !r.target.Rejoins && len(r.w.Signature().Params) == 0 {
		r.out.Index(wasm.OpBr, 1)
	}
	r.out.Op(wasm.OpEnd)
}

// branch writes br or br_if.
func (r *Rewriter) branch() {
	w, out, label := &r.w, &r.out, r.w.Index
	depth := len(w.Blocks) - 1 - int(label)
	if w.Label(label).Op != wasm.OpLoop || !r.heads[depth].onBackEdges {
		out.Raw(w.Bytes())
		return
	}
	if w.Op == wasm.OpBrIf {
		out.Block(wasm.OpIf, wasm.EmptyBlock)
		label++
	}
	r.estimate(r.heads[depth].turn)
	r.compareTicks(wasm.OpI64GeS)
	out.Index(wasm.OpBrIf, label)
	r.poll(r.heads[depth].site)
	if out.Index(wasm.OpBr, label); w.Op == wasm.OpBrIf {
		out.Op(wasm.OpEnd)
	}
}

func (r *Rewriter) unwindIfAsked(site int) {
	r.out.Index(wasm.OpGlobalGet, r.Unwinding)
	r.unwindIf(site)
}

// unwindIf hands Go the frame at a site and returns, if the i32 on the stack is not zero.
func (r *Rewriter) unwindIf(site int) {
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
	for _, t := range r.Source.FuncType(r.fn).Results {
		out.Const(wasm.ZeroOf(t))
	}
	out.Op(wasm.OpReturn, wasm.OpEnd)
}
