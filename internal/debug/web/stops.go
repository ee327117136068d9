package web

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/emterp/emterp/emterp"
)

// The phases of a state.
const (
	running = "running"
	paused  = "paused"
	faulted = "faulted" // at a memory error, from which the guest can go on
	trapped = "trapped"
	exited  = "exited"
)

func describeBreakpoint(b emterp.Breakpoint) breakpoint {
	described := breakpoint{place: place{b.File, b.Line}, ID: b.ID, Function: b.Func}
	if b.Watch {
		described.Watched = b.Location
		return described
	}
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
	b := r.build.Load()
	s := state{
		Program: r.name, Phase: phase, Status: status, Build: b.number, Checks: b.checks,
		Stop: r.stops, Stack: []stackFrame{}, Breakpoints: r.breakpoints(),
	}
	if phase != running {
		stack := r.debugger.Stack(math.MaxInt)
		for i, f := range stack {
			if i < innerFrames || i >= len(stack)-outerFrames {
				s.Stack = append(s.Stack, stackFrame{place{f.File, f.Line}, i, f.Func, f.Offset, f.Own, f.Mode.String()})
			}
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

func (r *runner) showStop(phase, status, detail string) {
	if frame, ok := r.debugger.Screen(); ok {
		r.view.setFrame(frame)
	} else if phase == paused { // a program that has ended leaves its last frame
		r.view.blankFrame()
	}
	r.stops++
	s := r.state(phase, status)
	s.Detail = detail
	r.view.setState(s)
}

// report shows how a move has ended. One that has failed may have left the guest at the stop before.
func (r *runner) report(stop emterp.Stop, err error) {
	at := ""
	if p := r.debugger.DefaultPlace(); p.File != "" {
		at = fmt.Sprintf(" at %s:%d", filepath.Base(p.File), p.Line)
	}
	phase, status, detail := describeStop(stop, at)
	switch {
	case err != nil:
		detail = sentence(err.Error())
	case stop.Reason == emterp.StopTrap:
		r.note("trap%s: %v", at, stop.Err)
	case stop.Reason == emterp.StopMemoryError:
		r.note("memory error%s: %s", at, relative(stop.Err.Error()))
	}
	r.showStop(phase, status, relative(detail))
}

// describeStop returns a few words for the bar, and whatever more there is to say.
func describeStop(stop emterp.Stop, at string) (phase, status, detail string) {
	switch stop.Reason {
	case emterp.StopExit:
		var leaks []string
		for _, leak := range stop.Leaks {
			leaks = append(leaks, sentence(leak.String()))
		}
		return exited, fmt.Sprintf("Exited with status %d", stop.ExitCode), strings.Join(leaks, "\n")
	case emterp.StopTrap:
		return trapped, fmt.Sprintf("Trapped%s: %v", at, stop.Err), fmt.Sprint("Trap: ", stop.Err)
	case emterp.StopMemoryError:
		return faulted, "Memory error" + at, fmt.Sprint("Memory error: ", stop.Err)
	case emterp.StopBreakpoint:
		return paused, "Breakpoint" + at, ""
	case emterp.StopWatchpoint:
		name := stop.Breakpoint.Location
		if stop.Breakpoint.ID == 0 { // from MoveToLastChange, which stops just before the change
			return paused, "Last change" + at, fmt.Sprintf("This line changes %s from %s to %s", name, shorten(stop.New), shorten(stop.Old))
		}
		return paused, "Watchpoint" + at, fmt.Sprintf("Watchpoint: %s\nOld value = %s\nNew value = %s", name, shorten(stop.Old), shorten(stop.New))
	case emterp.StopHistoryStart:
		return paused, "At the start of the recorded history", ""
	}
	if stop.Returned != "" {
		at += ", with the result " + shorten(stop.Returned)
	}
	return paused, "Paused" + at, ""
}

// sentence capitalises a message of emterp's own.
func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// relative shortens the paths in a message that lie in the working directory.
func relative(text string) string {
	if dir, err := os.Getwd(); err == nil && len(dir) > 1 {
		return strings.ReplaceAll(text, " "+dir+string(filepath.Separator), " ")
	}
	return text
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
