package toolchain

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

func installed(t testing.TB, name string) *Toolchain {
	t.Helper()
	tc, err := Named(testkit.Tool(t, name))
	require.NoError(t, err)
	return tc
}

// eachToolchain runs a test with both clangs, and in a sweep with zig, which first builds its libraries.
func eachToolchain(t *testing.T, test func(*testing.T, *Toolchain)) {
	for _, name := range []string{"clang", "clang-19", "zig"}[:testkit.Sweep(2, 3)] {
		t.Run(name, func(t *testing.T) { test(t, installed(t, name)) })
	}
}

var progress = regexp.MustCompile(`emterp: .* the C\+\+ library.*\n`)

func build(t *testing.T, tc *Toolchain, input string, flags ...string) []byte {
	t.Helper()
	var messages bytes.Buffer
	module, err := tc.Build(t.Context(), Job{Inputs: []string{input}, Flags: flags, Stderr: &messages})
	require.NoError(t, err, "%s", &messages)
	require.Empty(t, progress.ReplaceAllString(messages.String(), ""))
	return module
}

func buildText(t *testing.T, tc *Toolchain, text string, flags ...string) []byte {
	t.Helper()
	return build(t, tc, testkit.File(t, "main.c", text), flags...)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
}

// shape lists a module's imports, exports and function names.
func shape(t *testing.T, module []byte) (imports, exports, names []string) {
	t.Helper()
	m, err := wasm.Decode(module)
	require.NoError(t, err)
	for _, f := range m.Funcs {
		if names = append(names, f.Name); f.Import != nil && f.Import.Module != wasi_snapshot_preview1.ModuleName {
			imports = append(imports, f.Import.String())
		}
	}
	for _, e := range m.Exports {
		exports = append(exports, e.Name)
	}
	return imports, exports, names
}

// guest runs a module on plain wazero, with stand-ins for emterp's imports.
type guest struct {
	imports map[string]map[string]any
	stdin   io.Reader
	stdout  bytes.Buffer
}

func (g *guest) start(t *testing.T, module []byte) (api.Module, error) {
	t.Helper()
	ctx, root := t.Context(), t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "tmp"), 0o755))
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	t.Cleanup(func() { _ = runtime.Close(ctx) })
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	m, err := lowering.Parse(module, lowering.Options{})
	require.NoError(t, err)
	if m.Lowering != nil && m.Lowering.HasUncaught {
		module = m.Encode()
		g.imports = map[string]map[string]any{"emterp": {"uncaught": func(_, _, _, _ uint32) { panic("uncaught") }}}
	}
	for name, funcs := range g.imports {
		builder := runtime.NewHostModuleBuilder(name)
		for name, f := range funcs {
			builder.NewFunctionBuilder().WithFunc(f).Export(name)
		}
		_, err := builder.Instantiate(ctx)
		require.NoError(t, err)
	}
	return runtime.InstantiateWithConfig(ctx, module, wazero.NewModuleConfig().WithStartFunctions("_initialize", "_start").
		WithArgs("guest", "argument").WithEnv("KEY", "value").WithStdin(g.stdin).WithStdout(&g.stdout).WithStderr(&g.stdout).
		WithFSConfig(wazero.NewFSConfig().WithDirMount(root, "/")).WithRandSource(rand.Reader))
}

// run returns a program's exit status.
func (g *guest) run(t *testing.T, module []byte) int {
	t.Helper()
	_, err := g.start(t, module)
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		return int(exit.ExitCode())
	}
	require.NoError(t, err, "%s", &g.stdout)
	return 0
}

func output(t *testing.T, module []byte) string {
	t.Helper()
	var g guest
	require.Zero(t, g.run(t, module))
	return g.stdout.String()
}

func status(t *testing.T, module []byte) int {
	t.Helper()
	return new(guest).run(t, module)
}
