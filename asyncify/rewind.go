package asyncify

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// rewindEmitter writes a function as its plan lays it out:
//
//	block $unwind (result i32)
//	  block ... block                        the hoisted blocks, the last to end first
//	  if state != 0: restore, branch by the number
//	  ...
//	  end                                    a landing
//	  operands; call
//	  br_if $unwind (number, state)
//	  ...
//	  return
//	end
//	save the number and the locals; return zeros
type rewindEmitter struct {
	*rewindPlan
	scope   *unwindScope
	support *support
	w       *wasm.Walker
	out     wasm.Writer

	unwinds  []*target // where an unwind goes from the function and from each open loop that has an exit
	number   uint32    // the global that holds the number of the landing during a rewind
	level    int       // open blocks in the output
	open     []*span
	nextSpan int
	pending  []*landing
	// spilled is how many operands, from the bottom, are in their slots and not on the stack.
	spilled int
	labels  []uint32
}

func emitRewind(scope *unwindScope, support *support, plan *rewindPlan, w *wasm.Walker) (locals []wasm.ValType, code []byte) {
	e := rewindEmitter{rewindPlan: plan, scope: scope, support: support, w: w, open: []*span{plan.spans[0]}, nextSpan: 1, pending: plan.landings}
	e.out = make(wasm.Writer, 0, len(scope.m.Funcs[plan.fn].Code)*3/2)
	plan.spans[0].label.level = -1
	e.beginUnwind(&plan.spans[0].region.unwind)
	e.beginRegion(plan.spans[0].region, true)
	for w.Reset(scope.m, plan.fn); w.Next(); {
		if !isDead(w) {
			e.step()
		}
	}
	return plan.temps.Types[len(scope.m.FuncType(plan.fn).Params):], e.out
}

func (e *rewindEmitter) step() {
	w := e.w
	if len(e.pending) > 0 && e.pending[0].start == w.Offset {
		e.arrive(&e.pending[0].pad)
		e.fetch(w.Stack, e.pending[0].reload)
	}
	switch w.Op {
	case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
		e.openSpan()
		return
	case wasm.OpElse, wasm.OpEnd:
		e.closeArm()
		return
	}
	e.fetchOperands()
	switch w.Op {
	case wasm.OpBr, wasm.OpBrIf:
		e.branch(w.Op, e.sourceLabel(w.Index))
	case wasm.OpBrTable:
		e.labels = e.labels[:0]
		for _, depth := range w.Labels {
			e.labels = append(e.labels, e.depth(e.sourceLabel(depth)))
		}
		e.out.Instr(&wasm.Instr{Op: w.Op, Labels: e.labels, Index: e.depth(e.sourceLabel(w.Index))})
	default:
		e.out.Instr(&w.Instr)
	}
	switch {
	case !w.Op.IsCall():
	case len(e.pending) > 0 && e.pending[0].offset == w.Offset:
		e.checkUnwind(e.pending[0])
		e.pending = e.pending[1:]
	case e.scope.mustCheck(&w.Instr):
		e.out.Index(wasm.OpGlobalGet, e.support.state)
		e.support.trapIf(&e.out, trapUnlisted)
	}
}

func (e *rewindEmitter) sourceLabel(depth uint32) *target {
	return &e.open[len(e.open)-1-int(depth)].label
}

func (e *rewindEmitter) depth(t *target) uint32 { return uint32(e.level - 1 - t.level) }

func (e *rewindEmitter) branch(op wasm.Opcode, t *target) { e.out.Index(op, e.depth(t)) }

func (e *rewindEmitter) enter(t *target) {
	t.level = e.level
	e.level++
}

func (e *rewindEmitter) begin(t *target) {
	e.out.Block(wasm.OpBlock, e.support.blockType(t.results))
	e.enter(t)
}

func (e *rewindEmitter) beginUnwind(t *target) {
	if e.numbered() {
		t.results = []wasm.ValType{wasm.I32}
	}
	e.begin(t)
	e.unwinds = append(e.unwinds, t)
}

func (e *rewindEmitter) unwind(op wasm.Opcode) { e.branch(op, e.unwinds[len(e.unwinds)-1]) }

func (e *rewindEmitter) beginIf() {
	e.out.Block(wasm.OpIf, wasm.EmptyBlock)
	e.level++
}

func (e *rewindEmitter) end() {
	e.out.Op(wasm.OpEnd)
	e.level--
}

