package robustness

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

var lists = map[string]string{"bytecode": allBytecode, "hot": allHot, "native": allNative}

func instantiate(t testing.TB, p *emterp.Program, config emterp.Config) *emterp.Instance {
	t.Helper()
	config.VirtualTime = true
	in, err := p.Instantiate(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	return in
}

// guest declares the usual imports and a memory of one page before the given fields.
func guest(t testing.TB, fields string) []byte {
	t.Helper()
	return testkit.Wat(t, `(module
		(import "env" "emscripten_sleep" (func $sleep (param i32)))
		(import "emterp" "setjmp" (func $setjmp (param i32) (result i32)))
		(import "emterp" "fiber_init" (func $fiber_init (param i32 i32 i32 i32)))
		(import "emterp" "fiber_swap" (func $fiber_swap (param i32 i32)))
		`+fields+`
		(memory 1)
		(global $sp (mut i32) (i32.const 0))
		(global $count (mut i32) (i32.const 0))
		(func $next (result i32) (global.set $count (i32.add (global.get $count) (i32.const 1))) (global.get $count))
		(func (export "count") (result i32) (global.get $count)))`)
}

func call(t testing.TB, in *emterp.Instance, name string, args ...any) int {
	t.Helper()
	results, err := in.Call(t.Context(), name, args...)
	require.NoError(t, err)
	return int(results[0].(int32))
}

func locals(n int) string { return "(local" + strings.Repeat(" i64", n) + ")" }

func TestAModuleIsAcceptedAtEachLimitAndRefusedPastIt(t *testing.T) {
	// Each writes a module with n of something. The builder adds two functions, two types and a global.
	for _, c := range []struct {
		refusal string
		limit   int
		write   func(b *builder, n int) (locals int)
	}{
		{"parameters or results", wasm.MaxSignature, func(b *builder, n int) int { b.wideType(n, 0); return 0 }},
		{"too many locals", wasm.MaxLocals, func(_ *builder, n int) int { return n }},
		{"locals: the limits", wasm.MaxModuleLocals, func(b *builder, n int) int {
			for ; n > wasm.MaxLocals; n -= wasm.MaxLocals {
				b.define(0, wasm.MaxLocals)
			}
			return n
		}},
		{"operands on the stack", wasm.MaxOperands, func(b *builder, n int) int {
			for range n {
				b.I32(0)
			}
			b.Op(wasm.OpReturn)
			return 0
		}},
		{"too many functions", wasm.MaxFuncs, func(b *builder, n int) int {
			for range n - 2 {
				b.define(0, 0)
			}
			return 0
		}},
		{"too many imported functions", wasm.MaxImports, func(b *builder, n int) int { b.Funcs = slices.Repeat(b.Funcs, n); return 0 }},
		{"too many different signatures", wasm.MaxTypes, func(b *builder, n int) int { return shapes["many types"](b, n-2) }},
		{"too many parameters and results", wasm.MaxModuleValues, func(b *builder, n int) int {
			for n--; n > 0; n -= wasm.MaxSignature {
				b.define(b.wideType(min(n, wasm.MaxSignature), 0), 0)
			}
			return 0
		}},
		{"too many globals", wasm.MaxGlobals, func(b *builder, n int) int { b.Globals = slices.Repeat(b.Globals, n); return 0 }},
		{"too many tables", wasm.MaxTables, func(b *builder, n int) int {
			b.Tables = slices.Repeat([]wasm.Table{{Elem: wasm.FuncRef}}, n)
			return 0
		}},
	} {
		capped(t, strings.ReplaceAll(c.refusal, ":", ""), 1024*mib, func(t *testing.T) {
			at, past := newBuilder(), newBuilder()
			p, err := emterp.Compile(at.finish(c.write(at, c.limit)), &emterp.CompileOptions{InterpretAll: true})
			require.NoError(t, err)
			require.NoError(t, instantiate(t, p, emterp.Config{}).Run(t.Context()))
			_, err = emterp.Compile(past.finish(c.write(past, c.limit+1)), nil)
			require.ErrorContains(t, err, c.refusal)
			require.ErrorContains(t, err, fmt.Sprint(c.limit))
		})
	}
}

// At these sizes a cost that grows with the square breaks a cap.
func TestNoShapeOfModuleCostsMoreThanItsSize(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		capped(t, name, uint64(testkit.Sweep(768, 2048))*mib, func(t *testing.T) {
			n := testkit.Sweep(20_000, 100_000)
			switch name {
			case "many types":
				n = testkit.Sweep(2000, wasm.MaxTypes-2)
			case "wide functions", "unused locals in many functions":
				n = 20_000 // more would pass a limit
			}
			module := shaped(name, n)
			for _, list := range []string{allBytecode, allHot, allNative}[:testkit.Sweep(2, 3)] {
				p := compile(t, module, list)
				in := instantiate(t, p, emterp.Config{})
				done, err := in.Resume(t.Context())
				require.NoError(t, err)
				require.False(t, done)
				if list != allNative {
					in, err = p.Restore(bytes.NewReader(saved(t, in)), emterp.Config{VirtualTime: true})
					require.NoError(t, err)
				}
				require.NoError(t, in.Run(t.Context()))
				require.NoError(t, in.Close())
			}
		})
	}
}

