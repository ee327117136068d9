package translate

import (
	"math"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
)

// label is an open block. The rewritten code has nothing unreachable but else and end.
type label struct {
	// target is where a branch leads, with its values in variables. It is nil until there is a branch, except in a loop.
	target    *node
	variables []int
	height    int // of the operands beneath it
	isLoop    bool

	// These are set in an if, until its else.
	otherwise *node
	params    []operand
	choice    *ir.TermCondBr
}

func (f *function) open(params, carried []wasm.ValType) *label {
	l := label{height: len(f.stack) - len(params)}
	for _, t := range carried {
		l.variables = append(l.variables, f.add(typeOf(t)))
	}
	f.labels = append(f.labels, l)
	return &f.labels[len(f.labels)-1]
}

func (f *function) moveTo(n *node) {
	f.switchBlock(n.last)
	f.node = n
}

// after returns a new node that follows another.
func (f *function) after(pred *node) *node {
	n := f.newNode(f.fn.NewBlock(""), false)
	n.preds = []*node{pred}
	return n
}

func (f *function) jump(to *node) {
	to.preds = append(to.preds, f.node)
	f.NewBr(to.first)
}

// carry gives a label the operands that a branch to it carries, and returns where that leads.
func (f *function) carry(l *label) *node {
	for i, v := range f.topValues(len(l.variables)) {
		f.node.set(l.variables[i], v)
	}
	if l.target == nil {
		l.target = f.newNode(f.fn.NewBlock(""), true)
	}
	return l.target
}

// arrive goes on at a label's target, with the operands that it has been given.
func (f *function) arrive(l *label) {
	f.nodes++
	l.target.order = f.nodes
	f.moveTo(l.target)
	f.stack = f.stack[:l.height]
	for _, variable := range l.variables {
		f.push(f.get(f.node, variable))
	}
}

func (f *function) label(depth uint32) *label { return &f.labels[len(f.labels)-1-int(depth)] }

func (f *function) control() {
	switch w := &f.w; w.Op {
	case wasm.OpUnreachable:
		f.NewBr(f.trapBlock(abi.Unreachable))
	case wasm.OpBlock:
		f.keepOperands()
		f.open(w.Signature().Params, w.Signature().Results)
	case wasm.OpLoop:
		f.openLoop()
	case wasm.OpIf:
		f.openIf()
	case wasm.OpElse:
		f.beginElse(f.label(0))
	case wasm.OpEnd:
		f.end()
	case wasm.OpBr:
		if jump, found := f.body.Jumps.From[w.Offset]; found {
			f.follow(jump)
		} else {
			f.jump(f.carry(f.label(w.Index)))
		}
	case wasm.OpBrIf:
		weights := f.branchWeights()
		condition := f.popCondition()
		target, next := f.carry(f.label(w.Index)), f.after(f.node)
		target.preds = append(target.preds, f.node)
		f.NewCondBr(condition, target.first, next.first).Metadata = weights
		f.moveTo(next)
	case wasm.OpBrTable:
		f.branchTable()
	case wasm.OpReturn:
		f.leave()
	}
}

func (f *function) openLoop() {
	f.keepOperands()
	params := f.w.Signature().Params
	l := f.open(params, params)
	l.isLoop = true
	f.jump(f.carry(l))
	if f.resume != nil {
		f.addResumeEntry(l)
	}
	f.arrive(l)
}

func (f *function) openIf() {
	weights := f.branchWeights()
	condition := f.popCondition()
	f.keepOperands()
	l := f.open(f.w.Signature().Params, f.w.Signature().Results)
	then := f.after(f.node)
	l.otherwise, l.params = f.after(f.node), slices.Clone(f.stack[l.height:])
	l.choice = f.NewCondBr(condition, then.first, l.otherwise.first)
	l.choice.Metadata = weights
	f.moveTo(then)
}

var unlikely = &metadata.Attachment{Name: "prof", Node: &metadata.Tuple{
	MetadataID: -1, Fields: []metadata.Field{&metadata.String{Value: "branch_weights"}, i32(1), i32(1 << 20)},
}}

// branchWeights says that a branch on the top operand is seldom taken, if that tells of an exception.
func (f *function) branchWeights() ir.Metadata {
	if f.thrown != nil && f.stack[len(f.stack)-1].value == f.thrown {
		return ir.Metadata{unlikely}
	}
	return nil
}

// markUnlikely says that the innermost if is seldom taken.
func (f *function) markUnlikely() {
	if choice := f.label(0).choice; choice != nil {
		choice.Metadata = ir.Metadata{unlikely}
	}
}

