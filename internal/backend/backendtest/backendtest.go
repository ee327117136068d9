// Package backendtest holds the tests that every back end must pass. They use its interface alone, without the engine.
package backendtest

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// Run tests a back end whose cache is empty. Each test has a new instance, of compiled code and then of loaded code.
func Run(t *testing.T, b backend.Backend) {
	p := planned(t)
	require.Empty(t, b.TooCostly(p.Graph.Module, p.List))
	compiled, err := b.Compile(t.Context(), p)
	require.NoError(t, err)
	loaded, err := b.Load(p)
	require.NoError(t, err)
	for origin, code := range map[string]backend.Code{"compiled": compiled, "loaded": loaded} {
		for name, test := range tests {
			t.Run(origin+"/"+name, func(t *testing.T) { test(t, newGuest(t, b, code)) })
		}
		require.NoError(t, code.Close())
	}
}

var tests = map[string]func(*testing.T, *guest){
	"values": everyType, "stubs": stubs, "globals": globals, "memory": memoryGrowth, "tables": tables,
	"traps": traps, "deep traps": deepTraps, "re-entry": reentry, "waiting": waiting, "abandoning": abandoning,
	"guarded frames": guardedFrames, "unwinding": unwinding, "loops": loops,
}

// dirty is an upper half that a back end must ignore in a slot of 32 bits.
const dirty = 0x7bad_0000 << 32

func everyType(t *testing.T, g *guest) {
	const narrowNaN, wideNaN = 0x7fa0_0001, 0xfff4_0000_0000_0001 // signalling, which a conversion would change
	values := []uint64{math.MaxUint32, 1<<63 | 2, narrowNaN, wideNaN, 5 << 40, 6 << 50, 7}
	require.Nil(t, g.Call(g.fn("reverse"), values))
	for _, narrow := range []int{0, 4, 6} {
		values[narrow] &= math.MaxUint32
	}
	require.Equal(t, []uint64{7, 5 << 40, 6 << 50, wideNaN, narrowNaN, 1<<63 | 2, math.MaxUint32}, values)
}

func stubs(t *testing.T, g *guest) {
	g.service = func(values []uint64) bool {
		require.Equal(t, []uint32{5, g.fn("interpreted")}, []uint32{uint32(values[0]), uint32(values[1])})
		values[0] = dirty | 40
		return true
	}
	require.EqualValues(t, 41, g.call("callsInterpreted", 5))
}

func globals(t *testing.T, g *guest) {
	narrow, wide := g.Global(0), g.Global(1)
	narrow.Set(10)
	wide.Set(math.Float64bits(1.5))
	g.service = func([]uint64) bool {
		require.EqualValues(t, 13, uint32(narrow.Get()))
		require.Equal(t, math.Float64bits(-1.5), wide.Get())
		narrow.Set(99)
		return true
	}
	require.EqualValues(t, 99, g.call("counts", 3))
}

func memoryGrowth(t *testing.T, g *guest) {
	g.call("load", wasm.PageSize-4)
	g.fails(vm.ErrOutOfBounds, "load", wasm.PageSize-3)
	g.grow(1)
	g.Memory()[wasm.PageSize] = 9
	require.EqualValues(t, 9, g.call("load", wasm.PageSize))

	require.EqualValues(t, 2, g.call("growsAndStores", 2*wasm.PageSize))
	require.EqualValues(t, 3, g.Memory()[2*wasm.PageSize])
	g.fails(vm.ErrOutOfBounds, "load", 3*wasm.PageSize)
}

func tables(t *testing.T, g *guest) {
	require.EqualValues(t, 6, g.call("indirect", 0))
	g.fails(vm.ErrSignatureMismatch, "indirect", 1)
	g.fails(vm.ErrNullElement, "indirect", 2)
	g.fails(vm.ErrUndefinedElement, "indirect", 3)

	g.table = append(g.table, g.fn("double")+1)
	g.table[0] = 0
	g.TableChanged(0, 3, 1)
	g.TableChanged(0, 0, 1)
	require.EqualValues(t, 6, g.call("indirect", 3))
	g.fails(vm.ErrNullElement, "indirect", 0)
}

func traps(t *testing.T, g *guest) {
	var ended []*backend.Trap
	cases := []struct {
		cause    error
		argument uint32
		stack    []string
	}{
		{vm.ErrDivideByZero, 0, []string{"quotient"}},
		{vm.ErrIntegerOverflow, math.MaxUint32, []string{"quotient"}},
		{vm.ErrInvalidConversion, 0x7fc0_0000, []string{"truncate"}},
		{vm.ErrIntegerOverflow, math.Float32bits(1e20), []string{"truncate"}},
		{vm.ErrOutOfBounds, math.MaxUint32, []string{"load", "outer"}},
		{vm.ErrUnreachable, 2, []string{"descend", "descend", "descend"}},
	}
	for _, c := range cases {
		ended = append(ended, g.fails(c.cause, c.stack[len(c.stack)-1], c.argument))
	}
	for i, c := range cases { // frames outlast later calls
		require.Equal(t, c.stack, g.stack(ended[i]))
	}
}

