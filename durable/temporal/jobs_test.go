package temporal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/durable/temporal/internal/testserver"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// The cases share a server, which takes seconds to start.
func TestOnServer(t *testing.T) {
	address, program := testserver.Start(t), compileClerk(t, "first")
	for name, test := range map[string]func(*testing.T, *fixture){
		"large data":         largeDataGoesThroughBlobs,
		"retries":            toolsFollowTheirPolicy,
		"many calls":         manyCallsAreInFlight,
		"sleep":              sleepIsATimer,
		"failures":           failuresAreReported,
		"continue as new":    callsAndSignalsOutlastRuns,
		"cancel a slow call": cancellingReachesDetachedCalls,
		"unread signals":     unreadSignalsKeepTheirOrder,
		"old code":           oldJobsFinishOnOldCode,
		"collect":            collectSparesWhatIsNeeded,
		"kills":              killsLoseAndDoubleNothing,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newFixture(t, address, program))
		})
	}
}

func largeDataGoesThroughBlobs(t *testing.T, f *fixture) {
	printed := make(chan string, 10)
	f.work(map[string]durable.Tool{"echo": echo}, WorkerOptions{Output: func(_ string, text []byte) { printed <- string(text) }})
	input, note := strings.Repeat("a", 12<<20), strings.Repeat("b", 3<<20)
	f.start("relay " + input)
	f.note(note)
	assert.True(t, f.result() == input+note+"first")
	require.NotEmpty(t, printed)
	assert.Equal(t, input[:5000], <-printed)
	assert.Len(t, f.jobBlobs(), 1, "only the result stays")
}

func toolsFollowTheirPolicy(t *testing.T, f *fixture) {
	var firstKey sync.Map
	retry := durable.Retry{Attempts: 3, First: time.Millisecond}
	f.work(map[string]durable.Tool{
		"flaky": {Retry: retry, Run: func(_ context.Context, call durable.Call) ([]byte, error) {
			key, _ := firstKey.LoadOrStore(call.Job, call.Key)
			if call.Attempt < 3 {
				panic("not yet")
			}
			return fmt.Append(nil, "same key: ", key == call.Key), nil
		}},
		"broken": {Retry: retry, Run: func(_ context.Context, call durable.Call) ([]byte, error) {
			return nil, fmt.Errorf("attempt %d", call.Attempt)
		}},
		"refusing": {Retry: retry, Run: func(_ context.Context, call durable.Call) ([]byte, error) {
			return nil, &durable.PermanentError{Err: fmt.Errorf("attempt %d", call.Attempt)}
		}},
		"stuck": {Retry: retry, Timeout: time.Millisecond, Run: func(ctx context.Context, _ durable.Call) ([]byte, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}},
	}, WorkerOptions{})
	for tool, want := range map[string]string{
		"flaky":    "same key: true",
		"broken":   "failed: attempt 3",
		"refusing": "failed: attempt 1",
		"stuck":    "failed: context deadline exceeded",
		"absent":   `failed: there is no tool "absent": add it to Definitions.Tools`,
	} {
		f.id += tool
		f.start("call " + tool)
		assert.Equal(t, want, f.result())
	}
}

