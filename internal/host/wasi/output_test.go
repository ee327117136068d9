//go:build linux || darwin

package wasi

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

func TestAWriteThatNobodyReadsCanBeSaved(t *testing.T) {
	sockets := func(fds []int) error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		copy(fds, pair[:])
		return err
	}
	for name, connect := range map[string]func([]int) error{"pipe": unix.Pipe, "socket": sockets, "the process's own": unix.Pipe} {
		t.Run(name, func(t *testing.T) {
			fds := make([]int, 2)
			require.NoError(t, connect(fds))
			reader, writer := os.NewFile(uintptr(fds[0]), "reader"), os.NewFile(uintptr(fds[1]), "writer")
			defer func() { _, _ = reader.Close(), writer.Close() }()
			if name == "the process's own" {
				defer func(old *os.File) { os.Stderr = old }(os.Stderr)
				os.Stderr = writer
			}
			g := newGuest(t, Config{Stdout: writer, Stoppable: true})
			var want strings.Builder
			for result := vfs.OK; result != blocked; {
				start := want.Len()
				for want.Len() < start+50_000 {
					fmt.Fprintln(&want, want.Len())
				}
				size := copy(g.c.Memory[dataAt:], want.String()[start:])
				result = g.try("fd_write", 1, g.vectors(size), 2, resultAt)
			}
			require.Equal(t, host.Output, g.c.Wait.Kind)
			flags, err := unix.FcntlInt(uintptr(fds[1]), unix.F_GETFL, 0)
			require.NoError(t, err)
			require.Zero(t, flags&unix.O_NONBLOCK)

			g.hop()
			got := make(chan []byte)
			go func() {
				data, _ := io.ReadAll(reader)
				got <- data
			}()
			result := g.again("fd_write")
			if result == blocked {
				result = g.finish("fd_write")
			}
			require.Equal(t, vfs.OK, result)
			require.GreaterOrEqual(t, g.u32(resultAt), 50_000)
			require.NoError(t, g.Close())
			require.NoError(t, writer.Close())
			require.Equal(t, want.String(), string(<-got))
		})
	}
}
