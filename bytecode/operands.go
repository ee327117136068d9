package bytecode

import "github.com/emterp/emterp/internal/wasm"

// place says where an operand's value is.
type place uint8

const (
	inSlot   place = iota // in the operand's own slot
	inLocal               // still in the local whose slot is value
	constant              // nowhere: it is value
)

// operand is an entry of the WebAssembly stack while it is compiled.
type operand struct {
	place place
	wide  bool
	slot  uint32
	value int64
}

func (o operand) isImm() bool { return o.place == constant && o.value == int64(int32(o.value)) }

func (o operand) end() uint32 {
	if o.wide {
		return o.slot + 2
	}
	return o.slot + 1
}

const (
	maxOperandWords = 7
	// maxUnsettled bounds the search for operands that a local.set would overwrite.
	maxUnsettled = 16
)

// pending is the newest instruction, held back because what follows may send its result to a local
// or turn it into a branch. Its result is the operand at index.
type pending struct {
	op     Op // zero if there is none
	words  [maxOperandWords]uint32
	count  int
	index  int
	offset uint32
	// test is the instruction in a form that can be negated, if it compares integers.
	test   comparison
	isTest bool
}

func (c *compiler) emit(op Op, operands ...uint32) { c.emitFor(c.w.Offset, op, operands) }

func (c *compiler) emitFor(offset uint32, op Op, operands []uint32) {
	if c.frames != nil {
		c.frames.origins = append(c.frames.origins, origin{uint32(len(c.code)), offset})
	}
	c.code = append(append(c.code, uint32(op)), operands...)
}

// produce pushes the result of op, which becomes the pending instruction. There must be none yet.
func (c *compiler) produce(op Op, operands ...uint32) {
	p := &c.pending
	p.op, p.index, p.offset, p.isTest = op, len(c.stack), c.w.Offset, false
	p.count = 1 + copy(p.words[1:], operands)
	p.words[0] = c.pushSlot(op.Info().Operands[0] == KindWideResult)
}

func (c *compiler) flush() {
	if p := &c.pending; p.op != 0 {
		c.emitFor(p.offset, p.op, p.words[:p.count])
		p.op = 0
	}
}

// topIsPending reports whether the top operand is the result of the pending instruction.
func (c *compiler) topIsPending() bool { return c.pending.op != 0 && c.pending.index == len(c.stack)-1 }

func (c *compiler) nextSlot() uint32 {
	if len(c.stack) == 0 {
		return c.localSlots[len(c.localSlots)-1]
	}
	return c.stack[len(c.stack)-1].end()
}

func (c *compiler) push(o operand) uint32 {
	if len(c.stack)-c.settled >= maxUnsettled {
		// A pending instruction may still read the slots above its result.
		if c.pending.index < c.settled {
			c.flush()
		}
		c.settleBelow(c.settled + 1)
	}
	o.slot = c.nextSlot()
	c.stack = append(c.stack, o)
	c.slots = max(c.slots, o.end())
	return o.slot
}

func (c *compiler) pushSlot(wide bool) uint32 { return c.push(operand{wide: wide}) }

func (c *compiler) pushConst(value int64) { c.push(operand{place: constant, value: value}) }

func (c *compiler) pushLocal(local uint32) {
	c.push(operand{place: inLocal, wide: c.w.Locals[local] == wasm.V128, value: int64(c.localSlots[local])})
}

// replace leaves height operands, and then values of these types in their slots.
func (c *compiler) replace(height int, types []wasm.ValType) {
	c.stack = c.stack[:height]
	for _, t := range types {
		c.settled = len(c.stack)
		c.pushSlot(t == wasm.V128)
	}
	c.settled = len(c.stack)
}

func (c *compiler) pop() operand {
	o := c.stack[len(c.stack)-1]
	c.stack = c.stack[:len(c.stack)-1]
	c.settled = min(c.settled, len(c.stack))
	return o
}

// register returns a slot that holds the popped operand o.
func (c *compiler) register(o operand) uint32 {
	if o.place == inLocal {
		return uint32(o.value)
	}
	c.copyTo(o.slot, o)
	return o.slot
}

func (c *compiler) copyTo(slot uint32, o operand) {
	from := o.slot
	if o.place == inLocal {
		from = uint32(o.value)
	}
	switch {
	case o.isImm():
		c.emit(OpConst, slot, uint32(o.value))
	case o.place == constant:
		c.emit(OpConst64, slot, uint32(o.value), uint32(o.value>>32))
	case from == slot:
	case o.wide:
		c.emit(OpV128Copy, slot, from)
	default:
		c.emit(OpCopy, slot, from)
	}
}

func (c *compiler) settleOne(i int) {
	c.copyTo(c.stack[i].slot, c.stack[i])
	c.stack[i].place = inSlot
}

func (c *compiler) settleBelow(height int) {
	for ; c.settled < height; c.settled++ {
		c.settleOne(c.settled)
	}
}

// settle puts every operand in its slot.
func (c *compiler) settle() {
	c.flush()
	c.settleBelow(len(c.stack))
}

func (c *compiler) setLocal(local uint32) {
	slot := c.localSlots[local]
	direct := c.topIsPending()
	if !direct {
		c.flush()
	}
	value := c.pop()
	for i := c.settled; i < len(c.stack); i++ {
		if o := c.stack[i]; o.place == inLocal && uint32(o.value) == slot {
			c.settleOne(i)
		}
	}
	if direct {
		c.pending.words[0] = slot
		c.flush()
	} else {
		c.copyTo(slot, value)
	}
}
