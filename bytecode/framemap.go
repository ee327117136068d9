package bytecode

import (
	"cmp"
	"slices"
	"sync"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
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

	operandsOnce sync.Once
	// The operands of all points form a tree, so that tall stacks share their lower parts.
	operands []operandNode
	tops     []int32 // by point: a node, or -1
}

// CompileWithMap is Compile for a caller that also wants the map. Maps are not stored, since few
// runs need one and compiling is deterministic.
func CompileWithMap(module wasmtype.Module, fn uint32, options Options) (*Func, *Map) {
	m := wasm.Of(module)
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

type operandNode struct {
	t       wasm.ValType
	beneath int32
}

// Operands returns the types of the operands that a frame holds at p, which is one of the map's points.
func (fm *Map) Operands(p Point) (types []wasmtype.ValType) {
	fm.operandsOnce.Do(fm.findOperands)
	i, _ := slices.BinarySearchFunc(fm.points, p.PC, func(p Point, pc uint32) int { return cmp.Compare(p.PC, pc) })
	for node := fm.tops[i+slices.Index(fm.points[i:], p)]; node >= 0; node = fm.operands[node].beneath {
		types = append(types, fm.operands[node].t)
	}
	slices.Reverse(types)
	return types
}

func (fm *Map) findOperands() {
	nodes := []int32{-1} // of the last point's operands, by height from one
	unchanged := 0
	for w := fm.m.Walk(fm.fn); len(fm.tops) < len(fm.points) && w.Next(); {
		unchanged = min(unchanged, max(len(w.Stack)-wasm.MaxSignature, 0))
		for _, p := range fm.points[len(fm.tops):] {
			if p.Offset > w.Offset {
				break
			}
			types := w.Stack
			if p.Calling {
				types = w.Beneath()
			}
			height := min(unchanged, len(types))
			for height < min(len(types), len(nodes)-1) && fm.operands[nodes[height+1]].t == types[height] {
				height++
			}
			for nodes = nodes[:height+1]; height < len(types); height++ {
				fm.operands = append(fm.operands, operandNode{types[height], nodes[height]})
				nodes = append(nodes, int32(len(fm.operands)-1))
			}
			fm.tops, unchanged = append(fm.tops, nodes[height]), height
		}
	}
}
