package bytecode

import (
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
)

// assigned is the set of locals, among the first few, that every path has written.
type assigned [4]uint64

const trackedLocals = uint32(64 * len(assigned{}))

func (a *assigned) add(local uint32)      { a[local/64] |= 1 << (local % 64) }
func (a *assigned) has(local uint32) bool { return a[local/64]>>(local%64)&1 != 0 }

// assignments is the analysis of which locals are written. One pass is enough, since a loop's back edge
// never brings fewer assignments than its entry.
type assignments struct {
	paths flow.Forward[assigned]
	in    wasm.Instr
}

func (*assignments) Nowhere() assigned {
	return assigned{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
}

func (*assignments) Join(a, b assigned) assigned {
	for i := range a {
		a[i] &= b[i]
	}
	return a
}

func (*assignments) Branch(state assigned, _ uint32) assigned { return state }

// unsetLocals lists, in order, the declared locals that a call must clear: all of them, or those that
// may be read before they are written. References always are, so that a saved frame holds valid ones.
func (a *assignments) unsetLocals(m *wasm.Module, fn uint32, all bool) (locals []uint32) {
	f := &m.Funcs[fn]
	if len(f.Locals) == 0 {
		return nil
	}
	early := a.readEarly(f.Code)
	for i, t := range f.Locals {
		local := uint32(len(m.FuncType(fn).Params) + i)
		if all || local >= trackedLocals || early.has(local) || t.IsRef() {
			locals = append(locals, local)
		}
	}
	return locals
}

// readEarly returns the tracked locals that some path reads before it writes them.
func (a *assignments) readEarly(code []byte) (early assigned) {
	a.paths.Reset(a, assigned{})
	for r, in := (wasm.Reader{Data: code}), &a.in; r.More(); {
		r.Instr(in)
		switch {
		case in.Op.Is(wasm.Control):
			a.paths.Step(in)
		case !in.Op.Is(wasm.OnLocal) || in.Index >= trackedLocals:
		case in.Op != wasm.OpLocalGet:
			a.paths.Now.add(in.Index)
		case !a.paths.Now.has(in.Index):
			early.add(in.Index)
		}
	}
	return early
}
