package wasm

import (
	"errors"
	"fmt"
	"iter"
)

// Const is a constant expression: one const, ref.null, ref.func or global.get instruction.
// Lo holds the value's bits, the reference type or the index; Hi is a v128's upper half.
//
// An expression of several instructions is worked out as it is decoded, unless it reads an imported global.
// Then Op is global.get, and Extended holds the instructions.
type Const struct {
	Op       Opcode
	Lo, Hi   uint64
	Extended string
}

// constOperators are those of the extended constant expressions.
var constOperators = map[Opcode]func(a, b uint64) uint64{
	OpI32Add: func(a, b uint64) uint64 { return uint64(uint32(a + b)) },
	OpI32Sub: func(a, b uint64) uint64 { return uint64(uint32(a - b)) },
	OpI32Mul: func(a, b uint64) uint64 { return uint64(uint32(a * b)) },
	OpI64Add: func(a, b uint64) uint64 { return a + b },
	OpI64Sub: func(a, b uint64) uint64 { return a - b },
	OpI64Mul: func(a, b uint64) uint64 { return a * b },
}

func constOf(in *Instr) Const {
	if in.Op == OpGlobalGet || in.Op == OpRefFunc {
		return Const{Op: in.Op, Lo: uint64(in.Index)}
	}
	return Const{Op: in.Op, Lo: in.Lo, Hi: in.Hi}
}

func (d *decoder) constant() Const {
	var first Const
	start, count, readsGlobal := d.Pos, 0, false
	for ; d.Err == nil; count++ {
		var in Instr
		if d.Instr(&in); in.Op == OpEnd {
			break
		}
		if readsGlobal = readsGlobal || in.Op == OpGlobalGet; count == 0 {
			first = constOf(&in)
		}
	}
	switch {
	case count == 0:
		d.Failf("a constant expression is empty")
	case count > 1 && d.Err == nil:
		c := Const{Op: OpGlobalGet, Extended: string(d.Data[start : d.Pos-1])}
		if readsGlobal {
			return c
		}
		t, err := d.m.extendedType(c)
		if err != nil {
			d.Fail(err)
			break
		}
		return Const{Op: ZeroOf(t).Op, Lo: c.Evaluate(nil)}
	}
	return first
}

func (c Const) instructions() iter.Seq[Const] {
	return func(yield func(Const) bool) {
		for r := (Reader{Data: []byte(c.Extended)}); r.More(); {
			var in Instr
			if r.Instr(&in); !yield(constOf(&in)) {
				return
			}
		}
	}
}

// Evaluate returns the value of a valid extended expression.
func (c Const) Evaluate(global func(index uint32) uint64) uint64 {
	var stack []uint64
	for in := range c.instructions() {
		switch top := len(stack) - 1; {
		case in.Op == OpGlobalGet:
			stack = append(stack, global(uint32(in.Lo)))
		case in.Op.Is(Constant):
			stack = append(stack, in.Lo)
		default:
			stack = append(stack[:top-1], constOperators[in.Op](stack[top-1], stack[top]))
		}
	}
	return stack[0]
}

var errConstMismatch = errors.New("type mismatch in a constant expression")

func (m *Module) extendedType(c Const) (ValType, error) {
	var stack []ValType
	for in := range c.instructions() {
		if constOperators[in.Op] == nil {
			t, err := m.constType(in)
			if err != nil {
				return t, err
			}
			stack = append(stack, t)
			continue
		}
		top, t := len(stack)-1, in.Op.Info().Results[0]
		if top < 1 || stack[top] != t || stack[top-1] != t {
			return t, errConstMismatch
		}
		stack = stack[:top]
	}
	if len(stack) != 1 {
		return Unknown, errConstMismatch
	}
	return stack[0], nil
}

func (m *Module) constType(c Const) (ValType, error) {
	if c.Extended != "" {
		return m.extendedType(c)
	}
	switch c.Op {
	case OpI32Const, OpI64Const, OpF32Const, OpF64Const, OpV128Const:
		return c.Op.Info().Results[0], nil
	case OpRefNull:
		return ValType(c.Lo), nil
	case OpRefFunc:
		if c.Lo >= uint64(len(m.Funcs)) {
			return Unknown, fmt.Errorf("unknown function %d", c.Lo)
		}
		return FuncRef, nil
	case OpGlobalGet:
		if c.Lo >= uint64(len(m.Globals)) || m.Globals[c.Lo].Import == nil || m.Globals[c.Lo].Mutable {
			return Unknown, fmt.Errorf("global %d is not an immutable import", c.Lo)
		}
		return m.Globals[c.Lo].Type, nil
	}
	return Unknown, fmt.Errorf("%s is not allowed in a constant expression", c.Op)
}

func (m *Module) checkConst(c Const, want ValType) error {
	got, err := m.constType(c)
	switch {
	case err != nil:
		return err
	case got != want:
		return fmt.Errorf("type mismatch: want %s, have %s", want, got)
	case c.Op == OpRefFunc:
		m.declared[c.Lo] = true
	}
	return nil
}
