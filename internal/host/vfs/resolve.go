package vfs

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// The limits of paths.
const (
	// MaxPath is the longest path, in bytes.
	MaxPath  = 4096
	maxName  = 255
	maxLinks = 40
	// maxMountDepth bounds the work of a look-up, which goes from the mount's root for every name.
	maxMountDepth = 128
)

// place is a file in the tree, in a mount, or, for a directory that a mount shows through, in both.
type place struct {
	kind  Kind
	node  *node
	mount *mount
	rel   string
}

func (n *node) place() place { return place{n.kind, n, n.mount, n.rel} }

func (p place) guestPath() string { return path.Join(p.mount.guest, p.rel) }

func (p place) readOnly() bool {
	return p.mount != nil && p.mount.readOnly || p.node != nil && p.node.lazy != nil
}

// target is where a path leads. All its directories exist; its last name need not.
type target struct {
	place
	exists   bool
	info     fs.FileInfo // of a file in a mount, if it was looked at
	dir      place
	name     string // empty if the path ends in "." or ".."
	wantsDir bool   // the path ends in a slash
}

func (f *FS) lookup(dir place, name string) (target, Errno) {
	t := target{dir: dir, name: name}
	if len(name) > maxName {
		return t, ENAMETOOLONG
	}
	if !dir.permits(MayExecute) && !f.reopening {
		return t, EACCES
	}
	if dir.node != nil {
		if n := f.child(dir.node, name); n != nil {
			t.place, t.exists = n.place(), true
			return t, OK
		}
	}
	if dir.mount == nil {
		return t, OK
	}
	if t.mount, t.rel = dir.mount, join(dir.rel, name); strings.Count(t.rel, "/") >= maxMountDepth {
		return t, ENAMETOOLONG
	}
	info, err := t.mount.lstat(t.rel)
	if err == nil {
		t.kind, t.info, t.exists = kindOf(info.Mode()), info, true
	} else if errno := ErrnoOf(err); errno != ENOENT {
		return t, errno
	}
	return t, OK
}

// following says what becomes of a symbolic link at the end of a path.
type following uint8

const (
	never following = iota
	beforeSlash
	always
)

func followIf(follow bool) following {
	if follow {
		return always
	}
	return beforeSlash
}

// resolve walks a path from a directory. Only one that roams takes absolute paths.
func (dir *File) resolve(rest string, follow following) (target, Errno) {
	switch {
	case dir.kind != Directory:
		return target{}, ENOTDIR
	case len(rest) > MaxPath:
		return target{}, ENAMETOOLONG
	case strings.IndexByte(rest, 0) >= 0:
		return target{}, EINVAL
	case rest == "" || rest[0] != '/' && dir.isRemoved():
		return target{}, ENOENT
	case rest[0] == '/' && !dir.roams():
		return target{}, EPERM
	}
	trail := append(make([]place, 0, 8), dir.place)
	if rest[0] == '/' {
		trail[0] = dir.fs.root.place()
	}
	for links := 0; ; {
		name, after, slash := strings.Cut(strings.TrimLeft(rest, "/"), "/")
		rest = strings.TrimLeft(after, "/")
		switch name {
		case "":
			return target{place: trail[len(trail)-1], exists: true}, OK
		case ".":
			continue
		case "..":
			var errno Errno
			trail, errno = dir.climb(trail)
			if errno != OK {
				return target{}, errno
			}
			continue
		}
		t, errno := dir.fs.lookup(trail[len(trail)-1], name)
		switch {
		case errno != OK:
			return t, errno
		case t.kind == Symlink && (rest != "" || follow == always || slash && follow == beforeSlash):
			if links++; links > maxLinks {
				return t, ELOOP
			}
			link, errno := t.readLink()
			if errno != OK {
				return t, errno
			}
			if link == "" || isAbsolute(link) {
				return t, EPERM
			}
			if slash {
				link += "/" + rest
			}
			rest = link
		case rest == "":
			t.wantsDir = slash
			return t, OK
		case !t.exists:
			return t, ENOENT
		case t.kind != Directory:
			return t, ENOTDIR
		default:
			trail = append(trail, t.place)
		}
	}
}

// climb takes a trail of directories that started at dir one step up.
func (dir *File) climb(trail []place) (_ []place, errno Errno) {
	switch {
	case len(trail) > 1:
		return trail[:len(trail)-1], OK
	case !dir.roams():
		return nil, EPERM
	}
	trail[0], errno = dir.fs.parent(trail[0])
	return trail, errno
}

// find is resolve for a file that must exist.
func (dir *File) find(name string, follow following) (target, Errno) {
	t, errno := dir.resolve(name, follow)
	switch {
	case errno != OK:
	case !t.exists:
		errno = ENOENT
	case t.wantsDir && t.kind != Directory:
		errno = ENOTDIR
	}
	return t, errno
}

func isAbsolute(link string) bool { return path.IsAbs(link) || filepath.IsAbs(link) }

func (p place) readLink() (string, Errno) {
	if p.node != nil {
		return p.node.data.String(), OK
	}
	link, err := p.mount.readLink(p.rel)
	return filepath.ToSlash(link), ErrnoOf(err)
}

func (p place) stat() (Stat, Errno) {
	if p.mount == nil {
		return p.node.stat(), OK
	}
	info, err := p.mount.lstat(p.rel)
	if err != nil {
		return Stat{}, ErrnoOf(err)
	}
	return p.mount.describe(p.rel, info), OK
}
