package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// Outcome says why control came back without an error.
type Outcome uint8

// The outcomes.
const (
	// Finished: the call returned, and Results holds its values.
	Finished Outcome = iota
	// Suspended: the guest waits in an import.
	Suspended
	// Paused: Pause or StopAfter asked for it.
	Paused
	// OutOfFuel: the guest can go on after SetFuel.
	OutOfFuel
	// Cancelled: the context ended, and the guest is in a state from which it can go on.
	Cancelled
	// Stopped: OnStop or OnAccess asked for it.
	Stopped
)

// ErrIdle reports that there is no call to continue.
var ErrIdle = errors.New("no call is in progress")

// InProgress reports whether a call has begun and not ended.
func (in *Instance) InProgress() bool {
	return slices.ContainsFunc(in.tasks, func(t task) bool { return t.kind == root })
}

// Begin prepares a call of fn, for Run or Resume to carry out.
func (in *Instance) Begin(fn uint32, args []uint64) error {
	switch {
	case in.closed:
		return ErrClosed
	case in.InProgress():
		return ErrOverlap
	}
	in.pushTask(root, fn, args)
	return nil
}

// Run continues the call in progress, or the prelude, and waits whenever the guest does.
func (in *Instance) Run(ctx context.Context) (Outcome, error) { return in.proceed(ctx, true) }

// Resume is Run until the guest waits. If what it waits for has not come, Resume returns at once.
func (in *Instance) Resume(ctx context.Context) (Outcome, error) { return in.proceed(ctx, false) }

func (in *Instance) proceed(ctx context.Context, blocking bool) (Outcome, error) {
	switch {
	case in.closed:
		return 0, ErrClosed
	case in.stack != nil:
		return 0, ErrBusy
	case len(in.tasks) == 0:
		return 0, ErrIdle
	}
	in.ctx, in.blocking = ctx, blocking
	outcome, err := in.drive(0)
	if in.ctx = nil; err == nil && outcome != Finished {
		in.compiled.calls = nil
	}
	return outcome, err
}

func (in *Instance) callAsTask(ctx context.Context, fn uint32, values []uint64) error {
	switch {
	case in.closed:
		return ErrClosed
	case len(in.tasks) >= MaxTasks:
		return &Trap{Err: vm.ErrStackExhausted}
	}
	outer, blocking, pinned := in.ctx, in.blocking, in.meter.pinned
	in.ctx, in.blocking, in.meter.pinned = ctx, true, true
	err := in.driveToEnd(in.pushTask(root, fn, values))
	in.ctx, in.blocking, in.meter.pinned = outer, blocking, pinned
	if err == nil {
		copy(values, in.results)
		in.allowDirect(fn)
	}
	return err
}

// ErrOutOfFuel ends a Call, which cannot be continued.
var ErrOutOfFuel = errors.New("out of fuel")

// driveToEnd runs the task at floor, perhaps from inside an import of the running stack.
func (in *Instance) driveToEnd(floor int) error {
	running, guards := in.stack, in.guards()
	in.setGuards(0)
	outcome, err := in.drive(floor)
	in.stack = running
	in.setGuards(guards)
	if err != nil || outcome == Finished {
		return err
	}
	if in.dropTasks(floor); outcome == OutOfFuel {
		return ErrOutOfFuel
	}
	return in.ctx.Err()
}

// Results returns the values of the call that finished last.
func (in *Instance) Results() []uint64 { return in.results }

// Abandon ends the call in progress without running it further.
func (in *Instance) Abandon() {
	if in.stack == nil {
		in.dropTasks(0)
	}
}

// drive runs tasks until the one at floor ends or control must go back.
func (in *Instance) drive(floor int) (Outcome, error) {
	for maySkip := true; ; maySkip = in.blocking {
		t := &in.tasks[len(in.tasks)-1]
		s := t.stack
		in.stack = s
		step := in.serve(s, maySkip)
		if step == proceeds {
			step = in.advance(s)
		}
		in.stack = nil
		switch step {
		case returned:
			if in.finish(s); in.err == nil && len(in.tasks) == floor {
				return Finished, nil
			}
		case stopped:
			if in.stop == Paused {
				in.pause.Store(false)
			}
			return in.stop, nil
		}
		if err := in.err; err != nil {
			if in.err = nil; !in.config.KeepTrapped {
				in.dropTasks(floor)
			}
			return 0, err
		}
	}
}

// step is how a piece of running ended.
type step uint8

const (
	proceeds step = iota // the stack can run on
	returned             // its function returned
	waits                // its pending call is for the driver to serve, or another stack runs next
	stopped              // control goes back, for the reason in Instance.stop
	failed               // with Instance.err
	jumped               // a longjmp is looking for its frame
	needsWorker
)

func (in *Instance) fail(err error) step {
	in.err = err
	return failed
}

