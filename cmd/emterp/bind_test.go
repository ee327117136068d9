//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// bindingsProject copies the guests, with the tests that use their bindings, to a folder of its own.
func bindingsProject(t *testing.T) (dir string, run func(name string, args ...string) string) {
	testkit.Tool(t, "clang")
	testkit.Tool(t, "zig") // for exceptions
	dir = t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/bind")))
	return dir, func(name string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
}

func TestBindingsForGo(t *testing.T) {
	t.Parallel()
	dir, run := bindingsProject(t)
	for _, name := range []string{"go.mod", "go.sum"} {
		run("cp", testkit.Path(name), dir)
	}
	const module = "github.com/emterp/emterp"
	run("go", "mod", "edit", "-module=bindings", "-require="+module+"@v0.0.0", "-replace="+module+"="+testkit.Path())
	run("go", "generate", "./...")
	assert.Empty(t, run("gofmt", "-l", "."))
	engines := "ENGINES=vm wazero"
	if testkit.RunsLLVM(t) {
		engines += " llvm"
	}
	run("env", engines, "go", "test", "-vet=all", "./...")

	elsewhere, runElsewhere := bindingsProject(t)
	runElsewhere("emterp", "bind", "--lang", "go", "guest/shapes.cpp", "-o", "shapes/shapes.go")
	runElsewhere("emterp", "bind", "--lang", "go", "--owned", "shout", "guest/library.c", "-o", "library/library.go")
	// shapes.emt is not among them, because clang lays out the code for exceptions differently from run to run.
	for _, name := range []string{"shapes/shapes.go", "library/library.go", "library/library.emt"} {
		run("cmp", name, filepath.Join(elsewhere, name))
	}
}

func TestBindingsForTypeScript(t *testing.T) {
	t.Parallel()
	node, tsc := testkit.Tool(t, "node"), testkit.Tool(t, testkit.Path("node_modules", ".bin", "tsc"))
	_, run := bindingsProject(t)
	run("emterp", "bind", "--lang", "ts", "--owned", "shout", "guest/library.c", "-o", "web/library.mjs")
	run("emterp", "bind", "--lang", "ts", "guest/shapes.cpp", "-o", "web/shapes.mjs")
	run("emterp", "bind", "--lang", "ts", "guest/journey.cpp", "-o", "web/journey.mjs")
	assert.Equal(t, "all is well\n", run(node, "--disallow-code-generation-from-strings", "web/check.mjs"))
	run(tsc, "--noEmit", "--strict", "--allowJs", "--checkJs", "--target", "es2023", "--module", "nodenext", "web/check.mjs")
}
