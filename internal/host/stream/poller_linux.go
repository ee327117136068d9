package stream

import (
	"errors"

	"golang.org/x/sys/unix"
)

const getTermios, setTermios = unix.TCGETS, unix.TCSETS

type systemPoller struct {
	started bool
	epoll   int
}

func canPoll(int) bool { return true }

func readable(fd int) bool {
	fds := [1]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	n, _ := unix.Poll(fds[:], 0)
	return n > 0
}

// arm has fire called once when fd is readable.
func (w *watchers) arm(fd int) error {
	if !w.system.started {
		epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		if err != nil {
			return err
		}
		w.system = systemPoller{true, epoll}
		go w.run(epoll)
	}
	event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT, Fd: int32(fd)}
	err := unix.EpollCtl(w.system.epoll, unix.EPOLL_CTL_MOD, fd, &event)
	if errors.Is(err, unix.ENOENT) {
		err = unix.EpollCtl(w.system.epoll, unix.EPOLL_CTL_ADD, fd, &event)
	}
	return err
}

func (w *watchers) run(epoll int) {
	var events [128]unix.EpollEvent
	for {
		n, _ := unix.EpollWait(epoll, events[:], -1) // only a signal can make it fail
		for _, event := range events[:max(n, 0)] {
			w.fire(int(event.Fd))
		}
	}
}
