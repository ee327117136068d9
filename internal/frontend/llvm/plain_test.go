package llvm

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/emterp/emterp/internal/frontend/llvm/lower"
	"github.com/emterp/emterp/internal/wasm"
)

// Read and Generate are the two halves of Compile, for the benchmarks.
var (
	Read     = read
	Generate = func(inputs []lower.Input) (*Output, error) { return generate(inputs, true) }
)

func texts(files ...string) (sources []Source) {
	for i, text := range files {
		sources = append(sources, Source{Name: string(rune('a'+i)) + ".ll", Text: []byte(text)})
	}
	return sources
}

// finished compiles IR that needs no toolchain.
func finished(t testing.TB, sources ...Source) ([]byte, *wasm.Module) {
	t.Helper()
	out, err := Compile(sources, false)
	require.NoError(t, err)
	require.Empty(t, out.Undefined)
	m, err := wasm.Parse(out.Wasm)
	require.NoError(t, err)
	return out.Wasm, m
}

func interpreter(t testing.TB) wazero.Runtime {
	r := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	t.Cleanup(func() { require.NoError(t, r.Close(context.Background())) })
	wasi_snapshot_preview1.MustInstantiate(t.Context(), r)
	return r
}

// library instantiates a module without main on plain wazero.
func library(t testing.TB, module []byte) api.Module {
	instance, err := interpreter(t).InstantiateWithConfig(t.Context(), module, wazero.NewModuleConfig().WithStartFunctions("_initialize"))
	require.NoError(t, err)
	return instance
}

func call(t testing.TB, instance api.Module, name string, args ...uint64) uint64 {
	t.Helper()
	results, err := instance.ExportedFunction(name).Call(t.Context(), args...)
	require.NoError(t, err, name)
	return append(results, 0)[0]
}
