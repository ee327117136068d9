//go:build linux || darwin

package vfs

import (
	"errors"
	"os"
	"path"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// neverWait keeps an open from hanging if a pipe has taken a file's place.
const neverWait = syscall.O_NONBLOCK

func describeSystem(stat *Stat, system any) bool {
	s, ok := system.(*syscall.Stat_t)
	if ok {
		stat.Device, stat.Inode, stat.Links = uint64(s.Dev), s.Ino, uint64(s.Nlink) //nolint:unconvert // the types vary by system
		stat.Access, stat.Change = accessAndChange(s)
	}
	return ok
}

// setLinkTimes sets the times of a symbolic link itself, which os.Root cannot do.
func setLinkTimes(root *os.Root, rel string, access, modify time.Time) error {
	dir, err := root.OpenFile(path.Dir(rel), os.O_RDONLY|neverWait, 0)
	if err != nil {
		return err
	}
	times := []unix.Timespec{unix.NsecToTimespec(access.UnixNano()), unix.NsecToTimespec(modify.UnixNano())}
	return errors.Join(unix.UtimesNanoAt(int(dir.Fd()), path.Base(rel), times, unix.AT_SYMLINK_NOFOLLOW), dir.Close())
}
