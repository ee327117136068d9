package native

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/callgraph"
	"github.com/emterp/emterp/internal/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// Module describes generated code. Its functions are the services, then the source's defined functions
// in order, then guards, shared doors and table helpers.
type Module struct {
	*Plan
	Services []Service
	// Interpreted marks the functions that start in the VM: bytecode ones, hot ones that call setjmp,
	// and hot ones that would need too much code to unwind.
	Interpreted []bool
	// Ticks, Unwinding and Guards are global slots: the i64 countdown to a poll, the flag that makes
	// hot frames unwind, and the number of guarded frames.
	Ticks, Unwinding, Guards uint32
	// Shared lists the slots of the mutable globals that compiled code uses. Preset lists those of
	// the immutable ones whose value Go must supply.
	Shared, Preset []uint32
	// Mirrored marks the tables that Go must copy to wazero through the Put and Extend helpers.
	Mirrored []bool
	// Referable gives each function that a mirrored table can hold its number for Put.
	Referable map[uint32]uint32

	source      *wasm.Module
	services    map[serviceKey]uint32
	globalSlots []uint32
	shift       uint32            // from a defined function's source index to its generated one
	guards      map[uint32]uint32 // source function to the index of its guard
	doors       []Door            // by source function
	shell       *wasm.Module      // the types and imports that every generated module begins with
	globals     []wasm.Global
	tables      []wasm.Table
	details     []atomic.Pointer[detail] // by source function
	lines       bool                     // the source has line information
}

// Code is a generated binary module.
type Code struct {
	Wasm []byte
	// Funcs holds the source index of each of its functions, or NoFunc.
	Funcs []uint32

	origins func(fn uint32) []origin // of a source function's generated code
	decoded func() (*wasm.Module, error)
}

// NoFunc stands for a function that the source module does not have.
const NoFunc = ^uint32(0)

// Generate rewrites a planned module on all cores. startsInVM picks hot functions that must.
func Generate(p *Plan, startsInVM func(fn uint32) bool) (*Module, *Code) {
	source := p.Graph.Module
	m := &Module{
		Plan: p, source: source, globalSlots: bytecode.GlobalSlots(source), guards: map[uint32]uint32{},
		details: make([]atomic.Pointer[detail], len(source.Funcs)),
	}
	m.lines = source.Custom(".debug_line") != nil
	m.listServices()
	m.describeGlobals()
	m.shell = &wasm.Module{Types: slices.Clone(source.Types)}
	for range source.Memories {
		m.shell.Memories = append(m.shell.Memories, wasm.Memory{})
	}
	types := map[string]uint32{}
	for i, s := range m.Services {
		key := s.Type.String()
		if _, known := types[key]; !known {
			types[key], m.shell.Types = uint32(len(m.shell.Types)), append(m.shell.Types, s.Type)
		}
		m.shell.Funcs = append(m.shell.Funcs, wasm.Func{Type: types[key], Import: &wasm.Import{Module: HostModule, Name: Name(ServiceName, i)}})
	}
	out, code := m.begin()
	first := source.ImportedFuncs()
	m.shift = uint32(len(m.Services) - first)
	out.Funcs = append(out.Funcs, make([]wasm.Func, len(source.Funcs)-first)...)
	for fn := uint32(first); fn < uint32(len(source.Funcs)); fn++ {
		code.Funcs = append(code.Funcs, fn)
		if p.Guarded[fn] {
			m.guards[fn] = uint32(len(out.Funcs))
			out.Funcs = append(out.Funcs, m.guard(fn))
		}
	}
	m.addDoors(out)
	out.Globals = m.globals
	for slot := range m.globals {
		out.Exports = append(out.Exports, wasm.Export{Name: Name(GlobalName, slot), Kind: wasm.ExternGlobal, Index: uint32(slot)})
	}
	m.addTables(out)
	// The module is followed by a byte for each function, which is 1 if it is interpreted.
	rewritten := rememberBytes(p.memo, "bodies", p.Options, func() []byte {
		interpreted := make([]byte, len(source.Funcs))
		_ = parallel.Each(len(source.Funcs)-first, func(r *rewriter, i int) error {
			fn := uint32(first + i)
			if m.Modes[fn] == whitelist.Bytecode || startsInVM(fn) || !r.rewrite(m, fn) {
				out.Funcs[m.body(fn)], interpreted[fn] = m.stub(fn), 1
			} else {
				out.Funcs[m.body(fn)] = r.definition()
			}
			return nil
		})
		return append(m.encode(out), interpreted...)
	})
	code.Wasm = rewritten[:len(rewritten)-len(source.Funcs)]
	for _, flag := range rewritten[len(code.Wasm):] {
		m.Interpreted = append(m.Interpreted, flag == 1)
	}
	code.Funcs = append(code.Funcs, slices.Repeat([]uint32{NoFunc}, len(out.Funcs)-len(code.Funcs))...)
	code.origins = func(fn uint32) []origin { return m.detail(fn).origins }
	return m, code
}

