// Package wasm reads, validates and writes binary WebAssembly modules.
package wasm

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/wasmtype"
)

//go:generate go run ./gen

// PageSize is the unit in which memory grows.
const PageSize = 1 << 16

// MaxPages is the largest memory that emterp gives a guest: one page short of 4 GiB, so that a size fits 32 bits.
const MaxPages = 1<<16 - 1

// ValType is a value type, by its binary encoding.
type ValType = wasmtype.ValType

// The value types. Unknown is the type of operands in unreachable code.
const (
	Unknown   = wasmtype.Unknown
	I32       = wasmtype.I32
	I64       = wasmtype.I64
	F32       = wasmtype.F32
	F64       = wasmtype.F64
	V128      = wasmtype.V128
	FuncRef   = wasmtype.FuncRef
	ExternRef = wasmtype.ExternRef
	ExnRef    = wasmtype.ExnRef
)

// Slots is the number of 64-bit words that values of these types take.
func Slots(types []ValType) int {
	n := 0
	for _, t := range types {
		n += t.Slots()
	}
	return n
}

// FuncType is a function's or a block's signature.
type FuncType struct{ Params, Results []ValType }

// Equal reports whether two signatures are the same.
func (t FuncType) Equal(u FuncType) bool {
	return slices.Equal(t.Params, u.Params) && slices.Equal(t.Results, u.Results)
}

func (t FuncType) String() string { return typeList(t.Params) + " -> " + typeList(t.Results) }

func typeList(types []ValType) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// Module is a decoded module. Funcs, Tables, Memories and Globals are whole index spaces: imported
// entries come first. Byte slices alias the decoded input.
type Module struct {
	// Source is what Decode read.
	Source []byte
	// Digest returns the SHA-256 of Source.
	Digest   func() [sha256.Size]byte
	Types    []FuncType
	Funcs    []Func
	Tables   []Table
	Memories []Memory
	Tags     []Tag
	Globals  []Global
	Exports  []Export
	Start    *uint32
	Elems    []Elem
	Datas    []Data
	// Customs holds every custom section but "name", whose function and global names are in Funcs and Globals.
	Customs []Custom
	// TypeIDs maps each type index to the first index with the same signature. Validate fills it.
	TypeIDs []uint32
	// NullGuard is the number of bytes at the start of memory whose use traps: see NullGuardSection.
	NullGuard uint32
	// Lowering is nil unless the module is what package lowering has made of another.
	Lowering *Lowering
	// NamesExnRef is set if a signature, a local or another declaration has that type.
	NamesExnRef bool

	hasDataCount bool
	declared     []bool // functions that ref.func may name
	exported     map[string]Export
}

// Import names where an imported entry comes from.
type Import = wasmtype.Import

// Func is a defined or imported function.
type Func struct {
	Type   uint32
	Import *Import
	Name   string    // from the name section; may be empty
	Locals []ValType // declared locals, without the parameters
	Code   []byte    // instructions, with the final end
	// Offset is where Code begins in the code section's contents. DWARF addresses count from the same place.
	Offset uint32
	Facts  Facts
}

// Facts is what validation learns of a function's reachable instructions.
type Facts struct {
	Instructions  int
	Calls         []uint32       // one entry a direct call
	IndirectCalls []IndirectCall // one entry an indirect call
	RefFuncs      []uint32       // operands of ref.func
	Globals       []uint32       // globals read or written, each once
	TablesWritten []uint32       // tables set, filled, grown, initialised or copied to, each once
	Loops         int
	MaxOperands   int   // the greatest height of the operand stack
	Kinds         Flags // of all its instructions together, reachable or not
}

// HasLoop reports whether the function has a loop.
func (f *Facts) HasLoop() bool { return f.Loops > 0 }

// IndirectCall is a call through a table. Type is an entry of Module.TypeIDs.
type IndirectCall struct{ Table, Type uint32 }

// Limits bounds a table in elements or a memory in pages.
type Limits struct {
	Min, Max uint32
	HasMax   bool
	// Shared marks a memory of the threads proposal.
	Shared bool
}

