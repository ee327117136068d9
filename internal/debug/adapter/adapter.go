// Package adapter serves the Debug Adapter Protocol, for editors.
package adapter

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/google/go-dap"

	"github.com/emterp/emterp/emterp"
)

// Launch is the arguments of a launch request.
type Launch struct {
	Program string `json:"program"`
	// Sources are compiled and linked with Program. Flags are those of emterp step.
	Sources     []string `json:"sources"`
	Flags       []string `json:"flags"`
	Args        []string `json:"args"`
	Cwd         string   `json:"cwd"`
	Stdin       string   `json:"stdin"`
	From        string   `json:"from"`
	StopOnEntry bool     `json:"stopOnEntry"`
	NoDebug     bool     `json:"noDebug"`
}

// Launcher builds a program and starts it under a debugger.
type Launcher func(l Launch, stdout, stderr io.Writer) (*emterp.Debugger, error)

type server struct {
	// threads holds the IDs of those at the last stop, and shownThreads of those whose frames have IDs.
	threads, shownThreads []int

	launcher Launcher

	sending sync.Mutex
	out     io.Writer
	seq     int

	firstLine, firstColumn int
	usesURIs               bool
	launch                 Launch
	d                      *emterp.Debugger
	running                *run
	// afterwards is what must follow the response to the request at hand.
	afterwards func()
	ended      bool

	// groups holds the IDs of the breakpoints that one request replaces: a file's, or those on functions.
	groups    map[string][]int
	watchable map[string]emterp.Variable
	watched   map[dap.DataBreakpoint]int
	// containers holds what variablesReference numbers, until the guest moves.
	containers []container
	listings   []listing
}

func newServer(out io.Writer, launcher Launcher) *server {
	return &server{launcher: launcher, out: out, firstLine: 1, firstColumn: 1, groups: map[string][]int{}, watchable: map[string]emterp.Variable{}}
}

// Serve talks to one client until it disconnects.
func Serve(in io.Reader, out io.Writer, launcher Launcher) (err error) {
	s := newServer(out, launcher)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	messages := make(chan []byte)
	var readErr error
	go func() {
		defer close(messages)
		for r := bufio.NewReader(in); ; {
			var message []byte
			if message, readErr = dap.ReadBaseMessage(r); readErr != nil {
				return
			}
			select {
			case messages <- message:
			case <-ctx.Done():
				return
			}
		}
	}()
	for !s.ended {
		select {
		case <-s.running.finished():
			s.report(s.interrupt())
		case message, ok := <-messages:
			if ok {
				s.receive(message)
			} else if s.ended = true; !errors.Is(readErr, io.EOF) {
				err = fmt.Errorf("reading from the editor: %w", readErr)
			}
		}
	}
	if s.interrupt(); s.d != nil {
		err = errors.Join(err, s.d.Close())
	}
	return err
}

func (s *server) send(message func(dap.ProtocolMessage) dap.Message, kind string) {
	s.sending.Lock()
	defer s.sending.Unlock()
	s.seq++
	_ = dap.WriteProtocolMessage(s.out, message(dap.ProtocolMessage{Seq: s.seq, Type: kind})) // a client that is gone also ends the input
}

// The library has a type for each message. These two spare naming them all.
type (
	event struct {
		dap.Event
		Body any `json:"body,omitempty"`
	}
	response struct {
		dap.Response
		Body any `json:"body,omitempty"`
	}
)

func (s *server) notify(name string, body any) {
	s.send(func(m dap.ProtocolMessage) dap.Message {
		return &event{dap.Event{ProtocolMessage: m, Event: name}, body}
	}, "event")
}

func (s *server) receive(data []byte) {
	var request dap.Request
	if json.Unmarshal(data, &request) != nil || request.Type != "request" {
		s.say("console", "emterp: a message was no request, and is ignored")
		return
	}
	s.afterwards = func() {}
	var body any
	message, err := dap.DecodeProtocolMessage(data)
	if err == nil {
		body, err = s.handle(message, data)
	}
	reply := response{dap.Response{RequestSeq: request.Seq, Command: request.Command, Success: err == nil}, body}
	if err != nil {
		reply.Message = err.Error()
		reply.Body = dap.ErrorResponseBody{Error: &dap.ErrorMessage{
			Id: 1, Format: "{text}", Variables: map[string]string{"text": err.Error()}, ShowUser: request.Command == "launch",
		}}
	}
	s.send(func(m dap.ProtocolMessage) dap.Message {
		reply.ProtocolMessage = m
		return &reply
	}, "response")
	s.afterwards()
}

