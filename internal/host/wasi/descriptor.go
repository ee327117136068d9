package wasi

import (
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/host/vfs"
)

const maxDescriptors = 16384

type role uint8

const (
	free role = iota
	stdin
	stdout
	stderr
	preopen
	opened
	null
	random
	linked // to a pipe or a socket
	tty    // the terminal: it reads as stdin does, and writes to whichever output is a terminal
	roleCount
)

func (r role) readsInput() bool { return r == stdin || r == tty }

func (r role) hasFile() bool { return r == preopen || r == opened }

// WASI's fdflags.
const (
	flagAppend = 1 << iota
	flagDsync
	flagNonblock
	flagRsync
	flagSync
	allFlags = 1<<iota - 1
)

// rights are WASI's. Opening a file looks only at those to read and write, since toolchains disagree
// on the others; but a right that the guest drops afterwards is gone.
type rights uint32

const (
	rightDatasync rights = 1 << iota
	rightRead
	rightSeek
	rightSetFlags
	rightSync
	rightTell
	rightWrite
	rightAdvise
	rightAllocate
	rightCreateDirectory
	rightCreateFile
	rightLinkSource
	rightLinkTarget
	rightOpen
	rightReaddir
	rightReadlink
	rightRenameSource
	rightRenameTarget
	rightPathStat
	rightPathSetSize
	rightPathSetTimes
	rightStat
	rightSetSize
	rightSetTimes
	rightSymlink
	rightRemoveDirectory
	rightUnlinkFile
	rightPoll
	allRights rights = 1<<iota - 1

	streamRights  = rightSetFlags | rightStat | rightPoll
	writingRights = rightWrite | rightAllocate | rightSetSize
	readingRights = rightRead | rightReaddir
	dirRights     = allRights &^ (writingRights | rightRead | rightSeek | rightTell | rightAdvise)
	fileRights    = streamRights | rightDatasync | rightSync | rightSeek | rightTell | rightAdvise | rightSetTimes
)

type descriptor struct {
	file  *vfs.File // nil for a stream, and for the preopened root until it is used
	link  *link
	role  role
	flags uint8
	// dropped rights, of this descriptor and of those opened through it
	dropped, droppedBelow rights
}

// descriptor returns an open descriptor that has the rights needed.
func (s *Service) descriptor(fd uint32, needed rights) (*descriptor, errno) {
	if uint64(fd) >= uint64(len(s.table)) || s.table[fd].role == free {
		return nil, vfs.EBADF
	}
	if s.table[fd].dropped&needed != 0 {
		return nil, vfs.ENOTCAPABLE
	}
	return &s.table[fd], vfs.OK
}

// fileOf returns a descriptor's file or directory, or nil for a stream.
func (s *Service) fileOf(d *descriptor) *vfs.File {
	if d.file == nil && d.role == preopen {
		d.file = s.files().Root()
	}
	return d.file
}

// file returns a descriptor's file or directory, or fails with ifStream.
func (s *Service) file(fd uint32, needed rights, ifStream errno) (*vfs.File, errno) {
	d, errno := s.descriptor(fd, needed)
	if errno != vfs.OK {
		return nil, errno
	}
	if s.fileOf(d) == nil {
		return nil, ifStream
	}
	return d.file, vfs.OK
}

// contents is file for calls that make no sense on a directory, and need the given access.
func (s *Service) contents(fd uint32, needed rights, access vfs.Flags) (*vfs.File, errno) {
	file, errno := s.file(fd, needed, vfs.ESPIPE)
	switch {
	case errno != vfs.OK:
	case file.Flags()&access != access:
		errno = vfs.EBADF
	case file.Kind() == vfs.Directory:
		errno = vfs.EISDIR
	}
	return file, errno
}

// vacancy returns the lowest free descriptor.
func (s *Service) vacancy() (int, errno) {
	for s.firstFree < len(s.table) && s.table[s.firstFree].role != free {
		s.firstFree++
	}
	if s.firstFree == maxDescriptors {
		return 0, vfs.EMFILE
	}
	if s.firstFree == len(s.table) {
		s.table = append(s.table, descriptor{})
	}
	return s.firstFree, vfs.OK
}

