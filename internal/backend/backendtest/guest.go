package backendtest

import (
	_ "embed"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/sys/memory"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/whitelist"
)

//go:embed guest.wat
var source string

func planned(t *testing.T) *plan.Plan {
	m := testkit.Module(t, source)
	modes := map[string]whitelist.Mode{"interpreted": whitelist.Bytecode, "sum": whitelist.Hot, "keeps": whitelist.Hot}
	list := make([]whitelist.Mode, len(m.Funcs))
	for fn, f := range m.Funcs {
		list[fn] = modes[f.Name]
	}
	return plan.New(callgraph.New(m), plan.Request{List: list, Imports: []plan.Import{{Suspends: true}}, Metering: plan.Estimated})
}

// guest is an instance with the least that can be its [backend.Host].
type guest struct {
	backend.Instance
	t      *testing.T
	code   backend.Code
	module *rewrite.Module
	memory *memory.Memory
	table  []uint32

	// service runs the import and the bytecode function.
	service     func(values []uint64) bool
	stopsAtPoll bool
	spilled     []uint64
}

func newGuest(t *testing.T, b backend.Backend, code backend.Code) *guest {
	g := &guest{t: t, code: code, module: code.Module(), service: func([]uint64) bool { return true }}
	reserve := memory.New
	if b.NeedsGuardPages() {
		reserve = memory.NewGuarded
	}
	var err error
	g.memory, err = reserve(4 * wasm.PageSize)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, g.memory.Release()) })
	require.True(t, g.memory.Grow(wasm.PageSize))
	g.table = []uint32{g.fn("double") + 1, g.fn("reverse") + 1, 0}
	g.Instance, err = code.Instantiate(g)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, g.Close()) })
	return g
}

func (g *guest) Memory() []byte                        { return g.memory.Bytes() }
func (g *guest) GuardedMemory() unsafe.Pointer         { return g.memory.GuardedStart() }
func (g *guest) Table(uint32) []uint32                 { return g.table }
func (g *guest) Import(_ uint32, values []uint64) bool { return g.service(values) }

func (g *guest) Serve(index uint32, values []uint64) bool {
	switch s := g.module.Services[index]; s.Kind {
	case rewrite.Stub:
		return g.service(values)
	case rewrite.Poll, rewrite.PollHot:
		g.Polled()
		g.Global(g.module.Ticks).Set(plan.TicksPerPoll)
		return !g.stopsAtPoll
	case rewrite.Spill, rewrite.SpillLast:
		g.spilled = append(g.spilled, values[:s.ParamSlots]...)
	case rewrite.Instruction:
		require.Equal(g.t, wasm.OpMemoryGrow, s.Op)
		values[0] = g.grow(int(uint32(values[0])))
	}
	return true
}

// grow returns the number of pages that there were.
func (g *guest) grow(pages int) uint64 {
	before := len(g.Memory())
	require.True(g.t, g.memory.Grow(before+pages*wasm.PageSize))
	g.MemoryGrown()
	return uint64(before / wasm.PageSize)
}

func (g *guest) fn(name string) uint32 {
	fn := slices.IndexFunc(g.module.Source.Funcs, func(f wasm.Func) bool { return f.Name == name })
	require.GreaterOrEqual(g.t, fn, 0, name)
	return uint32(fn)
}

// call runs a function from i32 to i32, which must return.
func (g *guest) call(name string, argument uint32) uint32 {
	g.t.Helper()
	values := []uint64{uint64(argument)}
	require.Nil(g.t, g.Call(g.fn(name), values))
	return uint32(values[0])
}

// fails is call for a function that must end with this cause.
func (g *guest) fails(cause error, name string, argument uint32) *backend.Trap {
	g.t.Helper()
	trap := g.Call(g.fn(name), []uint64{uint64(argument)})
	require.NotNil(g.t, trap, name)
	require.ErrorIs(g.t, trap.Cause, cause)
	return trap
}

// stack returns the names in a trap's frames, which must be all of them.
func (g *guest) stack(trap *backend.Trap) (names []string) {
	frames, truncated := trap.Frames()
	require.False(g.t, truncated)
	for _, frame := range frames {
		names = append(names, g.module.Source.Funcs[frame.Func].Name)
	}
	return names
}
