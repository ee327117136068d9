package wasm

import (
	"cmp"
	"slices"
)

// UsesProposals reports whether a validated module has exceptions or tail calls.
func (m *Module) UsesProposals() bool {
	return m.NamesExnRef || len(m.Tags) > 0 || slices.ContainsFunc(m.Funcs, func(f Func) bool { return f.Facts.Kinds&Lowered != 0 })
}

// Lowering says how a lowered module stands to its original. Whatever the original had keeps its index.
type Lowering struct {
	// FirstAdded is the index of the first function that the original lacks.
	FirstAdded uint32
	// Registers are the added globals that belong to the running call. Between calls they may all be zero.
	Registers []uint32

	// Thrown is the global that holds, while an exception is under way, its tag's index plus one, or LongJump.
	// Site holds the original offset of a throw.
	Thrown, Site uint32
	// Throws holds the original offsets of the instructions that throw.
	Throws []uint32
	// Uncaught ends the program as its runtime wants, after an exception has left the outermost frame. If
	// HasUncaught is not set, it only traps.
	Uncaught    uint32
	HasUncaught bool

	// Unused holds the imported functions that nothing calls any more.
	Unused []uint32
	// Anchors is in order, and has each place from which the distance between the two offsets changes.
	Anchors []Anchor
}

// LongJump is the value of Lowering.Thrown during a longjmp.
const LongJump = -1

// Anchor is an offset in the original's code section, and in the lowered one.
type Anchor struct{ Original, Lowered uint32 }

// IsAdded reports whether function fn came from lowering.
func (m *Module) IsAdded(fn uint32) bool { return m.Lowering != nil && fn >= m.Lowering.FirstAdded }

// LoweredOffset returns where an offset of the original module's code, as its DWARF has them, now lies.
func (m *Module) LoweredOffset(original uint64) uint64 {
	if m.Lowering == nil {
		return original
	}
	anchors := m.Lowering.Anchors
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
