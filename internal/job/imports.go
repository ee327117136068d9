package job

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/emterp"
)

// module has the imports that runtime/job/job.c declares.
const module = "emterp_job"

// The limits of a job.
const (
	// MaxDataBytes bounds an input, a call, an answer, a signal and a result.
	MaxDataBytes = 16 << 20
	// MaxNameBytes bounds the name of a tool or of a signal.
	MaxNameBytes = 256
	// maxOutputBytes is how much a job may print in one step. The rest is dropped.
	maxOutputBytes = 1 << 20
	// A step ends early once it has this many calls, or this many bytes in them.
	maxCallsInStep, maxCallBytesInStep = 1000, 16 << 20
)

// Kind says what a Message is.
type Kind uint32

// The kinds of message, with the fields that each uses beside Data.
const (
	Input   Kind = iota
	Answer       // Call
	Failure      // Call
	Signal       // Name
)

// Message is something for a job to take.
type Message struct {
	Kind Kind
	Call uint32
	Name string
	Data []byte
}

// packet is a struct packet.
func (m *Message) packet() []byte {
	var header [24]byte
	binary.LittleEndian.PutUint32(header[0:], m.Call)
	binary.LittleEndian.PutUint32(header[20:], uint32(m.Kind))
	return slices.Concat(header[:], []byte(m.Name), []byte{0}, m.Data, []byte{0})
}

// Call is a job's request to a tool. Its number counts from one, and always stands for this request once the step is stored.
type Call struct {
	Number uint32
	Tool   string
	Input  []byte
}

var (
	errTooEarly = errors.New("call emterp_job_ready before any other function of <emterp/job.h>")
	errTooLarge = fmt.Errorf("a job's calls and its result are limited to %d MiB, and a tool's name to %d bytes", MaxDataBytes>>20, MaxNameBytes)
)

func (s *Session) imports() *emterp.Imports {
	var imports emterp.Imports
	imports.Deferred(module, "ready", (func())(nil), s.ready)
	imports.Deferred(module, "receive", (func(int64) []byte)(nil), func(op *emterp.Operation) {
		if s.warming {
			op.Fail(errTooEarly)
		}
	})
	imports.Func(module, "call", s.call)
	imports.Func(module, "finish", s.finish)
	return &imports
}

func (s *Session) ready(*emterp.Operation) {
	if s.warming {
		s.in.Pause()
	}
}

func (s *Session) call(number uint32, tool string, input []byte) error {
	switch {
	case s.warming:
		return errTooEarly
	case len(input) > MaxDataBytes || len(tool) > MaxNameBytes:
		return errTooLarge
	}
	s.calls, s.callBytes = append(s.calls, Call{number, tool, bytes.Clone(input)}), s.callBytes+len(input)
	if len(s.calls) >= maxCallsInStep || s.callBytes >= maxCallBytesInStep {
		s.in.Pause()
	}
	return nil
}

func (s *Session) finish(result []byte) error {
	if len(result) > MaxDataBytes {
		return errTooLarge
	}
	s.result = bytes.Clone(result)
	return &emterp.ExitError{}
}

// boundedOutput is a job's standard output and error.
type boundedOutput struct{ bytes.Buffer }

func (o *boundedOutput) Write(p []byte) (int, error) {
	o.Buffer.Write(p[:min(len(p), maxOutputBytes-o.Len())])
	return len(p), nil
}
