package vfs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/emterp/emterp/internal/state/record"
)

// LockType is numbered as F_RDLCK, F_WRLCK and F_UNLCK are.
type LockType uint8

// The types of locks.
const (
	SharedLock LockType = iota
	ExclusiveLock
	Unlocked
)

// Lock covers the bytes from Start up to End.
type Lock struct {
	Start, End int64
	Type       LockType
}

// IsValid reports whether the lock has a type and covers something.
func (l Lock) IsValid() bool { return l.Start >= 0 && l.Start < l.End && l.Type <= Unlocked }

// maxLocks is how many separate ranges of one file may be locked.
const maxLocks = 4096

type fileID struct{ device, inode uint64 }

// rangeLocks are fcntl's locks on one host file. They belong to the guest, whichever descriptor took them,
// so one handle holds them all. Unlike the host process's own, a handle's locks exclude other guests too.
type rangeLocks struct {
	held   []Lock // in order, and apart
	holder *os.File
	// first took the first lock. It is open, since closing any descriptor of a file drops the locks.
	first *File
}

// wholeLock is flock's lock, which belongs to the File.
type wholeLock struct {
	LockType
	id     fileID
	holder *os.File // nil unless it is in a host folder
}

func (file *File) identity() (fileID, Errno) {
	if file.id != (fileID{}) {
		return file.id, OK
	}
	stat, errno := file.Stat()
	file.id = fileID{stat.Device, stat.Inode}
	return file.id, errno
}

// openHolder returns another handle of a host file, for locks of either type, or else the file's own.
func (file *File) openHolder() *os.File {
	if file.mount.readOnly || file.removed {
		return file.host
	}
	holder, err := file.mount.root.OpenFile(file.rel, os.O_RDWR|neverWait, 0)
	if err != nil {
		return file.host
	}
	own, ownErr := file.host.Stat()
	other, otherErr := holder.Stat()
	if ownErr != nil || otherErr != nil || !os.SameFile(own, other) {
		_ = holder.Close()
		return file.host
	}
	return holder
}

// ranges returns the locks on a file, or nil if it is not the host's and so no other process can meet them.
func (file *File) ranges() (*rangeLocks, Errno) {
	if file.host == nil {
		return nil, OK
	}
	id, errno := file.identity()
	if errno == OK && file.fs.ranges[id] == nil {
		if file.fs.ranges == nil {
			file.fs.ranges = map[fileID]*rangeLocks{}
		}
		file.fs.ranges[id] = &rangeLocks{holder: file.openHolder(), first: file}
	}
	return file.fs.ranges[id], errno
}

// LockRange takes, changes or drops a valid lock. It returns EAGAIN if another process's is in the way.
func (file *File) LockRange(lock Lock) Errno {
	if lock.Type == SharedLock && file.flags&Read == 0 || lock.Type == ExclusiveLock && file.flags&Write == 0 {
		return EBADF
	}
	locks, errno := file.ranges()
	if locks == nil {
		return errno
	}
	next := withLock(locks.held, lock)
	if len(next) > maxLocks {
		return ENOLCK
	}
	if err := lockHostRange(locks.holder, lock, locks.held, next); err != nil {
		return ErrnoOf(err)
	}
	locks.held = next
	return OK
}

// Obstacle returns another process's lock that is in the way of a valid one, or one of type Unlocked.
func (file *File) Obstacle(lock Lock) (Lock, Errno) {
	locks, errno := file.ranges()
	if locks == nil {
		return Lock{Type: Unlocked}, errno
	}
	obstacle, err := hostObstacle(locks.holder, lock, locks.held)
	return obstacle, ErrnoOf(err)
}

// withLock returns the ranges that are held once lock has replaced what it covers.
func withLock(held []Lock, lock Lock) (next []Lock) {
	for _, old := range held {
		switch {
		case old.Type == lock.Type && old.End >= lock.Start && old.Start <= lock.End:
			lock.Start, lock.End = min(lock.Start, old.Start), max(lock.End, old.End)
			continue
		case old.Start < lock.Start:
			next = append(next, Lock{old.Start, min(old.End, lock.Start), old.Type})
		}
		if old.End > lock.End {
			next = append(next, Lock{max(old.Start, lock.End), old.End, old.Type})
		}
	}
	if lock.Type != Unlocked {
		next = append(next, lock)
	}
	slices.SortFunc(next, func(a, b Lock) int { return cmp.Compare(a.Start, b.Start) })
	return next
}

