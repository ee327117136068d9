package asyncify_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// catchers sleep in a try, in a clean-up that then throws again, and in the catch that holds the exception's value.
var catchers = map[string]string{
	"legacy": `(func $clean (try (do (call $throws)) (catch_all (call $sleep) (call $swallows) (rethrow 0))))
		(func $swallows (try (do (throw $e (i32.const 1) (i64.const 1))) (catch_all)))
		(func (export "run") (result i32 i64)
			(try (result i32 i64) (do (call $clean) (unreachable)) (catch $e (call $sleep))))`,
	"exnref": `(func $clean
			(block $caught (result exnref) (try_table (catch_all_ref $caught) (call $throws)) (return))
			(call $sleep) (call $swallows) (throw_ref))
		(func $swallows (block (try_table (catch_all 0) (throw $e (i32.const 1) (i64.const 1)))))
		(func (export "run") (result i32 i64)
			(block $caught (result i32 i64) (try_table (catch $e $caught) (call $clean)) (unreachable))
			(call $sleep))`,
}

func TestUnwindingInsideACatch(t *testing.T) {
	for name, funcs := range catchers {
		t.Run(name, func(t *testing.T) {
			binary := transformed(t, testkit.Wat(t, `(module (import "env" "sleep" (func $sleep)) (memory (export "memory") 1)
				(tag $e (param i32 i64))
				(func $throws (export "throws") (call $sleep) (throw $e (i32.const 42) (i64.const 0x500000006)))`+funcs+`)`), "asserts")
			h := new(abiHost).load(t, binary)
			assert.Equal(t, []uint64{42, 0x500000006}, h.mustCall("run"))
			assert.Equal(t, 3, h.unwinds)

			_, err := h.call("throws")
			require.ErrorContains(t, err, "unreachable", "an exception that leaves an export is a trap")
			assert.Equal(t, []uint64{42, 0x500000006}, h.mustCall("run"))
		})
	}
}

func TestUnwindingInsideTailCalls(t *testing.T) {
	binary := testkit.Wat(t, `(module (import "env" "sleep" (func $sleep)) (memory (export "memory") 1)
		(table funcref (elem $count))
		(func $count (export "count") (param $n i32) (param $sum i64) (result i64)
			(if (i32.eqz (local.get $n)) (then (return (local.get $sum))))
			(return_call $add (local.get $sum) (local.get $n)))
		(func $add (param $sum i64) (param $n i32) (result i64)
			(if (i32.eqz (i32.rem_u (local.get $n) (i32.const 10000))) (then (call $sleep)))
			(return_call_indirect (param i32 i64) (result i64)
				(i32.sub (local.get $n) (i32.const 1)) (i64.add (local.get $sum) (i64.const 3)) (i32.const 0))))`)
	for _, passArg := range []string{"asserts", "onlylist@count,add"} {
		h := new(abiHost).load(t, transformed(t, binary, passArg))
		// Another chain overwrites the registers of the one that sleeps. The buffer holds only a few frames.
		h.asleep = func() { assert.Equal(t, []uint64{9}, h.mustCall("count", 3, 0)) }
		assert.Equal(t, []uint64{150_000}, h.mustCall("count", 50_000, 0), passArg)
		assert.Equal(t, 5, h.unwinds)
	}
}
