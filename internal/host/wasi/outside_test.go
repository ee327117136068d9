package wasi

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/undo"
	"github.com/emterp/emterp/internal/host/vfs"
)

// job is a guest with a host folder at /d, and a snapshot of it.
type job struct {
	*guest
	dir   string
	at    Checkpoint
	saved []byte
}

func newJob(t *testing.T, cfg Config, files ...string) *job {
	dir := folder(t, files...)
	cfg.Dirs = []Dir{{Host: dir, Guest: "/d"}}
	return &job{guest: newGuest(t, cfg), dir: dir, at: Checkpoint{Log: filepath.Join(t.TempDir(), "log"), ID: undo.ID{1}}}
}

func (j *job) checkpoint() {
	j.saved = j.save()
	require.NoError(j, j.LogChanges(j.at))
}

// resume cuts the run short, and goes on from the checkpoint.
func (j *job) resume() error {
	require.NoError(j, j.Close())
	j.cfg.Resumed = &j.at
	j.guest = newGuest(j.TB, j.cfg)
	if err := j.Restore(j.saved); err != nil {
		return err
	}
	return j.LogChanges(j.at)
}

func (j *job) appendTo(name, text string) {
	j.must("path_open", root, 1, name, openCreate, rightWrite, 0, flagAppend, resultAt)
	fd := j.u32(resultAt)
	require.Equal(j, vfs.OK, j.write(fd, text))
	j.must("fd_close", fd)
}

// tree describes everything in the host folder.
func (j *job) tree() map[string]string {
	found := map[string]string{}
	require.NoError(j, filepath.WalkDir(j.dir, func(path string, entry fs.DirEntry, err error) error {
		target, _ := os.Readlink(path)
		var data []byte
		if entry.Type().IsRegular() {
			data, err = os.ReadFile(path)
		}
		info, infoErr := entry.Info()
		require.NoError(j, infoErr)
		found[strings.TrimPrefix(path, j.dir)] = fmt.Sprint(info.Mode(), target, string(data))
		return err
	}))
	return found
}

// changeAtRandom makes calls of which some fail, though none in a way that only the host foresees.
func (j *job) changeAtRandom(random *rand.Rand, open *[]int) {
	name := func() string { return []string{"d/a", "d/b", "d/c", "d/sub/a", "d/sub/b"}[random.IntN(5)] }
	size := func() int { return []int{0, 1, 100, 4095, 4096, 4097, 8192, random.IntN(20000)}[random.IntN(8)] }
	fd := (*open)[random.IntN(len(*open))]
	switch random.IntN(16) {
	case 0, 1:
		how := openCreate | when(random.IntN(3) == 0, openTruncate)
		if j.call("path_open", root, 0, name(), how, readWrite, 0, random.IntN(2)*flagAppend, resultAt) == vfs.OK {
			*open = append(*open, j.u32(resultAt))
		}
	case 2:
		j.call("fd_seek", fd, size(), 0, resultAt)
	case 3:
		j.call("fd_filestat_set_size", fd, size())
	case 4:
		j.call("path_rename", root, name(), root, name())
	case 5:
		j.call("path_unlink_file", root, name())
	case 6:
		j.call([]string{"path_create_directory", "path_remove_directory"}[random.IntN(2)], root, "d/sub")
	case 7:
		j.call("path_symlink", fmt.Sprint("target", random.IntN(3)), root, name())
	case 8:
		j.call("path_chmod", root, 0, []string{name(), "d", "d/sub"}[random.IntN(3)], 0o700|random.IntN(0o100))
	case 9:
		j.call("fd_chmod", fd, 0o600|random.IntN(0o100))
	default:
		j.write(fd, strings.Repeat(string(rune('a'+random.IntN(26))), size()))
	}
}

func TestResumingTakesBackAnyChangesOfTheGuests(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 13))
		j := newJob(t, Config{}, "a", strings.Repeat("old", 5000), "sub/b", "short")
		open := []int{j.open("d/a", 0, readWrite)}
		for range random.IntN(20) {
			j.changeAtRandom(random, &open)
		}
		j.checkpoint()
		want := j.tree()
		for range 2 {
			later := append([]int{}, open...)
			for range random.IntN(80) {
				j.changeAtRandom(random, &later)
			}
			require.NoError(t, j.resume(), "seed %d", seed)
			require.Equal(t, want, j.tree(), "seed %d", seed)
		}
	}
}

