package wasm

import "github.com/emterp/emterp/wasmtype"

// Of returns the module behind the interface that the public packages take.
func Of(m wasmtype.Module) *Module { return m.(interface{ Decoded() *Module }).Decoded() }

// Decoded returns m. A type that wraps a module has this method too, so that [Of] accepts it.
func (m *Module) Decoded() *Module { return m }
