package engine

import (
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/vm"
)

// stack is a VM stack with what hangs on it: a task's or a fiber's.
//
// A stack that is neither running nor parked has no levels and no barrier above its first. Its
// pending call is active exactly if its top frame is in a call, or it has no frames yet.
type stack struct {
	machine *vm.Machine
	task    uint64 // whose call is at its bottom; zero in a fiber
	sp      uint32 // of a fiber that is not running

	// pending is the call that the top frame waits in, or that is yet to begin.
	pending pending
	call    host.Call
	jumps   []jumpFrame

	levels []level // its calls into compiled code, outermost first
	worker *worker
}

type pending struct {
	active bool
	// status is what the import last said, if fresh; otherwise it must be asked again.
	status host.Status
	fresh  bool
	fn     uint32
	values []uint64 // arguments, with room for the results
	wait   host.Wait
}

func (g *guest) newStack(image *vm.Image) *stack {
	s := &stack{machine: vm.NewMachine(image, g.store)}
	s.call.Env, s.call.Wait, s.call.NullGuard = g.Env, &s.pending.wait, g.Program.Module.NullGuard
	return s
}

func (g *guest) setPending(s *stack, fn uint32, args []uint64) {
	p, shape := &s.pending, g.Program.shape(fn)
	p.active, p.fresh, p.fn = true, false, fn
	p.values = slices.Grow(p.values[:0], shape.room())[:shape.room()]
	copy(p.values, args[:shape.params])
}

// setResults completes the call that the top frame is in.
func (g *guest) setResults(s *stack, results []uint64) step {
	if len(results) > 0 {
		if err := s.machine.Reserve(len(results)); err != nil {
			return g.trap(err)
		}
		copy(s.machine.Results(), results)
	}
	return step{}
}

func (s *stack) topLevel() *level { return &s.levels[len(s.levels)-1] }
