package asyncify

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/internal/wasm/lowering"
	"github.com/emterp/emterp/whitelist"
)

// unwindScope says which functions Transform rewrites, and which of their calls can unwind.
type unwindScope struct {
	m        *wasm.Module
	g        *callgraph.Graph
	options  *Options
	warnings []string

	// A module that drives itself has functions that start an unwind and stop the rewind, as an import
	// would, and functions that stop the unwind and start the rewind, as the host would.
	starts, catches []bool
	openTables      []bool // those that may hold functions we cannot see
	named           []bool // by Only or Add

	// These go by node of the call graph.
	unwinds []bool // calls of it are rewritten
	could   []bool // it could unwind, if the options' promises are broken
	reruns  []bool // a rewind runs it from the top, so it needs its arguments again
	yields  []bool // it has no assert that would keep it from returning in an unwind
}

func newUnwindScope(m *wasm.Module, o *Options) (*unwindScope, error) {
	s := &unwindScope{m: m, g: callgraph.New(m), options: o, openTables: openTables(m, o.FixedTables)}
	if err := s.findDrivers(); err != nil {
		return nil, err
	}
	removed, added := s.selectList("removelist", o.Remove, false), s.selectList("addlist", o.Add, true)
	for fn := range removed {
		if removed[fn] && added[fn] {
			return nil, fmt.Errorf("function %s is in both the addlist and the removelist", m.FuncName(uint32(fn)))
		}
	}
	s.named = added
	s.could = s.g.Reaching(func(fn uint32) bool { return s.isSource(fn) || s.callsOpenTable(fn) }, func(fn uint32) bool { return s.catches[fn] })
	if o.Only != nil {
		s.obey(o.Only)
	} else {
		s.propagate(removed)
	}
	s.reruns, s.yields = make([]bool, len(s.unwinds)), make([]bool, len(s.unwinds))
	for node := range uint32(len(s.unwinds)) {
		if !s.g.IsDispatch(node) {
			s.reruns[node] = s.isSource(node)
			s.yields[node] = s.unwinds[node] || s.starts[node] || m.Funcs[node].Import != nil
			continue
		}
		for _, member := range s.g.Callees[node] {
			s.unwinds[node] = s.unwinds[node] || s.unwinds[member]
			s.reruns[node] = s.reruns[node] || s.reruns[member]
			s.yields[node] = s.yields[node] || s.yields[member]
		}
	}
	return s, nil
}

func openTables(m *wasm.Module, fixed bool) []bool {
	if fixed {
		return make([]bool, len(m.Tables))
	}
	open := callgraph.WrittenTables(m)
	for i, table := range m.Tables {
		open[i] = open[i] || table.Import != nil
	}
	for _, e := range m.Exports {
		if e.Kind == wasm.ExternTable {
			open[e.Index] = true
		}
	}
	for _, e := range m.Elems {
		if e.Mode == wasm.Active && slices.ContainsFunc(e.Items, func(c wasm.Const) bool { return c.Op == wasm.OpGlobalGet }) {
			open[e.Table] = true
		}
	}
	return open
}

func (s *unwindScope) findDrivers() error {
	s.starts, s.catches = make([]bool, len(s.m.Funcs)), make([]bool, len(s.m.Funcs))
	for fn := range uint32(s.m.ImportedFuncs()) {
		from := s.m.Funcs[fn].Import
		if from.Module != abiModule {
			continue
		}
		i := slices.IndexFunc(abiFunctions, func(f abiFunction) bool { return f.name == from.Name })
		if i < 0 || !abiFunctions[i].signature.Equal(*s.m.FuncType(fn)) {
			return fmt.Errorf("the import %s %s is not one of Asyncify's functions", from, s.m.FuncType(fn))
		}
		for _, caller := range s.g.Callers[fn] {
			if s.g.IsDispatch(caller) {
				continue
			}
			switch from.Name {
			case "start_unwind", "stop_rewind":
				s.starts[caller] = true
			case "stop_unwind", "start_rewind":
				s.catches[caller] = true
			}
		}
	}
	return nil
}

