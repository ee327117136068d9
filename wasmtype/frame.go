package wasmtype

// Value is a typed value. A reference is zero if null, a function's index plus one, or a handle.
type Value struct {
	Type ValType
	// Lo holds the bits. Hi holds the upper half of a v128.
	Lo, Hi uint64
}

// Frame is a frame in the source module's terms, which no lowering or engine affects.
type Frame struct {
	// Func is the function's index.
	Func uint32
	// Offset is the instruction that runs next or, if Calling, the call that is under way.
	Offset  uint32
	Calling bool
	// Mark is zero, unless the owner of the stack has set it to know the frame again.
	Mark uint32
	// Locals has the parameters first. One that will not be read again may hold anything of its type.
	Locals, Operands []Value
}
