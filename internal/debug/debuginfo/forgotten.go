package debuginfo

import "github.com/emterp/emterp/internal/wasm"

// forgotten reports whether a local's value may be only the zero that compiled code leaves, when it
// stops, in place of one that it no longer needs.
func (e *Env) forgotten(local uint32, value uint64) bool {
	return e.RanCompiled && value == 0 && !mayRead(e.Info.module, e.Scope.fn, e.Scope.offset, local)
}

// mayRead reports whether some path from an offset reads a local before it writes it.
func mayRead(m *wasm.Module, fn, from, local uint32) bool {
	type block struct {
		offset  uint32
		isLoop  bool
		skipped bool // the value reaches an if, and so its other arm
	}
	reached := map[uint32]bool{} // the blocks, by offset, to whose labels the value is carried
	for known := -1; known < len(reached); {
		known = len(reached)
		open, held := []block{{}}, false
		branch := func(depth uint32) {
			if held {
				reached[open[len(open)-1-int(depth)].offset] = true
			}
		}
		for w := m.Walk(fn); w.Next(); {
			switch held = held || w.Offset == from; w.Op {
			case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
				open = append(open, block{w.Offset, w.Op == wasm.OpLoop, held && w.Op == wasm.OpIf})
				held = held || w.Op == wasm.OpLoop && reached[w.Offset]
			case wasm.OpElse:
				branch(0)
				held, open[len(open)-1].skipped = open[len(open)-1].skipped, false
			case wasm.OpEnd:
				b := open[len(open)-1]
				open, held = open[:len(open)-1], held || b.skipped || !b.isLoop && reached[b.offset]
			case wasm.OpBrTable:
				for _, depth := range w.Labels {
					branch(depth)
				}
				fallthrough
			case wasm.OpBr, wasm.OpBrIf:
				branch(w.Index)
				held = held && w.Op == wasm.OpBrIf
			case wasm.OpReturn, wasm.OpUnreachable:
				held = false
			case wasm.OpLocalSet, wasm.OpLocalTee:
				held = held && w.Index != local
			case wasm.OpLocalGet:
				if held && w.Index == local {
					return true
				}
			}
		}
	}
	return false
}
