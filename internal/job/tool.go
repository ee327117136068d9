package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// Tool is work that jobs ask Go to do.
type Tool struct {
	// Run may be called more than once for a call, even after it has succeeded, but always with the same Key and Input.
	Run func(ctx context.Context, call Attempt) ([]byte, error)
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

// Attempt is one try at a job's request.
type Attempt struct {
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

// IsPermanent reports whether another attempt would be of no use.
func IsPermanent(err error) bool {
	var permanent *PermanentError
	return errors.As(err, &permanent)
}

// WithDefaults returns the tool with no zero left in Timeout or Retry.
func (t Tool) WithDefaults() Tool {
	t.Timeout = cmp.Or(t.Timeout, 10*time.Minute)
	t.Retry.Attempts = cmp.Or(t.Retry.Attempts, 10)
	t.Retry.First = cmp.Or(t.Retry.First, time.Second)
	t.Retry.Longest = max(cmp.Or(t.Retry.Longest, time.Minute), t.Retry.First)
	return t
}

// After says whether an attempt that has failed with err is followed by another, and how long after.
func (t Tool) After(attempt int, err error) (delay time.Duration, again bool) {
	retry := t.WithDefaults().Retry
	if IsPermanent(err) || retry.Attempts > 0 && attempt >= retry.Attempts {
		return 0, false
	}
	delay = retry.First
	for range attempt - 1 {
		if delay > retry.Longest/2 {
			return retry.Longest, true
		}
		delay *= 2
	}
	return delay, true
}

// Try makes one attempt, within the tool's timeout. A panic is an error. An unknown tool
// and an answer that is too large are permanent errors.
func (d Definitions) Try(ctx context.Context, call Attempt) (answer []byte, err error) {
	tool, known := d.Tools[call.Tool]
	if !known {
		return nil, &PermanentError{fmt.Errorf("there is no tool %q: add it to Definitions.Tools", call.Tool)}
	}
	ctx, cancel := context.WithTimeout(ctx, tool.WithDefaults().Timeout)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			answer, err = nil, fmt.Errorf("tool %q panicked: %v", call.Tool, cause)
		}
	}()
	if answer, err = tool.Run(ctx, call); err != nil {
		return nil, err
	}
	if err := CheckData(fmt.Sprintf("the answer of tool %q", call.Tool), answer); err != nil {
		return nil, &PermanentError{err}
	}
	return answer, nil
}

// maxErrorBytes is how much of a tool's error a job is told.
const maxErrorBytes = 64 << 10

// Reply is the message that ends a call, given the outcome of its last attempt.
func Reply(call uint32, answer []byte, err error) Message {
	if err == nil {
		return Message{Kind: Answer, Call: call, Data: answer}
	}
	text := err.Error()
	return Message{Kind: Failure, Call: call, Data: []byte(text[:min(len(text), maxErrorBytes)])}
}
