// Package state is the schema of a stopped instance, in the source module's terms. It knows nothing of
// how a guest runs, so the engine, the stored formats and the debugger all share it.
package state

import (
	"github.com/emterp/emterp/wasmtype"
)

// Instance is a stopped instance in the source module's terms, without its memory's contents and its services.
type Instance struct {
	Pages                     uint32
	Globals                   []Value
	Tables                    [][]uint32
	DroppedData, DroppedElems []bool
	Tasks                     []Task // oldest first
	Fibers                    []Fiber
	// Threads is nil until the guest has used any. Globals and Tasks are then those of the running one.
	Threads         *Threads
	Serial          uint64
	Clock, FuelUsed int64
}

// Task is a call from outside the guest.
type Task struct {
	ID       uint64
	Kind     TaskKind
	Func     uint32
	CallerSP uint32
	MovedSP  bool
	// Registers holds, in a lowered module, those of the call beneath.
	Registers []Value
	Stack     Stack
}

// TaskKind says who wants a task's result.
type TaskKind uint8

// The kinds of tasks.
const (
	// Root is a call from Go.
	Root TaskKind = iota
	// Prelude is the module's start function or its _initialize.
	Prelude
	// Callback was asked for by the import that the task beneath waits in.
	Callback
	// ThreadStart is the function of a thread.
	ThreadStart
	// TaskKinds is how many kinds there are.
	TaskKinds
)

// Fiber is a fiber that is not running.
type Fiber struct {
	Key, SP uint32
	Stack   Stack
}

// Stack is one stack.
type Stack struct {
	Task   uint64 // the ID of the task whose call is at its bottom, or zero
	Frames []Frame
	// Pending is the call that the top frame waits in or, without frames, the one that is yet to begin.
	Pending *Pending
	Jumps   []Jump // by mark
}

// Value is a typed value.
type Value = wasmtype.Value

// Frame is a frame in the source module's terms.
type Frame = wasmtype.Frame

// Pending is a call that has not returned.
type Pending struct {
	Func uint32
	Args []Value
	Wait Wait
}

// Jump holds where one frame has called setjmp.
type Jump struct {
	Serial  uint64
	Targets []JumpTarget
}

// JumpTarget is a frame as it was at a setjmp.
type JumpTarget struct {
	Buffer, SP uint32
	Frame      Frame
}

// Stacks yields the stacks of all tasks, threads and fibers.
func (s *Instance) Stacks(yield func(*Stack) bool) {
	for i := range s.Tasks {
		if !yield(&s.Tasks[i].Stack) {
			return
		}
	}
	if s.Threads != nil {
		for _, t := range s.Threads.All {
			for i := range t.Tasks {
				if !yield(&t.Tasks[i].Stack) {
					return
				}
			}
		}
	}
	for i := range s.Fibers {
		if !yield(&s.Fibers[i].Stack) {
			return
		}
	}
}
