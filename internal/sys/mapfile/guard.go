package mapfile

import (
	"errors"
	"runtime/debug"
)

// ErrShrunk is the failure to read a mapped file that has been cut short since it was opened.
var ErrShrunk = errors.New("the file was overwritten while it was in use")

// Guard calls read, which may touch a File's Data on this goroutine. Where the system would end the
// process with SIGBUS, it returns ErrShrunk.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrShrunk
		default:
			panic(cause)
		}
	}()
	return read()
}

// Copy is copy under Guard.
func Copy(to, from []byte) error {
	return Guard(func() error {
		copy(to, from)
		return nil
	})
}
