package channel

import (
	"cmp"
	"net/netip"

	"github.com/emterp/emterp/internal/host/vfs"
)

const maxBacklog = 4096

// state is numbered as in snapshots.
type state uint8

const (
	fresh state = iota
	bound
	listening
	connecting
	connected
	// reset is a connection that a restore has lost.
	reset
	stateCount
)

// Socket is one of TCP or UDP. It has nothing of the host's until it is bound or used.
type Socket struct {
	group  *Group
	family Family
	kind   Kind
	state  state
	handle handle
	options

	// asked is the address that the guest bound, and local the one that the host did.
	asked, local, peer netip.AddrPort
	// granted says that it was bound under a Grant, and so is open to anyone.
	granted bool
	// handed is the number, from 1, of the Grant for which it was opened before the guest began.
	handed  int
	backlog int

	// senders are those whom a granted UDP socket has heard from, and so may answer.
	senders map[netip.AddrPort]bool
	// lastSender survives a restore, after which an answer to it is dropped as if it were lost on the way.
	lastSender netip.AddrPort

	quiet, wanted, ready Events // see readiness
}

// Open returns a socket that is neither bound nor connected.
func (g *Group) Open(family Family, kind Kind) (*Socket, errno) {
	switch {
	case family != IPv4 && family != IPv6:
		return nil, vfs.EAFNOSUPPORT
	case kind != Stream && kind != Datagram:
		return nil, vfs.EPROTONOSUPPORT
	}
	return &Socket{group: g, family: family, kind: kind, handle: noHandle}, vfs.OK
}

// Kind implements Channel.
func (s *Socket) Kind() Kind { return s.kind }

func (s *Socket) open() error {
	if s.handle != noHandle {
		return nil
	}
	h, err := openHandle(s.family, s.kind)
	if err != nil {
		return err
	}
	if s.family == IPv6 {
		_ = h.setOption(optionV6Only, 0) // systems differ in their default
	}
	for option, value := range s.options {
		_ = h.setOption(option, value) // the guest was told long ago that it had worked
	}
	if err := s.group.register(s, h); err != nil {
		h.close()
		return err
	}
	s.group.wake() // another thread may wait for it, and has had nothing to watch
	return nil
}

// Close implements Channel.
func (s *Socket) Close() {
	if s.handle != noHandle {
		delete(s.group.sockets, s.handle)
		s.handle.close()
	}
	s.handle, s.quiet = noHandle, 0
}

// outcome translates an error, and notes that the socket is quiet if the error says so.
func (s *Socket) outcome(err error, needed Events) errno {
	errno := vfs.ErrnoOf(err)
	if errno == vfs.EAGAIN {
		s.quiet |= needed
	}
	return errno
}

func (s *Socket) isDual() bool { return s.family == IPv6 && s.options[optionV6Only] == 0 }

// Bind gives the socket an address. Only a client's, whose port is zero, needs no Grant.
func (s *Socket) Bind(at Address) errno {
	switch {
	case at.Family != s.family:
		return vfs.EAFNOSUPPORT
	case s.state != fresh:
		return vfs.EINVAL
	}
	s.asked = at.AddrPort
	if place, ok := s.group.findGrant(s.asked, s.isDual()); ok {
		return vfs.ErrnoOf(s.bindGranted(place))
	}
	if at.Port() != 0 || len(s.group.config.Policy.Allow) == 0 {
		s.group.refuse(notGranted(s.asked))
		return vfs.EACCES
	}
	return vfs.ErrnoOf(s.bind(s.asked))
}

// bind keeps the port that the socket had before a restore, if the port is open to choice and is free.
func (s *Socket) bind(at netip.AddrPort) error {
	if err := s.open(); err != nil {
		return err
	}
	if at.Port() != 0 || s.local.Port() == 0 || s.handle.bind(netip.AddrPortFrom(at.Addr(), s.local.Port())) != nil {
		if err := s.handle.bind(at); err != nil {
			return err
		}
	}
	s.state, s.local = bound, s.handle.localAddress()
	return nil
}

func (s *Socket) bindGranted(at netip.AddrPort) error {
	err := s.open()
	if err == nil && s.kind == Stream {
		err = s.handle.allowRebinding() // or the connections of the run before would hold the port for a minute
	}
	if err == nil {
		err = s.bind(at)
	}
	if s.granted = err == nil; s.granted && s.kind == Datagram {
		s.announce("udp")
	}
	return err
}

