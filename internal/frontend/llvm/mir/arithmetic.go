package mir

import (
	"fmt"
	"math/bits"

	"github.com/emterp/emterp/internal/wasm"
)

// forType returns the twin, for operands of type t, of an i32 or f32 opcode.
func forType(op wasm.Opcode, t wasm.ValType) wasm.Opcode {
	if !op.Is(wasm.Compares | wasm.Arithmetic) {
		return op
	}
	if wide := op.Info().Wide; wide != 0 && wide.Info().Params[0] == t {
		return wide
	}
	return op
}

var opposites = func() (table [wasm.NumOpcodes]wasm.Opcode) {
	for _, pair := range [][2]wasm.Opcode{
		{wasm.OpI32Eq, wasm.OpI32Ne}, {wasm.OpF32Eq, wasm.OpF32Ne},
		{wasm.OpI32LtS, wasm.OpI32GeS}, {wasm.OpI32LtU, wasm.OpI32GeU},
		{wasm.OpI32GtS, wasm.OpI32LeS}, {wasm.OpI32GtU, wasm.OpI32LeU},
	} {
		for _, t := range []wasm.ValType{wasm.I32, wasm.I64, wasm.F64} {
			a, b := forType(pair[0], t), forType(pair[1], t)
			table[a], table[b] = b, a
		}
	}
	return table
}()

// opposite returns the comparison that holds exactly when op does not, or zero.
func opposite(op wasm.Opcode) wasm.Opcode {
	if op.Is(wasm.Compares) {
		return opposites[op]
	}
	return 0
}

// Const returns the constant of type t that has these bits.
func (f *Func) Const(t wasm.ValType, n int64) *Value {
	v := f.leaf(wasm.ZeroOf(t).Op, t, n)
	if t == wasm.I32 {
		v.imm = int64(int32(n))
	}
	if v.imm >= 0 {
		v.unsigned = uint8(bits.Len64(uint64(v.imm)))
	}
	v.signed = uint8(bits.Len64(uint64(v.imm^v.imm>>63)) + 1)
	return v
}

// I32 returns a constant.
func (f *Func) I32(n int64) *Value { return f.Const(wasm.I32, n) }

// I64 returns a constant.
func (f *Func) I64(n int64) *Value { return f.Const(wasm.I64, n) }

// Undef returns a value whose bits do not matter.
func (f *Func) Undef(t wasm.ValType) *Value { return f.leaf(opUndef, t, 0) }

// Int returns the value of an integer constant, sign-extended.
func (v *Value) Int() (int64, bool) {
	return v.imm, v.op == wasm.OpI32Const || v.op == wasm.OpI64Const
}

// Bits returns the bits of any constant.
func (v *Value) Bits() (uint64, bool) {
	return uint64(v.imm), v.op.Is(wasm.Constant) || v.op == opUndef
}

func (v *Value) is(n int64) bool {
	c, ok := v.Int()
	return ok && c == n
}

// Promise records that v is extended from its low width bits.
func (v *Value) Promise(width int, signed bool) *Value {
	if !signed {
		v.unsigned = min(v.unsigned, uint8(width))
		width++
	}
	v.signed = min(v.signed, uint8(width))
	return v
}

// SignExtended reports whether v is known to be sign-extended from its low width bits.
func (v *Value) SignExtended(width int) bool { return int(v.signed) <= width }

// Op applies a numeric instruction. An i32 or f32 opcode also stands for its wider twin.
// It panics if the operands' types do not fit.
func (f *Func) Op(op wasm.Opcode, args ...*Value) *Value {
	exact := forType(op, args[0].Type)
	info := exact.Info()
	for i, t := range info.Params {
		if args[i].Type != t {
			panic(fmt.Errorf("an operand of %s has type %s", exact, args[i].Type))
		}
	}
	if len(args) == 1 {
		if v := f.simplifyUnary(exact, args[0]); v != nil {
			return v
		}
	} else if v := f.simplifyBinary(op, args[0], args[1]); v != nil {
		return v
	}
	v := f.instruction(exact, info.Results[0], pure, args...)
	v.inferBits(op)
	return v
}

