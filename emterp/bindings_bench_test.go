package emterp_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const crossings = `(module (import "env" "f" (func $f (param i32 i32) (result i32)))
	(func (export "add") (param i32 i32) (result i32) (i32.add (local.get 0) (local.get 1)))
	(func (export "repeat") (param $n i32) (param $sum i32) (result i32)
		(loop (local.set $sum (call $f (local.get $sum) (local.get $n)))
			(br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
		(local.get $sum)))`

type binary32 = func(context.Context, int32, int32) (int32, error)

func crossingOnWazero(b *testing.B, export string) api.Function {
	runtime, i32 := wazero.NewRuntime(b.Context()), api.ValueTypeI32
	b.Cleanup(func() { require.NoError(b, runtime.Close(context.Background())) })
	add := api.GoFunc(func(_ context.Context, stack []uint64) { stack[0] = uint64(uint32(stack[0] + stack[1])) })
	_, err := runtime.NewHostModuleBuilder("env").NewFunctionBuilder().
		WithGoFunction(add, []api.ValueType{i32, i32}, []api.ValueType{i32}).Export("f").Instantiate(b.Context())
	require.NoError(b, err)
	module, err := runtime.Instantiate(b.Context(), testkit.Wat(b, crossings))
	require.NoError(b, err)
	return module.ExportedFunction(export)
}

func crossingOnEmterp(b *testing.B, add any) *emterp.Instance {
	config := withFunc(add)
	return kept(b)(programOf(b, testkit.Wat(b, crossings), &emterp.CompileOptions{Imports: config.Imports}).Instantiate(config))
}

func add32(a, b int32) int32 { return a + b }

func BenchmarkCallFromGo(b *testing.B) {
	b.Run("wazero", func(b *testing.B) {
		add, ctx, stack := crossingOnWazero(b, "add"), b.Context(), make([]uint64, 2)
		for b.Loop() {
			stack[0], stack[1] = 2, 3
			if err := add.CallWithStack(ctx, stack); err != nil || stack[0] != 5 {
				b.Fatal(stack[0], err)
			}
		}
	})
	b.Run("typed", func(b *testing.B) {
		add, ctx := mustExport[binary32](b, crossingOnEmterp(b, add32), "add"), b.Context()
		for b.Loop() {
			if sum, err := add(ctx, 2, 3); err != nil || sum != 5 {
				b.Fatal(sum, err)
			}
		}
	})
	b.Run("untyped", func(b *testing.B) {
		in, ctx := crossingOnEmterp(b, add32), b.Context()
		for b.Loop() {
			if results, err := in.Call(ctx, "add", 2, 3); err != nil || results[0] != int32(5) {
				b.Fatal(results, err)
			}
		}
	})
}

func BenchmarkCallImport(b *testing.B) {
	b.Run("wazero", func(b *testing.B) {
		repeat := crossingOnWazero(b, "repeat")
		b.ResetTimer()
		require.NoError(b, repeat.CallWithStack(b.Context(), []uint64{uint64(b.N), 0}))
	})
	run := func(name string, add any) {
		b.Run(name, func(b *testing.B) {
			repeat := mustExport[binary32](b, crossingOnEmterp(b, add), "repeat")
			b.ResetTimer()
			_, err := repeat(b.Context(), int32(b.N), 0)
			require.NoError(b, err)
		})
	}
	run("plain", add32)
	run("context", func(_ context.Context, a, b int32) (int32, error) { return a + b, nil })
	run("reflected", func(a, b int16) int16 { return a + b })
}