func (s *Socket) announce(network string) {
	if tell := s.group.config.OnListen; tell != nil {
		tell(network, netip.AddrPortFrom(s.local.Addr().Unmap(), s.local.Port()))
	}
}

// Listen lets connections come.
func (s *Socket) Listen(backlog int) errno {
	if s.kind != Stream {
		return vfs.ENOTSUP
	}
	if s.state == fresh {
		if errno := s.Bind(Address{s.family, netip.AddrPortFrom(unspecified(s.family), 0)}); errno != vfs.OK {
			return errno
		}
	}
	switch {
	case s.state != bound && s.state != listening:
		return vfs.EINVAL
	case !s.granted:
		s.group.refuse(notGranted(s.asked))
		return vfs.EACCES
	case backlog < 0:
		backlog = maxBacklog
	}
	return vfs.ErrnoOf(s.listen(min(backlog, maxBacklog)))
}

func (s *Socket) listen(backlog int) error {
	if err := s.handle.listen(backlog); err != nil {
		return err
	}
	isNew := s.state != listening
	if s.state, s.backlog, s.quiet = listening, backlog, 0; isNew {
		s.announce("tcp")
	}
	return nil
}

// Accept returns the next connection.
func (s *Socket) Accept() (*Socket, errno) {
	if s.state != listening {
		return nil, vfs.EINVAL
	}
	h, peer, err := s.handle.accept()
	if err != nil {
		return nil, s.outcome(err, Readable)
	}
	next := &Socket{group: s.group, family: s.family, kind: Stream, state: connected, peer: peer, local: h.localAddress()}
	for option, value := range s.options { // the host's socket has inherited them too
		next.set(option, value)
	}
	if err := s.group.register(next, h); err != nil {
		h.close()
		return nil, vfs.ErrnoOf(err)
	}
	return next, vfs.OK
}

// Connect joins the socket to a peer. After EINPROGRESS it returns EALREADY until it knows how that went.
func (s *Socket) Connect(to Address) errno {
	switch {
	case s.state == reset:
		return vfs.ECONNRESET
	case s.state == connecting:
		return s.finishConnecting()
	case s.kind == Stream && s.state >= listening:
		return vfs.EISCONN
	case to.Family != s.family:
		return vfs.EAFNOSUPPORT
	}
	if errno := s.permit(to.AddrPort); errno != vfs.OK {
		return errno
	}
	err := s.open()
	if err == nil {
		err = s.handle.connect(to.AddrPort)
	}
	errno := vfs.ErrnoOf(err)
	switch errno {
	case vfs.OK:
		s.state = connected
	case vfs.EINPROGRESS:
		s.state = connecting
	default:
		return errno
	}
	s.peer, s.local, s.quiet = to.AddrPort, s.handle.localAddress(), when(s.state == connecting, Writable)
	return errno
}

// permit adds to what the group permits the senders that the socket may answer.
func (s *Socket) permit(peer netip.AddrPort) errno {
	if s.senders[peer] {
		return vfs.OK
	}
	return s.group.permit(peer)
}

func (s *Socket) finishConnecting() errno {
	s.Ask(Writable)
	if s.group.EndPoll(); s.ready == 0 {
		return vfs.EALREADY
	}
	if s.handle.hasPeer() {
		s.state = connected
		return vfs.OK
	}
	errno := cmp.Or(vfs.ErrnoOf(s.handle.takeError()), vfs.ECONNABORTED)
	s.Close() // so that the guest can try again
	s.state, s.granted, s.peer = fresh, false, netip.AddrPort{}
	return errno
}

// unusable returns the error of a stream that has no connection on the host.
func (s *Socket) unusable() errno {
	switch {
	case s.state == reset:
		return vfs.ECONNRESET
	case s.kind == Stream && s.state < connecting:
		return vfs.ENOTCONN
	}
	return vfs.OK
}

// Receive implements Channel.
func (s *Socket) Receive(p []byte, peek bool) (int, Address, errno) {
	if errno := s.unusable(); errno != vfs.OK {
		return 0, Address{}, errno
	}
	if s.kind == Datagram {
		return s.receiveDatagram(p, peek)
	}
	n, err := s.handle.read(p, peek)
	return n, Address{}, s.outcome(err, Readable)
}

