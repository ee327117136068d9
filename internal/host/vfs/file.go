package vfs

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
)

// Flags say how a file is opened.
type Flags uint16

// The flags of Open. A File keeps the first four.
const (
	Read Flags = 1 << iota
	Write
	Append
	// Roam lets paths from a directory lead anywhere in the tree, as POSIX has it. WASI keeps them below it.
	Roam
	Create
	Exclusive
	Truncate
	OnlyDir
	Follow

	kept = Read | Write | Append | Roam
)

// File is an open file or directory.
type File struct {
	// Offset is the position, which is never negative. It is the caller's to use and to move.
	Offset int64

	place
	fs      *FS
	flags   Flags
	listing []DirEntry
	shares  int    // the calls of Close that leave it open
	id      fileID // zero until a lock needs it

	// Of a file in a mount:
	handle   fs.File
	host     *os.File // handle, in a host folder
	position int64    // of a handle that can only be read in order
	removed  bool     // by the guest, so that rel no longer names it

	logged          *logged
	lastFingerprint *fingerprint
}

// Root opens the root directory.
func (f *FS) Root() *File { return f.newFile(f.root.place(), Read) }

func (f *FS) newFile(p place, flags Flags) *File {
	file := &File{place: p, fs: f, flags: flags & kept}
	if p.node != nil {
		p.node.opens++
	} else {
		f.mounted[file] = struct{}{}
	}
	return file
}

// Open opens the file at a path. A new one may be read and written by all whom Mask allows.
func (dir *File) Open(name string, flags Flags) (*File, Errno) {
	return dir.OpenMode(name, flags, 0o666&^dir.fs.Mask())
}

// OpenMode is Open with the permissions of a new file.
func (dir *File) OpenMode(name string, flags Flags, mode Mode) (*File, Errno) {
	if !dir.roams() {
		flags &^= Roam
	}
	exclusive := flags&(Create|Exclusive) == Create|Exclusive
	t, errno := dir.resolve(name, followIf(flags&Follow != 0 && !exclusive))
	switch {
	case errno != OK:
		return nil, errno
	case flags&(Create|OnlyDir) == Create|OnlyDir:
		return nil, EINVAL
	case !t.exists && flags&Create == 0:
		return nil, ENOENT
	case t.exists && exclusive:
		return nil, EEXIST
	case t.kind == Symlink && flags&OnlyDir == 0:
		return nil, ELOOP
	case t.kind == Directory && flags&(Write|Create|Truncate) != 0, !t.exists && t.wantsDir:
		return nil, EISDIR
	case t.exists && !t.readOnly() && !t.permits(flags.needs()):
		return nil, EACCES
	case t.kind == Directory:
		return dir.fs.newFile(t.place, Read|flags&Roam), OK
	case t.wantsDir || flags&OnlyDir != 0:
		return nil, ENOTDIR
	case t.exists && t.kind == Unknown: // a pipe or a socket, on which the guest could wait for ever
		return nil, ENOTSUP
	case t.readOnly() && (!t.exists || flags&(Write|Truncate) != 0):
		return nil, EROFS
	case t.mount != nil:
		return dir.fs.openMounted(t, flags, mode)
	case !t.exists:
		t.node, errno = dir.fs.create(t, Regular, mode, "")
	case flags&Truncate != 0:
		errno = dir.fs.resize(t.node, 0)
	}
	if errno != OK {
		return nil, errno
	}
	return dir.fs.newFile(t.node.place(), flags), OK
}

func (f *FS) openMounted(t target, flags Flags, mode Mode) (*File, Errno) {
	if t.exists {
		flags &^= Create
	} else {
		t.kind = Regular
	}
	if errno := f.beforeOpen(t, flags); errno != OK {
		return nil, errno
	}
	file := f.newFile(t.place, flags)
	errno := file.openHandleMode(flags, mode)
	if errno != OK {
		file.Close()
		return nil, errno
	}
	if flags&(Write|Create|Truncate) != 0 {
		f.noteWritten(t.guestPath())
	}
	if !t.exists && mode.isNarrowed() {
		file.SetMode(mode) // a disk without permissions still takes the file
	}
	return file, OK
}

