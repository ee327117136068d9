package whitelist

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/internal/wasm/lowering"
	"github.com/emterp/emterp/wasmtype"
)

// Mode says how a function runs.
type Mode uint8

// The modes. Bytecode and Hot functions are listed: they can be on the stack at a stop.
const (
	Native Mode = iota
	Bytecode
	Hot
)

// String returns "native", "bytecode" or "hot".
func (m Mode) String() string {
	if m > Hot {
		return fmt.Sprintf("Mode(%d)", uint8(m))
	}
	return [...]string{"native", "bytecode", "hot"}[m]
}

// Options says how to split a module.
type Options struct {
	// Whitelist, if not nil, replaces the static analysis.
	Whitelist *List
	// Blacklist names functions that stay native, and through which no suspension is expected.
	Blacklist *List
	// InterpretAll makes every function bytecode, apart from blacklisted ones.
	InterpretAll bool
	// Suspends says which imports may suspend. If it is nil, all may.
	Suspends func(wasmtype.Import) bool
}

// setjmpImport is that of a module that is not lowered. It returns twice, so its callers' frames must be data.
var setjmpImport = wasm.Import{Module: "emterp", Name: "setjmp"}

var neverSuspend = []wasm.Import{setjmpImport, lowering.SetJump, lowering.LongJump}

// Assign gives each function of a module a mode, and says what looks wrong with the lists.
func Assign(module wasmtype.Module, o Options) (modes []Mode, warnings []string) {
	return newStatic(callgraph.Of(module), o).assign(o)
}

func (s *static) assign(o Options) (modes []Mode, warnings []string) {
	warnings = s.warnings
	switch {
	case o.InterpretAll:
		modes = s.modes(func(uint32) Mode { return Bytecode })
	case o.Whitelist != nil:
		matches := s.symbols().match(o.Whitelist)
		listed := listedModes(s.m, matches)
		modes = s.modes(func(fn uint32) Mode { return listed[fn] })
		warnings = slices.Concat(warnings, s.symbols().unmatched(matches), s.missingCallers(modes))
	default:
		modes = s.defaultModes()
	}
	return modes, warnings
}

// static is what the call graph alone says of a module.
type static struct {
	g           *callgraph.Graph
	m           *wasm.Module
	suspends    func(fn uint32) bool // true of imports only
	blacklisted []bool
	callsSetjmp []bool
	maySuspend  []bool // by node
	warnings    []string
	names       *symbols
}

func newStatic(g *callgraph.Graph, o Options) *static {
	m := g.Module
	s := &static{g: g, m: m, blacklisted: make([]bool, len(m.Funcs)), callsSetjmp: make([]bool, len(m.Funcs))}
	s.suspends = func(fn uint32) bool {
		from := m.Funcs[fn].Import
		return from != nil && !slices.Contains(neverSuspend, *from) && (o.Suspends == nil || o.Suspends(*from))
	}
	if o.Blacklist != nil {
		s.blacklisted, s.warnings = o.Blacklist.Select(m, false)
		for i := range s.warnings {
			s.warnings[i] = "blacklist: " + s.warnings[i]
		}
	}
	for fn := range m.ImportedFuncs() {
		if *m.Funcs[fn].Import != setjmpImport {
			continue
		}
		for _, caller := range g.Callers[fn] {
			if g.IsDispatch(caller) {
				continue
			}
			if s.callsSetjmp[caller] = true; s.blacklisted[caller] {
				s.warnings = append(s.warnings, s.symbols().name(caller)+" calls setjmp, so it stays listed despite the blacklist")
			}
		}
	}
	s.maySuspend = g.Reaching(s.suspends, func(fn uint32) bool { return s.blacklisted[fn] })
	return s
}

func (s *static) symbols() *symbols {
	if s.names == nil {
		s.names = newSymbols(s.m)
	}
	return s.names
}

