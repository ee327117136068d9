//go:build unix

package buildenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestCMakeFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("old", 0o700))
	require.NoError(t, os.WriteFile("old/CMakeCache.txt", []byte("CMAKE_TOOLCHAIN_FILE:FILEPATH=/old/.emterp/cmake/toolchain.cmake\n"), 0o600))
	for line, want := range map[string]CMakeCall{
		"..":                          {true, ".", ".."},
		"-G Ninja -D A=1 -Bout -Ssrc": {true, "out", "src"},
		"-B out src":                  {true, "out", "src"},
		"src --log-level DEBUG":       {true, ".", "src"},
		"-Hsrc -Bout":                 {true, "out", "src"},
		"-h":                          {},
		"-DA=1 old":                   {true, "old", ""},
		"--build out":                 {},
		"-E make_directory out":       {},
	} {
		got, err := ReadCMakeArgs(strings.Fields(line))
		require.NoError(t, err, line)
		assert.Equal(t, want, got, line)
	}
}

// With echo in emterp's place, a tool shows what it would run.
func TestToolsSurviveOddFolderNames(t *testing.T) {
	testkit.Tool(t, "clang")
	tools, err := toolchain.Find(cache.Default)
	require.NoError(t, err)
	root := filepath.Join(t.TempDir(), `it's a $build`)
	t.Setenv("EMTERP_PREFIX", t.TempDir())
	_, err = Prepare(tools, testkit.Tool(t, "echo"), root, "/first")
	require.NoError(t, err)
	b, err := Prepare(tools, testkit.Tool(t, "echo"), root, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"/first"}, b.Sources, "a later make keeps the folder of configure")

	cmd := exec.Command("sh", "-c", `$CC 'a b'; sh .emterp/launcher`)
	cmd.Dir, cmd.Env = root, b.Environment()
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), " a b\nrun --inherit --inherit-dir="+root+" ")
}

func FuzzCMakeArgs(f *testing.F) {
	f.Add("-S src -B=out -D A=1 -G Ninja --preset")
	f.Add("-Hsrc --toolchain a.cmake")
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(strings.ReplaceAll(line, "/", ""), " ") // so that no other folder is looked at
		if call, err := ReadCMakeArgs(args); err == nil {
			assert.Equal(t, call.Configures, call.Root != "")
		}
	})
}
