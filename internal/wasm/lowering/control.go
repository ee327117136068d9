package lowering

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// function lowers the exceptions and tail calls of one function.
//
//	try BODY catch TAG HANDLER end
//
// becomes
//
//	block $done
//	  block $caught  BODY  br $done  end
//	  block $next  br_if $next (thrown != TAG)  payload  thrown = 0  HANDLER  br $done  end
//	  br $outer
//	end
//
// where BODY branches to $caught to throw. The function's own body is such a block too, and its handler returns.
type function struct {
	*module
	emitter
	fn     uint32
	w      *wasm.Walker
	blocks []block // as the walker's
	// kept holds the locals in which each of the open catches, outermost first, keeps its exception for a rethrow.
	kept    [][]uint32
	catches int
	chained uint32 // see enterChain
}

// block is an open block of the original.
type block struct {
	target  label // of a branch to it
	handler label // of an exception in it
	clauses []wasm.Catch
	kept    []uint32 // in a catch
}

func (m *module) lowerControl(fn uint32) (anchors []wasm.Anchor, err error) {
	t := m.out.FuncType(fn)
	f := &function{module: m, fn: fn, w: m.source.Walk(fn)}
	f.locals = m.out.LocalTypes(fn)
	f.enterChain()
	f.blocks = []block{{}}
	if f.canLeaveByThrow() {
		f.blocks[0].handler = f.block()
	}
	for err == nil && f.w.Next() {
		anchors = append(anchors, wasm.Anchor{Original: f.w.Offset, Lowered: uint32(len(f.Writer))})
		err = f.instruction()
	}
	m.out.Funcs[fn].Locals, m.out.Funcs[fn].Code, m.out.Funcs[fn].Offset = f.locals[len(t.Params):], f.Writer, 0
	return anchors, err
}

func (f *function) canLeaveByThrow() bool {
	return f.exceptions.mayThrow[f.fn] || f.source.Funcs[f.fn].Facts.Kinds&wasm.Handles != 0
}

func (f *function) at(depth uint32) *block { return &f.blocks[len(f.blocks)-1-int(depth)] }

func (f *function) instruction() error {
	w := f.w
	switch w.Op {
	case wasm.OpElse, wasm.OpEnd, wasm.OpCatch, wasm.OpCatchAll, wasm.OpDelegate:
		if w.Label(0).Reachable() {
			return f.closePart()
		}
	}
	if !w.Reachable() {
		return nil
	}
	switch {
	case w.Op.Is(wasm.Opens):
		f.openBlock()
	case w.Op.Is(wasm.Branches):
		f.branch(&w.Instr, func(depth uint32) label { return f.at(depth).target })
	case w.Op.Is(wasm.Throws):
		f.throw()
	case w.Op.Is(wasm.TailCalls):
		f.tailCall()
	case w.Op == wasm.OpCall && f.jumps.isLongjmp[w.Index]:
		f.beginLongjmp(&f.emitter)
		f.raise(w.Offset, f.at(0).handler)
	case w.Op.IsCall() && f.callMayThrow(&w.Instr):
		f.Raw(w.Bytes())
		f.checkCall(w.Offset, f.at(0).handler)
	case w.Op == wasm.OpRefNull && wasm.ValType(w.Lo) == wasm.ExnRef:
		f.Const(wasm.ZeroOf(f.exceptions.refType))
	case w.Op == wasm.OpSelectT:
		f.Instr(&wasm.Instr{Op: w.Op, Lo: uint64(f.exceptions.lowerType(wasm.ValType(w.Lo)))})
	case w.Op == wasm.OpRefIsNull && w.Stack[len(w.Stack)-1] == wasm.ExnRef:
		f.isNullException()
	default:
		f.Raw(w.Bytes())
	}
	return nil
}

func (f *function) openBlock() {
	w, t := f.w, wasm.BlockType(f.w.Lo)
	if t == wasm.ResultBlock(wasm.ExnRef) {
		t = wasm.ResultBlock(f.exceptions.refType)
	}
	b := block{handler: f.at(0).handler}
	if w.Op.Is(wasm.Handles) {
		b.target = f.open(wasm.OpBlock, t)
		b.handler = f.open(wasm.OpBlock, f.blockType(wasm.FuncType{Params: f.out.BlockType(t).Params}))
	} else {
		b.target = f.open(w.Op, t)
	}
	if w.Op == wasm.OpTryTable {
		b.clauses = w.Catches
	}
	f.blocks = append(f.blocks, b)
}

