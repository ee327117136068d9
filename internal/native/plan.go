// Package native makes the module that wazero compiles from a source module and its list.
//
// Bytecode functions become stubs that call the VM. Hot functions gain unwinding. Loops and call trees
// gain a countdown that returns to Go now and then. References become indices, so Go serves every
// instruction that touches a table, and wazero's tables only mirror Go's for call_indirect.
package native

import (
	"github.com/emterp/emterp/internal/callgraph"
	"github.com/emterp/emterp/whitelist"
)

// Metering says what compiled code counts.
type Metering uint8

// The kinds of metering.
const (
	// Unmetered code cannot be interrupted.
	Unmetered Metering = iota
	// Estimated code counts an upper bound of its work, at loop heads and checked entries.
	Estimated
	// Exact code counts fuel as the VM does.
	Exact
	// Profiled code is Exact, and also polls before it leaves a function, so that polls sample the work.
	Profiled
)

// Options says how a module runs.
type Options struct {
	Modes []whitelist.Mode
	// Suspends marks the imported functions that can hand control back to the embedder.
	Suspends []bool
	// Jumps marks the imported functions that need their caller's frame, or abandon frames.
	Jumps    []bool
	Metering Metering
}

// Plan is what the call graph says of a module under some Options. Its slices have an entry for each node.
type Plan struct {
	Options
	Graph *callgraph.Graph
	// Checked marks the functions whose entry is a place to poll. Every recursion passes through one,
	// and between two polling places lies bounded work. It depends on the module alone.
	Checked []bool
	// Guarded marks the unlisted functions beneath which a stop can be wanted. A global counts their frames.
	Guarded []bool
	// MayPark marks the functions that can lead to a suspension under an unlisted frame.
	MayPark []bool
	// MayReenter marks the functions that can lead to bytecode.
	MayReenter []bool

	unwinds []bool // the calls after which hot code must check whether it is unwinding
	weights []int32
	memo    Memo
}

// NewPlan analyses a module.
func NewPlan(g *callgraph.Graph, o Options, memo Memo) *Plan {
	m, p := g.Module, &Plan{Options: o, Graph: g, memo: memo}
	type weighed struct {
		Checked []bool
		Weights []int32
	}
	w := remember(memo, "weights", nil, func() weighed {
		p.weigh()
		return weighed{p.Checked, p.weights}
	})
	p.Checked, p.weights = w.Checked, w.Weights
	imported := func(marks []bool, fn uint32) bool { return int(fn) < len(marks) && marks[fn] }
	unlisted := func(fn uint32) bool { return o.Modes[fn] == whitelist.Native && m.Funcs[fn].Import == nil }
	isBytecode := func(fn uint32) bool { return o.Modes[fn] == whitelist.Bytecode }
	stopsItself := func(fn uint32) bool {
		polls := o.Metering != Unmetered && (p.Checked[fn] || m.Funcs[fn].Facts.HasLoop)
		return isBytecode(fn) || o.Modes[fn] == whitelist.Hot && polls || imported(o.Suspends, fn) || imported(o.Jumps, fn)
	}
	p.unwinds = g.Reaching(stopsItself, unlisted)
	p.Guarded = g.Reaching(stopsItself, nil)
	for fn := range uint32(len(m.Funcs)) {
		p.Guarded[fn] = p.Guarded[fn] && unlisted(fn)
	}
	suspends := g.Reaching(func(fn uint32) bool { return imported(o.Suspends, fn) }, nil)
	p.MayPark = g.Reaching(func(fn uint32) bool { return suspends[fn] && unlisted(fn) }, nil)
	p.MayReenter = g.Reaching(func(fn uint32) bool { return isBytecode(fn) || p.unwinds[fn] && m.Funcs[fn].Import == nil }, nil)
	return p
}
