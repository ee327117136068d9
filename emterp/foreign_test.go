package emterp_test

import (
	"bytes"
	"context"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/wasmtype"
)

// foreign has no malloc, as a guest in Go, Rust or Zig has none.
const foreign = `(module
	(import "env" "f" (func $f (param i32) (result i32)))
	(import "env" "missing" (func $missing (param f64)))
	(import "wasi_snapshot_preview1" "sched_yield" (func (result i32)))
	(memory (export "memory") 1)
	(global $next (export "next") (mut i32) (i32.const 64))
	(func (export "take") (param i32) (result i32) global.get $next (global.set $next (i32.add (global.get $next) (local.get 0))))
	(func (export "first") (param i32) (result i32) (i32.load8_u (local.get 0)))
	(func (export "f") (param i32) (result i32) (call $f (local.get 0)))
	(func (export "miss") (call $missing (f64.const 1))))`

var oneI32 = []wasmtype.ValType{wasmtype.I32}

func withStubs(t *testing.T, imports *emterp.Imports) *emterp.Instance {
	t.Helper()
	imports.StubUnknown()
	return kept(t)(programOf(t, moduleOf(t, ".wat", foreign), nil).Instantiate(emterp.Config{Imports: imports}))
}

func TestAProgramListsItsImportsAndExports(t *testing.T) {
	p := programOf(t, moduleOf(t, ".wat", foreign), nil)
	imports, exports := p.Imports(), p.Exports()
	require.Len(t, imports, 3)
	assert.Equal(t, emterp.Extern{Module: "env", Name: "f", Kind: emterp.ExternFunc, Params: oneI32, Results: oneI32}, imports[0])
	assert.True(t, imports[2].BuiltIn)
	require.Len(t, exports, 6)
	assert.Equal(t, []emterp.Extern{{Name: "memory", Kind: emterp.ExternMemory}, {Name: "next", Kind: emterp.ExternGlobal, Results: oneI32}}, exports[:2])
}

func TestAnExportWithItsSignatureInItsNameIsSuggested(t *testing.T) {
	p := programOf(t, moduleOf(t, ".wat", `(module (func (export "start: func() -> ()")))`), nil)
	_, err := kept(t)(p.Instantiate(emterp.Config{})).Call(t.Context(), "start")
	assert.ErrorContains(t, err, `did you mean "start: func() -> ()"`)
}

func TestAStubTrapsOnlyWhenItIsCalled(t *testing.T) {
	in := withStubs(t, withFunc(func(x int32) int32 { return x + 1 }).Imports)
	assert.Equal(t, []any{int32(2)}, mustCall(t, in, "f", 1))
	_, err := in.Call(t.Context(), "miss")
	assert.ErrorIs(t, err, emterp.ErrStubbed)
	assert.ErrorContains(t, err, "env.missing")
}

func TestRawImports(t *testing.T) {
	var imports emterp.Imports
	imports.Raw("env", "f", []wasmtype.ValType{wasmtype.I32, wasmtype.F64}, []wasmtype.ValType{wasmtype.I64}, func(_ context.Context, stack []uint64) error {
		stack[0] += uint64(math.Float64frombits(stack[1]))
		return nil
	})
	threeWays(t, relay(t, "i32 f64", "i64"), func(t *testing.T, p *emterp.Program) {
		in := kept(t)(p.Instantiate(emterp.Config{Imports: &imports}))
		assert.Equal(t, []any{int64(math.MaxUint32 + 3)}, mustCall(t, in, "f", -1, 3.0))
	})
	imports.Raw("env", "wide", []wasmtype.ValType{wasmtype.V128}, nil, func(context.Context, []uint64) error { return nil })
	_, err := programOf(t, relay(t, "i32 f64", "i64"), nil).Instantiate(emterp.Config{Imports: &imports})
	assert.ErrorContains(t, err, `not the type "v128"`)
}

func TestAHostFunctionOfWazeroIsReused(t *testing.T) {
	var imports emterp.Imports
	types := []api.ValueType{api.ValueTypeI32}
	imports.Wazero("env", "f", api.GoModuleFunc(func(ctx context.Context, m api.Module, stack []uint64) {
		if stack[0] == 0 {
			panic(sys.NewExitError(7))
		}
		room, err := m.ExportedFunction("take").Call(ctx, stack[0])
		require.NoError(t, err)
		memory, at := m.Memory(), uint32(room[0])
		assert.True(t, memory.WriteString(at, "ab") && memory.WriteUint16Le(at+2, 'c'))
		word, _ := memory.ReadUint32Le(at)
		assert.Equal(t, uint32(0x636261), word)
		_, inside := memory.ReadUint64Le(memory.Size() - 7)
		assert.False(t, inside || memory.WriteByte(memory.Size(), 1))
		assert.Nil(t, m.ExportedFunction("none"))
		stack[0] = room[0]
	}), types, types)
	in := withStubs(t, &imports)
	text, err := mustExport[func(context.Context, int32) (string, error)](t, in, "f")(t.Context(), 4)
	require.NoError(t, err)
	assert.Equal(t, "abc", text)
	_, err = in.Call(t.Context(), "f", 0)
	assert.Equal(t, &emterp.ExitError{Code: 7}, err)
}

