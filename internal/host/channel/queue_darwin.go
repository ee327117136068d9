package channel

import "golang.org/x/sys/unix"

// The first is FIONREAD, which package unix does not name.
const countPending, keepIdle, pollPeerShut = 0x4004667f, unix.TCP_KEEPALIVE, unix.POLLHUP

// changeQueue collects the sockets whose readiness has changed. Its descriptor is readable while it holds any.
type changeQueue struct {
	fd     int
	events [256]unix.Kevent_t
}

func newChangeQueue() (*changeQueue, error) {
	fd, err := unix.Kqueue() // no child inherits one
	return &changeQueue{fd: fd}, err
}

func (q *changeQueue) add(h handle) error {
	var changes [2]unix.Kevent_t
	unix.SetKevent(&changes[0], int(h), unix.EVFILT_READ, unix.EV_ADD|unix.EV_CLEAR)
	unix.SetKevent(&changes[1], int(h), unix.EVFILT_WRITE, unix.EV_ADD|unix.EV_CLEAR)
	_, err := unix.Kevent(q.fd, changes[:], nil, nil)
	return err
}

func (q *changeQueue) drain(changed func(handle)) {
	for n := len(q.events); n == len(q.events); {
		n, _ = unix.Kevent(q.fd, nil, q.events[:], &unix.Timespec{}) // after a failure the queue stays readable
		for _, event := range q.events[:max(n, 0)] {
			changed(handle(event.Ident))
		}
	}
}

func (q *changeQueue) close() { _ = unix.Close(q.fd) }
