package wasi

import (
	"io"
	"path"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

// The names that open even though the tree lacks them: devices, and aliases of descriptors.
var (
	devices = map[string]role{"/dev/null": null, "/dev/random": random, "/dev/urandom": random}
	aliases = map[string]uint32{"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
)

// openDevice returns the descriptor for a path from the root, or ENOENT.
func (s *Service) openDevice(name string) (descriptor, errno) {
	name = path.Join("/", name)
	if device, ok := devices[name]; ok {
		return descriptor{role: device}, vfs.OK
	}
	if fd, ok := aliases[name]; ok {
		if d, errno := s.descriptor(fd, 0); errno == vfs.OK {
			return s.duplicate(d), vfs.OK
		}
	}
	return descriptor{}, vfs.ENOENT
}

func (s *Service) readRandom(c *host.Call, v vectors) (int, errno) {
	source := s.randomSource()
	return v.read(c, func(p []byte, _ int64) (int, errno) {
		n, err := io.ReadFull(source, p)
		return n, vfs.ErrnoOf(err)
	})
}