func (s *unwindScope) selectList(title string, list *whitelist.List, startup bool) []bool {
	if list == nil {
		return make([]bool, len(s.m.Funcs))
	}
	selected, warnings := list.Select(s.m, startup)
	for _, warning := range warnings {
		s.warnings = append(s.warnings, title+": "+warning)
	}
	return selected
}

func (s *unwindScope) importUnwinds(from wasm.Import) bool {
	return from.Module != abiModule && from != lowering.SetJump && from != lowering.LongJump &&
		(s.options.Imports == nil || s.options.Imports(from.Module, from.Name))
}

// isSource reports whether an unwind can begin in fn.
func (s *unwindScope) isSource(fn uint32) bool {
	if from := s.m.Funcs[fn].Import; from != nil {
		return s.importUnwinds(*from)
	}
	return s.starts[fn] && !s.catches[fn]
}

func (s *unwindScope) callsOpenTable(fn uint32) bool {
	return slices.ContainsFunc(s.m.Funcs[fn].Facts.IndirectCalls, func(call wasm.IndirectCall) bool { return s.openTables[call.Table] })
}

func (s *unwindScope) obey(only *whitelist.List) {
	modes, warnings := whitelist.Assign(s.g, whitelist.Options{Whitelist: only, Suspends: s.importUnwinds})
	s.warnings = append(s.warnings, warnings...)
	s.unwinds = make([]bool, len(s.could))
	needed := s.g.Reaching(func(fn uint32) bool {
		from := s.m.Funcs[fn].Import
		return from != nil && s.options.Regardless != nil && s.options.Regardless(from.Module, from.Name)
	}, nil)
	for fn, mode := range modes {
		s.named[fn] = mode != whitelist.Native || needed[fn]
		s.unwinds[fn] = s.named[fn] && s.could[fn] || s.isSource(uint32(fn))
	}
}

func (s *unwindScope) propagate(removed []bool) {
	o, g := s.options, *s.g
	if o.IgnoreIndirect {
		g.Callers = slices.Clone(g.Callers)
		clear(g.Callers[len(s.m.Funcs):])
	}
	s.unwinds = g.Reaching(func(fn uint32) bool {
		return s.isSource(fn) || o.PropagateAdd && s.named[fn] || !o.IgnoreIndirect && s.callsOpenTable(fn)
	}, func(fn uint32) bool { return removed[fn] || s.catches[fn] })
	for fn, added := range s.named {
		s.unwinds[fn] = s.unwinds[fn] || added
	}
}

// drives reports whether fn changes the state itself. It is then left as it is.
func (s *unwindScope) drives(fn uint32) bool { return s.starts[fn] || s.catches[fn] }

func (s *unwindScope) rewrites(fn uint32) bool {
	return s.unwinds[fn] && s.m.Funcs[fn].Import == nil && !s.drives(fn)
}

func (s *unwindScope) isOpen(call *wasm.Instr) bool {
	return call.Op == wasm.OpCallIndirect && s.openTables[call.Index2]
}

// canUnwind reports whether a reachable call in function fn is to be rewritten.
func (s *unwindScope) canUnwind(fn uint32, call *wasm.Instr) bool {
	if call.Op == wasm.OpCallIndirect && s.options.IgnoreIndirect && !s.named[fn] {
		return false
	}
	return s.isOpen(call) || s.unwinds[s.g.Target(call)]
}

// mustCheck reports whether a reachable call that is not rewritten is to trap if it unwinds. With
// Asserts the first frame that cannot unwind does so. Without, only rewritten functions check, and
// only where the options' promises are all that keeps the call from unwinding.
func (s *unwindScope) mustCheck(call *wasm.Instr) bool {
	if s.options.Asserts {
		return s.isOpen(call) || s.yields[s.g.Target(call)]
	}
	return s.isOpen(call) || s.could[s.g.Target(call)]
}

// needsArguments reports whether a rewind must pass a call's real arguments. A rewritten callee restores its own.
func (s *unwindScope) needsArguments(call *wasm.Instr) bool {
	return s.isOpen(call) || s.reruns[s.g.Target(call)]
}
