package wasi

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestParseDir(t *testing.T) {
	for text, want := range map[string]Dir{
		".": {".", "/", false}, "data/": {"data/", "/data", false}, "/srv/a:ro": {"/srv/a", "/srv/a", true},
		"a:.": {"a", "/", false}, "../a:/b/:ro": {"../a", "/b", true}, "a:/ro": {"a", "/ro", false},
	} {
		got, err := ParseDir(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", ":ro", "a:", ":/b", "a:/b:rw", "../a"} {
		_, err := ParseDir(text)
		assert.Error(t, err, text)
	}
}

func TestDefaultIsAnEmptyTree(t *testing.T) {
	g := newGuest(t, Config{})
	require.Equal(t, []string{"tmp"}, g.list("/"))
	require.NoError(t, g.WriteFile("/tmp/a/b/c", []byte("text")))
	require.Equal(t, "text", g.readFile("tmp/a/b/c"))
	require.ErrorContains(t, g.WriteFile("tmp/a", nil), "tmp/a")
	require.Equal(t, vfs.EBADF, g.call("fd_prestat_get", root+1, resultAt))
}

func TestBadMountsAreNamed(t *testing.T) {
	dir := folder(t, "file", "")
	for want, cfg := range map[string]Config{
		"absent":              {Dirs: []Dir{{Host: filepath.Join(dir, "absent")}}},
		"/a is mounted twice": {Dirs: []Dir{{Host: dir, Guest: "a"}, {Host: dir, Guest: "/a/"}}},
		"/file/x, is a file":  {Bundles: []*bundle.Bundle{pack(t, "file", "")}, Dirs: []Dir{{Host: dir, Guest: "/file/x"}}},
		"not a regular file":  {LazyFiles: []bundle.Spec{{Source: dir, Path: "/x"}}},
		"holds a NUL":         {Args: []string{"a\x00"}},
	} {
		_, err := New(newGuest(t, Config{}).env, cfg)
		assert.ErrorContains(t, err, want)
	}
}

func TestNothingLeadsOutOfAFolder(t *testing.T) {
	outer := folder(t, "outside", "private", "inner/sub/file", "public")
	inner := filepath.Join(outer, "inner")
	require.NoError(t, os.Symlink("../outside", filepath.Join(inner, "relative")))
	require.NoError(t, os.Symlink(filepath.Join(outer, "outside"), filepath.Join(inner, "absolute")))
	require.NoError(t, os.Symlink("sub/file", filepath.Join(inner, "good")))
	for _, at := range []string{"/", "/mnt/"} {
		g := newGuest(t, Config{Dirs: []Dir{{Host: inner, Guest: at}}})
		require.Equal(t, vfs.OK, g.call("path_symlink", "../..", root, at+"sub/up"))
		names := []string{"relative", "absolute", "../outside", "sub/../../outside", "sub/up/outside"}
		for _, name := range names {
			assert.Contains(t, []errno{vfs.EPERM, vfs.ENOENT}, g.tryOpen(at+name, 0, rightRead), name)
		}
		for _, name := range names {
			g.tryOpen(at+name, openCreate|openTruncate, readWrite)
		}
		assert.Equal(t, "public", g.readFile(at+"good"))
		assert.Equal(t, vfs.EPERM, g.call("path_symlink", "/outside", root, at+"link"))
		g.must("path_unlink_file", root, at+"sub/up")
	}
	kept, err := os.ReadFile(filepath.Join(outer, "outside"))
	require.NoError(t, err)
	require.Equal(t, "private", string(kept))
}

func TestReadOnlyMountsRefuseEveryChange(t *testing.T) {
	dir := folder(t, "file", "text", "sub/other", "")
	for _, cfg := range []Config{{Dirs: []Dir{{dir, "/m", true}}}, {FS: []FSMount{{os.DirFS(dir), "/m"}}}} {
		g := newGuest(t, cfg)
		fd := g.open("m/file", 0, rightRead)
		for i, result := range []errno{
			g.tryOpen("m/file", 0, rightWrite), g.tryOpen("m/file", openTruncate, rightRead), g.tryOpen("m/new", openCreate, rightRead),
			g.call("path_create_directory", root, "m/new"), g.call("path_unlink_file", root, "m/file"),
			g.call("path_remove_directory", root, "m/sub"), g.call("path_rename", root, "m/file", root, "m/new"),
			g.call("path_symlink", "file", root, "m/new"), g.call("path_link", root, 0, "m/file", root, "m/new"),
			g.call("path_filestat_set_times", root, 0, "m/file", 1, 1, 5), g.call("fd_filestat_set_times", fd, 1, 1, 5),
		} {
			assert.Equal(t, vfs.EROFS, result, i)
		}
		assert.Equal(t, vfs.EXDEV, g.call("path_link", root, 0, "m/file", root, "tmp/new"))
		assert.Equal(t, vfs.EBADF, g.call("fd_filestat_set_size", fd, 0))
		assert.Equal(t, vfs.EBADF, g.write(fd, "x"))
		assert.Equal(t, vfs.EBUSY, g.call("path_rename", root, "m", root, "n"))
		assert.Equal(t, "text", g.read(fd, 10))
	}
}

func TestFSMountsSeekEvenIfTheirFilesCannot(t *testing.T) {
	plain := fstest.MapFS{"dir/file": {Data: []byte("0123456789")}}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	require.NoError(t, w.AddFS(plain))
	require.NoError(t, w.Close())
	zipped, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	require.NoError(t, err)
	for _, fsys := range []fs.FS{plain, zipped} {
		g := newGuest(t, Config{FS: []FSMount{{fsys, "assets"}}})
		require.Equal(t, []string{"file"}, g.list("/assets/dir"))
		fd := g.open("assets/dir/file", 0, rightRead)
		for _, offset := range []int{6, 2, 8, 50, 0} {
			g.must("fd_seek", fd, offset, 0, resultAt)
			require.Equal(t, "0123456789"[min(offset, 10):min(offset+3, 10)], g.read(fd, 3))
		}
		g.hop()
		require.Equal(t, "345", g.read(fd, 3))
	}
}

func TestMountsAndBundlesShareDirectories(t *testing.T) {
	top, nested := folder(t, "data/host", "host"), folder(t, "deep", "deep")
	g := newGuest(t, Config{
		Dirs:    []Dir{{Host: nested, Guest: "/data/more"}, {Host: top, Guest: "."}},
		Bundles: []*bundle.Bundle{pack(t, "data/a", "first", "data/b", "b"), pack(t, "data/a", "second")},
	})
	for range 2 {
		require.Equal(t, []string{"a", "b", "host", "more"}, g.list("data"))
		require.Equal(t, "secondbhostdeep", g.readFile("data/a")+g.readFile("data/b")+g.readFile("data/more/../host")+g.readFile("data/more/deep"))
		g.hop()
	}
	require.NoError(t, g.WriteFile("data/new", nil))
	require.NoError(t, g.WriteFile("tmp/scratch", nil))
	require.FileExists(t, filepath.Join(top, "data", "new"))
	require.NoDirExists(t, filepath.Join(top, "tmp"))
}

func TestPreloadedFilesChangeInPrivate(t *testing.T) {
	cfg := Config{Bundles: []*bundle.Bundle{pack(t, "d/a", "aaaa", "d/b", "b", "d/c", "c")}}
	g, other := newGuest(t, cfg), newGuest(t, cfg)
	require.Equal(t, vfs.OK, g.write(g.open("d/a", 0, readWrite), "XY"))
	g.must("path_unlink_file", root, "d/b")
	g.must("path_rename", root, "d", root, "e")
	g.hop()
	require.Equal(t, []string{"e", "tmp"}, g.list("."))
	require.Equal(t, []string{"a", "c"}, g.list("e"))
	require.Equal(t, "XYaac", g.readFile("e/a")+g.readFile("e/c"))
	require.Equal(t, "aaaab", other.readFile("d/a")+other.readFile("d/b"))
}

func TestLimits(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	g := newGuest(t, Config{MaxFileBytes: 100_000})
	for range 3 { // space comes back with the last name and descriptor
		fd := g.open("big", openCreate, readWrite)
		require.Equal(t, vfs.ENOSPC, g.call("fd_filestat_set_size", fd, 1<<62))
		require.Equal(t, vfs.EFBIG, g.call("fd_pwrite", fd, g.vectors(9), 2, 1<<63-2, resultAt))
		require.Equal(t, vfs.OK, g.write(fd, strings.Repeat("x", 90_000)))
		g.must("path_unlink_file", root, "big")
		require.Error(t, g.WriteFile("tmp/other", make([]byte, 20_000)))
		g.must("fd_close", fd)
	}
	made := 0
	for g.call("path_create_directory", root, fmt.Sprint(made)) == vfs.OK {
		made++
	}
	require.InDelta(t, 100_000/259, made, 5)
	require.Equal(t, vfs.ENAMETOOLONG, g.tryOpen(strings.Repeat("n", 256), 0, 0))
	require.Equal(t, vfs.ENAMETOOLONG, g.tryOpen(strings.Repeat("./", 2049), 0, 0))
	for fd := root + 1; fd < maxDescriptors; fd++ {
		require.Equal(t, fd, g.open(".", 0, 0))
	}
	require.Equal(t, vfs.EMFILE, g.tryOpen(".", 0, 0))
	g.hop()
	g.must("fd_close", 77)
	require.Equal(t, 77, g.open(".", 0, 0))
}

// Both hop between services, and the host's own file system is the reference for the one in memory.
func TestEntriesOfAllDirectoriesBeingReadAreCounted(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	const limit, each = 2_097_152, 256
	g := newGuest(t, Config{})
	g.must("path_create_directory", root, "full")
	for i := range each - 2 { // "." and ".." count
		g.must("path_create_directory", root, fmt.Sprint("full/", i))
	}
	list := func(fd int) errno { return g.call("fd_readdir", fd, dataAt, 100, 0, resultAt) }
	var last int
	for range limit / each {
		last = g.open("full", openDirectory, rightReaddir)
		require.Equal(t, vfs.OK, list(last))
	}
	empty := g.open("full/0", openDirectory, rightReaddir)
	require.Equal(t, vfs.ENOMEM, list(empty))
	require.Equal(t, vfs.OK, list(last), "a fresh look replaces the last one")
	g.must("fd_close", last)
	require.Equal(t, vfs.OK, list(empty))
}

func TestInMemoryFilesHoldAGibibyteByDefault(t *testing.T) {
	if testkit.RanCapped(t, 3<<29) {
		return
	}
	g := newGuest(t, Config{})
	fd := g.open("big", openCreate, readWrite)
	require.Equal(t, vfs.ENOSPC, g.call("fd_filestat_set_size", fd, 1<<30))
	require.Equal(t, vfs.OK, g.call("fd_filestat_set_size", fd, 1<<30-4096), "only the names count beside it")
}

func TestMemoryAgreesWithAHostFolder(t *testing.T) {
	for seed := range testkit.Sweep(30, 2000) {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		files := []string{"a/a", "preloaded", "a/b/c", "deep", "c", "top"}
		memory := newGuest(t, Config{Bundles: []*bundle.Bundle{pack(t, files...)}})
		real := newGuest(t, Config{Dirs: []Dir{{Host: folder(t, files...), Guest: "/"}}})
		name := func() string {
			text := string("abc"[random.IntN(3)])
			for random.IntN(2) == 0 {
				text += []string{"/a", "/b", "/c", "/..", "/"}[random.IntN(5)]
			}
			return text
		}
		var removals bool
		for step := range 300 {
			fd, text := 4+random.IntN(4), fmt.Sprint(random.Int())
			calls := [][]any{
				{"path_open", root, 1, name(), random.IntN(16) &^ openDirectory, readWrite, 0, random.IntN(2), resultAt},
				{"path_open", root, 1, name(), openCreate, readWrite, 0, 0, resultAt},
				{"fd_close", fd}, {"fd_write", fd, vectorAt, 2, resultAt}, {"fd_read", fd, vectorAt, 2, resultAt},
				{"fd_seek", fd, random.IntN(40) - 10, random.IntN(3), resultAt}, {"fd_filestat_set_size", fd, random.IntN(30)},
				{"path_create_directory", root, name()}, {"path_symlink", name(), root, name()}, {"path_readlink", root, name(), dataAt, 50, resultAt},
				{"path_remove_directory", root, name()}, {"path_link", root, 0, name(), root, name()},
				{"path_unlink_file", root, name()}, {"path_rename", root, name(), root, name()},
			}
			choice, hop := random.IntN(len(calls)), random.IntN(10) == 0
			var seen [2]string
			for i, g := range []*guest{memory, real} {
				if hop && (g == memory || !removals) { // a removed host file is saved as a copy of its own
					g.hop()
				}
				clear(g.c.Memory[:dataAt+50])
				g.vectors(copy(g.c.Memory[dataAt:], text))
				result := g.call(calls[choice][0].(string), calls[choice][1:]...)
				seen[i] = fmt.Sprintf("%d %d %q", result, g.u64(resultAt), g.c.Memory[dataAt:][:50])
				seen[i] += fmt.Sprint(g.list("."))
				removals = removals || result == vfs.OK && choice >= len(calls)-2
			}
			require.Equal(t, seen[1], seen[0], "seed %d step %d: %v", seed, step, calls[choice])
		}
	}
}
