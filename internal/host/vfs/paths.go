package vfs

import (
	"cmp"
	"io/fs"
	"os"
	"strings"
	"time"
)

// StatAt describes the file at a path.
func (dir *File) StatAt(name string, follow bool) (Stat, Errno) {
	t, errno := dir.find(name, followIf(follow))
	switch {
	case errno != OK:
		return Stat{}, errno
	case t.info != nil:
		return t.mount.describe(t.rel, t.info), OK
	}
	return t.stat()
}

// SetTimesAt sets those times of the file at a path that are not nil.
func (dir *File) SetTimesAt(name string, follow bool, access, modify *int64) Errno {
	t, errno := dir.find(name, followIf(follow))
	if errno != OK {
		return errno
	}
	return dir.fs.setTimes(t.place, access, modify)
}

func (f *FS) setTimes(p place, access, modify *int64) Errno {
	if p.readOnly() {
		return EROFS
	}
	if p.mount == nil {
		p.node.setTimes(access, modify, f.now())
		return OK
	}
	old, errno := p.stat()
	if errno != OK {
		return errno
	}
	accessed, modified := time.Unix(0, *cmp.Or(access, &old.Access)), time.Unix(0, *cmp.Or(modify, &old.Modify))
	if p.kind == Symlink {
		return ErrnoOf(setLinkTimes(p.mount.root, p.rel, accessed, modified))
	}
	return ErrnoOf(p.mount.root.Chtimes(p.rel, accessed, modified))
}

// ReadLink returns the target of a symbolic link.
func (dir *File) ReadLink(name string) (string, Errno) {
	t, errno := dir.find(name, beforeSlash)
	if errno != OK {
		return "", errno
	}
	if t.kind != Symlink {
		return "", EINVAL
	}
	return t.readLink()
}

// vacancy resolves the path of a file that is about to be made.
func (dir *File) vacancy(name string, kind Kind) (target, Errno) {
	t, errno := dir.resolve(name, never)
	switch {
	case errno != OK:
	case t.exists:
		errno = EEXIST
	case t.wantsDir && kind != Directory:
		errno = ENOENT
	case t.readOnly():
		errno = EROFS
	}
	return t, errno
}

// create adds a file to the tree.
func (f *FS) create(t target, kind Kind, mode Mode, data string) (*node, Errno) {
	if !t.dir.permits(MayWrite) {
		return nil, EACCES
	}
	if nameCost(t.name)+int64(len(data)) > f.free {
		return nil, ENOSPC
	}
	n := f.newNode(kind)
	n.setMode(mode)
	n.data = ContentsOf([]byte(data))
	f.free -= n.cost()
	f.attach(t.dir.node, t.name, n)
	f.touch(t.dir.node)
	now := t.dir.node.Modify
	n.Times = Times{now, now, now}
	return n, OK
}

// Mkdir makes a directory that is open to all whom Mask allows.
func (dir *File) Mkdir(name string) Errno { return dir.MkdirMode(name, everyone&^dir.fs.Mask()) }

// MkdirMode makes a directory with the given permissions.
func (dir *File) MkdirMode(name string, mode Mode) Errno {
	t, errno := dir.vacancy(name, Directory)
	if errno != OK {
		return errno
	}
	if t.mount == nil {
		_, errno = dir.fs.create(t, Directory, mode, "")
		return errno
	}
	if errno := dir.fs.beforeNaming(t.place, ""); errno != OK {
		return errno
	}
	err := t.mount.root.Mkdir(t.rel, mode.system().Perm())
	if err == nil && mode.isNarrowed() {
		dir.fs.setMode(t.place, mode) // a disk without permissions still takes the directory
	}
	return ErrnoOf(err)
}

// Symlink makes a symbolic link, which must be relative.
func (dir *File) Symlink(link, name string) Errno {
	t, errno := dir.vacancy(name, Symlink)
	switch {
	case errno != OK:
		return errno
	case link == "":
		return ENOENT
	case strings.IndexByte(link, 0) >= 0:
		return EINVAL
	case isAbsolute(link):
		return EPERM
	case t.mount != nil:
		if errno := dir.fs.beforeNaming(t.place, link); errno != OK {
			return errno
		}
		return ErrnoOf(t.mount.root.Symlink(link, t.rel))
	}
	_, errno = dir.fs.create(t, Symlink, everyone, link)
	return errno
}

// Link gives a file a further name.
func (dir *File) Link(oldName string, follow bool, newDir *File, newName string) Errno {
	from, errno := dir.find(oldName, followIf(follow))
	if errno != OK {
		return errno
	}
	to, errno := newDir.vacancy(newName, Regular)
	switch {
	case errno != OK:
		return errno
	case from.kind == Directory:
		return EPERM
	case from.mount != to.mount || from.readOnly():
		return EXDEV
	case to.mount != nil:
		if errno := dir.fs.beforeLink(to.place); errno != OK {
			return errno
		}
		return ErrnoOf(to.mount.root.Link(from.rel, to.rel))
	case !to.dir.permits(MayWrite):
		return EACCES
	case nameCost(to.name) > dir.fs.free:
		return ENOSPC
	}
	dir.fs.attach(to.dir.node, to.name, from.node)
	dir.fs.touch(to.dir.node)
	from.node.Change = to.dir.node.Change
	return OK
}

// movable reports why a name cannot be given or taken away, if so.
func (t target) movable() Errno {
	switch {
	case t.name == "":
		return EINVAL
	case t.node != nil && t.node.pinned:
		return EBUSY
	case t.readOnly():
		return EROFS
	case !t.dir.permits(MayWrite):
		return EACCES
	}
	return OK
}

