package bytecode

import (
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// ParseModule decodes and validates a .wasm file. The module refers to data, which must not change afterwards.
func ParseModule(data []byte) (wasmtype.Module, error) {
	m, err := wasm.Parse(data)
	if err != nil {
		return nil, err
	}
	return m, nil
}