func (in *Instance) halt(reason Outcome) step {
	in.stop = reason
	return stopped
}

var errForeignReturn = errors.New("a fiber's function returned: it must switch to another fiber instead")

func (in *Instance) finish(s *stack) {
	t := &in.tasks[len(in.tasks)-1]
	if s.task != t.id {
		in.trap(errForeignReturn)
		return
	}
	count := in.Program.shape(t.fn).results
	_ = s.machine.Reserve(count) // a few slots at the stack's bottom
	in.results = append(in.results[:0], s.machine.Results()[:count]...)
	in.popTask(false)
}

// serve carries a stack's pending import forward. It reports proceeds once the import is done.
func (in *Instance) serve(s *stack, maySkip bool) step {
	p := &s.pending
	if !p.active {
		if in.meter.left() < 0 {
			return in.halt(OutOfFuel)
		}
		return proceeds
	}
	if !in.Program.isImport(p.fn) {
		return proceeds
	}
	if in.Program.intrinsics[p.fn] != notIntrinsic {
		return in.servePendingIntrinsic(s)
	}
	status, isNew := p.status, p.fresh
	if p.fresh = false; !isNew {
		first := !p.wait.Retry
		if status = in.attempt(s, p.fn, p.values); status == host.Blocked && !first && maySkip && in.skipTime(&p.wait) {
			status = in.attempt(s, p.fn, p.values)
		}
		if status == host.Blocked && (first || p.status == host.CallBack) {
			in.countSuspension(s)
			isNew = true
		}
		p.status = status
	}
	switch status {
	case host.Done:
		return in.deliver(s)
	case host.CallBack:
		return in.pushCallback(s)
	case host.Blocked:
		if isNew && in.config.Trace != nil {
			in.recordSuspension(s)
		}
		if reason, wanted := in.stopWanted(); wanted {
			return in.halt(reason)
		}
		if !in.blocking {
			return in.halt(Suspended)
		}
		in.await(&p.wait)
		return waits
	}
	in.endOfImport(s, status)
	in.traceStopped(s, p.fn)
	return failed
}

// deliver hands a finished import's results to its caller.
func (in *Instance) deliver(s *stack) step {
	p := &s.pending
	if p.active = false; s.worker != nil {
		return proceeds // the parked goroutine takes them
	}
	return in.setResults(s, p.values[:in.Program.shape(p.fn).results])
}

func (in *Instance) setResults(s *stack, results []uint64) step {
	if len(results) > 0 {
		if err := s.machine.Reserve(len(results)); err != nil {
			return in.trap(err)
		}
		copy(s.machine.Results(), results)
	}
	return proceeds
}

// Resolve finds the function that a C function pointer names, and checks its type if want is not nil.
func (in *Instance) Resolve(pointer uint32, want *wasm.FuncType) (uint32, error) {
	m := in.Program.Module
	switch {
	case len(m.Tables) == 0 || m.Tables[0].Elem != wasm.FuncRef || int(pointer) >= len(in.store.Tables[0]):
		return 0, vm.ErrUndefinedElement
	case in.store.Tables[0][pointer] == 0:
		return 0, vm.ErrNullElement
	}
	fn := in.store.Tables[0][pointer] - 1
	if want != nil && !want.Equal(*m.FuncType(fn)) {
		return 0, fmt.Errorf("%w: %s is %s, and is called as %s", vm.ErrSignatureMismatch, m.FuncName(fn), m.FuncType(fn), want)
	}
	return fn, nil
}

var callbackParams = []wasm.ValType{wasm.I32, wasm.I32, wasm.I32, wasm.I32}

func (in *Instance) pushCallback(s *stack) step {
	request := &s.call.Callback
	fn, err := in.Resolve(request.Pointer, &wasm.FuncType{Params: callbackParams[:request.Params]})
	if err == nil && len(in.tasks) >= MaxTasks {
		err = vm.ErrStackExhausted
	}
	if err != nil {
		return in.trap(fmt.Errorf("callback: %w", err))
	}
	var args [len(request.Args)]uint64
	for i, arg := range request.Args {
		args[i] = uint64(arg)
	}
	in.pushTask(callback, fn, args[:])
	if reason, wanted := in.stopWanted(); wanted {
		return in.halt(reason)
	}
	return waits
}

// Wait describes the import that the guest waits in.
type Wait struct {
	Func uint32
	Args []uint64
	host.Wait
}

// Waiting returns the wait in progress, if the guest is stopped in one. Args is valid until it runs.
func (in *Instance) Waiting() (Wait, bool) {
	if len(in.tasks) == 0 {
		return Wait{}, false
	}
	p := &in.tasks[len(in.tasks)-1].stack.pending
	if !p.active || !p.wait.Retry || !in.Program.isImport(p.fn) {
		return Wait{}, false
	}
	return Wait{p.fn, p.values[:in.Program.shape(p.fn).params], p.wait}, true
}
