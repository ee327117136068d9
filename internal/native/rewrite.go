package native

import (
	"slices"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// rewriter copies one function at a time, and keeps its storage for the next.
type rewriter struct {
	*Module
	fn           uint32
	w            wasm.Walker
	out          wasm.Writer
	hot          *asyncify.Hot // nil in an unlisted function
	temps        *asyncify.Temps
	callee       func(fn uint32) uint32 // may first write a further argument
	paths        pathFinder
	loops        int    // seen so far
	heads        []head // of the open loops, by depth
	fuel         int64  // not yet charged
	origins      []origin
	notesOrigins bool
	// length is the value of the previous instruction, if that was i32.const.
	length uint64
}

// rewrite copies a function of the main module, unless it is hot and would need too much code to unwind.
func (r *rewriter) rewrite(m *Module, fn uint32) bool {
	if !r.reset(m, fn) {
		return false
	}
	if r.callee = m.entry; m.Guarded[fn] {
		r.callee = m.body
	}
	if m.Checked[fn] {
		r.checkEntry()
	}
	for r.w.Next() {
		r.instruction()
	}
	return true
}

func (r *rewriter) definition() wasm.Func {
	locals := r.temps.Types[len(r.source.FuncType(r.fn).Params):]
	return wasm.Func{Type: r.source.Funcs[r.fn].Type, Locals: locals, Code: slices.Clone(r.out)}
}

func (r *rewriter) reset(m *Module, fn uint32) bool {
	r.Module, r.fn, r.out, r.loops, r.fuel, r.hot, r.origins = m, fn, r.out[:0], 0, 0, nil, nil
	r.w.Reset(m.source, fn)
	if m.Metering == Estimated && m.source.Funcs[fn].Facts.HasLoop {
		r.paths.longest(m.Plan, fn)
	}
	if m.Modes[fn] == whitelist.Native {
		r.temps = &asyncify.Temps{Types: m.source.LocalTypes(fn)}
		return true
	}
	if r.hot = asyncify.NewHot(m.source, fn, func(call *wasm.Instr) bool { return m.unwinds[m.Graph.Target(call)] }); r.hot != nil {
		r.temps = &r.hot.Temps
	}
	return r.hot != nil
}

func (r *rewriter) instruction() {
	w := &r.w
	if r.Metering >= Exact && w.Reachable() {
		r.meter()
	}
	site := 0
	if r.hot != nil {
		site = r.hot.Copy(w, &r.out, r.translate)
	} else {
		r.translate()
	}
	if w.Op == wasm.OpLoop {
		r.openLoop(site)
	} else if site != 0 {
		r.unwindIfAsked(site)
	}
	if r.length = w.Lo; w.Op != wasm.OpI32Const {
		r.length = 1 << 32
	}
}

// translate writes the instruction itself. Unreachable code is left out.
func (r *rewriter) translate() {
	w := &r.w
	if !w.Reachable() {
		if (w.Op == wasm.OpElse || w.Op == wasm.OpEnd) && w.Label(0).Reachable() {
			r.out.Raw(w.Bytes())
		}
		return
	}
	r.noteOrigin()
	switch w.Op {
	case wasm.OpCall:
		r.out.Index(wasm.OpCall, r.callee(w.Index))
	case wasm.OpBr, wasm.OpBrIf:
		r.branch()
	case wasm.OpGlobalGet, wasm.OpGlobalSet:
		r.global()
	case wasm.OpMemoryCopy, wasm.OpMemoryFill:
		r.bulkMemory()
	case wasm.OpMemoryGrow:
		r.serve(0)
	case wasm.OpRefFunc, wasm.OpDataDrop, wasm.OpElemDrop, wasm.OpTableSize, wasm.OpMemoryInit:
		r.serve(0, w.Index)
	case wasm.OpTableInit, wasm.OpTableCopy:
		r.serve(0, w.Index, w.Index2)
	case wasm.OpTableGet, wasm.OpTableSet, wasm.OpTableGrow, wasm.OpTableFill:
		r.serve(r.source.Tables[w.Index].Elem, w.Index)
	case wasm.OpI32RemS, wasm.OpI32RemU, wasm.OpI64RemS, wasm.OpI64RemU:
		r.remainder()
	case wasm.OpMemorySize:
		r.memorySize()
	default:
		if r.source.NullGuard > 0 && w.Op.IsAccess() {
			r.guardedAccess()
		} else {
			r.out.Raw(w.Bytes())
		}
	}
}

func (r *rewriter) call(key serviceKey) { r.out.Index(wasm.OpCall, r.services[key]) }

func (r *rewriter) serve(t wasm.ValType, immediates ...uint32) {
	for _, value := range immediates {
		r.out.I32(int32(value))
	}
	r.call(serviceKey{kind: Instruction, op: r.w.Op, t: t})
}

func (r *rewriter) global() {
	w, out := &r.w, &r.out
	switch slot := r.globalSlots[w.Index]; {
	case r.source.Globals[w.Index].Type != wasm.V128:
		out.Index(w.Op, slot)
	case w.Op == wasm.OpGlobalGet:
		out.Index(w.Op, slot)
		out.Op(wasm.OpI64x2Splat)
		out.Index(w.Op, slot+1)
		out.Instr(&wasm.Instr{Op: wasm.OpI64x2ReplaceLane, Index2: 1})
	default:
		value := r.temps.Scratch(0, wasm.V128)
		out.Index(wasm.OpLocalSet, value)
		for lane := range uint32(2) {
			out.Index(wasm.OpLocalGet, value)
			out.Instr(&wasm.Instr{Op: wasm.OpI64x2ExtractLane, Index2: lane})
			out.Index(w.Op, slot+lane)
		}
	}
}
