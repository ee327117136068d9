package browser_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// compileModule writes an ES module as emterp compile does, and returns the program for emterp's own host.
func compileModule(t *testing.T, options *emterp.CompileOptions, output string, sources ...string) *emterp.Program {
	testkit.Tool(t, "clang")
	program, err := emterp.CompileFiles(t.Context(), options, sources...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, program.Close()) })
	input := &browser.Program{Module: program.Source(), Name: "program", Suspends: program.Suspends}
	for _, files := range options.Preload {
		spec, err := bundle.ParseSpec(files)
		require.NoError(t, err)
		plan, err := bundle.Scan([]bundle.Spec{spec})
		require.NoError(t, err)
		var data bytes.Buffer
		_, err = plan.WriteTo(&data)
		require.NoError(t, err)
		packed, err := bundle.Open(data.Bytes(), files)
		require.NoError(t, err)
		input.Bundles = append(input.Bundles, packed)
	}
	files, err := browser.Build(input, filepath.Base(output))
	require.NoError(t, err)
	require.NoError(t, files.Write(filepath.Dir(output)))
	return program
}

// runScript runs a module on Node in a folder, and returns what it prints.
func runScript(t *testing.T, dir, script string, flags ...string) string {
	cmd := exec.CommandContext(t.Context(), testkit.Tool(t, "node"), append(flags, "--input-type=module", "-e", script)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestJavaScriptInC(t *testing.T) {
	want, err := os.ReadFile("testdata/module/scripts.out")
	require.NoError(t, err)
	asCXX := testkit.File(t, "scripts.cpp", `#include "`+filepath.ToSlash(testkit.Path("internal/browser/testdata/module/scripts.c"))+`"`)
	for _, c := range []struct {
		name, compiler, source string
		flags                  []string
	}{
		{"C89", "clang-14", "testdata/module/scripts.c", []string{"-std=c89", "-O0", "-g"}},
		{"C on clang 19", "clang-19", "testdata/module/scripts.c", []string{"-std=c17"}},
		{"C++", "clang-14", asCXX, nil},
		{"C++ on clang 19", "clang-19", asCXX, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("EMTERP_CC", testkit.Tool(t, c.compiler))
			t.Setenv("EMTERP_LIBCXX", "none")
			dir, options := t.TempDir(), &emterp.CompileOptions{CFlags: append(c.flags, "-Wall", "-Wextra", "-Werror")}
			program := compileModule(t, options, filepath.Join(dir, "scripts.mjs"), c.source, "testdata/module/scripts_other.c")
			script := `import load from "./scripts.mjs";
				process.exitCode = await (await load({ stdout: (text) => process.stdout.write(text) })).run();`
			assert.Equal(t, string(want), runScript(t, dir, script, "--disallow-code-generation-from-strings"))
			_, err := program.Instantiate(emterp.Config{})
			assert.ErrorContains(t, err, "run only in a browser")
		})
	}
}

func TestDownloadsOnNode(t *testing.T) {
	module := filepath.Join(t.TempDir(), "commands.mjs")
	compileModule(t, &emterp.CompileOptions{}, module, "testdata/files/commands.c")
	t.Setenv("MODULE", module)
	testkit.Run(t, "node", "--test", "testdata/files/network.test.mjs")
}

func TestFilesOnNodeHoldAGibibyte(t *testing.T) {
	module := filepath.Join(t.TempDir(), "limits.mjs")
	compileModule(t, &emterp.CompileOptions{}, module, "testdata/files/limits.c")
	const script = `const { default: load } = await import(process.argv[1]); await (await load()).run();`
	printed := testkit.Run(t, "node", "--max-old-space-size=256", "--input-type=module", "-e", script, module)
	assert.Equal(t, "within limits\n", string(printed))
}

func TestOlderNodeIsToldWhichItNeeds(t *testing.T) {
	dir := t.TempDir()
	compileModule(t, &emterp.CompileOptions{}, filepath.Join(dir, "empty.mjs"), testkit.File(t, "empty.c", "int main(void) {}"))
	assert.Equal(t, "Node must be 20.16 or later\n", runScript(t, dir, `import load from "./empty.mjs";
		delete process.getBuiltinModule;
		await load().catch((error) => console.log(error.message));`))
}

func TestSleepWithoutDataCopiesLittle(t *testing.T) {
	dir := t.TempDir()
	compileModule(t, &emterp.CompileOptions{}, filepath.Join(dir, "nap.mjs"), testkit.File(t, "nap.c", `#include <emscripten.h>
		static int naps;
		EMSCRIPTEN_KEEPALIVE int nap(void) { emscripten_sleep(1); return ++naps; }`))
	assert.Equal(t, "1 2 0\n", runScript(t, dir, `import load from "./nap.mjs";
		const { exports } = await load(), { slice } = Uint8Array.prototype;
		let largeCopies = 0;
		Uint8Array.prototype.slice = function (...range) {
			const copy = slice.apply(this, range);
			if (copy.length > 65536) largeCopies++;
			return copy;
		};
		console.log([await exports.nap(), await exports.nap(), largeCopies].join(" "));`))
}

func TestLibrary(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/module")))
	for _, name := range []string{"library", "other"} {
		compileModule(t, &emterp.CompileOptions{}, filepath.Join(dir, name+".mjs"), filepath.Join("testdata/module", name+".c"))
	}
	t.Run("on Node", func(t *testing.T) {
		out, err := exec.CommandContext(t.Context(), testkit.Tool(t, "node"), "--test", filepath.Join(dir, "library.test.mjs")).CombinedOutput()
		assert.NoError(t, err, "%s", out)
	})
	t.Run("types", func(t *testing.T) {
		tsc := testkit.Path("node_modules/typescript/bin/tsc")
		if _, err := os.Stat(tsc); err != nil {
			testkit.Missing(t, "the npm package typescript")
		}
		cmd := exec.CommandContext(t.Context(), testkit.Tool(t, "node"), tsc,
			"--noEmit", "--strict", "--skipDefaultLibCheck", "--target", "es2022", "--module", "nodenext", "user.mts")
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		assert.NoError(t, err, "%s", out)
	})
	t.Run("through a bundler", func(t *testing.T) {
		bundled := t.TempDir()
		result := esbuild.Build(esbuild.BuildOptions{
			EntryPoints: []string{filepath.Join(dir, "library.mjs")}, Outfile: filepath.Join(bundled, "app.mjs"),
			Bundle: true, Format: esbuild.FormatESModule, MinifyIdentifiers: true, Write: true,
		})
		require.Empty(t, append(result.Errors, result.Warnings...))
		// Other bundlers copy the files that are named in this way. esbuild leaves that to its user.
		for _, match := range regexp.MustCompile(`new URL\("(\./[^"]+)", import\.meta\.url\)`).FindAllSubmatch(result.OutputFiles[0].Contents, -1) {
			require.NoError(t, os.Link(filepath.Join(dir, string(match[1])), filepath.Join(bundled, string(match[1]))))
		}
		assert.Equal(t, "9n\n", runScript(t, bundled, `import load from "./app.mjs"; console.log(await (await load()).exports.square(3n));`))
	})
}
