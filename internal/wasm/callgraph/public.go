package callgraph

import (
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// Of returns the graph of m. A Graph is a [wasmtype.Module] itself, so a caller that has one need not build it again.
func Of(m wasmtype.Module) *Graph {
	if g, ok := m.(*Graph); ok {
		return g
	}
	return New(wasm.Of(m))
}

// Decoded returns the graph's module.
func (g *Graph) Decoded() *wasm.Module { return g.Module }

// NumFuncs is that of the graph's module.
func (g *Graph) NumFuncs() int { return g.Module.NumFuncs() }

// ImportedFuncs is that of the graph's module.
func (g *Graph) ImportedFuncs() int { return g.Module.ImportedFuncs() }

// FuncName is that of the graph's module.
func (g *Graph) FuncName(fn uint32) string { return g.Module.FuncName(fn) }
