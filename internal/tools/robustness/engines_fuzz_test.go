package robustness

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/llvm"
	wazerobackend "github.com/emterp/emterp/internal/backend/wazero"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// deterministic changes a valid module so that every correct engine does the same with it. It defines its
// imports, bounds what can grow, and exports its memory and, as "0", "1" and so on, functions without
// parameters that call its exports and then read its globals.
func deterministic(m *wasm.Module, seed uint64) ([]byte, bool) {
	for fn := range m.Funcs[:m.ImportedFuncs()] {
		var code wasm.Writer
		for _, t := range m.FuncType(uint32(fn)).Results {
			code.Const(constant(t, uint64(fn)+5))
		}
		m.Funcs[fn] = wasm.Func{Type: m.Funcs[fn].Type, Code: append(code, byte(wasm.OpEnd))}
	}
	bound := func(l *wasm.Limits, most uint32) {
		l.Min = min(l.Min, most)
		*l = wasm.Limits{Min: l.Min, Max: min(l.Min+4, most), HasMax: true}
	}
	for i := range m.Tables {
		bound(&m.Tables[i].Limits, 100)
		m.Tables[i].Import = nil
	}
	for i, g := range m.Globals {
		if g.Import != nil {
			return nil, false
		}
		m.Globals[i].Name = ""
	}
	if seed != 0 {
		vary(m, rand.New(rand.NewPCG(seed, 2)))
	}
	settleNaNs(m)
	observe(m)
	for i := range m.Memories {
		bound(&m.Memories[i].Limits, 3)
		m.Memories[i].Import = nil
		m.Exports = append(m.Exports, wasm.Export{Name: "memory", Kind: wasm.ExternMemory})
	}
	m.Customs = nil
	return m.Encode(), true
}

func constant(t wasm.ValType, bits uint64) wasm.Const {
	if t.IsRef() {
		return wasm.ZeroOf(t)
	}
	return wasm.Const{Op: wasm.ZeroOf(t).Op, Lo: bits, Hi: bits}
}

func observe(m *wasm.Module) {
	var called []uint32
	declared := wasm.Elem{Mode: wasm.Declarative, Type: wasm.FuncRef}
	if m.Start != nil {
		called, m.Start = append(called, *m.Start), nil
	}
	for _, e := range m.Exports {
		if e.Kind == wasm.ExternFunc {
			called, declared.Items = append(called, e.Index), append(declared.Items, wasm.Const{Op: wasm.OpRefFunc, Lo: uint64(e.Index)})
		}
	}
	// A trap resets the C stack pointer, so a constant is named as that.
	m.Globals = append(m.Globals, wasm.Global{Type: wasm.I32, Init: wasm.ZeroOf(wasm.I32)})
	m.Exports, m.Elems = nil, append(m.Elems, declared)
	export := func(results []wasm.ValType, code wasm.Writer) {
		m.Exports = append(m.Exports, wasm.Export{Name: fmt.Sprint(len(m.Exports)), Index: uint32(len(m.Funcs))})
		m.Funcs = append(m.Funcs, wasm.Func{Type: m.AddType(wasm.FuncType{Results: results}), Code: append(code, byte(wasm.OpEnd))})
	}
	for round := range uint64(2) {
		for _, fn := range called[:min(len(called), 4)] {
			var code wasm.Writer
			for _, t := range m.FuncType(fn).Params {
				code.Const(constant(t, 3+round*4))
			}
			code.Index(wasm.OpCall, fn)
			export(m.FuncType(fn).Results, code)
		}
	}
	var code wasm.Writer
	var types []wasm.ValType
	for i, g := range m.Globals[:min(len(m.Globals), 20)] {
		code.Index(wasm.OpGlobalGet, uint32(i))
		types = append(types, g.Type)
	}
	export(types, code)
	m.Exports = append(m.Exports, wasm.Export{Name: "__stack_pointer", Kind: wasm.ExternGlobal, Index: uint32(len(m.Globals) - 1)})
}

