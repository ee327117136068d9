package engine

import (
	"time"

	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/profile"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// Config says how an instance runs.
type Config struct {
	VirtualTime bool
	// Strict makes a suspension under an unlisted frame an error.
	Strict bool
	// NoInterrupt leaves the checks for cancellation out of compiled code.
	NoInterrupt bool
	// Saveable treats every unlisted function as hot, so that the guest can stop anywhere.
	Saveable bool
	// Metered counts fuel exactly, and implies Saveable. There is no limit until SetFuel.
	Metered bool
	// Threaded is Metered for the sake of threads. An instance sets it by itself when it first uses them.
	Threaded bool
	// ScheduleSeed, unless it is zero, makes threads take turns of random length in random order.
	ScheduleSeed uint64
	// Replayable keeps the schedule of threads from depending on the real clock, at the cost of more attempts at imports.
	Replayable bool
	// Clock, if not nil, replaces the system's clocks.
	Clock func() time.Time
	// EagerLoops returns to compiled code at the first chance, and waits for the compiler to do so.
	EagerLoops bool
	// MaxMemory limits the guest's memory, in bytes, unless it is zero.
	MaxMemory uint64
	// StopAfter pauses at that suspension, counting from one, unless it is zero.
	StopAfter int64
	// Trace, if not nil, records suspensions and work.
	Trace *whitelist.Recorder
	// Profile, if not nil, takes samples of the stacks.
	Profile *profile.Recorder

	// Global gives the value of an imported global.
	Global func(index int) (lo, hi uint64)
	// OnWake, if not nil, follows every host.Env.Wake, on the goroutine that called it.
	OnWake func()
	// OnUnlisted, if not nil, receives each unlisted function once, when it is first found under a suspension.
	OnUnlisted func(fns []uint32)
}

func (c *Config) key() buildKey {
	switch {
	case c.Trace != nil || c.Profile != nil:
		return buildKey{plan.Profiled, true}
	case c.Metered || c.Threaded:
		return buildKey{plan.Exact, true}
	case c.NoInterrupt:
		return buildKey{plan.Unmetered, c.Saveable}
	}
	return buildKey{plan.Estimated, c.Saveable}
}

// stopsAnywhere reports whether every stop must leave the guest in a state that can go on.
func (c *Config) stopsAnywhere() bool { return c.key().stopsAnywhere }

// memoryLimit is the size that a module's memory can grow to.
func (c *Config) memoryLimit(m *wasm.Module) uint64 {
	if len(m.Memories) == 0 {
		return 0
	}
	pages := uint64(wasm.MaxPages)
	if m.Memories[0].HasMax {
		pages = min(pages, uint64(m.Memories[0].Max))
	}
	if c.MaxMemory > 0 {
		pages = min(pages, c.MaxMemory/wasm.PageSize)
	}
	return pages * wasm.PageSize
}
