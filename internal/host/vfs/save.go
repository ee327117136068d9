package vfs

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/wasm"
)

// The saved form, whose version is the caller's to keep, is part of a record:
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
	removed []removedCopy
	free    int64 // under the size limit, for the copies of removed files
}

func (s *saver) add(n *node) {
	if s.numbers[n] == 0 {
		s.nodes = append(s.nodes, n)
		s.numbers[n] = len(s.nodes)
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
func (f *FS) Save(w *record.Writer, files []*File) error {
	s := saver{numbers: map[*node]int{}, free: f.free}
	names := map[*node][]string{}
	s.add(f.root)
	for i := 0; i < len(s.nodes); i++ {
		if dir := s.nodes[i]; dir.kind == Directory {
			names[dir] = dir.savedNames()
			for _, name := range names[dir] {
				if child := dir.children[name]; child != nil {
					s.add(child)
				}
			}
		}
	}
	opened := make([]*node, len(files))
	for i, file := range files {
		var err error
		if opened[i], err = s.savedNode(file); err != nil {
			return err
		}
		if opened[i] != nil {
			s.add(opened[i])
		}
	}

	f.saveIdentities(w, files)
	w.U64(f.lastInode)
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

func (n *node) save(w *record.Writer) {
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
	for i := range n.data.chunks {
		piece := &n.data.chunks[i]
		if w.Lasting {
			piece.shared = true // the next write makes a copy
		}
		w.Share(piece.data)
	}
}

// savedNode returns the node that stands for an open file in a snapshot, or nil if its path does.
func (s *saver) savedNode(file *File) (*node, error) {
	switch {
	case file.removed && file.kind == Directory:
		return &node{kind: Directory}, nil
	case file.removed:
		n, errno := s.copyRemoved(file)
		if errno != OK {
			return nil, fmt.Errorf("saving the removed file %q, which is still open: %w", file.guestPath(), errno.Err())
		}
		return n, nil
	case file.node == file.fs.root, file.mount == nil && file.node.lazy == nil:
		return file.node, nil
	}
	return nil, nil
}

// removedCopy is the one node for all the descriptors of a removed host file.
type removedCopy struct {
	*node
	info   fs.FileInfo
	filled bool
}

// copyRemoved takes in a host file that the guest has removed but still uses, as tmpfile does.
func (s *saver) copyRemoved(file *File) (*node, Errno) {
	info, err := file.handle.Stat()
	if err != nil {
		return nil, ErrnoOf(err)
	}
	i := slices.IndexFunc(s.removed, func(known removedCopy) bool { return os.SameFile(known.info, info) })
	if i < 0 {
		stat := file.mount.describe(file.rel, info)
		if stat.Size > s.free {
			return nil, ENOSPC
		}
		s.free -= stat.Size
		n := &node{kind: Regular, inode: stat.Inode, Times: stat.Times}
		n.setMode(stat.Mode)
		n.data.resize(stat.Size)
		i, s.removed = len(s.removed), append(s.removed, removedCopy{node: n, info: info})
	}
	copied := &s.removed[i]
	if copied.filled || file.flags&Read == 0 {
		return copied.node, OK
	}
	copied.filled = true
	return copied.node, copied.data.fill(file.ReadAt)
}

func (file *File) save(w *record.Writer, number int) {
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
		w.U64(entry.Inode)
		w.Byte(byte(entry.Kind))
	}
}

func (f *FS) saveIdentities(w *record.Writer, files []*File) {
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
