package userdata

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/vfs"
)

// sandbox gives the test its own data folder, which it returns, and working directory.
func sandbox(t *testing.T) string {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	t.Chdir(realPath(t.TempDir()))
	return data
}

func write(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// run stands for a program that counts its runs in its storage.
func run(t *testing.T, program string) int {
	s, err := FindStorage([]string{program})
	require.NoError(t, err)
	marks, _ := os.ReadFile(filepath.Join(s.Dir, "runs"))
	write(t, filepath.Join(s.Dir, "runs"), string(marks)+"x")
	require.NoError(t, s.Record())
	return len(marks) + 1
}

func TestStorageFollowsTheProgram(t *testing.T) {
	sandbox(t)
	write(t, "a/game.c", "first")
	assert.Equal(t, 1, run(t, "a/game.c"))
	write(t, "a/game.c", "edited")
	assert.Equal(t, 2, run(t, "./a/game.c"), "an edit")
	require.NoError(t, os.Symlink("a", "link"))
	assert.Equal(t, 3, run(t, "link/game.c"), "a symbolic link")
	require.NoError(t, os.Link("a/game.c", "hard.c"))
	assert.Equal(t, 4, run(t, "hard.c"), "a hard link")
	require.NoError(t, os.Rename("a", "b"))
	assert.Equal(t, 5, run(t, "b/game.c"), "a move")
	require.NoError(t, os.Rename("b", "c"))
	require.NoError(t, os.Symlink("c", "b"))
	assert.Equal(t, 6, run(t, "c/game.c"), "a move that leaves a link")
	require.NoError(t, os.Remove("c/game.c"))
	write(t, "d/renamed.c", "edited")
	assert.Equal(t, 7, run(t, "d/renamed.c"), "a move to another disk")

	write(t, "a/game.c", "another")
	assert.Equal(t, 1, run(t, "a/game.c"), "another program at the old place")
	write(t, "copy/renamed.c", "edited")
	assert.Equal(t, 1, run(t, "copy/renamed.c"), "a copy")
	require.NoError(t, os.Remove("a/game.c"))
	write(t, "e/game.c", "a third")
	assert.Equal(t, 1, run(t, "e/game.c"), "another program with the name of one that is gone")
	assert.Equal(t, 8, run(t, "d/renamed.c"))
}

func TestStorageFollowsAChangedProgramWhoseFolderMoves(t *testing.T) {
	sandbox(t)
	if identityOf(".") == "" {
		t.Skip("the file system keeps no birth times")
	}
	write(t, "a/game.c", "first")
	assert.Equal(t, 1, run(t, "a/game.c"))
	require.NoError(t, os.Rename("a", "b"))
	write(t, "b/game.c", "edited")
	write(t, "b/other.c", "another")
	assert.Equal(t, 1, run(t, "b/other.c"))
	assert.Equal(t, 2, run(t, "b/game.c"))
}

func TestStorageWithoutARecordIsFound(t *testing.T) {
	for _, typed := range []string{"a/game.c", "link/game.c"} {
		data := sandbox(t)
		write(t, "a/game.c", "first")
		require.NoError(t, os.Symlink("a", "link"))
		path, err := filepath.Abs(typed)
		require.NoError(t, err)
		sum := sha256.Sum256([]byte(path))
		write(t, fmt.Sprintf("%s/emterp/storage/game.c-%x/runs", data, sum[:16]), "xx")
		assert.Equal(t, 3, run(t, typed))
		require.NoError(t, os.Rename("a", "b"))
		assert.Equal(t, 4, run(t, "b/game.c"))
	}
}

func file(path string, inode uint64, size int) emterp.WrittenFile {
	return emterp.WrittenFile{Path: path, Kind: emterp.RegularFile, Inode: inode, Data: new(vfs.ContentsOf(make([]byte, size)))}
}

func link(path, target string) emterp.WrittenFile {
	return emterp.WrittenFile{Path: path, Kind: emterp.Symlink, Data: new(vfs.ContentsOf([]byte(target)))}
}

func keep(files ...emterp.WrittenFile) (*Output, error) { return Keep("job.c", slices.Values(files)) }

func TestNothingIsMadeForNoFiles(t *testing.T) {
	data := sandbox(t)
	kept, err := keep()
	require.NoError(t, err)
	assert.Empty(t, kept.Dir)
	assert.NoDirExists(t, filepath.Join(data, "emterp"))
}

func TestKeptFilesArePrivateAndLeadNowhereElse(t *testing.T) {
	sandbox(t)
	kept, err := keep(file("/d/a", 1, 5), file("/hard", 1, 5), link("/near", "d/a"), link("/out", ".."), link("/here", "."), link("/round", "here/.."))
	require.NoError(t, err)
	names, err := filepath.Glob(filepath.Join(kept.Dir, "*"))
	require.NoError(t, err)
	for i, name := range names {
		info, err := os.Stat(name)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, name)
		names[i] = filepath.Base(name)
	}
	assert.Equal(t, []string{"d", "hard", "here", "near"}, names)
}

func TestTheOldestRunsMakeRoom(t *testing.T) {
	sandbox(t)
	defer func(old int64) { outputLimit = old }(outputLimit)
	outputLimit = 25 * minCost
	var dirs []string
	for i, evicted := range []int{0, 0, 1} {
		kept, err := Keep(fmt.Sprint("job", i), slices.Values([]emterp.WrittenFile{file("/a", 1, 9*minCost)}))
		require.NoError(t, err)
		assert.Equal(t, evicted, kept.Evicted)
		dirs = append(dirs, kept.Dir)
	}
	assert.NoDirExists(t, dirs[0])
	assert.FileExists(t, filepath.Join(dirs[1], "a"))

	require.NoError(t, os.RemoveAll(dirs[2]))
	kept, err := keep(file("/a", 1, 9*minCost))
	require.NoError(t, err)
	assert.Zero(t, kept.Evicted, "what the user removed no longer counts")

	kept, err = keep(file("/a", 1, 1), file("/b", 2, 25*minCost))
	require.ErrorContains(t, err, "exceed 100 KiB")
	assert.FileExists(t, filepath.Join(kept.Dir, "a"))
}
