package terminal

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/emterp"
)

// relative shortens the paths in a text that lie under the working directory.
func relative(text string) string {
	if dir, err := os.Getwd(); err == nil && len(dir) > 1 {
		return strings.ReplaceAll(text, " "+dir+string(filepath.Separator), " ")
	}
	return text
}

func shortPath(path string) string { return relative(" " + path)[1:] }

var errNoStack = errors.New("the program has no stack now")

func (t *Terminal) selected() (emterp.StackFrame, bool) {
	if stack := t.d.Stack(t.frame + 1); t.frame < len(stack) {
		return stack[t.frame], true
	}
	return emterp.StackFrame{}, false
}

// maxArgument is the length above which a struct argument is left out of a frame's line.
const maxArgument = 60

func (t *Terminal) describeFrame(index int, f emterp.StackFrame) string {
	locals, _ := t.d.Locals(index)
	var arguments []string
	for _, v := range locals {
		if !v.Parameter {
			break
		}
		text := v.String()
		if text[0] == '{' && len(text) > maxArgument || strings.HasPrefix(text, "<error") {
			text = "..."
		}
		arguments = append(arguments, v.Name+"="+text)
	}
	where := fmt.Sprintf("%#x", f.Offset)
	if f.File != "" {
		where = fmt.Sprintf("%s:%d", shortPath(f.File), f.Line)
	}
	if f.Inlined {
		where += ", inlined"
	}
	return fmt.Sprintf("%s (%s) at %s", f.Func, strings.Join(arguments, ", "), where)
}

// showFrame shows the code around the selected frame: at a terminal a few lines, and in a script one.
func (t *Terminal) showFrame(withHeading bool) {
	f, ok := t.selected()
	if !ok {
		t.printf("The program has not begun.")
		return
	}
	around := 0
	if t.editor != nil {
		around = 2
	}
	if withHeading {
		t.printf("%s", t.describeFrame(t.frame, f))
	}
	if !f.Own {
		t.showInstructions(f, around)
		return
	}
	if err := t.showSource(f.File, f.Line-around, f.Line+around); err != nil {
		t.printf("=> %4d  (%v)", f.Line, err)
	}
	t.listing = emterp.Place{File: f.File, Line: max(f.Line-listLines/2, 1)}
}

func (t *Terminal) showMarked(current bool, text string) {
	if current {
		t.print(bold, "=> "+text)
	} else {
		t.print("", "   "+text)
	}
}

func (t *Terminal) showSource(file string, first, last int) error {
	lines, err := t.d.Source(file)
	if err != nil {
		return err
	}
	if first > len(lines) {
		return fmt.Errorf("%s has only %d lines", shortPath(file), len(lines))
	}
	f, _ := t.selected()
	for line := max(first, 1); line <= min(last, len(lines)); line++ {
		t.showMarked(f.File == file && f.Line == line, strings.TrimRight(fmt.Sprintf("%4d  %s", line, lines[line-1]), " "))
	}
	t.listing = emterp.Place{File: file, Line: last + 1}
	return nil
}

const listLines = 10

func (t *Terminal) list(location string) (err error) {
	at := t.listing
	if at.File == "" {
		at = t.d.DefaultPlace()
	}
	var first, last int
	file, line := cutLine(location)
	switch n, _ := fmt.Sscanf(line, "%d,%d", &first, &last); {
	case location == "":
		first = at.Line
	case n > 0:
		at.File = cmp.Or(file, at.File)
		if n == 1 {
			first = max(first-listLines/2, 1)
		}
	default:
		if at, err = t.d.Find(location); err != nil {
			return err
		}
		first = max(at.Line-listLines/2, 1)
	}
	if at.File == "" {
		return errors.New("there is no source here: try disassemble")
	}
	if i := slices.IndexFunc(t.d.Files(), func(path string) bool { return strings.HasSuffix(path, string(filepath.Separator)+at.File) }); i >= 0 {
		at.File = t.d.Files()[i]
	}
	return t.showSource(at.File, first, cmp.Or(last, first+listLines-1))
}

func cutLine(location string) (file, line string) {
	i := strings.LastIndexByte(location, ':')
	return location[:max(i, 0)], location[i+1:]
}

func (t *Terminal) showListing(listing []emterp.Instruction, f emterp.StackFrame) {
	line := 0
	for _, in := range listing {
		text := fmt.Sprintf("%#06x  %s", in.Offset, in.Text)
		if in.Line != 0 && in.Line != line {
			line, text = in.Line, fmt.Sprintf("%-44s ; line %d", text, in.Line)
		}
		t.showMarked(in.Offset == f.Offset, text)
	}
}

func (t *Terminal) showInstructions(f emterp.StackFrame, around int) {
	listing, err := t.d.Disassemble(t.frame, "")
	i := slices.IndexFunc(listing, func(in emterp.Instruction) bool { return in.Offset == f.Offset })
	t.report(err)
	t.showListing(listing[max(i-around, 0):min(i+around+1, len(listing))], f)
}

func (t *Terminal) disassemble(location string) error {
	listing, err := t.d.Disassemble(t.frame, location)
	f, _ := t.selected()
	t.showListing(listing, f)
	return err
}

const maxBacktrace = 200

// stack returns at most limit frames. As in gdb, what lies beneath main is left out.
func (t *Terminal) stack(limit int) []emterp.StackFrame {
	stack := t.d.Stack(limit + maxBacktrace) // far enough to see whether main is called again
	if i := slices.IndexFunc(stack, func(f emterp.StackFrame) bool { return f.Func == "main" && f.Own }); i >= 0 &&
		!slices.ContainsFunc(stack[i+1:], func(f emterp.StackFrame) bool { return f.Own }) {
		stack = stack[:i+1]
	}
	return stack[:min(limit, len(stack))]
}

func (t *Terminal) backtrace(arguments string) error {
	limit, err := number(arguments, maxBacktrace)
	if err != nil {
		return err
	}
	stack := t.stack(limit + 1)
	if len(stack) == 0 {
		return errNoStack
	}
	for i, f := range stack[:min(limit, len(stack))] {
		t.printf("#%-2d %s", i, t.describeFrame(i, f))
	}
	if len(stack) > limit {
		t.printf("More frames follow: backtrace N shows N.")
	}
	return nil
}

func (t *Terminal) selectFrame(arguments string) error {
	index, err := number(arguments, t.frame)
	if err != nil {
		return err
	}
	return t.enterFrame(index)
}

func (t *Terminal) shiftFrame(arguments string, direction int) error {
	count, err := number(arguments, 1)
	if err != nil {
		return err
	}
	return t.enterFrame(t.frame + direction*count)
}

func (t *Terminal) enterFrame(index int) error {
	switch stack := t.stack(max(index, 0) + 1); {
	case len(stack) == 0:
		return errNoStack
	case index < 0 || index >= len(stack):
		return fmt.Errorf("there is no frame %d", index)
	default:
		t.frame = index
		t.printf("#%-2d %s", index, t.describeFrame(index, stack[index]))
	}
	t.showFrame(false)
	return nil
}
