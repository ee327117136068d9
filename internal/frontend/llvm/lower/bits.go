package lower

import (
	"math/big"

	"github.com/llir/llvm/ir/enum"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/wasm"
)

// countBits applies clz, ctz or popcnt.
func (l *lowerer) countBits(op wasm.Opcode, x number) number {
	limbs, top := l.extended(x, false), len(x.limbs)-1
	spare := int64(64*top + limbs[top].Width() - x.bits)
	if op == wasm.OpI32Ctz && spare > 0 {
		limbs[top] = l.OpConst(wasm.OpI32Or, x.limbs[top], 1<<(x.bits%64))
	}
	var count *mir.Value
	for i := range limbs {
		limb := limbs[pick(op == wasm.OpI32Ctz, top-i, i)] // the limb that decides comes last
		switch own := l.Op(op, limb); {
		case i == 0:
			count = own
		case op == wasm.OpI32Popcnt:
			count = l.Op(wasm.OpI32Add, count, own)
		default:
			count = l.Select(l.Op(wasm.OpI32Eqz, limb), l.OpConst(wasm.OpI32Add, count, 64), own)
		}
	}
	if op == wasm.OpI32Clz {
		count = l.OpConst(wasm.OpI32Sub, count, spare)
	}
	return l.resize(l.integerOf(count.Width(), count.Promise(min(x.bits, 16), false)), x.bits, false)
}

// reverse turns round the order of x's pieces of unit bits, by swapping ever larger neighbours.
func (l *lowerer) reverse(x number, unit int) number {
	width := int(ceilPowerOfTwo(uint64(x.bits)))
	v := l.resize(x, width, false)
	for size := unit; size < width/2; size *= 2 {
		pattern := new(big.Int)
		for i := range width {
			pattern.SetBit(pattern, i, uint(1-i/size%2))
		}
		mask := l.large(width, pattern)
		v = l.binary(wasm.OpI32Or,
			l.binaryConst(wasm.OpI32Shl, l.binary(wasm.OpI32And, v, mask), size),
			l.binary(wasm.OpI32And, l.binaryConst(wasm.OpI32ShrU, v, size), mask))
	}
	v = l.funnel(true, v, v, l.small(width, int64(width/2)))
	return l.resize(l.binaryConst(wasm.OpI32ShrU, v, width-x.bits), x.bits, false)
}

// funnel shifts the concatenation of high and low, and returns the half that it shifts towards.
func (l *lowerer) funnel(left bool, high, low, count number) number {
	width := high.bits
	switch {
	case (width == 32 || width == 64) && high.limbs[0] == low.limbs[0]:
		return l.binary(pick(left, wasm.OpI32Rotl, wasm.OpI32Rotr), high, count)
	case width == 1:
		return pick(left, high, low)
	case width&(width-1) == 0:
		count = l.binaryConst(wasm.OpI32And, count, width-1)
	default:
		count = l.binaryConst(wasm.OpI32RemU, count, width)
	}
	// Shifting the other half by one first keeps every count below the width.
	rest := l.binary(wasm.OpI32Sub, l.small(width, int64(width-1)), count)
	if left {
		low = l.binaryConst(wasm.OpI32ShrU, low, 1)
	} else {
		high, count, rest = l.binaryConst(wasm.OpI32Shl, high, 1), rest, count
	}
	return l.binary(wasm.OpI32Or, l.binary(wasm.OpI32Shl, high, count), l.binary(wasm.OpI32ShrU, low, rest))
}

// overflowing adds, subtracts or multiplies, and tells whether the true result does not fit.
func (l *lowerer) overflowing(op wasm.Opcode, signed bool, x, y number) (number, *mir.Value) {
	if op == wasm.OpI32Mul {
		full := l.binary(op, l.resize(x, 2*x.bits, signed), l.resize(y, 2*x.bits, signed))
		result := l.resize(full, x.bits, false)
		return result, l.compare(enum.IPredNE, full, l.resize(result, full.bits, signed))
	}
	result := l.binary(op, x, y)
	switch {
	case signed:
		other := l.binary(wasm.OpI32Xor, y, pick(op == wasm.OpI32Add, result, x))
		return result, l.negative(l.binary(wasm.OpI32And, l.binary(wasm.OpI32Xor, x, result), other))
	case op == wasm.OpI32Add:
		return result, l.compare(enum.IPredULT, result, x)
	}
	return result, l.compare(enum.IPredULT, x, y)
}

func (l *lowerer) saturating(op wasm.Opcode, signed bool, x, y number) number {
	result, overflows := l.overflowing(op, signed, x, y)
	limit := l.small(x.bits, pick[int64](op == wasm.OpI32Add, -1, 0))
	if signed {
		greatest := l.binaryConst(wasm.OpI32ShrU, l.small(x.bits, -1), 1)
		limit = l.binary(wasm.OpI32Xor, greatest, l.binaryConst(wasm.OpI32ShrS, x, x.bits-1))
	}
	return l.choose(overflows, limit, result)
}

// prefer returns x if it stands to y as the predicate says, and otherwise y.
func (l *lowerer) prefer(predicate enum.IPred, x, y number) number {
	return l.choose(l.compare(predicate, x, y), x, y)
}

// saturate converts a float to the nearest integer of this width.
func (l *lowerer) saturate(x number, bits int, signed bool) number {
	if bits > 64 || x.bits > 64 {
		failf("saturating conversion is limited to 64 bits")
	}
	width := pick(bits > 32, 64, 32)
	v := l.toInteger(x, width, signed)
	switch {
	case bits == width:
	case signed:
		v = l.prefer(enum.IPredSGT, l.prefer(enum.IPredSLT, v, l.small(width, 1<<(bits-1)-1)), l.small(width, -1<<(bits-1)))
	default:
		v = l.prefer(enum.IPredULT, v, l.small(width, 1<<bits-1))
	}
	return l.resize(v, bits, false)
}
