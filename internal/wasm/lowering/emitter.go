package lowering

import "github.com/emterp/emterp/internal/wasm"

// label names an open block of the new code by how many enclose it. That of the function's body is zero.
type label uint32

// emitter writes a function, and counts its open blocks.
type emitter struct {
	wasm.Writer
	locals    []wasm.ValType // parameters first
	innermost label
	scratches map[scratchKey]uint32
}

type scratchKey struct {
	n int
	t wasm.ValType
}

// scratch returns the nth local of a type among those that hold a value for only a few instructions.
func (e *emitter) scratch(n int, t wasm.ValType) uint32 {
	key := scratchKey{n, t}
	if e.scratches == nil {
		e.scratches = map[scratchKey]uint32{}
	}
	if _, known := e.scratches[key]; !known {
		e.scratches[key] = e.newLocal(t)
	}
	return e.scratches[key]
}

func (e *emitter) newLocal(t wasm.ValType) uint32 {
	e.locals = append(e.locals, t)
	return uint32(len(e.locals) - 1)
}

func (e *emitter) open(op wasm.Opcode, t wasm.BlockType) label {
	e.Block(op, t)
	e.innermost++
	return e.innermost
}

func (e *emitter) block() label { return e.open(wasm.OpBlock, wasm.EmptyBlock) }

func (e *emitter) end() {
	e.Op(wasm.OpEnd)
	e.innermost--
}

// when runs what write gives, if the operand is not zero.
func (e *emitter) when(write func()) {
	e.open(wasm.OpIf, wasm.EmptyBlock)
	write()
	e.end()
}

func (e *emitter) depth(to label) uint32 { return uint32(e.innermost - to) }

func (e *emitter) br(to label)   { e.Index(wasm.OpBr, e.depth(to)) }
func (e *emitter) brIf(to label) { e.Index(wasm.OpBrIf, e.depth(to)) }

// branch copies a branch. target gives what each of its labels has become.
func (e *emitter) branch(in *wasm.Instr, target func(depth uint32) label) {
	moved := wasm.Instr{Op: in.Op, Index: e.depth(target(in.Index))}
	if in.Op == wasm.OpBrTable {
		for _, depth := range in.Labels {
			moved.Labels = append(moved.Labels, e.depth(target(depth)))
		}
	}
	e.Instr(&moved)
}

// choose runs one of so many cases, which must not fall through. index pushes its number.
func (e *emitter) choose(cases int, index func(), write func(i int)) {
	table := wasm.Instr{Op: wasm.OpBrTable, Index: uint32(cases - 1)}
	for i := range uint32(cases) {
		e.block()
		table.Labels = append(table.Labels, i)
	}
	index()
	e.Instr(&table)
	for i := range cases {
		e.end()
		write(i)
	}
}

func (e *emitter) get(local uint32)        { e.Index(wasm.OpLocalGet, local) }
func (e *emitter) set(local uint32)        { e.Index(wasm.OpLocalSet, local) }
func (e *emitter) getGlobal(global uint32) { e.Index(wasm.OpGlobalGet, global) }
func (e *emitter) setGlobal(global uint32) { e.Index(wasm.OpGlobalSet, global) }
func (e *emitter) call(fn uint32)          { e.Index(wasm.OpCall, fn) }

func (e *emitter) assign(global uint32, value int32) {
	e.I32(value)
	e.setGlobal(global)
}

func (e *emitter) compare(global uint32, op wasm.Opcode, value int32) {
	e.getGlobal(global)
	e.I32(value)
	e.Op(op)
}

func (e *emitter) zeros(types []wasm.ValType) {
	for _, t := range types {
		e.Const(wasm.ZeroOf(t))
	}
}
