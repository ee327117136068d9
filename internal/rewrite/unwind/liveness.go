package unwind

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// LocalSet is a set of local indices.
type LocalSet []uint64

// Add puts a local in the set.
func (s LocalSet) Add(local uint32) { s[local/64] |= 1 << (local % 64) }

// Remove takes a local out of the set.
func (s LocalSet) Remove(local uint32) { s[local/64] &^= 1 << (local % 64) }

// Has reports whether a local is in the set.
func (s LocalSet) Has(local uint32) bool { return s[local/64]>>(local%64)&1 != 0 }

// Merge adds other's members and reports whether any was new.
func (s LocalSet) Merge(other LocalSet) (grew bool) {
	for i, word := range other {
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

// Count returns the number of members.
func (s LocalSet) Count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the members in order.
func (s LocalSet) All() iter.Seq[uint32] {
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

// Live is a place where a function can stop, with the locals that matter there.
type Live struct {
	Offset uint32
	Op     wasm.Opcode // call, call_indirect or loop
	// Locals holds the locals that may be read before they are written, after the call or from the loop's head.
	Locals LocalSet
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

// FindLive returns, in order, the reachable calls and loops of function fn that wanted picks, with their live locals.
func FindLive(m *wasm.Module, fn uint32, wanted func(*wasm.Walker) bool) []Live {
	flow := readFlow(m, fn, wanted)
	words := (flow.locals + 63) / 64
	switch {
	case len(flow.sites) == 0:
	case words*(len(flow.sites)+len(flow.isLoop)) > maxSetWords:
		every := make(LocalSet, words)
		for local := range uint32(flow.locals) {
			every.Add(local)
		}
		for i := range flow.sites {
			flow.sites[i].Locals = every
		}
	default:
		flow.solve(words)
	}
	return flow.sites
}

type flow struct {
	events []flowEvent
	sites  []Live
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
			f.sites = append(f.sites, Live{Offset: w.Offset, Op: w.Op})
		}
	}
	return f
}

func (f *flow) solve(words int) {
	storage := make(LocalSet, words*(len(f.sites)+len(f.isLoop)+1))
	take := func() (s LocalSet) {
		s, storage = storage[:words:words], storage[words:]
		return s
	}
	for i := range f.sites {
		f.sites[i].Locals = take()
	}
	labels := make([]LocalSet, len(f.isLoop))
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
func (f *flow) backward(labels []LocalSet, live LocalSet) (grew bool) {
	clear(live)
	var elses []LocalSet // what is live at the start of each open else
	var elseOwners []uint32
	for _, e := range slices.Backward(f.events) {
		switch e.op {
		case wasm.OpLocalGet:
			live.Add(e.arg)
		case wasm.OpLocalSet:
			live.Remove(e.arg)
		case opSite:
			copy(f.sites[e.arg].Locals, live)
		case wasm.OpBr:
			copy(live, labels[e.arg])
		case wasm.OpBrIf:
			live.Merge(labels[e.arg])
		case wasm.OpEnd:
			if !f.isLoop[e.arg] {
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
func (f *flow) inheritFromOuterLoops(labels []LocalSet) {
	var loops []uint32
	for _, e := range f.events {
		switch {
		case e.op == wasm.OpLoop:
			if len(loops) > 0 {
				labels[e.arg].Merge(labels[loops[len(loops)-1]])
			}
			loops = append(loops, e.arg)
		case e.op == wasm.OpEnd && f.isLoop[e.arg]:
			loops = loops[:len(loops)-1]
		}
	}
}
