package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

var instructionMotions = []emterp.Motion{emterp.StepInstruction, emterp.NextInstruction, emterp.ReverseStepInstruction, emterp.ReverseNextInstruction}

// move makes a motion count times, or until something else stops the guest.
func (t *Terminal) move(m emterp.Motion, count int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	t.pause = stop
	isRun := m == emterp.Continue || m == emterp.ReverseContinue
	for ; count > 0; count-- {
		from, thread := t.d.Stack(1), t.d.Thread()
		takeBack := t.lendTerminal()
		s, err := t.d.Move(ctx, m, t.frame)
		takeBack()
		if err != nil {
			return err
		}
		if t.frame = 0; t.d.Thread() != thread && s.Reason != emterp.StopExit {
			t.printf("Now in thread %d.", t.d.Thread())
		}
		passed := isRun && (s.Reason == emterp.StopBreakpoint || s.Reason == emterp.StopWatchpoint) && s.Err == nil
		if count == 1 || s.Reason != emterp.StopStep && !passed || ctx.Err() != nil {
			to := t.d.Stack(1)
			t.showStop(s, s.Reason != emterp.StopStep || len(from) == 0 || len(to) == 0 || from[0].Func != to[0].Func)
			if slices.Contains(instructionMotions, m) && len(to) > 0 && to[0].Own {
				t.showInstructions(to[0], 0)
			}
			break
		}
	}
	return nil
}

func (t *Terminal) goToLastChange(expression string) error {
	if expression == "" {
		return errors.New("an expression is missing")
	}
	v, err := t.d.Evaluate(t.frame, expression)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	s, err := t.d.MoveToLastChange(ctx, v)
	switch {
	case err != nil:
		return err
	case s.Reason == emterp.StopPause:
		t.printf("The search was interrupted, so the program stays where it was.")
	case s.Reason != emterp.StopWatchpoint:
		t.printf("%s has not changed since the start of the history.", expression)
	default:
		// Going backwards, the old value is the later one.
		t.printf("Here %s changes from %s to %s.", expression, s.New, s.Old)
		t.frame = 0
		t.selectOwnFrame()
		t.showFrame(true)
		t.showDisplays(t.displays)
	}
	return nil
}

func (t *Terminal) showStop(s emterp.Stop, withFrame bool) {
	b := s.Breakpoint
	switch s.Reason {
	case emterp.StopExit:
		for _, leak := range s.Leaks {
			t.printf("%s", sentence(leak.String()))
		}
		t.printf("The program exited with status %d.", s.ExitCode)
		return
	case emterp.StopBreakpoint:
		if b.Location == emterp.AnyThrow {
			t.printf("Breakpoint %d: an exception is thrown.", b.ID)
		} else {
			t.printf("Breakpoint %d.", b.ID)
		}
	case emterp.StopWatchpoint:
		t.printf("Watchpoint %d: %s\nOld value = %s\nNew value = %s", b.ID, b.Location, s.Old, s.New)
	case emterp.StopPause:
		t.printf("Paused.")
	case emterp.StopHistoryStart:
		t.printf("No more history: this is as far back as the program can go.")
	}
	switch s.Reason {
	case emterp.StopTrap:
		t.print(bold, "Trap: "+s.Err.Error())
	case emterp.StopMemoryError:
		t.print(bold, "Memory error: "+relative(s.Err.Error()))
	default:
		t.report(s.Err)
	}
	if waiting := t.d.Waiting(); waiting != "" {
		t.printf("The program is waiting in %s.", waiting)
	}
	// Inside a library, it is the program's own line that the user wants to see.
	if s.Reason != emterp.StopStep && s.Reason != emterp.StopBreakpoint || b.Location == emterp.AnyThrow {
		t.selectOwnFrame()
	}
	t.showFrame(withFrame)
	if s.Returned != "" {
		t.printf("Value returned: %s", s.Returned)
	}
	t.showDisplays(t.displays)
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + relative(text[1:]) }

func (t *Terminal) selectOwnFrame() {
	stack := t.d.Stack(maxBacktrace)
	for i, f := range stack {
		if f.Own {
			if t.frame = i; i > 0 {
				t.printf("Stopped in %s, which frame %d has led to.", stack[0].Func, i)
			}
			return
		}
	}
}

