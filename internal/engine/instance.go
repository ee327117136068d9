package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/sys/cputime"
	"github.com/emterp/emterp/internal/sys/memory"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// Binding is what an imported function does.
type Binding struct {
	Call    func(host.Service, *host.Call) host.Status
	Service host.Service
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
	guest
	meter     meter
	crossings crossings
	scheduler scheduler
	closed    bool
}

// guest is what the parts of an instance share.
type guest struct {
	Program *Program
	Env     *host.Env
	// Bindings has an entry for each imported function. The instance's owner fills it before anything runs.
	Bindings []Binding
	Stats    Stats

	config  Config
	memory  *memory.Memory
	globals globals
	// cpu runs while the guest does, but not while it waits.
	cpu     cputime.Stopwatch
	sampler *sampler // nil without Config.Profile
	// store is for tables, memory and the room for stacks. Its Globals may be stale: ask globals for those.
	store *vm.Store
	// serial is the last number given to a task or to a frame that called setjmp.
	serial uint64
}

func (g *guest) nextSerial() uint64 {
	g.serial++
	return g.serial
}

// Instantiate makes an instance with its segments applied. Its start function and _initialize run
// before the first call does.
func (p *Program) Instantiate(config Config) (*Instance, error) {
	pages := uint32(0)
	for _, mem := range p.Module.Memories {
		pages = mem.Min
	}
	config.Threaded = p.StartsThreaded()
	in, err := p.newInstance(config, pages, false)
	if err != nil {
		return nil, err
	}
	if err := in.store.ApplySegments(); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	if fn, ok := p.Module.Export("_initialize", wasm.ExternFunc); ok && p.Module.FuncType(fn).Equal(wasm.FuncType{}) {
		in.scheduler.pushTask(state.Prelude, fn, nil)
	}
	if p.Module.Start != nil {
		in.scheduler.pushTask(state.Prelude, *p.Module.Start, nil)
	}
	return in, nil
}

// newInstance makes an empty instance. If compiled is set, it has compiled code from the start, and keeps that.
func (p *Program) newInstance(config Config, pages uint32, compiled bool) (*Instance, error) {
	size, limit := uint64(pages)*wasm.PageSize, config.memoryLimit(p.Module)
	if size > limit {
		err := fmt.Errorf("the program needs %s of memory, and the limit is %s", humanize.IBytes(size), humanize.IBytes(limit))
		return nil, record.Because(record.ErrNoRoom, err)
	}
	in := &Instance{guest: guest{Program: p, Bindings: make([]Binding, len(p.intrinsics)), config: config}}
	store, err := vm.NewStore(p.Module, (*storeOwner)(in), config.Global)
	if err != nil {
		return nil, err
	}
	v := p.variantFor(config.key())
	tiers, err := in.reserveMemory(v, int(limit))
	if err != nil {
		return nil, err
	}
	// Strictness and traces must not depend on how soon a compile ends.
	b, err := v.start(tiers, compiled || config.Strict || config.Trace != nil)
	if err != nil {
		return nil, errors.Join(err, in.memory.Release())
	}
	store.StackRoom = state.StackRoom(config.MaxMemory)
	wake := &wakeups{pending: make(chan struct{}, 1), notify: config.OnWake}
	in.Env = host.NewEnv(config.VirtualTime, wake.add)
	in.Env.Follow(config.Clock)
	in.store, in.globals.store = store, store
	in.meter.guest = &in.guest
	in.meter.reset(0)
	in.crossings = crossings{guest: &in.guest, meter: &in.meter, scheduler: &in.scheduler, host: (*services)(in), build: b, image: b.image}
	in.scheduler = scheduler{guest: &in.guest, meter: &in.meter, crossings: &in.crossings, wake: wake}
	if config.Profile != nil {
		in.startSampling()
	}
	if b.rank < tiers && !compiled {
		in.crossings.promotion = promotion{variant: v, tiers: tiers, ranUnlisted: b.rank == 0 && !config.stopsAnywhere()}
	}
	if !(*storeOwner)(in).GrowMemory(pages) {
		return nil, errors.Join(fmt.Errorf("the system refuses %s of memory", humanize.IBytes(size)), in.Close())
	}
	return in, nil
}

// reserveMemory returns how many of a variant's tiers the memory serves. Guard pages need much address space,
// and where that is short, the guest does without a faster back end.
func (g *guest) reserveMemory(v *variant, limit int) (tiers int, err error) {
	if v.p.strategy.needsGuardPages() {
		g.memory, err = memory.NewGuarded(limit)
		if err == nil || v.p.strategy.Backend.NeedsGuardPages() {
			return len(v.tiers), err
		}
	}
	g.memory, err = memory.New(limit)
	return 1, err
}

// Backend names the back end that the instance runs on now. It is empty while there is none.
func (in *Instance) Backend() string {
	if in.crossings.build.code == nil {
		return ""
	}
	return in.crossings.build.backend
}

// Memory returns the guest's memory in place. It never moves, but grows, and is gone after Close.
func (in *Instance) Memory() []byte { return in.store.Memory }

// MemoryLimit is the size that the memory can grow to.
func (in *Instance) MemoryLimit() int { return in.memory.Limit() }

// ResidentMemory returns the bytes of RAM that the guest's memory alone holds.
func (in *Instance) ResidentMemory() int { return in.memory.Resident() }

// CPUTime estimates the processor time of the guest and its imports.
func (in *Instance) CPUTime() time.Duration { return in.cpu.Total() }

// Store returns the instance's globals and tables, up to date.
func (in *Instance) Store() *vm.Store { return in.globals.inGo() }

// Plan says how the instance's functions run, once they are compiled.
func (in *Instance) Plan() *plan.Plan { return in.crossings.settledPlan() }

// Pause asks the running or the next Run or Resume to return Paused where the guest can next stop.
func (in *Instance) Pause() {
	in.meter.pause.Store(true)
	in.Env.Wake()
}

// ErrBusy reports a call that cannot be made from inside one of the instance's imports.
var ErrBusy = errors.New("the instance is running")

// idle returns an error unless the instance is open and control is with its owner.
func (in *Instance) idle() error {
	switch {
	case in.closed:
		return ErrClosed
	case in.scheduler.running != nil:
		return ErrBusy
	}
	return nil
}

// Close ends every call in progress and frees the instance.
func (in *Instance) Close() error {
	if in.closed {
		return nil
	}
	if err := in.idle(); err != nil {
		return err
	}
	in.scheduler.dropAll()
	if v := in.crossings.promotion.variant; v != nil {
		v.noted.Do(v.noteWork)
	}
	err := in.crossings.closeCompiled()
	in.closed, in.store.Memory = true, nil
	return errors.Join(err, in.memory.Release())
}

// storeOwner is an Instance as its Store sees it.
type storeOwner Instance

func (in *storeOwner) GrowMemory(pages uint32) bool {
	if !in.memory.Grow(int(pages) * wasm.PageSize) {
		in.Stats.MemoryRefused = true
		return false
	}
	in.store.Memory = in.memory.Bytes()
	if compiled := in.crossings.compiled; compiled != nil {
		compiled.MemoryGrown()
	}
	return true
}

func (in *storeOwner) TableChanged(table, start, count uint32) {
	if compiled := in.crossings.compiled; compiled != nil {
		compiled.TableChanged(table, start, count)
	}
}

func (in *storeOwner) Interrupted() error { return in.meter.fatalCancellation() }
