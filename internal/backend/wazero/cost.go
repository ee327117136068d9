package wazero

import (
	"cmp"
	"slices"

	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/memo"
	"github.com/emterp/emterp/whitelist"
)

// wazero's compiler takes time and memory that grow with the square of some functions' size. These
// model that part, in nanoseconds.
const (
	perDominator = 50   // for each branch or call, and each other that every way to it passes
	perCarried   = 500  // for each branch, and each local that is read outside the block that set it
	perValue     = 1500 // for each value that a call or a branch passes
	loopBranches = 3    // with its check

	// A module may cost this much, and more for each byte of its code.
	baseAllowance    = 1e9
	allowancePerByte = 5000
)

// TooCostly implements [backend.Backend].
func (Backend) TooCostly(m *wasm.Module, list []whitelist.Mode) []uint32 {
	return memo.Value(memo.For(m), "too costly for wazero", list, func() []uint32 { return tooCostly(m, list) })
}

func tooCostly(m *wasm.Module, modes []whitelist.Mode) (fns []uint32) {
	const smallCode, narrow = 512, 16
	hasWide := slices.ContainsFunc(m.Types, func(t wasm.FuncType) bool { return len(t.Params)+len(t.Results) > narrow })
	excess := -baseAllowance
	for fn, f := range m.Funcs {
		excess -= allowancePerByte * float64(len(f.Code))
		if f.Import == nil && modes[fn] != whitelist.Bytecode && (hasWide || len(f.Code) > smallCode) {
			fns = append(fns, uint32(fn))
		}
	}
	costs := make([]float64, len(m.Funcs))
	_ = parallel.Each(len(fns), func(e *estimator, i int) error {
		costs[fns[i]] = e.cost(m, fns[i])
		return nil
	})
	for _, fn := range fns {
		excess += costs[fn]
	}
	slices.SortStableFunc(fns, func(a, b uint32) int { return cmp.Compare(costs[b], costs[a]) })
	n := 0
	for ; excess > 0 && n < len(fns); n++ {
		excess -= costs[fns[n]]
	}
	return fns[:n]
}

// estimator keeps its storage for the next function.
type estimator struct {
	w wasm.Walker
	// setAt holds, for each local, the count of branches when it was last set, or carried.
	setAt  []int
	blocks []dominators
}

// dominators counts the branches on the shortest ways to a block's start and to its end.
type dominators struct{ entry, exit int }

const (
	carried   = -1
	noneFound = 1 << 30
)

func (e *estimator) cost(m *wasm.Module, fn uint32) float64 {
	w := &e.w
	w.Reset(m, fn)
	e.setAt, e.blocks = append(e.setAt[:0], make([]int, len(w.Locals))...), append(e.blocks[:0], dominators{exit: noneFound})
	var depth, branches, locals, passed, values float64
	fork := func(n float64) { depth, passed = depth+n, passed+n*depth }
	branch := func(label uint32) {
		b := &e.blocks[len(e.blocks)-1-int(label)]
		b.exit, values = min(b.exit, int(depth)), values+float64(len(w.Label(label).LabelTypes()))
	}
	for w.Next() {
		switch top := e.blocks[len(e.blocks)-1]; w.Op {
		case wasm.OpLocalGet:
			if at := &e.setAt[w.Index]; *at != carried && *at != int(branches) {
				*at, locals = carried, locals+1
			}
		case wasm.OpLocalSet, wasm.OpLocalTee:
			if at := &e.setAt[w.Index]; *at != carried {
				*at = int(branches)
			}
		case wasm.OpCall, wasm.OpCallIndirect:
			t := w.Signature()
			values += float64(len(t.Params) + len(t.Results))
			fork(1)
		case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
			t := w.Signature()
			values += float64(len(t.Params) + len(t.Results))
			if w.Op == wasm.OpLoop {
				fork(loopBranches - 1)
			}
			if w.Op != wasm.OpBlock {
				branches++
				fork(1)
			}
			e.blocks = append(e.blocks, dominators{int(depth), noneFound})
		case wasm.OpElse:
			branch(0)
			depth = float64(top.entry)
		case wasm.OpEnd:
			if op := w.Label(0).Op; op == wasm.OpIf || op == wasm.OpElse {
				depth = float64(top.entry)
			} else if op == wasm.OpBlock {
				depth = min(depth, float64(top.exit))
			}
			e.blocks = e.blocks[:len(e.blocks)-1]
		case wasm.OpBr, wasm.OpBrIf, wasm.OpBrTable:
			branches++
			fork(1)
			if branch(w.Index); w.Op == wasm.OpBrTable {
				for _, label := range w.Labels {
					branch(label)
				}
			}
		case wasm.OpReturn:
			branch(uint32(len(e.blocks) - 1))
		}
	}
	return perDominator*passed + perCarried*locals*branches + perValue*values
}
