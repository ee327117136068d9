package vfs

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/windows"
)

// Windows's locks keep others from reading and writing, so these lie far beyond the file's end, where they
// only exclude each other. The last byte, which no range reaches, stands for the whole file.
const lockBase = 1 << 63

func changeLock(holder *os.File, start, length uint64, wanted LockType) error {
	at := &windows.Overlapped{Offset: uint32(lockBase + start), OffsetHigh: uint32((lockBase + start) >> 32)}
	if wanted == Unlocked {
		return windows.UnlockFileEx(windows.Handle(holder.Fd()), 0, uint32(length), uint32(length>>32), at)
	}
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if wanted == ExclusiveLock {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	err := windows.LockFileEx(windows.Handle(holder.Fd()), flags, 0, uint32(length), uint32(length>>32), at)
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return syscall.EAGAIN
	}
	return err
}

// changeLocks takes or drops each of some that is not among others. It stops at the first that it cannot take.
func changeLocks(holder *os.File, some, others []Lock, drop bool) error {
	for _, lock := range some {
		if slices.Contains(others, lock) {
			continue
		}
		if drop {
			lock.Type = Unlocked
		}
		if err := changeLock(holder, uint64(lock.Start), uint64(lock.End-lock.Start), lock.Type); err != nil && !drop {
			return err
		}
	}
	return nil
}

// lockHostRange drops and takes whole ranges, since Windows can neither split one nor change its type.
func lockHostRange(holder *os.File, _ Lock, held, next []Lock) error {
	_ = changeLocks(holder, held, next, true)
	err := changeLocks(holder, next, held, false)
	if err != nil {
		_ = changeLocks(holder, next, held, true)
		if changeLocks(holder, held, next, false) != nil {
			return syscall.ENOLCK
		}
	}
	return err
}

// hostObstacle can only try the lock, so it gives the obstacle the range that was asked for.
func hostObstacle(holder *os.File, lock Lock, held []Lock) (Lock, error) {
	next := withLock(held, lock)
	err := lockHostRange(holder, lock, held, next)
	if errors.Is(err, syscall.EAGAIN) {
		return Lock{lock.Start, lock.End, ExclusiveLock}, nil
	}
	if err == nil {
		err = lockHostRange(holder, lock, next, held)
	}
	return Lock{Type: Unlocked}, err
}

func lockHostWhole(holder *os.File, wanted LockType) error {
	return changeLock(holder, endOfLocks, 1, wanted)
}
