package wasi

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/storage"
	"github.com/emterp/emterp/internal/host/vfs"
)

func (j *job) store(name, text string) {
	require.NoError(j, j.storage.Write(filepath.FromSlash(name), func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}))
}

// resumeWith is resume with the storage in dir.
func (j *job) resumeWith(dir string) error {
	j.cfg.Storage = storage.New(dir)
	return j.resume()
}

func TestResumingTakesBackChangesToStorage(t *testing.T) {
	dir := folder(t, "prefs/old", "old", "idb-a/removed", "removed")
	j := newJob(t, Config{Storage: storage.New(dir)})
	j.dir = dir
	j.appendTo("prefs/log", "one")
	j.store("idb-a/count", strings.Repeat("1", 9000))
	j.checkpoint()
	want := j.tree()
	for range 2 {
		j.appendTo("prefs/log", "two")
		j.must("path_create_directory", root, "prefs/new")
		j.must("path_rename", root, "prefs/old", root, "prefs/new/name")
		j.store("idb-a/count", "2")
		require.NoError(t, j.storage.RemoveAll("idb-a"))
		j.store("idb-b/made", strings.Repeat("3", 5000))
		require.NoError(t, os.WriteFile(dir+"/idb-b/.emterp-0.tmp", []byte("of a killed write"), 0o600))
		require.NoError(t, j.resumeWith(dir))
		require.Equal(t, want, j.tree())
		require.Equal(t, "one", j.readFile("prefs/log"))
	}

	j.store("idb-a/count", "2")
	require.NoError(t, os.WriteFile(dir+"/idb-a/count", []byte("theirs"), 0o600))
	require.ErrorContains(t, j.resumeWith(dir), `"storage/idb-a/count" was changed`)
	requireHolds(t, dir, "idb-a/count", "theirs")
}

func TestAPreferenceThatWasOpenAtACheckpointIsStored(t *testing.T) {
	dir := folder(t, "prefs/save", "old")
	j := newJob(t, Config{Storage: storage.New(dir)})
	fd := j.open("prefs/save", openTruncate, readWrite)
	j.write(fd, "new")
	j.checkpoint()
	require.NoError(t, j.resumeWith(dir))
	j.must("fd_close", fd)
	requireHolds(t, dir, "prefs/save", "new")
}

func TestAJobNeedsTheStorageThatItHasUsed(t *testing.T) {
	dir := folder(t, "idb-a/count", "1")
	j := newJob(t, Config{Storage: storage.New(dir)})
	j.checkpoint()
	require.NoError(t, j.resumeWith(t.TempDir()), "it has used none")
	require.NoError(t, j.resumeWith(dir))
	j.storage.Use()
	j.checkpoint()
	for _, wrong := range []string{"", dir + "/missing", folder(t, "idb-a/count", "7")} {
		require.ErrorContains(t, j.resumeWith(wrong), "with --storage")
	}
	copied := t.TempDir()
	require.NoError(t, os.CopyFS(copied, os.DirFS(dir)))
	require.NoError(t, j.resumeWith(copied))
	j.checkpoint()
	require.ErrorContains(t, j.resumeWith(t.TempDir()), "with --storage", "the next snapshot needs it too")
	j.cfg.AcceptChanges = true
	require.NoError(t, j.resumeWith(t.TempDir()))
}

// pipeOf returns a pipe that holds text, and then ends.
func pipeOf(t *testing.T, text string) *os.File {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _ = reader.Close() })
	_, err = writer.WriteString(text)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return reader
}

func TestPipedInputGoesOnWhereItWas(t *testing.T) {
	const text = "one two three"
	dir := folder(t, "input", text, "other", "ONE TWO THREE")
	j := newJob(t, Config{Stdin: pipeOf(t, text)})
	require.Equal(t, "one ", j.read(0, 4))
	j.checkpoint()
	for _, wrong := range []io.Reader{
		nil, openFile(t, os.DevNull, os.O_RDONLY), openFile(t, dir+"/other", os.O_RDONLY), pipeOf(t, "two three"), pipeOf(t, "on"),
	} {
		j.cfg.Stdin = wrong
		require.ErrorContains(t, j.resume(), "had read 4 bytes from a pipe")
	}
	for _, again := range []io.Reader{pipeOf(t, text), openFile(t, dir+"/input", os.O_RDONLY), pipeOf(t, text)} {
		j.cfg.Stdin = again
		require.NoError(t, j.resume())
		require.Equal(t, "two ", j.read(0, 4))
	}
	j.checkpoint()
	j.cfg.Stdin = pipeOf(t, text)
	require.NoError(t, j.resume())
	require.Equal(t, "three", j.read(0, 100))
}

func TestInputThatHadEndedIsNotReadAgain(t *testing.T) {
	for _, first := range []io.Reader{pipeOf(t, "all"), openFile(t, folder(t, "input", "all")+"/input", os.O_RDONLY)} {
		var warning error
		j := newJob(t, Config{Stdin: first, Warn: func(err error) { warning = err }})
		require.Equal(t, "all", j.read(0, 3))
		for range 2 {
			j.checkpoint()
			j.cfg.Stdin = pipeOf(t, "all")
			require.NoError(t, j.resume())
			require.Empty(t, j.read(0, 3))
			require.ErrorIs(t, warning, errNewPipe)
		}
		j.cfg.Stdin = nil
		require.NoError(t, j.resume())
		j.cfg.Stdin, j.cfg.AcceptChanges = pipeOf(t, "more"), true
		require.NoError(t, j.resume())
		require.Equal(t, "more", j.read(0, 4))
	}
}

func TestOutputThatDiffersAfterACrashIsReported(t *testing.T) {
	var warnings []error
	out := openFile(t, filepath.Join(t.TempDir(), "output"), os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	j := newJob(t, Config{Stdout: out, Warn: func(err error) { warnings = append(warnings, err) }})
	j.checkpoint()
	j.write(1, "same at 10:01")
	require.NoError(t, j.resume())
	j.write(1, "same ")
	require.Empty(t, warnings)
	j.write(1, "at 10:02")
	j.write(1, "more")
	require.Len(t, warnings, 1)
	require.Contains(t, fmt.Sprint(warnings), "the 8 bytes after the first 5")
}

func TestTmpInAHostFolderDoesNotVanish(t *testing.T) {
	dir := t.TempDir()
	j := newJob(t, Config{})
	j.guest = newGuest(t, Config{Dirs: []Dir{{Host: dir, Guest: "/"}}})
	require.Empty(t, j.written())
	j.appendTo("tmp/left", "x")
	require.Contains(t, j.written(), "/tmp/left")
	require.Equal(t, vfs.EEXIST, j.call("path_create_directory", root, "tmp"))
	j.must("path_unlink_file", root, "tmp/left")
	j.checkpoint()
	for range 2 {
		require.NoDirExists(t, dir+"/tmp")
		j.must("path_create_directory", root, "tmp")
		j.appendTo("tmp/result", "saved")
		requireHolds(t, dir, "tmp/result", "saved")
		require.NoError(t, j.resume())
	}
}
