package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// dispatcher is a loop of cases that go on at constant and computed ones, some beyond the table, until the turns run out.
func dispatcher(random *rand.Rand, cases int, fetch string) string {
	var text strings.Builder
	text.WriteString(`(module (func (param $turns i32) (result i32) (local $at i32) (local $sum i32)
		i32.const 5 loop $top` + strings.Repeat(" block", cases) + " " + fetch + " br_table")
	for depth := range cases {
		fmt.Fprint(&text, " ", depth)
	}
	for i := range cases {
		fmt.Fprintf(&text, `
			end (local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 31)) (i32.const %d)))
			(br_if %d (local.get $sum) (i32.eqz (local.tee $turns (i32.sub (local.get $turns) (i32.const 1))))) drop
			(if (i32.and (local.get $sum) (i32.const 64)) (then (local.set $at (i32.const %d)) (br $top)))
			(local.set $at (i32.rem_u (local.get $sum) (i32.const %d))) (br $top)`, i, cases-i, random.IntN(cases+3)-1, cases+2)
	}
	return text.String() + " end))"
}

func TestDispatchLoopsRunAsOnTheVM(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for _, fetch := range []string{"local.get $at", "(i32.xor (local.get $at) (i32.const 1))"} {
		m := testkit.Module(t, dispatcher(random, 40, fetch))
		run := func(s split, metered bool) (result uint32, fuel int64) {
			g := &guest{random: rand.New(rand.NewPCG(2, 2)), config: engine.Config{Metered: metered, EagerLoops: true}}
			var err error
			g.Instance, err = s.program(t, m, random, func(wasm.Import) bool { return false }).Instantiate(g.config)
			require.NoError(t, err)
			require.NoError(t, g.Begin(0, []uint64{200_000}))
			require.NoError(t, g.finish(t, 100))
			defer func() { require.NoError(t, g.Close()) }()
			return uint32(g.Results()[0]), g.FuelUsed()
		}
		want, wantFuel := run(splits[0], true)
		if testkit.RunsLLVM(t) {
			s := llvmSplits(t)[0]
			got, _ := run(s, false)
			require.Equal(t, want, got)
			s.modes = []whitelist.Mode{whitelist.Hot}
			got, fuel := run(s, true)
			require.Equal(t, want, got)
			require.Equal(t, wantFuel, fuel)
		}
	}
}
