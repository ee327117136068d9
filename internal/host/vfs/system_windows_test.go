package vfs

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

func TestWindowsErrorsKeepTheirMeaning(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "file"), nil, 0o600))
	require.Equal(t, ENOTEMPTY, ErrnoOf(os.Remove(dir)))
	require.Equal(t, EEXIST, ErrnoOf(os.Mkdir(dir, 0o700)))
	require.Equal(t, ENOSPC, ErrnoOf(windows.ERROR_DISK_FULL))
	require.Equal(t, syscall.ENOSPC, ENOSPC.Err())
}