func appendOutside(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}

func TestResumingTouchesNothingIfSomeoneElseHasWritten(t *testing.T) {
	put := func(name, text string) func(*job) error {
		return func(j *job) error { return os.WriteFile(filepath.Join(j.dir, name), []byte(text), 0o644) }
	}
	for name, c := range map[string]struct {
		refusal string
		meddle  func(*job) error
	}{
		"appended": {`"/d/ledger" was changed`, func(j *job) error { return appendOutside(j.dir+"/ledger", "theirs") }},
		"appended in between": {`"/d/ledger" was changed`, func(j *job) error {
			defer j.appendTo("d/ledger", "three")
			return appendOutside(j.dir+"/ledger", "theirs")
		}},
		"rewritten":         {`"/d/ledger" was changed`, put("ledger", "oneTWO")},
		"a new file":        {`"/d/made/file" was changed`, put("made/file", "theirs")},
		"in a new folder":   {`"/d/made" was changed`, put("made/theirs", "")},
		"a finished file":   {`"/d/done" has other contents`, put("done", "DONE")},
		"a shortened input": {`"/d/input" has become shorter`, put("input", "in")},
		"a removed input":   {`"/d/input" is gone`, func(j *job) error { return os.Remove(j.dir + "/input") }},
		"a lost log":        {`"/d/ledger" has grown`, func(j *job) error { return errors.Join(j.Close(), os.Remove(j.at.Log)) }},
		"a renamed folder":  {`"/d/made" is a folder`, func(j *job) error { return j.call("path_rename", root, "d/made", root, "d/moved").Err() }},
		"a hard link":       {`"/d/twin" has several`, func(j *job) error { return j.call("path_link", root, 0, "d/done", root, "d/twin").Err() }},
		"no folder":         {`writable folder at "/d"`, func(j *job) error { j.cfg.Dirs = nil; return nil }},
		"a damaged log":     {"is damaged", func(j *job) error { return appendOutside(j.at.Log, "\x01\x00\x00\x00wrong") }},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, Config{}, "input", "input")
			j.open("d/input", 0, rightRead)
			j.appendTo("d/ledger", "one")
			j.appendTo("d/done", "done")
			j.checkpoint()
			j.appendTo("d/ledger", "two")
			j.must("path_create_directory", root, "d/made")
			j.appendTo("d/made/file", "new")
			require.NoError(t, c.meddle(j))
			want := j.tree()
			require.ErrorContains(t, j.resume(), c.refusal)
			require.Equal(t, want, j.tree())
		})
	}
}

func TestAKilledJobResumesInACopyOfItsFolder(t *testing.T) {
	j := newJob(t, Config{}, "input", "input")
	j.open("d/input", 0, rightRead)
	j.appendTo("d/ledger", "one")
	j.checkpoint()
	j.appendTo("d/ledger", "two")
	require.NoError(t, appendOutside(j.at.Log, "\x09\x00")) // a torn record
	copied := t.TempDir()
	require.NoError(t, os.CopyFS(copied, os.DirFS(j.dir)))
	require.NoError(t, appendOutside(copied+"/input", " that has grown"))
	j.cfg.Dirs[0].Host = copied
	require.NoError(t, j.resume())
	require.Equal(t, "one", j.readFile("d/ledger"))
}

func TestARunThatEndedIsNeitherTakenBackNorDoubled(t *testing.T) {
	j := newJob(t, Config{})
	j.checkpoint()
	j.write(j.open("d/result", openCreate|openTruncate, rightWrite), "42")
	require.NoError(t, j.KeepChanges())
	require.NoFileExists(t, j.at.Log)
	require.NoError(t, j.resume())

	j.appendTo("d/ledger", "one")
	require.NoError(t, j.KeepChanges())
	require.ErrorContains(t, j.resume(), `"/d/ledger" already has the changes`)
	require.NoError(t, os.Remove(j.dir+"/ledger"))
	require.NoError(t, j.resume())
	require.Equal(t, "42", j.readFile("d/result"))
}

