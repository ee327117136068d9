package wasi

import (
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/vfs"
)

const (
	// pollEntrySize is that of C's struct pollfd: a descriptor, the events wanted and those that hold.
	pollEntrySize = 8
	// notOpen is POLLNVAL.
	notOpen channel.Events = 0x4000
)

// fdPoll is POSIX's poll. The timeout is in nanoseconds, or negative if there is none.
func (s *Service) fdPoll(c *host.Call) errno {
	s.awaitsInput = false
	count, timeout := c.U32(1), int64(c.Stack[2])
	if count > maxSubscriptions {
		return vfs.EINVAL
	}
	list, ok := c.Read(c.U32(0), count*pollEntrySize)
	if !ok || !inMemory(c, c.U32(3), 4) {
		return vfs.EFAULT
	}
	deadline := &c.Wait.State[stateTimeout]
	if !c.Wait.Retry {
		if *deadline = host.Forever; timeout >= 0 {
			*deadline = s.env.After(uint64(timeout))
		}
	}
	s.askChannels(func(ask func(uint32, channel.Events)) {
		for entry := range slices.Chunk(list, pollEntrySize) {
			ask(le.Uint32(entry), channel.Events(le.Uint16(entry[4:])))
		}
	})
	// Guest memory stays as it is until the attempt that ends the call.
	ready := uint32(0)
	s.answers = s.answers[:0]
	for entry := range slices.Chunk(list, pollEntrySize) {
		events := s.events(le.Uint32(entry), channel.Events(le.Uint16(entry[4:])))
		s.answers, ready = append(s.answers, events), ready+when(events != 0, uint32(1))
	}
	// Even a sleep of no time is a place to stop.
	if ready == 0 && (s.env.Now() < *deadline || count == 0 && !c.Wait.Retry) {
		s.watchChannels()
		return s.await(c, when(count > 0 || timeout < 0, host.Input), *deadline)
	}
	s.awaitsInput = false
	list, _ = c.Write(c.U32(0), count*pollEntrySize)
	for i, events := range s.answers {
		le.PutUint16(list[i*pollEntrySize+6:], uint16(events))
	}
	return stored(c.PutU32(c.U32(3), ready))
}

// askChannels prepares for a poll of the descriptors that each names.
func (s *Service) askChannels(each func(ask func(fd uint32, wanted channel.Events))) {
	if s.group == nil {
		return
	}
	s.group.BeginPoll()
	each(func(fd uint32, wanted channel.Events) {
		if uint64(fd) < uint64(len(s.table)) && s.table[fd].link != nil {
			s.table[fd].link.Ask(wanted)
		}
	})
	s.group.EndPoll()
}

func (s *Service) watchChannels() {
	if s.group != nil {
		s.group.Watch()
	}
}

// events returns those of wanted that hold. A negative descriptor has none, and a file has all.
func (s *Service) events(fd uint32, wanted channel.Events) channel.Events {
	d, errno := s.descriptor(fd, rightPoll)
	switch {
	case int32(fd) < 0:
		return 0
	case errno != vfs.OK:
		return notOpen
	case d.link != nil:
		return d.link.Events(wanted)
	case d.role == stdout, d.role == stderr:
		return wanted & channel.Writable
	case !d.role.readsInput():
		return wanted & (channel.Readable | channel.Writable)
	}
	events := when(d.role == tty, wanted&channel.Writable)
	if wanted&channel.Readable == 0 {
		return events
	}
	if !s.input.Ready() {
		s.awaitsInput = true
		return events
	}
	_, hungUp := s.input.Pending()
	return events | channel.Readable | when(hungUp, channel.HungUp)
}
