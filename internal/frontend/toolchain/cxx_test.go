package toolchain

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const thrower = `extern "C" void from_c(void (*)(void));
	int main() { try { from_c([] { throw 6; }); } catch (int code) { return code; } }`

// drive runs a line such as "cc -c a.c" in the working directory.
func drive(t *testing.T, tc *Toolchain, line string) error {
	words := strings.Fields(line)
	return tc.Driver(t.Context(), words[0], words[1:], nil, nil, nil)
}

func linked(t *testing.T, tc *Toolchain, lines ...string) []byte {
	t.Helper()
	for _, line := range lines {
		require.NoError(t, drive(t, tc, line), line)
	}
	module, err := os.ReadFile("a.out")
	require.NoError(t, err)
	return module
}

func TestCXX(t *testing.T) {
	testkit.Tool(t, "zig")
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		module := build(t, tc, "testdata/containers.cpp", "-O1")
		assert.Equal(t, "4\ngone\n", output(t, module))
		imports, exports, names := shape(t, module)
		assert.Equal(t, []string{"emterp.uncaught"}, imports)
		assert.ElementsMatch(t, []string{"memory", "_start", "sides", "malloc", "free", "__emterp_unwound", "__emterp_uncaught"}, exports)
		assert.Contains(t, names, "Square::sides() const")
		assert.NotContains(t, names, "__cxa_demangle")
	})
}

func TestExceptionsCrossObjectsOfBothLanguages(t *testing.T) {
	testkit.Tool(t, "zig")
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		t.Chdir(t.TempDir())
		write(t, "main.cpp", thrower)
		write(t, "call.c", "void from_c(void (*f)(void)) { f(); }")
		assert.Equal(t, 6, status(t, linked(t, tc, "cc -fexceptions main.cpp call.c")))
		assert.Equal(t, 6, status(t, linked(t, tc, "c++ -g -fno-exceptions -fwasm-exceptions -c main.cpp", "cc -c call.c",
			"cc -r -o both.o main.o call.o", "ar rcs libboth.a both.o", "cc -L. -lboth")))

		err := drive(t, tc, "c++ -fexceptions -fno-exceptions -c main.cpp")
		require.ErrorContains(t, err, "with exceptions disabled")
		assert.NotContains(t, err.Error(), sourcesVariable)
	})
}

func TestOnlyProgramsThatCanThrowCarryTheReport(t *testing.T) {
	testkit.Tool(t, "zig")
	tc := installed(t, "clang")
	for text, throws := range map[string]bool{
		"struct A { virtual int f() { return 0; } } a; int main() { return a.f(); }":           false,
		"namespace std { void __throw_bad_alloc(); } int main() { std::__throw_bad_alloc(); }": true,
	} {
		imports, exports, _ := shape(t, build(t, tc, testkit.File(t, "main.cpp", text)))
		assert.Equal(t, throws, slices.Contains(imports, "emterp.uncaught"), text)
		assert.Equal(t, throws, slices.Contains(exports, "__emterp_unwound"), text)
	}
}

func TestWithoutSourcesOfLibcxx(t *testing.T) {
	tc := installed(t, "clang")
	t.Setenv(sourcesVariable, "none")
	module := build(t, tc, "testdata/containers.cpp", "-O1")
	assert.Equal(t, "4\ngone\n", output(t, module))
	imports, _, _ := shape(t, module)
	assert.Empty(t, imports)

	t.Chdir(t.TempDir())
	for _, text := range []string{thrower, "#include <filesystem>"} {
		write(t, "main.cpp", text)
		assert.ErrorContains(t, drive(t, tc, "c++ -std=c++17 main.cpp"), sourcesAdvice(runtime.GOOS), text)
	}

	t.Setenv(sourcesVariable, t.TempDir())
	assert.ErrorContains(t, drive(t, tc, "c++ main.cpp"), "the folder must hold the sources")
}

