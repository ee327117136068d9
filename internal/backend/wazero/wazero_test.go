package wazero

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	lib "github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/backendtest"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/whitelist"
)

func TestBackend(t *testing.T) { backendtest.Run(t, Backend{Cache: cache.Folder(t.TempDir())}) }

func TestCopiesOfLoopsAreBoundedTogether(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	m := testkit.Module(t, `(module (func (export "spin") (param i32) (loop (br_if 0 (local.get 0)))))`)
	p := plan.New(callgraph.New(m), plan.Request{List: []whitelist.Mode{whitelist.Hot}, Metering: plan.Estimated})
	compiled, err := Backend{}.Compile(t.Context(), p)
	require.NoError(t, err)
	defer func() { require.NoError(t, compiled.Close()) }()
	room := &compiled.(*code).copyRoom
	require.InDelta(t, 4<<20, room.Load(), 16<<10)

	const loopSite = 1 // the first is the entry
	before := room.Load()
	_, err = compiled.CompileLoop(t.Context(), 0, loopSite)
	require.NoError(t, err)
	room.Store(before - room.Load()) // room for just one more
	_, err = compiled.CompileLoop(t.Context(), 0, loopSite)
	require.NoError(t, err)
	_, err = compiled.CompileLoop(t.Context(), 0, loopSite)
	require.ErrorContains(t, err, "reached their limit")
}

func TestACompileOnSeveralCoresIsCancelled(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	m := testkit.Module(t, `(module (func (export "idle")))`)
	c := &code{module: rewrite.New(plan.New(callgraph.New(m), plan.Request{List: []whitelist.Mode{whitelist.Native}}), rewrite.Target{})}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, c.start(ctx, m.Source, false), context.Canceled)
}

// The tests below run wazero alone, and check what this package relies on and wazero does not promise.

// Some workarounds are for slowness or for rare wrong code, which no quick test would miss.
func TestWorkaroundsAreForThisVersion(t *testing.T) {
	version := testkit.Run(t, "go", "list", "-m", "-f", "{{.Version}}", "github.com/tetratelabs/wazero")
	require.Equal(t, "v1.12.0\n", string(version),
		"measure the costs in cost.go and exports.go again, and see whether remainder.go and the cleaning in services.go can go")
}

// diver recurses as deep as its argument says, and there calls a service. Like a rewritten module, it has no names.
func diver(t *testing.T) (*wasm.Module, []byte) {
	m := testkit.Module(t, `(module
		(import "`+rewrite.HostModule+`" "`+rewrite.ServiceName(0)+`" (func))
		(func (export "dive") (param i32)
			(if (local.get 0) (then (call 1 (i32.sub (local.get 0) (i32.const 1)))) (else (call 0)))))`)
	m.Customs = offsetsInTraps()
	binary := m.Encode()
	m, err := wasm.Decode(binary)
	require.NoError(t, err)
	return m, binary
}

func dive(ctx context.Context, t *testing.T, config lib.RuntimeConfig, depth uint64, service func()) error {
	runtime := lib.NewRuntimeWithConfig(ctx, config)
	defer func() { require.NoError(t, runtime.Close(ctx)) }()
	_, err := runtime.NewHostModuleBuilder(rewrite.HostModule).NewFunctionBuilder().WithFunc(service).Export(rewrite.ServiceName(0)).Instantiate(ctx)
	require.NoError(t, err)
	_, binary := diver(t)
	module, err := runtime.Instantiate(t.Context(), binary)
	require.NoError(t, err)
	_, err = module.ExportedFunction("dive").Call(ctx, depth)
	return err
}

func abandon() { panic(backend.ErrAbandoned) }

