package plan

import (
	"github.com/emterp/emterp/internal/wasm"
)

const (
	// TicksPerPoll is how much Estimated work passes between polls: some milliseconds.
	TicksPerPoll = 1 << 25
	// maxTurn is the most that a turn counts, so that a poll's new ticks outlast it.
	maxTurn = TicksPerPoll / 2
	// MinTurn is the least that a loop's turn counts, since a few instructions can miss every cache.
	MinTurn = 256
	// maxUnchecked is the most instructions that a call may run before it needs a check of its own.
	maxUnchecked = 4000
)

// weigh picks the checked entries, and finds for each node the most instructions that calling it can
// run outside loops and checked callees.
func (p *Plan) weigh() {
	g := p.Graph
	p.Checked, p.weights = make([]bool, len(g.Callees)), make([]int32, len(g.Callees))
	const fresh, open, done = 0, 1, 2
	state := make([]uint8, len(g.Callees))
	var breakCycles, measure func(node uint32)
	breakCycles = func(node uint32) {
		state[node] = open
		for _, callee := range g.Callees[node] {
			switch {
			case state[callee] == fresh:
				breakCycles(callee)
			case state[callee] == open && g.IsDispatch(node):
				p.Checked[callee] = true
			case state[callee] == open:
				p.Checked[node] = true
			}
		}
		state[node] = done
	}
	var paths PathFinder
	measure = func(node uint32) {
		state[node] = fresh
		for _, callee := range g.Callees[node] {
			if state[callee] == done && !p.Checked[callee] {
				measure(callee)
			}
			if g.IsDispatch(node) {
				p.weights[node] = max(p.weights[node], p.cost(callee))
			}
		}
		if !g.IsDispatch(node) && g.Module.Funcs[node].Import == nil {
			p.weights[node] = paths.longest(p, node)
			p.Checked[node] = p.Checked[node] || p.weights[node] > maxUnchecked
		}
	}
	for pass, visit := range []func(uint32){breakCycles, measure} {
		for node := range state {
			if state[node] == [...]uint8{fresh, done}[pass] {
				visit(uint32(node))
			}
		}
	}
}

// cost is what a call of node adds to its caller's weight.
func (p *Plan) cost(node uint32) int32 {
	if p.Checked[node] {
		return 0
	}
	return p.weights[node]
}

// PathFinder finds the longest ways through a function that take no back edge.
type PathFinder struct {
	loops  []LoopShape // in order
	blocks []pathBlock
	in     wasm.Instr
}

// LoopShape describes one loop.
type LoopShape struct {
	Turn int32 // the longest
	// BackEdges counts the branches to its head, and a br_table among them as many.
	BackEdges int
}

// Loops returns the shapes of a function's loops, in order. They are valid until f is used again.
func (f *PathFinder) Loops(p *Plan, fn uint32) []LoopShape {
	f.longest(p, fn)
	return f.loops
}

// ManyBackEdges is the count from which a check on each back edge costs more than one at the head.
const ManyBackEdges = 3

type pathBlock struct {
	entry, exit int32
	loop        int // index in loops, or -1
	needsElse   bool
	carrying    int32 // what a branch to it costs
}

// carrying is what passing so many values counts as. The few that real code passes count as nothing.
func carrying(t wasm.FuncType) int32 { return int32(len(t.Params)+len(t.Results)) / 16 * 64 }

const noPath = -1 << 30

func (f *PathFinder) longest(p *Plan, fn uint32) int32 {
	m := p.Graph.Module
	f.loops, f.blocks = f.loops[:0], append(f.blocks[:0], pathBlock{exit: noPath, loop: -1})
	length := carrying(*m.FuncType(fn))
	branch := func(depth uint32) {
		b := &f.blocks[len(f.blocks)-1-int(depth)]
		if length := min(length+b.carrying, TicksPerPoll); b.loop >= 0 {
			l := &f.loops[b.loop]
			if l.Turn, l.BackEdges = min(max(l.Turn, length-b.entry), maxTurn), l.BackEdges+1; f.in.Op == wasm.OpBrTable {
				l.BackEdges = ManyBackEdges
			}
		} else {
			b.exit = max(b.exit, length)
		}
	}
	for r, in := (wasm.Reader{Data: m.Funcs[fn].Code}), &f.in; r.More(); {
		r.Instr(in)
		length++
		switch top := &f.blocks[len(f.blocks)-1]; in.Op {
		case wasm.OpCall, wasm.OpCallIndirect:
			length = min(length+p.cost(p.Graph.Target(in)), TicksPerPoll)
		case wasm.OpBlock, wasm.OpIf:
			f.blocks = append(f.blocks, pathBlock{length, noPath, -1, in.Op == wasm.OpIf, carrying(m.BlockType(wasm.BlockType(in.Lo)))})
		case wasm.OpLoop:
			f.blocks = append(f.blocks, pathBlock{length, noPath, len(f.loops), false, carrying(m.BlockType(wasm.BlockType(in.Lo)))})
			f.loops = append(f.loops, LoopShape{Turn: MinTurn})
		case wasm.OpElse:
			branch(0)
			length, top.needsElse = top.entry, false
		case wasm.OpEnd:
			if length = max(length, top.exit); top.needsElse {
				length = max(length, top.entry)
			}
			f.blocks = f.blocks[:len(f.blocks)-1]
		case wasm.OpBrIf:
			branch(in.Index)
		case wasm.OpBrTable:
			for _, depth := range in.Labels {
				branch(depth)
			}
			fallthrough
		case wasm.OpBr:
			branch(in.Index)
			length = noPath
		case wasm.OpReturn, wasm.OpUnreachable:
			branch(uint32(len(f.blocks) - 1))
			length = noPath
		}
	}
	return max(length, 0)
}
