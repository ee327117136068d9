package channel

import (
	"errors"
	"fmt"
	"net/netip"
)

// Windows has pipes and socket pairs, but no network: no handle ever opens, so none of the methods is reached.
var errNoNetwork = fmt.Errorf("sockets on Windows: %w", errors.ErrUnsupported)

type handle int

const noHandle handle = -1

func openHandle(Family, Kind) (handle, error) { return noHandle, errNoNetwork }

func (handle) close()                       {}
func (handle) bind(netip.AddrPort) error    { return errNoNetwork }
func (handle) connect(netip.AddrPort) error { return errNoNetwork }
func (handle) listen(int) error             { return errNoNetwork }
func (handle) allowRebinding() error        { return errNoNetwork }
func (handle) accept() (handle, netip.AddrPort, error) {
	return noHandle, netip.AddrPort{}, errNoNetwork
}
func (handle) localAddress() netip.AddrPort   { return netip.AddrPort{} }
func (handle) hasPeer() bool                  { return false }
func (handle) takeError() error               { return errNoNetwork }
func (handle) read([]byte, bool) (int, error) { return 0, errNoNetwork }
func (handle) write([]byte) (int, error)      { return 0, errNoNetwork }
func (handle) receive([]byte, bool) (int, netip.AddrPort, error) {
	return 0, netip.AddrPort{}, errNoNetwork
}
func (handle) send([]byte, netip.AddrPort) error { return errNoNetwork }
func (handle) pending() int64                    { return 0 }
func (handle) shutdown(bool, bool) error         { return errNoNetwork }
func (handle) setOption(Option, int64) error     { return errNoNetwork }

type pollBatch struct{}

func (*pollBatch) poll([]*Socket) bool { return true }

type changeQueue struct{ fd int }

func newChangeQueue() (*changeQueue, error) { return nil, errNoNetwork }

func (*changeQueue) add(handle) error   { return errNoNetwork }
func (*changeQueue) drain(func(handle)) {}
func (*changeQueue) close()             {}
