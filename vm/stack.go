package vm

import (
	"unsafe"

	"github.com/emterp/emterp/bytecode"
)

// Barrier is the Func of a record that is no frame: when the frame above it returns, so does Run.
const Barrier = ^uint32(0)

const opStop = uint32(bytecode.OpStop)

// barrierCode looks like the end of a call whose values begin at slot 0.
var barrierCode = [...]uint32{0, uint32(bytecode.OpExit)}

func barrier(base uint32) record {
	return record{pc: uintptr(unsafe.Pointer(&barrierCode[1])), base: base, fn: Barrier}
}

// Place says where a frame is in the machine's image.
type Place struct {
	Func, PC uint32
	// Mark is zero in a new frame. The machine's owner may set it, to know the frame again.
	Mark uint32
}

// Depth is the index of the top record. Record 0 is a barrier.
func (m *Machine) Depth() int { return m.depth }

// Top returns the place of the top frame.
func (m *Machine) Top() Place { return m.Place(m.depth) }

// Place returns the place of the frame at a depth.
func (m *Machine) Place(depth int) Place {
	r := &m.records[depth]
	if r.fn == Barrier {
		return Place{Func: Barrier}
	}
	return Place{r.fn, uint32(r.pc-m.image.function(r.fn).address(0)) / 4, r.mark}
}

// Func returns the function at a depth, or Barrier.
func (m *Machine) Func(depth int) uint32 { return m.records[depth].fn }

// AppendFuncs appends Func of every depth.
func (m *Machine) AppendFuncs(funcs []uint32) []uint32 {
	for i := range m.records[:m.depth+1] {
		funcs = append(funcs, m.records[i].fn)
	}
	return funcs
}

// Mark returns the mark of the frame at a depth.
func (m *Machine) Mark(depth int) uint32 { return m.records[depth].mark }

// SetMark marks the top frame.
func (m *Machine) SetMark(mark uint32) { m.records[m.depth].mark = mark }

// Slots returns the frame at a depth, in place. It is valid until the machine runs or a frame is added.
func (m *Machine) Slots(depth int) []uint64 {
	r := &m.records[depth]
	if r.fn == Barrier {
		return nil
	}
	return m.slots[r.base/8:][:m.image.function(r.fn).slots]
}

// Live is Slots without those that a callee has taken over, which may be nearly all of a large frame.
func (m *Machine) Live(depth int) []uint64 {
	if depth == m.depth {
		return m.Slots(depth)
	}
	return m.slots[m.records[depth].base/8 : m.records[depth+1].base/8]
}

// callBase is where the values of the top frame's call begin: the last operand of every call says so.
func (m *Machine) callBase() int {
	top := &m.records[m.depth]
	return int(top.base/8) + int(*(*uint32)(unsafe.Add(top.pointer(), -4)))
}

// Results returns the slots that hold the arguments, and then the results, of the call that the top
// record is in. It is valid as long as Slots is.
func (m *Machine) Results() []uint64 { return m.slots[m.callBase():] }

// Enter calls any defined function as bytecode from the top record, whose Results hold the arguments.
func (m *Machine) Enter(fn uint32) ([]uint64, error) { return m.Push(Place{Func: fn}) }

// Push adds a frame at a safepoint above the top record, which must be in a call, and returns its slots.
func (m *Machine) Push(p Place) ([]uint64, error) {
	f, base := m.image.function(p.Func), m.callBase()
	if !m.reserve(m.depth+1, base+f.slots) {
		return nil, ErrStackExhausted
	}
	m.depth++
	m.records[m.depth] = record{f.address(p.PC), uint32(8 * base), p.Func, p.Mark}
	return m.slots[base : base+f.slots], nil
}

// Adopt is Push for a frame that has been running elsewhere. Compiled code can recurse deeper than
// MaxDepth, and stopping it must not end it, so a stack that arrives deep may go on past the usual limits.
func (m *Machine) Adopt(p Place) ([]uint64, error) {
	if m.depth > MaxDepth/deepFraction || m.callBase() > MaxSlots/deepFraction {
		m.unbounded = true
	}
	return m.Push(p)
}

const deepFraction = 16

// PushBarrier adds a barrier clear of the top frame, with room for this many Results.
func (m *Machine) PushBarrier(room int) error {
	base := int(m.records[m.depth].base/8) + len(m.Slots(m.depth))
	if !m.reserve(m.depth+1, base+room) {
		return ErrStackExhausted
	}
	m.depth++
	m.records[m.depth] = barrier(uint32(8 * base))
	return nil
}

// Reserve makes Results at least this long.
func (m *Machine) Reserve(room int) error {
	if !m.reserve(m.depth, m.callBase()+room) {
		return ErrStackExhausted
	}
	return nil
}

// Truncate drops the records above a depth.
func (m *Machine) Truncate(depth int) { m.depth = depth }
