package bytecode

import "github.com/emterp/emterp/internal/wasm"

// assigned is the set of locals, among the first few, that every path has written.
type assigned [4]uint64

const trackedLocals = uint32(64 * len(assigned{}))

var allAssigned = assigned{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

func (a *assigned) add(local uint32)      { a[local/64] |= 1 << (local % 64) }
func (a *assigned) has(local uint32) bool { return a[local/64]>>(local%64)&1 != 0 }

func (a *assigned) meet(other assigned) {
	for i := range a {
		a[i] &= other[i]
	}
}

// unsetLocals lists, in order, the declared locals that a call must clear: all of them, or those that
// may be read before they are written. References always are, so that a saved frame holds valid ones.
func unsetLocals(w *wasm.Walker, m *wasm.Module, fn uint32, all bool) (locals []uint32) {
	if len(m.Funcs[fn].Locals) == 0 {
		return nil
	}
	w.Reset(m, fn)
	early := readEarly(w)
	for local := uint32(len(m.FuncType(fn).Params)); local < uint32(len(w.Locals)); local++ {
		if all || local >= trackedLocals || early.has(local) || w.Locals[local].IsRef() {
			locals = append(locals, local)
		}
	}
	return locals
}

// readEarly needs one pass: a loop's back edge never brings fewer assignments than its entry.
func readEarly(w *wasm.Walker) (early assigned) {
	type open struct{ entry, exit assigned }
	var now assigned
	blocks := []open{{exit: allAssigned}}
	branch := func(depth uint32) {
		if w.Label(depth).Op != wasm.OpLoop {
			blocks[len(blocks)-1-int(depth)].exit.meet(now)
		}
	}
	for w.Next() {
		if !w.Reachable() {
			now = allAssigned
		}
		switch top := &blocks[len(blocks)-1]; w.Op {
		case wasm.OpLocalGet:
			if w.Index < trackedLocals && !now.has(w.Index) {
				early.add(w.Index)
			}
		case wasm.OpLocalSet, wasm.OpLocalTee:
			if w.Index < trackedLocals {
				now.add(w.Index)
			}
		case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
			blocks = append(blocks, open{now, allAssigned})
		case wasm.OpElse:
			branch(0)
			now = top.entry
		case wasm.OpEnd:
			if now.meet(top.exit); w.Label(0).Op == wasm.OpIf {
				now.meet(top.entry)
			}
			blocks = blocks[:len(blocks)-1]
		case wasm.OpBrTable:
			for _, depth := range w.Labels {
				branch(depth)
			}
			branch(w.Index)
		case wasm.OpBr, wasm.OpBrIf:
			branch(w.Index)
		}
	}
	return early
}
