package wasi

import (
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

// What to do with a lock.
const (
	lockQuery = iota
	lockTry
	lockAwait
)

// lockRetry is how often a wait for a lock tries again. No system can wait for one without blocking a thread for good.
const lockRetry = 10 * time.Millisecond

// lockSize is that of a range's start, its end and its type.
const lockSize = 20

// fdLock is fcntl's locking. A query replaces the lock at argument 2 with the one that is in its way.
func (s *Service) fdLock(c *host.Call) errno {
	file, errno := s.file(c.U32(0), 0, vfs.EINVAL)
	data, ok := c.Read(c.U32(2), lockSize)
	if errno != vfs.OK {
		return errno
	} else if !ok {
		return vfs.EFAULT
	}
	lock := vfs.Lock{Start: int64(le.Uint64(data)), End: int64(le.Uint64(data[8:])), Type: lockType(le.Uint32(data[16:]))}
	switch {
	case !lock.IsValid() || c.U32(1) > lockAwait || c.U32(1) == lockQuery && lock.Type == vfs.Unlocked:
		return vfs.EINVAL
	case c.U32(1) != lockQuery:
		return s.afterLocking(c, file.LockRange(lock))
	}
	if lock, errno = file.Obstacle(lock); errno != vfs.OK {
		return errno
	}
	return put(c, c.U32(2), le.AppendUint32(le.AppendUint64(le.AppendUint64(nil, uint64(lock.Start)), uint64(lock.End)), uint32(lock.Type)))
}

// lockType keeps a number that is out of range so.
func lockType(number uint32) vfs.LockType { return vfs.LockType(min(number, uint32(vfs.Unlocked)+1)) }

func (s *Service) fdFlock(c *host.Call) errno {
	file, errno := s.file(c.U32(0), 0, vfs.EINVAL)
	switch {
	case errno != vfs.OK:
		return errno
	case c.U32(1) != lockTry && c.U32(1) != lockAwait || lockType(c.U32(2)) > vfs.Unlocked:
		return vfs.EINVAL
	}
	if errno = file.LockWhole(lockType(c.U32(2))); errno == vfs.OK {
		s.env.Wake() // it may have made way for another thread
	}
	return s.afterLocking(c, errno)
}

func (s *Service) afterLocking(c *host.Call, errno errno) errno {
	if errno != vfs.EAGAIN || c.U32(1) != lockAwait {
		return errno
	}
	// The retry is no deadline, to which a virtual clock would jump without end.
	if s.retriesLock.CompareAndSwap(false, true) {
		time.AfterFunc(lockRetry, func() {
			s.retriesLock.Store(false)
			s.env.Wake()
		})
	}
	return s.await(c, host.Input, host.Forever)
}
