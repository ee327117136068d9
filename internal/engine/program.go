// Package engine runs a module on the VM and on a back end together.
//
// A stopped guest is frames on VM stacks. Compiled code is entered from the VM and calls back into it;
// hot frames in between unwind onto the VM's stack when the guest stops. Only a stop under an unlisted
// frame keeps a goroutine.
//
// An [Instance] has three parts. The scheduler decides which stack runs, and serves the imports that
// stacks wait in. The crossings run one stack, on the VM and in compiled code. The meter says when to stop.
package engine

import (
	"errors"
	"slices"
	"sync"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// Program is a module with its list and its bytecode. Any number of instances may share it.
type Program struct {
	Module *wasm.Module
	Graph  *callgraph.Graph
	// Suspends marks the imported functions that may hand control back. The others wait in place.
	Suspends []bool

	list       []whitelist.Mode
	backend    backend.Backend
	image      *vm.Image   // of the functions that the list makes bytecode
	intrinsics []intrinsic // by imported function
	shapes     []shape     // by type
	cStack     cStack

	mu     sync.Mutex
	plans  map[buildKey]func() *plan.Plan
	builds map[buildKey]func() (*build, error)
	closed bool
}

// shape counts a signature's slots.
type shape struct{ params, results int }

func (s shape) room() int { return max(s.params, s.results) }

// NewProgram takes over code, the compiled or verified bytecode of the functions that are listed as Bytecode.
func NewProgram(g *callgraph.Graph, list []whitelist.Mode, suspends []bool, code []*bytecode.Func, compiler backend.Backend) *Program {
	m := g.Module
	p := &Program{
		Module: m, Graph: g, Suspends: slices.Clone(suspends), list: list, backend: compiler, image: vm.NewImage(m, code),
		intrinsics: make([]intrinsic, len(suspends)), cStack: findCStack(m),
		plans: map[buildKey]func() *plan.Plan{}, builds: map[buildKey]func() (*build, error){},
	}
	for _, t := range m.Types {
		p.shapes = append(p.shapes, shape{wasm.Slots(t.Params), wasm.Slots(t.Results)})
	}
	for fn := range p.intrinsics {
		if kind := intrinsicOf(m, uint32(fn)); kind != notIntrinsic {
			p.intrinsics[fn], p.Suspends[fn] = kind, intrinsics[kind].Suspends
		}
	}
	return p
}

func (p *Program) isImport(fn uint32) bool { return int(fn) < len(p.intrinsics) }

func (p *Program) shape(fn uint32) shape { return p.shapes[p.Module.Funcs[fn].Type] }

// Plan says how the program's functions run in an instance of this Config.
func (p *Program) Plan(config Config) *plan.Plan { return p.planFor(config.key()) }

func (p *Program) planFor(key buildKey) *plan.Plan {
	p.mu.Lock()
	if p.plans[key] == nil {
		p.plans[key] = sync.OnceValue(func() *plan.Plan { return plan.New(p.Graph, p.request(key)) })
	}
	get := p.plans[key]
	p.mu.Unlock()
	return get()
}

func (p *Program) request(key buildKey) plan.Request {
	r := plan.Request{List: p.list, StopsAnywhere: key.stopsAnywhere, Metering: key.metering, TooCostly: p.backend.TooCostly(p.Module, p.list)}
	for fn, kind := range p.intrinsics {
		// A guest that stops anywhere must be able to stop in an import that otherwise waits in place.
		suspends := p.Suspends[fn] || key.stopsAnywhere && kind == notIntrinsic
		r.Imports = append(r.Imports, plan.Import{Suspends: suspends, Setjmp: kind == setjmp, Longjmp: kind == longjmp})
	}
	return r
}

// ErrClosed reports the use of a closed program or instance.
var ErrClosed = errors.New("the program or instance is closed")

// buildFor compiles the program for a way of running, once.
func (p *Program) buildFor(key buildKey) (*build, error) {
	p.mu.Lock()
	if p.builds[key] == nil && !p.closed {
		p.builds[key] = sync.OnceValues(func() (*build, error) { return newBuild(p, p.planFor(key)) })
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
		if b, failed := get(); failed == nil {
			err = errors.Join(err, b.close())
		}
	}
	return err
}