func manyCallsAreInFlight(t *testing.T, f *fixture) {
	const together = 10
	var begun atomic.Int32
	enough := make(chan struct{})
	f.work(map[string]durable.Tool{"echo": {Run: func(ctx context.Context, call durable.Call) ([]byte, error) {
		if begun.Add(1) == together {
			close(enough)
		}
		select {
		case <-enough:
			return call.Input, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}}}, WorkerOptions{})
	count := testkit.Sweep(20, 1200)
	f.start(fmt.Sprint("fan ", count))
	assert.Equal(t, fmt.Sprint(count*(count+1)/2), f.result())
}

func sleepIsATimer(t *testing.T, f *fixture) {
	f.work(nil, WorkerOptions{})
	f.start("sleep 86400")
	eventually(t, "the job sleeps", func() bool { return len(f.events(enums.EVENT_TYPE_TIMER_STARTED)) > 0 })
	timer := f.events(enums.EVENT_TYPE_TIMER_STARTED)[0].GetTimerStartedEventAttributes()
	assert.InDelta(t, 24, timer.GetStartToFireTimeout().AsDuration().Hours(), 0.1)
	eventually(t, "it is listed", func() bool {
		for job, err := range f.List(f.ctx) {
			require.NoError(t, err)
			return assert.Equal(t, Job{ID: f.id, Kind: "clerk", Status: Running, nonce: job.nonce}, job)
		}
		return false
	})

	require.NoError(t, f.Cancel(f.ctx, f.id))
	_, err := f.Await(f.ctx, f.id)
	assert.ErrorIs(t, err, ErrCancelled)
	assert.Empty(t, f.jobBlobs())
}

func failuresAreReported(t *testing.T, f *fixture) {
	f.work(nil, WorkerOptions{})
	f.id += strings.Repeat("/", 256-len(f.id))
	f.start("exit 3 " + strings.Repeat("x", 5000))
	_, err := f.Await(f.ctx, f.id)
	assert.Equal(t, &FailedError{"exit status 3"}, err)
	assert.ErrorIs(t, f.Start(f.ctx, f.id, "clerk", make([]byte, 5000)), ErrExists)
	assert.ErrorIs(t, f.Signal(f.ctx, f.id, "note", nil), ErrEnded)
	assert.NoError(t, f.Cancel(f.ctx, f.id))
	assert.Empty(t, f.jobBlobs())

	_, err = f.Await(f.ctx, "nobody")
	assert.ErrorIs(t, err, ErrNotFound)
	assert.ErrorContains(t, f.Start(f.ctx, "huge", "clerk", make([]byte, 17<<20)), "the limit is 16 MiB")
	require.NoError(t, f.Start(f.ctx, f.config.Queue, "poet", nil))
	_, err = f.Await(f.ctx, f.config.Queue)
	assert.ErrorContains(t, err, `there is no kind "poet"`)
}

// slowTool answers once it is released.
type slowTool struct {
	release chan struct{}
	active  atomic.Int32
	keys    sync.Map
}

func workSlowly(f *fixture) *slowTool {
	slow := &slowTool{release: make(chan struct{})}
	f.work(map[string]durable.Tool{"slow": {Run: slow.run}}, WorkerOptions{})
	return slow
}

func (s *slowTool) run(ctx context.Context, call durable.Call) ([]byte, error) {
	s.keys.Store(call.Key, true)
	s.active.Add(1)
	defer s.active.Add(-1)
	select {
	case <-s.release:
		return []byte("slow."), nil
	case <-ctx.Done():
		return nil, errors.New("interrupted")
	}
}

// noteUntilNewRun sends numbered signals until the job continues as new.
func noteUntilNewRun(f *fixture, sent *[]string) {
	first := f.runID()
	eventually(f.t, "the job continues as new", func() bool {
		*sent = append(*sent, fmt.Sprint(len(*sent), ","))
		f.note((*sent)[len(*sent)-1])
		return f.runID() != first
	})
}

func callsAndSignalsOutlastRuns(t *testing.T, f *fixture) {
	f.config.HistoryEvents = 20
	slow := workSlowly(f)
	f.start("overlap")
	eventually(t, "the tool runs", func() bool { return slow.active.Load() > 0 })
	var sent []string
	for range 3 {
		noteUntilNewRun(f, &sent)
	}
	close(slow.release)
	f.note("stop")
	assert.Equal(t, strings.Join(sent, "")+"slow.", f.result())
	keys := 0
	for range slow.keys.Range {
		keys++
	}
	assert.Equal(t, 1, keys)
}

func cancellingReachesDetachedCalls(t *testing.T, f *fixture) {
	f.config.HistoryEvents = 20
	slow := workSlowly(f)
	f.start("overlap")
	eventually(t, "the tool runs", func() bool { return slow.active.Load() > 0 })
	noteUntilNewRun(f, new([]string))
	job, err := f.Describe(f.ctx, f.id)
	require.NoError(t, err)

	require.NoError(t, f.Cancel(f.ctx, f.id))
	_, err = f.Await(f.ctx, f.id)
	assert.ErrorIs(t, err, ErrCancelled)
	_, err = f.awaitResult(f.ctx, callID(job.identity(), 1))
	assert.ErrorIs(t, err, ErrCancelled)
	eventually(t, "the tool stops", func() bool { return slow.active.Load() == 0 })
}

func unreadSignalsKeepTheirOrder(t *testing.T, f *fixture) {
	f.start("hoard 1")
	want := ""
	for i := range 2*maxMessagesInStep + 10 {
		f.note(fmt.Sprint(i, ","))
		want += fmt.Sprint(i, ",")
	}
	f.note("stop")
	f.work(nil, WorkerOptions{Sessions: -1})
	assert.Equal(t, want, f.result())
}

func oldJobsFinishOnOldCode(t *testing.T, f *fixture) {
	tools := map[string]durable.Tool{"echo": echo}
	old := f.work(tools, WorkerOptions{})
	f.start("relay job ")
	eventually(t, "a step has counted", func() bool { return len(f.events(enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED)) > 0 })
	require.NoError(t, old.Close())

	f.program = compileClerk(t, "second")
	f.work(tools, WorkerOptions{})
	f.note("on the ")
	assert.Equal(t, "job on the first", f.result())
	f.id += "-new"
	f.start("relay job ")
	f.note("on the ")
	assert.Equal(t, "job on the second", f.result())
}

func collectSparesWhatIsNeeded(t *testing.T, f *fixture) {
	f.work(map[string]durable.Tool{"echo": echo}, WorkerOptions{})
	large := strings.Repeat("x", 5000)
	f.start("relay " + large)
	f.note("")
	assert.Equal(t, large+"first", f.result())

	// No worker serves these two, so each has only its input.
	f.config.Queue += "-idle"
	require.NoError(t, f.Start(f.ctx, f.id+"-running", "clerk", []byte(large)))
	needed := f.jobBlobs()
	require.NoError(t, f.Start(f.ctx, f.id+"-terminated", "clerk", []byte(large)))
	require.NoError(t, f.config.Temporal.TerminateWorkflow(f.ctx, f.id+"-terminated", "", ""))
	for _, forgotten := range []identity{{"nobody", "nonce"}, {f.id + "-running", "earlier"}} {
		_, err := folderOf(f.config.Bucket, forgotten).put(f.ctx, []byte(large), 0)
		require.NoError(t, err)
	}

	require.NoError(t, f.Collect(f.ctx, time.Now().Add(-time.Hour)))
	assert.Len(t, f.jobBlobs(), len(needed)+3)
	require.NoError(t, f.Collect(f.ctx, time.Now().Add(time.Hour)))
	assert.Equal(t, needed, f.jobBlobs())
}