func (s *Service) vacate(fd uint32) (old descriptor) {
	old, s.table[fd] = s.table[fd], descriptor{}
	s.firstFree = min(s.firstFree, int(fd))
	return old
}

// closeChannels closes every pipe and socket.
func (s *Service) closeChannels() {
	for i, d := range s.table {
		if d.link != nil {
			s.vacate(uint32(i)).close()
		}
	}
	if s.group != nil {
		s.group.Close()
		s.group = nil
	}
}

func (d descriptor) close() errno {
	if d.link != nil {
		if d.link.users--; d.link.users == 0 {
			d.link.Close()
		}
	}
	if d.file == nil {
		return vfs.OK
	}
	return d.file.Close()
}

func (s *Service) fdClose(c *host.Call) errno {
	if _, errno := s.descriptor(c.U32(0), 0); errno != vfs.OK {
		return errno
	}
	if s.table[c.U32(0)].link != nil {
		s.env.Wake() // another thread may wait on it
	}
	return s.vacate(c.U32(0)).close()
}

func (s *Service) fdRenumber(c *host.Call) errno {
	_, fromErrno := s.descriptor(c.U32(0), 0)
	to, toErrno := s.descriptor(c.U32(1), 0)
	if fromErrno != vfs.OK || toErrno != vfs.OK {
		return vfs.EBADF
	}
	if c.U32(0) != c.U32(1) {
		to.close()
		*to = s.vacate(c.U32(0))
	}
	return vfs.OK
}

// duplicate returns a descriptor that shares another's file.
func (s *Service) duplicate(d *descriptor) descriptor {
	file := s.fileOf(d)
	twin := *d
	if file != nil {
		twin.role = opened
		file.Share()
	}
	if d.link != nil {
		d.link.users++
	}
	return twin
}

// fdDup makes argument 1, or the lowest free descriptor if that is negative, share a descriptor's
// file, offset and flags. It stores the number at argument 2.
func (s *Service) fdDup(c *host.Call) errno {
	_, errno := s.descriptor(c.U32(0), 0)
	to := int(int32(c.U32(1)))
	switch {
	case errno != vfs.OK || to >= maxDescriptors:
		return vfs.EBADF
	case !inMemory(c, c.U32(2), 4):
		return vfs.EFAULT
	}
	if to < 0 {
		if to, errno = s.vacancy(); errno != vfs.OK {
			return errno
		}
	}
	return s.duplicateOnto(c, to)
}

// fdDupFrom is fdDup onto the lowest free descriptor that is not below argument 1.
func (s *Service) fdDupFrom(c *host.Call) errno {
	_, errno := s.descriptor(c.U32(0), 0)
	switch {
	case errno != vfs.OK:
		return errno
	case c.U32(1) >= maxDescriptors:
		return vfs.EINVAL
	case !inMemory(c, c.U32(2), 4):
		return vfs.EFAULT
	}
	to := int(c.U32(1))
	for to < len(s.table) && s.table[to].role != free {
		to++
	}
	if to == maxDescriptors {
		return vfs.EMFILE
	}
	return s.duplicateOnto(c, to)
}

func (s *Service) duplicateOnto(c *host.Call, to int) errno {
	if to != int(c.U32(0)) {
		twin := s.duplicate(&s.table[c.U32(0)])
		s.table = append(s.table, make([]descriptor, max(to+1-len(s.table), 0))...)
		s.table[to].close()
		s.table[to] = twin
	}
	return stored(c.PutU32(c.U32(2), uint32(to)))
}

// setFlags sets those of a descriptor and of its duplicates.
func (s *Service) setFlags(d *descriptor, flags uint8) {
	if d.flags = flags; d.file != nil && !d.file.IsShared() || d.link != nil && d.link.users == 1 {
		return
	}
	for i := range s.table {
		if other := &s.table[i]; other.file == d.file && other.link == d.link && (d.file != nil || other.role == d.role) {
			other.flags = flags
		}
	}
}