// outcome describes how a call ended, in words that do not depend on the engine.
func outcome(types []wasm.ValType, results []uint64, err error, memory []byte) string {
	if err != nil {
		cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
		if errors.Is(err, vm.ErrNullElement) || errors.Is(err, vm.ErrUndefinedElement) || errors.Is(err, vm.ErrTableOutOfBounds) {
			cause = "invalid table access"
		} else if errors.Is(err, vm.ErrSignatureMismatch) {
			cause = vm.ErrSignatureMismatch.Error() // plain wazero has no details
		}
		return fmt.Sprintf("%s; memory %d %x", cause, len(memory), crc32.ChecksumIEEE(memory))
	}
	values := vm.Typed(types, results)
	for i, v := range values {
		if v.Type.IsRef() {
			values[i].Lo = min(v.Lo, 1)
		}
	}
	return fmt.Sprintf("%x; memory %d %x", values, len(memory), crc32.ChecksumIEEE(memory))
}

func observers(m *wasm.Module) []wasm.Export {
	return slices.DeleteFunc(slices.Clone(m.Exports), func(e wasm.Export) bool { return e.Kind != wasm.ExternFunc })
}

// way is how a module is divided and run.
type way struct {
	name   string
	mode   func() whitelist.Mode
	config engine.Config
}

func only(mode whitelist.Mode) func() whitelist.Mode { return func() whitelist.Mode { return mode } }

// compiledWays returns the ways that need a back end.
func compiledWays(seed uint64) []way {
	random := rand.New(rand.NewPCG(seed, 3))
	return []way{
		{"native", only(whitelist.Native), engine.Config{}},
		{"hot", only(whitelist.Hot), engine.Config{Metered: true, EagerLoops: true}},
		{"mixed", func() whitelist.Mode { return whitelist.Mode(random.IntN(3)) }, engine.Config{}},
	}
}

// onEmterp returns each call's outcome and the fuel used, or nil if the module does not start or does not end.
// A metered guest is stopped now and then, and goes on in a restored copy.
func onEmterp(t *testing.T, m *wasm.Module, compiler backend.Backend, w way) (outcomes []string, fuel int64) {
	config := w.config
	modes := make([]whitelist.Mode, len(m.Funcs))
	var interpreted []uint32
	for fn := range modes {
		if modes[fn] = w.mode(); modes[fn] == whitelist.Bytecode {
			interpreted = append(interpreted, uint32(fn))
		}
	}
	code, err := bytecode.Decode(m, bytecode.Encode(bytecode.CompileAll(m, interpreted)))
	require.NoError(t, err, "the verifier must accept what the compiler writes")
	p := engine.NewProgram(callgraph.New(m), modes, nil, code, engine.Strategy{Backend: compiler, Waits: true})
	defer func() { require.NoError(t, p.Close()) }()
	in, err := p.Instantiate(config)
	if err != nil {
		require.NotContains(t, err.Error(), "compiling with")
		return nil, 0
	}
	defer func() { require.NoError(t, in.Close()) }()
	for _, e := range observers(m) {
		require.NoError(t, in.Begin(e.Index, nil))
		before := in.FuelUsed()
		for slice := int64(20); ; slice *= 3 {
			if slice > 20_000 {
				return nil, 0
			}
			if config.Metered {
				in.SetFuel(slice)
			}
			var ended engine.Outcome
			if ended, err = in.Run(t.Context()); ended != engine.OutOfFuel {
				break
			}
			in = moved(t, in, config)
		}
		if requireNoFault(t, err); errors.Is(err, vm.ErrStackExhausted) {
			return nil, 0
		}
		if err == nil { // the engines count a block that traps differently
			fuel += in.FuelUsed() - before
		}
		outcomes = append(outcomes, outcome(m.FuncType(e.Index).Results, in.Results(), err, in.Memory()))
	}
	return outcomes, fuel
}

func moved(t *testing.T, from *engine.Instance, config engine.Config) *engine.Instance {
	state, err := from.State()
	require.NoError(t, err)
	to, err := from.Program.Restore(config, state)
	require.NoError(t, err)
	copy(to.Memory(), from.Memory())
	require.NoError(t, from.Close())
	return to
}

