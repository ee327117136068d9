package engine

import (
	"errors"
	"fmt"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// MaxFibers bounds the stopped fibers of an instance.
const MaxFibers = 1 << 18

var (
	errNoFiber       = errors.New("switch to a fiber that is running, was dropped or was never made")
	errManyFibers    = fmt.Errorf("too many fibers: the limits are %d, and the memory for stacks", MaxFibers)
	errFiberOverflow = errors.New("a fiber or coroutine has overflowed its C stack: give it a larger one")
	errNotCallable   = errors.New("this import can be called only by the guest's own code")
	errPinned        = errors.New("a fiber switch under frames that can neither be saved nor parked: is the blacklist right?")
)

func (in *Instance) callIntrinsic(s *stack, kind intrinsic, fn uint32, values []uint64) step {
	in.notice() // most of them take time that depends on the stack
	switch kind {
	case longjmp:
		return in.longjmp(s, uint32(values[0]), uint32(values[1]))
	case fiberInit:
		return in.initFiber(uint32(values[0]), uint32(values[1]), values[2:3], uint32(values[3]))
	case fiberDrop:
		in.dropFiber(uint32(values[0]))
		return proceeds
	case fiberOverflow:
		return in.trap(errFiberOverflow)
	case setjmp:
		// Its callers start in the VM, so the only compiled one is a loop's copy, which now unwinds.
		if m := s.machine; len(s.levels) == 0 || s.levels[len(s.levels)-1].depth < m.Depth() {
			return in.setjmp(s, uint32(values[0]))
		}
		if !s.levels[len(s.levels)-1].isCopy || in.Program.Module.Referable(fn) {
			return in.trap(errIndirectSetjmp)
		}
	}
	s.pending.wait = host.Wait{}
	in.setPending(s, fn, values)
	if kind == setjmp || in.guards() == 0 {
		return waits
	}
	if s.worker == nil {
		return in.trap(errPinned)
	}
	if in.noteUnlisted(s) == failed {
		return failed
	}
	return in.park(s, values)
}

// servePendingIntrinsic finishes an intrinsic that needed its caller's frames on the VM's stack first.
func (in *Instance) servePendingIntrinsic(s *stack) step {
	p := &s.pending
	switch in.Program.intrinsics[p.fn] {
	case fiberSwap:
		if p.wait.Retry { // another fiber has switched back to this one
			return in.deliver(s)
		}
		if p.wait.Retry = true; in.config.Trace != nil {
			in.recordSuspension(s)
		}
		result := in.swapFibers(s, uint32(p.values[0]), uint32(p.values[1]))
		if reason, wanted := in.stopWanted(); wanted && result == waits {
			return in.halt(reason) // each switch may begin a new slice, so none need ever end
		}
		return result
	case setjmp:
		p.active = false
		return in.setjmp(s, uint32(p.values[0]))
	}
	return in.trap(errNotCallable)
}

var fiberEntry = wasm.FuncType{Params: []wasm.ValType{wasm.I32}}

func (in *Instance) initFiber(key, pointer uint32, args []uint64, sp uint32) step {
	fn, err := in.Resolve(pointer, &fiberEntry)
	if err != nil {
		return in.trap(fmt.Errorf("fiber entry: %w", err))
	}
	fiber := in.newStack(fn, args)
	fiber.sp = sp
	return in.storeFiber(key, fiber)
}

func (in *Instance) storeFiber(key uint32, fiber *stack) step {
	if in.dropFiber(key); len(in.fibers) >= MaxFibers || in.store.StackRoom < 0 {
		in.releaseStack(fiber)
		return in.trap(errManyFibers)
	}
	if in.fibers == nil {
		in.fibers = map[uint32]*stack{}
	}
	in.fibers[key] = fiber
	return proceeds
}

func (in *Instance) dropFiber(key uint32) {
	if fiber := in.fibers[key]; fiber != nil {
		delete(in.fibers, key)
		in.releaseStack(fiber)
	}
}

// swapFibers makes another stack the task's.
func (in *Instance) swapFibers(s *stack, from, to uint32) step {
	if from == to {
		return in.deliver(s)
	}
	next := in.fibers[to]
	if next == nil {
		in.trap(errNoFiber)
		in.traceStopped(s, s.pending.fn)
		return failed
	}
	delete(in.fibers, to)
	in.globalsToGo()
	s.sp = in.stackPointer()
	in.tasks[len(in.tasks)-1].stack = next
	in.setStackPointer(next.sp)
	if in.storeFiber(from, s) == failed {
		return failed
	}
	return waits
}
