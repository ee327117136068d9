package lower

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/wasm"
)

// Vectors are computed lane by lane, as clang does for a target without SIMD.

func isVector(t types.Type) bool {
	_, ok := t.(*types.VectorType)
	return ok
}

// split returns the lanes of a vector, or a number as the only one.
func (l *lowerer) split(v value.Value) []number {
	s, all := scalarOf(v.Type()), l.value(v)
	var lanes []number
	for n := len(l.scalarLayout(s).parts); len(all) > 0; all = all[n:] {
		lanes = append(lanes, number{s, all[:n:n]})
	}
	return lanes
}

// lanes applies f for each lane of a result of type t. An operand that is no vector goes to every lane.
func (l *lowerer) lanes(t types.Type, f laneFunc, operands ...value.Value) parts {
	to, args := scalarOf(t), make([]number, len(operands))
	apply := func() parts {
		result := f(l, to, args)
		if result.scalar != to {
			failf("the operands do not give a result of type %s", t)
		}
		return result.limbs
	}
	if !isVector(t) {
		for i, v := range operands {
			args[i] = l.number(v)
		}
		return apply()
	}
	split := make([][]number, len(operands))
	for i, v := range operands {
		split[i] = l.split(v)
	}
	l.parts(t) // checks its size
	var result parts
	for lane := range members(t) {
		for i, v := range operands {
			args[i] = split[i][pick(isVector(v.Type()), lane, 0)]
		}
		result = append(result, apply()...)
	}
	return result
}

func (l *lowerer) reduce(f laneFunc, operands []value.Value) parts {
	var lanes []number
	for _, v := range operands {
		lanes = append(lanes, l.split(v)...)
	}
	result := lanes[0]
	for _, lane := range lanes[1:] {
		result = f(l, result.scalar, []number{result, lane})
	}
	return result.limbs
}

func (l *lowerer) isLane(index value.Value, lane int) *mir.Value {
	return l.compare(enum.IPredEQ, l.integerOf(32, l.index(index, false)), l.small(32, int64(lane)))
}

func (l *lowerer) extractLane(in *ir.InstExtractElement) parts {
	lanes := l.split(in.X)
	result := lanes[0]
	for i, lane := range lanes {
		result = l.choose(l.isLane(in.Index, i), lane, result)
	}
	return result.limbs
}

func (l *lowerer) insertLane(in *ir.InstInsertElement) parts {
	element, _ := l.member(in.X.Type(), 0)
	inserted := l.typed(in.Elem, element)
	var result parts
	for i, lane := range l.split(in.X) {
		result = append(result, l.chooseParts(l.isLane(in.Index, i), inserted, lane.limbs)...)
	}
	return result
}

func (l *lowerer) shuffle(in *ir.InstShuffleVector) (result parts) {
	lanes := append(l.split(in.X), l.split(in.Y)...)
	for _, index := range l.value(in.Mask) {
		i, constant := index.Bits()
		if !constant || i >= uint64(len(lanes)) {
			failf("a shuffle's mask must be constant and in range")
		}
		result = append(result, lanes[i].limbs...)
	}
	return result
}

func (l *lowerer) bitcast(from value.Value, t types.Type) parts {
	if address := l.encodedAddress(from); address != nil {
		return l.List(address)
	}
	lanes, to, count := l.split(from), scalarOf(t), int(max(members(t), 1))
	width := len(lanes) * lanes[0].bits
	if width != len(l.parts(t))/len(l.scalarLayout(to).parts)*to.bits {
		failf("%s and %s differ in size", from.Type(), t)
	}
	if len(lanes) == count {
		for i := range lanes {
			lanes[i] = l.reinterpret(lanes[i], to)
		}
		return flatten(lanes)
	}
	whole := l.small(width, 0)
	for i, lane := range lanes {
		whole = l.binary(wasm.OpI32Or, whole, l.binaryConst(wasm.OpI32Shl, l.resize(l.bitsOf(lane), width, false), i*lane.bits))
	}
	lanes = make([]number, count)
	for i := range lanes {
		lanes[i] = l.reinterpret(l.resize(l.binaryConst(wasm.OpI32ShrU, whole, i*to.bits), to.bits, false), to)
	}
	return flatten(lanes)
}
