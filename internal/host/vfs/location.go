package vfs

import "path"

// roams reports whether paths that start at a directory may be absolute, and may lead above it.
func (dir *File) roams() bool { return dir.flags&Roam != 0 || dir.node == dir.fs.root }

// Path returns where a directory is now, from the root and without symbolic links.
func (dir *File) Path() (string, Errno) {
	switch {
	case dir.kind != Directory:
		return "", ENOTDIR
	case !dir.roams():
		return "", EPERM
	case dir.isRemoved():
		return "", ENOENT
	case dir.mount != nil:
		return dir.guestPath(), OK
	}
	below := ""
	for n := dir.node; n != dir.fs.root; n = n.parent {
		if n.parent == nil {
			return "", ENOENT
		}
		if len(below) > MaxPath {
			return "", ENAMETOOLONG
		}
		below = path.Join(n.parent.nameOf(n), below)
	}
	return "/" + below, OK
}

func (n *node) nameOf(child *node) string {
	for name, candidate := range n.children {
		if candidate == child {
			return name
		}
	}
	return ""
}

// parent returns the directory above one. The root is its own parent.
func (f *FS) parent(dir place) (place, Errno) {
	switch {
	case dir.node == f.root:
		return dir, OK
	case dir.node != nil && dir.node.parent == nil:
		return dir, ENOENT
	case dir.node != nil:
		return dir.node.parent.place(), OK
	}
	root := File{place: f.root.place(), fs: f}
	t, errno := root.find(path.Dir(dir.guestPath()), never)
	return t.place, errno
}
