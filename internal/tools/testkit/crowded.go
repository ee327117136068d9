package testkit

import (
	"math/rand/v2"
	"regexp"

	"github.com/emterp/emterp/internal/wasm"
)

// crowdedGenerator writes one function that keeps more values alive than a processor has registers,
// across loops, branches and calls. That is where register allocators go wrong.
type crowdedGenerator struct {
	*rand.Rand
	out     wasm.Writer
	locals  []wasm.ValType
	favored []wasm.Opcode // a few instructions that the module uses far more than the others
	budget  int
}

const crowdedDepth = 3 // of loops, whose counters are the first locals

var (
	// Conversions that can trap are left out. Divisions get a divisor that cannot.
	trapsOnFloats = regexp.MustCompile(`^i\d\d\.trunc_f`)
	divides       = regexp.MustCompile(`^i\d\d\.(div|rem)`)
)

// CrowdedModule exports "run", which takes nothing, never traps, and leaves all its values in memory.
func CrowdedModule(seed uint64) []byte {
	g := &crowdedGenerator{Rand: rand.New(rand.NewPCG(seed, 4)), budget: 120}
	var arithmetic []wasm.Opcode
	for op := range wasm.Opcode(wasm.NumOpcodes) {
		info := op.Info()
		if info.Fixed && info.Imm == wasm.ImmNone && len(info.Params) > 0 && !trapsOnFloats.MatchString(info.Name) {
			arithmetic = append(arithmetic, op)
		}
	}
	g.favored = []wasm.Opcode{wasm.OpI32RemU, wasm.OpI32RemS, wasm.OpI64RemU, wasm.OpI64RemS, wasm.OpI32Mul, wasm.OpI64DivS}
	for range 10 {
		g.favored = append(g.favored, arithmetic[g.IntN(len(arithmetic))])
	}
	g.locals = []wasm.ValType{wasm.I32, wasm.I32, wasm.I32}
	for range 12 {
		g.locals = append(g.locals, wasm.I32, wasm.I32, wasm.I64, wasm.F32, wasm.F64, wasm.V128)
	}
	m := &wasm.Module{Memories: []wasm.Memory{{Limits: wasm.Limits{Min: 1}}}}
	// Values come from memory, so that no compiler can know them.
	seeds := make([]byte, 16*len(g.locals))
	for i := range seeds {
		seeds[i] = byte(g.Uint32())
	}
	m.Datas = []wasm.Data{{Offset: wasm.ZeroOf(wasm.I32), Bytes: seeds}}
	g.transfer(true)
	for g.budget > 0 {
		g.statement(0)
	}
	g.transfer(false)
	g.out.Op(wasm.OpEnd)
	nothing := m.AddType(wasm.FuncType{})
	m.Funcs = []wasm.Func{{Type: nothing, Code: []byte{byte(wasm.OpEnd)}}, {Type: nothing, Locals: g.locals, Code: g.out}}
	m.Exports = []wasm.Export{{Name: "run", Index: 1}}
	return m.Encode()
}

// transfer loads every value from its place in memory, or stores it there.
func (g *crowdedGenerator) transfer(load bool) {
	accesses := map[wasm.ValType][2]wasm.Opcode{
		wasm.I32: {wasm.OpI32Load, wasm.OpI32Store}, wasm.I64: {wasm.OpI64Load, wasm.OpI64Store},
		wasm.F32: {wasm.OpF32Load, wasm.OpF32Store}, wasm.F64: {wasm.OpF64Load, wasm.OpF64Store},
		wasm.V128: {wasm.OpV128Load, wasm.OpV128Store},
	}
	for local := uint32(crowdedDepth); local < uint32(len(g.locals)); local++ {
		g.out.I32(int32(16 * local))
		if load {
			g.out.Mem(accesses[g.locals[local]][0], 0)
			g.out.Index(wasm.OpLocalSet, local)
		} else {
			g.out.Index(wasm.OpLocalGet, local)
			g.out.Mem(accesses[g.locals[local]][1], 0)
		}
	}
}

func (g *crowdedGenerator) local(t wasm.ValType) uint32 {
	for {
		if i := crowdedDepth + g.IntN(len(g.locals)-crowdedDepth); g.locals[i] == t {
			return uint32(i)
		}
	}
}

func (g *crowdedGenerator) statements(depth int) {
	for range 1 + g.IntN(5) {
		g.statement(depth)
	}
}

func (g *crowdedGenerator) statement(depth int) {
	out := &g.out
	g.budget--
	switch choice := g.IntN(12); {
	case choice < 2 && depth < crowdedDepth:
		counter := uint32(depth)
		out.I32(3)
		out.Index(wasm.OpLocalSet, counter)
		out.Block(wasm.OpLoop, wasm.EmptyBlock)
		g.statements(depth + 1)
		out.Index(wasm.OpLocalGet, counter)
		out.I32(1)
		out.Op(wasm.OpI32Sub)
		out.Index(wasm.OpLocalTee, counter)
		out.Index(wasm.OpBrIf, 0)
		out.Op(wasm.OpEnd)
	case choice == 2 && g.budget > 0:
		out.Index(wasm.OpLocalGet, g.local(wasm.I32))
		out.I32(4)
		out.Op(wasm.OpI32And)
		out.Block(wasm.OpIf, wasm.EmptyBlock)
		g.statements(depth)
		out.Op(wasm.OpElse)
		g.statement(depth)
		out.Op(wasm.OpEnd)
	case choice == 3:
		out.Index(wasm.OpCall, 0)
	default:
		g.compute(g.favored[g.IntN(len(g.favored))])
	}
}

// compute adds op's result to a local, or for floats replaces the local with it.
func (g *crowdedGenerator) compute(op wasm.Opcode) {
	out, info := &g.out, op.Info()
	for _, t := range info.Params {
		out.Index(wasm.OpLocalGet, g.local(t))
	}
	t := info.Results[0]
	if divides.MatchString(info.Name) {
		positive := map[wasm.ValType][2]wasm.Opcode{wasm.I32: {wasm.OpI32ShrU, wasm.OpI32Or}, wasm.I64: {wasm.OpI64ShrU, wasm.OpI64Or}}[t]
		out.Const(wasm.Const{Op: wasm.ZeroOf(t).Op, Lo: 14})
		out.Op(positive[0])
		out.Const(wasm.Const{Op: wasm.ZeroOf(t).Op, Lo: 1})
		out.Op(positive[1])
	}
	out.Op(op)
	result := g.local(t)
	if add, ok := map[wasm.ValType]wasm.Opcode{wasm.I32: wasm.OpI32Add, wasm.I64: wasm.OpI64Add, wasm.V128: wasm.OpI64x2Add}[t]; ok {
		out.Index(wasm.OpLocalGet, result)
		out.Op(add)
	}
	out.Index(wasm.OpLocalSet, result)
}
