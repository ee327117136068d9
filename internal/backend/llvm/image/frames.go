package image

import (
	"debug/elf"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// On amd64 a frame pointer would take one of few registers. So stacks are walked by the compiler's call frame
// information, of which only the distance from the stack pointer to the caller's is kept.

// The instructions of DWARF's call frame information that LLVM writes for a function without a frame pointer.
const (
	cfaNop           = 0x00
	cfaAdvance1      = 0x02
	cfaAdvance2      = 0x03
	cfaAdvance4      = 0x04
	cfaRememberState = 0x0a
	cfaRestoreState  = 0x0b
	cfaDefine        = 0x0c
	cfaDefineOffset  = 0x0e
	// These three have an operand in their low six bits.
	cfaAdvance = 0x40
	cfaOffset  = 0x80
	cfaRestore = 0xc0
)

const (
	returnAddressSize = 8
	stackPointer      = 7 // DWARF's number for RSP
)

func (l *linker) readFrames(o *object) error {
	section := o.Section(".eh_frame")
	if l.machine != elf.EM_X86_64 || section == nil {
		return nil
	}
	data, err := section.Data()
	if err != nil {
		return err
	}
	// Each function's entry has one relocation, which follows its length and the pointer to the common entry.
	functions, err := l.relocations(o, slices.Index(o.Sections, section))
	for _, f := range functions {
		if f.at < 8 || f.at > len(data) {
			return errMalformed
		}
		entry := wasm.Reader{Data: data[f.at-8:]}
		r := wasm.Reader{Data: entry.Bytes(uint32(entry.Fixed(4)))}
		r.Bytes(3 * 4)   // that pointer, and the function's start and size
		r.Bytes(r.U32()) // the augmentation
		if err := l.readFrameProgram(&r, uint32(f.target)); err != nil {
			return err
		}
	}
	return err
}

func (l *linker) readFrameProgram(r *wasm.Reader, offset uint32) error {
	var remembered []uint32
	size := uint32(returnAddressSize)
	set := func(to uint32) {
		size = to
		l.Frames = append(l.Frames, Row{offset, size})
	}
	set(size)
	for r.More() && r.Err == nil {
		switch op := r.Byte(); {
		case op&0xc0 == cfaAdvance:
			offset += uint32(op & 0x3f)
		case op&0xc0 == cfaOffset:
			r.U32()
		case op&0xc0 == cfaRestore || op == cfaNop:
		case op == cfaAdvance1 || op == cfaAdvance2 || op == cfaAdvance4:
			offset += uint32(r.Fixed(1 << (op - cfaAdvance1)))
		case op == cfaDefineOffset || op == cfaDefine && r.U32() == stackPointer:
			set(r.U32())
		case op == cfaRememberState:
			remembered = append(remembered, size)
		case op == cfaRestoreState && len(remembered) > 0:
			set(remembered[len(remembered)-1])
			remembered = remembered[:len(remembered)-1]
		default:
			return fmt.Errorf("unexpected call frame instruction %#x", op)
		}
	}
	return r.Err
}
