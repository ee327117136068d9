package engine

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/emterp/emterp/vm"
)

// This file runs the setjmp of stored programs whose module imports emterp.setjmp. Their snapshots hold these records.

// jumpFrame belongs to a frame that has called setjmp. Its index in stack.jumps, plus one, is the frame's mark.
type jumpFrame struct {
	serial  uint64
	targets []jumpTarget
}

// jumpTarget is that frame as it was at one setjmp. The guest's jmp_buf holds only the serial, the
// mark and the target's index, so it may be copied, and a forged one leads nowhere.
type jumpTarget struct {
	buffer, sp uint32
	place      vm.Place
	slots      []uint64
}

const (
	jumpBufferSize = 16
	// targetBytes is about what a target takes beside its slots, with its share of the lists.
	targetBytes = 128
	// MaxJumpTargets bounds the places and buffers that one frame calls setjmp with.
	MaxJumpTargets = 1 << 12
)

var (
	errIndirectSetjmp = errors.New("setjmp was called through a pointer")
	errManyTargets    = errors.New("one function call uses too many jump buffers")
	errStaleJump      = errors.New("longjmp to a function that has returned, runs on another stack, or never called setjmp")
)

func (g *guest) jumpBuffer(address uint32) []byte {
	if uint64(address)+jumpBufferSize > uint64(len(g.store.Memory)) {
		return nil
	}
	return g.store.Memory[address:]
}

// setjmp records the top frame, which is in the call.
func (g *guest) setjmp(s *stack, address uint32) step {
	m, buffer := s.machine, g.jumpBuffer(address)
	top := m.Top()
	switch {
	case buffer == nil:
		return g.trap(vm.ErrOutOfBounds)
	case top.Func == vm.Barrier:
		return g.trap(errIndirectSetjmp)
	case top.Mark == 0:
		// Marks rise with depth, so those above the nearest one are of frames that have returned.
		for depth := m.Depth(); depth > 0 && top.Mark == 0; depth-- {
			top.Mark = m.Mark(depth)
		}
		top.Mark++
		m.SetMark(top.Mark)
		s.jumps = slices.Grow(s.jumps[:top.Mark-1], 1)[:top.Mark]
		s.jumps[top.Mark-1] = jumpFrame{g.nextSerial(), s.jumps[top.Mark-1].targets[:0]}
	}
	frame := &s.jumps[top.Mark-1]
	index := slices.IndexFunc(frame.targets, func(t jumpTarget) bool { return t.buffer == address && t.place == top })
	if index < 0 {
		if index = len(frame.targets); index == MaxJumpTargets {
			return g.trap(errManyTargets)
		}
		frame.targets = slices.Grow(frame.targets, 1)[:index+1]
	}
	target := &frame.targets[index]
	if size := len(m.Slots(m.Depth())); cap(target.slots) < max(size, 1) && !m.Hold(targetBytes+8*size) {
		frame.targets = frame.targets[:index]
		return g.trap(vm.ErrStackExhausted)
	}
	*target = jumpTarget{address, g.stackPointer(), top, append(target.slots[:0], m.Slots(m.Depth())...)}
	binary.LittleEndian.PutUint64(buffer, frame.serial)
	binary.LittleEndian.PutUint32(buffer[8:], top.Mark)
	binary.LittleEndian.PutUint32(buffer[12:], uint32(index))
	return g.setResults(s, []uint64{0})
}

// finishSetjmp is setjmp for a pending call, whose caller has since been unwound.
func (g *guest) finishSetjmp(s *stack) step {
	s.pending.active = false
	return g.setjmp(s, uint32(s.pending.values[0]))
}

func (g *guest) longjmp(s *stack, address, value uint32) step {
	m, buffer := s.machine, g.jumpBuffer(address)
	if buffer == nil {
		return g.trap(vm.ErrOutOfBounds)
	}
	mark, index := binary.LittleEndian.Uint32(buffer[8:]), binary.LittleEndian.Uint32(buffer[12:])
	depth := m.Depth()
	for depth > 0 && m.Mark(depth) != mark {
		depth--
	}
	if mark == 0 || depth == 0 || s.jumps[mark-1].serial != binary.LittleEndian.Uint64(buffer) || int(index) >= len(s.jumps[mark-1].targets) {
		return g.trap(errStaleJump)
	}
	return step{kind: jumped, detail: max(value, 1), target: &s.jumps[mark-1].targets[index]}
}

// land ends a longjmp if its frame is above the newest barrier, and otherwise passes it on.
func (g *guest) land(s *stack, jump step) step {
	m, target := s.machine, jump.target
	depth := m.Depth()
	for ; m.Mark(depth) != target.place.Mark; depth-- {
		if m.Func(depth) == vm.Barrier {
			return jump
		}
	}
	m.Truncate(depth - 1)
	slots, err := m.Push(target.place)
	if err != nil {
		return g.trap(err)
	}
	copy(slots, target.slots)
	g.setStackPointer(target.sp)
	return g.setResults(s, []uint64{uint64(jump.detail)})
}
