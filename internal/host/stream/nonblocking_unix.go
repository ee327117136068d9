//go:build linux || darwin

package stream

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// In milliseconds: how long a write waits for a reader that is only a little behind, and how long a
// watcher may outlive its output.
const (
	patience    = 1
	watchPeriod = 50
)

// nonblockingWriter writes to a pipe, socket or terminal only what it has room for. It never changes the
// descriptor's blocking mode, which other processes share.
type nonblockingWriter struct {
	file *os.File
	twin *twin
	conn syscall.RawConn // of the twin, if there is one
	send func(fd int, p []byte) (int, error)
	wake func()

	watching, closed atomic.Bool

	// These carry a write through conn.Control without an allocation.
	attempt func(fd uintptr)
	rest    []byte
	full    bool
}

func newNonblockingWriter(file *os.File, wake func()) *nonblockingWriter {
	info, err := file.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 && TerminalOf(file) == nil {
		return nil
	}
	w := &nonblockingWriter{file: file, wake: wake, send: unix.Write}
	target := file
	switch {
	case isNonblocking(file):
	case info.Mode()&fs.ModeSocket != 0 && sendsWithoutWaiting:
		w.send = func(fd int, p []byte) (int, error) { return unix.SendmsgN(fd, p, nil, nil, unix.MSG_DONTWAIT) }
	default:
		w.twin = twinOf(file)
		if w.twin != nil {
			target = w.twin.file
		} else {
			w.send = writeIfReady
		}
	}
	if w.conn, err = target.SyscallConn(); err != nil {
		return nil
	}
	w.attempt = w.sendRest
	return w
}

func isNonblocking(file *os.File) bool {
	var flags int
	err := control(file, func(fd int) (err error) {
		flags, err = unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		return err
	})
	return err == nil && flags&unix.O_NONBLOCK != 0
}

func writable(fd, milliseconds int) bool {
	fds := [1]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
	n, _ := unix.Poll(fds[:], milliseconds)
	return n > 0
}

// writeIfReady writes no more than a writable descriptor is sure to take.
func writeIfReady(fd int, p []byte) (int, error) {
	if !writable(fd, 0) {
		return 0, unix.EAGAIN
	}
	return unix.Write(fd, p[:min(len(p), pipeBuffer)])
}

func (w *nonblockingWriter) sendRest(fd uintptr) {
	for waited := false; len(w.rest) > 0; {
		n, err := w.send(int(fd), w.rest)
		switch {
		case err == nil:
			w.rest, waited = w.rest[n:], false
		case errors.Is(err, unix.EINTR):
		case !errors.Is(err, unix.EAGAIN):
			return
		case waited:
			w.full = true
			return
		default:
			writable(int(fd), patience)
			waited = true
		}
	}
}

func (w *nonblockingWriter) Write(p []byte) (int, error) {
	w.rest, w.full = p, false
	_ = w.conn.Control(w.attempt) // a failure shows again below
	done := len(p) - len(w.rest)
	w.rest = nil
	if done == len(p) {
		return done, nil
	}
	if w.full {
		w.watch()
		return done, ErrWouldBlock
	}
	// The file reports the failure in Go's way, which for a broken standard output is SIGPIPE.
	n, err := w.file.Write(p[done:])
	return done + n, err
}

func (w *nonblockingWriter) watch() {
	if w.watching.Swap(true) {
		return
	}
	go func() {
		var err error
		for ready := false; !ready && err == nil && !w.closed.Load(); {
			err = w.conn.Control(func(fd uintptr) { ready = writable(int(fd), watchPeriod) })
		}
		w.watching.Store(false)
		w.wake()
	}()
}

func (w *nonblockingWriter) close() {
	if !w.closed.Swap(true) && w.twin != nil {
		w.twin.release(w.file)
	}
}

// twin is a standard stream of the process, opened again so that it has a blocking mode of its own.
// That saves a poll before each write. Other files get none: it would hide their Close from the reader.
type twin struct {
	file  *os.File
	users int
}

var (
	twinsMu sync.Mutex
	twins   = map[*os.File]*twin{}
)

func twinOf(file *os.File) *twin {
	if file != os.Stdout && file != os.Stderr {
		return nil
	}
	twinsMu.Lock()
	defer twinsMu.Unlock()
	if twins[file] == nil {
		opened, err := reopen(file, os.O_WRONLY)
		if err != nil {
			return nil
		}
		twins[file] = &twin{file: opened}
	}
	twins[file].users++
	return twins[file]
}

func (t *twin) release(original *os.File) {
	twinsMu.Lock()
	defer twinsMu.Unlock()
	t.users--
	if t.users == 0 {
		delete(twins, original)
		_ = t.file.Close() // it buffers nothing
	}
}
