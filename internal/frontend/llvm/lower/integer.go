package lower

import (
	"math/big"
	"slices"

	"github.com/llir/llvm/ir/enum"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/wasm"
)

// parts are the wasm values that hold one IR value.
type parts = []*mir.Value

// number is an integer, a pointer or a float. An integer above 64 bits has several limbs, lowest
// first. The bits above its width are unspecified: whatever depends on them extends it first.
type number struct {
	scalar
	limbs parts
}

func (l *lowerer) integerOf(bits int, limbs ...*mir.Value) number {
	return number{scalar{bits: bits}, l.List(limbs...)}
}

func (l *lowerer) small(bits int, n int64) number {
	shape := l.integer(bits).parts
	x := l.integerOf(bits, l.Const(shape[0].kind, n))
	for range shape[1:] {
		x.limbs = append(x.limbs, l.I64(n>>63))
	}
	return x
}

func (l *lowerer) large(bits int, n *big.Int) number {
	if n.IsInt64() {
		return l.small(bits, n.Int64())
	}
	x, mask := number{scalar: scalar{bits: bits}}, new(big.Int).SetUint64(1<<64-1)
	for _, p := range l.integer(bits).parts {
		limb := new(big.Int).Rsh(n, uint(8*p.offset))
		x.limbs = append(x.limbs, l.Const(p.kind, int64(limb.And(limb, mask).Uint64())))
	}
	return x
}

// extended returns x's limbs, with the bits above its width filled.
func (l *lowerer) extended(x number, signed bool) parts {
	limbs, top := l.List(x.limbs...), len(x.limbs)-1
	limbs[top] = l.Extend(limbs[top], x.bits-64*top, signed)
	return limbs
}

