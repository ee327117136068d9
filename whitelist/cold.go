package whitelist

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

// often is the number of runs from which a function is not cold. It also stands for "unbounded".
const often = 17

// cold marks the functions that have no loop and that run only a few times.
//
// It bounds each function's runs by those of its callers, taking callers first. A function in or
// beneath a cycle never has its turn, and stays unmarked.
func (s *static) cold() []bool {
	runs := s.runsFromOutside()
	live := s.g.ReachableFrom(func(fn uint32) bool { return runs[fn] > 0 }, nil)
	waiting := make([]int, len(runs)) // live direct callers that have not had their turn
	var ready []uint32
	cold := make([]bool, len(runs))
	for fn := range uint32(len(runs)) {
		for _, caller := range s.g.Callers[fn] {
			if live[caller] && !s.g.IsDispatch(caller) {
				waiting[fn]++
			}
		}
		if live[fn] && waiting[fn] == 0 {
			ready = append(ready, fn)
		}
	}
	for i := 0; i < len(ready); i++ {
		fn := ready[i]
		if s.callsSetjmp[fn] { // longjmp makes a loop
			runs[fn] = often
		}
		if runs[fn] >= often {
			continue
		}
		cold[fn] = !s.m.Funcs[fn].Facts.HasLoop()
		s.addCalls(fn, runs)
		for _, callee := range s.g.Callees[fn] {
			if !s.g.IsDispatch(callee) {
				if waiting[callee]--; waiting[callee] == 0 {
					ready = append(ready, callee)
				}
			}
		}
	}
	return cold
}

// runsFromOutside bounds the calls of each function that no call instruction makes.
func (s *static) runsFromOutside() []int {
	runs := make([]int, len(s.m.Funcs))
	if s.m.Start != nil {
		runs[*s.m.Start]++
	}
	for _, e := range s.m.Exports {
		switch {
		case e.Kind != wasm.ExternFunc:
		case e.Name == "_start" || e.Name == "_initialize":
			runs[e.Index]++
		default:
			runs[e.Index] = often
		}
	}
	for _, fn := range slices.Concat(callgraph.TableMembers(s.m)...) {
		runs[fn] = often
	}
	return runs
}

func (s *static) addCalls(fn uint32, runs []int) {
	f := &s.m.Funcs[fn]
	if !f.Facts.HasLoop() {
		for _, callee := range f.Facts.Calls {
			runs[callee] = min(runs[callee]+runs[fn], often)
		}
		return
	}
	loops := 0
	for w := s.m.Walk(fn); w.Next(); {
		switch {
		case w.Op == wasm.OpLoop:
			loops++
		case w.Op == wasm.OpEnd && w.Label(0).Op == wasm.OpLoop:
			loops--
		case w.Op == wasm.OpCall && w.Reachable():
			runs[w.Index] = min(runs[w.Index]+runs[fn]+loops*often, often)
		}
	}
}
