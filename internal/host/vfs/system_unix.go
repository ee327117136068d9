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

var hostUser = uint32(os.Geteuid())

// hostMask is the process's umask. It can only be read by setting it, so that happens once, before main.
var hostMask = func() Mode {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return Mode(mask)
}()

// openHost turns appending on behind Go's back, whose WriteAt would otherwise refuse for good.
func openHost(root *os.Root, rel string, flags Flags, mode Mode) (*os.File, error) {
	host, err := root.OpenFile(rel, flags.system(), mode.system().Perm())
	if err != nil || !flags.appends() {
		return host, err
	}
	err = setAppend(host, flags)
	if err != nil {
		return nil, errors.Join(err, host.Close())
	}
	return host, nil
}

func (file *File) setHostAppend(flags Flags) Errno { return ErrnoOf(setAppend(file.host, flags)) }

func setAppend(host *os.File, flags Flags) error {
	status := neverWait
	if flags.appends() {
		status |= unix.O_APPEND
	}
	_, err := unix.FcntlInt(host.Fd(), unix.F_SETFL, status)
	return err
}

func setOpenTimes(host *os.File, access, modify int64) error {
	return unix.Futimes(int(host.Fd()), []unix.Timeval{timeval(access), timeval(modify)})
}

// timeval rounds down, before 1970 too.
func timeval(nanoseconds int64) unix.Timeval {
	moment := time.Unix(0, nanoseconds).Truncate(time.Microsecond)
	value := unix.NsecToTimeval(int64(moment.Nanosecond()))
	value.Sec = moment.Unix()
	return value
}

func checkAccess(root *os.Root, rel string, wanted Mode) error {
	dir, err := root.OpenFile(path.Dir(rel), os.O_RDONLY|neverWait, 0)
	if err != nil {
		return err
	}
	return errors.Join(unix.Faccessat(int(dir.Fd()), path.Base(rel), uint32(wanted), 0), dir.Close())
}

func describeSystem(stat *Stat, system any) bool {
	s, ok := system.(*syscall.Stat_t)
	if ok {
		stat.Device, stat.Inode, stat.Links = uint64(s.Dev), s.Ino, uint64(s.Nlink) //nolint:unconvert // the types vary by system
		stat.Foreign = s.Uid != hostUser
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
