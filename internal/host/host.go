// Package host is the contract between the engine and everything a guest can observe. Its
// subpackages implement the built-in imports against it; none of them knows how guest code runs.
//
// An import never blocks. It reports Blocked, and the engine calls it again with the same arguments
// and the same Wait once Wait.Until has passed or the Env has been woken. A waiting guest is
// therefore only data, and a restored one issues its read or download again.
package host

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/wasm"
)

// Service is one instance's state of one family of imports. Only the goroutine that runs the guest
// calls it. Until the guest uses it, it should cost next to nothing: programs have many instances.
type Service interface {
	// Save returns the whole state, or nil if there is none, in a form that another process and
	// architecture can restore. The parts are valid until the service is next used.
	Save() (record.Parts, error)
	// Restore replaces a new service's state. The data is untrusted. It never changes afterwards, so
	// the service may keep reading it in place, as may the services of other forks.
	Restore(data []byte) error
	// Close releases descriptors and ends background work.
	Close() error
}

// Func is a built-in import.
type Func struct {
	wasm.Import
	Type wasm.FuncType
	// Suspends marks the imports that can wait or run callbacks.
	Suspends bool
	// Call receives the Service of the package that declares the Func.
	Call func(Service, *Call) Status
}

// Status is how one attempt at an import ended.
type Status uint8

// The ends of an attempt.
const (
	// Done: the results are in Call.Stack.
	Done Status = iota
	// Blocked: try again later. Call.Stack still holds the arguments.
	Blocked
	// CallBack: run Call.Callback to its end, then try again. Call.Stack still holds the arguments.
	CallBack
	// Exited: the program ends with Call.ExitCode.
	Exited
	// Trapped: the call ends with Call.Err.
	Trapped
)

// Call is one attempt at an import. It is valid only until the import returns.
type Call struct {
	// Context is that of the Go call that runs the guest. Background work must not depend on it.
	Context context.Context
	// Stack holds the arguments and receives the results. An i32's upper bits are undefined.
	Stack []uint64
	// Wait is zero at the first attempt, and keeps what the import stores in it until the last.
	Wait     *Wait
	Callback Callback
	ExitCode uint32
	Err      error
	// Dozes may be set after Block. It promises that attempts fail and have no effect until Wait.Until or Env.Wake.
	Dozes bool

	// Env is the instance's.
	Env *Env
	// Memory is set by the engine. Imports go through Read and Write, so that a journal is complete.
	Memory []byte
	// NullGuard is the number of bytes at the start of Memory that the guest may not use.
	NullGuard uint32
	// Journal, if not nil, receives every range handed out by Write.
	Journal *[]Range
}

// Wait is the state of an import between attempts.
type Wait = state.Wait

// WaitKind says what a blocked import waits for.
type WaitKind = state.WaitKind

// The kinds of waits, and the deadline of one that only Env.Wake can end.
const (
	Sleep    = state.Sleep
	Input    = state.Input
	Transfer = state.Transfer
	Output   = state.Output
	Forever  = state.Forever
)

// Callback is a guest function pointer, of Params i32 parameters and no result, with its arguments.
type Callback struct {
	Pointer uint32
	Params  int
	Args    [4]uint32
}

// Range is a span of guest memory.
type Range struct{ Start, Length uint32 }

// ErrFault is the trap for a pointer outside guest memory, in imports that have no error code for it.
var ErrFault = errors.New("out of bounds memory access")

// U32 returns argument i.
func (c *Call) U32(i int) uint32 { return uint32(c.Stack[i]) }

// Return completes the call with one result.
func (c *Call) Return(result uint64) Status {
	c.Stack[0] = result
	return Done
}

// Block reports that the import must be tried again at until, or when the Env is woken.
func (c *Call) Block(kind WaitKind, until int64) Status {
	c.Wait.Kind, c.Wait.Until, c.Dozes = kind, until, false
	return Blocked
}

// Trap ends the guest's call with err.
func (c *Call) Trap(err error) Status {
	c.Err = err
	return Trapped
}

// Read returns guest memory for reading, in place.
func (c *Call) Read(start, length uint32) ([]byte, bool) {
	end := uint64(start) + uint64(length)
	if end > uint64(len(c.Memory)) || start < c.NullGuard && length > 0 {
		return nil, false
	}
	return c.Memory[start:end:end], true
}

// Write returns guest memory for writing, in place.
func (c *Call) Write(start, length uint32) ([]byte, bool) {
	data, ok := c.Read(start, length)
	if ok && c.Journal != nil {
		*c.Journal = append(*c.Journal, Range{start, length})
	}
	return data, ok
}

// PutU32 stores a number in guest memory.
func (c *Call) PutU32(address, value uint32) bool {
	data, ok := c.Write(address, 4)
	if ok {
		binary.LittleEndian.PutUint32(data, value)
	}
	return ok
}

// PutU64 stores a number in guest memory.
func (c *Call) PutU64(address uint32, value uint64) bool {
	data, ok := c.Write(address, 8)
	if ok {
		binary.LittleEndian.PutUint64(data, value)
	}
	return ok
}