// removable reports why a file cannot be removed as, or replaced by, one of a kind, if so.
func (f *FS) removable(t target, isDir bool) Errno {
	switch {
	case t.kind == Directory && !isDir:
		return EISDIR
	case t.kind != Directory && isDir:
		return ENOTDIR
	case t.mount == nil && isDir && !f.isEmpty(t.node):
		return cmp.Or(t.movable(), ENOTEMPTY)
	}
	return t.movable()
}

// Remove removes an empty directory, or any other file.
func (dir *File) Remove(name string, isDir bool) Errno {
	t, errno := dir.find(name, never)
	if errno == OK {
		errno = dir.fs.removable(t, isDir)
	}
	if errno != OK {
		return errno
	}
	if t.mount == nil {
		dir.fs.detach(t.dir.node, t.name)
		return OK
	}
	if errno := dir.fs.beforeNaming(t.place, ""); errno != OK {
		return errno
	}
	if errno = ErrnoOf(t.mount.root.Remove(t.rel)); errno == OK {
		dir.fs.moved(t.mount, "", t.rel)
		delete(dir.fs.writtenOnHost, t.guestPath())
	}
	return errno
}

// Rename moves a file within the tree, or within one host folder.
func (dir *File) Rename(oldName string, newDir *File, newName string) Errno {
	f := dir.fs
	from, errno := dir.find(oldName, never)
	if errno != OK {
		return errno
	}
	to, errno := newDir.resolve(newName, never)
	if errno = cmp.Or(errno, from.movable(), to.movable()); errno != OK {
		return errno
	}
	isDir := from.kind == Directory
	switch {
	case to.wantsDir && !isDir:
		return ENOTDIR
	case from.mount != to.mount:
		return EXDEV
	case from.place == to.place, from.info != nil && to.info != nil && areLinked(from.info, to.info):
		return OK
	case isDir && to.liesIn(from.place):
		return EINVAL
	case to.exists:
		if errno := f.removable(to, isDir); errno != OK {
			return errno
		}
	}
	if from.mount != nil {
		return f.renameMounted(from, to)
	}
	if !to.exists && nameCost(to.name) > f.free {
		return ENOSPC
	}
	f.attach(to.dir.node, to.name, from.node)
	f.touch(to.dir.node)
	f.detach(from.dir.node, from.name)
	return OK
}

// areLinked reports whether two host files are hard links to one. On a disk that ignores case, two
// spellings of a single name are the same file too.
func areLinked(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && !strings.EqualFold(a.Name(), b.Name())
}

func (t target) liesIn(dir place) bool {
	if dir.mount != nil {
		return strings.HasPrefix(t.rel, dir.rel+"/")
	}
	above := t.dir.node
	for above != nil && above != dir.node {
		above = above.parent
	}
	return above != nil
}

func (f *FS) renameMounted(from, to target) Errno {
	if errno := f.beforeRename(from.place, to.place); errno != OK {
		return errno
	}
	root := from.mount.root
	if to.kind == Directory { // Go never renames over a directory, even an empty one
		if err := root.Remove(to.rel); err != nil {
			return ErrnoOf(err)
		}
	}
	if err := root.Rename(from.rel, to.rel); err != nil {
		if to.kind == Directory {
			_ = root.Mkdir(to.rel, to.info.Mode().Perm())
		}
		return ErrnoOf(err)
	}
	f.moved(from.mount, from.rel, to.rel)
	f.noteRenamed(from.place, to.place)
	return OK
}

// moved keeps the paths of open files true: what was at to is gone, and what was at from is there.
func (f *FS) moved(m *mount, from, to string) {
	for file := range f.mounted {
		if file.mount != m || file.removed {
			continue
		}
		if below, ok := strings.CutPrefix(file.rel, from); file.rel == to {
			file.removed = true
		} else if ok && (below == "" || below[0] == '/') {
			file.rel = to + below
		}
	}
}

// ReadFile returns the regular file at a path. It gives EAGAIN until a lazy file has arrived.
func (dir *File) ReadFile(name string) ([]byte, Errno) {
	file, errno := dir.Open(name, Read|Follow)
	if errno != OK {
		return nil, errno
	}
	defer file.Close()
	switch {
	case file.kind == Directory:
		return nil, EISDIR
	case file.kind != Regular:
		return nil, EINVAL
	}
	size, errno := file.Size()
	if errno == OK && size > maxReadWhole {
		errno = EFBIG
	}
	if errno == OK {
		errno = file.Fetch(0, size)
	}
	if errno != OK {
		return nil, errno
	}
	data, filled := make([]byte, size), 0
	for n := 1; n > 0 && errno == OK && filled < len(data); filled += n {
		n, errno = file.ReadAt(data[filled:], int64(filled))
	}
	return data[:filled], errno
}

// maxReadWhole keeps a guest's sparse file from filling the host's memory.
const maxReadWhole = 1 << 30

// WriteFile replaces the file at a path, and makes the directories above it.
func (dir *File) WriteFile(name string, data []byte) Errno {
	for i := 1; i < min(len(name), MaxPath); i++ {
		if name[i] == '/' {
			if errno := dir.Mkdir(name[:i]); errno != OK && errno != EEXIST {
				return errno
			}
		}
	}
	file, errno := dir.Open(name, Write|Create|Truncate|Follow)
	if errno != OK {
		return errno
	}
	_, errno = file.WriteAt(data, 0)
	return cmp.Or(errno, file.Close())
}
