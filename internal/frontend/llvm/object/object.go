// Package object holds compiled functions and data whose addresses are still open. It writes them
// as a finished module, or as a relocatable object for wasm-ld.
package object

import "github.com/emterp/emterp/internal/wasm"

// Binding says who sees a symbol, and whether another definition may replace it.
type Binding byte

// The bindings, by their flags in an object's symbol table.
const (
	Strong Binding = iota
	Weak
	Local
)

// Symbol is a function or a variable. At most one of Code, Data, Alias and Import is set.
type Symbol struct {
	Name    string
	Binding Binding
	Type    *wasm.FuncType // nil for a variable
	Export  string         // the name under which the module exports it
	Keep    bool           // stays in the module though nothing refers to it
	Hidden  bool

	Code        *Code
	Data        *Data
	Alias       *Symbol
	AliasOffset int32
	Import      *wasm.Import
}

// Defined reports whether the program itself holds the symbol.
func (s *Symbol) Defined() bool { return s.Code != nil || s.Data != nil || s.Alias != nil }

// target follows aliases.
func (s *Symbol) target() (_ *Symbol, offset int32) {
	for ; s.Alias != nil; s = s.Alias {
		offset += s.AliasOffset
	}
	return s, offset
}

// Code is a function body that lacks the immediates that its relocations stand for.
type Code struct {
	Locals []wasm.ValType
	Bytes  []byte
	Relocs []Reloc
	Source *Source // nil without debug information
}

// Source ties a function to its source text.
type Source struct {
	CompDir    string // the unit's DW_AT_comp_dir
	Unit, Name string
	Position
	Rows []Row
}

// Position is a place in a source file.
type Position struct {
	File         string
	Line, Column uint32
}

// Row says that the code from offset At comes from Position. A function's first row is its prologue.
type Row struct {
	At uint32
	Position
}

// Data is a variable's initial value. Bytes is nil if that is all zeros.
type Data struct {
	Size, Align uint32
	Bytes       []byte
	Relocs      []Reloc
	ReadOnly    bool
	Section     string // lets the linker gather variables between __start_ and __stop_ symbols
}

// RelocKind is a relocation type of the WebAssembly linking convention.
type RelocKind byte

// The relocation types. A function's address is its place in the table.
const (
	FuncIndex RelocKind = iota
	FuncAddress
	FuncAddressInData
	MemoryOffset
	MemoryAddress
	MemoryAddressInData
	TypeIndex
	StackPointer
	codeOffset
	sectionOffset
)

// Reloc is a number that only linking settles.
type Reloc struct {
	At     uint32
	Kind   RelocKind
	Addend int32
	Symbol *Symbol
	Type   *wasm.FuncType // for TypeIndex
}

// Constructor is a function to run before main. Lower priorities run first.
type Constructor struct {
	Priority uint32
	Func     *Symbol
}

const stackPointerName = "__stack_pointer"

// Reachable returns the roots and all that they refer to, in an order that depends on nothing else.
func Reachable(roots []*Symbol) []*Symbol {
	var found []*Symbol
	seen := make(map[*Symbol]bool, len(roots))
	visit := func(s *Symbol) {
		if s != nil && !seen[s] {
			seen[s] = true
			found = append(found, s)
		}
	}
	for _, s := range roots {
		visit(s)
	}
	for i := 0; i < len(found); i++ {
		var relocs []Reloc
		switch s := found[i]; {
		case s.Code != nil:
			relocs = s.Code.Relocs
		case s.Data != nil:
			relocs = s.Data.Relocs
		default:
			visit(s.Alias)
		}
		for _, r := range relocs {
			visit(r.Symbol)
		}
	}
	return found
}
