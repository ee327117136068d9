package emterp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestAHotLoopUnwindsWithItsCurrentParameter(t *testing.T) {
	// The call makes a copy of the operand before it becomes the loop's parameter.
	p := programOf(t, testkit.Wat(t, `(module (import "env" "emscripten_sleep" (func $sleep (param i32)))
		(func $sum (export "sum") (param $n i32) (result i32)
			i32.const 0
			(if (i32.eqz (local.get $n)) (then (call $sleep (i32.const 0))))
			loop (param i32) (result i32)
				(i32.add (local.get $n))
				(br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1))))
			end))`), listOf(t, "hot: sum"))
	in := kept(t)(p.Instantiate(emterp.Config{Fuel: 100}))
	require.NoError(t, in.Start("sum", 100))
	require.ErrorIs(t, in.Run(t.Context()), emterp.ErrOutOfFuel)
	in.SetFuel(10_000)
	assert.Equal(t, []any{int32(5050)}, finishStarted(t, in))
}

func TestATrapInANestedCallKeepsTheCallersCStack(t *testing.T) {
	module := moduleOf(t, ".c", `
		EMTERP_IMPORT(attempt) void attempt(void);
		EMSCRIPTEN_KEEPALIVE void fail(void) { __builtin_trap(); }
		NOINLINE static void scribble(int n) { volatile int junk[4]; for (int i = 0; i < 4; i++) junk[i & n] = 9; }
		EMSCRIPTEN_KEEPALIVE int outer(int n) {
			volatile int kept[4];
			kept[n] = 10;
			attempt(), scribble(n);
			return kept[n];
		}`)
	var imports emterp.Imports
	imports.Func("env", "attempt", func(ctx context.Context) {
		_, err := emterp.Caller(ctx).Call(ctx, "fail")
		assert.Error(t, err)
	})
	in := kept(t)(programOf(t, module, &emterp.CompileOptions{Imports: &imports}).Instantiate(emterp.Config{Imports: &imports}))
	for range 3 { // later calls take a shorter way in
		assert.Equal(t, []any{int32(10)}, mustCall(t, in, "outer", 3))
	}
}

func TestOnlyAStackPointerIsPutBackAfterATrap(t *testing.T) {
	for step, want := range map[string]int32{"i32.const 16 i32.add": 1040, "i32.const 1 i32.sub": 1023, "i32.const 16 i32.sub": 1024} {
		module := testkit.Wat(t, fmt.Sprintf(`(module (memory 1) (global (mut i32) (i32.const 1024))
			(func $main (export "fail") global.get 0 %s global.set 0 unreachable)
			(func (export "get") (result i32) global.get 0))`, step))
		threeWays(t, module, func(t *testing.T, p *emterp.Program) {
			in := kept(t)(p.Instantiate(emterp.Config{}))
			_, err := in.Call(t.Context(), "fail")
			require.Error(t, err)
			assert.Equal(t, []any{want}, mustCall(t, in, "get"), step)
		})
	}
}

func TestACallOnTopCanBringAWaitForward(t *testing.T) {
	module := moduleOf(t, ".c", `
		static void leave(void *status) { emscripten_force_exit(0); }
		EMSCRIPTEN_KEEPALIVE void quit(void) { emscripten_async_call(leave, 0, 0); }
		int main(void) { emscripten_sleep(3600000); return 1; }`)
	ready := 0
	in := kept(t)(programOf(t, module, nil).Instantiate(emterp.Config{OnReady: func() { ready++ }}))
	resume(t, in, 1)
	mustCall(t, in, "quit")
	require.Equal(t, 1, ready)
	require.NoError(t, in.Await(t.Context()))
	done, err := in.Resume(t.Context())
	require.NoError(t, err)
	assert.True(t, done)
}

func TestASaveableGuestStopsInAnImportThatWaitsInPlace(t *testing.T) {
	p := programOf(t, moduleOf(t, ".c", `
		#include <stdio.h>
		static void count(void *unused) { for (volatile int i = 0; i < 100000; i++); }
		int main(void) { emscripten_async_call(count, 0, 0); emscripten_sleep(1); putchar(getchar()); }`),
		&emterp.CompileOptions{Suspending: []string{"env.other"}})
	silent, unused := io.Pipe()
	defer mustClose(unused)
	for want, config := range map[error]emterp.Config{
		context.DeadlineExceeded: {Saveable: true, Stdin: silent}, emterp.ErrOutOfFuel: {Fuel: 50_000, Stdin: silent},
	} {
		in := kept(t)(p.Instantiate(config))
		patience := time.Second
		if config.Fuel > 0 {
			patience = time.Minute // so that the fuel ends first on a busy machine too
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		err := in.Run(ctx)
		cancel()
		require.ErrorIs(t, err, want)
		require.True(t, in.InProgress(), want)
		var output bytes.Buffer
		restored := kept(t)(p.Restore(snapshotOf(t, in), emterp.Config{Stdin: bytes.NewBufferString("x"), Stdout: &output}))
		require.NoError(t, restored.Run(t.Context()))
		assert.Equal(t, "x", output.String())
	}
}

func TestAPauseDoesNotMoveWhereFuelRunsOut(t *testing.T) {
	p := programOf(t, testkit.Wat(t, `(module (import "env" "f" (func $f)) (func $small (drop (i32.const 1)))
		(func (export "_start") (call $f) (call $small) (call $small) (call $small) (loop (br 0))))`), &emterp.CompileOptions{InterpretAll: true})
	var used []int64
	for _, pauses := range []bool{false, true} {
		config := withFunc(func(ctx context.Context) {
			if pauses {
				emterp.Caller(ctx).Pause()
			}
		})
		config.Fuel = 1
		in := kept(t)(p.Instantiate(config))
		err := in.Run(t.Context())
		if errors.Is(err, emterp.ErrPaused) {
			err = in.Run(t.Context())
		}
		require.ErrorIs(t, err, emterp.ErrOutOfFuel)
		used = append(used, in.FuelUsed())
	}
	assert.Equal(t, used[0], used[1])
}

func TestACallOnTopOfAPausedLeafKeepsItsArray(t *testing.T) {
	module := moduleOf(t, ".c", `
		static volatile int step = 1;
		EMSCRIPTEN_KEEPALIVE int sum(int n) {
			volatile int cells[n];
			int total = 0;
			for (int i = 0; i < n; i++) cells[i] = step;
			for (int i = 0; i < n; i++) total += cells[i];
			return total;
		}
		EMSCRIPTEN_KEEPALIVE void scribble(void) { volatile int junk[20000]; for (int i = 0; i < 20000; i++) junk[i] = 9; }`)
	in := kept(t)(programOf(t, module, nil).Instantiate(emterp.Config{Fuel: 20_000}))
	require.NoError(t, in.Start("sum", 10_000))
	require.ErrorIs(t, in.Run(t.Context()), emterp.ErrOutOfFuel)
	in.SetFuel(1 << 30)
	mustCall(t, in, "scribble")
	assert.Equal(t, []any{int32(10_000)}, finishStarted(t, in))
}
