package emterp

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// Run starts main, or continues the call in progress, and waits whenever the guest does. It returns
// nil when the call ends or the guest exits with status zero. For a library it runs the callbacks that
// the guest has scheduled.
//
// After [ErrPaused] and [ErrOutOfFuel] the guest can go on. So it can after the context's error, if it
// was waiting or is Saveable; [Instance.InProgress] tells. Any other error has ended the call.
func (in *Instance) Run(ctx context.Context) error {
	_, err := in.proceed(ctx, (*engine.Instance).Run)
	return err
}

// Resume is Run until the guest waits, and reports whether the call has ended instead. It never
// waits itself: if the guest's time or input has not come, it returns at once. Under VirtualTime a
// sleep is always over.
func (in *Instance) Resume(ctx context.Context) (done bool, err error) {
	return in.proceed(ctx, (*engine.Instance).Resume)
}

func (in *Instance) proceed(ctx context.Context, run func(*engine.Instance, context.Context) (engine.Outcome, error)) (bool, error) {
	if in.Torn() && !in.closed {
		return false, ErrTorn
	}
	in.thaw()
	if !in.started {
		if err := in.startMain(); err != nil {
			return false, err
		}
	}
	if in.bindings().unclaimed() {
		return false, ErrUnclaimed
	}
	outcome, err := in.carryOn(ctx, run)
	err = publicError(err)
	_, exited := errors.AsType[*ExitError](err)
	in.ended = exited || err == nil && outcome == engine.Finished
	in.unflushed = in.unflushed || in.ended
	if outcome == engine.Finished && !in.engine.InProgress() { // it returned or failed
		err = in.bindings().ended(ctx, err)
	}
	if err != nil {
		if exit, exited := err.(*ExitError); exited && exit.Code == 0 { //nolint:errorlint // not that of a nested call
			return true, nil
		}
		return !in.engine.InProgress(), in.explain(err)
	}
	switch outcome {
	case engine.Paused:
		err = ErrPaused
	case engine.OutOfFuel:
		err = ErrOutOfFuel
	case engine.Cancelled:
		err = ctx.Err()
	}
	return outcome == engine.Finished, err
}

// carryOn passes over the stops that are emterp's own business: the waits in a log, and a durable run's checkpoints.
func (in *Instance) carryOn(ctx context.Context, run func(*engine.Instance, context.Context) (engine.Outcome, error)) (engine.Outcome, error) {
	for {
		replaying := in.log.isReplaying()
		outcome, err := run(in.engine, ctx)
		again := err == nil && outcome == engine.Suspended && replaying
		if in.durable != nil && !again {
			again, err = in.durable.stopped(outcome, err)
		}
		if !again {
			return outcome, err
		}
	}
}

var eventLoop = wasm.Import{Module: "emterp", Name: "event_loop"}

func (in *Instance) startMain() error {
	if in.closed {
		return ErrClosed
	}
	m := in.program.engine.Module
	in.log.interrupt()
	if fn, ok := m.Export("_start", wasm.ExternFunc); ok && len(m.FuncType(fn).Params) == 0 {
		in.started = true
		return in.engine.Begin(fn, nil)
	}
	if in.engine.InProgress() {
		return nil
	}
	if fn := slices.IndexFunc(m.Funcs, func(f wasm.Func) bool { return f.Import != nil && *f.Import == eventLoop }); fn >= 0 {
		return in.engine.Begin(uint32(fn), nil)
	}
	if needsJavaScript(m) {
		return errors.New("the program has no entry point, since " + linkedForJavaScript)
	}
	return ErrNoEntry
}

// InProgress reports whether the guest is stopped in a call that Run or Resume would continue.
func (in *Instance) InProgress() bool { return in.engine.InProgress() }

// Wait is what a suspended guest waits for.
type Wait struct {
	// Module and Name name the import that it is in.
	Module, Name string
	// Delay is how long until time ends the wait, or negative if only Config.OnReady will tell.
	Delay time.Duration
	// Deadline is the same by the guest's wall clock, or zero.
	Deadline time.Time
}

// Waiting returns the wait in progress, if the guest is stopped in one.
func (in *Instance) Waiting() (Wait, bool) {
	w, waiting := in.engine.Waiting()
	if !waiting {
		return Wait{}, false
	}
	name := in.program.engine.Module.Funcs[w.Func].Import
	env := in.engine.Env
	return Wait{name.Module, name.Name, delay(&w.Wait, env.Now()), deadline(w.Until, env.Epoch())}, true
}

func delay(w *host.Wait, now int64) time.Duration {
	if w.Until == host.Forever {
		return -1
	}
	return time.Duration(max(w.Until, now) - now)
}

// Await blocks until Resume is worth calling, or the context ends.
func (in *Instance) Await(ctx context.Context) error {
	in.engine.Await(ctx)
	return ctx.Err()
}
