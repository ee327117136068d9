package vfs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// The saved form, whose version is the caller's to keep, is made of wasm's numbers and vectors:
//
//	bundles  digest, and the paths and hashes of its open files and its first ones
//	lazy     path and identity
//	nodes    kind, mode if it is unusual, inode, times, layers, and contents or children; a directory precedes its children
//	files    a node's number or a path in a mount, flags, offset, listing
//
// Mounts are left out. They come from the file system that restores.
const (
	// maxNamed is how many of a bundle's entries are remembered, to say which one changed.
	maxNamed = 1024
	// markSize is how much of a hash that takes. The bundle's digest decides whether any changed.
	markSize = 8
	// hasMode marks the kind of a node whose mode follows.
	hasMode = 0x80
)

// saver numbers the nodes, from 1, in the order in which they are written.
type saver struct {
	nodes   []*node
	numbers map[*node]int
	size    int
}

func (s *saver) add(n *node) {
	if s.numbers[n] == 0 {
		s.nodes = append(s.nodes, n)
		s.numbers[n] = len(s.nodes)
		s.size += int(n.cost()) + 64
	}
}

// worthSaving is false of what mounting makes again.
func (n *node) worthSaving() bool {
	if !n.synthetic || n.kind == Directory && n.opens > 0 && n.mount == nil {
		return true
	}
	for _, child := range n.children {
		if child == nil || child.worthSaving() {
			return true
		}
	}
	return false
}

func (n *node) savedNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n.children)), func(name string) bool {
		return n.children[name] != nil && !n.children[name].worthSaving()
	})
}

// Save appends the tree and the given open files. The same state always gives the same bytes.
func (f *FS) Save(w *wasm.Writer, files []*File) error {
	s := saver{numbers: map[*node]int{}}
	names := map[*node][]string{}
	s.add(f.root)
	for i := 0; i < len(s.nodes); i++ {
		if dir := s.nodes[i]; dir.kind == Directory {
			names[dir] = dir.savedNames()
			for _, name := range names[dir] {
				if child := dir.children[name]; child != nil {
					s.add(child)
					s.size += len(name)
				}
			}
		}
	}
	opened := make([]*node, len(files))
	for i, file := range files {
		var err error
		if opened[i], err = file.savedNode(); err != nil {
			return err
		}
		if opened[i] != nil {
			s.add(opened[i])
		}
	}

	f.saveIdentities(w, files)
	*w = slices.Grow(*w, s.size+4096)
	w.Signed(int64(f.lastInode))
	w.Len(len(s.nodes))
	for _, n := range s.nodes {
		n.save(w)
		if n.kind == Directory {
			w.Len(len(names[n]))
			for _, name := range names[n] {
				w.Name(name)
				w.Len(s.numbers[n.children[name]])
			}
		}
	}
	w.Len(len(files))
	for i, file := range files {
		file.save(w, s.numbers[opened[i]])
	}
	return nil
}

func (n *node) save(w *wasm.Writer) {
	if n.unusual == 0 {
		w.Byte(byte(n.kind))
	} else {
		w.Byte(byte(n.kind) | hasMode)
		w.U32(uint32(n.mode()))
	}
	for _, number := range [...]int64{int64(n.inode), n.Access, n.Modify, n.Change} {
		w.Signed(number)
	}
	w.Len(len(n.layers))
	for _, below := range n.layers {
		w.U32(below.bundle)
		w.U32(below.index)
	}
	w.Signed(n.cost())
	w.Raw(n.data[:n.cost()])
}

// savedNode returns the node that stands for an open file in a snapshot, or nil if its path does.
func (file *File) savedNode() (*node, error) {
	switch {
	case file.removed:
		return file.copyRemoved()
	case file.node == file.fs.root, file.mount == nil && file.node.lazy == nil:
		return file.node, nil
	}
	return nil, nil
}

// copyRemoved takes in a host file that the guest has removed but still uses, as tmpfile does.
func (file *File) copyRemoved() (*node, error) {
	if file.kind == Directory {
		return &node{kind: Directory}, nil
	}
	stat, errno := file.Stat()
	if errno == OK && stat.Size > file.fs.free {
		errno = ENOSPC
	}
	n := &node{kind: Regular, inode: stat.Inode, Times: stat.Times}
	n.setMode(stat.Mode)
	if errno == OK {
		if n.data = make([]byte, stat.Size); file.flags&Read != 0 {
			_, errno = file.ReadAt(n.data, 0)
		}
	}
	if errno != OK {
		return nil, fmt.Errorf("saving the removed file %q, which is still open: %w", file.guestPath(), errno.Err())
	}
	return n, nil
}

func (file *File) save(w *wasm.Writer, number int) {
	if w.Len(number); number == 0 {
		if w.Byte(byte(file.kind)); file.mount != nil {
			w.Name(file.guestPath())
		} else {
			w.Name(file.node.lazy.path)
		}
	}
	w.Byte(byte(file.flags))
	w.Signed(file.Offset)
	w.Len(len(file.listing))
	for _, entry := range file.listing {
		w.Name(entry.Name)
		w.Signed(int64(entry.Inode))
		w.Byte(byte(entry.Kind))
	}
}

func (f *FS) saveIdentities(w *wasm.Writer, files []*File) {
	w.Len(len(f.bundles))
	for i, b := range f.bundles {
		b = b.Reporting(nil) // the names only serve a message, and saving must not fail for them
		var indices []uint32
		for _, file := range files {
			if n := file.node; n != nil && n.kind == Regular && len(n.layers) > 0 && n.layers[0].bundle == uint32(i) {
				indices = append(indices, n.layers[0].index)
			}
		}
		for index := range uint32(min(b.Len(), maxNamed)) {
			indices = append(indices, index)
		}
		var named wasm.Writer
		for _, index := range indices {
			if entry, ok := b.Entry(index); ok && !entry.IsDir {
				named.Name(b.Path(index))
				named.Raw(entry.Hash[:markSize])
			}
		}
		digest := b.Digest()
		w.Raw(digest[:])
		w.Sized(named)
	}
	w.Len(len(f.lazyFiles))
	for _, file := range f.lazyFiles {
		w.Name(file.path)
		w.Raw(file.file.Identity[:])
	}
}