// terminalOf returns the terminal that a descriptor is, or nil.
func (s *Service) terminalOf(role role) stream.Terminal {
	if role == tty {
		return s.modeTerminal()
	}
	if _, ok := s.stdin.(stream.Console); ok && (role == stdout || role == stderr) {
		role = stdin
	}
	return stream.TerminalOf([roleCount]any{stdin: s.stdin, stdout: s.stdout, stderr: s.stderr}[role])
}

// describe returns a descriptor's type and rights. To libc, a character device that cannot seek is a terminal.
func (s *Service) describe(d *descriptor) (kind vfs.Kind, own, below rights) {
	switch {
	case d.role == preopen, d.file != nil && d.file.Kind() == vfs.Directory:
		kind, own, below = vfs.Directory, dirRights, allRights
	case d.file != nil:
		kind, own = d.file.Kind(), fileRights
		if d.file.Flags()&vfs.Read != 0 {
			own |= rightRead
		}
		if d.file.Flags()&vfs.Write != 0 {
			own |= writingRights
		}
	case d.link != nil:
		reads, writes := channel.Directions(d.link.Channel)
		kind, own = vfs.Kind(d.link.Kind()), streamRights|when(reads, rightRead)|when(writes, rightWrite)
	case d.role == tty:
		kind, own = vfs.CharDevice, streamRights|rightRead|rightWrite
	case d.role == null, d.role == random:
		kind, own = vfs.CharDevice, streamRights|rightRead|rightWrite|rightSeek|rightTell
	default:
		if own = streamRights | rightWrite; d.role == stdin {
			own = streamRights | rightRead
		}
		if s.terminalOf(d.role) != nil {
			kind = vfs.CharDevice
		}
	}
	return kind, own &^ d.dropped, below &^ d.droppedBelow
}

func (s *Service) fdFdstatGet(c *host.Call) errno {
	d, errno := s.descriptor(c.U32(0), 0)
	if errno != vfs.OK {
		return errno
	}
	kind, own, below := s.describe(d)
	stat := [24]byte{0: byte(kind), 2: d.flags}
	le.PutUint64(stat[8:], uint64(own))
	le.PutUint64(stat[16:], uint64(below))
	return put(c, c.U32(1), stat[:])
}

func (s *Service) fdFdstatSetFlags(c *host.Call) errno {
	d, errno := s.descriptor(c.U32(0), rightSetFlags)
	flags := c.U32(1)
	switch {
	case errno != vfs.OK:
	case flags > allFlags:
		errno = vfs.EINVAL
	case d.file != nil:
		errno = d.file.SetAppend(flags&flagAppend != 0)
	}
	if errno == vfs.OK {
		s.setFlags(d, uint8(flags))
	}
	return errno
}

func (s *Service) fdFdstatSetRights(c *host.Call) errno {
	d, errno := s.descriptor(c.U32(0), 0)
	if errno != vfs.OK {
		return errno
	}
	_, own, below := s.describe(d)
	if c.Stack[1]&^uint64(own) != 0 || c.Stack[2]&^uint64(below) != 0 {
		return vfs.ENOTCAPABLE
	}
	d.dropped |= own &^ rights(c.Stack[1])
	d.droppedBelow |= below &^ rights(c.Stack[2])
	return vfs.OK
}

const preopenName = "/"

func (s *Service) isPreopen(fd uint32) bool {
	d, errno := s.descriptor(fd, 0)
	return errno == vfs.OK && d.role == preopen
}

func (s *Service) fdPrestatGet(c *host.Call) errno {
	if !s.isPreopen(c.U32(0)) {
		return vfs.EBADF
	}
	return stored(c.PutU64(c.U32(1), uint64(len(preopenName))<<32))
}

func (s *Service) fdPrestatDirName(c *host.Call) errno {
	if !s.isPreopen(c.U32(0)) {
		return vfs.EBADF
	}
	if c.U32(2) < uint32(len(preopenName)) {
		return vfs.ENAMETOOLONG
	}
	return put(c, c.U32(1), []byte(preopenName))
}
