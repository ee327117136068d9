package vm

import (
	"bytes"
	"unsafe"

	"github.com/emterp/emterp/bytecode"
)

// The flags of a byte of Store.Shadow that the machine looks at. The other bits are its owner's.
const (
	FlagReads  = 1
	FlagWrites = 2
)

// Access is a read or write of memory.
type Access struct {
	Address, Size uint32
	Write         bool
}

// Flags reports whether an access that lies inside the memory touches a byte that is flagged for it.
func (s *Store) Flags(a Access) bool {
	flag := byte(FlagReads)
	if a.Write {
		flag = FlagWrites
	}
	if !within(s.Memory, a.Address, a.Size) {
		return false
	}
	shadow := bytes.TrimLeft(s.Shadow[a.Address:a.Address+a.Size], "\x00")
	for _, flags := range shadow {
		if flags&flag != 0 {
			return true
		}
	}
	return false
}

// bulkFlagged is the watched loop's test, for the slow op that the top frame is at. Its write is
// reported after its read.
func (m *Machine) bulkFlagged() bool {
	top := &m.records[m.depth]
	op := bytecode.Op(*(*uint32)(top.pointer()))
	if op != bytecode.OpMemoryCopy && op != bytecode.OpMemoryFill && op != bytecode.OpMemoryInit {
		return false
	}
	words, slots := unsafe.Slice((*uint32)(top.pointer()), 4), m.frameSlots()
	to, from, n := uint32(slots[words[1]/8]), uint32(slots[words[2]/8]), uint32(slots[words[3]/8])
	read, write := Access{from, n, false}, Access{to, n, true}
	again := m.allowed == top.pc
	switch m.allowed = top.pc; {
	case !again && op == bytecode.OpMemoryCopy && m.store.Flags(read):
		m.Access = read
	case (!again || !m.Access.Write) && m.store.Flags(write):
		m.Access = write
	default:
		m.allowed = 0
		return false
	}
	return true
}
