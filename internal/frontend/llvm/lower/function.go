package lower

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/frontend/llvm/parse"
	"github.com/emterp/emterp/internal/frontend/llvm/reloop"
	"github.com/emterp/emterp/internal/wasm"
)

// maxBlocks bounds a function, and so the recursion over its graph.
const maxBlocks = 1 << 19

// lowerer is one worker. It reports a problem by panicking, and Program.guard makes that an error at its place.
type lowerer struct {
	mir.Func
	layouts
	program   *Program
	unit      *unit
	place     parse.Place
	addressed map[value.Value]int64
	files     map[any]string

	function *ir.Func
	values   map[value.Value]parts
	indices  map[value.Value]int // of the function's blocks
	starts   []*mir.Block        // by index; nil where control cannot come
	origins  []int               // the index of the block that each mir.Block was made for
	result   *mir.Value          // where a result of several parts goes
	variadic *mir.Value
	frameTop uint64
}

func (l *lowerer) value(v value.Value) parts {
	if c, ok := v.(constant.Constant); ok {
		return l.constant(c)
	}
	result, ok := l.values[v]
	if !ok {
		failf("%s is used where its definition may not have run", v.Ident())
	}
	return result
}

// typed is value for an operand that must have type t. Pointers are all alike.
func (l *lowerer) typed(v value.Value, t types.Type) parts {
	if have, want := l.parts(v.Type()), l.parts(t); !slices.Equal(have, want) {
		failf("an operand has type %s, where %s belongs", v.Type(), t)
	}
	return l.value(v)
}

func (l *lowerer) number(v value.Value) number {
	t := v.Type()
	if isVector(t) {
		failf("an operand has type %s, where a number belongs", t)
	}
	return number{scalarOf(t), l.value(v)}
}

func (l *lowerer) pointer(v value.Value) *mir.Value {
	if _, ok := v.Type().(*types.PointerType); !ok {
		failf("an operand has type %s, where a pointer belongs", v.Type())
	}
	return l.value(v)[0]
}

func (l *lowerer) condition(v value.Value) *mir.Value {
	return l.Extend(l.typed(v, types.I1)[0], 1, false)
}

func (l *lowerer) define(v value.Value, result parts) {
	shape := pointerLayout.parts
	if _, address := v.(*ir.InstGetElementPtr); !address {
		shape = l.parts(v.Type())
	}
	if !slices.EqualFunc(result, shape, func(v *mir.Value, p part) bool { return v.Type == p.kind }) {
		failf("the result is not of type %s", v.Type())
	}
	if len(result) > 0 || !v.Type().Equal(types.Void) {
		l.values[v] = slices.Clip(result)
	}
}

// compile lowers blocks in reverse postorder, where only phi nodes use a value before its definition.
func (l *lowerer) compile(f *ir.Func, signature *wasm.FuncType) *object.Code {
	if len(f.Blocks) > maxBlocks {
		failf("a function is limited to %d blocks", maxBlocks)
	}
	if f.Prefix != nil || f.Prologue != nil || f.GC != "" {
		failf("prefix, prologue and gc are not supported")
	}
	l.enter(f, signature)
	source, order := l.source(f), l.orderBlocks()
	l.Jump(l.starts[0])
	for _, i := range order {
		l.block(i, source)
	}
	for _, i := range order {
		l.completePhis(i)
	}
	l.place.Block = -1
	return l.finish(source)
}

func (l *lowerer) finish(source *object.Source) *object.Code {
	code, err := l.Compile(source)
	if err != nil {
		panic(err)
	}
	return code
}

// emptied returns m without entries. Clearing costs a map's whole capacity, so a large one is dropped.
func emptied[V any](m map[value.Value]V, size int) map[value.Value]V {
	if m == nil || len(m) > 256 || size > 256 {
		return make(map[value.Value]V, size)
	}
	clear(m)
	return m
}

func (l *lowerer) enter(f *ir.Func, signature *wasm.FuncType) {
	size := len(f.Params)
	for _, b := range f.Blocks {
		size += len(b.Insts)
	}
	l.function, l.values, l.indices = f, emptied(l.values, size), emptied(l.indices, len(f.Blocks))
	l.result, l.variadic, l.frameTop = nil, nil, 0
	params := l.Reset(signature)
	if len(l.parts(f.Sig.RetType)) > 1 {
		l.result, params = params[0], params[1:]
	}
	for _, param := range f.Params {
		n := len(l.parts(param.Typ))
		l.define(param, l.promise(params[:n], param.Typ, paramExtension(param.Attrs)))
		params = params[n:]
	}
	if f.Sig.Variadic {
		l.variadic = params[0]
	}
}

func targets(t ir.Terminator) []value.Value {
	switch t := t.(type) {
	case *ir.TermRet, *ir.TermUnreachable:
		return nil
	case *ir.TermBr:
		return []value.Value{t.Target}
	case *ir.TermCondBr:
		return []value.Value{t.TargetTrue, t.TargetFalse}
	case *ir.TermIndirectBr:
		return t.ValidTargets
	case *ir.TermSwitch:
		list := make([]value.Value, 0, len(t.Cases)+1)
		for _, c := range t.Cases {
			list = append(list, c.Target)
		}
		return append(list, t.TargetDefault)
	case nil:
		failf("the block has no terminator")
	}
	failf("%s is not supported", describe(t))
	return nil
}

