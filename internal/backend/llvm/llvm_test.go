package llvm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/emterp/emterp/internal/backend/backendtest"
	"github.com/emterp/emterp/internal/backend/llvm"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

func TestBackend(t *testing.T) {
	if !testkit.RunsLLVM(t) {
		t.Skip(llvm.Supported())
	}
	for name, compiler := range map[string]string{"newest": "", "clang": testkit.Tool(t, "clang")} {
		t.Run(name, func(t *testing.T) {
			backendtest.Run(t, llvm.Backend{Cache: cache.Folder(t.TempDir()), Compiler: compiler})
		})
	}
}

func TestAFunctionOfTooManyInstructionsIsLeftToTheVM(t *testing.T) {
	for values, limit := range map[int]int{0: 400_000, 31: 400_000, 32: 200_000, 1000: 6451} {
		m := &wasm.Module{Types: []wasm.FuncType{{Params: make([]wasm.ValType, values)}}, Funcs: make([]wasm.Func, 2)}
		m.Funcs[0].Facts.Instructions, m.Funcs[1].Facts.Instructions = limit, limit+1
		assert.Equal(t, []uint32{1}, llvm.Backend{}.TooCostly(m, make([]whitelist.Mode, 2)), values)
	}
}

func TestAFunctionOfTooManyLiveLocalsIsLeftToTheVM(t *testing.T) {
	function := func(live, calls int) string {
		var reads strings.Builder
		for local := range live {
			fmt.Fprintf(&reads, " (drop (local.get %d))", local)
		}
		return "(func (local" + strings.Repeat(" i32", 1000) + ")" + strings.Repeat(" (call 0)", calls) + reads.String() + ")"
	}
	m := testkit.Module(t, "(module"+function(64, 5000)+function(164, 200)+function(164, 201)+")")
	assert.Equal(t, []uint32{2}, llvm.Backend{}.TooCostly(m, make([]whitelist.Mode, 3)))
}
