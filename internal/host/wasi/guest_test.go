package wasi

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/vfs"
)

const (
	root = 3

	// Where a guest keeps things in its memory.
	resultAt, vectorAt, eventsAt, namesAt, dataAt = 0, 128, 512, 1024, 16384

	readWrite = rightRead | rightWrite
)

// guest drives Funcs as the engine would.
type guest struct {
	testing.TB
	*Service
	cfg   Config
	woken chan struct{}
	c     host.Call
}

func newGuest(t testing.TB, cfg Config) *guest { return newGuestOn(t, cfg, true) }

func newGuestOn(t testing.TB, cfg Config, virtual bool) *guest {
	t.Helper()
	g := &guest{TB: t, cfg: cfg, woken: make(chan struct{}, 1)}
	var err error
	g.Service, err = New(host.NewEnv(virtual, func() {
		select {
		case g.woken <- struct{}{}:
		default:
		}
	}), cfg)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, g.Close()) })
	g.c = host.Call{Memory: make([]byte, 128<<10), Wait: &host.Wait{}}
	return g
}

func funcNamed(name string) host.Func {
	return Funcs[slices.IndexFunc(Funcs, func(f host.Func) bool { return f.Name == name })]
}

// try makes the first attempt at a call. A string stands for its address and length.
func (g *guest) try(name string, args ...any) errno {
	g.c.Stack, *g.c.Wait = g.c.Stack[:0], host.Wait{}
	at := namesAt
	for _, arg := range args {
		if text, ok := arg.(string); ok {
			g.c.Stack = append(g.c.Stack, uint64(at), uint64(len(text)))
			at += copy(g.c.Memory[at:], text)
		} else if number := reflect.ValueOf(arg); number.CanInt() {
			g.c.Stack = append(g.c.Stack, uint64(number.Int()))
		} else {
			g.c.Stack = append(g.c.Stack, number.Uint())
		}
	}
	require.Len(g, g.c.Stack, len(funcNamed(name).Type.Params), name)
	g.c.Stack = append(g.c.Stack, 0)
	return g.again(name)
}

func (g *guest) again(name string) errno {
	status := funcNamed(name).Call(g.Service, &g.c)
	if g.c.Wait.Retry = true; status == host.Blocked {
		require.True(g, funcNamed(name).Suspends || g.c.Wait.Kind == host.Output)
		return blocked
	}
	return errno(g.c.Stack[0])
}

// finish waits for a blocked call's end.
func (g *guest) finish(name string) errno {
	for {
		if wait := g.c.Wait; wait.Until != host.Forever {
			g.env.SkipTo(wait.Until)
		} else {
			g.awaitWake()
		}
		if result := g.again(name); result != blocked {
			return result
		}
	}
}

func (g *guest) awaitWake() {
	select {
	case <-g.woken:
	case <-time.After(20 * time.Second):
		g.Fatal("the guest was never woken")
	}
}

func (g *guest) call(name string, args ...any) errno {
	if result := g.try(name, args...); result != blocked {
		return result
	}
	return g.finish(name)
}

func (g *guest) must(name string, args ...any) {
	g.Helper()
	require.Equal(g, vfs.OK, g.call(name, args...), "%s %v", name, args)
}

func (g *guest) u32(at int) int    { return int(le.Uint32(g.c.Memory[at:])) }
func (g *guest) u64(at int) uint64 { return le.Uint64(g.c.Memory[at:]) }

// vectors splits size bytes at dataAt into two buffers, as libc does, and returns their list.
func (g *guest) vectors(size int) int {
	for i, word := range []int{dataAt, size / 3, dataAt + size/3, size - size/3} {
		le.PutUint32(g.c.Memory[vectorAt+4*i:], uint32(word))
	}
	return vectorAt
}

func (g *guest) data() string { return string(g.c.Memory[dataAt:][:g.u32(resultAt)]) }

func (g *guest) tryOpen(name string, how int, wanted rights) errno {
	return g.call("path_open", root, 1, name, how, wanted, 0, 0, resultAt)
}

func (g *guest) open(name string, how int, wanted rights) int {
	g.Helper()
	require.Equal(g, vfs.OK, g.tryOpen(name, how, wanted), name)
	return g.u32(resultAt)
}

func (g *guest) tryRead(fd, size int) errno {
	return g.try("fd_read", fd, g.vectors(size), 2, resultAt)
}

func (g *guest) read(fd, size int) string {
	g.Helper()
	g.must("fd_read", fd, g.vectors(size), 2, resultAt)
	return g.data()
}

func (g *guest) write(fd int, text string) errno {
	copy(g.c.Memory[dataAt:], text)
	return g.call("fd_write", fd, g.vectors(len(text)), 2, resultAt)
}

func (g *guest) readFile(name string) string {
	g.Helper()
	fd := g.open(name, 0, rightRead)
	defer g.must("fd_close", fd)
	return g.read(fd, 100_000)
}

// entries returns the whole entries that one small fd_readdir gives, and the next position.
func (g *guest) entries(fd int, position uint64) (names []string, next uint64) {
	g.must("fd_readdir", fd, dataAt, 100, position, resultAt)
	for rest := []byte(g.data()); len(rest) >= 24 && len(rest) >= 24+int(le.Uint32(rest[16:])); {
		end := 24 + le.Uint32(rest[16:])
		names, position, rest = append(names, string(rest[24:end])), le.Uint64(rest), rest[end:]
	}
	return names, position
}

func (g *guest) listFrom(fd int, position uint64) []string {
	names, next := g.entries(fd, position)
	if names == nil {
		return nil
	}
	return append(names, g.listFrom(fd, next)...)
}

func (g *guest) list(name string) []string {
	fd := g.open(name, openDirectory, rightReaddir)
	defer g.must("fd_close", fd)
	return g.listFrom(fd, 0)[2:]
}

func (g *guest) save() []byte {
	data, err := g.Save()
	require.NoError(g, err)
	return data.Join()
}

// hop moves the guest, with its memory and its call, to a new service.
func (g *guest) hop() {
	g.Helper()
	data := g.save()
	require.NoError(g, g.Close())
	var err error
	g.Service, err = New(g.env, g.cfg)
	require.NoError(g, err)
	require.NoError(g, g.Restore(data))
	require.Equal(g, data, g.save())
}

// folder makes a folder from pairs of a path and contents.
func folder(t testing.TB, files ...string) string {
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(pair[1]), 0o644))
	}
	return dir
}

func pack(t testing.TB, files ...string) *bundle.Bundle {
	plan, err := bundle.Scan([]bundle.Spec{{Source: folder(t, files...), Path: "/"}})
	require.NoError(t, err)
	var data bytes.Buffer
	_, err = plan.WriteTo(&data)
	require.NoError(t, err)
	b, err := bundle.Open(data.Bytes(), "test")
	require.NoError(t, err)
	return b
}
