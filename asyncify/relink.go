package asyncify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// link replaces the imports from "asyncify" with the added functions, drops those of setjmp, and shares the state if asked to.
// It reports whether any function's index changed.
func (s *support) link(o *Options) (renumbered bool) {
	m := s.m
	for _, shared := range []struct {
		name   string
		global uint32
	}{{"__asyncify_state", s.state}, {"__asyncify_data", s.data}} {
		if o.ImportGlobals {
			m.Globals[shared.global].Import = &wasm.Import{Module: "env", Name: shared.name}
		}
		if o.ExportGlobals {
			m.Exports = append(m.Exports, wasm.Export{Name: shared.name, Kind: wasm.ExternGlobal, Index: shared.global})
		}
	}
	old := m.Funcs
	isABI := func(f wasm.Func) bool { return f.Import != nil && f.Import.Module == abiModule }
	replaced := func(f wasm.Func) bool {
		return isABI(f) || m.Lowering != nil && slices.ContainsFunc(m.Lowering.Unused, func(fn uint32) bool { return old[fn].Import == f.Import })
	}
	if renumbered = slices.ContainsFunc(m.Funcs, replaced); !renumbered && !o.ImportGlobals {
		return false
	}
	funcs, globals := make([]uint32, len(old)), make([]uint32, len(m.Globals))
	m.Funcs = nil
	for fn, f := range old {
		if !replaced(f) {
			funcs[fn], m.Funcs = uint32(len(m.Funcs)), append(m.Funcs, f)
		}
	}
	for fn, f := range old {
		if isABI(f) {
			funcs[fn] = funcs[int(s.abi)+slices.IndexFunc(abiFunctions, func(a abiFunction) bool { return a.name == f.Import.Name })]
		} else if replaced(f) { // a pointer to setjmp traps
			funcs[fn] = funcs[m.Lowering.Uncaught]
		}
	}
	var importsFirst []wasm.Global
	for _, imported := range []bool{true, false} {
		for i, g := range m.Globals {
			if (g.Import != nil) == imported {
				globals[i], importsFirst = uint32(len(importsFirst)), append(importsFirst, g)
			}
		}
	}
	m.Globals = importsFirst
	renumberModule(m, funcs, globals)
	return renumbered
}

// renumberModule maps every use of a function or a global. The module's imported globals must keep their places.
func renumberModule(m *wasm.Module, funcs, globals []uint32) {
	constant := func(c *wasm.Const) {
		if c.Op == wasm.OpRefFunc {
			c.Lo = uint64(funcs[c.Lo])
		}
	}
	for i := range m.Globals {
		constant(&m.Globals[i].Init)
	}
	for _, e := range m.Elems {
		for i := range e.Items {
			constant(&e.Items[i])
		}
	}
	for i := range m.Exports {
		switch e := &m.Exports[i]; e.Kind {
		case wasm.ExternFunc:
			e.Index = funcs[e.Index]
		case wasm.ExternGlobal:
			e.Index = globals[e.Index]
		}
	}
	if m.Start != nil {
		m.Start = new(funcs[*m.Start])
	}
	var in wasm.Instr
	for fn := range m.Funcs {
		out := make(wasm.Writer, 0, len(m.Funcs[fn].Code))
		for r := (wasm.Reader{Data: m.Funcs[fn].Code}); r.More(); out.Instr(&in) {
			switch r.Instr(&in); in.Op {
			case wasm.OpCall, wasm.OpRefFunc:
				in.Index = funcs[in.Index]
			case wasm.OpGlobalGet, wasm.OpGlobalSet:
				in.Index = globals[in.Index]
			}
		}
		m.Funcs[fn].Code = out
	}
}

// staleSections are the prefixes of custom sections that describe the code as it was.
var staleSections = []string{".debug_", "external_debug_info", "sourceMappingURL", "metadata.code.", "linking", "reloc.", "emterp"}

// encodeKeepingSections writes m, with those custom sections and names of the original that still hold.
func encodeKeepingSections(m *wasm.Module, original []byte, renumbered bool) []byte {
	var out, trailing wasm.Writer
	out.Raw([]byte(wasm.Header))
	for _, c := range m.Customs {
		switch {
		case strings.HasPrefix(c.Name, "dylink"): // loaders look for it in first place
			out.Custom(c.Name, c.Data)
		case c.Name == wasm.NullGuardSection, !slices.ContainsFunc(staleSections, func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) }):
			trailing.Custom(c.Name, c.Data)
		}
	}
	m.Customs = nil
	encoded := m.Encode()
	names, start := nameSubsections(encoded)
	kept, _ := nameSubsections(original)
	for _, sub := range kept {
		const functions, locals, labels, globals = 1, 2, 3, 7
		if sub.ID != functions && sub.ID != globals && sub.ID != labels && (sub.ID != locals || !renumbered) {
			names = append(names, sub)
		}
	}
	slices.SortStableFunc(names, func(a, b wasm.Section) int { return cmp.Compare(a.ID, b.ID) })
	var section wasm.Writer
	for _, sub := range names {
		section.Section(sub.ID, sub.Data)
	}
	out = slices.Grow(out, len(encoded)+len(trailing))
	out.Raw(encoded[len(wasm.Header):start])
	out.Custom("name", section)
	return append(out, trailing...)
}

// nameSubsections splits a valid module's name section, and says where that starts.
func nameSubsections(module []byte) (subsections []wasm.Section, start int) {
	sections, _ := wasm.Sections(module)
	for _, s := range sections {
		if r := (wasm.Reader{Data: s.Data}); s.ID == wasm.SectionCustom && r.Name() == "name" {
			// Subsections are framed as sections are. A damaged one yields none.
			subsections, _ = wasm.Sections(append([]byte(wasm.Header), r.Data[r.Pos:]...))
			return subsections, s.Start
		}
	}
	return nil, len(module)
}
