package rewrite

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// LoopCopy is the rest of a function from a loop's head on, as a function without parameters.
// Through it an interpreted frame returns to compiled code.
//
// It takes the site's values from the Fill services, in order. It unwinds where it would return to the head
// of an enclosing loop, which has a copy of its own. So it has one entry, and compiles as well as its original.
type LoopCopy struct {
	Locals  []wasm.ValType
	Code    []byte
	Origins Origins
}

// CopyLoop returns nil if the loop at this site, or a block around it, has parameters.
func (m *Module) CopyLoop(fn uint32, site int, callee Callee) *LoopCopy {
	r := &Rewriter{NotesOrigins: true, callee: callee}
	r.reset(m, fn, true)
	if !r.skipTo(site) {
		return nil
	}
	for r.w.Next() {
		r.instruction()
	}
	return &LoopCopy{r.temps.Types, r.out, r.origins}
}

// opened is how an open block began.
type opened struct {
	blockType wasm.BlockType
	site      int // of a loop
}

// skipTo walks to the loop at a site, and replaces what lies before it with code that enters it.
func (r *Rewriter) skipTo(site int) bool {
	w, open := &r.w, []opened{{}}
	for len(r.hot.Sites) <= site && w.Next() {
		r.instruction()
		switch w.Op {
		case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
			open = append(open, opened{wasm.BlockType(w.Lo), len(r.hot.Sites) - 1})
		case wasm.OpEnd:
			open = open[:len(open)-1]
		}
	}
	blocks := append(slices.Clone(w.Blocks), wasm.Block{Op: wasm.OpLoop, Type: w.Signature(), Height: len(w.Stack)})
	if slices.ContainsFunc(blocks, func(b wasm.Block) bool { return len(b.Type.Params) > 0 }) {
		return false
	}
	r.out, r.origins = r.out[:0], nil
	out, entered := &r.out, r.temps.Scratch(3, wasm.I32)
	for _, v := range r.hot.Sites[site].Values {
		r.call(serviceKey{kind: Fill, t: v.Type})
		out.Index(wasm.OpLocalSet, v.Local)
	}
	for i := 1; i < len(blocks); i++ {
		for height := blocks[i-1].Height; height < blocks[i].Height; height++ {
			out.Index(wasm.OpLocalGet, r.hot.Operand(height, w.Stack[height]))
		}
		switch op := blocks[i].Op; {
		case i == len(blocks)-1:
			out.I32(1)
			out.Index(wasm.OpLocalSet, entered)
			out.Block(op, open[i].blockType)
		case op == wasm.OpLoop:
			r.heads[i].onBackEdges = false // the VM checks when it takes the frame over
			out.Block(op, open[i].blockType)
			out.Index(wasm.OpLocalGet, entered)
			r.unwindIf(open[i].site)
		case op == wasm.OpIf:
			out.I32(1)
			out.Block(op, open[i].blockType)
		default:
			out.Block(wasm.OpBlock, open[i].blockType)
		}
	}
	r.checkHead()
	return true
}
