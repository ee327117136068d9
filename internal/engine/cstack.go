package engine

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// redZone is what a C leaf function may use below the stack pointer.
const redZone = 128

// cStack describes the stack that a compiler keeps in memory, if the module has one.
type cStack struct {
	exists bool
	global uint32 // holds the stack pointer
	top    uint32 // where that starts
	// isFirst says that the stack lies beneath all static data.
	isFirst bool
}

func findCStack(m *wasm.Module) cStack {
	index, found := m.StackPointer()
	if !found {
		return cStack{}
	}
	top := m.Globals[index].Init.Lo
	isBelow := func(d wasm.Data) bool { return d.Mode != wasm.Active || d.Offset.Lo < top }
	return cStack{true, index, uint32(top), len(m.Datas) > 0 && !slices.ContainsFunc(m.Datas, isBelow)}
}

// StackPointer returns the global that holds the C stack pointer, if there is one.
func (p *Program) StackPointer() (uint32, bool) { return p.cStack.global, p.cStack.exists }

// clearOfLeaf returns a stack pointer for a call on top of a paused one. A leaf function may not move
// the pointer, even for an array of variable length. So where the stack is known to lie first in memory,
// the new call leaves it half of what remains.
func (c cStack) clearOfLeaf(sp uint32) uint32 {
	if c.isFirst && sp <= c.top {
		return min(sp/2&^15, sp-redZone)
	}
	return sp - redZone
}

func (g *guest) stackPointer() uint32 {
	if !g.Program.cStack.exists {
		return 0
	}
	return uint32(g.globals.inGo().Global(g.Program.cStack.global)[0])
}

func (g *guest) setStackPointer(sp uint32) {
	if g.Program.cStack.exists {
		g.globals.inGo().Global(g.Program.cStack.global)[0] = uint64(sp)
	}
}

// stackOverflowed reports whether a C stack that lies first in memory has run off its end, or is about to.
func (g *guest) stackOverflowed() bool {
	if g.Program.cStack.top < wasm.PageSize {
		return false
	}
	sp := g.stackPointer()
	return sp < g.Program.Module.NullGuard+redZone || int(sp) > len(g.memory.Bytes())
}