// Table is a defined or imported table.
type Table struct {
	Elem ValType
	Limits
	Import *Import
}

// Memory is a defined or imported memory.
type Memory struct {
	Limits
	Import *Import
}

// Tag is a defined or imported kind of exception. The parameters of its Type are the values that it carries.
type Tag struct {
	Type   uint32
	Import *Import
}

// Global is a defined or imported global.
type Global struct {
	Type    ValType
	Mutable bool
	Init    Const
	Import  *Import
	Name    string
}

// ExternKind says which index space an import or export is in.
type ExternKind byte

// The kinds of imports and exports.
const (
	ExternFunc ExternKind = iota
	ExternTable
	ExternMemory
	ExternGlobal
	ExternTag
)

// Export gives an entry of an index space a name.
type Export struct {
	Name  string
	Kind  ExternKind
	Index uint32
}

// SegmentMode says when a segment is applied.
type SegmentMode byte

// The modes of element and data segments.
const (
	Active SegmentMode = iota
	Passive
	Declarative
)

// Elem is an element segment.
type Elem struct {
	Mode   SegmentMode
	Table  uint32
	Offset Const
	Type   ValType
	Items  []Const
}

// Data is a data segment.
type Data struct {
	Mode   SegmentMode
	Offset Const
	Bytes  []byte
}

// Custom is a custom section.
type Custom struct {
	Name string
	Data []byte
}

// FuncType returns the signature of function fn.
func (m *Module) FuncType(fn uint32) *FuncType { return &m.Types[m.Funcs[fn].Type] }

// LocalTypes returns the types of function fn's parameters and declared locals.
func (m *Module) LocalTypes(fn uint32) []ValType {
	return slices.Concat(m.FuncType(fn).Params, m.Funcs[fn].Locals)
}

// NumFuncs counts the functions, imported and defined.
func (m *Module) NumFuncs() int { return len(m.Funcs) }

// ImportedFuncs is the number of imported functions, and so the index of the first defined one.
func (m *Module) ImportedFuncs() int {
	n := 0
	for n < len(m.Funcs) && m.Funcs[n].Import != nil {
		n++
	}
	return n
}

// FuncName returns function fn's name: "module.name" for an import, and "func[N]" where there is none.
func (m *Module) FuncName(fn uint32) string {
	switch f := &m.Funcs[fn]; {
	case f.Import != nil:
		return f.Import.String()
	case f.Name != "":
		return f.Name
	}
	return fmt.Sprintf("func[%d]", fn)
}

// Export returns the index of the exported entry with this name and kind, in a validated module.
func (m *Module) Export(name string, kind ExternKind) (uint32, bool) {
	if e, found := m.exported[name]; found && e.Kind == kind {
		return e.Index, true
	}
	return 0, false
}

// Custom returns the contents of the first custom section with this name, or nil.
func (m *Module) Custom(name string) []byte {
	for _, c := range m.Customs {
		if c.Name == name {
			return c.Data
		}
	}
	return nil
}

// AddType returns the index of signature t, and appends it if the module lacks it.
func (m *Module) AddType(t FuncType) uint32 {
	if i := slices.IndexFunc(m.Types, t.Equal); i >= 0 {
		return uint32(i)
	}
	m.Types = append(m.Types, t)
	return uint32(len(m.Types) - 1)
}

// Clone copies the module deeply enough that entries can be replaced and appended.
func (m *Module) Clone() *Module {
	c := *m
	c.Types, c.Funcs, c.Tables = slices.Clone(m.Types), slices.Clone(m.Funcs), slices.Clone(m.Tables)
	c.Memories, c.Globals, c.Exports = slices.Clone(m.Memories), slices.Clone(m.Globals), slices.Clone(m.Exports)
	c.Elems, c.Datas, c.Customs = slices.Clone(m.Elems), slices.Clone(m.Datas), slices.Clone(m.Customs)
	return &c
}
