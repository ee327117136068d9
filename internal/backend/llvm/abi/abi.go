// Package abi is what generated machine code and the Go code that runs it agree on.
//
// Code finds everything from the address of its guest's memory: in the GS segment on amd64, and in a first
// parameter on arm64. The context lies just beneath that address, in 64-bit words:
//
//	| globals ... | tables ... | guards unwinding ticks | size exit | memory ...
package abi

import (
	"strconv"

	"github.com/emterp/emterp/internal/rewrite"
)

// Version changes whenever this package or the generated code does. Stored machine code has it.
const Version = 5

// Offsets from the memory of the context's fixed words.
const (
	// Exit holds the address of func(code int64, values *uint64), through which code returns to Go.
	Exit = -8
	// Size holds the memory's length in bytes.
	Size = -16

	ticks      = -24
	unwinding  = -32
	guards     = -40
	firstTable = -56
)

// Table returns the offset of two words: the address of a table's elements, and their number.
func Table(index uint32) int64 { return firstTable - 16*int64(index) }

// Element is an entry of a table.
type Element struct {
	Code uintptr
	// Type is the function's entry in TypeIDs plus one, or zero in a null element.
	Type uint64
}

// Global returns the offset of a global of the rewritten module.
func Global(m *rewrite.Module, slot uint32) int64 {
	switch slot {
	case m.Ticks:
		return ticks
	case m.Unwinding:
		return unwinding
	case m.Guards:
		return guards
	}
	return Table(uint32(len(m.Outline.Tables))) + 8 - 8*int64(slot)
}

// The codes of an exit. One that is not negative is the index of a service.
const (
	Returned = -1 - iota
	Faulted
	Unreachable
	OutOfBounds
	UndefinedElement
	NullElement
	SignatureMismatch
	DivideByZero
	IntegerOverflow
	InvalidConversion
)

// Kind is the first letter of a symbol. The rest is a number.
type Kind byte

// The kinds of symbols.
const (
	// Func is a function of the rewritten module.
	Func Kind = 'f'
	// Entry is func(code uintptr, values *uint64, memory *byte), which calls a function of one source type.
	Entry Kind = 'e'
	// Resume is func(site uintptr, values *uint64, memory *byte), which continues a source function at a loop.
	Resume Kind = 'r'
)

// Symbol returns a symbol's name.
func Symbol(kind Kind, index uint32) string { return string(rune(kind)) + strconv.Itoa(int(index)) }