// receiveDatagram drops what comes from anyone whom the guest may not hear.
func (s *Socket) receiveDatagram(p []byte, peek bool) (int, Address, errno) {
	const maxDropped = 64 // in one call, so that a flood cannot keep the guest from being stopped
	if s.handle == noHandle {
		return 0, Address{}, vfs.EAGAIN
	}
	for range maxDropped {
		n, from, err := s.handle.receive(p, peek)
		if err != nil {
			return 0, Address{}, s.outcome(err, Readable)
		}
		if (s.granted || s.group.check(from) == nil) && (!s.peer.IsValid() || from == s.peer) {
			s.noteSender(from)
			return n, AddressOf(from), vfs.OK
		}
		if peek {
			_, _, _ = s.handle.receive(p, false)
		}
	}
	s.group.wake()
	return 0, Address{}, vfs.EAGAIN
}

func (s *Socket) noteSender(from netip.AddrPort) {
	const maxSenders = 16 * maxRemembered
	if !s.granted {
		return
	}
	if s.senders == nil {
		s.senders = map[netip.AddrPort]bool{}
	}
	if len(s.senders) == maxSenders && !s.senders[from] {
		for other := range s.senders {
			delete(s.senders, other)
			break
		}
	}
	s.senders[from], s.lastSender = true, from
}

// Send implements Channel.
func (s *Socket) Send(p []byte, to Address) (int, errno) {
	if errno := s.unusable(); errno != vfs.OK {
		return 0, errno
	}
	if s.kind == Datagram {
		return s.sendDatagram(p, to)
	}
	n, err := s.handle.write(p)
	return n, s.outcome(err, Writable)
}

func (s *Socket) sendDatagram(p []byte, to Address) (int, errno) {
	switch {
	case to.Family == 0 && !s.peer.IsValid():
		return 0, vfs.EDESTADDRREQ
	case s.isLostAnswer(cmp.Or(to.AddrPort, s.peer)):
		return len(p), vfs.OK
	case to.Family == 0 || to.AddrPort == s.peer:
		if s.state != connected { // it was, before a restore
			if errno := s.Connect(AddressOf(s.peer)); errno != vfs.OK {
				return 0, errno
			}
		}
		n, err := s.handle.write(p)
		return n, s.outcome(err, Writable)
	case to.Family != s.family:
		return 0, vfs.EAFNOSUPPORT
	}
	if errno := s.permit(to.AddrPort); errno != vfs.OK {
		return 0, errno
	}
	err := s.open()
	if err == nil {
		err = s.handle.send(p, to.AddrPort)
	}
	if err == nil && s.state == fresh {
		s.state, s.local = bound, s.handle.localAddress()
	}
	return when(err == nil, len(p)), s.outcome(err, Writable)
}

// isLostAnswer reports whether only a datagram from before a restore gave the socket the right to send to a peer.
func (s *Socket) isLostAnswer(to netip.AddrPort) bool {
	return to == s.lastSender && !s.senders[to] && s.group.check(to) != nil
}

// Pending implements Channel.
func (s *Socket) Pending() int64 {
	if s.handle == noHandle {
		return 0
	}
	return s.handle.pending()
}

// Shutdown implements Channel.
func (s *Socket) Shutdown(reading, writing bool) errno {
	if s.handle == noHandle {
		return vfs.ENOTCONN
	}
	s.quiet = 0
	s.group.wake()
	return vfs.ErrnoOf(s.handle.shutdown(reading, writing))
}

// Address implements Channel.
func (s *Socket) Address(ofPeer bool) (Address, errno) {
	switch {
	case !ofPeer:
		return AddressOf(cmp.Or(s.local, netip.AddrPortFrom(unspecified(s.family), 0))), vfs.OK
	case !s.peer.IsValid(), s.state == connecting && !s.handle.hasPeer():
		return Address{}, vfs.ENOTCONN
	}
	return AddressOf(s.peer), vfs.OK
}

// Option implements Channel.
func (s *Socket) Option(option Option) (int64, errno) {
	switch {
	case option == optionListening:
		return when(s.state == listening, int64(1)), vfs.OK
	case option == optionError && s.state == reset:
		return int64(vfs.ECONNRESET), vfs.OK
	case option == optionError && s.handle != noHandle:
		return int64(vfs.ErrnoOf(s.handle.takeError())), vfs.OK
	}
	return s.get(option, s.kind)
}

// SetOption implements Channel.
func (s *Socket) SetOption(option Option, value int64) errno {
	if option == optionV6Only && s.state != fresh { // what a Grant covers depends on it
		return vfs.EINVAL
	}
	if errno := s.set(option, value); errno != vfs.OK || s.handle == noHandle {
		return errno
	}
	return vfs.ErrnoOf(s.handle.setOption(option, value))
}
