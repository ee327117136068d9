package engine

import (
	"errors"
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// TaskKind says who wants a task's result.
type TaskKind uint8

const (
	// root is a call from Go.
	root TaskKind = iota
	// prelude is the module's start function or its _initialize.
	prelude
	// callback was asked for by the import that the task beneath waits in.
	callback
	taskKinds
)

// task is a call from outside the guest. Tasks share one C stack, so only the newest may run.
type task struct {
	id    uint64
	kind  TaskKind
	fn    uint32
	stack *stack // its own, or that of the fiber it has switched to
	// callerSP is the C stack pointer to go back to if the task is abandoned or moved it at its start.
	callerSP uint32
	movedSP  bool
}

// stack is a VM stack with what hangs on it: a task's or a fiber's.
type stack struct {
	machine *vm.Machine
	task    uint64 // whose call is at its bottom; zero in a fiber
	sp      uint32 // of a fiber that is not running

	// pending is the call that the top frame waits in, or that is yet to begin.
	pending pending
	call    host.Call
	jumps   []jumpFrame

	levels []level
	worker *worker
}

type pending struct {
	active bool
	// status is what the import last said, if fresh; otherwise it must be asked again.
	status host.Status
	fresh  bool
	fn     uint32
	values []uint64 // arguments, with room for the results
	wait   host.Wait
}

const (
	// MaxTasks bounds calls from Go and callbacks that are under way at once.
	MaxTasks = 256
	// redZone is what a C leaf function may use below the stack pointer.
	redZone = 128
)

// ErrOverlap reports a call that wanted to hand control back while an earlier one is stopped.
var ErrOverlap = errors.New("a call suspended while another is asleep: finish the first, or run the second to its end")

func (in *Instance) newStack(fn uint32, args []uint64) *stack {
	var s *stack
	if last := len(in.idle) - 1; last >= 0 {
		s, in.idle = in.idle[last], in.idle[:last]
	} else {
		s = &stack{machine: vm.NewMachine(in.image, in.store)}
		s.call.Wait, s.call.NullGuard = &s.pending.wait, in.Program.Module.NullGuard
	}
	s.task, s.pending.wait = 0, host.Wait{}
	in.setPending(s, fn, args)
	return s
}

func (in *Instance) setPending(s *stack, fn uint32, args []uint64) {
	p, shape := &s.pending, in.Program.shape(fn)
	room := max(shape.params, shape.results)
	p.active, p.fresh, p.fn, p.values = true, false, fn, slices.Grow(p.values[:0], room)[:room]
	copy(p.values, args[:shape.params])
}

func (in *Instance) releaseStack(s *stack) {
	in.unpark(s)
	if len(in.idle) == 2 || s.machine.IsLarge() {
		s.machine.Free()
		return
	}
	s.machine.Reset(in.image)
	s.jumps, in.idle = s.jumps[:0], append(in.idle, s)
}

func (in *Instance) stackPointer() uint32 {
	if in.Program.stackPointer < 0 {
		return 0
	}
	return uint32(in.store.Global(uint32(in.Program.stackPointer))[0])
}

func (in *Instance) setStackPointer(sp uint32) {
	if in.Program.stackPointer >= 0 {
		in.globalsToGo()
		in.store.Global(uint32(in.Program.stackPointer))[0] = uint64(sp)
	}
}

// pushTask adds a task, beneath any prelude that has yet to end, and returns its index.
func (in *Instance) pushTask(kind TaskKind, fn uint32, args []uint64) int {
	in.serial++
	t := task{id: in.serial, kind: kind, fn: fn, stack: in.newStack(fn, args)}
	t.stack.task = t.id
	at := len(in.tasks)
	for kind == root && at > 0 && in.tasks[at-1].kind == prelude && in.stack == nil {
		at--
	}
	in.globalsToGo()
	if t.callerSP = in.stackPointer(); at > 0 && in.stack == nil && !in.tasks[at-1].stack.pending.active {
		in.setStackPointer(in.Program.clearOfLeaf(t.callerSP))
		t.movedSP = true
	}
	in.tasks = slices.Insert(in.tasks, at, t)
	return at
}

// clearOfLeaf returns a C stack pointer for a call on top of a paused one. A leaf function does not move
// the pointer, even for an array of variable length. So where the stack is known to lie first in memory,
// the new call leaves it half of what remains.
func (p *Program) clearOfLeaf(sp uint32) uint32 {
	if p.stackPointer >= 0 {
		top := p.Module.Globals[p.stackPointer].Init.Lo
		isBelow := func(d wasm.Data) bool { return d.Mode != wasm.Active || d.Offset.Lo < top }
		if uint64(sp) <= top && len(p.Module.Datas) > 0 && !slices.ContainsFunc(p.Module.Datas, isBelow) {
			return min(sp/2&^15, sp-redZone)
		}
	}
	return sp - redZone
}

func (in *Instance) popTask(abandoned bool) {
	t := in.tasks[len(in.tasks)-1]
	in.tasks = in.tasks[:len(in.tasks)-1]
	in.releaseStack(t.stack)
	if abandoned || t.movedSP {
		in.setStackPointer(t.callerSP)
	}
}

// dropTasks abandons the tasks from an index on.
func (in *Instance) dropTasks(floor int) {
	for len(in.tasks) > floor {
		in.popTask(true)
	}
}
