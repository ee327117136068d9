// Package define has the types that describe durable jobs and their tools, for any runner. Package durable has the same names.
package define

import (
	"context"
	"time"

	"github.com/emterp/emterp/emterp"
)

// Definitions names the kinds of job that can be started, and the tools that they can call.
type Definitions struct {
	Kinds map[string]Kind
	Tools map[string]Tool
}

// Kind is what a job runs. A job keeps the program and the settings that it began with.
type Kind struct {
	Program *emterp.Program
	// These are as in [emterp.Config]. A job has nothing else of the host, apart from its tools.
	Args, Env []string
	MaxMemory int64
}

// Tool is work that jobs ask Go to do.
type Tool struct {
	// Run may be called more than once for a call, even after it has succeeded, but always with the same Key and Input.
	// It must return soon after its context ends.
	Run func(ctx context.Context, call Call) ([]byte, error)
	// Timeout bounds one attempt. Zero means ten minutes.
	Timeout time.Duration
	Retry   Retry
}

// Retry says when a tool is tried again after an error. The job gets the last error.
type Retry struct {
	// Attempts counts the first too. Zero means ten, and a negative number no limit.
	Attempts int
	// The delay doubles from First to Longest. Zero means a second, and a minute.
	First, Longest time.Duration
}

// Call is one attempt at a job's request.
type Call struct {
	Job, Tool string
	Input     []byte
	// Key is the same for all attempts at this request, and for no other request of any job. Give it
	// to whatever the tool acts on, so that the effect happens once.
	Key string
	// Attempt counts from one.
	Attempt int
}

// PermanentError is a tool's error after which it is not tried again.
type PermanentError struct{ Err error }

// Error is that of Err.
func (e *PermanentError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *PermanentError) Unwrap() error { return e.Err }