func TestMemoryAndTablesStopAtTheirLimits(t *testing.T) {
	capped(t, "all", 256*mib, func(t *testing.T) {
		module := guest(t, `(table $a 1 funcref) (table $b 1 externref)
			(func (export "memory") (param i32) (result i32) (memory.grow (local.get 0)))
			(func (export "last") (result i32) (i32.load (i32.sub (i32.shl (memory.size) (i32.const 16)) (i32.const 4))))
			(func (export "a") (param i32) (result i32) (table.grow $a (ref.func $next) (local.get 0)))
			(func (export "b") (param i32) (result i32) (table.grow $b (ref.null extern) (local.get 0)))
			(elem declare func $next)`)
		for name, list := range lists {
			p := compile(t, module, list)
			for limit, pages := range map[int64]int{0: wasm.MaxPages, 3*wasm.PageSize + 1: 3} {
				in := instantiate(t, p, emterp.Config{MaxMemory: limit})
				assert.Equal(t, -1, call(t, in, "memory", pages), name)
				assert.Equal(t, -1, call(t, in, "memory", -1), name)
				assert.Equal(t, 1, call(t, in, "memory", pages-1), name)
				assert.Equal(t, -1, call(t, in, "memory", 1), name)
				assert.Equal(t, 0, call(t, in, "last"), name)
			}
			in := instantiate(t, p, emterp.Config{})
			assert.Equal(t, -1, call(t, in, "a", -1), name)
			assert.Equal(t, 1, call(t, in, "a", vm.MaxTableElements-3), name)
			assert.Equal(t, -1, call(t, in, "b", 2), name)
			assert.Equal(t, 1, call(t, in, "b", 1), name)
			_, err := p.Instantiate(emterp.Config{MaxMemory: wasm.PageSize - 1})
			assert.ErrorContains(t, err, "the program needs 64 KiB of memory", name)
			_, err = compile(t, testkit.Wat(t, `(module (table 4000000000 funcref) (func))`), list).Instantiate(emterp.Config{})
			assert.ErrorContains(t, err, fmt.Sprint("more than ", vm.MaxTableElements, " elements"), name)
		}
	})
}

