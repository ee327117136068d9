package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/frontend/llvm/parse"
	"github.com/emterp/emterp/internal/wasm"
)

// outgoing is a call under construction. Calls share the end of the frame for what they pass in memory.
type outgoing struct {
	signature *wasm.FuncType
	args      parts
	result    []part
	top       uint64
}

func (l *lowerer) beginCall(result *layout) *outgoing {
	c := &outgoing{signature: resultSignature(result.parts), result: result.parts, top: l.frameTop}
	if len(c.result) > 1 {
		c.args = parts{l.temporary(c, result.size, result.align)}
	}
	return c
}

func (l *lowerer) temporary(c *outgoing, size, align uint64) (slot *mir.Value) {
	slot, c.top = l.Slot(c.top, size, align)
	return slot
}

func (c *outgoing) pass(args ...*mir.Value) {
	for _, v := range args {
		c.args, c.signature.Params = append(c.args, v), append(c.signature.Params, v.Type)
	}
}

func (l *lowerer) results(c *outgoing, call *mir.Value) parts {
	if len(c.result) == 1 {
		return l.List(call)
	} else if len(c.result) == 0 {
		return nil
	}
	return l.load(c.result, c.args[0], false)
}

// callSymbol calls a function whose signature may differ from the call's, as C allows without a
// prototype. Missing values are zero, and a value of another type traps.
func (l *lowerer) callSymbol(callee *object.Symbol, args parts, results []wasm.ValType) *mir.Value {
	if callee == nil || callee.Type == nil {
		failf("a variable is called as a function")
	}
	fitted, fits := l.Room(len(callee.Type.Params)), true
	for i, t := range callee.Type.Params {
		if i < len(args) {
			fitted[i], fits = args[i], fits && args[i].Type == t
		} else {
			fitted[i] = l.Const(t, 0)
		}
	}
	both := len(results) > 0 && len(callee.Type.Results) > 0
	if !fits || both && results[0] != callee.Type.Results[0] {
		l.Memory(wasm.OpUnreachable)
	} else if call := l.Call(callee, fitted...); both || len(results) == 0 {
		return call
	}
	return l.Const(append(results, wasm.I32)[0], 0)
}

// libcall calls a function of libc or of the runtime.
func (l *lowerer) libcall(name string, result scalar, args ...number) number {
	c := l.beginCall(l.scalarLayout(result))
	c.pass(flatten(args)...)
	return number{result, l.results(c, l.callSymbol(l.program.external(name, c.signature), c.args, c.signature.Results))}
}

// calledFunc returns the function that a call names, through any cast.
func calledFunc(callee value.Value) *ir.Func {
	if cast, ok := callee.(*constant.ExprBitCast); ok {
		return calledFunc(cast.From)
	}
	f, _ := callee.(*ir.Func)
	return f
}

// fixedArguments returns how many arguments come before the variable ones, or -1 if the call is not variadic.
func fixedArguments(in *ir.InstCall) int {
	if text, ok := attribute(in.FuncAttrs, parse.FixedArguments); ok {
		n, _ := strconv.Atoi(text)
		return n
	}
	if f := calledFunc(in.Callee); f != nil && lacksPrototype(f) {
		return -1
	}
	if pointer, ok := in.Callee.Type().(*types.PointerType); ok {
		if t, ok := pointer.ElemType.(*types.FuncType); ok && t.Variadic {
			return len(t.Params)
		}
	}
	return -1
}

func unwrap(arg value.Value) (value.Value, []ir.ParamAttribute) {
	if wrapped, ok := arg.(*ir.Arg); ok {
		return wrapped.Value, wrapped.Attrs
	}
	return arg, nil
}

// operands returns what a call calls, which the pre-pass may have made an argument, and what it passes.
func operands(in *ir.InstCall) (callee value.Value, args []value.Value) {
	if len(in.Args) > 0 {
		if first, attributes := unwrap(in.Args[0]); slices.Contains(attributes, ir.ParamAttribute(ir.AttrString(parse.Callee))) {
			return first, in.Args[1:]
		}
	}
	return in.Callee, in.Args
}

