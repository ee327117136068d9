package vfs

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// Go's POSIX error numbers are invented on Windows, whose calls return these instead.
func init() {
	for cause, errno := range map[syscall.Errno]Errno{
		windows.ERROR_DIR_NOT_EMPTY: ENOTEMPTY, windows.ERROR_DISK_FULL: ENOSPC, windows.ERROR_HANDLE_DISK_FULL: ENOSPC,
		windows.ERROR_SHARING_VIOLATION: EBUSY, windows.ERROR_LOCK_VIOLATION: EBUSY, windows.ERROR_NOT_SAME_DEVICE: EXDEV,
		windows.ERROR_WRITE_PROTECT: EROFS, windows.ERROR_FILENAME_EXCED_RANGE: ENAMETOOLONG, windows.ERROR_INVALID_NAME: EINVAL,
		windows.ERROR_BROKEN_PIPE: EPIPE, windows.ERROR_NO_DATA: EPIPE, windows.ERROR_PRIVILEGE_NOT_HELD: EPERM,
	} {
		// It goes after its POSIX twin, which Err returns, and before the general errors that it may also match.
		for i, twin := range causes {
			if twin.errno == errno {
				twin.cause = cause
				causes = slices.Insert(causes, i+1, twin)
				break
			}
		}
	}
}

const neverWait = 0

// hostMask is never applied: of a mode, Windows keeps only whether the owner may write.
const hostMask = usualMask

func openHost(root *os.Root, rel string, flags Flags, mode Mode) (*os.File, error) {
	system := flags.system()
	if flags.appends() {
		system |= os.O_APPEND
	}
	return root.OpenFile(rel, system, mode.system().Perm())
}

// setHostAppend opens the file again, since a handle's access is fixed.
func (file *File) setHostAppend(flags Flags) Errno {
	if file.removed {
		return ENOTSUP
	}
	return file.openHandle(flags)
}

func setOpenTimes(*os.File, int64, int64) error { return errors.ErrUnsupported }

func checkAccess(root *os.Root, rel string, wanted Mode) error {
	info, err := root.Lstat(rel)
	if err == nil && (modeOf(info.Mode())>>6)&wanted != wanted {
		return os.ErrPermission
	}
	return err
}

func describeSystem(stat *Stat, system any) bool {
	if s, ok := system.(*syscall.Win32FileAttributeData); ok {
		stat.Access = s.LastAccessTime.Nanoseconds()
	}
	return false
}

func setLinkTimes(*os.Root, string, time.Time, time.Time) error { return errors.ErrUnsupported }
