package bytecode

import "github.com/emterp/emterp/internal/wasm"

// label is a jump target. Until it is bound, the jumps to it wait in a list.
type label struct {
	bound   bool
	pc      int
	fuel    int32
	waiting []jump
}

// jump locates a jump operand at word at, in the instruction that begins at start.
type jump struct{ start, at int }

type block struct {
	target, otherwise label
	slot              uint32 // of the first value that a branch carries
}

// appendJump ends the instruction that begins at start with a jump to l.
func (c *compiler) appendJump(start int, l *label) {
	j := jump{start, len(c.code)}
	c.code = append(c.code, 0, uint32(c.fuel))
	if l.bound {
		c.resolve(j, l)
	} else {
		l.waiting = append(l.waiting, j)
	}
}

func (c *compiler) resolve(j jump, l *label) {
	c.code[j.at] = uint32(l.pc - j.start)
	c.code[j.at+1] -= uint32(l.fuel)
}

func (c *compiler) bind(l *label) {
	l.bound, l.pc, l.fuel = true, len(c.code), c.fuel
	for _, j := range l.waiting {
		c.resolve(j, l)
	}
}

func (c *compiler) jumpTo(l *label) {
	start := len(c.code)
	c.emit(OpBr)
	c.appendJump(start, l)
}

func (c *compiler) branchIf(t comparison, l *label) {
	start := len(c.code)
	c.jumpIf(t)
	c.appendJump(start, l)
}

func (c *compiler) block(depth uint32) *block { return &c.blocks[len(c.blocks)-1-int(depth)] }

func (c *compiler) control() {
	switch w := &c.w; w.Op {
	case wasm.OpUnreachable:
		c.flush()
		c.emit(OpUnreachable)
	case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
		c.open()
	case wasm.OpElse:
		if w.Reachable() {
			c.branch(0)
		}
		c.bind(&c.block(0).otherwise)
		c.replace(w.Label(0).Height, w.Label(0).Type.Params)
	case wasm.OpEnd:
		c.end()
	case wasm.OpBr:
		c.branch(w.Index)
	case wasm.OpReturn:
		c.leave()
	case wasm.OpBrIf:
		c.conditionalBranch()
	case wasm.OpBrTable:
		c.tableBranch()
	default:
		c.call()
	}
}

func (c *compiler) open() {
	w := &c.w
	var test comparison
	if w.Op == wasm.OpIf {
		test = c.popTest(false)
	}
	c.settle()
	c.blocks = append(c.blocks, block{slot: c.nextSlot() - uint32(wasm.Slots(w.Signature().Params))})
	switch w.Op {
	case wasm.OpIf:
		c.branchIf(test.negated(), &c.block(0).otherwise)
	case wasm.OpLoop:
		c.emit(OpLoop, c.takeFuel())
		c.bind(&c.block(0).target)
		c.point(w.Offset+uint32(len(w.Bytes())), false)
	}
}

func (c *compiler) end() {
	w, b := &c.w, c.block(0)
	source, isBody := w.Label(0), len(c.blocks) == 1
	if isBody && len(b.target.waiting) == 0 {
		if w.Reachable() {
			c.leave()
		}
		return
	}
	if w.Reachable() {
		c.settle()
	}
	if source.Op == wasm.OpIf {
		c.bind(&b.otherwise)
	}
	if source.Op != wasm.OpLoop {
		c.bind(&b.target)
	}
	c.replace(source.Height, source.Type.Results)
	if isBody {
		c.leave()
	}
	c.blocks = c.blocks[:len(c.blocks)-1]
}

// carry copies the top count operands to the slots from slot on. Several must be settled already.
func (c *compiler) carry(slot uint32, count int) {
	switch values := c.stack[len(c.stack)-count:]; {
	case count == 1:
		c.copyTo(slot, values[0])
	case count > 1 && values[0].slot != slot:
		c.emit(OpMove, slot, values[0].slot, c.nextSlot()-values[0].slot)
	}
}

// prepare readies the top count operands for carry, on the path that all outcomes share.
func (c *compiler) prepare(count int) {
	if c.flush(); count > 1 {
		c.settle()
	}
}

// inPlace reports whether a branch to this depth has nothing to copy.
func (c *compiler) inPlace(depth uint32) bool {
	count := len(c.w.Label(depth).LabelTypes())
	if count == 0 {
		return true
	}
	first := c.stack[len(c.stack)-count]
	return first.place == inSlot && first.slot == c.block(depth).slot
}

func (c *compiler) branch(depth uint32) {
	if int(depth) == len(c.blocks)-1 {
		c.leave()
		return
	}
	count := len(c.w.Label(depth).LabelTypes())
	c.prepare(count)
	c.carry(c.block(depth).slot, count)
	c.jumpTo(&c.block(depth).target)
}

func (c *compiler) leave() {
	results := c.w.Blocks[0].Type.Results
	c.prepare(len(results))
	if c.options.ChecksReturns {
		c.checkFuel()
	}
	if wasm.Slots(results) == 1 {
		c.emit(OpReturnValue, c.register(c.stack[len(c.stack)-1]), uint32(c.fuel))
		return
	}
	c.carry(0, len(results))
	c.emit(OpReturn, uint32(c.fuel))
}

// checkFuel writes a jump to the next instruction, which pays what is due and looks at the rest.
func (c *compiler) checkFuel() {
	var next label
	c.jumpTo(&next)
	c.fuel = 0
	c.bind(&next)
}

func (c *compiler) conditionalBranch() {
	depth, test := c.w.Index, c.popTest(false)
	c.prepare(len(c.w.Label(depth).LabelTypes()))
	if c.inPlace(depth) {
		c.branchIf(test, &c.block(depth).target)
		return
	}
	var skip label
	c.branchIf(test.negated(), &skip)
	c.branch(depth)
	c.bind(&skip)
}

func (c *compiler) tableBranch() {
	w := &c.w
	c.flush()
	index := c.register(c.pop())
	c.prepare(len(w.Label(w.Index).LabelTypes()))
	start := len(c.code)
	c.emit(OpBrTable, index, uint32(len(w.Labels)))
	var order []uint32
	detours := map[uint32]*label{}
	for _, depth := range append(w.Labels, w.Index) {
		if c.inPlace(depth) {
			c.appendJump(start, &c.block(depth).target)
			continue
		}
		if detours[depth] == nil {
			detours[depth], order = new(label), append(order, depth)
		}
		c.appendJump(start, detours[depth])
	}
	for _, depth := range order {
		c.bind(detours[depth])
		c.branch(depth)
	}
}

func (c *compiler) call() {
	w := &c.w
	c.flush()
	var index uint32
	if w.Op == wasm.OpCallIndirect {
		index = c.register(c.pop())
	}
	c.settle()
	t := w.Signature()
	base := c.nextSlot() - uint32(wasm.Slots(t.Params))
	if w.Op == wasm.OpCall {
		c.emit(OpCall, w.Index, c.takeFuel(), base)
	} else {
		c.emit(OpCallIndirect, index, w.Index2, c.m.TypeIDs[w.Index], c.takeFuel(), base)
	}
	c.point(w.Offset, true)
	c.replace(len(c.stack)-len(t.Params), t.Results)
}
