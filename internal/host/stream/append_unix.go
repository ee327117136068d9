//go:build unix

package stream

import (
	"os"

	"golang.org/x/sys/unix"
)

// appends reports whether a file is open as a shell's >> opens it.
func appends(file *os.File) bool {
	flags, err := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_APPEND != 0
}
