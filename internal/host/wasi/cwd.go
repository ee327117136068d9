package wasi

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

// workingDevice is how emterp's C library asks for Config.Cwd without an import that other hosts lack.
// Most guests take descriptor 3 for the root, so the host cannot simply move that.
const workingDevice = "/dev/cwd"

// startIn checks the first working directory, and names it in PWD, where Go looks for it.
func (s *Service) startIn(dir string) error {
	s.cwd = path.Join("/", dir)
	d, errno := s.openWorkingDirectory()
	if errno != vfs.OK {
		return fmt.Errorf("the working directory %s, which is a path in the guest: %w", s.cwd, errno.Err())
	}
	d.close()
	if !slices.ContainsFunc(s.environ, func(variable string) bool { return strings.HasPrefix(variable, "PWD=") }) {
		s.environ = append(slices.Clip(s.environ), "PWD="+s.cwd)
	}
	return nil
}

// openStart is path_open of workingDevice, onto a free descriptor.
func (s *Service) openStart(c *host.Call, fd int) errno {
	if s.cwd == "" {
		return vfs.ENOENT
	}
	d, errno := s.openWorkingDirectory()
	if errno != vfs.OK {
		return errno
	}
	d.dropped, d.droppedBelow = s.table[c.U32(0)].dropped, s.table[c.U32(0)].droppedBelow
	s.table[fd] = d
	return stored(c.PutU32(c.U32(8), uint32(fd)))
}

func (s *Service) openWorkingDirectory() (descriptor, errno) {
	root := s.files().Root()
	defer root.Close()
	dir, errno := root.Open(s.cwd, vfs.OnlyDir|vfs.Roam|vfs.Follow)
	return descriptor{role: preopen, file: dir}, errno
}
