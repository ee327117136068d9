package temporal

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/job"
)

func newTestActivities(t testing.TB, options WorkerOptions) *activities {
	bucket, err := openBucket(t.TempDir())
	require.NoError(t, err)
	a, err := newActivities(bucket, clerkWith(compileClerk(t, "first"), nil), options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, a.close()) })
	return a
}

func firstStep(id, input string) stepRequest {
	return stepRequest{Job: identity{id, "nonce"}, Kind: "clerk", Messages: []message{{Kind: job.Input, Data: payload{Inline: []byte(input)}}}}
}

func mustStep(t testing.TB, a *activities, request stepRequest) stepResult {
	result, err := a.step(t.Context(), request)
	require.NoError(t, err)
	return result
}

func TestOnlyTheAttemptThatIsNamedCounts(t *testing.T) {
	a := newTestActivities(t, WorkerOptions{})
	request := firstStep("job", "pay")
	counted, rival := mustStep(t, a, request), mustStep(t, a, request)
	require.NotEqual(t, counted.Calls[1].Input, rival.Calls[1].Input)

	request.From, request.Messages = counted.At, nil
	for _, c := range counted.Calls {
		request.Messages = append(request.Messages, message{Kind: job.Answer, Call: c.Number, Data: c.Input})
	}
	// The cached session is first the rival's, and then one step ahead.
	for range 2 {
		next := mustStep(t, a, request)
		assert.Nil(t, next.Ended, "the guest exits if a receipt is not for its request")
		assert.False(t, next.Waiting.Backlog)
	}
}

func TestSleepEndsByTemporalsClock(t *testing.T) {
	for _, sessions := range []int{1, -1} {
		a := newTestActivities(t, WorkerOptions{Sessions: sessions})
		request := firstStep("job", "sleep 86400")
		asleep := mustStep(t, a, request)
		request.From, request.Messages, request.Now = asleep.At, nil, asleep.Waiting.Wake.Add(-time.Hour)
		early := mustStep(t, a, request)
		require.Nil(t, early.Ended)
		request.From, request.Now = early.At, early.Waiting.Wake
		ended := mustStep(t, a, request).Ended
		require.NotNil(t, ended)
		assert.Empty(t, ended.Failure)
	}
}

func TestCacheIsBounded(t *testing.T) {
	a := newTestActivities(t, WorkerOptions{Sessions: 2})
	for _, id := range []string{"a", "b", "c"} {
		mustStep(t, a, firstStep(id, "pay"))
	}
	require.Len(t, a.sessions.idle, 2)
	assert.Equal(t, "b", a.sessions.idle[0].job.ID)
}

func TestCheckpointFreesEarlierRecords(t *testing.T) {
	a := newTestActivities(t, WorkerOptions{})
	request := firstStep("job", "overlap")
	mustStep(t, a, request) // an attempt that does not count
	step := mustStep(t, a, request)
	for step.At.Steps == 1 || !step.Checkpointed {
		request.From = step.At
		request.Messages = []message{{Kind: job.Signal, Name: []byte("note"), Data: payload{Inline: make([]byte, 400<<10)}}}
		step = mustStep(t, a, request)
	}
	require.NoError(t, a.settle(t.Context(), settleRequest{Job: request.Job, Checkpoint: step.At.Steps}))
	assert.Equal(t, []string{folderOf(a.bucket, request.Job).prefix + step.At.Record}, blobsIn(t, a.bucket, jobsPrefix))

	require.NoError(t, a.sessions.shrink(0))
	request.From = step.At
	assert.True(t, mustStep(t, a, request).Waiting.Listening)
}

func TestDamagedBlobsAreRefused(t *testing.T) {
	a := newTestActivities(t, WorkerOptions{Sessions: -1})
	request := firstStep("job", "pay")
	request.From = mustStep(t, a, request).At
	key := folderOf(a.bucket, request.Job).prefix + request.From.Record
	good, err := a.bucket.ReadAll(t.Context(), key)
	require.NoError(t, err)
	newer := slices.Concat([]byte("emterp blob 2\n"), good[len(blobHeader):])
	for _, bad := range [][]byte{nil, good[:len(blobHeader)], good[:len(good)-1], newer} {
		require.NoError(t, a.bucket.WriteAll(t.Context(), key, bad, nil))
		_, err := a.step(t.Context(), request)
		assert.ErrorContains(t, err, key+" is damaged")
	}
}
