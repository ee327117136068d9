package bytecode

import (
	"math"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// condition is an integer comparison.
type condition uint8

const (
	eq condition = iota
	ne
	ltS
	ltU
	gtS
	gtU
	leS
	leU
	geS
	geU
)

var (
	negations = [...]condition{ne, eq, geS, geU, leS, leU, gtS, gtU, ltS, ltU}
	mirrors   = [...]condition{eq, ne, gtS, gtU, ltS, ltU, geS, geU, leS, leU}

	sourceTests = [...]wasm.Opcode{
		eq: wasm.OpI32Eq, ne: wasm.OpI32Ne, ltS: wasm.OpI32LtS, ltU: wasm.OpI32LtU, gtS: wasm.OpI32GtS,
		gtU: wasm.OpI32GtU, leS: wasm.OpI32LeS, leU: wasm.OpI32LeU, geS: wasm.OpI32GeS, geU: wasm.OpI32GeU,
	}
	registerTests = [2][leU + 1]Op{
		{eq: OpI32Eq, ne: OpI32Ne, ltS: OpI32LtS, ltU: OpI32LtU, leS: OpI32LeS, leU: OpI32LeU},
		{eq: OpI64Eq, ne: OpI64Ne, ltS: OpI64LtS, ltU: OpI64LtU, leS: OpI64LeS, leU: OpI64LeU},
	}
	immTests = [2][gtU + 1]Op{
		{OpI32EqImm, OpI32NeImm, OpI32LtSImm, OpI32LtUImm, OpI32GtSImm, OpI32GtUImm},
		{OpI64EqImm, OpI64NeImm, OpI64LtSImm, OpI64LtUImm, OpI64GtSImm, OpI64GtUImm},
	}
)

// comparison compares register a with b, a register or a constant.
type comparison struct {
	condition condition
	is64, imm bool
	a, b      uint32
}

func (t comparison) negated() comparison {
	t.condition = negations[t.condition]
	return t
}

// lower picks the op for t: only half of the conditions exist in each form.
func (t comparison) lower() (op Op, a, b uint32) {
	width := 0
	if t.is64 {
		width = 1
	}
	switch {
	case !t.imm && (t.condition == gtS || t.condition == gtU || t.condition >= geS):
		return registerTests[width][mirrors[t.condition]], t.b, t.a
	case !t.imm:
		return registerTests[width][t.condition], t.a, t.b
	case t.condition >= geS:
		return immTests[width][t.condition-geS+gtS], t.a, t.b - 1
	case t.condition >= leS:
		return immTests[width][t.condition-leS+ltS], t.a, t.b + 1
	}
	return immTests[width][t.condition], t.a, t.b
}

// adjustable reports whether lower can step the constant by one, for the condition and for its negation.
func adjustable(cond condition, value int64) bool {
	signed, down := cond%2 == 0, cond == ltS || cond == ltU || cond >= geS
	switch {
	case cond <= ne:
		return true
	case down:
		return value != math.MinInt32 && (signed || value != 0)
	}
	return value != math.MaxInt32 && (signed || value != -1)
}

// comparison lowers the current instruction if it compares integers.
func (c *compiler) comparison() bool {
	op := c.w.Op
	if !op.Is(wasm.Compares) {
		return false
	}
	is64 := op.Info().Params[0] == wasm.I64
	if op == wasm.OpI32Eqz || op == wasm.OpI64Eqz {
		c.isZero(is64)
		return true
	}
	found := slices.IndexFunc(sourceTests[:], func(test wasm.Opcode) bool { return op == test || op == test.Info().Wide })
	if found < 0 {
		return false
	}
	t := comparison{condition: condition(found), is64: is64}
	c.flush()
	b, a := c.pop(), c.pop()
	if a.place == constant {
		a, b, t.condition = b, a, mirrors[t.condition]
	}
	t.a, t.b = c.register(a), uint32(b.value)
	if t.imm = b.isImm() && adjustable(t.condition, b.value); !t.imm {
		t.b = c.register(b)
	}
	c.produceTest(t)
	return true
}

func (c *compiler) produceTest(t comparison) {
	op, a, b := t.lower()
	c.produce(op, a, b)
	c.pending.test, c.pending.isTest = t, true
}

func (c *compiler) isZero(is64 bool) { c.produceTest(c.popTest(is64).negated()) }

// popTest pops a truth value. If a comparison was about to compute it, that comparison stands for it.
func (c *compiler) popTest(is64 bool) comparison {
	if c.topIsPending() && c.pending.isTest {
		c.pending.op = 0
		c.pop()
		return c.pending.test
	}
	c.flush()
	return comparison{condition: ne, is64: is64, imm: true, a: c.register(c.pop())}
}

// jumpIf emits the start of a branch on t; the caller appends the jump.
func (c *compiler) jumpIf(t comparison) {
	switch op, a, b := t.lower(); {
	case op == OpI32EqImm && b == 0:
		c.emit(OpBrZ, a)
	case op == OpI32NeImm && b == 0:
		c.emit(OpBrNz, a)
	default:
		c.emit(op.Info().branch, a, b)
	}
}
