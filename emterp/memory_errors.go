package emterp

import "github.com/emterp/emterp/internal/debug/memcheck"

// MemoryErrorKind says what a [MemoryError] is.
type MemoryErrorKind string

// The kinds of memory errors.
const (
	NullDereference = MemoryErrorKind(memcheck.NullDereference)
	HeapOverrun     = MemoryErrorKind(memcheck.HeapOverrun)
	UseAfterFree    = MemoryErrorKind(memcheck.UseAfterFree)
	DoubleFree      = MemoryErrorKind(memcheck.DoubleFree)
	InvalidFree     = MemoryErrorKind(memcheck.InvalidFree)
	// These need a build with the flag -femterp-red-zones, beside -g and -O0.
	StackOverrun   = MemoryErrorKind(memcheck.StackOverrun)
	StaticOverrun  = MemoryErrorKind(memcheck.StaticOverrun)
	UseAfterReturn = MemoryErrorKind(memcheck.UseAfterReturn)
)

// MemoryError is a fault that [Instance.CheckMemory] or DebugOptions.Check has found.
type MemoryError struct {
	Kind MemoryErrorKind
	// Address is the first byte at fault. Size is that of the access, and zero for a free.
	Address, Size uint32
	// Write tells a write from a read.
	Write bool
	// Block is the heap block concerned, if there is one.
	Block *HeapBlock
	// Variable is the variable concerned, if there is one. If Size is zero, its function is returning its address.
	Variable *NamedMemory
}

// NamedMemory is a local or static variable.
type NamedMemory struct {
	Name          string
	Address, Size uint32
	// Func is empty for a static variable.
	Func string
}

// Error describes the access and the block.
func (e *MemoryError) Error() string {
	fault := memcheck.Error{Kind: memcheck.Kind(e.Kind), Address: e.Address, Size: e.Size, Write: e.Write, Block: (*memcheck.Block)(e.Block)}
	fault.Variable = (*memcheck.Variable)(e.Variable)
	return fault.Error()
}

func publicMemoryError(e *memcheck.Error) *MemoryError {
	return &MemoryError{MemoryErrorKind(e.Kind), e.Address, e.Size, e.Write, (*HeapBlock)(e.Block), (*NamedMemory)(e.Variable)}
}

// HeapBlock is a block that the guest has allocated.
type HeapBlock struct {
	Address, Size uint32
	// Allocated and Freed name the calls, as "f at a.c:3, called by main at a.c:9". Freed is empty while the block is live.
	Allocated, Freed string
}

// Leak is the blocks from one place in a program that it has lost all pointers to.
type Leak struct {
	Blocks, Bytes int
	// Allocated names the calls, as in [HeapBlock].
	Allocated string
}

// String describes the leak in one line.
func (l Leak) String() string { return memcheck.Leak(l).String() }

func publicLeaks(leaks []memcheck.Leak) []Leak {
	return convertAll(leaks, func(l memcheck.Leak) Leak { return Leak(l) })
}
