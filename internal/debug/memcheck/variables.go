package memcheck

import (
	"bytes"
	"slices"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// Variable is a local or static variable.
type Variable struct {
	Name          string
	Address, Size uint32
	// Func is empty for a static variable.
	Func string
}

// guardedFunc is a function whose variables have red zones. Those are poisoned from its body until it returns, and then
// the variables are. Only the main stack is checked. Poison may outlast a frame, as after a longjmp, and so is never trusted alone.
type guardedFunc struct {
	*debuginfo.GuardedFrame
	body  uint32
	exits []exit
}

// frame is a call of a guardedFunc. A base of zero is none.
type frame struct{ fn, base uint32 }

// remembered is how many frames that have returned keep their variables poisoned.
const remembered = 4

type variables struct {
	funcs   []*guardedFunc // by function
	statics []debuginfo.Guarded
	// lowest is the address below which the stack's shadow has no poison of a frame's.
	lowest uint32
}

func (c *Checker) findVariables() {
	m, info := c.in.Module(), c.options.Info()
	c.funcs, c.lowest = make([]*guardedFunc, len(m.Funcs)), c.layout.stackTop
	if c.layout.heap == 0 || c.layout.data != c.layout.stackTop {
		return
	}
	for fn := uint32(m.ImportedFuncs()); int(fn) < len(m.Funcs); fn++ {
		guarded := info.GuardedFrame(fn)
		if guarded == nil {
			continue
		}
		if body := info.Func(fn).Body; info.Row(body).File != nil && !info.Row(body).File.InSystemHeader() {
			c.funcs[fn] = &guardedFunc{guarded, body, exitsOf(m, fn)}
		}
	}
	c.statics = slices.DeleteFunc(info.GuardedStatics(), func(v debuginfo.Guarded) bool {
		return v.Start < c.layout.data+debuginfo.RedZone || uint64(v.Start)+uint64(v.Size)+debuginfo.RedZone > uint64(len(c.in.Memory()))
	})
	c.Rewound()
}

// Rewound must follow a return to an earlier State and its Arenas. It works out the poison that those do not hold.
func (c *Checker) Rewound() {
	if c.funcs == nil {
		return
	}
	clear(c.shadow.Bytes()[c.lowest:c.layout.stackTop])
	for _, v := range c.statics {
		c.markZones(v.Start, v.Size, poisoned)
	}
	for _, f := range c.State.returned {
		c.markVariables(f, poisoned)
	}
	for f := range c.liveFrames {
		c.markFrameZones(f, poisoned)
	}
	c.flagWatched()
}

func (c *Checker) markZones(start, size uint32, flags byte) {
	fill(c.shadow.Bytes()[start-debuginfo.RedZone:start], flags)
	fill(c.shadow.Bytes()[start+size:][:debuginfo.RedZone], flags)
}

// variablesOf yields the variables of a frame that lie on the main stack, with their addresses.
func (c *Checker) variablesOf(f frame) func(func(debuginfo.Guarded) bool) {
	return func(yield func(debuginfo.Guarded) bool) {
		if f.base == 0 {
			return
		}
		for _, v := range c.funcs[f.fn].Variables {
			start := uint64(f.base) + uint64(v.Start)
			if start < uint64(c.layout.null)+debuginfo.RedZone || start+uint64(v.Size)+debuginfo.RedZone > uint64(c.layout.stackTop) {
				continue
			}
			if v.Start = uint32(start); !yield(v) {
				return
			}
		}
	}
}

func (c *Checker) markFrameZones(f frame, flags byte) {
	for v := range c.variablesOf(f) {
		c.markZones(v.Start, v.Size, flags)
		c.lowest = min(c.lowest, v.Start-debuginfo.RedZone)
	}
}

func (c *Checker) markVariables(f frame, flags byte) {
	for v := range c.variablesOf(f) {
		fill(c.shadow.Bytes()[v.Start:][:v.Size], flags)
		c.lowest = min(c.lowest, v.Start)
	}
}

// liveFrames yields the guarded frames of the running stack, innermost first.
func (c *Checker) liveFrames(yield func(frame) bool) {
	for depth := c.in.Depth(); depth > 0; depth-- {
		f := c.in.FrameAt(depth)
		if g := c.funcs[f.Func]; g != nil && c.in.Offset(f) >= g.body && !yield(frame{f.Func, uint32(f.Slots[g.Base])}) {
			return
		}
	}
}

// forgetReturned lets go of the frames that have returned from places at or above an address, which are in use again.
func (c *Checker) forgetReturned(from uint32) {
	for i, f := range c.State.returned {
		for v := range c.variablesOf(f) {
			if v.Start+v.Size > from {
				c.markVariables(f, 0)
				c.State.returned[i] = frame{}
				break
			}
		}
	}
}

// stopInFrame is Stop in a guarded function.
func (c *Checker) stopInFrame(g *guardedFunc) (err *Error) {
	top := c.in.FrameAt(c.in.Depth())
	f, offset := frame{top.Func, uint32(top.Slots[g.Base])}, c.in.Offset(top)
	if offset == g.body && f.base < c.layout.stackTop {
		c.forgetReturned(f.base)
		c.markFrameZones(f, poisoned)
		c.flagWatched()
	}
	i := slices.IndexFunc(g.exits, func(e exit) bool { return e.offset == offset })
	if i < 0 || f.base >= c.layout.stackTop {
		return nil
	}
	if returned := &c.State.returned; returned[0] != f {
		c.markFrameZones(f, 0)
		c.markVariables(returned[remembered-1], 0)
		copy(returned[1:], returned[:])
		returned[0] = f
		c.markVariables(f, poisoned)
		c.flagWatched()
	}
	// Whatever is called next would cover the variable, so this cannot wait for the pointer's use.
	if g.ReturnsPointer && !c.isUnwinding() {
		if result := uint32(top.Slots[g.exits[i].result]); c.variableAt(f, result, 0) != nil {
			return &Error{Kind: UseAfterReturn, Address: result, Variable: c.variableAt(f, result, 0)}
		}
	}
	return nil
}

// isUnwinding reports whether frames return because of an exception or a longjmp, and so with no result.
func (c *Checker) isUnwinding() bool {
	lowering := c.in.Module().Lowering
	return lowering != nil && int32(c.in.Store().Global(lowering.Thrown)[0]) != 0
}

// variableAt returns the variable of a frame that lies within margin bytes of an address, or nil.
func (c *Checker) variableAt(f frame, address, margin uint32) *Variable {
	for v := range c.variablesOf(f) {
		if address-(v.Start-margin) < v.Size+2*margin {
			return &Variable{v.Name, v.Start, v.Size, c.options.Info().FuncName(f.fn)}
		}
	}
	return nil
}

// stackInUse returns the address from which the stack belongs to calls that are under way.
func (c *Checker) stackInUse() uint32 {
	m, fn := c.in.Module(), c.in.Machine().Top().Func
	pointer, _ := c.in.StackPointer()
	if fn != vm.Barrier && slices.Contains(m.Funcs[fn].Facts.Globals, pointer) && len(m.Funcs[fn].Facts.Calls)+len(m.Funcs[fn].Facts.IndirectCalls) == 0 {
		return c.stackPointer() - leafArea
	}
	return c.stackPointer()
}

// judgeStack completes an error on the main stack, or returns nil if it is none. shadow is that of the access from e.Address on.
func (c *Checker) judgeStack(e Error, shadow []byte) *Error {
	if c.stackPointer() > c.layout.stackTop || c.in.InFiber() {
		return nil
	}
	inUse := c.stackInUse()
	for _, f := range c.State.returned {
		if e.Kind, e.Variable = UseAfterReturn, c.variableAt(f, e.Address, 0); e.Variable != nil && e.Address < inUse {
			return new(e)
		}
	}
	c.forgetReturned(min(inUse, e.Address))
	if first := bytes.IndexByte(shadow, poisoned); first >= 0 {
		e.Kind, e.Address = StackOverrun, e.Address+uint32(first)
		for f := range c.liveFrames {
			if e.Variable = c.variableAt(f, e.Address, debuginfo.RedZone); e.Variable != nil && e.Address-e.Variable.Address >= e.Variable.Size {
				return new(e)
			}
		}
		c.Rewound() // the poison is of a frame that was left by a jump
	}
	c.flagWatched()
	return nil
}

// staticNear returns the static variable in whose red zone an address lies, or nil.
func (c *Checker) staticNear(address uint32) *Variable {
	for _, v := range c.statics {
		if address-(v.Start-debuginfo.RedZone) < v.Size+2*debuginfo.RedZone {
			return &Variable{Name: v.Name, Address: v.Start, Size: v.Size}
		}
	}
	return nil
}

func exitsOf(m *wasm.Module, fn uint32) (exits []exit) {
	for w := m.Walk(fn); w.Next(); {
		leaves := w.Op == wasm.OpReturn || w.Op == wasm.OpEnd && len(w.Blocks) == 1 || w.Op == wasm.OpBr && int(w.Index) == len(w.Blocks)-1
		if leaves && w.Reachable() {
			exits = append(exits, exit{w.Offset, wasm.Slots(w.Locals) + wasm.Slots(w.Stack) - 1})
		}
	}
	return exits
}
