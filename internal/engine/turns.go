package engine

import (
	"math/bits"
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
)

// This file decides which thread runs. That depends on fuel, and on what imports return, and on nothing else.

const (
	// turnFuel is about half a millisecond of machine code.
	turnFuel = 1 << 21
	// With a seed, the length of a turn is between these powers of two, each as likely as any other.
	shortestTurn, longestTurn = 4, 16
	// longestDelay bounds the power of two by which a turn is lengthened when it ends in the C library.
	longestDelay = 12
)

// random is SplitMix64, whose state is one number.
func (t *threads) random() uint64 {
	t.Random += 0x9e3779b97f4a7c15
	z := (t.Random ^ t.Random>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (t *threads) below(n uint64) uint64 {
	high, _ := bits.Mul64(t.random(), n)
	return high
}

func (sc *scheduler) beginTurn() {
	t, length := sc.threads, int64(turnFuel)
	if t.Seeded {
		length = int64(t.below(1 << (shortestTurn + t.below(longestTurn-shortestTurn+1))))
	}
	t.Refusals = 0
	sc.endTurnAt(sc.meter.fuelUsed() + length)
}

func (sc *scheduler) endTurnAt(fuel int64) {
	sc.threads.TurnEnd, sc.meter.turnEnd = fuel, fuel
	sc.meter.startSlice(sc.meter.slice)
}

func (t *threads) enqueue(th *thread) {
	t.setStatus(th, state.Ready)
	t.ready = append(t.ready, th)
}

// makeReady is for a thread that another has started or woken.
func (sc *scheduler) makeReady(th *thread) {
	t := sc.threads
	t.enqueue(th)
	if t.Seeded { // races are mostly just after this
		sc.beginTurn()
	}
}

// endTurn is asked at a safepoint of function fn once the turn is over, and reports whether the thread must give way.
func (sc *scheduler) endTurn(fn uint32) bool {
	t := sc.threads
	if sc.Program.inLibrary(fn) {
		// A random delay cannot fall in step with a loop that calls the library.
		t.Refusals = min(t.Refusals+1, longestDelay)
		sc.endTurnAt(sc.meter.fuelUsed() + int64(t.below(1<<t.Refusals)))
		return false
	}
	if sc.Env.Virtual { // or a busy thread would keep a sleeping one from ever waking
		const nanosecondsPerFuel = 0.25
		length := float64(turnFuel)
		if t.Seeded {
			length = 1 << longestTurn / (longestTurn - shortestTurn)
		}
		sc.Env.SkipTo(sc.Env.Now() + int64(length*nanosecondsPerFuel))
	}
	sc.readyWaiting(sc.latestToTry())
	sc.beginTurn()
	t.preempted = len(t.ready) > 0 && sc.nestedDrives == 0
	return t.preempted
}

// isRecorded says that attempts at imports are replayed, so which are made must not depend on the world outside.
func (sc *scheduler) isRecorded() bool { return sc.config.Replayable || sc.crossings.hooks.installed }

// latestToTry returns the deadline up to which waits may have ended. It takes in all if the schedule must not depend on the real clock.
func (sc *scheduler) latestToTry() int64 {
	all := sc.Env.Virtual || sc.isRecorded()
	select {
	case <-sc.wake.pending:
		all = true
	default:
	}
	if all {
		return host.Forever
	}
	return sc.Env.Now()
}

// readyWaiting lets the threads that wait no longer than a deadline try their imports again.
func (sc *scheduler) readyWaiting(latest int64) {
	t := sc.threads
	t.settleSweep()
	due := uint64(max(latest, 0))
	for i := t.due.next(0, due); i >= 0; i = t.due.next(i+1, due) {
		if th := t.all[i]; latest == host.Forever || sc.pendingOf(th).wait.Until <= latest {
			t.enqueue(th)
		}
	}
}

func (sc *scheduler) pendingOf(th *thread) *pending {
	tasks := sc.tasksOf(th)
	return &tasks[len(tasks)-1].stack.pending
}

// preempt follows the unwinding of a thread whose turn is over.
func (sc *scheduler) preempt() step {
	t := sc.threads
	if t.preempted = false; t.Seeded {
		pick := t.below(uint64(len(t.ready)))
		t.ready[0], t.ready[pick] = t.ready[pick], t.ready[0]
	}
	return sc.giveWay(state.Ready)
}

// giveWay leaves the running thread with a status, and finds another.
func (sc *scheduler) giveWay(status state.ThreadStatus) step {
	t := sc.threads
	if t.setStatus(t.current, status); status == state.Ready {
		t.ready = append(t.ready, t.current)
	}
	return sc.runNextThread()
}

// runNextThread switches before it stops for the embedder, so that stops do not change the order of imports.
func (sc *scheduler) runNextThread() step {
	t, isIdle := sc.threads, false
	t.wakeups = sc.wake.count.Load()
	next := sc.takeReady()
	for next == nil {
		first := t.due.next(0, anyDeadline)
		if first < 0 {
			return sc.deadlock()
		}
		isIdle, t.polledAt = t.polledAt == sc.meter.fuelUsed(), sc.meter.fuelUsed()
		if t.beginSweep(); isIdle {
			t.idle, next, t.sweep.next = sc.jointWait(), t.all[first], first+1
		} else {
			next = sc.takeReady()
		}
	}
	sc.switchTo(next)
	result := sc.stopOr(step{kind: waits})
	switch {
	case result.kind != waits || !isIdle:
	case sc.blocking:
		sc.await(&t.idle.Wait)
	case t.resumedAt == t.polledAt && sc.skipTime(&t.idle.Wait):
		t.resumedAt = -1
	default:
		return stop(Suspended)
	}
	return result
}

// jointWait returns the wait that ends first. Virtual time stands still if it does for any of them.
func (sc *scheduler) jointWait() *Wait {
	t := sc.threads
	var first *thread
	earliest, transfers := host.Forever, false
	// A thread that does not doze has the deadline zero, so none of those is missed.
	for i := t.due.next(0, anyDeadline); i >= 0; i = t.due.next(i+1, uint64(max(earliest, 1)-1)) {
		th := t.all[i]
		until := th.doze.until
		if until == 0 {
			w := &sc.pendingOf(th).wait
			until, transfers = w.Until, transfers || w.Kind == host.Transfer
		}
		if first == nil || until < earliest {
			first, earliest = th, until
		}
	}
	p := sc.pendingOf(first)
	joint := &Wait{p.fn, slices.Clone(p.values[:sc.Program.shape(p.fn).params]), p.wait}
	if transfers {
		joint.Kind = host.Transfer
	}
	return joint
}

// switchesAt reports whether other threads run while this one waits. A slow reader's pipe may have half of a stream's buffer.
func (sc *scheduler) switchesAt(w *host.Wait) bool {
	return sc.threads != nil && sc.nestedDrives == 0 && w.Kind != host.Output
}

// waitInImport is for a thread whose import has blocked.
func (sc *scheduler) waitInImport(s *stack) step {
	if th := sc.threads.current; th.cancel != 0 {
		s.call.Callback, th.cancel = host.Callback{Pointer: th.cancel}, 0
		return sc.pushCallback(s)
	}
	return sc.giveWayToWait(s)
}
