package optable

import (
	"fmt"
	"math"
	"strings"
)

// widths runs define for i32 and i64. Its argument fills in a template: N is the width in bits.
func widths(define func(sized func(string) string)) {
	for _, bits := range []string{"32", "64"} {
		define(func(text string) string { return expand(text, "<N>", bits) })
	}
}

// comparisons has half of the conditions in each form: the compiler swaps operands or adjusts the constant.
func (t *table) comparisons() {
	conditions := []struct{ name, as, operator, forms string }{
		{"eq", "uint", "==", "ri"}, {"ne", "uint", "!=", "ri"},
		{"lt_s", "int", "<", "ri"}, {"lt_u", "uint", "<", "ri"},
		{"le_s", "int", "<=", "r"}, {"le_u", "uint", "<=", "r"},
		{"gt_s", "int", ">", "i"}, {"gt_u", "uint", ">", "i"},
	}
	widths(func(sized func(string) string) {
		for _, c := range conditions {
			for _, form := range c.forms {
				name, b := "i<N>."+c.name, "b:"
				if form == 'i' {
					name, b = name+"_imm", "b:#"
				}
				operands := sized(fmt.Sprintf("a:%s<N> %s%[1]s<N>", c.as, b))
				t.add(sized(name), "d:uint64 "+operands, "if a "+c.operator+" b { d = 1 }")
				t.add(sized("br_"+name), operands+" to:Jump", "if a "+c.operator+" b { JUMP(to) }")
			}
		}
	})
}

func (t *table) integers() {
	// The low half of these results depends only on the operands' low halves, so one op serves both widths.
	for _, op := range [][2]string{{"add", "+"}, {"mul", "*"}, {"and", "&"}, {"or", "|"}, {"xor", "^"}} {
		t.withImm(t.add(op[0], "d:uint64 a:uint64 b:uint64", "d = a "+op[1]+" b", "i32."+op[0], "i64."+op[0])).Commutes = true
	}
	t.add("sub", "d:uint64 a:uint64 b:uint64", "d = a - b", "i32.sub", "i64.sub")
	t.add("rsub_imm", "d:uint64 a:uint64 b:#uint64", "d = b - a")
	t.add("extend32_u", "d:uint64 a:uint32", "d = uint64(a)", "i64.extend_i32_u")
	t.add("extend32_s", "d:int64 a:int32", "d = int64(a)", "i64.extend_i32_s", "i64.extend32_s")
	t.add("extend16_s", "d:int64 a:int16", "d = int64(a)", "i32.extend16_s", "i64.extend16_s")
	t.add("extend8_s", "d:int64 a:int8", "d = int64(a)", "i32.extend8_s", "i64.extend8_s")
	const divisor = "if b == 0 { TRAP(DivideByZero) }\n"
	for _, op := range [][3]string{
		{"shl", "uint", "d = a << (b & (<N>-1))"},
		{"shr_u", "uint", "d = a >> (b & (<N>-1))"},
		{"shr_s", "int", "d = a >> (b & (<N>-1))"},
		{"rotl", "uint", "d = bits.RotateLeft<N>(a, int(b))"},
		{"rotr", "uint", "d = bits.RotateLeft<N>(a, -int(b))"},
		{"div_s", "int", divisor + "if b == -1 && a == math.MinInt<N> { TRAP(IntegerOverflow) }\nd = a / b"},
		{"div_u", "uint", divisor + "d = a / b"},
		{"rem_s", "int", divisor + "d = a % b"},
		{"rem_u", "uint", divisor + "d = a % b"},
	} {
		widths(func(sized func(string) string) {
			name := sized("i<N>." + op[0])
			t.withImm(t.add(name, sized(expand("d:T a:T b:T", "T", op[1]+"<N>")), sized(op[2]), name))
		})
	}
	for _, op := range [][2]string{{"clz", "LeadingZeros"}, {"ctz", "TrailingZeros"}, {"popcnt", "OnesCount"}} {
		widths(func(sized func(string) string) {
			name := sized("i<N>." + op[0])
			t.add(name, sized("d:int a:uint<N>"), sized("d = bits."+op[1]+"<N>(a)"), name).Slow = op[0] == "popcnt"
		})
	}
}

// A formula computes d from a and b. Scalar ops and vector lanes share them. <N> is the width in bits.
type formula struct{ name, as, body string }