func deepTraps(t *testing.T, g *guest) {
	frames, truncated := g.fails(vm.ErrUnreachable, "descend", 1000).Frames()
	require.True(t, truncated)
	require.NotEmpty(t, frames)
	require.LessOrEqual(t, len(frames), backend.MaxFrames)

	frames, _ = g.fails(vm.ErrStackExhausted, "descend", math.MaxUint32).Frames()
	require.Equal(t, g.fn("descend"), frames[0].Func)
	require.EqualValues(t, 4, g.call("double", 2))
}

func reentry(t *testing.T, g *guest) {
	g.service = func(values []uint64) bool {
		if n := uint32(values[0]); n > 0 {
			require.Equal(t, []string{"quotient"}, g.stack(g.fails(vm.ErrDivideByZero, "quotient", 0)))
			values[0] = uint64(g.call("serves", n-1))
		} else {
			runtime.GC() // which walks Go's stack through all the calls
		}
		return true
	}
	require.EqualValues(t, 30*31/2, g.call("serves", 30))
}

// waiting ends two calls in the order in which they began.
func waiting(t *testing.T, g *guest) {
	arrived, results := make(chan chan uint64), make(chan uint64)
	g.service = func(values []uint64) bool {
		answer := make(chan uint64)
		arrived <- answer
		values[0] = <-answer
		return true
	}
	begin := func(argument uint64) chan uint64 {
		fn, values := g.fn("serves"), []uint64{argument}
		go func() {
			if g.Call(fn, values) != nil {
				values[0] = 0
			}
			results <- values[0] & math.MaxUint32
		}()
		return <-arrived
	}
	first, second := begin(1), begin(2)
	g.Rest()
	runtime.GC()
	first <- 10
	require.EqualValues(t, 11, <-results)
	second <- 20
	require.EqualValues(t, 22, <-results)
}

func abandoning(t *testing.T, g *guest) {
	g.service = func(values []uint64) bool {
		if uint32(values[0]) == 0 {
			return false
		}
		require.Equal(t, []string{"service", "serves", "servesBelow"}, g.stack(g.fails(backend.ErrAbandoned, "servesBelow", 0)))
		return true
	}
	require.EqualValues(t, 2, g.call("serves", 1), "only the newest call ends")

	g.stopsAtPoll = true
	g.Global(g.module.Ticks).Set(math.MaxUint64)
	g.fails(backend.ErrAbandoned, "spin", 0)
}

func guardedFrames(t *testing.T, g *guest) {
	var found []uint32
	g.service = func([]uint64) bool {
		require.Positive(t, uint32(g.Global(g.module.Guards).Get()))
		found = g.AppendGuarded(nil, g.fn("servesBelow"))
		return true
	}
	g.call("servesBelow", 0)
	slices.Sort(found)
	require.Equal(t, []uint32{g.fn("serves"), g.fn("servesBelow")}, slices.Compact(found))
	require.Zero(t, uint32(g.Global(g.module.Guards).Get()))
}

func unwinding(t *testing.T, g *guest) {
	g.service = func([]uint64) bool {
		g.Global(g.module.Unwinding).Set(1)
		return true
	}
	g.call("keeps", 77)
	require.Len(t, g.spilled, 2)
	require.EqualValues(t, 77, uint32(g.spilled[0]))
	require.EqualValues(t, g.fn("keeps"), g.spilled[1]>>32)
}

func loops(t *testing.T, g *guest) {
	fn := g.fn("sum")
	sites := g.module.Sites(fn)
	site := 1 + slices.IndexFunc(sites[1:], func(s unwind.Site) bool { return !s.Calling }) // the first is the entry
	loop, err := g.code.CompileLoop(t.Context(), fn, site)
	require.NoError(t, err)
	enter := func(frame ...uint64) (uint32, *backend.Trap) {
		values := make([]uint64, 2*len(sites[site].Values))
		for i, v := range sites[site].Values {
			values[i] = frame[v.Slot]
		}
		trap := g.CallLoop(loop, values)
		return uint32(values[0]), trap
	}
	_, trap := enter(wasm.PageSize+4, 0)
	require.NotNil(t, trap)
	require.Equal(t, []string{"load", "sum"}, g.stack(trap))

	g.grow(1)
	binary.LittleEndian.PutUint32(g.Memory(), 20)
	binary.LittleEndian.PutUint32(g.Memory()[wasm.PageSize:], 3)
	total, trap := enter(dirty|(wasm.PageSize+4), 100)
	require.Nil(t, trap)
	require.EqualValues(t, 123, total)
}
