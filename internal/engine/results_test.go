package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

// Without the cleaning, this crashes the process on amd64. One result is cleaned in another place than several.
func TestDirtyResultIsNoWildAddress(t *testing.T) {
	for results, drop := range map[string]string{"i32": "", "i32 i32": "(drop)"} {
		m := testkit.Module(t, `(module
		(import "host" "address" (func $address (result `+results+`)))
		(memory 1)
		(func (export "store") (result i32) (local $p i32)
			(call $address) `+drop+` (local.set $p)
			;; Both arms check the address, so the store after them does not.
			(if (i32.load (i32.const 0))
				(then (i32.store offset=4 (local.get $p) (i32.const 9)))
				(else (i32.store offset=8 (local.get $p) (i32.const 9))))
			(i32.store (local.get $p) (i32.const 3))
			(i32.load (i32.const 8))))`)
		in, err := splits[1].program(t, m, rand.New(rand.NewPCG(0, 0)), func(wasm.Import) bool { return false }).Instantiate(engine.Config{})
		require.NoError(t, err)
		in.Bindings[0].Call = func(_ host.Service, c *host.Call) host.Status { return c.Return(0x7000_0000<<32 | 8) }
		values := make([]uint64, 1)
		require.NoError(t, in.Call(t.Context(), 1, values))
		require.NoError(t, in.Check())
		require.EqualValues(t, 3, uint32(values[0]))
		require.NoError(t, in.Close())
	}
}
