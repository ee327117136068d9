package engine_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/llvm"
	"github.com/emterp/emterp/internal/backend/wazero"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/whitelist"
)

// split is a way to divide a module: each function gets one of its modes at random.
type split struct {
	name  string
	modes []whitelist.Mode
	// stops forces stops at random points, and moves the guest to a new instance at each.
	stops        bool
	backend      backend.Backend
	scheduleSeed uint64
}

var anyMode = []whitelist.Mode{whitelist.Native, whitelist.Bytecode, whitelist.Hot}

var splits = []split{
	{name: "bytecode", modes: []whitelist.Mode{whitelist.Bytecode}, backend: wazero.Backend{}},
	{name: "native", modes: []whitelist.Mode{whitelist.Native}, backend: wazero.Backend{}},
	{name: "mixed", modes: anyMode, backend: wazero.Backend{}},
	{name: "stopping", modes: anyMode, stops: true, backend: wazero.Backend{}},
}

// llvmSplits is empty on a system where that back end cannot run.
func llvmSplits(t testing.TB) []split {
	if !testkit.RunsLLVM(t) {
		return nil
	}
	return []split{
		{name: "native on llvm", modes: []whitelist.Mode{whitelist.Native}, backend: llvm.Backend{}},
		{name: "mixed on llvm", modes: anyMode, backend: llvm.Backend{}},
		{name: "stopping on llvm", modes: anyMode, stops: true, backend: llvm.Backend{}},
	}
}

// withLLVM adds the splits of LLVM: in a sweep all, and otherwise the one that the seed picks.
func withLLVM(t testing.TB, others []split, seed uint64) []split {
	added := llvmSplits(t)
	if len(added) > 0 && testkit.Sweep(1, len(added)) == 1 {
		added = added[seed%uint64(len(added)):][:1]
	}
	return slices.Concat(others, added)
}

// program divides m. Its bytecode goes through the stored form and the verifier.
func (s split) program(t testing.TB, m *wasm.Module, random *rand.Rand, suspends func(wasm.Import) bool) *engine.Program {
	t.Helper()
	modes := make([]whitelist.Mode, len(m.Funcs))
	var listed []uint32
	var suspending []bool
	for fn, f := range m.Funcs {
		if f.Import != nil {
			suspending = append(suspending, suspends(*f.Import))
		} else if modes[fn] = s.modes[random.IntN(len(s.modes))]; modes[fn] == whitelist.Bytecode {
			listed = append(listed, uint32(fn))
		}
	}
	compiled := bytecode.CompileAll(m, listed)
	code, err := bytecode.Decode(m, bytecode.Encode(compiled))
	require.NoError(t, err)
	require.Equal(t, compiled, code)
	p := engine.NewProgram(callgraph.New(m), modes, suspending, code, engine.Strategy{Backend: s.backend, Waits: true})
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	return p
}

// guest is an instance that may be replaced by a restored copy of itself.
type guest struct {
	*engine.Instance
	config engine.Config
	random *rand.Rand
	// others holds programs of the same module under other splits, for the copies to run.
	others []*engine.Program
	// moved lets the guest's services follow it.
	moved func(from *engine.Instance)
	hops  int
}

// hop moves the guest through a snapshot.
func (g *guest) hop(t testing.TB) {
	t.Helper()
	state, err := g.State()
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, snapshot.Write(&file, &snapshot.Snapshot{State: *state}, g.Memory()))
	r, err := snapshot.Open(&file)
	require.NoError(t, err)
	defer r.Close()
	old, p := g.Instance, g.Program
	if len(g.others) > 0 {
		p = g.others[g.random.IntN(len(g.others))]
	}
	g.Instance, err = p.Restore(g.config, &r.State)
	require.NoError(t, err)
	_, err = r.ReadMemory(g.Memory())
	require.NoError(t, err)
	require.NoError(t, g.Check())
	copy(g.Bindings, old.Bindings)
	if g.moved != nil {
		g.moved(old)
	}
	require.NoError(t, old.Close())
	g.hops++
}

// finish runs the call in progress to its end. A metered guest hops at fuel stops, which grow rarer
// by the given percentage, and at some of its suspensions.
func (g *guest) finish(t testing.TB, growth int64) error {
	t.Helper()
	// A check walks the whole stack, so outside a sweep only some of a long run's stops get one.
	const alwaysChecked, checkEvery = 1000, 61
	for fuel, stops := int64(4), 0; ; stops++ {
		if g.config.Metered {
			g.SetFuel(g.random.Int64N(fuel))
		}
		outcome, err := g.Resume(context.Background())
		ended := err != nil || outcome == engine.Finished
		if ended || stops < alwaysChecked || stops%testkit.Sweep(checkEvery, 1) == 0 {
			require.NoError(t, g.Check())
		}
		if ended {
			return err
		}
		if outcome == engine.OutOfFuel {
			fuel += 1 + fuel*growth/100
		}
		if g.config.Metered && (outcome == engine.OutOfFuel || g.random.IntN(1+g.hops*g.hops) < 16) {
			g.hop(t)
		}
		g.Await(context.Background())
	}
}
