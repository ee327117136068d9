package lower

import (
	"math/bits"
	"strings"

	"github.com/llir/llvm/ir/types"

	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/wasm"
)

// Limits on types.
const (
	maxBits      = 4096 // of an integer
	maxParts     = 4096 // wasm values that one IR value takes
	maxTypeDepth = 500
	maxTypeSize  = 1<<32 - 1
)

// part is one of the wasm values that hold an IR value, and where it lies when that is in memory.
type part struct {
	kind   wasm.ValType
	bits   int
	offset int64
}

func (p part) bytes() int { return (p.bits + 7) / 8 }

// layout is a type's place in memory.
type layout struct {
	size, align uint64
	offsets     []uint64 // of a struct's fields
	count       uint64   // of its parts, or more than maxParts
	parts       []part   // filled when first needed
}

// layouts answers questions about the types of one module.
type layouts struct {
	wideAlign uint64  // of integers above 64 bits, which LLVM 20 raised
	quad      *layout // of fp128, which Emscripten's target aligns less
	known     map[types.Type]*layout
	integers  map[int]*layout
	depth     int
}

var (
	pointerLayout = &layout{size: 4, align: 4, count: 1, parts: []part{{wasm.I32, 32, 0}}}
	floatLayout   = &layout{size: 4, align: 4, count: 1, parts: []part{{wasm.F32, 32, 0}}}
	doubleLayout  = &layout{size: 8, align: 8, count: 1, parts: []part{{wasm.F64, 64, 0}}}
	voidLayout    = &layout{align: 1}
)

func newLayouts(dataLayout string) layouts {
	quadAlign := pick[uint64](strings.Contains(dataLayout, "f128:64"), 8, 16)
	return layouts{
		wideAlign: pick[uint64](strings.Contains(dataLayout, "i128:128"), 16, 8),
		quad:      &layout{size: 16, align: quadAlign, count: 2, parts: []part{{wasm.I64, 64, 0}, {wasm.I64, 64, 8}}},
		known:     map[types.Type]*layout{},
		integers:  map[int]*layout{},
	}
}

func ceilPowerOfTwo(n uint64) uint64 { return 1 << bits.Len64(max(n, 1)-1) }

func (ls *layouts) integer(width int) *layout {
	l := ls.integers[width]
	if l != nil {
		return l
	}
	if width < 1 || width > maxBits {
		failf("integers have from 1 to %d bits", maxBits)
	}
	size := uint64(width+7) / 8
	l = &layout{align: min(ceilPowerOfTwo(size), ls.wideAlign)}
	for low := 0; low < width; low += 64 {
		l.parts = append(l.parts, part{wasm.I64, min(width-low, 64), int64(low / 8)})
	}
	if width <= 32 {
		l.parts[0].kind = wasm.I32
	}
	l.size, l.count = object.AlignUp(size, l.align), uint64(len(l.parts))
	ls.integers[width] = l
	return l
}

func (ls *layouts) layout(t types.Type) *layout {
	switch t := t.(type) {
	case *types.PointerType:
		if t.AddrSpace != 0 {
			failf("address spaces are not supported")
		}
		return pointerLayout
	case *types.IntType:
		return ls.integer(int(min(t.BitSize, maxBits+1)))
	case *types.VoidType:
		return voidLayout
	case *types.FloatType:
		switch t.Kind {
		case types.FloatKindFloat:
			return floatLayout
		case types.FloatKindDouble:
			return doubleLayout
		case types.FloatKindFP128:
			return ls.quad
		}
	}
	l := ls.known[t]
	if l == nil {
		if ls.depth++; ls.depth > maxTypeDepth {
			failf("a type contains itself, or is nested more than %d deep", maxTypeDepth)
		}
		l = ls.aggregate(t)
		if l.size > maxTypeSize {
			failf("a type is larger than memory")
		}
		ls.depth--
		ls.known[t] = l
	}
	return l
}

func (ls *layouts) aggregate(t types.Type) *layout {
	repeat := func(element types.Type, n uint64) *layout {
		ls.checkStorable(element)
		e := ls.layout(element)
		n = min(n, maxTypeSize+1)
		return &layout{size: e.size * n, align: e.align, count: min(e.count*n, maxParts+1)}
	}
	switch t := t.(type) {
	case *types.ArrayType:
		return repeat(t.ElemType, t.Len)
	case *types.VectorType:
		l := repeat(t.ElemType, t.Len)
		l.size = ceilPowerOfTwo(l.size)
		l.align = l.size
		return l
	case *types.StructType:
		if t.Opaque {
			failf("the size of the opaque type %%%s is needed", t.Name())
		}
		l := &layout{align: 1}
		for _, field := range t.Fields {
			ls.checkStorable(field)
			f := ls.layout(field)
			if !t.Packed {
				l.size, l.align = object.AlignUp(l.size, f.align), max(l.align, f.align)
			}
			l.offsets = append(l.offsets, l.size)
			l.size, l.count = l.size+f.size, min(l.count+f.count, maxParts+1)
		}
		l.size = object.AlignUp(l.size, l.align)
		return l
	}
	failf("values of type %s are not supported", t)
	return nil
}