// detail is what only a stop or a trap needs of a function. It comes from rewriting the function again.
type detail struct {
	sites   []asyncify.Site
	origins []origin
}

func (m *Module) detail(fn uint32) *detail {
	if m.details[fn].Load() == nil {
		d, r := new(detail), rewriter{notesOrigins: true}
		if m.Modes[fn] != whitelist.Bytecode && r.rewrite(m, fn) {
			if d.origins = r.origins; r.hot != nil {
				d.sites = r.hot.Sites
			}
		}
		m.details[fn].Store(d)
	}
	return m.details[fn].Load()
}

// Sites returns the sites of a hot function.
func (m *Module) Sites(fn uint32) []asyncify.Site { return m.detail(fn).sites }

// begin starts a generated module. Its memory starts empty: Go grows it over the instance's own.
func (m *Module) begin() (*wasm.Module, *Code) {
	code := &Code{Funcs: slices.Repeat([]uint32{NoFunc}, len(m.Services))}
	code.decoded = sync.OnceValues(func() (*wasm.Module, error) { return wasm.Decode(code.Wasm) })
	for fn := range m.source.ImportedFuncs() {
		code.Funcs[fn] = uint32(fn)
	}
	return m.shell.Clone(), code
}

func (m *Module) encode(out *wasm.Module) []byte {
	if m.lines {
		out.Customs = offsetsInTraps()
	}
	return out.Encode()
}

// body returns the generated index of a source function.
func (m *Module) body(fn uint32) uint32 {
	if m.source.Funcs[fn].Import != nil {
		return fn
	}
	return fn + m.shift
}

// entry is body for callers that are not guarded themselves.
func (m *Module) entry(fn uint32) uint32 {
	if guard, guarded := m.guards[fn]; guarded {
		return guard
	}
	return m.body(fn)
}

// forward pushes all of function fn's arguments.
func (m *Module) forward(out *wasm.Writer, fn uint32) {
	for param := range m.source.FuncType(fn).Params {
		out.Index(wasm.OpLocalGet, uint32(param))
	}
}

func (m *Module) guard(fn uint32) wasm.Func {
	var out wasm.Writer
	count := func(change int32) {
		out.Index(wasm.OpGlobalGet, m.Guards)
		out.I32(change)
		out.Op(wasm.OpI32Add)
		out.Index(wasm.OpGlobalSet, m.Guards)
	}
	count(1)
	m.forward(&out, fn)
	out.Index(wasm.OpCall, m.body(fn))
	count(-1)
	out.Op(wasm.OpEnd)
	return wasm.Func{Type: m.source.Funcs[fn].Type, Code: out}
}

func (m *Module) stub(fn uint32) wasm.Func {
	var out wasm.Writer
	t := m.source.Funcs[fn].Type
	m.forward(&out, fn)
	out.I32(int32(fn))
	out.Index(wasm.OpCall, m.services[serviceKey{kind: Stub, n: int(m.source.TypeIDs[t])}])
	out.Op(wasm.OpEnd)
	return wasm.Func{Type: t, Code: out}
}

// describeGlobals gives each slot a global, since Go cannot reach the upper half of wazero's v128 ones.
func (m *Module) describeGlobals() {
	used := make([]bool, len(m.source.Globals))
	for fn, f := range m.source.Funcs {
		for _, g := range f.Facts.Globals {
			used[g] = used[g] || m.Modes[fn] != whitelist.Bytecode
		}
	}
	add := func(t wasm.ValType) uint32 {
		m.globals = append(m.globals, wasm.Global{Type: t, Mutable: true, Init: wasm.ZeroOf(t)})
		return uint32(len(m.globals) - 1)
	}
	for i, g := range m.source.Globals {
		if !g.Mutable && g.Import == nil && g.Type > wasm.V128 && g.Init.Op != wasm.OpGlobalGet {
			m.globals = append(m.globals, wasm.Global{Type: g.Type, Init: g.Init})
			continue
		}
		t := g.Type
		if t == wasm.V128 {
			t = wasm.I64
		}
		for range g.Type.Slots() {
			switch slot := add(t); {
			case used[i] && g.Mutable:
				m.Shared = append(m.Shared, slot)
			case used[i]:
				m.Preset = append(m.Preset, slot)
			}
		}
	}
	m.Ticks, m.Unwinding, m.Guards = add(wasm.I64), add(wasm.I32), add(wasm.I32)
}

