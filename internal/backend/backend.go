// Package backend is the boundary between the engine and whatever turns a rewritten module into machine
// code. Each subpackage is one back end, and backendtest holds the tests that all must pass.
package backend

import (
	"context"
	"errors"
	"runtime"
	"unsafe"

	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// Backend compiles modules. It is safe for concurrent use, and comparable.
type Backend interface {
	Name() string
	// NeedsGuardPages reports whether instances need Host.GuardedMemory.
	NeedsGuardPages() bool
	// TooCostly picks the functions that must be bytecode whatever the list says, so that the time to
	// compile the others is proportional to the module's size.
	TooCostly(m *wasm.Module, list []whitelist.Mode) []uint32
	// Compile rewrites and compiles the module of a plan.
	Compile(ctx context.Context, p *plan.Plan) (Code, error)
	// Load is Compile if the cache makes that quick. Otherwise it may return ErrNotCached.
	Load(p *plan.Plan) (Code, error)
}

// ErrNotCached reports that Load would have to compile.
var ErrNotCached = errors.New("the machine code is not in the cache")

type backgroundKey struct{}

// InBackground marks the context of a compile that runs beside its guest.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// IsBackground reports whether a context comes from InBackground.
func IsBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// Workers returns how many cores a compile should use. One in the background leaves one to the guest.
func Workers(ctx context.Context) int {
	if IsBackground(ctx) {
		return max(runtime.GOMAXPROCS(0)-1, 1)
	}
	return runtime.GOMAXPROCS(0)
}

// Code is a compiled module. It is safe for concurrent use.
type Code interface {
	// Module returns what was compiled.
	Module() *rewrite.Module
	// CompileLoop compiles a way into a source function at the loop with this site.
	CompileLoop(ctx context.Context, fn uint32, site int) (Loop, error)
	Instantiate(host Host) (Instance, error)
	// Close frees the machine code. No instance may be left, and no CompileLoop under way.
	Close() error
}

// Loop is what CompileLoop returns, for that Code's instances to run.
type Loop any

// Host is the engine, as compiled code sees it.
//
// Its two calls have their arguments in values, which also takes their results. A v128 fills two
// slots, and the upper half of a slot that holds 32 bits is undefined. Returning false abandons the
// frames of the newest call, which then ends with a Trap of cause ErrAbandoned.
type Host interface {
	// Import runs one of the source module's imports.
	Import(fn uint32, values []uint64) bool
	// Serve runs any other service of the rewritten module, except Fill.
	Serve(service uint32, values []uint64) bool
	// Memory returns the guest's whole memory, the null guard included. It never moves.
	Memory() []byte
	// GuardedMemory returns the address of a memory from memory.NewGuarded, or nil.
	GuardedMemory() unsafe.Pointer
	// Table returns a table's references: zero, or a source function's index plus one.
	Table(index uint32) []uint32
}

// Instance is one guest's compiled half. One goroutine uses it at a time, but a Host may call it again from
// inside a service, and a call may wait in a service while other calls begin and end.
type Instance interface {
	// Call runs a defined source function. values holds the arguments and takes the results.
	Call(fn uint32, values []uint64) *Trap
	// CallLoop runs a function from a loop's head to its end. values holds those of the loop's site, and takes the results.
	CallLoop(loop Loop, values []uint64) *Trap
	// Global returns a mutable global of the rewritten module.
	Global(slot uint32) Global
	// MemoryGrown and TableChanged follow changes to what the Host holds.
	MemoryGrown()
	TableChanged(table, start, count uint32)
	// AppendGuarded appends the guarded functions among the frames beneath the running Import or Stub
	// service, down to their call of function called, perhaps more than once. Of a deep stack it may add any that could
	// be there. It may be asked once in a service that can suspend, in a plan that may park.
	AppendGuarded(fns []uint32, called uint32) []uint32
	// Callers returns a way to the frames beneath the Import, Stub or Poll service that has just begun, in a Profiled plan.
	// It serves until that service ends. through is the loop at which their call began, or nil.
	Callers(through Loop) Callers
	// Polled follows each Poll service, and Rest says that the guest has gone to sleep. Both are chances
	// to let go of stacks.
	Polled()
	Rest()
	Close() error
}

// Callers returns at most so many frames of one call, innermost first, and whether there are more.
type Callers func(limit int) (frames []Frame, truncated bool)

// Global is a mutable global. It can be used between calls and inside services.
type Global interface {
	Get() uint64
	Set(value uint64)
}

// Trap is how a call ended, if it did not return.
type Trap struct {
	// Cause is one of package vm's traps, ErrAbandoned, or a failure of the back end.
	Cause error
	// Frames returns the call's innermost frames, innermost first, and whether there were more. It can be slow.
	Frames func() (frames []Frame, truncated bool)
}

// MaxFrames is how many frames a trap shows at most.
const MaxFrames = 64

// Frame is a frame of a source function. Offset is its instruction in the source module, or zero if unknown.
type Frame struct{ Func, Offset uint32 }

// ErrAbandoned is the Cause of a call that the Host ended.
var ErrAbandoned = errors.New("abandoned")
