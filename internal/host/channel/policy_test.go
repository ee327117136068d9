package channel

import (
	"context"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/network"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/state/record"
)

// These tests only ask what would be allowed. They open no socket.

func TestWhatAGrantCovers(t *testing.T) {
	for _, c := range []struct {
		grant, asked string
		dual         bool
		want         string
	}{
		{"80", "0.0.0.0:80", false, "127.0.0.1:80"},
		{"80", "127.0.0.2:80", false, "127.0.0.2:80"},
		{"80", "[::]:80", false, "[::1]:80"},
		{"80", "[::]:80", true, "[::ffff:127.0.0.1]:80"},
		{"80", "192.0.2.1:80", false, ""},
		{"80", "[::ffff:192.0.2.1]:80", true, ""},
		{"80", "[::ffff:0.0.0.0]:80", true, "[::ffff:127.0.0.1]:80"},
		{"80", "0.0.0.0:81", false, ""},
		{"80", "0.0.0.0:0", false, ""},
		{"0", "0.0.0.0:81", false, "127.0.0.1:0"},
		{"0.0.0.0:80", "192.0.2.1:80", false, "192.0.2.1:80"},
		{"0.0.0.0:80", "[::]:80", true, "[::ffff:0.0.0.0]:80"},
		{"0.0.0.0:80", "[::]:80", false, ""},
		{"[::]:80", "[::]:80", true, "[::]:80"},
		{"192.0.2.1:80", "0.0.0.0:80", false, "192.0.2.1:80"},
		{"192.0.2.1:80", "127.0.0.1:80", false, ""},
		{"[::1]:80", "0.0.0.0:80", false, ""},
	} {
		grant, err := ParseGrant(c.grant)
		require.NoError(t, err)
		place, ok := NewGroup(Config{Listen: []Grant{grant}}, 0, nil, nil).findGrant(netip.MustParseAddrPort(c.asked), c.dual)
		assert.Equal(t, c.want, when(ok, place.String()), "%+v", c)
	}
	for _, bad := range []string{"", "http", "65536", ":80", "example.org:80", "::1:80"} {
		_, err := ParseGrant(bad)
		assert.ErrorContains(t, err, "cannot listen on", bad)
	}
}

// resolver is a group whose every lookup gives one address.
type resolver struct {
	*Group
	woken chan struct{}
	asked []string
}

func newResolver(t *testing.T, answer string, allow ...string) *resolver {
	r := &resolver{woken: make(chan struct{}, 1)}
	lookup := func(_ context.Context, name string) ([]netip.Addr, error) {
		r.asked = append(r.asked, name)
		return []netip.Addr{netip.MustParseAddr(answer)}, nil
	}
	r.Group = NewGroup(Config{Policy: network.Policy{Allow: allow}, Lookup: lookup}, 0, func() { r.woken <- struct{}{} }, func(error) {})
	t.Cleanup(r.Close)
	return r
}

func (r *resolver) resolve(name string) errno {
	_, errno := r.Resolve(name)
	if errno == vfs.EAGAIN {
		<-r.woken
		_, errno = r.Resolve(name)
	}
	return errno
}

func (r *resolver) permits(peer string) bool {
	errno := r.permit(netip.MustParseAddrPort(peer))
	for ; errno == Resolving; errno = r.permit(netip.MustParseAddrPort(peer)) {
		<-r.woken
	}
	return errno == vfs.OK
}

func TestAnAddressIsOpenThroughTheNameThatLedToIt(t *testing.T) {
	r := newResolver(t, "192.0.2.1", "*.example.org:443")
	assert.False(t, r.permits("192.0.2.1:443"))
	assert.Equal(t, vfs.EACCES, r.resolve("secret.example.com"))
	assert.Equal(t, vfs.OK, r.resolve("WWW.example.org."))
	assert.Equal(t, []string{"www.example.org"}, r.asked)
	assert.True(t, r.permits("192.0.2.1:443"))
	assert.True(t, r.permits("[::ffff:192.0.2.1]:443"))
	assert.False(t, r.permits("192.0.2.1:80"))
	assert.False(t, r.permits("192.0.2.2:443"))
}

func TestASnapshotGrantsNoAddress(t *testing.T) {
	first := newResolver(t, "192.0.2.1", "example.org")
	require.Equal(t, vfs.OK, first.resolve("example.org"))
	format := record.Format{Version: 1}
	w := format.NewWriter()
	first.Save(w, nil)
	for _, c := range []struct {
		*resolver
		want bool
	}{
		{newResolver(t, "192.0.2.1", "example.org"), true},
		{newResolver(t, "192.0.2.9", "example.org"), false},
		{newResolver(t, "192.0.2.1", "example.com"), false},
	} {
		require.NoError(t, format.Read(w.Parts().Join(), func(r *record.Reader) { c.Restore(r, 0) }))
		assert.Equal(t, c.want, c.permits("192.0.2.1:80"))
	}
}

func TestAnOptionThatWasReadCanBeSetAgain(t *testing.T) {
	s, _ := NewGroup(Config{}, 0, nil, nil).Open(IPv4, Stream)
	for _, option := range []Option{optionSendBuffer, optionKeepIdle, optionKeepInterval, optionKeepCount, optionTimeToLive} {
		value, errno := s.Option(option)
		require.Equal(t, vfs.OK, errno)
		assert.Positive(t, value, "the system refuses zero for option %d", option)
	}
}

func TestPipesAreHeldToTheLimit(t *testing.T) {
	g := NewGroup(Config{}, 20*capacity, func() {}, nil)
	var last [2]Channel
	for range 10 {
		var errno errno
		last, errno = g.Pair(Pipe)
		require.Equal(t, vfs.OK, errno)
	}
	_, errno := g.Pair(Stream)
	assert.Equal(t, vfs.ENOMEM, errno)
	closeAll(last[:])
	_, errno = g.Pair(Stream)
	assert.Equal(t, vfs.OK, errno)
}

func FuzzParseGrant(f *testing.F) {
	for _, seed := range []string{"8080", "localhost:0", "0.0.0.0:65535", "[::ffff:1.2.3.4]:1", "[fe80::1%eth0]:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if grant, err := ParseGrant(text); err == nil && grant.Host.IsValid() {
			again, err := ParseGrant(netip.AddrPortFrom(grant.Host, grant.Port).String())
			require.NoError(t, err)
			require.Equal(t, grant, again)
		}
	})
}
