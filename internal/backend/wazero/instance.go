package wazero

import (
	"context"
	"errors"
	"time"
	"weak"

	lib "github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/wasm"
)

// instance is one guest's wazero modules. It is also the context of every call, which is how the services find it.
type instance struct {
	code *code
	host backend.Host

	modules    []api.Module // the main one first; each has a memory of its own over the same bytes
	loops      map[*loop]api.Module
	tableSizes []uint32

	// calls is held only weakly while the guest sleeps, so that a sleeping instance stays small.
	calls     *callPool
	idleCalls weak.Pointer[callPool]

	filling []uint64 // what a loop's copy has yet to take of the frame that enters it
	frames  experimental.StackIterator
}

func (*instance) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*instance) Done() <-chan struct{}       { return nil }
func (*instance) Err() error                  { return nil }
func (*instance) Value(any) any               { return nil }

func (c *code) Instantiate(host backend.Host) (backend.Instance, error) {
	in := &instance{code: c, host: host}
	if _, err := in.instantiate(c.main); err != nil {
		return nil, err
	}
	for table, t := range c.module.Outline.Tables {
		in.tableSizes = append(in.tableSizes, t.Min)
		in.TableChanged(uint32(table), 0, uint32(len(host.Table(uint32(table)))))
	}
	return in, nil
}

func (in *instance) instantiate(u unit) (api.Module, error) {
	ctx := experimental.WithMemoryAllocator(context.Background(), (*sharedMemory)(in))
	ctx = experimental.WithImportResolver(ctx, func(name string) api.Module {
		if name == mainModule {
			return in.modules[0]
		}
		return nil
	})
	config := lib.NewModuleConfig().WithName("").WithStartFunctions().WithRandSource(noRandomness{})
	module, err := in.code.runtime.InstantiateModule(ctx, u.compiled, config)
	if err != nil {
		return nil, err
	}
	in.modules = append(in.modules, module)
	in.MemoryGrown()
	return module, nil
}

// noRandomness spares each module wazero's 5 KB generator, which only its own WASI would use.
type noRandomness struct{}

func (noRandomness) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (in *instance) memory() []byte { return in.host.Memory()[in.code.module.Source.NullGuard:] }

// sharedMemory lends the guest's memory to a wazero module, whose own starts empty.
type sharedMemory instance

func (s *sharedMemory) Allocate(_, _ uint64) experimental.LinearMemory { return s }
func (s *sharedMemory) Reallocate(size uint64) []byte                  { return (*instance)(s).memory()[:size:size] }
func (*sharedMemory) Free()                                            {}

func (in *instance) MemoryGrown() {
	pages := uint32(len(in.memory()) / wasm.PageSize)
	for _, module := range in.modules {
		if pages > 0 {
			module.Memory().Grow(pages - module.Memory().Size()/wasm.PageSize)
		}
	}
}

func (in *instance) Global(slot uint32) backend.Global {
	return in.modules[0].ExportedGlobal(name(globalName, slot)).(api.MutableGlobal)
}

func (in *instance) Close() (err error) {
	for _, module := range in.modules {
		err = errors.Join(err, module.Close(context.Background()))
	}
	return err
}

// callable is a way into one compiled function. wazero's are large, and serve one call at a time.
type callable struct {
	api.Function
	// values is the room for a shared export's arguments with its selector.
	values []uint64
	next   *callable
}

// callPool holds lists of the callables that are not in use.
type callPool struct {
	funcs   []*callable
	loops   map[*loop]*callable
	helpers map[string]api.Function
	polls   int
}

func (in *instance) pool() *callPool {
	if in.calls == nil {
		in.wake()
	}
	return in.calls
}

func (in *instance) wake() {
	in.calls = in.idleCalls.Value()
	if in.calls == nil {
		in.calls = &callPool{funcs: make([]*callable, len(in.code.exports)), loops: map[*loop]*callable{}, helpers: map[string]api.Function{}}
		in.idleCalls = weak.Make(in.calls)
	}
}

func (in *instance) Rest() { in.calls, in.frames = nil, nil }

// pollsPerPool is how long callables are kept. Each holds on to the largest stack that it has needed,
// and only work makes a stack grow.
const pollsPerPool = 8

func (in *instance) Polled() {
	pool := in.pool()
	pool.polls++
	if pool.polls%pollsPerPool == 0 {
		clear(pool.funcs)
		clear(pool.loops)
	}
}

func (in *instance) Call(fn uint32, values []uint64) *backend.Trap {
	free := &in.pool().funcs[fn]
	c := *free
	if c == nil {
		c = in.newCallable(fn)
	}
	*free = c.next
	var err error
	if c.values == nil {
		err = c.CallWithStack(in, values)
	} else {
		err = in.callShared(c, fn, values)
	}
	if err != nil { // the callable is dropped, since its stack may have grown large
		return in.trap(err, fn, nil)
	}
	c.next, *free = *free, c
	return nil
}

func (in *instance) newCallable(fn uint32) *callable {
	e := in.code.exports[fn]
	c := &callable{Function: in.modules[0].ExportedFunction(name(funcName, e.owner))}
	if e.shared {
		t := in.code.module.Source.FuncType(fn)
		c.values = make([]uint64, max(wasm.Slots(t.Params)+1, wasm.Slots(t.Results)))
	}
	return c
}

func (in *instance) callShared(c *callable, fn uint32, values []uint64) error {
	t := in.code.module.Source.FuncType(fn)
	params := copy(c.values, values[:wasm.Slots(t.Params)])
	c.values[params] = uint64(in.code.exports[fn].selector)
	err := c.CallWithStack(in, c.values)
	copy(values, c.values[:wasm.Slots(t.Results)])
	return err
}

func (in *instance) CallLoop(compiled backend.Loop, values []uint64) *backend.Trap {
	l, pool := compiled.(*loop), in.pool()
	c := pool.loops[l]
	if c == nil {
		module, err := in.loopModule(l)
		if err != nil {
			return in.trap(err, l.fn, l)
		}
		c = &callable{Function: module.ExportedFunction(copyName)}
	}
	pool.loops[l] = c.next
	in.filling = values
	err := c.CallWithStack(in, values)
	if err != nil {
		return in.trap(err, l.fn, l)
	}
	c.next, pool.loops[l] = pool.loops[l], c
	return nil
}

func (in *instance) loopModule(l *loop) (api.Module, error) {
	if module := in.loops[l]; module != nil {
		return module, nil
	}
	module, err := in.instantiate(l.unit)
	if err != nil {
		return nil, err
	}
	if in.loops == nil {
		in.loops = map[*loop]api.Module{}
	}
	in.loops[l] = module
	return module, nil
}
