package engine

import (
	"fmt"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// ExitError reports that the guest ended its process.
type ExitError struct{ Code uint32 }

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

func (sc *scheduler) prepareCall(s *stack, values []uint64) *host.Call {
	c := &s.call
	c.Context, c.Stack, c.Memory = sc.meter.ctx, values, sc.store.Memory
	return c
}

func (sc *scheduler) attempt(s *stack, fn uint32, values []uint64) host.Status {
	var status host.Status
	if b, call := &sc.Bindings[fn], sc.prepareCall(s, values); sc.sampler == nil {
		status = b.Call(b.Service, call)
	} else {
		status = sc.sampler.runImport(s, fn, call)
	}
	s.pending.wait.Retry = true
	if status == host.Blocked {
		sc.Env.BeginWait(&s.pending.wait)
	} else {
		sc.Env.EndWait()
	}
	return status
}

// callImport calls an import from either engine. It reports proceeds with the results in values;
// with waits the call has become the stack's pending one.
func (sc *scheduler) callImport(s *stack, fn uint32, values []uint64) step {
	if kind := sc.Program.intrinsics[fn]; kind != notIntrinsic {
		return sc.callIntrinsic(s, kind, fn, values)
	}
	s.pending.wait = host.Wait{}
	return sc.afterFirstAttempt(s, fn, values, sc.attempt(s, fn, values))
}

func (sc *scheduler) afterFirstAttempt(s *stack, fn uint32, values []uint64, status host.Status) step {
	s.pending.wait.Retry = true
	switch status {
	case host.Done:
		sc.meter.expireIfStopWanted()
		return step{}
	case host.Exited, host.Trapped:
		return sc.endOfImport(s, status)
	case host.Blocked:
		sc.Env.BeginWait(&s.pending.wait)
		sc.countSuspension(s)
	}
	compiled := len(s.levels) > 0
	unlisted := compiled && sc.globals.guardCount() > 0
	if compiled && !sc.crossings.build.Imports[fn].Suspends || unlisted && s.worker == nil {
		return sc.waitInPlace(s, fn, values, status)
	}
	if unlisted {
		if result := sc.noteUnlisted(s); result.kind == failed {
			return result
		}
	}
	// Waiting here saves unwinding, or a new worker, unless someone wants the state.
	stays := !sc.Program.Suspends[fn] || sc.blocking && sc.config.Trace == nil
	for (compiled || s.worker != nil) && status == host.Blocked && stays && sc.threads == nil {
		if _, wanted := sc.meter.stopWanted(); wanted {
			break
		}
		sc.await(&s.pending.wait)
		status = sc.attempt(s, fn, values)
		if status == host.Done {
			return step{}
		}
	}
	sc.setPending(s, fn, values)
	s.pending.status, s.pending.fresh = status, true
	if unlisted {
		return sc.park(s, values)
	}
	return step{kind: waits}
}

// waitInPlace finishes an import under frames that can neither unwind nor park.
func (sc *scheduler) waitInPlace(s *stack, fn uint32, values []uint64, status host.Status) step {
	for ; status != host.Done; status = sc.attempt(s, fn, values) {
		switch status {
		case host.Blocked:
			sc.await(&s.pending.wait)
		case host.CallBack:
			if result := sc.pushCallback(s); result.kind == failed {
				return result
			}
			if err := sc.driveToEnd(len(sc.tasks) - 1); err != nil {
				return failure(err)
			}
		default:
			return sc.endOfImport(s, status)
		}
		if err := sc.meter.ctx.Err(); err != nil {
			return failure(err)
		}
	}
	return step{}
}

// serve carries a stack's pending import forward. It reports proceeds once the import is done.
func (sc *scheduler) serve(s *stack, maySkipTime bool) step {
	p := &s.pending
	switch {
	case !p.active && sc.meter.left() < 0:
		return stop(OutOfFuel)
	case !p.active || !sc.Program.isImport(p.fn):
		return step{}
	case sc.Program.intrinsics[p.fn] != notIntrinsic:
		return sc.serveIntrinsic(s)
	}
	isNew := p.fresh
	if !p.fresh {
		isNew = sc.attemptPending(s, maySkipTime)
	}
	p.fresh = false
	switch p.status {
	case host.Done:
		return sc.deliver(s)
	case host.CallBack:
		return sc.stopOr(sc.pushCallback(s))
	case host.Blocked:
		if isNew {
			sc.recordSuspension(s)
			sc.noteUnlistedInVM(s)
		}
		if sc.switchesAt(&p.wait) {
			return sc.waitInImport(s)
		}
		result := sc.stopOr(step{kind: waits})
		if result.kind == waits && !sc.blocking {
			return stop(Suspended)
		}
		if result.kind == waits {
			sc.await(&p.wait)
		}
		return result
	}
	return sc.failInImport(s, sc.endOfImport(s, p.status))
}

// attemptPending asks the pending import again, and reports whether a new suspension has begun.
func (sc *scheduler) attemptPending(s *stack, maySkipTime bool) bool {
	p := &s.pending
	first, before := !p.wait.Retry, p.status
	p.status = sc.attempt(s, p.fn, p.values)
	if p.status == host.Blocked && !first && maySkipTime && sc.threads == nil && sc.skipTime(&p.wait) {
		p.status = sc.attempt(s, p.fn, p.values)
	}
	isNew := p.status == host.Blocked && (first || before == host.CallBack)
	if isNew {
		sc.countSuspension(s)
	}
	return isNew
}

// stopOr turns waits into a stop, if one is wanted.
func (sc *scheduler) stopOr(result step) step {
	if reason, wanted := sc.meter.stopWanted(); wanted && result.kind == waits {
		return stop(reason)
	}
	return result
}

// deliver hands a finished import's results to its caller.
func (sc *scheduler) deliver(s *stack) step {
	p := &s.pending
	p.active = false
	if s.worker != nil {
		return step{} // the parked goroutine takes them
	}
	return sc.setResults(s, p.values[:sc.Program.shape(p.fn).results])
}

func (sc *scheduler) endOfImport(s *stack, status host.Status) step {
	if status == host.Exited {
		return failure(&ExitError{s.call.ExitCode})
	}
	return sc.trap(s.call.Err)
}

// failInImport gives a failure the frames of a stack that waits in an import.
func (sc *scheduler) failInImport(s *stack, result step) step {
	addFrame(result.err, TrapFrame{Func: s.pending.fn})
	if s.worker != nil {
		return sc.unpark(s, result) // a parked stack shows its frames by failing through them
	}
	sc.crossings.addInterpretedFrames(result.err, s.machine, true)
	return result
}

var callbackParams = []wasm.ValType{wasm.I32, wasm.I32, wasm.I32, wasm.I32}

func (sc *scheduler) pushCallback(s *stack) step {
	request := &s.call.Callback
	fn, err := sc.Resolve(request.Pointer, &wasm.FuncType{Params: callbackParams[:request.Params]})
	if err == nil && len(sc.tasks) >= state.MaxTasks {
		err = vm.ErrStackExhausted
	}
	if err != nil {
		return sc.trap(fmt.Errorf("callback: %w", err))
	}
	var args [len(request.Args)]uint64
	for i, arg := range request.Args {
		args[i] = uint64(arg)
	}
	sc.pushTask(state.Callback, fn, args[:])
	return step{kind: waits}
}

func (sc *scheduler) countSuspension(s *stack) {
	if s.pending.wait.Kind == host.Output {
		return
	}
	sc.Stats.Suspensions++
	if sc.Stats.Suspensions == sc.config.StopAfter {
		sc.meter.pause.Store(true)
	}
}

// recordSuspension needs no compiled frames: a traced guest always unwinds.
func (sc *scheduler) recordSuspension(s *stack) {
	if sc.config.Trace == nil || s.pending.wait.Kind == host.Output {
		return
	}
	sc.frames = append(s.machine.AppendFuncs(sc.frames[:0]), s.pending.fn)
	sc.config.Trace.Suspension(sc.frames[1:]) // without the barrier
}
