// Package mp3 decodes MP3 files for SDL_mixer. The imports are functions of bytes in guest memory, so
// there is nothing to save: the service only remembers where in a file it has got to.
package mp3

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

const maxFileBytes = 256 << 20

// Service is one instance's open files: the music, and a chunk that is being loaded meanwhile.
type Service struct {
	host.Stateless
	recent [2]cached
}

type cached struct {
	key    uint64
	stream *stream
}

var _ host.Service = (*Service)(nil)

// Funcs are the imports, which runtime/SDL2_mixer/track.h declares. Opening waits in a browser, and only there does closing free anything.
var Funcs = []host.Func{
	{
		Import: wasm.Import{Module: "emterp", Name: "mp3_open"}, Type: host.Signature("iii>i"), Suspends: true,
		Call: func(s host.Service, c *host.Call) host.Status { return s.(*Service).open(c) },
	},
	{
		Import: wasm.Import{Module: "emterp", Name: "mp3_read"}, Type: host.Signature("iillii>i"),
		Call: func(s host.Service, c *host.Call) host.Status { return s.(*Service).read(c) },
	},
	{
		Import: wasm.Import{Module: "emterp", Name: "mp3_close"}, Type: host.Signature("i>"),
		Call: func(host.Service, *host.Call) host.Status { return host.Done },
	},
}

// find returns nil for a file that cannot be read.
func (s *Service) find(key uint64, file []byte) *stream {
	if s.recent[0].stream == nil || s.recent[0].key != key {
		s.recent[0], s.recent[1] = s.recent[1], s.recent[0]
	}
	if s.recent[0].stream == nil || s.recent[0].key != key {
		s.recent[0] = cached{key, openStream(bytes.Clone(file))}
	}
	return s.recent[0].stream
}

// open(file, size, facts) fills in a struct mp3_facts.
func (s *Service) open(c *host.Call) host.Status {
	file, ok := c.Read(c.U32(0), c.U32(1))
	if !ok {
		return c.Trap(host.ErrFault)
	}
	if len(file) > maxFileBytes {
		return c.Return(0)
	}
	digest := sha256.Sum256(file)
	key, facts := binary.LittleEndian.Uint64(digest[:]), c.U32(2)
	found := s.find(key, file)
	if found == nil {
		return c.Return(0)
	}
	if !c.PutU64(facts, key) || !c.PutU64(facts+8, uint64(found.frames)) || !c.PutU32(facts+16, uint32(found.decoder.first.rate)) {
		return c.Trap(host.ErrFault)
	}
	return c.Return(1)
}

// read(file, size, key, first, to, frames) returns how many frames it has written.
func (s *Service) read(c *host.Call) host.Status {
	file, ok := c.Read(c.U32(0), c.U32(1))
	to, fits := c.Write(c.U32(4), min(c.U32(5), 1<<20)*frameSize)
	if !ok || !fits || len(file) > maxFileBytes {
		return c.Trap(host.ErrFault)
	}
	found := s.find(c.Stack[2], file)
	if found == nil {
		return c.Return(0)
	}
	return c.Return(uint64(found.readAt(to, int64(c.Stack[3]))))
}