func TestEndlessRecursionTraps(t *testing.T) {
	const pair = `(func $a (export "_start") (drop (call $next)) (call $b)) (func $b (call $a))`
	// So many values are live at so many calls that this one cannot be hot.
	crowded := `(func $a (export "_start") ` + strings.Repeat("(i32.const 0)", 300) + `(if (global.get $sp) (then ` +
		strings.Repeat("(call $sleep (i32.const 0))", 300) + `)) (call $b) (return)) (func $b (call $a))`
	for _, c := range []struct {
		name, fields, list string
		config             emterp.Config
		frames             int // if it is known
	}{
		{"bytecode", pair, allBytecode, emterp.Config{}, vm.MaxDepth},
		{"native", pair, allNative, emterp.Config{}, 0},
		{"hot", pair, allHot, emterp.Config{}, 0},
		{"both engines", pair, "a", emterp.Config{}, 0},
		{"both engines unchecked", crowded, "hot: a", emterp.Config{NoInterrupt: true, MaxMemory: mib}, 0},
		{"large frames", `(func $a (export "_start") ` + locals(1<<16) + ` (drop (call $next)) (call $a))`, allBytecode, emterp.Config{}, vm.MaxSlots >> 15},
	} {
		capped(t, c.name, 768*mib, func(t *testing.T) {
			in := instantiate(t, compile(t, guest(t, c.fields), c.list), c.config)
			require.ErrorIs(t, in.Run(t.Context()), vm.ErrStackExhausted)
			if c.frames > 0 {
				require.InDelta(t, c.frames/2, call(t, in, "count"), 2)
			}
		})
	}
}

func TestATrapShowsItsInnermostFrames(t *testing.T) {
	const shown = 64
	capped(t, "all", 256*mib, func(t *testing.T) {
		p := compile(t, guest(t, `(func $a (export "descend") (param i32)
			(if (i32.eq (call $next) (local.get 0)) (then (unreachable))) (call $a (local.get 0)))`), allBytecode)
		for _, depth := range []int{shown, shown + 1} {
			_, err := instantiate(t, p, emterp.Config{}).Call(t.Context(), "descend", depth)
			var trap *emterp.TrapError
			require.ErrorAs(t, err, &trap)
			assert.Len(t, trap.Stack, shown)
			assert.Equal(t, depth > shown, trap.Truncated)
		}
	})
}

func TestDeepCallsBetweenTheEnginesAreInterpreted(t *testing.T) {
	capped(t, "all", 256*mib, func(t *testing.T) {
		in := instantiate(t, compile(t, guest(t, `(func $a (export "_start") (if (i32.lt_u (call $next) (i32.const 1000)) (then (call $b))))
			(func $b (call $a))`), "a\nnext"), emterp.Config{})
		require.NoError(t, in.Run(t.Context()))
		assert.EqualValues(t, 16, in.Stats().IntoNative)
		assert.Equal(t, 1000, call(t, in, "count"))
	})
}

func TestAGuestCannotTakeMemoryPastTheLimit(t *testing.T) {
	const (
		fibers = `(table 1 funcref) (elem (i32.const 0) $fiber)
			(func (export "_start") (loop
				(call $fiber_init (call $next) (i32.const 0) (i32.const 0) (i32.const 0))
				(call $fiber_swap (i32.const 0) (global.get $count))
				(br 0)))`
		descend = `(func $descend (param $n i32)
			(if (local.get $n) (then (call $descend (i32.sub (local.get $n) (i32.const 1)))) (else BOTTOM)))`
		back = `(call $fiber_swap (global.get $count) (i32.const 0))`
	)
	deepFibers := fibers + `(func $fiber (param i32) (call $descend (i32.const 10000)))` + strings.Replace(descend, "BOTTOM", back, 1)
	for _, c := range []struct{ name, fields, list, trap string }{
		{"one stack", `(func $a (export "_start") ` + locals(1000) + ` (call $a))`, allBytecode, "call stack exhausted"},
		{"small fibers", fibers + `(func $fiber (param i32) ` + back + `)`, allBytecode, "too many fibers"},
		{"deep fibers", deepFibers, allBytecode, "call stack exhausted"},
		{"deep hot fibers", deepFibers, allHot, "call stack exhausted"},
		{"parked fibers", deepFibers, allNative, "call stack exhausted"},
		{"jump buffers", `(func $a (export "_start") (local $i i32) ` + locals(1000) + `
			(loop (drop (call $setjmp (local.get $i))) (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 1000))))
			(call $a))`, allBytecode, "call stack exhausted"},
	} {
		capped(t, c.name, 5*state.MinStackRoom, func(t *testing.T) {
			in := instantiate(t, compile(t, guest(t, c.fields), c.list), emterp.Config{MaxMemory: mib})
			require.ErrorContains(t, in.Run(t.Context()), c.trap)
		})
	}
	capped(t, "copies of many loops", 256*mib, func(t *testing.T) {
		const spin = `(loop (br_if 0 (i32.and (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 0x3ffff))))`
		const loops = 400
		// Each sleep moves the frame to the VM, where the next loop grows hot.
		p := compile(t, guest(t, `(func (export "_start") (local $i i32)`+strings.Repeat(`(call $sleep (i32.const 1))`+spin, loops)+`)`), allHot)
		in := instantiate(t, p, emterp.Config{})
		suspend(t, in, loops)
		require.NoError(t, in.Run(t.Context()))
	})
	capped(t, "compiled stacks", 512*mib, func(t *testing.T) {
		fields, calls := strings.Replace(descend, "BOTTOM", "", 1), ""
		for i := range 100 {
			fields += fmt.Sprintf(`(func $f%d (call $descend (i32.const 200000)))`, i)
			calls += fmt.Sprintf(`(call $f%d)`, i)
		}
		p := compile(t, guest(t, fields+`(func $main (export "_start") `+calls+`)`), "main")
		require.NoError(t, instantiate(t, p, emterp.Config{MaxMemory: mib}).Run(t.Context()))
	})
}