// openHandle opens again a file in a mount.
func (file *File) openHandle(flags Flags) Errno { return file.openHandleMode(flags, 0) }

func (file *File) openHandleMode(flags Flags, mode Mode) Errno {
	var handle fs.File
	var err error
	if file.mount.root == nil {
		handle, err = file.mount.fsys.Open(file.rel)
	} else {
		handle, err = openHost(file.mount.root, file.rel, flags, mode)
	}
	if err != nil {
		return ErrnoOf(err)
	}
	if file.handle != nil {
		_ = file.handle.Close()
	}
	if file.handle, file.position = handle, 0; file.mount.root != nil {
		file.host = handle.(*os.File)
	}
	return OK
}

func (flags Flags) appends() bool { return flags&(Write|Append) == Write|Append }

// system leaves appending to openHost.
func (flags Flags) system() int {
	system := [...]int{Read: os.O_RDONLY, Write: os.O_WRONLY, Read | Write: os.O_RDWR}[flags&(Read|Write)] | neverWait
	if flags&Create != 0 {
		system |= os.O_CREATE
	}
	if flags&(Create|Exclusive) == Create|Exclusive {
		system |= os.O_EXCL
	}
	if flags&Truncate != 0 {
		system |= os.O_TRUNC
	}
	return system
}

// Share adds a user of the file, who must Close it too.
func (file *File) Share() { file.shares++ }

// IsShared reports whether the file has more than one user.
func (file *File) IsShared() bool { return file.shares > 0 }

// Close closes the file for one of its users.
func (file *File) Close() Errno {
	file.dropRanges()
	if file.IsShared() {
		file.shares--
		return OK
	}
	file.dropWhole()
	file.setListing(nil)
	if file.node != nil {
		file.node.opens--
		file.fs.release(file.node)
	}
	delete(file.fs.mounted, file)
	if file.handle == nil {
		return OK
	}
	return ErrnoOf(file.handle.Close())
}

// Kind returns what sort of file this is.
func (file *File) Kind() Kind { return file.kind }

// Flags returns those of Read, Write, Append and Roam that hold.
func (file *File) Flags() Flags { return file.flags }

func (file *File) isRemoved() bool { return file.removed || file.node != nil && file.node.links == 0 }

// SetAppend says whether every write goes to the end.
func (file *File) SetAppend(on bool) Errno {
	flags := file.flags &^ Append
	if on && file.kind != Directory {
		flags |= Append
	}
	if flags != file.flags && file.host != nil && flags&Write != 0 {
		errno := file.setHostAppend(flags)
		if errno != OK {
			return errno
		}
	}
	file.flags = flags
	return OK
}

// Stat describes the file.
func (file *File) Stat() (Stat, Errno) {
	if file.handle == nil && file.removed { // a directory, whose path may name another by now
		return Stat{Device: file.mount.device, Kind: file.kind}, OK
	}
	if file.handle == nil {
		return file.stat()
	}
	info, err := file.handle.Stat()
	if err != nil {
		return Stat{}, ErrnoOf(err)
	}
	return file.mount.describe(file.rel, info), OK
}

// SetTimes sets those times that are not nil.
func (file *File) SetTimes(access, modify *int64) Errno {
	switch {
	case !file.removed:
		return file.fs.setTimes(file.place, access, modify)
	case file.host == nil:
		return ENOENT
	}
	old, errno := file.Stat()
	if errno != OK {
		return errno
	}
	return ErrnoOf(setOpenTimes(file.host, *cmp.Or(access, &old.Access), *cmp.Or(modify, &old.Modify)))
}

// Fetch must succeed before a read. It returns EAGAIN until a lazy file's range has arrived.
func (file *File) Fetch(offset, length int64) Errno {
	if file.node == nil || file.node.lazy == nil {
		return OK
	}
	switch ready, err := file.node.lazy.file.Fetch(offset, length); {
	case err != nil:
		return EIO
	case !ready:
		return EAGAIN
	}
	return OK
}