// fill returns the limb that continues extended limbs upwards.
func (l *lowerer) fill(limbs parts, signed bool) *mir.Value {
	if signed {
		return l.OpConst(wasm.OpI32ShrS, limbs[len(limbs)-1], 63)
	}
	return l.I64(0)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (l *lowerer) resize(x number, bits int, signed bool) number {
	limbs, n := x.limbs, len(l.integer(bits).parts)
	if bits > x.bits {
		limbs = l.extended(x, signed)
	}
	switch {
	case bits <= 32 && x.bits > 32:
		return l.integerOf(bits, l.Op(wasm.OpI32WrapI64, limbs[0]))
	case bits > 32 && x.bits <= 32:
		limbs[0] = l.Op(pick(signed, wasm.OpI64ExtendI32S, wasm.OpI64ExtendI32U), limbs[0])
	}
	if n > len(limbs) {
		limbs = append(limbs, slices.Repeat(parts{l.fill(limbs, signed)}, n-len(limbs))...)
	}
	return number{scalar{bits: bits}, limbs[:n:n]}
}

// binary applies an integer operation, named by its i32 opcode.
func (l *lowerer) binary(op wasm.Opcode, x, y number) number {
	if x.scalar != y.scalar || x.float {
		failf("the operands are not integers of one width")
	}
	signed := op == wasm.OpI32DivS || op == wasm.OpI32RemS || op == wasm.OpI32ShrS
	a, b := x.limbs, y.limbs
	switch op {
	case wasm.OpI32DivS, wasm.OpI32DivU, wasm.OpI32RemS, wasm.OpI32RemU:
		if len(a) > 1 {
			return l.resize(l.libcall(wideDivisions[op], scalar{bits: 128}, l.widen(x, signed), l.widen(y, signed)), x.bits, false)
		}
		a, b = l.extended(x, signed), l.extended(y, signed)
	case wasm.OpI32ShrS, wasm.OpI32ShrU:
		a = l.extended(x, signed)
		fallthrough
	case wasm.OpI32Shl:
		if x.bits < 8 { // a shift reads at most six bits of its count
			b = l.extended(y, false)
		}
	}
	if len(a) == 1 {
		return l.integerOf(x.bits, l.Op(op, a[0], b[0]))
	}
	return number{x.scalar, l.wide(op, a, b)}
}

func (l *lowerer) binaryConst(op wasm.Opcode, x number, n int) number {
	return l.binary(op, x, l.small(x.bits, int64(n)))
}

var wideDivisions = map[wasm.Opcode]string{
	wasm.OpI32DivS: "__divti3", wasm.OpI32DivU: "__udivti3", wasm.OpI32RemS: "__modti3", wasm.OpI32RemU: "__umodti3",
}

// widen prepares an integer for a helper function.
func (l *lowerer) widen(x number, signed bool) number {
	if x.bits > 128 {
		failf("this operation is limited to integers of 128 bits")
	}
	return l.resize(x, 128, signed)
}

func (l *lowerer) wide(op wasm.Opcode, a, b parts) parts {
	switch op {
	case wasm.OpI32Add, wasm.OpI32Sub:
		return l.wideAdd(op, a, b)
	case wasm.OpI32Mul:
		return l.wideMultiply(a, b)
	case wasm.OpI32Shl, wasm.OpI32ShrU, wasm.OpI32ShrS:
		return l.wideShift(op, a, b[0])
	}
	result := l.List(a...)
	for i := range result {
		result[i] = l.Op(op, a[i], b[i])
	}
	return result
}

func (l *lowerer) wideAdd(op wasm.Opcode, a, b parts) parts {
	step := func(x, y *mir.Value) (result, carry *mir.Value) {
		result = l.Op(op, x, y)
		if op == wasm.OpI32Add {
			x, y = result, x
		}
		return result, l.Op(wasm.OpI32LtU, x, y)
	}
	result, carry := l.List(a...), l.I64(0)
	for i := range result {
		partial, first := step(a[i], b[i])
		limb, second := step(partial, carry)
		result[i], carry = limb, l.Op(wasm.OpI64ExtendI32U, l.Op(wasm.OpI32Or, first, second))
	}
	return result
}

func (l *lowerer) wideMultiply(a, b parts) parts {
	if len(a) > 4 {
		failf("multiplication is limited to integers of 256 bits")
	}
	zero := slices.Repeat(parts{l.I64(0)}, len(a))
	sum := zero
	for i := range a {
		for j := range len(a) - i {
			term := l.List(zero...)
			term[i+j] = l.Op(wasm.OpI32Mul, a[i], b[j])
			if i+j+1 < len(a) {
				term[i+j+1] = l.highProduct(a[i], b[j])
			}
			sum = l.wideAdd(wasm.OpI32Add, sum, term)
		}
	}
	return sum
}

// highProduct returns the upper half of the product of two limbs.
func (l *lowerer) highProduct(x, y *mir.Value) *mir.Value {
	low := func(v *mir.Value) *mir.Value { return l.Extend(v, 32, false) }
	high := func(v *mir.Value) *mir.Value { return l.OpConst(wasm.OpI32ShrU, v, 32) }
	mulAdd := func(a, b, c *mir.Value) *mir.Value { return l.Op(wasm.OpI32Add, l.Op(wasm.OpI32Mul, a, b), c) }
	x0, x1, y0, y1 := low(x), high(x), low(y), high(y)
	first := mulAdd(x1, y0, high(l.Op(wasm.OpI32Mul, x0, y0)))
	second := mulAdd(x0, y1, low(first))
	return mulAdd(x1, y1, l.Op(wasm.OpI32Add, high(first), high(second)))
}

// wideShift moves whole limbs for each upper bit of count, and then bits. With a constant count most of it folds away.
func (l *lowerer) wideShift(op wasm.Opcode, a parts, count *mir.Value) parts {
	left, fill := op == wasm.OpI32Shl, l.fill(a, op == wasm.OpI32ShrS)
	source := func(i, distance int) *mir.Value {
		if i += pick(left, -distance, distance); i >= 0 && i < len(a) {
			return a[i]
		}
		return fill
	}
	for distance := 1; distance < len(a); distance *= 2 {
		moves, moved := l.OpConst(wasm.OpI32And, l.Op(wasm.OpI32WrapI64, count), int64(64*distance)), l.List(a...)
		for i := range a {
			moved[i] = l.Select(moves, source(i, distance), a[i])
		}
		a = moved
	}
	count = l.OpConst(wasm.OpI32And, count, 63)
	if n, constant := count.Int(); constant && n == 0 {
		return a
	}
	along, against := pick(left, wasm.OpI32Shl, wasm.OpI32ShrU), pick(left, wasm.OpI32ShrU, wasm.OpI32Shl)
	result, rest := l.List(a...), l.OpConst(wasm.OpI32Xor, count, 63)
	for i := range a {
		if i == pick(left, 0, len(a)-1) {
			result[i] = l.Op(op, a[i], count)
			continue
		}
		result[i] = l.Op(wasm.OpI32Or, l.Op(along, a[i], count), l.Op(against, l.OpConst(against, source(i, 1), 1), rest))
	}
	return result
}

// comparisons gives each predicate's opcode, and the one for limbs that have no sign.
var comparisons = [...][2]wasm.Opcode{
	enum.IPredEQ: {wasm.OpI32Eq, wasm.OpI32Eq}, enum.IPredNE: {wasm.OpI32Ne, wasm.OpI32Ne},
	enum.IPredSLT: {wasm.OpI32LtS, wasm.OpI32LtU}, enum.IPredULT: {wasm.OpI32LtU, wasm.OpI32LtU},
	enum.IPredSLE: {wasm.OpI32LeS, wasm.OpI32LeU}, enum.IPredULE: {wasm.OpI32LeU, wasm.OpI32LeU},
	enum.IPredSGT: {wasm.OpI32GtS, wasm.OpI32GtU}, enum.IPredUGT: {wasm.OpI32GtU, wasm.OpI32GtU},
	enum.IPredSGE: {wasm.OpI32GeS, wasm.OpI32GeU}, enum.IPredUGE: {wasm.OpI32GeU, wasm.OpI32GeU},
}

func (l *lowerer) compare(predicate enum.IPred, x, y number) *mir.Value {
	if x.scalar != y.scalar || x.float {
		failf("the operands are not integers of one width")
	}
	top, lower := comparisons[predicate][0], comparisons[predicate][1]
	// Extending the sign keeps the unsigned order too, so it serves wherever it is already done.
	signed := top != lower || x.bits < 32 && x.limbs[0].SignExtended(x.bits) && y.limbs[0].SignExtended(x.bits)
	a, b := l.extended(x, signed), l.extended(y, signed)
	result := l.Op(pick(len(a) == 1, top, lower), a[0], b[0])
	for i := 1; i < len(a); i++ {
		result = l.Select(l.Op(wasm.OpI32Eq, a[i], b[i]), result, l.Op(pick(i == len(a)-1, top, lower), a[i], b[i]))
	}
	return result
}

func (l *lowerer) negative(x number) *mir.Value {
	return l.compare(enum.IPredSLT, x, l.small(x.bits, 0))
}

func (l *lowerer) chooseParts(condition *mir.Value, x, y parts) parts {
	result := l.List(x...)
	for i := range result {
		result[i] = l.Select(condition, x[i], y[i])
	}
	return result
}

func (l *lowerer) choose(condition *mir.Value, x, y number) number {
	return number{x.scalar, l.chooseParts(condition, x.limbs, y.limbs)}
}