func sweepOnly(t *testing.T) {
	if testkit.Sweep(0, 1) == 0 {
		t.Skip("takes over a gigabyte: set EMTERP_SWEEP")
	}
}

func TestAllStacksTogetherStopAtAGibibyte(t *testing.T) {
	sweepOnly(t)
	// A fiber's one frame takes 4 MiB, and its stack twice that. The 128th takes the room that is left, and the next traps.
	module := guest(t, `(table 1 funcref) (elem (i32.const 0) $fiber)
		(func (export "_start") (loop
			(call $fiber_init (call $next) (i32.const 0) (i32.const 0) (i32.const 0))
			(call $fiber_swap (i32.const 0) (global.get $count))
			(br 0)))
		(func $fiber (param i32) `+locals(1<<19)+` (call $fiber_swap (global.get $count) (i32.const 0)))`)
	for name, maxMemory := range map[string]int64{"by default": 0, "under a higher limit": 2048 * mib} {
		capped(t, name, 1536*mib, func(t *testing.T) {
			in := instantiate(t, compile(t, module, allBytecode), emterp.Config{MaxMemory: maxMemory})
			require.ErrorIs(t, in.Run(t.Context()), vm.ErrStackExhausted)
			require.Equal(t, 1024/8+1, call(t, in, "count"))
		})
	}
}

func TestCallsPastSixteenParkedOnesAreInterpreted(t *testing.T) {
	capped(t, "all", 256*mib, func(t *testing.T) {
		in := instantiate(t, compile(t, guest(t, `(table 1 funcref) (elem (i32.const 0) $fiber)
			(func $main (export "_start") (loop
				(call $fiber_init (call $next) (i32.const 0) (i32.const 0) (i32.const 0))
				(call $fiber_swap (i32.const 0) (global.get $count))
				(br_if 0 (i32.lt_u (global.get $count) (i32.const 100)))))
			(func $fiber (param i32) (call $fiber_swap (global.get $count) (i32.const 0)))`), "main\nnext"), emterp.Config{})
		require.NoError(t, in.Run(t.Context()))
		assert.EqualValues(t, 16, in.Stats().IntoNative)
		assert.Equal(t, 100, call(t, in, "count"))
	})
}

