package emterp_test

import (
	"context"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

func TestCPUTimeLeavesOutWaits(t *testing.T) {
	const wait = 30 * time.Millisecond
	var imports emterp.Imports
	imports.Async("env", "f", func(x int32) int32 {
		time.Sleep(wait)
		return x
	})
	threeWays(t, relay(t, "i32", "i32"), func(t *testing.T, p *emterp.Program) {
		in := kept(t)(p.Instantiate(emterp.Config{Imports: &imports}))
		assert.Zero(t, in.Stats().CPUTime)
		require.NoError(t, in.Start("f", 1))
		begun := time.Now()
		_, err := in.Resume(t.Context())
		require.NoError(t, err)
		asleep := in.Stats().CPUTime
		assert.Positive(t, asleep)
		require.NoError(t, in.Await(t.Context()))
		assert.Equal(t, asleep, in.Stats().CPUTime)
		require.NoError(t, in.Run(t.Context()))
		assert.Greater(t, in.Stats().CPUTime, asleep)
		assert.LessOrEqual(t, in.Stats().CPUTime, time.Since(begun))
		assert.Zero(t, kept(t)(in.Fork(emterp.Config{Imports: &imports})).Stats().CPUTime)
	})
}

func TestAnImportSeesTheCPUTimeOfTheCallThatItIsIn(t *testing.T) {
	var seen []time.Duration
	config := withFunc(func(ctx context.Context, x int32) int32 {
		seen = append(seen, emterp.Caller(ctx).Stats().CPUTime)
		return x
	})
	in := kept(t)(programOf(t, relay(t, "i32", "i32"), &emterp.CompileOptions{Imports: config.Imports}).Instantiate(config))
	for range 3 { // the later calls skip the scheduler
		mustCall(t, in, "f", 1)
	}
	assert.Positive(t, seen[0])
	assert.IsIncreasing(t, seen)
}

func TestResidentMemoryIsWhatAnInstanceAloneHasWritten(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells which pages are resident")
	}
	const mebibyte, hugePages = 1 << 20, 4 << 20
	module := moduleOf(t, ".wat", `(module (memory 1024)
		(func (export "fill") (param i32) (memory.fill (i32.const 0) (i32.const 1) (local.get 0))))`)
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		in := kept(t)(p.Instantiate(emterp.Config{}))
		assert.Zero(t, in.Stats().ResidentBytes)
		mustCall(t, in, "fill", 24*mebibyte)
		require.NoError(t, in.Save(io.Discard)) // which reads every page
		assert.InDelta(t, 24*mebibyte, in.Stats().ResidentBytes, hugePages)

		fork := kept(t)(in.Fork(emterp.Config{}))
		require.NoError(t, fork.Save(io.Discard))
		assert.Zero(t, fork.Stats().ResidentBytes)
		mustCall(t, fork, "fill", 8*mebibyte)
		assert.InDelta(t, 8*mebibyte, fork.Stats().ResidentBytes, hugePages)
		require.NoError(t, fork.Close())
		assert.Zero(t, fork.Stats().ResidentBytes)
	})
}