var conditional = regexp.MustCompile(`(?s)^(.*?)(?:(?:^|\s)if(\s.*|\(.*|$))?$`)

func splitCondition(arguments string) (subject, condition string, err error) {
	match := conditional.FindStringSubmatchIndex(arguments)
	if subject = strings.TrimSpace(arguments[:match[3]]); match[4] >= 0 {
		if condition = strings.TrimSpace(arguments[match[4]:]); condition == "" {
			err = errors.New("a condition must follow if")
		}
	}
	return subject, condition, err
}

func (t *Terminal) setBreakpoint(arguments string) error {
	location, condition, err := splitCondition(arguments)
	if err != nil {
		return err
	}
	if f, ok := t.selected(); location == "" && !ok {
		return errors.New("say where: a function, a line or FILE:LINE")
	} else if location == "" {
		location = fmt.Sprintf("*%#x", f.Offset)
	}
	b, err := t.d.Break(location, condition)
	if err != nil {
		return err
	}
	if b.Moved {
		t.printf("That line has no code, so the breakpoint moves to line %d.", b.Line)
	}
	t.printf("%s.", describeBreakpoint(b))
	return nil
}

func (t *Terminal) catch(event string) error {
	if event != "throw" {
		return errors.New("the only event to catch is throw")
	}
	return t.setBreakpoint(emterp.AnyThrow)
}

func describeBreakpoint(b emterp.Breakpoint) string {
	text := fmt.Sprintf("Breakpoint %d in %s", b.ID, b.Func)
	switch {
	case b.Watch:
		text = fmt.Sprintf("Watchpoint %d on %s", b.ID, b.Location)
	case b.Location == emterp.AnyThrow:
		text = fmt.Sprintf("Breakpoint %d at every throw", b.ID)
	case b.File != "":
		text += fmt.Sprintf(" at %s:%d", shortPath(b.File), b.Line)
	}
	if b.Condition != "" {
		text += " if " + b.Condition
	}
	return text
}

var locationFlag = regexp.MustCompile(`^-l(ocation)?\s+`)

func (t *Terminal) setWatchpoint(arguments string) error {
	// gdb needs this flag to watch a place, as emterp always does.
	expression, condition, err := splitCondition(locationFlag.ReplaceAllString(arguments, ""))
	if err != nil {
		return err
	}
	b, err := t.d.Watch(t.frame, expression, condition)
	if err == nil {
		t.printf("%s.", describeBreakpoint(b))
	}
	return err
}

func (t *Terminal) deleteBreakpoints(arguments string) (err error) {
	if arguments == "" {
		for _, b := range t.d.Breakpoints() {
			err = errors.Join(err, t.d.Delete(b.ID))
		}
	}
	for word := range strings.FieldsSeq(arguments) {
		id, err := number(word, 0)
		if err == nil {
			err = t.d.Delete(id)
		}
		t.report(err)
	}
	return err
}

func (t *Terminal) save(path string) error {
	if path = strings.Trim(path, `"`); path == "" {
		return errors.New("save needs a FILE")
	}
	// A slip such as "save main.c" must not cost the user a file.
	if old, err := os.Open(path); err == nil {
		magic := make([]byte, len(snapshot.Magic))
		n, _ := old.Read(magic)
		if _ = old.Close(); n > 0 && string(magic) != snapshot.Magic {
			return fmt.Errorf("%s exists and is not a snapshot: choose another name", path)
		}
	}
	if err := atomicfile.Write(path, 0o600, t.d.Save); err != nil {
		return err
	}
	t.printf("Saved to %s.", path)
	return nil
}

func (t *Terminal) restart(string) error {
	count := len(t.d.Breakpoints())
	if err := t.d.Restart(); err != nil {
		return err
	}
	if t.frame = 0; len(t.d.Breakpoints()) < count {
		t.printf("The watchpoints are deleted, as their memory is gone.")
	}
	t.resetTerminal()
	return t.move(emterp.ToMain, 1)
}
