package wasm

import (
	"fmt"
	"slices"
)

// Walker steps through a function's instructions while it checks their types. Its fields describe the
// state just before the current instruction runs. The zero value is ready for Reset.
type Walker struct {
	Instr
	// Offset is the instruction's position in the code section's contents.
	Offset uint32
	// Locals holds the types of the parameters and the declared locals.
	Locals []ValType
	// Stack holds the types of all operands, those of enclosing blocks included, bottom first.
	Stack []ValType
	// Blocks holds the open blocks; the first is the function's body.
	Blocks []Block

	m       *Module
	fn      uint32
	base    uint32 // the Offset of the first instruction
	r       Reader
	start   int
	pending bool
}

// Block is an open block. Op is the instruction that opened it or, after an else or a catch, that one.
type Block struct {
	Op     Opcode
	Type   FuncType
	Height int // operands beneath the block's parameters

	ended       bool // an instruction in this block never falls through
	unreachable bool // the block itself begins in unreachable code
}

// LabelTypes returns the values that a branch to the block carries.
func (b *Block) LabelTypes() []ValType {
	if b.Op == OpLoop {
		return b.Type.Params
	}
	return b.Type.Results
}

// Reachable reports whether the block's first instruction was reachable.
func (b *Block) Reachable() bool { return !b.unreachable }

// Walk returns a Walker before the first instruction of the defined function fn.
func (m *Module) Walk(fn uint32) *Walker {
	w := new(Walker)
	w.Reset(m, fn)
	return w
}

// Reset moves w before the first instruction of the defined function fn, reusing its storage.
func (w *Walker) Reset(m *Module, fn uint32) { w.ResetBody(m, fn, &m.Funcs[fn]) }

// ResetBody is Reset for a definition of function fn that the module does not hold.
func (w *Walker) ResetBody(m *Module, fn uint32, body *Func) {
	t := m.FuncType(fn)
	w.m, w.fn, w.base, w.r, w.pending = m, fn, body.Offset, Reader{Data: body.Code}, false
	w.Locals = append(append(w.Locals[:0], t.Params...), body.Locals...)
	w.Stack = w.Stack[:0]
	w.Blocks = append(w.Blocks[:0], Block{Op: OpBlock, Type: FuncType{Results: t.Results}})
}

// Next moves to the next instruction, and reports false after the final end or an error.
// An instruction is checked when Next leaves it, so only validated modules may be trusted sooner.
func (w *Walker) Next() bool {
	if w.pending {
		w.apply()
	}
	if len(w.Blocks) == 0 && w.r.More() {
		w.r.Failf("instructions follow the function's end")
	}
	if w.pending = len(w.Blocks) > 0 && w.r.Err == nil; w.pending {
		w.start = w.r.Pos
		w.Offset = w.base + uint32(w.start)
		w.r.Instr(&w.Instr)
	}
	return w.pending && w.r.Err == nil
}

// Err returns what was wrong with the function, if anything.
func (w *Walker) Err() error {
	if w.r.Err == nil {
		return nil
	}
	return fmt.Errorf("function %s at offset %#x: %w", w.m.FuncName(w.fn), w.Offset, w.r.Err)
}

// Bytes returns the current instruction as it is encoded.
func (w *Walker) Bytes() []byte { return w.r.Data[w.start:w.r.Pos] }

// Reachable reports whether the current instruction follows no br, br_table, return or unreachable
// in any open block. For else and end it says whether the code before falls into them.
func (w *Walker) Reachable() bool {
	b := &w.Blocks[len(w.Blocks)-1]
	return !b.ended && !b.unreachable
}

// Label returns the block that a branch of this depth targets.
func (w *Walker) Label(depth uint32) *Block { return &w.Blocks[len(w.Blocks)-1-int(depth)] }

// Signature returns the type of the current call or block.
func (w *Walker) Signature() FuncType {
	switch w.Op {
	case OpCall, OpReturnCall:
		return *w.m.FuncType(w.Index)
	case OpCallIndirect, OpReturnCallIndirect:
		return w.m.Types[w.Index]
	}
	return w.m.BlockType(BlockType(w.Lo))
}

// Beneath returns the operands that stay on the stack during the current call, or under the current
// block, loop or if. The instruction must be reachable.
func (w *Walker) Beneath() []ValType {
	n := len(w.Stack) - len(w.Signature().Params)
	if w.Op == OpCallIndirect || w.Op == OpIf {
		n--
	}
	return w.Stack[:n]
}

func (w *Walker) push(types ...ValType) {
	for _, t := range types { //nolint:staticcheck // mostly one, for which append would call memmove
		w.Stack = append(w.Stack, t)
	}
	if len(w.Stack) > MaxOperands {
		w.r.Failf("more than %d operands on the stack", MaxOperands)
	}
}

