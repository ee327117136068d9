package wasm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/sys/parallel"
)

// Validate checks the module on all cores, and fills TypeIDs and every function's Facts.
func (m *Module) Validate() error {
	if err := m.ValidateOutline(); err != nil {
		return err
	}
	return m.ValidateBodies()
}

// ValidateOutline is the quick part of Validate: all but the functions' code.
func (m *Module) ValidateOutline() error {
	m.TypeIDs = make([]uint32, len(m.Types))
	first := map[string]uint32{}
	for i, t := range m.Types {
		key := t.String()
		if _, seen := first[key]; !seen {
			first[key] = uint32(i)
		}
		m.TypeIDs[i] = first[key]
	}
	if err := m.checkCounts(len(first)); err != nil {
		return err
	}
	m.declared = make([]bool, len(m.Funcs))
	for _, check := range []func() error{m.checkDefinitions, m.checkExports, m.checkSegments} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// ValidateBodies is the rest of Validate, and changes nothing but the Facts.
func (m *Module) ValidateBodies() error {
	return parallel.Each(len(m.Funcs), func(w *Walker, i int) error {
		if m.Funcs[i].Import != nil {
			return nil
		}
		var facts Facts
		for w.Reset(m, uint32(i)); w.Next(); {
			facts.note(w)
		}
		for _, set := range []*[]uint32{&facts.Globals, &facts.TablesWritten} {
			slices.Sort(*set)
			*set = slices.Compact(*set)
		}
		if err := w.Err(); err != nil {
			return err
		}
		if w.r.sawExnRef {
			facts.Kinds |= Handles
		}
		for j, call := range facts.IndirectCalls {
			facts.IndirectCalls[j].Type = m.TypeIDs[call.Type]
		}
		m.Funcs[i].Facts = facts
		return nil
	})
}

func (f *Facts) note(w *Walker) {
	f.Kinds |= opFlags[w.Op]
	if !w.Reachable() {
		return
	}
	f.Instructions++
	f.MaxOperands = max(f.MaxOperands, len(w.Stack))
	switch w.Op {
	case OpLoop:
		f.Loops++
	case OpCall, OpReturnCall:
		f.Calls = append(f.Calls, w.Index)
	case OpCallIndirect, OpReturnCallIndirect:
		f.IndirectCalls = append(f.IndirectCalls, IndirectCall{Table: w.Index2, Type: w.Index})
	case OpRefFunc:
		f.RefFuncs = append(f.RefFuncs, w.Index)
	case OpGlobalGet, OpGlobalSet:
		f.Globals = append(f.Globals, w.Index)
	case OpTableSet, OpTableFill, OpTableGrow, OpTableCopy:
		f.TablesWritten = append(f.TablesWritten, w.Index)
	case OpTableInit:
		f.TablesWritten = append(f.TablesWritten, w.Index2)
	}
}

func (m *Module) checkCounts(signatures int) error {
	values := 0
	for i := range m.Funcs {
		if t := m.Funcs[i].Type; int(t) < len(m.Types) {
			values += len(m.Types[t].Params) + len(m.Types[t].Results)
		}
	}
	for _, c := range []struct {
		what         string
		count, limit int
	}{
		{"functions", len(m.Funcs), MaxFuncs}, {"imported functions", m.ImportedFuncs(), MaxImports},
		{"different signatures", signatures, MaxTypes}, {"parameters and results", values, MaxModuleValues},
		{"globals", len(m.Globals), MaxGlobals}, {"tables", len(m.Tables), MaxTables},
	} {
		if c.count > c.limit {
			return fmt.Errorf("too many %s: the module has %d, and the limit is %d", c.what, c.count, c.limit)
		}
	}
	return nil
}

func (m *Module) checkDefinitions() error {
	for i := range m.Funcs {
		if t := m.Funcs[i].Type; int(t) >= len(m.Types) {
			return fmt.Errorf("function %d has the unknown type %d", i, t)
		}
	}
	for i, t := range m.Tables {
		if t.HasMax && t.Min > t.Max || t.Shared {
			return fmt.Errorf("table %d: the minimum size exceeds the maximum, or the table is shared", i)
		}
	}
	for i, t := range m.Tags {
		if int(t.Type) >= len(m.Types) || len(m.Types[t.Type].Results) > 0 {
			return fmt.Errorf("tag %d has an unknown type, or one with results", i)
		}
	}
	if len(m.Memories) > 1 {
		return &UnsupportedError{"multiple memories"}
	}
	for _, mem := range m.Memories {
		if max(mem.Min, mem.Max) > 1<<16 || mem.HasMax && mem.Min > mem.Max {
			return errors.New("the memory's limits are reversed or above 4 GiB")
		}
	}
	for i, g := range m.Globals {
		if g.Import != nil {
			continue
		}
		if err := m.checkConst(g.Init, g.Type); err != nil {
			return fmt.Errorf("global %d: %w", i, err)
		}
	}
	if s := m.Start; s != nil && (int(*s) >= len(m.Funcs) || !m.FuncType(*s).Equal(FuncType{})) {
		return errors.New("the start function is unknown, or has parameters or results")
	}
	return nil
}

func (m *Module) checkExports() error {
	sizes := []int{len(m.Funcs), len(m.Tables), len(m.Memories), len(m.Globals), len(m.Tags)}
	m.exported = make(map[string]Export, len(m.Exports))
	for _, e := range m.Exports {
		if _, repeated := m.exported[e.Name]; repeated || int(e.Kind) >= len(sizes) || int(e.Index) >= sizes[e.Kind] {
			return fmt.Errorf("export %q is repeated or names nothing", e.Name)
		}
		m.exported[e.Name] = e
		if e.Kind == ExternFunc {
			m.declared[e.Index] = true
		}
	}
	return nil
}

func (m *Module) checkSegments() error {
	for i, e := range m.Elems {
		if err := m.checkElem(e); err != nil {
			return fmt.Errorf("element segment %d: %w", i, err)
		}
	}
	for i, d := range m.Datas {
		if d.Mode != Active {
			continue
		}
		if len(m.Memories) == 0 {
			return fmt.Errorf("data segment %d: the module has no memory", i)
		}
		if err := m.checkConst(d.Offset, I32); err != nil {
			return fmt.Errorf("data segment %d: %w", i, err)
		}
	}
	return nil
}

func (m *Module) checkElem(e Elem) error {
	for _, item := range e.Items {
		if err := m.checkConst(item, e.Type); err != nil {
			return err
		}
	}
	if e.Mode != Active {
		return nil
	}
	if int(e.Table) >= len(m.Tables) || m.Tables[e.Table].Elem != e.Type {
		return fmt.Errorf("there is no table %d of %s", e.Table, e.Type)
	}
	return m.checkConst(e.Offset, I32)
}

// Referable reports whether a reference to function fn can exist: whether a segment, a global or an
// export names it.
func (m *Module) Referable(fn uint32) bool { return m.declared[fn] }
