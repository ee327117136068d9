package memory

import (
	"encoding/binary"
	"os"
	"slices"
	"unsafe"
)

// Bits of an entry in /proc/self/pagemap.
const (
	pageExclusive = 1 << 56
	pageOfFile    = 1 << 61
	pagePresent   = 1 << 63
)

// Resident returns the bytes of RAM that this memory alone holds, or its size if the system does not tell.
//
// mincore would also count the pages of a fork's template, and the zero page wherever it has been read.
func (m *Memory) Resident() int {
	pagemap, err := os.Open("/proc/self/pagemap")
	if err != nil {
		return m.size
	}
	defer pagemap.Close() //nolint:errcheck // it was only read
	const entrySize, entriesAtOnce = 8, 8192
	pageSize, resident := os.Getpagesize(), 0
	buffer := make([]byte, entrySize*min(m.size/pageSize, entriesAtOnce))
	for part := range slices.Chunk(m.Bytes(), entriesAtOnce*pageSize) {
		firstPage := int64(uintptr(unsafe.Pointer(&part[0]))) / int64(pageSize)
		entries := buffer[:entrySize*(len(part)/pageSize)]
		if _, err := pagemap.ReadAt(entries, entrySize*firstPage); err != nil {
			return m.size
		}
		for entry := range slices.Chunk(entries, entrySize) {
			if binary.NativeEndian.Uint64(entry)&(pagePresent|pageOfFile|pageExclusive) == pagePresent|pageExclusive {
				resident += pageSize
			}
		}
	}
	return resident
}
