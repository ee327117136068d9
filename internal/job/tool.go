package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emterp/emterp/durable/define"
)

// IsPermanent reports whether another attempt would be of no use.
func IsPermanent(err error) bool {
	var permanent *define.PermanentError
	return errors.As(err, &permanent)
}

// WithDefaults returns the tool with no zero left in Timeout or Retry.
func WithDefaults(t define.Tool) define.Tool {
	t.Timeout = cmp.Or(t.Timeout, 10*time.Minute)
	t.Retry.Attempts = cmp.Or(t.Retry.Attempts, 10)
	t.Retry.First = cmp.Or(t.Retry.First, time.Second)
	t.Retry.Longest = max(cmp.Or(t.Retry.Longest, time.Minute), t.Retry.First)
	return t
}

// RetryAfter says whether an attempt that has failed with err is followed by another, and how long after.
func RetryAfter(t define.Tool, attempt int, err error) (delay time.Duration, again bool) {
	retry := WithDefaults(t).Retry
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
func Try(ctx context.Context, d define.Definitions, call define.Call) (answer []byte, err error) {
	tool, known := d.Tools[call.Tool]
	if !known {
		return nil, &define.PermanentError{Err: fmt.Errorf("there is no tool %q: add it to Definitions.Tools", call.Tool)}
	}
	ctx, cancel := context.WithTimeout(ctx, WithDefaults(tool).Timeout)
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
		return nil, &define.PermanentError{Err: err}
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
