package channel

import (
	"sync/atomic"

	"github.com/emterp/emterp/internal/host/stream"
)

// readiness knows which sockets need not be asked, so that a poll costs system calls only for the busy ones.
//
// A socket is quiet for an event once the system has said that the event does not hold. The system reports
// each later change to the queue, and draining that ends the quiet. Only a guest that waits has the queue watched.
type readiness struct {
	queue   *changeQueue // nil until a socket is opened
	sockets map[handle]*Socket
	watch   *stream.Watch
	watched atomic.Bool

	asked []*Socket // since BeginPoll
	batch pollBatch
}

func (g *Group) register(s *Socket, h handle) error {
	if g.queue == nil {
		queue, err := newChangeQueue()
		if err != nil {
			return err
		}
		g.queue, g.sockets = queue, map[handle]*Socket{}
		g.watch = stream.NewWatch(queue.fd, func() {
			g.watched.Store(false)
			g.wake()
		})
	}
	if err := g.queue.add(h); err != nil {
		return err
	}
	g.sockets[h], s.handle = s, h
	return nil
}

func (g *Group) closeQueue() {
	if g.queue != nil {
		g.watch.Close()
		g.queue.close()
		g.queue = nil
	}
}

// drain wakes the guest if it finds anything, since another of its threads may wait for that.
func (g *Group) drain() {
	changed := false
	g.queue.drain(func(h handle) {
		if s := g.sockets[h]; s != nil && s.quiet != 0 {
			s.quiet, changed = 0, true
		}
	})
	if changed {
		g.wake()
	}
}

// Watch must come before the guest waits for a socket.
func (g *Group) Watch() {
	if g.queue != nil && !g.watched.Load() {
		g.drain()
		g.watched.Store(true)
		g.watch.Arm()
	}
}

// BeginPoll comes before the channels of a poll are asked.
func (g *Group) BeginPoll() {
	if g.queue != nil {
		g.drain()
	}
}

// Ask implements Channel.
func (s *Socket) Ask(wanted Events) {
	wanted = wanted&(Readable|Writable|PeerShut) | Failed | HungUp
	if s.wanted == 0 {
		s.ready = 0
	}
	if s.handle == noHandle || wanted&^s.quiet == 0 {
		return
	}
	if s.wanted == 0 {
		s.group.asked = append(s.group.asked, s)
	}
	s.wanted |= wanted
}

// EndPoll asks the system about all the sockets at once.
func (g *Group) EndPoll() {
	if len(g.asked) == 0 {
		return
	}
	answered := g.batch.poll(g.asked)
	for _, s := range g.asked {
		s.quiet = (s.quiet | when(answered, s.wanted)) &^ s.ready
		s.wanted = 0
	}
	clear(g.asked)
	if g.asked = g.asked[:0]; !answered {
		g.wake()
	}
}

// Events implements Channel.
func (s *Socket) Events(wanted Events) Events {
	events := s.ready
	switch {
	case s.state == reset:
		events = Readable | Writable | PeerShut | Failed | HungUp
	case s.handle == noHandle:
		events = Writable | when(s.kind == Stream, HungUp)
	}
	return events & (wanted | Failed | HungUp)
}

// StillWaits implements Channel.
func (s *Socket) StillWaits(needed Events) bool {
	s.group.Watch()
	return s.quiet&needed != 0
}
