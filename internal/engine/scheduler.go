package engine

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/vm"
)

// task is a call from outside the guest. Tasks share one C stack, so only the newest may run.
type task struct {
	id    uint64
	kind  state.TaskKind
	fn    uint32
	stack *stack // its own, or that of the fiber it has switched to
	// callerSP is the C stack pointer to go back to if the task is abandoned or moved it at its start.
	callerSP uint32
	movedSP  bool
	// registers are those of the call beneath it: see takeRegisters.
	registers []vm.Value
}

// scheduler decides which stack runs, and serves the imports that stacks wait in.
//
// Every stack is in exactly one place: a thread's task, fibers, idle or direct. running is nil while control is with
// the embedder, and otherwise it is the newest task's stack, or direct. Preludes come after every root that is
// yet to begin, so that they run first.
type scheduler struct {
	*guest
	meter     *meter
	crossings *crossings

	tasks   []task // of the running thread, oldest first
	fibers  map[uint32]*stack
	threads *threads // nil until the guest uses any
	// nestedDrives counts the calls that imports are making. Threads cannot switch during those.
	nestedDrives int
	running      *stack
	idle         []*stack // kept for the next task
	// direct is the stack of the calls from Go that skip the scheduler. It is nil unless compiled code is instantiated.
	direct *stack
	// inDirectCall is one while such a call is in an import that has called the guest.
	inDirectCall int
	idleSP       uint32 // the C stack pointer that a trap in such a call goes back to

	// blocking says that a wait holds the caller, instead of returning Suspended.
	blocking bool
	wake     *wakeups
	timer    *time.Timer
	results  []uint64        // of the task that finished last
	reported map[uint32]bool // the unlisted functions that OnUnlisted has had
	frames   []uint32        // scratch for the trace
}

// drive runs tasks until the one at floor in a thread ends, or control must go back.
func (sc *scheduler) drive(home uint32, floor int) (Outcome, error) {
	if t := sc.threads; t != nil {
		t.viewed, t.resumedAt = nil, sc.meter.fuelUsed()
	}
	for maySkipTime := true; ; maySkipTime = sc.blocking {
		s := sc.newest().stack
		sc.running = s
		result := sc.serve(s, maySkipTime)
		if result.kind == proceeds {
			result = sc.advance(s)
		}
		sc.running = nil
		if result.kind == returned {
			result = sc.finish(s)
		} else if result.kind == waits && sc.threads != nil && sc.threads.preempted {
			result = sc.preempt()
		}
		switch result.kind {
		case returned:
			if len(sc.tasks) == floor && sc.threadID() == home {
				return Finished, nil
			}
		case stopped:
			if result.outcome() == Paused {
				sc.meter.pause.Store(false)
			}
			return result.outcome(), nil
		case failed:
			if !sc.crossings.hooks.KeepTrapped {
				if id := sc.threadID(); id != home && !errors.Is(result.err, ErrDeadlock) {
					sc.removeThread()
				}
				sc.returnTo(home)
				sc.dropTasks(floor)
			}
			return 0, result.err
		}
	}
}

// driveToEnd runs the task at floor for a caller that cannot take a stop, perhaps an import of the running stack.
func (sc *scheduler) driveToEnd(floor int) error {
	running, guards, blocking, pinned := sc.running, sc.globals.guardCount(), sc.blocking, sc.meter.pinned
	sc.blocking, sc.meter.pinned = true, true
	sc.globals.setGuardCount(0)
	uncounted := 0
	if running != nil && running == sc.direct {
		uncounted = 1 // a direct call is too brief to count itself
	}
	sc.crossings.nested, sc.inDirectCall = sc.crossings.nested+uncounted, sc.inDirectCall+uncounted
	home, drives := sc.threadID(), sc.nestedDrives
	if running != nil {
		sc.nestedDrives++
	} else {
		sc.cpu.Start()
	}
	outcome, err := sc.drive(home, floor)
	if running == nil {
		sc.cpu.Stop()
	} else if sc.sampler != nil {
		sc.sampler.switchTo(inImport)
	}
	sc.nestedDrives = drives
	sc.crossings.nested, sc.inDirectCall = sc.crossings.nested-uncounted, sc.inDirectCall-uncounted
	sc.running, sc.blocking, sc.meter.pinned = running, blocking, pinned
	sc.globals.setGuardCount(guards)
	if err != nil || outcome == Finished {
		return err
	}
	sc.returnTo(home)
	sc.dropTasks(floor)
	if outcome == OutOfFuel {
		return ErrOutOfFuel
	}
	return sc.meter.ctx.Err()
}

