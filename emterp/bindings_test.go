package emterp_test

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

const cHeaders = `#include <emscripten.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>
#define API EMSCRIPTEN_KEEPALIVE
#define NOINLINE __attribute__((noinline))
`

// moduleOf builds the text of a source file with this extension into a plain module.
func moduleOf(t testing.TB, extension, text string, flags ...string) []byte {
	t.Helper()
	if extension == ".wat" {
		return testkit.Wat(t, text)
	}
	testkit.Tool(t, "clang")
	options := &emterp.CompileOptions{CFlags: flags, Log: os.Stderr}
	p, err := emterp.CompileFiles(t.Context(), options, testkit.File(t, "guest"+extension, cHeaders+text))
	require.NoError(t, err)
	require.NoError(t, p.Close())
	return p.Source()
}

func programOf(t testing.TB, module []byte, options *emterp.CompileOptions) *emterp.Program {
	t.Helper()
	p, err := emterp.Compile(module, options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

// kept returns a function that checks a new instance, and closes it after the test.
func kept(t testing.TB) func(*emterp.Instance, error) *emterp.Instance {
	return func(in *emterp.Instance, err error) *emterp.Instance {
		t.Helper()
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, in.Close()) })
		return in
	}
}

func listOf(t testing.TB, text string) *emterp.CompileOptions {
	list, err := whitelist.Parse([]byte(text))
	require.NoError(t, err)
	return &emterp.CompileOptions{Whitelist: list}
}

// threeWays runs a test under the default list, with every function interpreted, and with only main listed.
func threeWays(t *testing.T, module []byte, test func(*testing.T, *emterp.Program)) {
	t.Run("default", func(t *testing.T) { test(t, programOf(t, module, nil)) })
	t.Run("interpreted", func(t *testing.T) { test(t, programOf(t, module, &emterp.CompileOptions{InterpretAll: true})) })
	t.Run("main", func(t *testing.T) { test(t, programOf(t, module, listOf(t, "main"))) })
}

func mustCall(t testing.TB, in *emterp.Instance, name string, args ...any) []any {
	t.Helper()
	results, err := in.Call(t.Context(), name, args...)
	require.NoError(t, err)
	return results
}

func mustExport[F any](t testing.TB, in *emterp.Instance, name string) F {
	t.Helper()
	f, err := emterp.Export[F](in, name)
	require.NoError(t, err)
	return f
}

// relay is a module whose export f passes its arguments to env.f, and its results back.
func relay(t testing.TB, params, results string) []byte {
	body := ""
	for i := range strings.Fields(params) {
		body += " local.get " + string(rune('0'+i))
	}
	signature := "(param " + params + ") (result " + results + ")"
	return testkit.Wat(t, `(module (import "env" "f" (func $f `+signature+`)) (memory 1)
		(func $relay (export "f") `+signature+body+` call $f))`)
}

func withFunc(fn any) emterp.Config {
	imports := &emterp.Imports{}
	imports.Func("env", "f", fn)
	return emterp.Config{Imports: imports}
}

// crosses checks that a value comes back whole through an export and an import of its type.
func crosses[T any](t *testing.T, wasmType string, values ...T) {
	threeWays(t, relay(t, wasmType, wasmType), func(t *testing.T, p *emterp.Program) {
		var seen T
		in := kept(t)(p.Instantiate(withFunc(func(v T) T { seen = v; return v })))
		f := mustExport[func(context.Context, T) (T, error)](t, in, "f")
		for _, want := range values {
			got, err := f(t.Context(), want)
			require.NoError(t, err)
			assert.Equal(t, []T{want, want}, []T{seen, got})
		}
	})
}

func TestEveryTypeCrosses(t *testing.T) {
	type celsius float32
	crosses(t, "i32", int8(math.MinInt8), math.MaxInt8)
	crosses(t, "i32", uint16(math.MaxUint16))
	crosses(t, "i32", int32(math.MinInt32), -1)
	crosses(t, "i32", uint32(math.MaxUint32))
	crosses(t, "i32", math.MinInt32, 7)
	crosses(t, "i32", uintptr(math.MaxUint32))
	crosses(t, "i32", true, false)
	crosses(t, "i64", int64(math.MinInt64))
	crosses(t, "i64", uint64(math.MaxUint64))
	crosses(t, "f32", float32(math.SmallestNonzeroFloat32))
	crosses(t, "f32", celsius(-40.5))
	crosses(t, "f64", math.Pi, math.Inf(-1))
	crosses(t, "v128", emterp.V128{Lo: 1 << 63, Hi: 3})
	crosses(t, "funcref", emterp.FuncRef(0), 2)
	crosses(t, "externref", emterp.Handle(0), 5)
	crosses(t, "externref", nil, new(7))
	crosses[io.Reader](t, "i32", nil, strings.NewReader("text"))
}