func (s *server) handle(message dap.Message, data []byte) (body any, err error) {
	switch r := message.(type) {
	case *dap.InitializeRequest:
		return s.initialize(data), nil
	case *dap.LaunchRequest:
		return nil, s.start(r.Arguments)
	case *dap.DisconnectRequest:
		s.ended = true
		return nil, nil
	case *dap.TerminateRequest:
		s.interrupt()
		s.afterwards = func() { s.notify("terminated", nil) }
		return nil, nil
	case *dap.ThreadsRequest:
		return s.listThreads(), nil
	case *dap.SetExceptionBreakpointsRequest:
		if s.d == nil && len(r.Arguments.Filters) == 0 {
			return nil, nil // traps and memory errors always stop
		}
	}
	if s.d == nil {
		return nil, errors.New("no program has been launched")
	}
	switch r := message.(type) {
	case *dap.PauseRequest:
		if s.running != nil {
			s.running.pause()
		}
		return nil, nil
	case *dap.SetBreakpointsRequest:
		defer s.suspend()()
		return s.setLineBreakpoints(r.Arguments), nil
	case *dap.SetFunctionBreakpointsRequest:
		defer s.suspend()()
		return s.setFunctionBreakpoints(r.Arguments), nil
	case *dap.SetExceptionBreakpointsRequest:
		defer s.suspend()()
		return s.setExceptionBreakpoints(r.Arguments), nil
	case *dap.SetDataBreakpointsRequest:
		defer s.suspend()()
		return s.setDataBreakpoints(r.Arguments), nil
	}
	if s.running != nil {
		return nil, errors.New("the program is running: pause it first")
	}
	return s.handleStopped(message)
}

func (s *server) handleStopped(message dap.Message) (body any, err error) {
	switch r := message.(type) {
	case *dap.ConfigurationDoneRequest:
		s.afterwards = s.begin
	case *dap.ContinueRequest:
		s.move(emterp.Continue, 0, "")
		return dap.ContinueResponseBody{AllThreadsContinued: true}, nil
	case *dap.NextRequest:
		s.move(emterp.Next, r.Arguments.ThreadId, r.Arguments.Granularity)
	case *dap.StepInRequest:
		s.move(emterp.Step, r.Arguments.ThreadId, r.Arguments.Granularity)
	case *dap.StepOutRequest:
		s.move(emterp.Finish, r.Arguments.ThreadId, "")
	case *dap.StepBackRequest:
		s.move(emterp.ReverseNext, r.Arguments.ThreadId, r.Arguments.Granularity)
	case *dap.ReverseContinueRequest:
		s.move(emterp.ReverseContinue, 0, "")
	case *dap.StackTraceRequest:
		return s.stackTrace(r.Arguments), nil
	case *dap.SourceRequest:
		return s.source(r.Arguments)
	case *dap.ScopesRequest:
		return s.scopes(r.Arguments)
	case *dap.VariablesRequest:
		return s.variables(r.Arguments)
	case *dap.EvaluateRequest:
		return s.evaluate(r.Arguments)
	case *dap.DataBreakpointInfoRequest:
		return s.dataBreakpointInfo(r.Arguments), nil
	case *dap.ExceptionInfoRequest:
		stop := s.d.LastStop()
		if stop.Breakpoint.Location == emterp.AnyThrow {
			return dap.ExceptionInfoResponseBody{ExceptionId: throwFilter.Filter, Description: "an exception is thrown", BreakMode: "always"}, nil
		}
		return dap.ExceptionInfoResponseBody{ExceptionId: string(stop.Reason), Description: fmt.Sprint(stop.Err), BreakMode: "always"}, nil
	default:
		err = errors.New("emterp does not support this request")
	}
	return nil, err
}

func (s *server) initialize(request []byte) dap.Capabilities {
	// The library's type cannot tell false from absent, which means true.
	var r struct {
		Arguments struct {
			LinesStartAt1, ColumnsStartAt1 bool
			PathFormat                     string
		}
	}
	r.Arguments.LinesStartAt1, r.Arguments.ColumnsStartAt1 = true, true
	_ = json.Unmarshal(request, &r) // the library has decoded it already
	s.usesURIs = r.Arguments.PathFormat == "uri"
	if !r.Arguments.LinesStartAt1 {
		s.firstLine = 0
	}
	if !r.Arguments.ColumnsStartAt1 {
		s.firstColumn = 0
	}
	return dap.Capabilities{
		SupportsConfigurationDoneRequest: true, SupportsFunctionBreakpoints: true, SupportsConditionalBreakpoints: true,
		SupportsDataBreakpoints: true, SupportsEvaluateForHovers: true, SupportsStepBack: true, SupportsSteppingGranularity: true,
		SupportsExceptionInfoRequest: true, SupportsTerminateRequest: true, SupportsValueFormattingOptions: true,
		SupportsDelayedStackTraceLoading: true, ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{throwFilter},
	}
}

func (s *server) start(arguments json.RawMessage) (err error) {
	if s.d != nil {
		return errors.New("a program has been launched already")
	}
	s.launch = Launch{}
	if err := json.Unmarshal(arguments, &s.launch); err != nil {
		return fmt.Errorf("the launch configuration is invalid: %w", err)
	}
	if s.launch.Program == "" && s.launch.From == "" {
		return errors.New(`the launch configuration needs a "program"`)
	}
	s.launch.convertPaths()
	if s.d, err = s.launcher(s.launch, &output{s: s, category: "stdout"}, &output{s: s, category: "stderr"}); err != nil {
		return err
	}
	if damage := s.d.Damage(); damage != nil {
		s.say("console", "emterp: "+damage.Error())
	}
	s.afterwards = func() { s.notify("initialized", nil) }
	return nil
}
