package wasm

// Flags says what kind of instruction an opcode is. gen/opcodes.txt gives each opcode its flags.
type Flags uint32

// The flags.
const (
	// Control marks the instructions that give structure, branch, call or leave.
	Control Flags = 1 << iota
	// Opens marks the instructions that begin a block.
	Opens
	// Branches marks the instructions that name labels.
	Branches
	// Ends marks the instructions that never fall through.
	Ends
	// Calls marks the instructions that call a function.
	Calls
	// Returns marks the instructions that return from the function.
	Returns
	// Free marks the instructions that cost no fuel.
	Free
	// Bulk marks the instructions whose cost depends on their last operand, a length.
	Bulk
	// OnLocal marks the instructions that read or write a local.
	OnLocal
	// OnGlobal marks the instructions that read or write a global.
	OnGlobal
	// Constant marks the instructions that push a scalar number.
	Constant
	// Compares marks the comparisons of scalar numbers.
	Compares
	// Arithmetic marks the scalar operations whose operands and result have one type.
	Arithmetic
	// Throws marks the instructions that throw an exception, and Handles those of try blocks.
	Throws
	Handles
	// TailCalls marks the calls that replace their caller's frame.
	TailCalls
	// Atomic marks the instructions of the threads proposal.
	Atomic

	// Lowered marks the instructions that only package lowering ever sees.
	Lowered = Throws | Handles | TailCalls | Atomic
)

// Is reports whether op has any of the flags. A number that is no opcode has none.
func (op Opcode) Is(flags Flags) bool { return op < NumOpcodes && opFlags[op]&flags != 0 }

// IsCall reports whether op calls a function.
func (op Opcode) IsCall() bool { return op.Is(Calls) }

// IsBulk reports whether op's cost depends on its last operand, a length.
func (op Opcode) IsBulk() bool { return op.Is(Bulk) }

// IsAccess reports whether op is a load or a store.
func (op Opcode) IsAccess() bool { return opInfos[op].Imm == ImmMem || opInfos[op].Imm == ImmMemLane }

// Fuel is what running op costs: one unit, or nothing for the instructions that only give structure.
func (op Opcode) Fuel() int32 {
	if op.Is(Free) {
		return 0
	}
	return 1
}
