package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/wasm"
)

// instruction lowers anything but a phi node or a terminator, and returns its result.
func (l *lowerer) instruction(in ir.Instruction) parts {
	switch in := in.(type) {
	case *ir.InstLoad:
		return l.load(l.storedParts(in.ElemType), l.pointer(in.Src), in.Volatile)
	case *ir.InstStore:
		l.storeValue(in.Src, l.pointer(in.Dst))
		return nil
	case *ir.InstGetElementPtr:
		return l.List(l.elementAddress(in))
	case *ir.InstCall:
		return l.call(in)
	case *ir.InstAlloca:
		return l.List(l.allocate(in, false))
	case *ir.InstFence:
		return nil
	case *ir.InstCmpXchg:
		return l.compareExchange(in)
	case *ir.InstAtomicRMW:
		return l.modify(in)
	case *ir.InstVAArg:
		return l.nextArgument(l.pointer(in.ArgList), in.ArgType)
	case *ir.InstFreeze:
		return l.freeze(in.X)
	case *ir.InstBitCast:
		return l.bitcast(in.From, in.To)
	case *ir.InstSelect:
		return l.selection(in)
	case *ir.InstExtractValue:
		_, first, count := l.locate(in.X.Type(), in.Indices)
		return l.List(l.value(in.X)[first : first+count]...)
	case *ir.InstInsertValue:
		t, first, _ := l.locate(in.X.Type(), in.Indices)
		result := l.List(l.value(in.X)...)
		copy(result[first:], l.typed(in.Elem, t))
		return result
	case *ir.InstExtractElement:
		return l.extractLane(in)
	case *ir.InstInsertElement:
		return l.insertLane(in)
	case *ir.InstShuffleVector:
		return l.shuffle(in)
	}
	if f, x, y := binaryOperation(in); f != nil {
		return l.lanes(in.(value.Value).Type(), f, x, y)
	}
	if f, x := unaryOperation(in); f != nil {
		return l.lanes(in.(value.Value).Type(), f, x)
	}
	failf("%s is not supported", describe(in))
	return nil
}

// describe names an instruction or a constant by its llir type.
func describe(v any) string {
	_, name, _ := strings.Cut(fmt.Sprintf("%T", v), ".")
	for _, prefix := range []string{"Inst", "Term", "Expr"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return strings.ToLower(name)
}

func binaryOperation(in ir.Instruction) (f laneFunc, x, y value.Value) {
	switch in := in.(type) {
	case *ir.InstICmp:
		return func(l *lowerer, _ scalar, a []number) number { return l.integerOf(1, l.compare(in.Pred, a[0], a[1])) }, in.X, in.Y
	case *ir.InstFCmp:
		return func(l *lowerer, _ scalar, a []number) number {
			return l.integerOf(1, l.compareFloats(in.Pred, a[0], a[1]))
		}, in.X, in.Y
	case *ir.InstAdd:
		return binaryLane(wasm.OpI32Add), in.X, in.Y
	case *ir.InstSub:
		return binaryLane(wasm.OpI32Sub), in.X, in.Y
	case *ir.InstMul:
		return binaryLane(wasm.OpI32Mul), in.X, in.Y
	case *ir.InstUDiv:
		return binaryLane(wasm.OpI32DivU), in.X, in.Y
	case *ir.InstSDiv:
		return binaryLane(wasm.OpI32DivS), in.X, in.Y
	case *ir.InstURem:
		return binaryLane(wasm.OpI32RemU), in.X, in.Y
	case *ir.InstSRem:
		return binaryLane(wasm.OpI32RemS), in.X, in.Y
	case *ir.InstShl:
		return binaryLane(wasm.OpI32Shl), in.X, in.Y
	case *ir.InstLShr:
		return binaryLane(wasm.OpI32ShrU), in.X, in.Y
	case *ir.InstAShr:
		return binaryLane(wasm.OpI32ShrS), in.X, in.Y
	case *ir.InstAnd:
		return binaryLane(wasm.OpI32And), in.X, in.Y
	case *ir.InstOr:
		return binaryLane(wasm.OpI32Or), in.X, in.Y
	case *ir.InstXor:
		return binaryLane(wasm.OpI32Xor), in.X, in.Y
	case *ir.InstFAdd:
		return arithmeticLane(wasm.OpF32Add), in.X, in.Y
	case *ir.InstFSub:
		return arithmeticLane(wasm.OpF32Sub), in.X, in.Y
	case *ir.InstFMul:
		return arithmeticLane(wasm.OpF32Mul), in.X, in.Y
	case *ir.InstFDiv:
		return arithmeticLane(wasm.OpF32Div), in.X, in.Y
	case *ir.InstFRem:
		return mathLane(0, "fmod"), in.X, in.Y
	}
	return nil, nil, nil
}

func unaryOperation(in ir.Instruction) (laneFunc, value.Value) {
	switch in := in.(type) {
	case *ir.InstFNeg:
		return func(l *lowerer, _ scalar, a []number) number { return l.negate(a[0]) }, in.X
	case *ir.InstTrunc:
		return conversionLane(false), in.From
	case *ir.InstZExt:
		return conversionLane(false), in.From
	case *ir.InstSExt:
		return conversionLane(true), in.From
	case *ir.InstPtrToInt:
		return conversionLane(false), in.From
	case *ir.InstIntToPtr:
		return conversionLane(false), in.From
	case *ir.InstFPTrunc:
		return conversionLane(true), in.From
	case *ir.InstFPExt:
		return conversionLane(true), in.From
	case *ir.InstFPToUI:
		return conversionLane(false), in.From
	case *ir.InstFPToSI:
		return conversionLane(true), in.From
	case *ir.InstUIToFP:
		return conversionLane(false), in.From
	case *ir.InstSIToFP:
		return conversionLane(true), in.From
	}
	return nil, nil
}

func conversionLane(signed bool) laneFunc {
	return func(l *lowerer, to scalar, a []number) number {
		switch x := a[0]; {
		case x.float && to.float:
			return l.convertFloat(x, to)
		case x.float:
			return l.toInteger(x, to.bits, signed)
		case to.float:
			return l.toFloat(x, to, signed)
		default:
			return l.resize(x, to.bits, signed)
		}
	}
}

// freeze gives undef, which may differ at each use, one value.
func (l *lowerer) freeze(v value.Value) parts {
	result := l.List(l.value(v)...)
	for i, p := range result {
		if bits, constant := p.Bits(); constant {
			result[i] = l.Const(p.Type, int64(bits))
		}
	}
	return result
}

func (l *lowerer) selection(in *ir.InstSelect) parts {
	if isVector(in.Cond.Type()) {
		return l.lanes(in.Type(), func(l *lowerer, _ scalar, a []number) number {
			return l.choose(l.extended(a[0], false)[0], a[1], a[2])
		}, in.Cond, in.ValueTrue, in.ValueFalse)
	}
	return l.chooseParts(l.condition(in.Cond), l.typed(in.ValueTrue, in.Type()), l.typed(in.ValueFalse, in.Type()))
}

// locate returns the type of a nested member of an aggregate, and which of the aggregate's parts are its.
func (l *lowerer) locate(t types.Type, indices []uint64) (_ types.Type, first, count int) {
	for _, index := range indices {
		if index >= uint64(members(t)) {
			failf("%s has no member %d", t, index)
		}
		member, _ := l.member(t, int64(index))
		if s, ok := t.(*types.StructType); ok {
			for field := range slices.Values(s.Fields[:index]) {
				first += len(l.parts(field))
			}
		} else {
			first += int(index) * len(l.parts(member))
		}
		t = member
	}
	return t, first, len(l.parts(t))
}
