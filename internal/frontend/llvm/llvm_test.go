package llvm

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/frontend/llvm/parse"
	"github.com/emterp/emterp/internal/wasm"
)

func archived(t testing.TB, name string) []txtar.File {
	archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
	require.NoError(t, err)
	return archive.Files
}

func standalone(t testing.TB) string {
	text, err := os.ReadFile("testdata/standalone.ll")
	require.NoError(t, err)
	return string(text)
}

func TestErrorsNameTheirLine(t *testing.T) {
	for _, file := range archived(t, "errors") {
		t.Run(file.Name, func(t *testing.T) {
			before, after, _ := strings.Cut(string(file.Data), "; error: ")
			want, rest, _ := strings.Cut(after, "\n")
			_, err := Compile(texts(before+"\n"+rest), false)
			require.ErrorContains(t, err, want)
			assert.ErrorContains(t, err, fmt.Sprintf("a.ll:%d: ", strings.Count(before, "\n")+1))
		})
	}
}

func TestRefusals(t *testing.T) {
	const f = "define void @f() {\n ret void\n}\n"
	for want, files := range map[string][]string{
		"llvm-dis":                 {"BC\xc0\xde\x35\x14"},
		"data layout":              {`target datalayout = "e-m:e-i64:64"`},
		"layout of this IR is not": {`target datalayout = "e-m:e-p:32:32-f64:32:64-n8:16:32"`},
		"is not wasm32's":          {`target datalayout = "E-p:32:32-i64:64"`},
		"b.ll:1: in @f: f is also defined in a.ll":  {f, f},
		"f is both a function and a variable":       {f, "@f = external global i32"},
		"main has the signature () -> (f64)":        {"define double @main() {\n ret double 0.0\n}"},
		`two exports are named "memory"`:            {strings.Replace(f, "@f", "@memory", 1)},
		"a type or a constant is nested":            {"@x = external global i8" + strings.Repeat("*", 1_000_000)},
		"nested more than 500 deep":                 {"@x = external global " + strings.Repeat("{", 1_000_000)},
		"declared with another signature than C's":  {"declare void @memset()\ndefine void @f() {\n call void @memset()\n ret void\n}"},
		"the program's variables do not fit in 4 G": {"@a = global [4294967000 x i8] zeroinitializer\ndefine ptr @f() {\n ret ptr @a\n}"},
	} {
		_, err := Compile(texts(files...), false)
		assert.ErrorContains(t, err, want)
	}
	_, err := Compile([]Source{{Name: "big.ll", Text: make([]byte, parse.MaxSize+1)}}, false)
	assert.ErrorContains(t, err, "limited to 256 MiB")
}

func TestOnlyWhatIsUsedIsUndefined(t *testing.T) {
	out, err := Compile(texts(`
		@counter = external global i32
		declare i32 @unused()
		declare void @puts(ptr)
		define hidden i32 @dead() {
			%x = call i32 @unused()
			ret i32 %x
		}
		define double @f(double %x) {
			call void @puts(ptr @counter)
			%y = frem double %x, 2.0
			ret double %y
		}`), false)
	require.NoError(t, err)
	assert.True(t, out.Relocatable)
	assert.Equal(t, []string{"counter", "fmod", "puts"}, out.Undefined)
}

func TestSavedTextGivesTheSameModule(t *testing.T) {
	text := standalone(t)
	want, _ := finished(t, texts(text)...)
	for _, variant := range []string{
		"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r"), "\xfe\xff\x00" + strings.Join(strings.Split(text, ""), "\x00"),
		strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", " \t\n\n "), strings.TrimSpace(text),
	} {
		got, _ := finished(t, texts(variant)...)
		assert.Equal(t, want, got)
	}
}

func TestResults(t *testing.T) {
	for _, file := range archived(t, "results") {
		for shape, gap := range map[string]string{"one line": " ", "a line a word": "\n"} {
			t.Run(file.Name+"/"+shape, func(t *testing.T) {
				module, _ := finished(t, texts(strings.Join(strings.Fields(string(file.Data)), gap))...)
				assert.EqualValues(t, 42, call(t, library(t, module), "f"))
			})
		}
	}
}

