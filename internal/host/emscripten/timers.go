package emscripten

import (
	"container/heap"
	"errors"
	"fmt"
	"time"

	"github.com/emterp/emterp/internal/host"
)

const (
	millisecond = int64(time.Millisecond)
	// frame is the pace of the display that Emscripten follows when it is given no rate.
	frame = int64(time.Second) / 60

	maxTimers = 1 << 20
)

// moment orders everything that waits for time.
type moment struct{ Due, Sequence int64 }

func (m moment) before(other moment) bool {
	return m.Due < other.Due || m.Due == other.Due && m.Sequence < other.Sequence
}

// after returns a moment that follows all those made earlier for the same time.
func (s *Service) after(nanoseconds int64) moment {
	s.sequence++
	s.env.Scheduled++
	return moment{s.env.After(uint64(nanoseconds)), s.sequence}
}

type timer struct {
	moment
	Function, Arg uint32
}

// timerQueue is a heap, with the next timer first.
type timerQueue []timer

func (q timerQueue) Len() int           { return len(q) }
func (q timerQueue) Less(i, j int) bool { return q[i].before(q[j].moment) }
func (q timerQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *timerQueue) Push(t any)        { *q = append(*q, t.(timer)) }

// Pop drops the last timer. Callers read the first beforehand, which spares an allocation.
func (q *timerQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

func (s *Service) asyncCall(c *host.Call) host.Status {
	if len(s.timers) >= maxTimers {
		return c.Trap(fmt.Errorf("emscripten_async_call: more than %d calls are pending", maxTimers))
	}
	delay := int64(int32(c.U32(2))) * millisecond
	if delay < 0 {
		delay = frame
	}
	heap.Push(&s.timers, timer{s.after(delay), c.U32(0), c.U32(1)})
	return host.Done
}

// mainLoop is due at its next tick.
type mainLoop struct {
	timer
	TakesArg bool
	Period   int64
	Paused   bool
}

func (s *Service) setMainLoop(c *host.Call) host.Status {
	if s.loop != nil {
		return c.Trap(errors.New("emscripten_set_main_loop: there is a main loop already; call emscripten_cancel_main_loop first"))
	}
	s.loop = &mainLoop{timer: timer{s.after(0), c.U32(0), c.U32(2)}, TakesArg: c.U32(1) != 0, Period: frame}
	if fps := int64(int32(c.U32(3))); fps > 0 {
		s.loop.Period = max(int64(time.Second)/fps, 1)
	}
	return host.Done
}

func (s *Service) cancelMainLoop(*host.Call) host.Status {
	s.loop = nil
	s.env.Scheduled++
	return host.Done
}

func (s *Service) setPaused(paused bool) host.Status {
	if s.loop != nil {
		s.loop.Paused = paused
		s.env.Scheduled++
	}
	return host.Done
}

// tick schedules the main loop's next turn and returns this one. Turns keep their pace whatever each
// takes, but those that were missed are not made up.
func (s *Service) tick(now int64) host.Callback {
	loop := s.loop
	wait := loop.Period
	if late := now - loop.Due; late < wait {
		wait -= late
	}
	loop.moment = s.after(wait)
	callback := host.Callback{Pointer: loop.Function, Args: [4]uint32{loop.Arg}}
	if loop.TakesArg {
		callback.Params = 1
	}
	return callback
}

// maxBurst is the number of callbacks at one instant that cost a millisecond of virtual time. Without
// it, a callback that schedules itself at once would keep every later timer from coming due.
const maxBurst = 100

type burst struct{ At, Count int64 }

func (s *Service) countCallback(now int64) {
	if s.burst.At != now {
		s.burst = burst{At: now}
	}
	if s.burst.Count++; s.env.Virtual && s.burst.Count >= maxBurst {
		s.env.SkipTo(s.env.After(uint64(millisecond)))
	}
}
