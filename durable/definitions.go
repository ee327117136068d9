// Package durable runs jobs that outlive their process. A job is a program that calls tools, sleeps and waits for
// signals through <emterp/job.h>. The same [Definitions] serve one machine, and Temporal through the module durable/temporal.
package durable

import "github.com/emterp/emterp/internal/job"

// Definitions names the kinds of job that can be started, and the tools that they can call.
//
//	Kinds map[string]Kind
//	Tools map[string]Tool
type Definitions = job.Definitions

// Kind is what a job runs. A job keeps the program and the settings that it began with.
// It has nothing else of the host, apart from its tools.
//
//	Program   *emterp.Program
//	Args, Env []string // as in emterp.Config
//	MaxMemory int64    // as in emterp.Config
type Kind = job.Setup

// Tool is work that jobs ask Go to do. Run may be called more than once for a call, even after
// it has succeeded, but always with the same Key and Input. It must return soon after its context ends.
//
//	Run     func(ctx context.Context, call Call) ([]byte, error)
//	Timeout time.Duration // of one attempt. Zero means ten minutes
//	Retry   Retry
type Tool = job.Tool

// Retry says when a tool is tried again after an error. The job gets the last error.
//
//	Attempts       int           // counts the first too. Zero means ten, and a negative number no limit
//	First, Longest time.Duration // the delay doubles from First to Longest. Zero means a second, and a minute
type Retry = job.Retry

// Call is one attempt at a job's request. Its Key is the same for all attempts at this request, and for no
// other request of any job. Give it to whatever the tool acts on, so that the effect happens once.
//
//	Job, Tool string
//	Input     []byte
//	Key       string
//	Attempt   int // counts from one
type Call = job.Attempt

// PermanentError wraps a tool's error, Err, after which the tool is not tried again.
type PermanentError = job.PermanentError
