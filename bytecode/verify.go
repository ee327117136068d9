package bytecode

import (
	"errors"
	"fmt"
	"math"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// maxSlots is the largest frame that a valid module can need.
const maxSlots = 2 * (wasm.MaxSignature + wasm.MaxLocals + wasm.MaxOperands)

// Verify checks that running f cannot touch anything outside its frame, its code and the module's
// own memory, globals, tables and segments. It does not check that f computes what its source does.
func Verify(module wasmtype.Module, f *Func) error { return new(verifier).function(wasm.Of(module), f) }

type verifier struct {
	m           *wasm.Module
	globalSlots uint32
	// cheapest holds, for each word that begins an instruction, the least that a way there pays beyond its
	// own instructions, and refunds the most fuel that the last part of such a way gives back.
	cheapest, refunds []int64
}

const (
	noInstruction = math.MinInt64
	unreached     = math.MaxInt64
)

func (v *verifier) function(m *wasm.Module, f *Func) error {
	if v.m != m {
		v.m, v.globalSlots = m, GlobalSlots(m)[len(m.Globals)]
	}
	if int(f.Index) >= len(m.Funcs) || m.Funcs[f.Index].Import != nil {
		return fmt.Errorf("bytecode for function %d, which the module does not define", f.Index)
	}
	if err := v.check(f); err != nil {
		return fmt.Errorf("bytecode of %s: %w", m.FuncName(f.Index), err)
	}
	return nil
}

func (v *verifier) check(f *Func) error {
	t := v.m.FuncType(f.Index)
	if need := max(wasm.Slots(t.Params)+wasm.Slots(v.m.Funcs[f.Index].Locals), wasm.Slots(t.Results)); int(f.Slots) < need || f.Slots > maxSlots {
		return fmt.Errorf("a frame of %d slots", f.Slots)
	}
	v.cheapest, v.refunds = v.cheapest[:0], append(v.refunds[:0], make([]int64, len(f.Code))...)
	for range f.Code {
		v.cheapest = append(v.cheapest, noInstruction)
	}
	ends := false
	for pc := 0; pc < len(f.Code); pc += instrWords(f.Code[pc:]) {
		if op := Op(f.Code[pc]); op >= NumOps || op == OpExit || op == OpStop || instrWords(f.Code[pc:]) > len(f.Code)-pc {
			return fmt.Errorf("no instruction at %d", pc)
		}
		v.cheapest[pc], ends = unreached, infos[f.Code[pc]].ends
	}
	if !ends {
		return errors.New("the code runs past its end")
	}
	v.cheapest[0] = 0
	for pc, in := range f.Instructions() {
		if !v.operands(f, pc, in) || !v.spans(f, pc, in) {
			return fmt.Errorf("%s at %d has an operand out of range", in.Op(), pc)
		}
		if !v.paysItsWay(f, pc, in) {
			return fmt.Errorf("%s at %d avoids paying fuel", in.Op(), pc)
		}
	}
	return nil
}

func (v *verifier) operands(f *Func, pc int, in Instr) bool {
	for word, kind := range in.Operands() {
		value, limit := int(in[word]), 0
		switch kind {
		case KindResult, KindReg:
			limit = int(f.Slots)
		case KindWideResult, KindWideReg:
			limit = int(f.Slots) - 1
		case KindFunction:
			limit = len(v.m.Funcs)
		case KindType:
			limit = len(v.m.Types)
		case KindTable:
			limit = len(v.m.Tables)
		case KindGlobal:
			limit = int(v.globalSlots)
		case KindData:
			limit = len(v.m.Datas)
		case KindElem:
			limit = len(v.m.Elems)
		case KindJump:
			if to := pc + int(int32(value)); to < 0 || to >= len(f.Code) || v.cheapest[to] == noInstruction {
				return false
			}
			continue
		default:
			continue
		}
		if value >= limit {
			return false
		}
	}
	return true
}

// opsPerFuel is the most instructions that a unit of fuel may pay for. Compiled code needs about three.
const opsPerFuel = 16

// paysItsWay checks that every turn of a loop and every call pays for the instructions that it runs, and
// that jumps give back no more fuel than the source has, so that the code can be interrupted.
func (v *verifier) paysItsWay(f *Func, pc int, in Instr) bool {
	paid, refund := v.cheapest[pc], v.refunds[pc]
	if paid == unreached {
		return true
	}
	if in.Op() != OpLoop { // the VM counts those that cost nothing
		paid--
	}
	for word, kind := range in.Operands() {
		switch kind {
		case KindFuel:
			paid, refund = paid+opsPerFuel*int64(in[word]), max(refund-int64(in[word]), 0)
		case KindJump:
			to, fuel := pc+int(int32(in[word])), int64(int32(in[word+1]))
			total := paid + opsPerFuel*fuel
			if to <= pc && (total <= v.cheapest[to] || !v.isLoopHead(f, to)) || refund-fuel > int64(len(v.m.Funcs[f.Index].Code)) {
				return false
			}
			v.cheapest[to], v.refunds[to] = min(v.cheapest[to], total), max(v.refunds[to], refund-fuel)
		}
	}
	if next := pc + len(in); !in.Op().Info().ends {
		v.cheapest[next], v.refunds[next] = min(v.cheapest[next], paid), max(v.refunds[next], refund)
	}
	switch in.Op() {
	case OpCall, OpCallIndirect:
		return paid > 0
	case OpReturn, OpReturnValue:
		return paid > -opsPerFuel
	}
	return true
}

func (v *verifier) isLoopHead(f *Func, pc int) bool {
	loop := pc - OpLoop.Info().Words
	return loop >= 0 && v.cheapest[loop] != noInstruction && Op(f.Code[loop]) == OpLoop
}

// spans checks the operands that depend on each other.
func (v *verifier) spans(f *Func, pc int, in Instr) bool {
	fits := func(base uint32, n int) bool { return int(base)+n <= int(f.Slots) }
	call := func(t *wasm.FuncType) bool {
		return fits(in[len(in)-1], max(wasm.Slots(t.Params), wasm.Slots(t.Results)))
	}
	switch in.Op() {
	case OpCall:
		return call(v.m.FuncType(in[1]))
	case OpCallIndirect:
		return call(&v.m.Types[in[3]]) && v.m.Tables[in[2]].Elem == wasm.FuncRef
	case OpZero:
		return fits(in[1], int(in[2])) && pc == 0 // elsewhere its time would go uncounted
	case OpMove:
		return fits(max(in[1], in[2]), int(in[3])) && in[3] <= 2*wasm.MaxSignature
	}
	return true
}
