package translate

import (
	"cmp"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/internal/wasm"
)

// function translates one function. Its first variables are the locals.
type function struct {
	builder
	variables
	w        wasm.Walker
	body     *rewrite.Body
	node     *node
	stack    []operand
	labels   []label
	traps    map[int64]*ir.Block
	landings map[rewrite.Jump]*node
	// fuel is the variable that holds the ticks between calls, or -1 if they stay in the context.
	fuel int
	// thrown is the latest read of the global that tells of an exception.
	thrown value.Value

	// These are set in a resumable function: where it chooses its site, and the variable of each operand.
	resume   *ir.TermSwitch
	entry    *node
	operands map[operandKey]int

	located locations
}

type operandKey struct {
	height int
	t      types.Type
}

// operand is an entry of the WebAssembly stack.
type operand struct {
	// value is an i1 if the operand is an i32 that a comparison has made. It is nil if the operand is in variable.
	value    value.Value
	variable int
}

// stepsPerByte is many times what real code needs.
const stepsPerByte, baseSteps = 400, 4 << 20

func (u *unit) newFunction(fn *ir.Func, memory int, index uint32, body *rewrite.Body) *function {
	f := &function{builder: u.begin(fn, memory), body: body, traps: map[int64]*ir.Block{}, landings: map[rewrite.Jump]*node{}, fuel: -1}
	f.steps = baseSteps + stepsPerByte*len(body.Code)
	f.node = f.newNode(f.Block, false)
	f.w.ResetBody(u.m.Outline, index, &body.Func)
	for _, t := range f.w.Locals {
		f.add(typeOf(t))
	}
	f.beginLines()
	if u.m.Plan.Metering.CountsFuel() {
		f.fuel = f.add(types.I64)
		f.loadFuel()
	}
	return f
}

func (u *unit) define(index uint32, body *rewrite.Body) error {
	f := u.newFunction(u.callee(index), 0, index, body)
	for local, param := range f.params() {
		f.node.set(local, param)
	}
	return f.translate()
}

func (u *unit) defineResumable(fn uint32) error {
	body := u.m.Resumable(&u.rewriter, fn)
	f := u.newFunction(u.declare(abi.Symbol(abi.Resume, fn), fromGo), memoryFromGo, u.m.Body(fn), &body)
	f.entry, f.operands = f.node, map[operandKey]int{}
	f.resume = f.NewSwitch(f.fn.Params[0], f.trapBlock(abi.Unreachable))
	f.moveTo(f.newNode(f.fn.NewBlock(""), false)) // nothing leads to the function's start
	return f.translate()
}

// addResumeEntry lets a resumable function start at the loop that has just been opened.
func (f *function) addResumeEntry(loop *label) {
	index := f.body.Loops[f.w.Offset]
	if index == 0 {
		return
	}
	here, saved := f.node, f.body.Sites[index].Values
	f.moveTo(f.after(f.entry))
	f.resume.Cases = append(f.resume.Cases, ir.NewCase(i64(int64(index)), f.Block))
	list := make([]wasm.ValType, len(saved))
	for i, s := range saved {
		list[i] = s.Type
	}
	for i, v := range f.readSlots(f.fn.Params[1], list) {
		f.node.set(int(saved[i].Local), v)
	}
	// The operands are the values that lie highest in the VM's frame.
	bySlot := slices.SortedFunc(slices.Values(saved), func(a, b unwind.Saved) int { return cmp.Compare(a.Slot, b.Slot) })
	for height, s := range bySlot[len(bySlot)-len(f.stack):] {
		variable := f.stack[height].variable
		if height >= loop.height {
			variable = loop.variables[height-loop.height]
		}
		f.node.set(variable, f.get(f.node, int(s.Local)))
	}
	f.jump(loop.target)
	f.moveTo(here)
}

// keepOperands puts the operands in variables, in a resumable function. Its entries pass by the code that made them.
func (f *function) keepOperands() {
	for height := len(f.stack) - 1; f.resume != nil && height >= f.labels[len(f.labels)-1].height; height-- {
		v := f.valueOf(f.stack[height])
		key := operandKey{height, typeOf(f.w.Stack[height])}
		if _, known := f.operands[key]; !known {
			f.operands[key] = f.add(key.t)
		}
		f.node.set(f.operands[key], v)
		f.stack[height] = operand{variable: f.operands[key]}
	}
}

