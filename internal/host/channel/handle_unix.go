//go:build linux || darwin

package channel

import (
	"errors"
	"math"
	"net/netip"
	"syscall"

	"golang.org/x/sys/unix"
)

// handle is a socket of the host's, which never blocks.
type handle int

const noHandle handle = -1

// adopt makes a descriptor, with no child process started before it is marked to close.
func adopt(create func() (int, error)) (handle, error) {
	syscall.ForkLock.RLock()
	fd, err := create()
	if err == nil {
		unix.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return noHandle, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return noHandle, errors.Join(err, unix.Close(fd))
	}
	return handle(fd), nil
}

func openHandle(family Family, kind Kind) (handle, error) {
	domain, sort := unix.AF_INET, unix.SOCK_STREAM
	if family == IPv6 {
		domain = unix.AF_INET6
	}
	if kind == Datagram {
		sort = unix.SOCK_DGRAM
	}
	return adopt(func() (int, error) { return unix.Socket(domain, sort, 0) })
}

func (h handle) close() { _ = unix.Close(int(h)) }

func toSystem(at netip.AddrPort) unix.Sockaddr {
	if at.Addr().Is4() {
		return &unix.SockaddrInet4{Port: int(at.Port()), Addr: at.Addr().As4()}
	}
	return &unix.SockaddrInet6{Port: int(at.Port()), Addr: at.Addr().As16()}
}

func fromSystem(at unix.Sockaddr) netip.AddrPort {
	switch at := at.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(at.Addr), uint16(at.Port))
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(at.Addr), uint16(at.Port))
	}
	return netip.AddrPort{}
}

func (h handle) bind(at netip.AddrPort) error    { return unix.Bind(int(h), toSystem(at)) }
func (h handle) connect(to netip.AddrPort) error { return unix.Connect(int(h), toSystem(to)) }
func (h handle) listen(backlog int) error        { return unix.Listen(int(h), backlog) }

func (h handle) allowRebinding() error {
	return unix.SetsockoptInt(int(h), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
}

func (h handle) accept() (handle, netip.AddrPort, error) {
	var peer unix.Sockaddr
	next, err := adopt(func() (fd int, err error) {
		fd, peer, err = unix.Accept(int(h))
		return fd, err
	})
	return next, fromSystem(peer), err
}

func (h handle) localAddress() netip.AddrPort {
	at, _ := unix.Getsockname(int(h))
	return fromSystem(at)
}

func (h handle) hasPeer() bool {
	_, err := unix.Getpeername(int(h))
	return err == nil
}

func (h handle) takeError() error {
	number, err := unix.GetsockoptInt(int(h), unix.SOL_SOCKET, unix.SO_ERROR)
	if err != nil || number == 0 {
		return err
	}
	return unix.Errno(number)
}

func (h handle) read(p []byte, peek bool) (int, error) {
	if peek {
		n, _, err := h.receive(p, true)
		return n, err
	}
	n, err := unix.Read(int(h), p)
	return max(n, 0), err
}

func (h handle) write(p []byte) (int, error) {
	n, err := unix.Write(int(h), p)
	return max(n, 0), err
}

func (h handle) receive(p []byte, peek bool) (int, netip.AddrPort, error) {
	n, from, err := unix.Recvfrom(int(h), p, when(peek, unix.MSG_PEEK))
	return max(n, 0), fromSystem(from), err
}

func (h handle) send(p []byte, to netip.AddrPort) error {
	return unix.Sendto(int(h), p, 0, toSystem(to))
}

func (h handle) pending() int64 {
	size, _ := unix.IoctlGetInt(int(h), countPending) // a listener has none
	return int64(int32(size))
}

func (h handle) shutdown(reading, writing bool) error {
	how := unix.SHUT_RDWR
	if !writing {
		how = unix.SHUT_RD
	} else if !reading {
		how = unix.SHUT_WR
	}
	return unix.Shutdown(int(h), how)
}

// systemOptions leaves out those for reusing an address, with which a guest could take another process's traffic.
var systemOptions = map[Option][2]int{
	optionKeepAlive: {unix.SOL_SOCKET, unix.SO_KEEPALIVE}, optionBroadcast: {unix.SOL_SOCKET, unix.SO_BROADCAST},
	optionSendBuffer: {unix.SOL_SOCKET, unix.SO_SNDBUF}, optionReceiveBuffer: {unix.SOL_SOCKET, unix.SO_RCVBUF},
	optionUrgentInline: {unix.SOL_SOCKET, unix.SO_OOBINLINE}, optionNoDelay: {unix.IPPROTO_TCP, unix.TCP_NODELAY},
	optionKeepIdle: {unix.IPPROTO_TCP, keepIdle}, optionKeepInterval: {unix.IPPROTO_TCP, unix.TCP_KEEPINTVL},
	optionKeepCount: {unix.IPPROTO_TCP, unix.TCP_KEEPCNT}, optionV6Only: {unix.IPPROTO_IPV6, unix.IPV6_V6ONLY},
	optionServiceType: {unix.IPPROTO_IP, unix.IP_TOS}, optionTimeToLive: {unix.IPPROTO_IP, unix.IP_TTL},
}

func (h handle) setOption(option Option, value int64) error {
	if option == optionLinger { // any but none at all would make close block
		return unix.SetsockoptLinger(int(h), unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: when(value == 1, int32(1))})
	}
	if name, ok := systemOptions[option]; ok {
		return unix.SetsockoptInt(int(h), name[0], name[1], int(min(value, math.MaxInt32)))
	}
	return nil
}

var systemEvents = [...]struct {
	own    Events
	system int16
}{{Readable, unix.POLLIN}, {Writable, unix.POLLOUT}, {PeerShut, pollPeerShut}, {Failed, unix.POLLERR}, {HungUp, unix.POLLHUP}}

type pollBatch struct{ list []unix.PollFd }

// poll sets what is ready of what each socket wants, and reports whether the system answered.
func (b *pollBatch) poll(sockets []*Socket) bool {
	b.list = b.list[:0]
	for _, s := range sockets {
		entry := unix.PollFd{Fd: int32(s.handle)}
		for _, event := range systemEvents {
			entry.Events |= when(s.wanted&event.own != 0, event.system)
		}
		b.list = append(b.list, entry)
	}
	_, err := unix.Poll(b.list, 0)
	for errors.Is(err, unix.EINTR) {
		_, err = unix.Poll(b.list, 0)
	}
	for i, s := range sockets {
		for _, event := range systemEvents {
			s.ready |= when(b.list[i].Revents&event.system != 0, event.own)
		}
	}
	return err == nil
}
