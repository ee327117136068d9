package emterp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

const asker = `
EMTERP_IMPORT(ask) char *ask(const char *question, int64_t number);
API int64_t interview(const char *question, int times) {
  int64_t letters = 0;
  for (int i = 0; i < times; i++) {
    char *answer = ask(question, (1LL << 40) + i);
    letters += strlen(answer);
    free(answer);
  }
  return letters;
}`

func deferredAsk(start func(*emterp.Operation)) emterp.Config {
	imports := &emterp.Imports{}
	imports.Deferred("env", "ask", (func(string, int64) string)(nil), start)
	return emterp.Config{Imports: imports}
}

func asyncAsk(fn func(context.Context, string, int64) (string, error)) emterp.Config {
	imports := &emterp.Imports{}
	imports.Async("env", "ask", fn)
	return emterp.Config{Imports: imports}
}

// suspend resumes a guest that must stop in a wait.
func suspend(t testing.TB, in *emterp.Instance) {
	t.Helper()
	done, err := in.Resume(t.Context())
	require.NoError(t, err)
	require.False(t, done)
}

func startInterview(t *testing.T, p *emterp.Program, config emterp.Config, times int) *emterp.Instance {
	in := kept(t)(p.Instantiate(config))
	require.NoError(t, in.Start("interview", "why?", times))
	suspend(t, in)
	return in
}

func finishStarted(t testing.TB, in *emterp.Instance) []any {
	t.Helper()
	require.NoError(t, in.Run(t.Context()))
	results, err := in.Results()
	require.NoError(t, err)
	return results
}

func snapshotOf(t testing.TB, in *emterp.Instance) *bytes.Buffer {
	t.Helper()
	var snapshot bytes.Buffer
	require.NoError(t, in.Save(&snapshot))
	return &snapshot
}

func onlyPending(t *testing.T, in *emterp.Instance) *emterp.Operation {
	t.Helper()
	pending := in.Pending()
	require.Len(t, pending, 1)
	return pending[0]
}

func TestDeferredImportsHoldNoGoroutine(t *testing.T) {
	p := programOf(t, moduleOf(t, ".c", asker), nil)
	before := runtime.NumGoroutine()
	for range 100 {
		startInterview(t, p, deferredAsk(nil), 1)
	}
	assert.Less(t, runtime.NumGoroutine(), before+10)
}

func TestCompletingOperations(t *testing.T) {
	threeWays(t, moduleOf(t, ".c", asker), func(t *testing.T, p *emterp.Program) {
		in := startInterview(t, p, deferredAsk(nil), 2)
		op := onlyPending(t, in)
		assert.Equal(t, []any{uint64(1), "ask", []any{"why?", int64(1 << 40)}}, []any{op.ID, op.Name, op.Args})
		assert.ErrorIs(t, in.Start("interview", "", 0), emterp.ErrOverlap)
		_, err := in.Results()
		assert.Error(t, err)

		assert.ErrorContains(t, op.Complete(), "has 1 results")
		assert.ErrorContains(t, op.Complete(7), "is of type string, and was given int")
		suspend(t, in)
		require.NoError(t, op.Complete("first"))
		require.NoError(t, op.Complete("too late to count"))
		suspend(t, in)
		assert.Error(t, op.Context().Err())
		go func(op *emterp.Operation) { assert.NoError(t, op.Complete("second")) }(onlyPending(t, in))
		assert.Equal(t, []any{int64(11)}, finishStarted(t, in))

		require.NoError(t, in.Start("interview", "again", 1))
		suspend(t, in)
		onlyPending(t, in).Fail(assert.AnError)
		assert.ErrorIs(t, in.Run(t.Context()), assert.AnError)
		_, err = in.Results()
		assert.Error(t, err)
	})
}

