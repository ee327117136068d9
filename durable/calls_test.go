package durable

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRetriesOutlastTheProcess(t *testing.T) {
	calls := make(chan Call, 10)
	r := newRig(t, map[string]Tool{"flaky": {Retry: Retry{Attempts: 3, First: time.Hour, Longest: 3 * time.Hour},
		Run: func(_ context.Context, call Call) ([]byte, error) {
			calls <- call
			return nil, fmt.Errorf("attempt %d", call.Attempt)
		}}}, Options{})
	r.start("a", ">flaky")
	for _, attempts := range []int{1, 2, 2} {
		r.pass(0)
		r.reopen()
		r.pass(59 * time.Minute)
		assert.Len(t, calls, attempts)
		r.pass(time.Minute)
	}
	assert.Equal(t, "v1 !attempt 3", r.result("a"))
	key := (<-calls).Key
	assert.Equal(t, key, (<-calls).Key)
	assert.Equal(t, key, (<-calls).Key)

	require.NoError(t, r.Remove(t.Context(), "a"))
	r.start("a", ">flaky")
	assert.NotEqual(t, key, (<-calls).Key)
}

func TestTheJobGetsAToolsFaults(t *testing.T) {
	once := Retry{Attempts: 1}
	r := newRig(t, map[string]Tool{
		"panics":  {Retry: once, Run: func(context.Context, Call) ([]byte, error) { panic("oops") }},
		"refuses": {Run: func(context.Context, Call) ([]byte, error) { return nil, &PermanentError{Err: errors.New("no")} }},
		"floods":  {Run: func(context.Context, Call) ([]byte, error) { return make([]byte, 17<<20), nil }},
		"hangs": {Retry: once, Timeout: 1, Run: func(ctx context.Context, _ Call) ([]byte, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}},
	}, Options{})
	for tool, want := range map[string]string{
		"panics": "panicked: oops", "refuses": "!no", "floods": "the limit is 16 MiB", "hangs": "deadline exceeded", "absent": "there is no tool",
	} {
		r.start(tool, ">"+tool)
		assert.Contains(t, r.result(tool), want)
	}
}

func TestCallsRunTogetherWithinTheBound(t *testing.T) {
	var begun atomic.Int32
	arrived, release := make(chan struct{}, 5), make(chan struct{})
	r := newRig(t, map[string]Tool{"gate": {Run: func(context.Context, Call) ([]byte, error) {
		begun.Add(1)
		arrived <- struct{}{}
		<-release
		return []byte("y"), nil
	}}}, Options{MaxTools: 3})
	r.start("a", "&gate &gate &gate &gate &gate z10 < < < < <")
	for range 3 {
		<-arrived
	}
	require.NoError(t, r.do(t.Context(), nil, func() error { assert.Len(t, r.attempts, 3); return nil }))
	close(release)
	r.pass(0)
	r.reopen()
	r.pass(11 * time.Second)
	assert.Equal(t, "v1 y y y y y", r.result("a"))
	assert.EqualValues(t, 5, begun.Load(), "answers to a sleeping job are stored")
}
