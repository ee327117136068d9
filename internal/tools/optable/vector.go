package optable

import (
	"cmp"
	"fmt"
	"regexp"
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
	return expand(text, "<N>", fmt.Sprint(s), "<L>", fmt.Sprint(s.lanes()))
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

// choice finds what needs more machine registers than arithmetic does.
var choice = regexp.MustCompile(`if |min\(|max\(`)

// eachLane repeats a statement about lane <I> for count lanes from first on. Unrolling more than two
// that make a choice would need so many machine registers that the whole loop's variables would lose theirs.
func eachLane(first, count int, statement string) string {
	if count > 2 && choice.MatchString(statement) {
		return fmt.Sprintf("for i := %d; i < %d; i++ { %s }", first, first+count, expand(statement, "<I>", "i"))
	}
	var text []string
	for i := range count {
		text = append(text, "{ "+expand(statement, "<I>", fmt.Sprint(first+i))+" }")
	}
	return strings.Join(text, "\n")
}

// packed returns a body whose result has lanes of shape s and type as, the first count of which a
// statement computes by assigning d. The lanes meet in two words before either is stored: the result
// may overlap an operand, and reading a word that was stored in parts would stall.
func packed(s shape, as string, count int, statement string) string {
	bits, join := "uint64(uint<N>(d))", "<W> |= %s << (<I> * <N> %% 64)"
	if as == "float" {
		bits = "uint64(math.Float<N>bits(d))"
	}
	if s < 32 && choice.MatchString(statement) {
		join = "<W> = <W>>><N> | %s<<(64-<N>)" // in a loop, a shift by a constant is cheaper
	}
	body, half := "var lo, hi uint64\n", s.lanes()/2
	for i, word := range []string{"lo", "hi"} {
		lane := fmt.Sprintf("var d %s<N>; %s; "+join, as, statement, bits)
		body += eachLane(i*half, min(half, count-i*half), s.fill(expand(lane, "<W>", word))) + "\n"
	}
	return body + "d[0], d[1] = lo, hi"
}

// gather defines an op with a packed body.
func (t *table) gather(name string, s shape, as, inputs string, count int, statement string) {
	t.vector(name, "d:[2]uint64 "+inputs, packed(s, as, count, statement))
}

// lanewise applies a formula to lanes that correspond. Its result has the type result, or that of its operands.
func (t *table) lanewise(s shape, kind byte, f formula, result string, inputs ...string) {
	operands, load := "", ""
	for _, input := range inputs {
		operands += " " + input + ":" + s.of(f.as)
		load += fmt.Sprintf("%s := %[1]s[<I>]; ", input)
	}
	t.gather(s.name(kind)+"."+f.name, s, cmp.Or(result, f.as), operands, s.lanes(), load+f.body)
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

// pair assigns both words of d at once.
func pair(value string) string {
	return "d[0], d[1] = " + expand(value, "<I>", "0") + ", " + expand(value, "<I>", "1")
}

func (t *table) wholeVectors() {
	const d, a, b = "d:[2]uint64 ", "a:[2]uint64 ", "b:[2]uint64 "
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
		lanes := (*[16]uint8)(unsafe.Add(NEXT, -16))
		_, _ = lo, hi // their bytes are read from the code
		{ `+packed(8, "uint", 16, "d = bytes[lanes[<I>]&31]")+` }`)
	t.add("i32x4.shuffle", d+a+b+"lanes:Count", `both := [4]uint64{a[0], a[1], b[0], b[1]}
		all := (*[8]uint32)(unsafe.Pointer(&both))
		`+pair("uint64(all[lanes>>(16*<I>)&7]) | uint64(all[lanes>>(16*<I>+8)&7])<<32"))
	t.gather("i8x16.swizzle", 8, "uint", "a:[16]uint8 b:[16]uint8", 16, "if j := b[<I>]; j < 16 { d = a[j] }")
}

func (t *table) laneAccess(s shape) {
	define := func(name, operands, body string) *Op {
		return t.vector(s.fill(name), s.fill(expand(operands, "V", s.of("uint"))), s.fill(body))
	}
	const keep = `d[0], d[1] = %s[0], %[1]s[1]
		word, shift := &d[lane%%<L>/(<L>/2)], lane*<N>%%64
		*word ^= uint64(uint<N>(*word>>shift)^%s) << shift`
	const splat = "w := uint64(%s) * (math.MaxUint64 / math.MaxUint<N>)\nd[0], d[1] = w, w"
	same := func(op *Op, suffix string) {
		if s >= 32 {
			op.From = append(op.From, s.name('f')+suffix)
		}
	}
	i := s.name('i')
	same(define(i+".splat", "d:[2]uint64 a:uint<N>", fmt.Sprintf(splat, "a")), ".splat")
	same(define(i+".replace_lane", "d:[2]uint64 a:[2]uint64 b:uint<N> lane:Count", fmt.Sprintf(keep, "a", "b")), ".replace_lane")
	same(define(i+".extract_lane", "d:uint64 a:V lane:Count", "d = uint64(a[lane%<L>])"), ".extract_lane")
	for _, sign := range signs {
		define(i+".extract_lane"+sign[0], "d:uint64 a:"+s.of(sign[1])+" lane:Count", "d = uint64(a[lane%<L>])")
	}
	const x = "x := *(*uint<N>)(MEMORY)\n"
	define("v128.load<N>_splat", "d:[2]uint64 a:uint32 end:Offset", x+fmt.Sprintf(splat, "x"))
	define("v128.load<N>_zero", "d:[2]uint64 a:uint32 end:Offset", x+"d[0], d[1] = uint64(x), 0")
	define("v128.load<N>_lane", "d:[2]uint64 a:uint32 b:[2]uint64 end:Offset lane:Count", x+fmt.Sprintf(keep, "b", "x"))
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
		{"mul", "uint", "d = a * b"},
		{"eq", "uint", fmt.Sprintf(mask, "==")}, {"ne", "uint", fmt.Sprintf(mask, "!=")},
		{"avgr_u", "uint", "d = uint<N>((uint32(a) + uint32(b) + 1) / 2)"},
		{"q15mulr_sat_s", "int", "d = " + saturate("int", "(int32(a)*int32(b) + 0x4000) >> 15")},
	}
	i := s.name('i')
	// These work on whole words, with masks that keep the lanes apart.
	wordwise := func(name, b, before, value string) {
		const masks = "const low = math.MaxUint64 / math.MaxUint<N>\nconst high = low << (<N> - 1)\n"
		t.vector(i+"."+name, "d:[2]uint64 a:[2]uint64 b:"+b, s.fill(masks+before+pair(value)))
	}
	wordwise("add", "[2]uint64", "", "(a[<I>]&^high + b[<I>]&^high) ^ (a[<I>]^b[<I>])&high")
	wordwise("sub", "[2]uint64", "", "(a[<I>] | high - b[<I>]&^high) ^ (a[<I>]^^b[<I>])&high")
	wordwise("shl", "uint32", "mask := low * uint64(uint<N>(math.MaxUint<N>)<<(b%<N>))\n", "a[<I>] << (b % <N>) & mask")
	wordwise("shr_u", "uint32", "mask := low * (uint64(math.MaxUint<N>)>>(b%<N>))\n", "a[<I>] >> (b % <N>) & mask")
	if s < 32 {
		wordwise("shr_s", "uint32", "mask := low * (uint64(math.MaxUint<N>)>>(b%<N>))\n", "a[<I>]>>(b%<N>)&mask | (a[<I>]&high-a[<I>]&high>>(b%<N>))<<1")
	} else {
		t.gather(i+".shr_s", s, "int", "a:"+s.of("int")+" b:uint32", s.lanes(), "d = a[<I>] >> (b % <N>)")
	}
	for _, sign := range signs {
		suffix, as := sign[0], sign[1]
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
	t.vector(i+".all_true", "d:uint64 a:"+s.of("uint"), "d = 1\n"+eachLane(0, s.lanes(), "if a[<I>] == 0 { d = 0 }"))
	t.vector(i+".bitmask", "d:uint64 a:"+s.of("uint"), eachLane(0, s.lanes(), s.fill("d |= uint64(a[<I>]>>(<N>-1)) << <I>")))
}

// wideningLanes defines the ops between lanes of shape s and lanes twice as wide.
func (t *table) wideningLanes(s shape) {
	wide := 2 * s
	n := wide.lanes()
	for _, sign := range signs {
		suffix, as := sign[0], sign[1]
		widen := func(name, inputs, value string) {
			t.gather(wide.name('i')+"."+name+"_"+s.name('i')+suffix, wide, as, expand(inputs, "V", s.of(as)), n, "d = "+expand(value, "T", as+"<N>"))
		}
		for start, half := range []string{"low", "high"} {
			lane := fmt.Sprintf("[<I>+%d]", start*n)
			widen("extend_"+half, "a:V", "T(a"+lane+")")
			widen("extmul_"+half, "a:V b:V", "T(a"+lane+") * T(b"+lane+")")
		}
		widen("extadd_pairwise", "a:V", "T(a[2*<I>]) + T(a[2*<I>+1])")
		widen("dot", "a:V b:V", "T(a[2*<I>])*T(b[2*<I>]) + T(a[2*<I>+1])*T(b[2*<I>+1])")
		t.vector(s.name('i')+".narrow_"+wide.name('i')+suffix, "d:[2]uint64 a:[2]uint64 b:[2]uint64", narrow(s, as))
		t.vector(fmt.Sprintf("v128.load%dx%d%s", s, n, suffix), "d:[2]uint64 a:uint32 end:Offset",
			fmt.Sprintf("source := (*[%d]%s%d)(MEMORY)\n", n, as, s)+packed(wide, as, n, "d = "+as+"<N>(source[<I>])"))
	}
}

// narrow returns the body that saturates wide lanes to shape s, a word at a time. A signed result is
// an unsigned one with a bias.
func narrow(s shape, as string) string {
	const constants = `const low, sign = math.MaxUint64 / (1<<(2*<N>) - 1), 2*<N> - 1
		const lanes, bias = low * math.MaxUint<N>, low * BIAS
		var lo, hi uint64`
	const half = `
		for i := range 2 {
			x := FROM[i]
			sum := x&^(low<<sign) + bias
			negative := x &^ sum >> sign & low
			sum ^= x & (low << sign)
			over := (sum>><N>&lanes + lanes) >> <N> & low
			x = (sum|over*math.MaxUint<N>)&^(negative*math.MaxUint<N>)&lanes ^ bias
			if <N> == 8 { x = (x | x>>8) & 0x0000ffff0000ffff }
			TO = TO>>32 | (x|x>>16)<<32
		}`
	bias := map[string]string{"int": "(1 << (<N> - 1))", "uint": "0"}[as]
	return s.fill(expand(constants, "BIAS", bias) + expand(half, "FROM", "a", "TO", "lo") + expand(half, "FROM", "b", "TO", "hi") + "\nd[0], d[1] = lo, hi")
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
		t.gather("i32x4.trunc_sat_f64x2"+suffix+"_zero", 32, as, "a:[2]float64", 2, "a := a[<I>]; "+truncate(as+"32", true))
		t.gather("f64x2.convert_low_i32x4"+suffix, 64, "float", "a:[4]"+as+"32", 2, "d = float64(a[<I>])")
	}
	t.gather("f32x4.demote_f64x2_zero", 32, "float", "a:[2]float64", 2, "d = float32(a[<I>])")
	t.gather("f64x2.promote_low_f32x4", 64, "float", "a:[4]float32", 2, "d = float64(a[<I>])")
}
