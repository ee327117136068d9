package lower

import (
	"math"

	"github.com/llir/llvm/ir/enum"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/wasm"
)

// quadHelpers are compiler-rt's functions for fp128. The comparisons return a number to compare with zero.
var quadHelpers = map[wasm.Opcode]struct {
	name string
	test wasm.Opcode
}{
	wasm.OpF32Add: {name: "__addtf3"}, wasm.OpF32Sub: {name: "__subtf3"},
	wasm.OpF32Mul: {name: "__multf3"}, wasm.OpF32Div: {name: "__divtf3"},
	wasm.OpF32Eq: {"__eqtf2", wasm.OpI32Eq},
	wasm.OpF32Lt: {"__lttf2", wasm.OpI32LtS}, wasm.OpF32Le: {"__letf2", wasm.OpI32LeS},
	wasm.OpF32Gt: {"__gttf2", wasm.OpI32GtS}, wasm.OpF32Ge: {"__getf2", wasm.OpI32GeS},
}

// mode is a float type's name in compiler-rt.
func mode(s scalar) string { return pick(s.bits == 32, "sf", pick(s.bits == 64, "df", "tf")) }

func checkFloats(args ...number) {
	for _, x := range args {
		if !x.float || x.scalar != args[0].scalar {
			failf("the operands are not floats of one type")
		}
	}
}

// arithmetic applies a binary float operation, named by its f32 opcode.
func (l *lowerer) arithmetic(op wasm.Opcode, x, y number) number {
	checkFloats(x, y)
	if x.bits == 128 {
		return l.libcall(quadHelpers[op].name, x.scalar, x, y)
	}
	return number{x.scalar, l.List(l.Op(op, x.limbs[0], y.limbs[0]))}
}

// math applies op, or calls libm's function where op is zero or the type is fp128.
func (l *lowerer) math(op wasm.Opcode, name string, args ...number) number {
	x := args[0]
	checkFloats(x)
	if op == 0 || x.bits == 128 {
		return l.libcall(libmName(name, x.scalar), x.scalar, args...)
	}
	return number{x.scalar, l.List(l.Op(op, flatten(args)...))}
}

func libmName(name string, s scalar) string {
	return name + pick(s.bits == 32, "f", pick(s.bits == 64, "", "l"))
}

func flatten(numbers []number) (all parts) {
	for _, x := range numbers {
		all = append(all, x.limbs...)
	}
	return all
}

func (l *lowerer) negate(x number) number {
	checkFloats(x)
	if x.bits == 128 {
		return number{x.scalar, l.List(x.limbs[0], l.OpConst(wasm.OpI32Xor, x.limbs[1], math.MinInt64))}
	}
	return l.math(wasm.OpF32Neg, "", x)
}

// ordered applies a comparison that fails for NaN.
func (l *lowerer) ordered(op wasm.Opcode, x, y number) *mir.Value {
	checkFloats(x, y)
	if x.bits == 128 {
		helper := quadHelpers[op]
		return l.OpConst(helper.test, l.libcall(helper.name, scalar{bits: 32}, x, y).limbs[0], 0)
	}
	return l.Op(op, x.limbs[0], y.limbs[0])
}

var (
	orderedComparisons = map[enum.FPred]wasm.Opcode{
		enum.FPredOEQ: wasm.OpF32Eq, enum.FPredOLT: wasm.OpF32Lt, enum.FPredOLE: wasm.OpF32Le,
		enum.FPredOGT: wasm.OpF32Gt, enum.FPredOGE: wasm.OpF32Ge,
	}
	oppositeComparisons = map[enum.FPred]enum.FPred{
		enum.FPredUNE: enum.FPredOEQ, enum.FPredUGE: enum.FPredOLT, enum.FPredUGT: enum.FPredOLE, enum.FPredULE: enum.FPredOGT,
		enum.FPredULT: enum.FPredOGE, enum.FPredUEQ: enum.FPredONE, enum.FPredUNO: enum.FPredORD, enum.FPredTrue: enum.FPredFalse,
	}
)

func (l *lowerer) compareFloats(predicate enum.FPred, x, y number) *mir.Value {
	if opposite, ok := oppositeComparisons[predicate]; ok {
		return l.Op(wasm.OpI32Eqz, l.compareFloats(opposite, x, y))
	}
	switch predicate {
	case enum.FPredFalse:
		return l.I32(0)
	case enum.FPredONE:
		return l.Op(wasm.OpI32Or, l.ordered(wasm.OpF32Lt, x, y), l.ordered(wasm.OpF32Gt, x, y))
	case enum.FPredORD:
		if bits, constant := y.limbs[0].Bits(); constant && bits == 0 && y.bits < 128 {
			return l.ordered(wasm.OpF32Eq, x, x)
		}
		return l.Op(wasm.OpI32And, l.ordered(wasm.OpF32Eq, x, x), l.ordered(wasm.OpF32Eq, y, y))
	}
	return l.ordered(orderedComparisons[predicate], x, y)
}

// extremum returns the lesser or the greater operand, and ignores a NaN.
func (l *lowerer) extremum(beats wasm.Opcode, x, y number) number {
	return l.choose(l.Op(wasm.OpI32Or, l.ordered(beats, x, y), l.compareFloats(enum.FPredUNE, y, y)), x, y)
}

// minOrMax applies OpF32Min or OpF32Max, for which a NaN wins and -0 is less than +0.
func (l *lowerer) minOrMax(op wasm.Opcode, x, y number) number {
	checkFloats(x, y)
	if x.bits < 128 {
		return l.math(op, "", x, y)
	}
	least := op == wasm.OpF32Min
	tie := l.reinterpret(l.binary(pick(least, wasm.OpI32Or, wasm.OpI32And), l.bitsOf(x), l.bitsOf(y)), x.scalar)
	result := l.choose(l.ordered(pick(least, wasm.OpF32Lt, wasm.OpF32Gt), x, y), x, y)
	result = l.choose(l.ordered(wasm.OpF32Eq, x, y), tie, result)
	return l.choose(l.compareFloats(enum.FPredUNO, x, y), l.arithmetic(wasm.OpF32Add, x, y), result)
}