// advance runs a stack whose import, if it had one, is done.
func (sc *scheduler) advance(s *stack) step {
	if s.worker != nil {
		return sc.unpark(s, step{})
	}
	if sc.threads != nil {
		sc.threads.idle = nil
		sc.Env.EndWait()
	}
	if sc.crossings.promotion.due != nil {
		if err := sc.promote(s); err != nil {
			return failure(err)
		}
	}
	result := sc.crossings.resume(s)
	if result.kind == needsWorker {
		return sc.startWorker(s)
	}
	return result
}

var errForeignReturn = errors.New("a fiber's function returned: it must switch to another fiber instead")

// finish ends the newest task, whose stack's function has returned.
func (sc *scheduler) finish(s *stack) step {
	t := sc.newest()
	if sc.thrown() != 0 {
		return sc.leftByException(s)
	}
	if s.task != t.id {
		return sc.trap(errForeignReturn)
	}
	if t.kind == state.ThreadStart {
		sc.removeThread()
		return sc.runNextThread()
	}
	count := sc.Program.shape(t.fn).results
	_ = s.machine.Reserve(count) // a few slots at the stack's bottom
	sc.results = append(sc.results[:0], s.machine.Results()[:count]...)
	sc.popTask(false)
	return step{kind: returned}
}

func (sc *scheduler) newest() *task { return &sc.tasks[len(sc.tasks)-1] }

// pushTask adds a task, beneath any prelude that has yet to end, and returns its index.
func (sc *scheduler) pushTask(kind state.TaskKind, fn uint32, args []uint64) int {
	t := task{id: sc.nextSerial(), kind: kind, fn: fn, stack: sc.stackFor(fn, args), callerSP: sc.stackPointer()}
	t.stack.task = t.id
	at := len(sc.tasks)
	for kind == state.Root && at > 0 && sc.tasks[at-1].kind == state.Prelude && sc.running == nil {
		at--
	}
	onTopOfPaused := at > 0 && sc.running == nil && !sc.tasks[at-1].stack.pending.active
	if onTopOfPaused {
		sc.setStackPointer(sc.Program.cStack.clearOfLeaf(t.callerSP))
		t.movedSP = true
	}
	if at == len(sc.tasks) && (at > 0 || sc.running != nil) {
		t.registers = sc.takeRegisters()
	}
	sc.tasks = slices.Insert(sc.tasks, at, t)
	return at
}

func (sc *scheduler) popTask(abandoned bool) {
	t := *sc.newest()
	sc.tasks = sc.tasks[:len(sc.tasks)-1]
	sc.release(t.stack)
	if abandoned || t.movedSP {
		sc.setStackPointer(t.callerSP)
	}
	if abandoned {
		sc.takeRegisters()
	}
	sc.putRegisters(t.registers)
	if len(sc.tasks) == 0 && sc.running == nil {
		sc.idleSP = sc.stackPointer()
	}
}

// dropTasks abandons the tasks from an index on.
func (sc *scheduler) dropTasks(floor int) {
	for len(sc.tasks) > floor {
		sc.popTask(true)
	}
}

func (sc *scheduler) dropAll() {
	sc.dropTasks(0)
	for key := range sc.fibers {
		sc.dropFiber(key)
	}
	sc.idle, sc.direct, sc.threads = nil, nil, nil
}

func (sc *scheduler) dropDirect() {
	if sc.direct != nil {
		sc.direct.machine.Free()
		sc.direct = nil
	}
}

// stacks yields every stack.
func (sc *scheduler) stacks(yield func(*stack) bool) {
	all := slices.AppendSeq(slices.Clone(sc.idle), maps.Values(sc.fibers))
	for _, t := range sc.tasks {
		all = append(all, t.stack)
	}
	if sc.threads != nil {
		for _, th := range sc.threads.all {
			for _, t := range th.tasks {
				all = append(all, t.stack)
			}
		}
	}
	if sc.direct != nil {
		all = append(all, sc.direct)
	}
	slices.Values(all)(yield)
}

// stackFor returns a stack on which a call of fn is yet to begin.
func (sc *scheduler) stackFor(fn uint32, args []uint64) *stack {
	var s *stack
	if last := len(sc.idle) - 1; last >= 0 {
		s, sc.idle = sc.idle[last], sc.idle[:last]
	} else {
		s = sc.newStack(sc.crossings.image)
	}
	s.task, s.pending.wait = 0, host.Wait{}
	sc.setPending(s, fn, args)
	return s
}

const maxIdleStacks = 2

func (sc *scheduler) release(s *stack) {
	sc.abandonWorker(s)
	if sc.threads != nil && sc.waitsOnFutex(s) {
		sc.leaveFutex(s, uint32(s.pending.values[futexAddress]))
	}
	if len(sc.idle) == maxIdleStacks || s.machine.IsLarge() {
		s.machine.Free()
		return
	}
	s.machine.Reset(sc.crossings.image)
	s.jumps, sc.idle = s.jumps[:0], append(sc.idle, s)
}
