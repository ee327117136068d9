package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/emterp/emterp/emterp"
)

const (
	maxStackFrames = 200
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
	// The sources are read at the start, so that they are those of the build and can be had at any time.
	files   []string
	sources map[string]source
	main    place

	mu sync.Mutex
	// These belong to the move if there is one, and otherwise to the holder of mu.
	debugger *emterp.Debugger // nil once closed
	stops    int

	move *move
}

type source struct {
	lines []string
	err   error
}

// move is a motion in the background.
type move struct {
	motion emterp.Motion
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
	r = &runner{name: options.Name, paused: options.Paused, sources: map[string]source{}}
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
	if r.debugger, err = program.Debug(config, emterp.DebugOptions{Native: true}, options.Snapshot); err != nil {
		return nil, err
	}
	r.files = append([]string{}, r.debugger.Files()...)
	for _, file := range r.files {
		lines, err := r.debugger.Source(file)
		r.sources[file] = source{lines, err}
	}
	main := r.debugger.DefaultPlace()
	r.main = place{main.File, main.Line}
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
	r.showStop(paused, "Paused at the snapshot")
}

func (r *runner) start(motion emterp.Motion, frame int) {
	ctx, cancel := context.WithCancelCause(context.Background())
	m := &move{motion: motion, cancel: cancel, done: make(chan struct{})}
	r.move = m
	busy, shown, delay := r.state(running, "Running"), make(chan struct{}), patience
	if motion == emterp.Continue {
		delay = 0
	}
	go func() {
		defer close(m.done)
		timer := time.AfterFunc(delay, func() {
			r.view.console.ShowPresent()
			r.view.setState(busy)
			close(shown)
		})
		stop, err := r.debugger.Move(ctx, motion, frame)
		if !timer.Stop() {
			<-shown
		}
		// A step cannot be taken up again, so an interruption ends it as a pause does.
		m.unfinished = err == nil && stop.Reason == emterp.StopPause && errors.Is(context.Cause(ctx), errInterrupted) &&
			(motion == emterp.Continue || motion == emterp.ReverseContinue)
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
				r.start(m.motion, 0)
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

func (r *runner) restart() error {
	return r.interrupt(func(d *emterp.Debugger) error {
		if err := r.view.console.Replace(d.Restart); err != nil {
			return err
		}
		r.note("restarted")
		r.begin()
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
