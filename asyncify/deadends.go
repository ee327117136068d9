package asyncify

import (
	"maps"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// A dead end is a call that never returns, such as one that raises an interpreter's error. They are a third
// of the calls in an interpreter's loop. So all that are alike become branches to one copy, outside the loop:
//
//	block $home                  the body, or where a lowered exception goes
//	  block $copy
//	    ...
//	    set the arguments; br $copy
//	    ...
//	    br $home
//	  end
//	  get the arguments; call; br_if $home (thrown); unreachable
//	end
//
// That is shorter, and leaves the engine's compiler fewer values. V8 11 gives a function with too many a worse allocator.
type deadEnd struct {
	callee uint32
	home   uint32 // the offset of the block, or inBody
	// throws is set if the call is followed by a branch to home, under the condition in the global thrown.
	throws bool
	thrown uint32
}

// inBody stands for the offset of the function's own block.
const inBody = 1<<32 - 1

// findDeadEnds returns those that can unwind, by the offsets of their calls.
func findDeadEnds(scope *unwindScope, fn uint32, w *wasm.Walker) map[uint32]deadEnd {
	found, open := map[uint32]deadEnd{}, []uint32{inBody}
	var end deadEnd
	var call uint32
	matched := 0 // instructions since the call, itself included
	for w.Reset(scope.m, fn); w.Next(); {
		switch {
		case w.Op == wasm.OpCall && w.Reachable() && scope.canUnwind(fn, &w.Instr):
			end, call, matched = deadEnd{callee: w.Index, home: inBody}, w.Offset, 1
			continue
		case matched == 1 && w.Op == wasm.OpGlobalGet:
			end.throws, end.thrown, matched = true, w.Index, 2
			continue
		case matched == 2 && w.Op == wasm.OpBrIf && isPlainBlock(w.Label(w.Index)):
			end.home, matched = open[len(open)-1-int(w.Index)], 3
			continue
		case (matched == 1 || matched == 3) && w.Op == wasm.OpUnreachable:
			found[call] = end
		case w.Op.Is(wasm.Opens):
			open = append(open, w.Offset)
		case w.Op == wasm.OpEnd:
			open = open[:len(open)-1]
		}
		matched = 0
	}
	return found
}

func isPlainBlock(b *wasm.Block) bool {
	return b.Op == wasm.OpBlock && len(b.Type.Params)+len(b.Type.Results) == 0
}

// deadEndMerger writes a function with one copy of each dead end that it has several times.
type deadEndMerger struct {
	m      *wasm.Module
	w      *wasm.Walker
	out    wasm.Writer
	locals []wasm.ValType
	// arguments are the added locals, by type.
	arguments map[wasm.ValType][]uint32
	copies    map[uint32][]deadEnd // by home
	levels    map[deadEnd]int      // of the blocks that end at the copies
	open      []mergedBlock
	level     int      // open blocks in the output
	calls     []uint32 // the positions of the copies' calls
}

type mergedBlock struct {
	offset uint32
	level  int
}

// mergeDeadEnds changes function fn in the scope's module, and returns the offsets of the calls that it has merged others into.
func mergeDeadEnds(scope *unwindScope, fn uint32, w *wasm.Walker) (offsets []uint32) {
	ends, uses := findDeadEnds(scope, fn, w), map[deadEnd]int{}
	g := deadEndMerger{m: scope.m, w: w, arguments: map[wasm.ValType][]uint32{}, copies: map[uint32][]deadEnd{}, levels: map[deadEnd]int{}}
	for _, offset := range slices.Sorted(maps.Keys(ends)) {
		end := ends[offset]
		if uses[end]++; uses[end] == 2 {
			g.copies[end.home] = append(g.copies[end.home], end)
		}
	}
	if len(g.copies) == 0 {
		return nil
	}
	g.locals = g.m.LocalTypes(fn)
	g.openBlock(inBody)
	for w.Reset(g.m, fn); w.Next(); {
		if end, found := ends[w.Offset]; found && uses[end] > 1 {
			g.branchToCopy(end)
		} else {
			g.step()
		}
	}
	f := &g.m.Funcs[fn]
	f.Locals, f.Code = g.locals[len(g.m.FuncType(fn).Params):], g.out
	for _, position := range g.calls {
		offsets = append(offsets, f.Offset+position)
	}
	return offsets
}

func (g *deadEndMerger) step() {
	switch w := g.w; {
	case w.Op.Is(wasm.Opens):
		g.out.Instr(&w.Instr)
		g.openBlock(w.Offset)
	case w.Op == wasm.OpEnd:
		g.closeBlock()
	case w.Op.Is(wasm.Branches):
		branch := wasm.Instr{Op: w.Op, Index: g.sourceDepth(w.Index)}
		if w.Op == wasm.OpBrTable {
			for _, depth := range w.Labels {
				branch.Labels = append(branch.Labels, g.sourceDepth(depth))
			}
		}
		g.out.Instr(&branch)
	default:
		g.out.Raw(w.Bytes())
	}
}

func (g *deadEndMerger) depth(level int) uint32 { return uint32(g.level - 1 - level) }

func (g *deadEndMerger) sourceDepth(depth uint32) uint32 {
	return g.depth(g.open[len(g.open)-1-int(depth)].level)
}

func (g *deadEndMerger) openBlock(offset uint32) {
	g.open = append(g.open, mergedBlock{offset, g.level})
	g.level++
	for _, end := range slices.Backward(g.copies[offset]) {
		g.out.Block(wasm.OpBlock, wasm.EmptyBlock)
		g.levels[end] = g.level
		g.level++
	}
}

func (g *deadEndMerger) closeBlock() {
	copies := g.copies[g.open[len(g.open)-1].offset]
	if len(copies) > 0 {
		g.out.Index(wasm.OpBr, g.sourceDepth(0))
	}
	for _, end := range copies {
		g.out.Op(wasm.OpEnd)
		g.level--
		for _, local := range g.argumentsOf(end) {
			g.out.Index(wasm.OpLocalGet, local)
		}
		g.calls = append(g.calls, uint32(len(g.out)))
		if g.out.Index(wasm.OpCall, end.callee); end.throws {
			g.out.Index(wasm.OpGlobalGet, end.thrown)
			g.out.Index(wasm.OpBrIf, g.sourceDepth(0))
		}
		g.out.Op(wasm.OpUnreachable)
	}
	g.out.Op(wasm.OpEnd)
	g.open, g.level = g.open[:len(g.open)-1], g.level-1
}

// branchToCopy replaces the current call, and moves the walker to the dead end's last instruction.
func (g *deadEndMerger) branchToCopy(end deadEnd) {
	for _, local := range slices.Backward(g.argumentsOf(end)) {
		g.out.Index(wasm.OpLocalSet, local)
	}
	g.out.Index(wasm.OpBr, g.depth(g.levels[end]))
	for g.w.Op != wasm.OpUnreachable {
		g.w.Next()
	}
}

func (g *deadEndMerger) argumentsOf(end deadEnd) (locals []uint32) {
	taken := map[wasm.ValType]int{}
	for _, t := range g.m.FuncType(end.callee).Params {
		if taken[t] == len(g.arguments[t]) {
			g.arguments[t], g.locals = append(g.arguments[t], uint32(len(g.locals))), append(g.locals, t)
		}
		locals = append(locals, g.arguments[t][taken[t]])
		taken[t]++
	}
	return locals
}
