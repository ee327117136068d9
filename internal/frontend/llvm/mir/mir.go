// Package mir is a function in SSA form whose operations are WebAssembly's. It simplifies values as
// they are built, folds them into expression trees, gives the rest locals, and emits the code.
package mir

import (
	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/wasm"
)

// Operations that WebAssembly lacks.
const (
	opParam   = wasm.NumOpcodes + wasm.Opcode(iota)
	opPhi     // Args matches the block's preds
	opAddress // symbol+imm
	opFrame   // the frame pointer plus imm
	opUndef
	opCopy
)

// effect says which other values a value may not move past.
type effect byte

const (
	pure effect = iota
	reads
	writes
	pinned // writes, and must have no operands of other instructions beneath it
)

// Value is an instruction and its result. Constants and addresses are in no block: each use repeats them.
type Value struct {
	Type wasm.ValType // Unknown if there is no result
	// The result is known to be zero-extended from its low unsigned bits, and sign-extended from its low signed bits.
	unsigned, signed uint8
	op               wasm.Opcode
	effect           effect
	noWrap           bool // an addition that does not overflow as unsigned numbers
	args             []*Value
	imm              int64
	symbol           *object.Symbol
	signature        *wasm.FuncType
	position         *object.Position
	block            *Block

	uses     int32
	pending  int32 // uses in its block that the eliminator has yet to place
	index    int32 // place in its block
	placed   bool
	feedsPhi bool
	slot     int32  // it is computed as this argument
	user     *Value // of this value
	variable *variable
}

// Block is a basic block.
type Block struct {
	phis   []*Value
	values []*Value // after the eliminator, the roots of expression trees
	end    *Value   // br, br_if, br_table, return or unreachable
	preds  []*Block
	succs  []edge
	table  []uint32 // br_table's entries and default, as places in succs
	id     int
	live   blockLiveness
}

// edge leads to a block, among whose preds its source has this index.
type edge struct {
	to    *Block
	index int
}

// Func builds and compiles one function after another, reusing its memory.
type Func struct {
	// Block receives new instructions.
	Block *Block
	// Position is where new instructions come from, or nil.
	Position *object.Position

	signature *wasm.FuncType
	params    []*Value
	blocks    []*Block
	frame     frame

	valuePool    pool[Value]
	pointerPool  pool[*Value]
	blockPool    pool[Block]
	variablePool pool[variable]
	uses         []use
	code         wasm.Writer
}

// Reset starts a function, in an entry block to which nothing may branch, and returns its parameters.
func (f *Func) Reset(signature *wasm.FuncType) []*Value {
	f.valuePool.reset()
	f.pointerPool.reset()
	f.blockPool.reset()
	f.variablePool.reset()
	f.signature, f.params, f.blocks, f.frame, f.Position = signature, nil, f.blocks[:0], frame{}, nil
	f.Block = f.NewBlock()
	for _, t := range signature.Params {
		param := f.leaf(opParam, t, 0)
		param.block = f.Block
		f.params = append(f.params, param)
	}
	return f.params
}

// NewBlock adds a block. Every block must be reachable, and be ended, by the time of Compile.
func (f *Func) NewBlock() *Block {
	b := &f.blockPool.take(1)[0]
	b.id = len(f.blocks)
	f.blocks = append(f.blocks, b)
	return b
}

// List copies values into memory that lasts until the next Reset.
func (f *Func) List(values ...*Value) []*Value {
	list := f.pointerPool.take(len(values))
	copy(list, values)
	return list
}

// Room returns a list of n nil values that lasts until the next Reset.
func (f *Func) Room(n int) []*Value { return f.pointerPool.take(n) }

// Width is the number of bits in a value of v's type.
func (v *Value) Width() int {
	if v.Type == wasm.I32 || v.Type == wasm.F32 {
		return 32
	}
	return 64
}

func (f *Func) leaf(op wasm.Opcode, t wasm.ValType, imm int64) *Value {
	v := &f.valuePool.take(1)[0]
	v.op, v.Type, v.imm, v.position = op, t, imm, f.Position
	v.unsigned, v.signed = uint8(v.Width()), uint8(v.Width())
	return v
}

func (f *Func) instruction(op wasm.Opcode, t wasm.ValType, e effect, args ...*Value) *Value {
	v := f.leaf(op, t, 0)
	v.effect, v.args, v.block = e, f.List(args...), f.Block
	f.Block.values = append(f.Block.values, v)
	return v
}

// pool hands out zeroed slices from chunks that it keeps.
type pool[T any] struct {
	chunks      [][]T
	chunk, used int
}

const chunkSize = 512

func (p *pool[T]) reset() { p.chunk, p.used = 0, 0 }

func (p *pool[T]) take(n int) []T {
	if n > chunkSize {
		return make([]T, n)
	}
	if p.used+n > chunkSize {
		p.chunk, p.used = p.chunk+1, 0
	}
	if p.chunk == len(p.chunks) {
		p.chunks = append(p.chunks, make([]T, chunkSize))
	}
	p.used += n
	items := p.chunks[p.chunk][p.used-n : p.used : p.used]
	clear(items)
	return items
}
