package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// State describes the stopped instance. It fails with an UnlistedError if a stack is parked.
func (in *Instance) State() (*state.Instance, error) {
	if err := in.idle(); err != nil {
		return nil, err
	}
	store := in.Store()
	saved := &state.Instance{
		Pages: uint32(len(store.Memory) / wasm.PageSize), Globals: vm.Typed(in.Program.globalTypes(), store.Globals),
		DroppedData: slices.Clone(store.DroppedData), DroppedElems: slices.Clone(store.DroppedElems),
		Serial: in.serial, Clock: in.Env.Now(), FuelUsed: in.FuelUsed(),
	}
	for _, refs := range store.Tables {
		saved.Tables = append(saved.Tables, slices.Clone(refs))
	}
	var err error
	if saved.Tasks, err = in.exportTasks(in.scheduler.tasks); err != nil {
		return nil, err
	}
	if saved.Threads, err = in.exportThreads(); err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(in.scheduler.fibers)) {
		stack, err := in.exportStack(in.scheduler.fibers[key])
		if err != nil {
			return nil, err
		}
		saved.Fibers = append(saved.Fibers, state.Fiber{Key: key, SP: in.scheduler.fibers[key].sp, Stack: stack})
	}
	return saved, nil
}

func (in *Instance) exportTasks(tasks []task) (saved []state.Task, err error) {
	for _, t := range tasks {
		stack, err := in.exportStack(t.stack)
		if err != nil {
			return nil, err
		}
		saved = append(saved, state.Task{ID: t.id, Kind: t.kind, Func: t.fn, CallerSP: t.callerSP, MovedSP: t.movedSP, Registers: t.registers, Stack: stack})
	}
	return saved, nil
}

func (p *Program) globalTypes() (types []wasm.ValType) {
	for _, g := range p.Module.Globals {
		types = append(types, g.Type)
	}
	return types
}

func (in *Instance) exportStack(s *stack) (saved state.Stack, err error) {
	if s.worker != nil {
		return saved, in.unlistedError(s)
	}
	p := &s.pending
	if saved.Task = s.task; p.active {
		saved.Pending = &state.Pending{Func: p.fn, Args: vm.Typed(in.Program.Module.FuncType(p.fn).Params, p.values), Wait: p.wait}
	}
	if saved.Frames, err = s.machine.Export(p.active); err != nil {
		return saved, err
	}
	live := uint32(0)
	for _, f := range saved.Frames {
		live = max(live, f.Mark)
	}
	for _, frame := range s.jumps[:live] {
		jump := state.Jump{Serial: frame.serial}
		for _, t := range frame.targets {
			f, err := in.crossings.image.Export(t.place, true, t.slots)
			if err != nil {
				return saved, err
			}
			jump.Targets = append(jump.Targets, state.JumpTarget{Buffer: t.buffer, SP: t.sp, Frame: f})
		}
		saved.Jumps = append(saved.Jumps, jump)
	}
	return saved, nil
}

// Restore makes an instance from a state, which it does not trust and does not keep. The memory is
// zero: the caller fills it.
func (p *Program) Restore(config Config, saved *state.Instance) (*Instance, error) {
	if len(p.Module.Memories) > 0 && saved.Pages < p.Module.Memories[0].Min {
		return nil, errors.New("the memory is smaller than the module's minimum")
	}
	config.Global = func(int) (lo, hi uint64) { return 0, 0 }
	config.Threaded = saved.Threads != nil || p.StartsThreaded()
	// Frames that need a lowering of their own cannot move between builds.
	in, err := p.newInstance(config, saved.Pages, p.imageFor(saved, p.image) != p.image)
	if err != nil {
		return nil, err
	}
	in.meter.reset(saved.FuelUsed)
	if err = in.restoreStore(saved); err == nil {
		err = in.restoreStacks(saved, in.crossings.image)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the snapshot cannot be restored: %w", err), in.Close())
	}
	in.Env.SkipTo(saved.Clock)
	in.serial = saved.Serial
	return in, nil
}

// maxClock leaves a restored clock a century to run.
const maxClock = 1 << 62

func (in *Instance) restoreStore(saved *state.Instance) error {
	store, m := in.Store(), in.Program.Module
	if len(saved.Tables) != len(m.Tables) || len(saved.DroppedData) != len(m.Datas) || len(saved.DroppedElems) != len(m.Elems) || saved.Clock > maxClock {
		return errors.New("the tables, segments or clock do not fit the module")
	}
	if _, err := in.crossings.image.Untyped(store.Globals[:0], in.Program.globalTypes(), saved.Globals); err != nil {
		return fmt.Errorf("globals: %w", err)
	}
	copy(store.DroppedData, saved.DroppedData)
	copy(store.DroppedElems, saved.DroppedElems)
	for i, refs := range saved.Tables {
		table := uint32(i)
		growth := len(refs) - len(store.Tables[i])
		if growth < 0 || growth > vm.MaxTableElements || int32(store.GrowTable(table, 0, uint32(growth))) < 0 ||
			slices.ContainsFunc(refs, func(ref uint32) bool { return !store.Holds(table, ref) }) {
			return fmt.Errorf("table %d does not fit the module", i)
		}
		copy(store.Tables[i], refs)
	}
	return nil
}

