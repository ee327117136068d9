package testkit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"
)

// Csmith writes the random C program of a seed, and returns its path and the flags that build it.
func Csmith(t testing.TB, seed int) (path string, flags []string) {
	t.Helper()
	dir := t.TempDir()
	path = filepath.Join(dir, "random.c")
	cmd := exec.Command(Tool(t, "csmith"), "--seed", fmt.Sprint(seed), "--max-funcs", "8", "--output", path)
	cmd.Dir = dir // it leaves a file in its working folder
	require.NoError(t, cmd.Run())
	return path, []string{"-w", "-I" + CsmithHeaders(t)}
}

// CsmithHeaders returns a copy of the headers of Csmith's programs, since emterp searches nothing in /usr/include.
func CsmithHeaders(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(PackageDir(t, "libcsmith-dev", "/usr/include/csmith"))))
	return dir
}

// PlainWazero runs a WASI program on wazero alone, with a sleep that does nothing, and returns its
// output. It reports false if the program runs for longer than limit.
func PlainWazero(t testing.TB, module []byte, limit time.Duration, args ...string) (string, bool) {
	t.Helper()
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfig().WithCloseOnContextDone(true))
	defer func() { require.NoError(t, runtime.Close(t.Context())) }()
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	_, err := runtime.NewHostModuleBuilder("env").NewFunctionBuilder().WithFunc(func(uint32) {}).Export("emscripten_sleep").Instantiate(t.Context())
	require.NoError(t, err)
	compiled, err := runtime.CompileModule(t.Context(), module)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	var out bytes.Buffer
	config := wazero.NewModuleConfig().WithStdout(&out).WithArgs(append([]string{"guest"}, args...)...).WithSysNanotime().WithSysNanosleep()
	_, err = runtime.InstantiateModule(ctx, compiled, config)
	if exit, ok := errors.AsType[*sys.ExitError](err); ok && exit.ExitCode() == sys.ExitCodeDeadlineExceeded {
		return "", false
	}
	require.NoError(t, err)
	return out.String(), true
}
