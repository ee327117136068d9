package rewrite

import (
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/wasm"
)

// A dispatch loop begins with a br_table on a local. Go's compiler, and others that lack goto, make each jump by
// setting that local to a constant and branching to the loop. For a target that Jumps, such a branch goes straight to its case.

// Jump stands for a br in the rewritten code. It leads where the br_table at position Table leads for the label of this depth.
type Jump struct{ Table, Depth uint32 }

// dispatch is the br_table that begins a loop.
type dispatch struct {
	depth    int // of the loop
	local    uint32
	labels   []uint32 // with the default last
	blocks   int      // between the loop and the table
	fuel     int64    // from the loop's head through the table
	offset   uint32   // of the table, in the source
	position uint32   // of the table, in the rewritten code
	open     int      // how many of the blocks are still open
}

// findDispatch returns the table that begins the loop that the walker is at, or nil.
func (r *Rewriter) findDispatch() *dispatch {
	w, f := &r.w, &r.Source.Funcs[r.fn]
	if !r.target.Jumps || !w.Reachable() || wasm.BlockType(w.Lo) != wasm.EmptyBlock {
		return nil
	}
	var in wasm.Instr
	code := wasm.Reader{Data: f.Code, Pos: int(w.Offset-f.Offset) + len(w.Bytes())}
	blocks := 0
	for code.Instr(&in); in.Op == wasm.OpBlock && wasm.BlockType(in.Lo) == wasm.EmptyBlock; code.Instr(&in) {
		blocks++
	}
	if in.Op != wasm.OpLocalGet {
		return nil
	}
	local, offset := in.Index, f.Offset+uint32(code.Pos)
	if code.Instr(&in); in.Op != wasm.OpBrTable {
		return nil
	}
	fuel := int64(blocks)*int64(wasm.OpBlock.Fuel()) + int64(wasm.OpLocalGet.Fuel()+wasm.OpBrTable.Fuel())
	return &dispatch{depth: len(w.Blocks), local: local, labels: append(in.Labels, in.Index), blocks: blocks, fuel: fuel, offset: offset, open: blocks}
}

// assignment is a constant that the previous instruction has put in a local.
type assignment struct {
	known        bool
	local, value uint32
}

// followDispatch must see each instruction, before it is written.
func (r *Rewriter) followDispatch() {
	w := &r.w
	if len(r.dispatches) == 0 {
		return
	}
	switch d := r.dispatches[len(r.dispatches)-1]; {
	case w.Op == wasm.OpBrTable && w.Offset == d.offset:
		d.position = uint32(len(r.out))
	case w.Op == wasm.OpEnd && len(w.Blocks)-1 == d.depth:
		r.dispatches = r.dispatches[:len(r.dispatches)-1]
	case w.Op == wasm.OpEnd:
		d.open = min(d.open, len(w.Blocks)-2-d.depth)
	}
}

// shortcut precedes a br. If that leads to a known case, it makes it a Jump, and goes through the loop only when a poll is due.
func (r *Rewriter) shortcut() {
	w, out := &r.w, &r.out
	if len(r.dispatches) == 0 {
		return
	}
	d := r.dispatches[len(r.dispatches)-1]
	if len(w.Blocks)-1-int(w.Index) != d.depth || !r.assigned.known || r.assigned.local != d.local {
		return
	}
	label := d.labels[min(uint64(r.assigned.value), uint64(len(d.labels)-1))]
	if int(label) >= d.blocks {
		return
	}
	// Only a jump backwards needs the loop's check, but fuel must run out at the same place as on the VM.
	isForward := d.blocks-int(label) <= d.open
	if r.Plan.Metering.CountsFuel() || !isForward && r.Plan.Metering != plan.Unmetered {
		r.compareTicks(wasm.OpI64LtS)
		out.Index(wasm.OpBrIf, w.Index)
	}
	if r.Plan.Metering.CountsFuel() {
		r.charge(func() { out.I64(d.fuel) })
	}
	if r.jumps == nil {
		r.jumps = map[uint32]Jump{}
	}
	r.jumps[uint32(len(r.out))] = Jump{Table: d.position, Depth: label}
}
