package rewrite

import (
	"slices"

	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// Compiled code sees a memory that begins after the null guard, and every address is lowered to match.
// A null pointer then wraps around, and fails the bounds check that the access has anyway.

func (r *Rewriter) lowerAddress() {
	if guard := r.Source.NullGuard; guard > 0 {
		r.out.I32(int32(guard))
		r.out.Op(wasm.OpI32Sub)
	}
}

func (r *Rewriter) guardedAccess() {
	access, guard := r.w.Instr, uint64(r.Source.NullGuard)
	switch params := access.Op.Info().Params; {
	case access.Lo >= guard:
		access.Lo -= guard
	case len(params) == 1:
		r.lowerAddress()
	default:
		value := r.temps.Scratch(0, params[1])
		r.out.Index(wasm.OpLocalSet, value)
		r.lowerAddress()
		r.out.Index(wasm.OpLocalGet, value)
	}
	r.out.Instr(&access)
}

func (r *Rewriter) memorySize() {
	r.out.Raw(r.w.Bytes())
	if guard := r.Source.NullGuard; guard > 0 {
		r.out.I32(int32(guard / wasm.PageSize))
		r.out.Op(wasm.OpI32Add)
	}
}

// bulkMemory counts an operation's length. It leaves to Go the long ones, in which Go can be
// interrupted, and those with a null pointer, which trap unless their length is zero.
func (r *Rewriter) bulkMemory() {
	out, guard := &r.out, r.Source.NullGuard
	if guard == 0 && (r.Plan.Metering == plan.Unmetered || r.length <= plan.MinTurn) {
		r.fuel += vm.BulkFuel(uint32(r.length))
		out.Raw(r.w.Bytes())
		return
	}
	operands := [...]uint32{r.temps.Scratch(0, wasm.I32), r.temps.Scratch(1, wasm.I32), r.temps.Scratch(2, wasm.I32)}
	addresses, length := operands[:1], operands[2]
	if r.w.Op == wasm.OpMemoryCopy {
		addresses = operands[:2]
	}
	for _, local := range slices.Backward(operands[:]) {
		out.Index(wasm.OpLocalSet, local)
	}
	out.Index(wasm.OpLocalGet, length)
	out.I32(vm.BulkChunk)
	out.Op(wasm.OpI32LeU)
	if guard > 0 {
		for _, address := range addresses {
			out.Index(wasm.OpLocalGet, address)
			out.I32(int32(guard))
			out.Op(wasm.OpI32GeU, wasm.OpI32And)
		}
	}
	out.Block(wasm.OpIf, wasm.EmptyBlock)
	if r.Plan.Metering.CountsFuel() || r.estimates() {
		r.charge(func() {
			out.Index(wasm.OpLocalGet, length)
			if r.Plan.Metering.CountsFuel() {
				out.I32(vm.BulkFuelShift)
				out.Op(wasm.OpI32ShrU)
			}
			out.Op(wasm.OpI64ExtendI32U)
		})
	}
	for i, local := range operands {
		out.Index(wasm.OpLocalGet, local)
		if i < len(addresses) {
			r.lowerAddress()
		}
	}
	out.Raw(r.w.Bytes())
	out.Op(wasm.OpElse)
	for _, local := range operands {
		out.Index(wasm.OpLocalGet, local)
	}
	r.serve(0)
	out.Op(wasm.OpEnd)
}