// round needs no call: below 2^52 a double survives the trip through int64, and above it is whole.
func round(adjust string) string {
	return `x := float64(a)
	r := x + x*0
	if x < 1<<52 && x > -(1<<52) {
		` + adjust + `
		r = math.Float64frombits(math.Float64bits(r) | math.Float64bits(x)&(1<<63))
	} else if x == x { r = x }
	d = float<N>(r)`
}

// The conversions in these formulas stop Go from fusing a multiplication and an addition.
var (
	floatBinary = []formula{
		{"add", "float", "d = float<N>(a + b)"},
		{"sub", "float", "d = float<N>(a - b)"},
		{"mul", "float", "d = float<N>(a * b)"},
		{"div", "float", "d = float<N>(a / b)"},
		{"min", "float", "d = min(a, b)\nif a != a || b != b { d = a + b }"},
		{"max", "float", "d = max(a, b)\nif a != a || b != b { d = a + b }"},
	}
	floatUnary = []formula{
		{"abs", "uint", "d = a &^ (1 << (<N>-1))"},
		{"neg", "uint", "d = a ^ (1 << (<N>-1))"},
		{"sqrt", "float", "d = float<N>(math.Sqrt(float64(a)))"},
		{"trunc", "float", round("r = float64(int64(x))")},
		{"floor", "float", round("if r = float64(int64(x)); r > x { r-- }")},
		{"ceil", "float", round("if r = float64(int64(x)); r < x { r++ }")},
		{"nearest", "float", round("if x < 0 { r = float64(x - 1<<52) + 1<<52 } else { r = float64(x + 1<<52) - 1<<52 }")},
	}
	floatComparisons = [][2]string{{"eq", "=="}, {"ne", "!="}, {"lt", "<"}, {"gt", ">"}, {"le", "<="}, {"ge", ">="}}
)

func (t *table) floats() {
	widths(func(sized func(string) string) {
		define := func(f formula, operands string) *Op {
			name := sized("f<N>." + f.name)
			return t.add(name, sized(expand(operands, "T", f.as+"<N>")), sized(f.body), name)
		}
		for _, f := range floatBinary {
			define(f, "d:T a:T b:T").Commutes = f.name == "add" || f.name == "mul"
		}
		for _, f := range floatUnary {
			define(f, "d:T a:T")
		}
		define(formula{"copysign", "uint", "d = a&^(1<<(<N>-1)) | b&(1<<(<N>-1))"}, "d:T a:T b:T")
		for _, c := range floatComparisons {
			define(formula{c[0], "float", "if a " + c[1] + " b { d = 1 }"}, "d:uint64 a:T b:T")
		}
	})
}

// truncate converts the float a to the integer type to, and traps or saturates outside its range.
func truncate(to string, saturate bool) string {
	bits := 64
	if strings.HasSuffix(to, "32") {
		bits = 32
	}
	low, high, lowest := "x > -1", math.Ldexp(1, bits), "0"
	if to[0] == 'i' {
		high, lowest = high/2, fmt.Sprint("math.MinInt", bits)
		if low = "x >= " + lowest; bits == 32 {
			low = "x > " + lowest + " - 1"
		}
	}
	otherwise := "if x != x { TRAP(InvalidConversion) } else { TRAP(IntegerOverflow) }"
	if saturate {
		otherwise = fmt.Sprintf("if x < 0 { d = %s } else if x > 0 { d = math.Max%s }", lowest, strings.ToUpper(to[:1])+to[1:])
	}
	return fmt.Sprintf("if x := float64(a); %s && x < %.0f { d = %s(x) } else %s", low, high, to, otherwise)
}

func (t *table) conversions() {
	convert := func(name, to, from, body string) { t.add(name, "d:"+to+" a:"+from, body, name) }
	for _, integer := range []string{"int32", "uint32", "int64", "uint64"} {
		i, sign := "i"+integer[len(integer)-2:], map[byte]string{'i': "_s", 'u': "_u"}[integer[0]]
		widths(func(sized func(string) string) {
			f, float := sized("f<N>"), sized("float<N>")
			convert(i+".trunc_"+f+sign, integer, float, truncate(integer, false))
			convert(i+".trunc_sat_"+f+sign, integer, float, truncate(integer, true))
			convert(f+".convert_"+i+sign, float, integer, "d = "+float+"(a)")
		})
	}
	convert("f32.demote_f64", "float32", "float64", "d = float32(a)")
	convert("f64.promote_f32", "float64", "float32", "d = float64(a)")
}