// OpConst applies a binary integer instruction to x and a constant.
func (f *Func) OpConst(op wasm.Opcode, x *Value, n int64) *Value {
	return f.Op(op, x, f.Const(x.Type, n))
}

func (v *Value) inferBits(op wasm.Opcode) {
	x, y := v.args[0], v.args[len(v.args)-1]
	unsigned, signed := v.unsigned, v.signed
	switch op {
	case wasm.OpI32And:
		unsigned, signed = min(x.unsigned, y.unsigned), max(x.signed, y.signed)
	case wasm.OpI32Or, wasm.OpI32Xor:
		unsigned, signed = max(x.unsigned, y.unsigned), max(x.signed, y.signed)
	case wasm.OpI32ShrU, wasm.OpI32DivU, wasm.OpI32RemU, wasm.OpI64ExtendI32U:
		unsigned = x.unsigned
		if n, ok := y.Int(); ok && op == wasm.OpI32ShrU {
			unsigned -= min(unsigned, uint8(n)&uint8(v.Width()-1))
		}
	case wasm.OpI32ShrS, wasm.OpI32RemS, wasm.OpI64ExtendI32S:
		signed = x.signed
	case wasm.OpI32WrapI64:
		unsigned, signed = x.unsigned, x.signed
	default:
		if op.Is(wasm.Compares) {
			unsigned = 1
		}
	}
	v.Promise(int(unsigned), false).Promise(int(signed), true)
}

func (f *Func) simplifyUnary(op wasm.Opcode, x *Value) *Value {
	n, constant := x.Bits()
	switch op {
	case wasm.OpI32Eqz, wasm.OpI64Eqz:
		if constant {
			return f.boolean(n == 0)
		}
		if x.block == f.Block && opposite(x.op) != 0 {
			return f.Op(opposite(x.op), x.args...)
		}
	case wasm.OpI64ExtendI32U:
		n = uint64(uint32(n))
		fallthrough
	case wasm.OpI32WrapI64, wasm.OpI64ExtendI32S,
		wasm.OpI32ReinterpretF32, wasm.OpI64ReinterpretF64, wasm.OpF32ReinterpretI32, wasm.OpF64ReinterpretI64:
		if constant {
			return f.Const(op.Info().Results[0], int64(n))
		}
		if op == wasm.OpI32WrapI64 && (x.op == wasm.OpI64ExtendI32U || x.op == wasm.OpI64ExtendI32S) {
			return x.args[0]
		}
	}
	return nil
}

func (f *Func) boolean(b bool) *Value {
	if b {
		return f.I32(1)
	}
	return f.I32(0)
}

func (f *Func) simplifyBinary(op wasm.Opcode, x, y *Value) *Value {
	a, xKnown := x.Int()
	n, yKnown := y.Int()
	switch {
	case xKnown && yKnown:
		return f.fold(op, x, a, n)
	case xKnown:
		switch op {
		case wasm.OpI32Add, wasm.OpI32Mul, wasm.OpI32And, wasm.OpI32Or, wasm.OpI32Xor, wasm.OpI32Eq, wasm.OpI32Ne:
			return f.Op(op, y, x)
		}
		return nil
	case op == wasm.OpI32Sub && x.op == opAddress && y.op == opAddress && x.symbol == y.symbol:
		return f.I32(x.imm - y.imm)
	case op == wasm.OpI32LtU && (x == y || y.is(0)):
		return f.I32(0)
	case !yKnown:
		return nil
	}
	switch op {
	case wasm.OpI32Add, wasm.OpI32Sub, wasm.OpI32Or, wasm.OpI32Xor, wasm.OpI32Shl, wasm.OpI32ShrU, wasm.OpI32ShrS:
		switch {
		case n == 0:
			return x
		case op == wasm.OpI32Sub && x.op == opAddress:
			return f.Op(wasm.OpI32Add, x, f.I32(-n))
		case op == wasm.OpI32Add && (x.op == opFrame || x.op == opAddress && x.symbol.Type == nil):
			v := f.leaf(x.op, wasm.I32, int64(int32(x.imm+n)))
			v.symbol = x.symbol
			return v
		case (op == wasm.OpI32Shl || op == wasm.OpI32ShrU) && x.op == forType(op, x.Type) && x.args[1].is(1) && n > 0 && n+1 < int64(x.Width()):
			return f.OpConst(op, x.args[0], n+1)
		case op == wasm.OpI32Xor && n == 1 && x.unsigned == 1 && x.Type == wasm.I32:
			return f.Op(wasm.OpI32Eqz, x)
		}
	case wasm.OpI32Mul:
		if n == 0 {
			return y
		}
		if n > 0 && n&(n-1) == 0 {
			return f.OpConst(wasm.OpI32Shl, x, int64(bits.TrailingZeros64(uint64(n))))
		}
	case wasm.OpI32And:
		if n == 0 {
			return y
		}
		if bits.TrailingZeros64(^uint64(n)) >= int(x.unsigned) {
			return x
		}
	case wasm.OpI32Eq:
		if n == 0 {
			return f.Op(wasm.OpI32Eqz, x)
		}
	}
	return nil
}

