package flow

import (
	"math"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// Site is a call or a loop.
type Site struct {
	Offset uint32
	Op     wasm.Opcode
	// Live holds the locals that may be read before they are written, after the call or from the loop's head.
	Live Locals
}

const (
	// maxExactPasses bounds the search for a fixed point; only loops nested deeper than this need more.
	maxExactPasses = 8
	// maxSetWords bounds the sets of one function to 256 MB. Past it every local counts as live.
	maxSetWords = 1 << 25
)

// Sites returns, in order, the reachable calls and loops of function fn that wanted picks, with their live locals.
// In a function that is huge or deeply nested it may count more locals as live than are.
func Sites(m *wasm.Module, fn uint32, wanted func(*wasm.Walker) bool) []Site {
	g, w := newGraph(), m.Walk(fn)
	for w.Next() {
		g.add(&w.Instr)
		if (w.Op.IsCall() || w.Op == wasm.OpLoop) && w.Reachable() && wanted(w) {
			g.addSite(w)
		}
	}
	words := (len(w.Locals) + 63) / 64
	switch {
	case len(g.sites) == 0:
	case words*(len(g.sites)+len(g.isLoop)) > maxSetWords:
		every := make(Locals, words)
		for local := range uint32(len(w.Locals)) {
			every.Add(local)
		}
		for i := range g.sites {
			g.sites[i].Live = every
		}
	default:
		g.solve(words, maxExactPasses)
	}
	return g.sites
}

// MayRead reports whether some path from the instruction at an offset reads a local before it writes it.
func MayRead(m *wasm.Module, fn, from, local uint32) bool {
	g := newGraph()
	for w := m.Walk(fn); w.Next(); {
		if w.Offset == from {
			g.addSite(w)
		}
		switch {
		case !w.Op.Is(wasm.OnLocal):
			g.add(&w.Instr)
		case w.Index == local: // it goes by the number zero, so that a set takes one word
			g.add(&wasm.Instr{Op: w.Op})
		}
	}
	g.solve(1, math.MaxInt)
	return len(g.sites) > 0 && g.sites[0].Live.Has(0)
}

// graph is a function reduced to what matters to liveness.
type graph struct {
	events []event
	sites  []Site
	isLoop []bool   // by block
	open   []uint32 // the blocks that are open, while instructions are added
}

// event is an instruction of a graph. arg is a local, a site, or a block by order of opening.
// Every branch is br or br_if, and leaving the function is a br to block zero.
type event struct {
	op  wasm.Opcode
	arg uint32
}

// opSite marks a site among events.
const opSite = wasm.OpNop

func newGraph() *graph { return &graph{isLoop: []bool{false}, open: []uint32{0}} }

func (g *graph) emit(op wasm.Opcode, arg uint32) { g.events = append(g.events, event{op, arg}) }

func (g *graph) label(depth uint32) uint32 { return g.open[len(g.open)-1-int(depth)] }

func (g *graph) addSite(w *wasm.Walker) {
	g.emit(opSite, uint32(len(g.sites)))
	g.sites = append(g.sites, Site{Offset: w.Offset, Op: w.Op})
}

func (g *graph) add(in *wasm.Instr) {
	switch op := in.Op; {
	case !op.Is(wasm.OnLocal | wasm.Control):
	case op == wasm.OpLocalGet:
		g.emit(op, in.Index)
	case op.Is(wasm.OnLocal):
		g.emit(wasm.OpLocalSet, in.Index)
	case op.Is(wasm.Opens):
		g.open = append(g.open, uint32(len(g.isLoop)))
		g.isLoop = append(g.isLoop, op == wasm.OpLoop)
		g.emit(op, g.label(0))
	case op == wasm.OpElse:
		g.emit(op, g.label(0))
	case op == wasm.OpEnd:
		g.emit(op, g.label(0))
		g.open = g.open[:len(g.open)-1]
	case op.Is(wasm.Branches):
		g.addBranch(in)
	case op.Is(wasm.Ends):
		g.emit(wasm.OpBr, 0)
	}
}

func (g *graph) addBranch(in *wasm.Instr) {
	others := slices.Clone(otherLabels(in))
	slices.Sort(others)
	for _, depth := range slices.Compact(others) {
		g.emit(wasm.OpBrIf, g.label(depth))
	}
	if in.Op.Is(wasm.Ends) {
		g.emit(wasm.OpBr, g.label(in.Index))
	} else {
		g.emit(wasm.OpBrIf, g.label(in.Index))
	}
}

// solve fills in what is live at each site. After exactPasses passes it settles for an overestimate.
func (g *graph) solve(words, exactPasses int) {
	storage := make(Locals, words*(len(g.sites)+len(g.isLoop)+1))
	take := func() (s Locals) {
		s, storage = storage[:words:words], storage[words:]
		return s
	}
	for i := range g.sites {
		g.sites[i].Live = take()
	}
	labels := make([]Locals, len(g.isLoop))
	for i := range labels {
		labels[i] = take()
	}
	live := take()
	for pass := 1; g.backward(labels, live); pass++ {
		if pass == exactPasses {
			g.inheritFromOuterLoops(labels)
		}
	}
}

// backward makes one pass against the flow, and reports whether a loop's head gained a live local.
// labels holds what is live at each block's branch target.
func (g *graph) backward(labels []Locals, live Locals) (grew bool) {
	clear(live)
	var elses []Locals // what is live at the start of each open else
	var elseOwners []uint32
	for _, e := range slices.Backward(g.events) {
		switch e.op {
		case wasm.OpLocalGet:
			live.Add(e.arg)
		case wasm.OpLocalSet:
			live.Remove(e.arg)
		case opSite:
			copy(g.sites[e.arg].Live, live)
		case wasm.OpBr:
			copy(live, labels[e.arg])
		case wasm.OpBrIf:
			live.Merge(labels[e.arg])
		case wasm.OpEnd:
			if !g.isLoop[e.arg] {
				copy(labels[e.arg], live)
			}
		case wasm.OpLoop:
			grew = labels[e.arg].Merge(live) || grew
		case wasm.OpElse:
			elses, elseOwners = append(elses, slices.Clone(live)), append(elseOwners, e.arg)
			copy(live, labels[e.arg])
		case wasm.OpIf:
			if last := len(elses) - 1; last >= 0 && elseOwners[last] == e.arg {
				live.Merge(elses[last])
				elses, elseOwners = elses[:last], elseOwners[:last]
			} else {
				live.Merge(labels[e.arg])
			}
		}
	}
	return grew
}

// inheritFromOuterLoops overestimates, so that deep nests settle at once.
func (g *graph) inheritFromOuterLoops(labels []Locals) {
	var loops []uint32
	for _, e := range g.events {
		switch {
		case e.op == wasm.OpLoop:
			if len(loops) > 0 {
				labels[e.arg].Merge(labels[loops[len(loops)-1]])
			}
			loops = append(loops, e.arg)
		case e.op == wasm.OpEnd && g.isLoop[e.arg]:
			loops = loops[:len(loops)-1]
		}
	}
}
