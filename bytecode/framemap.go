package bytecode

import (
	"cmp"
	"slices"
	"sync"

	"github.com/emterp/emterp/internal/wasm"
)

// Point is a safepoint: a place where a frame is in the source module's terms.
type Point struct {
	PC uint32 // where the bytecode goes on
	// Offset is the instruction that runs next or, if Calling, the call that is under way.
	Offset  uint32
	Calling bool
}

type origin struct{ pc, offset uint32 }

// Map relates one lowering of a function to its source. It is safe for concurrent use.
type Map struct {
	m        *wasm.Module
	fn       uint32
	points   []Point // ascending in both PC and Offset
	origins  []origin
	accesses []access
	operands sync.Map // Point to []wasm.ValType
}

// CompileWithMap is Compile for a caller that also wants the map. Maps are not stored, since few
// runs need one and compiling is deterministic.
func CompileWithMap(m *wasm.Module, fn uint32, options Options) (*Func, *Map) {
	c := compiler{frames: &Map{m: m, fn: fn}}
	return c.function(m, fn, options), c.frames
}

func (c *compiler) point(offset uint32, calling bool) {
	if c.frames != nil {
		c.frames.points = append(c.frames.points, Point{uint32(len(c.code)), offset, calling})
	}
}

func (fm *Map) find(key uint32, calling bool, field func(Point) uint32) (Point, bool) {
	i, _ := slices.BinarySearchFunc(fm.points, key, func(p Point, key uint32) int { return cmp.Compare(field(p), key) })
	for ; i < len(fm.points) && field(fm.points[i]) == key; i++ {
		if fm.points[i].Calling == calling {
			return fm.points[i], true
		}
	}
	return Point{}, false
}

// AtPC returns the safepoint at a position in the bytecode.
func (fm *Map) AtPC(pc uint32, calling bool) (Point, bool) {
	return fm.find(pc, calling, func(p Point) uint32 { return p.PC })
}

// AtOffset returns the safepoint at a position in the source.
func (fm *Map) AtOffset(offset uint32, calling bool) (Point, bool) {
	return fm.find(offset, calling, func(p Point) uint32 { return p.Offset })
}

// Origin returns the offset of the source instruction that the bytecode at pc came from.
func (fm *Map) Origin(pc uint32) uint32 {
	i, _ := slices.BinarySearchFunc(fm.origins, pc+1, func(o origin, pc uint32) int { return cmp.Compare(o.pc, pc) })
	return fm.origins[max(i-1, 0)].offset
}

// access is an instruction that touches memory, with the fuel that is yet to be charged before it.
type access struct {
	offset    uint32
	uncharged int32
}

func (c *compiler) noteUncharged() {
	if op := c.w.Op; c.frames != nil && (op.Info().Size > 0 || op.IsBulk()) {
		c.frames.accesses = append(c.frames.accesses, access{c.w.Offset, c.fuel})
	}
}

// Uncharged returns the fuel that has been used but not charged when the memory access at offset begins.
func (fm *Map) Uncharged(offset uint32) int32 {
	if i, ok := slices.BinarySearchFunc(fm.accesses, offset, func(a access, offset uint32) int { return cmp.Compare(a.offset, offset) }); ok {
		return fm.accesses[i].uncharged
	}
	return 0
}

// Operands returns the types of the operands that a frame holds at p.
func (fm *Map) Operands(p Point) []wasm.ValType {
	if types, known := fm.operands.Load(p); known {
		return types.([]wasm.ValType)
	}
	w := fm.m.Walk(fm.fn)
	for w.Next() && w.Offset < p.Offset {
	}
	types := w.Stack
	if p.Calling {
		types = w.Beneath()
	}
	fm.operands.Store(p, types)
	return types
}
