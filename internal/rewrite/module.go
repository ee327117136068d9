// Package rewrite makes the module that a back end compiles, from a source module and its plan.
//
// Bytecode functions become stubs that call the VM. Hot functions gain unwinding. Loops and call trees
// gain checks that return to Go now and then. References become indices, so Go serves every
// instruction that touches a table, and a back end's tables only mirror Go's for call_indirect.
package rewrite

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// Module is a rewritten module. Its functions are the services, then the source's defined functions in
// order, then guards. Their code is written only when Define asks for it.
type Module struct {
	Plan   *plan.Plan
	Source *wasm.Module
	// Outline is the rewritten module without code, segments or exports. Its memory starts after the null guard.
	Outline  *wasm.Module
	Services []Service
	// Ticks, Unwinding and Guards are global slots: the i64 countdown to a poll, the flag that makes
	// hot frames unwind, and the number of guarded frames.
	Ticks, Unwinding, Guards uint32
	// Indirect is the slot of the global that says which indirect call had the wrong signature: see SplitIndirect.
	Indirect uint32
	// Thrown is the slot of that global, in a lowered module.
	Thrown uint32
	// Shared lists the slots of the mutable globals that compiled code uses. Preset lists those of
	// the immutable ones whose value Go must supply.
	Shared, Preset []uint32

	target      Target
	services    map[serviceKey]uint32
	globalSlots []uint32
	shift       uint32                          // from a defined function's source index to its rewritten one
	guarded     []uint32                        // the source function of each guard
	guards      map[uint32]uint32               // source function to the index of its guard
	sites       []atomic.Pointer[[]unwind.Site] // by source function
	origins     sync.Map                        // source function to Origins
}

// Target says what a back end needs of the rewrite.
type Target struct {
	// Substitute, if not nil, may write other code for an instruction that the back end would get wrong.
	// It reports whether it did.
	Substitute Substitute
	// Signalled is set if the back end makes the ticks negative by itself when a poll is due. Code then counts only fuel.
	Signalled bool
	// Rejoins is set if code may simply go on after a poll. Otherwise it jumps back to the check, since a
	// simple register allocator would leave the body only the registers that survive a call.
	Rejoins bool
	// Jumps is set if the back end follows Body.Jumps. It must be Signalled too.
	Jumps bool
	// NotesMismatch is set if the back end itself writes Module.Indirect before it traps.
	NotesMismatch bool
}

// Substitute is as Target describes it.
type Substitute func(op wasm.Opcode, out *wasm.Writer, temps *unwind.Temps) bool

// New lays out the rewritten module of a plan.
func New(p *plan.Plan, target Target) *Module {
	source := p.Graph.Module
	m := &Module{
		Plan: p, Source: source, target: target, globalSlots: bytecode.GlobalSlots(source), guards: map[uint32]uint32{},
		Outline: &wasm.Module{Types: slices.Clone(source.Types), Memories: make([]wasm.Memory, len(source.Memories))},
		sites:   make([]atomic.Pointer[[]unwind.Site], len(source.Funcs)),
	}
	m.listServices()
	m.declareGlobals()
	m.declareFuncs()
	for _, t := range source.Tables {
		if t.Elem != wasm.FuncRef {
			t.Min = 0
		}
		m.Outline.Tables = append(m.Outline.Tables, wasm.Table{Elem: wasm.FuncRef, Limits: wasm.Limits{Min: t.Min}})
	}
	return m
}

func (m *Module) declareFuncs() {
	out, first := m.Outline, len(m.Plan.Imports)
	out.Funcs = make([]wasm.Func, 0, len(m.Services)+len(m.Source.Funcs)-first)
	types := map[string]uint32{}
	for i, s := range m.Services {
		key := s.Type.String()
		if _, known := types[key]; !known {
			types[key], out.Types = uint32(len(out.Types)), append(out.Types, s.Type)
		}
		out.Funcs = append(out.Funcs, wasm.Func{Type: types[key], Import: &wasm.Import{Module: HostModule, Name: ServiceName(i)}})
	}
	m.shift = uint32(len(m.Services) - first)
	for fn := first; fn < len(m.Source.Funcs); fn++ {
		out.Funcs = append(out.Funcs, wasm.Func{Type: m.Source.Funcs[fn].Type})
		if m.Plan.Guarded[fn] {
			m.guarded = append(m.guarded, uint32(fn))
		}
	}
	for _, fn := range m.guarded {
		m.guards[fn] = uint32(len(out.Funcs))
		out.Funcs = append(out.Funcs, wasm.Func{Type: m.Source.Funcs[fn].Type})
	}
}

// Body returns the rewritten index of a source function.
func (m *Module) Body(fn uint32) uint32 {
	if m.Source.Funcs[fn].Import != nil {
		return fn
	}
	return fn + m.shift
}

