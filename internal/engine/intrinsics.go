package engine

import (
	"errors"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

// intrinsic is an import that works on stacks, and so is the engine's own.
type intrinsic uint8

const (
	notIntrinsic intrinsic = iota
	setjmp
	longjmp
	fiberInit
	fiberSwap
	fiberDrop
	fiberOverflow
	copyLocals
	reportUncaught
	// These two are left over from lowering, and only a pointer can lead to them.
	setJump
	longJump
	futexWake
	// The rest need threads to have begun.
	futexWait
	spawnThread
	exitThread
	cancelThread
	addThreadWord
)

func (kind intrinsic) usesThreads() bool { return kind >= futexWait }

var intrinsics = [...]host.Func{
	setjmp:    {Import: wasm.Import{Module: "emterp", Name: "setjmp"}, Type: host.Signature("i>i")},
	longjmp:   {Import: wasm.Import{Module: "emterp", Name: "longjmp"}, Type: host.Signature("ii>")},
	fiberInit: {Import: wasm.Import{Module: "emterp", Name: "fiber_init"}, Type: host.Signature("iiii>")},
	fiberSwap: {Import: wasm.Import{Module: "emterp", Name: "fiber_swap"}, Type: host.Signature("ii>"), Suspends: true},
	fiberDrop: {Import: wasm.Import{Module: "emterp", Name: "fiber_drop"}, Type: host.Signature("i>")},

	fiberOverflow:  {Import: wasm.Import{Module: "emterp", Name: "fiber_overflow"}},
	copyLocals:     {Import: lowering.CopyLocals, Type: host.Signature("ii>i")},
	reportUncaught: {Import: wasm.Import{Module: "emterp", Name: "uncaught"}, Type: host.Signature("iiii>")},
	setJump:        {Import: lowering.SetJump, Type: host.Signature("i>i")},
	longJump:       {Import: lowering.LongJump, Type: host.Signature("ii>")},

	futexWake:     {Import: lowering.FutexWake, Type: host.Signature("ii>i")},
	futexWait:     {Import: lowering.FutexWait, Type: host.Signature("illi>i"), Suspends: true, Call: awaitDeadline},
	spawnThread:   {Import: wasm.Import{Module: "wasi", Name: "thread-spawn"}, Type: host.Signature("i>i"), Suspends: true},
	exitThread:    {Import: wasm.Import{Module: "emterp", Name: "thread_exit"}, Suspends: true},
	cancelThread:  {Import: wasm.Import{Module: "emterp", Name: "thread_cancel"}, Type: host.Signature("ii>"), Suspends: true},
	addThreadWord: {Import: wasm.Import{Module: "emterp", Name: "thread_word"}, Type: host.Signature("i>"), Suspends: true},
}

// Intrinsics describes the imports that the engine provides itself. Only one with a Call needs a Binding.
func Intrinsics() []host.Func { return intrinsics[setjmp:] }

func intrinsicOf(m *wasm.Module, fn uint32) intrinsic {
	for kind := setjmp; int(kind) < len(intrinsics); kind++ {
		if f := &intrinsics[kind]; f.Import == *m.Funcs[fn].Import && f.Type.Equal(*m.FuncType(fn)) {
			return kind
		}
	}
	return notIntrinsic
}

var (
	errNotCallable = errors.New("this import can be called only by the guest's own code")
	errPinned      = errors.New("a fiber switch under frames that can neither be saved nor parked: is the blacklist right?")
)

func (sc *scheduler) callIntrinsic(s *stack, kind intrinsic, fn uint32, values []uint64) step {
	sc.meter.expireIfStopWanted() // most of them take time that depends on the stack
	switch kind {
	case longjmp:
		return sc.longjmp(s, uint32(values[0]), uint32(values[1]))
	case fiberInit:
		return sc.initFiber(uint32(values[0]), uint32(values[1]), values[2:3], uint32(values[3]))
	case fiberDrop:
		sc.dropFiber(uint32(values[0]))
		return step{}
	case fiberOverflow:
		return sc.trap(errFiberOverflow)
	case reportUncaught:
		return sc.reportUncaught(uint32(values[0]), uint32(values[1]), uint32(values[2]), uint32(values[3]))
	case futexWake:
		values[0] = sc.wakeFutex(uint32(values[0]), uint32(values[1]))
		return step{}
	case setJump:
		return sc.trap(errIndirectSetjmp)
	case longJump:
		return sc.trap(errNotCallable)
	case setjmp:
		// Its callers start in the VM, so the only compiled one is a loop, which now unwinds.
		if len(s.levels) == 0 || s.topLevel().depth < s.machine.Depth() {
			return sc.setjmp(s, uint32(values[0]))
		}
		if s.topLevel().loop == nil || sc.Program.Module.Referable(fn) {
			return sc.trap(errIndirectSetjmp)
		}
	}
	s.pending.wait = host.Wait{}
	sc.setPending(s, fn, values)
	if kind == setjmp || sc.globals.guardCount() == 0 {
		return step{kind: waits}
	}
	if s.worker == nil {
		return sc.trap(errPinned)
	}
	if result := sc.noteUnlisted(s); result.kind == failed {
		return result
	}
	return sc.park(s, values)
}

// serveIntrinsic finishes an intrinsic that needed its caller's frames on the VM's stack first.
func (sc *scheduler) serveIntrinsic(s *stack) step {
	p := &s.pending
	kind := sc.Program.intrinsics[p.fn]
	if kind.usesThreads() {
		if err := sc.beginThreads(); err != nil {
			return sc.failInImport(s, sc.trap(err))
		}
	}
	switch kind {
	case futexWait:
		return sc.waitOnFutex(s)
	case spawnThread:
		return sc.spawn(s)
	case exitThread:
		return sc.exitThread(s)
	case cancelThread:
		return sc.cancelThread(s)
	case addThreadWord:
		return sc.addThreadWord(s)
	case fiberSwap:
		if p.wait.Retry { // another fiber has switched back to this one
			return sc.deliver(s)
		}
		p.wait.Retry = true
		sc.recordSuspension(s)
		// Each switch may begin a new slice, so none need ever end.
		return sc.stopOr(sc.swapFibers(s, uint32(p.values[0]), uint32(p.values[1])))
	case setjmp:
		return sc.finishSetjmp(s)
	case copyLocals:
		return sc.copyLocals(s)
	}
	return sc.trap(errNotCallable)
}
