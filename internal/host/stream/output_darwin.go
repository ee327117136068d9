package stream

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	pipeBuffer          = 512 // PIPE_BUF
	sendsWithoutWaiting = false
)

// reopen opens what a file refers to again, by its path, in non-blocking mode and with an offset of its own.
func reopen(file *os.File, flag int) (*os.File, error) {
	name := new([unix.PathMax]byte)
	var pinner runtime.Pinner
	pinner.Pin(name)
	defer pinner.Unpin()
	err := control(file, func(fd int) error {
		_, err := unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name))))
		return err
	})
	if err != nil {
		return nil, err
	}
	path, _, _ := bytes.Cut(name[:], []byte{0})
	opened, err := os.OpenFile(string(path), flag|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	if err == nil && !sameFile(file, opened) {
		return nil, errors.Join(os.ErrNotExist, opened.Close())
	}
	return opened, err
}
