package asyncify_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// interpreterWat has a loop of many calls, each followed by a dead end that reports its own number and throws.
func interpreterWat(cases, padding int) string {
	var body strings.Builder
	for i := range cases {
		fmt.Fprintf(&body, `(call $report (local.get $turn) (local.get $wide))
		  (if (i32.eq (local.get $turn) (local.get $last)) (then
		    (if (i32.eq (local.get $case) (i32.const %d)) (then (call $fail (i32.const %[1]d) (local.get $wide)) unreachable))))
		  (local.set $wide (i64.add (local.get $wide) (i64.const %[1]d)))`, i)
	}
	return fmt.Sprintf(`(module
	  (import "env" "report" (func $report (param i32 i64)))
	  (memory (export "memory") 1)
	  (tag $error (param i32))
	  (func $fail (param i32 i64) (call $report (local.get 0) (local.get 1)) (throw $error (local.get 0)))
	  (func $interpret (param $case i32) (param $last i32) (param $wide i64) (local $turn i32) (local $early i32)
	    %s
	    (local.set $early (i32.add (local.get $case) (i32.const 100)))
	    (call $report (i32.const -1) (local.get $wide))
	    (call $report (local.get $early) (local.get $wide))
	    (loop $next %s (local.set $turn (i32.add (local.get $turn) (i32.const 1))) (br $next)))
	  (func (export "run") (param i32) (result i32)
	    (try (result i32) (do (call $interpret (local.get 0) (i32.const 1) (i64.const 1000)) (i32.const -1)) (catch $error))))`,
		strings.Repeat("nop ", padding), &body)
}

func TestCallsThatNeverReturnShareOneLanding(t *testing.T) {
	const cases = 20
	for name, padding := range map[string]int{"small": 0, "huge": 30_000} {
		var log bytes.Buffer
		binary, _, err := asyncify.Transform(testkit.Wat(t, interpreterWat(cases, padding)), asyncify.Options{Verbose: &log})
		require.NoError(t, err)
		assert.Contains(t, log.String(), fmt.Sprintf(`"interpret" can unwind at %d calls`, 2+cases+1), name)
		for failing := range uint64(cases) {
			want, wide := []uint64{1<<32 - 1, 1000, 100 + failing, 1000}, uint64(1000)
			for i := range cases + failing {
				want, wide = append(want, i/cases, wide), wide+i%cases
			}
			want = append(want, 1, wide, failing, wide)
			var reported []uint64
			h := &abiHost{answer: func(stack []uint64) { reported = append(reported, stack[:2]...) }}
			assert.EqualValues(t, failing, h.load(t, binary).mustCall("run", failing)[0], name)
			assert.Equal(t, want, reported, name)
		}
	}
}
