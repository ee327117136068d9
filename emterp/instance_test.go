package emterp_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// ticker adds the word at 4 to the word at 0 and sleeps for a minute, for ever, two frames deep.
const ticker = `(module (import "env" "emscripten_sleep" (func $sleep (param i32))) (memory 1)
	(data (i32.const 4) "\01")
	(func $tick (i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.load (i32.const 4)))) (call $sleep (i32.const 60000)))
	(func $main (export "_start") (loop (call $tick) (br 0))))`

func ticks(in *emterp.Instance) uint32 { return binary.LittleEndian.Uint32(in.Memory()) }

func resume(t *testing.T, in *emterp.Instance, times int) {
	t.Helper()
	for range times {
		done, err := in.Resume(t.Context())
		require.NoError(t, err)
		require.False(t, done)
	}
}

func TestSuspendingNeedsNoGoroutineOrAllocation(t *testing.T) {
	for _, list := range []string{"main\ntick", "hot: main\nhot: tick", "main\nhot: tick"} {
		p := programOf(t, testkit.Wat(t, ticker), listOf(t, list))
		before := runtime.NumGoroutine()
		for range 100 {
			resume(t, kept(t)(p.Instantiate(emterp.Config{VirtualTime: true, Strict: true})), 3)
		}
		assert.Less(t, runtime.NumGoroutine()-before, 10, list)
	}
	in := kept(t)(programOf(t, testkit.Wat(t, ticker), listOf(t, "main\ntick")).Instantiate(emterp.Config{VirtualTime: true}))
	assert.Zero(t, testing.AllocsPerRun(100, func() { _, _ = in.Resume(context.Background()) }))
	assert.EqualValues(t, 101, ticks(in))
}

func TestASleepKeepsItsRemainingTime(t *testing.T) {
	p := programOf(t, testkit.Wat(t, ticker), nil)
	in := kept(t)(p.Instantiate(emterp.Config{}))
	resume(t, in, 3)
	require.EqualValues(t, 1, ticks(in), "Resume does not cut a sleep short")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, in.Run(ctx), context.DeadlineExceeded)
	wait, waiting := kept(t)(p.Restore(snapshotOf(t, in), emterp.Config{})).Waiting()
	require.True(t, waiting)
	assert.Equal(t, "emscripten_sleep", wait.Name)
	assert.Less(t, wait.Delay, time.Minute-19*time.Millisecond)
	assert.Greater(t, wait.Delay, 30*time.Second)
}

func TestAParkedCallGoesOnButCannotBeSaved(t *testing.T) {
	p := programOf(t, testkit.Wat(t, ticker), listOf(t, "main"))
	var warnings []error
	in := kept(t)(p.Instantiate(emterp.Config{VirtualTime: true, OnWarning: func(err error) { warnings = append(warnings, err) }}))
	resume(t, in, 2)
	// Coroutines of package iter would end the process here.
	locked := make(chan error)
	go func() {
		runtime.LockOSThread()
		_, err := in.Resume(t.Context())
		locked <- err
	}()
	require.NoError(t, <-locked)
	assert.EqualValues(t, 3, ticks(in))
	missing := &emterp.UnlistedError{Names: []string{"tick"}}
	assert.Equal(t, []error{missing}, warnings)
	var file bytes.Buffer
	assert.Equal(t, missing, in.Save(&file))
	assert.Zero(t, file.Len())

	saveable := kept(t)(p.Instantiate(emterp.Config{VirtualTime: true, Saveable: true}))
	resume(t, saveable, 2)
	assert.EqualValues(t, 2, ticks(kept(t)(p.Restore(snapshotOf(t, saveable), emterp.Config{}))))
}

func TestForksAreIndependent(t *testing.T) {
	config := emterp.Config{VirtualTime: true}
	parent := kept(t)(programOf(t, testkit.Wat(t, ticker), nil).Instantiate(config))
	resume(t, parent, 5)
	first, second := kept(t)(parent.Fork(config)), kept(t)(parent.Fork(config))
	first.Memory()[4] = 100
	resume(t, first, 1)
	resume(t, parent, 2)
	later, grandchild := kept(t)(parent.Fork(config)), kept(t)(first.Fork(config))
	require.NoError(t, parent.Close())
	resume(t, second, 1)
	resume(t, grandchild, 1)
	assert.Equal(t, []uint32{105, 6, 7, 205}, []uint32{ticks(first), ticks(second), ticks(later), ticks(grandchild)})
}

// nest never calls and never ends. Its inner loop is long, so a stop is nearly always inside it.
const nest = `(module (memory 1) (func $main (export "_start") (local $i i32)
	(loop $outer (local.set $i (i32.const 100000))
		(loop $inner (br_if $inner (local.tee $i (i32.sub (local.get $i) (i32.const 1)))))
		(i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 1)))
		(br $outer))))`

