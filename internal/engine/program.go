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
	"context"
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
	strategy   Strategy
	image      *vm.Image   // of the functions that the list makes bytecode
	intrinsics []intrinsic // by imported function
	shapes     []shape     // by type
	cStack     cStack
	inLibrary  func(fn uint32) bool
	liveLocals sync.Map    // see liveAt
	incomplete func() bool // see findIncomplete
	// sampledImage is image for profiles.
	sampledImage func() *vm.Image

	// ctx ends when the program is closed, and with it the work in the background.
	ctx    context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	variants map[buildKey]*variant
}

// shape counts a signature's slots.
type shape struct{ params, results int }

func (s shape) room() int { return max(s.params, s.results) }

// NewProgram takes over code, the compiled or verified bytecode of the functions that are listed as Bytecode.
func NewProgram(g *callgraph.Graph, list []whitelist.Mode, suspends []bool, code []*bytecode.Func, strategy Strategy) *Program {
	m := g.Module
	p := &Program{
		Module: m, Graph: g, Suspends: slices.Clone(suspends), list: list, strategy: strategy, image: vm.NewImage(m, code),
		intrinsics: make([]intrinsic, len(suspends)), cStack: findCStack(m), inLibrary: m.LibraryFuncs(),
		variants: map[buildKey]*variant{},
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.incomplete, p.sampledImage = sync.OnceValue(p.findIncomplete), sync.OnceValue(p.image.Sampled)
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

// Plan says how the program's functions run in an instance of this Config, once it is compiled.
func (p *Program) Plan(config Config) *plan.Plan { return p.variantFor(config.key()).plan() }

// PlanOn is Plan for a back end that the program itself may not use.
func (p *Program) PlanOn(compiler backend.Backend, config Config) *plan.Plan {
	return p.planOn(compiler, p.request(config.key()))
}

func (p *Program) planOn(compiler backend.Backend, r plan.Request) *plan.Plan {
	r.TooCostly = compiler.TooCostly(p.Module, p.list)
	return plan.New(p.Graph, r)
}

func (p *Program) request(key buildKey) plan.Request {
	r := plan.Request{List: p.list, StopsAnywhere: key.stopsAnywhere, Metering: key.metering, Cache: p.strategy.Cache}
	for fn, kind := range p.intrinsics {
		// A guest that stops anywhere must be able to stop in an import that otherwise waits in place.
		suspends := p.Suspends[fn] || key.stopsAnywhere && kind == notIntrinsic
		r.Imports = append(r.Imports, plan.Import{
			Suspends: suspends, Setjmp: kind == setjmp, Longjmp: kind == longjmp, ReadsFrames: kind == copyLocals, UsesThreads: kind.usesThreads(),
		})
	}
	return r
}

// findIncomplete reports whether a suspension can lie under an unlisted function.
func (p *Program) findIncomplete() bool {
	suspends := p.Graph.Reaching(func(fn uint32) bool { return p.isImport(fn) && p.Suspends[fn] }, nil)
	for fn := len(p.intrinsics); fn < len(p.list); fn++ {
		if suspends[fn] && p.list[fn] == whitelist.Native {
			return true
		}
	}
	return false
}

// ErrClosed reports the use of a closed program or instance.
var ErrClosed = errors.New("the program or instance is closed")

func (p *Program) variantFor(key buildKey) *variant {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.variants[key] == nil {
		p.variants[key] = newVariant(p, key)
	}
	return p.variants[key]
}

// Compile waits until instances of this Config can run on the program's fastest back end.
func (p *Program) Compile(ctx context.Context, config Config) error {
	_, err := p.variantFor(config.key()).compileFastest(ctx)
	return err
}

// Close frees the compiled code, and ends the compilers. Every instance must be closed first.
func (p *Program) Close() (err error) {
	p.cancel()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, v := range p.variants {
		for _, t := range v.tiers {
			err = errors.Join(err, t.close())
		}
	}
	return err
}
