package wasi

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/vfs"
)

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestDirectoryPositionSurvives(t *testing.T) {
	g := newGuest(t, Config{})
	want := []string{".", ".."}
	for i := range 20 {
		want = append(want, fmt.Sprintf("%02d", i))
		require.NoError(t, g.WriteFile("tmp/"+want[i+2], nil))
	}
	fd := g.open("tmp", 0, rightReaddir)
	first, position := g.entries(fd, 0)
	g.must("path_unlink_file", root, "tmp/00")
	g.hop()
	require.Equal(t, want, append(first, g.listFrom(fd, position)...))
}

func TestForksShareContentsUntilTheyWrite(t *testing.T) {
	g := newGuest(t, Config{Args: []string{"saved"}})
	require.NoError(t, g.WriteFile("big", bytes.Repeat([]byte("a"), 8<<20)))
	fd := g.open("big", 0, readWrite)
	data := g.save()
	original := bytes.Clone(data)
	one, two := newGuest(t, Config{Args: []string{"new"}}), newGuest(t, Config{})
	require.Less(t, allocated(func() {
		require.NoError(t, one.Restore(data))
		require.NoError(t, two.Restore(data))
	}), uint64(1<<20))
	require.Equal(t, []string{"saved"}, one.args)
	require.Equal(t, vfs.OK, one.write(fd, "bb"))
	require.Equal(t, "bba", one.readFile("big")[:3])
	require.Equal(t, "aaa", two.read(fd, 3))
	require.True(t, bytes.Equal(original, data))
	require.ErrorContains(t, newGuest(t, Config{MaxFileBytes: 1 << 20}).Restore(data), "size limit")
}

func TestRestoreGrantsNothingAndNamesWhatChanged(t *testing.T) {
	dir := folder(t, "log", "text", "source", "lazy")
	cfg := Config{
		Dirs:      []Dir{{Host: dir, Guest: "/host/dir"}},
		Bundles:   []*bundle.Bundle{pack(t, "same", "", "level", "one")},
		LazyFiles: []bundle.Spec{{Source: filepath.Join(dir, "source"), Path: "/far/away"}},
	}
	restore := func(data []byte, change func(*Config)) error {
		changed := cfg
		change(&changed)
		return newGuest(t, changed).Restore(data)
	}
	g := newGuest(t, cfg)
	require.ErrorContains(t, newGuest(t, Config{Bundles: cfg.Bundles}).Restore(g.save()), `writable folder at "/host/dir"`)
	bare := newGuest(t, Config{Bundles: cfg.Bundles, AcceptChanges: true})
	require.NoError(t, bare.Restore(g.save()))
	require.Equal(t, []string{"level", "same", "tmp"}, bare.list("."))

	g.open("host/dir/log", 0, readWrite)
	g.open("far/away", 0, rightRead)
	data := g.save()
	require.NoError(t, restore(data, func(*Config) {}))
	require.ErrorContains(t, restore(data, func(c *Config) { c.Dirs, c.AcceptChanges = nil, true }), `"/host/dir/log" was open`)
	require.ErrorContains(t, restore(data, func(c *Config) { c.Dirs = []Dir{{dir, "/host/dir", true}} }), "read-only")
	require.ErrorContains(t, restore(data, func(c *Config) { c.LazyFiles = nil }), `"/far/away" was open`)
	require.ErrorContains(t, restore(data, func(c *Config) { c.Bundles = nil }), `"/level" is missing`)
	require.ErrorContains(t, restore(data, func(c *Config) {
		c.Bundles = []*bundle.Bundle{pack(t, "same", "", "level", "two")}
	}), `"/level" has changed`)

	require.NoError(t, os.Remove(filepath.Join(dir, "log")))
	require.ErrorContains(t, restore(data, func(*Config) {}), `"/host/dir/log" is gone`)
	require.NoError(t, os.Chtimes(filepath.Join(dir, "source"), time.Time{}, time.Unix(1, 0)))
	require.ErrorContains(t, restore(data, func(*Config) {}), `lazy file "/far/away" has changed`)
	require.ErrorContains(t, restore([]byte{99}, func(*Config) {}), "format 99")
}

func TestVirtualRandomRepeatsAcrossAHop(t *testing.T) {
	draw := func(g *guest) string {
		g.must("random_get", dataAt, 16)
		return string(g.c.Memory[dataAt:][:16])
	}
	one, two := newGuest(t, Config{}), newGuest(t, Config{})
	first := draw(one)
	require.Equal(t, first, draw(two))
	two.hop()
	second := draw(one)
	require.Equal(t, second, draw(two))
	require.NotEqual(t, first, second)
	require.NotEqual(t, first, draw(newGuestOn(t, Config{}, false)))
}

