package engine

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/emterp/emterp/internal/host"
)

// ExitError reports that the guest ended its process.
type ExitError struct{ Code uint32 }

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

func (in *Instance) attempt(s *stack, fn uint32, values []uint64) host.Status {
	b := &in.Bindings[fn]
	status := b.Call(b.Service, in.prepareCall(s, values))
	s.pending.wait.Retry = true
	if status == host.Blocked {
		in.Env.BeginWait(&s.pending.wait)
	} else {
		in.Env.EndWait()
	}
	return status
}

func (in *Instance) prepareCall(s *stack, values []uint64) *host.Call {
	c := &s.call
	c.Context, c.Stack, c.Memory = in.ctx, values, in.store.Memory
	return c
}

// importService is callImport for compiled code, with the usual case spelled out: a call costs little more than wazero's own.
// So it also does the work of withCleanResults, if the one result is narrow.
type importService struct {
	fn     uint32
	narrow bool
}

func (service *importService) Call(ctx context.Context, values []uint64) {
	in := instanceOf(ctx)
	s, b := in.stack, &in.Bindings[service.fn]
	s.pending.wait = host.Wait{}
	status := b.Call(b.Service, in.prepareCall(s, values))
	if status != host.Done || !in.compiled.ownsGlobals || in.pause.Load() || in.ctx.Err() != nil {
		in.returnToCompiled(in.afterFirstAttempt(s, service.fn, values, status))
	}
	if service.narrow {
		values[0] &= math.MaxUint32
	}
}

// callImport calls an import from either engine. It reports proceeds with the results in values;
// with waits the call has become the stack's pending one.
func (in *Instance) callImport(s *stack, fn uint32, values []uint64) step {
	if kind := in.Program.intrinsics[fn]; kind != notIntrinsic {
		return in.callIntrinsic(s, kind, fn, values)
	}
	s.pending.wait = host.Wait{}
	return in.afterFirstAttempt(s, fn, values, in.attempt(s, fn, values))
}

func (in *Instance) afterFirstAttempt(s *stack, fn uint32, values []uint64, status host.Status) step {
	switch s.pending.wait.Retry = true; status {
	case host.Done:
		in.notice()
		return proceeds
	case host.Exited, host.Trapped:
		return in.endOfImport(s, status)
	case host.Blocked:
		in.Env.BeginWait(&s.pending.wait)
		in.countSuspension(s)
	}
	compiled := len(s.levels) > 0
	unlisted := compiled && in.guards() > 0
	if !in.build.Suspends[fn] && compiled || unlisted && s.worker == nil {
		return in.waitInPlace(s, fn, values, status)
	}
	if unlisted && in.noteUnlisted(s) == failed {
		return failed
	}
	// Waiting here saves unwinding, or a new worker, unless someone wants the state.
	stays := !in.Program.Suspends[fn] || in.blocking && in.config.Trace == nil
	for (compiled || s.worker != nil) && status == host.Blocked && stays {
		if _, wanted := in.stopWanted(); wanted {
			break
		}
		in.await(&s.pending.wait)
		if status = in.attempt(s, fn, values); status == host.Done {
			return proceeds
		}
	}
	in.setPending(s, fn, values)
	s.pending.status, s.pending.fresh = status, true
	if unlisted {
		return in.park(s, values)
	}
	return waits
}

// waitInPlace finishes an import under frames that can neither unwind nor park.
func (in *Instance) waitInPlace(s *stack, fn uint32, values []uint64, status host.Status) step {
	for ; status != host.Done; status = in.attempt(s, fn, values) {
		switch status {
		case host.Blocked:
			in.await(&s.pending.wait)
		case host.CallBack:
			if in.runCallbackInPlace(s) == failed {
				return failed
			}
		default:
			return in.endOfImport(s, status)
		}
		if err := in.ctx.Err(); err != nil {
			return in.fail(err)
		}
	}
	return proceeds
}

func (in *Instance) runCallbackInPlace(s *stack) step {
	blocking, pinned := in.blocking, in.meter.pinned
	in.blocking, in.meter.pinned = true, true
	defer func() { in.blocking, in.meter.pinned = blocking, pinned }()
	if in.pushCallback(s) == failed {
		return failed
	}
	if err := in.driveToEnd(len(in.tasks) - 1); err != nil {
		return in.fail(err)
	}
	return proceeds
}

func (in *Instance) endOfImport(s *stack, status host.Status) step {
	if status == host.Exited {
		return in.fail(&ExitError{s.call.ExitCode})
	}
	return in.trap(s.call.Err)
}

func (in *Instance) countSuspension(s *stack) {
	if s.pending.wait.Kind == host.Output {
		return
	}
	if in.Stats.Suspensions++; in.Stats.Suspensions == in.config.StopAfter {
		in.pause.Store(true)
	}
}

// recordSuspension needs no compiled frames: a traced guest always unwinds.
func (in *Instance) recordSuspension(s *stack) {
	if s.pending.wait.Kind == host.Output {
		return
	}
	in.frames = append(s.machine.AppendFuncs(in.frames[:0]), s.pending.fn)
	in.config.Trace.Suspension(in.frames[1:]) // without the barrier
}

// skipTime moves a virtual clock to the end of a wait, if time alone can end it.
func (in *Instance) skipTime(w *host.Wait) bool {
	if !in.Env.Virtual || w.Kind == host.Transfer || w.Until == host.Forever {
		return false
	}
	in.Env.SkipTo(w.Until)
	return true
}

func (in *Instance) await(w *host.Wait) {
	if !in.skipTime(w) {
		in.sleep(in.ctx, w)
	}
}

// Await blocks until Resume is worth calling, or ctx ends.
func (in *Instance) Await(ctx context.Context) {
	if w, waiting := in.Waiting(); waiting && (!in.Env.Virtual || w.Kind == host.Transfer || w.Until == host.Forever) {
		in.sleep(ctx, &w.Wait)
	}
}

func (in *Instance) sleep(ctx context.Context, w *host.Wait) {
	var expired <-chan time.Time
	if w.Until != host.Forever && !in.Env.Virtual {
		if w.Until <= 0 {
			return
		}
		left := time.Duration(w.Until - in.Env.Now())
		if left <= 0 {
			return
		}
		if in.timer == nil {
			in.timer = time.NewTimer(left)
		} else {
			in.timer.Reset(left)
		}
		defer in.timer.Stop()
		expired = in.timer.C
	}
	select {
	case <-expired:
	case <-in.wake:
	case <-ctx.Done():
	}
}
