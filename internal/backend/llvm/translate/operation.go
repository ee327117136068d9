package translate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/wasm"
)

// operation is what an instruction's name says. So one translation serves every width and shape:
// i16x8.extmul_low_i8x16_s is of type <8 x i16>, has the verb extmul, and takes the low half of <16 x i8>, signed.
type operation struct {
	t, source types.Type // source is t unless the name has another
	verb      string
	// detail is what follows the verb without a gap, as in load8x8 and extend16.
	detail string
	words  []string
	signed bool
}

func (o *operation) has(word string) bool { return slices.Contains(o.words, word) }

var operations = sync.OnceValue(func() []operation {
	all := make([]operation, wasm.NumOpcodes)
	detail := regexp.MustCompile(`\d+(x\d+)?$`)
	for op := range all {
		prefix, name, found := strings.Cut(wasm.Opcode(op).String(), ".")
		if !found || namedType(prefix) == nil {
			continue
		}
		o := operation{t: namedType(prefix), words: strings.Split(name, "_")}
		o.verb = detail.ReplaceAllString(o.words[0], "")
		o.detail, o.signed, o.source = o.words[0][len(o.verb):], o.has("s"), o.t
		for _, word := range o.words[1:] {
			if t := namedType(word); t != nil {
				o.source = t
			}
		}
		all[op] = o
	}
	return all
})

// namedType returns the type of a name such as f32 or i8x16, or nil.
func namedType(name string) types.Type {
	if name == "v128" {
		return vector
	}
	width, count, isVector := strings.Cut(name[1:], "x")
	bits, err := strconv.ParseUint(width, 10, 8)
	if err != nil {
		return nil
	}
	var lane types.Type = types.NewInt(bits)
	if name[0] == 'f' {
		lane = map[uint64]types.Type{32: types.Float, 64: types.Double}[bits]
	}
	if lanes, _ := strconv.ParseUint(count, 10, 8); isVector {
		return types.NewVector(lanes, lane)
	}
	return lane
}

func laneOf(t types.Type) types.Type {
	if v, isVector := t.(*types.VectorType); isVector {
		return v.ElemType
	}
	return t
}

func lanesOf(t types.Type) int { return int(bitsOf(t) / bitsOf(laneOf(t))) }

func isVector(t types.Type) bool { return types.IsVector(t) }

func isFloat(t types.Type) bool { return types.IsFloat(laneOf(t)) }

// withLane returns a type of t's shape with other lanes.
func withLane(t, lane types.Type) types.Type {
	if isVector(t) {
		return types.NewVector(uint64(lanesOf(t)), lane)
	}
	return lane
}

// integers returns the integer type of t's shape whose lanes are so many times as wide.
func integers(t types.Type, widening uint64) types.Type {
	return withLane(t, types.NewInt(widening*bitsOf(laneOf(t))))
}

// everywhere returns an integer constant in every lane of t.
func everywhere(t types.Type, n int64) constant.Constant {
	lane := constant.NewInt(laneOf(t).(*types.IntType), n)
	if !isVector(t) {
		return lane
	}
	return constant.NewVector(t.(*types.VectorType), slices.Repeat([]constant.Constant{lane}, lanesOf(t))...)
}

func (b *builder) extend(v value.Value, to types.Type, signed bool) value.Value {
	switch {
	case v.Type().Equal(to):
		return v
	case signed:
		return b.NewSExt(v, to)
	}
	return b.NewZExt(v, to)
}

// resize cuts an integer down or widens it with zeros.
func (b *builder) resize(v value.Value, to types.Type) value.Value {
	if bitsOf(to) < bitsOf(v.Type()) {
		return b.NewTrunc(v, to)
	}
	return b.extend(v, to, false)
}

// signedName picks the signed or the unsigned one of two intrinsics, such as smin and umin.
func (o *operation) signedName(name string) string {
	if o.signed {
		return "s" + name
	}
	return "u" + name
}
