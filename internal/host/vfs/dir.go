package vfs

import (
	"slices"
	"strings"
)

// maxListed is the most entries that the listings of all open directories may hold.
const maxListed = 1 << 21

// DirEntry is a name in a directory.
type DirEntry struct {
	Name  string
	Inode uint64
	Kind  Kind
}

// List returns a directory's entries from a position on. Position 0 looks afresh; the others refer
// to that look, so files that come and go meanwhile make no entry repeat or go missing.
func (dir *File) List(position uint64) ([]DirEntry, Errno) {
	if dir.kind != Directory {
		return nil, ENOTDIR
	}
	if position == 0 || dir.listing == nil {
		entries, errno := dir.list()
		if errno != OK {
			return nil, errno
		}
		if !dir.setListing(entries) {
			return nil, ENOMEM
		}
	}
	return dir.listing[min(position, uint64(len(dir.listing))):], OK
}

func (dir *File) setListing(entries []DirEntry) bool {
	listed := dir.fs.listed - len(dir.listing) + len(entries)
	if listed > maxListed {
		return false
	}
	dir.fs.listed, dir.listing = listed, entries
	return true
}

func (dir *File) list() ([]DirEntry, Errno) {
	if dir.isRemoved() {
		return nil, OK
	}
	self, errno := dir.stat()
	if errno != OK {
		return nil, errno
	}
	// A directory that does not roam is the top of all that can be reached through it, so it is its own parent.
	parent, errno := dir.StatAt("..", false)
	if errno != OK {
		parent = self
	}
	entries := []DirEntry{{".", self.Inode, Directory}, {"..", parent.Inode, Directory}}
	if dir.node != nil {
		for entry := range dir.fs.entries(dir.node) {
			entries = append(entries, entry)
		}
	}
	if dir.mount != nil {
		found, err := dir.mount.readDir(dir.rel)
		if err != nil {
			return nil, ErrnoOf(err)
		}
		for _, entry := range found {
			if info, err := entry.Info(); err == nil { // otherwise it has just been removed
				stat := dir.mount.describe(join(dir.rel, entry.Name()), info)
				entries = append(entries, DirEntry{entry.Name(), stat.Inode, stat.Kind})
			}
		}
	}
	// Of equal names the first hides the others.
	slices.SortStableFunc(entries[2:], func(a, b DirEntry) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(entries, func(a, b DirEntry) bool { return a.Name == b.Name }), OK
}

// entries yields a directory's children, and then what its layers add, perhaps more than once.
func (f *FS) entries(dir *node) func(func(DirEntry) bool) {
	return func(yield func(DirEntry) bool) {
		for name, n := range dir.children {
			if n == nil {
				continue
			}
			stat, _ := n.place().stat()
			if !yield(DirEntry{name, stat.Inode, n.kind}) {
				return
			}
		}
		for _, below := range dir.layers {
			b := f.bundles[below.bundle]
			for i, end := b.Children(below.index); i < end; i++ {
				entry, ok := b.Entry(i)
				if _, hidden := dir.children[entry.Name]; ok && !hidden &&
					!yield(DirEntry{entry.Name, layer{below.bundle, i}.inode(), preloadedKind(entry)}) {
					return
				}
			}
		}
	}
}

func (f *FS) isEmpty(dir *node) bool {
	for range f.entries(dir) {
		return false
	}
	return true
}
