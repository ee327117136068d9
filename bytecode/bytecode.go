// Package bytecode compiles WebAssembly functions to emterp's register bytecode, and stores,
// verifies and disassembles it. docs/bytecode.md describes the instruction set.
//
// A frame is a run of 64-bit slots: the parameters, the other locals, and then the operand stack,
// each operand at the slot that its height gives it. A v128 takes two slots. Between safepoints the
// compiler leaves operands wherever they already are; at a safepoint all are in place. So a frame
// there is the same for every lowering of a function, and is the source module's own.
package bytecode

import (
	"iter"
)

// Op is an opcode. An instruction is its Op followed by its operands, in 32-bit words.
type Op uint32

// Kind says what an operand is.
type Kind uint8

// The kinds of operands. KindImm64 and KindJump take two words.
const (
	KindResult     Kind = iota // a slot that is written
	KindReg                    // a slot that is read
	KindWideResult             // the first of two slots that are written
	KindWideReg                // the first of two slots that are read
	KindBase                   // the first of several slots
	KindImm                    // a constant, sign-extended
	KindImm64                  // a constant, low word first
	KindCount                  // a length or a lane
	KindOffset                 // added to an address
	KindJump                   // the distance in words from the instruction's start, then the fuel that the jump costs
	KindFuel                   // the fuel used since it was last charged
	KindFunction
	KindType
	KindTable
	KindGlobal // a slot among the globals, which are laid out as locals are
	KindData
	KindElem
)

// MaxOffset is the largest KindOffset. With an access's size it fits a signed word.
const MaxOffset = 1<<31 - 32

// Words is the length of an operand of this kind.
func (k Kind) Words() int {
	if k == KindImm64 || k == KindJump {
		return 2
	}
	return 1
}

// Register is a machine register of the VM's loop.
type Register uint8

// The registers.
const (
	NoRegister Register = iota
	IntegerRegister
	SingleRegister // for f32
	DoubleRegister // for f64
)

// Info holds an op's properties.
type Info struct {
	Name     string
	Operands []Kind
	Words    int // without the jumps that follow br_table
	Size     int // bytes of memory accessed
	// Leaves is where the VM keeps the op's result for the next op, and Takes where it can find its own operands.
	Leaves, Takes Register

	ends, commutes bool
	// The op's forms with a constant operand, a constant address, an address that is a register plus a
	// constant or plus a register, and a jump. Each is zero if there is none.
	imm, abs, plus, indexed, branch Op
}

// Info returns op's properties.
func (op Op) Info() *Info { return &infos[op] }

// String returns op's name, as a listing shows it.
func (op Op) String() string { return infos[op].Name }

// Func is the bytecode of one function.
type Func struct {
	Index uint32 // in the source module
	Slots uint32 // size of the frame
	Code  []uint32
}

// Instr is one instruction's words.
type Instr []uint32

// Op returns the instruction's opcode.
func (in Instr) Op() Op { return Op(in[0]) }

// Operands yields where each operand begins in the instruction, with its kind.
func (in Instr) Operands() iter.Seq2[int, Kind] {
	return func(yield func(int, Kind) bool) {
		kinds := infos[in[0]].Operands
		for i, word := 0, 1; word < len(in); i++ {
			kind := KindJump
			if i < len(kinds) {
				kind = kinds[i]
			}
			if !yield(word, kind) {
				return
			}
			word += kind.Words()
		}
	}
}

// instrWords returns the length of the instruction that code begins with.
func instrWords(code []uint32) int {
	n := infos[code[0]].Words
	if Op(code[0]) == OpBrTable && len(code) >= n {
		n += 2 * (int(code[2]) + 1)
	}
	return n
}

// Instructions yields each instruction with its position. The code must be compiled or verified.
func (f *Func) Instructions() iter.Seq2[int, Instr] {
	return func(yield func(int, Instr) bool) {
		for pc := 0; pc < len(f.Code); {
			end := pc + instrWords(f.Code[pc:])
			if !yield(pc, f.Code[pc:end]) {
				return
			}
			pc = end
		}
	}
}
