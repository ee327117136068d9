package wasi

import (
	"math"
	"net/netip"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/vfs"
)

// addressSize is that of a family and a port, as u16, and 16 bytes of which IPv4 uses the first four.
const addressSize = 20

func readAddress(c *host.Call, at uint32) (channel.Address, errno) {
	data, ok := c.Read(at, addressSize)
	if !ok {
		return channel.Address{}, vfs.EFAULT
	}
	switch port := le.Uint16(data[2:]); le.Uint16(data) {
	case uint16(channel.IPv4):
		return channel.AddressOf(netip.AddrPortFrom(netip.AddrFrom4([4]byte(data[4:])), port)), vfs.OK
	case uint16(channel.IPv6):
		return channel.AddressOf(netip.AddrPortFrom(netip.AddrFrom16([16]byte(data[4:])), port)), vfs.OK
	}
	return channel.Address{}, vfs.EAFNOSUPPORT
}

func putAddress(c *host.Call, at uint32, address channel.Address) errno {
	data := [addressSize]byte{0: byte(address.Family)}
	le.PutUint16(data[2:], address.Port())
	copy(data[4:], address.Addr().AsSlice())
	return put(c, at, data[:])
}

// anySocket returns the descriptor in argument 0, which may be one of a pair.
func (s *Service) anySocket(c *host.Call, needed rights) (*descriptor, errno) {
	d, errno := s.descriptor(c.U32(0), needed)
	if errno == vfs.OK && (d.link == nil || d.link.Kind() == channel.Pipe) {
		return nil, vfs.ENOTSOCK
	}
	return d, errno
}

// socket is anySocket for the calls that need one of the network.
func (s *Service) socket(c *host.Call) (*descriptor, *channel.Socket, errno) {
	d, errno := s.anySocket(c, 0)
	if errno != vfs.OK {
		return nil, nil, errno
	}
	socket, ok := d.link.Channel.(*channel.Socket)
	return d, socket, when(!ok, vfs.EINVAL)
}

func narrow[T ~uint8](number uint32) T { return T(min(number, math.MaxUint8)) }

func (s *Service) sockOpen(c *host.Call) errno {
	socket, errno := s.channels().Open(narrow[channel.Family](c.U32(0)), narrow[channel.Kind](c.U32(1)))
	if errno != vfs.OK {
		return errno
	}
	return s.install(c, c.U32(2), 0, socket)
}

func (s *Service) sockPair(c *host.Call) errno {
	kind := narrow[channel.Kind](c.U32(0))
	if kind != channel.Stream && kind != channel.Datagram {
		return vfs.EPROTONOSUPPORT
	}
	return s.pair(c, kind, c.U32(1))
}

func (s *Service) sockBind(c *host.Call) errno {
	_, socket, errno := s.socket(c)
	if errno != vfs.OK {
		return errno
	}
	at, errno := readAddress(c, c.U32(1))
	if errno != vfs.OK {
		return errno
	}
	return socket.Bind(at)
}

func (s *Service) sockListen(c *host.Call) errno {
	_, socket, errno := s.socket(c)
	if errno != vfs.OK {
		return errno
	}
	return socket.Listen(int(int32(c.U32(1))))
}

func (s *Service) sockAccept(c *host.Call) errno {
	d, listener, errno := s.socket(c)
	switch {
	case errno != vfs.OK:
		return errno
	case c.U32(1)&^flagNonblock != 0:
		return vfs.EINVAL
	case !inMemory(c, c.U32(2), 4):
		return vfs.EFAULT
	case c.Wait.Retry && listener.StillWaits(channel.Readable):
		return s.awaitChannel(c, d, channel.Readable, 0)
	}
	// The connection stays in the queue if there is no descriptor for it.
	if _, errno := s.vacancy(); errno != vfs.OK {
		return errno
	}
	next, errno := listener.Accept()
	if errno == vfs.EAGAIN {
		return s.awaitChannel(c, &s.table[c.U32(0)], channel.Readable, 0)
	} else if errno != vfs.OK {
		return errno
	}
	return s.install(c, c.U32(2), uint8(c.U32(1)), next)
}

func (s *Service) sockConnect(c *host.Call) errno {
	d, socket, errno := s.socket(c)
	if errno != vfs.OK {
		return errno
	}
	to, errno := readAddress(c, c.U32(1))
	if errno != vfs.OK {
		return errno
	}
	switch errno = socket.Connect(to); errno {
	case channel.Resolving:
		return s.awaitNames(c)
	case vfs.EINPROGRESS, vfs.EALREADY:
		if waited := s.awaitChannel(c, d, channel.Writable, 0); waited != vfs.EAGAIN {
			return waited
		}
		if c.Wait.Retry { // the time is up
			return vfs.EINPROGRESS
		}
	}
	return errno
}

func (s *Service) sockShutdown(c *host.Call) errno {
	const reading, writing = 1, 2
	d, errno := s.anySocket(c, 0)
	if errno != vfs.OK {
		return errno
	}
	if c.U32(1) == 0 || c.U32(1) > reading|writing {
		return vfs.EINVAL
	}
	return d.link.Shutdown(c.U32(1)&reading != 0, c.U32(1)&writing != 0)
}

