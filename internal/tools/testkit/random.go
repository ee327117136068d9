package testkit

import (
	"math/rand/v2"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// moduleGenerator writes random functions that end, never trap, and use the stack as no C compiler
// does: operands beneath calls and blocks, block parameters, several results, and dead code.
type moduleGenerator struct {
	*rand.Rand
	m      *wasm.Module
	out    wasm.Writer
	fn     uint32
	locals []wasm.ValType
	labels []generatedLabel
	budget int
}

type generatedLabel struct {
	types []wasm.ValType
	loop  bool
}

const (
	digestGlobal, fuelGlobal = 0, 1
	// RandomDataBytes is how much memory a RandomModule uses. It only holds addresses among those bytes.
	RandomDataBytes = 256
)

var generatedTypes = []wasm.ValType{wasm.I32, wasm.I32, wasm.I32, wasm.I64, wasm.F64, wasm.V128}

// RandomModule exports "run", "digest" and "memory", and imports env.wait, (i32, i64) -> i32.
func RandomModule(seed uint64) []byte {
	g := &moduleGenerator{Rand: rand.New(rand.NewPCG(seed, 1)), m: &wasm.Module{}}
	m := g.m
	wait := m.AddType(wasm.FuncType{Params: []wasm.ValType{wasm.I32, wasm.I64}, Results: []wasm.ValType{wasm.I32}})
	m.Funcs = []wasm.Func{{Type: wait, Import: &wasm.Import{Module: "env", Name: "wait"}}}
	m.Memories = []wasm.Memory{{Limits: wasm.Limits{Min: 1}}}
	m.Globals = []wasm.Global{
		{Type: wasm.I64, Mutable: true, Init: wasm.ZeroOf(wasm.I64)},
		{Type: wasm.I32, Mutable: true, Init: wasm.Const{Op: wasm.OpI32Const, Lo: 40}},
	}
	table := wasm.Elem{Offset: wasm.ZeroOf(wasm.I32), Type: wasm.FuncRef, Items: []wasm.Const{{Op: wasm.OpRefFunc}}}
	const functions = 4
	for g.fn = 1; g.fn <= functions; g.fn++ {
		sig := wasm.FuncType{Params: g.types(3), Results: g.types(2)}
		if g.fn == functions {
			sig = m.Types[wait]
		}
		declared := append(g.types(14), generatedTypes...)
		g.out, g.locals, g.labels, g.budget = nil, slices.Concat(sig.Params, declared), nil, 20+g.IntN(150)
		g.body(generatedLabel{types: sig.Results}, nil, sig.Results)
		g.out.Op(wasm.OpEnd)
		m.Funcs = append(m.Funcs, wasm.Func{Type: m.AddType(sig), Locals: declared, Code: g.out})
		table.Items = append(table.Items, wasm.Const{Op: wasm.OpRefFunc, Lo: uint64(g.fn)})
	}
	m.Tables, m.Elems = []wasm.Table{{Elem: wasm.FuncRef, Limits: wasm.Limits{Min: functions + 1}}}, []wasm.Elem{table}
	m.Exports = []wasm.Export{{Name: "run", Index: functions}, {Name: "memory", Kind: wasm.ExternMemory}, {Name: "digest", Kind: wasm.ExternGlobal}}
	if seed%3 == 0 {
		m.Exports = append(m.Exports, wasm.Export{Name: "table", Kind: wasm.ExternTable})
	}
	return m.Encode()
}

func (g *moduleGenerator) types(most int) (types []wasm.ValType) {
	for range g.IntN(most + 1) {
		types = append(types, generatedTypes[g.IntN(len(generatedTypes))])
	}
	return types
}

func (g *moduleGenerator) local(t wasm.ValType) uint32 {
	for {
		if i := g.IntN(len(g.locals)); g.locals[i] == t {
			return uint32(i)
		}
	}
}

func (g *moduleGenerator) convert(from, to wasm.ValType) {
	if from != to {
		g.out.Op(map[wasm.ValType][]wasm.Opcode{wasm.I32: {wasm.OpI64ExtendI32U}, wasm.F64: {wasm.OpI64TruncSatF64S}}[from]...)
		if from == wasm.V128 {
			g.out.Instr(&wasm.Instr{Op: wasm.OpI64x2ExtractLane, Index2: g.Uint32N(2)})
		}
		g.out.Op(map[wasm.ValType][]wasm.Opcode{
			wasm.I32: {wasm.OpI32WrapI64}, wasm.F64: {wasm.OpF64ConvertI64S}, wasm.V128: {wasm.OpI64x2Splat},
		}[to]...)
	}
}

var generatedSums = map[wasm.ValType]wasm.Opcode{
	wasm.I32: wasm.OpI32Sub, wasm.I64: wasm.OpI64Sub, wasm.F64: wasm.OpF64Sub, wasm.V128: wasm.OpI64x2Sub,
}

func (g *moduleGenerator) address() {
	g.value(wasm.I32)
	g.out.I32(RandomDataBytes - 4)
	g.out.Op(wasm.OpI32And)
}

// value pushes one value without calling anything.
func (g *moduleGenerator) value(t wasm.ValType) {
	switch g.IntN(14) {
	case 0, 1:
		g.out.I64(g.Int64N(1000))
		g.convert(wasm.I64, t)
	case 2:
		g.value(t)
		g.value(t)
		g.out.Op(generatedSums[t])
	case 3:
		g.value(t)
		g.out.Index(wasm.OpLocalTee, g.local(t))
	case 4:
		g.address()
		for range 1 + g.IntN(2) {
			g.out.Mem(wasm.OpI32Load, 0)
		}
		g.convert(wasm.I32, t)
	case 5:
		g.out.Index(wasm.OpGlobalGet, digestGlobal)
		g.convert(wasm.I64, t)
	case 6:
		g.value(t)
		g.value(wasm.I64)
		g.out.Index(wasm.OpLocalSet, g.local(wasm.I64))
	default:
		g.out.Index(wasm.OpLocalGet, g.local(t))
	}
}

// digest takes the top value, so that any wrong one shows.
func (g *moduleGenerator) digest(t wasm.ValType) {
	g.convert(t, wasm.I64)
	g.out.Index(wasm.OpGlobalGet, digestGlobal)
	g.out.I64(1099511628211)
	g.out.Op(wasm.OpI64Mul, wasm.OpI64Add)
	g.out.Index(wasm.OpGlobalSet, digestGlobal)
}

// provide puts want on top of stack, from the operands that are there as far as they fit, and returns what lies beneath.
func (g *moduleGenerator) provide(stack, want []wasm.ValType) []wasm.ValType {
	reused := min(len(stack), len(want))
	for reused > 0 && !slices.Equal(stack[len(stack)-reused:], want[:reused]) {
		reused--
	}
	for _, t := range want[reused:] {
		g.value(t)
	}
	return stack[:len(stack)-reused]
}

func (g *moduleGenerator) body(label generatedLabel, params, results []wasm.ValType) {
	g.labels = append(g.labels, label)
	stack := slices.Clone(params)
	for n := g.IntN(10); g.budget > 0 && (n > 0 || len(g.labels) == 1); n-- {
		g.budget--
		stack = g.statement(stack)
	}
	if label.loop {
		stack = g.branch(stack, 0)
	}
	for ; len(stack) > len(results) || !slices.Equal(stack, results[:len(stack)]); stack = stack[:len(stack)-1] {
		g.digest(stack[len(stack)-1])
	}
	for _, t := range results[len(stack):] {
		g.value(t)
	}
	g.labels = g.labels[:len(g.labels)-1]
}

func (g *moduleGenerator) statement(stack []wasm.ValType) []wasm.ValType {
	t, top := generatedTypes[g.IntN(len(generatedTypes))], len(stack)-1
	switch choice := g.IntN(16); {
	case choice < 2 && top >= 0:
		g.out.Index(wasm.OpLocalSet, g.local(stack[top]))
		return stack[:top]
	case choice < 3 && top >= 0:
		g.digest(stack[top])
		return stack[:top]
	case choice < 4 && top >= 1:
		g.convert(stack[top], stack[top-1])
		g.out.Op(generatedSums[stack[top-1]])
		return stack[:top]
	case choice < 6:
		g.value(t)
		return append(stack, t)
	case choice < 7:
		g.address()
		g.address()
		g.out.Mem(wasm.OpI32Store, 0)
		return stack
	case choice < 11:
		return g.call(stack)
	case choice < 14 && len(g.labels) < 7:
		return g.block(stack, []wasm.Opcode{wasm.OpBlock, wasm.OpLoop, wasm.OpIf}[g.IntN(3)])
	}
	return g.branch(stack, g.IntN(len(g.labels)))
}

func (g *moduleGenerator) call(stack []wasm.ValType) []wasm.ValType {
	callee := g.Uint32N(g.fn) * (g.Uint32N(4) / 3)
	sig := g.m.FuncType(callee)
	stack = g.provide(stack, sig.Params)
	if g.IntN(3) > 0 {
		g.out.Index(wasm.OpCall, callee)
		return append(stack, sig.Results...)
	}
	if g.out.I32(int32(callee)); g.IntN(2) == 0 {
		g.out.Index(wasm.OpLocalTee, g.local(wasm.I32))
	}
	g.out.Instr(&wasm.Instr{Op: wasm.OpCallIndirect, Index: g.m.Funcs[callee].Type})
	return append(stack, sig.Results...)
}

func (g *moduleGenerator) condition() {
	g.value(wasm.I32)
	g.out.I32(3)
	g.out.Op(wasm.OpI32RemU)
}

func (g *moduleGenerator) block(stack []wasm.ValType, op wasm.Opcode) []wasm.ValType {
	sig := wasm.FuncType{Params: g.types(2 * g.IntN(2)), Results: g.types(2)}
	hasElse := op == wasm.OpIf && g.IntN(2) == 0
	if op == wasm.OpIf && !hasElse {
		sig.Results = sig.Params
	}
	label := generatedLabel{types: sig.Results}
	if stack = g.provide(stack, sig.Params); op == wasm.OpIf {
		g.condition()
	} else if op == wasm.OpLoop {
		label = generatedLabel{sig.Params, true}
	}
	g.out.Block(op, wasm.BlockType(g.m.AddType(sig)))
	if g.body(label, sig.Params, sig.Results); hasElse {
		g.out.Op(wasm.OpElse)
		g.body(label, sig.Params, sig.Results)
	}
	g.out.Op(wasm.OpEnd)
	return append(stack, sig.Results...)
}

func (g *moduleGenerator) branch(stack []wasm.ValType, depth int) []wasm.ValType {
	label := g.labels[len(g.labels)-1-depth]
	stack = append(g.provide(stack, label.types), label.types...)
	switch choice := g.IntN(8); {
	case label.loop:
		g.out.Index(wasm.OpGlobalGet, fuelGlobal)
		g.out.I32(1)
		g.out.Op(wasm.OpI32Sub)
		g.out.Index(wasm.OpGlobalSet, fuelGlobal)
		g.out.Index(wasm.OpGlobalGet, fuelGlobal)
		g.out.I32(3)
		g.out.Op(wasm.OpI32RemS)
		g.out.I32(0)
		g.out.Op(wasm.OpI32GtS)
	case choice == 0 && depth < len(g.labels)-1:
		g.out.Index(wasm.OpBr, uint32(depth))
		return stack // what follows is dead, and still well typed
	case choice == 1 && len(g.labels) > 1:
		table := wasm.Instr{Op: wasm.OpBrTable, Index: uint32(depth)}
		for i, other := range slices.Backward(g.labels) {
			if !other.loop && slices.Equal(other.types, label.types) {
				table.Labels = append(table.Labels, uint32(len(g.labels)-1-i))
			}
		}
		g.condition()
		g.out.Instr(&table)
		return stack
	default:
		g.condition()
		g.out.Op(wasm.OpI32Eqz)
	}
	g.out.Index(wasm.OpBrIf, uint32(depth))
	return stack
}
