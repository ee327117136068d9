// Package durable runs jobs that outlive their process. A job is a program that calls tools, sleeps and waits for
// signals through <emterp/job.h>. The same [Definitions] serve one machine, and Temporal through the module durable/temporal.
package durable

import "github.com/emterp/emterp/durable/define"

// The types that describe jobs and tools. Package [define] has their fields.
type (
	Definitions    = define.Definitions
	Kind           = define.Kind
	Tool           = define.Tool
	Retry          = define.Retry
	Call           = define.Call
	PermanentError = define.PermanentError
)
