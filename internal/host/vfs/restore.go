package vfs

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/wasm"
)

var errTooLarge = record.Because(record.ErrNoRoom,
	errors.New("the saved files exceed the size limit of the in-memory file system: raise --max-memory"))

// Restore replaces the tree of a file system that the guest has not used, mounts again what was
// mounted, and returns the files that Save was given, of which there may be maxFiles. Contents stay
// in r's data until they change. Errors go to r, and leave the file system fit only for Close.
// beforeOpening is called once all is in place but the open files.
func (f *FS) Restore(r *record.Reader, maxFiles int, beforeOpening func()) []*File {
	added := f.restoreBundles(r)
	f.checkLazyFiles(r)
	nodes := f.restoreNodes(r)
	if r.Err != nil {
		return nil
	}
	f.root = nodes[0]
	f.root.links, f.root.layers = 1, append(f.root.layers, added...)
	for _, m := range f.mounts {
		if err := f.placeMount(m); err != nil {
			r.Fail(err)
		}
	}
	for _, file := range f.lazyFiles {
		if err := f.placeLazy(file); err != nil {
			r.Fail(err)
		}
	}
	count := r.Count()
	if count > maxFiles {
		r.Fail(record.ErrDamaged)
	}
	beforeOpening()
	var files []*File
	for len(files) < count && r.Err == nil {
		files = append(files, f.restoreFile(r, nodes))
	}
	return files
}

