package engine

import (
	"context"
	"errors"
	"time"
	"weak"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/internal/wasm"
)

// compiledPart is an instance's wazero modules. They are made when compiled code is first called.
type compiledPart struct {
	modules []api.Module // the main one first; each has a memory of its own over the same bytes
	loops   map[*loop]api.Module

	shared                   []sharedGlobal
	ticks, unwinding, guards api.MutableGlobal
	// ownsGlobals is set while wazero's copies of the shared globals are the current ones.
	ownsGlobals bool

	// calls is held only weakly while the guest sleeps, so that a sleeping instance stays small.
	calls     *callPool
	idleCalls weak.Pointer[callPool]
	// directStack outlives the pool, since a stack that is only dropped never gives its room back.
	directStack *stack

	tableSizes []uint32
}

type sharedGlobal struct {
	api.MutableGlobal
	slot uint32
}

// callable is a way into one compiled function. wazero's are large, and serve one call at a time.
type callable struct {
	api.Function
	values []uint64
	next   *callable
}

// callPool holds the callables that are not in use.
type callPool struct {
	funcs   []*callable
	loops   map[*loop]**callable
	helpers map[string]api.Function
	// direct holds the functions that an idle instance calls without a task, on directStack.
	direct []api.Function
	polls  int
	idleSP uint32 // the C stack pointer that a trap in one of them goes back to
}

// pollsPerPool is how long callables are kept. Each holds on to the largest stack that it has needed,
// and only work makes a stack grow.
const pollsPerPool = 8

func (p *callPool) age() {
	if p.polls++; p.polls%pollsPerPool == 0 {
		clear(p.funcs)
		clear(p.loops)
	}
}

// callContext is an Instance as wazero sees it: the context of every call, which the services get back.
type callContext Instance

func (*callContext) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*callContext) Done() <-chan struct{}       { return nil }
func (*callContext) Err() error                  { return nil }
func (*callContext) Value(any) any               { return nil }

// sharedMemory lends the instance's memory to a wazero module.
type sharedMemory Instance

func (in *sharedMemory) Allocate(_, _ uint64) experimental.LinearMemory { return in }
func (in *sharedMemory) Reallocate(size uint64) []byte {
	return (*Instance)(in).unguarded()[:size:size]
}
func (*sharedMemory) Free() {}

// unguarded is the memory that compiled code sees.
func (in *Instance) unguarded() []byte { return in.store.Memory[in.Program.Module.NullGuard:] }

func (in *Instance) instantiate(code compiledCode) (api.Module, error) {
	c := &in.compiled
	ctx := experimental.WithMemoryAllocator(context.Background(), (*sharedMemory)(in))
	ctx = experimental.WithImportResolver(ctx, func(name string) api.Module {
		if name == native.MainModule {
			return c.modules[0]
		}
		return nil
	})
	module, err := in.build.runtime.InstantiateModule(ctx, code.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions().WithRandSource(noRandomness{}))
	if err != nil {
		return nil, err
	}
	c.modules = append(c.modules, module)
	if len(in.store.Memory) > 0 {
		c.resize(uint32(len(in.unguarded()) / wasm.PageSize))
	}
	return module, nil
}

// noRandomness spares each module wazero's 5 KB generator, which only its own WASI would use.
type noRandomness struct{}

func (noRandomness) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (in *Instance) instantiateMain() error {
	c, generated := &in.compiled, in.build.generated
	module, err := in.instantiate(in.build.main)
	if err != nil {
		return err
	}
	global := func(slot uint32) api.MutableGlobal {
		return module.ExportedGlobal(native.Name(native.GlobalName, int(slot))).(api.MutableGlobal)
	}
	for _, slot := range generated.Shared {
		c.shared = append(c.shared, sharedGlobal{global(slot), slot})
	}
	for _, slot := range generated.Preset {
		global(slot).Set(in.store.Globals[slot])
	}
	c.ticks, c.unwinding, c.guards = global(generated.Ticks), global(generated.Unwinding), global(generated.Guards)
	for table, refs := range in.store.Tables {
		c.tableSizes = append(c.tableSizes, in.Program.Module.Tables[table].Min)
		in.mirrorTable(uint32(table), 0, uint32(len(refs)))
	}
	return nil
}

func (c *compiledPart) resize(pages uint32) {
	for _, module := range c.modules {
		module.Memory().Grow(pages - module.Memory().Size()/wasm.PageSize)
	}
}

func (c *compiledPart) close() (err error) {
	for _, module := range c.modules {
		err = errors.Join(err, module.Close(context.Background()))
	}
	*c = compiledPart{}
	return err
}

// Globals cross between the engines only when the other one needs them.

func (in *Instance) globalsToGo() {
	if c := &in.compiled; c.ownsGlobals {
		c.ownsGlobals = false
		for _, g := range c.shared {
			in.store.Globals[g.slot] = g.Get()
		}
		if in.build.Metering >= native.Exact {
			in.meter.budget = int64(c.ticks.Get())
		}
	}
}

func (in *Instance) globalsToNative() {
	if c := &in.compiled; !c.ownsGlobals {
		c.ownsGlobals = true
		for _, g := range c.shared {
			g.Set(in.store.Globals[g.slot])
		}
		if in.build.Metering >= native.Exact {
			c.ticks.Set(uint64(in.meter.budget))
		}
	}
}

// guards counts the unlisted frames on the running stack that lie beneath a possible stop.
func (in *Instance) guards() uint32 {
	if !in.build.hasGuards || in.compiled.guards == nil {
		return 0
	}
	return uint32(in.compiled.guards.Get())
}

func (in *Instance) setGuards(count uint32) {
	if in.build.hasGuards && in.compiled.guards != nil {
		in.compiled.guards.Set(uint64(count))
	}
}

func (in *Instance) newCallable(fn uint32) *callable {
	shape := in.Program.shape(fn)
	f := in.compiled.modules[0].ExportedFunction(in.build.generated.DoorTo(fn).Name())
	return &callable{Function: f, values: make([]uint64, max(shape.params+1, shape.results))}
}

func (in *Instance) callPool() *callPool {
	c := &in.compiled
	if c.calls == nil {
		if c.calls = c.idleCalls.Value(); c.calls == nil {
			c.calls = &callPool{funcs: make([]*callable, len(in.Program.Module.Funcs))}
			c.idleCalls = weak.Make(c.calls)
		}
	}
	return c.calls
}
