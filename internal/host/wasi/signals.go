package wasi

import (
	"sync/atomic"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/state/record"
)

// signals is what comes to a guest from outside. The host only collects them and ends waits with EINTR;
// the guest takes them and runs its handlers. Signal n is bit n-1 of a set.
type signals struct {
	// Any goroutine may use these two.
	watched, arrived atomic.Uint64
	// round counts the guest's takings. A wait that began in an earlier round is interrupted as well,
	// since its thread may be the one that waits for the signal.
	round  int64
	timers *[timerCount]timer // nil until one is set
}

// timer is one of setitimer's. The first counts monotonic time, and the others processor time.
type timer struct {
	due      int64 // zero if it is off
	interval int64
}

const timerCount = 3

// timerSignals are SIGALRM, SIGVTALRM and SIGPROF.
var timerSignals = [timerCount]int{14, 26, 27}

// stateRound is the meaning of Wait.State's last number in every wait that a signal can end.
const stateRound = 2

func signalBit(number int) uint64 {
	if number < 1 || number > 64 {
		return 0
	}
	return 1 << (number - 1)
}

// Signal sends a signal, with Linux's number, if the guest has asked for it. Any goroutine may call it.
func (s *Service) Signal(number int) bool {
	if s.signals.watched.Load()&signalBit(number) == 0 {
		return false
	}
	s.signals.arrived.Or(signalBit(number))
	s.env.Wake()
	return true
}

// SignalWaits reports whether the guest has yet to take a signal. Any goroutine may call it.
func (s *Service) SignalWaits(number int) bool {
	return s.signals.arrived.Load()&signalBit(number) != 0
}

// await is block for the waits that a signal ends.
func (s *Service) await(c *host.Call, kind host.WaitKind, until int64) errno {
	if !c.Wait.Retry {
		c.Wait.State[stateRound] = s.signals.round
	}
	if timers := s.signals.timers; timers != nil {
		if s.expire(0); timers[0].due != 0 {
			until = min(until, timers[0].due)
		}
	}
	if s.signals.arrived.Load() != 0 || c.Wait.State[stateRound] != s.signals.round {
		return vfs.EINTR
	}
	c.Block(kind, until)
	c.Dozes = kind == host.Sleep
	return blocked
}

func (s *Service) timerNow(which int) int64 {
	if which == 0 {
		return s.env.Now()
	}
	return s.env.ProcessorTime()
}

// expire raises a timer's signal if it is due. Periods that have passed unnoticed give one signal.
func (s *Service) expire(which int) {
	t := &s.signals.timers[which]
	if t.due == 0 {
		return
	}
	now := s.timerNow(which)
	if now < t.due {
		return
	}
	s.signals.arrived.Or(signalBit(timerSignals[which]))
	if which != 0 { // no wait has its deadline
		s.env.Wake()
	}
	if late := now - t.due; t.interval > 0 {
		t.due = later(now, t.interval-late%t.interval)
	} else {
		t.due = 0
	}
}

// later adds a positive duration to a time, and stays short of Forever.
func later(now, duration int64) int64 { return now + min(duration, host.Forever-1-max(now, 0)) }

func (s *Service) signalWatch(c *host.Call) errno {
	s.signals.watched.Store(c.Stack[0])
	return vfs.OK
}

func (s *Service) signalTake(c *host.Call) errno {
	if !inMemory(c, c.U32(0), 8) {
		return vfs.EFAULT
	}
	for which := 0; s.signals.timers != nil && which < timerCount; which++ {
		s.expire(which)
	}
	arrived := s.signals.arrived.Swap(0)
	if arrived != 0 {
		s.signalNudge(c)
	}
	return stored(c.PutU64(c.U32(0), arrived))
}

// signalNudge ends every wait in progress with EINTR.
func (s *Service) signalNudge(*host.Call) errno {
	s.signals.round++
	s.env.Wake()
	return vfs.OK
}

// timerSet stores a timer's time left and interval at argument 2, and takes new ones from argument 1 unless that is null.
func (s *Service) timerSet(c *host.Call) errno {
	const size = 16
	setting, ok := c.Read(c.U32(1), when(c.U32(1) != 0, uint32(size)))
	switch {
	case !ok || !inMemory(c, c.U32(2), size):
		return vfs.EFAULT
	case c.U32(0) >= timerCount:
		return vfs.EINVAL
	case s.signals.timers == nil:
		s.signals.timers = new([timerCount]timer)
	}
	which := int(c.U32(0))
	s.expire(which)
	t, now := &s.signals.timers[which], s.timerNow(which)
	old := *t
	if len(setting) > 0 {
		left, interval := int64(le.Uint64(setting)), int64(le.Uint64(setting[8:]))
		if left < 0 || interval < 0 {
			return vfs.EINVAL
		}
		*t = when(left > 0, timer{later(now, left), interval})
		s.env.Scheduled++
		s.env.Wake() // the waits of other threads must end in time
	}
	c.PutU64(c.U32(2), uint64(when(old.due != 0, max(old.due-now, 1))))
	return stored(c.PutU64(c.U32(2)+8, uint64(old.interval)))
}

func (s *signals) save(w *record.Writer) {
	w.U64(s.watched.Load())
	w.U64(s.arrived.Load())
	w.Signed(s.round)
	if w.Flag(s.timers != nil); s.timers != nil {
		for _, t := range s.timers {
			w.Signed(t.due)
			w.Signed(t.interval)
		}
	}
}

func (s *signals) restore(r *record.Reader) {
	s.watched.Store(r.U64())
	s.arrived.Store(r.U64())
	if s.round = r.Signed(64); !r.Flag() {
		return
	}
	s.timers = new([timerCount]timer)
	for i := range s.timers {
		if s.timers[i] = (timer{r.Signed(64), r.Signed(64)}); s.timers[i].due < 0 || s.timers[i].interval < 0 {
			r.Fail(record.ErrDamaged)
		}
	}
}
