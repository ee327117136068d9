package llvm_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/frontend/llvm"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// dialect is a compiler and an optimisation level.
type dialect struct{ clang, level string }

var dialects = []dialect{{"clang-14", "-O0"}, {"clang-19", "-O2"}, {"clang-14", "-O2"}, {"clang-19", "-O0"}}

func (d dialect) String() string { return d.clang + d.level }

func (d dialect) tools(t testing.TB) *toolchain.Toolchain {
	tools, err := toolchain.Named(testkit.Tool(t, d.clang))
	require.NoError(t, err)
	return tools
}

// emit writes the IR of each source into a temporary folder.
func (d dialect) emit(t testing.TB, flags []string, sources ...string) (paths []string) {
	dir := t.TempDir()
	for _, source := range sources {
		path := filepath.Join(dir, filepath.Base(source)+".ll")
		args := slices.Concat([]string{d.level, "-w", "-S", "-emit-llvm", "-o", path, source}, flags)
		require.NoError(t, d.tools(t).Driver(t.Context(), "cc", args, nil, nil, nil))
		paths = append(paths, path)
	}
	return paths
}

// build makes a module with clang's own back end.
func (d dialect) build(t testing.TB, flags []string, sources ...string) []byte {
	module, err := d.tools(t).Build(t.Context(), toolchain.Job{Inputs: sources, Flags: append([]string{d.level, "-w"}, flags...)})
	require.NoError(t, err)
	return module
}

func buildIR(t testing.TB, paths ...string) []byte {
	module, err := llvm.Build(t.Context(), cache.Default, toolchain.Job{Inputs: paths})
	require.NoError(t, err)
	return module
}

type outcome struct {
	output string
	status int
}

func execute(ctx context.Context, t testing.TB, module []byte, args ...string) (outcome, error) {
	program, err := emterp.Compile(module, nil)
	require.NoError(t, err)
	defer func() { require.NoError(t, program.Close()) }()
	var out bytes.Buffer
	instance, err := program.Instantiate(emterp.Config{Args: append([]string{"program"}, args...), Stdout: &out, VirtualTime: true})
	require.NoError(t, err)
	defer func() { require.NoError(t, instance.Close()) }()
	err = instance.Run(ctx)
	if exit, ok := errors.AsType[*emterp.ExitError](err); ok {
		return outcome{out.String(), int(exit.Code)}, nil
	}
	return outcome{output: out.String()}, err
}

func run(t testing.TB, module []byte, args ...string) outcome {
	result, err := execute(t.Context(), t, module, args...)
	require.NoError(t, err, result.output)
	return result
}

// agree checks that sources print the same through our front end as through clang's back end.
func (d dialect) agree(t *testing.T, flags []string, sources ...string) {
	d.agreeGiven(t, nil, flags, sources...)
}

func (d dialect) agreeGiven(t *testing.T, args, flags []string, sources ...string) {
	t.Run(strings.Join(append([]string{d.String()}, flags...), ""), func(t *testing.T) {
		want := run(t, d.build(t, flags, sources...), args...)
		require.NotEmpty(t, want.output)
		require.NotContains(t, want.output, "uncaught")
		assert.Equal(t, want, run(t, buildIR(t, d.emit(t, flags, sources...)...), args...))
	})
}

func TestCases(t *testing.T) {
	sources, err := filepath.Glob(testkit.Path("testdata", "cases", "*.c"))
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	for _, source := range sources {
		want, err := os.ReadFile(strings.TrimSuffix(source, ".c") + ".out")
		require.NoError(t, err)
		for _, d := range dialects {
			t.Run(filepath.Base(source)+"/"+d.String(), func(t *testing.T) {
				if filepath.Base(source) == "threads.c" {
					_, err := llvm.Build(t.Context(), cache.Default, toolchain.Job{Inputs: d.emit(t, nil, source)})
					assert.ErrorContains(t, err, "has a thread-local variable, and the program starts threads")
					return
				}
				assert.Equal(t, string(want), run(t, buildIR(t, d.emit(t, nil, source)...)).output)
			})
		}
	}
}

func TestFeaturesOfC(t *testing.T) {
	for _, d := range dialects {
		d.agree(t, nil, "testdata/features.c", "testdata/other.c")
	}
	for _, d := range []dialect{{"clang-14", "-O1"}, {"clang-19", "-O3"}, {"clang-19", "-Oz"}} {
		d.agree(t, []string{"-g"}, "testdata/features.c", "testdata/other.c")
	}
}

func TestIRLinksWithC(t *testing.T) {
	d := dialects[1]
	want := run(t, d.build(t, nil, "testdata/features.c", "testdata/other.c"))
	assert.Equal(t, want, run(t, buildIR(t, d.emit(t, nil, "testdata/features.c")[0], "testdata/other.c")))
}

func TestCPlusPlus(t *testing.T) {
	for _, d := range dialects[:testkit.Sweep(2, 4)] {
		d.agree(t, []string{"-std=c++17", "-g"}, "testdata/containers.cpp")
	}
}

// busyScript keeps Duktape's interpreter, strings, regular expressions and collector busy. Each throw is a longjmp.
func busyScript(throws int) string {
	return `function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
		var words = [], sum = 0, caught = 0;
		for (var i = 0; i < 3000; i++) words.push({key: (i * 7919 % 1009).toString(16), weight: Math.sqrt(i)});
		words.sort(function (a, b) { return a.key < b.key ? -1 : a.key > b.key ? 1 : a.weight - b.weight; });
		var text = JSON.stringify(words.slice(0, 500)).replace(/[a-f]+/g, function (s) { return s.toUpperCase(); });
		for (i = 0; i < 100000; i++) sum = (sum * 31 + text.charCodeAt(i % text.length)) | 0;
		for (i = 0; i < ` + fmt.Sprint(throws) + `; i++) try { null.x; } catch (e) { caught += e.message.length; }
		[fib(22), sum, caught, JSON.parse('[1.5e300]')[0], new Date(1e12).toISOString()].join(' ')`
}

func TestDuktape(t *testing.T) {
	path, flags := testkit.Duktape(t)
	for _, d := range dialects[:testkit.Sweep(1, 4)] {
		d.agreeGiven(t, []string{busyScript(100)}, flags, path)
	}
}

func TestCsmith(t *testing.T) {
	flags := []string{"-I" + testkit.CsmithHeaders(t)}
	testkit.Tool(t, "csmith")
	t.Chdir(t.TempDir()) // csmith leaves a file behind
	for seed, left := 1, testkit.Sweep(3, 300); left > 0; seed++ {
		text := testkit.Run(t, "csmith", "--seed", fmt.Sprint(seed), "--max-funcs", "4", "--max-block-depth", "4", "--no-argc")
		source := testkit.File(t, "random.c", string(text))
		reference := dialects[0].build(t, flags, source) // outside the time limit, or a busy machine would skip every seed
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		want, err := execute(ctx, t, reference)
		if cancel(); errors.Is(err, context.DeadlineExceeded) {
			continue // csmith does not promise that its programs end
		}
		require.NoError(t, err)
		require.Contains(t, want.output, "checksum")
		left--
		for _, d := range dialects {
			t.Run(fmt.Sprint(seed, "/", d), func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				got, err := execute(ctx, t, buildIR(t, d.emit(t, flags, source)...))
				require.NoError(t, err)
				if got != want { // an optimiser may be wrong too, and then its own back end is the judge
					assert.Equal(t, run(t, d.build(t, flags, source)), got)
				}
			})
		}
	}
}