func (m *Module) addTables(out *wasm.Module) {
	source := m.source
	m.Mirrored = callgraph.WrittenTables(source)
	for _, e := range source.Elems {
		if e.Mode == wasm.Active && e.Offset.Op != wasm.OpI32Const {
			m.Mirrored[e.Table] = true
		}
	}
	for i, t := range source.Tables {
		if t.Elem != wasm.FuncRef {
			t.Min, m.Mirrored[i] = 0, false
		}
		m.tables = append(m.tables, wasm.Table{Elem: wasm.FuncRef, Limits: wasm.Limits{Min: t.Min}})
		out.Exports = append(out.Exports, wasm.Export{Name: Name(tableName, i), Kind: wasm.ExternTable, Index: uint32(i)})
	}
	out.Tables = m.tables
	if slices.Contains(m.Mirrored, true) {
		m.addMirrorHelpers(out)
	}
	for i, t := range source.Tables {
		if t.Elem == wasm.FuncRef && !m.Mirrored[i] {
			out.Elems = append(out.Elems, m.fixedTable(uint32(i))...)
		}
	}
}

// fixedTable returns the segments that fill a table which no instruction writes.
func (m *Module) fixedTable(table uint32) (segments []wasm.Elem) {
	for _, e := range m.source.Elems {
		if e.Mode != wasm.Active || e.Table != table {
			continue
		}
		e.Items = slices.Clone(e.Items)
		for i, item := range e.Items {
			if item.Op == wasm.OpRefFunc {
				e.Items[i].Lo = uint64(m.entry(uint32(item.Lo)))
			} else {
				e.Items[i] = wasm.ZeroOf(wasm.FuncRef)
			}
		}
		segments = append(segments, e)
	}
	return segments
}

func (m *Module) addMirrorHelpers(out *wasm.Module) {
	all := wasm.Elem{Mode: wasm.Passive, Type: wasm.FuncRef, Items: []wasm.Const{wasm.ZeroOf(wasm.FuncRef)}}
	m.Referable = map[uint32]uint32{}
	for fn := range uint32(len(m.source.Funcs)) {
		if m.source.Referable(fn) {
			m.Referable[fn] = uint32(len(all.Items))
			all.Items = append(all.Items, wasm.Const{Op: wasm.OpRefFunc, Lo: uint64(m.entry(fn))})
		}
	}
	out.Elems = append(out.Elems, all)
	helper := func(name string, params int, code wasm.Writer) {
		code.Op(wasm.OpEnd)
		out.Exports = append(out.Exports, wasm.Export{Name: name, Index: uint32(len(out.Funcs))})
		out.Funcs = append(out.Funcs, wasm.Func{Type: out.AddType(wasm.FuncType{Params: repeated(wasm.I32, params)}), Code: code})
	}
	for table, mirrored := range m.Mirrored {
		if !mirrored {
			continue
		}
		var put, extend wasm.Writer
		put.Index(wasm.OpLocalGet, 0)
		put.Index(wasm.OpLocalGet, 1)
		put.I32(1)
		put.Instr(&wasm.Instr{Op: wasm.OpTableInit, Index2: uint32(table)})
		put.Index(wasm.OpLocalGet, 0)
		put.Index(wasm.OpLocalGet, 0)
		put.Index(wasm.OpTableGet, uint32(table))
		put.Index(wasm.OpLocalGet, 2)
		put.Index(wasm.OpTableFill, uint32(table))
		helper(Name(PutName, table), 3, put)
		extend.Const(wasm.ZeroOf(wasm.FuncRef))
		extend.Index(wasm.OpLocalGet, 0)
		extend.Index(wasm.OpTableGrow, uint32(table))
		extend.Op(wasm.OpDrop)
		helper(Name(ExtendName, table), 1, extend)
	}
}
