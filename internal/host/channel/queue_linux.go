package channel

import "golang.org/x/sys/unix"

const countPending, keepIdle, pollPeerShut = unix.TIOCINQ, unix.TCP_KEEPIDLE, unix.POLLRDHUP

// changeQueue collects the sockets whose readiness has changed. Its descriptor is readable while it holds any.
type changeQueue struct {
	fd     int
	events [256]unix.EpollEvent
}

func newChangeQueue() (*changeQueue, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &changeQueue{fd: fd}, err
}

func (q *changeQueue) add(h handle) error {
	const changes = unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLRDHUP | unix.EPOLLET
	return unix.EpollCtl(q.fd, unix.EPOLL_CTL_ADD, int(h), &unix.EpollEvent{Events: changes, Fd: int32(h)})
}

func (q *changeQueue) drain(changed func(handle)) {
	for n := len(q.events); n == len(q.events); {
		n, _ = unix.EpollWait(q.fd, q.events[:], 0) // after a failure the queue stays readable
		for _, event := range q.events[:max(n, 0)] {
			changed(handle(event.Fd))
		}
	}
}

func (q *changeQueue) close() { _ = unix.Close(q.fd) }