func (f *function) translate() error {
	f.open(nil, f.w.Blocks[0].Type.Results)
	for f.w.Next() && f.steps > 0 {
		if f.body.Jumps.Landings[f.w.Offset] {
			f.land()
		}
		f.instruction()
		f.locate()
	}
	return cmp.Or(f.w.Err(), f.finish())
}

func (f *function) instruction() {
	w := &f.w
	switch w.Op {
	case wasm.OpNop:
	case wasm.OpCall:
		f.callDirect()
	case wasm.OpCallIndirect:
		f.callIndirect()
	case wasm.OpDrop:
		f.pop()
	case wasm.OpSelect, wasm.OpSelectT:
		condition := f.popCondition()
		choices := f.popValues(2)
		f.push(f.NewSelect(condition, choices[0], choices[1]))
	case wasm.OpLocalGet:
		f.push(f.get(f.node, int(w.Index)))
	case wasm.OpLocalSet:
		f.node.set(int(w.Index), f.popValue())
	case wasm.OpLocalTee:
		f.node.set(int(w.Index), f.valueOf(f.stack[len(f.stack)-1]))
	case wasm.OpGlobalGet, wasm.OpGlobalSet:
		f.global()
	case wasm.OpI32Const, wasm.OpI64Const, wasm.OpF32Const, wasm.OpF64Const, wasm.OpV128Const, wasm.OpRefNull:
		f.push(f.constant(wasm.Const{Op: w.Op, Lo: w.Lo, Hi: w.Hi}))
	case wasm.OpRefIsNull:
		f.push(f.NewICmp(enum.IPredEQ, f.popValue(), i32(0)))
	case wasm.OpMemorySize:
		bytes := f.NewSub(f.context(types.I64, abi.Size), i64(int64(f.m.Source.NullGuard)))
		f.push(f.NewTrunc(f.NewUDiv(bytes, i64(wasm.PageSize)), types.I32))
	case wasm.OpMemoryCopy, wasm.OpMemoryFill:
		f.bulkMemory()
	default:
		switch {
		case w.Op.Is(wasm.Control):
			f.control()
		case w.Op.Info().Imm == wasm.ImmMem || w.Op.Info().Imm == wasm.ImmMemLane:
			f.access()
		default:
			f.compute()
		}
	}
}

func (f *function) push(v value.Value) { f.stack = append(f.stack, operand{value: v}) }

func (f *function) pop() operand {
	o := f.stack[len(f.stack)-1]
	f.stack = f.stack[:len(f.stack)-1]
	return o
}

func (f *function) valueOf(o operand) value.Value {
	switch {
	case o.value == nil:
		return f.get(f.node, o.variable)
	case o.value.Type().Equal(types.I1):
		return f.NewZExt(o.value, types.I32)
	}
	return o.value
}

func (f *function) popValue() value.Value { return f.valueOf(f.pop()) }

func (f *function) topValues(count int) []value.Value {
	values := make([]value.Value, count)
	for i, o := range f.stack[len(f.stack)-count:] {
		values[i] = f.valueOf(o)
	}
	return values
}

func (f *function) popValues(count int) []value.Value {
	values := f.topValues(count)
	f.stack = f.stack[:len(f.stack)-count]
	return values
}

func (f *function) popCondition() value.Value {
	o := f.pop()
	if o.value != nil && o.value.Type().Equal(types.I1) {
		return o.value
	}
	return f.NewICmp(enum.IPredNE, f.valueOf(o), i32(0))
}

// constantOf returns the value of an integer that is known by now to be constant.
func constantOf(v value.Value) (int64, bool) {
	c, known := v.(*constant.Int)
	if !known {
		return 0, false
	}
	return c.X.Int64(), true
}

