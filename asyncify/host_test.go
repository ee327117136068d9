package asyncify_test

import (
	"bytes"
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/internal/wasm"
)

// abiHost drives Binaryen's ABI on wazero. Every import from "env" unwinds, if the module can.
type abiHost struct {
	// buffer is the address of the two words that describe the buffer, which follows them up to end.
	buffer, end uint32
	compile     bool
	// answer computes an import's results in place, once for each call.
	answer func(stack []uint64)
	// asleep runs between the unwind and the rewind, and woken when the rewind is back in the import.
	asleep, woken func()

	t       testing.TB
	module  api.Module
	exports map[string]api.Function
	stdout  bytes.Buffer
	args    []uint64
	unwinds int
}

func (h *abiHost) load(t testing.TB, binary []byte, args ...string) *abiHost {
	t.Helper()
	m, err := wasm.Parse(binary)
	require.NoError(t, err)
	config := wazero.NewRuntimeConfigInterpreter()
	if h.compile {
		config = wazero.NewRuntimeConfig()
	}
	if h.end == 0 {
		h.buffer, h.end = 4096, wasm.PageSize
	}
	ctx := context.Background()
	r := wazero.NewRuntimeWithConfig(ctx, config)
	t.Cleanup(func() { _ = r.Close(ctx) })
	wasi_snapshot_preview1.MustInstantiate(ctx, r)
	env := r.NewHostModuleBuilder("env")
	for fn := range uint32(m.ImportedFuncs()) {
		if from, sig := m.Funcs[fn].Import, m.FuncType(fn); from.Module == "env" {
			call := api.GoFunc(func(_ context.Context, stack []uint64) { h.serve(sig, stack) })
			env.NewFunctionBuilder().WithGoFunction(call, apiTypes(sig.Params), apiTypes(sig.Results)).Export(from.Name)
		}
	}
	_, err = env.Instantiate(ctx)
	require.NoError(t, err)
	h.t, h.exports = t, map[string]api.Function{}
	h.module, err = r.InstantiateWithConfig(ctx, binary,
		wazero.NewModuleConfig().WithStartFunctions().WithStdout(&h.stdout).WithArgs(append([]string{"guest"}, args...)...))
	require.NoError(t, err)
	for name := range h.module.ExportedFunctionDefinitions() {
		h.exports[name] = h.module.ExportedFunction(name)
	}
	return h
}

func apiTypes(types []wasm.ValType) (converted []api.ValueType) {
	for _, t := range types {
		converted = append(converted, api.ValueType(t))
	}
	return converted
}

func (h *abiHost) control(name string, args ...uint64) []uint64 {
	results, err := h.exports["asyncify_"+name].Call(context.Background(), args...)
	if err != nil {
		panic(err)
	}
	return results
}

func (h *abiHost) state() uint32 {
	if h.exports["asyncify_get_state"] == nil {
		return 0
	}
	return uint32(h.control("get_state")[0])
}

func (h *abiHost) serve(sig *wasm.FuncType, stack []uint64) {
	for i, t := range sig.Params {
		if t == wasm.I32 {
			stack[i] = uint64(uint32(stack[i]))
		}
	}
	switch args := stack[:len(sig.Params)]; {
	case h.state() == 2:
		require.Equal(h.t, h.args, append([]uint64{}, args...), "a rewind must repeat an import's arguments")
		if h.control("stop_rewind"); h.woken != nil {
			h.woken()
		}
	case h.exports["asyncify_start_unwind"] != nil:
		h.args = append([]uint64{}, args...)
		h.module.Memory().WriteUint32Le(h.buffer, h.buffer+8)
		h.module.Memory().WriteUint32Le(h.buffer+4, h.end)
		h.control("start_unwind", uint64(h.buffer))
		return
	}
	if h.answer != nil {
		h.answer(stack)
	}
}

// call runs an export to its end. Like the loaders in use, it passes no real arguments when it rewinds.
func (h *abiHost) call(name string, args ...uint64) ([]uint64, error) {
	for {
		results, err := h.exports[name].Call(context.Background(), args...)
		if err != nil || h.state() != 1 {
			return results, err
		}
		h.unwinds++
		if h.control("stop_unwind"); h.asleep != nil {
			h.asleep()
		}
		h.control("start_rewind", uint64(h.buffer))
		args = make([]uint64, len(args))
	}
}

func (h *abiHost) mustCall(name string, args ...uint64) []uint64 {
	h.t.Helper()
	results, err := h.call(name, args...)
	require.NoError(h.t, err)
	return results
}

// runProgram runs a C program, with the buffer at the far end of its stack.
func runProgram(t testing.TB, binary []byte, args ...string) (h *abiHost, status uint32) {
	t.Helper()
	h = (&abiHost{buffer: 4096, end: 1 << 20, compile: true}).load(t, binary, args...)
	_, err := h.call("_start")
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		return h, exit.ExitCode()
	}
	require.NoError(t, err)
	return h, 0
}

func passOptions(t testing.TB, passArgs ...string) (o asyncify.Options) {
	t.Helper()
	for _, arg := range passArgs {
		require.NoError(t, o.PassArg("asyncify-"+arg, nil))
	}
	return o
}

func transformed(t testing.TB, binary []byte, passArgs ...string) []byte {
	t.Helper()
	out, _, err := asyncify.Transform(binary, passOptions(t, passArgs...))
	require.NoError(t, err)
	return out
}