func (w *Walker) pop(want ValType) ValType {
	if b := w.Label(0); len(w.Stack) == b.Height {
		if !b.ended {
			w.r.Failf("type mismatch: %s lacks an operand", w.Op)
		}
		return Unknown
	}
	got := w.Stack[len(w.Stack)-1]
	w.Stack = w.Stack[:len(w.Stack)-1]
	if got != want && got != Unknown && want != Unknown {
		w.r.Failf("type mismatch: %s wants %s, has %s", w.Op, want, got)
	}
	return got
}

func (w *Walker) popAll(types ...ValType) {
	for i := len(types) - 1; i >= 0; i-- {
		if top := len(w.Stack) - 1; top >= w.Label(0).Height && w.Stack[top] == types[i] {
			w.Stack = w.Stack[:top]
		} else {
			w.pop(types[i])
		}
	}
}

// peekAll checks the top of the stack and leaves it as it was.
func (w *Walker) peekAll(types []ValType) {
	height := len(w.Stack)
	w.popAll(types...)
	w.Stack = w.Stack[:height]
}

func (w *Walker) terminate() {
	b := w.Label(0)
	b.ended, w.Stack = true, w.Stack[:b.Height]
}

func (w *Walker) known(kind string, index uint32, count int) bool {
	if int(index) >= count {
		w.r.Failf("unknown %s %d", kind, index)
	}
	return w.r.Err == nil
}

func (w *Walker) require(ok bool, problem string) {
	if !ok {
		w.r.Failf("%s: %s", w.Op, problem)
	}
}

func (w *Walker) tableType(index uint32) ValType {
	if !w.known("table", index, len(w.m.Tables)) {
		return Unknown
	}
	return w.m.Tables[index].Elem
}

func (w *Walker) labelTypes(depth uint32) []ValType {
	if !w.known("label", depth, len(w.Blocks)) {
		return nil
	}
	return w.Label(depth).LabelTypes()
}

func (w *Walker) apply() {
	switch info := &opInfos[w.Op]; {
	case w.r.Err != nil:
	case w.Op == OpLocalGet && int(w.Index) < len(w.Locals) && len(w.Stack) < MaxOperands: // a third of all instructions
		w.Stack = append(w.Stack, w.Locals[w.Index])
	case info.Fixed:
		if info.Imm != ImmNone && info.Imm != ImmI32 {
			w.checkImmediate(info)
		}
		w.popAll(info.Params...)
		w.push(info.Results...)
	case w.Op.Is(Control):
		w.applyControl()
	case w.Op.Is(OnLocal | OnGlobal):
		w.applyVariable()
	default:
		w.applyPolymorphic()
	}
}

func (w *Walker) checkImmediate(info *OpInfo) {
	m := w.m
	switch info.Imm {
	case ImmMem, ImmMemLane:
		w.known("memory", 0, len(m.Memories))
		w.require(w.Index < 8 && 1<<w.Index <= info.Size, "alignment is larger than natural")
		w.require(!w.Op.Is(Atomic) || 1<<w.Index == info.Size, "alignment is not natural")
		w.require(info.Imm == ImmMem || w.Index2 < uint32(16/info.Size), "invalid lane")
	case ImmLane:
		w.require(w.Index2 < uint32(info.Size), "invalid lane")
	case ImmMemory, ImmMemory2, ImmIndexMemory:
		w.known("memory", 0, len(m.Memories))
	}
	switch w.Op {
	case OpI8x16Shuffle:
		w.require((w.Lo|w.Hi)&0xe0e0e0e0e0e0e0e0 == 0, "invalid lane")
	case OpMemoryInit, OpDataDrop:
		w.require(m.hasDataCount, "the data count section is required")
		w.known("data segment", w.Index, len(m.Datas))
	case OpElemDrop:
		w.known("element segment", w.Index, len(m.Elems))
	case OpTableInit:
		if w.known("element segment", w.Index, len(m.Elems)) {
			w.require(w.tableType(w.Index2) == m.Elems[w.Index].Type, "type mismatch")
		}
	case OpTableCopy:
		w.require(w.tableType(w.Index) == w.tableType(w.Index2), "type mismatch")
	case OpTableSize:
		w.tableType(w.Index)
	}
}

