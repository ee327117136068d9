package plan

import (
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
)

// PathFinder finds the longest ways through a function that take no back edge.
type PathFinder struct{ lengths lengths }

// LoopShape describes one loop.
type LoopShape struct {
	Turn int32 // the longest
	// BackEdges counts the branches to its head, and a br_table among them as many.
	BackEdges int
}

// Loops returns the shapes of a function's loops, in order. They are valid until f is used again.
func (f *PathFinder) Loops(p *Plan, fn uint32) []LoopShape {
	f.longest(p, fn)
	return f.lengths.loops
}

// ManyBackEdges is the count from which a check on each back edge costs more than one at the head.
const ManyBackEdges = 3

func (f *PathFinder) longest(p *Plan, fn uint32) int32 {
	l, m := &f.lengths, p.Graph.Module
	l.m, l.loops = m, l.loops[:0]
	l.paths.Reset(l, carrying(*m.FuncType(fn)))
	for r, in := (wasm.Reader{Data: m.Funcs[fn].Code}), &l.in; r.More(); {
		r.Instr(in)
		l.paths.Now++
		if !in.Op.Is(wasm.Control) {
			continue
		}
		if in.Op.IsCall() {
			l.paths.Now = min(l.paths.Now+p.cost(p.Graph.Target(in)), TicksPerPoll)
		}
		if in.Op == wasm.OpLoop {
			l.loops = append(l.loops, LoopShape{Turn: MinTurn})
		}
		l.paths.Step(in)
	}
	return max(l.paths.Now, 0)
}

// lengths is the analysis whose state is the most instructions on a way from the function's entry.
type lengths struct {
	m     *wasm.Module
	in    wasm.Instr
	paths flow.Forward[int32]
	loops []LoopShape // in order
}

func (*lengths) Nowhere() int32 { return -1 << 30 }

func (*lengths) Join(a, b int32) int32 { return max(a, b) }

func (l *lengths) Branch(length int32, depth uint32) int32 {
	target := l.paths.Label(depth)
	length = min(length+carrying(l.m.BlockType(target.Type)), TicksPerPoll)
	if target.Op == wasm.OpLoop {
		shape := &l.loops[target.Loop]
		shape.Turn = min(max(shape.Turn, length-target.Entry), maxTurn)
		shape.BackEdges++
		if l.in.Op == wasm.OpBrTable {
			shape.BackEdges = ManyBackEdges
		}
	}
	return length
}

// carrying is what passing so many values counts as. The few that real code passes count as nothing.
func carrying(t wasm.FuncType) int32 { return int32(len(t.Params)+len(t.Results)) / 16 * 64 }
