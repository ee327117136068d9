package vfs

// scratchName is the directory in the root that every file system starts with.
const scratchName = "tmp"

// scratchOverHost returns /tmp if it is in memory, in a root that is a writable host folder.
func (f *FS) scratchOverHost() *node {
	n := f.root.children[scratchName]
	if n == nil || n.kind != Directory || n.mount != nil || f.root.mount == nil || f.root.mount.readOnly {
		return nil
	}
	return n
}

// IsScratch reports whether a name in the root holds only what the guest cannot expect to last.
// Where the root is a host folder, /tmp looks like a part of it, and so does not count.
func (f *FS) IsScratch(name string) bool {
	if name != scratchName {
		return false
	}
	n := f.scratchOverHost()
	return n == nil || len(n.children) == 0
}

// YieldScratch comes before the guest makes a directory, so that it can make /tmp in a host folder. It takes
// away the one in memory, if the path leads to that and it is not in use.
func (dir *File) YieldScratch(name string) {
	n := dir.fs.scratchOverHost()
	if n == nil || n.pinned || n.opens > 0 || len(n.children)+len(n.layers) > 0 {
		return
	}
	t, errno := dir.resolve(name, never)
	if errno == OK && t.node == n && t.name == scratchName {
		dir.fs.detach(dir.fs.root, scratchName)
	}
}

// RecheckScratch puts /tmp back in memory if the host's tmp, which showed through it, has been taken back.
func (f *FS) RecheckScratch() {
	n := f.root.children[scratchName]
	if n == nil || n.mount == nil || n.rel != scratchName {
		return
	}
	if _, err := n.mount.lstat(n.rel); err != nil {
		n.mount, n.rel, n.pinned = nil, "", false
	}
}
