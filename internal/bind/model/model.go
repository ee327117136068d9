// Package model reads from a module's DWARF what crosses between a program and its host, and decides how.
// The generators of glue, Go and JavaScript only write down what it says.
package model

import (
	"slices"
	"strconv"

	"github.com/emterp/emterp/internal/wasm"
)

// Model is the interface of a program. Every list is in an order that depends only on the sources.
type Model struct {
	Functions, Imports []*Function
	Classes            []*Class
	// Types are the enums, structs, typed addresses and callbacks that are used.
	Types []*Type
	// Callbacks are the types of kind Callback and Closure, by Type.Index.
	Callbacks []*Type
	// Entries is all that the host calls, by Function.Index.
	Entries []*Function
	// Allocate and Deallocate are C++'s operator new and operator delete, if the host has to make objects that C++ destroys.
	Allocate, Deallocate *Function
	// AlternateStrings says that a std::string begins with its data, and not with its capacity.
	AlternateStrings bool
	HasMain          bool
	Warnings         []string
	// Uninstantiated are types of the C++ library that the program names, but never needs the members of. Read fails until it does.
	Uninstantiated []Instance
}

// Instance is a template's, as an input spells it.
type Instance struct {
	Input    int
	Spelling string
}

// Kind is what a value is to the host.
type Kind int

// The kinds up to Address are numbers, which need no memory to cross.
const (
	Bool Kind = iota
	Integer
	Float
	Enum
	Address    // a pointer that the host does not follow. If it has a Name, it is of its own type
	Text       // a pointer to a C string
	Chars      // a C string in an array of Size bytes
	Array      // Count of Elem
	Struct     // Fields
	String     // std::string
	StringView // std::string_view
	Vector     // std::vector of Elem
	Object     // of Class
	Callback   // a C function pointer
	Closure    // std::function
)

// Hold is how a value of kind Object has its object.
type Hold int

// The values of Type.Hold.
const (
	Pointed    Hold = iota // by a pointer, which may be null
	Referenced             // by a reference
	Owned                  // by a pointer that hands the object over
	Embedded               // in place, as an element or a field. It crosses as a copy
)

// Type is a type that can cross. Structs, enums and callbacks have one Type each.
type Type struct {
	Kind   Kind
	Name   string
	Size   uint32
	Signed bool
	// Elem is also what an Address points to, if the host can read that.
	Elem  *Type
	Count uint32
	// Room is the size of what an Address points to, if the host is the one that makes that.
	Room        uint32
	Fields      []*Field
	Enumerators []Enumerator
	// Scoped marks an enum class.
	Scoped bool
	Class  *Class
	Hold   Hold
	// Signature and Index belong to a callback.
	Signature *Signature
	Index     int

	qualified   string // Name with its namespaces and classes
	byReference bool   // C++ never passes it in a register
	problem     error  // why it cannot cross after all
}

// Field is a member of a struct. A bit-field has Bits bits, from bit Shift of the byte at Offset.
type Field struct {
	Name        string
	Type        *Type
	Offset      uint32
	Shift, Bits uint32
}

// Enumerator is a constant of an enum.
type Enumerator struct {
	Name  string
	Value int64
}

// Passing is what the WebAssembly value of a parameter or a result stands for.
type Passing int

// The values of Value.Passing.
const (
	Direct    Passing = iota // the value itself
	Unwrapped                // the only scalar in a struct
	Pointer                  // the address of the value
	Slot                     // none: the result is stored where a first parameter points
	Slice                    // the address of elements
	Length                   // the number of elements in the slices that have it as their Length
)

