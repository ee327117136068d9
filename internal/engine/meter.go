package engine

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/emterp/emterp/internal/plan"
)

// meter decides when the guest stops. It deals out fuel in slices, and the end of a slice is the
// chance to look at cancellation and pauses.
//
// The fuel that is left is always the slice's budget plus the reserve. ctx is nil unless the guest runs.
type meter struct {
	*guest
	reserve int64 // beyond the current slice
	slice   int64 // the length of the current one
	// used is the fuel spent before mark, the fuel that was left when it was last set.
	used, mark int64

	ctx   context.Context
	pause atomic.Bool
	// pinned is set while the guest runs for a caller that cannot take a pause.
	pinned bool
	// turnEnd is the fuel used after which the running thread gives way. No slice reaches past it.
	turnEnd int64
	// lookAt is the same for a sampler's next look at the clock, and cut is what that has taken off the current slice.
	lookAt, cut int64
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

// reset leaves unlimited fuel, of which some has been used.
func (m *meter) reset(used int64) {
	*m.globals.budget() = 0
	m.used, m.reserve, m.mark, m.turnEnd = used, unlimited, unlimited, unlimited
	m.lookAt = unlimited
	if m.sampler != nil {
		m.sampler.schedule()
	}
	m.startSlice(shortSlice)
}

func (m *meter) left() int64 { return *m.globals.budget() + m.reserve }

func (m *meter) fuelUsed() int64 { return m.used + m.mark - m.left() }

func (m *meter) startSlice(length int64) {
	budget := m.globals.budget()
	left := *budget + m.reserve
	used := m.used + m.mark - left
	m.slice, *budget = length, min(left, length, m.turnEnd-used)
	m.cut = max(*budget-(m.lookAt-used), 0)
	*budget -= m.cut
	m.reserve = left - *budget
}

// spent returns how much of the current slice is used.
func (m *meter) spent() int64 { return m.slice - m.cut - *m.globals.budget() }

// nextSlice accounts for a spent slice, which ended in function fn.
func (m *meter) nextSlice(fn uint32) {
	limit := int64(longSlice)
	if m.config.Trace != nil {
		m.config.Trace.Work(fn, max(m.spent(), 0))
		limit = tracedSlice
	}
	if m.slice >= limit {
		m.cpu.Lap()
	}
	m.startSlice(min(max(2*m.slice, shortSlice), limit))
}

// stopWanted says whether control should go back to the caller, apart from fuel.
func (m *meter) stopWanted() (Outcome, bool) {
	if m.ctx.Err() != nil {
		return Cancelled, true
	}
	return Paused, m.pause.Load() && !m.pinned
}

// expireIfStopWanted follows work of unknown length. If a stop is wanted, the next safepoint sees it.
func (m *meter) expireIfStopWanted() {
	if _, wanted := m.stopWanted(); !wanted {
		return
	}
	m.startSlice(-1)
	if m.globals.ticks != nil {
		m.globals.ticks.Set(math.MaxUint64)
	}
}

// fatalCancellation returns the context's error if it ends the call, and so may strike anywhere.
func (m *meter) fatalCancellation() error {
	if m.ctx == nil || m.config.stopsAnywhere() {
		return nil
	}
	return m.ctx.Err()
}

// atSafepoint decides what happens where a slice has ended. takesFuel says that the place is
// one where every engine checks, so that fuel runs out at the same place under every list.
func (m *meter) atSafepoint(takesFuel bool) step {
	reason, wanted := m.stopWanted()
	switch {
	case takesFuel && m.left() < 0:
		return stop(OutOfFuel)
	case wanted && reason == Cancelled && !m.config.stopsAnywhere():
		return failure(m.ctx.Err())
	case m.left() < 0: // a place that takes fuel comes soon, and the guest stops there
	case wanted && m.config.key().metering != plan.Unmetered && m.globals.guardCount() == 0:
		return stop(reason)
	}
	return step{}
}

// FuelUsed returns the fuel spent so far. It is exact only in a Metered instance.
func (in *Instance) FuelUsed() int64 { return in.meter.fuelUsed() }

// Fuel returns the fuel that is left, which is negative after OutOfFuel.
func (in *Instance) Fuel() int64 { return in.meter.left() }

// SetFuel makes a Metered guest stop at the first check after it has used more than this much further fuel.
func (in *Instance) SetFuel(fuel int64) {
	m := &in.meter
	m.used, m.mark = in.FuelUsed(), min(fuel, unlimited)
	*m.globals.budget(), m.reserve = 0, m.mark
	m.startSlice(m.slice)
}
