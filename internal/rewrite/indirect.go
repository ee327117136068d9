package rewrite

import "github.com/emterp/emterp/internal/wasm"

// The global Module.Indirect describes the indirect call that a signature mismatch has ended. Its lower
// half is the slot of the table, and its upper half has these fields.
const (
	tableShift = 32
	typeShift  = 40
)

// IndirectSite returns the upper half of Module.Indirect for a call_indirect.
func IndirectSite(call *wasm.Instr) int64 {
	return int64(call.Index)<<typeShift | int64(call.Index2)<<tableShift
}

// SplitIndirect takes a value of Module.Indirect apart.
func SplitIndirect(value uint64) (table, slot, typeIndex uint32) {
	return uint32(uint8(value >> tableShift)), uint32(value), uint32(value >> typeShift)
}

// callIndirect notes every call beforehand, for a back end whose traps keep no operands.
func (r *Rewriter) callIndirect() {
	if !r.target.NotesMismatch {
		slot := r.temps.Scratch(0, wasm.I32)
		r.out.Index(wasm.OpLocalTee, slot)
		r.out.Op(wasm.OpI64ExtendI32U)
		r.out.I64(IndirectSite(&r.w.Instr))
		r.out.Op(wasm.OpI64Or)
		r.out.Index(wasm.OpGlobalSet, r.Indirect)
		r.out.Index(wasm.OpLocalGet, slot)
	}
	r.out.Raw(r.w.Bytes())
}
