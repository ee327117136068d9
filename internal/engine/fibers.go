package engine

import (
	"errors"
	"fmt"

	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/wasm"
)

var (
	errNoFiber       = errors.New("switch to a fiber that is running, was dropped or was never made")
	errManyFibers    = fmt.Errorf("too many fibers: the limits are %d, and the memory for stacks", state.MaxFibers)
	errFiberOverflow = errors.New("a thread, fiber or coroutine has overflowed its C stack: give it a larger one")
)

var fiberEntry = wasm.FuncType{Params: []wasm.ValType{wasm.I32}}

func (sc *scheduler) initFiber(key, pointer uint32, args []uint64, sp uint32) step {
	fn, err := sc.Resolve(pointer, &fiberEntry)
	if err != nil {
		return sc.trap(fmt.Errorf("fiber entry: %w", err))
	}
	fiber := sc.stackFor(fn, args)
	fiber.sp = sp
	return sc.storeFiber(key, fiber)
}

func (sc *scheduler) storeFiber(key uint32, fiber *stack) step {
	sc.dropFiber(key)
	if len(sc.fibers) >= state.MaxFibers || sc.store.StackRoom < 0 {
		sc.release(fiber)
		return sc.trap(errManyFibers)
	}
	if sc.fibers == nil {
		sc.fibers = map[uint32]*stack{}
	}
	sc.fibers[key] = fiber
	return step{}
}

func (sc *scheduler) dropFiber(key uint32) {
	if fiber := sc.fibers[key]; fiber != nil {
		delete(sc.fibers, key)
		sc.release(fiber)
	}
}

// swapFibers makes another stack the task's.
func (sc *scheduler) swapFibers(s *stack, from, to uint32) step {
	if from == to {
		return sc.deliver(s)
	}
	next := sc.fibers[to]
	if next == nil {
		return sc.failInImport(s, sc.trap(errNoFiber))
	}
	delete(sc.fibers, to)
	s.sp = sc.stackPointer()
	sc.newest().stack = next
	sc.setStackPointer(next.sp)
	if result := sc.storeFiber(from, s); result.kind == failed {
		return result
	}
	return step{kind: waits}
}
