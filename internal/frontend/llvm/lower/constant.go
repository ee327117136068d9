package lower

import (
	"math"
	"math/big"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
	"github.com/mewmew/float/binary128"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/wasm"
)

func (l *lowerer) zero(t types.Type) parts {
	shape := l.parts(t)
	result := l.Room(len(shape))
	for i, p := range shape {
		result[i] = l.Const(p.kind, 0)
	}
	return result
}

func (l *lowerer) constant(c constant.Constant) parts {
	switch c := c.(type) {
	case *constant.Int:
		return l.large(int(c.Typ.BitSize), c.X).limbs
	case *constant.Float:
		return l.float(c)
	case *ir.Func, *ir.Global, *ir.Alias:
		symbol := l.unit.symbols[c]
		if symbol == nil {
			failf("%s is not an ordinary function or variable of this module", c.Ident())
		}
		return l.List(l.Address(symbol))
	case *constant.Null, *constant.ZeroInitializer:
		return l.zero(c.Type())
	case *constant.Undef, *constant.Poison:
		result := l.zero(c.Type())
		for i, p := range l.parts(c.Type()) {
			// A narrow integer stays zero: phi nodes promise that their upper bits are clear.
			if p.bits == result[i].Width() {
				result[i] = l.Undef(p.kind)
			}
		}
		return result
	case *constant.Index:
		return l.constant(c.Constant)
	case *constant.BlockAddress:
		return l.List(l.I32(l.blockAddress(c.Func.(*ir.Func), c.Block)))
	case *constant.CharArray:
		result := l.zero(c.Typ)
		for i, b := range c.X {
			result[i] = l.I32(int64(b))
		}
		return result
	case constant.Expression:
		return l.instruction(asInstruction(c))
	}
	var result parts
	l.parts(c.Type()) // checks its size
	for i, element := range elements(c) {
		t, _ := l.member(c.Type(), int64(i))
		result = append(result, l.typed(element, t)...)
	}
	return result
}

func elements(c constant.Constant) (list []constant.Constant) {
	switch c := c.(type) {
	case *constant.Struct:
		list = c.Fields
	case *constant.Array:
		list = c.Elems
	case *constant.Vector:
		list = c.Elems
	default:
		failf("the constant %s is not supported", describe(c))
	}
	if int64(len(list)) != members(c.Type()) {
		failf("a constant of type %s has %d members", c.Type(), len(list))
	}
	return list
}

func (l *lowerer) float(c *constant.Float) parts {
	x := c.X
	if x == nil {
		x = new(big.Float)
	}
	var sign int64
	if x.Signbit() {
		sign = -1
	}
	switch s := scalarOf(c.Typ); {
	case c.NaN:
		quiet := l.binaryConst(wasm.OpI32Shl, l.small(s.bits-1, -1), fractionBits(s)-1)
		bits := l.binary(wasm.OpI32Or, l.resize(quiet, s.bits, false), l.binaryConst(wasm.OpI32Shl, l.small(s.bits, sign), s.bits-1))
		return l.reinterpret(bits, s).limbs
	case s.bits == 32:
		f, _ := x.Float32()
		return l.List(l.Const(wasm.F32, int64(math.Float32bits(f))))
	case s.bits == 64:
		f, _ := x.Float64()
		return l.List(l.Const(wasm.F64, int64(math.Float64bits(f))))
	}
	f, _ := binary128.NewFromBig(x)
	high, low := f.Bits()
	return l.List(l.I64(int64(low)), l.I64(int64(high)))
}

// blockAddress numbers a function's blocks from one. The targets of indirectbr come first, so that it needs one small table.
func (l *lowerer) blockAddress(f *ir.Func, block value.Value) int64 {
	if l.addressed[block] != 0 {
		return l.addressed[block]
	}
	var count int64
	number := func(b value.Value) {
		if l.addressed[b] == 0 {
			count++
			l.addressed[b] = count
		}
	}
	for _, b := range f.Blocks {
		if jump, ok := b.Term.(*ir.TermIndirectBr); ok {
			for _, target := range jump.ValidTargets {
				number(target)
			}
		}
	}
	for _, b := range f.Blocks {
		number(b)
	}
	return l.addressed[block]
}

