package lower

import (
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/frontend/llvm/mir"
	"github.com/emterp/emterp/internal/wasm"
)

// Intrinsics are listed without "llvm." and without the types that end their names.

// ignored are the intrinsics that only inform optimisers and debuggers.
var ignored = strings.Fields(`lifetime.start lifetime.end invariant.start invariant.end assume donothing sideeffect prefetch
	var.annotation fake.use va_end experimental.noalias.scope.decl dbg.declare dbg.value dbg.assign dbg.label`)

// identities are the intrinsics that return their first argument.
var identities = strings.Fields(`expect expect.with.probability annotation ptr.annotation threadlocal.address ssa.copy
	launder.invariant.group strip.invariant.group arithmetic.fence canonicalize`)

// libm lists the intrinsics that are functions of the C library, with the instruction for those that have one.
var libm = map[string]wasm.Opcode{
	"sqrt": wasm.OpF32Sqrt, "fabs": wasm.OpF32Abs, "floor": wasm.OpF32Floor, "ceil": wasm.OpF32Ceil, "trunc": wasm.OpF32Trunc,
	"rint": wasm.OpF32Nearest, "nearbyint": wasm.OpF32Nearest, "copysign": wasm.OpF32Copysign,
	"round": 0, "fma": 0, "pow": 0, "exp": 0, "exp2": 0, "exp10": 0, "log": 0, "log2": 0, "log10": 0, "ldexp": 0,
	"sin": 0, "cos": 0, "tan": 0, "asin": 0, "acos": 0, "atan": 0, "atan2": 0, "sinh": 0, "cosh": 0, "tanh": 0,
}

// laneFunc computes one lane of a result of type to.
type laneFunc func(l *lowerer, to scalar, args []number) number

func binaryLane(op wasm.Opcode) laneFunc {
	return func(l *lowerer, _ scalar, a []number) number { return l.binary(op, a[0], a[1]) }
}

func arithmeticLane(op wasm.Opcode) laneFunc {
	return func(l *lowerer, _ scalar, a []number) number { return l.arithmetic(op, a[0], a[1]) }
}

func mathLane(op wasm.Opcode, name string) laneFunc {
	return func(l *lowerer, _ scalar, a []number) number { return l.math(op, name, a...) }
}

func preferLane(predicate enum.IPred) laneFunc {
	return func(l *lowerer, _ scalar, a []number) number { return l.prefer(predicate, a[0], a[1]) }
}

func countLane(op wasm.Opcode) laneFunc {
	return func(l *lowerer, _ scalar, a []number) number { return l.countBits(op, a[0]) }
}

func saturatingLane(op wasm.Opcode, signed bool) laneFunc {
	return func(l *lowerer, _ scalar, a []number) number { return l.saturating(op, signed, a[0], a[1]) }
}

func threeWayLane(greater, less enum.IPred) laneFunc {
	return func(l *lowerer, to scalar, a []number) number {
		sign := l.Op(wasm.OpI32Sub, l.compare(greater, a[0], a[1]), l.compare(less, a[0], a[1]))
		return l.resize(l.integerOf(32, sign), to.bits, true)
	}
}

func roundingLane(name string) laneFunc {
	return func(l *lowerer, to scalar, a []number) number {
		return l.toInteger(l.math(libm[name], name, a[0]), to.bits, true)
	}
}

