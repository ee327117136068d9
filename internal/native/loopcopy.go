package native

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// MainModule is the name under which a loop's copy imports the main generated module.
const MainModule = "main"

// CopyName is the name of a loop's copy in stack traces. No other generated function has one.
const CopyName = "copy"

// LoopCopy generates a module that exports, as function 0, the rest of a hot function from a loop's
// head on. Through it an interpreted frame returns to compiled code. It takes the site's values from
// the Fill services, in order, and unwinds where it would return to the head of an enclosing loop: that
// one has a copy of its own. So the copy has one entry, and compiles as well as its original.
//
// It returns nil if the loop or a block around it has parameters.
func (m *Module) LoopCopy(fn uint32, site int) *Code {
	out, code := m.begin()
	imported := map[uint32]uint32{}
	r := &rewriter{notesOrigins: true}
	r.reset(m, fn)
	r.callee = func(fn uint32) uint32 {
		if m.source.Funcs[fn].Import != nil {
			return fn
		}
		door := m.doors[fn]
		if _, known := imported[door.owner]; !known {
			imported[door.owner] = uint32(len(out.Funcs))
			out.Funcs = append(out.Funcs, wasm.Func{Type: m.doorType(out, fn), Import: fromMain(FuncName, int(door.owner))})
			code.Funcs = append(code.Funcs, NoFunc)
		}
		if door.Shared {
			r.out.I32(int32(door.Pick))
		}
		return imported[door.owner]
	}
	if !r.skipTo(site) {
		return nil
	}
	for r.w.Next() {
		r.instruction()
	}
	for slot, g := range m.globals {
		g.Import = fromMain(GlobalName, slot)
		out.Globals = append(out.Globals, g)
	}
	for i, t := range m.tables {
		t.Import = fromMain(tableName, i)
		out.Tables = append(out.Tables, t)
	}
	out.Exports = []wasm.Export{{Name: Name(FuncName, 0), Index: uint32(len(out.Funcs))}}
	origins := r.origins
	code.Funcs, code.origins = append(code.Funcs, fn), func(uint32) []origin { return origins }
	t := out.AddType(wasm.FuncType{Results: m.source.FuncType(fn).Results})
	out.Funcs = append(out.Funcs, wasm.Func{Type: t, Name: CopyName, Locals: r.temps.Types, Code: r.out})
	code.Wasm = m.encode(out)
	return code
}

func fromMain(kind byte, index int) *wasm.Import {
	return &wasm.Import{Module: MainModule, Name: Name(kind, index)}
}

// opened is how an open block began.
type opened struct {
	blockType wasm.BlockType
	site      int // of a loop
}

// skipTo walks to the loop at a site, and replaces what lies before it with code that enters it.
func (r *rewriter) skipTo(site int) bool {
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
