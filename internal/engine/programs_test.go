package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/bench/guests"
	"github.com/emterp/emterp/internal/backend/wazero"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/emscripten"
	"github.com/emterp/emterp/internal/host/wasi"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

func buildC(t testing.TB, path string, flags ...string) []byte {
	t.Helper()
	testkit.NeedsOf(t, path)
	tools, err := toolchain.Named(testkit.Tool(t, "clang-19"))
	require.NoError(t, err)
	module, err := tools.Build(t.Context(), toolchain.Job{Inputs: []string{path}, Flags: flags})
	require.NoError(t, err)
	return module
}

func builtIn(name wasm.Import) (f *host.Func, isWASI bool) {
	for i, funcs := range [][]host.Func{wasi.Funcs, emscripten.Funcs, engine.Intrinsics()} {
		if j := slices.IndexFunc(funcs, func(f host.Func) bool { return f.Import == name }); j >= 0 {
			return &funcs[j], i == 0
		}
	}
	panic(name)
}

// start begins a WASI program under a split. With stops, its copies run under a second split too, on wazero.
func (s split) start(t testing.TB, module []byte, seed uint64, output *bytes.Buffer, args ...string) *guest {
	t.Helper()
	m, err := lowering.Parse(module, lowering.Options{})
	require.NoError(t, err)
	g := &guest{random: rand.New(rand.NewPCG(seed, 0)), config: engine.Config{VirtualTime: true, Metered: s.stops, EagerLoops: seed%2 == 0}}
	g.config.ScheduleSeed = s.scheduleSeed
	program := func() *engine.Program {
		return s.program(t, m, g.random, func(name wasm.Import) bool {
			f, _ := builtIn(name)
			return f.Suspends
		})
	}
	p := program()
	if s.stops {
		s.backend = wazero.Backend{}
		g.others = []*engine.Program{p, program()}
	}
	g.Instance, err = p.Instantiate(g.config)
	require.NoError(t, err)
	var system, loop host.Service
	g.moved = func(*engine.Instance) {
		fresh, err := wasi.New(g.Env, wasi.Config{Args: append([]string{"guest"}, args...), Stdout: output})
		require.NoError(t, err)
		system, loop = takeOver(t, fresh, system), takeOver(t, emscripten.New(g.Env, emscripten.Config{}), loop)
		for fn := range g.Bindings {
			f, isWASI := builtIn(*m.Funcs[fn].Import)
			if g.Bindings[fn] = (engine.Binding{Call: f.Call, Service: loop}); isWASI {
				g.Bindings[fn].Service = system
			}
		}
	}
	g.moved(nil)
	t.Cleanup(func() { require.NoError(t, errors.Join(g.Close(), system.Close(), loop.Close())) })
	start, _ := m.Export("_start", wasm.ExternFunc)
	require.NoError(t, g.Begin(start, nil))
	return g
}

func takeOver(t testing.TB, fresh, old host.Service) host.Service {
	if old != nil {
		saved, err := old.Save()
		require.NoError(t, errors.Join(err, old.Close()))
		if saved != nil {
			require.NoError(t, fresh.Restore(saved.Join()))
		}
	}
	return fresh
}

// agrees runs a program under splits, and checks what it prints.
func agrees(t *testing.T, splits []split, module []byte, seed uint64, want string, args ...string) {
	t.Helper()
	for _, s := range splits {
		var output bytes.Buffer
		err := s.start(t, module, seed, &output, args...).finish(t, 60)
		if _, exited := errors.AsType[*engine.ExitError](err); !exited {
			require.NoError(t, err, s.name)
		}
		assert.Equal(t, want, output.String(), s.name)
	}
}

func TestCasesUnderRandomSplits(t *testing.T) {
	paths, err := filepath.Glob(testkit.Path("testdata", "cases", "*.c*"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			want, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".out")
			require.NoError(t, err)
			for seed := range uint64(testkit.Sweep(2, 20)) {
				agrees(t, withLLVM(t, splits[2:], seed+1), buildC(t, path, []string{"-O2", "-O0", "-O1"}[seed%3]), seed, string(want))
			}
		})
	}
}

func TestFibersCallbacksAndJumpsTogetherUnderRandomSplits(t *testing.T) {
	t.Parallel()
	for _, level := range []string{"-O0", "-O2"} {
		module := buildC(t, filepath.Join("testdata", "tangle.c"), level)
		var want bytes.Buffer
		require.Equal(t, &engine.ExitError{}, splits[0].start(t, module, 0, &want).finish(t, 0))
		require.NotEmpty(t, want.String())
		for seed := range uint64(testkit.Sweep(2, 60)) {
			t.Run(fmt.Sprint(level, " ", seed), func(t *testing.T) { agrees(t, withLLVM(t, splits[1:], seed+1), module, seed, want.String()) })
		}
	}
}

