package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

var (
	// ErrIdle reports that there is no call to continue.
	ErrIdle = errors.New("no call is in progress")
	// ErrOverlap reports a call that wanted to hand control back while an earlier one is stopped.
	ErrOverlap = errors.New("a call suspended while another is asleep: finish the first, or run the second to its end")
	// ErrOutOfFuel ends a Call, which cannot be continued.
	ErrOutOfFuel = errors.New("out of fuel")
)

// InProgress reports whether a call has begun and not ended.
func (in *Instance) InProgress() bool {
	return slices.ContainsFunc(in.scheduler.mainTasks(), func(t task) bool { return t.kind == state.Root })
}

// Begin prepares a call of fn, for Run or Resume to carry out.
func (in *Instance) Begin(fn uint32, args []uint64) error {
	switch {
	case in.closed:
		return ErrClosed
	case in.InProgress():
		return ErrOverlap
	}
	in.scheduler.returnTo(state.MainThread)
	in.scheduler.pushTask(state.Root, fn, args)
	return nil
}

// Run continues the call in progress, or the prelude, and waits whenever the guest does.
func (in *Instance) Run(ctx context.Context) (Outcome, error) { return in.proceed(ctx, true) }

// Resume is Run until the guest waits. If what it waits for has not come, Resume returns at once.
func (in *Instance) Resume(ctx context.Context) (Outcome, error) { return in.proceed(ctx, false) }

func (in *Instance) proceed(ctx context.Context, blocking bool) (Outcome, error) {
	if err := in.idle(); err != nil {
		return 0, err
	}
	if len(in.scheduler.tasks) == 0 {
		return 0, ErrIdle
	}
	in.meter.ctx, in.scheduler.blocking = ctx, blocking
	in.cpu.Start()
	outcome, err := in.scheduler.drive(state.MainThread, 0)
	in.cpu.Stop()
	in.meter.ctx = nil
	if compiled := in.crossings.compiled; compiled != nil && err == nil && outcome != Finished {
		compiled.Rest()
	}
	return outcome, err
}

// Results returns the values of the call that finished last.
func (in *Instance) Results() []uint64 { return in.scheduler.results }

// Abandon ends the call in progress without running it further.
func (in *Instance) Abandon() {
	if in.scheduler.running == nil {
		in.scheduler.returnTo(state.MainThread)
		in.scheduler.dropTasks(0)
	}
}

// Call runs fn to its end, on top of any call that is stopped or is in an import. values holds the
// arguments and takes the results. A pause stays pending meanwhile; cancellation and spent fuel end the call.
func (in *Instance) Call(ctx context.Context, fn uint32, values []uint64) error {
	sc, c := &in.scheduler, &in.crossings
	if sc.direct == nil || sc.running != nil || len(sc.tasks) > 0 || !c.build.selfContained[fn] || c.promotion.due != nil {
		return in.callAsTask(ctx, fn, values)
	}
	// The function needs neither a task nor the VM.
	if !in.globals.inCompiled {
		sc.idleSP = in.stackPointer()
		in.globals.toCompiled()
	}
	in.meter.ctx, sc.running = ctx, sc.direct
	in.cpu.Start()
	trap := c.compiled.Call(fn, values)
	in.cpu.Stop()
	in.meter.ctx, sc.running = nil, nil
	if trap != nil {
		return in.endDirectCall(trap)
	}
	if in.globals.thrown != nil && in.thrown() != 0 {
		return in.endThrowingCall(ctx)
	}
	return nil
}

func (in *Instance) endDirectCall(trap *backend.Trap) error {
	l := in.scheduler.direct.topLevel()
	result := in.crossings.afterTrap(trap, l)
	l.exit = step{}
	in.setStackPointer(in.scheduler.idleSP)
	in.takeRegisters()
	return result.err
}

// endThrowingCall ends a direct call that an exception has left.
func (in *Instance) endThrowingCall(ctx context.Context) (err error) {
	sp := in.scheduler.idleSP
	if in.hasUncaughtHook() {
		err = in.callAsTask(ctx, in.Program.Module.Lowering.Uncaught, nil)
	} else {
		err = in.scheduler.leftByException(nil).err
	}
	in.scheduler.idleSP = sp
	in.setStackPointer(sp)
	in.takeRegisters()
	return err
}

func (in *Instance) callAsTask(ctx context.Context, fn uint32, values []uint64) error {
	sc := &in.scheduler
	switch {
	case in.closed:
		return ErrClosed
	case len(sc.tasks) >= state.MaxTasks:
		return &Trap{Err: vm.ErrStackExhausted}
	}
	if sc.running == nil {
		sc.returnTo(state.MainThread)
	}
	outer := in.meter.ctx
	in.meter.ctx = ctx
	err := sc.driveToEnd(sc.pushTask(state.Root, fn, values))
	in.meter.ctx = outer
	if err != nil {
		return err
	}
	copy(values, sc.results)
	if sc.direct == nil && in.sampler == nil && in.crossings.compiled != nil && in.crossings.build.selfContained[fn] {
		sc.direct = in.newStack(in.crossings.image)
		sc.direct.levels = make([]level, 1)
	}
	return nil
}

// Resolve finds the function that a C function pointer names, and checks its type if want is not nil.
func (g *guest) Resolve(pointer uint32, want *wasm.FuncType) (uint32, error) {
	m := g.Program.Module
	switch {
	case len(m.Tables) == 0 || m.Tables[0].Elem != wasm.FuncRef || int(pointer) >= len(g.store.Tables[0]):
		return 0, vm.ErrUndefinedElement
	case g.store.Tables[0][pointer] == 0:
		return 0, vm.ErrNullElement
	}
	fn := g.store.Tables[0][pointer] - 1
	if want != nil && !want.Equal(*m.FuncType(fn)) {
		return 0, mismatch(m, fn, *want)
	}
	return fn, nil
}
