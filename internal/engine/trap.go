package engine

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// Trap reports that the guest, or an import that it called, could not go on.
type Trap struct {
	Err error
	// Frames holds the innermost frames, innermost first. Truncated says that there were more.
	Frames    []TrapFrame
	Truncated bool
}

// TrapFrame is one frame of a trap. Offset is its instruction in the source module, or zero if unknown.
type TrapFrame struct {
	Func, Offset uint32
	Mode         whitelist.Mode
}

func (t *Trap) Error() string { return t.Err.Error() }

func (t *Trap) Unwrap() error { return t.Err }

const maxTrapFrames = 64

// trap starts a trap. Each engine adds its frames as the failure passes through them.
func (in *Instance) trap(err error) step {
	if err == context.Canceled || err == context.DeadlineExceeded { //nolint:errorlint // a long memory operation passed it on as it is
		return in.fail(err)
	}
	in.globalsToGo()
	switch {
	case err != vm.ErrOutOfBounds: //nolint:errorlint // not one of a nested call
	case in.overflowed():
		err = fmt.Errorf("%w: the C stack has overflowed", err)
	case in.Program.Module.NullGuard > 0:
		err = fmt.Errorf("%w: a null pointer, or one that points outside memory", err)
	}
	return in.fail(&Trap{Err: err})
}

// overflowed reports whether a C stack that lies first in memory has run past address zero, or is about to.
func (in *Instance) overflowed() bool {
	index := in.Program.stackPointer
	if index < 0 || in.Program.Module.Globals[index].Init.Lo < wasm.PageSize {
		return false
	}
	sp := in.stackPointer()
	return sp < in.Program.Module.NullGuard+redZone || int(sp) > len(in.store.Memory)
}

// traceFrame reports whether the trap, if there is one, wants further frames.
func (in *Instance) traceFrame(fn, offset uint32, mode whitelist.Mode) bool {
	t, isTrap := in.err.(*Trap) //nolint:errorlint // a wrapped trap belongs to a nested call
	if !isTrap || t.Truncated {
		return false
	}
	if t.Truncated = len(t.Frames) == maxTrapFrames; !t.Truncated {
		t.Frames = append(t.Frames, TrapFrame{fn, offset, mode})
	}
	return !t.Truncated
}

// traceInterpreted adds the frames above the newest barrier. calling says whether the top one is in a call.
func (in *Instance) traceInterpreted(m *vm.Machine, calling bool) {
	if _, isTrap := in.err.(*Trap); !isTrap { //nolint:errorlint // as in traceFrame
		return
	}
	for depth := m.Depth(); m.Func(depth) != vm.Barrier; depth-- {
		place, offset := m.Place(depth), uint32(0)
		if calling || depth < m.Depth() {
			place.PC = max(place.PC, 1) - 1
		}
		if frames := in.image.Map(place.Func); frames != nil {
			offset = frames.Origin(place.PC)
		}
		if !in.traceFrame(place.Func, offset, in.build.Modes[place.Func]) {
			return
		}
	}
}

// traceStopped adds the frames of a stack that waits in import fn.
func (in *Instance) traceStopped(s *stack, fn uint32) {
	in.traceFrame(fn, 0, whitelist.Native)
	if s.worker == nil {
		in.traceInterpreted(s.machine, true)
		return
	}
	// A parked stack shows its frames by failing through them.
	s.worker.resume <- false
	in.waitForWorker(s)
}

// wazero's traps are of an internal type, and it gives their frames only as text.
var (
	compiledTraps = map[string]error{
		"unreachable": vm.ErrUnreachable, "out of bounds memory access": vm.ErrOutOfBounds,
		"invalid table access": errBadPointer, "indirect call type mismatch": vm.ErrSignatureMismatch,
		"integer divide by zero": vm.ErrDivideByZero, "integer overflow": vm.ErrIntegerOverflow,
		"invalid conversion to integer": vm.ErrInvalidConversion, "stack overflow": vm.ErrStackExhausted,
	}
	frameLine = regexp.MustCompile(`(?m)^\t(?:\.\$(\d+)|\.(` + native.CopyName + `)|` + native.HostModule + `\.s(\d+))\(.*(?:\n\t\t0x([0-9a-f]+):)?`)
)

// errBadPointer stands for two traps that wazero does not tell apart.
var errBadPointer error = badPointer{}

type badPointer struct{}

func (badPointer) Error() string { return "indirect call through a null pointer or outside the table" }

func (badPointer) Is(target error) bool {
	return target == vm.ErrNullElement || target == vm.ErrUndefinedElement //nolint:errorlint // this is Is
}

func (in *Instance) compiledTrap(err error, l level) step {
	if !errors.Is(err, errAbandon) {
		cause := err
		for errors.Unwrap(cause) != nil {
			cause = errors.Unwrap(cause)
		}
		if known := compiledTraps[cause.Error()]; known != nil {
			cause = known
		}
		in.trap(cause)
	}
	text := err.Error()
	matches := frameLine.FindAllStringSubmatch(text, -1)
	for _, match := range matches {
		code := in.build.main.Code
		index, _ := strconv.Atoi(match[1] + match[3])
		if match[2] != "" {
			code, index = l.code, len(l.code.Funcs)-1
		}
		fn, offset := code.Funcs[index], uint32(0)
		if fn == native.NoFunc || match[2] == "" && in.build.generated.Interpreted[fn] {
			continue // a guard, a stub or a service
		}
		if at, err := strconv.ParseUint(match[4], 16, 32); err == nil {
			offset = code.Origin(index, uint32(at))
		}
		if !in.traceFrame(fn, offset, in.build.Modes[fn]) {
			return failed
		}
	}
	if len(matches) == 0 {
		// wazero shows no frames when its stack is exhausted.
		in.traceFrame(l.fn, 0, in.build.Modes[l.fn])
	}
	if t, isTrap := in.err.(*Trap); isTrap && strings.Contains(text, "omitted frames") { //nolint:errorlint // as in traceFrame
		t.Truncated = true
	}
	return failed
}