func TestCallChecksItsArguments(t *testing.T) {
	p := programOf(t, relay(t, "i32 i64 f32 funcref", "f32 i64 i32"), nil)
	in := kept(t)(p.Instantiate(withFunc(func(a int32, b int64, c float32, _ emterp.FuncRef) (float32, int64, int32) { return c, b, a })))
	assert.Equal(t, []any{float32(1.5), int64(1 << 40), int32(-3)}, mustCall(t, in, "f", -3, 1<<40, 1.5, nil))
	assert.Equal(t, []any{float32(2), int64(0), int32(-1)}, mustCall(t, in, "f", math.MaxUint32, 0, 2, nil))
	for want, args := range map[string][]any{
		"relay is (i32, i64, f32, funcref) -> (f32, i64, i32), and is called as (i32) ->": {1},
		"is called as (i32, i32, f32, funcref)":                                           {1, int32(2), 3, nil},
		"4294967296 does not fit":                                                         {1 << 32, 2, 3, nil},
		"nil is not a value of type i64":                                                  {1, nil, 3, nil},
		"FuncRef 99 is not one":                                                           {1, 2, 3, emterp.FuncRef(99)},
		"[]int cannot cross":                                                              {[]int{1}, 2, 3, nil},
		"needs the export malloc":                                                         {"text", 2, 3, nil},
	} {
		_, err := in.Call(t.Context(), "f", args...)
		assert.ErrorContains(t, err, want)
	}
	_, err := in.Call(t.Context(), "missing")
	assert.ErrorContains(t, err, `exports no function "missing"`)
	_, err = emterp.Export[func(context.Context, float64) error](in, "f")
	assert.ErrorContains(t, err, "relay is (i32, i64, f32, funcref) -> (f32, i64, i32), and is called as func(context.Context, float64) error")
	_, err = emterp.Export[func(int32)](in, "f")
	assert.ErrorContains(t, err, "must take a context.Context first")
}

func TestLinkErrorsNameEveryProblem(t *testing.T) {
	p := programOf(t, testkit.Wat(t, `(module (import "env" "f" (func (param i32) (result i64))) (import "env" "absent" (func))
		(import "env" "g" (global i32)) (import "env" "h" (global f32)))`), nil)
	var imports emterp.Imports
	imports.Func("env", "f", func(string, []byte) float64 { return 0 })
	imports.Func("env", "number", 7)
	imports.Func("env", "nil", (func())(nil))
	imports.Async("env", "late", func(int32, context.Context) {})
	imports.Deferred("env", "variadic", func(...int32) {}, nil)
	imports.Func("emterp", "setjmp", func(int32) int32 { return 0 })
	imports.Global("env", "g", 1.5)
	_, err := p.Instantiate(emterp.Config{Imports: &imports})
	for _, want := range []string{
		"env.f is imported as (i32) -> (i64), and provided as (i32, i32, i32) -> (f64) by func(string, []uint8) float64",
		"env.absent () -> ()", "env.h, a global of type f32", "env.g is a global of type i32, and provided as float64(1.5)",
		"env.number cannot be registered: int is not a function", "env.nil cannot be registered", "can only be the first parameter",
		"env.variadic cannot", "emterp.setjmp cannot",
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestImportedGlobals(t *testing.T) {
	module := testkit.Wat(t, `(module (import "env" "base" (global $base i32)) (import "env" "count" (global $count (mut i64)))
		(import "env" "lanes" (global $lanes v128)) (memory 1) (data (global.get $base) "here\00")
		(func (export "next") (result i64 v128)
			(global.set $count (i64.add (global.get $count) (i64.const 1))) (global.get $count) (global.get $lanes)))`)
	var imports emterp.Imports
	lanes := emterp.V128{Lo: 1, Hi: 2}
	imports.Global("env", "base", 100)
	imports.Global("env", "count", 1<<40)
	imports.Global("env", "lanes", lanes)
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		in := kept(t)(p.Instantiate(emterp.Config{Imports: &imports}))
		assert.Equal(t, "here", string(in.Memory()[100:104]))
		assert.Equal(t, []any{int64(1<<40 + 1), lanes}, mustCall(t, in, "next"))
		assert.Equal(t, []any{int64(1<<40 + 2), lanes}, mustCall(t, kept(t)(in.Fork(emterp.Config{Imports: &imports})), "next"))
	})
}

