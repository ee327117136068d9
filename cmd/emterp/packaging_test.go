//go:build linux && amd64

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// outside runs a command in a folder that is not the checkout, and returns what it printed.
func outside(t *testing.T, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s %v\n%s", name, args, output)
	return string(output)
}

func caseOutput(t *testing.T, name string) string {
	want, err := os.ReadFile(testkit.Path("testdata", "cases", name+".out"))
	require.NoError(t, err)
	return string(want)
}

func worksAlone(t *testing.T, binary string) {
	testkit.Tool(t, "clang")
	require.Contains(t, outside(t, []string{"PATH="}, binary, "demo"), "\ndone\n")
	require.Equal(t, caseOutput(t, "values"), outside(t, nil, binary, "run", testkit.Path("testdata", "cases", "values.c")))
}

// released runs the release script, and returns the binary in a Linux archive.
func released(t *testing.T, arch string) string {
	dir, name := t.TempDir(), "emterp-v0.0.0-test-linux-"+arch
	outside(t, nil, testkit.Path("scripts", "release"), "v0.0.0-test", dir, "linux/"+arch)
	outside(t, nil, "tar", "-C", dir, "-xf", filepath.Join(dir, name+".tar.gz"))
	require.FileExists(t, filepath.Join(dir, name, "licences", "github.com", "tetratelabs", "wazero", "LICENSE"))
	require.FileExists(t, filepath.Join(dir, name, "examples", "tetris", "tetris.c"))
	return filepath.Join(dir, name, "emterp")
}

func onlyInSweep(t *testing.T) {
	if testkit.Sweep(0, 1) == 0 {
		t.Skip("builds everything again: runs with --sweep")
	}
}

func TestReleaseBuildsForEveryPlatform(t *testing.T) {
	onlyInSweep(t)
	testkit.Tool(t, "zip")
	dir := t.TempDir()
	outside(t, nil, testkit.Path("scripts", "release"), "v0.0.0-test", dir)
	archives, err := filepath.Glob(filepath.Join(dir, "emterp-*"))
	require.NoError(t, err)
	require.Len(t, archives, 6)
	worksAlone(t, released(t, "amd64"))
}

const modulePath = "github.com/emterp/emterp"

// fromLocalGit is the environment in which go fetches emterp from this repository.
func fromLocalGit() []string {
	return []string{
		"GOPRIVATE=" + modulePath, "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + testkit.Path() + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
	}
}

func TestGoInstallFromGit(t *testing.T) {
	onlyInSweep(t)
	bin := t.TempDir()
	outside(t, append(fromLocalGit(), "GOBIN="+bin), "go", "install", modulePath+"/cmd/emterp@HEAD")
	worksAlone(t, filepath.Join(bin, "emterp"))
}

// If this fails to compile, durable/temporal/go.mod must require a later emterp.
func TestGoGetTemporalFromGit(t *testing.T) {
	onlyInSweep(t)
	const temporal = modulePath + "/durable/temporal"
	project := filepath.Dir(testkit.File(t, "go.mod", "module project\n"))
	outside(t, fromLocalGit(), "go", "-C", project, "get", temporal+"@HEAD")
	outside(t, fromLocalGit(), "go", "-C", project, "build", temporal)
}

func TestSnapshotsCrossToArm64(t *testing.T) {
	t.Parallel()
	qemu, binary := testkit.Tool(t, "qemu-aarch64"), released(t, "arm64")
	require.Equal(t, "emterp version v0.0.0-test\n", outside(t, nil, qemu, binary, "--version"))
	program := compiled(t, testkit.Path("testdata", "cases", "values.c"))
	err := exec.Command("emterp", "run", "--snapshot", program+".snap", "--stop-after", "3", program).Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	require.True(t, exited && exit.ExitCode() == statusSaved, err)
	for _, list := range []string{"--strict", "--interpret-all"} {
		require.Equal(t, caseOutput(t, "values"), outside(t, nil, qemu, binary, "resume", list, program, program+".snap"))
	}
}

