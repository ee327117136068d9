package emterp

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// ExternKind says what an import or an export is.
type ExternKind string

// The values of an Extern's Kind.
const (
	ExternFunc   ExternKind = "function"
	ExternGlobal ExternKind = "global"
	ExternTable  ExternKind = "table"
	ExternMemory ExternKind = "memory"
)

// Extern describes an import or an export.
type Extern struct {
	// Module is empty for an export.
	Module, Name string
	Kind         ExternKind
	// Params and Results are a function's signature. A global's type is its one result.
	Params, Results []wasmtype.ValType
	// BuiltIn says that emterp provides the import.
	BuiltIn bool
}

// Imports lists what the program needs: its functions in order, then its globals, tables and memory.
func (p *Program) Imports() (imports []Extern) {
	m := p.engine.Module
	add := func(from *wasm.Import, kind wasm.ExternKind, index int) {
		if from != nil {
			e := describeExtern(m, kind, uint32(index))
			e.Module, e.Name = from.Module, from.Name
			e.BuiltIn = kind == wasm.ExternFunc && builtIn()[*from] != nil || kind == wasm.ExternTable || kind == wasm.ExternMemory
			imports = append(imports, e)
		}
	}
	for i := range m.ImportedFuncs() {
		add(m.Funcs[i].Import, wasm.ExternFunc, i)
	}
	for i, g := range m.Globals {
		add(g.Import, wasm.ExternGlobal, i)
	}
	for i, t := range m.Tables {
		add(t.Import, wasm.ExternTable, i)
	}
	for i, memory := range m.Memories {
		add(memory.Import, wasm.ExternMemory, i)
	}
	return imports
}

// Exports lists what the program offers, in the module's order.
func (p *Program) Exports() (exports []Extern) {
	for _, export := range p.engine.Module.Exports {
		e := describeExtern(p.engine.Module, export.Kind, export.Index)
		e.Name = export.Name
		exports = append(exports, e)
	}
	return exports
}

func describeExtern(m *wasm.Module, kind wasm.ExternKind, index uint32) Extern {
	switch kind {
	case wasm.ExternFunc:
		return Extern{Kind: ExternFunc, Params: slices.Clone(m.FuncType(index).Params), Results: slices.Clone(m.FuncType(index).Results)}
	case wasm.ExternGlobal:
		return Extern{Kind: ExternGlobal, Results: []wasm.ValType{m.Globals[index].Type}}
	case wasm.ExternTable:
		return Extern{Kind: ExternTable}
	}
	return Extern{Kind: ExternMemory}
}
