package lowering

import "github.com/emterp/emterp/internal/wasm"

// onlyPasses reports whether exceptions can only pass through a function. Most functions are such, so they have a quicker way.
func (m *module) onlyPasses(fn uint32) bool {
	return m.exceptions.mayThrow[fn] && m.source.Funcs[fn].Facts.Kinds&wasm.Lowered == 0 &&
		!m.source.NamesExnRef && !m.tails.entered[fn] && !m.jumps.concerns(fn)
}

// lowerPassing is lowerControl for such a function. It needs no types, and changes nothing that functions share.
func (m *module) lowerPassing(fn uint32) []wasm.Anchor {
	source := &m.source.Funcs[fn]
	f := &function{module: m, fn: fn}
	f.Writer = make(wasm.Writer, 0, len(source.Code)+len(source.Code)/4)
	handler := f.block()
	// The function starts where it did, and the block goes with its first byte.
	anchors := []wasm.Anchor{{Original: source.Offset}, {Original: source.Offset + 1, Lowered: uint32(len(f.Writer)) + 1}}
	// The new block lies between the body's label and all the others.
	target := func(depth uint32) label {
		if to := f.innermost - label(depth); to > handler {
			return to
		}
		return 0
	}
	r, copied := wasm.Reader{Data: source.Code}, 0
	var in wasm.Instr
	for r.More() {
		start := r.Pos
		r.Instr(&in)
		catchUp := func(end int) { f.Raw(r.Data[copied:end]) }
		switch {
		case !in.Op.Is(wasm.Control):
			continue
		case in.Op.Is(wasm.Opens):
			f.innermost++
			continue
		case in.Op == wasm.OpEnd && r.More():
			f.innermost--
			continue
		case in.Op == wasm.OpEnd:
			catchUp(start)
			f.endFunction()
		case in.Op == wasm.OpBrTable || in.Op.Is(wasm.Branches) && target(in.Index) == 0:
			catchUp(start)
			f.branch(&in, target)
		case in.Op == wasm.OpCall && m.jumps.isLongjmp[in.Index]:
			catchUp(start)
			f.beginLongjmp(&f.emitter)
			f.raise(source.Offset+uint32(start), handler)
		case in.Op.IsCall() && m.callMayThrow(&in):
			catchUp(r.Pos)
			f.checkCall(source.Offset+uint32(start), handler)
		default:
			continue
		}
		copied, anchors = r.Pos, append(anchors, wasm.Anchor{Original: source.Offset + uint32(r.Pos), Lowered: uint32(len(f.Writer))})
	}
	m.out.Funcs[fn].Code = f.Writer
	return anchors
}

func (m *module) callMayThrow(call *wasm.Instr) bool {
	if call.Op == wasm.OpCall {
		return m.exceptions.mayThrow[call.Index]
	}
	node, isReachable := m.graph.Dispatch(call.Index2, call.Index)
	return isReachable && m.exceptions.mayThrow[node]
}