func TestVMOnArm64(t *testing.T) {
	t.Parallel()
	qemu := testkit.Tool(t, "qemu-aarch64")
	arm64, binary := []string{"GOARCH=arm64"}, filepath.Join(t.TempDir(), "engine.test")
	require.Contains(t, outside(t, arm64, "go", "-C", testkit.Path(), "test", "-exec", qemu, "./vm"), "ok ")
	outside(t, arm64, "go", "-C", testkit.Path(), "test", "-c", "-o", binary, "./internal/engine")
	// The sample is the floating-point tests, where the two processors differ most.
	files, patterns := testkit.SpecFiles(t), []string{"^(f64|conversions|float_exprs|simd_f32x4)$/bytecode"}
	if testkit.Sweep(0, 1) == 1 {
		// Each file has a process, since qemu keeps memory for every address that a guest has ever reserved.
		patterns = nil
		for _, file := range files {
			patterns = append(patterns, "^"+strings.TrimSuffix(filepath.Base(file), ".wast")+"$")
		}
	}
	for _, pattern := range patterns {
		require.Contains(t, outside(t, nil, qemu, binary, "-test.v", "-test.run", "^TestSpec$/"+pattern), "--- PASS: TestSpec/", pattern)
	}
}

func TestToolsInstallsEveryMissingPackage(t *testing.T) {
	bin := t.TempDir()
	for name, script := range map[string]string{
		"dpkg-query": "exit 1",
		"apt-cache":  "echo '  Candidate: 1.0'; seq 100000", // more than a pipe holds
		"apt-get":    `echo "apt-get $*" >&2`,
		"sudo":       `exec "$@"`,
		"micromamba": "",
		"npm":        "",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	}
	env := []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "XDG_CACHE_HOME=" + t.TempDir()}
	printed := outside(t, env, "bash", "-euo", "pipefail", testkit.Path("scripts", "tools.sh"))
	require.Regexp(t, `apt-get install .* clang .* gdb .* sox\b`, printed)
}

func TestCompiledCodeOnArm64(t *testing.T) {
	t.Parallel()
	qemu := testkit.Tool(t, "qemu-aarch64")
	testkit.SpecFiles(t)
	// LLVM has a sample with few instances, since the guard pages of each cost qemu time and memory.
	for _, c := range []struct{ pkg, pattern, passed string }{
		{"internal/tools/robustness", "^TestCrowded/./wazero", "/wazero ("},
		{"internal/backend/llvm", "^TestBackend$/newest/compiled", "--- PASS: TestBackend"},
		{"internal/engine", "^TestSpec$/^(conversions|simd_f32x4_cmp)$/(native|mixed)_on_llvm", "_on_llvm ("},
		{"emterp", "^TestMachineCode(Traps|Yields)|^TestPrecompiledCode", "--- PASS: TestMachineCode"},
	} {
		printed := outside(t, []string{"GOARCH=arm64"}, "go", "-C", testkit.Path(), "test", "-exec", qemu, "-v", "-run", c.pattern, "./"+c.pkg)
		require.Contains(t, printed, c.passed)
	}
}

// Go handles signals in one way with cgo and in another without. The other tests use whichever is the default.
func TestSignalsWithAndWithoutCgo(t *testing.T) {
	t.Parallel()
	if !testkit.RunsLLVM(t) || testkit.Sweep(0, 1) == 0 {
		t.Skip("it builds the tests twice more, so it runs only in a sweep with the LLVM back end")
	}
	for enabled, linker := range map[string]string{"0": "internal", "1": "external"} {
		printed := outside(t, []string{"CGO_ENABLED=" + enabled},
			"go", "-C", testkit.Path(), "test", "-ldflags=-linkmode="+linker, "-v", "-run", "^TestMachineCode", "./emterp")
		require.Contains(t, printed, "--- PASS: TestMachineCode")
	}
}
