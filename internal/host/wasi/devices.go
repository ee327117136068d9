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

// openDevice returns the descriptor for a path that the tree lacks, or ENOENT.
func (s *Service) openDevice(dir *vfs.File, name string) (descriptor, errno) {
	if !path.IsAbs(name) {
		from, errno := dir.Path()
		if errno != vfs.OK {
			return descriptor{}, vfs.ENOENT
		}
		name = from + "/" + name
	}
	name = path.Clean(name)
	if device, ok := devices[name]; ok {
		return descriptor{role: device}, vfs.OK
	}
	if name == "/dev/tty" && s.terminalOf(stdin) != nil && s.terminalOf(s.screen()) != nil {
		return descriptor{role: tty}, vfs.OK
	}
	if fd, ok := aliases[name]; ok {
		if d, errno := s.descriptor(fd, 0); errno == vfs.OK {
			return s.duplicate(d), vfs.OK
		}
	}
	return descriptor{}, vfs.ENOENT
}

// screen returns the output that /dev/tty writes to.
func (s *Service) screen() role {
	if s.terminalOf(stdout) != nil {
		return stdout
	}
	return stderr
}

func (s *Service) statDevice(dir *vfs.File, name string) (vfs.Stat, errno) {
	d, errno := s.openDevice(dir, name)
	if errno != vfs.OK {
		return vfs.Stat{}, errno
	}
	defer d.close()
	return s.stat(&d)
}

// isDevice reports whether a descriptor is one of those that have no position, but let it be set.
func (s *Service) isDevice(fd uint32) bool {
	d, errno := s.descriptor(fd, 0)
	return errno == vfs.OK && (d.role == null || d.role == random)
}

func (s *Service) readRandom(c *host.Call, v vectors) (int, errno) {
	source := s.randomSource()
	return v.read(c, func(p []byte, _ int64) (int, errno) {
		n, err := io.ReadFull(source, p)
		return n, vfs.ErrnoOf(err)
	})
}