// padded adds functions to a module until its own share their exports.
func padded(t *testing.T, module []byte) []byte {
	m, err := wasm.Decode(module)
	require.NoError(t, err)
	for i := range 2500 {
		m.Funcs = append(m.Funcs, wasm.Func{Type: uint32(i % len(m.Types)), Code: []byte{byte(wasm.OpUnreachable), byte(wasm.OpEnd)}})
	}
	return m.Encode()
}

func TestAModuleOfManyFunctionsUnderRandomSplits(t *testing.T) {
	t.Parallel()
	for _, module := range [][]byte{buildC(t, filepath.Join("testdata", "tangle.c")), benchGuest(t, "calls")} {
		var want bytes.Buffer
		if err := splits[0].start(t, module, 0, &want, "2", "1").finish(t, 0); err != nil {
			require.Equal(t, &engine.ExitError{}, err)
		}
		require.NotEmpty(t, want.String())
		for seed := range uint64(testkit.Sweep(2, 20)) {
			agrees(t, splits[1:], padded(t, module), seed, want.String(), "2", "1")
		}
	}
}

func TestCsmithAgreesWithWazero(t *testing.T) {
	wanted := testkit.Sweep(10, 200)
	for seed, compared := 1, 0; compared < wanted; seed++ {
		require.Less(t, seed, 2*wanted, "too few programs end")
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			path, flags := testkit.Csmith(t, seed)
			module := buildC(t, path, append(flags, []string{"-O2", "-O0", "-Os"}[seed%3])...)
			if want, ended := testkit.PlainWazero(t, module, 300*time.Millisecond); ended {
				compared++
				agrees(t, withLLVM(t, splits, uint64(seed)), module, uint64(seed), want)
			}
		})
	}
}

func benchGuest(t *testing.T, name string) []byte {
	testkit.Tool(t, "clang")
	module, err := guests.BuildWithoutSetjmp(t.Context(), name)
	if errors.Is(err, os.ErrNotExist) {
		testkit.Missing(t, "duktape-dev")
	}
	require.NoError(t, err)
	return module
}

func TestBenchmarkGuestsAgreeWithWazero(t *testing.T) {
	for _, name := range []string{"javascript", "strings", "float", "calls", "wide", "vectors"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			module := benchGuest(t, name)
			want, ended := testkit.PlainWazero(t, module, time.Minute, "3", "2")
			require.True(t, ended)
			for seed := range uint64(testkit.Sweep(1, 6)) {
				agrees(t, withLLVM(t, splits, seed+uint64(len(name))), module, seed, want, "3", "2")
			}
		})
	}
}

func TestGoProgramAgreesWithWazero(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "guest.wasm")
	build := exec.Command(testkit.Tool(t, "go"), "build", "-o", path, filepath.Join("testdata", "pipeline.go"))
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	said, err := build.CombinedOutput()
	require.NoError(t, err, "%s", said)
	module, err := os.ReadFile(path)
	require.NoError(t, err)
	want, ended := testkit.PlainWazero(t, module, time.Minute)
	require.True(t, ended)
	agrees(t, []split{splits[0], splits[2], splits[3]}, module, 1, want)
}

// Fuel must run out at the same instruction, with the same count, wherever each function runs.
func TestFuelStopsAtTheSamePlaceUnderEveryList(t *testing.T) {
	kernels := testkit.Path("bench", "guests", "c")
	for _, name := range []string{filepath.Join(kernels, "calls.c"), filepath.Join(kernels, "strings.c"), filepath.Join("testdata", "tangle.c")} {
		module := buildC(t, name, "-mbulk-memory")
		var first []string
		for seed, s := range append([]split{splits[0], splits[1], splits[2], splits[2], splits[2]}, llvmSplits(t)...) {
			s.stops = true
			g := s.start(t, module, uint64(seed), new(bytes.Buffer), "2", "1")
			var stops []string
			for outcome := engine.OutOfFuel; outcome != engine.Finished; {
				var err error
				g.SetFuel(9973)
				if outcome, err = g.Run(context.Background()); err != nil {
					require.Equal(t, &engine.ExitError{}, err)
				}
				require.NoError(t, g.Check())
				state, err := g.State()
				require.NoError(t, err)
				stop := fmt.Sprint(state.FuelUsed)
				for stack := range state.Stacks {
					for _, f := range stack.Frames {
						stop += fmt.Sprint(" ", f.Func, "@", f.Offset)
					}
				}
				stops = append(stops, stop)
			}
			if first == nil {
				first = stops
			}
			require.Greater(t, len(stops), 50)
			require.Equal(t, first, stops, "%s under split %d", name, seed)
		}
	}
}