// busyGuest has one of everything that can be saved.
func busyGuest(t testing.TB, cfg Config) *guest {
	g := newGuest(t, cfg)
	require.Equal(t, vfs.OK, g.write(g.open("tmp/file", openCreate, readWrite), "text"))
	g.must("path_symlink", "file", root, "tmp/link")
	g.must("path_link", root, 0, "tmp/file", root, "hard")
	g.must("path_unlink_file", root, "d/gone")
	g.open("d/kept", 0, readWrite)
	g.open("m/file", 0, rightRead)
	g.entries(g.open("d", 0, rightReaddir), 0)
	g.must("fd_flock", g.open("tmp/file", 0, rightRead), lockTry, vfs.SharedLock)
	g.must("fd_pipe", resultAt)
	require.Equal(t, vfs.OK, g.write(g.u32(resultAt+4), "piped"))
	g.must("sock_pair", channel.Datagram, resultAt)
	require.Equal(t, vfs.OK, g.write(g.u32(resultAt), "paired"))
	g.must("sock_open", channel.IPv4, channel.Stream, resultAt)
	g.must("timer_set", 0, vectorAt, eventsAt)
	return g
}

func busyConfig(t testing.TB) Config {
	return Config{
		Args: []string{"a"}, Env: []string{"K=V"}, MaxFileBytes: 1 << 20,
		Bundles: []*bundle.Bundle{pack(t, "d/kept", "kept", "d/gone", "")},
		Dirs:    []Dir{{folder(t, "file", "text"), "/m", true}},
	}
}

// callWildly makes calls with nonsense for arguments, and checks that the journal has every change.
func (g *guest) callWildly(random *rand.Rand, calls int) {
	const size = 512
	memory := make([]byte, size)
	for i := 0; i < size; i += 4 {
		le.PutUint32(memory[i:], uint32(random.IntN(4)*random.IntN(size/4)))
	}
	copy(memory, "tmp/link/../d/kept")
	for range calls {
		f := Funcs[random.IntN(len(Funcs))]
		var journal []host.Range
		c := host.Call{Memory: slices.Clone(memory), Journal: &journal, Wait: &host.Wait{Retry: random.IntN(2) == 0}}
		c.Wait.State = [3]int64{int64(random.Uint64()), int64(random.Uint64())}
		for range max(len(f.Type.Params), 1) {
			c.Stack = append(c.Stack, []uint64{
				0, 0, 1, 3, random.Uint64N(9), random.Uint64N(9), random.Uint64N(size), size - 1, 1<<32 - 1, 1<<63 - 1, random.Uint64(),
			}[random.IntN(11)])
		}
		arguments := slices.Clone(c.Stack)
		if f.Call(g.Service, &c) == host.Blocked {
			require.Equal(g, arguments, c.Stack)
		}
		for _, written := range journal {
			copy(memory[written.Start:][:written.Length], c.Memory[written.Start:])
		}
		if !bytes.Equal(memory, c.Memory) {
			g.Fatalf("%s wrote past the journal", f.Name)
		}
	}
}

func TestWildArguments(t *testing.T) {
	cfg := busyConfig(t)
	for seed := range uint64(300) {
		cfg.Stdin, cfg.Stdout = strings.NewReader("input"), &bytes.Buffer{}
		g := busyGuest(t, cfg)
		g.callWildly(rand.New(rand.NewPCG(seed, 2)), 500)
		g.hop()
	}
}

func FuzzRestore(f *testing.F) {
	cfg := busyConfig(f)
	data := busyGuest(f, cfg).save()
	f.Add(data)
	for i := range data {
		f.Add(data[:i])
		f.Add(slices.Concat(data[:i], []byte{data[i] + 1}, data[i+1:]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		original := bytes.Clone(data)
		if g := newGuest(t, cfg); g.Restore(data) == nil {
			g.callWildly(rand.New(rand.NewPCG(uint64(len(data)), 3)), 300)
			g.save()
		}
		require.Equal(t, original, data)
	})
}

func TestNewIsSmall(t *testing.T) {
	env := host.NewEnv(false, func() {})
	size := allocated(func() {
		for range 1000 {
			_, _ = New(env, Config{})
		}
	})
	require.Less(t, size/1000, uint64(680))
}

func TestHotCallsDoNotAllocate(t *testing.T) {
	input, feed, err := os.Pipe()
	require.NoError(t, err)
	defer func() { _, _ = input.Close(), feed.Close() }()
	g := newGuestOn(t, Config{Stdin: input, Stdout: feed, Dirs: []Dir{{Host: t.TempDir(), Guest: "/host"}}}, false)
	require.NoError(t, g.WriteFile("memory", make([]byte, 1<<20)))
	inMemory, onHost := uint64(g.open("memory", 0, readWrite)), uint64(g.open("host/file", openCreate, readWrite))
	g.vectors(30)
	for _, call := range []struct {
		name string
		fd   uint64
	}{{"fd_write", 1}, {"fd_read", 0}, {"fd_write", inMemory}, {"fd_read", inMemory}, {"fd_write", onHost}, {"fd_read", onHost}, {"clock_time_get", 1}} {
		f := funcNamed(call.name)
		g.c.Stack = []uint64{0, vectorAt, 2, resultAt}
		require.Zero(t, testing.AllocsPerRun(100, func() {
			g.c.Stack[0] = call.fd
			f.Call(g.Service, &g.c)
		}), call)
		require.Zero(t, g.c.Stack[0], call)
	}
}

func BenchmarkNew(b *testing.B) {
	env := host.NewEnv(false, func() {})
	b.ReportAllocs()
	for b.Loop() {
		s, _ := New(env, Config{})
		_ = s.Close()
	}
}
