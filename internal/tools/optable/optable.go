// Package optable is the one description of emterp's instruction set. Its generator writes the
// opcodes and formats of package bytecode, and the interpreter loop of package vm.
//
// An op's body is Go. It reads its operands by name and assigns its result to d. It may use:
//
//	TRAP(X)    end with the trap ErrX
//	JUMP(to)   take the branch in operand to
//	EXIT(x)    leave the loop with event x, to continue at the next instruction
//	MEMORY     the address of the access that the op's offset operand describes, bounds checked
//	HERE, NEXT the addresses of this instruction and the next
//
// A body that calls a function which Go does not turn into an instruction must be slow: one call in
// the main loop would push its variables out of machine registers.
package optable

import (
	"slices"
	"strings"
)

//go:generate go run ./gen

// Op is one instruction.
type Op struct {
	Name     string
	Operands []Operand
	Body     string
	// From names the WebAssembly instructions that become this op with their operands in order.
	From []string
	// Size is the number of bytes that the op's offset operand accesses.
	Size int

	Commutes, Slow bool
	// Ends marks an op that never falls through; Leaves one that continues only after other code ran.
	Ends, Leaves bool
}

// Operand is one operand of an op. Kind names a bytecode.Kind; Type is how the body sees it.
type Operand struct{ Name, Kind, Type string }

// Words is the operand's length in code.
func (o Operand) Words() int {
	if o.Kind == "Jump" || o.Kind == "Imm64" {
		return 2
	}
	return 1
}

// Words is the op's length in code, without the entries that follow br_table.
func (op *Op) Words() int {
	n := 1
	for _, o := range op.Operands {
		n += o.Words()
	}
	return n
}

type table struct{ ops []*Op }

// Ops returns the instruction set in opcode order. The first 128 opcodes are stored in one byte.
func Ops() []*Op {
	var t table
	t.control()
	t.memory()
	t.comparisons()
	t.integers()
	t.floats()
	t.conversions()
	t.store()
	t.vectors()
	t.farAddress()
	return t.ops
}

// add defines an op. Each operand is NAME:TYPE for a register, which is the result if named d and two
// slots wide if TYPE is an array; NAME:#TYPE for a 32-bit immediate; or NAME:KIND.
func (t *table) add(name, operands, body string, from ...string) *Op {
	op := &Op{Name: name, Body: body, From: from}
	for field := range strings.FieldsSeq(operands) {
		name, spec, _ := strings.Cut(field, ":")
		o := Operand{Name: name, Kind: "Reg", Type: spec}
		switch {
		case spec[0] == '#':
			o.Kind, o.Type = "Imm", spec[1:]
		case spec[0] >= 'A' && spec[0] <= 'Z':
			o.Kind, o.Type = spec, "uint32"
		case name == "d":
			o.Kind = "Result"
		}
		if spec[0] == '[' {
			o.Kind = "Wide" + o.Kind
		}
		op.Operands = append(op.Operands, o)
	}
	t.ops = append(t.ops, op)
	return op
}

// withImm adds the form of op whose operand b is a constant.
func (t *table) withImm(op *Op) *Op {
	form := *op
	form.Name, form.From, form.Commutes, form.Operands = op.Name+"_imm", nil, false, slices.Clone(op.Operands)
	form.Operands[slices.IndexFunc(op.Operands, func(o Operand) bool { return o.Name == "b" })].Kind = "Imm"
	t.ops = append(t.ops, &form)
	return op
}

// expand replaces each key of the pairs in text.
func expand(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