func TestALiveRunIsNotTakenBack(t *testing.T) {
	j := newJob(t, Config{})
	j.checkpoint()
	j.appendTo("d/ledger", "one")
	second := Config{Dirs: j.cfg.Dirs, Resumed: &j.at}
	require.ErrorContains(t, newGuest(t, second).Restore(j.saved), "another run")
	second.Dirs = []Dir{{Host: t.TempDir(), Guest: "/d"}}
	require.NoError(t, newGuest(t, second).Restore(j.saved))
	require.Equal(t, "one", j.readFile("d/ledger"))
}

func TestARemovedFileThatIsOpenTwiceStaysOne(t *testing.T) {
	j := newJob(t, Config{})
	writer, reader := j.open("d/queue", openCreate, rightWrite), j.open("d/queue", 0, rightRead)
	j.must("path_unlink_file", root, "d/queue")
	j.write(writer, "one ")
	j.hop()
	j.write(writer, "two")
	require.Equal(t, "one two", j.read(reader, 100))
}

func openFile(t *testing.T, path string, flag int) *os.File {
	f, err := os.OpenFile(path, flag, 0o600)
	require.NoError(t, err)
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func TestRedirectedInputGoesOnWhereItWas(t *testing.T) {
	dir := folder(t, "input", "one two three", "other", "ONE TWO THREE")
	j := newJob(t, Config{Stdin: openFile(t, dir+"/input", os.O_RDONLY)})
	require.Equal(t, "one ", j.read(0, 4))
	j.checkpoint()
	for _, wrong := range []io.Reader{nil, strings.NewReader("one two three"), openFile(t, dir+"/other", os.O_RDONLY)} {
		j.cfg.Stdin = wrong
		require.ErrorContains(t, j.resume(), "had read 4 bytes")
	}
	j.cfg.Stdin = openFile(t, dir+"/input", os.O_RDONLY)
	require.NoError(t, j.resume())
	require.Equal(t, "two three", j.read(0, 100))

	j.checkpoint()
	j.cfg.Stdin = openFile(t, dir+"/other", os.O_RDONLY)
	require.NoError(t, j.resume())
	require.Equal(t, "ONE", j.read(0, 3), "after the end of one file, another is new input")
}

func TestPipedInputThatWasLostIsRefused(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer func() { _, _ = reader.Close(), writer.Close() }()
	_, err = writer.WriteString("one two")
	require.NoError(t, err)
	j := newJob(t, Config{Stdin: reader})
	require.Equal(t, "one ", j.read(0, 4))
	j.checkpoint()
	require.NoError(t, j.resume())
	require.Equal(t, "two", j.read(0, 3))
	require.ErrorContains(t, j.resume(), "from a pipe")
	j.cfg.AcceptChanges = true
	require.NoError(t, j.resume())
}

func TestRedirectedOutputIsNotWrittenTwice(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output")
	out := openFile(t, path, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	j := newJob(t, Config{Stdout: out, Stderr: out})
	j.write(1, "one ")
	j.checkpoint()
	j.write(1, "two ")
	j.write(2, "three ")
	j.write(1, "fo")
	require.NoError(t, j.resume())
	j.write(1, "two ")
	j.checkpoint()
	require.NoError(t, j.resume())
	j.write(2, "three ")
	j.write(1, "four")
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "one two three four", string(got))
}

func TestLargeFilesAreSavedAndChangedWithoutACopy(t *testing.T) {
	const size = 16 << 20
	g := newGuest(t, Config{})
	require.NoError(t, g.WriteFile("big", make([]byte, size)))
	fd := g.open("big", 0, readWrite)
	require.Less(t, allocated(func() {
		_, err := g.Save()
		require.NoError(t, err)
	}), uint64(size/16))
	g.hop()
	require.Less(t, allocated(func() {
		g.write(fd, "start")
		g.must("fd_seek", fd, 0, 2, resultAt)
		g.write(fd, "end")
	}), uint64(size/16))
}
