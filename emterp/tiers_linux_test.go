//go:build amd64 || arm64

package emterp_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/backend/llvm/compiler"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// churner steps a generator in one loop for ever, and keeps its count at 0 and its value at 8.
// Its ballast makes it too large to be compiled before it starts.
func churner(t *testing.T, ballast int) []byte {
	return testkit.Wat(t, `(module (memory 1)
		(func $ballast (export "ballast") `+strings.Repeat("(drop (i64.const 0x7fffffffffffffff))", ballast)+`)
		(func $next (param i64) (result i64) (i64.add (i64.mul (local.get 0) (i64.const 6364136223846793005)) (i64.const 1)))
		(func $main (export "_start") (local $count i64) (local $value i64)
			(loop
				(i64.store (i32.const 0) (local.tee $count (i64.add (local.get $count) (i64.const 1))))
				(i64.store (i32.const 8) (local.tee $value (call $next (local.get $value))))
				(br 0))))`)
}

const (
	large, small = 4000, 0
	fuelSlice    = 2_000_000
	// patience only catches what would never end.
	patience = time.Minute
)

var metered = emterp.Config{Fuel: 1}

// churned returns the churner's value after so many rounds, by squaring its step.
func churned(rounds uint64) (value uint64) {
	for factor, term := uint64(6364136223846793005), uint64(1); rounds > 0; rounds /= 2 {
		if rounds%2 == 1 {
			value = value*factor + term
		}
		factor, term = factor*factor, term*factor+term
	}
	return value
}

func rounds(in *emterp.Instance) uint64 { return binary.LittleEndian.Uint64(in.Memory()) }

// churn runs a slice of fuel. The value and the fuel used must then be what the VM alone would have.
func churn(t *testing.T, in *emterp.Instance, fuel int64) {
	t.Helper()
	before, used := rounds(in), in.FuelUsed()
	in.SetFuel(fuel)
	require.ErrorIs(t, in.Run(t.Context()), emterp.ErrOutOfFuel)
	require.Greater(t, rounds(in), before)
	require.Equal(t, churned(rounds(in)), binary.LittleEndian.Uint64(in.Memory()[8:]))
	if before > 0 {
		require.Equal(t, int64(rounds(in)-before)*fuelPerRound(t), in.FuelUsed()-used)
	}
}

var measuredFuel int64

func fuelPerRound(t *testing.T) int64 {
	if measuredFuel == 0 {
		in := kept(t)(programOf(t, churner(t, small), &emterp.CompileOptions{InterpretAll: true}).Instantiate(emterp.Config{Fuel: 100}))
		require.ErrorIs(t, in.Run(t.Context()), emterp.ErrOutOfFuel)
		before, used := rounds(in), in.FuelUsed()
		in.SetFuel(1000)
		require.ErrorIs(t, in.Run(t.Context()), emterp.ErrOutOfFuel)
		measuredFuel = (in.FuelUsed() - used) / int64(rounds(in)-before)
	}
	return measuredFuel
}

func churnUntil(t *testing.T, in *emterp.Instance, what string, reached func() bool) {
	t.Helper()
	for start := time.Now(); !reached(); churn(t, in, fuelSlice) {
		require.Less(t, time.Since(start), patience, "waiting for %s", what)
	}
}

// churnInto runs until the loop has gone on in a back end's code.
func churnInto(t *testing.T, in *emterp.Instance, backend emterp.Backend) {
	t.Helper()
	churnUntil(t, in, string(backend), func() bool { return in.Stats().Backend == backend })
	entries := in.Stats().LoopEntries
	churnUntil(t, in, "the loop's code", func() bool { return in.Stats().LoopEntries > entries })
}

func restoredIn(t *testing.T, p *emterp.Program, from *emterp.Instance) *emterp.Instance {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, from.Save(&file))
	in := kept(t)(p.Restore(&file, metered))
	require.Equal(t, rounds(from), rounds(in))
	require.Equal(t, from.FuelUsed(), in.FuelUsed())
	return in
}

// fakeCompiler makes a script the compiler. It has the real one in $real, and a folder in $dir.
func fakeCompiler(t *testing.T, script string) (dir string) {
	dir = t.TempDir()
	path := filepath.Join(dir, "fake")
	text := fmt.Sprintf("#!/bin/sh\nreal=%q dir=%q\n[ $1 = --version ] && exec $real --version\n%s\n", testkit.Tool(t, "clang"), dir, script)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o755))
	t.Setenv(compiler.Variable, path)
	return dir
}

func TestALoopMovesFromTheVMToWazeroToLLVM(t *testing.T) {
	// The compiler waits, so that wazero has its turn on any machine.
	dir := fakeCompiler(t, `until [ -e $dir/go ]; do sleep 0.02; done; exec $real "$@"`)
	module, cache := churner(t, large), t.TempDir()
	p := programOf(t, module, &emterp.CompileOptions{Backend: emterp.Auto, CacheDir: cache})
	in := kept(t)(p.Instantiate(metered))
	interpreter := programOf(t, module, &emterp.CompileOptions{InterpretAll: true})
	copiesGoOn := func() {
		fork := kept(t)(in.Fork(metered))
		for _, other := range []*emterp.Instance{restoredIn(t, interpreter, in), restoredIn(t, p, in), fork, in} {
			churn(t, other, 10_000)
			require.Equal(t, rounds(restoredIn(t, interpreter, other)), rounds(other))
		}
		require.Equal(t, in.Memory(), fork.Memory())
		require.Equal(t, in.FuelUsed(), fork.FuelUsed())
	}
	require.Empty(t, in.Stats().Backend)
	churn(t, in, 100)
	copiesGoOn()
	churnInto(t, in, emterp.Wazero)
	copiesGoOn()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o644))
	churnInto(t, in, emterp.LLVM)
	copiesGoOn()

	warm := programOf(t, module, &emterp.CompileOptions{Backend: emterp.Auto, CacheDir: cache})
	require.Equal(t, emterp.LLVM, kept(t)(warm.Instantiate(metered)).Stats().Backend, "the cache has the code")
}

