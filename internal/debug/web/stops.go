package web

import (
	"fmt"
	"path/filepath"

	"github.com/emterp/emterp/emterp"
)

// The phases of a state.
const (
	running = "running"
	paused  = "paused"
	trapped = "trapped"
	exited  = "exited"
)

func describeBreakpoint(b emterp.Breakpoint) breakpoint {
	described := breakpoint{place: place{b.File, b.Line}, ID: b.ID, Function: b.Func}
	_, _ = fmt.Sscanf(b.Location, "*%d", &described.Offset) // one on a line has none
	return described
}

func (r *runner) breakpoints() []breakpoint {
	list := []breakpoint{}
	for _, b := range r.debugger.Breakpoints() {
		list = append(list, describeBreakpoint(b))
	}
	return list
}

func (r *runner) state(phase, status string) state {
	s := state{Program: r.name, Phase: phase, Status: status, Stop: r.stops, Stack: []stackFrame{}, Breakpoints: r.breakpoints()}
	if phase != running {
		for _, f := range r.debugger.Stack(maxStackFrames) {
			s.Stack = append(s.Stack, stackFrame{place{f.File, f.Line}, f.Func, f.Offset, f.Own, f.Mode.String()})
		}
		if threads := r.debugger.Threads(); len(threads) > 1 && phase != exited {
			for _, t := range threads {
				s.Threads = append(s.Threads, thread{place{t.File, t.Line}, t.ID, t.Status, t.Func, t.Selected})
			}
		}
	}
	return s
}

func (r *runner) show(phase, status string) { r.view.setState(r.state(phase, status)) }

func (r *runner) showStop(phase, status string) {
	if frame, ok := r.debugger.Screen(); ok {
		r.view.setFrame(frame)
	} else if phase == paused { // a program that has ended leaves its last frame
		r.view.blankFrame()
	}
	r.stops++
	r.show(phase, status)
}

// report shows how a move has ended.
func (r *runner) report(stop emterp.Stop, err error) {
	at := ""
	if p := r.debugger.DefaultPlace(); p.File != "" {
		at = fmt.Sprintf(" at %s:%d", filepath.Base(p.File), p.Line)
	}
	if err != nil {
		r.note("%v", err)
	}
	switch stop.Reason {
	case emterp.StopExit:
		r.showStop(exited, fmt.Sprintf("Exited with status %d", stop.ExitCode))
	case emterp.StopTrap:
		r.note("trap%s: %v", at, stop.Err)
		r.showStop(trapped, fmt.Sprintf("Trapped%s: %v", at, stop.Err))
	case emterp.StopBreakpoint:
		r.showStop(paused, "Breakpoint"+at)
	case emterp.StopHistoryStart:
		r.showStop(paused, "At the start of the recorded history")
	default:
		if stop.Returned != "" {
			at += ", with the result " + stop.Returned
		}
		r.showStop(paused, "Paused"+at)
	}
}

// selectThread shows the same stop again, in another thread.
func (r *runner) selectThread(id int) error {
	if err := r.debugger.SelectThread(id); err != nil {
		return err
	}
	r.stops++
	shown := r.state(paused, "")
	r.view.amendState(func(s *state) { s.Stop, s.Stack, s.Threads = shown.Stop, shown.Stack, shown.Threads })
	return nil
}
