package channel

import (
	"bytes"

	"github.com/emterp/emterp/internal/host/vfs"
)

const (
	// capacity is how much may wait at one end.
	capacity = 64 << 10
	// atomicSize is PIPE_BUF: a write up to this size is never split.
	atomicSize = 4096
	// maxDatagrams keeps empty datagrams, which take no capacity, from piling up.
	maxDatagrams = 1024
)

// end is one end of a pipe or of a socket pair. What is written to it goes to its peer's inbox.
type end struct {
	group *Group
	kind  Kind
	peer  *end // nil once that is closed
	inbox bytes.Buffer
	sizes []int // of the datagrams in the inbox
	// A pipe's ends are each shut in one direction from the start.
	shutReading, shutWriting bool
	options
}

// Pair returns two joined ends. Of a Pipe, the first reads and the second writes.
func (g *Group) Pair(kind Kind) ([2]Channel, errno) {
	if g.room < 2 {
		return [2]Channel{}, vfs.ENOMEM
	}
	g.room -= 2
	first := &end{group: g, kind: kind, shutWriting: kind == Pipe}
	first.peer = &end{group: g, kind: kind, shutReading: kind == Pipe, peer: first}
	return [2]Channel{first, first.peer}, vfs.OK
}

// Directions reports whether a channel was opened for reading and for writing.
func Directions(c Channel) (reads, writes bool) {
	if e, ok := c.(*end); ok && e.kind == Pipe {
		return !e.shutReading, !e.shutWriting
	}
	return true, true
}

func (e *end) Kind() Kind { return e.kind }

func (e *end) isEmpty() bool { return e.inbox.Len() == 0 && len(e.sizes) == 0 }

// nothingMoreComes and nobodyReads say that a direction has ended.
func (e *end) nothingMoreComes() bool { return e.shutReading || e.peer == nil || e.peer.shutWriting }
func (e *end) nobodyReads() bool      { return e.shutWriting || e.peer == nil || e.peer.shutReading }

func (e *end) hasRoom(size int) bool {
	return e.inbox.Len()+size <= capacity && len(e.sizes) < maxDatagrams
}

func (e *end) Receive(p []byte, peek bool) (int, Address, errno) {
	switch {
	case e.kind == Pipe && e.shutReading:
		return 0, Address{}, vfs.EBADF
	case e.isEmpty():
		return 0, Address{}, when(!e.nothingMoreComes(), vfs.EAGAIN)
	case e.kind == Datagram:
		p = p[:e.sizes[0]]
	}
	n := copy(p, e.inbox.Bytes())
	if !peek {
		e.inbox.Next(n)
		e.sizes = e.sizes[min(len(e.sizes), 1):]
		e.group.wake()
	}
	return n, when(e.kind == Datagram, Address{Family: Local}), vfs.OK
}

func (e *end) Send(p []byte, to Address) (int, errno) {
	switch {
	case e.kind == Pipe && e.shutWriting:
		return 0, vfs.EBADF
	case to.Family != 0:
		return 0, vfs.EISCONN
	case e.nobodyReads():
		return 0, vfs.EPIPE
	case e.kind == Datagram && len(p) > capacity:
		return 0, vfs.EMSGSIZE
	case e.kind != Datagram && len(p) > atomicSize:
		p = p[:max(min(len(p), capacity-e.peer.inbox.Len()), 1)]
	}
	if !e.peer.hasRoom(len(p)) {
		return 0, vfs.EAGAIN
	}
	e.peer.inbox.Write(p)
	if e.kind == Datagram {
		e.peer.sizes = append(e.peer.sizes, len(p))
	}
	e.group.wake()
	return len(p), vfs.OK
}

func (*end) Ask(Events) {}

func (e *end) Events(wanted Events) Events {
	writable := e.nobodyReads() || e.peer.hasRoom(atomicSize)
	switch {
	case e.kind == Pipe && e.shutWriting:
		return when(!e.isEmpty(), Readable)&wanted | when(e.peer == nil, HungUp)
	case e.kind == Pipe:
		return when(writable, Writable)&wanted | when(e.peer == nil, Failed)
	}
	events := when(!e.isEmpty(), Readable) | when(e.nothingMoreComes(), Readable|PeerShut) | when(writable, Writable)
	return events&wanted | when(e.nothingMoreComes() && e.nobodyReads(), HungUp)
}

func (*end) StillWaits(Events) bool { return false }

func (e *end) Pending() int64 {
	if len(e.sizes) > 0 {
		return int64(e.sizes[0])
	}
	return int64(e.inbox.Len())
}

func (e *end) Shutdown(reading, writing bool) errno {
	e.shutReading, e.shutWriting = e.shutReading || reading, e.shutWriting || writing
	e.group.wake()
	return vfs.OK
}

func (*end) Address(bool) (Address, errno) { return Address{Family: Local}, vfs.OK }

func (e *end) Option(option Option) (int64, errno) { return e.get(option, e.kind) }

func (e *end) SetOption(option Option, value int64) errno { return e.set(option, value) }

func (e *end) Close() {
	if e.peer != nil {
		e.peer.peer = nil
	}
	e.group.room++
	e.group.wake()
}
