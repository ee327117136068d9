package rewrite

import (
	"slices"

	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/internal/wasm"
)

// Rewriter copies one function at a time, and keeps its storage for the next. The zero value is ready to use.
type Rewriter struct {
	// NotesOrigins gives each Body its Origins.
	NotesOrigins bool

	*Module
	fn        uint32
	w         wasm.Walker
	out       wasm.Writer
	hot       *unwind.Hot // nil in a native function
	temps     *unwind.Temps
	callee    Callee
	paths     plan.PathFinder
	shapes    []plan.LoopShape
	loops     int    // seen so far
	heads     []head // of the open loops, by depth
	fuel      int64  // not yet charged
	origins   Origins
	loopSites map[uint32]int // nil unless they are wanted
	// length is the value of the previous instruction, if that was i32.const.
	length uint64

	dispatches []dispatch // of the open loops that have one
	assigned   assignment
	jumps      Jumps
}

// Callee returns the index through which to call a source function. It may first write a further argument.
type Callee func(out *wasm.Writer, fn uint32) uint32

func (r *Rewriter) rewrite() Body {
	if r.Plan.Checked[r.fn] {
		r.checkEntry()
	}
	for r.w.Next() {
		r.instruction()
	}
	locals := r.temps.Types[len(r.Source.FuncType(r.fn).Params):]
	body := Body{Func: wasm.Func{Type: r.Source.Funcs[r.fn].Type, Locals: locals, Code: slices.Clone(r.out)}, Origins: r.origins, Loops: r.loopSites, Jumps: r.jumps}
	if r.hot != nil {
		body.Sites = r.hot.Sites
	}
	return body
}

func (r *Rewriter) reset(m *Module, fn uint32, hot bool) {
	r.Module, r.fn, r.out, r.loops, r.fuel, r.hot, r.origins, r.loopSites = m, fn, r.out[:0], 0, 0, nil, nil, nil
	r.dispatches, r.jumps = r.dispatches[:0], Jumps{}
	r.w.Reset(m.Source, fn)
	if r.estimates() && m.Source.Funcs[fn].Facts.HasLoop() {
		r.shapes = r.paths.Loops(m.Plan, fn)
	}
	if hot {
		r.hot = unwind.NewHot(m.Source, fn, m.Plan.CallUnwinds)
		r.temps = &r.hot.Temps
	} else {
		r.temps = &unwind.Temps{Types: m.Source.LocalTypes(fn)}
	}
}

func (r *Rewriter) calleeIndex(fn uint32) uint32 {
	switch {
	case r.callee != nil:
		return r.callee(&r.out, fn)
	case r.Plan.Guarded[r.fn] && r.hot == nil:
		return r.Body(fn)
	}
	return r.Entry(fn)
}

func (r *Rewriter) instruction() {
	w := &r.w
	if r.Plan.Metering.CountsFuel() && w.Reachable() {
		r.meter()
	}
	r.followDispatch()
	site := 0
	if r.hot != nil {
		site = r.hot.Copy(w, &r.out, r.translate)
	} else {
		r.translate()
	}
	if w.Op == wasm.OpLoop {
		r.openLoop(site)
		r.openDispatch()
	} else if site != 0 {
		r.unwindIfAsked(site)
	}
	r.assigned = assignment{known: w.Op == wasm.OpLocalSet && r.length < 1<<32, local: w.Index, value: uint32(r.length)}
	if r.length = w.Lo; w.Op != wasm.OpI32Const {
		r.length = 1 << 32
	}
}

// translate writes the instruction itself. Unreachable code is left out.
func (r *Rewriter) translate() {
	w := &r.w
	if !w.Reachable() {
		if (w.Op == wasm.OpElse || w.Op == wasm.OpEnd) && w.Label(0).Reachable() {
			r.out.Raw(w.Bytes())
		}
		return
	}
	r.noteOrigin()
	if w.Op == wasm.OpLoop && r.loopSites != nil {
		r.loopSites[uint32(len(r.out))] = len(r.hot.Sites)
	}
	switch w.Op {
	case wasm.OpCall:
		r.out.Index(wasm.OpCall, r.calleeIndex(w.Index))
	case wasm.OpCallIndirect:
		r.callIndirect()
	case wasm.OpBr:
		r.shortcut()
		r.branch()
	case wasm.OpBrIf:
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
		r.serve(r.Source.Tables[w.Index].Elem, w.Index)
	case wasm.OpMemorySize:
		r.memorySize()
	default:
		if r.Source.NullGuard > 0 && w.Op.IsAccess() {
			r.guardedAccess()
		} else if r.target.Substitute == nil || !r.target.Substitute(w.Op, &r.out, r.temps) {
			r.out.Raw(w.Bytes())
		}
	}
}

func (r *Rewriter) call(key serviceKey) { r.out.Index(wasm.OpCall, r.services[key]) }

func (r *Rewriter) serve(t wasm.ValType, immediates ...uint32) {
	for _, value := range immediates {
		r.out.I32(int32(value))
	}
	r.call(serviceKey{kind: Instruction, op: r.w.Op, t: t})
}

func (r *Rewriter) global() {
	w, out := &r.w, &r.out
	switch slot := r.globalSlots[w.Index]; {
	case r.Source.Globals[w.Index].Type != wasm.V128:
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
