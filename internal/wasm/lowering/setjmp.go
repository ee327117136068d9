package lowering

import (
	"errors"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
)

// reentrant lowers the calls of setjmp, the sites, in a function that has no exceptions left.
//
//	loop $again
//	  block $left  BODY  end
//	  return, unless a longjmp to this frame is under way
//	  put the site's live locals back; resume = site; br $again
//	end
//
// While resume is set, each sequence of instructions in BODY skips to the one that is or holds the site.
type reentrant struct {
	*module
	emitter
	w *wasm.Walker
	// stops holds the instructions that are or hold a site, by the offset of the start of their sequence.
	stops     map[uint32][]stop
	sequences []sequence // one for each open block
	live      []flow.Site
	saves     [][]save // by site
	saved     int      // in all

	serial, resume, result uint32 // locals
	left                   label
}

// stop is an instruction to skip to. Sites are numbered from one, and it has those from first on.
type stop struct {
	offset uint32
	first  int32
}

// sequence is the instructions of a block, or of one arm of an if.
type sequence struct {
	target label
	stops  []stop // that are still to come
	// operands holds the locals through which its operands passed at the last stop.
	operands []uint32
}

// save is a local or the stack pointer, and its copy from the time of a setjmp.
type save struct {
	local, copy    uint32
	isStackPointer bool
}

// maxSaved bounds the copies in one function, which could otherwise grow with the square of its size.
const maxSaved = 1 << 18

var errManySaved = errors.New("too many values are live across its calls of setjmp: split it")

// maxShowing keeps a recursion that ignores the result of setjmp from filling the stack with copies of itself.
const maxShowing = 16

// lowerSetjmps rewrites a function of the output, and moves its anchors along.
func (m *module) lowerSetjmps(fn uint32, anchors []wasm.Anchor) error {
	r := &reentrant{module: m, w: m.out.Walk(fn)}
	r.locals = m.out.LocalTypes(fn)
	r.findStops(fn)
	t := *m.out.FuncType(fn)
	leave := r.showLocals(fn)
	again := r.begin()
	r.left = r.open(wasm.OpBlock, m.blockType(wasm.FuncType{Results: t.Results}))
	r.sequences = []sequence{{target: r.left}}
	r.beginSequence(functionStart, nil)
	for r.w.Next() {
		for ; len(anchors) > 0 && anchors[0].Lowered <= r.w.Offset; anchors = anchors[1:] {
			anchors[0].Lowered = uint32(len(r.Writer))
		}
		if r.instruction(); r.saved > maxSaved {
			return errManySaved
		}
	}
	r.land(again)
	leave()
	if len(r.saves) > 0 {
		r.Op(wasm.OpReturn)
		r.end()
		r.Op(wasm.OpUnreachable)
	}
	r.Op(wasm.OpEnd)
	m.out.Funcs[fn].Locals, m.out.Funcs[fn].Code = r.locals[len(t.Params):], r.Writer
	return r.w.Err()
}

// functionStart stands for the offset of the function's own sequence.
const functionStart = 1<<32 - 1

func (r *reentrant) isSite(w *wasm.Walker) bool {
	return w.Op == wasm.OpCall && int(w.Index) < len(r.jumps.isSetjmp) && r.jumps.isSetjmp[w.Index]
}

func (r *reentrant) findStops(fn uint32) {
	r.live, r.stops = flow.Sites(r.out, fn, r.isSite), map[uint32][]stop{}
	type open struct{ opener, start uint32 }
	path, site := []open{{functionStart, functionStart}}, int32(0)
	for w := r.out.Walk(fn); w.Next(); {
		switch {
		case w.Op.Is(wasm.Opens):
			path = append(path, open{w.Offset, w.Offset})
		case w.Op == wasm.OpElse:
			path[len(path)-1].start = w.Offset
		case w.Op == wasm.OpEnd:
			path = path[:len(path)-1]
		case r.isSite(w) && w.Reachable():
			site++
			offset := w.Offset
			for _, o := range slices.Backward(path) {
				known := r.stops[o.start]
				if len(known) > 0 && known[len(known)-1].offset == offset {
					break
				}
				r.stops[o.start], offset = append(known, stop{offset, site}), o.opener
			}
		}
	}
}

// showLocals begins a function that a collector may scan the stack from, and returns what ends it.
func (r *reentrant) showLocals(fn uint32) (leave func()) {
	j := &r.jumps
	if !j.showsLocals[fn] {
		return func() {}
	}
	stackPointer, showing := r.newLocal(wasm.I32), r.newLocal(wasm.I32)
	r.getGlobal(j.stackPointer)
	r.set(stackPointer)
	r.getGlobal(j.showing)
	r.set(showing)
	r.compare(j.showing, wasm.OpI32LtU, maxShowing)
	r.when(func() { r.call(j.show) })
	r.compare(j.showing, wasm.OpI32Add, 1)
	r.setGlobal(j.showing)
	return func() {
		r.get(stackPointer)
		r.setGlobal(j.stackPointer)
		r.get(showing)
		r.setGlobal(j.showing)
	}
}

func (r *reentrant) begin() (again label) {
	if len(r.live) == 0 {
		return 0
	}
	r.serial, r.resume, r.result = r.newLocal(wasm.I64), r.newLocal(wasm.I32), r.newLocal(wasm.I32)
	r.getGlobal(r.jumps.serial)
	r.I64(1)
	r.Op(wasm.OpI64Add)
	r.Index(wasm.OpLocalTee, r.serial)
	r.setGlobal(r.jumps.serial)
	return r.open(wasm.OpLoop, wasm.EmptyBlock)
}

