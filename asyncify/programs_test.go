package asyncify_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const onlySleep = "imports@env.emscripten_sleep"

func compileC(t testing.TB, sources []string, flags ...string) []byte {
	t.Helper()
	tools, err := toolchain.Find(cache.Default)
	if err != nil {
		testkit.Missing(t, "a C toolchain")
	}
	binary, err := tools.Build(context.Background(), toolchain.Job{Inputs: sources, Flags: flags})
	require.NoError(t, err)
	return binary
}

// sharedCase compiles one of testdata/cases, and says what it must print and return.
func sharedCase(t *testing.T, name string, flags ...string) (binary []byte, output string, status uint32) {
	t.Helper()
	want, err := os.ReadFile(testkit.Path("testdata", "cases", name+".out"))
	require.NoError(t, err)
	return compileC(t, []string{testkit.Path("testdata", "cases", name+".c")}, flags...), string(want), map[string]uint32{"lifecycle": 3}[name]
}

// shallowCases fit the small buffer of asyncify-wasm.
var shallowCases = []string{"comparator", "growth", "lifecycle", "rare", "values"}

func TestCasesUnwindOnWazero(t *testing.T) {
	for _, name := range append([]string{"deep", "jump", "jumps"}, shallowCases...) {
		for level, passArgs := range map[string][]string{"-O0": {"asserts"}, "-O2": {onlySleep}} {
			t.Run(name+level, func(t *testing.T) {
				binary, output, wantStatus := sharedCase(t, name, level)
				h, status := runProgram(t, transformed(t, binary, passArgs...))
				assert.Equal(t, output, h.stdout.String())
				assert.Equal(t, wantStatus, status)
				assert.Positive(t, h.unwinds)
			})
		}
	}
}

// csmithStatement matches the start of a line that holds a whole assignment, which is always inside braces.
var csmithStatement = regexp.MustCompile(`(?m)^ {4,}(?:[lgp]_\d+ [-+^|&]?= |\(\*+[lgp]_\d+\) [-+^|&]?= |return )`)

// sleepyCsmith writes a random program that sleeps in its statements and inside its expressions.
// It reports false if the program does not end soon.
func sleepyCsmith(t *testing.T, seed int) (source string, flags []string, ok bool) {
	source, flags = testkit.Csmith(t, seed)
	program, err := os.ReadFile(source)
	require.NoError(t, err)
	text := csmithStatement.ReplaceAllString(string(program), "    nap(0);$0")
	text = regexp.MustCompile(`\(safe_(add|sub|mul)_func_u?int\d+_t_\w_\w\(`).ReplaceAllString(text, "${0}nap(0) + ")
	require.NoError(t, os.WriteFile(source, []byte(`
#ifdef __wasm__
#include <emscripten.h>
#else
#define emscripten_sleep(ms)
#endif
static __attribute__((noinline)) int nap(int zero) {
  static unsigned calls;
  if (++calls < 2000 || calls % 4096 == 0) emscripten_sleep(0);
  return zero;
}
`+text), 0o644))
	native := filepath.Join(t.TempDir(), "random")
	testkit.Run(t, "gcc", append(flags, source, "-o", native)...)
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	return source, flags, exec.CommandContext(ctx, native).Run() == nil
}

func TestCsmithProgramsUnwindOnWazero(t *testing.T) {
	unwinds := 0
	for seed := 1; seed <= testkit.Sweep(6, 200) || unwinds <= 100 && seed <= 40; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			source, flags, ends := sleepyCsmith(t, seed)
			if !ends {
				return
			}
			binary := compileC(t, []string{source}, append(flags, []string{"-O0", "-O2", "-Os"}[seed%3])...)
			want, _ := runProgram(t, binary)
			got, _ := runProgram(t, transformed(t, binary, onlySleep))
			require.True(t, strings.HasPrefix(want.stdout.String(), "checksum = "))
			require.Equal(t, want.stdout.String(), got.stdout.String())
			unwinds += got.unwinds
		})
	}
	if testkit.Tool(t, "csmith"); !t.Failed() {
		require.Greater(t, unwinds, 100)
	}
}
