//go:build linux || darwin

package stream

import (
	"io"
	"net"
	"os"
	"sync"
	"syscall"
)

// polled is a pipe, socket or terminal that is read only once the system says that it is readable.
type polled struct {
	reader io.Reader
	fd     int
	wake   func()
}

func newPolled(r io.Reader, wake func()) source {
	switch r.(type) {
	case *os.File, *net.TCPConn, *net.UnixConn: // not their wrappers, which may buffer
	default:
		return nil
	}
	p := &polled{reader: r, wake: wake}
	if err := control(r.(syscall.Conn), func(fd int) error { p.fd = fd; return nil }); err != nil || !canPoll(p.fd) {
		return nil
	}
	return p
}

// turns keeps instances that share a descriptor from both finding the same bytes readable.
var turns [64]sync.Mutex

func (p *polled) Read(into []byte) (int, error) {
	turn := &turns[p.fd%len(turns)]
	turn.Lock()
	defer turn.Unlock()
	if !p.ready() {
		return 0, ErrWouldBlock
	}
	return p.reader.Read(into)
}

// ready is true of a descriptor that cannot be watched, so that Read reports what is wrong with it.
func (p *polled) ready() bool { return readable(p.fd) || poller.watch(p) != nil }

func (*polled) taken() []byte { return nil }

func (p *polled) close() { poller.forget(p) }

// watchers is the one poller that all instances share.
type watchers struct {
	mu      sync.Mutex
	waiting map[int]map[*polled]struct{}
	system  systemPoller
}

var poller = watchers{waiting: map[int]map[*polled]struct{}{}}

func (w *watchers) watch(p *polled) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.arm(p.fd); err != nil {
		return err
	}
	if w.waiting[p.fd] == nil {
		w.waiting[p.fd] = map[*polled]struct{}{}
	}
	w.waiting[p.fd][p] = struct{}{}
	return nil
}

func (w *watchers) forget(p *polled) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if delete(w.waiting[p.fd], p); len(w.waiting[p.fd]) == 0 {
		delete(w.waiting, p.fd)
	}
}

func (w *watchers) fire(fd int) {
	w.mu.Lock()
	waiting := w.waiting[fd]
	delete(w.waiting, fd)
	w.mu.Unlock()
	for p := range waiting {
		p.wake()
	}
}
