package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/emterp/emterp/emterp"
)

// These bound one response. Clients ask for the rest in pages.
const maxFrames, maxChildren = 1000, 10_000

// listing stands in for the source of a function that has none. Its sourceReference counts from one.
type listing struct{ instructions []emterp.Instruction }

func (s *server) listing(reference int) (listing, bool) {
	if reference < 1 || reference > len(s.listings) {
		return listing{}, false
	}
	return s.listings[reference-1], true
}

func (l listing) lineOf(offset uint32) (int, bool) {
	return slices.BinarySearchFunc(l.instructions, offset, func(in emterp.Instruction, offset uint32) int { return cmp.Compare(in.Offset, offset) })
}

// disassembly returns the listing that holds a frame's instruction, and its line there, from zero.
func (s *server) disassembly(f emterp.StackFrame) (reference, line int) {
	for i, l := range s.listings {
		if line, found := l.lineOf(f.Offset); found {
			return i + 1, line
		}
	}
	instructions, err := s.d.Disassemble(0, fmt.Sprintf("*%d", f.Offset))
	if err != nil {
		return 0, 0
	}
	s.listings = append(s.listings, listing{instructions})
	line, _ = listing{instructions}.lineOf(f.Offset)
	return len(s.listings), line
}

func (s *server) source(a dap.SourceArguments) (any, error) {
	l, ok := s.listing(a.SourceReference)
	if !ok {
		return nil, errors.New("the source is not here")
	}
	var text strings.Builder
	for _, in := range l.instructions {
		fmt.Fprintf(&text, "%#06x  %s\n", in.Offset, in.Text)
	}
	return dap.SourceResponseBody{Content: text.String()}, nil
}

func (s *server) stackTrace(a dap.StackTraceArguments) dap.StackTraceResponseBody {
	first, count := max(a.StartFrame, 0), min(cmp.Or(max(a.Levels, 0), maxFrames), maxFrames)
	if s.d.SelectThread(cmp.Or(a.ThreadId, s.d.Thread())) != nil { // it has not begun, or has ended
		return dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}}
	}
	// One frame more tells the client that it may ask again.
	stack := s.d.Stack(first + count + 1)
	body := dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}, TotalFrames: len(stack)}
	for i := first; i < min(len(stack), first+count); i++ {
		f := stack[i]
		frame := dap.StackFrame{Id: s.firstFrameID() + i, Name: f.Func, Line: f.Line - 1, Column: s.firstColumn, Source: &dap.Source{Name: filepath.Base(f.File), Path: s.clientPath(f.File)}}
		if !f.Own {
			frame.Source = &dap.Source{Name: f.Func + " (WebAssembly)"}
			if frame.Source.SourceReference, frame.Line = s.disassembly(f); len(s.d.Files()) > 0 {
				frame.PresentationHint, frame.Source.PresentationHint = "subtle", "deemphasize"
			}
		}
		frame.Line += s.firstLine
		body.StackFrames = append(body.StackFrames, frame)
	}
	return body
}

// container is a scope, or a value with parts.
type container struct {
	count int
	child func(int) emterp.Variable
}

func (s *server) container(reference int) (container, bool) {
	if reference < 1 || reference > len(s.containers) {
		return container{}, false
	}
	return s.containers[reference-1], true
}

func (s *server) refer(c container) int {
	s.containers = append(s.containers, c)
	return len(s.containers)
}

func (s *server) scopes(a dap.ScopesArguments) (any, error) {
	locals, err := s.d.Locals(s.selectFrame(a.FrameId))
	if err != nil {
		return nil, err
	}
	globals, err := s.d.Globals(s.selectFrame(a.FrameId))
	refer := func(list []emterp.Variable) int {
		return s.refer(container{len(list), func(i int) emterp.Variable { return list[i] }})
	}
	return dap.ScopesResponseBody{Scopes: []dap.Scope{
		{Name: "Locals", PresentationHint: "locals", VariablesReference: refer(locals)},
		{Name: "Globals", VariablesReference: refer(globals)},
	}}, err
}

// maxSummary is the length at which a value with parts is cut short, since the user can open it.
const maxSummary = 200

func (s *server) variable(v emterp.Variable, format *dap.ValueFormat) dap.Variable {
	described := dap.Variable{Name: v.Name, Type: v.Type, Value: v.String()}
	if format != nil && format.Hex {
		described.Value = v.Print('x')
	}
	if count := v.Len(); count > 0 {
		if described.VariablesReference = s.refer(container{count, v.Child}); v.IsArray() {
			described.IndexedVariables = count
		}
		if len(described.Value) > maxSummary {
			described.Value = strings.ToValidUTF8(described.Value[:maxSummary], "") + "..."
		}
	}
	return described
}

func (s *server) variables(a dap.VariablesArguments) (any, error) {
	c, ok := s.container(a.VariablesReference)
	if !ok {
		return nil, errors.New("the variables are of an earlier stop")
	}
	body := dap.VariablesResponseBody{Variables: []dap.Variable{}}
	first := min(max(a.Start, 0), c.count)
	for i := first; i < min(c.count, first+min(cmp.Or(a.Count, maxChildren), maxChildren)); i++ {
		// A client asks an array for its named parts too.
		if v := c.child(i); a.Filter != "named" || !strings.HasPrefix(v.Name, "[") {
			body.Variables = append(body.Variables, s.variable(v, a.Format))
		}
	}
	return body, nil
}

func (s *server) evaluate(a dap.EvaluateArguments) (any, error) {
	v, err := s.d.Evaluate(s.selectFrame(a.FrameId), a.Expression)
	if err != nil {
		return nil, err
	}
	described := s.variable(v, a.Format)
	return dap.EvaluateResponseBody{
		Result: described.Value, Type: v.Type, VariablesReference: described.VariablesReference, IndexedVariables: described.IndexedVariables,
	}, nil
}
