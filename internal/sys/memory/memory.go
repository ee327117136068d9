// Package memory holds guest memories outside Go's heap. Each reserves its largest size, so it never
// moves, and the system supplies pages only when the guest touches them.
package memory

import (
	"bytes"
	"fmt"
	"slices"
)

// Memory is one linear memory.
type Memory struct {
	reserved []byte
	size     int
	guarded  []byte // the whole reservation, if it has guard pages
}

// plainMappings is what a fork takes: the pages that it shares, and the rest.
const plainMappings = 2

// New reserves address space for limit bytes. The memory starts empty.
func New(limit int) (*Memory, error) {
	if limit == 0 {
		return &Memory{reserved: []byte{}}, nil
	}
	if err := Admit(limit, plainMappings); err != nil {
		return nil, err
	}
	reserved, err := reserve(limit)
	if err != nil {
		Dismiss(limit, plainMappings)
		return nil, fmt.Errorf("reserving %d MiB of address space for guest memory (a lower memory limit needs less): %w", limit>>20, err)
	}
	return &Memory{reserved: reserved}, nil
}

// Bytes returns the memory in place. The slice is valid until Release.
func (m *Memory) Bytes() []byte { return m.reserved[:m.size:m.size] }

// Grow extends the memory to size bytes, or reports that it cannot.
func (m *Memory) Grow(size int) bool {
	if size > len(m.reserved) || size > m.size && m.open(m.reserved[m.size:size]) != nil {
		return false
	}
	m.size = max(m.size, size)
	return true
}

// Shrink cuts the memory down to size bytes, if it is larger. What it grows by later is zero again.
func (m *Memory) Shrink(size int) {
	if size < m.size {
		for block := range slices.Chunk(m.reserved[size:m.size], BlockSize) {
			if !bytes.Equal(block, zeroBlock[:len(block)]) { // an untouched block stays so
				clear(block)
			}
		}
		if m.guarded != nil {
			_ = forbid(m.reserved[size:m.size]) // this only joins mappings
		}
		m.size = size
	}
}

// Limit is the size that the memory can grow to.
func (m *Memory) Limit() int { return len(m.reserved) }

// Release returns the memory to the system. Releasing it again does nothing.
func (m *Memory) Release() error {
	reserved, mappings := m.reserved, plainMappings
	if m.guarded != nil {
		reserved, mappings = m.guarded, guardedMappings
	}
	*m = Memory{}
	if len(reserved) == 0 {
		return nil
	}
	Dismiss(len(reserved), mappings)
	return release(reserved)
}

// BlockSize is the unit in which the system supplies memory.
const BlockSize = 4096

var zeroBlock [BlockSize]byte
