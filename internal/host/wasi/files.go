package wasi

import (
	"io"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

func (s *Service) fdSeek(c *host.Call) errno {
	delta, whence, needed := int64(c.Stack[1]), c.U32(2), rightSeek
	if delta == 0 && whence == io.SeekCurrent {
		needed = rightTell
	}
	if s.isDevice(c.U32(0)) {
		return stored(c.PutU64(c.U32(3), 0))
	}
	file, errno := s.contents(c.U32(0), needed, 0)
	var base int64
	switch {
	case errno != vfs.OK, whence == io.SeekStart:
	case whence == io.SeekCurrent:
		base = file.Offset
	case whence == io.SeekEnd:
		base, errno = file.Size()
	default:
		errno = vfs.EINVAL
	}
	switch {
	case errno != vfs.OK:
		return errno
	case base+delta < 0: // or it has overflowed
		return vfs.EINVAL
	case !c.PutU64(c.U32(3), uint64(base+delta)):
		return vfs.EFAULT
	}
	file.Offset = base + delta
	return vfs.OK
}

func (s *Service) fdTell(c *host.Call) errno {
	if s.isDevice(c.U32(0)) {
		return stored(c.PutU64(c.U32(1), 0))
	}
	file, errno := s.contents(c.U32(0), rightTell, 0)
	if errno != vfs.OK {
		return errno
	}
	return stored(c.PutU64(c.U32(1), uint64(file.Offset)))
}

func (s *Service) fdAdvise(c *host.Call) errno {
	const lastAdvice = 5
	_, errno := s.contents(c.U32(0), rightAdvise, 0)
	if errno == vfs.OK && c.U32(3) > lastAdvice {
		return vfs.EINVAL
	}
	return errno
}

func (s *Service) fdAllocate(c *host.Call) errno {
	file, errno := s.contents(c.U32(0), rightAllocate, vfs.Write)
	offset, length := int64(c.Stack[1]), int64(c.Stack[2])
	switch {
	case errno != vfs.OK:
		return errno
	case offset < 0 || length < 0:
		return vfs.EINVAL
	case offset+length < 0:
		return vfs.EFBIG
	}
	if size, errno := file.Size(); errno != vfs.OK || size >= offset+length {
		return errno
	}
	return file.Resize(offset + length)
}

func (s *Service) fdFilestatSetSize(c *host.Call) errno {
	file, errno := s.contents(c.U32(0), rightSetSize, vfs.Write)
	switch {
	case errno != vfs.OK:
		return errno
	case int64(c.Stack[1]) < 0:
		return vfs.EINVAL
	}
	return file.Resize(int64(c.Stack[1]))
}

func (s *Service) sync(c *host.Call, needed rights) errno {
	file, errno := s.file(c.U32(0), needed, vfs.EINVAL)
	if errno != vfs.OK {
		return errno
	}
	return file.Sync()
}

func (s *Service) stat(d *descriptor) (vfs.Stat, errno) {
	if s.fileOf(d) != nil {
		return d.file.Stat()
	}
	kind, _, _ := s.describe(d)
	return vfs.Stat{Inode: uint64(d.role), Links: 1, Kind: kind, Mode: 0o666}, vfs.OK
}

// statOpen describes the file of the descriptor in argument 0.
func (s *Service) statOpen(c *host.Call) (vfs.Stat, errno) {
	d, errno := s.descriptor(c.U32(0), rightStat)
	if errno != vfs.OK {
		return vfs.Stat{}, errno
	}
	return s.stat(d)
}

func (s *Service) fdFilestatGet(c *host.Call) errno {
	stat, errno := s.statOpen(c)
	if errno != vfs.OK {
		return errno
	}
	return putStat(c, c.U32(1), stat)
}

const statSize = 64

func putStat(c *host.Call, address uint32, stat vfs.Stat) errno {
	var out [statSize]byte
	for i, field := range [...]uint64{
		stat.Device, stat.Inode, uint64(stat.Kind), stat.Links,
		uint64(stat.Size), uint64(stat.Access), uint64(stat.Modify), uint64(stat.Change),
	} {
		le.PutUint64(out[8*i:], field)
	}
	return put(c, address, out[:])
}

// newTimes decodes two times and their flags, from argument first on. A time to be kept is nil.
func (s *Service) newTimes(c *host.Call, first int) (access, modify *int64, errno errno) {
	const given, now, bits = 1, 2, 2
	var times [2]*int64
	flags := c.U32(first + 2)
	for i := range times {
		switch flags & (given | now) {
		case given:
			times[i] = new(int64(c.Stack[first+i]))
		case now:
			times[i] = new(s.env.Wall())
		case given | now:
			return nil, nil, vfs.EINVAL
		}
		flags >>= bits
	}
	if flags != 0 {
		return nil, nil, vfs.EINVAL
	}
	return times[0], times[1], vfs.OK
}

func (s *Service) fdFilestatSetTimes(c *host.Call) errno {
	file, errno := s.file(c.U32(0), rightSetTimes, vfs.EBADF)
	if errno != vfs.OK {
		return errno
	}
	access, modify, errno := s.newTimes(c, 1)
	if errno != vfs.OK {
		return errno
	}
	return file.SetTimes(access, modify)
}

// fdReaddir cuts the last entry short if need be: a full buffer is how a guest knows to ask again.
func (s *Service) fdReaddir(c *host.Call) errno {
	dir, errno := s.file(c.U32(0), rightReaddir, vfs.ENOTDIR)
	if errno != vfs.OK {
		return errno
	}
	position := c.Stack[3]
	entries, errno := dir.List(position)
	if errno != vfs.OK {
		return errno
	}
	out, ok := c.Write(c.U32(1), c.U32(2))
	used := 0
	for i := 0; i < len(entries) && used < len(out); i++ {
		header := [24]byte{20: byte(entries[i].Kind)}
		le.PutUint64(header[:], position+uint64(i)+1)
		le.PutUint64(header[8:], entries[i].Inode)
		le.PutUint32(header[16:], uint32(len(entries[i].Name)))
		used += copy(out[used:], header[:])
		used += copy(out[used:], entries[i].Name)
	}
	return stored(ok && c.PutU32(c.U32(4), uint32(used)))
}
