package emscripten

import (
	"container/heap"
	"math"

	"github.com/emterp/emterp/internal/host"
)

// What the waiting imports keep in Wait.State.
const (
	stateDue = iota
	stateSequence
	// stateCalledBack is set between a callback and the next stop.
	stateCalledBack
)

// never is later than every timer.
var never = moment{host.Forever, math.MaxInt64}

// idle reports whether no callback can come due during a sleep.
func (s *Service) idle() bool { return len(s.timers) == 0 && (s.io == nil || len(s.io.queue) == 0) }

// sleep takes its turn among the timers: those before it run, and the main loop does not.
func sleep(service host.Service, c *host.Call) host.Status {
	s, state := service.(*Service), &c.Wait.State
	if !c.Wait.Retry {
		state[stateSequence] = s.sequence
		if ms := c.U32(0); ms != 0 || !s.idle() {
			state[stateDue] = s.env.After(uint64(ms) * uint64(millisecond))
		}
		if !s.idle() {
			return c.Block(host.Sleep, 0)
		}
		return c.Block(host.Sleep, state[stateDue])
	}
	if state[stateDue] == 0 && s.idle() {
		return host.Done
	}
	end, now := moment{state[stateDue], state[stateSequence] + 1}, s.env.Now()
	// Once the time is up, transfers that callbacks have started since must not prolong the sleep.
	newest := never.Sequence
	if now >= end.Due {
		newest = state[stateSequence]
	}
	if status, ok := s.dispatch(c, now, end, newest, false); ok {
		return status
	}
	if now >= end.Due {
		return host.Done
	}
	return s.block(c, min(end.Due, s.nextTimer().Due))
}

func eventLoop(service host.Service, c *host.Call) host.Status {
	s := service.(*Service)
	ticking := s.loop != nil && !s.loop.Paused
	if !ticking && s.idle() {
		return host.Done
	}
	if status, ok := s.dispatch(c, s.env.Now(), never, never.Sequence, ticking); ok {
		return status
	}
	until := s.nextTimer().Due
	if ticking {
		until = min(until, s.loop.Due)
	}
	return s.block(c, until)
}

func waitForTransfer(service host.Service, c *host.Call) host.Status {
	s := service.(*Service)
	t := s.transfer(c.U32(0))
	if t == nil {
		return c.Return(uint64(failure))
	}
	s.launch()
	if !c.Wait.Retry {
		// Stop even if the result is there, so that what a guest sees does not depend on a race.
		return c.Block(host.Sleep, 0)
	}
	if s.env.Virtual {
		// A transfer takes no virtual time: exactly the callbacks that were due before it run.
		if status, ok := s.dispatch(c, s.env.Now(), t.moment, t.Sequence, false); ok {
			return status
		}
	}
	if t.finished() {
		return c.Return(uint64(s.report(t)))
	}
	if s.env.Virtual {
		return c.Block(host.Transfer, host.Forever)
	}
	if status, ok := s.dispatch(c, s.env.Now(), never, never.Sequence, false); ok {
		return status
	}
	c.Wait.State[stateCalledBack] = 0
	return c.Block(host.Transfer, s.nextTimer().Due)
}

func (s *Service) nextTimer() moment {
	if len(s.timers) == 0 {
		return never
	}
	return s.timers[0].moment
}

// dispatch starts the earliest callback that is due: a timer before end, a transfer up to the sequence
// number newest, or a tick. It returns false if the import is free to go on or to wait for time.
func (s *Service) dispatch(c *host.Call, now int64, end moment, newest int64, ticking bool) (host.Status, bool) {
	s.launch()
	next := s.nextTimer()
	if ticking = ticking && s.loop.before(next); ticking {
		next = s.loop.moment
	}
	due := next.Due <= now && next.before(end)
	t := s.nextTransfer(newest)
	if t != nil && due && next.before(t.moment) {
		t = nil
	}
	switch {
	case t == nil && !due:
		return 0, false
	case t != nil && !t.finished():
		return c.Block(host.Transfer, host.Forever), true
	case c.Wait.State[stateCalledBack] != 0:
		// Hand control back between callbacks, so that an endless chain of them can be saved and stopped.
		c.Wait.State[stateCalledBack] = 0
		return c.Block(host.Sleep, 0), true
	case t != nil:
		c.Callback = s.deliver(t)
	case ticking:
		c.Callback = s.tick(now)
	default:
		c.Callback = host.Callback{Pointer: s.timers[0].Function, Params: 1, Args: [4]uint32{s.timers[0].Arg}}
		heap.Pop(&s.timers)
	}
	s.countCallback(now)
	c.Wait.State[stateCalledBack] = 1
	return host.CallBack, true
}

// block waits for a time, and for any transfer that has a callback.
func (s *Service) block(c *host.Call, until int64) host.Status {
	c.Wait.State[stateCalledBack] = 0
	if s.io == nil || len(s.io.queue) == 0 {
		return c.Block(host.Sleep, until)
	}
	return c.Block(host.Transfer, until)
}