// ReadAt reads from a file that is open for reading. It reads nothing at the end.
func (file *File) ReadAt(p []byte, offset int64) (int, Errno) {
	if n := file.node; n != nil {
		if n.lazy != nil {
			return n.lazy.file.ReadAt(p, offset), OK
		}
		if n.packed != nil {
			return n.packed.readAt(p, offset)
		}
		return n.data.readAt(p, offset), OK
	}
	n, err := file.readHandle(p[:min(int64(len(p)), math.MaxInt64-offset)], offset)
	if n > 0 || errors.Is(err, io.EOF) {
		return n, OK
	}
	return 0, ErrnoOf(err)
}

func (file *File) readHandle(p []byte, offset int64) (int, error) {
	if handle, ok := file.handle.(io.ReaderAt); ok {
		n, err := handle.ReadAt(p, offset)
		if errors.Is(err, fs.ErrInvalid) { // how embed.FS and fstest.MapFS report an offset past the end
			err = io.EOF
		}
		return n, err
	}
	if handle, ok := file.handle.(io.Seeker); ok && offset != file.position {
		if _, err := handle.Seek(offset, io.SeekStart); err != nil {
			return 0, err
		}
		file.position = offset
	}
	if offset < file.position {
		if errno := file.openHandle(file.flags); errno != OK {
			return 0, errno.Err()
		}
	}
	if offset > file.position {
		skipped, err := io.CopyN(io.Discard, file.handle, offset-file.position)
		if file.position += skipped; err != nil {
			return 0, err
		}
	}
	n, err := io.ReadFull(file.handle, p)
	file.position += int64(n)
	return n, err
}

// WriteAt writes to a file that is open for writing: at offset or, with Append, at the end.
func (file *File) WriteAt(p []byte, offset int64) (int, Errno) {
	appends := file.flags&Append != 0
	switch {
	case len(p) == 0:
		return 0, OK
	case !appends && offset > math.MaxInt64-int64(len(p)):
		return 0, EFBIG
	case file.host != nil:
		return file.writeHost(p, offset)
	case appends:
		offset = file.node.size()
	}
	if errno := file.fs.resize(file.node, max(offset+int64(len(p)), file.node.size())); errno != OK {
		return 0, errno
	}
	file.node.data.writeAt(p, offset)
	return len(p), OK
}

func (file *File) writeHost(p []byte, offset int64) (int, Errno) {
	if errno := file.beforeWrite(p, offset); errno != OK {
		return 0, errno
	}
	if file.flags&Append != 0 {
		n, err := file.host.Write(p)
		return n, ErrnoOf(err)
	}
	n, err := file.host.WriteAt(p, offset)
	return n, ErrnoOf(err)
}

// Size returns the file's length.
func (file *File) Size() (int64, Errno) {
	if file.host != nil { // cheaper than Stat, and nothing else depends on the handle's position
		size, err := file.host.Seek(0, io.SeekEnd)
		return size, ErrnoOf(err)
	}
	stat, errno := file.Stat()
	return stat.Size, errno
}

// Resize sets the length of a file that is open for writing.
func (file *File) Resize(size int64) Errno {
	if file.host != nil {
		if errno := file.beforeResize(size); errno != OK {
			return errno
		}
		return ErrnoOf(file.host.Truncate(size))
	}
	return file.fs.resize(file.node, size)
}

// Sync writes a host file or folder through to its disk.
func (file *File) Sync() Errno {
	if errno := file.beforeSync(); errno != OK {
		return errno
	}
	if file.host != nil {
		return ErrnoOf(file.host.Sync())
	}
	if file.mount != nil && file.mount.root != nil {
		if dir, err := file.mount.root.OpenFile(file.rel, os.O_RDONLY|neverWait, 0); err == nil {
			_, _ = dir.Sync(), dir.Close() // not every system can sync a folder
		}
	}
	return OK
}
