package engine

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// Interpreted returns a program of the same module in which every function is bytecode.
func (p *Program) Interpreted() *Program { return p.Interpreting(func(uint32) bool { return true }) }

// Interpreting returns a program of the same module in which some more functions are bytecode, or p if they are already.
func (p *Program) Interpreting(wanted func(fn uint32) bool) *Program {
	modes := slices.Clone(p.list)
	var interpreted []uint32
	for fn := uint32(len(p.intrinsics)); int(fn) < len(modes); fn++ {
		if wanted(fn) || modes[fn] == whitelist.Bytecode {
			modes[fn], interpreted = whitelist.Bytecode, append(interpreted, fn)
		}
	}
	if slices.Equal(modes, p.list) {
		return p
	}
	return NewProgram(p.Graph, modes, p.Suspends, bytecode.CompileAll(p.Module, interpreted), p.strategy)
}

// Image returns the program's tuned bytecode.
func (p *Program) Image() *vm.Image { return p.image }

// Hooks let a debugger or a checker look at the guest as the VM runs it. Either function may ask for
// Stopped, or return a fault that becomes a trap of the top frame.
type Hooks struct {
	// OnStop is asked at each stop of a lowering, even one that the guest is stopped at when it is resumed.
	OnStop func() (stop bool, fault error)
	// OnAccess is asked before each access that the store's shadow flags.
	OnAccess func(vm.Access) (stop bool, fault error)
	// KeepTrapped leaves a trapped call's frames in place, to be looked at. They cannot run on.
	KeepTrapped bool

	installed bool
}

// Intercept installs hooks. Without them, stops are passed over.
func (in *Instance) Intercept(hooks Hooks) {
	hooks.installed = true
	in.crossings.hooks = hooks
}

// Image returns the bytecode that the instance runs now.
func (in *Instance) Image() *vm.Image { return in.crossings.image }

// Switch moves a stopped instance to p, a program of the same module, and to a lowering of p's
// bytecode. With a nil image it is p's own.
func (in *Instance) Switch(p *Program, image *vm.Image) error {
	v := p.variantFor(in.config.key())
	b, err := v.start(in.usableTiers(v), true)
	if err != nil {
		return err
	}
	return in.switchTo(p, b, cmp.Or(image, b.image))
}

// SwitchIfCompiled is Switch to the fastest of p's machine code that is ready, and to what lower makes of the bytecode
// that goes with it. If none is ready, it reports false. work is how long the guest has run since the last call,
// and begins a compile in the background when that has become worthwhile.
func (in *Instance) SwitchIfCompiled(p *Program, work time.Duration, lower func(*vm.Image) *vm.Image) (bool, error) {
	v := p.variantFor(in.config.key())
	tiers := in.usableTiers(v)
	b, err := v.start(tiers, false)
	if err != nil {
		return false, nil //nolint:nilerr // the VM serves where there can be no machine code
	}
	if v.ran(work, b.rank, tiers); b.rank == 0 {
		return false, nil
	}
	return true, in.switchTo(p, b, lower(b.image))
}

func (in *Instance) switchTo(p *Program, b *build, image *vm.Image) error {
	in.crossings.promotion = promotion{}
	if b == in.crossings.build && image == in.crossings.image {
		return nil
	}
	saved, err := in.State()
	if err != nil {
		return err
	}
	if b != in.crossings.build {
		err = in.crossings.closeCompiled()
		in.Program, in.crossings.build = p, b
	}
	return errors.Join(err, in.restoreStacks(saved, image))
}

// Rewind returns the instance to a state of its own, even after a trap. The memory gets that state's
// size, and the caller restores its contents. The clock and the services stay as they are.
func (in *Instance) Rewind(saved *state.Instance) error {
	if err := in.crossings.closeCompiled(); err != nil { // a back end's memory and tables cannot shrink
		return err
	}
	in.crossings.spill.reset()
	in.memory.Shrink(int(saved.Pages) * wasm.PageSize)
	if !(*storeOwner)(in).GrowMemory(saved.Pages) {
		return errors.New("the system refuses the guest's memory")
	}
	for i, refs := range saved.Tables {
		in.store.Tables[i] = slices.Clone(refs)
	}
	in.serial = saved.Serial
	in.meter.reset(saved.FuelUsed)
	return errors.Join(in.restoreStore(saved), in.restoreStacks(saved, in.crossings.image))
}

// Machine returns the stack of the newest task, or nil. It is valid until the next Switch or Rewind.
func (in *Instance) Machine() *vm.Machine {
	if len(in.scheduler.tasks) == 0 {
		return nil
	}
	return in.scheduler.newest().stack.machine
}

// Pending returns the call that the newest task waits in, or has yet to begin.
func (in *Instance) Pending() (fn uint32, ok bool) {
	if len(in.scheduler.tasks) == 0 {
		return 0, false
	}
	p := &in.scheduler.newest().stack.pending
	return p.fn, p.active
}

// Depth counts the interpreted frames of all tasks.
func (in *Instance) Depth() (frames int) {
	for _, t := range in.viewedTasks() {
		frames += t.stack.machine.Depth()
	}
	return frames
}

// InFiber reports whether the newest task runs on a fiber's stack.
func (in *Instance) InFiber() bool {
	tasks := in.viewedTasks()
	return len(tasks) > 0 && tasks[len(tasks)-1].stack.task == 0
}

// LiveFrame is an interpreted frame in place. It is valid until the guest runs.
type LiveFrame struct {
	vm.Place
	Slots []uint64
	// Calling is false only in the innermost frame, and there unless the guest waits in an import.
	Calling bool
}

// FrameAt returns the frame at a depth, from 1 to Depth.
func (in *Instance) FrameAt(depth int) LiveFrame {
	for i := 0; ; i++ {
		s := in.viewedTasks()[i].stack
		if top := s.machine.Depth(); depth <= top {
			return LiveFrame{s.machine.Place(depth), s.machine.Slots(depth), depth < top || s.pending.active}
		}
		depth -= s.machine.Depth()
	}
}

// Offset returns the source instruction of a frame: its call, or else the one that runs next.
func (in *Instance) Offset(f LiveFrame) uint32 {
	frames := in.crossings.image.Map(f.Func)
	if frames == nil {
		return in.Program.Module.Funcs[f.Func].Offset
	}
	if point, ok := frames.AtPC(f.PC, f.Calling); ok {
		return point.Offset
	}
	return frames.Origin(f.PC)
}

// Accessing returns the instruction that OnAccess is asked about, and exactly the fuel used before it.
func (in *Instance) Accessing() (fn, offset uint32, fuel int64) {
	top := in.Machine().Top()
	frames := in.crossings.image.Map(top.Func)
	if frames == nil {
		return top.Func, in.Program.Module.Funcs[top.Func].Offset, in.FuelUsed()
	}
	offset = frames.Origin(top.PC)
	return top.Func, offset, in.FuelUsed() + int64(frames.Uncharged(offset))
}
