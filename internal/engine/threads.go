package engine

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/wasm"
)

// thread is one thread of the guest. While it runs, its tasks are the scheduler's, and its globals and words are in their places.
type thread struct {
	id     uint32
	status state.ThreadStatus
	cancel uint32 // as in state.Thread
	doze   doze
	index  int // where it was last seen in threads.all

	tasks   []task
	globals []uint64
	words   []uint32
}

// threads is a guest's threads, which share one core.
//
// Exactly one is Running: current. ready holds each that is Ready once. A stack is in futexes exactly if
// its pending call is a wait that has a ticket. Only the running thread can have compiled frames.
type threads struct {
	all     []*thread // by ID, so the main one is first
	current *thread
	ready   []*thread
	sweep   sweep                // comes before ready
	due     deadlines            // as all: the end of each Waiting thread's doze
	futexes map[uint32][]sleeper // by address, oldest first
	words   []uint32             // as in state.Threads
	state.Schedule

	// preempted says that the running stack is unwinding because its turn is over.
	preempted bool
	// polledAt is the fuel used when all waiting threads were last tried, and resumedAt when the embedder last gave control.
	polledAt, resumedAt int64
	// wakeups is their count from before the running thread's turn.
	wakeups int64
	// idle is what all threads wait for together, if none has run since they were tried in vain.
	idle *Wait
	// viewed is the thread that a debugger looks at, or nil for the running one.
	viewed *thread
}

var (
	errNestedThreads = errors.New("a call that an import has made cannot start the first thread, end one, or wait for one: make the import Async")
	errNoThreadStart = errors.New("the module starts a thread, and exports no wasi_thread_start(i32, i32)")
	errMainThreadEnd = errors.New("the main thread cannot be ended so")
	errManyWords     = errors.New("too many words of memory for each thread, or one outside memory")
)

// HasThreads reports whether the program can start a thread or wait for one.
func (p *Program) HasThreads() bool {
	return slices.Contains(p.intrinsics, spawnThread) || slices.Contains(p.intrinsics, futexWait)
}

// StartsThreaded is true of a library with threads. Its first may start in a call that an import makes, where its code cannot change.
func (p *Program) StartsThreaded() bool {
	_, isCommand := p.Module.Export("_start", wasm.ExternFunc)
	return !isCommand && p.HasThreads()
}

func (sc *scheduler) threadID() uint32 {
	if sc.threads == nil {
		return state.MainThread
	}
	return sc.threads.current.id
}

func (t *threads) find(id uint32) *thread {
	if i, found := t.index(id); found {
		return t.all[i]
	}
	return nil
}

func (t *threads) index(id uint32) (int, bool) {
	return slices.BinarySearchFunc(t.all, id, func(th *thread, id uint32) int { return cmp.Compare(th.id, id) })
}

func (t *threads) indexOf(th *thread) int {
	if th.index >= len(t.all) || t.all[th.index] != th {
		th.index, _ = t.index(th.id)
	}
	return th.index
}

func (sc *scheduler) tasksOf(th *thread) []task {
	if th == nil || th == sc.threads.current {
		return sc.tasks
	}
	return th.tasks
}

// mainTasks returns those of the thread that calls from Go run on.
func (sc *scheduler) mainTasks() []task {
	if sc.threads == nil {
		return sc.tasks
	}
	return sc.tasksOf(sc.threads.all[0])
}

// beginThreads comes before a guest first uses threads. Until then it pays nothing for counting its work exactly.
func (sc *scheduler) beginThreads() error {
	if sc.threads != nil {
		return nil
	}
	if key := sc.config.key(); !sc.config.Threaded {
		if sc.nestedDrives > 0 || sc.crossings.nested+sc.crossings.parked > 0 {
			return errNestedThreads
		}
		if sc.config.Threaded = true; sc.config.key() != key {
			if err := sc.changeVariant(); err != nil {
				return err
			}
		}
	}
	main := &thread{id: state.MainThread}
	sc.threads = &threads{
		all: []*thread{main}, current: main, futexes: map[uint32][]sleeper{}, polledAt: -1, resumedAt: -1,
		Schedule: state.Schedule{Random: sc.config.ScheduleSeed, Seeded: sc.config.ScheduleSeed != 0, LastID: state.MainThread},
	}
	sc.beginTurn()
	return nil
}

