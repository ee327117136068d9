package channel

import (
	"context"
	"net/netip"

	"github.com/emterp/emterp/internal/host/network"
)

// Config is what a guest's channels may reach. The zero value closes the network.
type Config struct {
	// Policy governs outgoing connections and datagrams.
	Policy network.Policy
	// Listen governs incoming ones.
	Listen []Grant
	// OnListen, if not nil, is told of each address that is opened under a Grant. The network is "tcp" or "udp".
	OnListen func(network string, at netip.AddrPort)
	// Lookup replaces the system's resolver.
	Lookup func(ctx context.Context, name string) ([]netip.Addr, error)
}

// Group is what the channels of one guest share.
type Group struct {
	config Config
	wake   func()
	warn   func(error)
	warned map[string]bool

	// room is how many more ends there may be in memory, each of which can hold capacity bytes.
	room int64

	readiness
	names
}

// NewGroup returns a group whose pipes hold at most maxBytes together. Any goroutine may call wake.
func NewGroup(config Config, maxBytes int64, wake func(), warn func(error)) *Group {
	const leastEnds = 16
	return &Group{config: config, wake: wake, warn: warn, room: max(maxBytes/capacity, leastEnds)}
}

// Close ends the group's background work. Its channels must be closed first.
func (g *Group) Close() {
	g.closeQueue()
	g.cancelLookups()
}

// refuse explains a denial, but not again, and not without end.
func (g *Group) refuse(err error) {
	const maxWarnings = 32
	if g.warned[err.Error()] || len(g.warned) == maxWarnings {
		return
	}
	if g.warned == nil {
		g.warned = map[string]bool{}
	}
	g.warned[err.Error()] = true
	g.warn(err)
}
