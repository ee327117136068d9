package robustness

import (
	"bytes"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/state/container"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

func assemble(t testing.TB, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(testkit.Path("internal", "tools", "robustness", "testdata", name))
	require.NoError(t, err)
	return testkit.Wat(t, string(text))
}

// The lists that put every function on one engine.
const (
	allBytecode = "*"
	allHot      = "hot: *"
	allNative   = "# nothing"
)

func listed(t testing.TB, list string) *emterp.CompileOptions {
	t.Helper()
	parsed, err := whitelist.Parse([]byte(list))
	require.NoError(t, err)
	return &emterp.CompileOptions{Whitelist: parsed}
}

func compile(t testing.TB, module []byte, list string) *emterp.Program {
	t.Helper()
	p, err := emterp.Compile(module, listed(t, list))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	return p
}

func stored(t testing.TB, p *emterp.Program) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := p.WriteTo(&file)
	require.NoError(t, err)
	return file.Bytes()
}

// confined is how fuzzed guests run. It provides the import of random modules.
func confined() emterp.Config {
	var imports emterp.Imports
	imports.Func("env", "wait", func(a int32, b int64) int32 { return a ^ int32(b) })
	return emterp.Config{Imports: &imports, Fuel: 5000, MaxMemory: 1 << 20, MaxFileBytes: 1 << 20, VirtualTime: true}
}

// requireNoFault fails on a Go panic that came back as an error: wazero recovers those of its callbacks.
func requireNoFault(t testing.TB, err error) {
	t.Helper()
	require.NotErrorAs(t, err, new(runtime.Error))
	require.NotErrorAs(t, err, new(*emterp.PanicError))
}

// exercise runs an instance for a few stops, looks at each as a caller would, and closes it.
func exercise(t *testing.T, in *emterp.Instance) {
	defer func() { require.NoError(t, in.Close()) }()
	// A guest may wait in place for input that never comes.
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	for range 12 {
		in.Waiting()
		if fork, err := in.Fork(confined()); err == nil {
			require.NoError(t, fork.Close())
		}
		in.SetFuel(2000)
		done, err := in.Resume(ctx)
		if requireNoFault(t, err); done || err != nil && !errors.Is(err, emterp.ErrOutOfFuel) {
			break
		}
	}
	require.LessOrEqual(t, int64(len(in.Memory())), confined().MaxMemory)
}

// runFile runs main and the exports of a module or a .emt file, if it is accepted.
func runFile(t *testing.T, file []byte, options *emterp.CompileOptions) {
	p, err := emterp.Compile(file, options)
	if err != nil {
		return
	}
	defer func() { require.NoError(t, p.Close()) }()
	m, err := wasm.Decode(p.Source())
	require.NoError(t, err)
	for _, e := range m.Exports[:min(len(m.Exports), 4)] {
		if e.Kind != wasm.ExternFunc {
			continue
		}
		in, err := p.Instantiate(confined())
		if err != nil {
			require.NotContains(t, err.Error(), "native functions", "wazero must take what is generated from a valid module")
			return
		}
		args := make([]any, len(m.FuncType(e.Index).Params))
		for i, param := range m.FuncType(e.Index).Params {
			if param > wasm.V128 {
				args[i] = 3
			}
		}
		requireNoFault(t, in.Start(e.Name, args...))
		exercise(t, in)
	}
}

func seedModules(t testing.TB) [][]byte {
	return [][]byte{assemble(t, "tour.wat"), assemble(t, "store.wat"), assemble(t, "threads.wat"), testkit.RandomModule(1), testkit.RandomModule(6)}
}

// FuzzModule checks that a module is refused, or is written back as the same module and runs without a fault.
func FuzzModule(f *testing.F) {
	for i, module := range seedModules(f) {
		f.Add(module, i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, module []byte, interpret bool) {
		m, err := wasm.Decode(module)
		if err != nil || m.Validate() != nil {
			return
		}
		written := m.Encode()
		again, err := wasm.Decode(written)
		require.NoError(t, err)
		require.NoError(t, again.Validate())
		require.Equal(t, written, again.Encode())
		runFile(t, module, &emterp.CompileOptions{InterpretAll: interpret})
	})
}

func seedFiles(t testing.TB, lists ...string) (files []*container.File) {
	for _, module := range seedModules(t) {
		for _, list := range lists {
			file, err := container.Read(stored(t, compile(t, module, list)))
			require.NoError(t, err)
			files = append(files, file)
		}
	}
	return files
}

// runSealed gives a .emt file a valid checksum, and runs it.
func runSealed(t *testing.T, file *container.File) {
	var sealed bytes.Buffer
	_, err := file.Write(&sealed)
	require.NoError(t, err)
	runFile(t, sealed.Bytes(), nil)
}

// FuzzBytecode runs whatever the verifier accepts.
func FuzzBytecode(f *testing.F) {
	files := seedFiles(f, allBytecode)
	for i, file := range files {
		f.Add(uint8(i), file.Bytecode)
	}
	f.Fuzz(func(t *testing.T, which uint8, code []byte) {
		file := *files[int(which)%len(files)]
		file.Bytecode = code
		runSealed(t, &file)
	})
}

// FuzzEmt changes a whole file, which the checksum catches, and then its parts beneath the checksum.
func FuzzEmt(f *testing.F) {
	const mixed = "hot: *i*\n*t*\nfunc[2]"
	for _, file := range seedFiles(f, mixed) {
		var whole bytes.Buffer
		_, err := file.Write(&whole)
		require.NoError(f, err)
		var modes []byte
		for _, mode := range file.Modes {
			modes = append(modes, byte(mode))
		}
		f.Add(whole.Bytes()[len(file.Source):], file.Source, modes, uint64(0xff), file.Bytecode)
	}
	f.Fuzz(func(t *testing.T, sections, source, modes []byte, suspends uint64, code []byte) {
		if p, err := emterp.Compile(slices.Concat(source, sections), nil); err == nil {
			require.NoError(t, p.Close())
		}
		file := container.File{Source: source, Bytecode: code}
		for _, mode := range modes {
			file.Modes = append(file.Modes, whitelist.Mode(mode%3))
		}
		if m, err := wasm.Decode(source); err == nil {
			for fn := range m.ImportedFuncs() {
				file.Suspends = append(file.Suspends, suspends>>fn&1 != 0)
			}
		}
		runSealed(t, &file)
		file.Bytecode = []byte{0} // of no version, so that it is compiled again and any list fits
		runSealed(t, &file)
	})
}

func TestAFunctionWhoseOnlyLoopIsUnreachableRuns(t *testing.T) {
	module := testkit.Wat(t, `(module (func (export "_start") (return) (loop (br 0))))`)
	for _, list := range lists {
		require.NoError(t, instantiate(t, compile(t, module, list), emterp.Config{}).Run(t.Context()))
	}
}
