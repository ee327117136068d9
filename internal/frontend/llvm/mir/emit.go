package mir

import (
	"math/bits"
	"slices"

	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/frontend/llvm/reloop"
	"github.com/emterp/emterp/internal/wasm"
)

type emitter struct {
	wasm.Writer
	*Func
	pieces []piece
	locals []wasm.ValType
	relocs []object.Reloc
	source *object.Source

	label                   int    // the local that dispatching loops use, or -1
	framePointer, callerTop uint32 // locals; callerTop is kept only where the frame is realigned
}

func (e *emitter) op(ops ...wasm.Opcode) { e.Writer.Op(ops...) }

func (e *emitter) i32(n int64) { e.Writer.I32(int32(n)) }

func (e *emitter) newLocal() uint32 {
	e.locals = append(e.locals, wasm.I32)
	return uint32(len(e.locals) - 1)
}

func (e *emitter) reloc(r object.Reloc) {
	r.At = uint32(len(e.Writer))
	e.relocs = append(e.relocs, r)
}

func (e *emitter) stackPointer(op wasm.Opcode) {
	e.op(op)
	e.reloc(object.Reloc{Kind: object.StackPointer})
}

// mark says that the next instruction comes from p.
func (e *emitter) mark(p *object.Position) {
	if e.source == nil || p == nil {
		return
	}
	rows := e.source.Rows
	if n := len(rows); n > 1 && int(rows[n-1].At) == len(e.Writer) {
		rows = rows[:n-1]
	}
	if len(rows) == 1 || rows[len(rows)-1].Position != *p {
		rows = append(rows, object.Row{At: uint32(len(e.Writer)), Position: *p})
	}
	e.source.Rows = rows
}

func (e *emitter) function(steps []reloop.Step) {
	e.prologue()
	for _, step := range steps {
		e.step(step)
	}
	switch last := steps[len(steps)-1]; {
	case last.Kind == reloop.Code && e.pieces[last.Node].block.end.op == wasm.OpReturn:
		e.Writer = e.Writer[:len(e.Writer)-1]
	case last.Kind == reloop.End && len(e.signature.Results) > 0:
		e.op(wasm.OpUnreachable)
	}
	e.op(wasm.OpEnd)
}

func (fr *frame) movesStackPointer() bool {
	return fr.used && (fr.calls || fr.dynamic || fr.size > redZone || fr.align > stackAlign)
}

func (e *emitter) prologue() {
	fr := &e.frame
	if !fr.used {
		return
	}
	fr.size, e.framePointer = object.AlignUp(fr.size, stackAlign), e.newLocal()
	e.stackPointer(wasm.OpGlobalGet)
	if fr.align > stackAlign {
		e.callerTop = e.newLocal()
		e.Index(wasm.OpLocalTee, e.callerTop)
	}
	e.i32(int64(fr.size))
	e.op(wasm.OpI32Sub)
	if fr.align > stackAlign {
		e.i32(-int64(fr.align))
		e.op(wasm.OpI32And)
	}
	if fr.movesStackPointer() {
		e.Index(wasm.OpLocalTee, e.framePointer)
		e.stackPointer(wasm.OpGlobalSet)
	} else {
		e.Index(wasm.OpLocalSet, e.framePointer)
	}
}

func (e *emitter) epilogue() {
	switch {
	case !e.frame.movesStackPointer():
		return
	case e.frame.align > stackAlign:
		e.Index(wasm.OpLocalGet, e.callerTop)
	default:
		e.frameAddress(int64(e.frame.size))
	}
	e.stackPointer(wasm.OpGlobalSet)
}

func (e *emitter) frameAddress(offset int64) {
	e.Index(wasm.OpLocalGet, e.framePointer)
	if offset != 0 {
		e.i32(offset)
		e.op(wasm.OpI32Add)
	}
}

