package memory

import (
	"errors"
	"fmt"
	"unsafe"
)

const (
	// ContextSize is the room beneath a guarded memory, where machine code keeps its globals.
	ContextSize = 32 << 20
	// reach is how far an access can go: an address, an offset, a null guard and its own size.
	reach int64 = 8<<30 + 1<<20
	// guardedMappings adds the context and the guard to those of a fork.
	guardedMappings = plainMappings + 2
)

// NewGuarded is New for code that does not check its accesses. Whatever they can reach past the memory's size faults.
func NewGuarded(limit int) (*Memory, error) {
	size := ContextSize + reach
	if err := Admit(int(size), guardedMappings); err != nil {
		return nil, err
	}
	all, err := reserveForbidden(int(size))
	if err != nil {
		Dismiss(int(size), guardedMappings)
		return nil, fmt.Errorf("reserving %d GiB of address space for guest memory and its guard pages: %w", size>>30, err)
	}
	m := &Memory{reserved: all[ContextSize:][:limit], guarded: all}
	if err := allow(all[:ContextSize]); err != nil {
		return nil, errors.Join(err, m.Release())
	}
	return m, nil
}

func (m *Memory) open(part []byte) error {
	if m.guarded != nil {
		return allow(part)
	}
	return commit(part)
}

// GuardedStart returns the address of a guarded memory, which may be empty, and nil for any other.
func (m *Memory) GuardedStart() unsafe.Pointer {
	if m.guarded == nil {
		return nil
	}
	return unsafe.Pointer(&m.guarded[ContextSize])
}
