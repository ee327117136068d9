// Package proc defines all that the debugger and the memory checker can see of a running guest.
// They use the engine's plain data types, but never its Instance or its Program.
package proc

import (
	"context"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// Process is one guest. Only one goroutine may use it at a time.
type Process interface {
	Program
	View
	Control
}

// Program is what never changes about a process.
type Program interface {
	Module() *wasm.Module
	Graph() *callgraph.Graph
	// StackPointer returns the global that holds the C stack's pointer, if there is one.
	StackPointer() (global uint32, ok bool)
	// Mode says how a function runs without a debugger.
	Mode(fn uint32) whitelist.Mode
	// MemoryLimit is the size in bytes that the memory can grow to.
	MemoryLimit() int
}

// View looks at a process that is stopped, or is in a hook or an import.
type View interface {
	// Memory returns the guest's memory in place, and Store its globals and its shadow memory.
	Memory() []byte
	Store() *vm.Store
	// Image returns the bytecode that runs now.
	Image() *vm.Image
	// Machine returns the stack of the newest task, or nil. It is valid until the code is switched or the process rewound.
	Machine() *vm.Machine

	// Depth counts the interpreted frames of all tasks, and FrameAt returns the one at a depth from 1 to Depth.
	Depth() int
	FrameAt(depth int) engine.LiveFrame
	// Offset returns the source instruction of a frame: its call, or else the one that runs next.
	Offset(f engine.LiveFrame) uint32
	// InFiber reports whether the newest task runs on a fiber's stack.
	InFiber() bool
	// Accessing returns the instruction that the OnAccess hook is asked about, and the fuel used before it.
	Accessing() (fn, offset uint32, fuel int64)
	// Pending returns the call that the newest task waits in, or has yet to begin.
	Pending() (fn uint32, ok bool)
	// Waiting returns the wait in progress, if there is one.
	Waiting() (engine.Wait, bool)

	// Threads is empty unless IsThreaded. ViewThread picks the thread that Depth, FrameAt, InFiber and Global show, until the process moves.
	Threads() []engine.Thread
	IsThreaded() bool
	HasThread(id uint32) bool
	ViewThread(id uint32)
	ViewedThread() uint32
	Global(index uint32) uint64

	// FuelUsed is the process's clock, and Fuel what it may still use.
	FuelUsed() int64
	Fuel() int64
}

// Import carries out a call of an imported function.
type Import func(c *host.Call) host.Status

// Control moves a process forwards and backwards.
type Control interface {
	// Run continues the process until a hook stops it, its fuel or its call ends, or ctx does.
	Run(ctx context.Context) (engine.Outcome, error)
	SetFuel(fuel int64)

	// Intercept installs the hooks that see stops and memory accesses.
	Intercept(hooks engine.Hooks)
	// InterceptImports sends each call of an import to handle, which may pass it on to live.
	InterceptImports(handle func(fn uint32, live Import, c *host.Call) host.Status)

	// UseBytecode runs every function on the VM from now on, in image or, if that is nil, without stops.
	UseBytecode(image *vm.Image) error
	// UseCompiledCode runs each function in its Mode from now on, apart from those that have stops, which are
	// offsets by function. It reports false, and changes nothing, while that code is not ready.
	UseCompiledCode(stops map[uint32][]uint32) (bool, error)
	// Release frees the code that was made for stops. It follows the closing of the guest.
	Release() error

	// State describes the process, without its memory's contents and its services.
	State() (*state.Instance, error)
	// Rewind returns the process to a state of its own, even after a trap. The caller restores the memory's contents.
	Rewind(saved *state.Instance) error
}
