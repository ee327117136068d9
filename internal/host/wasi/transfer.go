package wasi

import (
	"math"
	"sync"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/vfs"
)

const (
	maxVectors = 1024
	// scratchSize is the most that one read takes from a stream.
	scratchSize = 64 << 10
	// maxJoined is the size up to which copying vectors together costs less than a system call for each.
	maxJoined = 16 << 10
)

var scratch = sync.Pool{New: func() any { return new([scratchSize]byte) }}

// vectors is a list of buffers in guest memory.
type vectors struct {
	list  []byte
	total int
}

// readVectors checks the list in arguments 1 and 2, and the address for the result.
func readVectors(c *host.Call, result uint32) (vectors, errno) {
	if c.U32(2) > maxVectors {
		return vectors{}, vfs.EINVAL
	}
	list, ok := c.Read(c.U32(1), 8*c.U32(2))
	if !ok || !inMemory(c, result, 4) {
		return vectors{}, vfs.EFAULT
	}
	total := uint64(0)
	for rest := list; len(rest) > 0; rest = rest[8:] {
		if total += uint64(le.Uint32(rest[4:])); !inMemory(c, le.Uint32(rest), le.Uint32(rest[4:])) {
			return vectors{}, vfs.EFAULT
		}
	}
	if total > math.MaxUint32 {
		return vectors{}, vfs.EINVAL
	}
	return vectors{list, int(total)}, vfs.OK
}

// next takes the first buffer off the list. A read may overwrite the list, so nothing in it is trusted.
func (v *vectors) next() (start, length uint32) {
	start, length = le.Uint32(v.list), le.Uint32(v.list[4:])
	v.list = v.list[8:]
	return start, length
}

func (v vectors) worthJoining() bool { return len(v.list) > 8 && v.total <= maxJoined }

func (v vectors) scatter(c *host.Call, data []byte) {
	for len(v.list) > 0 && len(data) > 0 {
		start, length := v.next()
		out, _ := c.Write(start, min(length, uint32(len(data))))
		data = data[copy(out, data):]
	}
}

func (v vectors) gather(c *host.Call, into []byte) []byte {
	for len(v.list) > 0 {
		data, _ := c.Read(v.next())
		into = append(into, data...)
	}
	return into
}

// mover reads or writes one buffer, after done bytes of the call.
type mover func(p []byte, done int64) (int, errno)

// each moves buffer after buffer, until one falls short. It fails only if nothing was moved.
func (v vectors) each(memory func(start, length uint32) ([]byte, bool), move mover) (done int, errno errno) {
	for len(v.list) > 0 && done < v.total {
		p, _ := memory(v.next())
		if len(p) == 0 {
			continue
		}
		var n int
		n, errno = move(p, int64(done))
		if done += n; n < len(p) {
			break
		}
	}
	if done > 0 {
		return done, vfs.OK
	}
	return 0, errno
}

func (v vectors) read(c *host.Call, read mover) (int, errno) {
	if !v.worthJoining() {
		return v.each(c.Write, read)
	}
	buffer := scratch.Get().(*[scratchSize]byte)
	n, errno := read(buffer[:v.total], 0)
	v.scatter(c, buffer[:n])
	scratch.Put(buffer)
	return n, errno
}

func (v vectors) write(c *host.Call, write mover) (int, errno) {
	if !v.worthJoining() || v.total == 0 {
		return v.each(c.Read, write)
	}
	buffer := scratch.Get().(*[scratchSize]byte)
	n, errno := write(v.gather(c, buffer[:0]), 0)
	if scratch.Put(buffer); n > 0 {
		return n, vfs.OK
	}
	return 0, errno
}

// report stores the count of a transfer that succeeded.
func report(c *host.Call, result uint32, n int, errno errno) errno {
	if errno == vfs.OK {
		c.PutU32(result, uint32(n))
	}
	return errno
}

// transfer checks what all reads and writes have in common.
func (s *Service) transfer(c *host.Call, needed rights, result uint32) (*descriptor, vectors, errno) {
	d, errno := s.descriptor(c.U32(0), needed)
	if errno != vfs.OK {
		return nil, vectors{}, errno
	}
	v, errno := readVectors(c, result)
	return d, v, errno
}

