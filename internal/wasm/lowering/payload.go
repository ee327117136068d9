package lowering

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// storePayload moves the operands that an exception carries into its registers.
func (f *function) storePayload(tag uint32) {
	registers := f.exceptions.payloads[tag]
	for _, t := range slices.Backward(f.source.Payload(tag)) {
		own := registers[len(registers)-len(carriers(t)):]
		registers = registers[:len(registers)-len(own)]
		switch t {
		case wasm.F32:
			f.Op(wasm.OpI32ReinterpretF32)
		case wasm.F64:
			f.Op(wasm.OpI64ReinterpretF64)
		}
		f.split(own)
	}
}

// loadPayload pushes what an exception carries.
func (f *function) loadPayload(tag uint32) {
	registers := f.exceptions.payloads[tag]
	for _, t := range f.source.Payload(tag) {
		f.join(registers[:len(carriers(t))])
		registers = registers[len(carriers(t)):]
		switch t {
		case wasm.F32:
			f.Op(wasm.OpF32ReinterpretI32)
		case wasm.F64:
			f.Op(wasm.OpF64ReinterpretI64)
		}
	}
}

// split moves an operand into one register, or an i64 into two words, or a v128 into four.
func (f *function) split(registers []uint32) {
	switch len(registers) {
	case 1:
		f.setGlobal(registers[0])
	case 2:
		whole := f.scratch(0, wasm.I64)
		f.Index(wasm.OpLocalTee, whole)
		f.Op(wasm.OpI32WrapI64)
		f.setGlobal(registers[0])
		f.get(whole)
		f.I64(32)
		f.Op(wasm.OpI64ShrU, wasm.OpI32WrapI64)
		f.setGlobal(registers[1])
	default:
		whole := f.scratch(0, wasm.V128)
		f.set(whole)
		for lane, register := range registers {
			f.get(whole)
			f.Instr(&wasm.Instr{Op: wasm.OpI32x4ExtractLane, Index2: uint32(lane)})
			f.setGlobal(register)
		}
	}
}

// join undoes split.
func (f *function) join(registers []uint32) {
	f.getGlobal(registers[0])
	switch len(registers) {
	case 1:
	case 2:
		f.Op(wasm.OpI64ExtendI32U)
		f.getGlobal(registers[1])
		f.Op(wasm.OpI64ExtendI32U)
		f.I64(32)
		f.Op(wasm.OpI64Shl, wasm.OpI64Or)
	default:
		f.Op(wasm.OpI32x4Splat)
		for lane := 1; lane < len(registers); lane++ {
			f.getGlobal(registers[lane])
			f.Instr(&wasm.Instr{Op: wasm.OpI32x4ReplaceLane, Index2: uint32(lane)})
		}
	}
}

// isNullException replaces an exnref by whether it is null.
func (f *function) isNullException() {
	if f.exceptions.refType == wasm.V128 {
		f.Instr(&wasm.Instr{Op: wasm.OpI64x2ExtractLane})
	}
	f.Op(wasm.OpI64Eqz)
}

// checkReference fails if a clause could catch an exception that no exnref can hold.
func (f *function) checkReference(c wasm.Catch) error {
	tag := c.Tag
	if c.All {
		if f.exceptions.unfit < 0 {
			return nil
		}
		tag = uint32(f.exceptions.unfit)
	}
	if f.fitsReference(tag) {
		return nil
	}
	return fmt.Errorf("it takes a reference to an exception that carries %s, and an exnref holds at most %d bytes of numbers: pass a pointer instead",
		f.source.Payload(tag), 4*maxPackedWords)
}
