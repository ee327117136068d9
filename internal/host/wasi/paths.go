package wasi

import (
	"cmp"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

// pathArgument returns the path whose address and length start at argument i.
func pathArgument(c *host.Call, i int) (string, errno) {
	name, ok := c.Read(c.U32(i), c.U32(i+1))
	if len(name) > vfs.MaxPath {
		return "", vfs.ENAMETOOLONG
	}
	return string(name), stored(ok)
}

// at returns the directory and the path in the arguments with these numbers.
func (s *Service) at(c *host.Call, dirArgument, nameArgument int, needed rights) (*vfs.File, string, errno) {
	dir, dirErrno := s.file(c.U32(dirArgument), needed, vfs.ENOTDIR)
	name, nameErrno := pathArgument(c, nameArgument)
	return dir, name, cmp.Or(dirErrno, nameErrno)
}

// follows reads the lookup flags, which are argument 1 of every call that has them.
func follows(c *host.Call) bool { return c.U32(1)&1 != 0 }

// WASI's oflags.
const (
	openCreate = 1 << iota
	openDirectory
	openExclusive
	openTruncate
	allOpenFlags = 1<<iota - 1
)

func when[T any](condition bool, value T) (result T) {
	if condition {
		return value
	}
	return result
}

func (s *Service) pathOpen(c *host.Call) errno { return s.open(c, (*vfs.File).Open) }

// open is path_open, with a choice of how the file is opened.
func (s *Service) open(c *host.Call, open func(*vfs.File, string, vfs.Flags) (*vfs.File, errno)) errno {
	how, wanted, fdFlags := c.U32(4), rights(c.Stack[5]), c.U32(7)
	needed := rightOpen | when(how&openCreate != 0, rightCreateFile) | when(how&openTruncate != 0, rightPathSetSize)
	dir, name, errno := s.at(c, 0, 2, needed)
	switch {
	case errno != vfs.OK:
		return errno
	case how > allOpenFlags || fdFlags > allFlags:
		return vfs.EINVAL
	case !inMemory(c, c.U32(8), 4):
		return vfs.EFAULT
	}
	fd, errno := s.vacancy()
	if errno != vfs.OK {
		return errno
	}
	if name == workingDevice && s.isPreopen(c.U32(0)) && how == openDirectory {
		return s.openStart(c, fd)
	}
	dropped := s.table[c.U32(0)].droppedBelow
	wanted &^= dropped
	file, errno := open(dir, name, when(wanted&readingRights != 0, vfs.Read)|when(wanted&rightWrite != 0, vfs.Write)|
		when(fdFlags&flagAppend != 0, vfs.Append)|when(follows(c), vfs.Follow)|
		when(how&openCreate != 0, vfs.Create)|when(how&openDirectory != 0, vfs.OnlyDir)|
		when(how&openExclusive != 0, vfs.Exclusive)|when(how&openTruncate != 0, vfs.Truncate))
	d := descriptor{file: file, role: opened, flags: uint8(fdFlags), dropped: dropped, droppedBelow: dropped}
	if errno == vfs.ENOENT && how&(openDirectory|openExclusive) == 0 {
		d, errno = s.openDevice(dir, name)
	}
	if errno != vfs.OK {
		return errno
	}
	s.table[fd] = d
	return stored(c.PutU32(c.U32(8), uint32(fd)))
}

func (s *Service) pathCreateDirectory(c *host.Call) errno {
	dir, name, errno := s.at(c, 0, 1, rightCreateDirectory)
	if errno != vfs.OK {
		return errno
	}
	dir.YieldScratch(name)
	return dir.Mkdir(name)
}

func (s *Service) remove(c *host.Call, needed rights) errno {
	dir, name, errno := s.at(c, 0, 1, needed)
	if errno != vfs.OK {
		return errno
	}
	return dir.Remove(name, needed == rightRemoveDirectory)
}

// statAt describes the file that the first four arguments name.
func (s *Service) statAt(c *host.Call) (vfs.Stat, errno) {
	dir, name, errno := s.at(c, 0, 2, rightPathStat)
	if errno != vfs.OK {
		return vfs.Stat{}, errno
	}
	stat, errno := dir.StatAt(name, follows(c))
	if errno == vfs.ENOENT {
		return s.statDevice(dir, name)
	}
	return stat, errno
}

func (s *Service) pathFilestatGet(c *host.Call) errno {
	stat, errno := s.statAt(c)
	if errno != vfs.OK {
		return errno
	}
	return putStat(c, c.U32(4), stat)
}

func (s *Service) pathFilestatSetTimes(c *host.Call) errno {
	dir, name, errno := s.at(c, 0, 2, rightPathSetTimes)
	access, modify, timesErrno := s.newTimes(c, 4)
	if errno = cmp.Or(errno, timesErrno); errno != vfs.OK {
		return errno
	}
	return dir.SetTimesAt(name, follows(c), access, modify)
}

func (s *Service) pathLink(c *host.Call) errno {
	oldDir, oldName, oldErrno := s.at(c, 0, 2, rightLinkSource)
	newDir, newName, newErrno := s.at(c, 4, 5, rightLinkTarget)
	if errno := cmp.Or(oldErrno, newErrno); errno != vfs.OK {
		return errno
	}
	return oldDir.Link(oldName, follows(c), newDir, newName)
}

func (s *Service) pathRename(c *host.Call) errno {
	oldDir, oldName, oldErrno := s.at(c, 0, 1, rightRenameSource)
	newDir, newName, newErrno := s.at(c, 3, 4, rightRenameTarget)
	if errno := cmp.Or(oldErrno, newErrno); errno != vfs.OK {
		return errno
	}
	return oldDir.Rename(oldName, newDir, newName)
}

func (s *Service) pathSymlink(c *host.Call) errno {
	link, linkErrno := pathArgument(c, 0)
	dir, name, errno := s.at(c, 2, 3, rightSymlink)
	if errno = cmp.Or(errno, linkErrno); errno != vfs.OK {
		return errno
	}
	return dir.Symlink(link, name)
}

func (s *Service) pathReadlink(c *host.Call) errno {
	dir, name, errno := s.at(c, 0, 1, rightReadlink)
	if errno != vfs.OK {
		return errno
	}
	link, errno := dir.ReadLink(name)
	if errno != vfs.OK {
		return errno
	}
	n := min(uint32(len(link)), c.U32(4))
	return report(c, c.U32(5), int(n), cmp.Or(stored(inMemory(c, c.U32(5), 4)), put(c, c.U32(3), []byte(link[:n]))))
}
