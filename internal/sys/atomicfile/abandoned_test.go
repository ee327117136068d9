package atomicfile

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAWriteRemovesAbandonedFilesAndSparesLiveOnes(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{".emterp-0.tmp", ".emterp-3.tmp", ".mine.tmp"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("half"), 0o600))
	}
	require.NoError(t, Write(filepath.Join(dir, "outer"), 0o600, func(w io.Writer) error {
		require.NoError(t, WriteFile(filepath.Join(dir, "inner"), []byte("inner"), 0o600))
		_, err := io.WriteString(w, "outer")
		return err
	}))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	found := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		found[entry.Name()] = string(data)
	}
	require.Equal(t, map[string]string{".mine.tmp": "half", "inner": "inner", "outer": "outer"}, found)
}
