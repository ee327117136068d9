package engine

import (
	"math"

	"github.com/emterp/emterp/internal/native"
)

// meter deals out fuel in slices. The end of a slice is the chance to look at cancellation and pauses.
type meter struct {
	budget  int64 // left of the current slice; negative once it is spent
	reserve int64 // beyond the current slice
	slice   int64
	// used is the fuel spent before mark, the fuel that was left when SetFuel was last called.
	used, mark int64
	// pinned is set while the guest runs for a caller that cannot take a pause.
	pinned bool
}

const (
	longSlice = 1 << 19
	// A trace samples where slices end. A prime does not fall in step with a loop.
	tracedSlice = 16381
	// An interpreted frame of a hot function returns to compiled code at the end of a slice, so the
	// first slices after a stop are short.
	shortSlice = 256
	unlimited  = math.MaxInt64 / 2
)

func (m *meter) left() int64 { return m.budget + m.reserve }

func (m *meter) refill(slice int64) {
	left := m.left()
	m.slice, m.budget = slice, min(left, slice)
	m.reserve = left - m.budget
}

// FuelUsed returns the fuel spent so far. It is exact only in a Metered instance.
func (in *Instance) FuelUsed() int64 {
	in.globalsToGo()
	return in.meter.used + in.meter.mark - in.meter.left()
}

// Fuel returns the fuel that is left, which is negative after OutOfFuel.
func (in *Instance) Fuel() int64 {
	in.globalsToGo()
	return in.meter.left()
}

// SetFuel makes a Metered guest stop at the first check after it has used more than this much further fuel.
func (in *Instance) SetFuel(fuel int64) {
	m := &in.meter
	m.used, m.mark = in.FuelUsed(), min(fuel, unlimited)
	m.budget, m.reserve = 0, m.mark
	m.refill(m.slice)
}

// hurry ends the next slice soon, if that may let an interpreted frame return to compiled code.
func (in *Instance) hurry() {
	if in.build.hasHot {
		in.globalsToGo()
		in.meter.refill(shortSlice)
	}
}

// nextSlice accounts for a spent slice, which ended in function fn.
func (in *Instance) nextSlice(fn uint32) {
	m, limit := &in.meter, int64(longSlice)
	if in.config.Trace != nil {
		in.config.Trace.Work(fn, max(m.slice-m.budget, 0))
		limit = tracedSlice
	}
	m.refill(min(max(2*m.slice, shortSlice), limit))
}

// stopWanted says whether control should go back to the caller, apart from fuel.
func (in *Instance) stopWanted() (Outcome, bool) {
	if in.ctx.Err() != nil {
		return Cancelled, true
	}
	return Paused, in.pause.Load() && !in.meter.pinned
}

// notice follows work of unknown length. If a stop is wanted, it makes the next check see that.
func (in *Instance) notice() {
	if _, wanted := in.stopWanted(); wanted {
		in.globalsToGo()
		in.meter.refill(-1)
		if in.compiled.ticks != nil {
			in.compiled.ticks.Set(math.MaxUint64)
		}
	}
}

// check decides what happens at a safepoint where a slice has ended. takesFuel says that the place is
// one where every engine checks, so that fuel runs out at the same place under every list.
func (in *Instance) check(takesFuel bool) step {
	reason, wanted := in.stopWanted()
	switch {
	case takesFuel && in.meter.left() < 0:
		return in.halt(OutOfFuel)
	case wanted && reason == Cancelled && !in.config.key().listAll:
		return in.fail(in.ctx.Err())
	case in.meter.left() < 0: // a place that takes fuel comes soon, and the guest stops there
	case wanted && in.build.Metering != native.Unmetered && in.guards() == 0:
		return in.halt(reason)
	}
	return proceeds
}

// poll is the end of a slice in compiled function fn.
func (in *Instance) poll(fn uint32, atSite bool) step {
	if in.callPool().age(); in.build.Metering == native.Estimated {
		in.compiled.ticks.Set(native.TicksPerPoll)
	} else {
		in.globalsToGo()
		in.nextSlice(fn)
	}
	if atSite {
		return in.check(true)
	}
	if err := in.ctx.Err(); err != nil && !in.config.key().listAll {
		return in.fail(err)
	}
	return proceeds
}
