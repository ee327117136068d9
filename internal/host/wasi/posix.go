package wasi

import (
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

// The imports in this file give C what POSIX has and WASI lacks: permissions and a working directory.
// A mode that they take is final: the guest has applied its umask.

// pathOpenMode is path_open with a further argument, the mode of a new file. Paths from a directory
// that it opens may lead anywhere in the tree.
func (s *Service) pathOpenMode(c *host.Call) errno {
	return s.open(c, func(dir *vfs.File, name string, flags vfs.Flags) (*vfs.File, errno) {
		return dir.OpenMode(name, flags|vfs.Roam, vfs.Mode(c.U32(9)))
	})
}

func (s *Service) pathMkdir(c *host.Call) errno {
	dir, name, errno := s.at(c, 0, 1, rightCreateDirectory)
	if errno != vfs.OK {
		return errno
	}
	dir.YieldScratch(name)
	return dir.MkdirMode(name, vfs.Mode(c.U32(3)))
}

func (s *Service) umaskGet(c *host.Call) errno {
	return stored(c.PutU32(c.U32(0), uint32(s.files().Mask())))
}

func (s *Service) fdChmod(c *host.Call) errno {
	file, errno := s.file(c.U32(0), rightSetTimes, vfs.EPERM)
	if errno != vfs.OK {
		return errno
	}
	return file.SetMode(vfs.Mode(c.U32(1)))
}

func (s *Service) pathChmod(c *host.Call) errno {
	dir, name, errno := s.at(c, 0, 2, rightPathSetTimes)
	if errno != vfs.OK {
		return errno
	}
	return dir.SetModeAt(name, follows(c), vfs.Mode(c.U32(4)))
}

func (s *Service) pathAccess(c *host.Call) errno {
	dir, name, errno := s.at(c, 0, 2, rightPathStat)
	if errno != vfs.OK {
		return errno
	}
	if c.U32(4) > uint32(vfs.MayRead|vfs.MayWrite|vfs.MayExecute) {
		return vfs.EINVAL
	}
	wanted := vfs.Mode(c.U32(4))
	errno = dir.AccessAt(name, follows(c), wanted)
	if errno != vfs.ENOENT {
		return errno
	}
	_, errno = s.statDevice(dir, name)
	if errno == vfs.OK && wanted&vfs.MayExecute != 0 {
		return vfs.EACCES
	}
	return errno
}

func (s *Service) fdStat(c *host.Call) errno {
	stat, errno := s.statOpen(c)
	if errno != vfs.OK {
		return errno
	}
	return putFullStat(c, c.U32(1), stat)
}

func (s *Service) pathStat(c *host.Call) errno {
	stat, errno := s.statAt(c)
	if errno != vfs.OK {
		return errno
	}
	return putFullStat(c, c.U32(4), stat)
}

// putFullStat stores WASI's filestat, the mode, and whether the file is another user's.
func putFullStat(c *host.Call, address uint32, stat vfs.Stat) errno {
	if !inMemory(c, address, statSize+8) {
		return vfs.EFAULT
	}
	c.PutU32(address+statSize, uint32(stat.Mode))
	c.PutU32(address+statSize+4, when(stat.Foreign, uint32(1)))
	return putStat(c, address, stat)
}

// fdChdir moves a preopened directory, from which relative paths start, to the directory in argument 1.
func (s *Service) fdChdir(c *host.Call) errno {
	if !s.isPreopen(c.U32(0)) {
		return vfs.EBADF
	}
	to, errno := s.file(c.U32(1), rightOpen, vfs.ENOTDIR)
	if errno != vfs.OK {
		return errno
	}
	dir, errno := to.Open(".", vfs.OnlyDir|vfs.Roam)
	if errno != vfs.OK {
		return errno
	}
	errno = dir.AccessAt(".", false, vfs.MayExecute)
	if errno == vfs.OK {
		_, errno = dir.Path() // one that does not roam would cut the guest off from its root
	}
	if errno != vfs.OK {
		dir.Close()
		return errno
	}
	working := &s.table[c.U32(0)]
	working.close()
	working.file = dir
	return vfs.OK
}

// fdPath stores a directory's absolute path and a NUL in a buffer.
func (s *Service) fdPath(c *host.Call) errno {
	dir, errno := s.file(c.U32(0), rightStat, vfs.ENOTDIR)
	if errno != vfs.OK {
		return errno
	}
	path, errno := dir.Path()
	if errno != vfs.OK {
		return errno
	}
	if uint32(len(path)) >= c.U32(2) {
		return vfs.ERANGE
	}
	return put(c, c.U32(1), append([]byte(path), 0))
}
