package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/memory"
	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// MaxPages is the largest memory. wazero cannot address the last page of 4 GiB.
const MaxPages = 1<<16 - 1

// Binding is what an imported function does.
type Binding struct {
	Call    func(host.Service, *host.Call) host.Status
	Service host.Service
}

// Config says how an instance runs.
type Config struct {
	VirtualTime bool
	// Strict makes a suspension under an unlisted frame an error.
	Strict bool
	// NoInterrupt leaves the checks for cancellation out of compiled code.
	NoInterrupt bool
	// Saveable treats every unlisted function as hot, so that the guest can stop anywhere.
	Saveable bool
	// Metered counts fuel exactly, and implies Saveable. There is no limit until SetFuel.
	Metered bool
	// EagerLoops returns to compiled code at the first chance, and waits for the compiler to do so.
	EagerLoops bool
	// OnStop and OnAccess are asked at each stop of a lowering, and before each access that the store's
	// shadow flags, whether to return Stopped. Without OnStop, stops are passed over.
	OnStop   func() bool
	OnAccess func(vm.Access) bool
	// KeepTrapped leaves a trapped call's frames in place, to be looked at. They cannot run on.
	KeepTrapped bool
	// MaxMemory limits the guest's memory, in bytes, unless it is zero.
	MaxMemory uint64
	// StopAfter pauses at that suspension, counting from one, unless it is zero.
	StopAfter int64
	// Trace, if not nil, records suspensions and work.
	Trace *whitelist.Recorder

	// Global gives the value of an imported global.
	Global func(index int) (lo, hi uint64)
	// OnWake, if not nil, follows every host.Env.Wake, on the goroutine that called it.
	OnWake func()
	// OnUnlisted, if not nil, receives each unlisted function once, when it is first found under a suspension.
	OnUnlisted func(fns []uint32)
}

// Stats counts what an instance has done in this process.
type Stats struct {
	Suspensions, Parked      int64
	IntoNative, IntoBytecode int64
	UnwoundFrames            int64
	LoopEntries              int64 // returns of an interpreted frame to compiled code
	// MemoryRefused says that the guest asked for memory past its limit.
	MemoryRefused bool
	// Interpreted holds the instructions that the VM ran of each function, by sampling.
	Interpreted map[uint32]int64
}

// Instance is one running copy of a Program. Only Pause is safe to call while another goroutine uses it.
type Instance struct {
	Program *Program
	Env     *host.Env
	// Bindings has an entry for each imported function. The instance's owner fills it before anything runs.
	Bindings []Binding
	Stats    Stats

	config   Config
	build    *build
	image    *vm.Image
	memory   *memory.Memory
	store    *vm.Store
	compiled compiledPart

	tasks  []task
	stack  *stack // the one that runs, if any
	idle   []*stack
	fibers map[uint32]*stack
	serial uint64

	ctx      context.Context
	blocking bool
	nesting  int  // calls into compiled code that are under way
	parked   int  // such calls on parked stacks
	transfer step // why compiled frames are unwinding or being abandoned
	spill    spill
	jump     jump
	err      error
	stop     Outcome
	meter    meter

	pause    atomic.Bool
	wake     chan struct{}
	timer    *time.Timer
	reported map[uint32]bool
	frames   []uint32 // scratch for the trace
	results  []uint64
	closed   bool

	intercepted bool // see Intercept
}

// Instantiate makes an instance with its segments applied. Its start function and _initialize run
// before the first call does.
func (p *Program) Instantiate(config Config) (*Instance, error) {
	pages := uint32(0)
	for _, mem := range p.Module.Memories {
		pages = mem.Min
	}
	in, err := p.newInstance(config, pages)
	if err != nil {
		return nil, err
	}
	if err := in.store.ApplySegments(); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	if fn, ok := p.Module.Export("_initialize", wasm.ExternFunc); ok && p.Module.FuncType(fn).Equal(wasm.FuncType{}) {
		in.pushTask(prelude, fn, nil)
	}
	if p.Module.Start != nil {
		in.pushTask(prelude, *p.Module.Start, nil)
	}
	return in, nil
}