func TestOutputDoesNotDependOnCores(t *testing.T) {
	text := standalone(t) + graphSupport
	for i := range 60 {
		text += shapedGraph("scramble", 2+i).text(fmt.Sprint("f", i))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, relocatable := range []bool{false, true} {
		var outputs []string
		for _, cores := range []int{1, 2, 8} {
			runtime.GOMAXPROCS(cores)
			out, err := Compile(texts(text), relocatable)
			require.NoError(t, err)
			outputs = append(outputs, string(out.Wasm))
		}
		assert.Len(t, slices.Compact(outputs), 1)
	}
}

func TestLibraryOfSeveralFiles(t *testing.T) {
	module, m := finished(t, texts(`
		@n = external global i32
		@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @own, ptr null}]
		define internal void @own() {
			store i32 40, ptr @n
			ret void
		}
		define weak i32 @step() { ret i32 1 }
		define i32 @get() {
			%n = load i32, ptr @n
			%s = call i32 @step()
			%r = add i32 %n, %s
			ret i32 %r
		}`, `
		@n = global i32 0
		define internal i32 @own() "wasm-export-name"="renamed" { ret i32 7 }
		define hidden i32 @step() { ret i32 2 }`)...)
	var exports []string
	for _, e := range m.Exports {
		exports = append(exports, e.Name)
	}
	assert.ElementsMatch(t, []string{"memory", "_initialize", "get", "renamed"}, exports)
	assert.Equal(t, wasm.Global{Type: wasm.I32, Mutable: true, Init: wasm.Const{Op: wasm.OpI32Const, Lo: 8 << 20}, Name: "__stack_pointer"}, m.Globals[0])
	instance := library(t, module)
	assert.EqualValues(t, 42, call(t, instance, "get"))
	assert.EqualValues(t, 7, call(t, instance, "renamed"))
}

func TestEliminatorFoldsAndCoalesces(t *testing.T) {
	_, m := finished(t, texts(`
		define i32 @sum(ptr %p, i32 %n) {
		entry:
			br label %loop
		loop:
			%i = phi i32 [0, %entry], [%next, %loop]
			%total = phi i32 [0, %entry], [%more, %loop]
			%next = add i32 %i, 1
			%at = getelementptr inbounds {i16, i16}, ptr %p, i32 %i, i32 1
			%short = load i16, ptr %at
			%item = sext i16 %short to i32
			%more = add i32 %total, %item
			%done = icmp eq i32 %next, %n
			br i1 %done, label %exit, label %loop
		exit:
			ret i32 %more
		}`)...)
	fn, _ := m.Export("sum", wasm.ExternFunc)
	var ops []string
	for w := m.Walk(fn); w.Next(); {
		ops = append(ops, w.Op.String())
	}
	assert.Equal(t, strings.Fields(`i32.const i32.const local.set local.set
		loop
			local.get local.get local.get i32.const i32.shl i32.add i32.load16_s i32.add local.set
			local.get i32.const i32.add local.tee local.get i32.ne br_if
		end
		local.get end`), ops)
	assert.Len(t, m.Funcs[fn].Locals, 2)
}

func TestModuleBuiltWithLlir(t *testing.T) {
	m := ir.NewModule()
	quad := m.NewGlobalDef("", &constant.Float{Typ: types.FP128, X: big.NewFloat(-1.5)})
	nan := m.NewGlobalDef("", constant.NewFloat(types.Double, math.NaN()))
	first := m.NewFunc("first", types.I64, ir.NewParam("", types.I32))
	first.Sig.Variadic = true
	b := first.NewBlock("")
	list := b.NewAlloca(types.I8Ptr)
	b.NewCall(m.NewFunc("llvm.va_start", types.Void, ir.NewParam("", list.Type())), list)
	b.NewRet(b.NewVAArg(list, types.I64))
	b = m.NewFunc("f", types.I64).NewBlock("")
	high := b.NewLoad(types.I64, b.NewGetElementPtr(types.I64, b.NewBitCast(quad, types.I64Ptr), constant.NewInt(types.I32, 1)))
	b.NewRet(b.NewCall(first, constant.NewInt(types.I32, 0), high))
	b = m.NewFunc("nan", types.Double).NewBlock("")
	b.NewRet(b.NewLoad(types.Double, nan))

	module, _ := finished(t, Source{Name: "built", Module: m})
	instance := library(t, module)
	assert.Equal(t, uint64(0xbfff8000)<<32, call(t, instance, "f"))
	assert.True(t, math.IsNaN(math.Float64frombits(call(t, instance, "nan"))))

	b.NewLandingPad(types.I32)
	_, err := Compile([]Source{{Name: "built", Module: m}}, false)
	assert.EqualError(t, err, "built: in @nan, block 1, instruction 2: landingpad is not supported")

	b.Insts = []ir.Instruction{ir.NewCall(ir.NewInlineAsm(types.NewPointer(types.NewFunc(types.Void)), "nop", ""))}
	_, err = Compile([]Source{{Name: "built", Module: m}}, false)
	assert.ErrorContains(t, err, "instruction 1: inline assembly")
}

// FuzzCompile checks that whatever is accepted gives a valid module.
func FuzzCompile(f *testing.F) {
	f.Add(standalone(f))
	f.Add(graphSupport + shapedGraph("ladder", 3).text("f"))
	for _, c := range integerCases(72) {
		f.Add(integerModule(72, []integerCase{c}))
	}
	for _, file := range slices.Concat(archived(f, "errors"), archived(f, "results")) {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if out, err := Compile(texts(text), false); err == nil {
			_, err = wasm.Parse(out.Wasm)
			require.NoError(t, err)
		}
	})
}
