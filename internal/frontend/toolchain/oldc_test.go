package toolchain

import (
	"bytes"
	"debug/dwarf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

// oldProgram returns the paths of a program in testdata/oldc, whose output is "ok" if all its checks hold.
func oldProgram(t *testing.T, name string) []string {
	paths, err := filepath.Glob(filepath.Join("testdata", "oldc", name+"*.c"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

func buildFiles(t *testing.T, tc *Toolchain, paths []string, flags ...string) []byte {
	t.Helper()
	var messages bytes.Buffer
	module, err := tc.Build(t.Context(), Job{Inputs: paths, Flags: flags, Stderr: &messages})
	require.NoError(t, err, "%s", &messages)
	require.NotContains(t, messages.String(), "signature mismatch")
	return module
}

func TestOldCRunsAsItDoesNatively(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		for _, name := range []string{"common", "calls", "casts", "pointers", "handed", "clash"} {
			for _, level := range []string{"-O0", "-O2"} {
				module := buildFiles(t, tc, oldProgram(t, name), level, "-fcommon")
				assert.Equal(t, "ok\n", output(t, module), name+level)
				_, exports, _ := shape(t, module)
				assert.ElementsMatch(t, []string{"memory", "_start"}, exports)
			}
		}
	})
}

func TestOldCBuildsInSteps(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		run := func(tool string, args ...string) {
			var messages bytes.Buffer
			require.NoError(t, tc.Driver(t.Context(), tool, args, nil, &messages, &messages), "%s", &messages)
		}
		for _, name := range []string{"common", "calls", "casts", "clash"} {
			dir := t.TempDir()
			var objects []string
			for _, path := range oldProgram(t, name) {
				objects = append(objects, filepath.Join(dir, stem(path)+".o"))
				run("cc", "-w", "-fcommon", "-c", path, "-o", objects[len(objects)-1])
			}
			archive, program := filepath.Join(dir, "rest.a"), filepath.Join(dir, "program")
			run("ar", append([]string{"rc", archive}, objects[1:]...)...)
			run("cc", objects[0], archive, "-o", program)
			module, err := os.ReadFile(program)
			require.NoError(t, err)
			assert.Equal(t, "ok\n", output(t, module), name)
		}
	})
}

func TestOldCIsStillRefusedOnRequest(t *testing.T) {
	tc := installed(t, "clang-19")
	_, err := tc.Build(t.Context(), Job{Inputs: oldProgram(t, "common"), Flags: []string{"-fcommon", "-fno-common"}})
	require.ErrorContains(t, err, "duplicate symbol: counter")
	for _, flag := range []string{"-Werror", "-Werror=implicit-function-declaration"} {
		_, err = tc.Build(t.Context(), Job{Inputs: oldProgram(t, "calls")[:1], Flags: []string{flag}})
		require.ErrorContains(t, err, "error: call to undeclared function 'greet'")
	}
}

func TestCastsAddOnlyTheCallsThatTheyAllow(t *testing.T) {
	const program = `
		static void one(int a) {}
		static void three(int a, int b, int c) {}
		static void two(int a, int b) {}
		void (*volatile ones)(int) = one, (*volatile threes)(int, int, int) = three, (*volatile twos)(int, int) = %s;
		int main() { ones(1); twos(1, 2); threes(1, 2, 3); }`
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		adapters := func(pointer string, flags ...string) []string {
			module := buildText(t, tc, fmt.Sprintf(program, pointer), append(flags, "-w")...)
			m, err := wasm.Parse(module)
			require.NoError(t, err)
			var names []string
			for _, fn := range slices.Concat(callgraph.TableMembers(m)[1:]...) {
				if name := m.FuncName(fn); strings.Contains(name, ".as_") {
					names = append(names, name)
				}
			}
			return names
		}
		assert.Empty(t, adapters("two"))
		assert.Equal(t, []string{"one.as_vii"}, adapters("(void (*)(int, int))one"))
		assert.Empty(t, adapters("(void *)one"))
		assert.Contains(t, adapters("(void *)one", "-sEMULATE_FUNCTION_POINTER_CASTS"), "one.as_vii")
	})
}

// The count of functions precedes all code, and takes a second byte from 128 on.
func TestAdaptersMoveNoCode(t *testing.T) {
	text := "int (*volatile calls[])() = {"
	for i := range 70 {
		text = fmt.Sprintf("static void f%d(void) {}\n%s(int (*)())f%[1]d, ", i, text)
	}
	m, err := wasm.Parse(buildText(t, installed(t, "clang"), text+"};\nint main(void) { return calls[3](1); }", "-g", "-O0"))
	require.NoError(t, err)
	starts := map[string]uint32{}
	for _, f := range m.Funcs {
		starts[f.Name] = f.Offset
	}
	require.Contains(t, starts, "__emterp_spare_0")
	data, err := dwarf.New(m.Custom(".debug_abbrev"), nil, nil, m.Custom(".debug_info"), nil, nil, nil, m.Custom(".debug_str"))
	require.NoError(t, err)
	for r := data.Reader(); ; {
		entry, err := r.Next()
		require.NoError(t, err)
		require.NotNil(t, entry)
		if entry.Val(dwarf.AttrName) == "f69" {
			assert.EqualValues(t, starts["f69"]-1, entry.Val(dwarf.AttrLowpc), "one byte counts its locals")
			return
		}
	}
}

func TestShapesOfCTypes(t *testing.T) {
	for text, want := range map[string]callShape{
		"void (*)(void)":                          {0, 0},
		"int ()":                                  {anyCount, 1},
		"void *(*const)(int, ...)":                {2, 1},
		"void (char *, int (*)(int, int))":        {2, 0},
		"void (*(*)(int))(int, int)":              {1, 1},
		"struct node *(*)(struct node *)":         {1, 1},
		"struct (unnamed at a.c:1:1) *(*)(int)":   {1, 1},
		"struct pair (*)(int)":                    anyShape,
		"void (*)(int) __attribute__((noreturn))": {1, 0},
	} {
		assert.Equal(t, want, shapeOfCType(text), text)
	}
}
