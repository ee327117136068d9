package emterp_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func languageSource(name string) string { return testkit.Path("emterp", "testdata", "languages", name) }

// printsAcrossSnapshots runs a program to its end, and again through a snapshot at every suspension.
func printsAcrossSnapshots(t *testing.T, want string, args, flags []string, inputs ...string) {
	p, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{CFlags: flags, Log: os.Stderr}, inputs...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	var output strings.Builder
	config := emterp.Config{Args: args, Stdout: &output, VirtualTime: true, Strict: true}
	note := func(err error) {
		if exit, ok := errors.AsType[*emterp.ExitError](err); ok {
			fmt.Fprintf(&output, "[exit %d]", exit.Code)
		} else {
			require.NoError(t, err)
		}
	}
	note(kept(t)(p.Instantiate(config)).Run(t.Context()))
	assert.Equal(t, want, output.String())

	output.Reset()
	in := kept(t)(p.Instantiate(config))
	for hops := 0; ; hops++ {
		done, err := in.Resume(t.Context())
		if note(err); done || err != nil {
			assert.Greater(t, hops, 1)
			break
		}
		in = kept(t)(p.Restore(snapshotOf(t, in), config))
	}
	assert.Equal(t, want, output.String())
}

func TestDuktapeThrowsAcrossSleeps(t *testing.T) {
	path, flags := testkit.Duktape(t)
	testkit.Tool(t, "clang")
	script := `
		try { [1, 2].forEach(function (n) { sleep(5); if (n == 2) throw new RangeError("two"); }); }
		catch (e) { sleep(5); print(e); }
		finally { print("finally"); }
		try { JSON.parse("{"); } catch (e) { print(e.name); }
		(function () { sleep(5); throw "last"; })();`
	printsAcrossSnapshots(t, "RangeError: two\nfinally\nSyntaxError\nuncaught last\n[exit 1]", []string{"js", script},
		append(flags, "-O1", "-DBLOCKING"), path)
}

func TestGoGoroutinesAndTimers(t *testing.T) {
	t.Setenv("GOOS", "wasip1")
	t.Setenv("GOARCH", "wasm")
	module := filepath.Join(t.TempDir(), "timers.wasm")
	testkit.Run(t, "go", "build", "-o", module, languageSource("timers/main.go"))
	printsAcrossSnapshots(t, "woke after 1\nwoke after 2\nwoke after 3\ngave up after 5h0m0s\n", []string{"timers"}, nil, module)
}

func TestEmccOutput(t *testing.T) {
	run := func(wat string) error {
		p, err := emterp.CompileFiles(t.Context(), nil, testkit.File(t, "emcc.wasm", string(testkit.Wat(t, "(module "+wat+")"))))
		require.NoError(t, err)
		defer func() { assert.NoError(t, p.Close()) }()
		in, err := p.Instantiate(emterp.Config{})
		if err != nil {
			return err
		}
		defer func() { assert.NoError(t, in.Close()) }()
		return in.Run(t.Context())
	}
	assert.NoError(t, run(`(import "env" "emscripten_notify_memory_growth" (func $grown (param i32)))
	  (func (export "_start") (call $grown (i32.const 0)))`))
	for wat, want := range map[string]string{
		`(import "env" "exit" (func)) (func (export "__wasm_call_ctors") (export "_emscripten_stack_restore"))`: "-sSTANDALONE_WASM",
		`(func (export "__wasm_call_ctors") (export "stackRestore"))`:                                           "-sSTANDALONE_WASM",
		`(import "a" "a" (func)) (func (export "b"))`:                                                           "-sSTANDALONE_WASM",
		`(import "env" "__syscall_rmdir" (func)) (func (export "_start"))`:                                      "Emscripten's JavaScript",
		`(import "env" "lookup" (func)) (func (export "_start"))`:                                               "build it for WASI",
	} {
		assert.ErrorContains(t, run(wat), want, wat)
	}
}

func TestZigProgram(t *testing.T) {
	module := filepath.Join(t.TempDir(), "squares.wasm")
	testkit.Run(t, "zig", "build-exe", "-target", "wasm32-wasi", "-OReleaseSmall", "-femit-bin="+module, languageSource("squares.zig"))
	printsAcrossSnapshots(t, "Bottom { 16, 9, 4, 1 }\n", nil, nil, module)
}

func TestDEventLoopBlocksBeforeItsResult(t *testing.T) {
	testkit.Tool(t, "clang")
	object := filepath.Join(t.TempDir(), "events.o")
	testkit.Run(t, "ldc2", "-mtriple=wasm32-unknown-wasi", "-betterC", "-O", "-c", "-of="+object, languageSource("events.d"))
	printsAcrossSnapshots(t, "add\nscale\nresult 42\n", nil, nil, object)
}
