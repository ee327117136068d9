package adapter

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/google/go-dap"

	"github.com/emterp/emterp/emterp"
)

var errNoDebug = errors.New("the program runs without debugging")

// wanted is a breakpoint that the client asks for.
type wanted struct{ location, condition string }

func (s *server) describe(b emterp.Breakpoint, err error) dap.Breakpoint {
	if err != nil {
		return dap.Breakpoint{Message: err.Error()}
	}
	described := dap.Breakpoint{Id: b.ID, Verified: true}
	if b.Line > 0 {
		described.Line = b.Line - 1 + s.firstLine
	}
	if b.Moved {
		described.Message = "The line has no code, so the breakpoint has moved to the next that has."
	}
	return described
}

// replace sets a group's breakpoints anew.
func (s *server) replace(group string, all []wanted) []dap.Breakpoint {
	for _, id := range s.groups[group] {
		_ = s.d.Delete(id) // only this deletes it
	}
	s.groups[group] = nil
	described := []dap.Breakpoint{}
	for _, w := range all {
		b, err := emterp.Breakpoint{}, errNoDebug
		if !s.launch.NoDebug {
			b, err = s.d.Break(w.location, w.condition)
		}
		if described = append(described, s.describe(b, err)); err == nil {
			s.groups[group] = append(s.groups[group], b.ID)
		}
	}
	return described
}

func (s *server) setLineBreakpoints(a dap.SetBreakpointsArguments) dap.SetBreakpointsResponseBody {
	var all []wanted
	listed, isListing := s.listing(a.Source.SourceReference)
	for _, b := range a.Breakpoints {
		line := max(b.Line-s.firstLine, 0)
		location := fmt.Sprintf("%s:%d", hostPath(a.Source.Path), line+1)
		if isListing {
			location = fmt.Sprintf("*%d", listed.instructions[min(line, len(listed.instructions)-1)].Offset)
		}
		all = append(all, wanted{location, b.Condition})
	}
	described := s.replace(fmt.Sprint(hostPath(a.Source.Path), a.Source.SourceReference), all)
	for i := range described {
		if isListing {
			described[i].Line = a.Breakpoints[i].Line
		}
	}
	return dap.SetBreakpointsResponseBody{Breakpoints: described}
}

func (s *server) setFunctionBreakpoints(a dap.SetFunctionBreakpointsArguments) dap.SetFunctionBreakpointsResponseBody {
	var all []wanted
	for _, b := range a.Breakpoints {
		all = append(all, wanted{b.Name, b.Condition})
	}
	return dap.SetFunctionBreakpointsResponseBody{Breakpoints: s.replace("", all)}
}

var throwFilter = dap.ExceptionBreakpointsFilter{Filter: "throw", Label: "Thrown exceptions"}

func (s *server) setExceptionBreakpoints(a dap.SetExceptionBreakpointsArguments) dap.SetExceptionBreakpointsResponseBody {
	var all []wanted
	if slices.Contains(a.Filters, throwFilter.Filter) {
		all = append(all, wanted{location: emterp.AnyThrow})
	}
	described := s.replace(emterp.AnyThrow, all)
	for i := range described {
		described[i].Line = 0 // it has many
	}
	return dap.SetExceptionBreakpointsResponseBody{Breakpoints: described}
}

func (s *server) dataBreakpointInfo(a dap.DataBreakpointInfoArguments) dap.DataBreakpointInfoResponseBody {
	v, err := s.named(a)
	if err == nil {
		err = v.Watchable()
	}
	if err != nil {
		return dap.DataBreakpointInfoResponseBody{Description: err.Error()}
	}
	id := strconv.Itoa(len(s.watchable))
	s.watchable[id] = v
	return dap.DataBreakpointInfoResponseBody{DataId: id, Description: a.Name, AccessTypes: []dap.DataBreakpointAccessType{"write"}}
}

func (s *server) named(a dap.DataBreakpointInfoArguments) (emterp.Variable, error) {
	c, ok := s.container(a.VariablesReference)
	if !ok {
		return s.d.Evaluate(s.selectFrame(a.FrameId), a.Name)
	}
	// An array's element need not be looked for. A map's key may only look like an index.
	var index int
	if _, err := fmt.Sscanf(a.Name, "[%d]", &index); err == nil && index >= 0 && index < c.count && c.child(index).Name == a.Name {
		return c.child(index), nil
	}
	for i := range min(c.count, maxChildren) {
		if v := c.child(i); v.Name == a.Name {
			return v, nil
		}
	}
	return emterp.Variable{}, fmt.Errorf("there is no variable %s here", a.Name)
}

func (s *server) setDataBreakpoints(a dap.SetDataBreakpointsArguments) dap.SetDataBreakpointsResponseBody {
	old, described := s.watched, []dap.Breakpoint{}
	s.watched = map[dap.DataBreakpoint]int{}
	for _, asked := range a.Breakpoints {
		b, err := emterp.Breakpoint{ID: old[asked] + s.watched[asked]}, error(nil)
		if v, known := s.watchable[asked.DataId]; !known {
			err = errors.New("the variable is not of this run")
		} else if s.launch.NoDebug {
			err = errNoDebug
		} else if b.ID == 0 {
			b, err = s.d.WatchVariable(v, asked.Condition)
		}
		if described = append(described, s.describe(b, err)); err == nil {
			s.watched[asked] = b.ID
			delete(old, asked)
		}
	}
	for _, id := range old {
		_ = s.d.Delete(id) // only this deletes it
	}
	return dap.SetDataBreakpointsResponseBody{Breakpoints: described}
}