func TestLateCompletionsAreHarmless(t *testing.T) {
	threeWays(t, moduleOf(t, ".c", asker), func(t *testing.T, p *emterp.Program) {
		ctx, cancel := context.WithCancel(t.Context())
		var abandoned *emterp.Operation
		in := kept(t)(p.Instantiate(deferredAsk(func(op *emterp.Operation) {
			switch op.ID {
			case 1:
				abandoned = op
				cancel()
			case 2:
				assert.NoError(t, errors.Join(abandoned.Complete("stale"), op.Complete("ok")))
			}
		})))
		_, err := in.Call(ctx, "interview", "why?", 1)
		require.ErrorIs(t, err, context.Canceled)
		assert.Empty(t, in.Pending())
		in.AcceptTorn()
		assert.Equal(t, []any{int64(2)}, mustCall(t, in, "interview", "why?", 1))

		ended := make(chan error)
		in = startInterview(t, p, asyncAsk(func(ctx context.Context, _ string, _ int64) (string, error) {
			<-ctx.Done()
			assert.Nil(t, emterp.Caller(ctx))
			ended <- emterp.OperationOf(ctx).Complete("after Close")
			return "later still", nil
		}), 1)
		require.NoError(t, in.Close())
		assert.NoError(t, <-ended)
	})
}

func TestPendingOperationsSurviveSnapshots(t *testing.T) {
	module := moduleOf(t, ".c", asker)
	in := startInterview(t, programOf(t, module, nil), deferredAsk(nil), 3)
	require.NoError(t, onlyPending(t, in).Complete("one"))
	suspend(t, in)
	snapshot := snapshotOf(t, in).Bytes()

	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		var ran []uint64
		config := asyncAsk(func(ctx context.Context, question string, _ int64) (string, error) {
			ran = append(ran, emterp.OperationOf(ctx).ID)
			return question, nil
		})
		restored := kept(t)(p.Restore(bytes.NewReader(snapshot), config))
		assert.ErrorIs(t, restored.Run(t.Context()), emterp.ErrUnclaimed)
		op := onlyPending(t, restored)
		assert.Equal(t, []any{uint64(2), true, []any{"why?", int64(1<<40 + 1)}}, []any{op.ID, op.Restored, op.Args})
		require.NoError(t, op.Complete("from the log"))
		assert.Equal(t, []any{int64(3 + 12 + 4)}, finishStarted(t, restored))
		assert.Equal(t, []uint64{3}, ran)

		restored = kept(t)(p.Restore(bytes.NewReader(snapshot), config))
		op = onlyPending(t, restored)
		require.NoError(t, restored.Retry(t.Context(), op))
		assert.Error(t, restored.Retry(t.Context(), op))
		assert.Equal(t, []any{int64(3 + 4 + 4)}, finishStarted(t, restored))
		assert.Equal(t, []uint64{3, 2, 3}, ran)

		var plain emterp.Imports
		plain.Func("env", "ask", func(string, int64) string { return "" })
		_, err := p.Restore(bytes.NewReader(snapshot), emterp.Config{Imports: &plain})
		assert.ErrorContains(t, err, "saved inside the import env.ask")
	})
}

func TestResultsThatArrivedAreSaved(t *testing.T) {
	p, config := programOf(t, moduleOf(t, ".c", asker), nil), deferredAsk(nil)
	in := startInterview(t, p, config, 1)
	early := kept(t)(in.Fork(config))
	require.NoError(t, onlyPending(t, in).Complete("\xff\xfe!"))
	assert.Equal(t, []any{int64(3)}, finishStarted(t, kept(t)(in.Fork(config))))
	assert.Equal(t, []any{int64(3)}, finishStarted(t, kept(t)(p.Restore(snapshotOf(t, in), config))))

	onlyPending(t, early).Fail(errors.New("no stock"))
	assert.ErrorContains(t, kept(t)(early.Fork(config)).Run(t.Context()), "import env.ask: no stock")
}

