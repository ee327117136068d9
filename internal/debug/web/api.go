package web

import (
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
	Globals                 bool
	Path                    []int
}

type variable struct {
	Name       string `json:"name"`
	Type       string `json:"type"`
	Value      string `json:"value"`
	Expandable bool   `json:"expandable"`
	ID         string `json:"id"`
}

var motions = map[string]emterp.Motion{
	"continue": emterp.Continue, "next": emterp.Next, "step": emterp.Step, "finish": emterp.Finish,
	"back": emterp.ReverseStep, "rewind": emterp.ReverseContinue,
}

func (s *Server) serveCall(w http.ResponseWriter, r *http.Request) {
	var args arguments
	var result any
	body, err := readBody(w, r, maxCallBytes)
	if err == nil {
		err = json.Unmarshal(body, &args)
	}
	if err == nil {
		result, err = s.runner.call(r.PathValue("name"), &args)
	}
	if err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(result) // the page has gone
}

func (r *runner) call(name string, args *arguments) (result any, err error) {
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
		err = r.restart()
	case "input":
		err = r.view.console.Type(args.Text)
	case "files":
		result = map[string]any{"files": r.files, "file": r.main.File, "line": r.main.Line}
	case "source":
		source, known := r.sources[args.File]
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
		if old := describeBreakpoint(b); old.ID != made.ID && old.place == made.place && old.Offset == made.Offset {
			return old, d.Delete(made.ID)
		}
	}
	return made, nil
}

func describe(v emterp.Variable) variable {
	value := v.String()
	if characters := []rune(value); len(characters) > maxValueLength {
		value = string(characters[:maxValueLength]) + "…"
	}
	return variable{v.Name, v.Type, value, v.Len() > 0, v.ID}
}

// listVariables starts from an expression's parts, the globals or the locals, and follows the path.
func listVariables(d *emterp.Debugger, args *arguments) ([]variable, error) {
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
		return nil, err
	}
	count, child := len(list), func(i int) emterp.Variable { return list[i] }
	for _, i := range path {
		if i < 0 || i >= count {
			return nil, errors.New("there is no such variable")
		}
		if all := child; i == maxChildren {
			count, child = count-maxChildren, func(i int) emterp.Variable { return all(maxChildren + i) }
			continue
		}
		parent := child(i)
		count, child = parent.Len(), parent.Child
	}
	described := []variable{}
	for i := range min(count, maxChildren) {
		described = append(described, describe(child(i)))
	}
	if count > maxChildren {
		described = append(described, variable{Name: "…", Value: fmt.Sprintf("%d more", count-maxChildren), Expandable: true})
	}
	return described, nil
}
