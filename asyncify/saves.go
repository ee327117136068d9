package asyncify

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
)

// maxPlacementWords bounds the set operations that placeSaves spends on one function.
const maxPlacementWords = 1 << 22

// placeSaves decides where each local is saved and restored.
//
// Once for the whole function is smallest. But a value restored at the top is carried through every
// loop head on the way to its call, and so takes a register or a store at every turn. Restoring at each
// call is no better: it makes a loop's invariants vary. So a local is restored just inside the innermost
// loop at whose head it is dead, which leaves the compiler the same live ranges as before.
func (p *rewindPlanner) placeSaves() {
	shared := make(flow.Locals, (len(p.temps.Types)+63)/64)
	byLoop := len(shared)*len(p.pads) <= maxPlacementWords && p.placeByLoop(shared)
	if !byLoop {
		for _, pad := range p.pads {
			pad.private, pad.zeroed = nil, nil
		}
		for _, l := range p.landings {
			l.addNeeds(shared)
		}
	}
	for _, local := range p.deep {
		shared.Add(local)
	}
	p.shared = p.byType(slices.Collect(shared.All()))
	for _, pad := range p.pads {
		pad.pass.hoisted = len(pad.private)+len(pad.zeroed) > 0
	}
	if byLoop {
		p.forget()
	}
}

func (l *landing) addNeeds(set flow.Locals) {
	set.Merge(l.need)
	for _, local := range l.needSlots {
		set.Add(local)
	}
}

// placeByLoop fills the pads, and adds the rest to shared. It gives up if that would much enlarge the function.
func (p *rewindPlanner) placeByLoop(shared flow.Locals) bool {
	budget := p.scope.m.Funcs[p.fn].Facts.Instructions
	regions := p.unwindingRegions()
	wants := map[*region]flow.Locals{} // what a rewind must bring to each loop's head
	for _, r := range slices.Backward(regions[1:]) {
		want := make(flow.Locals, len(r.live))
		split := func(need flow.Locals, slots []uint32) []uint32 {
			private := slices.Clone(need)
			for i, word := range r.live {
				want[i] |= need[i] & word
				private[i] &^= word
			}
			return p.byType(slices.AppendSeq(slices.Clip(slots), private.All()))
		}
		for _, l := range r.landings {
			l.private = split(l.need, l.needSlots)
			slices.Sort(l.idleLocals)
			l.zeroed = slices.DeleteFunc(slices.Compact(l.idleLocals), func(local uint32) bool {
				return int(local) < p.own && (r.live.Has(local) || l.need.Has(local))
			})
			if budget -= len(l.private); budget < 0 {
				return false
			}
		}
		for _, loop := range r.loops {
			loop.private = split(wants[loop], nil)
			if budget -= len(loop.private); budget < 0 {
				return false
			}
		}
		wants[r] = want
	}
	for _, l := range regions[0].landings {
		l.addNeeds(shared)
	}
	for _, loop := range regions[0].loops {
		shared.Merge(wants[loop])
	}
	if p.scope.m.Funcs[p.fn].Facts.Instructions >= hugeFrom && p.placeAtCalls(regions[0], wants, budget) {
		clear(shared)
	}
	return true
}

// hugeFrom is the number of instructions from which a function shares no locals. A shared one is live at every call
// outside the loops, where its restored value merges with the ordinary one. In a huge function V8 11 pays two moves for each merge.
const hugeFrom = 20_000

// placeAtCalls treats the body as a loop at whose head nothing is live, if the budget allows that.
func (p *rewindPlanner) placeAtCalls(body *region, wants map[*region]flow.Locals, budget int) bool {
	for _, l := range body.landings {
		budget -= len(l.needSlots) + l.need.Count()
	}
	for _, loop := range body.loops {
		budget -= wants[loop].Count()
	}
	if budget < 0 {
		return false
	}
	for _, l := range body.landings {
		l.private = p.byType(slices.AppendSeq(slices.Clip(l.needSlots), l.need.All()))
	}
	for _, loop := range body.loops {
		loop.private = p.byType(slices.Collect(wants[loop].All()))
	}
	return true
}

// forgetFrom is the number of calls from which a loop is taken for an interpreter's, and worth the code.
const forgetFrom = 16

// forget keeps the function's save from making its locals live throughout an outermost loop of many calls.
func (p *rewindPlanner) forget() {
	end := int32(len(p.landings))
	for _, loop := range slices.Backward(p.spans[0].region.loops) {
		if int(end-loop.first) >= forgetFrom {
			for _, local := range p.shared {
				if int(local) < p.own && !loop.live.Has(local) {
					loop.forgotten = append(loop.forgotten, local)
				}
			}
		}
		end = loop.first
	}
	if !slices.ContainsFunc(p.spans[0].region.loops, func(r *region) bool { return len(r.forgotten) > 0 }) {
		return
	}
	for _, l := range p.spans[0].region.landings {
		if slices.Contains(p.deadEnds, l.offset) {
			l.forgotten = slices.DeleteFunc(slices.Clone(p.shared), func(local uint32) bool { return int(local) >= p.own || l.need.Has(local) })
		}
	}
}

// hasExit reports whether an unwind has work to do as it leaves this loop.
func (r *region) hasExit() bool { return len(r.private)+len(r.forgotten) > 0 }

// byType sorts locals into runs of one type, i32 first.
func (p *rewindPlan) byType(locals []uint32) []uint32 {
	slices.SortStableFunc(locals, func(a, b uint32) int { return int(p.temps.Types[b]) - int(p.temps.Types[a]) })
	return locals
}

func (p *rewindPlanner) checkSavable() error {
	m := p.scope.m
	check := func(saved []uint32) error {
		if last := len(saved) - 1; last >= 0 && p.temps.Types[saved[last]].IsRef() {
			return fmt.Errorf("function %s keeps a reference (%s) across a call that can unwind, and memory cannot hold one: "+
				"keep it in a table or a global, or narrow the imports or the lists", m.FuncName(p.fn), p.temps.Types[saved[last]])
		}
		return nil
	}
	for _, pad := range p.pads {
		if err := check(pad.private); err != nil {
			return err
		}
	}
	return check(p.shared)
}

func (l *landing) callee(m *wasm.Module) string {
	if l.call.Op == wasm.OpCallIndirect {
		return "an indirect one"
	}
	return fmt.Sprintf("%q", m.FuncName(l.call.Index))
}

// numbered reports whether a frame must say at which call it stopped.
func (p *rewindPlan) numbered() bool { return len(p.landings) > 1 }

func (p *rewindPlan) frameSize() int {
	size := func(batches []batch) (bytes int) {
		for _, b := range batches {
			bytes += b.size()
		}
		return bytes
	}
	regions, largest := p.unwindingRegions(), map[*region]int{}
	for _, r := range slices.Backward(regions) {
		for _, l := range r.landings {
			largest[r] = max(largest[r], size(p.batches(l.private, false)))
		}
		for _, loop := range r.loops {
			largest[r] = max(largest[r], largest[loop]+size(p.batches(loop.private, false)))
		}
	}
	return largest[regions[0]] + size(p.batches(p.shared, p.numbered()))
}