// encodedAddress returns the value of a constant getelementptr that the pre-pass wrote as a struct, or nil.
func (l *lowerer) encodedAddress(v value.Value) *mir.Value {
	s, ok := v.(*constant.Struct)
	if !ok || len(s.Fields) < 2 {
		return nil
	}
	return l.elementAddress(constantAddress(s.Fields[0].Type(), s.Fields[1], s.Fields[2:]))
}

func constantAddress(element types.Type, base constant.Constant, indices []constant.Constant) *ir.InstGetElementPtr {
	in := &ir.InstGetElementPtr{ElemType: element, Src: base}
	for _, index := range indices {
		in.Indices = append(in.Indices, index)
	}
	return in
}

// asInstruction returns the instruction that computes a constant expression.
func asInstruction(c constant.Expression) ir.Instruction {
	switch c := c.(type) {
	case *constant.ExprGetElementPtr:
		return constantAddress(c.ElemType, c.Src, c.Indices)
	case *constant.ExprBitCast:
		return &ir.InstBitCast{From: c.From, To: c.To}
	case *constant.ExprICmp:
		return &ir.InstICmp{Pred: c.Pred, X: c.X, Y: c.Y}
	case *constant.ExprFCmp:
		return &ir.InstFCmp{Pred: c.Pred, X: c.X, Y: c.Y}
	case *constant.ExprSelect:
		return &ir.InstSelect{Cond: c.Cond, ValueTrue: c.X, ValueFalse: c.Y}
	case *constant.ExprFNeg:
		return &ir.InstFNeg{X: c.X}
	case *constant.ExprExtractValue:
		return &ir.InstExtractValue{X: c.X, Indices: c.Indices}
	case *constant.ExprInsertValue:
		return &ir.InstInsertValue{X: c.X, Elem: c.Elem, Indices: c.Indices}
	case *constant.ExprExtractElement:
		return &ir.InstExtractElement{X: c.X, Index: c.Index}
	case *constant.ExprInsertElement:
		return &ir.InstInsertElement{X: c.X, Elem: c.Elem, Index: c.Index}
	case *constant.ExprShuffleVector:
		return &ir.InstShuffleVector{X: c.X, Y: c.Y, Mask: c.Mask}
	case *constant.ExprAdd:
		return &ir.InstAdd{X: c.X, Y: c.Y}
	case *constant.ExprSub:
		return &ir.InstSub{X: c.X, Y: c.Y}
	case *constant.ExprMul:
		return &ir.InstMul{X: c.X, Y: c.Y}
	case *constant.ExprUDiv:
		return &ir.InstUDiv{X: c.X, Y: c.Y}
	case *constant.ExprSDiv:
		return &ir.InstSDiv{X: c.X, Y: c.Y}
	case *constant.ExprURem:
		return &ir.InstURem{X: c.X, Y: c.Y}
	case *constant.ExprSRem:
		return &ir.InstSRem{X: c.X, Y: c.Y}
	case *constant.ExprShl:
		return &ir.InstShl{X: c.X, Y: c.Y}
	case *constant.ExprLShr:
		return &ir.InstLShr{X: c.X, Y: c.Y}
	case *constant.ExprAShr:
		return &ir.InstAShr{X: c.X, Y: c.Y}
	case *constant.ExprAnd:
		return &ir.InstAnd{X: c.X, Y: c.Y}
	case *constant.ExprOr:
		return &ir.InstOr{X: c.X, Y: c.Y}
	case *constant.ExprXor:
		return &ir.InstXor{X: c.X, Y: c.Y}
	case *constant.ExprFAdd:
		return &ir.InstFAdd{X: c.X, Y: c.Y}
	case *constant.ExprFSub:
		return &ir.InstFSub{X: c.X, Y: c.Y}
	case *constant.ExprFMul:
		return &ir.InstFMul{X: c.X, Y: c.Y}
	case *constant.ExprFDiv:
		return &ir.InstFDiv{X: c.X, Y: c.Y}
	case *constant.ExprFRem:
		return &ir.InstFRem{X: c.X, Y: c.Y}
	case *constant.ExprTrunc:
		return &ir.InstTrunc{From: c.From, To: c.To}
	case *constant.ExprZExt:
		return &ir.InstZExt{From: c.From, To: c.To}
	case *constant.ExprSExt:
		return &ir.InstSExt{From: c.From, To: c.To}
	case *constant.ExprPtrToInt:
		return &ir.InstPtrToInt{From: c.From, To: c.To}
	case *constant.ExprIntToPtr:
		return &ir.InstIntToPtr{From: c.From, To: c.To}
	case *constant.ExprFPTrunc:
		return &ir.InstFPTrunc{From: c.From, To: c.To}
	case *constant.ExprFPExt:
		return &ir.InstFPExt{From: c.From, To: c.To}
	case *constant.ExprFPToUI:
		return &ir.InstFPToUI{From: c.From, To: c.To}
	case *constant.ExprFPToSI:
		return &ir.InstFPToSI{From: c.From, To: c.To}
	case *constant.ExprUIToFP:
		return &ir.InstUIToFP{From: c.From, To: c.To}
	case *constant.ExprSIToFP:
		return &ir.InstSIToFP{From: c.From, To: c.To}
	}
	failf("the constant expression %s is not supported", describe(c))
	return nil
}

