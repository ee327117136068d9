package checked

import (
	"io/fs"
	"os"
	"syscall"
)

// syncData leaves out the file's times, which would cost a commit of the file system's own journal.
func syncData(f *os.File) error {
	for {
		switch err := syscall.Fdatasync(int(f.Fd())); err {
		case nil:
			return nil
		case syscall.EINTR:
		default:
			return &fs.PathError{Op: "sync", Path: f.Name(), Err: err}
		}
	}
}