func TestARestoredLoopReturnsToCompiledCode(t *testing.T) {
	p := programOf(t, testkit.Wat(t, nest), nil)
	in := kept(t)(p.Instantiate(emterp.Config{Saveable: true}))
	time.AfterFunc(5*time.Millisecond, in.Pause)
	require.ErrorIs(t, in.Run(t.Context()), emterp.ErrPaused)
	restored := kept(t)(p.Restore(snapshotOf(t, in), emterp.Config{}))
	require.Eventually(t, func() bool {
		before, turns := restored.Stats(), ticks(restored)
		time.AfterFunc(20*time.Millisecond, restored.Pause)
		assert.ErrorIs(t, restored.Run(t.Context()), emterp.ErrPaused)
		after := restored.Stats()
		return after.LoopEntries > before.LoopEntries && after.Interpreted == before.Interpreted && ticks(restored) > turns
	}, time.Minute, time.Millisecond)
}

func TestFuelSharesOneThreadFairly(t *testing.T) {
	var guests []*emterp.Instance
	for _, options := range []*emterp.CompileOptions{nil, {InterpretAll: true}} {
		guests = append(guests, kept(t)(programOf(t, testkit.Wat(t, nest), options).Instantiate(emterp.Config{Fuel: 1})))
	}
	for range 50 {
		for _, in := range guests {
			in.SetFuel(100_000)
			require.ErrorIs(t, in.Run(t.Context()), emterp.ErrOutOfFuel)
		}
	}
	assert.InDelta(t, 5_000_000, guests[0].FuelUsed(), 1000)
	assert.Equal(t, guests[0].FuelUsed(), guests[1].FuelUsed())
	assert.Equal(t, []uint32{10, 10}, []uint32{ticks(guests[0]), ticks(guests[1])})
}

func TestNoGuestStallsTheCollector(t *testing.T) {
	in := kept(t)(programOf(t, testkit.Wat(t, nest), nil).Instantiate(emterp.Config{}))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		time.Sleep(5 * time.Millisecond)
		runtime.GC()
		cancel()
	}()
	require.ErrorIs(t, in.Run(ctx), context.Canceled)
}

func TestEveryDamagedSnapshotIsRefused(t *testing.T) {
	p := programOf(t, testkit.Wat(t, ticker), nil)
	in := kept(t)(p.Instantiate(emterp.Config{}))
	resume(t, in, 1)
	whole, random := snapshotOf(t, in).Bytes(), rand.New(rand.NewPCG(5, 5))
	refused := func(data []byte) error {
		_, err := p.Restore(bytes.NewReader(data), emterp.Config{})
		require.Error(t, err)
		return err
	}
	for i := range whole {
		altered := bytes.Clone(whole)
		altered[i] ^= 1 << random.IntN(8)
		_ = errors.Join(refused(whole[:i]), refused(altered))
	}
	assert.ErrorContains(t, refused(append(bytes.Clone(whole), 0)), "truncated or altered")
	whole[8] = 4
	assert.ErrorContains(t, refused(whole), "format version 4")
}

// Most functions of a large module share their exports from wazero.
func TestCallsAndTrapsInAModuleOfManyFunctions(t *testing.T) {
	const count = 3000
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `(func $f%d (export "f%[1]d") (param i32 v128) (result i32 v128) (i32.div_u (i32.const %[1]d) (local.get 0)) (local.get 1))`, i)
	}
	threeWays(t, testkit.Wat(t, "(module "+text.String()+")"), func(t *testing.T, p *emterp.Program) {
		in, vector := kept(t)(p.Instantiate(emterp.Config{})), emterp.V128{Lo: 7, Hi: 9}
		for _, i := range []int32{0, 2047, 2048, 2049, 2049, 2500, count - 1} {
			name := fmt.Sprint("f", i)
			assert.Equal(t, []any{i, vector}, mustCall(t, in, name, 1, vector))
			_, err := in.Call(t.Context(), name, 0, vector)
			trap, _ := errors.AsType[*emterp.TrapError](err)
			require.NotNil(t, trap, err)
			require.Len(t, trap.Stack, 1)
			assert.Equal(t, name, trap.Stack[0].Func)
		}
	})
}

func TestOffsetsPastTwoGigabytesReachTheirBytes(t *testing.T) {
	module := testkit.Wat(t, `(module (memory 40000)
		(func (export "far") (param i32) (result i32)
			(i32.store offset=0x90000000 (local.get 0) (i32.const 7))
			(i32.add (i32.load (i32.const 0x90000010)) (i32.load offset=0x80000000 (i32.const 0x10000010)))))`)
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		in := kept(t)(p.Instantiate(emterp.Config{}))
		assert.Equal(t, []any{int32(14)}, mustCall(t, in, "far", 16))
		_, err := in.Call(t.Context(), "far", 0x70000010)
		assert.ErrorContains(t, err, "out of bounds")
	})
}
