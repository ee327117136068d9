package optable

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// A shape is a vector's lane width in bits.
type shape int

func (s shape) lanes() int          { return 128 / int(s) }
func (s shape) name(k byte) string  { return fmt.Sprintf("%c%dx%d", k, s, s.lanes()) }
func (s shape) of(as string) string { return fmt.Sprintf("[%d]%s%d", s.lanes(), as, s) }
func (s shape) fill(text string) string {
	return expand(text, "<N>", fmt.Sprint(s), "<W>", fmt.Sprint(2*s), "<L>", fmt.Sprint(s.lanes()))
}

var signs = [][2]string{{"_s", "int"}, {"_u", "uint"}}

// vector defines the op for a WebAssembly instruction, if there is one of that name. In the body a, b
// and c point to arrays. d may overlap them, so a body reads all that it needs before it writes there.
func (t *table) vector(name, operands, body string) *Op {
	for op := range wasm.Opcode(wasm.NumOpcodes) {
		if op.String() == name {
			defined := t.add(name, operands, body, name)
			defined.Size = int(op.Info().Size)
			return defined
		}
	}
	return &Op{}
}

// eachLane repeats a statement about lane I: unrolled where that is short, and as a loop otherwise.
func eachLane(lanes int, statement string) string {
	if lanes > 4 || strings.Count(statement, "\n") > 2 {
		return fmt.Sprintf("for i := range %d { %s }", lanes, expand(statement, "<I>", "i"))
	}
	var text []string
	for i := range lanes {
		text = append(text, "{ "+expand(statement, "<I>", fmt.Sprint(i))+" }")
	}
	return strings.Join(text, "\n")
}

// lanewise applies a formula to lanes that correspond. Its result has the type result, or that of its operands.
func (t *table) lanewise(s shape, kind byte, f formula, result string, inputs ...string) {
	if result == "" {
		result = f.as
	}
	operands, load := "d:"+s.of(result), ""
	for _, input := range inputs {
		operands += " " + input + ":" + s.of(f.as)
		load += fmt.Sprintf("%s := %[1]s[<I>]; ", input)
	}
	statement := fmt.Sprintf("lane := &d[<I>]; %svar d %s<N>; %s; *lane = d", load, result, f.body)
	t.vector(s.name(kind)+"."+f.name, operands, eachLane(s.lanes(), s.fill(statement)))
}

// gather computes each lane of d, in a new vector, by a statement that assigns r[<I>].
func (t *table) gather(name, result, inputs string, lanes int, statement string) *Op {
	return t.vector(name, "d:"+result+" "+inputs, "var r "+result+"\n"+eachLane(lanes, statement)+"\n*d = r")
}

func (t *table) vectors() {
	t.wholeVectors()
	for _, s := range []shape{8, 16, 32, 64} {
		t.laneAccess(s)
		t.integerLanes(s)
		if s < 64 {
			t.wideningLanes(s)
		}
		if s >= 32 {
			t.floatLanes(s)
		}
	}
	t.laneConversions()
}

func (t *table) wholeVectors() {
	const d, a, b = "d:[2]uint64 ", "a:[2]uint64 ", "b:[2]uint64 "
	pair := func(text string) string {
		return "d[0], d[1] = " + expand(text, "<I>", "0") + ", " + expand(text, "<I>", "1")
	}
	t.add("v128.copy", d+a, pair("a[<I>]"))
	t.add("v128.select", d+a+b+"c:uint32", "if c == 0 { a = b }\n"+pair("a[<I>]"))
	t.vector("v128.const", d+"lo:Imm64 hi:Imm64", "d[0], d[1] = lo, hi")
	t.vector("v128.load", d+"a:uint32 end:Offset", "b := (*[2]uint64)(MEMORY)\n"+pair("b[<I>]"))
	t.vector("v128.store", "a:uint32 "+b+"end:Offset", "d := (*[2]uint64)(MEMORY)\n"+pair("b[<I>]"))
	t.vector("v128.not", d+a, pair("^a[<I>]"))
	for _, op := range [][2]string{{"and", "&"}, {"andnot", "&^"}, {"or", "|"}, {"xor", "^"}} {
		t.vector("v128."+op[0], d+a+b, pair("a[<I>] "+op[1]+" b[<I>]"))
	}
	t.vector("v128.bitselect", d+a+b+"c:[2]uint64", pair("a[<I>]&c[<I>] | b[<I>]&^c[<I>]"))
	t.vector("v128.any_true", "d:uint64 "+a, "if a[0]|a[1] != 0 { d = 1 }")
	t.vector("i8x16.shuffle", d+a+b+"lo:Imm64 hi:Imm64", `both := [4]uint64{a[0], a[1], b[0], b[1]}
		bytes := (*[32]uint8)(unsafe.Pointer(&both))
		var x, y uint64
		for range 8 {
			x, y = x<<8|uint64(bytes[lo>>56&31]), y<<8|uint64(bytes[hi>>56&31])
			lo, hi = lo<<8, hi<<8
		}
		d[0], d[1] = x, y`)
	t.gather("i8x16.swizzle", "[16]uint8", "a:[16]uint8 b:[16]uint8", 16, "if j := b[<I>]; j < 16 { r[<I>] = a[j] }")
}

