package wasi

import (
	cryptorand "crypto/rand"
	"errors"
	"io"
	"math/rand/v2"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

// The limit of arguments and environment together, against which each string counts a little more.
const (
	maxStringBytes = 64 << 20
	stringCost     = 16
)

var errLongStrings = errors.New("the arguments and the environment exceed 64 MiB")

func textSize(list []string) (size uint32) {
	for _, text := range list {
		size += uint32(len(text)) + 1
	}
	return size
}

func putSizes(c *host.Call, list []string) errno {
	return stored(c.PutU32(c.U32(0), uint32(len(list))) && c.PutU32(c.U32(1), textSize(list)))
}

func putStrings(c *host.Call, list []string) errno {
	pointers, ok := c.Write(c.U32(0), 4*uint32(len(list)))
	texts, fits := c.Write(c.U32(1), textSize(list))
	if !ok || !fits {
		return vfs.EFAULT
	}
	at := 0
	for i, text := range list {
		le.PutUint32(pointers[4*i:], c.U32(1)+uint32(at))
		at += copy(texts[at:], text) + 1
		texts[at-1] = 0
	}
	return vfs.OK
}

func procExit(_ host.Service, c *host.Call) host.Status {
	c.ExitCode = c.U32(0)
	return host.Exited
}

func (s *Service) randomGet(c *host.Call) errno {
	out, ok := c.Write(c.U32(0), c.U32(1))
	if !ok {
		return vfs.EFAULT
	}
	_, err := io.ReadFull(s.randomSource(), out)
	return vfs.ErrnoOf(err)
}

func (s *Service) randomSource() io.Reader {
	switch {
	case s.random != nil:
		return s.random
	case s.env.Virtual: // a generator for each draw leaves a counter as the whole state
		var seed [32]byte
		le.PutUint64(seed[:], s.draws)
		s.draws++
		return rand.NewChaCha8(seed)
	}
	return cryptorand.Reader
}

// The clocks. Those of processor time, which follow these, leave waits out.
const (
	clockRealtime  = 0
	clockMonotonic = 1
	clockCount     = 4
)

func (s *Service) clockResGet(c *host.Call) errno {
	if c.U32(0) >= clockCount {
		return vfs.EINVAL
	}
	return stored(c.PutU64(c.U32(1), 1))
}

func (s *Service) clockTimeGet(c *host.Call) errno {
	switch clock := c.U32(0); {
	case clock == clockRealtime:
		return stored(c.PutU64(c.U32(2), uint64(s.env.Wall())))
	case clock == clockMonotonic:
		return stored(c.PutU64(c.U32(2), uint64(s.env.Observe())))
	case clock < clockCount:
		return stored(c.PutU64(c.U32(2), uint64(s.env.ProcessorTime())))
	}
	return vfs.EINVAL
}
