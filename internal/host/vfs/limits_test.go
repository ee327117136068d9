package vfs

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// withSparseFiles mounts a folder at /host, whose files have these sizes.
func withSparseFiles(t *testing.T, sizes map[string]int64) *FS {
	dir := t.TempDir()
	for name, size := range sizes {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		require.NoError(t, os.Truncate(filepath.Join(dir, name), size))
	}
	f := New(func() int64 { return 0 }, 1<<20, nil)
	require.NoError(t, f.MountDir("/host", dir, false))
	t.Cleanup(func() { assert.NoError(t, f.Close()) })
	return f
}

func TestAFileOfOverAGibibyteIsNotReadWhole(t *testing.T) {
	if testkit.RanCapped(t, 64<<20) {
		return
	}
	root := withSparseFiles(t, map[string]int64{"large": 1<<30 + 1}).Root()
	defer root.Close()
	_, errno := root.ReadFile("host/large")
	assert.Equal(t, EFBIG, errno)
}

func TestSavingReads256MebibytesOfHostFiles(t *testing.T) {
	if testkit.RanCapped(t, 64<<20) {
		return
	}
	f := withSparseFiles(t, map[string]int64{"first": 255 << 20, "second": 1<<20 + 1, "third": 1 << 20})
	for _, name := range []string{"first", "second", "third"} {
		f.noteWritten("/host/" + name)
	}
	assert.EqualValues(t, 256<<20, f.SaveHost(new(record.Writer), nil, false))
	assert.Equal(t, sampled, f.writtenOnHost["/host/second"].method)
	assert.Equal(t, hashed, f.writtenOnHost["/host/third"].method)
}

func TestOnlySoManyWrittenFilesAreRemembered(t *testing.T) {
	if testkit.RanCapped(t, 64<<20) {
		return
	}
	f := withSparseFiles(t, nil)
	for i := range 65_537 {
		f.noteWritten(fmt.Sprint("/host/", i))
	}
	assert.Equal(t, 65_536, len(f.writtenOnHost))
}
