package robustness

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// endless holds guests that do as much work as they can for each unit of fuel. Each calls $begun first.
func endless() map[string]string {
	start := func(code string) string { return `(func $main (export "_start") (call $begun) ` + code + `)` }
	wide := strings.Repeat(" v128", 999)
	return map[string]string{
		"an empty loop": start(`(loop (br 0))`),
		"recursion without a loop": start(`(call $tree (i32.const 60))`) + `(func $tree (param i32) (if (local.get 0) (then
			(call $tree (i32.sub (local.get 0) (i32.const 1))) (call $tree (i32.sub (local.get 0) (i32.const 1))))))`,
		"many locals": start(`(loop (call $wide) (br 0))`) + `(func $wide ` + locals(200_000) + `)`,
		"wide branches": start(strings.Repeat(`(v128.const i64x2 0 0)`, 1000) +
			`(loop (param v128` + wide + `) (v128.const i64x2 0 0) (br 0))`),
		"loops that cost nothing": start(`(loop ` + strings.Repeat(`(loop)`, 20_000) + ` (br 0))`),
		"long fills":              start(`(drop (memory.grow (i32.const 255))) (loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 0x1000000)) (br 0))`),
		"short fills":             start(`(loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 0x10000)) (br 0))`),
		"table fills": `(table 0x100000 funcref) (elem declare func $next)` +
			start(`(loop (table.fill 0 (i32.const 0) (ref.func $next) (i32.const 0x100000)) (br 0))`),
		"setjmp on a deep stack": `(func $main (export "_start")
			(if (i32.lt_u (call $next) (i32.const 500000)) (then (call $main))) (call $begun) (loop (call $mark) (br 0)))
			(func $mark (drop (call $setjmp (i32.const 0))))`,
		"fibers that take turns": `(table 1 funcref) (elem (i32.const 0) $fiber)
			(func $fiber (param i32) (loop (call $fiber_swap (i32.const 1) (i32.const 0)) (br 0)))` +
			start(`(call $fiber_init (i32.const 1) (i32.const 0) (i32.const 0) (i32.const 0)) (loop (call $fiber_swap (i32.const 0) (i32.const 1)) (br 0))`),
	}
}

// timeToStop cancels a guest once it is well into its work.
func timeToStop(t testing.TB, p *emterp.Program, config emterp.Config) time.Duration {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelled := make(chan time.Time, 1)
	config.Imports = new(emterp.Imports)
	config.Imports.Func("env", "begun", func() {
		time.AfterFunc(20*time.Millisecond, func() {
			cancelled <- time.Now()
			cancel()
		})
	})
	in, err := p.Instantiate(config)
	require.NoError(t, err)
	defer func() { require.NoError(t, in.Close()) }()
	require.ErrorIs(t, in.Run(ctx), context.Canceled)
	return time.Since(<-cancelled)
}

func endlessProgram(t testing.TB, fields, list string) *emterp.Program {
	return compile(t, guest(t, `(import "env" "begun" (func $begun))`+fields), list)
}

// A guest that misses the checks runs for minutes. BenchmarkTimeToStop has the true figures.
func TestEveryGuestCanBeCancelled(t *testing.T) {
	for name, fields := range endless() {
		capped(t, name, 512*mib, func(t *testing.T) {
			for _, list := range []string{allBytecode, allNative, allHot, "main", "hot: main\n*"} {
				p := endlessProgram(t, fields, list)
				for _, config := range []emterp.Config{{}, {Fuel: 1 << 60}}[:testkit.Sweep(1, 2)] {
					require.Less(t, timeToStop(t, p, config), 5*time.Second*testkit.RaceFactor, "list %q", list)
				}
			}
		})
	}
}

func TestForgedBytecodeCannotPutOffAStop(t *testing.T) {
	m := testkit.Module(t, `(module (func `+locals(3000)+`))`)
	op := func(op bytecode.Op, operands ...int32) []uint32 {
		words := []uint32{uint32(op)}
		for _, operand := range operands {
			words = append(words, uint32(operand))
		}
		return words
	}
	// spin is a loop that pays one unit of fuel for each turn.
	spin := func(body []uint32) []uint32 {
		return slices.Concat(op(bytecode.OpLoop, 0), body, op(bytecode.OpBr, -int32(len(body)), 1))
	}
	verify := func(parts ...[]uint32) error {
		return bytecode.Verify(m, &bytecode.Func{Slots: 3000, Code: slices.Concat(parts...)})
	}
	clearAll, copyOne := op(bytecode.OpZero, 0, 3000), op(bytecode.OpCopy, 0, 1)
	require.NoError(t, verify(clearAll, spin(copyOne)))
	assert.ErrorContains(t, verify(spin(clearAll)), "out of range")
	assert.ErrorContains(t, verify(spin(op(bytecode.OpMove, 0, 1, 2999))), "out of range")
	assert.ErrorContains(t, verify(spin(slices.Repeat(copyOne, 100))), "avoids paying fuel")
	assert.ErrorContains(t, verify(op(bytecode.OpLoop, math.MaxInt32), op(bytecode.OpBr, 3, -math.MaxInt32), spin(nil)), "avoids paying fuel")
}

func BenchmarkTimeToStop(b *testing.B) {
	for name, fields := range endless() {
		for mode, list := range lists {
			b.Run(name+"/"+mode, func(b *testing.B) {
				p, total := endlessProgram(b, fields, list), time.Duration(0)
				for b.Loop() {
					total += timeToStop(b, p, emterp.Config{})
				}
				b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms/stop")
			})
		}
	}
}
