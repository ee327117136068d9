package wasi

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/storage"
	"github.com/emterp/emterp/internal/host/vfs"
)

func (g *guest) written() (paths []string) {
	for file := range g.WrittenFiles {
		paths = append(paths, file.Path)
	}
	return paths
}

func requireHolds(t *testing.T, dir, name, want string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	require.Equal(t, want, string(data))
}

func TestWrittenFiles(t *testing.T) {
	g := newGuest(t, Config{
		Bundles: []*bundle.Bundle{pack(t, "d/read", "1", "d/changed", "2", "d/removed", "3")},
		Dirs:    []Dir{{Host: t.TempDir(), Guest: "/mnt/out"}},
	})
	g.readFile("d/read")
	g.must("path_unlink_file", root, "d/removed")
	for _, name := range []string{"d/changed", "new/made", "tmp/scratch", "mnt/out/hosted", "mnt/beside", "prefs/unstored"} {
		require.NoError(t, g.WriteFile(name, []byte("x")))
	}
	g.hop()
	require.Equal(t, []string{"/d/changed", "/mnt/beside", "/new", "/new/made", "/prefs", "/prefs/unstored"}, g.written())
}

func TestPrefsAreStoredAsEachChangeEnds(t *testing.T) {
	dir := folder(t, "prefs/app/save", "old")
	g := newGuest(t, Config{Storage: storage.New(dir)})
	require.Equal(t, "old", g.readFile("prefs/app/save"))
	fd := g.open("prefs/app/save", openTruncate, readWrite)
	require.Equal(t, vfs.OK, g.write(fd, "new"))
	g.must("fd_close", g.open("tmp/other", openCreate, readWrite))
	requireHolds(t, dir, "prefs/app/save", "old")
	g.must("fd_close", fd)
	requireHolds(t, dir, "prefs/app/save", "new")

	g.must("path_rename", root, "prefs/app", root, "prefs/game")
	requireHolds(t, dir, "prefs/game/save", "new")
	require.NoDirExists(t, filepath.Join(dir, "prefs/app"))
	g.must("path_unlink_file", root, "prefs/game/save")
	require.NoFileExists(t, filepath.Join(dir, "prefs/game/save"))

	fd = g.open("prefs/log", openCreate, readWrite)
	require.Equal(t, vfs.OK, g.write(fd, "one"))
	g.hop()
	requireHolds(t, dir, "prefs/log", "one")
	require.Equal(t, vfs.OK, g.write(fd, "two"))
	require.Empty(t, g.written())
	requireHolds(t, dir, "prefs/log", "onetwo")
}

func TestPrefsThatCannotBeStoredAreNotLost(t *testing.T) {
	var warnings []error
	g := newGuest(t, Config{Storage: storage.New(filepath.Join(folder(t, "file", ""), "file")), Warn: func(err error) { warnings = append(warnings, err) }})
	require.NoError(t, g.WriteFile("prefs/save", []byte("x")))
	require.True(t, slices.Contains(g.written(), "/prefs/save"))
	require.NoError(t, g.Close())
	require.Contains(t, fmt.Sprint(warnings), "storing /prefs")
	require.Len(t, warnings, 1)
}

func TestAFailedRestoreLeavesPrefsAlone(t *testing.T) {
	saved := newGuest(t, Config{})
	require.NoError(t, saved.WriteFile("prefs/other", nil))
	dir := folder(t, "prefs/save", "kept")
	g := newGuest(t, Config{Storage: storage.New(dir)})
	require.Error(t, g.Restore(append(saved.save(), 0)))
	require.NoError(t, g.Close())
	requireHolds(t, dir, "prefs/save", "kept")
}

func TestAFailedLazyReadIsExplained(t *testing.T) {
	var warning error
	source := filepath.Join(folder(t, "source", "first"), "source")
	g := newGuest(t, Config{LazyFiles: []bundle.Spec{{Source: source, Path: "/far"}}, Warn: func(err error) { warning = err }})
	require.NoError(t, os.WriteFile(source, []byte("the second"), 0o600))
	require.Equal(t, vfs.EIO, g.call("fd_read", g.open("far", 0, rightRead), g.vectors(5), 2, resultAt))
	require.ErrorContains(t, warning, "reading the lazy file /far: the file changed")
}
