package adapter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/google/go-dap"

	"github.com/emterp/emterp/emterp"
)

// run is a motion on a goroutine of its own, so that requests are still answered.
type run struct {
	motion emterp.Motion
	cancel context.CancelFunc
	// wanted says that the user has asked for a pause.
	wanted bool
	done   chan struct{}
	stop   emterp.Stop
	err    error
}

func (r *run) finished() <-chan struct{} {
	if r == nil {
		return nil
	}
	return r.done
}

func (r *run) pause() {
	r.wanted = true
	r.cancel()
}

func (s *server) run(motion emterp.Motion) {
	s.runBy(motion, func(ctx context.Context) (emterp.Stop, error) { return s.d.Move(ctx, motion, 0) })
}

// runBy begins a motion, or goes on with one, as move does.
func (s *server) runBy(motion emterp.Motion, move func(context.Context) (emterp.Stop, error)) {
	ctx, cancel := context.WithCancel(context.Background())
	r := &run{motion: motion, cancel: cancel, done: make(chan struct{})}
	s.running, s.containers = r, nil
	go func() {
		defer close(r.done)
		r.stop, r.err = move(ctx)
	}()
}

// interrupt ends the run, if there is one, and returns it.
func (s *server) interrupt() *run {
	r := s.running
	if s.running = nil; r != nil {
		r.cancel()
		<-r.done
	}
	return r
}

// suspend holds the guest for a change of breakpoints.
func (s *server) suspend() (resume func()) {
	r := s.interrupt()
	return func() {
		switch {
		case r == nil:
		case r.err == nil && r.stop.Reason == emterp.StopPause && !r.wanted:
			s.runBy(r.motion, s.d.ResumeMove)
		default:
			s.afterwards = func() { s.report(r) }
		}
	}
}

var byInstruction = map[emterp.Motion]emterp.Motion{
	emterp.Step: emterp.StepInstruction, emterp.Next: emterp.NextInstruction, emterp.ReverseNext: emterp.ReverseNextInstruction,
}

func (s *server) move(motion emterp.Motion, thread int, granularity dap.SteppingGranularity) {
	if s.d.SelectThread(thread) != nil {
		s.selectFrame(0)
	}
	if granularity == "instruction" {
		motion = byInstruction[motion]
	}
	s.afterwards = func() { s.run(motion) }
}

func (s *server) begin() {
	// nvim-dap cannot pause a thread that it has not been told of.
	s.notify("thread", dap.ThreadEventBody{Reason: "started", ThreadId: mainThread})
	switch {
	case s.launch.NoDebug:
		s.run(emterp.Continue)
	case s.launch.From == "":
		s.run(emterp.ToMain)
	default:
		s.report(&run{stop: s.d.LastStop(), motion: emterp.Continue})
	}
}

var reasons = map[emterp.StopReason]string{
	emterp.StopWatchpoint: "data breakpoint", emterp.StopTrap: "exception", emterp.StopMemoryError: "exception", emterp.StopHistoryStart: "entry",
}

// report tells the client how a run has ended.
func (s *server) report(r *run) {
	stop := r.stop
	body := dap.StoppedEventBody{Reason: string(stop.Reason), ThreadId: s.d.Thread(), AllThreadsStopped: true}
	if reason, renamed := reasons[stop.Reason]; renamed {
		body.Reason, body.Description = reason, string(stop.Reason)
	}
	switch {
	case s.launch.NoDebug && (r.err != nil || stop.Err != nil):
		s.say("stderr", "emterp: "+cmp.Or(r.err, stop.Err).Error())
		s.announceExit(trapStatus)
		return
	case r.err != nil:
		s.say("important", "emterp: "+r.err.Error())
		body.Reason, body.Description = "step", ""
	case r.motion == emterp.ToMain && stop.Reason == emterp.StopEntry && !s.launch.StopOnEntry && !r.wanted:
		s.run(emterp.Continue)
		return
	case stop.Reason == emterp.StopExit:
		for _, leak := range stop.Leaks {
			s.say("console", leak.String())
		}
		s.announceExit(stop.ExitCode)
		return
	case stop.Err != nil:
		body.Text = stop.Err.Error()
		s.say("console", body.Text)
	case stop.Reason == emterp.StopWatchpoint:
		s.say("console", fmt.Sprintf("%s changed from %s to %s", stop.Breakpoint.Location, stop.Old, stop.New))
	case stop.Breakpoint.Location == emterp.AnyThrow:
		body.Reason = "exception"
	case stop.Returned != "":
		s.say("console", "returned "+stop.Returned)
	}
	if stop.Breakpoint.ID != 0 {
		body.HitBreakpointIds = []int{stop.Breakpoint.ID}
	}
	s.noteThreads()
	s.notify("stopped", body)
}

// trapStatus is that of emterp run after a trap.
const trapStatus = 134

func (s *server) announceExit(status int) {
	s.notify("exited", dap.ExitedEventBody{ExitCode: status})
	s.notify("terminated", nil)
}

func (s *server) say(category, line string) {
	s.notify("output", dap.OutputEventBody{Category: category, Output: line + "\n"})
}

// output turns one of the guest's streams into events.
type output struct {
	s        *server
	category string
	partial  []byte // of a character, which JSON could not carry
}

func (o *output) Write(p []byte) (int, error) {
	text := slices.Concat(o.partial, p)
	end := len(text)
	for start := end - 1; start >= max(len(text)-utf8.UTFMax+1, 0); start-- {
		if utf8.RuneStart(text[start]) && !utf8.FullRune(text[start:]) {
			end = start
		}
	}
	if o.partial = text[end:]; end > 0 {
		o.s.notify("output", dap.OutputEventBody{Category: o.category, Output: string(text[:end])})
	}
	return len(p), nil
}
