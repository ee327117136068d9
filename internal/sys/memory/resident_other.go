//go:build !linux

package memory

// Resident returns the memory's size, which is the most RAM that it can hold.
func (m *Memory) Resident() int { return m.size }