func (t *table) laneAccess(s shape) {
	define := func(name, operands, body string) *Op {
		return t.vector(s.fill(name), s.fill(expand(operands, "V", s.of("uint"))), s.fill(body))
	}
	const keep = "*(*[2]uint64)(unsafe.Pointer(d)) = *(*[2]uint64)(unsafe.Pointer(%s))\nd[lane%%<L>] = %s"
	const splat = "w := uint64(%s) * (math.MaxUint64 / math.MaxUint<N>)\nd[0], d[1] = w, w"
	same := func(op *Op, suffix string) {
		if s >= 32 {
			op.From = append(op.From, s.name('f')+suffix)
		}
	}
	i := s.name('i')
	same(define(i+".splat", "d:[2]uint64 a:uint<N>", fmt.Sprintf(splat, "a")), ".splat")
	same(define(i+".replace_lane", "d:V a:V b:uint<N> lane:Count", fmt.Sprintf(keep, "a", "b")), ".replace_lane")
	same(define(i+".extract_lane", "d:uint64 a:V lane:Count", "d = uint64(a[lane%<L>])"), ".extract_lane")
	for _, sign := range signs {
		define(i+".extract_lane"+sign[0], "d:uint64 a:"+s.of(sign[1])+" lane:Count", "d = uint64(a[lane%<L>])")
	}
	const x = "x := *(*uint<N>)(MEMORY)\n"
	define("v128.load<N>_splat", "d:[2]uint64 a:uint32 end:Offset", x+fmt.Sprintf(splat, "x"))
	define("v128.load<N>_zero", "d:[2]uint64 a:uint32 end:Offset", x+"d[0], d[1] = uint64(x), 0")
	define("v128.load<N>_lane", "d:V a:uint32 b:V end:Offset lane:Count", x+"r := *b\nr[lane%<L>] = x\n*d = r")
	define("v128.store<N>_lane", "a:uint32 b:V end:Offset lane:Count", "*(*uint<N>)(MEMORY) = b[lane%<L>]")
}

func saturate(as, value string) string {
	if as == "int" {
		return "int<N>(min(max(" + value + ", math.MinInt<N>), math.MaxInt<N>))"
	}
	return "uint<N>(min(max(" + value + ", 0), math.MaxUint<N>))"
}

func (t *table) integerLanes(s shape) {
	const mask = "if a %s b { d = 1<<<N> - 1 }"
	binary := []formula{
		{"add", "uint", "d = a + b"}, {"sub", "uint", "d = a - b"}, {"mul", "uint", "d = a * b"},
		{"eq", "uint", fmt.Sprintf(mask, "==")}, {"ne", "uint", fmt.Sprintf(mask, "!=")},
		{"avgr_u", "uint", "d = uint<N>((uint32(a) + uint32(b) + 1) / 2)"},
		{"q15mulr_sat_s", "int", "d = " + saturate("int", "(int32(a)*int32(b) + 0x4000) >> 15")},
	}
	i := s.name('i')
	shift := func(name, as, operator string) {
		t.vector(i+"."+name, "d:"+s.of(as)+" a:"+s.of(as)+" b:uint32",
			eachLane(s.lanes(), s.fill("d[<I>] = a[<I>] "+operator+" (b % <N>)")))
	}
	shift("shl", "uint", "<<")
	for _, sign := range signs {
		suffix, as := sign[0], sign[1]
		shift("shr"+suffix, as, ">>")
		binary = append(binary,
			formula{"min" + suffix, as, "d = min(a, b)"}, formula{"max" + suffix, as, "d = max(a, b)"},
			formula{"add_sat" + suffix, as, "d = " + saturate(as, "int32(a) + int32(b)")},
			formula{"sub_sat" + suffix, as, "d = " + saturate(as, "int32(a) - int32(b)")})
		for _, c := range floatComparisons[2:] {
			t.lanewise(s, 'i', formula{c[0] + suffix, as, fmt.Sprintf(mask, c[1])}, "uint", "a", "b")
		}
	}
	for _, f := range binary {
		t.lanewise(s, 'i', f, "", "a", "b")
	}
	for _, f := range []formula{
		{"abs", "int", "d = max(a, -a)"}, {"neg", "int", "d = -a"},
		{"popcnt", "uint", "a -= a >> 1 & 0x55; a = a&0x33 + a>>2&0x33; d = (a + a>>4) & 15"},
	} {
		t.lanewise(s, 'i', f, "", "a")
	}
	t.vector(i+".all_true", "d:uint64 a:"+s.of("uint"), "d = 1\n"+eachLane(s.lanes(), "if a[<I>] == 0 { d = 0 }"))
	t.vector(i+".bitmask", "d:uint64 a:"+s.of("uint"), eachLane(s.lanes(), s.fill("d |= uint64(a[<I>]>>(<N>-1)) << <I>")))
}

