package vfs

import (
	"iter"
	"maps"
	"slices"
)

// WrittenFile is a file, directory or symbolic link in memory that the guest has made or changed.
type WrittenFile struct {
	// Path is absolute. A file with several names appears under each, with one Inode.
	Path  string
	Kind  Kind
	Inode uint64
	// Data is the contents in place, which must not be kept, or a link's target.
	Data Contents
	// Changed is the time of the last change, in nanoseconds since 1970.
	Changed int64
	IsOpen  bool
}

// Written yields what the guest has written under the names in the root that include accepts, sorted,
// each directory before its entries. It does not enter a directory whose path is longer than MaxPath.
func (f *FS) Written(include func(name string) bool) iter.Seq[WrittenFile] {
	return func(yield func(WrittenFile) bool) {
		for _, name := range slices.Sorted(maps.Keys(f.root.children)) {
			if include(name) && !f.root.children[name].walkWritten("/"+name, yield) {
				return
			}
		}
	}
}

// WrittenIn is Written for one name in the root.
func (f *FS) WrittenIn(name string) iter.Seq[WrittenFile] {
	return func(yield func(WrittenFile) bool) { f.root.children[name].walkWritten("/"+name, yield) }
}

func (n *node) walkWritten(path string, yield func(WrittenFile) bool) bool {
	if n == nil {
		return true
	}
	written := !n.pinned && len(n.layers) == 0
	if written && !yield(WrittenFile{path, n.kind, n.inode, n.data, n.Change, n.opens > 0}) {
		return false
	}
	if len(path) > MaxPath {
		return true
	}
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		if !n.children[name].walkWritten(path+"/"+name, yield) {
			return false
		}
	}
	return true
}

// InMemory reports whether a name in the root is a directory outside all mounts, or could be made one.
func (f *FS) InMemory(name string) bool {
	if n := f.child(f.root, name); n != nil {
		return n.kind == Directory && n.mount == nil
	}
	return f.root.mount == nil
}
