package rewrite

import (
	"slices"

	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/wasm"
)

// A dispatch loop runs straight from its head into a br_table. Interpreters have one. So has each function from a
// compiler that makes a goto by setting a local and branching to the loop, as Go's does.
//
// For a target that Jumps, a br to such a loop makes the loop's check itself. It then goes straight to its case if
// that is known, and otherwise to just after the check. The back end can so give each case a dispatch of its own.

// Jump is a place in the rewritten code that a br leads to, whatever label it names.
type Jump struct {
	// At is the position of an instruction.
	At uint32
	// ToCase is set if that is a br_table, and the jump leads to its label of this Depth instead.
	ToCase bool
	Depth  uint32
}

// dispatch is an open dispatch loop.
type dispatch struct {
	depth  int
	labels []uint32 // of the table, with the default last
	offset uint32   // of the table, in the source
	// checked and table are the positions in the rewritten code that follow the check, and that hold the table.
	checked, table uint32
	blocks         int // that open between the head and the table
	open           int // how many of them are still open

	// byLocal is set if the head does nothing but read this local, for this much fuel.
	byLocal bool
	local   uint32
	fuel    int64
}

const (
	// maxFetch bounds the instructions from a loop's head to its table, apart from blocks.
	maxFetch = 24
	// manyCases is the size of a table from which one branch for all its cases is hard to predict.
	manyCases = 32
)

// openDispatch follows the check of the loop that the walker is at.
func (r *Rewriter) openDispatch() {
	w, f := &r.w, &r.Source.Funcs[r.fn]
	if !r.target.Jumps || !w.Reachable() || len(w.Signature().Params) > 0 {
		return
	}
	d := dispatch{depth: len(w.Blocks), checked: uint32(len(r.out))}
	code := wasm.Reader{Data: f.Code, Pos: int(w.Offset-f.Offset) + len(w.Bytes())}
	for fetch, in := 0, (wasm.Instr{}); fetch <= maxFetch; {
		d.offset = f.Offset + uint32(code.Pos)
		code.Instr(&in)
		d.fuel += int64(in.Op.Fuel())
		switch {
		case in.Op == wasm.OpBrTable:
			d.labels, d.open = slices.Concat(in.Labels, []uint32{in.Index}), d.blocks
			r.dispatches = append(r.dispatches, d)
			return
		case in.Op == wasm.OpBlock && wasm.BlockType(in.Lo) == wasm.EmptyBlock:
			d.blocks++
		case in.Op.Is(wasm.Control):
			return
		default:
			d.byLocal, d.local = fetch == 0 && in.Op == wasm.OpLocalGet, in.Index
			fetch++
		}
	}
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
	switch d := &r.dispatches[len(r.dispatches)-1]; {
	case w.Offset == d.offset:
		d.table = uint32(len(r.out))
	case w.Op == wasm.OpEnd && len(w.Blocks)-1 == d.depth:
		r.dispatches = r.dispatches[:len(r.dispatches)-1]
	case w.Op == wasm.OpEnd:
		d.open = min(d.open, len(w.Blocks)-2-d.depth)
	}
}

// shortcut precedes a br, and makes it a Jump if it leads to a dispatch loop.
func (r *Rewriter) shortcut() {
	w := &r.w
	if len(r.dispatches) == 0 {
		return
	}
	d := &r.dispatches[len(r.dispatches)-1]
	if len(w.Blocks)-1-int(w.Index) != d.depth {
		return
	}
	jump, isForward := Jump{At: d.checked}, false
	label := d.labels[min(uint64(r.assigned.value), uint64(len(d.labels)-1))]
	switch {
	case d.byLocal && r.assigned.known && r.assigned.local == d.local && int(label) < d.blocks:
		jump, isForward = Jump{At: d.table, ToCase: true, Depth: label}, d.blocks-int(label) <= d.open
	case len(d.labels) < manyCases:
		return
	default:
		r.jumps.add(d.checked, d.table)
	}
	// Only a jump backwards needs the check, but fuel must run out at the same place as on the VM.
	if r.Plan.Metering.CountsFuel() || !isForward && r.Plan.Metering != plan.Unmetered {
		r.compareTicks(wasm.OpI64LtS)
		r.out.Index(wasm.OpBrIf, w.Index)
	}
	if r.Plan.Metering.CountsFuel() && jump.ToCase {
		r.charge(func() { r.out.I64(d.fuel) })
	}
	if r.jumps.From == nil {
		r.jumps.From = map[uint32]Jump{}
	}
	r.jumps.From[uint32(len(r.out))] = jump
}

// Jumps holds those of a function, by position.
type Jumps struct {
	// From holds the br instructions that are jumps.
	From map[uint32]Jump
	// Landings holds the instructions that a jump leads to, and Threaded the tables that follow them.
	Landings, Threaded map[uint32]bool
}

func (j *Jumps) add(landing, table uint32) {
	if j.Landings == nil {
		j.Landings, j.Threaded = map[uint32]bool{}, map[uint32]bool{}
	}
	j.Landings[landing], j.Threaded[table] = true, true
}