var laneIntrinsics = map[string]laneFunc{
	"smax": preferLane(enum.IPredSGT), "smin": preferLane(enum.IPredSLT), "umax": preferLane(enum.IPredUGT), "umin": preferLane(enum.IPredULT),
	"ctlz": countLane(wasm.OpI32Clz), "cttz": countLane(wasm.OpI32Ctz), "ctpop": countLane(wasm.OpI32Popcnt),
	"sadd.sat": saturatingLane(wasm.OpI32Add, true), "uadd.sat": saturatingLane(wasm.OpI32Add, false),
	"ssub.sat": saturatingLane(wasm.OpI32Sub, true), "usub.sat": saturatingLane(wasm.OpI32Sub, false),
	"scmp": threeWayLane(enum.IPredSGT, enum.IPredSLT), "ucmp": threeWayLane(enum.IPredUGT, enum.IPredULT),
	"lround": roundingLane("round"), "llround": roundingLane("round"), "lrint": roundingLane("rint"), "llrint": roundingLane("rint"),
	"roundeven": mathLane(wasm.OpF32Nearest, "rint"), "ptrmask": binaryLane(wasm.OpI32And),

	"bswap":      func(l *lowerer, _ scalar, a []number) number { return l.reverse(a[0], 8) },
	"bitreverse": func(l *lowerer, _ scalar, a []number) number { return l.reverse(a[0], 1) },
	"fshl":       func(l *lowerer, _ scalar, a []number) number { return l.funnel(true, a[0], a[1], a[2]) },
	"fshr":       func(l *lowerer, _ scalar, a []number) number { return l.funnel(false, a[0], a[1], a[2]) },
	"minnum":     func(l *lowerer, _ scalar, a []number) number { return l.extremum(wasm.OpF32Lt, a[0], a[1]) },
	"maxnum":     func(l *lowerer, _ scalar, a []number) number { return l.extremum(wasm.OpF32Gt, a[0], a[1]) },
	"minimum":    func(l *lowerer, _ scalar, a []number) number { return l.minOrMax(wasm.OpF32Min, a[0], a[1]) },
	"maximum":    func(l *lowerer, _ scalar, a []number) number { return l.minOrMax(wasm.OpF32Max, a[0], a[1]) },
	"minimumnum": func(l *lowerer, _ scalar, a []number) number { return l.minOrMaxNumber(wasm.OpF32Min, a[0], a[1]) },
	"maximumnum": func(l *lowerer, _ scalar, a []number) number { return l.minOrMaxNumber(wasm.OpF32Max, a[0], a[1]) },
	"fptosi.sat": func(l *lowerer, to scalar, a []number) number { return l.saturate(a[0], to.bits, true) },
	"fptoui.sat": func(l *lowerer, to scalar, a []number) number { return l.saturate(a[0], to.bits, false) },
	"abs": func(l *lowerer, to scalar, a []number) number {
		return l.choose(l.negative(a[0]), l.binary(wasm.OpI32Sub, l.small(to.bits, 0), a[0]), a[0])
	},
	"fmuladd": func(l *lowerer, _ scalar, a []number) number {
		return l.arithmetic(wasm.OpF32Add, l.arithmetic(wasm.OpF32Mul, a[0], a[1]), a[2])
	},
	"powi": func(l *lowerer, to scalar, a []number) number {
		return l.libcall("__powi"+mode(to)+"2", to, a[0], l.resize(a[1], 32, true))
	},
	"is.fpclass": func(l *lowerer, _ scalar, a []number) number {
		mask, _ := a[1].limbs[0].Int()
		return l.integerOf(1, l.classify(a[0], mask))
	},
	// These two give what LLVM's back ends do when the optimiser could not tell.
	"is.constant": func(l *lowerer, _ scalar, _ []number) number { return l.small(1, 0) },
	"objectsize": func(l *lowerer, to scalar, a []number) number {
		return l.choose(l.extended(a[1], false)[0], l.small(to.bits, 0), l.small(to.bits, -1))
	},
}

// reductions combine the lanes of a vector, after a starting value if there is one.
var reductions = map[string]laneFunc{
	"add": binaryLane(wasm.OpI32Add), "mul": binaryLane(wasm.OpI32Mul),
	"and": binaryLane(wasm.OpI32And), "or": binaryLane(wasm.OpI32Or), "xor": binaryLane(wasm.OpI32Xor),
	"fadd": arithmeticLane(wasm.OpF32Add), "fmul": arithmeticLane(wasm.OpF32Mul),
	"smax": laneIntrinsics["smax"], "smin": laneIntrinsics["smin"], "umax": laneIntrinsics["umax"], "umin": laneIntrinsics["umin"],
	"fmax": laneIntrinsics["maxnum"], "fmin": laneIntrinsics["minnum"],
	"fmaximum": laneIntrinsics["maximum"], "fminimum": laneIntrinsics["minimum"],
	"fmaximumnum": laneIntrinsics["maximumnum"], "fminimumnum": laneIntrinsics["minimumnum"],
}

type intrinsicFunc func(l *lowerer, result types.Type, args []value.Value) parts

// intrinsics is filled in init, because its functions lower operands, which may be calls.
var intrinsics = map[string]intrinsicFunc{}