func TestFibersJumpBuffersAndCallsAreCounted(t *testing.T) {
	for _, c := range []struct {
		name, fields, trap string
		limit              int
	}{
		{"fibers", `(table 1 funcref) (elem (i32.const 0) $sleep) (func (export "_start")
			(loop (call $fiber_init (call $next) (i32.const 0) (i32.const 0) (i32.const 0)) (br 0)))`, "too many fibers", state.MaxFibers},
		{"jump buffers", `(func (export "_start") (loop (drop (call $setjmp (call $next))) (br 0)))`, "too many jump buffers", engine.MaxJumpTargets},
		{"calls from Go", `(import "env" "again" (func $again)) (func (export "_start") (drop (call $next)) (call $again))`, "call stack exhausted", state.MaxTasks - 1},
	} {
		capped(t, c.name, 768*mib, func(t *testing.T) {
			var in *emterp.Instance
			var imports emterp.Imports
			imports.Func("env", "again", func() error {
				_, err := in.Call(t.Context(), "_start")
				return err
			})
			in = instantiate(t, compile(t, guest(t, c.fields), allHot), emterp.Config{Imports: &imports})
			require.ErrorContains(t, in.Run(t.Context()), c.trap)
			require.Equal(t, c.limit+1, call(t, in, "count"))
		})
	}
}

func TestStoppingCostsWhatIsOnTheStack(t *testing.T) {
	hop := func(t *testing.T, module []byte, list string) {
		p := compile(t, module, list)
		in := instantiate(t, p, emterp.Config{})
		done, err := in.Resume(t.Context())
		require.NoError(t, err)
		require.False(t, done)
		restored, err := p.Restore(bytes.NewReader(saved(t, in)), emterp.Config{VirtualTime: true})
		require.NoError(t, err)
		require.NoError(t, restored.Run(t.Context()))
		require.NoError(t, restored.Close())
	}
	const depth = 100_000
	capped(t, "a frame at each of many calls", 512*mib, func(t *testing.T) {
		b := newBuilder()
		table := wasm.Instr{Op: wasm.OpBrTable, Index: depth}
		for label := range uint32(depth + 1) {
			b.open(wasm.OpBlock)
			table.Labels = append(table.Labels, label)
		}
		b.Index(wasm.OpLocalGet, 0)
		b.Instr(&table)
		for i := range int32(depth) {
			b.Op(wasm.OpEnd)
			b.I32(i + 1)
			b.Index(wasm.OpCall, b.next())
			b.Op(wasm.OpReturn)
		}
		b.Op(wasm.OpEnd)
		b.sleep()
		b.define(1, 0)
		b.zero()
		b.Index(wasm.OpCall, 1)
		hop(t, b.finish(0), allBytecode)
	})
	capped(t, "large frames that overlap", 512*mib, func(t *testing.T) {
		hop(t, guest(t, `(func $main (export "_start") (call $tall))
			(func $tall (if (global.get $sp) (then `+strings.Repeat("(i32.const 0)", 300_000)+` (return)))
				(if (i32.lt_u (call $next) (i32.const `+fmt.Sprint(depth)+`)) (then (call $tall)) (else (call $sleep (i32.const 0)))))`), "hot: main\ntall")
	})
}

func TestAStatePastALimitIsNotWritten(t *testing.T) {
	const refusal = "too large for a snapshot"
	capped(t, "values", 512*mib, func(t *testing.T) {
		const limit, tables = 68_157_440, 65
		var s snapshot.Snapshot
		s.State.Tables = slices.Repeat([][]uint32{make([]uint32, limit/tables-1)}, tables) // a table itself counts as one
		require.NoError(t, snapshot.Write(io.Discard, &s, nil))
		s.State.Globals = make([]vm.Value, 1)
		var file bytes.Buffer
		require.ErrorContains(t, snapshot.Write(&file, &s, nil), refusal)
		require.Zero(t, file.Len())
	})
	t.Run("sweep", func(t *testing.T) {
		sweepOnly(t)
		capped(t, "bytes", 4608*mib, func(t *testing.T) {
			s := snapshot.Snapshot{Services: []snapshot.Service{{Data: make([]byte, 2048*mib)}}}
			require.ErrorContains(t, snapshot.Write(io.Discard, &s, nil), refusal)
		})
	})
}

