package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

func (s split) instance(t *testing.T, text string, seed uint64) *guest {
	t.Helper()
	m, err := lowering.Parse(testkit.Wat(t, text), lowering.Options{})
	require.NoError(t, err)
	g := &guest{random: rand.New(rand.NewPCG(seed, 0)), config: engine.Config{Metered: s.stops, EagerLoops: true}}
	g.Instance, err = s.program(t, m, g.random, func(wasm.Import) bool { return false }).Instantiate(g.config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, g.Close()) })
	return g
}

func (g *guest) export(t *testing.T, name string) uint32 {
	fn, found := g.Program.Module.Export(name, wasm.ExternFunc)
	require.True(t, found, name)
	return fn
}

func (g *guest) result(t *testing.T, name string, args ...uint64) uint32 {
	t.Helper()
	require.NoError(t, g.Begin(g.export(t, name), args))
	require.NoError(t, g.finish(t, 100))
	return uint32(g.Results()[0])
}

// bouncer's functions call each other in a ring, and the last throws its sum.
const bouncer = `(module (tag $done (param i32)) (table funcref (elem $second $last))
	(func $first (param $n i32) (param $sum i32) (result i32)
		(return_call_indirect (param i32 i32) (result i32) (local.get $n) (local.get $sum) (i32.eqz (local.get $n))))
	(func $second (param $n i32) (param $sum i32) (result i32) (return_call $third (i64.extend_i32_u (local.get $n)) (local.get $sum)))
	(func $third (param $n i64) (param $sum i32) (result i32)
		(return_call $first (i32.sub (i32.wrap_i64 (local.get $n)) (i32.const 1)) (i32.add (local.get $sum) (i32.const 3))))
	(func $last (export "last") (param $n i32) (param $sum i32) (result i32) (throw $done (local.get $sum)))
	(func (export "run") (param $n i32) (result i32)
		(try (result i32) (do (call $first (local.get $n) (i32.const 0))) (catch $done))))`

func TestMillionsOfTailCallsTakeNoStack(t *testing.T) {
	t.Parallel()
	for i, s := range withLLVM(t, splits, 0) {
		// Far more than the frames that a stack can hold.
		assert.EqualValues(t, 3_000_000, s.instance(t, bouncer, uint64(i)).result(t, "run", 1_000_000), s.name)
	}
}

func TestACallOnTopOfAStoppedOneHasItsOwnRegisters(t *testing.T) {
	t.Parallel()
	g := splits[3].instance(t, bouncer, 1)
	for fuel := range int64(150) {
		require.NoError(t, g.Begin(g.export(t, "run"), []uint64{20}))
		g.SetFuel(fuel)
		outcome, err := g.Resume(t.Context())
		require.NoError(t, err)
		require.Equal(t, engine.OutOfFuel, outcome)
		g.SetFuel(1 << 20)
		values := []uint64{2}
		require.NoError(t, g.Call(t.Context(), g.export(t, "run"), values))
		require.EqualValues(t, 6, uint32(values[0]))
		require.ErrorIs(t, g.Call(t.Context(), g.export(t, "last"), []uint64{0, 0}), engine.ErrUncaught)
		require.NoError(t, g.finish(t, 1000))
		require.EqualValues(t, 60, uint32(g.Results()[0]))
	}
}

func TestAnUncaughtExceptionEndsOnlyItsCall(t *testing.T) {
	t.Parallel()
	for _, s := range withLLVM(t, splits[:2], 0) {
		g := s.instance(t, `(module (tag) (tag $e)
			(func $check (export "check") (param i32) (result i32) (if (local.get 0) (then (throw $e))) (i32.const 7)))`, 0)
		for range 3 { // the later calls skip the scheduler
			values := []uint64{0}
			require.NoError(t, g.Call(t.Context(), 0, values))
			require.EqualValues(t, 7, uint32(values[0]))
			var trap *engine.Trap
			require.ErrorAs(t, g.Call(t.Context(), 0, []uint64{1}), &trap)
			assert.EqualError(t, trap, "uncaught exception with tag 1")
			assert.Len(t, trap.Frames, 1)
		}
	}
}