func (e *emitter) step(s reloop.Step) {
	switch s.Kind {
	case reloop.Code:
		e.piece(e.pieces[s.Node])
	case reloop.Block:
		e.Writer.Block(wasm.OpBlock, wasm.EmptyBlock)
	case reloop.Loop:
		e.Writer.Block(wasm.OpLoop, wasm.EmptyBlock)
	case reloop.If:
		e.condition(e.pieces[s.Node].block.end, s.Negate)
		e.Writer.Block(wasm.OpIf, wasm.EmptyBlock)
	case reloop.End:
		e.op(wasm.OpEnd)
	case reloop.Br:
		e.Index(wasm.OpBr, uint32(s.Depth))
	case reloop.BrIf:
		e.condition(e.pieces[s.Node].block.end, s.Negate)
		e.Index(wasm.OpBrIf, uint32(s.Depth))
	case reloop.BrTable:
		b := e.pieces[s.Node].block
		e.operands(b.end)
		e.Index(wasm.OpBrTable, uint32(len(b.table)-1))
		for _, place := range b.table {
			e.Len(s.Depths[place])
		}
	case reloop.SetLabel:
		e.i32(int64(s.Node))
		e.labelVariable(wasm.OpLocalSet)
	case reloop.Dispatch:
		e.labelVariable(wasm.OpLocalGet)
		e.Index(wasm.OpBrTable, uint32(len(s.Depths)-1))
		for _, depth := range s.Depths {
			e.Len(depth)
		}
	}
}

func (e *emitter) labelVariable(op wasm.Opcode) {
	if e.label < 0 {
		e.label = int(e.newLocal())
	}
	e.Index(op, uint32(e.label))
}

func (e *emitter) piece(p piece) {
	if b := p.block; b != nil {
		for _, v := range b.values {
			e.tree(v)
		}
		switch b.end.op {
		case wasm.OpReturn:
			e.operands(b.end)
			e.epilogue()
			e.op(wasm.OpReturn)
		case wasm.OpUnreachable:
			e.operands(b.end)
			e.op(wasm.OpUnreachable)
		}
	}
	// The operand stack makes the copies simultaneous.
	for _, c := range p.copies {
		e.fetch(c.from)
	}
	for _, c := range slices.Backward(p.copies) {
		e.Index(wasm.OpLocalSet, c.to.local())
	}
}

func (e *emitter) condition(branch *Value, negate bool) {
	if c := branch.args[0]; negate && branch.computedAt(0) && c.uses == 1 {
		if op := opposite(c.op); op != 0 {
			c.op, negate = op, false
		}
	}
	e.operands(branch)
	if negate {
		e.op(wasm.OpI32Eqz)
	}
}

// operands pushes the arguments of v, and marks what follows as v's.
func (e *emitter) operands(v *Value) {
	for i, arg := range v.args {
		if arg.block != nil && v.computedAt(i) {
			e.tree(arg)
		} else {
			if i == 0 {
				e.mark(v.position)
			}
			e.fetch(arg)
		}
	}
	e.mark(v.position)
}

// fetch pushes a constant, an address, or the local of an earlier value.
func (e *emitter) fetch(v *Value) {
	switch {
	case v.block != nil:
		e.Index(wasm.OpLocalGet, v.local())
	case v.op == opFrame:
		e.frameAddress(v.imm)
	case v.op == opAddress:
		r := object.Reloc{Kind: object.MemoryAddress, Symbol: v.symbol, Addend: int32(v.imm)}
		if v.symbol.Type != nil {
			r.Kind = object.FuncAddress
		}
		e.op(wasm.OpI32Const)
		e.reloc(r)
	default:
		e.Instr(&wasm.Instr{Op: wasm.ZeroOf(v.Type).Op, Lo: uint64(v.imm)})
	}
}

func (e *emitter) tree(v *Value) {
	e.operands(v)
	e.operation(v)
	switch {
	case v.needsLocal() && v.user != nil:
		e.Index(wasm.OpLocalTee, v.local())
	case v.needsLocal():
		e.Index(wasm.OpLocalSet, v.local())
	case v.uses == 0 && v.Type != wasm.Unknown:
		e.op(wasm.OpDrop)
	}
}

func (e *emitter) operation(v *Value) {
	switch v.op {
	case opCopy:
	case wasm.OpGlobalGet, wasm.OpGlobalSet:
		e.stackPointer(v.op)
	case wasm.OpCall:
		e.op(v.op)
		e.reloc(object.Reloc{Kind: object.FuncIndex, Symbol: v.symbol})
	case wasm.OpCallIndirect:
		e.op(v.op)
		e.reloc(object.Reloc{Kind: object.TypeIndex, Type: v.signature})
		e.Byte(0)
	default:
		align := uint32(bits.TrailingZeros8(v.op.Info().Size))
		if v.symbol == nil {
			e.Instr(&wasm.Instr{Op: v.op, Index: align, Lo: uint64(v.imm)})
			return
		}
		e.Index(v.op, align)
		e.reloc(object.Reloc{Kind: object.MemoryOffset, Symbol: v.symbol, Addend: int32(v.imm)})
	}
}
