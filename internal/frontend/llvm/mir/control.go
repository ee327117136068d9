package mir

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// A run of switch cases becomes a br_table if it has minTableCases, and at least one case in maxTableSparseness entries.
const (
	minTableCases      = 3
	maxTableSparseness = 10
	maxLinearTests     = 3
)

// Phi adds a phi node to the current block. Once the block has all its Preds, SetIncoming completes it.
func (f *Func) Phi(t wasm.ValType) *Value {
	v := f.leaf(opPhi, t, 0)
	v.block = f.Block
	f.Block.phis = append(f.Block.phis, v)
	return v
}

// Preds returns the blocks that branch to b.
func (b *Block) Preds() []*Block { return b.preds }

// Blocks counts the blocks made so far.
func (f *Func) Blocks() int { return len(f.blocks) }

// ID counts the blocks that were made before b.
func (b *Block) ID() int { return b.id }

// SetIncoming gives a phi node its value when control comes from the predecessor of this index.
func (f *Func) SetIncoming(phi *Value, pred int, v *Value) {
	if phi.args == nil {
		phi.args = f.pointerPool.take(len(phi.block.preds))
	}
	phi.args[pred] = v
}

func (f *Func) endBlock(op wasm.Opcode, operand *Value, targets ...*Block) {
	b := f.Block
	b.end = f.leaf(op, wasm.Unknown, 0)
	b.end.block = b
	if operand != nil {
		b.end.args = f.List(operand)
	}
	b.succs = make([]edge, len(targets))
	for i, to := range targets {
		b.succs[i], to.preds = edge{to, len(to.preds)}, append(to.preds, b)
	}
}

// Jump ends the block.
func (f *Func) Jump(to *Block) { f.endBlock(wasm.OpBr, nil, to) }

// Return ends the block. v is nil if the function has no result.
func (f *Func) Return(v *Value) { f.endBlock(wasm.OpReturn, v) }

// Trap ends the block.
func (f *Func) Trap() { f.endBlock(wasm.OpUnreachable, nil) }

// Branch ends the block, going to then if condition is not zero.
func (f *Func) Branch(condition *Value, then, otherwise *Block) {
	condition, negated := truth(condition)
	if negated {
		then, otherwise = otherwise, then
	}
	f.endBlock(wasm.OpBrIf, condition, then, otherwise)
}

// Case is one arm of a switch.
type Case struct {
	Value  int64
	Target *Block
}

// Switch ends the block with tables for dense runs of cases, and a binary search among the runs.
// The cases' values are sign-extended from x's type.
func (f *Func) Switch(x *Value, cases []Case, otherwise *Block) {
	slices.SortFunc(cases, func(a, b Case) int { return cmp.Compare(a.Value, b.Value) })
	cases = slices.CompactFunc(cases, func(a, b Case) bool { return a == b })
	for i := 1; i < len(cases); i++ {
		if cases[i].Value == cases[i-1].Value {
			panic(fmt.Errorf("the case %d occurs twice", cases[i].Value))
		}
	}
	var runs [][]Case
	for len(cases) > 0 {
		n := 1
		for n < len(cases) && uint64(cases[n].Value-cases[0].Value) < uint64(n+2)*maxTableSparseness {
			n++
		}
		if n < minTableCases {
			n = 1
		}
		runs, cases = append(runs, cases[:n]), cases[n:]
	}
	if len(runs) == 0 {
		f.Jump(otherwise)
		return
	}
	f.search(x, runs, otherwise)
}

func (f *Func) search(x *Value, runs [][]Case, otherwise *Block) {
	if len(runs) > maxLinearTests {
		half, below, above := len(runs)/2, f.NewBlock(), f.NewBlock()
		f.Branch(f.OpConst(wasm.OpI32LtS, x, runs[half][0].Value), below, above)
		f.Block = below
		f.search(x, runs[:half], otherwise)
		f.Block = above
		f.search(x, runs[half:], otherwise)
		return
	}
	for i, run := range runs {
		next := otherwise
		if i+1 < len(runs) {
			next = f.NewBlock()
		}
		if len(run) == 1 {
			f.Branch(f.OpConst(wasm.OpI32Eq, x, run[0].Value), run[0].Target, next)
		} else {
			f.table(x, run, next)
		}
		f.Block = next
	}
}

func (f *Func) table(x *Value, run []Case, otherwise *Block) {
	low := run[0].Value
	if low > 0 && low <= 3 {
		low = 0 // the entries take no more room than subtracting would
	}
	size := run[len(run)-1].Value - low + 1
	index := f.OpConst(wasm.OpI32Sub, x, low)
	if x.Type == wasm.I64 {
		index = f.Select(f.OpConst(wasm.OpI32LtU, index, size), f.Op(wasm.OpI32WrapI64, index), f.I32(-1))
	}
	targets, places := []*Block{otherwise}, map[*Block]uint32{otherwise: 0}
	f.Block.table = make([]uint32, size+1)
	for _, c := range run {
		if _, known := places[c.Target]; !known {
			places[c.Target], targets = uint32(len(targets)), append(targets, c.Target)
		}
		f.Block.table[c.Value-low] = places[c.Target]
	}
	f.endBlock(wasm.OpBrTable, index, targets...)
}
