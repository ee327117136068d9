package robustness

import (
	"bytes"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// builder makes a module too large or too odd to write as text. Function 0 is emscripten_sleep, and
// global 0 and the first word of memory hold a zero that no compiler can know of.
type builder struct {
	wasm.Module
	wasm.Writer
}

func i32s(n int) []wasm.ValType { return slices.Repeat([]wasm.ValType{wasm.I32}, n) }

func newBuilder() *builder {
	return &builder{Module: wasm.Module{
		Types:    []wasm.FuncType{{}, {Params: i32s(1)}},
		Funcs:    []wasm.Func{{Type: 1, Import: &wasm.Import{Module: "env", Name: "emscripten_sleep"}}},
		Memories: []wasm.Memory{{Limits: wasm.Limits{Min: 1}}},
		Globals:  []wasm.Global{{Type: wasm.I32, Mutable: true, Init: wasm.ZeroOf(wasm.I32)}},
	}}
}

// next is the index of the function that is being written.
func (b *builder) next() uint32 { return uint32(len(b.Funcs)) }

// define ends the function that is being written.
func (b *builder) define(signature uint32, locals int) uint32 {
	b.Op(wasm.OpEnd)
	b.Funcs, b.Writer = append(b.Funcs, wasm.Func{Type: signature, Locals: i32s(locals), Code: b.Writer}), nil
	return b.next() - 1
}

// finish makes the function that is being written the entry point.
func (b *builder) finish(locals int) []byte {
	b.Exports = append(b.Exports, wasm.Export{Name: "_start", Index: b.define(0, locals)})
	return b.Encode()
}

func (b *builder) zero() { b.Index(wasm.OpGlobalGet, 0) }

func (b *builder) sleep() {
	b.I32(0)
	b.Index(wasm.OpCall, 0)
}

func (b *builder) open(op wasm.Opcode) { b.Block(op, wasm.EmptyBlock) }

func (b *builder) repeat(n int, op wasm.Opcode) { b.Raw(bytes.Repeat([]byte{byte(op)}, n)) }

// load sets the first n locals, and store uses them.
func (b *builder) load(n int) {
	for local := range uint32(n) {
		b.zero()
		b.Mem(wasm.OpI32Load, local%1024*4)
		b.Index(wasm.OpLocalSet, local)
	}
}

func (b *builder) store(n int) {
	for local := range uint32(n) {
		b.zero()
		b.Index(wasm.OpLocalGet, local)
		b.Mem(wasm.OpI32Store, 0)
	}
}

func (b *builder) wideType(params, results int) uint32 {
	return b.AddType(wasm.FuncType{Params: i32s(params), Results: i32s(results)})
}

func nest(op wasm.Opcode, locals int) func(*builder, int) int {
	return func(b *builder, n int) int {
		b.load(locals)
		for range n {
			if op == wasm.OpIf {
				b.zero()
				b.Op(wasm.OpI32Eqz)
			}
			b.open(op)
		}
		b.sleep()
		for range n {
			b.zero()
			b.Index(wasm.OpBrIf, 0)
			b.Op(wasm.OpEnd)
		}
		b.store(locals)
		return locals
	}
}

// shapes grow in one direction each, and all sleep at least once. Each writes the entry point's code, and returns how many locals it has.
var shapes = map[string]func(b *builder, n int) (locals int){
	"nested blocks": nest(wasm.OpBlock, 4),
	"nested ifs":    nest(wasm.OpIf, 4),
	"nested loops":  nest(wasm.OpLoop, 4),
	"loops in a row": func(b *builder, n int) int {
		b.load(4)
		for range n {
			b.open(wasm.OpLoop)
			b.zero()
			b.Index(wasm.OpBrIf, 0)
			b.Op(wasm.OpEnd)
		}
		b.sleep()
		b.store(4)
		return 4
	},
	"branches to one label": func(b *builder, n int) int {
		b.open(wasm.OpBlock)
		for range n {
			b.load(1)
			b.zero()
			b.Index(wasm.OpBrIf, 0)
		}
		b.Op(wasm.OpEnd)
		b.sleep()
		b.store(1)
		return 1
	},
	"a long br_table": func(b *builder, n int) int {
		b.open(wasm.OpBlock)
		b.zero()
		b.Instr(&wasm.Instr{Op: wasm.OpBrTable, Labels: make([]uint32, n)})
		b.Op(wasm.OpEnd)
		b.sleep()
		return 0
	},
	"a switch of many cases": func(b *builder, n int) int {
		table := wasm.Instr{Op: wasm.OpBrTable}
		for depth := range uint32(n) {
			b.open(wasm.OpBlock)
			table.Labels = append(table.Labels, depth)
		}
		b.zero()
		b.Instr(&table)
		for range n {
			b.Op(wasm.OpEnd)
			b.store(1)
		}
		b.sleep()
		return 1
	},
	"straight code": func(b *builder, n int) int {
		for range n {
			b.load(1)
			b.store(1)
		}
		b.sleep()
		return 1
	},
	"live locals": func(b *builder, n int) int {
		b.load(n)
		b.sleep()
		b.store(n)
		return n
	},
	"live locals across branches": func(b *builder, n int) int { return nest(wasm.OpIf, n)(b, n) },
	"unused locals in many functions": func(b *builder, n int) int {
		for range 60 {
			b.define(0, 10*n)
		}
		b.sleep()
		return 0
	},
	"a tall operand stack": func(b *builder, n int) int {
		for range n {
			b.zero()
			b.Mem(wasm.OpI32Load, 0)
		}
		b.sleep()
		b.repeat(n-1, wasm.OpI32Add)
		b.Index(wasm.OpGlobalSet, 0)
		return 0
	},
	"wide calls": func(b *builder, n int) int {
		for local := range uint32(wasm.MaxSignature) {
			b.Index(wasm.OpLocalGet, local)
		}
		same := b.define(b.wideType(wasm.MaxSignature, wasm.MaxSignature), 0)
		for range wasm.MaxSignature {
			b.zero()
		}
		for range n / 10 {
			b.Index(wasm.OpCall, same)
		}
		b.sleep()
		b.Op(wasm.OpReturn)
		return 0
	},
	"wide functions": func(b *builder, n int) int {
		for range n / 10 {
			b.Op(wasm.OpUnreachable)
			b.define(b.wideType(wasm.MaxSignature, wasm.MaxSignature), 0)
		}
		b.sleep()
		return 0
	},
	"many sleeps": func(b *builder, n int) int {
		b.load(4)
		b.sleep()
		b.zero()
		b.open(wasm.OpIf)
		for range n {
			b.sleep()
		}
		b.Op(wasm.OpEnd)
		b.store(4)
		return 4
	},
	"many functions": func(b *builder, n int) int {
		for range n {
			b.define(0, 0)
		}
		b.sleep()
		return 0
	},
	"a long call chain": func(b *builder, n int) int {
		for fn := b.next(); fn < uint32(n); fn++ {
			b.Index(wasm.OpCall, fn+1)
			b.define(0, 0)
		}
		b.sleep()
		b.define(0, 0)
		b.Index(wasm.OpCall, 1)
		return 0
	},
	"many types": func(b *builder, n int) int {
		for i := range n {
			t := wasm.FuncType{Results: i32s(1)}
			for ; i > 0; i /= 4 {
				t.Params = append(t.Params, wasm.I32-wasm.ValType(i%4))
			}
			b.Types = append(b.Types, t)
			b.zero()
			b.define(uint32(len(b.Types)-1), 0)
		}
		b.sleep()
		return 0
	},
	"many imports": func(b *builder, n int) int {
		b.Funcs = slices.Repeat(b.Funcs, n/20)
		b.sleep()
		b.zero()
		b.open(wasm.OpIf)
		for fn := range b.next() {
			b.zero()
			b.Index(wasm.OpCall, fn)
		}
		b.Op(wasm.OpEnd)
		return 0
	},
	"many globals": func(b *builder, n int) int {
		b.Globals = slices.Repeat(b.Globals, n)
		for global := range uint32(n) {
			b.zero()
			b.Index(wasm.OpGlobalSet, global)
			if global%100 == 0 {
				b.define(0, 0)
			}
		}
		b.sleep()
		return 0
	},
	"many segments": func(b *builder, n int) int {
		b.Tables = []wasm.Table{{Elem: wasm.FuncRef, Limits: wasm.Limits{Min: 1}}}
		b.Datas = slices.Repeat([]wasm.Data{{Offset: wasm.ZeroOf(wasm.I32), Bytes: []byte{0}}}, n)
		b.Elems = slices.Repeat([]wasm.Elem{{Offset: wasm.ZeroOf(wasm.I32), Type: wasm.FuncRef, Items: []wasm.Const{{Op: wasm.OpRefFunc}}}}, n)
		b.sleep()
		return 0
	},
}

func shaped(name string, n int) []byte {
	b := newBuilder()
	return b.finish(shapes[name](b, n))
}
