package wasm

import (
	"cmp"
	"slices"
)

// UsesProposals reports whether a validated module has exceptions, tail calls, atomics or a shared memory.
func (m *Module) UsesProposals() bool {
	return m.NamesExnRef || len(m.Tags) > 0 || m.SharesMemory() || m.Has(Lowered)
}

// Has reports whether a validated module has an instruction with one of the flags.
func (m *Module) Has(flags Flags) bool {
	return slices.ContainsFunc(m.Funcs, func(f Func) bool { return f.Facts.Kinds&flags != 0 })
}

// SharesMemory reports whether the module's memory is shared.
func (m *Module) SharesMemory() bool { return len(m.Memories) > 0 && m.Memories[0].Shared }

// Lowering says how a lowered module stands to its original. Whatever the original had keeps its index, unless
// imports are added for atomic waits. A site is an offset in the code between the two passes: after that of atomics.
type Lowering struct {
	// FirstAdded is the index of the first function that the original lacks.
	FirstAdded uint32
	// Registers are the added globals that belong to the running call. Between calls they may all be zero.
	Registers []uint32

	// Thrown is the global that holds, while an exception is under way, its tag's index plus one, or LongJump.
	// Site holds the site of a throw.
	Thrown, Site uint32
	// Throws holds the sites of the instructions that throw.
	Throws []uint32
	// Uncaught ends the program as its runtime wants, after an exception has left the outermost frame. If
	// HasUncaught is not set, it only traps.
	Uncaught    uint32
	HasUncaught bool

	// Unused holds the imported functions that nothing calls any more.
	Unused []uint32
	// ToSites leads from the original's offsets to sites, and FromSites from those to the lowered offsets.
	ToSites, FromSites Anchors
}

// LongJump is the value of Lowering.Thrown during a longjmp.
const LongJump = -1

// Anchors is in order, and has each place from which the distance between the two offsets changes.
type Anchors []Anchor

// Anchor is an offset in the code section before a pass, and after it.
type Anchor struct{ Original, Lowered uint32 }

// IsAdded reports whether function fn came from lowering.
func (m *Module) IsAdded(fn uint32) bool { return m.Lowering != nil && fn >= m.Lowering.FirstAdded }

// LoweredOffset returns where an offset of the original module's code, as its DWARF has them, now lies.
func (m *Module) LoweredOffset(original uint64) uint64 {
	if m.Lowering == nil {
		return original
	}
	return m.Lowering.FromSites.Move(m.Lowering.ToSites.Move(original))
}

// Move returns where an offset lies after the pass.
func (anchors Anchors) Move(original uint64) uint64 {
	next, _ := slices.BinarySearchFunc(anchors, original+1, func(a Anchor, offset uint64) int { return cmp.Compare(uint64(a.Original), offset) })
	offset := original
	if next > 0 {
		offset += uint64(anchors[next-1].Lowered) - uint64(anchors[next-1].Original)
	}
	if next < len(anchors) { // the code may have shrunk
		offset = min(offset, uint64(anchors[next].Lowered))
	}
	return offset
}

// FuncAt returns the defined function that holds an offset in the code section.
func (m *Module) FuncAt(offset uint64) (fn uint32, found bool) {
	next, _ := slices.BinarySearchFunc(m.Funcs, offset+1, func(f Func, offset uint64) int { return cmp.Compare(uint64(f.Offset), offset) })
	if next == 0 {
		return 0, false
	}
	f := &m.Funcs[next-1]
	return uint32(next - 1), offset < uint64(f.Offset)+uint64(len(f.Code))
}
