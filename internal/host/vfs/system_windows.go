package vfs

import (
	"errors"
	"os"
	"syscall"
	"time"
)

const neverWait = 0

func describeSystem(stat *Stat, system any) bool {
	if s, ok := system.(*syscall.Win32FileAttributeData); ok {
		stat.Access = s.LastAccessTime.Nanoseconds()
	}
	return false
}

func setLinkTimes(*os.Root, string, time.Time, time.Time) error { return errors.ErrUnsupported }
