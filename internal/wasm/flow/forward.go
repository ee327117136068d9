// Package flow follows the control flow of a validated function. Forward carries a state along it, and
// Sites and MayRead find the locals that are live. The analyses built on them need not know how blocks and
// branches pass control.
package flow

import "github.com/emterp/emterp/internal/wasm"

// Analysis says how states of type S combine.
type Analysis[S any] interface {
	// Nowhere returns the state of code that no path reaches. Joining it to another state changes nothing.
	Nowhere() S
	// Join returns the state where two paths meet.
	Join(a, b S) S
	// Branch returns what becomes of a state as it goes to the label of this depth. It is called for each
	// label of a branch, at else for the arm that ends there, and with the body's label wherever control leaves the function.
	Branch(state S, depth uint32) S
}

// Forward carries a state through a function in one pass. Branches to a loop's head are shown to the
// analysis but are not joined there, so it suits facts that going round a loop does not change.
//
// The caller decodes the instructions, applies their effects to Now, and calls Step for each.
// The zero value is ready for Reset.
type Forward[S any] struct {
	// Now is the state at the current instruction.
	Now S

	analysis Analysis[S]
	blocks   []Block[S]
	loops    int
}

// Block is an open block.
type Block[S any] struct {
	// Op is block, loop, if or else. The function's body is a block of EmptyBlock's type.
	Op   wasm.Opcode
	Type wasm.BlockType
	// Loop counts the loops that began before this block.
	Loop int
	// Entry is the state in which the block began.
	Entry S

	exit S // the join of the branches to its end
}

// Reset moves f to the start of a function, and reuses its storage.
func (f *Forward[S]) Reset(analysis Analysis[S], entry S) {
	f.Now, f.analysis, f.blocks, f.loops = entry, analysis, f.blocks[:0], 0
	f.open(wasm.OpBlock, wasm.EmptyBlock)
}

// Label returns the block that a branch of this depth targets.
func (f *Forward[S]) Label(depth uint32) *Block[S] { return &f.blocks[len(f.blocks)-1-int(depth)] }

// Step moves past an instruction. It does nothing unless the instruction has the flag wasm.Control.
func (f *Forward[S]) Step(in *wasm.Instr) {
	switch {
	case in.Op.Is(wasm.Opens):
		f.open(in.Op, wasm.BlockType(in.Lo))
	case in.Op == wasm.OpElse:
		f.branch(0)
		b := f.Label(0)
		b.Op, f.Now = wasm.OpElse, b.Entry
	case in.Op == wasm.OpEnd:
		f.close()
	case in.Op.Is(wasm.Branches):
		for _, depth := range otherLabels(in) {
			f.branch(depth)
		}
		f.branch(in.Index)
	case in.Op.Is(wasm.Ends):
		f.branch(uint32(len(f.blocks) - 1))
	}
	if in.Op.Is(wasm.Ends) {
		f.Now = f.analysis.Nowhere()
	}
}

func (f *Forward[S]) open(op wasm.Opcode, t wasm.BlockType) {
	f.blocks = append(f.blocks, Block[S]{Op: op, Type: t, Loop: f.loops, Entry: f.Now, exit: f.analysis.Nowhere()})
	if op == wasm.OpLoop {
		f.loops++
	}
}

func (f *Forward[S]) close() {
	b := f.Label(0)
	f.Now = f.analysis.Join(f.Now, b.exit)
	if b.Op == wasm.OpIf { // it has no else, so control may skip it
		f.Now = f.analysis.Join(f.Now, b.Entry)
	}
	f.blocks = f.blocks[:len(f.blocks)-1]
}

func (f *Forward[S]) branch(depth uint32) {
	state := f.analysis.Branch(f.Now, depth)
	if b := f.Label(depth); b.Op != wasm.OpLoop {
		b.exit = f.analysis.Join(b.exit, state)
	}
}

// otherLabels returns the labels that a branch names beside the one in its Index.
func otherLabels(in *wasm.Instr) []uint32 {
	if in.Op.Info().Imm == wasm.ImmLabels {
		return in.Labels
	}
	return nil
}
