//go:build linux || darwin

package wasi

import (
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
	"golang.org/x/term"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

func (g *guest) setRaw(least, tenths uint32) {
	le.PutUint32(g.c.Memory[dataAt:], 0)
	le.PutUint32(g.c.Memory[dataAt+4:], least)
	le.PutUint32(g.c.Memory[dataAt+8:], tenths)
	g.must("tty_set", 0, dataAt)
}

func TestTerminal(t *testing.T) {
	keyboard, tty, err := pty.Open()
	require.NoError(t, err)
	defer func() { _, _ = keyboard.Close(), tty.Close() }()
	require.NoError(t, pty.Setsize(tty, &pty.Winsize{Rows: 30, Cols: 100}))
	original, err := term.GetState(int(tty.Fd()))
	require.NoError(t, err)
	_, pipe := osPipe(t)
	g := newGuest(t, Config{Stdin: tty, Stdout: pipe})

	for fd, kind := range []vfs.Kind{vfs.CharDevice, vfs.Unknown} {
		g.must("fd_fdstat_get", fd, dataAt)
		require.EqualValues(t, kind, g.c.Memory[dataAt])
	}
	require.Equal(t, vfs.ENOTTY, g.call("tty_get", 1, dataAt))
	g.must("tty_size", 0, dataAt)
	require.Equal(t, []int{30, 100}, []int{g.u32(dataAt), g.u32(dataAt + 4)})
	g.must("tty_get", 0, dataAt)
	require.Equal(t, 127, g.u32(dataAt))

	g.setRaw(0, 0)
	require.Equal(t, vfs.OK, g.tryRead(0, 9))
	require.Empty(t, g.data())

	g.setRaw(0, 2)
	g.hop()
	require.Equal(t, blocked, g.tryRead(0, 9))
	require.Equal(t, int64(200*time.Millisecond), g.c.Wait.Until)
	require.Equal(t, vfs.OK, g.finish("fd_read"))
	require.Empty(t, g.data())

	g.setRaw(3, 1)
	require.Equal(t, blocked, g.tryRead(0, 9))
	require.Equal(t, host.Forever, g.c.Wait.Until, "the timer starts with the first byte")
	send(t, keyboard, "\r")
	require.Equal(t, vfs.OK, g.finish("fd_read"))
	require.Equal(t, "\r", g.data())

	g.setRaw(2, 0)
	send(t, keyboard, "a")
	require.Equal(t, blocked, g.tryRead(0, 9))
	g.hop()
	send(t, keyboard, "b")
	require.Equal(t, "ab", g.read(0, 9))

	require.NoError(t, g.Close())
	final, err := term.GetState(int(tty.Fd()))
	require.NoError(t, err)
	require.Equal(t, original, final)
}

func TestTheTerminalOpensByName(t *testing.T) {
	require.Equal(t, vfs.ENOENT, newGuest(t, Config{}).tryOpen("dev/tty", 0, readWrite))

	keyboard, terminal, err := pty.Open()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = terminal.Close(), keyboard.Close() })
	g := newGuest(t, Config{Stdin: terminal, Stderr: terminal})
	fd := g.open("dev/tty", 0, readWrite)
	g.hop()
	require.Equal(t, vfs.OK, g.write(fd, "?"))
	shown := make([]byte, 1)
	_, err = keyboard.Read(shown)
	require.NoError(t, err)
	require.Equal(t, "?", string(shown))
	_, err = keyboard.WriteString("yes\n")
	require.NoError(t, err)
	require.Equal(t, "yes\n", g.read(fd, 10))
}