// dropRanges is what closing any descriptor of a file does.
func (file *File) dropRanges() {
	if len(file.fs.ranges) == 0 || file.host == nil {
		return
	}
	id, _ := file.identity()
	if locks := file.fs.ranges[id]; locks != nil {
		delete(file.fs.ranges, id)
		_ = lockHostRange(locks.holder, Lock{0, endOfLocks, Unlocked}, locks.held, nil)
		if locks.holder != locks.first.host {
			_ = locks.holder.Close()
		}
	}
}

const endOfLocks = 1<<63 - 1

// LockWhole is flock. It returns EAGAIN if another File's lock is in the way, and then holds none.
func (file *File) LockWhole(wanted LockType) Errno {
	if old := file.fs.wholes[file]; old != nil && old.LockType == wanted {
		return OK
	}
	if file.dropWhole(); wanted == Unlocked {
		return OK
	}
	id, errno := file.identity()
	if errno != OK {
		return errno
	}
	for _, other := range file.fs.wholes {
		if other.id == id && (wanted == ExclusiveLock || other.LockType == ExclusiveLock) {
			return EAGAIN
		}
	}
	lock := &wholeLock{wanted, id, file.host}
	if errno := file.lockWholeOnHost(lock); errno != OK {
		return errno
	}
	if file.fs.wholes == nil {
		file.fs.wholes = map[*File]*wholeLock{}
	}
	file.fs.wholes[file] = lock
	return OK
}

func (file *File) lockWholeOnHost(lock *wholeLock) Errno {
	var err error
	if file.host == nil && file.mount != nil && file.mount.root != nil && !file.removed { // a folder has no handle
		lock.holder, err = file.mount.root.OpenFile(file.rel, os.O_RDONLY|neverWait, 0)
	}
	if err != nil || lock.holder == nil {
		return ErrnoOf(err)
	}
	if err = lockHostWhole(lock.holder, lock.LockType); err != nil && lock.holder != file.host {
		_ = lock.holder.Close()
	}
	return ErrnoOf(err)
}

func (file *File) dropWhole() {
	lock := file.fs.wholes[file]
	delete(file.fs.wholes, file)
	if lock == nil || lock.holder == nil {
		return
	}
	_ = lockHostWhole(lock.holder, Unlocked)
	if lock.holder != file.host {
		_ = lock.holder.Close()
	}
}

// SaveLocks appends the locks that are held through the file.
func (file *File) SaveLocks(w *record.Writer) {
	whole := cmp.Or(file.fs.wholes[file], &wholeLock{LockType: Unlocked})
	w.Byte(byte(whole.LockType))
	var held []Lock
	if locks := file.fs.ranges[file.id]; locks != nil && locks.first == file {
		held = locks.held
	}
	record.WriteList(w, held, func(lock Lock) {
		w.Signed(lock.Start)
		w.Signed(lock.End)
		w.Byte(byte(lock.Type))
	})
}

// RestoreLocks takes again what SaveLocks wrote. Damage goes to r, and the error is of a lock that cannot be had.
func (file *File) RestoreLocks(r *record.Reader) error {
	whole := LockType(r.Byte())
	held := record.ReadList(r, maxLocks, func() Lock { return Lock{r.Signed(64), r.Signed(64), LockType(r.Byte())} })
	if whole > Unlocked || slices.ContainsFunc(held, func(lock Lock) bool { return !lock.IsValid() }) {
		r.Fail(record.ErrDamaged)
	}
	if r.Err != nil {
		return nil //nolint:nilerr // r has it
	}
	errno := file.LockWhole(whole)
	if len(held) > 0 && errno == OK {
		errno = file.retake(held)
	}
	switch {
	case errno == OK:
		return nil
	case file.mount == nil:
		r.Fail(record.ErrDamaged)
		return nil
	case errno == EAGAIN:
		return fmt.Errorf("the program held a lock on %s, and %w", file.guestPath(), errLockTaken)
	}
	return fmt.Errorf("locking %s again: %w", file.guestPath(), errno.Err())
}

var errLockTaken = errors.New("another process or instance holds one now")

// retake does not ask how the file was opened, since other descriptors may have taken some of the locks.
func (file *File) retake(held []Lock) Errno {
	locks, errno := file.ranges()
	for i := 0; locks != nil && i < len(held); i++ {
		next := withLock(locks.held, held[i])
		if err := lockHostRange(locks.holder, held[i], locks.held, next); err != nil {
			return ErrnoOf(err)
		}
		locks.held = next
	}
	return errno
}