// minOrMaxNumber is minOrMax for which a number wins over a NaN.
func (l *lowerer) minOrMaxNumber(op wasm.Opcode, x, y number) number {
	x = l.choose(l.ordered(wasm.OpF32Eq, x, x), x, y)
	return l.minOrMax(op, x, l.choose(l.ordered(wasm.OpF32Eq, y, y), y, x))
}

func (l *lowerer) convertFloat(x number, to scalar) number {
	checkFloats(x)
	if x.bits == 128 || to.bits == 128 {
		return l.libcall(pick(to.bits > x.bits, "__extend", "__trunc")+mode(x.scalar)+mode(to)+"2", to, x)
	}
	return number{to, l.List(l.Op(pick(to.bits == 64, wasm.OpF64PromoteF32, wasm.OpF32DemoteF64), x.limbs[0]))}
}

// conversions holds the opcodes that lead to one type, from operands of each width and sign.
type conversions struct{ signed32, unsigned32, signed64, unsigned64 wasm.Opcode }

var (
	toI32 = conversions{wasm.OpI32TruncSatF32S, wasm.OpI32TruncSatF32U, wasm.OpI32TruncSatF64S, wasm.OpI32TruncSatF64U}
	toI64 = conversions{wasm.OpI64TruncSatF32S, wasm.OpI64TruncSatF32U, wasm.OpI64TruncSatF64S, wasm.OpI64TruncSatF64U}
	toF32 = conversions{wasm.OpF32ConvertI32S, wasm.OpF32ConvertI32U, wasm.OpF32ConvertI64S, wasm.OpF32ConvertI64U}
	toF64 = conversions{wasm.OpF64ConvertI32S, wasm.OpF64ConvertI32U, wasm.OpF64ConvertI64S, wasm.OpF64ConvertI64U}
)

func (c conversions) from(operand scalar, signed bool) wasm.Opcode {
	if operand.bits > 32 {
		return pick(signed, c.signed64, c.unsigned64)
	}
	return pick(signed, c.signed32, c.unsigned32)
}

// toInteger saturates at 32 or 64 bits, since a conversion that overflows must not trap.
func (l *lowerer) toInteger(x number, bits int, signed bool) number {
	checkFloats(x)
	if x.bits < 128 && bits <= 64 {
		op := pick(bits > 32, toI64, toI32).from(x.scalar, signed)
		return l.integerOf(bits, l.Op(op, x.limbs[0]))
	}
	if bits > 128 {
		failf("conversion is limited to integers of 128 bits")
	}
	if x.bits == 32 {
		x = l.convertFloat(x, scalar{64, true})
	}
	return l.resize(l.libcall(pick(signed, "__fix", "__fixuns")+mode(x.scalar)+"ti", scalar{bits: 128}, x), bits, false)
}

func (l *lowerer) toFloat(x number, to scalar, signed bool) number {
	if to.bits == 128 || x.bits > 64 {
		return l.libcall(pick(signed, "__floatti", "__floatunti")+mode(to), to, l.widen(x, signed))
	}
	op := pick(to.bits == 64, toF64, toF32).from(x.scalar, signed)
	return number{to, l.List(l.Op(op, l.extended(x, signed)[0]))}
}

// reinterpret gives the bits of x another type of the same width.
func (l *lowerer) reinterpret(x number, to scalar) number {
	if x.float == to.float || x.bits == 128 {
		return number{to, x.limbs}
	}
	op := pick(to.float, wasm.OpF32ReinterpretI32, wasm.OpI32ReinterpretF32)
	if x.bits == 64 {
		op = pick(to.float, wasm.OpF64ReinterpretI64, wasm.OpI64ReinterpretF64)
	}
	return number{to, l.List(l.Op(op, x.limbs[0]))}
}

func (l *lowerer) bitsOf(x number) number { return l.reinterpret(x, scalar{bits: x.bits}) }

// fractionBits is the width of the significand's stored part.
func fractionBits(s scalar) int { return pick(s.bits == 32, 23, pick(s.bits == 64, 52, 112)) }

// classify tests x against llvm.is.fpclass's mask: two kinds of NaN, then from negative infinity upwards.
func (l *lowerer) classify(x number, mask int64) *mir.Value {
	checkFloats(x)
	bits := l.bitsOf(x)
	negative, magnitude := l.negative(bits), l.resize(bits, x.bits-1, false)
	shifted := func(n int64, by int) number { return l.binaryConst(wasm.OpI32Shl, l.small(x.bits-1, n), by) }
	fraction := fractionBits(x.scalar)
	infinity := shifted(-1, fraction)
	rank := l.I32(0) // zero, subnormal, normal or infinite
	for _, least := range []number{shifted(1, 0), shifted(1, fraction), infinity} {
		rank = l.Op(wasm.OpI32Add, rank, l.compare(enum.IPredUGE, magnitude, least))
	}
	class := l.Select(negative, l.Op(wasm.OpI32Sub, l.I32(5), rank), l.OpConst(wasm.OpI32Add, rank, 6))
	class = l.Select(l.compare(enum.IPredUGT, magnitude, infinity), l.compare(enum.IPredUGE, magnitude, shifted(-1, fraction-1)), class)
	return l.OpConst(wasm.OpI32And, l.Op(wasm.OpI32ShrU, l.I32(mask), class), 1)
}