func init() {
	for name, f := range laneIntrinsics {
		intrinsics[name] = func(l *lowerer, t types.Type, args []value.Value) parts { return l.lanes(t, f, args...) }
	}
	for name, op := range libm {
		intrinsics[name] = func(l *lowerer, t types.Type, args []value.Value) parts {
			return l.lanes(t, mathLane(op, name), args...)
		}
	}
	for name, f := range reductions {
		intrinsics["vector.reduce."+name] = func(l *lowerer, _ types.Type, args []value.Value) parts { return l.reduce(f, args) }
	}
	for _, name := range ignored {
		intrinsics[name] = func(l *lowerer, t types.Type, _ []value.Value) parts { return l.zero(t) }
	}
	for _, name := range identities {
		intrinsics[name] = func(l *lowerer, _ types.Type, args []value.Value) parts { return l.value(args[0]) }
	}
	for name, op := range map[string]wasm.Opcode{"add": wasm.OpI32Add, "sub": wasm.OpI32Sub, "mul": wasm.OpI32Mul} {
		for _, sign := range []string{"s", "u"} {
			intrinsics[sign+name+".with.overflow"] = func(l *lowerer, _ types.Type, args []value.Value) parts {
				result, overflows := l.overflowing(op, sign == "s", l.number(args[0]), l.number(args[1]))
				return append(result.limbs, overflows)
			}
		}
	}
	intrinsics["frexp"] = (*lowerer).splitExponent
	addMachineIntrinsics()
}

// addMachineIntrinsics adds those that work on memory and the stack.
func addMachineIntrinsics() {
	add := func(names string, f func(l *lowerer, args []value.Value) *mir.Value) {
		for name := range strings.FieldsSeq(names) {
			intrinsics[name] = func(l *lowerer, _ types.Type, args []value.Value) parts {
				if v := f(l, args); v != nil {
					return l.List(v)
				}
				return nil
			}
		}
	}
	effect := func(names string, f func(l *lowerer, args []value.Value)) {
		add(names, func(l *lowerer, args []value.Value) *mir.Value { f(l, args); return nil })
	}
	for names, overlap := range map[string]bool{"memcpy memcpy.inline": false, "memmove": true} {
		effect(names, func(l *lowerer, a []value.Value) {
			l.copyMemory(l.pointer(a[0]), l.pointer(a[1]), l.index(a[2], false), overlap)
		})
	}
	effect("memset memset.inline", func(l *lowerer, a []value.Value) {
		l.fillMemory(l.pointer(a[0]), l.index(a[1], false), l.index(a[2], false))
	})
	effect("trap debugtrap ubsantrap", func(l *lowerer, _ []value.Value) { l.Memory(wasm.OpUnreachable) })
	effect("stackrestore", func(l *lowerer, a []value.Value) { l.SetStackPointer(l.pointer(a[0])) })
	effect("va_copy", func(l *lowerer, a []value.Value) { l.copyMemory(l.pointer(a[0]), l.pointer(a[1]), l.I32(4), false) })
	effect("va_start", func(l *lowerer, a []value.Value) {
		if l.variadic == nil {
			failf("llvm.va_start is in a function without variable arguments")
		}
		l.Store(l.variadic, 4, l.pointer(a[0]), 0)
	})
	add("stacksave frameaddress", func(l *lowerer, _ []value.Value) *mir.Value { return l.StackPointer() })
	add("flt.rounds get.rounding", func(l *lowerer, _ []value.Value) *mir.Value { return l.I32(1) }) // to nearest
	add("wasm.memory.size", func(l *lowerer, _ []value.Value) *mir.Value { return l.Memory(wasm.OpMemorySize) })
	add("wasm.memory.grow", func(l *lowerer, a []value.Value) *mir.Value {
		return l.Memory(wasm.OpMemoryGrow, l.index(a[1], false))
	})
}

func (l *lowerer) intrinsic(fullName string, in *ir.InstCall) parts {
	f := intrinsics[withoutTypes(strings.TrimPrefix(fullName, "llvm."))]
	if f == nil {
		failf("the intrinsic %s is not supported", fullName)
	}
	args := make([]value.Value, len(in.Args))
	for i, arg := range in.Args {
		args[i], _ = unwrap(arg)
	}
	return f(l, in.Type(), args)
}

// withoutTypes cuts an intrinsic's name at the first type, such as i32, f64, p0i8 or v4f32.
func withoutTypes(name string) string {
	for i := 0; i+2 < len(name); i++ {
		if name[i] == '.' && strings.Contains("ifpv", name[i+1:i+2]) && name[i+2] >= '0' && name[i+2] <= '9' {
			return name[:i]
		}
	}
	return name
}

func (l *lowerer) splitExponent(_ types.Type, args []value.Value) parts {
	x := l.number(args[0])
	c := l.beginCall(l.scalarLayout(x.scalar))
	exponent := l.temporary(c, 4, 4)
	c.pass(append(x.limbs, exponent)...)
	call := l.callSymbol(l.program.external(libmName("frexp", x.scalar), c.signature), c.args, c.signature.Results)
	return append(l.results(c, call), l.Load(wasm.I32, 4, exponent, 0, false))
}
