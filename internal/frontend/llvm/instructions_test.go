package llvm

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRareInstructions(t *testing.T) {
	const support = `
		@bytes = global [12 x i8] c"abcdefghijkl"
		declare i8 @llvm.scmp.i8.i64(i64, i64)
		declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
		define internal i64 @second(i64 %a, i64 %b) { ret i64 %b }
		define i64 @f(i64 %minus) {
		`
	for body, want := range map[string]int64{
		"%c = call i8 @llvm.scmp.i8.i64(i64 %minus, i64 0)\n%r = sext i8 %c to i64": -1,
		"call void @llvm.memmove.p0.p0.i32(ptr getelementptr (i8, ptr @bytes, i32 1), ptr @bytes, i32 11, i1 false)\n" +
			"%r = load i64, ptr getelementptr (i8, ptr @bytes, i32 4)": 0x6b6a696867666564,
		"store [3 x i16] zeroinitializer, ptr @bytes\n%r = load i64, ptr @bytes":                                                0x6867 << 48,
		"%c = icmp ult ptr @bytes, getelementptr (i32, ptr @bytes, i32 1)\n%r = zext i1 %c to i64":                              1,
		"%p = alloca i32\n%c = icmp sle ptr %p, inttoptr (i32 4 to ptr)\n%r = zext i1 %c to i64":                                0,
		"%r = call i64 @second(i64 %minus)":                                                                                     0,
		"%r = call i64 @second(i64 1, i64 2, i64 3)":                                                                            2,
		"%v = bitcast i64 %minus to <4 x i16>\n%w = insertelement <4 x i16> %v, i16 0, i32 3\n%r = bitcast <4 x i16> %w to i64": 1<<48 - 1,
		"%p = getelementptr i8, ptr @bytes, i64 zext (i1 icmp ne (ptr @bytes, ptr null) to i64)\n" +
			"%b = load i8, ptr %p\n%r = zext i8 %b to i64": 'b',
		"%r = add i64 xor (i64 sdiv (i64 -9, i64 2), i64 1), fptosi (double sitofp (i8 -2 to double) to i64)": -5,
	} {
		module, _ := finished(t, texts(support+body+"\nret i64 %r\n}")...)
		assert.Equal(t, want, int64(call(t, library(t, module), "f", math.MaxUint64)), body)
	}
	module, _ := finished(t, texts(support+"%r = call i64 @second(double 1.0, i64 2)\nret i64 %r\n}")...)
	_, err := library(t, module).ExportedFunction("f").Call(t.Context(), 0)
	assert.ErrorContains(t, err, "unreachable")
}

func TestFloatComparisonsAndClasses(t *testing.T) {
	// Each predicate's number has a bit for equal, greater, less and unordered.
	predicates := strings.Fields("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true")
	// These are in the order of llvm.is.fpclass's bits.
	values := []float64{
		math.Float64frombits(0x7ff0000000000001), math.NaN(), math.Inf(-1), -1, -5e-324, math.Copysign(0, -1), 0, 5e-324, 1, math.Inf(1),
	}
	text := "declare i1 @llvm.is.fpclass.f64(double, i32)\n"
	const function = "define i1 @%s(double %%x, double %%y) {\n%%r = %s\nret i1 %%r\n}\n"
	for _, p := range predicates {
		text += fmt.Sprintf(function, p, "fcmp "+p+" double %x, %y")
	}
	for class := range values {
		text += fmt.Sprintf(function, fmt.Sprint("class", class), fmt.Sprintf("call i1 @llvm.is.fpclass.f64(double %%x, i32 %d)", 1<<class))
	}
	module, _ := finished(t, texts(text)...)
	instance := library(t, module)
	for i, x := range values {
		for j, y := range values {
			holds := func(name string) bool { return call(t, instance, name, math.Float64bits(x), math.Float64bits(y)) == 1 }
			assert.Equal(t, i == j, holds(fmt.Sprint("class", j)), "%v in class %d", x, j)
			for n, p := range predicates {
				want := n&1 != 0 && x == y || n&2 != 0 && x > y || n&4 != 0 && x < y || n&8 != 0 && (math.IsNaN(x) || math.IsNaN(y))
				assert.Equal(t, want, holds(p), "%v %s %v", x, p, y)
			}
		}
	}
}

func TestMinimumAndMaximum(t *testing.T) {
	ignoringNaN := func(f func(x, y float64) float64) func(x, y float64) float64 {
		return func(x, y float64) float64 {
			switch {
			case math.IsNaN(x):
				return y
			case math.IsNaN(y):
				return x
			}
			return f(x, y)
		}
	}
	least, greatest := func(x, y float64) float64 { return min(x, y) }, func(x, y float64) float64 { return max(x, y) }
	forms := []string{
		"%r = call double @llvm.NAME.f64(double %x, double %y)",
		"%a = fptrunc double %x to float\n%b = fptrunc double %y to float\n" +
			"%c = call float @llvm.NAME.f32(float %a, float %b)\n%r = fpext float %c to double",
		"%a = insertelement <2 x double> undef, double %x, i32 0\n%b = insertelement <2 x double> %a, double %y, i32 1\n" +
			"%r = call double @llvm.vector.reduce.fNAME.v2f64(<2 x double> %b)",
		"%p = alloca double\nstore double %x, ptr %p\n%old = atomicrmw fNAME ptr %p, double %y seq_cst\n%r = load double, ptr %p",
	}
	values := []float64{math.Float64frombits(0x7ff0000000000001), math.NaN(), math.Inf(-1), -1, math.Copysign(0, -1), 0, 2}
	for name, reference := range map[string]func(x, y float64) float64{
		"minimum": least, "maximum": greatest, "minimumnum": ignoringNaN(least), "maximumnum": ignoringNaN(greatest),
	} {
		for _, form := range forms {
			text := strings.ReplaceAll(`declare double @llvm.NAME.f64(double, double)
				declare float @llvm.NAME.f32(float, float)
				declare double @llvm.vector.reduce.fNAME.v2f64(<2 x double>)
				define double @f(double %x, double %y) {
				`+form+"\nret double %r\n}", "NAME", name)
			module, _ := finished(t, texts(text)...)
			instance := library(t, module)
			for _, x := range values {
				for _, y := range values {
					got := math.Float64frombits(call(t, instance, "f", math.Float64bits(x), math.Float64bits(y)))
					assert.Equal(t, fmt.Sprint(reference(x, y)), fmt.Sprint(got), "%s of %v and %v by %s", name, x, y, form)
				}
			}
		}
	}
}
