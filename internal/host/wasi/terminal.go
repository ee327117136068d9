package wasi

import (
	"cmp"
	"errors"
	"io"
	"math"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/host/vfs"
)

// timeUnit is that of termios's VTIME.
const timeUnit = uint64(100 * time.Millisecond)

// The meaning of Wait.State in a read from a terminal.
const (
	stateDeadline = iota
	stateArrived
)

// readInput reads standard input. As in termios, it waits for least bytes, or until tenths of a
// second have passed since the last one came, or since the call if least is zero.
func (s *Service) readInput(c *host.Call, v vectors, nonblocking bool) (int, errno) {
	if s.input.NeverWaits() || v.total == 0 {
		return v.read(c, func(p []byte, _ int64) (int, errno) {
			n, err := s.input.Read(p)
			return n, inputErrno(err)
		})
	}
	least, tenths := 1, uint64(0)
	if s.terminal != nil && s.mode.Flags&stream.Canonical == 0 && !nonblocking && s.terminal.Is(s.stdin) {
		least, tenths = min(int(s.mode.Min), v.total), uint64(s.mode.Time)
	}
	buffer := scratch.Get().(*[scratchSize]byte)
	defer scratch.Put(buffer)
	var n int
	var err error
	for err == nil && n < max(least, 1) {
		var more int
		more, err = s.input.Read(buffer[n:min(v.total, scratchSize)])
		n += more
	}
	if errors.Is(err, stream.ErrWouldBlock) {
		if nonblocking {
			return 0, vfs.EAGAIN
		}
		state := &c.Wait.State
		switch {
		case least > 0 && (tenths == 0 || n == 0):
			state[stateDeadline] = host.Forever
		case !c.Wait.Retry || int64(n) != state[stateArrived]:
			state[stateDeadline] = s.env.After(tenths * timeUnit)
		}
		if state[stateArrived] = int64(n); s.env.Now() < state[stateDeadline] {
			s.input.Unread(buffer[:n])
			s.awaitsInput = true
			return 0, s.await(c, host.Input, state[stateDeadline])
		}
	} else if n == 0 {
		return 0, inputErrno(err)
	}
	v.scatter(c, buffer[:n])
	return n, vfs.OK
}

func inputErrno(err error) errno {
	if errors.Is(err, io.EOF) {
		return vfs.OK
	}
	return vfs.ErrnoOf(err)
}

// modeTerminal returns the terminal whose mode the guest gets and sets: that of the first stream that is one.
func (s *Service) modeTerminal() stream.Terminal {
	if s.terminal != nil {
		return s.terminal
	}
	return cmp.Or(s.terminalOf(stdin), s.terminalOf(stdout), s.terminalOf(stderr))
}

// tty returns the terminal that argument 0 is.
func (s *Service) tty(c *host.Call) (stream.Terminal, errno) {
	d, errno := s.descriptor(c.U32(0), 0)
	if errno != vfs.OK {
		return nil, errno
	}
	if terminal := s.terminalOf(d.role); terminal != nil {
		return terminal, vfs.OK
	}
	return nil, vfs.ENOTTY
}

func (s *Service) ttyGet(c *host.Call) errno {
	if _, errno := s.tty(c); errno != vfs.OK {
		return errno
	}
	flags, err := s.modeTerminal().Flags()
	if err != nil {
		return vfs.ErrnoOf(err)
	}
	mode := cmp.Or(s.mode, &stream.Mode{Min: 1})
	return put(c, c.U32(1), le.AppendUint32(le.AppendUint32(le.AppendUint32(nil, flags), mode.Min), mode.Time))
}

func (s *Service) ttySet(c *host.Call) errno {
	if _, errno := s.tty(c); errno != vfs.OK {
		return errno
	}
	data, ok := c.Read(c.U32(1), 12)
	if !ok {
		return vfs.EFAULT
	}
	return s.setMode(stream.Mode{Flags: le.Uint32(data), Min: le.Uint32(data[4:]), Time: le.Uint32(data[8:])})
}

// setMode keeps the mode even where there is no terminal, for a later process that has one.
func (s *Service) setMode(mode stream.Mode) errno {
	if mode.Min > math.MaxUint8 || mode.Time > math.MaxUint8 {
		return vfs.EINVAL
	}
	if s.mode, s.terminal = &mode, s.modeTerminal(); s.terminal == nil {
		return vfs.OK
	}
	return vfs.ErrnoOf(s.terminal.SetFlags(mode.Flags))
}

func (s *Service) ttySize(c *host.Call) errno {
	terminal, errno := s.tty(c)
	if errno != vfs.OK {
		return errno
	}
	rows, columns, err := terminal.Size()
	if output := s.terminalOf(stdout); err != nil && output != nil { // on Windows only output has a size
		rows, columns, err = output.Size()
	}
	if err != nil {
		return vfs.ErrnoOf(err)
	}
	return stored(c.PutU64(c.U32(1), uint64(columns)<<32|uint64(rows)))
}
