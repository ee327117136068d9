package bytecode

import (
	"github.com/emterp/emterp/internal/wasm/lowering"
	"github.com/emterp/emterp/wasmtype"
)

// ParseModule decodes and validates a .wasm file, and lowers its exceptions, tail calls and setjmp.
// The module refers to data, which must not change afterwards.
func ParseModule(data []byte) (wasmtype.Module, error) {
	m, err := lowering.Parse(data, lowering.Options{})
	if err != nil {
		return nil, err
	}
	return m, nil
}