func (w *Walker) applyControl() {
	switch w.Op {
	case OpUnreachable:
		w.terminate()
	case OpBlock, OpLoop, OpIf, OpTry, OpTryTable:
		if int64(w.Lo) >= 0 && !w.known("type", uint32(w.Lo), len(w.m.Types)) {
			return
		}
		t := w.Signature()
		if w.Op == OpIf {
			w.pop(I32)
		}
		if w.Op == OpTryTable {
			w.checkCatches()
		}
		w.popAll(t.Params...)
		w.Blocks = append(w.Blocks, Block{Op: w.Op, Type: t, Height: len(w.Stack), unreachable: !w.Reachable()})
		w.push(t.Params...)
	case OpThrow, OpRethrow, OpThrowRef:
		w.applyThrow()
	case OpElse, OpEnd, OpCatch, OpCatchAll, OpDelegate:
		w.closeBlock()
	case OpBr:
		w.popAll(w.labelTypes(w.Index)...)
		w.terminate()
	case OpBrIf:
		w.pop(I32)
		types := w.labelTypes(w.Index)
		w.popAll(types...)
		w.push(types...)
	case OpBrTable:
		w.pop(I32)
		types := w.labelTypes(w.Index)
		for _, label := range w.Labels {
			other := w.labelTypes(label)
			w.require(len(other) == len(types), "type mismatch between labels")
			w.peekAll(other)
		}
		w.popAll(types...)
		w.terminate()
	case OpReturn:
		w.popAll(w.Blocks[0].Type.Results...)
		w.terminate()
	default:
		w.applyCall()
	}
}

func (w *Walker) applyCall() {
	if w.Op.Info().Imm == ImmIndex {
		w.known("function", w.Index, len(w.m.Funcs))
	} else if w.known("type", w.Index, len(w.m.Types)) {
		w.require(w.tableType(w.Index2) == FuncRef, "the table does not hold functions")
		w.pop(I32)
	}
	if w.r.Err != nil {
		return
	}
	t := w.Signature()
	w.popAll(t.Params...)
	w.push(t.Results...)
	if w.Op.Is(TailCalls) {
		w.require(slices.Equal(t.Results, w.Blocks[0].Type.Results), "type mismatch: the results are not the caller's")
		w.terminate()
	}
}

func (w *Walker) closeBlock() {
	b := w.Label(0)
	w.popAll(b.Type.Results...)
	w.require(len(w.Stack) == b.Height, "type mismatch: operands are left over")
	switch w.Op {
	case OpElse:
		w.require(b.Op == OpIf, "no if is open")
		b.Op, b.ended = OpElse, false
		w.push(b.Type.Params...)
		return
	case OpCatch, OpCatchAll:
		w.beginCatch(b)
		return
	case OpDelegate:
		w.require(b.Op == OpTry, "no try is open")
		w.known("label", w.Index, len(w.Blocks)-1)
	}
	w.require(b.Op != OpIf || slices.Equal(b.Type.Params, b.Type.Results), "type mismatch: the if needs an else")
	w.push(b.Type.Results...)
	w.Blocks = w.Blocks[:len(w.Blocks)-1]
}

func (w *Walker) applyVariable() {
	var t ValType
	if w.Op.Is(OnLocal) {
		if !w.known("local", w.Index, len(w.Locals)) {
			return
		}
		t = w.Locals[w.Index]
	} else {
		if !w.known("global", w.Index, len(w.m.Globals)) {
			return
		}
		t = w.m.Globals[w.Index].Type
		w.require(w.Op == OpGlobalGet || w.m.Globals[w.Index].Mutable, "the global is immutable")
	}
	if w.Op != OpLocalGet && w.Op != OpGlobalGet {
		w.pop(t)
	}
	if w.Op != OpLocalSet && w.Op != OpGlobalSet {
		w.push(t)
	}
}

func (w *Walker) applyPolymorphic() {
	switch w.Op {
	case OpDrop:
		w.pop(Unknown)
	case OpSelect:
		w.pop(I32)
		t := w.pop(Unknown)
		t |= w.pop(t)
		w.require(!t.IsRef(), "references need a typed select")
		w.push(t)
	case OpSelectT:
		w.popAll(ValType(w.Lo), ValType(w.Lo), I32)
		w.push(ValType(w.Lo))
	case OpTableGet:
		w.pop(I32)
		w.push(w.tableType(w.Index))
	case OpTableSet:
		w.popAll(I32, w.tableType(w.Index))
	case OpTableGrow:
		w.popAll(w.tableType(w.Index), I32)
		w.push(I32)
	case OpTableFill:
		w.popAll(I32, w.tableType(w.Index), I32)
	case OpRefNull:
		w.push(ValType(w.Lo))
	case OpRefIsNull:
		t := w.pop(Unknown)
		w.require(t == Unknown || t.IsRef(), "type mismatch")
		w.push(I32)
	case OpRefFunc:
		if w.known("function", w.Index, len(w.m.Funcs)) {
			w.require(w.m.declared[w.Index], "the function is not declared in a segment, global or export")
		}
		w.push(FuncRef)
	}
}
