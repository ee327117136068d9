package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/emterp/emterp/emterp"
)

const (
	maxCallBytes = 32 << 10
	// maxChildren is how many elements of an array are listed at once. One more row opens as the others.
	maxChildren = 500
	// maxValueLength is how many characters of a value are shown.
	maxValueLength = 300
)

// arguments are those of every call. Each takes what it needs.
type arguments struct {
	Frame, ID, Line, Offset int
	File, Expression, Text  string
	Globals, On             bool
	Path                    []int
}

type variable struct {
	Name       string `json:"name"`
	Type       string `json:"type"`
	Value      string `json:"value"`
	Expandable bool   `json:"expandable"`
	Watchable  bool   `json:"watchable"`
	ID         string `json:"id"`
}

var motions = map[string]emterp.Motion{
	"continue": emterp.Continue, "next": emterp.Next, "step": emterp.Step, "finish": emterp.Finish,
	"back": emterp.ReverseStep, "back-over": emterp.ReverseNext, "back-out": emterp.ReverseFinish, "rewind": emterp.ReverseContinue,
}

func (s *Server) serveCall(w http.ResponseWriter, r *http.Request) {
	var args arguments
	var result any
	body, err := readBody(w, r, maxCallBytes)
	if err == nil {
		err = json.Unmarshal(body, &args)
	}
	if err == nil {
		result, err = s.runner.call(r.Context(), r.PathValue("name"), &args)
	}
	if err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(result) // the page has gone
}

func (r *runner) call(ctx context.Context, name string, args *arguments) (result any, err error) {
	if motion, ok := motions[name]; ok {
		return nil, r.whileStopped(func(*emterp.Debugger) error {
			r.start(motion, args.Frame)
			return nil
		})
	}
	switch name {
	case "pause":
		err = r.pause()
	case "restart":
		err = r.restart(ctx, r.build.Load().checks)
	case "checks":
		err = r.restart(ctx, args.On)
	case "input":
		err = r.view.console.Type(args.Text)
	case "files":
		b := r.build.Load()
		result = map[string]any{"files": b.files, "file": b.main.File, "line": b.main.Line}
	case "source":
		source, known := r.build.Load().sources[args.File]
		if result, err = strings.Join(source.lines, "\n"), source.err; !known {
			err = errors.New("that file is not one of the program's")
		}
	case "break":
		err = r.interrupt(func(d *emterp.Debugger) error {
			result, err = addBreakpoint(d, args)
			return err
		})
	case "clear":
		err = r.interrupt(func(d *emterp.Debugger) error { return d.Delete(args.ID) })
	case "watch":
		err = r.whileStopped(func(d *emterp.Debugger) error { return r.addWatchpoint(d, args) })
	case "last-change":
		err = r.whileStopped(func(d *emterp.Debugger) error {
			r.startToLastChange(func() (emterp.Variable, error) { return findVariable(d, args) })
			return nil
		})
	case "thread":
		err = r.whileStopped(func(*emterp.Debugger) error { return r.selectThread(args.ID) })
	case "disassemble":
		err = r.whileStopped(func(d *emterp.Debugger) error {
			result, err = d.Disassemble(args.Frame, "")
			return err
		})
	case "evaluate":
		err = r.whileStopped(func(d *emterp.Debugger) error {
			v, err := d.Evaluate(args.Frame, args.Expression)
			if err == nil {
				result = describe(v)
			}
			return err
		})
	case "variables":
		err = r.whileStopped(func(d *emterp.Debugger) error {
			result, err = listVariables(d, args)
			return err
		})
	default:
		err = fmt.Errorf("there is no call named %.40q", name)
	}
	return result, err
}

