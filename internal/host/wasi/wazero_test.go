package wasi

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

func valueTypes(types []wasm.ValType) (list []api.ValueType) {
	for _, t := range types {
		list = append(list, api.ValueType(t))
	}
	return list
}

func newRuntime(t testing.TB) wazero.Runtime {
	runtime := wazero.NewRuntime(t.Context())
	t.Cleanup(func() { require.NoError(t, runtime.Close(context.Background())) })
	return runtime
}

// runtime offers Funcs to plain wazero, and calls before ahead of each.
func (g *guest) runtime(before func()) wazero.Runtime {
	runtime := newRuntime(g)
	builder := runtime.NewHostModuleBuilder(module)
	for _, f := range Funcs {
		call := func(_ context.Context, m api.Module, stack []uint64) {
			before()
			g.c.Memory, _ = m.Memory().Read(0, m.Memory().Size())
			g.c.Stack, *g.c.Wait = stack, host.Wait{}
			switch f.Call(g.Service, &g.c) {
			case host.Blocked:
				g.c.Wait.Retry = true
				g.finish(f.Name)
			case host.Exited:
				panic(sys.NewExitError(g.c.ExitCode))
			}
		}
		builder.NewFunctionBuilder().
			WithGoModuleFunction(api.GoModuleFunc(call), valueTypes(f.Type.Params), valueTypes(f.Type.Results)).Export(f.Name)
	}
	_, err := builder.Instantiate(g.Context())
	require.NoError(g, err)
	return runtime
}

func compileC(t testing.TB, name string) []byte {
	output := filepath.Join(t.TempDir(), "out.wasm")
	testkit.Run(t, "clang", "--target=wasm32-wasi", "-o", output, filepath.Join("testdata", name))
	binary, err := os.ReadFile(output)
	require.NoError(t, err)
	return binary
}

func TestSignaturesAreWazeros(t *testing.T) {
	peer, err := wasi_snapshot_preview1.NewBuilder(newRuntime(t)).Compile(t.Context())
	require.NoError(t, err)
	for name, definition := range peer.ExportedFunctions() {
		f := funcNamed(name)
		require.Equal(t, string(definition.ParamTypes()), string(valueTypes(f.Type.Params)), name)
		require.Equal(t, string(definition.ResultTypes()), string(valueTypes(f.Type.Results)), name)
		waits := []string{"fd_read", "fd_pread", "poll_oneoff", "sock_accept", "sock_recv", "sock_send"}
		require.Equal(t, slices.Contains(waits, name), f.Suspends, name)
	}
}

func TestCProgramHopsAtEveryCall(t *testing.T) {
	binary := compileC(t, "files.c")
	for name, dirs := range map[string][]Dir{"memory": nil, "host": {{Host: t.TempDir(), Guest: "."}}} {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			g := newGuest(t, Config{
				Args: []string{"files", "an argument"}, Env: []string{"KEY=a value"},
				Stdin: strings.NewReader("a line\n"), Stdout: &out, Stderr: &out, Dirs: dirs,
			})
			_, err := g.runtime(g.hop).Instantiate(t.Context(), binary)
			require.Equal(t, "an argument, a value, a line\n", out.String())
			exit, ok := errors.AsType[*sys.ExitError](err)
			require.True(t, ok, err)
			require.EqualValues(t, 7, exit.ExitCode())
		})
	}
}

// BenchmarkFolder writes and reads 256 MB in a mounted folder, on the same engine with either WASI.
func BenchmarkFolder(b *testing.B) {
	binary := compileC(b, "copy.c")
	for _, way := range [][]string{{"stdio", "256"}, {"direct", "4096"}, {"direct", "1048576"}} {
		args := append([]string{"copy"}, way...)
		run := func(b *testing.B, runtime wazero.Runtime, cfg wazero.ModuleConfig) {
			compiled, err := runtime.CompileModule(b.Context(), binary)
			require.NoError(b, err)
			b.SetBytes(2 * 256 << 20)
			once := func() {
				instance, err := runtime.InstantiateModule(b.Context(), compiled, cfg)
				require.NoError(b, err)
				require.NoError(b, instance.Close(b.Context()))
			}
			once() // whoever first fills the system's page cache pays several times as much
			for b.Loop() {
				once()
			}
		}
		b.Run(strings.Join(way, "-")+"/emterp", func(b *testing.B) {
			g := newGuestOn(b, Config{Args: args, Dirs: []Dir{{Host: b.TempDir(), Guest: "/"}}}, false)
			run(b, g.runtime(func() {}), wazero.NewModuleConfig())
		})
		b.Run(strings.Join(way, "-")+"/wazero", func(b *testing.B) {
			runtime := newRuntime(b)
			wasi_snapshot_preview1.MustInstantiate(b.Context(), runtime)
			run(b, runtime, wazero.NewModuleConfig().WithArgs(args...).WithFSConfig(wazero.NewFSConfig().WithDirMount(b.TempDir(), "/")))
		})
	}
}
