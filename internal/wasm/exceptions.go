package wasm

import "slices"

// Payload returns the types of the values that exceptions of a tag carry.
func (m *Module) Payload(tag uint32) []ValType { return m.Types[m.Tags[tag].Type].Params }

func (w *Walker) payload(tag uint32) []ValType {
	if !w.known("tag", tag, len(w.m.Tags)) {
		return nil
	}
	return w.m.Payload(tag)
}

func (w *Walker) applyThrow() {
	switch w.Op {
	case OpThrow:
		w.popAll(w.payload(w.Index)...)
	case OpThrowRef:
		w.pop(ExnRef)
	default:
		if w.known("label", w.Index, len(w.Blocks)) {
			w.require(w.Label(w.Index).Op == OpCatch || w.Label(w.Index).Op == OpCatchAll, "the label is no catch")
		}
	}
	w.terminate()
}

func (w *Walker) beginCatch(b *Block) {
	w.require(b.Op == OpTry || b.Op == OpCatch, "no try is open")
	b.Op, b.ended = w.Op, false
	if w.Op == OpCatch {
		w.push(w.payload(w.Index)...)
	}
}

func (w *Walker) checkCatches() {
	for _, c := range w.Catches {
		var carried []ValType
		if !c.All {
			carried = w.payload(c.Tag)
		}
		if c.WithRef {
			carried = append(slices.Clip(carried), ExnRef)
		}
		w.require(slices.Equal(carried, w.labelTypes(c.Label)), "type mismatch between a catch and its label")
	}
}
