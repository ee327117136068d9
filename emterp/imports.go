package emterp

import (
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// Imports holds Go functions for guests to call.
type Imports struct{ funcs map[wasm.Import]*provided }

func (i *Imports) find(name wasm.Import) *provided {
	if i == nil {
		return nil
	}
	return i.funcs[name]
}

// operations is an instance's state of the embedder's imports.
type operations struct{}

func startImports(*Instance, *Config) (host.Service, error) { return operations{}, nil }

func (operations) Save() ([]byte, error) { return nil, nil }
func (operations) Restore([]byte) error  { return nil }
func (operations) Close() error          { return nil }
