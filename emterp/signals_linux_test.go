//go:build amd64 || arm64

package emterp_test

import (
	"context"
	"io"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/vm"
)

// unruly has functions that fault or never end. The latter keep setting the word at 0.
const unruly = `(module (memory 1)
	(func $load (export "load") (param i32) (result i32) (i32.load (local.get 0)))
	(func $divide (export "divide") (param i32) (result i32) (i32.div_u (i32.const 6) (local.get 0)))
	(func $dive (export "dive") (param i32) (result i32) (i32.store (i32.const 8) (call $dive (local.get 0))) (i32.const 1))
	(func $spin (export "spin") (param i32) (loop (i32.store (i32.const 0) (i32.const 1)) (br 0)))
	(func $branch (export "branch") (param i32)
		(i32.store (i32.const 0) (i32.const 1))
		(if (local.get 0) (then
			(call $branch (i32.sub (local.get 0) (i32.const 1)))
			(call $branch (i32.sub (local.get 0) (i32.const 1)))))))`

func unrulyOnLLVM(t *testing.T, config emterp.Config) *emterp.Instance {
	testkit.RunsLLVM(t)
	in := kept(t)(programOf(t, testkit.Wat(t, unruly), &emterp.CompileOptions{Backend: emterp.LLVM}).Instantiate(config))
	require.Equal(t, emterp.LLVM, in.Stats().Backend)
	return in
}

// whileRunning calls an endless function, does something once that is under way, and cancels it.
func whileRunning(t *testing.T, in *emterp.Instance, name string, do func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	running := (*atomic.Uint32)(unsafe.Pointer(&in.Memory()[0]))
	running.Store(0)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer cancel()
		for running.Load() == 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		do()
	})
	_, err := in.Call(ctx, name, 100)
	cancel()
	watcher.Wait()
	require.ErrorIs(t, err, context.Canceled)
	in.AcceptTorn()
}

func requireTraps(t *testing.T, in *emterp.Instance) {
	t.Helper()
	for _, c := range []struct {
		name     string
		argument int
		cause    error
	}{{"load", 65533, vm.ErrOutOfBounds}, {"load", -1, vm.ErrOutOfBounds}, {"divide", 0, vm.ErrDivideByZero}, {"dive", 0, vm.ErrStackExhausted}} {
		_, err := in.Call(t.Context(), c.name, c.argument)
		require.ErrorIs(t, err, c.cause)
		var trap *emterp.TrapError
		require.ErrorAs(t, err, &trap)
		require.Equal(t, c.name, trap.Stack[0].Func)
		in.AcceptTorn()
	}
	results, err := in.Call(t.Context(), "divide", 2)
	require.NoError(t, err)
	require.EqualValues(t, 3, results[0])
}

var nowhere *int

func TestMachineCodeTrapsAndGoStillPanics(t *testing.T) {
	in := unrulyOnLLVM(t, emterp.Config{})
	requireTraps(t, in)
	require.PanicsWithError(t, "runtime error: invalid memory address or nil pointer dereference", func() { *nowhere = 1 })
	requireTraps(t, in)
}

func TestMachineCodeYieldsToTheCollectorAndIsCancelled(t *testing.T) {
	for name, config := range map[string]emterp.Config{"plain": {}, "saveable": {Saveable: true}, "fuel": {Fuel: 1 << 60}} {
		t.Run(name, func(t *testing.T) {
			in := unrulyOnLLVM(t, config)
			whileRunning(t, in, "spin", runtime.GC)
			whileRunning(t, in, "branch", runtime.GC)
		})
	}
}

func TestMachineCodeIsCancelledOnOneThread(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	whileRunning(t, unrulyOnLLVM(t, emterp.Config{}), "spin", func() {})
}

func TestMachineCodeUnderTheProfiler(t *testing.T) {
	in := unrulyOnLLVM(t, emterp.Config{})
	if pprof.StartCPUProfile(io.Discard) == nil { // or else the tests are being profiled already
		defer pprof.StopCPUProfile()
	}
	for _, name := range []string{"spin", "branch"} {
		whileRunning(t, in, name, func() { time.Sleep(200 * time.Millisecond) })
		requireTraps(t, in)
	}
	// Short calls put the samples among the switches of stacks.
	divide, err := emterp.Export[func(context.Context, int32) (int32, error)](in, "divide")
	require.NoError(t, err)
	for range 2_000_000 / testkit.RaceFactor {
		if quotient, err := divide(t.Context(), 3); quotient != 2 {
			t.Fatal(quotient, err)
		}
	}
}