func (c *Config) key() buildKey {
	switch {
	case c.Trace != nil:
		return buildKey{native.Profiled, true}
	case c.Metered:
		return buildKey{native.Exact, true}
	case c.NoInterrupt:
		return buildKey{native.Unmetered, c.Saveable}
	}
	return buildKey{native.Estimated, c.Saveable}
}

// MinStackRoom is what stacks, fibers and jump buffers may take however low MaxMemory is.
const MinStackRoom = 32 << 20

// StackRoom is what stacks, fibers and jump buffers may take together.
func (c *Config) StackRoom() int {
	if c.MaxMemory == 0 {
		return vm.MaxStackBytes
	}
	return int(min(max(c.MaxMemory, MinStackRoom), vm.MaxStackBytes))
}

func (p *Program) newInstance(config Config, pages uint32) (*Instance, error) {
	limit := uint64(0)
	for _, mem := range p.Module.Memories {
		if limit = MaxPages; mem.HasMax {
			limit = min(limit, uint64(mem.Max))
		}
	}
	if limit *= wasm.PageSize; config.MaxMemory > 0 {
		limit = min(limit, config.MaxMemory/wasm.PageSize*wasm.PageSize)
	}
	size := uint64(pages) * wasm.PageSize
	if size > limit {
		return nil, fmt.Errorf("the program needs %s of memory, and the limit is %s", humanize.IBytes(size), humanize.IBytes(limit))
	}
	var err error
	in := &Instance{Program: p, Bindings: make([]Binding, len(p.intrinsics)), config: config, wake: make(chan struct{}, 1)}
	in.Env = host.NewEnv(config.VirtualTime, waker(in.wake, config.OnWake))
	in.meter.reserve, in.meter.mark = unlimited, unlimited
	in.meter.refill(shortSlice)
	if in.store, err = vm.NewStore(p.Module, (*storeOwner)(in), config.Global); err != nil {
		return nil, err
	}
	if in.build, err = p.buildFor(config.key()); err != nil {
		return nil, err
	}
	in.image, in.store.StackRoom = in.build.image, config.StackRoom()
	if in.memory, err = memory.New(int(limit)); err != nil {
		return nil, err
	}
	if !(*storeOwner)(in).GrowMemory(pages) {
		return nil, errors.Join(fmt.Errorf("the system refuses %s of memory", humanize.IBytes(size)), in.Close())
	}
	return in, nil
}

// waker holds no pointer to the instance, which background work would keep alive.
func waker(wake chan struct{}, notify func()) func() {
	return func() {
		select {
		case wake <- struct{}{}:
		default:
		}
		if notify != nil {
			notify()
		}
	}
}

// Memory returns the guest's memory in place. It never moves, but grows, and is gone after Close.
func (in *Instance) Memory() []byte { return in.store.Memory }

// Store returns the instance's globals and tables, up to date.
func (in *Instance) Store() *vm.Store {
	in.globalsToGo()
	return in.store
}

// Pause asks the running or the next Run or Resume to return Paused where the guest can next stop.
func (in *Instance) Pause() {
	in.pause.Store(true)
	in.Env.Wake()
}

// ErrBusy reports a call that cannot be made from inside one of the instance's imports.
var ErrBusy = errors.New("the instance is running")

// Close ends every call in progress and frees the instance.
func (in *Instance) Close() error {
	if in.stack != nil {
		return ErrBusy
	}
	if in.closed {
		return nil
	}
	in.dropTasks(0)
	for key := range in.fibers {
		in.dropFiber(key)
	}
	in.closed, in.store.Memory, in.idle = true, nil, nil
	return errors.Join(in.compiled.close(), in.memory.Release())
}

// storeOwner is an Instance as its Store sees it.
type storeOwner Instance

func (in *storeOwner) GrowMemory(pages uint32) bool {
	if !in.memory.Grow(int(pages) * wasm.PageSize) {
		in.Stats.MemoryRefused = true
		return false
	}
	in.store.Memory = in.memory.Bytes()
	in.compiled.resize(pages - in.Program.Module.NullGuard/wasm.PageSize)
	return true
}

func (in *storeOwner) TableChanged(table, start, count uint32) {
	(*Instance)(in).mirrorTable(table, start, count)
}

func (in *storeOwner) Interrupted() error {
	if in.ctx == nil || in.config.key().listAll {
		return nil // half an operation cannot be saved
	}
	return in.ctx.Err()
}