// addBreakpoint makes no second one where a line without code leads to a line that has one.
func addBreakpoint(d *emterp.Debugger, args *arguments) (breakpoint, error) {
	location := fmt.Sprintf("%s:%d", args.File, args.Line)
	if args.Offset != 0 {
		location = fmt.Sprint("*", args.Offset)
	}
	b, err := d.Break(location, "")
	if err != nil {
		return breakpoint{}, err
	}
	made := describeBreakpoint(b)
	for _, b := range d.Breakpoints() {
		if old := describeBreakpoint(b); old.ID != made.ID && !b.Watch && old.place == made.place && old.Offset == made.Offset {
			return old, d.Delete(made.ID)
		}
	}
	return made, nil
}

func (r *runner) addWatchpoint(d *emterp.Debugger, args *arguments) error {
	v, err := findVariable(d, args)
	if err != nil {
		return err
	}
	if _, err := d.WatchVariable(v, ""); err != nil {
		return err
	}
	breakpoints := r.breakpoints()
	r.view.amendState(func(s *state) { s.Breakpoints = breakpoints })
	return nil
}

// shorten cuts a long value between two elements if it can, so that no number looks smaller than it is.
func shorten(value string) string {
	characters := []rune(value)
	if len(characters) <= maxValueLength {
		return value
	}
	value = string(characters[:maxValueLength])
	if comma := strings.LastIndex(value, ", "); comma > len(value)/2 {
		value = value[:comma+len(", ")]
	}
	return value + "…"
}

func describe(v emterp.Variable) variable {
	return variable{v.Name, v.Type, shorten(v.String()), v.Len() > 0, v.Watchable() == nil, v.ID}
}

// branch is a variable with its parts, or else the root of the locals or of the globals.
type branch struct {
	emterp.Variable
	count int
	child func(int) emterp.Variable
}

// follow starts from an expression, the globals or the locals, and follows the path. The variable's name spells out the way to it.
func follow(d *emterp.Debugger, args *arguments) (branch, error) {
	var list []emterp.Variable
	var err error
	path := args.Path
	switch {
	case args.Expression != "":
		list, path = make([]emterp.Variable, 1), append([]int{0}, path...)
		list[0], err = d.Evaluate(args.Frame, args.Expression)
	case args.Globals:
		list, err = d.Globals(args.Frame)
	default:
		list, err = d.Locals(args.Frame)
	}
	if err != nil {
		return branch{}, err
	}
	b := branch{count: len(list), child: func(i int) emterp.Variable { return list[i] }}
	for _, i := range path {
		if i < 0 || i >= b.count {
			return branch{}, errNoVariable
		}
		if all := b.child; i == maxChildren { // the row that stands for the rest
			b.count, b.child = b.count-maxChildren, func(i int) emterp.Variable { return all(maxChildren + i) }
			continue
		}
		v := b.child(i)
		v.Name = partName(b.Variable, v.Name)
		b = branch{v, v.Len(), v.Child}
	}
	return b, nil
}

// partName names a member or an element as C would.
func partName(parent emterp.Variable, part string) string {
	switch {
	case parent.Name == "" || strings.HasPrefix(part, "["):
		return parent.Name + part
	case strings.HasPrefix(part, "*"):
		return "*" + parent.Name
	case strings.HasSuffix(parent.Type, "*"):
		return parent.Name + "->" + part
	}
	return parent.Name + "." + part
}

var errNoVariable = errors.New("there is no such variable")

func findVariable(d *emterp.Debugger, args *arguments) (emterp.Variable, error) {
	b, err := follow(d, args)
	if err == nil && b.Type == "" { // a root
		err = errNoVariable
	}
	return b.Variable, err
}

func listVariables(d *emterp.Debugger, args *arguments) ([]variable, error) {
	b, err := follow(d, args)
	if err != nil {
		return nil, err
	}
	described := []variable{}
	for i := range min(b.count, maxChildren) {
		described = append(described, describe(b.child(i)))
	}
	if b.count > maxChildren {
		described = append(described, variable{Name: "…", Value: fmt.Sprintf("%d more", b.count-maxChildren), Expandable: true})
	}
	return described, nil
}
