package translate

import (
	"math"
	"strings"

	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// access translates a load or a store.
func (f *function) access() {
	o, info := &operations()[f.w.Op], f.w.Op.Info()
	args := f.popValues(len(info.Params))
	t := o.t
	if o.detail != "" { // it takes part of its type
		t = types.NewInt(8 * uint64(info.Size))
	}
	place, lanes := f.address(t, args[0]), types.NewVector(128/bitsOf(t), t)
	switch lane := i32(int64(f.w.Index2)); {
	case o.verb == "store" && o.has("lane"):
		f.store(f.NewExtractElement(f.cast(args[1], lanes), lane), place)
	case o.verb == "store" && o.detail != "":
		f.store(f.NewTrunc(args[1], t), place)
	case o.verb == "store":
		f.store(args[1], place)
	case o.has("lane"):
		f.push(f.cast(f.NewInsertElement(f.cast(args[1], lanes), f.load(t, place), lane), vector))
	case o.has("zero"):
		f.push(f.cast(f.NewInsertElement(zero(lanes), f.load(t, place), i32(0)), vector))
	case o.has("splat"):
		f.push(f.cast(f.splat(lanes, f.load(t, place)), vector))
	case strings.Contains(o.detail, "x"):
		narrow := namedType("i" + o.detail)
		f.push(f.cast(f.extend(f.cast(f.load(t, place), narrow), integers(narrow, 2), o.signed), vector))
	default:
		f.push(f.extend(f.load(t, place), o.t, o.signed))
	}
}

// address returns the place of the current access. The rewritten module's addresses count from the null guard's end.
func (f *function) address(t types.Type, base value.Value) value.Value {
	offset := int64(f.w.Lo) + int64(f.m.Source.NullGuard)
	if known, isConstant := constantOf(base); isConstant {
		return f.pointer(t, nil, known&math.MaxUint32+offset)
	}
	return f.pointer(t, f.NewZExt(base, types.I64), offset)
}
