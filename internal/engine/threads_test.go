package engine_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestTheScheduleDependsOnItsSeedAlone(t *testing.T) {
	t.Parallel()
	module, outputs := buildC(t, filepath.Join("testdata", "race.c"), "-O1"), map[string]bool{}
	for seed := range uint64(testkit.Sweep(3, 40)) {
		rounds := fmt.Sprint(300)
		if seed == 0 { // whose turns are long
			rounds = fmt.Sprint(6000)
		}
		all := withLLVM(t, splits, 2)
		for i := range all {
			all[i].scheduleSeed = seed
		}
		var want bytes.Buffer
		require.Equal(t, &engine.ExitError{}, all[0].start(t, module, 0, &want, rounds).finish(t, 0))
		agrees(t, all[1:], module, 1, want.String(), rounds)
		assert.Contains(t, want.String(), "lost", "a thread is preempted between its read and its write")
		outputs[want.String()] = true
	}
	assert.Len(t, outputs, testkit.Sweep(3, 40))
}

// wasiThreads has what a module built for wasm32-wasip1-threads has. Each thread adds its own global to a sum, and the last wakes the first.
const wasiThreads = `(module
	(import "wasi" "thread-spawn" (func $spawn (param i32) (result i32)))
	(import "env" "memory" (memory 1 1 shared))
	(global $own (mut i32) (i32.const 100))
	(table funcref (elem $finish))
	(func $finish (if (i32.eq (i32.atomic.rmw.add (i32.const 0) (i32.const 1)) (i32.const 2))
		(then (drop (memory.atomic.notify (i32.const 0) (i32.const 1))))))
	(func (export "wasi_thread_start") (param $id i32) (param $amount i32)
		(global.set $own (i32.add (global.get $own) (local.get $amount)))
		(loop (br_if 0 (i32.eqz (i32.atomic.load (i32.const 8)))))
		(drop (i32.atomic.rmw.add (i32.const 4) (global.get $own)))
		(call_indirect (i32.const 0)))
	(func (export "run") (result i32) (local $done i32)
		(global.set $own (i32.const 5000))
		(drop (call $spawn (i32.const 1))) (drop (call $spawn (i32.const 2))) (drop (call $spawn (i32.const 3)))
		(drop (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const 0)))
		(i32.atomic.store (i32.const 8) (i32.const 1))
		(loop (if (i32.lt_u (local.tee $done (i32.atomic.load (i32.const 0))) (i32.const 3))
			(then (drop (memory.atomic.wait32 (i32.const 0) (local.get $done) (i64.const -1))) (br 1))))
		(i32.add (global.get $own) (i32.atomic.load (i32.const 4))))
	(func (export "stall") (drop (memory.atomic.wait64 (i32.const 16) (i64.const 0) (i64.const -1)))))`

func TestWASIThreads(t *testing.T) {
	t.Parallel()
	for i, s := range withLLVM(t, splits, 2) {
		g := s.instance(t, wasiThreads, uint64(i))
		g.SetFuel(1 << 40)
		require.ErrorIs(t, g.Call(t.Context(), g.export(t, "stall"), nil), engine.ErrDeadlock, s.name)
		assert.EqualValues(t, 5306, g.result(t, "run"), s.name)
		assert.Len(t, g.Threads(), 1, s.name)
	}
}
