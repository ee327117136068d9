package llvm

import (
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
	"github.com/emterp/emterp/internal/wasm/memo"
	"github.com/emterp/emterp/whitelist"
)

// maxInstructions keeps a function's frame well within a stack's guard, and its compile within minutes.
const maxInstructions = 400_000

// At each call or loop, LLVM takes time for the square of the live locals. Each setjmp adds some to all of its function.
// Those beyond usualLive count, and maxCrowding of that takes about two seconds.
const usualLive, maxCrowding = 64, 2_000_000

// TooCostly implements [backend.Backend].
func (b Backend) TooCostly(m *wasm.Module, list []whitelist.Mode) (fns []uint32) {
	const manyValues = 16
	widest := manyValues
	for _, t := range m.Types {
		widest = max(widest, len(t.Params)+len(t.Results))
	}
	crowded := memo.Value(memo.For(b.Cache, m), "too crowded for LLVM", "", func() map[uint32]bool { return crowdedFuncs(m) })
	for fn := range uint32(len(m.Funcs)) {
		// In a module with wide signatures, any instruction may stand for many values.
		tooLong := m.Funcs[fn].Facts.Instructions > maxInstructions/(widest/manyValues)
		if list[fn] != whitelist.Bytecode && (tooLong || crowded[fn]) {
			fns = append(fns, fn)
		}
	}
	return fns
}

func crowding(live int) int64 {
	extra := int64(max(live-usualLive, 0))
	return extra * extra
}

func crowdedFuncs(m *wasm.Module) map[uint32]bool {
	crowded := map[uint32]bool{}
	for fn := range uint32(len(m.Funcs)) {
		f := &m.Funcs[fn]
		if int64(f.Facts.Instructions)*crowding(len(m.FuncType(fn).Params)+len(f.Locals)) <= maxCrowding {
			continue
		}
		var total int64
		for _, site := range flow.Sites(m, fn, func(*wasm.Walker) bool { return true }) {
			total += crowding(site.Live.Count())
		}
		if total > maxCrowding {
			crowded[fn] = true
		}
	}
	return crowded
}
