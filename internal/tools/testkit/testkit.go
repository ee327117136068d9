// Package testkit holds what the tests of several packages share.
package testkit

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/wasm"
)

// Missing skips a test that lacks something. In CI it fails instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	message := what + " is missing: see Testing in the README"
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}

// SpecFiles returns the WebAssembly core tests in the folder that EMTERP_SPEC_DIR names, which the test needs.
func SpecFiles(t testing.TB) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(os.Getenv("EMTERP_SPEC_DIR"), "*.wast"))
	if len(files) == 0 {
		Missing(t, "the WebAssembly core test suite (EMTERP_SPEC_DIR)")
	}
	return files
}

// ProposalFiles returns the tests of a proposal, from the folder spec-proposals beside that of SpecFiles.
func ProposalFiles(t testing.TB, proposal string) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(os.Getenv("EMTERP_SPEC_DIR"), "..", "spec-proposals", proposal, "*.wast"))
	if len(files) == 0 {
		Missing(t, "the test suite of the proposal "+proposal+" (spec-proposals beside EMTERP_SPEC_DIR)")
	}
	return files
}

// PackageDir returns a folder of the Debian package pkg, which the test needs.
func PackageDir(t testing.TB, pkg, dir string) string {
	t.Helper()
	if _, err := os.Stat(dir); err != nil {
		Missing(t, pkg)
	}
	return dir
}

// Duktape returns the path of a C program that runs its argument as JavaScript, and the flags that build it.
func Duktape(t testing.TB) (path string, flags []string) {
	t.Helper()
	return Path("testdata", "duktape.c"), []string{"-I" + PackageDir(t, "duktape-dev", "/usr/share/duktape")}
}

// Tool returns the path of a program that the test needs.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	// Debian 12 has older ones of these.
	switch name {
	case "wasm-opt":
		atLeast(t, path, "wasm-opt version %d", 121)
	case "node":
		atLeast(t, path, "v%d", 20)
	case "wast2json":
		recentWabt(t, path)
	}
	return path
}

var usesExceptions = regexp.MustCompile(`\b(throw|try)\b`)

// NeedsOf asks for what a source needs beyond a compiler. C++ with exceptions needs the sources of libc++, which come with zig.
func NeedsOf(t testing.TB, source string) {
	t.Helper()
	if filepath.Ext(source) != ".cpp" {
		return
	}
	text, err := os.ReadFile(source)
	require.NoError(t, err)
	if usesExceptions.Match(text) {
		Tool(t, "zig")
	}
}

// RunsLLVM reports whether this system is one for the LLVM back end, which must then have a compiler.
func RunsLLVM(t testing.TB) bool {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return false
	}
	Tool(t, "clang")
	return true
}

func recentWabt(t testing.TB, path string) {
	t.Helper()
	atLeast(t, path, "1.0.%d", 39)
}

func atLeast(t testing.TB, path, banner string, oldest int) {
	t.Helper()
	version := 0
	printed, _ := exec.Command(path, "--version").Output()
	if _, _ = fmt.Sscanf(string(printed), banner, &version); version < oldest {
		Missing(t, fmt.Sprintf("a recent %s (%s or later)", filepath.Base(path), fmt.Sprintf(banner, oldest)))
	}
}

// Run runs a tool that must succeed, and returns its standard output.
func Run(t testing.TB, name string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(Tool(t, name), args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s %v\n%s", name, args, &stderr)
	return out
}

// Sweep returns sample, or full where EMTERP_SWEEP is set.
func Sweep(sample, full int) int {
	if os.Getenv("EMTERP_SWEEP") != "" {
		return full
	}
	return sample
}

// Path returns the absolute path of a file named from the repository's root.
func Path(elements ...string) string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(self), "..", "..", ".."}, elements...)...)
}

// File writes a file into a new temporary folder and returns its path.
func File(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Wat assembles a module from the text format, with its names.
func Wat(t testing.TB, text string) []byte {
	t.Helper()
	if strings.Contains(text, "exnref") || strings.Contains(text, "try_table") {
		recentWabt(t, Tool(t, "wat2wasm"))
	}
	return Run(t, "wat2wasm", "--debug-names", "--enable-exceptions", "--enable-tail-call", "--enable-extended-const", "--enable-threads", "--output=-", File(t, "module.wat", text))
}

// Module assembles and validates a module.
func Module(t testing.TB, text string) *wasm.Module {
	t.Helper()
	m, err := wasm.Parse(Wat(t, text))
	require.NoError(t, err)
	return m
}