func TestObjectsOfTheInstalledLibcxxStillLink(t *testing.T) {
	testkit.Tool(t, "zig")
	tc := installed(t, "clang")
	t.Chdir(t.TempDir())
	write(t, "old.cpp", "#include <string>\nint main(int argc, char **) { return std::to_string(argc * 100).size(); }")
	write(t, "new.cpp", "void fail() { throw 1; }")
	t.Setenv(sourcesVariable, "none")
	require.NoError(t, drive(t, tc, "c++ -c old.cpp"))
	t.Setenv(sourcesVariable, "")
	assert.Equal(t, 3, status(t, linked(t, tc, "c++ old.o")))
	assert.ErrorContains(t, drive(t, tc, "c++ old.o new.cpp"), "compiled against another libc++")
}

// fakeSources names sources of libc++ that are quick to build, and returns a toolchain with a cache of its own.
func fakeSources(t *testing.T) (*Toolchain, *profile) {
	dir := t.TempDir()
	write(t, configHeader(dir), "#  define _LIBCPP_VERSION 200100\n")
	write(t, dir+"/libcxx/src/larger.cpp", "int from_libcxx() { return 1 + 1; }")
	write(t, dir+"/libcxxabi/src/smaller.cpp", "int from_abi() { throw 1; }")
	t.Setenv(sourcesVariable, dir)
	testkit.Tool(t, "clang-19")
	tc := &Toolchain{c: installed(t, "clang").c, cache: cache.Folder(t.TempDir())}
	p, err := tc.cxxProfile(t.Context())
	require.NoError(t, err)
	require.Equal(t, dir, p.Sources)
	return tc, p
}

// buildLibcxx returns what a build of the library says.
func buildLibcxx(ctx context.Context, tc *Toolchain, p *profile) (string, error) {
	var said bytes.Buffer
	b := &builder{Toolchain: tc, ctx: ctx, stderr: &said}
	defer b.close()
	_, err := b.libcxxArchive(p)
	return said.String(), err
}

func TestLibcxxIsBuiltOnceByConcurrentBuilds(t *testing.T) {
	tc, p := fakeSources(t)
	said := make([]string, 4)
	var builds sync.WaitGroup
	for i := range said {
		builds.Go(func() {
			var err error
			said[i], err = buildLibcxx(t.Context(), tc, p)
			assert.NoError(t, err)
		})
	}
	builds.Wait()
	assert.Equal(t, 1, strings.Count(strings.Join(said, ""), "2 of 2 files"))
}

func TestLibcxxGoesOnAfterAnInterruption(t *testing.T) {
	tc, p := fakeSources(t)
	holder := &builder{Toolchain: tc, ctx: t.Context()}
	unlock, err := holder.lockLibcxx(libcxxKey(p, libcxxFiles(p.Sources)))
	require.NoError(t, err)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	said, err := buildLibcxx(cancelled, tc, p)
	require.ErrorIs(t, err, context.Canceled)
	assert.Contains(t, said, "waiting for another build")
	unlock()

	// Each file keeps its size, so the library keeps its key.
	larger, smaller := filepath.Join(p.Sources, "libcxx/src/larger.cpp"), filepath.Join(p.Sources, "libcxxabi/src/smaller.cpp")
	write(t, smaller, "int from_abi() { throw ?; }")
	_, err = buildLibcxx(t.Context(), tc, p)
	require.ErrorContains(t, err, "smaller.cpp failed")
	write(t, smaller, "int from_abi() { throw 1; }")
	write(t, larger, "int from_libcxx() { return ? + ?; }")
	_, err = buildLibcxx(t.Context(), tc, p)
	assert.NoError(t, err, "what was finished is not compiled again")
}

func TestSourcesAreFoundInPipxWithItsCompiler(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, ".local/pipx/venvs/ziglang/lib/python3.11/site-packages/ziglang")
	write(t, configHeader(dir+"/lib"), "#  define _LIBCPP_VERSION 200100\n")
	write(t, dir+"/lib/libcxx/src/any.cpp", "")
	write(t, dir+"/lib/libcxxabi/src/any.cpp", "")
	require.NoError(t, os.WriteFile(dir+"/zig", nil, 0o755))
	for _, name := range []string{"PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "PIPX_HOME", sourcesVariable} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	c := &profile{Driver: []string{"no-such-clang"}}
	found, err := findSources(t.Context(), c)
	require.NoError(t, err)
	assert.Equal(t, libcxxSources{dir + "/lib", 20}, found)
	assert.Equal(t, [][]string{{dir + "/zig", "clang"}}, found.compilers(c))
}