func TestImportErrorsAndPanicsAreTyped(t *testing.T) {
	threeWays(t, relay(t, "i32", "i32"), func(t *testing.T, p *emterp.Program) {
		fail := func(how int32) (int32, error) {
			switch how {
			case 1:
				return 0, io.ErrUnexpectedEOF
			case 2:
				panic("gave up")
			case 3:
				return 0, &emterp.ExitError{Code: 3}
			}
			return 42, nil
		}
		var generated, reflected, async emterp.Imports
		generated.Func("env", "f", fail)
		reflected.Func("env", "f", func(how int8) (int32, error) { return fail(int32(how)) })
		async.Async("env", "f", fail)
		for _, imports := range []*emterp.Imports{&generated, &reflected, &async} {
			in := kept(t)(p.Instantiate(emterp.Config{Imports: imports}))
			_, err := in.Call(t.Context(), "f", 1)
			trap, _ := errors.AsType[*emterp.TrapError](err)
			require.NotNil(t, trap, err)
			assert.Equal(t, &emterp.ImportError{Module: "env", Name: "f", Err: io.ErrUnexpectedEOF}, trap.Err)
			assert.ErrorContains(t, err, "in relay")

			_, err = in.Call(t.Context(), "f", 2)
			panicked, _ := errors.AsType[*emterp.PanicError](err)
			require.NotNil(t, panicked, err)
			assert.Equal(t, "gave up", panicked.Value)
			assert.Contains(t, string(panicked.Stack), "bindings_test.go")

			_, err = in.Call(t.Context(), "f", 3)
			assert.Equal(t, &emterp.ExitError{Code: 3}, err)
			assert.Equal(t, []any{int32(42)}, mustCall(t, in, "f", 0))
		}
	})
}

const textLibrary = `
EMTERP_IMPORT(upper) char *upper(const char *text);
EMTERP_IMPORT(twice) char *twice(const void *data, size_t size, size_t *length);
EMTERP_IMPORT(fill) void fill(void *data, size_t size);
API const char *shout(const char *text) {
  static char line[64];
  char *loud = upper(text);
  snprintf(line, sizeof line, "%s!", loud);
  free(loud);
  return line;
}
API char *doubled(const void *data, size_t size, size_t *length) { return twice(data, size, length); }
API void filled(char *data, size_t size) { fill(data, size); }
API size_t length(const char *text) { return strlen(text); }
static int square(int x) { return x * x; }
API void *squarer(void) { return (void *)square; }`

func textImports(register func(*emterp.Imports, string, string, any)) *emterp.Imports {
	imports := &emterp.Imports{}
	register(imports, "env", "upper", strings.ToUpper)
	register(imports, "env", "twice", func(data []byte) []byte { return append(data, data...) })
	imports.Func("env", "fill", func(data []byte) { copy(data, "filled") })
	return imports
}

func TestStringsAndBytes(t *testing.T) {
	threeWays(t, moduleOf(t, ".c", textLibrary), func(t *testing.T, p *emterp.Program) {
		for _, imports := range []*emterp.Imports{textImports((*emterp.Imports).Func), textImports((*emterp.Imports).Async)} {
			in := kept(t)(p.Instantiate(emterp.Config{Imports: imports}))
			text, err := mustExport[func(context.Context, string) (string, error)](t, in, "shout")(t.Context(), "héllo")
			require.NoError(t, err)
			assert.Equal(t, "HÉLLO!", text)

			doubled := mustExport[func(context.Context, []byte) ([]byte, error)](t, in, "doubled")
			for given, want := range map[string]string{"a\x00b": "a\x00ba\x00b", "": ""} {
				data, err := doubled(t.Context(), []byte(given))
				require.NoError(t, err)
				assert.Equal(t, want, string(data))
			}
			buffer := make([]byte, 4)
			mustCall(t, in, "filled", buffer)
			assert.Equal(t, "fill", string(buffer))
		}
	})
}

