package engine

import (
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
)

// When no thread is ready, all that wait become so, and try their imports again in order. That is a sweep.
// This file makes one cost nothing for the threads that would only sleep on. The schedule stays the same.

// doze tells when a thread's import is bound to block again. Passing such a thread over leaves the schedule as
// it is, so snapshots need not hold this. The zero value promises nothing.
type doze struct {
	until   int64
	wakeups int64 // their count before the last attempt
}

// sweep stands for the front of the queue of ready threads: while it is active, that is each Waiting one from index next on.
type sweep struct {
	active  bool
	next    int
	wakeups int64 // their count when it began. No doze is older
}

// anyDeadline is the time by which every waiting thread is due.
const anyDeadline = uint64(host.Forever)

// setStatus keeps t.due in step with a thread's status and doze.
func (t *threads) setStatus(th *thread, status state.ThreadStatus) {
	if status == state.Waiting {
		t.due.set(t.indexOf(th), uint64(max(th.doze.until, 0)))
	} else if th.status == state.Waiting {
		t.due.set(t.indexOf(th), noDeadline)
	}
	th.status = status
}

// statusOf counts the threads that the sweep has yet to reach as Ready.
func (t *threads) statusOf(th *thread) state.ThreadStatus {
	if th.status == state.Waiting && t.sweep.active && t.indexOf(th) >= t.sweep.next {
		return state.Ready
	}
	return th.status
}

// waitingFrom yields the Waiting threads from an index on.
func (t *threads) waitingFrom(start int) func(yield func(*thread) bool) {
	return func(yield func(*thread) bool) {
		for i := t.due.next(start, anyDeadline); i >= 0 && yield(t.all[i]); {
			i = t.due.next(i+1, anyDeadline)
		}
	}
}

// queue returns all the ready threads, in order.
func (t *threads) queue() []*thread {
	if !t.sweep.active {
		return t.ready
	}
	return append(slices.Collect(t.waitingFrom(t.sweep.next)), t.ready...)
}

// settleSweep puts the rest of the sweep in t.ready.
func (t *threads) settleSweep() {
	if t.sweep.active {
		t.ready, t.sweep.active = t.queue(), false
		for _, th := range t.ready {
			t.setStatus(th, state.Ready)
		}
	}
}

func (t *threads) beginSweep() {
	if t.sweep.wakeups != t.wakeups {
		for th := range t.waitingFrom(0) {
			if th.doze.wakeups != t.wakeups {
				t.endDoze(th)
			}
		}
	}
	t.sweep = sweep{active: true, wakeups: t.wakeups}
}

func (t *threads) endDoze(th *thread) {
	th.doze = doze{}
	t.setStatus(th, th.status)
}

// giveWayToWait is for a thread whose import has just blocked.
func (sc *scheduler) giveWayToWait(s *stack) step {
	if t := sc.threads; s.call.Dozes {
		t.current.doze = doze{s.pending.wait.Until, t.wakeups}
	}
	return sc.giveWay(state.Waiting)
}

// takeReady takes the first thread of the queue that has more to do than sleep on. It returns nil if there is none.
func (sc *scheduler) takeReady() *thread {
	t := sc.threads
	if t.sweep.active {
		i := t.due.next(t.sweep.next, anyDeadline)
		if i >= 0 && t.sweep.wakeups == t.wakeups && sc.sleepsOn(t.all[i]) {
			i = t.due.next(i, uint64(max(sc.Env.Now(), 0)))
		}
		if t.sweep.active, t.sweep.next = i >= 0, i+1; i >= 0 {
			return t.all[i]
		}
	}
	for len(t.ready) > 0 {
		th := t.ready[0]
		if t.ready = t.ready[1:]; !sc.sleepsOn(th) {
			return th
		}
		t.setStatus(th, state.Waiting)
	}
	return nil
}

func (sc *scheduler) sleepsOn(th *thread) bool {
	return th.doze.until != 0 && th.doze.wakeups == sc.threads.wakeups && !sc.isRecorded() && th.doze.until > sc.Env.Now()
}