// Value is a parameter or a result.
type Value struct {
	Name    string
	Type    *Type // of an element, in a Slice
	Passing Passing
	// Mutable values are copied back after the call.
	Mutable, Nullable bool
	// IsString marks a Slice of constant characters.
	IsString bool
	Length   *Value
	// Count is how many elements a Slice without a Length has at least, if its declaration says.
	Count uint32
	// Freed marks a result of kind Text that the caller has to free.
	Freed bool
	// Drop destroys the value in the guest's memory. A parameter that has one is built as a real object.
	Drop *Function
	// Spelling is the declared type in C++, and Base is that without reference or const.
	Spelling, Base string
	Form           Form

	isSize          bool // it is a size_t
	isPointer       bool // it is declared as a pointer, so it may point to several
	elementSpelling string
}

// Form is how C++ declares a value.
type Form int

// The values of Value.Form.
const (
	Plain Form = iota
	Reference
	Rvalue
	Unique // std::unique_ptr
)

// Signature is what a function takes and gives. Result is nil for void.
type Signature struct {
	Params []*Value
	Result *Value
}

// Role is what a function does.
type Role int

// The roles from Destructor on are for the bindings' own use.
const (
	Free Role = iota
	Method
	Static
	Constructor
	Getter
	Setter
	Destructor // deletes the receiver
	Clone      // returns a new copy of the object at an address
	Copy       // builds at its first address a copy of the object at its second
	Drop       // destroys the value at an address
	Allocate
	Deallocate
)

// Function is an export, an import or a member of a class.
type Function struct {
	Signature
	Name string
	// Qualified is the name in C++ or, for a Drop, the type.
	Qualified string
	Role      Role
	Class     *Class
	// Lineage spells Class, and then each base on the way to the one that declares the member.
	Lineage []string
	Const   bool
	// Declaration is the function as a reader of the source knows it.
	Declaration string
	Index       int
	// Module is that of an import, and Symbol the name under which it is imported or exported.
	Module, Symbol string
	// Input is the source to whose end a thunk is added, which the host calls in the function's place. It may be NoInput.
	Input int
}

// NoInput marks what is not from a C++ source of the build.
const NoInput = -1

// Class is a C++ class that EMTERP_CLASS marks.
type Class struct {
	Name, Spelling string
	Index          int
	Size           uint32
	Bases          []Base
	Members        []*Function
	// Each of these may be nil.
	Destructor, Clone, Copy *Function

	qualified            string
	input                int
	canCopy, canDestruct bool
}

// Base is a marked base of a class. Path leads to it from an object's address. A step is an offset
// or, if it is negative, the place of one in the table of virtual functions.
type Base struct {
	Class *Class
	Path  []int32
}

// IsNumber reports whether a value crosses as its bits.
func (t *Type) IsNumber() bool { return t.Kind <= Address }

// IsByte reports whether several of t are bytes to the host.
func (t *Type) IsByte() bool { return t.Kind == Integer && t.Size == 1 && !t.Signed }

// Limit is the most elements that a length of this integer type can count.
func (t *Type) Limit() uint64 {
	if t.Signed {
		return 1<<min(8*t.Size-1, 32) - 1
	}
	return 1<<min(8*t.Size, 32) - 1
}

// Literal writes the value of one of an enum's constants.
func (t *Type) Literal(value int64) string {
	if unused := 64 - 8*t.Size; !t.Signed {
		return strconv.FormatUint(uint64(value)<<unused>>unused, 10)
	}
	return strconv.FormatInt(value, 10)
}

// IsFlat reports whether a value lies wholly in its own bytes.
func (t *Type) IsFlat() bool {
	return !t.contains(func(part *Type) bool { return part.Kind == Text || part.Kind > Struct })
}

// IsWritable reports whether the host can replace a value in place, which takes no C++.
func (t *Type) IsWritable() bool {
	return !t.contains(func(part *Type) bool { return part.Kind > Struct })
}

// HoldsObjects reports whether a value has objects in place, which cross as copies.
func (t *Type) HoldsObjects() bool { return t.contains((*Type).isEmbedded) }

// ownsMemory reports whether a value has to be destroyed.
func (t *Type) ownsMemory() bool {
	return t.contains(func(part *Type) bool { return part.Kind == String || part.Kind == Vector || part.isEmbedded() })
}

