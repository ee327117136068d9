package engine

import (
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/vm"
)

// State is a stopped instance in the source module's terms, without its memory's contents and its services.
type State struct {
	Pages                     uint32
	Globals                   []vm.Value
	Tables                    [][]uint32
	DroppedData, DroppedElems []bool
	Tasks                     []TaskState // oldest first
	Fibers                    []FiberState
	Serial                    uint64
	Clock, FuelUsed           int64
}

// TaskState is a call from outside the guest.
type TaskState struct {
	ID       uint64
	Kind     TaskKind
	Func     uint32
	CallerSP uint32
	MovedSP  bool
	Stack    StackState
}

// FiberState is a fiber that is not running.
type FiberState struct {
	Key, SP uint32
	Stack   StackState
}

// StackState is one stack.
type StackState struct {
	Task   uint64 // the ID of the task whose call is at its bottom, or zero
	Frames []vm.Frame
	// Pending is the call that the top frame waits in or, without frames, the one that is yet to begin.
	Pending *PendingState
	Jumps   []JumpState // by mark
}

// PendingState is a call that has not returned.
type PendingState struct {
	Func uint32
	Args []vm.Value
	Wait host.Wait
}

// JumpState holds where one frame has called setjmp.
type JumpState struct {
	Serial  uint64
	Targets []JumpTargetState
}

// JumpTargetState is a frame as it was at a setjmp.
type JumpTargetState struct {
	Buffer, SP uint32
	Frame      vm.Frame
}

// Stacks yields the stacks of all tasks and fibers.
func (s *State) Stacks(yield func(*StackState) bool) {
	for i := range s.Tasks {
		if !yield(&s.Tasks[i].Stack) {
			return
		}
	}
	for i := range s.Fibers {
		if !yield(&s.Fibers[i].Stack) {
			return
		}
	}
}