func (f *function) fallsThrough() bool { return f.Term == nil }

func (f *function) beginElse(l *label) {
	if f.fallsThrough() {
		f.jump(f.carry(l))
	}
	f.moveTo(l.otherwise)
	f.stack = append(f.stack[:l.height], l.params...)
	l.otherwise, l.choice = nil, nil
}

func (f *function) end() {
	l := f.label(0)
	if l.otherwise != nil {
		f.beginElse(l)
	}
	switch {
	case l.target != nil && !l.isLoop:
		if f.fallsThrough() {
			f.jump(f.carry(l))
		}
		f.arrive(l)
	case !f.fallsThrough(): // nothing leads past the block
		f.moveTo(f.newNode(f.fn.NewBlock(""), false))
		f.stack = f.stack[:l.height]
		for _, t := range f.w.Label(0).Type.Results {
			f.push(zero(typeOf(t)))
		}
	}
	f.labels = f.labels[:len(f.labels)-1]
	if len(f.labels) == 0 {
		f.leave()
	}
}

func (f *function) leave() {
	results := f.topValues(len(f.w.Blocks[0].Type.Results))
	f.storeFuel()
	if f.resume == nil {
		f.ret(results)
		return
	}
	f.writeSlots(f.fn.Params[1], results)
	f.NewRet(nil)
}

// branchTable gives each target a node of its own, so that its phis have one entry however many cases lead there.
func (f *function) branchTable() {
	index, from, edges := f.popValue(), f.node, map[uint32]*ir.Block{}
	edge := func(depth uint32) *ir.Block {
		if edges[depth] == nil {
			f.moveTo(f.after(from))
			edges[depth] = f.Block
			f.jump(f.carry(f.label(depth)))
			f.landings[rewrite.Jump{At: f.w.Offset, ToCase: true, Depth: depth}] = f.label(depth).target
		}
		return edges[depth]
	}
	labels, otherwise := f.w.Labels, f.w.Index
	choice := from.last.NewSwitch(index, nil)
	if f.body.Jumps.Threaded[f.w.Offset] {
		// Without a branch for the range, the dispatch is one block, which LLVM copies to the end of each case.
		choice.X = f.math("umin", index, i32(int64(len(labels))))
		choice.TargetDefault = f.aside(func() { f.NewUnreachable() })
		labels, otherwise = append(labels, otherwise), math.MaxUint32
	} else {
		choice.TargetDefault = edge(otherwise)
	}
	for i, depth := range labels {
		if depth != otherwise {
			choice.Cases = append(choice.Cases, ir.NewCase(i32(int64(i)), edge(depth)))
		}
	}
}

func (f *function) follow(jump rewrite.Jump) {
	if !jump.ToCase { // LLVM would remove an empty block, and then have no place for its copy of the dispatch
		keep := ir.NewInlineAsm(types.NewPointer(types.NewFunc(types.Void)), "", "")
		keep.SideEffect = true
		f.NewCall(keep)
	}
	f.jump(f.landings[jump])
}

// land begins a node that jumps can lead to.
func (f *function) land() {
	n := f.newNode(f.fn.NewBlock(""), true)
	f.jump(n)
	f.moveTo(n)
	f.landings[rewrite.Jump{At: f.w.Offset}] = n
}

func (f *function) trap(code value.Value) {
	call := f.call(f.trapFunc(), []value.Value{code})
	if f.lines != nil {
		call.FuncAttrs = []ir.FuncAttribute{enum.FuncAttrNoMerge}
	}
	f.NewUnreachable()
}

// aside writes a block that ends in a trap, and leaves the builder where it was.
func (f *function) aside(write func()) *ir.Block {
	here, block := f.Block, f.fn.NewBlock("")
	f.switchBlock(block)
	write()
	f.switchBlock(here)
	return block
}

// trapBlock is shared within the function, unless each trap must have its line.
func (f *function) trapBlock(code int64) *ir.Block {
	if f.traps[code] == nil || f.lines != nil {
		f.traps[code] = f.aside(func() { f.trap(i32(code)) })
	}
	return f.traps[code]
}

func (f *function) trapIf(condition value.Value, code int64) { f.leaveIf(condition, f.trapBlock(code)) }

// unless goes on if a condition is false. Otherwise it runs what trap writes.
func (f *function) unless(condition value.Value, trap func()) { f.leaveIf(condition, f.aside(trap)) }

func (f *function) leaveIf(condition value.Value, to *ir.Block) {
	f.node.last = f.fn.NewBlock("")
	f.NewCondBr(condition, to, f.node.last)
	f.switchBlock(f.node.last)
}