// fold computes op on two constants of x's type, for the operations that lowering makes of constants.
func (f *Func) fold(op wasm.Opcode, x *Value, a, b int64) *Value {
	mask, shift := ^uint64(0)>>(64-x.Width()), b&int64(x.Width()-1)
	switch op {
	case wasm.OpI32Add:
		a += b
	case wasm.OpI32Sub:
		a -= b
	case wasm.OpI32Mul:
		a *= b
	case wasm.OpI32And:
		a &= b
	case wasm.OpI32Or:
		a |= b
	case wasm.OpI32Xor:
		a ^= b
	case wasm.OpI32Shl:
		a <<= shift
	case wasm.OpI32ShrS:
		a >>= shift
	case wasm.OpI32ShrU:
		a = int64(uint64(a) & mask >> shift)
	case wasm.OpI32Eq:
		return f.boolean(a == b)
	case wasm.OpI32Ne:
		return f.boolean(a != b)
	case wasm.OpI32LtU:
		return f.boolean(uint64(a) < uint64(b))
	default:
		return nil
	}
	return f.Const(x.Type, a)
}

// Extend fills the bits of x above its low width with zeros or with the sign.
func (f *Func) Extend(x *Value, width int, signed bool) *Value {
	spare := int64(x.Width() - width)
	_, constant := x.Int()
	switch {
	case spare <= 0 || signed && x.SignExtended(width):
		return x
	case !signed:
		return f.OpConst(wasm.OpI32And, x, 1<<width-1)
	case x.unsigned == 1 && width == 1:
		return f.Op(wasm.OpI32Sub, f.Const(x.Type, 0), x).Promise(1, true)
	case !constant && x.Type == wasm.I32 && width == 8:
		return f.Op(wasm.OpI32Extend8S, x).Promise(width, true)
	case !constant && x.Type == wasm.I32 && width == 16:
		return f.Op(wasm.OpI32Extend16S, x).Promise(width, true)
	}
	return f.OpConst(wasm.OpI32ShrS, f.OpConst(wasm.OpI32Shl, x, spare), spare).Promise(width, true)
}

// truth strips from a condition what a branch does not need.
func truth(condition *Value) (_ *Value, negated bool) {
	for {
		switch {
		case condition.op == wasm.OpI32Eqz:
			negated = !negated
		case condition.op != wasm.OpI32Ne || !condition.args[1].is(0):
			return condition, negated
		}
		condition = condition.args[0]
	}
}

// Select returns x if condition is not zero, and otherwise y.
func (f *Func) Select(condition, x, y *Value) *Value {
	condition, negated := truth(condition)
	if negated {
		x, y = y, x
	}
	if n, ok := condition.Int(); ok || x == y {
		if n == 0 {
			return y
		}
		return x
	}
	v := f.instruction(wasm.OpSelect, x.Type, pure, x, y, condition)
	v.unsigned, v.signed = max(x.unsigned, y.unsigned), max(x.signed, y.signed)
	return v
}