func (r *reentrant) current() *sequence { return &r.sequences[len(r.sequences)-1] }

// beginSequence opens a block for each stop, which ends just before it.
func (r *reentrant) beginSequence(start uint32, params []wasm.ValType) {
	s := r.current()
	if s.stops = r.stops[start]; len(s.stops) == 0 {
		return
	}
	held := r.spill(params)
	for range s.stops {
		r.block()
	}
	nearest := r.innermost
	r.get(r.resume)
	r.when(func() {
		for i := len(s.stops) - 1; i > 0; i-- {
			r.get(r.resume)
			r.I32(s.stops[i].first)
			r.Op(wasm.OpI32GeU)
			r.brIf(nearest - label(i))
		}
		r.br(nearest)
	})
	r.reload(held)
}

// spill moves operands into new locals.
func (r *reentrant) spill(types []wasm.ValType) []uint32 {
	locals := make([]uint32, len(types))
	for i, t := range slices.Backward(types) {
		locals[i] = r.newLocal(t)
		r.set(locals[i])
	}
	r.saved += len(types)
	return locals
}

func (r *reentrant) reload(locals []uint32) {
	for _, local := range locals {
		r.get(local)
	}
}

func (r *reentrant) instruction() {
	w, s := r.w, r.current()
	if len(s.stops) > 0 && s.stops[0].offset == w.Offset {
		s.stops, s.operands = s.stops[1:], r.spill(w.Stack[w.Label(0).Height:])
		if r.isSite(w) {
			r.site(s)
			return
		}
		r.end()
		r.reload(s.operands)
	}
	switch {
	case w.Op.Is(wasm.Opens):
		r.sequences = append(r.sequences, sequence{target: r.open(w.Op, wasm.BlockType(w.Lo))})
		r.beginSequence(w.Offset, w.Signature().Params)
	case w.Op == wasm.OpElse:
		r.Op(wasm.OpElse)
		r.beginSequence(w.Offset, w.Label(0).Type.Params)
	case w.Op == wasm.OpEnd:
		r.end()
		r.sequences = r.sequences[:len(r.sequences)-1]
	case w.Op.Is(wasm.Branches):
		r.branch(&w.Instr, func(depth uint32) label { return r.sequences[len(r.sequences)-1-int(depth)].target })
	case w.Op == wasm.OpReturn:
		r.br(r.left)
	case r.isSite(w):
		r.Op(wasm.OpUnreachable) // as it is
	default:
		r.Raw(w.Bytes())
	}
}

// site fills the buffer, and then goes on as a longjmp does too.
func (r *reentrant) site(s *sequence) {
	buffer := s.operands[len(s.operands)-1]
	s.operands = s.operands[:len(s.operands)-1]
	r.get(buffer)
	r.get(r.serial)
	r.Mem(wasm.OpI64Store, serialField)
	r.get(buffer)
	r.I32(int32(len(r.saves)))
	r.Mem(wasm.OpI32Store, siteField)
	r.I32(0)
	r.set(r.result)
	r.end()
	r.I32(0)
	r.set(r.resume)
	locals := slices.Collect(r.live[len(r.saves)].Live.All())
	for _, enclosing := range r.sequences {
		locals = append(locals, enclosing.operands...)
	}
	var saves []save
	for _, local := range locals {
		saves = append(saves, save{local: local, copy: r.newLocal(r.locals[local])})
		r.get(local)
		r.set(saves[len(saves)-1].copy)
	}
	if r.jumps.hasStack {
		saves = append(saves, save{copy: r.newLocal(wasm.I32), isStackPointer: true})
		r.getGlobal(r.jumps.stackPointer)
		r.set(saves[len(saves)-1].copy)
	}
	r.saves, r.saved = append(r.saves, saves), r.saved+len(saves)+len(r.sequences)
	r.reload(s.operands)
	r.get(r.result)
}

// land follows the body, and goes back into it if a longjmp leads to this frame.
func (r *reentrant) land(again label) {
	j := &r.jumps
	if len(r.saves) == 0 {
		return
	}
	field := func(load wasm.Opcode, offset uint32) {
		r.getGlobal(j.buffer)
		r.Mem(load, offset)
	}
	r.getGlobal(r.info.Thrown)
	r.when(func() {
		passes := r.innermost
		r.compare(r.info.Thrown, wasm.OpI32Ne, wasm.LongJump)
		r.brIf(passes)
		field(wasm.OpI64Load, serialField)
		r.get(r.serial)
		r.Op(wasm.OpI64Ne)
		r.brIf(passes)
		field(wasm.OpI32Load, siteField)
		r.I32(int32(len(r.saves)))
		r.Op(wasm.OpI32GeU)
		r.brIf(passes)
		r.assign(r.info.Thrown, 0)
		r.getGlobal(j.value)
		r.getGlobal(j.value)
		r.Op(wasm.OpI32Eqz, wasm.OpI32Or) // zero becomes one
		r.set(r.result)
		r.choose(len(r.saves), func() { field(wasm.OpI32Load, siteField) }, func(site int) {
			r.restore(r.saves[site])
			r.I32(int32(site + 1))
			r.set(r.resume)
			r.br(again)
		})
	})
}

func (r *reentrant) restore(saves []save) {
	for _, s := range saves {
		if r.get(s.copy); s.isStackPointer {
			r.setGlobal(r.jumps.stackPointer)
		} else {
			r.set(s.local)
		}
	}
}
