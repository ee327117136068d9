package bundle

import (
	"crypto/sha256"
	"hash/crc32"
	"sync"

	"github.com/emterp/emterp/internal/sys/mapfile"
)

const (
	blockSize = 4096
	// cachedBlocks is how many checked blocks a bundle keeps for reads of less than a block.
	cachedBlocks = 64
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func blockCount(size uint64) uint64 { return (size + blockSize - 1) / blockSize }

// saltOf ties the sums to one bundle, so that the blocks of another, written over it, fail too.
func saltOf(digest Hash) uint32 { return crc32.Checksum(digest[:], castagnoli) }

// region is bytes with a sum for each block. Either may lie in a file that changes under it, so a
// block is copied first, and the copy is checked.
type region struct {
	data, sums []byte
	salt       uint32
	cache      *blockCache
}

type blockCache [cachedBlocks]struct {
	sync.Mutex
	region *region
	index  uint64
	data   [blockSize]byte
}

// read fills p from offset. The range must lie in the region.
func (r *region) read(p []byte, offset uint64) error {
	return mapfile.Guard(func() error {
		for len(p) > 0 {
			index, skip := offset/blockSize, offset%blockSize
			n := min(uint64(len(p)), blockSize-skip)
			if n == blockSize && !r.copyBlock(p, index) || n < blockSize && !r.copyPart(p[:n], index, skip) {
				return errMismatch
			}
			p, offset = p[n:], offset+n
		}
		return nil
	})
}

// copyBlock copies a block to the start of p, and reports whether it is sound.
func (r *region) copyBlock(p []byte, index uint64) bool {
	n := copy(p[:blockSize], r.data[index*blockSize:])
	return crc32.Checksum(p[:n], castagnoli)^r.salt == le.Uint32(r.sums[index*crc32.Size:])
}

// copyPart is copyBlock for a part of a block, by way of the cache.
func (r *region) copyPart(p []byte, index, skip uint64) bool {
	slot := &r.cache[index%cachedBlocks]
	slot.Lock()
	defer slot.Unlock()
	if slot.region != r || slot.index != index {
		slot.region = nil
		if !r.copyBlock(slot.data[:], index) {
			return false
		}
		slot.region, slot.index = r, index
	}
	copy(p, slot.data[skip:])
	return true
}

// hashedRegion makes the sums that version 1 lacks, from data that must have the given hash.
func hashedRegion(data []byte, want Hash, cache *blockCache) (*region, error) {
	var sums summer
	hash, buffer := sha256.New(), make([]byte, min(len(data), 1<<16))
	for rest := data; len(rest) > 0; {
		piece := buffer[:min(len(rest), len(buffer))]
		if err := mapfile.Copy(piece, rest); err != nil {
			return nil, err
		}
		_, _ = hash.Write(piece)
		_, _ = sums.Write(piece)
		rest = rest[len(piece):]
	}
	if Hash(hash.Sum(nil)) != want {
		return nil, errMismatch
	}
	return &region{data: data, sums: sums.encode(0), cache: cache}, nil
}

// summer takes the sum of each block that is written to it.
type summer struct {
	sums []uint32
	room int // left in the last block
}

func (s *summer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if s.room == 0 {
			s.sums, s.room = append(s.sums, 0), blockSize
		}
		n, last := min(len(rest), s.room), &s.sums[len(s.sums)-1]
		*last = crc32.Update(*last, castagnoli, rest[:n])
		rest, s.room = rest[n:], s.room-n
	}
	return len(p), nil
}

func (s *summer) encode(salt uint32) []byte {
	encoded := make([]byte, 0, len(s.sums)*crc32.Size)
	for _, sum := range s.sums {
		encoded = le.AppendUint32(encoded, sum^salt)
	}
	return encoded
}
