package emterp_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// ledger moves one unit between two accounts. Half way it calls the host, and then spins or sleeps.
const ledger = `(module
	(import "env" "halfway" (func $halfway))
	(import "env" "emscripten_sleep" (func $sleep (param i32)))
	(global $from (mut i32) (i32.const 100))
	(func $begin (global.set $from (i32.sub (global.get $from) (i32.const 1))) (call $halfway))
	(func (export "spin") (call $begin) (loop (br 0)))
	(func (export "nap") (call $begin) (call $sleep (i32.const 3600000)))
	(func (export "relay") (result i32) (call $halfway) (global.get $from))
	(func (export "total") (result i32) (global.get $from)))`

func ledgerConfig(halfway func(context.Context)) emterp.Config {
	var imports emterp.Imports
	imports.Func("env", "halfway", halfway)
	return emterp.Config{Imports: &imports}
}

func TestACallThatIsCutShortTearsTheInstance(t *testing.T) {
	threeWays(t, testkit.Wat(t, ledger), func(t *testing.T, p *emterp.Program) {
		for _, export := range []string{"spin", "nap"} {
			ctx, cancel := context.WithCancel(t.Context())
			config := ledgerConfig(func(context.Context) { cancel() })
			in := kept(t)(p.Instantiate(config))
			total := mustExport[func(context.Context) (int32, error)](t, in, "total")
			_, err := in.Call(ctx, export)
			require.ErrorIs(t, err, context.Canceled)

			_, err = total(t.Context())
			assert.ErrorIs(t, err, emterp.ErrTorn)
			assert.ErrorIs(t, in.Start("total"), emterp.ErrTorn)
			assert.ErrorIs(t, in.Run(t.Context()), emterp.ErrTorn)
			assert.True(t, kept(t)(in.Fork(config)).Torn())
			assert.True(t, kept(t)(p.Restore(snapshotOf(t, in), config)).Torn())

			in.AcceptTorn()
			assert.Equal(t, []any{int32(99)}, mustCall(t, in, "total"))
			assert.False(t, kept(t)(in.Fork(config)).Torn())
		}
	})
}

func TestSpentFuelTearsACallButNotARun(t *testing.T) {
	p, config := programOf(t, testkit.Wat(t, ledger), nil), ledgerConfig(func(context.Context) {})
	config.Fuel = 1000
	called, started := kept(t)(p.Instantiate(config)), kept(t)(p.Instantiate(config))
	_, err := called.Call(t.Context(), "spin")
	require.ErrorIs(t, err, emterp.ErrOutOfFuel)
	assert.True(t, called.Torn())
	require.NoError(t, started.Start("spin"))
	require.ErrorIs(t, started.Run(t.Context()), emterp.ErrOutOfFuel)
	assert.False(t, started.Torn())
}

func TestACallFailsIfOneBeneathItWasCutShort(t *testing.T) {
	inner, cancel := context.WithCancel(t.Context())
	defer cancel()
	nested := false
	in := kept(t)(programOf(t, testkit.Wat(t, ledger), nil).Instantiate(ledgerConfig(func(ctx context.Context) {
		if nested {
			cancel()
			return
		}
		nested = true
		_, err := emterp.Caller(ctx).Call(inner, "spin")
		assert.ErrorIs(t, err, context.Canceled)
	})))
	_, err := in.Call(t.Context(), "relay")
	assert.ErrorIs(t, err, emterp.ErrTorn)
}
