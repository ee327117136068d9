package engine_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/state"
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

// stalled has two threads that wait for ever, and two that spin.
const stalled = `(module
	(import "wasi" "thread-spawn" (func $spawn (param i32) (result i32)))
	(import "env" "memory" (memory 1 1 shared))
	(global (mut i32) (i32.const 0))
	(func (export "wasi_thread_start") (param $id i32) (param $spins i32)
		(loop (br_if 0 (local.get $spins)))
		(drop (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const -1))))
	(func (export "run")
		(drop (call $spawn (i32.const 0))) (drop (call $spawn (i32.const 1))) (drop (call $spawn (i32.const 1)))
		(drop (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const -1)))))`

func TestDamagedThreadsAreRefused(t *testing.T) {
	t.Parallel()
	g := split{modes: splits[0].modes, backend: splits[0].backend, stops: true}.instance(t, stalled, 0)
	require.NoError(t, g.Begin(g.export(t, "run"), nil))
	g.SetFuel(1000)
	outcome, err := g.Run(t.Context())
	require.NoError(t, err)
	require.Equal(t, engine.OutOfFuel, outcome)

	const main, blocked, running, ready = 0, 1, 2, 3
	for name, damage := range map[string]func(*state.Threads){
		"nothing":               func(*state.Threads) {},
		"no threads":            func(s *state.Threads) { s.All = nil },
		"no main thread":        func(s *state.Threads) { s.All = s.All[1:] },
		"one ID twice":          func(s *state.Threads) { s.All[blocked].ID = s.All[running].ID },
		"an ID yet to come":     func(s *state.Threads) { s.LastID-- },
		"none runs":             func(s *state.Threads) { s.All[running].Status = state.Blocked },
		"two run":               func(s *state.Threads) { s.All[blocked].Status = state.Running },
		"an unknown status":     func(s *state.Threads) { s.All[blocked].Status = state.ThreadStatuses },
		"a wait in no import":   func(s *state.Threads) { s.All[ready].Status, s.Ready = state.Waiting, nil },
		"a stranger is ready":   func(s *state.Threads) { s.Ready[0] = 99 },
		"one is ready twice":    func(s *state.Threads) { s.Ready = append(s.Ready, s.Ready...) },
		"a thread has no task":  func(s *state.Threads) { s.All[blocked].Tasks = nil },
		"main has no task":      func(s *state.Threads) { s.All[main].Tasks = nil },
		"main has a start":      func(s *state.Threads) { s.All[main].Tasks = s.All[blocked].Tasks },
		"a thread has no start": func(s *state.Threads) { s.All[blocked].Tasks = s.All[main].Tasks },
		"globals are missing":   func(s *state.Threads) { s.All[ready].Globals = nil },
		"a word outside memory": func(s *state.Threads) { s.Words = []uint32{1<<16 - 3} },
		"a negative turn":       func(s *state.Threads) { s.TurnEnd = -1 },
	} {
		saved, err := g.State()
		require.NoError(t, err)
		require.Equal(t, state.Running, saved.Threads.All[running].Status)
		damage(saved.Threads)
		restored, err := g.Program.Restore(g.config, saved)
		assert.Equal(t, name == "nothing", err == nil, "%s: %v", name, err)
		if err == nil {
			require.NoError(t, restored.Close())
		}
	}
}