// restoreStacks replaces the instance's stacks with ones that run image, or a variant of it that can
// hold frames which a debugger stopped between safepoints.
func (in *Instance) restoreStacks(saved *state.Instance, image *vm.Image) error {
	if len(saved.Fibers) > state.MaxFibers {
		return errors.New("too many fibers")
	}
	in.crossings.image = in.Program.imageFor(saved, image)
	in.scheduler.tasks, in.scheduler.fibers, in.scheduler.threads, in.scheduler.idle, in.scheduler.direct = nil, nil, nil, nil, nil
	in.store.StackRoom = state.StackRoom(in.config.MaxMemory)
	var err error
	if in.scheduler.tasks, err = in.importTasks(saved.Tasks); err != nil {
		return err
	}
	if saved.Threads == nil && !hasRightTasks(state.MainThread, state.Running, in.scheduler.tasks) {
		return errBadThreads
	}
	for _, f := range saved.Fibers {
		s, err := in.importStack(&f.Stack)
		if err != nil {
			return err
		}
		s.sp = f.SP
		in.scheduler.storeFiber(f.Key, s)
	}
	return in.restoreThreads(saved.Threads)
}

func (in *Instance) importTasks(saved []state.Task) (tasks []task, err error) {
	if len(saved) > state.MaxTasks+2 {
		return nil, errors.New("too many tasks")
	}
	for _, t := range saved {
		s, err := in.importStack(&t.Stack)
		if err == nil && (t.Kind >= state.TaskKinds || int(t.Func) >= len(in.Program.Module.Funcs)) {
			err = errors.New("a task is of no known kind or function")
		}
		if err == nil && len(t.Registers) > 0 {
			_, err = in.crossings.image.Untyped(nil, in.Program.registerTypes(), t.Registers)
		}
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task{t.ID, t.Kind, t.Func, s, t.CallerSP, t.MovedSP, slices.Clone(t.Registers)})
	}
	return tasks, nil
}

func (p *Program) imageFor(saved *state.Instance, image *vm.Image) *vm.Image {
	stops := map[uint32]map[uint32]bool{}
	for stack := range saved.Stacks {
		if len(stack.Frames) == 0 {
			continue
		}
		top := stack.Frames[len(stack.Frames)-1]
		if top.Calling || int(top.Func) >= len(p.Module.Funcs) || p.isImport(top.Func) {
			continue
		}
		if _, err := image.Point(top.Func, top.Offset, false); errors.Is(err, vm.ErrNoSafepoint) {
			if stops[top.Func] == nil {
				stops[top.Func] = map[uint32]bool{}
			}
			stops[top.Func][top.Offset] = true
		}
	}
	if len(stops) == 0 {
		return image
	}
	lowerings := map[uint32]bytecode.Options{}
	for fn, offsets := range stops {
		lowerings[fn] = bytecode.Options{Stops: func(offset uint32) bool { return offsets[offset] }}
	}
	return image.With(lowerings)
}

func (in *Instance) importStack(saved *state.Stack) (*stack, error) {
	m := in.Program.Module
	s := in.newStack(in.crossings.image)
	s.task = saved.Task
	waiting := len(saved.Frames) == 0 || saved.Frames[len(saved.Frames)-1].Calling
	if p := saved.Pending; waiting != (p != nil) || p != nil && int(p.Func) >= len(m.Funcs) {
		return nil, errors.New("a stack's top frame and its pending call disagree")
	}
	if p := saved.Pending; p != nil {
		args, err := in.crossings.image.Untyped(nil, m.FuncType(p.Func).Params, p.Args)
		if err != nil {
			return nil, fmt.Errorf("arguments of %s: %w", m.FuncName(p.Func), err)
		}
		in.setPending(s, p.Func, args)
		s.pending.wait = p.Wait
	}
	if err := s.machine.Import(saved.Frames); err != nil {
		return nil, err
	}
	mark := uint32(0)
	for _, f := range saved.Frames {
		if f.Mark != 0 && f.Mark != mark+1 {
			return nil, errors.New("the frames that called setjmp are out of order")
		}
		mark = max(mark, f.Mark)
	}
	if int(mark) != len(saved.Jumps) {
		return nil, errors.New("the jump buffers do not match the frames")
	}
	for i, jump := range saved.Jumps {
		frame := jumpFrame{serial: jump.Serial}
		for _, t := range jump.Targets {
			place, slots, err := in.crossings.image.Import(t.Frame)
			if err != nil || !t.Frame.Calling || int(place.Mark) != i+1 {
				return nil, errors.Join(errors.New("a jump buffer is not at a call of its frame"), err)
			}
			frame.targets = append(frame.targets, jumpTarget{t.Buffer, t.SP, place, slots})
			s.machine.Hold(targetBytes + 8*len(slots))
		}
		s.jumps = append(s.jumps, frame)
	}
	if in.store.StackRoom < 0 {
		return nil, vm.ErrStackExhausted
	}
	return s, nil
}
