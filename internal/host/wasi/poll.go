package wasi

import (
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/vfs"
)

const (
	subscriptionSize = 48
	eventSize        = 32
	maxSubscriptions = 4 * maxDescriptors

	eventClock, eventRead, eventWrite = 0, 1, 2

	absoluteTime = 1
	eventHangUp  = 1
)

// The meaning of Wait.State in a poll: the clocks at its first attempt.
const (
	stateStart = iota
	stateWall
)

func (s *Service) pollOneoff(c *host.Call) errno {
	s.awaitsInput = false
	count := c.U32(2)
	if count == 0 || count > maxSubscriptions {
		return vfs.EINVAL
	}
	list, ok := c.Read(c.U32(0), count*subscriptionSize)
	if !ok || !inMemory(c, c.U32(1), count*eventSize) || !inMemory(c, c.U32(3), 4) {
		return vfs.EFAULT
	}
	now, kind := s.env.Now(), host.Sleep
	for subscription := range slices.Chunk(list, subscriptionSize) {
		if subscription[8] > eventWrite {
			return vfs.EINVAL
		} else if subscription[8] != eventClock {
			kind = host.Input
		}
	}
	if !c.Wait.Retry {
		c.Wait.State[stateStart] = now
	}
	// Even a sleep of no time is a place to stop.
	mustBlock := kind == host.Sleep && !c.Wait.Retry

	if kind == host.Input {
		s.askChannels(func(ask func(uint32, channel.Events)) {
			for subscription := range slices.Chunk(list, subscriptionSize) {
				if subscription[8] != eventClock {
					ask(le.Uint32(subscription[16:]), wantedBy(subscription))
				}
			}
		})
	}
	events, until, awaitsInput := uint32(0), host.Forever, false
	for subscription := range slices.Chunk(list, subscriptionSize) {
		var errno errno
		var size int64
		var hungUp bool
		if subscription[8] == eventClock {
			var deadline int64
			if deadline, errno = s.deadline(c, subscription); errno == vfs.OK && (deadline > now || mustBlock) {
				until = min(until, deadline)
				continue
			}
		} else if size, hungUp, errno = s.readiness(subscription); errno == vfs.EAGAIN {
			awaitsInput = awaitsInput || s.table[le.Uint32(subscription[16:])].role.readsInput()
			continue
		}
		event := [eventSize]byte{8: byte(errno), 10: subscription[8], 24: when(hungUp, byte(eventHangUp))}
		copy(event[:8], subscription)
		le.PutUint64(event[16:], uint64(size))
		put(c, c.U32(1)+events*eventSize, event[:])
		events++
	}
	if events == 0 {
		s.awaitsInput = awaitsInput
		if kind == host.Input {
			s.watchChannels()
		}
		return s.await(c, kind, until)
	}
	return stored(c.PutU32(c.U32(3), events))
}

// deadline returns the monotonic time at which a clock subscription is due, short of Forever.
func (s *Service) deadline(c *host.Call, subscription []byte) (int64, errno) {
	const latest = host.Forever - 1
	clock, timeout := le.Uint32(subscription[16:]), int64(min(le.Uint64(subscription[24:]), uint64(latest)))
	switch state := &c.Wait.State; {
	case clock >= clockCount:
		return 0, vfs.EINVAL
	case subscription[40]&absoluteTime == 0:
	case clock != clockRealtime:
		return timeout, vfs.OK
	default:
		if !c.Wait.Retry {
			state[stateWall] = s.env.Wall()
		}
		timeout = max(timeout-max(state[stateWall], 0), 0)
	}
	start := min(max(c.Wait.State[stateStart], 0), latest)
	return start + min(timeout, latest-start), vfs.OK
}

func wantedBy(subscription []byte) channel.Events {
	if subscription[8] == eventWrite {
		return channel.Writable
	}
	return channel.Readable
}

// readiness returns how many bytes a descriptor is known to have and whether its writer has gone, or EAGAIN.
// Files are always ready.
func (s *Service) readiness(subscription []byte) (int64, bool, errno) {
	d, errno := s.descriptor(le.Uint32(subscription[16:]), rightPoll)
	switch {
	case errno != vfs.OK:
		return 0, false, errno
	case d.link != nil:
		events := d.link.Events(wantedBy(subscription))
		if events == 0 {
			return 0, false, vfs.EAGAIN
		} else if events&channel.Readable == 0 {
			return 0, events&channel.HungUp != 0, vfs.OK
		}
		return d.link.Pending(), events&channel.HungUp != 0, vfs.OK
	case subscription[8] == eventWrite, d.role == null, d.role == random:
		return 0, false, vfs.OK
	case d.role.readsInput() && s.input.Ready():
		size, hungUp := s.input.Pending()
		return size, hungUp, vfs.OK
	case d.role.readsInput():
		return 0, false, vfs.EAGAIN
	case d.role != opened:
		return 0, false, vfs.EBADF
	}
	size, errno := d.file.Size()
	return max(size-d.file.Offset, 0), false, errno
}
