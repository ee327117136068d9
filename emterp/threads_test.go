package emterp_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func threadsModule(t *testing.T, name string, flags ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(testkit.Path("emterp", "testdata", "threads", name))
	require.NoError(t, err)
	return moduleOf(t, ".c", string(text), flags...)
}

func TestThreadsAmongSignalsAndPipes(t *testing.T) {
	for _, name := range []string{"posix.c", "semaphores.c"} {
		t.Run(name, func(t *testing.T) { passesWithRestores(t, programOf(t, threadsModule(t, name), nil)) })
	}
}

// A logged guest tries every wait again, and any other passes over the threads that sleep on.
func TestSleepingThreadsWakeInOneOrder(t *testing.T) {
	p := programOf(t, threadsModule(t, "sleepers.c"), nil)
	for seed := range uint64(3) {
		run := func(logged bool) string {
			var output strings.Builder
			in := kept(t)(p.Instantiate(emterp.Config{VirtualTime: true, ScheduleSeed: seed, Stdout: &output, Logged: logged}))
			require.NoError(t, in.Run(t.Context()))
			return output.String()
		}
		want := run(true)
		assert.Regexp(t, `(?s)signalled.*cancelled.*interrupted`, want)
		assert.Equal(t, want, run(false), "seed %d", seed)
	}
}

// passesWithRestores runs a program under several schedules, and restores it at each wait.
func passesWithRestores(t *testing.T, p *emterp.Program) {
	t.Helper()
	for seed := range uint64(3) {
		var output strings.Builder
		config := emterp.Config{VirtualTime: true, ScheduleSeed: seed, Stdout: &output, Stderr: &output}
		in := kept(t)(p.Instantiate(config))
		for waits := 0; ; waits++ {
			require.Less(t, waits, 100, "seed %d hangs", seed)
			done, err := in.Resume(t.Context())
			require.NoError(t, err, "seed %d: %s", seed, &output)
			if done {
				break
			}
			in = kept(t)(p.Restore(snapshotOf(t, in), config))
		}
		assert.Equal(t, "ok\n", output.String())
	}
}

// hired returns an instance of library.c with three workers.
func hired(t *testing.T, p *emterp.Program, config emterp.Config) *emterp.Instance {
	t.Helper()
	in := kept(t)(p.Instantiate(config))
	mustCall(t, in, "hire", 3)
	return in
}

func asyncAnswers(ask func(context.Context, int32) (int32, error)) emterp.Config {
	imports := &emterp.Imports{}
	imports.Async("env", "ask", ask)
	return emterp.Config{Imports: imports}
}

func TestThreadsOfALibrary(t *testing.T) {
	module := threadsModule(t, "library.c", "-mexec-model=reactor")
	p := programOf(t, module, nil)
	deferred := emterp.Config{Imports: &emterp.Imports{}}
	deferred.Imports.Deferred("env", "ask", (func(int32) int32)(nil), nil)

	t.Run("imports overlap, and workers outlive a call", func(t *testing.T) {
		threeWays(t, module, func(t *testing.T, p *emterp.Program) {
			var together sync.WaitGroup
			together.Add(3)
			in := hired(t, p, asyncAnswers(func(_ context.Context, number int32) (int32, error) {
				if number <= 3 {
					together.Done()
					together.Wait()
				}
				return 10 * number, nil
			}))
			assert.EqualValues(t, 60, mustCall(t, in, "run", 3)[0])
			assert.EqualValues(t, 150, mustCall(t, in, "run", 2)[0])
		})
	})

	t.Run("copies have every thread's operation", func(t *testing.T) {
		in := hired(t, p, deferred)
		require.NoError(t, in.Start("run", 3))
		suspend(t, in)
		assert.EqualValues(t, 3, mustCall(t, in, "taken")[0])
		suspend(t, in)
		wait, _ := in.Waiting()
		assert.Equal(t, emterp.Wait{Module: "env", Name: "ask", Delay: -1}, wait)

		copies := []*emterp.Instance{kept(t)(in.Fork(deferred)), kept(t)(p.Restore(snapshotOf(t, in), deferred)), in}
		for i, copied := range copies {
			pending := copied.Pending()
			require.Len(t, pending, 3)
			for _, op := range pending {
				suspend(t, copied)
				require.NoError(t, op.Complete(int32(i+1)))
				require.NoError(t, copied.Await(t.Context()))
			}
			assert.EqualValues(t, 3*(i+1), finishStarted(t, copied)[0])
		}
	})

	t.Run("a copy between calls has the workers", func(t *testing.T) {
		config := asyncAnswers(func(_ context.Context, number int32) (int32, error) { return number, nil })
		in := hired(t, p, config)
		mustCall(t, in, "run", 2)
		assert.EqualValues(t, 6, mustCall(t, kept(t)(p.Restore(snapshotOf(t, in), config)), "run", 1)[0])
	})

	t.Run("an operation outlives the call in which it began", func(t *testing.T) {
		in := hired(t, p, deferred)
		mustCall(t, in, "post", 2)
		require.NoError(t, in.Start("collect", 1))
		suspend(t, in)
		pending := in.Pending()
		require.Len(t, pending, 2)
		require.NoError(t, pending[0].Complete(int32(1)))
		assert.EqualValues(t, 1, finishStarted(t, in)[0])
		require.NoError(t, onlyPending(t, in).Complete(int32(2)))
		assert.EqualValues(t, 3, mustCall(t, in, "collect", 1)[0])
	})

	t.Run("a cancelled run goes on", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		config := emterp.Config{Imports: &emterp.Imports{}}
		config.Imports.Deferred("env", "ask", (func(int32) int32)(nil), func(*emterp.Operation) { cancel() })
		in := hired(t, p, config)
		require.NoError(t, in.Start("run", 1))
		require.ErrorIs(t, in.Run(ctx), context.Canceled)
		require.NoError(t, onlyPending(t, in).Complete(int32(7)))
		assert.EqualValues(t, 7, finishStarted(t, in)[0])
	})

	t.Run("a worker ends the call", func(t *testing.T) {
		refusal := errors.New("no answer")
		in := hired(t, p, asyncAnswers(func(_ context.Context, number int32) (int32, error) {
			if number == 1 {
				return 0, refusal
			}
			return -9, nil
		}))
		_, err := in.Call(t.Context(), "run", 1)
		require.ErrorIs(t, err, refusal)
		_, err = in.Call(t.Context(), "run", 1)
		assert.Equal(t, &emterp.ExitError{Code: 9}, err)
	})

	t.Run("a deadlock has every stack", func(t *testing.T) {
		in := kept(t)(p.Instantiate(deferred))
		_, err := in.Call(t.Context(), "run", 1)
		require.ErrorIs(t, err, emterp.ErrDeadlock)
		trap, _ := errors.AsType[*emterp.TrapError](err)
		assert.Len(t, trap.Threads, 1)
	})
}