// modes applies the rules that hold whatever is wanted.
func (s *static) modes(wanted func(fn uint32) Mode) []Mode {
	modes := make([]Mode, len(s.m.Funcs))
	for fn := uint32(s.m.ImportedFuncs()); int(fn) < len(modes); fn++ {
		if !s.blacklisted[fn] {
			modes[fn] = wanted(fn)
		}
		if s.callsSetjmp[fn] {
			modes[fn] = max(modes[fn], Bytecode)
		}
		if s.m.IsAdded(fn) && s.maySuspend[fn] && modes[fn] == Native { // no list can be expected to name it
			modes[fn] = Hot
		}
	}
	return modes
}

func (s *static) defaultModes() []Mode {
	cold := s.cold()
	return s.modes(func(fn uint32) Mode {
		switch {
		case !s.maySuspend[fn] && !s.callsSetjmp[fn]:
			return Native
		case cold[fn]:
			return Bytecode
		}
		return Hot
	})
}

func listedModes(m *wasm.Module, matches []match) []Mode {
	modes := make([]Mode, len(m.Funcs))
	for _, found := range matches {
		for _, fn := range slices.Concat(found.fns, found.startup) {
			modes[fn] = max(modes[fn], Bytecode)
		}
		for _, fn := range found.fns {
			if found.hot {
				modes[fn] = Hot
			}
		}
	}
	return modes
}

// entries marks the functions that the host may call: exports, the start function, and those table
// members that are shaped like a callback or that nothing in the module calls.
func (s *static) entries() []bool {
	entries := make([]bool, len(s.m.Funcs))
	for _, members := range callgraph.TableMembers(s.m) {
		for _, fn := range members {
			t := s.m.FuncType(fn)
			callback := len(t.Results) == 0 && !slices.ContainsFunc(t.Params, func(p wasm.ValType) bool { return p != wasm.I32 })
			callers := s.g.Callers[fn]
			entries[fn] = callback || len(callers) == 0 || !s.g.IsDispatch(callers[len(callers)-1])
		}
	}
	for _, e := range s.m.Exports {
		if e.Kind == wasm.ExternFunc {
			entries[e.Index] = true
		}
	}
	if s.m.Start != nil {
		entries[*s.m.Start] = true
	}
	return entries
}

// missingCallers finds listed functions that can suspend, and that only run beneath an unlisted one.
func (s *static) missingCallers(modes []Mode) (warnings []string) {
	entries := s.entries()
	isEntry := func(fn uint32) bool { return entries[fn] }
	live := s.g.ReachableFrom(isEntry, nil)
	unlisted := func(fn uint32) bool { return modes[fn] == Native }
	covered := s.g.ReachableFrom(isEntry, unlisted)
	through := make([][]uint32, len(live)) // the suspects of each dispatch node
	suspects := func(node uint32) (callers []uint32) {
		for _, caller := range s.g.Callers[node] {
			if s.g.IsDispatch(caller) {
				callers = append(callers, through[caller]...)
			} else if live[caller] && unlisted(caller) {
				callers = append(callers, caller)
			}
		}
		slices.Sort(callers)
		return slices.Compact(callers)
	}
	for node := len(modes); node < len(live); node++ {
		through[node] = suspects(uint32(node))
	}
	for fn := range uint32(len(modes)) {
		if unlisted(fn) || s.callsSetjmp[fn] || s.m.IsAdded(fn) || covered[fn] || !live[fn] || !s.maySuspend[fn] {
			continue
		}
		callers := suspects(fn)
		if len(callers) == 0 {
			continue // the fault lies further up
		}
		if len(warnings) == maxWarnings {
			return append(warnings, "more listed functions lack a caller")
		}
		warnings = append(warnings, s.describeMissing(fn, callers))
	}
	return warnings
}

func (s *static) describeMissing(fn uint32, callers []uint32) string {
	var names []string
	for _, caller := range callers {
		names = append(names, s.symbols().name(caller))
	}
	if len(callers) == 1 {
		return fmt.Sprintf("the list has %s but lacks its caller %s", s.symbols().name(fn), names[0])
	}
	return fmt.Sprintf("the list has %s but lacks a caller of it: %s", s.symbols().name(fn), abridge(names, " or "))
}
