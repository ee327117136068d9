// Package wasmtype holds the WebAssembly types that packages bytecode, vm and whitelist have in common.
package wasmtype

// Module is a decoded and validated WebAssembly module. Get one from bytecode.ParseModule.
// Only emterp implements this interface: its functions panic if they are given any other implementation.
//
// Functions are known by their indices, which count the imported ones first.
type Module interface {
	// NumFuncs counts the functions, imported and defined.
	NumFuncs() int
	// ImportedFuncs counts the imported functions.
	ImportedFuncs() int
	// FuncName returns a function's name, or one made from its index if it has none.
	FuncName(fn uint32) string
}

// Import names where an imported entry comes from.
type Import struct{ Module, Name string }

// String returns the import as "module.name".
func (i Import) String() string { return i.Module + "." + i.Name }

// ValType is a value type, by its binary encoding.
type ValType byte

// The value types. Unknown is the type of operands in unreachable code.
const (
	Unknown   ValType = 0
	I32       ValType = 0x7f
	I64       ValType = 0x7e
	F32       ValType = 0x7d
	F64       ValType = 0x7c
	V128      ValType = 0x7b
	FuncRef   ValType = 0x70
	ExternRef ValType = 0x6f
	// ExnRef is in no parsed module: there, a number stands for an exception.
	ExnRef ValType = 0x69
)

var typeNames = map[ValType]string{
	Unknown: "any", I32: "i32", I64: "i64", F32: "f32", F64: "f64", V128: "v128", FuncRef: "funcref", ExternRef: "externref", ExnRef: "exnref",
}

// String returns the type's name in the text format.
func (t ValType) String() string { return typeNames[t] }

// IsRef reports whether t is a reference type.
func (t ValType) IsRef() bool { return t == FuncRef || t == ExternRef || t == ExnRef }

// Slots is the number of 64-bit words that a value of type t takes.
func (t ValType) Slots() int {
	if t == V128 {
		return 2
	}
	return 1
}