func (l *lowerer) variable(g *ir.Global) *object.Data {
	layout := l.layout(g.ContentType)
	if !isBlank(g.Init) && layout.size > maxInitialised {
		failf("a variable with an initial value is limited to %d MiB", maxInitialised>>20)
	}
	data := &object.Data{Size: uint32(layout.size), ReadOnly: g.Immutable, Section: g.Section}
	if data.Align = uint32(alignment(1, g.Align)); g.Align == 0 {
		data.Align = uint32(alignment(layout.align, 0))
	}
	if !isBlank(g.Init) {
		data.Bytes = make([]byte, layout.size)
		l.initialise(data, 0, g.ContentType, g.Init)
	}
	if len(data.Relocs) == 0 && !slices.ContainsFunc(data.Bytes, func(b byte) bool { return b != 0 }) {
		data.Bytes = nil
	}
	return data
}

const maxInitialised = 256 << 20

func isBlank(c constant.Constant) bool {
	switch c.(type) {
	case *constant.ZeroInitializer, *constant.Undef, *constant.Poison:
		return true
	}
	return false
}

func (l *lowerer) initialise(data *object.Data, at int64, t types.Type, c constant.Constant) {
	if l.layout(c.Type()).size != l.layout(t).size {
		failf("a constant of type %s stands for a value of type %s", c.Type(), t)
	}
	switch text := c.(type) {
	case *constant.ZeroInitializer, *constant.Undef, *constant.Poison:
	case *constant.CharArray:
		copy(data.Bytes[at:], text.X)
	case *constant.Struct, *constant.Array:
		for i, element := range elements(c) {
			member, offset := l.member(c.Type(), int64(i))
			l.initialise(data, at+offset, member, element)
		}
	default:
		l.Reset(&wasm.FuncType{})
		values := l.constant(c)
		for i, p := range l.storedParts(c.Type()) {
			l.initialisePart(data, at+p.offset, p, l.Extend(values[i], p.bits, false))
		}
	}
}

func (l *lowerer) initialisePart(data *object.Data, at int64, p part, v *mir.Value) {
	if symbol, offset := v.Symbol(); symbol != nil {
		kind := pick(symbol.Type != nil, object.FuncAddressInData, object.MemoryAddressInData)
		data.Relocs = append(data.Relocs, object.Reloc{At: uint32(at), Kind: kind, Symbol: symbol, Addend: offset})
		return
	}
	bits, constant := v.Bits()
	if !constant {
		failf("an initial value must be a number, or an address plus a number")
	}
	for i := range int64(p.bytes()) {
		data.Bytes[at+i] = byte(bits >> (8 * i))
	}
}