// borrows reports whether a value points to memory that is only lent.
func (t *Type) borrows() bool {
	return t.contains(func(part *Type) bool { return part.Kind == Text || part.Kind == StringView })
}

func (t *Type) isEmbedded() bool { return t.Kind == Object && t.Hold == Embedded }

// parts returns the types that a value holds directly.
func (t *Type) parts() (parts []*Type) {
	for _, f := range t.Fields {
		parts = append(parts, f.Type)
	}
	if t.Kind == Array || t.Kind == Vector {
		parts = append(parts, t.Elem)
	}
	return parts
}

// contains reports whether t, or a type that it holds, matches.
func (t *Type) contains(matches func(*Type) bool) bool {
	seen := map[*Type]bool{}
	var visit func(*Type) bool
	visit = func(t *Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		return matches(t) || slices.ContainsFunc(t.parts(), visit)
	}
	return visit(t)
}

// Scalar returns the type that a struct of one scalar is passed as, or nil. This is the rule of WebAssembly's C ABI.
func (t *Type) Scalar() *Type {
	switch parts := t.parts(); {
	case t.IsNumber():
		return t
	case t.Kind == Text || t.Kind == Object && t.Hold == Pointed:
		return addressType
	case t.Kind == Chars && t.Size == 1:
		return byteType
	case (t.Kind == Struct || t.Kind == Array) && !t.byReference && len(parts) == 1 && parts[0].Size == t.Size:
		return parts[0].Scalar()
	}
	return nil
}

// Wasm returns the type of the value in WebAssembly.
func (v *Value) Wasm() wasm.ValType {
	t := v.Type
	switch {
	case v.Passing == Unwrapped:
		t = t.Scalar()
	case v.Passing != Direct && v.Passing != Length || !t.IsNumber():
		return wasm.I32
	}
	switch {
	case t.Kind == Float && t.Size == 4:
		return wasm.F32
	case t.Kind == Float:
		return wasm.F64
	case t.Size == 8:
		return wasm.I64
	}
	return wasm.I32
}

// HasSlot reports whether the first WebAssembly parameter points to room for the result.
func (s *Signature) HasSlot() bool { return s.Result != nil && s.Result.Passing == Slot }

// Wasm returns the signature in WebAssembly.
func (s *Signature) Wasm() (t wasm.FuncType) {
	if s.HasSlot() {
		t.Params = append(t.Params, wasm.I32)
	} else if s.Result != nil {
		t.Results = append(t.Results, s.Result.Wasm())
	}
	for _, p := range s.Params {
		t.Params = append(t.Params, p.Wasm())
	}
	return t
}

// Values returns the parameters and the result.
func (s *Signature) Values() []*Value {
	if s.Result == nil {
		return s.Params
	}
	return append(slices.Clip(s.Params), s.Result)
}

// HasOnlyNumbers reports whether a call needs no memory.
func (s *Signature) HasOnlyNumbers() bool {
	return !slices.ContainsFunc(s.Values(), func(v *Value) bool { return v.Passing != Direct || !v.Type.IsNumber() })
}

// HasReceiver reports whether the function is called on an object, whose address comes before all other parameters.
func (f *Function) HasReceiver() bool {
	return f.Role == Method || f.Role == Getter || f.Role == Setter
}

// Wasm returns the function's signature in WebAssembly.
func (f *Function) Wasm() wasm.FuncType {
	t := f.Signature.Wasm()
	if f.HasReceiver() {
		t.Params = slices.Insert(t.Params, 0, wasm.I32)
	}
	return t
}

// CanThrow reports whether the function's thunk catches exceptions.
func (f *Function) CanThrow() bool {
	return f.Input != NoInput && f.Role != Getter && f.Role != Drop
}

// Sized returns the slices whose length a parameter is.
func (s *Signature) Sized(length *Value) []*Value {
	return slices.DeleteFunc(slices.Clone(s.Params), func(p *Value) bool { return p.Length != length })
}