func (s *Service) fdRead(c *host.Call) errno {
	s.awaitsInput = false
	d, v, errno := s.transfer(c, rightRead, c.U32(3))
	n := 0
	switch {
	case errno != vfs.OK:
	case d.role.readsInput():
		n, errno = s.readInput(c, v, d.flags&flagNonblock != 0)
		if n > 0 && s.log != nil && s.input.IsPipe() {
			s.log.TookInput()
		}
	case d.link != nil:
		var got message
		got, errno = s.receive(c, d, v, 0)
		n = got.size
	case d.role == null:
	case d.role == random:
		n, errno = s.readRandom(c, v)
	case s.fileOf(d) == nil:
		errno = vfs.EBADF
	default:
		n, errno = s.readFile(c, v, d.file.Offset)
		d.file.Offset += int64(n)
	}
	return report(c, c.U32(3), n, errno)
}

func (s *Service) fdPread(c *host.Call) errno {
	s.awaitsInput = false
	_, v, errno := s.transfer(c, rightRead|rightSeek, c.U32(4))
	if errno != vfs.OK {
		return errno
	}
	n, errno := s.readFile(c, v, int64(c.Stack[3]))
	return report(c, c.U32(4), n, errno)
}

func (s *Service) readFile(c *host.Call, v vectors, offset int64) (int, errno) {
	file, errno := s.contents(c.U32(0), 0, vfs.Read)
	if errno != vfs.OK {
		return 0, errno
	}
	if offset < 0 {
		return 0, vfs.EINVAL
	}
	if errno = file.Fetch(offset, int64(v.total)); errno == vfs.EAGAIN {
		return 0, block(c, host.Transfer, host.Forever)
	} else if errno != vfs.OK {
		return 0, errno
	}
	return v.read(c, func(p []byte, done int64) (int, vfs.Errno) { return file.ReadAt(p, offset+done) })
}

func (s *Service) fdWrite(c *host.Call) errno { return s.write(c, c.U32(3)) }

// write takes a descriptor and buffers from the first three arguments, and stores the count at result.
func (s *Service) write(c *host.Call, result uint32) errno {
	d, v, errno := s.transfer(c, rightWrite, result)
	n := 0
	switch {
	case errno != vfs.OK:
	case d.link != nil:
		n, errno = s.send(c, d, v, 0, channel.Address{})
	case d.role == stdout, d.role == stderr:
		n, errno = s.writeStream(c, v, d.role)
	case d.role == tty:
		n, errno = s.writeStream(c, v, s.screen())
	case d.role == null, d.role == random:
		n = v.total
	case d.role != opened:
		errno = vfs.EBADF
	default:
		if n, errno = s.writeFile(c, d, v, d.file.Offset); d.flags&flagAppend == 0 {
			d.file.Offset += int64(n)
		} else if n > 0 {
			d.file.Offset, _ = d.file.Size()
		}
	}
	return report(c, result, n, errno)
}

func (s *Service) fdPwrite(c *host.Call) errno {
	d, v, errno := s.transfer(c, rightWrite|rightSeek, c.U32(4))
	if errno != vfs.OK {
		return errno
	}
	n, errno := s.writeFile(c, d, v, int64(c.Stack[3]))
	return report(c, c.U32(4), n, errno)
}

func (s *Service) writeFile(c *host.Call, d *descriptor, v vectors, offset int64) (int, errno) {
	file, errno := s.contents(c.U32(0), 0, vfs.Write)
	if errno != vfs.OK {
		return 0, errno
	}
	if offset < 0 {
		return 0, vfs.EINVAL
	}
	n, errno := v.write(c, func(p []byte, done int64) (int, vfs.Errno) { return file.WriteAt(p, offset+done) })
	if errno == vfs.OK && d.flags&(flagSync|flagDsync) != 0 {
		errno = file.Sync()
	}
	return n, errno
}
