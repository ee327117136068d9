package durable

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// makeSample returns the folder that a kill leaves of a store whose jobs run testdata/formats/store.wat.
func makeSample(t *testing.T) string {
	text, err := os.ReadFile(testkit.Path("testdata", "formats", "store.wat"))
	require.NoError(t, err)
	program, err := emterp.Compile(testkit.Wat(t, string(text)), nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, program.Close()) })
	refuseSome := func(_ context.Context, call Call) ([]byte, error) {
		if call.Job == "retries" {
			return nil, errors.New("not yet")
		}
		return bytes.ToUpper(call.Input), nil
	}
	r := openRig(t, t.TempDir(), Definitions{
		Kinds: map[string]Kind{"obey": {Program: program}},
		Tools: map[string]Tool{"echo": {Run: refuseSome, Retry: Retry{First: time.Hour}}},
	}, Options{})
	for _, id := range []string{"ended", "waits", "retries", "signalled"} {
		r.start(id, id[:1])
	}
	r.pass(0)
	r.signal("ended", "go", "1")
	r.pass(0)
	r.reopen() // what follows is only in the write-ahead log
	r.signal("signalled", "go", "2")
	r.pass(0)
	return r.killed()
}

// finishSample runs a sample's jobs to their ends, and describes them and the calls that this took.
func finishSample(ctx context.Context, dir string) (lines []string, err error) {
	calls := make(chan Call, 100)
	s, err := Open(ctx, dir, Definitions{Tools: map[string]Tool{"echo": {Run: func(_ context.Context, call Call) ([]byte, error) {
		calls <- call
		return bytes.ToUpper(call.Input), nil
	}}}}, Options{OnError: func(error) {}, Clock: func() time.Time { return time.Unix(2e9, 0) }})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := s.Settle(ctx); err != nil {
		return nil, err
	}
	jobs, err := s.List(ctx, Page{})
	for _, j := range jobs {
		if j.Status == Running {
			err = s.Signal(ctx, j.ID, "go", []byte("3"))
		}
		if err == nil {
			j, err = s.Await(ctx, j.ID)
		}
		if err == nil && j.Status == Damaged {
			err = fmt.Errorf("%w: %s", ErrDamaged, j.Failure)
		}
		if err != nil {
			return nil, err
		}
		lines = append(lines, fmt.Sprintf("%s %s %s %d %q %s", j.ID, j.Kind, j.Status, j.Started.Unix(), j.Output, j.Result))
	}
	for len(calls) > 0 {
		call := <-calls
		lines = append(lines, fmt.Sprintf("attempt %d of %s", call.Attempt, call.Job))
	}
	return lines, err
}

var finishedSample = []string{
	`ended obey finished 1000000000 "begun\n" eE1`,
	`retries obey finished 1000000000 "begun\n" rR3`,
	`signalled obey finished 1000000000 "begun\n" sS2`,
	`waits obey finished 1000000000 "begun\n" wW3`,
	"attempt 2 of retries",
}

// To add the sample of a new version, set DURABLE_SAMPLE to the path of its folder.
func TestStoresOfEveryVersionOpen(t *testing.T) {
	if dir := os.Getenv("DURABLE_SAMPLE"); dir != "" {
		require.NoError(t, os.CopyFS(dir, os.DirFS(makeSample(t))))
	}
	for _, name := range []string{"store-v1", "store-v2"} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, testkit.Path("testdata", "formats", name))
			lines, err := finishSample(t.Context(), dir)
			require.NoError(t, err)
			assert.Equal(t, finishedSample, lines)
			lines, err = finishSample(t.Context(), dir)
			require.NoError(t, err)
			assert.Equal(t, finishedSample[:4], lines)
		})
	}
}