func TestOperationCutShortIsSavedAsPending(t *testing.T) {
	p, ready := programOf(t, moduleOf(t, ".c", asker), nil), make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	config := asyncAsk(func(ctx context.Context, _ string, _ int64) (string, error) {
		cancel()
		return "", ctx.Err()
	})
	config.OnReady = func() { close(ready) }
	in := kept(t)(p.Instantiate(config))
	require.NoError(t, in.Start("interview", "why?", 1))
	_, _ = in.Resume(ctx) // it may see the cancellation or not
	<-ready
	assert.True(t, onlyPending(t, kept(t)(p.Restore(snapshotOf(t, in), config))).Restored)
	assert.ErrorIs(t, in.Run(t.Context()), context.Canceled)
}

func TestCompletionDuringASleepingCallIsNotLost(t *testing.T) {
	p := programOf(t, moduleOf(t, ".c", asker+`API void nap(void) { emscripten_sleep(2); }`), nil)
	in := startInterview(t, p, deferredAsk(nil), 1)
	require.NoError(t, onlyPending(t, in).Complete("yes"))
	mustCall(t, in, "nap")
	require.NoError(t, in.Await(t.Context()))
	assert.Equal(t, []any{int64(3)}, finishStarted(t, in))
}

func TestFuelNeverEndsInsideTheAllocator(t *testing.T) {
	config := deferredAsk(func(op *emterp.Operation) { assert.NoError(t, op.Complete(strings.Repeat("x", 300*int(op.ID)))) })
	config.Fuel = 1
	in := kept(t)(programOf(t, moduleOf(t, ".c", asker), nil).Instantiate(config))
	require.NoError(t, in.Start("interview", "why?", 10))
	stops := 0
	for ; errors.Is(in.Run(t.Context()), emterp.ErrOutOfFuel); stops++ {
		in.SetFuel(1)
	}
	results, err := in.Results()
	require.NoError(t, err)
	assert.Equal(t, []any{int64(300 * 55)}, results)
	assert.Greater(t, stops, 100)
}

func TestManyInstancesShareAProgramAndAScheduler(t *testing.T) {
	const guests, workers, questions = 100, 4, 5
	threeWays(t, moduleOf(t, ".c", asker), func(t *testing.T, p *emterp.Program) {
		type guest struct {
			sync.Mutex
			*emterp.Instance
		}
		var asked atomic.Int64
		config := asyncAsk(func(_ context.Context, question string, _ int64) (string, error) {
			asked.Add(1)
			return question, nil
		})
		all, ready := make([]guest, guests), make(chan int, guests*(questions+1))
		var unfinished sync.WaitGroup
		for i := range all {
			config.OnReady = func() { ready <- i }
			all[i].Instance = kept(t)(p.Instantiate(config))
			require.NoError(t, all[i].Start("interview", fmt.Sprintf("%*s", i, ""), questions))
			unfinished.Add(1)
			ready <- i
		}
		for range workers {
			go func() {
				for i := range ready {
					all[i].Lock()
					if all[i].InProgress() {
						if done, err := all[i].Resume(t.Context()); !assert.NoError(t, err) || done {
							results, _ := all[i].Results()
							assert.Equal(t, []any{int64(i * questions)}, results)
							unfinished.Done()
						}
					}
					all[i].Unlock()
				}
			}()
		}
		unfinished.Wait()
		assert.Equal(t, int64(guests*questions), asked.Load())
	})
}

func TestLibraryRunsItsCallbacksAfterAStartedCall(t *testing.T) {
	p := programOf(t, moduleOf(t, ".c", `static void later(void *text) { puts(text); }
		API int schedule(void) { emscripten_async_call(later, "called back", 1); return 5; }`), nil)
	s := newStepped(t, p, emterp.Config{})
	require.NoError(t, s.Start("schedule"))
	assert.Equal(t, []any{int32(5)}, finishStarted(t, s.Instance))
	assert.Equal(t, []any{int32(5)}, finishStarted(t, s.Instance))
	assert.Equal(t, "called back\n", s.output.String())
}
