package engine

import (
	"context"
	"fmt"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// Trap reports that the guest, or an import that it called, could not go on.
type Trap struct {
	Err error
	// Frames holds the innermost frames, innermost first. Truncated says that there were more.
	Frames    []TrapFrame
	Truncated bool
	// Threads holds the stacks of a deadlock.
	Threads []ThreadFrames

	complete bool // the frames are of an earlier time, so those on the stack do not belong
}

// TrapFrame is one frame of a trap. Offset is its instruction in the source module, or zero if unknown.
type TrapFrame struct {
	Func, Offset uint32
	Mode         whitelist.Mode
}

func (t *Trap) Error() string { return t.Err.Error() }

func (t *Trap) Unwrap() error { return t.Err }

// trap starts a trap. Each engine adds its frames as the failure passes through them.
//
//nolint:errorlint // a wrapped error is that of a nested call
func (g *guest) trap(err error) step {
	switch {
	case err == context.Canceled || err == context.DeadlineExceeded: // a long memory operation has passed it on
		return failure(err)
	case err != vm.ErrOutOfBounds:
	case g.stackOverflowed():
		err = fmt.Errorf("%w: the C stack has overflowed", err)
	case g.Program.Module.NullGuard > 0:
		err = fmt.Errorf("%w: a null pointer, or one that points outside memory", err)
	}
	return failure(&Trap{Err: err})
}

// openTrap returns err if it is a trap that wants further frames.
func openTrap(err error) *Trap {
	if t, isTrap := err.(*Trap); isTrap && !t.Truncated && !t.complete { //nolint:errorlint // a wrapped trap belongs to a nested call
		return t
	}
	return nil
}

func addFrame(err error, frame TrapFrame) {
	t := openTrap(err)
	switch {
	case t == nil:
	case len(t.Frames) == backend.MaxFrames:
		t.Truncated = true
	default:
		t.Frames = append(t.Frames, frame)
	}
}

// addInterpretedFrames adds the frames above the newest barrier. calling says whether the top one is in a call.
func (c *crossings) addInterpretedFrames(err error, m *vm.Machine, calling bool) {
	for depth := m.Depth(); m.Func(depth) != vm.Barrier && openTrap(err) != nil; depth-- {
		place := m.Place(depth)
		addFrame(err, TrapFrame{place.Func, c.origin(place, calling || depth < m.Depth()), c.settledPlan().Modes[place.Func]})
	}
	c.nameAbort(err)
}

// origin returns an interpreted frame's instruction in the source module, or zero if it is unknown.
func (c *crossings) origin(place vm.Place, calling bool) uint32 {
	frames := c.image.Map(place.Func)
	if frames == nil {
		return 0
	}
	if calling {
		place.PC = max(place.PC, 1) - 1
	}
	return frames.Origin(place.PC)
}

func (c *crossings) addCompiledFrames(err error, trap *backend.Trap) {
	t := openTrap(err)
	if t == nil {
		return
	}
	frames, truncated := trap.Frames()
	for _, f := range frames {
		addFrame(t, TrapFrame{f.Func, f.Offset, c.settledPlan().Modes[f.Func]})
	}
	t.Truncated = t.Truncated || truncated
	c.nameAbort(t)
}
