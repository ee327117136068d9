package wasi

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/tools/testkit"
)

type subscription struct {
	kind    byte
	subject uint32 // a clock or a descriptor
	timeout time.Duration
	flags   byte
}

// tryPoll numbers the subscriptions from 0.
func (g *guest) tryPoll(list ...subscription) errno {
	for i, s := range list {
		out := g.c.Memory[dataAt+i*subscriptionSize:]
		le.PutUint64(out, uint64(i))
		le.PutUint32(out[16:], s.subject)
		le.PutUint64(out[24:], uint64(s.timeout))
		out[8], out[40] = s.kind, s.flags
	}
	return g.try("poll_oneoff", dataAt, eventsAt, len(list), resultAt)
}

func (g *guest) fired() (numbers []int) {
	for i := range g.u32(resultAt) {
		numbers = append(numbers, g.u32(eventsAt+i*eventSize))
	}
	return numbers
}

func osPipe(t *testing.T) (*os.File, *os.File) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func send(t *testing.T, w io.Writer, text string) {
	_, err := io.WriteString(w, text)
	require.NoError(t, err)
}

func TestSleep(t *testing.T) {
	g := newGuest(t, Config{})
	require.Equal(t, blocked, g.tryPoll(subscription{}), "even a sleep of no time is a stop")
	require.Equal(t, vfs.OK, g.again("poll_oneoff"))

	require.Equal(t, blocked, g.tryPoll(subscription{timeout: -1}, subscription{subject: 1, timeout: time.Minute}))
	g.env.SkipTo(int64(time.Second))
	g.hop()
	require.Equal(t, blocked, g.again("poll_oneoff"))
	require.Equal(t, host.Sleep, g.c.Wait.Kind)
	require.Equal(t, int64(time.Minute), g.c.Wait.Until)
	require.Equal(t, vfs.OK, g.finish("poll_oneoff"))
	require.Equal(t, []int{1}, g.fired())

	require.Equal(t, blocked, g.tryPoll(subscription{timeout: time.Duration(g.env.Wall()) + time.Hour, flags: absoluteTime}))
	require.InDelta(t, int64(time.Hour+time.Minute), g.c.Wait.Until, float64(time.Millisecond))
}

func TestPollInput(t *testing.T) {
	r, w := osPipe(t)
	g := newGuest(t, Config{Stdin: r})
	require.Equal(t, blocked, g.tryPoll(subscription{kind: eventRead}, subscription{timeout: time.Second}))
	require.Equal(t, host.Input, g.c.Wait.Kind)
	require.Equal(t, vfs.OK, g.finish("poll_oneoff"))
	require.Equal(t, []int{1}, g.fired())

	require.Equal(t, blocked, g.tryPoll(subscription{kind: eventRead}))
	require.True(t, g.WaitingForInput())
	send(t, w, "x")
	require.Equal(t, vfs.OK, g.finish("poll_oneoff"))
	require.False(t, g.WaitingForInput())

	g.must("fd_fdstat_set_flags", 0, flagNonblock)
	require.Equal(t, "x", g.read(0, 9))
	require.Equal(t, vfs.EAGAIN, g.tryRead(0, 9))
}

func TestWaitingForAPipeHoldsNoGoroutineAndTakesNoMore(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot poll a pipe")
	}
	r, w := osPipe(t)
	before := runtime.NumGoroutine()
	var guests []*guest
	for range 50 {
		guests = append(guests, newGuest(t, Config{Stdin: r}))
		require.Equal(t, blocked, guests[len(guests)-1].tryRead(0, 2))
	}
	require.LessOrEqual(t, runtime.NumGoroutine(), before+1)
	guests[0].hop()
	require.Equal(t, blocked, guests[0].again("fd_read"))

	send(t, w, strings.Repeat("ab", 50)+"rest")
	for _, g := range guests {
		require.Equal(t, vfs.OK, g.finish("fd_read"))
		require.Equal(t, "ab", g.data())
	}
	require.NoError(t, w.Close())
	rest, err := io.ReadAll(r)
	require.NoError(t, err)
	require.Equal(t, "rest", string(rest))
	require.Empty(t, guests[0].read(0, 2))
}

func TestAnyReaderLosesNothingInAHop(t *testing.T) {
	r, w := io.Pipe()
	g := newGuest(t, Config{Stdin: r})
	require.Equal(t, blocked, g.tryRead(0, 9))
	g.hop() // with a Read under way
	send(t, w, "first")
	g.awaitWake()
	g.hop() // with its bytes taken
	require.Equal(t, "first", g.read(0, 9))

	require.Equal(t, blocked, g.tryRead(0, 9))
	data := g.save()
	send(t, w, "too late")
	g.awaitWake()
	require.NoError(t, g.Close())
	g = newGuest(t, g.cfg)
	require.NoError(t, g.Restore(data))
	require.Equal(t, "too late", g.read(0, 9))

	require.NoError(t, w.CloseWithError(io.ErrUnexpectedEOF))
	require.Equal(t, vfs.EIO, g.call("fd_read", 0, vectorAt, 2, resultAt))
}

func TestRedirectedInputIsReadAtOnce(t *testing.T) {
	file, err := os.Open(filepath.Join(folder(t, "input", "abcdef"), "input"))
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	for _, want := range []string{"abcd", "ef", ""} {
		g := newGuest(t, Config{Stdin: file})
		require.Equal(t, vfs.OK, g.tryRead(0, 4))
		require.Equal(t, want, g.data())
	}
}

func TestLongReadsAreCutShort(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	const size = 17 << 20
	text := strings.Repeat("x", size)
	source := filepath.Join(folder(t, "big", text), "big")
	g := newGuest(t, Config{LazyFiles: []bundle.Spec{{Source: source, Path: "/"}}, Stdin: struct{ io.Reader }{strings.NewReader(text)}})
	g.c.Memory = make([]byte, dataAt+size)
	require.Equal(t, 16<<20, len(g.read(g.open("big", 0, rightRead), size)))
	require.Equal(t, 64<<10, len(g.read(0, size)))
}

func TestLazyReadIsIssuedAgainAfterAHop(t *testing.T) {
	source := filepath.Join(folder(t, "big", strings.Repeat("0123456789", 100_000)), "big")
	g := newGuest(t, Config{LazyFiles: []bundle.Spec{{Source: source, Path: "/data/"}}})
	require.Equal(t, vfs.EROFS, g.tryOpen("data/big", 0, readWrite))
	fd := g.open("data/big", 0, rightRead)
	g.must("fd_seek", fd, -7, io.SeekEnd, resultAt)
	require.Equal(t, blocked, g.tryRead(fd, 100))
	require.Equal(t, host.Transfer, g.c.Wait.Kind)
	g.hop()
	require.Equal(t, blocked, g.again("fd_read"))
	require.Equal(t, vfs.OK, g.finish("fd_read"))
	require.Equal(t, "3456789", g.data())

	require.NoError(t, os.Truncate(source, 5))
	require.Equal(t, vfs.EIO, g.call("fd_pread", fd, vectorAt, 2, 0, resultAt))
}
