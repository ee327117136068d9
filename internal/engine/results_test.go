package engine

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/internal/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

// Without the cleaning, this crashes the process on amd64.
func TestDirtyResultIsNoWildAddress(t *testing.T) {
	ctx := t.Context()
	runtime := wazero.NewRuntime(ctx)
	defer func() { require.NoError(t, runtime.Close(ctx)) }()
	dirty := func(_ context.Context, values []uint64) { values[0] = 0x7000_0000<<32 | 8 }
	_, err := runtime.NewHostModuleBuilder("host").NewFunctionBuilder().
		WithGoFunction(withCleanResults(dirty, []wasm.ValType{wasm.I32}), nil, []api.ValueType{api.ValueTypeI32}).Export("address").Instantiate(ctx)
	require.NoError(t, err)
	module, err := runtime.Instantiate(ctx, testkit.Wat(t, `(module
		(import "host" "address" (func $address (result i32)))
		(memory 1)
		(func (export "store") (result i32) (local $p i32)
			(local.set $p (call $address))
			;; Both arms check the address, so the store after them does not.
			(if (i32.load (i32.const 0))
				(then (i32.store offset=4 (local.get $p) (i32.const 9)))
				(else (i32.store offset=8 (local.get $p) (i32.const 9))))
			(i32.store (local.get $p) (i32.const 3))
			(i32.load (i32.const 8))))`))
	require.NoError(t, err)
	results, err := module.ExportedFunction("store").Call(ctx)
	require.NoError(t, err)
	require.EqualValues(t, 3, results[0])
}