func (s *Service) sockAddress(c *host.Call) errno {
	d, errno := s.anySocket(c, 0)
	if errno != vfs.OK {
		return errno
	}
	address, errno := d.link.Address(c.U32(1) != 0)
	if errno != vfs.OK {
		return errno
	}
	return putAddress(c, c.U32(2), address)
}

func (s *Service) sockOptionGet(c *host.Call) errno {
	d, errno := s.anySocket(c, 0)
	if errno != vfs.OK {
		return errno
	}
	value, errno := d.link.Option(channel.Option(c.U32(1)))
	if errno != vfs.OK {
		return errno
	}
	return stored(c.PutU64(c.U32(2), uint64(value)))
}

func (s *Service) sockOptionSet(c *host.Call) errno {
	d, errno := s.anySocket(c, 0)
	if errno != vfs.OK {
		return errno
	}
	return d.link.SetOption(channel.Option(c.U32(1)), int64(c.Stack[2]))
}

// socketTransfer is transfer for a socket.
func (s *Service) socketTransfer(c *host.Call, needed rights, result uint32) (*descriptor, vectors, errno) {
	if _, errno := s.anySocket(c, needed); errno != vfs.OK {
		return nil, vectors{}, errno
	}
	return s.transfer(c, needed, result)
}

// sockRecv is WASI's. Its flag to wait for all the bytes has no effect.
func (s *Service) sockRecv(c *host.Call) errno {
	d, v, errno := s.socketTransfer(c, rightRead, c.U32(4))
	if errno != vfs.OK {
		return errno
	}
	if !inMemory(c, c.U32(5), 2) {
		return vfs.EFAULT
	}
	got, errno := s.receive(c, d, v, c.U32(3)&messagePeek)
	if errno == vfs.OK {
		put(c, c.U32(5), []byte{when(got.fullSize > got.size, byte(1)), 0})
	}
	return report(c, c.U32(4), got.size, errno)
}

// sockReceive stores at argument 4 the size, the full size and the sender.
func (s *Service) sockReceive(c *host.Call) errno {
	d, v, errno := s.socketTransfer(c, rightRead, c.U32(4))
	if errno != vfs.OK {
		return errno
	}
	if !inMemory(c, c.U32(4), 8+addressSize) {
		return vfs.EFAULT
	}
	got, errno := s.receive(c, d, v, c.U32(3))
	if errno != vfs.OK {
		return errno
	}
	c.PutU64(c.U32(4), uint64(got.fullSize)<<32|uint64(got.size))
	return putAddress(c, c.U32(4)+8, got.from)
}

func (s *Service) sockSend(c *host.Call) errno {
	d, v, errno := s.socketTransfer(c, rightWrite, c.U32(4))
	if errno != vfs.OK {
		return errno
	}
	n, errno := s.send(c, d, v, 0, channel.Address{})
	return report(c, c.U32(4), n, errno)
}

// fdSend is fd_write with flags and an address, which may be null. Unlike that, it counts as able to suspend.
func (s *Service) fdSend(c *host.Call) errno {
	flags, result := c.U32(3), c.U32(5)
	if flags&messageAnywhere != 0 {
		return s.write(c, result)
	}
	d, v, errno := s.socketTransfer(c, rightWrite, result)
	var to channel.Address
	if errno == vfs.OK && c.U32(4) != 0 {
		to, errno = readAddress(c, c.U32(4))
	}
	if errno != vfs.OK {
		return errno
	}
	n, errno := s.send(c, d, v, flags, to)
	return report(c, result, n, errno)
}

// sockResolve stores up to argument 3 addresses of a name at argument 2, and their number at argument 4.
func (s *Service) sockResolve(c *host.Call) errno {
	name, errno := pathArgument(c, 0)
	if errno != vfs.OK {
		return errno
	}
	if c.U32(3) > math.MaxUint16 || !inMemory(c, c.U32(2), c.U32(3)*addressSize) || !inMemory(c, c.U32(4), 4) {
		return vfs.EFAULT
	}
	found, errno := s.channels().Resolve(name)
	if errno == vfs.EAGAIN {
		return block(c, host.Transfer, host.Forever)
	}
	found = found[:min(len(found), int(c.U32(3)))]
	for i, address := range found {
		putAddress(c, c.U32(2)+uint32(i)*addressSize, channel.AddressOf(netip.AddrPortFrom(address, 0)))
	}
	return report(c, c.U32(4), len(found), errno)
}

// HandListeners opens a TCP listener for each of Config.Listen, as the descriptors from 4 on.
// It is for a new guest that has only WASI's sock_accept.
func (s *Service) HandListeners() error {
	listeners, err := s.channels().Listeners()
	for _, listener := range listeners {
		s.table = append(s.table, descriptor{role: linked, link: &link{listener, 1}})
	}
	return err
}