// jumpMaker writes random structured code that calls setjmp amid operands, and longjmp while a budget in memory lasts.
type jumpMaker struct {
	*rand.Rand
	sites int
}

func (j *jumpMaker) value(depth int) string {
	local := fmt.Sprint("$v", j.IntN(3))
	if depth == 0 {
		return "(local.get " + local + ")"
	}
	next := func() string { return j.value(j.IntN(depth)) }
	switch j.IntN(9) {
	case 0, 1:
		j.sites++
		// Each buffer has one site, so that its newest record is the one that both ways of running it use.
		return fmt.Sprintf("(i32.add %s (call $setjmp (i32.const %d))) (i32.store (i32.const 8) (i32.const %[2]d))", next(), 16*j.sites) +
			fmt.Sprintf(" (if (i32.eqz (i32.load (i32.const 12))) (then (i32.store (i32.const 12) (i32.const %d))))", 16*j.sites)
	case 2:
		return fmt.Sprintf("(if (result i32) (i32.and %s (i32.const 1)) (then %s) (else %s))", next(), j.value(depth-1), j.value(depth-1))
	case 3:
		return fmt.Sprintf("%s (block (param i32) (result i32) (br_if 0 (i32.and %s (i32.const 2))) %s (i32.xor))", next(), next(), j.value(depth-1))
	case 4:
		return fmt.Sprintf("(loop (result i32) %s (br_if 0 (call $spend)))", j.value(depth-1))
	case 5:
		return fmt.Sprintf("(local.tee %s (call $mix %s))", local, j.value(depth-1))
	case 6:
		return fmt.Sprintf("(call $jump (call $mix %s))", j.value(depth-1))
	}
	return fmt.Sprintf("(i32.sub %s %s)", j.value(depth-1), j.value(depth-1))
}

const jumping = `(module (import "emterp" "setjmp" (func $setjmp (param i32) (result i32))) (import "emterp" "longjmp" (func $longjmp (param i32 i32)))
	(memory 1) (data (i32.const 0) "\40")
	(func $mix (param i32) (result i32) (i32.store (i32.const 4) (local.tee 0 (i32.add (i32.mul (i32.load (i32.const 4)) (i32.const 31)) (local.get 0)))) (local.get 0))
	(func $spend (result i32) (i32.store (i32.const 0) (i32.sub (i32.load (i32.const 0)) (i32.const 1)))
		(i32.and (i32.gt_s (i32.load (i32.const 0)) (i32.const 0)) (i32.load (i32.const 0))))
	(func $jump (param i32) (result i32)
		(if (i32.and (call $spend) (i32.ne (i32.load (i32.const 8)) (i32.const 0)))
			(then (call $longjmp (i32.load (select (i32.const 8) (i32.const 12) (i32.and (local.get 0) (i32.const 4)))) (local.get 0))))
		(local.get 0))
	(func (export "run") (param $v0 i32) (param $v1 i32) (param $v2 i32) (result i32) %s (call $mix) (call $jump) (call $mix)))`

// The engine's jump records keep whole frames, and so say what a lowered setjmp must do.
func TestLoweredSetjmpAgreesWithJumpRecords(t *testing.T) {
	t.Parallel()
	lowered := strings.NewReplacer(`"setjmp"`, `"set_jump"`, `"longjmp"`, `"long_jump"`)
	for seed := range uint64(testkit.Sweep(60, 3000)) {
		maker := jumpMaker{Rand: rand.New(rand.NewPCG(seed, 16))}
		text := fmt.Sprintf(jumping, fmt.Sprintf("(i32.add %s %s)", maker.value(7), maker.value(7)))
		want := splits[0].instance(t, text, seed).result(t, "run", 3, 50, 700)
		s := splits[seed%uint64(len(splits))]
		require.Equal(t, want, s.instance(t, lowered.Replace(text), seed).result(t, "run", 3, 50, 700), "seed %d", seed)
	}
}
