package bytecode

import (
	"slices"

	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// Options selects a lowering. The zero value is the tuned one.
type Options struct {
	// Stops picks the instructions, by offset, before which the frame is whole and the VM stops.
	// A lowering that has it also starts every local at zero, even one that is never read.
	Stops func(offset uint32) bool
	// ChecksReturns looks at the fuel before each return, so that a function is still on the stack when its work ends a slice.
	ChecksReturns bool
}

// Compile lowers the defined function fn of a validated module.
func Compile(module wasmtype.Module, fn uint32, options Options) *Func {
	return new(compiler).function(wasm.Of(module), fn, options)
}

// CompileAll lowers the given functions on all cores.
func CompileAll(module wasmtype.Module, fns []uint32) []*Func {
	m := wasm.Of(module)
	funcs := make([]*Func, len(fns))
	_ = parallel.Each(len(fns), func(c *compiler, i int) error {
		funcs[i] = c.function(m, fns[i], Options{})
		return nil
	})
	return funcs
}

// GlobalSlots returns the slot of each global, followed by the number of slots.
func GlobalSlots(module wasmtype.Module) []uint32 {
	m := wasm.Of(module)
	slots := make([]uint32, 1, len(m.Globals)+1)
	for i, g := range m.Globals {
		slots = append(slots, slots[i]+uint32(g.Type.Slots()))
	}
	return slots
}

// compiler lowers one function at a time, in one pass, and keeps its storage for the next.
type compiler struct {
	m       *wasm.Module
	w       wasm.Walker
	options Options
	frames  *Map // filled only for a caller that wants it

	globalSlots []uint32
	localSlots  []uint32 // ends with the first operand's slot
	slots       uint32

	code    []uint32
	stack   []operand
	settled int // operands below this index are in their slots
	pending pending
	blocks  []block
	// fuel counts the instructions since the last charge, along the text. A jump pays the difference
	// between its two ends, so that code which runs straight on needs no counting.
	fuel int32

	assignments assignments
}

func (c *compiler) function(m *wasm.Module, fn uint32, options Options) *Func {
	if c.m != m {
		c.m, c.globalSlots = m, GlobalSlots(m)
	}
	c.options, c.code, c.stack, c.settled, c.fuel = options, c.code[:0], c.stack[:0], 0, 0
	unset := c.assignments.unsetLocals(m, fn, options.Stops != nil)
	c.w.Reset(m, fn)
	c.localSlots = append(c.localSlots[:0], 0)
	for i, t := range c.w.Locals {
		c.localSlots = append(c.localSlots, c.localSlots[i]+uint32(t.Slots()))
	}
	c.slots = max(c.nextSlot(), uint32(wasm.Slots(m.FuncType(fn).Results)))
	c.blocks = append(c.blocks[:0], block{slot: c.nextSlot()})
	c.w.Offset = m.Funcs[fn].Offset
	c.point(c.w.Offset, false)
	c.zeroLocals(unset)
	for c.w.Next() {
		switch {
		case c.w.Reachable():
			if options.Stops != nil && options.Stops(c.w.Offset) {
				c.stop()
			}
			c.noteUncharged()
			c.fuel += c.w.Op.Fuel()
			c.instruction()
		case c.w.Op == wasm.OpElse || c.w.Op == wasm.OpEnd:
			if c.w.Label(0).Reachable() {
				c.instruction()
			}
		}
	}
	return &Func{Index: fn, Slots: c.slots, Code: slices.Clone(c.code)}
}

func (c *compiler) zeroLocals(locals []uint32) {
	if len(locals) == 0 {
		return
	}
	first, end := c.localSlots[locals[0]], c.localSlots[locals[len(locals)-1]+1]
	if len(locals) > 3 {
		c.emit(OpZero, first, end-first)
		return
	}
	for _, local := range locals {
		for slot := c.localSlots[local]; slot < c.localSlots[local+1]; slot++ {
			c.emit(OpConst, slot, 0)
		}
	}
}

func (c *compiler) stop() {
	c.settle()
	if c.fuel != 0 {
		c.emit(OpCharge, c.takeFuel())
	}
	c.point(c.w.Offset, false)
	c.emit(OpStop)
}

func (c *compiler) takeFuel() uint32 {
	fuel := c.fuel
	c.fuel = 0
	return uint32(fuel)
}

func (c *compiler) instruction() {
	w := &c.w
	switch w.Op {
	case wasm.OpNop, wasm.OpI32WrapI64, wasm.OpI32ReinterpretF32, wasm.OpI64ReinterpretF64,
		wasm.OpF32ReinterpretI32, wasm.OpF64ReinterpretI64:
		c.retype()
	case wasm.OpUnreachable, wasm.OpBlock, wasm.OpLoop, wasm.OpIf, wasm.OpElse, wasm.OpEnd,
		wasm.OpBr, wasm.OpBrIf, wasm.OpBrTable, wasm.OpReturn, wasm.OpCall, wasm.OpCallIndirect:
		c.control()
	case wasm.OpDrop:
		c.flush()
		c.pop()
	case wasm.OpLocalGet:
		c.pushLocal(w.Index)
	case wasm.OpLocalSet:
		c.setLocal(w.Index)
	case wasm.OpLocalTee:
		c.setLocal(w.Index)
		c.pushLocal(w.Index)
	case wasm.OpGlobalGet, wasm.OpGlobalSet:
		c.global()
	case wasm.OpI32Const, wasm.OpF32Const:
		c.pushConst(int64(int32(w.Lo)))
	case wasm.OpI64Const, wasm.OpF64Const:
		c.pushConst(int64(w.Lo))
	case wasm.OpRefNull:
		c.pushConst(0)
	case wasm.OpRefFunc:
		c.pushConst(int64(w.Index) + 1)
	case wasm.OpRefIsNull:
		c.isZero(false)
	case wasm.OpSelect, wasm.OpSelectT:
		if c.stack[len(c.stack)-2].wide {
			c.plain(OpV128Select)
		} else {
			c.plain(OpSelect)
		}
	default:
		c.numeric()
	}
}

// retype handles instructions that change no bit that matters. Constants of 32 bits stay sign-extended.
func (c *compiler) retype() {
	if c.w.Op != wasm.OpI32WrapI64 {
		return
	}
	if top := &c.stack[len(c.stack)-1]; top.place == constant {
		top.value = int64(int32(top.value))
	}
}

func (c *compiler) global() {
	slot, t := c.globalSlots[c.w.Index], c.m.Globals[c.w.Index].Type
	c.flush()
	if c.w.Op == wasm.OpGlobalSet {
		from := c.register(c.pop())
		for i := range uint32(t.Slots()) {
			c.emit(OpGlobalSet, from+i, slot+i)
		}
		return
	}
	if t != wasm.V128 {
		c.produce(OpGlobalGet, slot)
		return
	}
	to := c.pushSlot(true)
	c.emit(OpGlobalGet, to, slot)
	c.emit(OpGlobalGet, to+1, slot+1)
}

func (c *compiler) numeric() {
	if c.comparison() {
		return
	}
	op := fromWasm[c.w.Op]
	info := op.Info()
	if info.Size > 0 && c.w.Lo > MaxOffset {
		c.foldOffset()
	}
	switch {
	case op == OpI8x16Shuffle:
		c.shuffle()
	case info.abs != 0:
		c.access(op)
	case info.imm != 0 || info.commutes || op == OpSub:
		c.binary(op)
	default:
		c.plain(op)
	}
}

// foldOffset adds the current access's offset to its address.
func (c *compiler) foldOffset() {
	c.settle()
	address := c.stack[len(c.stack)-len(c.w.Op.Info().Params)].slot
	c.emit(OpFarAddress, address, address, uint32(c.w.Lo))
	c.w.Lo = 0
}

// shuffle has a faster op for the usual case, in which whole 32-bit lanes move.
func (c *compiler) shuffle() {
	var lanes uint32
	for i, bytes := range [...]uint32{uint32(c.w.Lo), uint32(c.w.Lo >> 32), uint32(c.w.Hi), uint32(c.w.Hi >> 32)} {
		if first := bytes & 0x1c; bytes != first*0x01010101+0x03020100 {
			c.plain(OpI8x16Shuffle)
			return
		}
		lanes |= bytes & 0x1c >> 2 << (8 * i)
	}
	c.flush()
	b, a := c.pop(), c.pop()
	c.produce(OpI32x4Shuffle, c.register(a), c.register(b), lanes)
}

func (c *compiler) binary(op Op) {
	justComputed := c.topIsPending()
	c.flush()
	b, a := c.pop(), c.pop()
	// The newest result goes first, so that fewer superinstructions cover the same code.
	if op.Info().commutes && b.place != constant && (a.place == constant || justComputed) {
		a, b = b, a
	}
	if negated := -b.value; op == OpSub && b.place == constant && negated == int64(int32(negated)) {
		op, b.value = OpAdd, negated
	}
	switch {
	case op.Info().imm != 0 && b.isImm():
		c.produce(op.Info().imm, c.register(a), uint32(b.value))
	case op == OpSub && a.isImm():
		c.produce(OpRsubImm, c.register(b), uint32(a.value))
	default:
		c.produce(op, c.register(a), c.register(b))
	}
}

func (c *compiler) access(op Op) {
	info, offset := op.Info(), uint32(c.w.Lo)
	// The forms that add have no offset for linking to take a null guard from.
	mayAdd := info.plus != 0 && offset == 0 && c.m.NullGuard == 0
	if p := &c.pending; mayAdd && c.topIsPending() && (p.op == OpAddImm || p.op == OpAdd) {
		// The addition wraps around, so it cannot become the offset.
		if p.offset = c.w.Offset; p.op == OpAdd {
			p.op = info.indexed
		} else {
			p.op = info.plus
		}
		return
	}
	c.flush()
	isLoad := info.Operands[0] == KindResult
	var value operand
	if !isLoad {
		value = c.pop()
	}
	address := c.pop()
	sum := uint64(uint32(address.value)) + uint64(offset)
	switch absolute := address.place == constant && sum <= MaxOffset; {
	case isLoad && absolute:
		c.produce(info.abs, uint32(sum))
	case isLoad:
		c.produce(op, c.register(address), offset)
	case absolute:
		c.emit(info.abs, c.register(value), uint32(sum))
	case value.isImm():
		c.emit(info.imm, c.register(address), uint32(value.value), offset)
	default:
		c.emit(op, c.register(address), c.register(value), offset)
	}
}

// plain lowers an instruction to an op that takes its operands in registers, and then its immediates.
func (c *compiler) plain(op Op) {
	c.flush()
	var storage [maxOperandWords]uint32
	words, kinds := storage[:0], op.Info().Operands
	for _, kind := range kinds {
		if kind == KindReg || kind == KindWideReg {
			words = append(words, c.register(c.pop()))
		}
	}
	slices.Reverse(words)
	switch w := &c.w; w.Op.Info().Imm {
	case wasm.ImmIndex, wasm.ImmIndexMemory:
		words = append(words, w.Index)
	case wasm.ImmIndex2:
		words = append(words, w.Index, w.Index2)
	case wasm.ImmMem:
		words = append(words, uint32(w.Lo))
	case wasm.ImmMemLane:
		words = append(words, uint32(w.Lo), w.Index2)
	case wasm.ImmLane:
		words = append(words, w.Index2)
	case wasm.ImmV128:
		words = append(words, uint32(w.Lo), uint32(w.Lo>>32), uint32(w.Hi), uint32(w.Hi>>32))
	}
	if kinds[0] == KindResult || kinds[0] == KindWideResult {
		c.produce(op, words...)
	} else {
		c.emit(op, words...)
	}
}