// member returns the type and the offset of member i of an aggregate or a vector.
func (ls *layouts) member(t types.Type, i int64) (types.Type, int64) {
	var element types.Type
	switch s := t.(type) {
	case *types.StructType:
		if i < 0 || i >= int64(len(s.Fields)) {
			failf("%s has no field %d", t, i)
		}
		return s.Fields[i], int64(ls.layout(t).offsets[i])
	case *types.ArrayType:
		element = s.ElemType
	case *types.VectorType:
		element = s.ElemType
	default:
		failf("%s has no members", t)
	}
	return element, i * int64(ls.layout(element).size)
}

func members(t types.Type) int64 {
	switch t := t.(type) {
	case *types.StructType:
		return int64(len(t.Fields))
	case *types.ArrayType:
		return int64(t.Len)
	case *types.VectorType:
		return int64(t.Len)
	}
	return 0
}

// parts flattens a type into wasm values, as the C ABI does for arguments.
func (ls *layouts) parts(t types.Type) []part {
	l := ls.layout(t)
	if l.count > maxParts {
		failf("a value is limited to %d numbers: copy larger ones with llvm.memcpy", maxParts)
	}
	for i := int64(0); uint64(len(l.parts)) < l.count; i++ {
		member, offset := ls.member(t, i)
		for _, p := range ls.parts(member) {
			p.offset += offset
			l.parts = append(l.parts, p)
		}
	}
	return l.parts
}

// checkStorable refuses a vector whose lanes LLVM packs more tightly than we do.
func (ls *layouts) checkStorable(t types.Type) {
	if v, ok := t.(*types.VectorType); ok && uint64(scalarOf(v.ElemType).bits) != 8*ls.layout(v.ElemType).size {
		failf("%s in memory or in an aggregate is not supported", t)
	}
}

// storedParts is parts, for a value that is loaded or stored.
func (ls *layouts) storedParts(t types.Type) []part {
	ls.checkStorable(t)
	return ls.parts(t)
}

// scalar is the type of a number. Pointers are 32-bit integers.
type scalar struct {
	bits  int
	float bool
}

// scalarOf returns the type of t's lanes, of which a number has one.
func scalarOf(t types.Type) scalar {
	switch t := t.(type) {
	case *types.IntType:
		return scalar{bits: int(t.BitSize)}
	case *types.PointerType:
		return scalar{bits: 32}
	case *types.FloatType:
		switch t.Kind {
		case types.FloatKindFloat:
			return scalar{32, true}
		case types.FloatKindDouble:
			return scalar{64, true}
		case types.FloatKindFP128:
			return scalar{128, true}
		}
	case *types.VectorType:
		return scalarOf(t.ElemType)
	}
	failf("an operand has type %s, where a number belongs", t)
	return scalar{}
}

func (ls *layouts) scalarLayout(s scalar) *layout {
	switch {
	case !s.float:
		return ls.integer(s.bits)
	case s.bits == 32:
		return floatLayout
	case s.bits == 64:
		return doubleLayout
	}
	return ls.quad
}

// signature applies the C ABI: a result of several parts goes through a pointer that comes first,
// and variable arguments through one that comes last.
func (ls *layouts) signature(t *types.FuncType) *wasm.FuncType {
	s := resultSignature(ls.parts(t.RetType))
	for _, param := range t.Params {
		for _, p := range ls.parts(param) {
			s.Params = append(s.Params, p.kind)
		}
	}
	if t.Variadic {
		s.Params = append(s.Params, wasm.I32)
	}
	checkParams(s)
	return s
}

func checkParams(s *wasm.FuncType) {
	if len(s.Params) > wasm.MaxSignature {
		failf("a function is limited to %d parameters", wasm.MaxSignature)
	}
}

func resultSignature(result []part) *wasm.FuncType {
	switch len(result) {
	case 0:
		return &wasm.FuncType{}
	case 1:
		return &wasm.FuncType{Results: []wasm.ValType{result[0].kind}}
	}
	return &wasm.FuncType{Params: []wasm.ValType{wasm.I32}}
}
