package stream

import (
	"errors"
	"maps"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

const getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA

// On macOS only select works on every terminal. It takes descriptors below selectLimit, and cannot
// be told of a new one while it waits, so it starts again at every selectPeriod.
const (
	selectLimit  = 1024
	selectPeriod = 10 * time.Millisecond
)

type systemPoller struct{ running bool }

func canPoll(fd int) bool { return fd < selectLimit }

func readable(fd int) bool { return anyReadable([]int{fd}, 0) }

func anyReadable(fds []int, wait time.Duration) bool {
	var set unix.FdSet
	for _, fd := range fds {
		set.Set(fd)
	}
	timeout := unix.NsecToTimeval(int64(wait))
	n, err := unix.Select(slices.Max(fds)+1, &set, nil, nil, &timeout)
	return n > 0 || errors.Is(err, unix.EBADF)
}

// arm has fire called when a descriptor in w.waiting is readable.
func (w *watchers) arm(int) error {
	if !w.system.running {
		w.system.running = true
		go w.run()
	}
	return nil
}

func (w *watchers) run() {
	for {
		w.mu.Lock()
		fds := slices.Collect(maps.Keys(w.waiting))
		w.system.running = len(fds) > 0
		w.mu.Unlock()
		if len(fds) == 0 {
			return
		}
		if !anyReadable(fds, selectPeriod) {
			continue
		}
		for _, fd := range fds {
			if readable(fd) {
				w.fire(fd)
			}
		}
	}
}
