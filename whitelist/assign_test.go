package whitelist

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

const gameWat = `(module
  (import "env" "sleep" (func $sleep))
  (import "env" "print" (func $print))
  (import "emterp" "setjmp" (func $setjmp))
  (table funcref (elem $compare $plain))
  (func $_start (export "_start") (call $main))
  (func $main (call $intro) (call $guarded) (call $walk) (loop (call $tick) (br_if 0 (i32.const 0))))
  (func $intro (call $sleep))
  (func $tick (call $sort) (call $log) (call $apply))
  (func $sort (drop (call_indirect (result i32) (i32.const 0))))
  (func $compare (result i32) (call $sleep) (i32.const 0))
  (func $apply (drop (call_indirect (result i64) (i32.const 1))))
  (func $plain (result i64) (i64.const 0))
  (func $log (call $print))
  (func $guarded (call $setjmp))
  (func $walk (call $sleep) (if (i32.const 0) (then (call $walk))))
  (func $poke (export "poke") (call $sleep)))`

func onlySleep(from wasm.Import) bool { return from.Name == "sleep" }

func game(t testing.TB) *callgraph.Graph { return callgraph.New(testkit.Module(t, gameWat)) }

// byMode returns the listed functions' names.
func byMode(m *wasm.Module, modes []Mode) string {
	fns := map[Mode][]uint32{}
	for fn, mode := range modes {
		fns[mode] = append(fns[mode], uint32(fn))
	}
	return fmt.Sprint(Bytecode, Names(m, fns[Bytecode]), Hot, Names(m, fns[Hot]))
}

func TestAssign(t *testing.T) {
	g := game(t)
	for _, c := range []struct {
		options  Options
		want     string
		warnings []string
	}{
		{Options{}, "bytecode [_start intro] hot [compare guarded main poke sort tick walk]", nil},
		{Options{Blacklist: parse(t, "sort,intro,walk")}, "bytecode [] hot [compare guarded poke]", nil},
		{Options{Whitelist: parse(t, "main, hot: intro")}, "bytecode [_start guarded main] hot [intro]", nil},
		{Options{Whitelist: parse(t, "[]"), Blacklist: parse(t, "guarded")}, "bytecode [guarded] hot []",
			[]string{"guarded calls setjmp, so it stays listed despite the blacklist"}},
		{Options{InterpretAll: true, Blacklist: parse(t, "p*")},
			"bytecode [_start apply compare guarded intro log main sort tick walk] hot []", nil},
		{Options{Whitelist: parse(t, "main,tick,compare,plain")}, "bytecode [_start compare guarded main plain tick] hot []",
			[]string{"the list has compare but lacks its caller sort"}},
		{Options{Whitelist: parse(t, "main,sort,compare,wolk")}, "bytecode [_start compare guarded main sort] hot []",
			[]string{"wolk matches no function: did you mean walk?", "the list has sort but lacks its caller tick"}},
	} {
		c.options.Suspends = onlySleep
		modes, warnings := Assign(g, c.options)
		assert.Equal(t, c.want, byMode(g.Module, modes))
		assert.Equal(t, c.warnings, warnings)
	}
	modes, _ := Assign(g, Options{})
	assert.Contains(t, byMode(g.Module, modes), " log ", "by default every import may suspend")
}

func TestACallTreeWithoutLoopsIsNotCold(t *testing.T) {
	wat := `(module (import "env" "sleep" (func $f0))`
	for i := 1; i <= 8; i++ {
		wat += fmt.Sprintf("(func $f%d (call $f%d) (call $f%[2]d))", i, i-1)
	}
	m := testkit.Module(t, wat+`(export "_start" (func $f8)))`)
	modes, _ := Assign(callgraph.New(m), Options{})
	assert.Equal(t, "bytecode [f4 f5 f6 f7 f8] hot [f1 f2 f3]", byMode(m, modes))
}

// largeModule is a chain of about size bytes, in which every function calls the one before, and all through the table.
func largeModule(size int) []byte {
	m := namedModule()
	table := wasm.Elem{Offset: wasm.ZeroOf(wasm.I32), Type: wasm.FuncRef}
	for fn := uint32(1); int(fn) < size/200; fn++ {
		var code wasm.Writer
		for range 50 {
			code.I32(1)
			code.Op(wasm.OpDrop)
		}
		code.Index(wasm.OpCall, fn-1)
		code.I32(0)
		code.Instr(&wasm.Instr{Op: wasm.OpCallIndirect})
		code.Op(wasm.OpEnd)
		m.Funcs = append(m.Funcs, wasm.Func{Name: fmt.Sprintf("game::system%d(int, char*)", fn), Code: code})
		table.Items = append(table.Items, wasm.Const{Op: wasm.OpRefFunc, Lo: uint64(fn)})
	}
	m.Tables, m.Elems = []wasm.Table{{Elem: wasm.FuncRef, Limits: wasm.Limits{Min: uint32(len(table.Items))}}}, []wasm.Elem{table}
	return m.Encode()
}

// BenchmarkStaticList goes from a module's bytes to its commented list, and reads that back.
func BenchmarkStaticList(b *testing.B) {
	for _, megabytes := range []int{1, 10, 40} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			binary := largeModule(megabytes << 20)
			for b.SetBytes(int64(len(binary))); b.Loop(); {
				m, err := wasm.Parse(binary)
				require.NoError(b, err)
				g := callgraph.New(m)
				text, err := Analyze(g, Options{}).Format("lines")
				require.NoError(b, err)
				Assign(g, Options{Whitelist: parse(b, string(text))})
			}
		})
	}
}