// spawn is wasi-threads' thread-spawn.
func (sc *scheduler) spawn(s *stack) step {
	t, m := sc.threads, sc.Program.Module
	start, found := m.Export("wasi_thread_start", wasm.ExternFunc)
	if !found || !m.FuncType(start).Equal(host.Signature("ii>")) {
		return sc.failInImport(s, sc.trap(errNoThreadStart))
	}
	const refused, maxID = math.MaxUint32, 1<<29 - 1
	argument := s.pending.values[0]
	if s.pending.values[0] = refused; len(t.all) == state.MaxThreads || t.LastID >= maxID || sc.store.StackRoom < 0 {
		return sc.deliver(s)
	}
	t.LastID++
	first := task{id: sc.nextSerial(), kind: state.ThreadStart, fn: start, stack: sc.stackFor(start, []uint64{uint64(t.LastID), argument})}
	first.stack.task = first.id
	th := &thread{id: t.LastID, tasks: []task{first}, globals: sc.globals.inGo().InitialGlobals()}
	t.all = append(t.all, th)
	sc.makeReady(th)
	s.pending.values[0] = uint64(th.id)
	return sc.deliver(s)
}

// addThreadWord gives each thread its own value of the word at an address. A new thread's is zero.
func (sc *scheduler) addThreadWord(s *stack) step {
	t, address := sc.threads, uint32(s.pending.values[0])
	if len(t.words) == state.MaxThreadWords || uint64(address)+4 > uint64(len(sc.store.Memory)) {
		return sc.failInImport(s, sc.trap(errManyWords))
	}
	t.words = append(t.words, address)
	return sc.deliver(s)
}

// cancelThread has a thread call a function when it next waits in an import, or at once if it does now.
func (sc *scheduler) cancelThread(s *stack) step {
	if th := sc.threads.find(uint32(s.pending.values[0])); th != nil {
		th.cancel = uint32(s.pending.values[1])
		if sc.threads.endDoze(th); sc.threads.statusOf(th) == state.Waiting {
			sc.makeReady(th)
		}
	}
	return sc.deliver(s)
}

// exitThread ends the running thread from any depth.
func (sc *scheduler) exitThread(s *stack) step {
	switch {
	case sc.threadID() == state.MainThread:
		return sc.failInImport(s, sc.trap(errMainThreadEnd))
	case sc.nestedDrives > 0:
		return sc.failInImport(s, sc.trap(errNestedThreads))
	}
	sc.removeThread()
	return sc.runNextThread()
}

// removeThread leaves the running thread, which is not the main one, without tasks and out of the list.
func (sc *scheduler) removeThread() {
	t := sc.threads
	sc.dropTasks(0)
	if i, found := t.index(t.current.id); found {
		t.due.remove(i, len(t.all))
		t.all = slices.Delete(t.all, i, i+1)
		if i < t.sweep.next {
			t.sweep.next--
		}
	}
	t.current.status = state.Blocked
}

// switchTo makes a thread the running one. The caller has dealt with the status of the other, and with ready.
func (sc *scheduler) switchTo(next *thread) {
	t := sc.threads
	old := t.current
	t.setStatus(next, state.Running)
	if next.doze = (doze{}); next == old {
		return
	}
	store := sc.globals.inGo()
	old.tasks, old.globals, old.words = sc.tasks, append(old.globals[:0], store.Globals...), old.words[:0]
	sc.tasks, next.tasks, t.current = next.tasks, nil, next
	copy(store.Globals, next.globals)
	for i, address := range t.words {
		var value uint32
		if i < len(next.words) {
			value = next.words[i]
		}
		old.words = append(old.words, binary.LittleEndian.Uint32(store.Memory[address:]))
		binary.LittleEndian.PutUint32(store.Memory[address:], value)
	}
}

// returnTo makes a thread the running one out of turn, for the embedder. The other goes on first afterwards.
func (sc *scheduler) returnTo(id uint32) {
	t := sc.threads
	if t == nil {
		return
	}
	th := t.find(id)
	if t.idle = nil; th != t.current {
		t.settleSweep()
		t.ready = slices.DeleteFunc(t.ready, func(other *thread) bool { return other == th })
		if t.current.status == state.Running {
			t.current.status, t.ready = state.Ready, slices.Insert(t.ready, 0, t.current)
		}
	}
	sc.switchTo(th)
}

// ThreadFrames is the stack of one thread of a deadlock.
type ThreadFrames struct {
	ID        uint32
	Frames    []TrapFrame
	Truncated bool
}

// ErrDeadlock is the cause of the trap that ends a call when no thread can ever run again.
var ErrDeadlock = errors.New("deadlock: every thread waits for another")

func (sc *scheduler) deadlock() step {
	all := &Trap{Err: ErrDeadlock, complete: true}
	for _, th := range sc.threads.all {
		one := new(Trap)
		for _, t := range slices.Backward(sc.tasksOf(th)) {
			sc.crossings.addInterpretedFrames(one, t.stack.machine, t.stack.pending.active)
		}
		if all.Threads = append(all.Threads, ThreadFrames{th.id, one.Frames, one.Truncated}); th == sc.threads.current {
			all.Frames, all.Truncated = one.Frames, one.Truncated
		}
	}
	return failure(all)
}