func TestAPlainFunctionOfWazeroIsReused(t *testing.T) {
	var imports emterp.Imports
	seen := map[api.Module]int{}
	imports.WazeroFunc("env", "f", func(_ context.Context, m api.Module, x int32) int32 {
		seen[m]++
		pages, _ := m.ExportedMemory("memory").Grow(uint32(max(x, 0)))
		return x - int32(pages)
	})
	var given float64
	imports.WazeroFunc("env", "missing", func(x float64) { given = x })
	in := withStubs(t, &imports)
	assert.Equal(t, []any{int32(-6)}, mustCall(t, in, "f", -5))
	mustCall(t, in, "miss")
	assert.InDelta(t, 1, given, 0)
	_, err := in.Call(t.Context(), "f", 1)
	assert.ErrorContains(t, err, "does not offer wazero's Memory.Grow")
	assert.Len(t, seen, 1)
	mustCall(t, withStubs(t, &imports), "f", 0)
	assert.Len(t, seen, 2, "each instance is one module")

	imports.WazeroFunc("env", "f", func(string) {})
	imports.WazeroFunc("env", "g", nil)
	_, err = programOf(t, moduleOf(t, ".wat", foreign), nil).Instantiate(emterp.Config{Imports: &imports})
	assert.ErrorContains(t, err, "for string, use Func")
	assert.ErrorContains(t, err, "WazeroFunc needs a function")
}

func TestAnExitPassesThroughAHostFunctionOfWazero(t *testing.T) {
	var imports emterp.Imports
	imports.WazeroFunc("env", "missing", func(ctx context.Context, m api.Module, _ float64) { _ = m.CloseWithExitCode(ctx, 3) })
	imports.WazeroFunc("env", "f", func(ctx context.Context, m api.Module, _ uint32) uint32 {
		_, err := m.ExportedFunction("miss").Call(ctx)
		panic(err)
	})
	_, err := withStubs(t, &imports).Call(t.Context(), "f", 0)
	assert.Equal(t, &emterp.ExitError{Code: 3}, err)
}

func TestAnAllocatorStandsInForMalloc(t *testing.T) {
	var freed []uint32
	imports := withFunc(func(int32) string { return "from Go" }).Imports
	imports.Allocator(emterp.Allocator{
		Allocate: func(ctx context.Context, in *emterp.Instance, size uint32) (uint32, error) {
			return mustExport[func(context.Context, uint32) (uint32, error)](t, in, "take")(ctx, size)
		},
		Free: func(_ context.Context, _ *emterp.Instance, address, size uint32) error {
			freed = append(freed, address, size)
			return nil
		},
	})
	in := withStubs(t, imports)
	assert.Equal(t, []any{int32('x')}, mustCall(t, in, "first", "xyz"))
	assert.Equal(t, []uint32{64, 4}, freed)

	require.NoError(t, in.Start("first", "abcdef"))
	finishStarted(t, kept(t)(in.Fork(emterp.Config{Imports: imports})))
	assert.Equal(t, []uint32{68, 7}, freed[2:], "a loan keeps its size in a fork")

	text, err := mustExport[func(context.Context, int32) (string, error)](t, in, "f")(t.Context(), 0)
	require.NoError(t, err)
	assert.Equal(t, "from Go", text)
}