// restoreBundles puts the bundles in their saved order, and returns the roots of the new ones.
func (f *FS) restoreBundles(r *record.Reader) (added []layer) {
	rest := slices.Clone(f.bundles)
	f.bundles = nil
	for range r.Count() {
		digest, named := r.Bytes(sha256.Size), r.Blob()
		if r.Err != nil {
			return nil
		}
		i := slices.IndexFunc(rest, func(b *bundle.Bundle) bool { return b.Digest() == bundle.Hash(digest) })
		if i < 0 {
			r.Fail(record.Because(record.ErrChanged, explainChange(named, rest)))
			return nil
		}
		f.bundles = append(f.bundles, rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
	for _, b := range rest {
		added = slices.Insert(added, 0, layer{uint32(len(f.bundles)), 0})
		f.bundles = append(f.bundles, b)
	}
	return added
}

// explainChange names a file of a saved bundle that none of the given ones has.
func explainChange(named []byte, bundles []*bundle.Bundle) error {
	const remedy = "resume with the files that the program started with"
	for r := (record.Reader{Reader: wasm.Reader{Data: named}}); r.More(); {
		path, mark := r.Text(), r.Bytes(markSize)
		fate := "is missing"
		for _, b := range bundles {
			if entry, ok := b.Find(path); ok && bytes.HasPrefix(entry.Hash[:], mark) {
				fate = ""
				break
			} else if ok {
				fate = "has changed"
			}
		}
		if fate != "" {
			return fmt.Errorf("the preloaded file %q %s: %s", path, fate, remedy)
		}
	}
	return errors.New("preloaded files have been added or have changed: " + remedy)
}

func (f *FS) checkLazyFiles(r *record.Reader) {
	identities := map[string][]byte{}
	for _, file := range f.lazyFiles {
		identities[file.path] = file.file.Identity[:]
	}
	for range r.Count() {
		path, saved := r.Text(), r.Bytes(sha256.Size)
		if identity, ok := identities[path]; ok && !bytes.Equal(identity, saved) {
			r.Fail(record.Because(record.ErrChanged, fmt.Errorf("the lazy file %q has changed since the snapshot", path)))
		}
	}
}

func (f *FS) restoreNodes(r *record.Reader) []*node {
	// Touching a preloaded file or mounting never fails for lack of space, so these may overdraw it.
	overdraft := int64(len(f.mounts)+len(f.lazyFiles)+1) * nameCost("") * maxMountDepth
	for _, b := range f.bundles {
		overdraft += int64(b.Len()) * (entryCost + maxName)
	}
	f.free = f.limit
	f.lastInode = r.U64()
	count := r.Count()
	if int64(count) > (f.free+overdraft)/entryCost {
		r.Fail(errTooLarge)
	}
	if count == 0 || r.Err != nil {
		r.Fail(record.ErrDamaged)
		return nil
	}
	nodes := make([]*node, count)
	at := func(i int) *node { // a node may be named before it is read
		if nodes[i] == nil {
			nodes[i] = &node{}
		}
		return nodes[i]
	}
	contents := int64(0)
	for i := 0; i < count && r.Err == nil; i++ {
		n := at(i)
		f.restoreNode(r, n)
		if contents += n.cost(); n.kind != Directory {
			if n.parent = nil; i == 0 {
				r.Fail(record.ErrDamaged)
			}
			continue
		}
		for range r.Count() {
			name, number := r.Text(), int(r.U32())
			_, repeated := n.children[name]
			if !bundle.ValidName(name) || repeated || number > count ||
				number > 0 && number <= i+1 && nodes[number-1].kind == Directory {
				r.Fail(record.ErrDamaged)
			}
			if f.free < -overdraft {
				r.Fail(errTooLarge)
			}
			if r.Err != nil {
				return nil
			}
			var child *node
			if number > 0 {
				child = at(number - 1)
				if number > i+1 {
					child.parent = n
				}
			}
			f.attach(n, name, child)
		}
	}
	if contents > f.limit || f.free < -overdraft {
		r.Fail(errTooLarge)
	}
	return nodes
}

func (f *FS) restoreNode(r *record.Reader, n *node) {
	kind := r.Byte()
	n.kind = Kind(kind &^ hasMode)
	if kind&hasMode != 0 {
		n.setMode(Mode(r.U32()))
	}
	n.inode = r.U64()
	n.Times = Times{r.Signed(64), r.Signed(64), r.Signed(64)}
	layers := r.Count()
	if layers > len(f.bundles) {
		r.Fail(record.ErrDamaged)
		return
	}
	for range layers {
		below := layer{r.U32(), r.U32()}
		if int(below.bundle) >= len(f.bundles) {
			r.Fail(record.ErrDamaged)
			return
		}
		entry, ok := f.bundles[below.bundle].Entry(below.index)
		if !ok || preloadedKind(entry) != n.kind {
			r.Fail(record.ErrDamaged)
		}
		n.layers, n.packed = append(n.layers, below), f.packed(below, entry)
	}
	size := r.Signed(64)
	valid := n.kind == Regular || n.kind == Symlink && size <= MaxPath || n.kind == Directory && size == 0 && n.links <= 1
	if !valid || size < 0 || size > int64(len(r.Data)-r.Pos) || size > 0 && layers > 0 {
		r.Fail(record.ErrDamaged)
		return
	}
	if layers == 0 {
		n.data = ContentsOf(r.Data[r.Pos:][:size])
		r.Pos += int(size)
		f.free -= size
	}
}

func (f *FS) restoreFile(r *record.Reader, nodes []*node) (file *File) {
	if number := int(r.U32()); number == 0 {
		kind, path, flags := Kind(r.Byte()), r.Text(), Flags(r.Byte())&kept
		if r.Err != nil {
			return nil
		}
		var err error
		if file, err = f.reopen(path, kind, flags); err != nil {
			r.Fail(record.Because(record.ErrChanged, err))
			return nil
		}
	} else if number <= len(nodes) && nodes[number-1].kind != Symlink {
		n, flags := nodes[number-1], Flags(r.Byte())&kept
		if n.kind == Directory {
			flags = Read | flags&Roam
		}
		file = f.newFile(n.place(), flags)
	} else {
		r.Fail(record.ErrDamaged)
		return nil
	}
	file.Offset = r.Signed(64)
	if file.Offset < 0 {
		r.Fail(record.ErrDamaged)
	}
	file.setListing(record.ReadList(r, maxListed-f.listed, func() DirEntry { return DirEntry{r.Text(), r.U64(), Kind(r.Byte())} }))
	return file
}

// reopen opens a file of a mount, with no more rights than the guest itself has.
func (f *FS) reopen(path string, kind Kind, flags Flags) (*File, error) {
	root := f.Root()
	defer root.Close()
	file, errno := root.openAgain(path, flags|Follow)
	if errno == OK && (file.kind != kind || file.mount == nil && file.node.lazy == nil) {
		file.Close()
		errno = ENOENT
	}
	if errno != OK {
		return nil, fmt.Errorf("%q was open and cannot be opened again (%w): put it back, and resume with the folder or lazy file that held it", path, errno.Err())
	}
	return file, nil
}
