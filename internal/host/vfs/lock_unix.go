//go:build linux || darwin

package vfs

import (
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

var systemLocks = []int16{SharedLock: unix.F_RDLCK, ExclusiveLock: unix.F_WRLCK, Unlocked: unix.F_UNLCK}

func (l Lock) system() *unix.Flock_t {
	system := &unix.Flock_t{Type: systemLocks[l.Type], Start: l.Start}
	if l.End != endOfLocks {
		system.Len = l.End - l.Start
	}
	return system
}

// lockHostRange applies lock, which turns the ranges held into those next.
func lockHostRange(holder *os.File, lock Lock, _, _ []Lock) error {
	err := unix.FcntlFlock(holder.Fd(), setHandleLock, lock.system())
	if errors.Is(err, unix.EACCES) {
		return unix.EAGAIN
	}
	return err
}

func hostObstacle(holder *os.File, lock Lock, _ []Lock) (Lock, error) {
	found := lock.system()
	if err := unix.FcntlFlock(holder.Fd(), getHandleLock, found); err != nil {
		return Lock{}, err
	}
	obstacle := Lock{found.Start, endOfLocks, LockType(slices.Index(systemLocks, found.Type))}
	if found.Len > 0 && found.Len < endOfLocks-found.Start {
		obstacle.End = found.Start + found.Len
	}
	return obstacle, nil
}

func lockHostWhole(holder *os.File, wanted LockType) error {
	how := [...]int{SharedLock: unix.LOCK_SH, ExclusiveLock: unix.LOCK_EX, Unlocked: unix.LOCK_UN}[wanted]
	return unix.Flock(int(holder.Fd()), how|unix.LOCK_NB)
}
