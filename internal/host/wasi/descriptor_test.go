package wasi

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/emterp/emterp/internal/host/vfs"
)

func (g *guest) dup(fd, target int) int {
	g.Helper()
	g.must("fd_dup", fd, target, resultAt)
	return g.u32(resultAt)
}

func TestDuplicatesShareOffsetAndFlagsAcrossSnapshots(t *testing.T) {
	for name, cfg := range map[string]Config{"memory": {}, "folder": {Dirs: []Dir{{Host: t.TempDir(), Guest: "/tmp"}}}} {
		t.Run(name, func(t *testing.T) {
			g := newGuest(t, cfg)
			first := g.open("tmp/log", openCreate, readWrite)
			second, third := g.dup(first, -1), g.dup(first, 100)
			assert.Equal(t, []int{first + 1, 100}, []int{second, third})
			g.write(first, "one ")
			g.hop()
			g.write(second, "two ")
			g.must("fd_close", first)
			g.must("fd_fdstat_set_flags", second, flagAppend)
			g.hop()
			g.must("fd_fdstat_get", third, dataAt)
			assert.EqualValues(t, flagAppend, g.c.Memory[dataAt+2])
			g.must("fd_close", second)
			g.write(third, "three")
			assert.Equal(t, "one two three", g.readFile("tmp/log"))
		})
	}
}

func TestRedirectingOutput(t *testing.T) {
	var out bytes.Buffer
	g := newGuest(t, Config{Stdout: &out})
	kept := g.dup(1, -1)
	g.dup(g.open("tmp/log", openCreate, readWrite), 1)
	g.hop()
	g.write(1, "to the file")
	g.dup(kept, 1)
	g.write(g.dup(1, 1), "to the stream")
	assert.Equal(t, "to the stream", out.String())
	assert.Equal(t, "to the file", g.readFile("tmp/log"))

	assert.Equal(t, vfs.EBADF, g.call("fd_prestat_get", g.dup(root, -1), resultAt))
	assert.Equal(t, vfs.EBADF, g.call("fd_dup", 99, -1, resultAt))
	assert.Equal(t, vfs.EBADF, g.call("fd_dup", 1, maxDescriptors, resultAt))
	assert.Equal(t, vfs.EFAULT, g.call("fd_dup", 1, -1, 1<<30))
}

func TestDevices(t *testing.T) {
	var out bytes.Buffer
	g := newGuest(t, Config{Stdin: strings.NewReader("typed"), Stderr: &out})
	sink, noise := g.open("dev/null", openCreate|openTruncate, readWrite), g.open("dev/urandom", 0, rightRead)
	g.hop()
	assert.Equal(t, vfs.OK, g.write(sink, "gone"))
	assert.Empty(t, g.read(sink, 10))
	assert.Len(t, g.read(noise, 30), 30)
	assert.NotEqual(t, g.read(noise, 30), g.read(noise, 30))
	assert.Equal(t, "typed", g.readFile("dev/stdin"))
	g.write(g.open("dev/stderr", openCreate|openTruncate, rightWrite), "said")
	assert.Equal(t, "said", out.String())
	assert.Equal(t, vfs.ENOENT, g.tryOpen("dev/other", 0, rightRead))
	assert.Equal(t, vfs.ENOENT, g.call("path_open", g.open("tmp", openDirectory, rightReaddir), 1, "dev/null", 0, rightRead, 0, 0, resultAt))
}
