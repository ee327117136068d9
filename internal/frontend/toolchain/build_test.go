package toolchain

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

func TestWithoutAToolchain(t *testing.T) {
	t.Setenv("EMTERP_CC", "no-such-clang")
	_, err := Find(cache.Default)
	require.ErrorIs(t, err, ErrNotFound)
	assert.ErrorContains(t, err, installAdvice(runtime.GOOS))
	assert.Contains(t, installAdvice("darwin"), "brew install")
}

func TestFindSkipsACompilerThatDoesNotWork(t *testing.T) {
	working := testkit.Tool(t, "clang")
	tc, err := firstWorking(cache.Default, []string{testkit.Tool(t, "false"), working})
	require.NoError(t, err)
	assert.Contains(t, tc.String(), working)
}

func TestCacheNoticesChanges(t *testing.T) {
	tc := installed(t, "clang")
	t.Chdir(t.TempDir())
	write(t, "src dir/main.c", "#include \"value.h\"\nint main(void) { return VALUE + EXTRA; }")
	write(t, "second/value.h", "#define VALUE 1")
	result := func(tc *Toolchain, extra string) int {
		return status(t, build(t, tc, "src dir/main.c", "-Ifirst", "-I", "second", "-DEXTRA="+extra))
	}
	assert.Equal(t, 1, result(tc, "0"))

	broken := *tc.c
	broken.Compiler, broken.Linker = []string{"no-such-compiler"}, []string{"no-such-linker"}
	assert.Equal(t, 1, result(&Toolchain{c: &broken}, "0"), "a warm build runs no tool")
	broken.Stamp = "another toolchain"
	_, err := (&Toolchain{c: &broken}).Build(t.Context(), Job{Inputs: []string{"src dir/main.c"}, Flags: []string{"-Ifirst", "-I", "second", "-DEXTRA=0"}})
	assert.ErrorContains(t, err, "no-such-compiler")

	assert.Equal(t, 11, result(tc, "10"), "a flag")
	for i, dir := range []string{"second", "first", "src dir"} {
		write(t, dir+"/value.h", "#define VALUE "+"234"[i:i+1])
		assert.Equal(t, 2+i, result(tc, "0"), "a header in "+dir)
	}
}

func TestUnwritableCache(t *testing.T) {
	t.Setenv("EMTERP_CACHE", testkit.File(t, "file", "not a folder"))
	assert.Equal(t, 5, status(t, buildText(t, installed(t, "clang"), "#include <emscripten.h>\nint main(void) { return 5; }")))
}

func TestNamesAndDebugInfo(t *testing.T) {
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "wasm-opt"), []byte("#!/bin/sh\nexit 1\n"), 0o755))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		for flag, wantDWARF := range map[string]bool{"-g": true, "-s": false} {
			module := buildText(t, tc, "__attribute__((noinline)) int named(volatile int n) { return n; } int main(void) { return named(0); }", "-O3", flag)
			m, err := wasm.Parse(module)
			require.NoError(t, err)
			assert.Equal(t, wantDWARF, m.Custom(".debug_info") != nil)
			_, _, names := shape(t, module)
			assert.Contains(t, names, "named")
		}
	})
}

func TestDriver(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		t.Chdir(t.TempDir())
		try := func(line string) (string, error) {
			var out bytes.Buffer
			words := strings.Fields(line)
			err := tc.Driver(t.Context(), words[0], words[1:], strings.NewReader("int main(void) { return 9; }"), &out, nil)
			return out.String(), err
		}
		run := func(line string) string {
			out, err := try(line)
			require.NoError(t, err, line)
			return out
		}
		read := func(path string) []byte {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			return data
		}
		write(t, "util.h", "int util(void);")
		write(t, "util.c", "#include \"util.h\"\nint util(void) { return 6; }")
		write(t, "main.c", "#include \"util.h\"\nint main(void) { return util(); }")
		write(t, "flags", "\ufeff-O2\r\n\r\n -march=native \r\n")

		run("cc @flags -fPIC -pthread -flto -fstack-protector-strong -Werror -Wlogical-op -MMD -MP -c util.c main.c")
		assert.Contains(t, string(read("util.d")), "util.o: util.c util.h")
		run("ar rcS libutility.a util.o") // no index, as the host's ar leaves it
		run("cc -o program -rdynamic -Wl,-E,-z,relro,-rpath,/lib -Wl,--as-needed main.o -L. -lutility -lm -ldl -lpthread")
		assert.Equal(t, 6, status(t, read("program")))
		run("cc -x c -")
		assert.Equal(t, 9, status(t, read("a.out")))

		assert.Contains(t, run("cc -E main.c"), "int util(void);")
		assert.Contains(t, run("cc -MM main.c"), "main.o: main.c util.h")
		assert.Contains(t, run("cc -S -o - util.c"), "i32.const")
		assert.Contains(t, run("cc --version"), "clang")

		before := read("program")
		for line, want := range map[string]string{
			"cc -o program main.o":            "main.o: undefined symbol: util",
			"cc -o program main.o -lz":        "cannot find -lz",
			"cc main.o -o":                    "-o needs a value",
			"cc -o program main.o missing.c":  "missing.c",
			"cc -o program main.o ./program2": "program2",
		} {
			_, err := try(line)
			assert.ErrorContains(t, err, want)
		}
		assert.Equal(t, before, read("program"))
	})
}

func TestSplitWords(t *testing.T) {
	assert.Equal(t, []string{`C:\a b\ld`, "-x", "d e", `f\g`}, splitWords(` "C:\\a b\\ld" -x d\ e f\g`))
	assert.Equal(t, []string{"a.c", "b $#.h"}, dependencies("object: a.c \\\r\n  b\\ $$\\#.h\n"))
}

func BenchmarkWarmBuild(b *testing.B) {
	job := Job{Inputs: []string{"testdata/posix.c"}}
	_, err := installed(b, "clang").Build(b.Context(), job)
	require.NoError(b, err)
	for b.Loop() {
		tc, err := Find(cache.Default)
		require.NoError(b, err)
		_, err = tc.Build(b.Context(), job)
		require.NoError(b, err)
	}
}