// wideningLanes defines the ops between lanes of shape s and lanes twice as wide.
func (t *table) wideningLanes(s shape) {
	wide := 2 * s
	n := wide.lanes()
	for _, sign := range signs {
		suffix, as := sign[0], sign[1]
		widen := func(name, inputs, value string) {
			t.gather(wide.name('i')+"."+name+"_"+s.name('i')+suffix, wide.of(as), expand(inputs, "V", s.of(as)), n,
				"r[<I>] = "+s.fill(expand(value, "T", as+"<W>")))
		}
		for start, half := range []string{"low", "high"} {
			lane := fmt.Sprintf("[<I>+%d]", start*n)
			widen("extend_"+half, "a:V", "T(a"+lane+")")
			widen("extmul_"+half, "a:V b:V", "T(a"+lane+") * T(b"+lane+")")
		}
		widen("extadd_pairwise", "a:V", "T(a[2*<I>]) + T(a[2*<I>+1])")
		widen("dot", "a:V b:V", "T(a[2*<I>])*T(b[2*<I>]) + T(a[2*<I>+1])*T(b[2*<I>+1])")
		t.gather(s.name('i')+".narrow_"+wide.name('i')+suffix, s.of(as), expand("a:V b:V", "V", wide.of("int")), n,
			s.fill(fmt.Sprintf("r[<I>], r[<I>+%d] = %s, %s", n, saturate(as, "a[<I>]"), saturate(as, "b[<I>]"))))
		t.vector(fmt.Sprintf("v128.load%dx%d%s", s, n, suffix), "d:"+wide.of(as)+" a:uint32 end:Offset",
			s.fill(fmt.Sprintf("x := (*[%d]%s<N>)(MEMORY)\n", n, as)+eachLane(n, "d[<I>] = "+as+"<W>(x[<I>])")))
	}
}

func (t *table) floatLanes(s shape) {
	for _, f := range slices.Concat(floatBinary, []formula{
		{"pmin", "float", "d = a; if b < a { d = b }"}, {"pmax", "float", "d = a; if a < b { d = b }"},
	}) {
		t.lanewise(s, 'f', f, "", "a", "b")
	}
	for _, f := range floatUnary {
		t.lanewise(s, 'f', f, "", "a")
	}
	for _, c := range floatComparisons {
		t.lanewise(s, 'f', formula{c[0], "float", "if a " + c[1] + " b { d = 1<<<N> - 1 }"}, "uint", "a", "b")
	}
}

func (t *table) laneConversions() {
	for _, sign := range signs {
		suffix, as := sign[0], sign[1]
		t.lanewise(32, 'i', formula{"trunc_sat_f32x4" + suffix, "float", truncate(as+"32", true)}, as, "a")
		t.lanewise(32, 'f', formula{"convert_i32x4" + suffix, as, "d = float32(a)"}, "float", "a")
		t.gather("i32x4.trunc_sat_f64x2"+suffix+"_zero", "[4]"+as+"32", "a:[2]float64", 2,
			"a := a[<I>]; var d "+as+"32; "+truncate(as+"32", true)+"; r[<I>] = d")
		t.gather("f64x2.convert_low_i32x4"+suffix, "[2]float64", "a:[4]"+as+"32", 2, "r[<I>] = float64(a[<I>])")
	}
	t.gather("f32x4.demote_f64x2_zero", "[4]float32", "a:[2]float64", 2, "r[<I>] = float32(a[<I>])")
	t.gather("f64x2.promote_low_f32x4", "[2]float64", "a:[4]float32", 2, "r[<I>] = float64(a[<I>])")
}