// Entry is Body for callers that are not guarded themselves: Go, tables and listed functions.
func (m *Module) Entry(fn uint32) uint32 {
	if guard, guarded := m.guards[fn]; guarded {
		return guard
	}
	return m.Body(fn)
}

// SourceOf returns the source function whose frame a rewritten function's frame is. Services of the
// engine's own, guards and stubs have none.
func (m *Module) SourceOf(index uint32) (fn uint32, ok bool) {
	if int(index) < len(m.Services) {
		return index, int(index) < len(m.Plan.Imports)
	}
	fn = index - m.shift
	return fn, int(fn) < len(m.Source.Funcs) && m.Plan.Modes[fn] != whitelist.Bytecode
}

// Body is the code of a rewritten function.
type Body struct {
	wasm.Func
	// Origins is empty unless the Rewriter notes them.
	Origins Origins
	// Sites are those of a function that can unwind, and Loops gives the site of each loop instruction, by position.
	Sites []unwind.Site
	Loops map[uint32]int
	Jumps Jumps
}

// Define returns a rewritten function that is no service. r's storage is reused, so each goroutine needs its own.
func (m *Module) Define(r *Rewriter, index uint32) Body {
	switch fn := index - m.shift; {
	case int(fn) >= len(m.Source.Funcs):
		return Body{Func: m.guard(m.guarded[int(fn)-len(m.Source.Funcs)])}
	case m.Plan.Modes[fn] == whitelist.Bytecode:
		return Body{Func: m.stub(fn)}
	default:
		r.reset(m, fn, m.Plan.Modes[fn] == whitelist.Hot)
		return r.rewrite()
	}
}

// Resumable returns a source function as if it were hot, for a back end to give entries at its loops.
func (m *Module) Resumable(r *Rewriter, fn uint32) Body {
	r.reset(m, fn, true)
	r.loopSites = map[uint32]int{}
	return r.rewrite()
}

// Sites returns the sites of a source function. Only a stop needs them, so they come from rewriting it again.
func (m *Module) Sites(fn uint32) []unwind.Site {
	if m.sites[fn].Load() == nil {
		m.sites[fn].Store(new(m.Resumable(new(Rewriter), fn).Sites))
	}
	return *m.sites[fn].Load()
}

// Origins maps the rewritten code of a compiled source function to its source.
func (m *Module) Origins(fn uint32) Origins {
	known, ok := m.origins.Load(fn)
	if !ok {
		known, _ = m.origins.LoadOrStore(fn, m.Define(&Rewriter{NotesOrigins: true}, m.Body(fn)).Origins)
	}
	return known.(Origins)
}

// Forward pushes all of source function fn's arguments.
func (m *Module) Forward(out *wasm.Writer, fn uint32) {
	for param := range m.Source.FuncType(fn).Params {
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
	m.Forward(&out, fn)
	out.Index(wasm.OpCall, m.Body(fn))
	count(-1)
	out.Op(wasm.OpEnd)
	return wasm.Func{Type: m.Source.Funcs[fn].Type, Code: out}
}

func (m *Module) stub(fn uint32) wasm.Func {
	var out wasm.Writer
	t := m.Source.Funcs[fn].Type
	m.Forward(&out, fn)
	out.I32(int32(fn))
	out.Index(wasm.OpCall, m.services[serviceKey{kind: Stub, n: int(m.Source.TypeIDs[t])}])
	out.Op(wasm.OpEnd)
	return wasm.Func{Type: t, Code: out}
}

// declareGlobals gives each slot a global, so that Go reads and writes each as 64 bits.
func (m *Module) declareGlobals() {
	used := make([]bool, len(m.Source.Globals))
	for fn, f := range m.Source.Funcs {
		for _, g := range f.Facts.Globals {
			used[g] = used[g] || m.Plan.Modes[fn] != whitelist.Bytecode || m.Plan.HasSites(uint32(fn))
		}
	}
	add := func(t wasm.ValType) uint32 {
		m.Outline.Globals = append(m.Outline.Globals, wasm.Global{Type: t, Mutable: true, Init: wasm.ZeroOf(t)})
		return uint32(len(m.Outline.Globals) - 1)
	}
	for i, g := range m.Source.Globals {
		if !g.Mutable && g.Import == nil && g.Type > wasm.V128 && g.Init.Op != wasm.OpGlobalGet {
			m.Outline.Globals = append(m.Outline.Globals, wasm.Global{Type: g.Type, Init: g.Init})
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
	if l := m.Source.Lowering; l != nil {
		m.Thrown = m.globalSlots[l.Thrown]
	}
	m.Ticks, m.Unwinding, m.Guards = add(wasm.I64), add(wasm.I32), add(wasm.I32)
	m.Indirect = add(wasm.I64)
}
