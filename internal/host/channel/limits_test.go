package channel

import (
	"context"
	"fmt"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/network"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestAPairTakesNoMoreThanItHolds(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	for _, c := range []struct {
		kind         Kind
		size, writes int
	}{
		{Pipe, 1, 64 << 10}, {Pipe, 4095, 16}, {Stream, 4096, 16}, {Datagram, 64 << 10, 1}, {Datagram, 0, 1024},
	} {
		ends, errno := NewGroup(Config{}, 0, func() {}, nil).Pair(c.kind)
		require.Equal(t, vfs.OK, errno)
		data := make([]byte, c.size)
		for range c.writes {
			n, errno := ends[1].Send(data, Address{})
			require.True(t, errno == vfs.OK && n == c.size, c)
		}
		_, errno = ends[1].Send(data, Address{})
		assert.Equal(t, vfs.EAGAIN, errno, c)
		if c.kind == Datagram {
			_, errno = ends[1].Send(make([]byte, 64<<10+1), Address{})
			assert.Equal(t, vfs.EMSGSIZE, errno)
		}
	}
}

func nthName(n int) string { return fmt.Sprint(n, ".example.org") }

func silent(ctx context.Context, _ string) ([]netip.Addr, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestALookupIsGivenUpAfterThirtySeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		woken, begun := make(chan struct{}), time.Now()
		g := NewGroup(Config{Policy: network.Policy{Allow: []string{"*.example.org"}}, Lookup: silent}, 0, func() { close(woken) }, nil)
		defer g.Close()
		_, errno := g.Resolve(nthName(0))
		require.Equal(t, vfs.EAGAIN, errno)
		<-woken
		_, errno = g.Resolve(nthName(0))
		assert.Equal(t, vfs.EIO, errno)
		assert.Equal(t, 30*time.Second, time.Since(begun))
	})
}

func TestLookupsUnderWayAreCounted(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	g := NewGroup(Config{Policy: network.Policy{Allow: []string{"*.example.org"}}, Lookup: silent}, 0, func() {}, nil)
	defer g.Close()
	for n := range 4096 {
		_, errno := g.Resolve(nthName(n))
		require.Equal(t, vfs.EAGAIN, errno)
	}
	_, errno := g.Resolve(nthName(4096))
	assert.Equal(t, vfs.ENOMEM, errno)
}

func TestOneNameTooManyClosesTheOthersAddresses(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	r := newResolver(t, "192.0.2.1", "*.example.org")
	r.remember("first.example.org", []netip.Addr{netip.MustParseAddr("192.0.2.9")})
	for n := range 4095 {
		require.Equal(t, vfs.OK, r.resolve(nthName(n)))
	}
	assert.True(t, r.permits("192.0.2.9:80"))
	require.Equal(t, vfs.OK, r.resolve(nthName(4095)))
	assert.False(t, r.permits("192.0.2.9:81"))
	assert.True(t, r.permits("192.0.2.1:80"))
}

func TestAServerRemembersOnlySoManySenders(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	const limit = 65536
	s := &Socket{granted: true}
	for port := range limit {
		s.noteSender(netip.AddrPortFrom(loopback4, uint16(port)))
	}
	require.Len(t, s.senders, limit)
	newest := netip.AddrPortFrom(netip.IPv6Loopback(), 1)
	s.noteSender(newest)
	assert.Len(t, s.senders, limit)
	assert.True(t, s.senders[newest])
}

func TestABacklogIsCut(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	anyPort, err := ParseGrant("0")
	require.NoError(t, err)
	g := NewGroup(Config{Listen: []Grant{anyPort}}, 0, func() {}, nil)
	defer g.Close()
	s, _ := g.Open(IPv4, Stream)
	defer s.Close()
	require.Equal(t, vfs.OK, s.Bind(AddressOf(netip.AddrPortFrom(loopback4, 0))))
	for asked, given := range map[int]int{4095: 4095, 4096: 4096, 4097: 4096, -1: 4096} {
		require.Equal(t, vfs.OK, s.Listen(asked))
		assert.Equal(t, given, s.backlog)
	}
}