func TestSnapshotsPastALimitAreRefused(t *testing.T) {
	capped(t, "all", 256*mib, func(t *testing.T) {
		p := compile(t, guest(t, `(func $a (export "_start") `+locals(1000)+`
			(if (i32.lt_u (call $next) (i32.const 2)) (then (call $a)) (else (call $sleep (i32.const 0)))))`), allBytecode)
		in := instantiate(t, p, emterp.Config{})
		_, err := in.Resume(t.Context())
		require.NoError(t, err)
		file := saved(t, in)
		restore := func(file []byte) (*emterp.Instance, error) {
			return p.Restore(bytes.NewReader(file), emterp.Config{MaxMemory: mib})
		}
		forged := func(change func(*state.Instance)) []byte {
			r, err := snapshot.Open(bytes.NewReader(file))
			require.NoError(t, err)
			defer r.Close()
			change(&r.State)
			var out bytes.Buffer
			require.NoError(t, snapshot.Write(&out, &r.Snapshot, nil))
			return out.Bytes()
		}
		version, encoded, memory := unseal(t, file)
		claim := append(binary.AppendUvarint(nil, snapshot.MaxStateBytes+1), 0)
		for refusal, file := range map[string][]byte{
			"the limit is 1.0 MiB": forged(func(s *state.Instance) { s.Pages = 17 }),
			"too many tasks":       forged(func(s *state.Instance) { s.Tasks = slices.Repeat(s.Tasks, 2*state.MaxTasks) }),
			"call stack exhausted": forged(func(s *state.Instance) {
				stack := state.Stack{Pending: s.Tasks[0].Stack.Pending}
				for key := range uint32(state.MinStackRoom >> 10) {
					s.Fibers = append(s.Fibers, state.Fiber{Key: key, Stack: stack})
				}
			}),
			"bytes of state":  sealer.EncodeAll(claim, slices.Clone(file[:snapshotHeader])),
			"outside the mem": seal(version, encoded, append([]byte{1, 0xff, 0xff, 0x7f}, memory...)),
		} {
			_, err := restore(file)
			assert.ErrorContains(t, err, refusal)
		}

		waitsInItself, err := restore(forged(func(s *state.Instance) {
			stack := &s.Tasks[0].Stack
			stack.Pending.Func, stack.Pending.Args = stack.Frames[0].Func, nil
		}))
		require.NoError(t, err)
		_, waiting := waitsInItself.Waiting()
		assert.False(t, waiting, "only an import can be waited in")
		require.NoError(t, waitsInItself.Close())
	})
}

// A stack's room grows by another path at a restore than it did in the run.
func TestStacksThatFitWhenSavedFitWhenRestored(t *testing.T) {
	descend := func(name string, width int, atBottom string) string {
		return `(func ` + name + ` (param i32) ` + locals(width) + `
			(if (local.get 0) (then (call ` + name + ` (i32.sub (local.get 0) (i32.const 1)))) (else ` + atBottom + `)))`
	}
	for name, fields := range map[string]string{
		"deep": descend("$narrow", 800, "") + descend("$wide", 1100, "(call $sleep (i32.const 0)) (call $narrow (i32.const 10))") +
			`(func (export "_start") (call $narrow (i32.const 2000)) (call $wide (i32.const 2900)))`,
		"fibers": descend("$down", 100, "(call $fiber_swap (global.get $count) (i32.const 0))") + `
			(table 1 funcref) (elem (i32.const 0) $fiber)
			(func $large ` + locals(60_000) + `)
			(func $fiber (param i32) (call $large) (call $down (i32.const 1100)))
			(func (export "_start")
				(loop (call $fiber_init (call $next) (i32.const 0) (i32.const 0) (i32.const 0))
					(call $fiber_swap (i32.const 0) (global.get $count))
					(br_if 0 (i32.lt_u (global.get $count) (i32.const 26))))
				(call $sleep (i32.const 0)))`,
	} {
		capped(t, name, 1024*mib, func(t *testing.T) {
			p, config := compile(t, guest(t, fields), allBytecode), emterp.Config{MaxMemory: mib}
			in := instantiate(t, p, config)
			done, err := in.Resume(t.Context())
			require.NoError(t, err)
			require.False(t, done)
			var saved bytes.Buffer
			require.NoError(t, in.Save(&saved))
			restored, err := p.Restore(&saved, config)
			require.NoError(t, err)
			require.NoError(t, restored.Run(t.Context()))
			require.NoError(t, restored.Close())
		})
	}
}
