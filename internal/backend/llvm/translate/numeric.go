package translate

import (
	"math"
	"strconv"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/wasm"
)

// compute translates an instruction that only turns operands into a result.
func (f *function) compute() {
	o, params := &operations()[f.w.Op], f.w.Op.Info().Params
	if f.w.Op == wasm.OpI32Eqz {
		f.push(f.not(f.popCondition()))
		return
	}
	args := f.popValues(len(params))
	for i, t := range params {
		if _, isConstant := args[i].(constant.Constant); t == wasm.V128 {
			args[i] = f.cast(args[i], o.source)
			if isConstant && isFloat(o.source) { // as in float
				args[i] = f.opaque(args[i])
			}
		}
	}
	var result value.Value
	for _, kind := range []func(*operation, []value.Value) value.Value{f.compare, f.convert, f.rearrange, f.floatArithmetic, f.integerArithmetic} {
		if result = kind(o, args); result != nil {
			break
		}
	}
	if isVector(result.Type()) {
		result = f.cast(result, vector)
	}
	f.push(result)
}

var opposites = map[enum.IPred]enum.IPred{
	enum.IPredEQ: enum.IPredNE, enum.IPredNE: enum.IPredEQ, enum.IPredSLT: enum.IPredSGE, enum.IPredSGE: enum.IPredSLT,
	enum.IPredSGT: enum.IPredSLE, enum.IPredSLE: enum.IPredSGT, enum.IPredULT: enum.IPredUGE, enum.IPredUGE: enum.IPredULT,
	enum.IPredUGT: enum.IPredULE, enum.IPredULE: enum.IPredUGT,
}

func (f *function) not(condition value.Value) value.Value {
	if c, isComparison := condition.(*ir.InstICmp); isComparison {
		return f.NewICmp(opposites[c.Pred], c.X, c.Y)
	}
	return f.NewXor(condition, constant.True)
}

var comparisons = map[string]struct {
	signed, unsigned enum.IPred
	float            enum.FPred
}{
	"eq": {enum.IPredEQ, enum.IPredEQ, enum.FPredOEQ}, "ne": {enum.IPredNE, enum.IPredNE, enum.FPredUNE},
	"lt": {enum.IPredSLT, enum.IPredULT, enum.FPredOLT}, "gt": {enum.IPredSGT, enum.IPredUGT, enum.FPredOGT},
	"le": {enum.IPredSLE, enum.IPredULE, enum.FPredOLE}, "ge": {enum.IPredSGE, enum.IPredUGE, enum.FPredOGE},
}

// Like the other kinds of operation, compare returns nil for one that is not of its kind.
func (f *function) compare(o *operation, args []value.Value) value.Value {
	if o.verb == "eqz" {
		return f.NewICmp(enum.IPredEQ, args[0], zero(o.t))
	}
	var result value.Value
	switch c, isComparison := comparisons[o.verb]; {
	case !isComparison:
		return nil
	case isFloat(o.t):
		result = f.NewFCmp(c.float, args[0], args[1])
	case o.signed:
		result = f.NewICmp(c.signed, args[0], args[1])
	default:
		result = f.NewICmp(c.unsigned, args[0], args[1])
	}
	if isVector(o.t) {
		return f.NewSExt(result, integers(o.t, 1))
	}
	return result
}

func (f *function) convert(o *operation, args []value.Value) value.Value {
	v, to := args[0], o.t
	// Where the shapes differ, an operation takes half of the lanes or fills half.
	narrowed := func() {
		v = f.half(o, v)
		to = withLane(v.Type(), laneOf(o.t))
	}
	var result value.Value
	switch o.verb {
	case "wrap":
		return f.NewTrunc(v, to)
	case "reinterpret":
		return f.NewBitCast(v, to)
	case "extend":
		if bits, err := strconv.ParseUint(o.detail, 10, 8); err == nil {
			v = f.NewTrunc(v, types.NewInt(bits))
		}
		return f.extend(f.half(o, v), to, o.signed)
	case "promote":
		narrowed()
		result = f.opaque(f.NewFPExt(v, to)) // or a demotion would cancel it, and leave a signalling NaN
	case "demote":
		narrowed()
		result = f.NewFPTrunc(v, to)
	case "convert":
		narrowed()
		if o.signed {
			return f.NewSIToFP(v, to)
		}
		return f.NewUIToFP(v, to)
	case "trunc":
		if isFloat(o.t) {
			return nil
		}
		narrowed()
		result = f.truncate(o, v, to)
	default:
		return nil
	}
	if o.has("zero") {
		return f.shuffle(result, zero(to), 0, 1, 4)
	}
	return result
}

func (f *function) truncate(o *operation, v value.Value, to types.Type) value.Value {
	if o.has("sat") {
		return f.intrinsic("fpto"+o.signedName("i.sat"), to, []types.Type{to, v.Type()}, v)
	}
	bits := int(bitsOf(to))
	low, high, lowest := -1.0, math.Ldexp(1, bits), enum.FPredOGT
	if o.signed {
		// One less than the least integer is a float only where the float has more bits.
		low, high = -high/2-1, high/2
		if bitsOf(v.Type()) <= bitsOf(to) {
			low, lowest = -high, enum.FPredOGE
		}
	}
	bound := func(x float64) value.Value {
		if v.Type() == types.Float {
			return constant.NewBitCast(i32(int64(int32(math.Float32bits(float32(x))))), types.Float)
		}
		return constant.NewBitCast(i64(int64(math.Float64bits(x))), types.Double)
	}
	fits := f.NewAnd(f.NewFCmp(lowest, v, bound(low)), f.NewFCmp(enum.FPredOLT, v, bound(high)))
	f.unless(f.not(fits), func() {
		f.trap(f.NewSelect(f.NewFCmp(enum.FPredUNO, v, v), i32(abi.InvalidConversion), i32(abi.IntegerOverflow)))
	})
	if o.signed {
		return f.NewFPToSI(v, to)
	}
	return f.NewFPToUI(v, to)
}