func (l *lowerer) orderBlocks() []int {
	blocks := l.function.Blocks
	for i, b := range blocks {
		l.indices[b] = i
	}
	nodes := make([]reloop.Node, len(blocks))
	for i, b := range blocks {
		l.place.Block, l.place.Instruction = i, len(b.Insts)
		for _, target := range targets(b.Term) {
			if l.indices[target] == 0 {
				failf("a branch goes to the entry block, or out of its function")
			}
			nodes[i].Succs = append(nodes[i].Succs, l.indices[target])
		}
	}
	order := reloop.Order(nodes)
	l.starts, l.origins = make([]*mir.Block, len(blocks)), append(l.origins[:0], -1)
	for _, i := range order {
		l.starts[i], l.origins = l.NewBlock(), append(l.origins, i)
	}
	return order
}

func (l *lowerer) start(block value.Value) *mir.Block { return l.starts[l.indices[block]] }

func (l *lowerer) block(index int, source *object.Source) {
	b := l.function.Blocks[index]
	l.Block, l.place.Block = l.starts[index], index
	if index == 0 {
		// Slots come first, because calls use the frame beyond them.
		for i, in := range b.Insts {
			if alloca, ok := in.(*ir.InstAlloca); ok && hasFixedSize(alloca) {
				l.place.Instruction = i
				l.define(alloca, l.List(l.allocate(alloca, true)))
			}
		}
	}
	for i, in := range b.Insts {
		l.place.Instruction = i
		l.locateSource(in, source)
		if phi, ok := in.(*ir.InstPhi); ok {
			l.definePhi(phi)
		} else if alloca, ok := in.(*ir.InstAlloca); ok && index == 0 && hasFixedSize(alloca) {
			continue
		} else if result := l.instruction(in); hasResult(in) {
			l.define(in.(value.Value), result)
		}
	}
	l.place.Instruction = len(b.Insts)
	l.locateSource(b.Term, source)
	l.terminate(b.Term)
	for len(l.origins) < l.Blocks() {
		l.origins = append(l.origins, index)
	}
}

func hasResult(in ir.Instruction) bool {
	_, ok := in.(value.Value)
	return ok
}

func hasFixedSize(in *ir.InstAlloca) bool {
	_, fixed := in.NElems.(*constant.Int)
	return fixed || in.NElems == nil
}

// definePhi promises that narrow integers arrive zero-extended, as loads and comparisons leave them.
func (l *lowerer) definePhi(phi *ir.InstPhi) {
	if l.place.Block == 0 {
		failf("the entry block has a phi node")
	}
	shape := l.parts(phi.Type())
	result := l.Room(len(shape))
	for i, p := range shape {
		result[i] = l.Phi(p.kind).Promise(p.bits, false)
	}
	l.define(phi, result)
}

func (l *lowerer) completePhis(index int) {
	l.place.Block, l.Position = index, nil
	for i, in := range l.function.Blocks[index].Insts {
		phi, ok := in.(*ir.InstPhi)
		if !ok {
			continue
		}
		l.place.Instruction = i
		incoming := make(map[value.Value]value.Value, len(phi.Incs))
		for _, in := range phi.Incs {
			incoming[in.Pred] = in.X
		}
		shape, nodes := l.parts(phi.Type()), l.values[phi]
		for j, pred := range l.starts[index].Preds() {
			from := l.function.Blocks[l.origins[pred.ID()]]
			if incoming[from] == nil {
				failf("the phi node has no value for %s", from.Ident())
			}
			l.Block = pred
			for k, v := range l.typed(incoming[from], phi.Type()) {
				l.SetIncoming(nodes[k], j, l.Extend(v, shape[k].bits, false))
			}
		}
	}
}

func (l *lowerer) terminate(t ir.Terminator) {
	switch t := t.(type) {
	case *ir.TermRet:
		l.leave(t.X)
	case *ir.TermBr:
		l.Jump(l.start(t.Target))
	case *ir.TermCondBr:
		l.Branch(l.condition(t.Cond), l.start(t.TargetTrue), l.start(t.TargetFalse))
	case *ir.TermSwitch:
		l.switchOn(t)
	case *ir.TermIndirectBr:
		var cases []mir.Case
		for _, target := range t.ValidTargets {
			cases = append(cases, mir.Case{Value: l.blockAddress(l.function, target), Target: l.start(target)})
		}
		if address := l.pointer(t.Addr); len(cases) == 0 {
			l.Trap()
		} else {
			l.Switch(address, cases, cases[0].Target)
		}
	default:
		l.Trap()
	}
}

func (l *lowerer) leave(v value.Value) {
	t := l.function.Sig.RetType
	var result parts
	if v != nil {
		l.typed(v, t)
		result = l.normalise(v, returnExtension(l.function.ReturnAttrs) == signExtended)
	}
	switch shape := l.parts(t); {
	case len(result) != len(shape):
		failf("the function must return a value of type %s", t)
	case len(result) == 1:
		l.Return(result[0])
	default:
		l.store(shape, result, l.result)
		l.Return(nil)
	}
}

func (l *lowerer) switchOn(t *ir.TermSwitch) {
	x := l.number(t.X)
	cases := make([]mir.Case, len(t.Cases))
	index := l.extended(x, false)[0]
	if len(x.limbs) > 1 {
		index = l.I32(0)
	}
	for i, c := range t.Cases {
		key := number{x.scalar, l.typed(c.X, t.X.Type())}
		n, constant := l.extended(key, false)[0].Int()
		if !constant {
			failf("a case must be an integer constant")
		}
		if len(x.limbs) > 1 { // too wide for a table, so it switches on the number of the case that matches
			n = int64(i + 1)
			index = l.Select(l.compare(enum.IPredEQ, x, key), l.I32(n), index)
		}
		cases[i] = mir.Case{Value: n, Target: l.start(c.Target)}
	}
	l.Switch(index, cases, l.start(t.TargetDefault))
}