func TestGuestMemoryIsCheckedAndGivenBack(t *testing.T) {
	p := programOf(t, moduleOf(t, ".c", textLibrary), nil)
	in, ctx := kept(t)(p.Instantiate(emterp.Config{Imports: textImports((*emterp.Imports).Func), MaxMemory: 10 << 20})), t.Context()
	for range 100 { // far more than fits, unless each is freed
		assert.Equal(t, []any{int32(1 << 18)}, mustCall(t, in, "length", strings.Repeat("x", 1<<18)))
	}
	_, err := in.Call(ctx, "filled", make([]byte, 10<<20))
	assert.ErrorIs(t, err, emterp.ErrOutOfMemory)
	_, err = in.Call(ctx, "length", "a\x00b")
	assert.ErrorContains(t, err, "NUL at byte 1")
	_, err = in.Call(ctx, "lengths")
	assert.ErrorContains(t, err, `did you mean "length"?`)

	address, err := in.NewString(ctx, "cat")
	require.NoError(t, err)
	require.NoError(t, in.WriteBytes(address, []byte("b")))
	text, _ := in.ReadString(address)
	data, _ := in.ReadBytes(address, 4)
	assert.Equal(t, []string{"bat", "bat\x00"}, []string{text, string(data)})
	require.NoError(t, in.Free(ctx, address))

	last := uint32(len(in.Memory()) - 1)
	assert.ErrorIs(t, in.WriteBytes(last, []byte("xy")), vm.ErrOutOfBounds)
	assert.Zero(t, in.Memory()[last])
	require.NoError(t, in.WriteBytes(last, []byte("x")))
	for _, args := range [][]any{{"shout", last}, {"shout", -1}, {"filled", last, 2}, {"filled", 1, -1}, {"doubled", 1, 1, -2}} {
		_, err = in.Call(ctx, args[0].(string), args[1:]...)
		assert.ErrorIs(t, err, vm.ErrOutOfBounds, args)
	}

	require.NoError(t, in.Close())
	_, err = in.ReadString(address)
	assert.ErrorIs(t, err, emterp.ErrClosed)
	_, err = in.Call(ctx, "length", "text")
	assert.ErrorIs(t, err, emterp.ErrClosed)
}

func TestGeneratedAdaptersReadGuestMemory(t *testing.T) {
	var seen []any
	for params, fn := range map[string]any{
		"i32 i32":     func(tag int32, text string) { seen = []any{tag, text} },
		"i32 i32 i32": func(tag int32, data []byte) { seen = []any{tag, string(data)} },
	} {
		in, count := kept(t)(programOf(t, relay(t, params, ""), nil).Instantiate(withFunc(fn))), len(strings.Fields(params))
		require.NoError(t, in.WriteBytes(16, []byte("text")))
		mustCall(t, in, "f", []any{9, 16, 4}[:count]...)
		assert.Equal(t, []any{int32(9), "text"}, seen)
		_, err := in.Call(t.Context(), "f", []any{9, -1, 4}[:count]...)
		assert.ErrorIs(t, err, vm.ErrOutOfBounds)
		assert.NotErrorAs(t, err, new(*emterp.PanicError))
	}
}

func TestFunctionPointers(t *testing.T) {
	threeWays(t, moduleOf(t, ".c", textLibrary), func(t *testing.T, p *emterp.Program) {
		in := kept(t)(p.Instantiate(emterp.Config{Imports: textImports((*emterp.Imports).Func)}))
		pointer := uint32(mustCall(t, in, "squarer")[0].(int32))
		square, err := emterp.FuncPointer[func(context.Context, int32) (int32, error)](in, pointer)
		require.NoError(t, err)
		result, err := square(t.Context(), 9)
		require.NoError(t, err)
		assert.Equal(t, int32(81), result)

		_, err = emterp.FuncPointer[func(context.Context) error](in, pointer)
		assert.ErrorContains(t, err, "square is (i32) -> (i32), and is called as")
		_, err = in.CallPointer(t.Context(), 0)
		assert.ErrorIs(t, err, vm.ErrNullElement)
		_, err = in.CallPointer(t.Context(), 1<<31)
		assert.ErrorIs(t, err, vm.ErrUndefinedElement)
	})
}