func (l *lowerer) call(in *ir.InstCall) parts {
	declared := calledFunc(in.Callee)
	callee, args := operands(in)
	if declared != nil && strings.HasPrefix(declared.GlobalName, "llvm.") {
		return l.intrinsic(declared.GlobalName, in)
	}
	if _, assembly := callee.(*ir.InlineAsm); assembly || len(in.OperandBundles) > 0 || in.Tail == enum.TailMustTail {
		failf("inline assembly, operand bundles and musttail are not supported")
	}
	l.parts(in.Type())
	c, fixed := l.beginCall(l.layout(in.Type())), fixedArguments(in)
	var extra []variadic
	for i, arg := range args {
		arg, attributes := unwrap(arg)
		if declared != nil && i < len(declared.Params) {
			attributes = slices.Concat(attributes, declared.Params[i].Attrs)
		}
		if v := l.argument(c, arg, attributes); fixed < 0 || i < fixed {
			c.pass(v...)
		} else {
			extra = append(extra, variadic{arg.Type(), v})
		}
	}
	if fixed >= 0 {
		c.pass(l.packArguments(c, extra))
	}
	checkParams(c.signature)
	twice := returnsTwice(in.FuncAttrs) || declared != nil && returnsTwice(declared.FuncAttrs)
	return l.promise(l.results(c, l.invoke(c, l.pointer(callee), twice)), in.Type(), returnExtension(in.ReturnAttrs))
}

func (l *lowerer) invoke(c *outgoing, callee *mir.Value, returnsTwice bool) (call *mir.Value) {
	if returnsTwice {
		// The second return comes from deeper in the C stack.
		top := l.StackPointer()
		defer func() {
			call.Pin()
			l.SetStackPointer(top)
		}()
	}
	if symbol, _ := callee.Symbol(); symbol != nil {
		return l.callSymbol(symbol, c.args, c.signature.Results)
	}
	return l.CallIndirect(c.signature, callee, c.args)
}

func (l *lowerer) argument(c *outgoing, arg value.Value, attributes []ir.ParamAttribute) parts {
	var copied types.Type
	var align ir.Align
	for _, a := range attributes {
		switch a := a.(type) {
		case ir.Byval:
			if copied = a.Typ; copied == nil {
				copied = arg.Type().(*types.PointerType).ElemType
			}
		case ir.Align:
			align = a
		}
	}
	if copied == nil {
		return l.normalise(arg, paramExtension(attributes) == signExtended)
	}
	layout := l.layout(copied)
	slot := l.temporary(c, layout.size, alignment(layout.align, align))
	l.copyMemory(slot, l.pointer(arg), l.I32(int64(layout.size)), false)
	return l.List(slot)
}

// normalise extends a narrow integer that leaves the function.
func (l *lowerer) normalise(v value.Value, signed bool) parts {
	if _, integer := v.Type().(*types.IntType); integer {
		return l.extended(l.number(v), signed)
	}
	return l.value(v)
}

// promise records how an attribute says that an incoming integer is extended.
func (l *lowerer) promise(v parts, t types.Type, how extension) parts {
	if integer, ok := t.(*types.IntType); ok && how != unspecified && integer.BitSize < 32 {
		v[0].Promise(int(integer.BitSize), how == signExtended)
	}
	return v
}

type variadic struct {
	typ   types.Type
	value parts
}

// variadicSlot is where a variable argument lies. Clang's va_arg expects 128-bit integers at multiples of 16.
func (l *lowerer) variadicSlot(t types.Type) (size, align uint64) {
	layout := l.layout(t)
	if integer, ok := t.(*types.IntType); ok && integer.BitSize > 64 {
		return layout.size, 16
	}
	return max(layout.size, 4), alignment(max(layout.align, 4), 0)
}

func (l *lowerer) packArguments(c *outgoing, args []variadic) *mir.Value {
	if len(args) == 0 {
		return l.I32(0)
	}
	var widest uint64
	for _, arg := range args {
		_, align := l.variadicSlot(arg.typ)
		widest = max(widest, align)
	}
	start := l.temporary(c, 0, widest)
	for _, arg := range args {
		size, align := l.variadicSlot(arg.typ)
		shape := l.storedParts(arg.typ)
		if _, integer := arg.typ.(*types.IntType); integer && size == 4 {
			shape = pointerLayout.parts
		}
		l.store(shape, arg.value, l.temporary(c, size, align))
	}
	return start
}

func (l *lowerer) nextArgument(list *mir.Value, t types.Type) parts {
	size, align := l.variadicSlot(t)
	at := l.Load(wasm.I32, 4, list, 0, false)
	if align > 4 {
		at = l.OpConst(wasm.OpI32And, l.OpConst(wasm.OpI32Add, at, int64(align-1)), -int64(align))
	}
	l.Store(l.OpConst(wasm.OpI32Add, at, int64(size)), 4, list, 0)
	shape := slices.Clone(l.storedParts(t))
	for i := range shape {
		shape[i].bits = 8 * shape[i].bytes() // the caller may have extended the sign
	}
	return l.load(shape, at, false)
}
