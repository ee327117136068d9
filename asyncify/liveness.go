package asyncify

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// localSet is a set of local indices.
type localSet []uint64

func (s localSet) add(local uint32)      { s[local/64] |= 1 << (local % 64) }
func (s localSet) remove(local uint32)   { s[local/64] &^= 1 << (local % 64) }
func (s localSet) has(local uint32) bool { return s[local/64]>>(local%64)&1 != 0 }

// merge adds other's members and reports whether any was new.
func (s localSet) merge(other localSet) (grew bool) {
	for i, word := range other {
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

func (s localSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s localSet) all() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// site is a place where a function can stop.
type site struct {
	offset uint32
	op     wasm.Opcode // call, call_indirect or loop
	// live holds the locals that may be read before they are written, after the call or from the loop's head.
	live localSet
}

// flowEvent is an instruction that matters to liveness. arg is a local, a site, or a block by order of opening.
type flowEvent struct {
	op  wasm.Opcode
	arg uint32
}

// opSite marks a site among flow events. A br_table becomes a br with a br_if for each further target.
const opSite = wasm.OpNop

const (
	// exactPasses bounds the search for a fixed point; only loops nested deeper than this need more.
	exactPasses = 8
	// maxSetWords bounds the sets of one function to 256 MB. Past it every local counts as live.
	maxSetWords = 1 << 25
)

// findSites returns, in order, the reachable calls and loops of function fn that wanted picks, with their live locals.
func findSites(m *wasm.Module, fn uint32, wanted func(*wasm.Walker) bool) []site {
	flow := readFlow(m, fn, wanted)
	words := (flow.locals + 63) / 64
	switch {
	case len(flow.sites) == 0:
	case words*(len(flow.sites)+len(flow.isLoop)) > maxSetWords:
		every := make(localSet, words)
		for local := range uint32(flow.locals) {
			every.add(local)
		}
		for i := range flow.sites {
			flow.sites[i].live = every
		}
	default:
		flow.solve(words)
	}
	return flow.sites
}

type flow struct {
	events []flowEvent
	sites  []site
	isLoop []bool // by block
	locals int
}

func readFlow(m *wasm.Module, fn uint32, wanted func(*wasm.Walker) bool) *flow {
	f := &flow{isLoop: []bool{false}}
	open := []uint32{0}
	emit := func(op wasm.Opcode, arg uint32) { f.events = append(f.events, flowEvent{op, arg}) }
	label := func(depth uint32) uint32 { return open[len(open)-1-int(depth)] }
	w := m.Walk(fn)
	for f.locals = len(w.Locals); w.Next(); {
		switch w.Op {
		case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
			open = append(open, uint32(len(f.isLoop)))
			f.isLoop = append(f.isLoop, w.Op == wasm.OpLoop)
			emit(w.Op, label(0))
		case wasm.OpElse:
			emit(w.Op, label(0))
		case wasm.OpEnd:
			emit(w.Op, label(0))
			open = open[:len(open)-1]
		case wasm.OpBr, wasm.OpBrIf:
			emit(w.Op, label(w.Index))
		case wasm.OpBrTable:
			for _, depth := range slices.Compact(slices.Sorted(slices.Values(w.Labels))) {
				emit(wasm.OpBrIf, label(depth))
			}
			emit(wasm.OpBr, label(w.Index))
		case wasm.OpReturn, wasm.OpUnreachable:
			emit(wasm.OpBr, 0)
		case wasm.OpLocalGet:
			emit(w.Op, w.Index)
		case wasm.OpLocalSet, wasm.OpLocalTee:
			emit(wasm.OpLocalSet, w.Index)
		}
		if (w.Op.IsCall() || w.Op == wasm.OpLoop) && w.Reachable() && wanted(w) {
			emit(opSite, uint32(len(f.sites)))
			f.sites = append(f.sites, site{offset: w.Offset, op: w.Op})
		}
	}
	return f
}

func (f *flow) solve(words int) {
	storage := make(localSet, words*(len(f.sites)+len(f.isLoop)+1))
	take := func() (s localSet) {
		s, storage = storage[:words:words], storage[words:]
		return s
	}
	for i := range f.sites {
		f.sites[i].live = take()
	}
	labels := make([]localSet, len(f.isLoop))
	for i := range labels {
		labels[i] = take()
	}
	live := take()
	for pass := 1; f.backward(labels, live); pass++ {
		if pass == exactPasses {
			f.inheritFromOuterLoops(labels)
		}
	}
}

// backward makes one pass against the flow, and reports whether a loop's head gained a live local.
// labels holds what is live at each block's branch target.
func (f *flow) backward(labels []localSet, live localSet) (grew bool) {
	clear(live)
	var elses []localSet // what is live at the start of each open else
	var elseOwners []uint32
	for _, e := range slices.Backward(f.events) {
		switch e.op {
		case wasm.OpLocalGet:
			live.add(e.arg)
		case wasm.OpLocalSet:
			live.remove(e.arg)
		case opSite:
			copy(f.sites[e.arg].live, live)
		case wasm.OpBr:
			copy(live, labels[e.arg])
		case wasm.OpBrIf:
			live.merge(labels[e.arg])
		case wasm.OpEnd:
			if !f.isLoop[e.arg] {
				copy(labels[e.arg], live)
			}
		case wasm.OpLoop:
			grew = labels[e.arg].merge(live) || grew
		case wasm.OpElse:
			elses, elseOwners = append(elses, slices.Clone(live)), append(elseOwners, e.arg)
			copy(live, labels[e.arg])
		case wasm.OpIf:
			if last := len(elses) - 1; last >= 0 && elseOwners[last] == e.arg {
				live.merge(elses[last])
				elses, elseOwners = elses[:last], elseOwners[:last]
			} else {
				live.merge(labels[e.arg])
			}
		}
	}
	return grew
}

// inheritFromOuterLoops overestimates, so that deep nests settle at once.
func (f *flow) inheritFromOuterLoops(labels []localSet) {
	var loops []uint32
	for _, e := range f.events {
		switch {
		case e.op == wasm.OpLoop:
			if len(loops) > 0 {
				labels[e.arg].merge(labels[loops[len(loops)-1]])
			}
			loops = append(loops, e.arg)
		case e.op == wasm.OpEnd && f.isLoop[e.arg]:
			loops = loops[:len(loops)-1]
		}
	}
}
