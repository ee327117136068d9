// Package channel has the descriptors that join two ends: pipes and socket pairs, which lie in memory, and
// TCP and UDP sockets, which are the host's. Nothing here blocks: a call that would returns EAGAIN, and
// the Group's wake is called when another try is worth it.
package channel

import (
	"net/netip"

	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/state/record"
)

type errno = vfs.Errno

// Kind is the file type that WASI gives a channel.
type Kind uint8

// The kinds of channels.
const (
	Pipe     Kind = 0
	Datagram Kind = 5
	Stream   Kind = 6
)

// Family is that of an address, numbered as in wasi-libc.
type Family uint8

// The families. An address that is absent has none.
const (
	IPv4 Family = 1 + iota
	IPv6
	Local
)

// Address is one end of a socket.
type Address struct {
	Family Family
	netip.AddrPort
}

// AddressOf returns an address of IPv4 or IPv6, or the zero Address if at is not valid.
func AddressOf(at netip.AddrPort) Address {
	switch {
	case at.Addr().Is4():
		return Address{IPv4, at}
	case at.Addr().Is6():
		return Address{IPv6, at}
	}
	return Address{}
}

// Events is what poll reports, with the bits of the C library's <poll.h>.
type Events uint16

// The events. Failed and HungUp are reported without being asked for.
const (
	Readable Events = 0x1
	Writable Events = 0x2
	PeerShut Events = 0x8
	Failed   Events = 0x1000
	HungUp   Events = 0x2000
)

// MaxDatagram is more than any datagram holds.
const MaxDatagram = 64 << 10

// Channel is one end of a pipe or a socket. Only the goroutine that runs the guest may use it.
type Channel interface {
	Kind() Kind
	// Receive reads into p, which for a datagram must hold MaxDatagram bytes. Only a datagram has a sender.
	Receive(p []byte, peek bool) (n int, from Address, errno errno)
	// Send writes a part of a stream, or a whole datagram. A zero Address stands for the peer.
	Send(p []byte, to Address) (int, errno)
	// Ask prepares for Events, between the Group's BeginPoll and EndPoll.
	Ask(wanted Events)
	// Events returns those of wanted that hold.
	Events(wanted Events) Events
	// StillWaits reports, cheaply, that nothing has happened since a call that needs an event gave EAGAIN.
	StillWaits(needed Events) bool
	// Pending returns how many bytes can be read.
	Pending() int64
	Shutdown(reading, writing bool) errno
	// Address returns the channel's own, or its peer's.
	Address(ofPeer bool) (Address, errno)
	Option(Option) (int64, errno)
	SetOption(Option, int64) errno
	// Timeouts returns the nanoseconds for which a receive and a send may wait, or zero for no limit.
	Timeouts() (receive, send int64)
	Close()

	save(w *record.Writer, numbers map[Channel]int)
}

// Option is a socket option, numbered as in the C runtime's socket_options.c and in snapshots.
type Option uint32

// The options. The first three can only be read. Linger is the seconds plus one, or zero if it is off.
const (
	optionType Option = iota
	optionError
	optionListening
	optionReceiveTimeout
	optionSendTimeout
	optionReuseAddress
	optionReusePort
	optionKeepAlive
	optionBroadcast
	optionUrgentInline
	optionSendBuffer
	optionReceiveBuffer
	optionLinger
	optionNoDelay
	optionKeepIdle
	optionKeepInterval
	optionKeepCount
	optionV6Only
	optionServiceType
	optionTimeToLive
	optionCount
)

// options holds what the guest has set, so that it can be read back, and set again after a restore.
type options map[Option]int64

func (o *options) set(option Option, value int64) errno {
	switch {
	case option <= optionListening || option >= optionCount:
		return vfs.ENOPROTOOPT
	case value < 0:
		return vfs.EINVAL
	case *o == nil:
		*o = options{}
	}
	(*o)[option] = value
	return vfs.OK
}

// usualValues are what the guest reads of an option that it has not set. They are the same on every host.
var usualValues = [optionCount]int64{
	optionSendBuffer: capacity, optionReceiveBuffer: capacity,
	optionKeepIdle: 7200, optionKeepInterval: 75, optionKeepCount: 9, optionTimeToLive: 64,
}

func (o options) get(option Option, kind Kind) (int64, errno) {
	value, isSet := o[option]
	switch {
	case option >= optionCount:
		return 0, vfs.ENOPROTOOPT
	case option == optionType:
		return int64(kind), vfs.OK
	case !isSet:
		return usualValues[option], vfs.OK
	}
	return value, vfs.OK
}

func (o options) Timeouts() (receive, send int64) {
	return o[optionReceiveTimeout], o[optionSendTimeout]
}

func when[T any](condition bool, value T) (result T) {
	if condition {
		return value
	}
	return result
}
