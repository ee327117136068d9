package vfs

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/emterp/emterp/internal/host/lazy"
)

// Devices that a host is unlikely to have: the tree, and after it each mount that names none itself.
const memoryDevice = 0xe0 << 56

// mount is a host folder or an fs.FS.
type mount struct {
	guest    string
	root     *os.Root // nil for an fs.FS
	fsys     fs.FS
	readOnly bool
	device   uint64
}

// MountDir shows a host folder at a clean, absolute guest path.
func (f *FS) MountDir(guest, folder string, readOnly bool) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	return f.addMount(&mount{guest: guest, root: root, readOnly: readOnly})
}

// MountFS shows fsys, read-only, at a clean, absolute guest path.
func (f *FS) MountFS(guest string, fsys fs.FS) error {
	if fsys == nil {
		return errors.New("the fs.FS is nil")
	}
	return f.addMount(&mount{guest: guest, fsys: fsys, readOnly: true})
}

// MountLazy shows a lazy file at a clean, absolute guest path.
func (f *FS) MountLazy(guest string, file *lazy.File) error {
	f.lazyFiles = append(f.lazyFiles, lazyFile{guest, file})
	return f.placeLazy(lazyFile{guest, file})
}

func (f *FS) addMount(m *mount) error {
	f.mounts = append(f.mounts, m)
	m.device = memoryDevice + uint64(len(f.mounts))
	return f.placeMount(m)
}

func (f *FS) placeMount(m *mount) error {
	dir, err := f.mountPoint(m.guest)
	if err != nil {
		return err
	}
	if dir.rel == "." {
		return fmt.Errorf("%s is mounted twice", m.guest)
	}
	dir.show(m, ".")
	return nil
}

func (f *FS) placeLazy(file lazyFile) error {
	dir, err := f.mountPoint(path.Dir(file.path))
	if err != nil {
		return err
	}
	name := path.Base(file.path)
	if file.path == "/" || f.child(dir, name) != nil {
		return fmt.Errorf("the guest already has a %s", file.path)
	}
	f.attach(dir, name, &node{kind: Regular, inode: inodeOf(file.path), lazy: &file, pinned: true, synthetic: true})
	return nil
}

// mountPoint returns the directory at a path, which it makes if need be, and pins it.
func (f *FS) mountPoint(guest string) (*node, error) {
	dir, walked := f.root, ""
	for name := range strings.FieldsFuncSeq(guest, func(r rune) bool { return r == '/' }) {
		walked += "/" + name
		n := f.child(dir, name)
		if n == nil {
			n = &node{kind: Directory, inode: inodeOf(walked), synthetic: true}
			f.attach(dir, name, n)
			inherit(dir, name, n)
		}
		if n.kind != Directory {
			return nil, fmt.Errorf("%s, on the way to %s, is a file", walked, guest)
		}
		dir, n.pinned = n, true
	}
	return dir, nil
}

// show lets a mount's directory show through n.
func (n *node) show(m *mount, rel string) {
	n.mount, n.rel, n.pinned = m, rel, true
	for name, child := range n.children {
		inherit(n, name, child)
	}
}

// inherit keeps a directory of the tree from hiding a mounted one of the same name.
func inherit(dir *node, name string, n *node) {
	if n == nil || n.kind != Directory || dir.mount == nil || n.rel == "." {
		return
	}
	rel := join(dir.rel, name)
	if info, err := dir.mount.lstat(rel); err == nil && info.IsDir() {
		n.show(dir.mount, rel)
	}
}

func join(rel, name string) string {
	if rel == "." {
		return name
	}
	return rel + "/" + name
}

// Close closes the host's folders and the files in them.
func (f *FS) Close() (err error) {
	for file := range f.mounted {
		file.shares = 0
		err = errors.Join(err, file.Close().Err())
	}
	for _, m := range f.mounts {
		if m.root != nil {
			err = errors.Join(err, m.root.Close())
		}
	}
	f.mounts = nil
	return err
}

func (m *mount) lstat(rel string) (fs.FileInfo, error) {
	if m.root != nil {
		return m.root.Lstat(rel)
	}
	return fs.Lstat(m.fsys, rel)
}

func (m *mount) open(rel string) (fs.File, error) {
	if m.root != nil {
		return m.root.OpenFile(rel, os.O_RDONLY|neverWait, 0)
	}
	return m.fsys.Open(rel)
}

func (m *mount) readLink(rel string) (string, error) {
	if m.root != nil {
		return m.root.Readlink(rel)
	}
	return fs.ReadLink(m.fsys, rel)
}

func (m *mount) readDir(rel string) ([]fs.DirEntry, error) {
	if m.root == nil {
		return fs.ReadDir(m.fsys, rel)
	}
	dir, err := m.root.OpenFile(rel, os.O_RDONLY|neverWait, 0)
	if err != nil {
		return nil, err
	}
	entries, err := dir.ReadDir(-1)
	return entries, errors.Join(err, dir.Close())
}

func (m *mount) describe(rel string, info fs.FileInfo) Stat {
	modified := int64(0)
	if !info.ModTime().IsZero() {
		modified = info.ModTime().UnixNano()
	}
	stat := Stat{Device: m.device, Links: 1, Kind: kindOf(info.Mode()), Size: info.Size(), Times: Times{modified, modified, modified}}
	stat.Mode = modeOf(info.Mode())
	if m.root == nil { // an fs.FS lets everything be read, whatever modes it gives
		stat.Mode |= usualMode(stat.Kind) & 0o500
	}
	if !describeSystem(&stat, info.Sys()) {
		stat.Inode = inodeOf(rel)
	}
	return stat
}

// inodeOf makes up a number that is the same in every process.
func inodeOf(path string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(path))
	return hash.Sum64()
}

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return Regular
	case mode.IsDir():
		return Directory
	case mode&fs.ModeSymlink != 0:
		return Symlink
	case mode&fs.ModeCharDevice != 0:
		return CharDevice
	}
	return Unknown
}
