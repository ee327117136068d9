package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emterp/emterp/emterp"
)

const (
	// A deeper stack is listed without its middle.
	innerFrames, outerFrames = 150, 50
	// patience is how long a step may take before pages show that the program runs.
	patience = 120 * time.Millisecond
)

// runner shares one debugger among requests, and moves it in the background.
type runner struct {
	view     viewState
	speakers speakers
	events   emterp.EventQueue
	name     string
	paused   bool // restarts stop at main
	config   emterp.Config
	program  *emterp.Program
	rebuild  func(context.Context, io.Writer) (*emterp.Program, error)
	build    atomic.Pointer[build]
	// restarting lets one build run at a time. It is locked before mu.
	restarting sync.Mutex

	mu sync.Mutex
	// These belong to the move if there is one, and otherwise to the holder of mu.
	debugger *emterp.Debugger // nil once closed
	stops    int

	move *move
}

// journey moves the debugger until it stops, or ctx ends.
type journey func(ctx context.Context) (emterp.Stop, error)

// move is a journey in the background.
type move struct {
	rest   journey // goes on after an interruption
	cancel context.CancelCauseFunc
	done   chan struct{}
	// unfinished says, after done, that the move was interrupted and wants to go on.
	unfinished bool
}

var (
	errInterrupted = errors.New("interrupted")
	errClosed      = errors.New("the server is closing")
	errRunning     = errors.New("the program is running: pause it first")
)

func newRunner(program *emterp.Program, options Options) (r *runner, err error) {
	r = &runner{name: options.Name, paused: options.Paused, program: program, rebuild: options.Rebuild}
	config := options.Config
	config.Events = &r.events
	r.openConsole(&config)
	config.OnWarning = func(err error) { r.note("warning: %v", err) }
	config.OnFrame = func(frame emterp.ScreenFrame) error {
		if r.view.setFrame(frame); options.Config.OnFrame == nil {
			return nil
		}
		return options.Config.OnFrame(frame)
	}
	r.speakers.listeners = map[chan []byte]struct{}{}
	config.OnSound = func(sound emterp.Sound) error {
		if r.speakers.play(sound); options.Config.OnSound == nil {
			return nil
		}
		return options.Config.OnSound(sound)
	}
	r.config = config
	checks := !usesSDL(program)
	if options.Check != nil {
		checks = *options.Check
	}
	d, b, err := r.open(program, checks, options.Snapshot)
	if err != nil {
		return nil, err
	}
	r.debugger = d
	r.build.Store(b)
	if len(config.Args) <= 1 {
		r.config.Args = d.Args() // a snapshot's
	}
	if options.Snapshot == nil {
		r.begin()
	} else if r.showRestored(); !r.paused {
		r.start(emterp.Continue, 0)
	}
	return r, nil
}

func (r *runner) note(format string, args ...any) {
	r.view.console.Note("emterp: " + fmt.Sprintf(format, args...))
}

// begin sets a new guest going.
func (r *runner) begin() {
	if r.show(running, "Starting"); r.paused {
		r.start(emterp.ToMain, 0)
	} else {
		r.start(emterp.Continue, 0)
	}
}

func (r *runner) showRestored() {
	// The keys that were down at the save are not down now.
	r.events.Push(emterp.Event{Kind: emterp.EventRelease})
	r.showStop(paused, "Paused at the snapshot", "")
}

func (r *runner) start(motion emterp.Motion, frame int) {
	d, delay := r.debugger, patience
	if motion == emterp.Continue {
		delay = 0
	}
	r.launch(func(ctx context.Context) (emterp.Stop, error) { return d.Move(ctx, motion, frame) }, d.ResumeMove, delay)
}

// startToLastChange goes back to where the variable that find returns was last changed.
func (r *runner) startToLastChange(find func() (emterp.Variable, error)) {
	search := func(ctx context.Context) (emterp.Stop, error) {
		v, err := find()
		if err != nil {
			return r.debugger.LastStop(), err
		}
		stop, err := r.debugger.MoveToLastChange(ctx, v)
		switch {
		case err != nil || stop.Reason == emterp.StopWatchpoint || errors.Is(context.Cause(ctx), errInterrupted) && stop.Reason == emterp.StopPause:
			return stop, err
		case stop.Reason == emterp.StopHistoryStart:
			return r.debugger.LastStop(), fmt.Errorf("nothing in the recorded history has changed %s", v.Name)
		}
		return r.debugger.LastStop(), errors.New("the search was paused, so the program is where it was")
	}
	r.launch(search, search, patience)
}

// launch runs a journey in the background. Pages show that the program runs once delay has passed.
func (r *runner) launch(first, rest journey, delay time.Duration) {
	ctx, cancel := context.WithCancelCause(context.Background())
	m := &move{rest: rest, cancel: cancel, done: make(chan struct{})}
	r.move = m
	busy, shown := r.state(running, "Running"), make(chan struct{})
	go func() {
		defer close(m.done)
		timer := time.AfterFunc(delay, func() {
			r.view.console.ShowPresent()
			r.view.setState(busy)
			close(shown)
		})
		stop, err := first(ctx)
		if !timer.Stop() {
			<-shown
		}
		m.unfinished = err == nil && stop.Reason == emterp.StopPause && errors.Is(context.Cause(ctx), errInterrupted)
		if !m.unfinished {
			r.view.console.ShowMoment(r.debugger.Timeline().Now)
			r.report(stop, err)
		}
	}()
}

// halt ends any move, and returns it.
func (r *runner) halt(cause error) *move {
	m := r.move
	if r.move = nil; m != nil {
		m.cancel(cause)
		<-m.done
	}
	return m
}

func (r *runner) locked(use func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.debugger == nil {
		return errClosed
	}
	return use()
}

// whileStopped uses the debugger, unless it is moving.
func (r *runner) whileStopped(use func(*emterp.Debugger) error) error {
	return r.locked(func() error {
		if r.move != nil {
			select {
			case <-r.move.done:
			case <-time.After(patience):
				return errRunning
			}
		}
		r.halt(nil)
		return use(r.debugger)
	})
}

// interrupt uses the debugger at once, and then lets a running program go on, unless use has replaced it.
func (r *runner) interrupt(use func(*emterp.Debugger) error) error {
	return r.locked(func() error {
		m := r.halt(errInterrupted)
		stops := r.stops
		err := use(r.debugger)
		if r.move == nil && r.stops == stops {
			breakpoints := r.breakpoints()
			if r.view.amendState(func(s *state) { s.Breakpoints = breakpoints }); m != nil && m.unfinished {
				r.launch(m.rest, m.rest, 0)
			}
		}
		return err
	})
}

func (r *runner) pause() error {
	return r.locked(func() error {
		r.halt(nil)
		return nil
	})
}

func (r *runner) load(snapshot io.Reader) error {
	return r.interrupt(func(d *emterp.Debugger) error {
		if err := r.view.console.Replace(func() error { return d.Load(snapshot) }); err != nil {
			return err
		}
		r.note("loaded a snapshot")
		r.showRestored()
		return nil
	})
}

func (r *runner) close() error {
	return r.locked(func() error {
		r.halt(nil)
		d := r.debugger
		r.debugger = nil
		return d.Close()
	})
}