func (f *function) constant(c wasm.Const) value.Value {
	switch c.Op {
	case wasm.OpI64Const:
		return i64(int64(c.Lo))
	case wasm.OpF32Const:
		return f.float(constant.NewBitCast(i32(int64(int32(c.Lo))), types.Float), c.Lo&^(1<<31), 0x3f800000)
	case wasm.OpF64Const:
		return f.float(constant.NewBitCast(i64(int64(c.Lo)), types.Double), c.Lo&^(1<<63), 0x3ff0000000000000)
	case wasm.OpV128Const:
		return constant.NewVector(vector, i64(int64(c.Lo)), i64(int64(c.Hi)))
	case wasm.OpRefNull:
		return i32(0)
	}
	return i32(int64(int32(c.Lo)))
}

// float hides zero and one. LLVM would drop an operation with them, which must still quiet a signalling NaN.
func (f *function) float(c constant.Constant, magnitude, one uint64) value.Value {
	if magnitude == 0 || magnitude == one {
		return f.opaque(c)
	}
	return c
}

// opaque returns a float or a vector as it is, through assembly that LLVM cannot see into.
func (b *builder) opaque(v value.Value) value.Value {
	constraint := "=x,0"
	if b.ARM64 {
		constraint = "=w,0"
	}
	call := b.NewCall(ir.NewInlineAsm(types.NewPointer(types.NewFunc(v.Type(), v.Type())), "", constraint), v)
	call.FuncAttrs = []ir.FuncAttribute{enum.FuncAttrReadNone, enum.FuncAttrNoUnwind}
	return call
}

func (f *function) global() {
	slot, g := f.w.Index, &f.m.Outline.Globals[f.w.Index]
	t, isFuel := typeOf(g.Type), slot == f.m.Ticks && f.fuel >= 0
	switch isGet := f.w.Op == wasm.OpGlobalGet; {
	case !g.Mutable:
		f.push(f.constant(g.Init))
	case isFuel && isGet:
		f.push(f.get(f.node, f.fuel))
	case isFuel:
		f.node.set(f.fuel, f.popValue())
	case isGet:
		v := f.context(t, abi.Global(f.m, slot))
		if f.push(v); f.m.Source.Lowering != nil && slot == f.m.Thrown {
			f.thrown = v
		}
	default:
		f.store(f.popValue(), f.pointer(t, nil, abi.Global(f.m, slot)))
	}
}

func (f *function) loadFuel() {
	if f.fuel >= 0 {
		f.node.set(f.fuel, f.context(types.I64, abi.Global(f.m, f.m.Ticks)))
	}
}

func (f *function) storeFuel() {
	if f.fuel >= 0 {
		f.store(f.get(f.node, f.fuel), f.pointer(types.I64, nil, abi.Global(f.m, f.m.Ticks)))
	}
}

func (f *function) callDirect() {
	if f.isRare(f.w.Index) {
		f.markUnlikely()
	}
	f.callWithOperands(f.callee(f.w.Index))
}

func (f *function) callWithOperands(callee value.Value) {
	t := f.w.Signature()
	args := f.popValues(len(t.Params))
	f.storeFuel()
	for _, result := range f.results(f.call(callee, args), len(t.Results)) {
		f.push(result)
	}
	f.loadFuel()
}

func (f *function) callIndirect() {
	t, table := f.w.Signature(), abi.Table(f.w.Index2)
	index := f.NewZExt(f.popValue(), types.I64)
	f.trapIf(f.NewICmp(enum.IPredUGE, index, f.context(types.I64, table+8)), abi.UndefinedElement)
	elementType := types.NewStruct(types.NewPointer(f.signature(&t)), types.I64)
	elements := f.context(types.NewPointer(elementType), table)
	field := func(i int64) value.Value {
		return f.NewLoad(elementType.Fields[i], f.NewGetElementPtr(elementType, elements, index, i32(i)))
	}
	found := field(1)
	mismatch := f.NewICmp(enum.IPredNE, found, i64(int64(f.m.Source.TypeIDs[f.w.Index])+1))
	f.unless(mismatch, func() {
		f.store(f.NewOr(index, i64(rewrite.IndirectSite(&f.w.Instr))), f.pointer(types.I64, nil, abi.Global(f.m, f.m.Indirect)))
		f.trap(f.NewSelect(f.NewICmp(enum.IPredEQ, found, i64(0)), i32(abi.NullElement), i32(abi.SignatureMismatch)))
	})
	f.callWithOperands(field(0))
}
