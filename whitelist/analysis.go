package whitelist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/wasmtype"
)

// hotShare is the part of a run's work from which a function is marked hot. Bytecode is about ten
// times slower than compiled code, so this much of it would slow the run by a few percent.
const hotShare = 0.002

// Analysis is a module's list, with the evidence for it.
type Analysis struct {
	// Warnings says what looks wrong with the lists in the options.
	Warnings []string

	s      *static
	modes  []Mode
	given  bool // the options, and not the evidence, list functions
	traces []*Trace
	// seen counts by function the traced suspensions with it on the stack, out of suspensions.
	seen        []int64
	suspensions int64
	share       []float64 // the largest in any trace
	// next is the callee on a shortest chain to a suspension, for the functions that have one.
	next []uint32
}

// Analyze makes a list: of the functions that the traces saw at a suspension and any that
// o.Whitelist names or, with no trace, of those that Assign lists.
func Analyze(module wasmtype.Module, o Options, traces ...*Trace) *Analysis {
	g := callgraph.Of(module)
	n := len(g.Module.Funcs)
	a := &Analysis{s: newStatic(g, o), traces: traces, seen: make([]int64, n), share: make([]float64, n)}
	a.given = o.Whitelist != nil || o.InterpretAll
	a.modes, a.Warnings = a.s.assign(o)
	a.findChains()
	if len(traces) == 0 {
		return a
	}
	for _, t := range traces {
		a.suspensions += t.count(a.seen)
		for fn, share := range t.share {
			a.share[fn] = max(a.share[fn], share)
		}
	}
	if !a.given {
		clear(a.modes)
	}
	cold := a.s.cold()
	for fn := g.Module.ImportedFuncs(); fn < n; fn++ {
		seen := a.seen[fn] > 0 && !a.s.blacklisted[fn]
		if seen {
			a.modes[fn] = max(a.modes[fn], Bytecode)
		}
		if (a.modes[fn] != Native || a.s.callsSetjmp[fn]) && a.share[fn] >= hotShare && !cold[fn] {
			a.modes[fn] = Hot
		}
		if a.seen[fn] > 0 && !seen {
			a.Warnings = append(a.Warnings, a.name(uint32(fn))+" is blacklisted, but a trace saw it at a suspension")
		}
	}
	return a
}

// findChains searches breadth first from the suspending imports. A dispatch node is not a step.
func (a *Analysis) findChains() {
	s := a.s
	a.next = make([]uint32, len(s.m.Funcs))
	reached := make([]bool, len(s.maySuspend))
	var queue []uint32
	for fn := range uint32(s.m.ImportedFuncs()) {
		if s.suspends(fn) {
			queue = append(queue, fn)
		}
	}
	var reach func(callers []uint32, callee uint32)
	reach = func(callers []uint32, callee uint32) {
		for _, node := range callers {
			if reached[node] || !s.maySuspend[node] {
				continue
			}
			if reached[node] = true; s.g.IsDispatch(node) {
				reach(s.g.Callers[node], callee)
			} else {
				a.next[node], queue = callee, append(queue, node)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		reach(s.g.Callers[queue[i]], queue[i])
	}
}

func (a *Analysis) name(fn uint32) string { return a.s.symbols().name(fn) }

// label names a function for people. rustc, unlike clang, leaves a module's names mangled.
func (a *Analysis) label(fn uint32) string {
	if f := &a.s.m.Funcs[fn]; f.Import == nil && (strings.HasPrefix(f.Name, "_Z") || strings.HasPrefix(f.Name, "_R")) {
		if name := readable(f.Name); name != "" && name != withoutSuffix(f.Name) {
			return quote(name)
		}
	}
	return a.name(fn)
}

type listed struct {
	fn   uint32
	name string
}

// listed returns the list, sorted by name.
func (a *Analysis) listed() (list []listed) {
	for fn, mode := range a.modes {
		if mode != Native {
			list = append(list, listed{uint32(fn), a.name(uint32(fn))})
		}
	}
	slices.SortFunc(list, func(x, y listed) int { return cmp.Compare(x.name, y.name) })
	return list
}

// Counts sizes up an Analysis.
type Counts struct {
	Functions, Listed, Hot int
	// Unseen is the number of unlisted functions that could be on the stack at a suspension.
	Unseen      int
	Suspensions int64 // in the traces
}

// Counts sizes up the list.
func (a *Analysis) Counts() Counts {
	c := Counts{Suspensions: a.suspensions}
	for fn := a.s.m.ImportedFuncs(); fn < len(a.modes); fn++ {
		c.Functions++
		if a.modes[fn] == Hot {
			c.Hot++
		}
		if a.modes[fn] != Native {
			c.Listed++
		} else if a.s.maySuspend[fn] {
			c.Unseen++
		}
	}
	return c
}

// Verdict is what Check finds. Each line names a function or an entry, and gives the reason.
type Verdict struct{ Missing, Needless, Unmatched []string }

// Check compares a list with what the traces saw or, with none, with what the static analysis requires.
func (a *Analysis) Check(list *List) (v Verdict) {
	s := a.s
	required := func(fn uint32) bool {
		if len(a.traces) > 0 {
			return a.seen[fn] > 0 && !s.blacklisted[fn]
		}
		return s.maySuspend[fn]
	}
	matches := s.symbols().match(list)
	modes, callees := listedModes(s.m, matches), a.tracedCallees()
	for fn := uint32(s.m.ImportedFuncs()); int(fn) < len(modes); fn++ {
		if required(fn) && modes[fn] == Native && !s.callsSetjmp[fn] && !s.m.IsAdded(fn) {
			v.Missing = append(v.Missing, a.name(fn)+"  # "+a.reason(fn, callees))
		}
	}
	slices.Sort(v.Missing)
	for _, found := range matches {
		fns := slices.Concat(found.fns, found.startup)
		switch {
		case fns == nil || slices.ContainsFunc(fns, func(fn uint32) bool { return required(fn) || s.callsSetjmp[fn] }):
		case slices.ContainsFunc(fns, func(fn uint32) bool { return s.maySuspend[fn] }):
			v.Needless = append(v.Needless, fmt.Sprintf("%s  # could suspend, but no trace saw that", quote(found.text)))
		default:
			v.Needless = append(v.Needless, fmt.Sprintf("%s  # cannot suspend", quote(found.text)))
		}
	}
	v.Unmatched = s.symbols().unmatched(matches)
	return v
}
