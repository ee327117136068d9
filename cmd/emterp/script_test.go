package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// TestMain puts this binary on PATH as emterp.
func TestMain(m *testing.M) { testscript.Main(ownData{m}, map[string]func(){"emterp": main}) }

// ownData runs the tests with a data folder that is not the user's.
type ownData struct{ *testing.M }

func (m ownData) Run() int {
	dir, err := os.MkdirTemp("", "emterp-data-")
	if err == nil {
		defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
		err = os.Setenv("XDG_DATA_HOME", dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.M.Run()
}

// scriptParams runs scripts with the shared cases in $CASES, a command "status N ARG..." that runs emterp,
// and a command "needs TOOL" that skips the rest of a script where the tool is missing.
func scriptParams(t *testing.T) testscript.Params {
	for _, tool := range []string{"clang", "wat2wasm", "make"} {
		testkit.Tool(t, tool)
	}
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	return testscript.Params{
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values["test"] = env.T()
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("XDG_DATA_HOME", filepath.Join(env.WorkDir, ".data"))
			env.Setenv("EMTERP_CACHE", filepath.Join(cache, "emterp"))
			env.Setenv("CASES", testkit.Path("testdata", "cases"))
			env.Setenv("EXAMPLES", testkit.Path("examples"))
			env.Setenv("FORMATS", testkit.Path("testdata", "formats"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"needs": func(ts *testscript.TestScript, _ bool, args []string) {
				testkit.Tool(ts.Value("test").(testing.TB), args[0])
			},
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				err, got := ts.Exec("emterp", args[1:]...), 0
				if exit, exited := errors.AsType[*exec.ExitError](err); exited {
					got = exit.ExitCode()
				} else {
					ts.Check(err)
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
			// truncate FILE N keeps all but the last N bytes; flip FILE N changes the Nth from the end.
			"truncate": edit(func(data []byte, n int) []byte { return data[:len(data)-n] }),
			"flip": edit(func(data []byte, n int) []byte {
				data[len(data)-n] ^= 1
				return data
			}),
		},
	}
}

func edit(change func(data []byte, n int) []byte) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		var n int
		_, err := fmt.Sscan(args[1], &n)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), change([]byte(ts.ReadFile(args[0])), n), 0o644))
	}
}

func TestScripts(t *testing.T) {
	params := scriptParams(t)
	params.Dir = filepath.Join("testdata", "script")
	testscript.Run(t, params)
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range newRoot().Commands() {
		require.Contains(t, cmd.Example, "emterp "+cmd.Name())
	}
}

// Otherwise a script passes here, and fails where Node is old or missing.
func TestScriptsAskForNodeBeforeUsingIt(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "script", "*.txtar"))
	require.NoError(t, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		before, _, usesNode := strings.Cut(string(text), "exec node ")
		require.True(t, !usesNode || strings.Contains(before, "needs node\n"), "%s lacks the line: needs node", path)
	}
}
