package pages

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"iter"
)

// Runs yields parts of a memory, in order and with their offsets.
type Runs = iter.Seq2[int, []byte]

// Template is a frozen copy of a memory, which other memories start from. On Linux they share its pages until they write.
type Template struct {
	shared
	// data is the copy. Only its used blocks may be read, since reading another would make it take memory.
	data []byte
	used []bool // by block
}

// Freeze copies what is in use of data.
func Freeze(data []byte) (*Template, error) {
	t, err := NewTemplate(len(data))
	if err != nil {
		return nil, err
	}
	for offset, run := range Used(data) {
		if err := t.Put(offset, run); err != nil {
			_ = t.Close() // nothing uses it
			return nil, err
		}
	}
	return t, nil
}

// NewTemplate returns a template of zeros, to be filled by Put before any other use.
func NewTemplate(size int) (t *Template, err error) {
	t = &Template{used: make([]bool, (size+BlockSize-1)/BlockSize)}
	t.data, err = t.allocate(size)
	return t, err
}

// Put fills in a part.
func (t *Template) Put(offset int, run []byte) error {
	for block := offset / BlockSize; block*BlockSize < offset+len(run); block++ {
		t.used[block] = true
	}
	return t.write(offset, run)
}

// Size is that of the memory.
func (t *Template) Size() int { return len(t.data) }

func (t *Template) block(offset int) []byte {
	if offset >= len(t.data) || !t.used[offset/BlockSize] {
		return zeros[:BlockSize]
	}
	return t.data[offset:min(offset+BlockSize, len(t.data))]
}

// Used yields the runs of blocks that hold anything but zeros.
func (t *Template) Used() Runs {
	return runsWhere(t.data, func(offset int, block []byte) bool {
		return t.used[offset/BlockSize] && !bytes.Equal(block, zeros[:len(block)])
	})
}

// Digest identifies the contents.
func (t *Template) Digest() (digest [sha256.Size]byte) {
	hash := sha256.New()
	for offset, run := range t.Used() {
		hash.Write(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(offset)), uint64(len(run))))
		hash.Write(run)
	}
	hash.Sum(digest[:0])
	return digest
}

// Changed yields the runs of blocks in which a memory differs from the template. If the memory
// came from CopyTo, which startedFrom says, the system may know which blocks need no comparing.
func (t *Template) Changed(data []byte, startedFrom bool) Runs {
	mayDiffer := func(int) bool { return true }
	if startedFrom {
		mayDiffer = writtenPages(data)
	}
	return runsWhere(data, func(offset int, block []byte) bool {
		return mayDiffer(offset) && !bytes.HasPrefix(t.block(offset), block)
	})
}
