package asyncify_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/wasm"
)

// extremeShapes each write a body that gives n, from calls of function 0, which gives 1.
var extremeShapes = map[string]func(w *wasm.Writer, n int) (locals int){
	"nested blocks": func(w *wasm.Writer, n int) int { return writeNest(w, n, wasm.OpBlock) },
	"nested ifs":    func(w *wasm.Writer, n int) int { return writeNest(w, n, wasm.OpIf) },
	"nested loops":  func(w *wasm.Writer, n int) int { return writeNest(w, n, wasm.OpLoop) },
	"tall stack": func(w *wasm.Writer, n int) int {
		for range n {
			w.Index(wasm.OpCall, 0)
		}
		w.Op(slices.Repeat([]wasm.Opcode{wasm.OpI32Add}, n-1)...)
		return 0
	},
	"locals in a loop": func(w *wasm.Writer, n int) int {
		w.Block(wasm.OpLoop, wasm.ResultBlock(wasm.I32))
		for local := range uint32(5 * n) {
			if local%5 == 0 {
				w.Index(wasm.OpCall, 0)
			} else {
				w.I32(0)
			}
			w.Index(wasm.OpLocalSet, local)
		}
		w.I32(0)
		for local := range uint32(5 * n) {
			w.Index(wasm.OpLocalGet, local)
			w.Op(wasm.OpI32Add)
		}
		w.Op(wasm.OpEnd)
		return 5 * n
	},
}

func writeNest(w *wasm.Writer, n int, op wasm.Opcode) int {
	for range n {
		if w.Index(wasm.OpCall, 0); op == wasm.OpIf {
			w.I32(1)
		}
		w.Block(op, wasm.ResultBlock(wasm.I32))
	}
	w.I32(0)
	for range n {
		if op == wasm.OpIf {
			w.Op(wasm.OpElse, wasm.OpUnreachable)
		}
		w.Op(wasm.OpEnd, wasm.OpI32Add)
	}
	return 0
}

func extremeModule(shape string, n int) []byte {
	var code wasm.Writer
	locals := extremeShapes[shape](&code, n)
	code.Op(wasm.OpEnd)
	m := wasm.Module{
		Types:    []wasm.FuncType{{Results: []wasm.ValType{wasm.I32}}},
		Funcs:    []wasm.Func{{Import: &wasm.Import{Module: "env", Name: "one"}}, {Locals: slices.Repeat([]wasm.ValType{wasm.I32}, locals), Code: code}},
		Memories: []wasm.Memory{{Limits: wasm.Limits{Min: 1}}},
		Exports:  []wasm.Export{{Name: "run", Index: 1}, {Name: "memory", Kind: wasm.ExternMemory}},
	}
	return m.Encode()
}

func TestExtremeShapesStayLinear(t *testing.T) {
	for shape := range extremeShapes {
		t.Run(shape, func(t *testing.T) {
			const small, large = 300, 10000
			h := &abiHost{answer: func(stack []uint64) { stack[0] = 1 }}
			assert.Equal(t, []uint64{small}, h.load(t, transformed(t, extremeModule(shape, small))).mustCall("run"))
			assert.Equal(t, small, h.unwinds)

			out := transformed(t, extremeModule(shape, large))
			_, err := wasm.Parse(out)
			require.NoError(t, err)
			assert.Less(t, len(out), 150*large)
		})
	}
}

func BenchmarkTransformExtremes(b *testing.B) {
	for shape := range extremeShapes {
		for _, n := range []int{2500, 10000, 40000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				for binary := extremeModule(shape, n); b.Loop(); {
					transformed(b, binary)
				}
			})
		}
	}
}
