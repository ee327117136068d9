package engine

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/emterp/emterp/vm"
)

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

func (in *Instance) jumpBuffer(address uint32) []byte {
	if uint64(address)+jumpBufferSize > uint64(len(in.store.Memory)) {
		return nil
	}
	return in.store.Memory[address:]
}

// setjmp records the top frame, which is in the call.
func (in *Instance) setjmp(s *stack, address uint32) step {
	m, buffer := s.machine, in.jumpBuffer(address)
	top := m.Top()
	switch {
	case buffer == nil:
		return in.trap(vm.ErrOutOfBounds)
	case top.Func == vm.Barrier:
		return in.trap(errIndirectSetjmp)
	case top.Mark == 0:
		// Marks rise with depth, so those above the nearest one are of frames that have returned.
		for depth := m.Depth(); depth > 0 && top.Mark == 0; depth-- {
			top.Mark = m.Mark(depth)
		}
		top.Mark++
		m.SetMark(top.Mark)
		in.serial++
		s.jumps = slices.Grow(s.jumps[:top.Mark-1], 1)[:top.Mark]
		s.jumps[top.Mark-1] = jumpFrame{in.serial, s.jumps[top.Mark-1].targets[:0]}
	}
	frame := &s.jumps[top.Mark-1]
	index := slices.IndexFunc(frame.targets, func(t jumpTarget) bool { return t.buffer == address && t.place == top })
	if index < 0 {
		if index = len(frame.targets); index == MaxJumpTargets {
			return in.trap(errManyTargets)
		}
		frame.targets = slices.Grow(frame.targets, 1)[:index+1]
	}
	in.globalsToGo()
	target := &frame.targets[index]
	if size := len(m.Slots(m.Depth())); cap(target.slots) < max(size, 1) && !m.Hold(targetBytes+8*size) {
		frame.targets = frame.targets[:index]
		return in.trap(vm.ErrStackExhausted)
	}
	*target = jumpTarget{address, in.stackPointer(), top, append(target.slots[:0], m.Slots(m.Depth())...)}
	binary.LittleEndian.PutUint64(buffer, frame.serial)
	binary.LittleEndian.PutUint32(buffer[8:], top.Mark)
	binary.LittleEndian.PutUint32(buffer[12:], uint32(index))
	return in.setResults(s, []uint64{0})
}

// jump is a longjmp on its way.
type jump struct {
	target *jumpTarget
	depth  int
	value  uint32
}

func (in *Instance) longjmp(s *stack, address, value uint32) step {
	m, buffer := s.machine, in.jumpBuffer(address)
	if buffer == nil {
		return in.trap(vm.ErrOutOfBounds)
	}
	mark, index := binary.LittleEndian.Uint32(buffer[8:]), binary.LittleEndian.Uint32(buffer[12:])
	depth := m.Depth()
	for depth > 0 && m.Mark(depth) != mark {
		depth--
	}
	if mark == 0 || depth == 0 || s.jumps[mark-1].serial != binary.LittleEndian.Uint64(buffer) || int(index) >= len(s.jumps[mark-1].targets) {
		return in.trap(errStaleJump)
	}
	in.jump = jump{&s.jumps[mark-1].targets[index], depth, max(value, 1)}
	return jumped
}

// land ends a longjmp if its frame is above the newest barrier, and reports jumped otherwise.
func (in *Instance) land(s *stack) step {
	m, j := s.machine, in.jump
	in.spill.reset()
	for depth := m.Depth(); depth > j.depth; depth-- {
		if m.Func(depth) == vm.Barrier {
			return jumped
		}
	}
	m.Truncate(j.depth - 1)
	slots, err := m.Push(j.target.place)
	if err != nil {
		return in.trap(err)
	}
	copy(slots, j.target.slots)
	in.setStackPointer(j.target.sp)
	return in.setResults(s, []uint64{uint64(j.value)})
}
