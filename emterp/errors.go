package emterp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/emterp/emterp/internal/debug/memcheck"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/whitelist"
)

var (
	// ErrPaused reports that [Instance.Pause] or Config.StopAfter stopped the guest. It can go on.
	ErrPaused = errors.New("the guest is paused")
	// ErrOutOfFuel reports spent fuel. After Run or Resume the guest can go on, once [Instance.SetFuel] gives it more.
	ErrOutOfFuel = engine.ErrOutOfFuel
	// ErrOverlap reports an attempt to start a second call that can hand control back while another is stopped.
	ErrOverlap = engine.ErrOverlap
	// ErrIdle reports that the guest has no call to continue.
	ErrIdle = engine.ErrIdle
	// ErrBusy reports a method that cannot be called from inside one of the instance's imports.
	ErrBusy = engine.ErrBusy
	// ErrUncaught is the cause of a [TrapError] for an exception that nothing has caught. The stack is that of the throw.
	ErrUncaught = engine.ErrUncaught
	// ErrDeadlock is the cause of a [TrapError] when no thread can ever run again.
	ErrDeadlock = engine.ErrDeadlock
	// ErrClosed reports the use of a closed program or instance.
	ErrClosed = engine.ErrClosed
)

// ExitError reports that the guest exited. Run and Resume treat a Code of zero as success.
type ExitError struct{ Code uint32 }

// Error gives the exit status.
func (e *ExitError) Error() string { return (*engine.ExitError)(e).Error() }

// UnlistedError reports a stop under functions that the whitelist lacks.
type UnlistedError struct {
	// Names holds the functions in list syntax.
	Names []string
}

// Error lists the lines to add to the whitelist.
func (e *UnlistedError) Error() string { return (*engine.UnlistedError)(e).Error() }

// TrapError reports that the guest, or an import that it called, could not go on.
type TrapError struct {
	// Err is the cause: one of package vm's traps, or an import's error.
	Err error
	// Stack holds the innermost frames of both engines, innermost first. Truncated says that there were more.
	Stack     []Frame
	Truncated bool
	// Threads holds the stack of each thread, if Err is [ErrDeadlock].
	Threads []ThreadStack
}

// ThreadStack is the innermost frames of a thread. The main thread has the ID 1.
type ThreadStack struct {
	ID        int
	Stack     []Frame
	Truncated bool
}

// ErrNoEntry is the error of running a library.
var ErrNoEntry = errors.New("the program has no entry point: it exports no _start. Give it a main, or call its exports from Go")

// Frame is one frame of a guest's stack.
type Frame struct {
	Func string
	Mode whitelist.Mode
	// File and Line are set where the program has debug information.
	File string
	Line int
}

// String gives the function, its place and its mode.
func (f Frame) String() string {
	if f.File != "" {
		return fmt.Sprintf("%s at %s:%d (%s)", f.Func, f.File, f.Line, f.Mode)
	}
	return fmt.Sprintf("%s (%s)", f.Func, f.Mode)
}

// Error gives the cause and the stack.
func (e *TrapError) Error() string {
	var text strings.Builder
	text.WriteString("trap: " + e.Err.Error())
	if e.Threads == nil {
		writeStack(&text, e.Stack, e.Truncated)
	}
	for _, thread := range e.Threads {
		fmt.Fprintf(&text, "\nthread %d:", thread.ID)
		writeStack(&text, thread.Stack, thread.Truncated)
	}
	return text.String()
}

func writeStack(text *strings.Builder, stack []Frame, truncated bool) {
	for i := 0; i < len(stack); {
		frame, first := stack[i], i
		for i < len(stack) && stack[i] == frame {
			i++
		}
		fmt.Fprintf(text, "\n  in %s", frame)
		if i-first > 1 {
			fmt.Fprintf(text, ", %d times", i-first)
		}
	}
	if truncated {
		text.WriteString("\n  and further frames")
	}
}

// Unwrap returns Err.
func (e *TrapError) Unwrap() error { return e.Err }

// publicError gives an internal error the type that users can name. Traps need [Instance.explain].
func publicError(err error) error {
	switch e := err.(type) { //nolint:errorlint // a wrapped one is of a nested call, and public already
	case *engine.ExitError:
		return (*ExitError)(e)
	case *engine.UnlistedError:
		return (*UnlistedError)(e)
	case *memcheck.Error:
		return publicMemoryError(e)
	}
	return err
}

// explain turns the engine's errors into the package's own.
func (in *Instance) explain(err error) error {
	trap, isTrap := err.(*engine.Trap) //nolint:errorlint // a wrapped one is of a nested call, and explained already
	if !isTrap {
		return publicError(err)
	}
	e := &TrapError{Err: trap.Err, Stack: in.program.describe(trap.Frames), Truncated: trap.Truncated}
	for _, thread := range trap.Threads {
		e.Threads = append(e.Threads, ThreadStack{int(thread.ID), in.program.describe(thread.Frames), thread.Truncated})
	}
	return e
}

// describe returns the calls in frames, innermost first. A frame has several where calls were inlined.
func (p *Program) describe(frames []engine.TrapFrame) (calls []Frame) {
	for _, f := range frames {
		for _, scope := range p.debugInfo().Scopes(f.Func, f.Offset) {
			calls = append(calls, Frame{scope.Name, f.Mode, scope.File, scope.Line})
		}
	}
	return calls
}