// spill moves all operands of a stack of these types into their slots.
func (e *rewindEmitter) spill(stack []wasm.ValType) {
	for i := len(stack) - 1; i >= e.spilled; i-- {
		e.out.Index(wasm.OpLocalSet, e.temps.Operand(i, stack[i]))
	}
	e.spilled = len(stack)
}

// fetch puts the operands from height up on the stack.
func (e *rewindEmitter) fetch(stack []wasm.ValType, height int) {
	if height >= e.spilled {
		return
	}
	e.spill(stack)
	for i := height; i < len(stack); i++ {
		e.out.Index(wasm.OpLocalGet, e.temps.Operand(i, stack[i]))
	}
	e.spilled = height
}

func (e *rewindEmitter) fetchOperands() {
	if e.spilled > 0 && e.w.Reachable() {
		e.fetch(e.w.Stack, len(e.w.Stack)-operandsTaken(e.w))
	}
}

func (e *rewindEmitter) openSpan() {
	w, s := e.w, e.spans[e.nextSpan]
	e.open = append(e.open, s)
	e.nextSpan++
	switch top := len(w.Stack) - 1; {
	case !s.unwinds:
		e.fetchOperands()
		e.out.Instr(&w.Instr)
		e.enter(&s.label)
	case w.Op == wasm.OpBlock:
		e.spill(w.Stack)
	case w.Op == wasm.OpIf:
		if e.spilled != top {
			e.spill(w.Stack)
			e.fetch(w.Stack, top)
		}
		e.out.Op(wasm.OpI32Eqz)
		if s.hasElse {
			e.branch(wasm.OpBrIf, &s.skip)
		} else {
			e.branch(wasm.OpBrIf, &s.label)
		}
	default:
		if e.arrive(&s.region.pad); s.region.hasExit() {
			e.begin(&s.region.done)
			e.beginUnwind(&s.region.unwind)
		}
		e.fetchOperands()
		e.out.Instr(&w.Instr)
		e.enter(&s.label)
		e.spill(w.Stack)
		e.beginRegion(s.region, false)
	}
}

func (e *rewindEmitter) closeArm() {
	w, s, block := e.w, e.open[len(e.open)-1], e.w.Label(0)
	if w.Op == wasm.OpEnd {
		e.open = e.open[:len(e.open)-1]
	}
	e.fetchOperands()
	switch {
	case len(e.open) == 0:
		e.finish()
	case !s.unwinds && w.Op == wasm.OpElse:
		e.out.Op(wasm.OpElse)
	case !s.unwinds:
		e.end()
	case block.Op == wasm.OpIf && s.hasElse:
		if w.Reachable() {
			e.branch(wasm.OpBr, &s.label)
		}
		e.end()
		e.spilled = block.Height + len(block.Type.Params)
		if w.Op == wasm.OpEnd { // the missing arm passes the parameters on
			for i, t := range block.Type.Params {
				e.out.Index(wasm.OpLocalGet, e.temps.Operand(block.Height+i, t))
			}
			e.end()
			e.spilled = block.Height
		}
	default:
		if e.end(); s.region != nil && s.region.hasExit() {
			e.exitLoop(s.region)
		}
		e.spilled = block.Height
	}
}

func (e *rewindEmitter) exitLoop(r *region) {
	e.branch(wasm.OpBr, &r.done)
	e.end()
	e.unwinds = e.unwinds[:len(e.unwinds)-1]
	e.support.save(&e.out, e.batches(r.private, false))
	e.zero(r.forgotten)
	e.unwind(wasm.OpBr)
	e.end()
}

func (e *rewindEmitter) zero(locals []uint32) {
	for _, local := range locals {
		e.out.Const(wasm.ZeroOf(e.temps.Types[local]))
		e.out.Index(wasm.OpLocalSet, local)
	}
}

// finish ends the body, and writes the code that all unwinding calls share.
func (e *rewindEmitter) finish() {
	if e.w.Reachable() {
		e.out.Op(wasm.OpReturn)
	}
	e.end()
	e.support.save(&e.out, e.batches(e.shared, e.numbered()))
	for _, t := range e.w.Blocks[0].Type.Results {
		e.out.Const(wasm.ZeroOf(t))
	}
	e.out.Op(wasm.OpEnd)
}

