// Package vfs is a guest's file system: one tree in memory, with preloaded files laid over it and
// with host folders, fs.FS values and lazy files mounted into it.
//
// Paths and symbolic links are resolved here, name by name, so they mean the same across mounts and
// never reach above the root. A host folder is touched only through os.Root,
// which keeps that promise even if the folder changes meanwhile.
package vfs

import (
	"cmp"
	"slices"

	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/lazy"
	"github.com/emterp/emterp/internal/host/undo"
)

// Kind is one of WASI's file types.
type Kind uint8

// The kinds of files.
const (
	Unknown    Kind = 0
	CharDevice Kind = 2
	Directory  Kind = 3
	Regular    Kind = 4
	Symlink    Kind = 7
)

// Stat describes a file. Times are nanoseconds since 1970.
type Stat struct {
	Device, Inode, Links uint64
	Kind                 Kind
	Size                 int64
	Mode                 Mode
	// Foreign is true of a host file that belongs to another user.
	Foreign bool
	Times
}

// Times are when a file was last read and written, and when its description last changed.
type Times struct{ Access, Modify, Change int64 }

// entryCost is what a name in a directory counts against the size limit, beyond its length.
const entryCost = 256

// FS is a file system. One goroutine at a time may use it and its files.
type FS struct {
	root      *node
	now       func() int64
	limit     int64
	free      int64 // bytes left under the size limit
	listed    int   // entries in the listings of open directories
	lastInode uint64
	reopening bool // permissions in the tree do not count, since the file is open already

	bundles   []*bundle.Bundle
	damage    error // met in a bundle, and not yet taken
	mounts    []*mount
	lazyFiles []lazyFile
	mounted   map[*File]struct{} // the open files that lie in mounts

	ranges map[fileID]*rangeLocks
	wholes map[*File]*wholeLock

	log *undo.Log
	// writtenOnHost holds the guest paths of the host files that the guest has written, with their fingerprints if they are known.
	writtenOnHost map[string]*fingerprint
}

type lazyFile struct {
	path string
	file *lazy.File
}

// node is a file in the tree.
type node struct {
	kind    Kind
	unusual Mode // the bits in which its mode differs from usualMode
	inode   uint64
	Times
	links, opens int32

	data   Contents // or a link's target
	packed *packedFile
	lazy   *lazyFile
	// layers are the bundles' directories that show through this one, the topmost first; or the one
	// preloaded file that this still equals.
	layers []layer

	parent *node
	// children hide layers, which hide mount. A nil child is a name removed from the layers.
	children map[string]*node
	mount    *mount
	rel      string // this directory's path in mount

	pinned    bool // it is a mount, or holds one, and so must stay where it is
	synthetic bool // it exists only for a mount's sake
}

type layer struct{ bundle, index uint32 }

// New returns a file system that holds /tmp and the files of bundles, of which later ones win.
// It takes timestamps from now, and at most limit bytes of memory.
func New(now func() int64, limit int64, bundles []*bundle.Bundle) *FS {
	f := &FS{now: now, limit: limit, free: limit, mounted: map[*File]struct{}{}}
	for _, b := range bundles {
		f.bundles = append(f.bundles, b.Reporting(f.noteDamage))
	}
	f.root = f.newNode(Directory)
	f.root.links = 1
	for i := range slices.Backward(bundles) {
		f.root.layers = append(f.root.layers, layer{uint32(i), 0})
	}
	if f.child(f.root, scratchName) == nil {
		f.attach(f.root, scratchName, f.newNode(Directory))
	}
	return f
}

func (f *FS) newNode(kind Kind) *node {
	f.lastInode++
	return &node{kind: kind, inode: f.lastInode}
}

func (l layer) inode() uint64 { return uint64(l.bundle+1)<<40 | uint64(l.index) }

func nameCost(name string) int64 { return entryCost + int64(len(name)) }

// cost is what the contents count against the size limit.
func (n *node) cost() int64 {
	if len(n.layers) > 0 {
		return 0
	}
	return n.data.size
}

// child finds a name among a directory's children and layers. A preloaded file gets its node here.
func (f *FS) child(dir *node, name string) *node {
	n, known := dir.children[name]
	if known {
		return n
	}
	for _, below := range dir.layers {
		entry, ok := f.bundles[below.bundle].Lookup(below.index, name)
		if !ok {
			continue
		}
		found := layer{below.bundle, entry.Index}
		if n == nil {
			n = &node{kind: preloadedKind(entry), inode: found.inode(), packed: f.packed(found, entry)}
		}
		if entry.IsDir || len(n.layers) == 0 {
			n.layers = append(n.layers, found)
		}
		if !entry.IsDir {
			break
		}
	}
	if n != nil {
		f.attach(dir, name, n)
		inherit(dir, name, n)
	}
	return n
}

func preloadedKind(entry bundle.Entry) Kind {
	if entry.IsDir {
		return Directory
	}
	return Regular
}

// attach gives a node a name, and takes the name from the node that had it. A nil n hides the layers.
func (f *FS) attach(dir *node, name string, n *node) {
	old, known := dir.children[name]
	if !known {
		f.free -= nameCost(name)
	}
	if dir.children == nil {
		dir.children = map[string]*node{}
	}
	dir.children[name] = n
	if n != nil {
		n.links++
		if n.kind == Directory {
			n.parent = dir
		}
	}
	if old != nil {
		old.links--
		f.release(old)
	}
}

func (f *FS) detach(dir *node, name string) {
	f.attach(dir, name, nil)
	hides := func(below layer) bool {
		_, ok := f.bundles[below.bundle].Lookup(below.index, name)
		return ok
	}
	if !slices.ContainsFunc(dir.layers, hides) {
		delete(dir.children, name)
		f.free += nameCost(name)
	}
	f.touch(dir)
}

// release gives back the space of a node that has neither a name nor a descriptor.
func (f *FS) release(n *node) {
	if n.links > 0 || n.opens > 0 {
		return
	}
	f.free += n.cost()
	for name := range n.children {
		f.free += nameCost(name)
	}
	n.data, n.children = Contents{}, nil
}

func (f *FS) touch(n *node) {
	n.Modify = f.now()
	n.Change = n.Modify
}

// resize sets a file's length, and takes a preloaded one out of its bundle.
func (f *FS) resize(n *node, size int64) Errno {
	growth := size - n.cost()
	if growth > 0 && growth > f.free {
		return ENOSPC
	}
	if n.packed != nil {
		var data Contents
		data.resize(min(size, n.packed.Size))
		if errno := data.fill(n.packed.readAt); errno != OK {
			return errno
		}
		n.data, n.packed, n.layers = data, nil, nil
	}
	n.data.resize(size)
	f.free -= growth
	f.touch(n)
	return OK
}

func (n *node) stat() Stat {
	stat := Stat{Device: memoryDevice, Inode: n.inode, Links: uint64(n.links), Kind: n.kind, Mode: n.mode(), Size: n.size(), Times: n.Times}
	if n.lazy != nil {
		stat.Size = n.lazy.file.Size
	}
	return stat
}

func (n *node) setTimes(access, modify *int64, now int64) {
	n.Times = Times{*cmp.Or(access, &n.Access), *cmp.Or(modify, &n.Modify), now}
}