func onWazero(t *testing.T, m *wasm.Module, binary []byte) (outcomes []string) {
	ctx := context.Background()
	plain := wazero.NewRuntime(ctx)
	defer func() { require.NoError(t, plain.Close(ctx)) }()
	module, err := plain.Instantiate(ctx, binary)
	if err != nil {
		return nil // it refuses a few valid modules
	}
	for _, e := range observers(m) {
		results, err := module.ExportedFunction(e.Name).Call(ctx)
		outcomes = append(outcomes, outcome(m.FuncType(e.Index).Results, results, err, contents(module.ExportedMemory("memory"))))
	}
	return outcomes
}

func contents(memory api.Memory) (data []byte) {
	if memory != nil {
		data, _ = memory.Read(0, memory.Size())
	}
	return data
}

// requireAgreement reports whether the module ended, and so could be compared.
func requireAgreement(t *testing.T, binary []byte, seed uint64, withLLVM bool) bool {
	m, err := wasm.Parse(binary)
	if err != nil {
		return false
	}
	binary, ok := deterministic(m, seed)
	if !ok {
		return false
	}
	m, err = wasm.Parse(binary)
	require.NoError(t, err)
	want, fuel := onEmterp(t, m, wazerobackend.Backend{}, way{"bytecode", only(whitelist.Bytecode), engine.Config{Metered: true}})
	if want == nil {
		return false
	}
	// On arm64 plain wazero gets some remainders wrong.
	if plain := onWazero(t, m, binary); plain != nil && runtime.GOARCH != "arm64" {
		require.Equal(t, plain, want, "bytecode against plain wazero")
	}
	agrees := func(compiler backend.Backend, ways ...way) {
		t.Run(compiler.Name(), func(t *testing.T) {
			for _, w := range ways {
				got, gotFuel := onEmterp(t, m, compiler, w)
				require.Equal(t, want, got, w.name)
				if w.config.Metered {
					require.Equal(t, fuel, gotFuel, "fuel")
				}
			}
		})
	}
	ways := compiledWays(seed)
	agrees(wazerobackend.Backend{}, ways...)
	// Compiling costs more than all of the above, so LLVM takes one way, which the module picks.
	if withLLVM && testkit.RunsLLVM(t) {
		agrees(llvm.Backend{}, ways[crc32.ChecksumIEEE(binary)%uint32(len(ways))])
	}
	return true
}

// FuzzEnginesAgree checks that a valid module gives the same results, traps, memory and globals on
// plain wazero and under every list and back end. A seed other than zero varies the module's instructions.
func FuzzEnginesAgree(f *testing.F) {
	for seed, module := range seedModules(f)[1:] {
		f.Add(module, uint64(0))
		f.Add(module, uint64(seed+1))
	}
	f.Fuzz(func(t *testing.T, module []byte, seed uint64) {
		mixed := seed + uint64(crc32.ChecksumIEEE(module))
		withLLVM := mixed%8 == 0 // or it would take most of the time
		if !requireAgreement(t, module, seed, withLLVM) {
			requireAgreement(t, testkit.RandomModule(seed), mixed, withLLVM)
		}
	})
}

func TestVariedModulesRunTheSameOnEveryEngine(t *testing.T) {
	store, seeds, compared := assemble(t, "store.wat"), testkit.Sweep(40, 3000), 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			module := store
			if seed%4 != 0 {
				module = testkit.RandomModule(seed)
			}
			if requireAgreement(t, module, seed, true) {
				compared++
			}
		})
	}
	require.Greater(t, compared, seeds/2, "most modules must end, or little is compared")
}

func TestCrowdedFunctionsRunTheSameOnEveryEngine(t *testing.T) {
	for seed := range uint64(testkit.Sweep(25, 1000)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			require.True(t, requireAgreement(t, testkit.CrowdedModule(seed), 0, true))
		})
	}
}
