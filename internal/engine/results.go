package engine

import (
	"context"
	"math"

	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/internal/wasm"
)

// withCleanResults clears the upper half of a service's i32 results, which elsewhere is undefined. On amd64
// wazero takes all 64 bits of one, checks the lower half against the memory's size, and uses the whole as an address.
func withCleanResults(service api.GoFunc, results []wasm.ValType) api.GoFunc {
	var narrow []int
	for i, t := range results {
		if t == wasm.I32 {
			narrow = append(narrow, wasm.Slots(results[:i]))
		}
	}
	if narrow == nil {
		return service
	}
	return func(ctx context.Context, values []uint64) {
		service(ctx, values)
		for _, slot := range narrow {
			values[slot] &= math.MaxUint32
		}
	}
}
