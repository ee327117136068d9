package llvm_test

import (
	"debug/dwarf"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/frontend/llvm"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

func TestStandalone(t *testing.T) {
	t.Setenv("PATH", "")
	assert.Equal(t, outcome{status: 47}, run(t, buildIR(t, "testdata/standalone.ll"), "seven"))
}

func TestCacheNoticesChanges(t *testing.T) {
	for _, status := range []int{3, 3, 4} {
		text := fmt.Appendf(nil, "define i32 @main() { ret i32 %d }", status)
		module, err := llvm.Build(t.Context(), cache.Default, toolchain.Job{}, llvm.Source{Name: "a.ll", Text: text})
		require.NoError(t, err)
		assert.Equal(t, status, run(t, module).status)
	}
}

func TestUndefinedSymbolsAreListedTogether(t *testing.T) {
	dialects[0].tools(t)
	_, err := llvm.Build(t.Context(), cache.Default, toolchain.Job{}, llvm.Source{Name: "a.ll", Text: []byte(`
		@nowhere = external global i32
		declare void @nothing(ptr)
		define i32 @main() {
			call void @nothing(ptr @nowhere)
			ret i32 0
		}`)})
	assert.ErrorContains(t, err, "undefined symbol: nowhere")
	assert.ErrorContains(t, err, "undefined symbol: nothing")
}

// callLines returns the line of each call in a function, and checks the function's own entry.
func callLines(t *testing.T, m *wasm.Module, name, file string) (lines []int) {
	data, err := dwarf.New(m.Custom(".debug_abbrev"), nil, nil, m.Custom(".debug_info"), m.Custom(".debug_line"), nil, m.Custom(".debug_ranges"), m.Custom(".debug_str"))
	require.NoError(t, err)
	for fn, f := range m.Funcs {
		if f.Name != name {
			continue
		}
		entries := data.Reader()
		unit, err := entries.SeekPC(uint64(f.Offset))
		require.NoError(t, err)
		entry := unit
		for entry.Val(dwarf.AttrName) != name {
			entry, err = entries.Next()
			require.NoError(t, err)
		}
		ranges, err := data.Ranges(entry)
		require.NoError(t, err)
		assert.EqualValues(t, int(f.Offset)+len(f.Code), ranges[0][1])

		table, err := data.LineReader(unit)
		require.NoError(t, err)
		at := uint64(f.Offset)
		for w := m.Walk(uint32(fn)); w.Next(); at += uint64(len(w.Bytes())) {
			if w.Op != wasm.OpCall {
				continue
			}
			var row, found dwarf.LineEntry
			for table.Reset(); table.Next(&row) == nil; {
				if row.Address <= at && row.Address >= max(found.Address, ranges[0][0]) && !row.EndSequence {
					found = row
				}
			}
			assert.Equal(t, file, filepath.FromSlash(found.File.Name))
			lines = append(lines, found.Line)
		}
	}
	return lines
}

func TestLinesSurvive(t *testing.T) {
	const program = `#include <emscripten.h>
#include <stdio.h>
__attribute__((noinline)) void nap(int n) {
  emscripten_sleep(n);
#line 300
  if (n > 1) emscripten_sleep(WAIT);
#line 20
  emscripten_get_now();
}
int main(int argc, char **argv) { nap(argc); }`
	source := testkit.File(t, "nap.c", program)
	for _, d := range dialects {
		for wait, want := range map[string][]int{"7": {4, 300, 20}, `puts("libc")`: {4, 300, 300, 20}} {
			m, err := wasm.Parse(buildIR(t, d.emit(t, []string{"-g", "-DWAIT=" + wait}, source)...))
			require.NoError(t, err)
			assert.Equal(t, want, callLines(t, m, "nap", source), "%s %s", d, wait)
		}
	}
}