func TestSnapshotsMoveBetweenBackEnds(t *testing.T) {
	testkit.RunsLLVM(t)
	module := churner(t, small)
	in := kept(t)(programOf(t, module, nil).Instantiate(metered))
	churn(t, in, 1000)
	for _, backend := range []emterp.Backend{emterp.LLVM, emterp.Wazero, emterp.LLVM} {
		in = restoredIn(t, programOf(t, module, &emterp.CompileOptions{Backend: backend}), in)
		churnInto(t, in, backend)
	}
}

func TestAPreparedProgramStartsCompiled(t *testing.T) {
	testkit.RunsLLVM(t)
	for backend, want := range map[emterp.Backend]emterp.Backend{emterp.Wazero: emterp.Wazero, emterp.Auto: emterp.LLVM} {
		p := programOf(t, churner(t, large), &emterp.CompileOptions{Backend: backend, CacheDir: t.TempDir()})
		require.NoError(t, p.Prepare(t.Context(), metered))
		require.Equal(t, want, kept(t)(p.Instantiate(metered)).Stats().Backend)
	}
}

// messages is a log that other goroutines may write.
type messages chan string

func (m messages) Write(text []byte) (int, error) {
	m <- string(text)
	return len(text), nil
}

func lower[T any](t *testing.T, limit *T, value T) {
	before := *limit
	*limit = value
	t.Cleanup(func() { *limit = before })
}

func TestAFailingCompiler(t *testing.T) {
	lower(t, &compiler.BaseTime, time.Second)
	lower(t, &compiler.TimePerByte, 0)
	lower(t, &compiler.MaxMemory, 512<<20)
	for name, c := range map[string]struct{ script, cause string }{
		"error":   {"echo 'no registers left' >&2; exit 1", "fake failed: no registers left"},
		"crash":   {"kill -SEGV $$", "fake failed: signal: segmentation fault"},
		"rubbish": {"echo rubbish", "compiling with llvm"},
		"time":    {"while :; do :; done", "fake took over 1s"},
		"memory":  {`until [ $(ulimit -v) = 524288 ]; do :; done; echo 'LLVM ERROR: out of memory' >&2; exit 1`, "fake needed over 512 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			fakeCompiler(t, c.script)
			module, cache := churner(t, small), t.TempDir()
			_, err := programOf(t, module, &emterp.CompileOptions{Backend: emterp.LLVM, CacheDir: cache}).Instantiate(metered)
			require.ErrorContains(t, err, c.cause)

			log := make(messages, 10)
			p := programOf(t, module, &emterp.CompileOptions{Backend: emterp.Auto, CacheDir: cache, Log: log})
			in := kept(t)(p.Instantiate(metered))
			churnUntil(t, in, "the warning", func() bool { return len(log) > 0 })
			require.Contains(t, <-log, c.cause)
			churnInto(t, in, emterp.Wazero)
			require.NoError(t, p.Prepare(t.Context(), metered))
			require.Empty(t, log)
		})
	}
}

func TestNoCompilerOutlivesItsProgram(t *testing.T) {
	dir := fakeCompiler(t, `echo $$ >> $dir/pids; exec sleep 600`)
	p := programOf(t, churner(t, small), &emterp.CompileOptions{Backend: emterp.Auto, CacheDir: t.TempDir()})
	in := kept(t)(p.Instantiate(metered))
	pids := func() []string {
		text, _ := os.ReadFile(filepath.Join(dir, "pids"))
		return strings.Fields(string(text))
	}
	churnUntil(t, in, "a compiler", func() bool { return len(pids()) > 0 })
	require.NoError(t, errors.Join(in.Close(), p.Close()))
	for _, text := range pids() {
		pid, err := strconv.Atoi(text)
		require.NoError(t, err)
		require.Eventually(t, func() bool { return syscall.Kill(pid, 0) != nil }, patience, time.Millisecond)
	}
}

func TestInstancesAreRefusedWhileTheProcessCanStillWork(t *testing.T) {
	testkit.RunsLLVM(t)
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	module, config := churner(t, small), emterp.Config{Fuel: 1, MaxMemory: 1 << 20}
	p, auto := programOf(t, module, &emterp.CompileOptions{Backend: emterp.LLVM}), programOf(t, module, &emterp.CompileOptions{Backend: emterp.Auto})
	require.NoError(t, errors.Join(p.Prepare(t.Context(), config), auto.Prepare(t.Context(), config)))
	// Systems differ in their limits. This one keeps the test short on all of them.
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: 1 << 40, Max: math.MaxUint64}))
	var all []*emterp.Instance
	in, err := p.Instantiate(config)
	for ; err == nil; in, err = p.Instantiate(config) {
		all = append(all, kept(t)(in, nil))
		churn(t, in, 100)
	}
	require.Regexp(t, `\d+ guest memories .*address space: close some instances`, err.Error())
	require.Greater(t, len(all), 50)
	churn(t, all[0], 100)

	churnInto(t, kept(t)(auto.Instantiate(config)), emterp.Wazero)
	require.NoError(t, errors.Join(all[0].Close(), all[1].Close()))
	churn(t, kept(t)(p.Instantiate(config)), 100)
}