// closePart ends a block, or the part of one that comes before an else or a catch.
func (f *function) closePart() error {
	w, b := f.w, f.at(0)
	part := w.Label(0).Op
	switch {
	case w.Op == wasm.OpElse:
		f.Op(wasm.OpElse)
		return nil
	case len(f.blocks) == 1:
		f.endFunction()
		return nil
	case part.Is(wasm.Handles):
		f.br(b.target)
		f.end()
		b.handler = f.at(1).handler
		if b.kept != nil {
			b.kept, f.catches = nil, f.catches-1
		} else {
			f.arrive()
		}
		if w.Op == wasm.OpCatch || w.Op == wasm.OpCatchAll {
			f.beginCatch(b)
			return nil
		}
		for _, c := range b.clauses {
			if err := f.catchClause(c); err != nil {
				return err
			}
		}
		if w.Op == wasm.OpDelegate {
			b.handler = f.at(w.Index + 1).handler
		}
		f.br(b.handler)
	}
	f.end()
	f.blocks = f.blocks[:len(f.blocks)-1]
	return nil
}

func (f *function) endFunction() {
	if f.canLeaveByThrow() {
		f.Op(wasm.OpReturn)
		f.end()
		f.arrive()
		f.zeros(f.out.FuncType(f.fn).Results)
	}
	f.Op(wasm.OpEnd)
}

// arrive begins each place that exceptions branch to.
func (f *function) arrive() {
	if f.exceptions.keepsTrail {
		f.call(f.exceptions.noteSite)
	}
}

// beginMatch opens a block whose rest runs only if the exception has a tag, or has any if all is set.
func (f *function) beginMatch(all bool, tag uint32) {
	next := f.block()
	if all {
		f.compare(f.info.Thrown, wasm.OpI32Eq, wasm.LongJump)
		f.brIf(next)
		return
	}
	f.compare(f.info.Thrown, wasm.OpI32Ne, f.exceptions.ids[tag])
	f.brIf(next)
	f.loadPayload(tag)
}

func (f *function) beginCatch(b *block) {
	f.beginMatch(f.w.Op == wasm.OpCatchAll, f.w.Index)
	if f.catches == len(f.kept) {
		var locals []uint32
		for _, register := range f.exceptions.state {
			locals = append(locals, f.newLocal(f.out.Globals[register].Type))
		}
		f.kept = append(f.kept, locals)
	}
	b.kept = f.kept[f.catches]
	f.catches++
	for i, register := range f.exceptions.state {
		f.getGlobal(register)
		f.set(b.kept[i])
	}
	f.assign(f.info.Thrown, 0)
}

func (f *function) catchClause(c wasm.Catch) error {
	f.beginMatch(c.All, c.Tag)
	if c.WithRef {
		if err := f.checkReference(c); err != nil {
			return err
		}
		f.join(f.exceptions.packed)
	}
	f.assign(f.info.Thrown, 0)
	f.br(f.at(c.Label + 1).target)
	f.end()
	return nil
}

func (f *function) throw() {
	switch w := f.w; w.Op {
	case wasm.OpThrow:
		f.info.Throws = append(f.info.Throws, w.Offset)
		f.storePayload(w.Index)
		f.assign(f.info.Thrown, f.exceptions.ids[w.Index])
		f.raise(w.Offset, f.at(0).handler)
		return
	case wasm.OpRethrow:
		for i, register := range slices.Backward(f.exceptions.state) {
			f.get(f.at(w.Index).kept[i])
			f.setGlobal(register)
		}
	default:
		f.split(f.exceptions.packed)
		f.compare(f.info.Thrown, wasm.OpI32LeS, 0) // null, or a number that the host has made up
		f.when(func() { f.Op(wasm.OpUnreachable) })
	}
	f.br(f.at(0).handler)
}

// raise leaves the instruction at a site for its handler.
func (f *function) raise(site uint32, handler label) {
	f.assign(f.info.Site, int32(site))
	f.br(handler)
}

// checkCall follows a call that may throw.
func (f *function) checkCall(site uint32, handler label) {
	f.getGlobal(f.info.Thrown)
	if f.exceptions.keepsTrail {
		f.when(func() { f.raise(site, handler) })
	} else {
		f.brIf(handler)
	}
}
