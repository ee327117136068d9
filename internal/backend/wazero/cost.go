package wazero

import (
	"cmp"
	"math"
	"slices"

	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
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
func (b Backend) TooCostly(m *wasm.Module, list []whitelist.Mode) []uint32 {
	return memo.Value(memo.For(b.Cache, m), "too costly for wazero", plan.ListKey(list), func() []uint32 { return tooCostly(m, list) })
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
	// dominators counts the branches and calls on the shortest way to each place.
	dominators flow.Forward[int]
	// setAt holds, for each local, the count of branches when it was last set, or carried.
	setAt []int

	branches, carriedLocals int
	passed, values          float64
}

const carried = -1

func (*estimator) Nowhere() int { return math.MaxInt }

func (*estimator) Join(a, b int) int { return min(a, b) }

func (e *estimator) Branch(dominators int, depth uint32) int {
	if e.w.Op != wasm.OpUnreachable {
		e.values += float64(len(e.w.Label(depth).LabelTypes()))
	}
	return dominators
}

func (e *estimator) cost(m *wasm.Module, fn uint32) float64 {
	w := &e.w
	w.Reset(m, fn)
	e.dominators.Reset(e, 0)
	e.setAt = append(e.setAt[:0], make([]int, len(w.Locals))...)
	e.branches, e.carriedLocals, e.passed, e.values = 0, 0, 0, 0
	for w.Next() {
		switch {
		case w.Op.Is(wasm.OnLocal):
			e.useLocal()
		case w.Op.Is(wasm.Control):
			e.countControl()
			e.followControl()
		}
	}
	return perDominator*e.passed + perCarried*float64(e.carriedLocals)*float64(e.branches) + perValue*e.values
}

func (e *estimator) useLocal() {
	switch at := &e.setAt[e.w.Index]; {
	case *at == carried:
	case e.w.Op != wasm.OpLocalGet:
		*at = e.branches
	case *at != e.branches:
		*at = carried
		e.carriedLocals++
	}
}

func (e *estimator) countControl() {
	op := e.w.Op
	if op.Is(wasm.Calls | wasm.Opens) {
		t := e.w.Signature()
		e.values += float64(len(t.Params) + len(t.Results))
	}
	if op == wasm.OpLoop {
		e.fork(loopBranches - 1)
	}
	switch {
	case op.IsCall():
		e.fork(1)
	case op.Is(wasm.Opens|wasm.Branches) && op != wasm.OpBlock:
		e.branches++
		e.fork(1)
	}
}

func (e *estimator) fork(n int) {
	e.passed += float64(n * e.dominators.Now)
	e.dominators.Now += n
}

func (e *estimator) followControl() {
	d, op := &e.dominators, e.w.Op
	before, block := d.Now, *d.Label(0)
	d.Step(&e.w.Instr)
	switch {
	case op.Is(wasm.Ends): // the model counts the code that follows as if control fell into it
		d.Now = before
	case op == wasm.OpEnd && block.Op == wasm.OpElse: // nothing in either arm dominates what follows
		d.Now = block.Entry
	}
}
