package stream

import (
	"errors"
	"os"
	"path"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	pipeBuffer          = 4096 // PIPE_BUF
	sendsWithoutWaiting = true
)

// reopen opens what a file refers to again, in non-blocking mode and with an offset of its own.
func reopen(file *os.File, flag int) (opened *os.File, err error) {
	err = control(file, func(fd int) error {
		link := "/proc/self/fd/" + strconv.Itoa(fd)
		if target, _ := os.Readlink(link); path.Base(target) == "ptmx" { // which would make a new terminal
			return errors.ErrUnsupported
		}
		// Go's poller would be woken by every read at the other end, and takes no file that it finds blocking.
		again, err := unix.Open(link, flag|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		err = unix.SetNonblock(again, false)
		opened = os.NewFile(uintptr(again), file.Name())
		err = errors.Join(err, unix.SetNonblock(again, true))
		if err != nil {
			_ = opened.Close()
		}
		return err
	})
	return opened, err
}
