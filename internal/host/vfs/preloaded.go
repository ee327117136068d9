package vfs

import "github.com/emterp/emterp/internal/host/bundle"

// packedFile is the contents of a preloaded file that has not been written to.
type packedFile struct {
	bundle *bundle.Bundle
	bundle.Entry
}

// packed returns an entry's contents, or nil for a directory.
func (f *FS) packed(below layer, entry bundle.Entry) *packedFile {
	if entry.IsDir {
		return nil
	}
	return &packedFile{f.bundles[below.bundle], entry}
}

func (p *packedFile) readAt(into []byte, offset int64) (int, Errno) {
	n, err := p.bundle.ReadAt(&p.Entry, into, offset)
	return n, ErrnoOf(err)
}

// size is the length of a file in memory or in a bundle.
func (n *node) size() int64 {
	if n.packed != nil {
		return n.packed.Size
	}
	return n.data.size
}

// TakeDamage returns the damage to a bundle that the calls since the last one have met. Their results
// cannot be trusted then: a file may have seemed to be missing.
func (f *FS) TakeDamage() (damage error) {
	if f.damage != nil {
		damage, f.damage = f.damage, nil
	}
	return damage
}

func (f *FS) noteDamage(err error) { f.damage = err }
