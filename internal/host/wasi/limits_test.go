package wasi

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/storage"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestAFileHasOnlySoManyLockedRanges(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	const limit = 4096
	g := newGuest(t, Config{Dirs: []Dir{{Host: t.TempDir(), Guest: "/host"}}})
	fd := g.open("host/file", openCreate, readWrite)
	lockByte := func(at uint64) errno {
		copy(g.c.Memory[dataAt:], le.AppendUint32(le.AppendUint64(le.AppendUint64(nil, at), at+1), uint32(vfs.SharedLock)))
		return g.call("fd_lock", fd, lockTry, dataAt)
	}
	for i := range uint64(limit) {
		require.Equal(t, vfs.OK, lockByte(2*i))
	}
	require.Equal(t, vfs.ENOLCK, lockByte(2*limit))
	require.Equal(t, vfs.OK, lockByte(1), "it joins two ranges")
	require.Equal(t, vfs.OK, lockByte(2*limit))
}

func TestOnePreferenceTooManyIsKeptAsAWrittenFile(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	var warning error
	g := newGuest(t, Config{Storage: storage.New(t.TempDir()), Warn: func(err error) { warning = err }})
	root := g.files().Root()
	defer root.Close()
	require.Equal(t, vfs.OK, root.Mkdir("prefs"))
	for i := range 4095 {
		require.Equal(t, vfs.OK, root.Mkdir(fmt.Sprint("prefs/", i)))
	}
	require.Empty(t, g.written())
	require.NoError(t, warning)
	require.NoError(t, g.WriteFile("prefs/last", nil))
	require.Contains(t, g.written(), "/prefs/last")
	require.ErrorContains(t, warning, "more than 4096 files and folders")
}
