package engine

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/vm"
)

// sleeper is a stack that waits on a futex.
type sleeper struct {
	thread *thread
	stack  *stack
}

// The arguments of futex_wait, and what it keeps in its Wait.State.
const (
	futexAddress, futexExpected, futexTimeout, futexSize = 0, 1, 2, 3
	// futexTicket orders the waits. It is zero outside a futex's queue. futexResult is the result plus one, once that is known.
	futexDeadline, futexTicket, futexResult = 0, 1, 2
)

// The results of futex_wait.
const woken, notEqual, timedOut = 0, 1, 2

var errFutexSize = errors.New("a futex is of 4 or 8 bytes")

// awaitDeadline is the part of futex_wait that looks at the clock. It is an import's attempt, so that a debugger records it.
func awaitDeadline(_ host.Service, c *host.Call) host.Status {
	if !c.Wait.Retry {
		c.Wait.State[futexDeadline] = c.Env.After(c.Stack[futexTimeout])
	}
	if deadline := c.Wait.State[futexDeadline]; c.Env.Now() < deadline {
		c.Block(host.Sleep, deadline)
		c.Dozes = true
		return host.Blocked
	}
	return c.Return(timedOut)
}

func (sc *scheduler) waitOnFutex(s *stack) step {
	t, p := sc.threads, &s.pending
	w, timeout := &p.wait, int64(p.values[futexTimeout])
	if w.State[futexResult] != 0 {
		p.values[0] = uint64(w.State[futexResult] - 1)
		return sc.deliver(s)
	}
	address := uint32(p.values[futexAddress])
	if w.State[futexTicket] == 0 {
		switch equal, err := sc.futexHolds(address, p.values[futexExpected], uint32(p.values[futexSize])); {
		case err != nil:
			return sc.failInImport(s, sc.trap(err))
		case !equal:
			w.State[futexResult] = notEqual + 1
			return sc.waitOnFutex(s)
		case timeout == 0: // a way to let the others run
			if w.State[futexResult] = timedOut + 1; sc.nestedDrives > 0 {
				return sc.waitOnFutex(s)
			}
			return sc.giveWay(state.Ready)
		}
		t.LastTicket++
		w.State[futexTicket], t.futexes[address] = t.LastTicket, append(t.futexes[address], sleeper{t.current, s})
		sc.countSuspension(s)
		sc.recordSuspension(s)
	}
	if timeout > 0 {
		return sc.waitForDeadline(s, address)
	}
	if sc.nestedDrives > 0 {
		return sc.failInImport(s, sc.trap(errNestedThreads))
	}
	return sc.giveWay(state.Blocked)
}

func (sc *scheduler) waitForDeadline(s *stack, address uint32) step {
	p := &s.pending
	switch status := sc.attempt(s, p.fn, p.values); {
	case status == host.Done:
		sc.leaveFutex(s, address)
		return sc.deliver(s)
	case status != host.Blocked:
		return sc.failInImport(s, sc.endOfImport(s, status))
	case sc.switchesAt(&p.wait):
		return sc.giveWayToWait(s)
	}
	sc.await(&p.wait)
	return sc.stopOr(step{kind: waits})
}

func (g *guest) futexHolds(address uint32, expected uint64, size uint32) (bool, error) {
	if size != 4 && size != 8 {
		return false, errFutexSize
	}
	if uint64(address)+uint64(size) > uint64(len(g.store.Memory)) || address < g.Program.Module.NullGuard {
		return false, vm.ErrOutOfBounds
	}
	if size == 4 {
		return binary.LittleEndian.Uint32(g.store.Memory[address:]) == uint32(expected), nil
	}
	return binary.LittleEndian.Uint64(g.store.Memory[address:]) == expected, nil
}

func (sc *scheduler) waitsOnFutex(s *stack) bool {
	p := &s.pending
	return p.active && sc.Program.isImport(p.fn) && sc.Program.intrinsics[p.fn] == futexWait && p.wait.State[futexTicket] != 0
}

func (sc *scheduler) leaveFutex(s *stack, address uint32) {
	s.pending.wait.State[futexTicket] = 0
	sc.threads.setQueue(address, slices.DeleteFunc(sc.threads.futexes[address], func(other sleeper) bool { return other.stack == s }))
}

func (t *threads) setQueue(address uint32, queue []sleeper) {
	if t.futexes[address] = queue; len(queue) == 0 {
		delete(t.futexes, address)
	}
}

// wakeFutex returns how many it has woken. The caller runs on.
func (sc *scheduler) wakeFutex(address, count uint32) uint64 {
	t := sc.threads
	if t == nil {
		return 0
	}
	queue := t.futexes[address]
	waking := queue[:min(uint64(count), uint64(len(queue)))]
	for _, w := range waking {
		w.stack.pending.wait.State[futexTicket], w.stack.pending.wait.State[futexResult] = 0, woken+1
		t.endDoze(w.thread)
		if status := t.statusOf(w.thread); status == state.Waiting || status == state.Blocked {
			sc.makeReady(w.thread)
		}
	}
	t.setQueue(address, queue[len(waking):])
	return uint64(len(waking))
}
