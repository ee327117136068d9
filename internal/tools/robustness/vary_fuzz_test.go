package robustness

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// rewrite copies every function through edit, which follows each reachable instruction that leaves a
// number or a vector of a known type on the stack.
func rewrite(m *wasm.Module, edit func(out *wasm.Writer, w *wasm.Walker, f *wasm.Func, top wasm.ValType)) {
	for fn := m.ImportedFuncs(); fn < len(m.Funcs); fn++ {
		var out wasm.Writer
		for w := m.Walk(uint32(fn)); w.Next(); {
			out.Raw(w.Bytes())
			top := wasm.Unknown
			if results := w.Op.Info().Results; len(results) == 1 {
				top = results[0]
			} else if w.Op == wasm.OpLocalGet && w.Reachable() {
				top = w.Locals[w.Index]
			}
			if top >= wasm.V128 && w.Reachable() {
				edit(&out, w, &m.Funcs[fn], top)
			}
		}
		m.Funcs[fn].Code = out
	}
}

var roundsFloats = regexp.MustCompile(`^(f\d\d(?:x\d)?)\.(add|sub|mul|div|sqrt|min|max|ceil|floor|trunc|nearest|demote|promote)`)

// settleNaNs replaces with zero every NaN whose bits the standard leaves open.
func settleNaNs(m *wasm.Module) {
	equals := map[string]wasm.Opcode{"f32": wasm.OpF32Eq, "f64": wasm.OpF64Eq, "f32x4": wasm.OpF32x4Eq, "f64x2": wasm.OpF64x2Eq}
	rewrite(m, func(out *wasm.Writer, w *wasm.Walker, f *wasm.Func, top wasm.ValType) {
		match := roundsFloats.FindStringSubmatch(w.Op.String())
		if match == nil {
			return
		}
		local := uint32(len(m.Types[f.Type].Params) + len(f.Locals))
		f.Locals = append(f.Locals, top)
		out.Index(wasm.OpLocalTee, local)
		out.Const(wasm.ZeroOf(top))
		out.Index(wasm.OpLocalGet, local)
		out.Index(wasm.OpLocalGet, local)
		if out.Op(equals[match[1]]); top == wasm.V128 {
			out.Op(wasm.OpV128Bitselect)
		} else {
			out.Op(wasm.OpSelect)
		}
	})
}

// takers lists, by the type of their first operand, the instructions that turn it into one result.
var takers = func() map[wasm.ValType][]wasm.Opcode {
	byType := map[wasm.ValType][]wasm.Opcode{}
	for op := range wasm.Opcode(wasm.NumOpcodes) {
		if info := op.Info(); info.Fixed && !op.Is(wasm.Lowered) && len(info.Params) > 0 && len(info.Results) == 1 && op != wasm.OpMemoryGrow {
			byType[info.Params[0]] = append(byType[info.Params[0]], op)
		}
	}
	return byType
}()

var edges = []uint64{
	0, 1, 2, 7, 31, 32, 63, 64, 0x80, 0xff, 0x7fff, math.MaxInt32, 1 << 31, math.MaxUint32, 1 << 32, math.MaxInt64, 1 << 63,
	math.MaxUint64, math.MaxUint64 - 1, 0xffffffff80000000, 0x3fc00000_bf000000, 0x4f000000, 0x7f800000, 0x7fc00000,
	math.Float64bits(2.5), math.Float64bits(-0.5), math.Float64bits(1 << 31), math.Float64bits(1 << 63), math.Float64bits(math.Inf(-1)),
}

// vary sends some of a module's values through random instructions, which changing bytes seldom does validly.
func vary(m *wasm.Module, random *rand.Rand) {
	bits := func() uint64 {
		if random.IntN(4) == 0 {
			return random.Uint64()
		}
		return edges[random.IntN(len(edges))]
	}
	operand := func(out *wasm.Writer, locals []wasm.ValType, t wasm.ValType) {
		if from := random.IntN(len(locals) + 1); slices.Contains(locals[from:], t) && random.IntN(2) == 0 {
			out.Index(wasm.OpLocalGet, uint32(from+slices.Index(locals[from:], t)))
		} else {
			out.Const(wasm.Const{Op: wasm.ZeroOf(t).Op, Lo: bits(), Hi: bits()})
		}
	}
	rarity := 2 << random.IntN(5)
	rewrite(m, func(out *wasm.Writer, w *wasm.Walker, _ *wasm.Func, top wasm.ValType) {
		for t := top; t != top || random.IntN(rarity) == 0; {
			in := wasm.Instr{Op: takers[t][random.IntN(len(takers[t]))]}
			info := in.Op.Info()
			switch info.Imm {
			case wasm.ImmMem, wasm.ImmMemLane:
				if len(m.Memories) == 0 {
					continue
				}
				out.I32(0xff)
				out.Op(wasm.OpI32And)
				in.Lo, in.Index2 = random.Uint64N(2)*random.Uint64N(64), random.Uint32N(16/uint32(info.Size))
			case wasm.ImmLane:
				in.Index2 = random.Uint32N(uint32(info.Size))
			case wasm.ImmV128:
				in.Lo, in.Hi = random.Uint64()&0x1f1f1f1f1f1f1f1f, random.Uint64()&0x1f1f1f1f1f1f1f1f
			}
			if oftenTraps.MatchString(info.Name) && random.IntN(rarity*4) > 0 {
				continue
			}
			for _, param := range info.Params[1:] {
				operand(out, w.Locals, param)
			}
			out.Instr(&in)
			t = info.Results[0]
		}
	})
}

var oftenTraps = regexp.MustCompile(`^i\d\d\.(div|rem|trunc_f)`)
