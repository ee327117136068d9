package channel

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/emterp/emterp/internal/host/vfs"
)

const (
	maxNameLength = 253
	// maxRemembered bounds each table that a guest or its peers can fill.
	maxRemembered = 4096
	lookupTimeout = 30 * time.Second
)

// names is what the guest has looked up. An address is open to it if the policy allows that address,
// or a name that led to it.
type names struct {
	lookups  map[string]*lookup      // not yet collected
	resolved map[string][]netip.Addr // the addresses that each name has had
	// stale are names from a snapshot, which grants nothing: they are looked up again when that matters.
	stale     []string
	permitted map[netip.AddrPort]bool // only saves asking the policy again
}

type lookup struct {
	cancel    context.CancelFunc
	done      chan struct{} // closed when the fields below are set
	addresses []netip.Addr
	err       error
}

var loopbacks = []netip.Addr{loopback4, netip.IPv6Loopback()}

// Resolve returns the addresses of a name, or EAGAIN while it looks for them. A name that the policy
// does not allow is never sent anywhere.
func (g *Group) Resolve(name string) ([]netip.Addr, errno) {
	name = strings.ToLower(strings.TrimSuffix(name, "."))
	if name == "localhost" {
		return loopbacks, vfs.OK
	}
	if name == "" || len(name) > maxNameLength {
		return nil, vfs.ENOENT
	}
	l := g.lookups[name]
	if l == nil {
		if err := g.config.Policy.CheckName(name); err != nil {
			g.refuse(err)
			return nil, vfs.EACCES
		}
		if len(g.lookups) == maxRemembered {
			return nil, vfs.ENOMEM
		}
		g.startLookup(name)
		return nil, vfs.EAGAIN
	}
	select {
	case <-l.done:
	default:
		return nil, vfs.EAGAIN
	}
	delete(g.lookups, name)
	if dns, ok := errors.AsType[*net.DNSError](l.err); ok && dns.IsNotFound {
		return nil, vfs.ENOENT
	} else if l.err != nil {
		return nil, vfs.EIO
	}
	g.remember(name, l.addresses)
	return l.addresses, vfs.OK
}

func systemLookup(ctx context.Context, name string) ([]netip.Addr, error) {
	return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
}

func (g *Group) startLookup(name string) {
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	l, find := &lookup{cancel: cancel, done: make(chan struct{})}, g.config.Lookup
	if find == nil {
		find = systemLookup
	}
	if g.lookups == nil {
		g.lookups = map[string]*lookup{}
	}
	g.lookups[name] = l
	go func() {
		defer cancel()
		found, err := find(ctx, name)
		for _, address := range found {
			l.addresses = append(l.addresses, address.Unmap().WithZone(""))
		}
		l.err = err
		close(l.done)
		g.wake()
	}()
}

func (g *Group) cancelLookups() {
	for _, l := range g.lookups {
		l.cancel()
	}
}

func (g *Group) remember(name string, addresses []netip.Addr) {
	const maxAddresses = 256
	if g.resolved == nil || len(g.resolved) == maxRemembered && g.resolved[name] == nil {
		g.resolved = map[string][]netip.Addr{}
	}
	known := slices.DeleteFunc(g.resolved[name], func(old netip.Addr) bool { return slices.Contains(addresses, old) })
	known = append(known, addresses...)
	g.resolved[name] = known[max(len(known)-maxAddresses, 0):]
}

// check returns why the guest may not exchange data with an address, or nil.
func (g *Group) check(peer netip.AddrPort) error {
	if g.permitted[peer] {
		return nil
	}
	policy, address := g.config.Policy, peer.Addr().Unmap()
	err := policy.CheckHost(address.String(), peer.Port())
	allowed := err == nil || slices.Contains(loopbacks, address) && policy.CheckHost("localhost", peer.Port()) == nil
	for name, addresses := range g.resolved {
		allowed = allowed || slices.Contains(addresses, address) && policy.CheckHost(name, peer.Port()) == nil
	}
	if !allowed {
		return err
	}
	if g.permitted == nil || len(g.permitted) == maxRemembered {
		g.permitted = map[netip.AddrPort]bool{}
	}
	g.permitted[peer] = true
	return nil
}

// Resolving is what Connect and Send return while they look up names again after a restore.
const Resolving = ^errno(1)

// permit is check for a guest that is about to send.
func (g *Group) permit(peer netip.AddrPort) errno {
	err := g.check(peer)
	for ; err != nil && len(g.stale) > 0; err = g.check(peer) {
		if name := g.stale[0]; g.config.Policy.CheckName(name) == nil {
			if _, errno := g.Resolve(name); errno == vfs.EAGAIN {
				return Resolving
			}
		}
		g.stale = g.stale[1:]
	}
	if err != nil {
		g.refuse(err)
		return vfs.EACCES
	}
	return vfs.OK
}