func TestCabiReallocNeedsNoSetUp(t *testing.T) {
	// Its allocator only makes new blocks. consume spoils its argument, as a guest does by freeing it.
	p := programOf(t, moduleOf(t, ".wat", `(module
		(import "env" "f" (func $f (param i32) (result i32)))
		(memory 1)
		(global $next (mut i32) (i32.const 64))
		(func (export "cabi_realloc") (param $old i32) (param $oldSize i32) (param $alignment i32) (param $size i32) (result i32)
			(if (i32.or (local.get $old) (i32.eqz (local.get $size))) (then unreachable))
			global.get $next (global.set $next (i32.add (global.get $next) (local.get $size))))
		(func (export "consume") (param i32 i32) (result i32)
			(i32.load8_u (local.get 0)) (memory.fill (local.get 0) (i32.const 0) (local.get 1)))
		(func (export "f") (param i32) (result i32) (call $f (local.get 0))))`), nil)
	in := kept(t)(p.Instantiate(withFunc(func(text string) string { return text + " and back" })))

	text, err := mustExport[func(context.Context, string) (string, error)](t, in, "f")(t.Context(), "there")
	require.NoError(t, err)
	assert.Equal(t, "there and back", text)

	data := []byte("xyz")
	assert.Equal(t, []any{int32('x')}, mustCall(t, in, "consume", data))
	assert.Equal(t, "xyz", string(data))
	_, err = in.Call(t.Context(), "consume", "xyz")
	assert.ErrorContains(t, err, "use []byte")
}

func TestAnOperationFillsABufferAlsoAcrossAFork(t *testing.T) {
	module := moduleOf(t, ".c", `EMTERP_IMPORT(f) int f(char *buffer, int size);
		int main(void) { char line[] = "......"; int n = f(line, 4); printf("%d %s", n, line); }`)
	p := programOf(t, module, nil)
	finish := func(in *emterp.Instance, out *bytes.Buffer) {
		require.NoError(t, in.Run(t.Context()))
		assert.Equal(t, "2 hi....", out.String())
	}
	var async, deferred emterp.Imports
	var out, before, after bytes.Buffer
	async.Async("env", "f", func(b emterp.Buffer) int { return copy(b, "hi") })
	finish(kept(t)(p.Instantiate(emterp.Config{Imports: &async, Stdout: &out})), &out)

	deferred.Deferred("env", "f", (func(emterp.Buffer) int)(nil), nil)
	in := kept(t)(p.Instantiate(emterp.Config{Imports: &deferred}))
	_, err := in.Resume(t.Context())
	require.NoError(t, err)
	pending := kept(t)(in.Fork(emterp.Config{Imports: &deferred, Stdout: &before}))
	op := pending.Pending()[0]
	require.NoError(t, op.Complete(copy(op.Args[0].(emterp.Buffer), "hi")))
	finish(kept(t)(pending.Fork(emterp.Config{Imports: &deferred, Stdout: &after})), &after)
	finish(pending, &before)
}

const copier = `int main(void) {
	FILE *from = fopen("/in/text", "r"), *to = fopen("/out", "w");
	usleep(1);
	for (int c; (c = getc(from)) != EOF;) putc(c + 1, to);
}`

func TestTheHostReadsAndWritesAGuestsFiles(t *testing.T) {
	p := programOf(t, moduleOf(t, ".c", copier), nil)
	in := kept(t)(p.Instantiate(emterp.Config{}))
	require.NoError(t, in.WriteFile("/in/text", []byte("old")))
	_ = kept(t)(in.Fork(emterp.Config{}))
	require.NoError(t, in.WriteFile("/in/text", []byte("HAL")))
	fork := kept(t)(in.Fork(emterp.Config{}))
	require.NoError(t, fork.Run(t.Context()))
	text, err := fork.ReadFile("/out")
	require.NoError(t, err)
	assert.Equal(t, "IBM", string(text))
	_, err = in.ReadFile("/out")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = in.ReadFile("/in")
	assert.ErrorContains(t, err, "directory")
}

func TestAnOpenFileOfAnFSMustBeAsItWas(t *testing.T) {
	p := programOf(t, moduleOf(t, ".c", copier), nil)
	with := func(text string) emterp.Config {
		return emterp.Config{Mounts: []emterp.Mount{{Path: "/in", FS: fstest.MapFS{"text": {Data: []byte(text)}}}}}
	}
	for _, size := range []int{1, 2 << 20} {
		text := strings.Repeat("a", size)
		in := kept(t)(p.Instantiate(with(text)))
		_, err := in.Resume(t.Context())
		require.NoError(t, err)
		var saved bytes.Buffer
		require.NoError(t, in.Save(&saved))
		kept(t)(p.Restore(bytes.NewReader(saved.Bytes()), with(text)))
		_, err = p.Restore(bytes.NewReader(saved.Bytes()), emterp.Config{})
		assert.ErrorIs(t, err, emterp.ErrChangedFiles, "the mount is gone")
		_, err = p.Restore(&saved, with(text[1:]+"b"))
		assert.ErrorContains(t, err, `"/in/text" has other contents`)
		assert.ErrorIs(t, err, emterp.ErrChangedFiles)
	}
}