func TestTrapTextHasFramesAndOffsets(t *testing.T) {
	err := dive(t.Context(), t, lib.NewRuntimeConfig(), 1, abandon)
	require.ErrorIs(t, err, backend.ErrAbandoned, "services.go abandons frames by a panic")
	m, _ := diver(t)
	call := func(fn byte) string {
		return fmt.Sprintf("%x", int(m.Funcs[1].Offset)+strings.Index(string(m.Funcs[1].Code), string([]byte{byte(wasm.OpCall), fn})))
	}
	var got [][]string
	for _, line := range frameLine().FindAllStringSubmatch(err.Error(), -1) {
		got = append(got, line[1:])
	}
	require.Equal(t, [][]string{{"", "", "0", ""}, {"1", "", "", call(0)}, {"1", "", "", call(1)}}, got, "frames.go reads this:\n%v", err)
	require.NotContains(t, err.Error(), "omitted frames")
}

func TestTrapTextSaysThatFramesAreOmitted(t *testing.T) {
	err := dive(t.Context(), t, lib.NewRuntimeConfig(), 100, abandon)
	require.ErrorContains(t, err, "omitted frames")
	require.Len(t, frameLine().FindAllString(err.Error(), -1), 30, "the limit in the manual")
}

func TestListenerShowsTheInnermostFramesDuringItsService(t *testing.T) {
	var frames experimental.StackIterator
	ctx := experimental.WithFunctionListenerFactory(t.Context(), experimental.FunctionListenerFactoryFunc(func(api.FunctionDefinition) experimental.FunctionListener {
		return experimental.FunctionListenerFunc(func(_ context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, it experimental.StackIterator) {
			frames = it
		})
	}))
	for depth, want := range map[uint64]int{3: 5, 100: shownFrames} {
		count := 0
		require.NoError(t, dive(ctx, t, lib.NewRuntimeConfig(), depth, func() {
			for ; frames.Next(); count++ {
				require.Equal(t, count == 0, frames.Function().Definition().GoFunction() != nil)
			}
		}))
		require.Equal(t, want, count, "AppendGuarded tells a cut stack by its length")
	}
}

// cachedDive runs from a sealed folder, and returns the one file there.
func cachedDive(t *testing.T, folder cache.Folder) string {
	dir, err := sealedDir(folder, nil)
	require.NoError(t, err)
	disk, err := lib.NewCompilationCacheWithDir(dir)
	require.NoError(t, err)
	require.NoError(t, dive(t.Context(), t, lib.NewRuntimeConfig().WithCompilationCache(disk), 1, func() {}))
	seal(folder, dir)
	var files []string
	eachFinished(dir, func(path string) { files = append(files, path) })
	require.Len(t, files, 1, "sealed.go expects a file for each module")
	return files[0]
}

func TestSealCoversWhatTheCacheChecksumDoesNot(t *testing.T) {
	folder := cache.Folder(t.TempDir())
	path := cachedDive(t, folder)
	whole, err := os.ReadFile(path)
	require.NoError(t, err)

	// The file has a signature, a version with its length, a count of functions, and then their offsets.
	const signature, countSize = "WAZEVO", 4
	require.True(t, strings.HasPrefix(string(whole), signature))
	damaged := slices.Clone(whole)
	damaged[len(signature)+1+int(whole[len(signature)])+countSize] ^= 4
	require.NoError(t, os.WriteFile(path, damaged, 0o600))

	disk, err := lib.NewCompilationCacheWithDir(filepath.Dir(filepath.Dir(path)))
	require.NoError(t, err)
	runtime := lib.NewRuntimeWithConfig(t.Context(), lib.NewRuntimeConfig().WithCompilationCache(disk))
	_, binary := diver(t)
	_, err = runtime.CompileModule(t.Context(), binary)
	require.NoError(t, errors.Join(err, runtime.Close(t.Context())), "if wazero now finds this damage, sealed.go may go")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, damaged, kept, "if wazero now repairs this damage, sealed.go may go")

	repaired, err := os.ReadFile(cachedDive(t, folder))
	require.NoError(t, err)
	require.Equal(t, whole, repaired)
}
