package robustness

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// The export "start" starts threads until it is refused, and counts them. Each goes so deep, and waits to be ended.
const manyThreads = `(module
	(import "wasi" "thread-spawn" (func $spawn (param i32) (result i32)))
	(import "emterp" "thread_word" (func $word (param i32)))
	(memory 1 1 shared)
	(func $thread (export "wasi_thread_start") (param $id i32) (param $depth i32)
		(if (local.get $depth)
			(then (call $thread (local.get $id) (i32.sub (local.get $depth) (i32.const 1))))
			(else (drop (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const -1))))))
	(func $yield (drop (memory.atomic.wait32 (i32.const 4) (i32.const 0) (i64.const 0))))
	(func (export "start") (param $depth i32) (result i32) (local $count i32)
		(loop (if (i32.gt_s (call $spawn (local.get $depth)) (i32.const 0))
			(then (call $yield) (local.set $count (i32.add (local.get $count) (i32.const 1))) (br 1))))
		(local.get $count))
	(func (export "end") (param i32) (result i32) (memory.atomic.notify (i32.const 0) (local.get 0)) (call $yield))
	(func (export "word") (param i32) (call $word (local.get 0))))`

func TestThreadsStopAtTheirLimits(t *testing.T) {
	for name, list := range map[string]string{"bytecode": allBytecode, "hot": allHot} {
		capped(t, name+" threads", 256*mib, func(t *testing.T) {
			const besideMain = 16384 - 1
			p := compile(t, testkit.Wat(t, manyThreads), list)
			in := instantiate(t, p, emterp.Config{})
			require.Equal(t, besideMain, call(t, in, "start", 0))
			restored, err := p.Restore(bytes.NewReader(saved(t, in)), emterp.Config{})
			require.NoError(t, err)
			require.Equal(t, 0, call(t, restored, "start", 0))
			require.Equal(t, 3, call(t, restored, "end", 3))
			require.Equal(t, 3, call(t, restored, "start", 0))
			require.Equal(t, besideMain, call(t, restored, "end", -1))
			require.NoError(t, restored.Close())
		})
		capped(t, name+" stacks", 256*mib, func(t *testing.T) {
			in := instantiate(t, compile(t, testkit.Wat(t, manyThreads), list), emterp.Config{MaxMemory: mib})
			_, err := in.Call(t.Context(), "start", 10_000)
			require.ErrorContains(t, err, "call stack exhausted")
		})
	}
	capped(t, "words", 128*mib, func(t *testing.T) {
		in := instantiate(t, compile(t, testkit.Wat(t, manyThreads), allBytecode), emterp.Config{})
		for i := range 16 {
			_, err := in.Call(t.Context(), "word", 8+4*i)
			require.NoError(t, err)
		}
		_, err := in.Call(t.Context(), "word", 100)
		require.ErrorContains(t, err, "too many words")
	})
}
