package toolchain

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// writeProject returns a new folder, whose main prints the names of its files.
func writeProject(t *testing.T, name string) string {
	top := filepath.Join(t.TempDir(), name)
	write(t, top+"/src/main.c", `#include <emscripten.h>
#include <stdio.h>
#include "near.h"
#include "far.h"
const char *other(void);
int main(void) { printf("%s %s %s %s", __FILE__, near(), far(), other()); }`)
	write(t, top+"/src/near.h", "static const char *near(void) { return __FILE__; }")
	write(t, top+"/include/far.h", "static const char *far(void) { return __FILE__; }")
	write(t, top+"/other.c", "const char *other(void) { return __FILE__; }")
	return top
}

func TestBuildsAreReproducible(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		first, second := writeProject(t, "first"), writeProject(t, "the second")
		for _, flag := range []string{"-O2", "-g"} {
			from := func(dir, include string, inputs ...string) []byte {
				t.Chdir(dir)
				module, err := tc.Build(t.Context(), Job{Inputs: inputs, Flags: []string{flag, "-I", include}})
				require.NoError(t, err)
				return module
			}
			want := from(first, "include", "src/main.c", "other.c")
			assert.Equal(t, "main.c near.h ../include/far.h ../other.c", output(t, want))
			assert.True(t, bytes.Equal(want, from(first, "./include/", "./src//main.c", "./other.c")), flag)
			assert.True(t, bytes.Equal(want, from(second+"/src", "../include", "main.c", "../other.c")), flag)
			assert.True(t, bytes.Equal(want, from(second+"/include", ".", second+"/src/main.c", second+"/other.c")), flag)
			assert.False(t, bytes.Contains(want, []byte("/emterp-")), "a path of the cache or of the scratch folder")
		}
	})
}

func TestSeparateCompilesAreReproducible(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		var modules [][]byte
		for _, name := range []string{"short", "a-much-longer-name"} {
			top := writeProject(t, name)
			cc := func(dir, line string) {
				t.Chdir(filepath.Join(top, dir))
				require.NoError(t, tc.Driver(t.Context(), "cc", strings.Fields(line), nil, nil, nil))
			}
			cc("src", "-gdwarf-4 -I../include -c main.c")
			cc("include", "-gdwarf-5 -c "+top+"/other.c")
			cc(".", "src/main.o include/other.o")
			module, err := os.ReadFile("a.out")
			require.NoError(t, err)
			modules = append(modules, module)
		}
		assert.Equal(t, "main.c near.h ../include/far.h ../other.c", output(t, modules[0]))
		assert.True(t, bytes.Equal(modules[0], modules[1]))
	})
}

func TestAnotherCacheThatGoesDuringTheBuild(t *testing.T) {
	tc := installed(t, "clang")
	t.Chdir(t.TempDir())
	write(t, "main.c", "#include <emscripten.h>\nint main(void) { return 5; }")
	want := build(t, tc, "main.c", "-g")

	t.Setenv("EMTERP_CACHE", "doomed")
	deleting := *tc.c
	deleting.Compiler = append([]string{"sh", "-c", `rm -rf doomed 2>/dev/null; exec "$@"`, "sh"}, tc.c.Compiler...)
	assert.True(t, bytes.Equal(want, build(t, &Toolchain{c: &deleting}, "main.c", "-g")))
}
