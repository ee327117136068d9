package engine

import "github.com/emterp/emterp/internal/state"

// doze tells when a thread's import is bound to block again. Passing such a thread over leaves the schedule as
// it is, so snapshots need not hold this. The zero value promises nothing.
type doze struct {
	until   int64
	wakeups int64 // their count before the last attempt
}

// giveWayToWait is for a thread whose import has just blocked.
func (sc *scheduler) giveWayToWait(s *stack) step {
	if t := sc.threads; s.call.Dozes {
		t.current.doze = doze{s.pending.wait.Until, t.wakeups}
	}
	return sc.giveWay(state.Waiting)
}

// passOverDozing sends the first ready threads back to waiting, if that is all that they would do. It leaves at least one.
func (sc *scheduler) passOverDozing() {
	t := sc.threads
	if t.wakeups = sc.wake.count.Load(); t.ready[0].doze.until == 0 || sc.isRecorded() {
		return
	}
	ready := t.ready
	for now := sc.Env.Now(); len(ready) > 1 && ready[0].doze.until > now && ready[0].doze.wakeups == t.wakeups; ready = ready[1:] {
		ready[0].status = state.Waiting
	}
	t.ready = ready
}
