package wasi

import (
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/vfs"
)

// link is a pipe or a socket, as its descriptors share it.
type link struct {
	channel.Channel
	users int
}

func (s *Service) channels() *channel.Group {
	if s.group == nil {
		var config channel.Config
		if s.network != nil {
			config = *s.network
		}
		s.group = channel.NewGroup(config, s.maxFileBytes, func() { s.env.Wake() }, s.warn)
	}
	return s.group
}

// install gives descriptors to new channels, and stores their numbers at result. If it cannot, it closes them all.
func (s *Service) install(c *host.Call, result uint32, flags uint8, channels ...channel.Channel) errno {
	errno := stored(inMemory(c, result, 4*uint32(len(channels))))
	var numbers []uint32
	for _, next := range channels {
		fd := 0
		if errno == vfs.OK {
			fd, errno = s.vacancy()
		}
		if errno != vfs.OK {
			next.Close()
			continue
		}
		s.table[fd] = descriptor{role: linked, flags: flags, link: &link{next, 1}}
		numbers = append(numbers, uint32(fd))
	}
	for i, fd := range numbers {
		if errno == vfs.OK {
			c.PutU32(result+4*uint32(i), fd)
		} else {
			s.vacate(fd).close()
		}
	}
	return errno
}

func (s *Service) pair(c *host.Call, kind channel.Kind, result uint32) errno {
	ends, errno := s.channels().Pair(kind)
	if errno != vfs.OK {
		return errno
	}
	return s.install(c, result, 0, ends[:]...)
}

func (s *Service) fdPipe(c *host.Call) errno { return s.pair(c, channel.Pipe, c.U32(0)) }

// The flags of fd_send and sock_receive. The first is also WASI's.
const (
	messagePeek     = 1
	messageDontWait = 4
	// messageAnywhere makes fd_send a write, which needs no socket.
	messageAnywhere = 8
)

// stateTimeout is the meaning of Wait.State in a wait for a channel, beside stateWritten: when it ends.
const stateTimeout = 1

// awaitChannel ends an attempt that got EAGAIN. That is its result if the call may not wait, or no longer.
func (s *Service) awaitChannel(c *host.Call, d *descriptor, needed channel.Events, flags uint32) errno {
	if d.flags&flagNonblock != 0 || flags&messageDontWait != 0 {
		return vfs.EAGAIN
	}
	deadline := &c.Wait.State[stateTimeout]
	if *deadline == 0 {
		timeout, forSending := d.link.Timeouts()
		if needed == channel.Writable {
			timeout = forSending
		}
		if *deadline = host.Forever; timeout > 0 {
			*deadline = s.env.After(uint64(timeout))
		}
	} else if *deadline != host.Forever && s.env.Now() >= *deadline {
		return vfs.EAGAIN
	}
	s.group.Watch()
	return s.await(c, host.Input, *deadline)
}

// awaitNames ends an attempt that got channel.Resolving.
func (s *Service) awaitNames(c *host.Call) errno {
	if !c.Wait.Retry {
		c.Wait.State[stateRound] = s.signals.round // for the wait that may follow
	}
	return block(c, host.Transfer, host.Forever)
}

// message describes what a receive got. A datagram's full size may be more than fitted.
type message struct {
	size, fullSize int
	from           channel.Address
}

// receive writes to guest memory only in the attempt that ends it, which is the one that a journal records.
func (s *Service) receive(c *host.Call, d *descriptor, v vectors, flags uint32) (message, errno) {
	isDatagram := d.link.Kind() == channel.Datagram
	if v.total == 0 && !isDatagram {
		return message{}, vfs.OK
	}
	if c.Wait.Retry && d.link.StillWaits(channel.Readable) {
		return message{}, s.awaitChannel(c, d, channel.Readable, flags)
	}
	buffer := scratch.Get().(*[scratchSize]byte)
	defer scratch.Put(buffer)
	room := buffer[:channel.MaxDatagram]
	if !isDatagram {
		room = room[:min(v.total, len(room))]
	}
	n, from, errno := d.link.Receive(room, flags&messagePeek != 0)
	if errno == vfs.EAGAIN {
		return message{}, s.awaitChannel(c, d, channel.Readable, flags)
	}
	v.scatter(c, room[:n])
	return message{min(n, v.total), n, from}, errno
}

// send writes all of the buffers, in as many attempts as that takes, unless it may not wait.
func (s *Service) send(c *host.Call, d *descriptor, v vectors, flags uint32, to channel.Address) (int, errno) {
	isDatagram := d.link.Kind() == channel.Datagram
	if isDatagram && v.total > channel.MaxDatagram {
		return 0, vfs.EMSGSIZE
	}
	written := int(min(max(c.Wait.State[stateWritten], 0), int64(v.total)))
	errno := when(c.Wait.Retry && d.link.StillWaits(channel.Writable), vfs.EAGAIN)
	buffer := scratch.Get().(*[scratchSize]byte)
	defer scratch.Put(buffer)
	for more := written < v.total || isDatagram; more && errno == vfs.OK; more = written < v.total && !isDatagram {
		var n int
		n, errno = d.link.Send(v.from(c, written, buffer[:0]), to)
		written += n
	}
	c.Wait.State[stateWritten] = int64(written)
	switch errno {
	case vfs.EAGAIN:
		errno = s.awaitChannel(c, d, channel.Writable, flags)
	case channel.Resolving:
		errno = s.awaitNames(c)
	}
	if written > 0 && errno != blocked {
		return written, vfs.OK
	}
	return 0, errno
}

// from returns the next bytes after those skipped: a buffer in place, or as many as fit in spare.
func (v vectors) from(c *host.Call, skipped int, spare []byte) []byte {
	for len(v.list) > 0 && len(spare) < cap(spare) {
		data, _ := c.Read(v.next())
		if skipped >= len(data) {
			skipped -= len(data)
			continue
		}
		if data, skipped = data[skipped:], 0; len(spare) == 0 && (len(v.list) == 0 || len(data) >= cap(spare)) {
			return data
		}
		spare = append(spare, data[:min(len(data), cap(spare)-len(spare))]...)
	}
	return spare
}
