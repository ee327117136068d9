// Package engine runs a module on the VM and on wazero together.
//
// A stopped guest is frames on VM stacks. Compiled code is entered from the VM and calls back into it;
// hot frames in between unwind onto the VM's stack when the guest stops. Only a stop under an unlisted
// frame keeps a goroutine.
package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/callgraph"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// intrinsic is an import that works on stacks, and so is the engine's own.
type intrinsic uint8

const (
	notIntrinsic intrinsic = iota
	setjmp
	longjmp
	fiberInit
	fiberSwap
	fiberDrop
	fiberOverflow
)

var intrinsics = [...]host.Func{
	setjmp:    {Import: wasm.Import{Module: "emterp", Name: "setjmp"}, Type: host.Signature("i>i")},
	longjmp:   {Import: wasm.Import{Module: "emterp", Name: "longjmp"}, Type: host.Signature("ii>")},
	fiberInit: {Import: wasm.Import{Module: "emterp", Name: "fiber_init"}, Type: host.Signature("iiii>")},
	fiberSwap: {Import: wasm.Import{Module: "emterp", Name: "fiber_swap"}, Type: host.Signature("ii>"), Suspends: true},
	fiberDrop: {Import: wasm.Import{Module: "emterp", Name: "fiber_drop"}, Type: host.Signature("i>")},

	fiberOverflow: {Import: wasm.Import{Module: "emterp", Name: "fiber_overflow"}},
}

// Intrinsics describes the imports that the engine provides itself. They need no Binding.
func Intrinsics() []host.Func { return intrinsics[setjmp:] }

// Program is a module with its list and its bytecode. Any number of instances may share it.
type Program struct {
	Module *wasm.Module
	Graph  *callgraph.Graph
	Modes  []whitelist.Mode
	// Suspends marks the imported functions that may hand control back. The others wait in place.
	Suspends []bool

	image        *vm.Image
	memo         native.Memo
	intrinsics   []intrinsic // by imported function
	shapes       []shape     // by type
	stackPointer int         // the C stack pointer's global, or -1

	mu     sync.Mutex
	builds map[buildKey]func() (*build, error)
	closed bool
}

// shape counts a signature's slots.
type shape struct{ params, results int }

// NewProgram takes over code, the compiled or verified bytecode of the functions whose mode is Bytecode.
func NewProgram(g *callgraph.Graph, modes []whitelist.Mode, suspends []bool, code []*bytecode.Func) *Program {
	m, modes := g.Module, slices.Clone(modes)
	memo := native.NewMemo(m)
	demoted := native.Unaffordable(m, modes, memo)
	for _, fn := range demoted {
		modes[fn] = whitelist.Bytecode
	}
	code = append(slices.Clip(code), bytecode.CompileAll(m, demoted)...)
	p := &Program{
		Module: m, Graph: g, memo: memo, Modes: modes, Suspends: slices.Clone(suspends), image: vm.NewImage(m, code),
		intrinsics: make([]intrinsic, len(suspends)), stackPointer: findStackPointer(m), builds: map[buildKey]func() (*build, error){},
	}
	for _, t := range m.Types {
		p.shapes = append(p.shapes, shape{wasm.Slots(t.Params), wasm.Slots(t.Results)})
	}
	for fn := range p.intrinsics {
		for kind, f := range intrinsics {
			if kind != int(notIntrinsic) && f.Import == *m.Funcs[fn].Import && f.Type.Equal(*m.FuncType(uint32(fn))) {
				p.intrinsics[fn], p.Suspends[fn] = intrinsic(kind), f.Suspends
			}
		}
	}
	for fn := range uint32(len(m.Funcs)) {
		if p.Modes[fn] == whitelist.Native && p.callsSetjmp(fn) {
			p.Modes[fn] = whitelist.Hot
		}
	}
	return p
}

func findStackPointer(m *wasm.Module) int {
	index := slices.IndexFunc(m.Globals, func(g wasm.Global) bool { return g.Name == "__stack_pointer" })
	if exported, ok := m.Export("__stack_pointer", wasm.ExternGlobal); ok {
		index = int(exported)
	}
	// In a stripped module it is the first global: that is where linkers put it.
	named := index >= 0
	if index = max(index, 0); index >= len(m.Globals) || !m.Globals[index].Mutable || m.Globals[index].Type != wasm.I32 ||
		!named && !slices.ContainsFunc(m.Funcs, makesFrame) {
		return -1
	}
	return index
}

// makesFrame reports whether f lowers the first global by a multiple of 16, as a compiler's prologue does.
func makesFrame(f wasm.Func) bool {
	if !slices.Contains(f.Facts.Globals, 0) {
		return false
	}
	var in wasm.Instr
	read, size := false, int32(0)
	for r := (wasm.Reader{Data: f.Code}); r.More(); {
		switch r.Instr(&in); in.Op {
		case wasm.OpLocalGet, wasm.OpLocalSet, wasm.OpLocalTee:
		case wasm.OpI32Const:
			size = int32(in.Lo)
		default:
			if read && size%16 == 0 && (in.Op == wasm.OpI32Sub && size > 0 || in.Op == wasm.OpI32Add && size < 0) {
				return true
			}
			read, size = in.Op == wasm.OpGlobalGet && in.Index == 0, 0
		}
	}
	return false
}

func (p *Program) isImport(fn uint32) bool { return int(fn) < len(p.intrinsics) }

func (p *Program) shape(fn uint32) shape { return p.shapes[p.Module.Funcs[fn].Type] }

func (p *Program) callsSetjmp(fn uint32) bool {
	for _, callee := range p.Graph.Callees[fn] {
		if !p.isImport(callee) {
			break
		}
		if p.intrinsics[callee] == setjmp {
			return true
		}
	}
	return false
}

// ErrClosed reports the use of a closed program or instance.
var ErrClosed = errors.New("the program or instance is closed")

// buildFor compiles the native part for a way of running, once.
func (p *Program) buildFor(key buildKey) (*build, error) {
	p.mu.Lock()
	if p.builds[key] == nil && !p.closed {
		p.builds[key] = sync.OnceValues(func() (*build, error) { return newBuild(p, key) })
	}
	get := p.builds[key]
	p.mu.Unlock()
	if get == nil {
		return nil, ErrClosed
	}
	return get()
}

// Close frees the compiled code. Every instance must be closed first.
func (p *Program) Close() (err error) {
	p.mu.Lock()
	builds := p.builds
	p.builds, p.closed = nil, true
	p.mu.Unlock()
	for _, get := range builds {
		if b, failed := get(); failed == nil && b.runtime != nil {
			b.copyRoom.Store(0) // so that the copies which have not begun never do
			b.background.Wait()
			err = errors.Join(err, b.runtime.Close(context.Background()))
		}
	}
	return err
}

// buildKey is what of a Config changes the compiled code.
type buildKey struct {
	metering native.Metering
	listAll  bool
}