// beginRegion opens a region's hoisted blocks, and sends a rewind on its way.
func (e *rewindEmitter) beginRegion(r *region, isBody bool) {
	for _, t := range slices.Backward(r.targets) {
		if t.hoisted {
			e.begin(t)
		}
	}
	var restores []batch
	if isBody {
		restores = e.batches(e.shared, e.numbered())
	}
	e.out.Index(wasm.OpGlobalGet, e.support.state)
	if len(restores) == 0 && len(r.loops)+len(r.landings) == 1 {
		e.dispatch(r, wasm.OpBrIf)
		return
	}
	e.beginIf()
	if e.support.restore(&e.out, restores); isBody && e.numbered() {
		e.keepNumber()
	}
	e.dispatch(r, wasm.OpBr)
	e.end()
}

// keepNumber moves the landing's number out of the way, if a loop's pad would overwrite it.
func (e *rewindEmitter) keepNumber() {
	e.number = e.support.carriers[wasm.I32][0]
	if slices.ContainsFunc(e.unwindingRegions(), func(r *region) bool { return len(r.private) > 0 }) {
		e.out.Index(wasm.OpGlobalGet, e.number)
		e.number = e.support.number
		e.out.Index(wasm.OpGlobalSet, e.number)
	}
}

// dispatch branches by the landing's number. When one way is left it takes it with last.
func (e *rewindEmitter) dispatch(r *region, last wasm.Opcode) {
	for i, loop := range slices.Backward(r.loops) {
		if i == 0 && len(r.landings) == 0 {
			e.branch(last, &loop.arrive)
			return
		}
		e.out.Index(wasm.OpGlobalGet, e.number)
		e.out.I32(loop.first)
		e.out.Op(wasm.OpI32GeU)
		e.branch(wasm.OpBrIf, &loop.arrive)
	}
	if len(r.landings) == 1 {
		e.branch(last, &r.landings[0].arrive)
		return
	}
	e.out.Index(wasm.OpGlobalGet, e.number)
	if r.first > 0 {
		e.out.I32(r.first)
		e.out.Op(wasm.OpI32Sub)
	}
	e.labels = e.labels[:0]
	for _, l := range r.landings {
		e.labels = append(e.labels, e.depth(&l.arrive))
	}
	n := len(e.labels) - 1
	e.out.Instr(&wasm.Instr{Op: wasm.OpBrTable, Labels: e.labels[:n], Index: e.labels[n]})
}

func (e *rewindEmitter) arrive(p *pad) {
	e.spill(e.w.Stack)
	if p.pass.hoisted {
		e.branch(wasm.OpBr, &p.pass)
		e.end()
		e.support.restore(&e.out, e.batches(p.private, false))
		e.zero(p.zeroed)
	}
	e.end()
}

func (e *rewindEmitter) checkUnwind(l *landing) {
	pushNumber := func() {
		if e.numbered() {
			e.out.I32(l.number)
		}
	}
	if len(l.private)+len(l.forgotten) > 0 {
		e.out.Index(wasm.OpGlobalGet, e.support.state)
		e.beginIf()
		e.support.save(&e.out, e.batches(l.private, false))
		e.zero(l.forgotten)
		pushNumber()
		e.unwind(wasm.OpBr)
		e.end()
		return
	}
	pushNumber()
	e.out.Index(wasm.OpGlobalGet, e.support.state)
	if e.unwind(wasm.OpBrIf); e.numbered() {
		e.out.Op(wasm.OpDrop)
	}
}

// emitAsserts makes a function that is not rewritten trap if the state changes during one of its calls.
func emitAsserts(scope *unwindScope, support *support, fn uint32, w *wasm.Walker) (locals []wasm.ValType, code []byte) {
	f := &scope.m.Funcs[fn]
	w.Reset(scope.m, fn)
	entryState := uint32(len(w.Locals))
	var out wasm.Writer
	checked := false
	out.Index(wasm.OpGlobalGet, support.state)
	out.Index(wasm.OpLocalSet, entryState)
	for w.Next() {
		if out.Raw(w.Bytes()); w.Op.IsCall() && w.Reachable() && scope.mustCheck(&w.Instr) {
			checked = true
			out.Index(wasm.OpGlobalGet, support.state)
			out.Index(wasm.OpLocalGet, entryState)
			out.Op(wasm.OpI32Ne)
			support.trapIf(&out, trapUnlisted)
		}
	}
	if !checked {
		return f.Locals, f.Code
	}
	return append(slices.Clip(f.Locals), wasm.I32), out
}