var floatIntrinsics = map[string]string{
	"abs": "fabs", "sqrt": "sqrt", "ceil": "ceil", "floor": "floor", "trunc": "trunc", "nearest": "nearbyint", "copysign": "copysign",
}

func (f *function) floatArithmetic(o *operation, args []value.Value) value.Value {
	if !isFloat(o.t) {
		return nil
	}
	a, b := args[0], args[len(args)-1]
	switch o.verb {
	case "add":
		return f.NewFAdd(a, b)
	case "sub":
		return f.NewFSub(a, b)
	case "mul":
		return f.NewFMul(a, b)
	case "div":
		return f.NewFDiv(a, b)
	case "neg":
		return f.NewFNeg(a)
	case "pmin":
		return f.NewSelect(f.NewFCmp(enum.FPredOLT, b, a), b, a)
	case "pmax":
		return f.NewSelect(f.NewFCmp(enum.FPredOLT, a, b), b, a)
	case "min", "max":
		return f.extreme(o, a, b)
	}
	return f.math(floatIntrinsics[o.verb], args...)
}

// extreme is a minimum or a maximum that tells the zeros apart, and is NaN if either operand is.
func (f *function) extreme(o *operation, a, b value.Value) value.Value {
	if f.ARM64 {
		return f.math(o.verb+"imum", a, b)
	}
	// Of equal operands each choice gives another, so the two together decide the sign of a zero.
	choose := func(order enum.FPred, x, y value.Value) value.Value {
		return f.cast(f.NewSelect(f.NewFCmp(order, x, y), x, y), integers(o.t, 1))
	}
	var merged value.Value
	if o.verb == "min" {
		merged = f.NewOr(choose(enum.FPredOLT, a, b), choose(enum.FPredOLT, b, a))
	} else {
		merged = f.NewAnd(choose(enum.FPredOGT, a, b), choose(enum.FPredOGT, b, a))
	}
	return f.NewSelect(f.NewFCmp(enum.FPredUNO, a, b), f.NewFAdd(a, b), f.cast(merged, o.t))
}

func (f *function) integerArithmetic(o *operation, args []value.Value) value.Value {
	a, b := args[0], args[len(args)-1]
	if o.has("sat") && (o.verb == "add" || o.verb == "sub") {
		return f.math(o.signedName(o.verb+".sat"), a, b)
	}
	switch o.verb {
	case "add":
		return f.NewAdd(a, b)
	case "sub":
		return f.NewSub(a, b)
	case "mul":
		return f.NewMul(a, b)
	case "and":
		return f.NewAnd(a, b)
	case "or":
		return f.NewOr(a, b)
	case "xor":
		return f.NewXor(a, b)
	case "neg":
		return f.NewSub(zero(o.t), a)
	case "div", "rem":
		return f.divide(o, a, b)
	case "shl", "shr":
		return f.shift(o, a, b)
	case "rotl":
		return f.math("fshl", a, a, b)
	case "rotr":
		return f.math("fshr", a, a, b)
	case "min", "max":
		return f.math(o.signedName(o.verb), a, b)
	case "popcnt":
		return f.math("ctpop", a)
	case "clz":
		return f.math("ctlz", a, constant.False) // false: defined for every operand
	case "ctz":
		return f.math("cttz", a, constant.False)
	case "abs":
		return f.math("abs", a, constant.False)
	}
	return f.vectorArithmetic(o, args)
}

func (f *function) shift(o *operation, a, count value.Value) value.Value {
	lane := laneOf(o.t)
	mask := int64(bitsOf(lane) - 1)
	if known, isConstant := constantOf(count); isConstant {
		count = everywhere(o.t, known&mask)
	} else {
		count = f.resize(f.NewAnd(count, everywhere(count.Type(), mask)), lane)
		if isVector(o.t) {
			count = f.splat(o.t, count)
		}
	}
	switch {
	case o.verb == "shl":
		return f.NewShl(a, count)
	case o.signed:
		return f.NewAShr(a, count)
	}
	return f.NewLShr(a, count)
}

func (f *function) divide(o *operation, a, b value.Value) value.Value {
	divisor, known := constantOf(b)
	if !known || divisor == 0 {
		f.trapIf(f.NewICmp(enum.IPredEQ, b, zero(o.t)), abi.DivideByZero)
	}
	if o.signed && (!known || divisor == -1) {
		isMinusOne := f.NewICmp(enum.IPredEQ, b, everywhere(o.t, -1))
		if o.verb == "rem" {
			b = f.NewSelect(isMinusOne, everywhere(o.t, 1), b)
		} else {
			isLeast := f.NewICmp(enum.IPredEQ, a, everywhere(o.t, -1<<(bitsOf(o.t)-1)))
			f.trapIf(f.NewAnd(isMinusOne, isLeast), abi.IntegerOverflow)
		}
	}
	switch {
	case o.verb == "div" && o.signed:
		return f.NewSDiv(a, b)
	case o.verb == "div":
		return f.NewUDiv(a, b)
	case o.signed:
		return f.NewSRem(a, b)
	}
	return f.NewURem(a, b)
}
