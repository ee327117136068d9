package translate

import (
	"encoding/binary"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

func (b *builder) pick(x, y value.Value, lanes []constant.Constant) value.Value {
	return b.NewShuffleVector(x, y, constant.NewVector(types.NewVector(uint64(len(lanes)), types.I32), lanes...))
}

// shuffle takes count lanes of x followed by y, from first on and a stride apart.
func (b *builder) shuffle(x, y value.Value, first, stride, count int) value.Value {
	lanes := make([]constant.Constant, count)
	for i := range lanes {
		lanes[i] = i32(int64(first + i*stride))
	}
	return b.pick(x, y, lanes)
}

func (b *builder) splat(t types.Type, lane value.Value) value.Value {
	return b.shuffle(b.NewInsertElement(zero(t), lane, i32(0)), zero(t), 0, 0, lanesOf(t))
}

// half returns the lanes that an operation takes.
func (b *builder) half(o *operation, v value.Value) value.Value {
	switch count := lanesOf(v.Type()) / 2; {
	case o.has("low"):
		return b.shuffle(v, v, 0, 1, count)
	case o.has("high"):
		return b.shuffle(v, v, count, 1, count)
	}
	return v
}

// rearrange translates the operations that only move lanes.
func (f *function) rearrange(o *operation, args []value.Value) value.Value {
	lane := func(v value.Value) value.Value {
		if isFloat(o.t) {
			return v
		}
		return f.resize(v, laneOf(o.t))
	}
	switch index := i32(int64(f.w.Index2)); o.verb {
	case "splat":
		return f.splat(o.t, lane(args[0]))
	case "extract":
		return f.extend(f.NewExtractElement(args[0], index), typeOf(f.w.Op.Info().Results[0]), o.signed)
	case "replace":
		return f.NewInsertElement(args[0], lane(args[1]), index)
	case "shuffle":
		var lanes []constant.Constant
		for _, from := range binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, f.w.Lo), f.w.Hi) {
			lanes = append(lanes, i32(int64(from)))
		}
		return f.pick(args[0], args[1], lanes)
	case "swizzle":
		if f.ARM64 {
			return f.math("aarch64.neon.tbl1", args...)
		}
		// An index of 16 or more gets its top bit, for which the instruction gives zero.
		return f.intrinsic("x86.ssse3.pshuf.b.128", o.t, nil, args[0], f.math("uadd.sat", args[1], everywhere(o.t, 0x70)))
	}
	return nil
}

// vectorArithmetic translates the operations that have no scalar form.
func (f *function) vectorArithmetic(o *operation, args []value.Value) value.Value {
	a, b := args[0], args[len(args)-1]
	widen := func(v value.Value) value.Value { return f.extend(v, integers(v.Type(), 2), o.signed) }
	not := func(v value.Value) value.Value { return f.NewXor(v, everywhere(o.t, -1)) }
	laneBits := func(test enum.IPred) value.Value {
		return f.NewBitCast(f.NewICmp(test, a, zero(o.t)), types.NewInt(uint64(lanesOf(o.t))))
	}
	switch o.verb {
	case "not":
		return not(a)
	case "andnot":
		return f.NewAnd(a, not(b))
	case "bitselect":
		return f.NewOr(f.NewAnd(a, args[2]), f.NewAnd(args[1], not(args[2])))
	case "any":
		return f.NewICmp(enum.IPredNE, f.NewBitCast(a, types.I128), zero(types.I128))
	case "all":
		zeros := laneBits(enum.IPredEQ)
		return f.NewICmp(enum.IPredEQ, zeros, zero(zeros.Type()))
	case "bitmask":
		return f.NewZExt(laneBits(enum.IPredSLT), types.I32)
	case "narrow":
		return f.saturate(f.shuffle(a, b, 0, 1, lanesOf(o.t)), o.t, o.signed)
	case "avgr":
		sum := f.NewAdd(widen(a), widen(b))
		one := everywhere(sum.Type(), 1)
		return f.NewTrunc(f.NewLShr(f.NewAdd(sum, one), one), o.t)
	case "extmul":
		return f.NewMul(widen(f.half(o, a)), widen(f.half(o, b)))
	case "extadd":
		return f.addPairs(widen(a))
	case "dot":
		return f.addPairs(f.NewMul(widen(a), widen(b)))
	}
	product := f.NewMul(widen(a), widen(b)) // of q15mulr_sat_s
	rounded := f.NewAShr(f.NewAdd(product, everywhere(product.Type(), 1<<14)), everywhere(product.Type(), 15))
	return f.saturate(rounded, o.t, true)
}

func (f *function) addPairs(v value.Value) value.Value {
	count := lanesOf(v.Type()) / 2
	return f.NewAdd(f.shuffle(v, v, 0, 2, count), f.shuffle(v, v, 1, 2, count))
}

// saturate narrows signed lanes to signed or unsigned ones.
func (f *function) saturate(v value.Value, to types.Type, signed bool) value.Value {
	least, most := int64(0), int64(1)<<bitsOf(laneOf(to))-1
	if signed {
		least, most = -(most+1)/2, most/2
	}
	return f.NewTrunc(f.math("smin", f.math("smax", v, everywhere(v.Type(), least)), everywhere(v.Type(), most)), to)
}