func TestImportsCallBackIntoTheGuest(t *testing.T) {
	type key struct{}
	threeWays(t, relay(t, "i32", "i32"), func(t *testing.T, p *emterp.Program) {
		in := kept(t)(p.Instantiate(withFunc(func(ctx context.Context, n int32) (int32, error) {
			if n == 0 {
				return ctx.Value(key{}).(int32), nil
			}
			results, err := emterp.Caller(ctx).Call(ctx, "f", n-1)
			if err != nil {
				return 0, err
			}
			return n + results[0].(int32), nil
		})))
		for _, base := range []int32{1000, 2000} {
			results, err := in.Call(context.WithValue(t.Context(), key{}, base), "f", 100)
			require.NoError(t, err)
			assert.Equal(t, []any{base + 5050}, results)
		}
		_, err := in.Call(t.Context(), "f", -1)
		assert.ErrorIs(t, err, vm.ErrStackExhausted)
	})
}

func TestHandles(t *testing.T) {
	p := programOf(t, moduleOf(t, ".c", `
		EMTERP_IMPORT(create) int create(void);
		EMTERP_IMPORT(put) void put(int text, const char *word);
		API int start(void) { return create(); }
		API void add(int text) { put(text, "word "); }`), nil)
	var imports emterp.Imports
	imports.Func("env", "create", func() *strings.Builder { return &strings.Builder{} })
	imports.Func("env", "put", func(w io.StringWriter, word string) error { _, err := w.WriteString(word); return err })
	in := kept(t)(p.Instantiate(emterp.Config{Imports: &imports}))
	use := func(in *emterp.Instance, value any) error { _, err := in.Call(t.Context(), "add", value); return err }

	var lent strings.Builder
	require.NoError(t, use(in, &lent))
	assert.Equal(t, "word ", lent.String())
	assert.ErrorIs(t, use(in, emterp.Handle(1)), emterp.ErrBadHandle, "a loan ends with its call")
	assert.ErrorContains(t, use(in, new(7)), "is a *int, and is used as a io.StringWriter")

	h := emterp.Handle(mustCall(t, in, "start")[0].(int32))
	require.NoError(t, use(in, h))
	value, err := in.Handles().Get(h)
	require.NoError(t, err)
	assert.Equal(t, "word ", value.(*strings.Builder).String())

	fork := kept(t)(in.Fork(emterp.Config{Imports: &imports}))
	assert.ErrorContains(t, use(fork, h), "give it one with Handles.Set")
	for h := range fork.Handles().All() {
		require.NoError(t, fork.Handles().Set(h, &lent))
	}
	require.NoError(t, use(fork, h))
	assert.Equal(t, "word word ", lent.String())
	assert.Equal(t, []any{int32(h + 1)}, mustCall(t, fork, "start"))

	require.NoError(t, in.Handles().Release(h))
	assert.ErrorIs(t, in.Handles().Release(h), emterp.ErrBadHandle)
	assert.ErrorIs(t, in.Handles().Set(h, 1), emterp.ErrBadHandle)
	for range emterp.MaxHandles {
		_, err = in.Handles().Add(true)
	}
	require.NoError(t, err)
	_, err = in.Call(t.Context(), "start")
	assert.ErrorIs(t, err, emterp.ErrTooManyHandles)
}

func TestTypedCallsAndPlainImportsDoNotAllocate(t *testing.T) {
	config := withFunc(func(_ context.Context, a, b int32) (int32, error) { return a - b, nil })
	for _, options := range []*emterp.CompileOptions{{Imports: config.Imports}, {InterpretAll: true}} {
		in, ctx := kept(t)(programOf(t, relay(t, "i32 i32", "i32"), options).Instantiate(config)), t.Context()
		f, result := mustExport[func(context.Context, int32, int32) (int32, error)](t, in, "f"), int32(0)
		assert.Zero(t, testing.AllocsPerRun(100, func() { result, _ = f(ctx, 2, 5) }))
		assert.Equal(t, int32(-3), result)
	}
}
