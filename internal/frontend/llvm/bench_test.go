package llvm_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/emterp/emterp/internal/frontend/llvm"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

// race runs two rivals in turn, and reports the best time of each and the first's as a multiple of the second's.
func race(b *testing.B, first, second string, ours, theirs func()) {
	var times [2][]time.Duration
	for b.Loop() {
		for i, f := range []func(){ours, theirs} {
			runtime.GC()
			start := time.Now()
			f()
			times[i] = append(times[i], time.Since(start))
		}
	}
	x, y := slices.Min(times[0]).Seconds(), slices.Min(times[1]).Seconds()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*x, first+"-ms")
	b.ReportMetric(1000*y, second+"-ms")
	b.ReportMetric(x/y, first+"/"+second)
}

// codeSize counts an object's instructions and local declarations.
func codeSize(b *testing.B, object []byte) float64 {
	sections, err := wasm.Sections(object)
	require.NoError(b, err)
	return float64(len(sections[slices.IndexFunc(sections, func(s wasm.Section) bool { return s.ID == wasm.SectionCode })].Data))
}

// runner compiles a module on plain wazero, where setjmp never returns twice.
func runner(b *testing.B, module []byte, arg string, output *strings.Builder) func() {
	ctx := context.Background()
	r := wazero.NewRuntime(ctx)
	b.Cleanup(func() { require.NoError(b, r.Close(ctx)) })
	wasi_snapshot_preview1.MustInstantiate(ctx, r)
	_, err := r.NewHostModuleBuilder("emterp").
		NewFunctionBuilder().WithFunc(func(uint32) uint32 { return 0 }).Export("setjmp").
		NewFunctionBuilder().WithFunc(func(uint32, uint32, uint64, uint32) uint32 { panic("TZ is set") }).Export("time_zone").
		NewFunctionBuilder().WithFunc(func(uint32, uint32) { panic("longjmp") }).Export("longjmp").Instantiate(ctx)
	require.NoError(b, err)
	compiled, err := r.CompileModule(ctx, module)
	require.NoError(b, err)
	return func() {
		output.Reset()
		instance, err := r.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithArgs("program", arg).WithStdout(output))
		require.NoError(b, err)
		require.NoError(b, instance.Close(ctx))
	}
}

// BenchmarkBesideLLVM compares us with LLVM's back end on the same -O2 IR: Duktape's from each clang,
// and that of each whole program in the folder that EMTERP_BENCH_IR names.
func BenchmarkBesideLLVM(b *testing.B) {
	for _, version := range []string{"14", "19"} {
		b.Run("duktape-"+version, func(b *testing.B) {
			path, flags := testkit.Duktape(b)
			besideLLVM(b, "llc-"+version, dialect{"clang-" + version, "-O2"}.emit(b, flags, path)[0], busyScript(0))
		})
	}
	if dir := os.Getenv("EMTERP_BENCH_IR"); dir != "" {
		paths, err := filepath.Glob(filepath.Join(dir, "*.ll"))
		require.NoError(b, err)
		for _, path := range paths {
			b.Run(filepath.Base(path), func(b *testing.B) { besideLLVM(b, "llc-19", path, "plain") })
		}
	}
}

func besideLLVM(b *testing.B, llc, path, arg string) {
	text, err := os.ReadFile(path)
	require.NoError(b, err)
	sources, theirs := []llvm.Source{{Name: path, Text: text}}, filepath.Join(b.TempDir(), "llc.o")
	var ours *llvm.Output
	compile := func() {
		ours, err = llvm.Compile(sources, true)
		require.NoError(b, err)
	}
	backEnd := func() { testkit.Run(b, llc, "-O2", "-filetype=obj", "-o", theirs, path) }
	compile()
	backEnd()

	b.Run("compile", func(b *testing.B) { race(b, "emterp", "llc", compile, backEnd) })
	b.Run("cores", func(b *testing.B) {
		inputs, err := llvm.Read(sources)
		require.NoError(b, err)
		on := func(cores int) func() {
			return func() {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
				_, err := llvm.Generate(inputs)
				require.NoError(b, err)
			}
		}
		race(b, "one", "two", on(1), on(2))
	})
	b.Run("run", func(b *testing.B) {
		link := func(object string) []byte {
			return dialect{strings.Replace(llc, "llc", "clang", 1), "-O2"}.build(b, nil, object)
		}
		var got, want strings.Builder
		race(b, "emterp", "llc", runner(b, link(testkit.File(b, "emterp.o", string(ours.Wasm))), arg, &got), runner(b, link(theirs), arg, &want))
		require.Equal(b, want.String(), got.String())
		object, err := os.ReadFile(theirs)
		require.NoError(b, err)
		b.ReportMetric(codeSize(b, ours.Wasm)/codeSize(b, object), "size/llc")
	})
}
