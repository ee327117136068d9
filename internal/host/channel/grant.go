package channel

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// ErrNotListening is the cause of a guest's attempt to open a port that no Grant covers.
var ErrNotListening = errors.New("the program may not listen")

// Grant lets a guest take incoming connections and datagrams on a port.
type Grant struct {
	// Host is the address to listen on. If it is not valid, that is loopback.
	Host netip.Addr
	// Port zero stands for any that the guest asks for. The system then chooses the real one.
	Port uint16
}

// ParseGrant parses [HOST:]PORT, where HOST is an IP address or localhost.
func ParseGrant(text string) (Grant, error) {
	host, port, err := "localhost", text, error(nil)
	if strings.Contains(text, ":") {
		host, port, err = net.SplitHostPort(text)
	}
	number, portErr := strconv.ParseUint(port, 10, 16)
	address, hostErr := netip.ParseAddr(host)
	if err != nil || portErr != nil || hostErr != nil && host != "localhost" || address.Zone() != "" {
		return Grant{}, fmt.Errorf("cannot listen on %q: give PORT or ADDRESS:PORT, such as 8080, 0.0.0.0:8080 or [::1]:8080", text)
	}
	return Grant{address.Unmap(), uint16(number)}, nil
}

var loopback4 = netip.AddrFrom4([4]byte{127, 0, 0, 1})

func unspecified(family Family) netip.Addr {
	if family == IPv4 {
		return netip.IPv4Unspecified()
	}
	return netip.IPv6Unspecified()
}

// place returns the host's address for one that the guest binds, if the grant covers it.
// A socket of IPv6 that is dual takes IPv4 too.
func (g Grant) place(asked netip.Addr, dual bool) (netip.Addr, bool) {
	plain, host := asked.Unmap(), g.Host
	if host.IsUnspecified() && (plain.Is4() || host.Is6()) { // 0.0.0.0 is all of IPv4, and :: is everything
		return asked, true
	}
	if !plain.IsUnspecified() {
		return asked, plain == host || !host.IsValid() && plain.IsLoopback()
	}
	switch {
	case host.IsValid():
	case asked.Is4() || dual: // one socket cannot have both loopbacks, and more clients try IPv4's
		host = loopback4
	default:
		host = netip.IPv6Loopback()
	}
	if host.Is4() && asked.Is6() {
		return netip.AddrFrom16(host.As16()), dual
	}
	return host, host.Is4() == asked.Is4()
}

// findGrant returns where to bind for the guest. A grant of the very port comes before one of any.
func (g *Group) findGrant(asked netip.AddrPort, dual bool) (netip.AddrPort, bool) {
	for _, port := range [...]uint16{asked.Port(), 0} {
		for _, grant := range g.config.Listen {
			if host, ok := grant.place(asked.Addr(), dual); ok && grant.Port == port {
				return netip.AddrPortFrom(host, port), true
			}
		}
	}
	return netip.AddrPort{}, false
}

func notGranted(asked netip.AddrPort) error {
	flag := asked.String()
	if plain := asked.Addr().Unmap(); plain.IsUnspecified() || plain.IsLoopback() {
		flag = strconv.Itoa(int(asked.Port()))
	}
	return fmt.Errorf("%w on %s (--listen %s opens it)", ErrNotListening, asked, flag)
}

// Listeners opens a TCP listener for each grant, to hand to a guest that cannot bind.
func (g *Group) Listeners() ([]Channel, error) {
	var all []Channel
	for i := range g.config.Listen {
		s := &Socket{group: g, kind: Stream, handle: noHandle, handed: i + 1}
		all = append(all, s)
		if err := s.openHanded(); err != nil {
			closeAll(all)
			return nil, err
		}
	}
	return all, nil
}

func (s *Socket) openHanded() error {
	if s.handed > len(s.group.config.Listen) {
		return fmt.Errorf("the program was listening on %s: give it --listen again", s.local)
	}
	grant := s.group.config.Listen[s.handed-1]
	at := netip.AddrPortFrom(grant.Host, grant.Port)
	if !grant.Host.IsValid() {
		at = netip.AddrPortFrom(loopback4, grant.Port)
	}
	s.family, s.asked = AddressOf(at).Family, at
	err := s.bindGranted(at)
	if err == nil {
		err = s.listen(maxBacklog)
	}
	if err != nil {
		return fmt.Errorf("listening on %s: %w", at, err)
	}
	return nil
}

func closeAll(channels []Channel) {
	for _, c := range channels {
		c.Close()
	}
}
