package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/vm"
)

func (in *Instance) exportThreads() (*state.Threads, error) {
	t := in.scheduler.threads
	if t == nil {
		return nil, nil
	}
	saved, types := &state.Threads{Schedule: t.Schedule, Words: slices.Clone(t.words)}, in.Program.globalTypes()
	for _, th := range t.all {
		one := state.Thread{ID: th.id, Status: t.statusOf(th), Cancel: th.cancel}
		if th != t.current {
			tasks, err := in.exportTasks(th.tasks)
			if err != nil {
				return nil, err
			}
			one.Globals, one.Words, one.Tasks = vm.Typed(types, th.globals), slices.Clone(th.words), tasks
		}
		saved.All = append(saved.All, one)
	}
	for _, th := range t.queue() {
		saved.Ready = append(saved.Ready, th.id)
	}
	return saved, nil
}

var errBadThreads = errors.New("the threads and their schedule disagree")

// restoreThreads follows the restoring of the running thread's tasks.
func (in *Instance) restoreThreads(saved *state.Threads) error {
	sc := &in.scheduler
	if sc.threads, in.meter.turnEnd = nil, unlimited; saved == nil {
		return nil
	}
	outside := func(address uint32) bool { return uint64(address)+4 > uint64(len(in.store.Memory)) }
	if len(saved.All) == 0 || len(saved.All) > state.MaxThreads || len(saved.Words) > state.MaxThreadWords || slices.ContainsFunc(saved.Words, outside) ||
		saved.All[0].ID != state.MainThread || saved.All[len(saved.All)-1].ID > saved.LastID ||
		saved.Refusals > longestDelay || saved.TurnEnd < 0 || saved.TurnEnd > unlimited {
		return errBadThreads
	}
	t := &threads{Schedule: saved.Schedule, words: slices.Clone(saved.Words), futexes: map[uint32][]sleeper{}, polledAt: -1, resumedAt: -1}
	for i, one := range saved.All {
		th, err := in.importThread(&one)
		if err != nil {
			return fmt.Errorf("thread %d: %w", one.ID, err)
		}
		if i > 0 && one.ID <= saved.All[i-1].ID || th.status == state.Running && t.current != nil {
			return errBadThreads
		}
		if t.all = append(t.all, th); th.status == state.Running {
			t.current = th
		}
		t.setStatus(th, th.status)
	}
	if t.current == nil || !t.restoreReady(saved.Ready) || !hasRightTasks(t.current.id, state.Running, sc.tasks) {
		return errBadThreads
	}
	sc.threads = t
	sc.restoreFutexes()
	sc.endTurnAt(t.TurnEnd)
	return nil
}

func (in *Instance) importThread(saved *state.Thread) (th *thread, err error) {
	th = &thread{id: saved.ID, status: saved.Status, cancel: saved.Cancel, words: slices.Clone(saved.Words)}
	if th.status == state.Running {
		return th, nil
	}
	if th.globals, err = in.crossings.image.Untyped(nil, in.Program.globalTypes(), saved.Globals); err != nil {
		return nil, err
	}
	if th.tasks, err = in.importTasks(saved.Tasks); err != nil {
		return nil, err
	}
	if th.status >= state.ThreadStatuses || !hasRightTasks(th.id, th.status, th.tasks) ||
		th.status == state.Waiting && !in.isInImport(th.tasks[len(th.tasks)-1].stack) {
		return nil, errBadThreads
	}
	return th, nil
}

func (g *guest) isInImport(s *stack) bool {
	return s.pending.active && g.Program.isImport(s.pending.fn)
}

// hasRightTasks reports whether a thread has its start at the bottom, and only there. The main one has none, and may be between calls.
func hasRightTasks(id uint32, status state.ThreadStatus, tasks []task) bool {
	isStart := func(t task) bool { return t.kind == state.ThreadStart }
	if id == state.MainThread {
		return !slices.ContainsFunc(tasks, isStart) && (len(tasks) > 0 || status == state.Running)
	}
	return len(tasks) > 0 && isStart(tasks[0]) && !slices.ContainsFunc(tasks[1:], isStart)
}

func (t *threads) restoreReady(ids []uint32) bool {
	var want []uint32
	for _, th := range t.all {
		if th.status == state.Ready {
			want = append(want, th.id)
		}
	}
	for _, id := range ids {
		t.ready = append(t.ready, t.find(id))
	}
	return slices.Equal(want, slices.Sorted(slices.Values(ids)))
}

func (sc *scheduler) restoreFutexes() {
	t := sc.threads
	for _, th := range t.all {
		for _, task := range sc.tasksOf(th) {
			if s := task.stack; sc.waitsOnFutex(s) {
				address := uint32(s.pending.values[futexAddress])
				t.futexes[address] = append(t.futexes[address], sleeper{th, s})
			}
		}
	}
	for _, queue := range t.futexes {
		slices.SortStableFunc(queue, func(a, b sleeper) int {
			return cmp.Compare(a.stack.pending.wait.State[futexTicket], b.stack.pending.wait.State[futexTicket])
		})
	}
}

// Thread describes a thread to a debugger.
type Thread struct {
	ID     uint32
	Status state.ThreadStatus
}

// Threads lists the guest's threads by ID. It is empty until the guest has used any.
func (in *Instance) Threads() (list []Thread) {
	if t := in.scheduler.threads; t != nil {
		for _, th := range t.all {
			list = append(list, Thread{th.id, t.statusOf(th)})
		}
	}
	return list
}

// IsThreaded reports whether the guest has used threads.
func (in *Instance) IsThreaded() bool { return in.scheduler.threads != nil }

// HasThread reports whether a thread exists now.
func (in *Instance) HasThread(id uint32) bool {
	t := in.scheduler.threads
	return id == state.MainThread || t != nil && t.find(id) != nil
}

// ViewThread makes Depth, FrameAt, InFiber and Global show a thread, until the guest runs or is rewound. For an
// ID that no thread has, they show the running one.
func (in *Instance) ViewThread(id uint32) {
	if t := in.scheduler.threads; t != nil {
		t.viewed = t.find(id)
	}
}

// ViewedThread returns the ID of the thread that is shown.
func (in *Instance) ViewedThread() uint32 {
	if t := in.scheduler.threads; t != nil && t.viewed != nil {
		return t.viewed.id
	}
	return in.scheduler.threadID()
}

func (in *Instance) viewedTasks() []task {
	if t := in.scheduler.threads; t != nil {
		return in.scheduler.tasksOf(t.viewed)
	}
	return in.scheduler.tasks
}

// Global returns the low 64 bits of a global, in the thread that is shown.
func (in *Instance) Global(index uint32) uint64 {
	store := in.Store()
	if t := in.scheduler.threads; t != nil && t.viewed != nil && t.viewed != t.current {
		return t.viewed.globals[store.GlobalSlot(index)]
	}
	return store.Global(index)[0]
}
