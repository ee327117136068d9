// Package filelock tells a file that a living process uses from one that a dead process left behind.
package filelock

import (
	"errors"
	"io/fs"
	"os"
)

// ErrHeld reports a file that someone else has open through this package.
var ErrHeld = errors.New("the file is in use")

// Open opens a regular file and holds it until it is closed, or the process ends. The holder may rename
// or remove it meanwhile. On a file system without locks, only the file's maker gets it.
func Open(path string, flag int, perm fs.FileMode) (*os.File, error) {
	f, err := open(path, flag, perm)
	if err != nil {
		return nil, err
	}
	err = lock(f)
	if !errors.Is(err, ErrHeld) && flag&os.O_EXCL != 0 {
		err = nil
	}
	if err == nil && !isAt(f, path) { // its last holder has moved it
		err = ErrHeld
	}
	if err != nil {
		_ = f.Close()
		return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
	}
	return f, nil
}

func isAt(f *os.File, path string) bool {
	opened, err := f.Stat()
	if err != nil {
		return false
	}
	named, err := os.Lstat(path)
	return err == nil && named.Mode().IsRegular() && os.SameFile(opened, named)
}
