// Package sdlpeer runs a test's C program on emterp's SDL libraries and on the system's, in a folder of files.
package sdlpeer

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// Folder writes files into a new folder.
func Folder(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

// Native returns the lines that a program prints when it is built with a library of the system, such as SDL2_ttf.
func Native(t *testing.T, source, library, dir string, args ...string) []string {
	flags, err := exec.Command(testkit.Tool(t, "pkg-config"), "--cflags", "--libs", library).Output()
	if err != nil {
		testkit.Missing(t, library)
	}
	program := filepath.Join(t.TempDir(), "program")
	testkit.Run(t, "clang", append([]string{source, "-o", program}, strings.Fields(string(flags))...)...)
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	require.NoError(t, err, "%.200s", out)
	return lines(out)
}

// Guest returns the lines that a program prints on emterp, and how often it was suspended.
// Each time it goes on in a new instance, from a snapshot.
func Guest(t *testing.T, source, dir string, args ...string) (printed []string, snapshots int) {
	testkit.Tool(t, "clang")
	program, err := emterp.CompileFiles(t.Context(), nil, source)
	require.NoError(t, err)
	defer func() { assert.NoError(t, program.Close()) }()
	var out bytes.Buffer
	config := emterp.Config{
		Args: append([]string{"program"}, args...), Stdout: &out, Stderr: &out, VirtualTime: true, Strict: true,
		Mounts: []emterp.Mount{{Path: "/files", Dir: dir}}, Cwd: "/files", MaxMemory: 64 << 20,
	}
	instance, err := program.Instantiate(config)
	require.NoError(t, err)
	for ; ; snapshots++ {
		done, err := instance.Resume(t.Context())
		require.NoError(t, err, "%s", out.Bytes()[max(out.Len()-500, 0):])
		if done {
			require.NoError(t, instance.Close())
			return lines(out.Bytes()), snapshots
		}
		var snapshot bytes.Buffer
		require.NoError(t, instance.Save(&snapshot))
		require.NoError(t, instance.Close())
		instance, err = program.Restore(&snapshot, config)
		require.NoError(t, err)
	}
}

func lines(out []byte) []string { return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n") }
