package vm_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

type fixedMemory struct{}

func (fixedMemory) GrowMemory(uint32) bool      { return false }
func (fixedMemory) TableChanged(_, _, _ uint32) {}
func (fixedMemory) Interrupted() error          { return nil }

func load(t *testing.T, text string) (*vm.Image, *vm.Store) {
	return link(t, testkit.Module(t, text))
}

func link(t *testing.T, m *wasm.Module) (*vm.Image, *vm.Store) {
	var fns []uint32
	for fn := m.ImportedFuncs(); fn < len(m.Funcs); fn++ {
		fns = append(fns, uint32(fn))
	}
	store, err := vm.NewStore(m, fixedMemory{}, nil)
	require.NoError(t, err)
	store.Memory = make([]byte, wasm.PageSize)
	return vm.NewImage(m, bytecode.CompileAll(m, fns)), store
}

func begin(t *testing.T, image *vm.Image, store *vm.Store, fn uint32, args ...uint64) *vm.Machine {
	m := vm.NewMachine(image, store)
	copy(m.Results(), args)
	_, err := m.Enter(fn)
	require.NoError(t, err)
	m.Budget = math.MaxInt64
	return m
}

// walk keeps values of every kind in locals, and beneath calls and loops.
const walk = `(module (import "host" "twice" (func $twice (param i64) (result i64)))
	(func $walk (param $n i32) (result i64) (local $sum i64) (local $x f64) (local $v v128) (local $i i32)
		(if (i32.eqz (local.get $n)) (then (return (i64.const 1))))
		(local.set $v (i64x2.splat (i64.extend_i32_u (local.get $n))))
		(i64.add (i64.const 1000) (block (result i64)
			(loop $again
				(local.set $x (f64.add (local.get $x) (f64.const 0.5)))
				(local.set $sum (i64x2.extract_lane 1 (i64x2.mul (local.get $v)
					(i64x2.splat (i64.add (local.get $sum) (call $twice (call $walk (i32.sub (local.get $n) (i32.const 1)))))))))
				(br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 3))))
			(i64.add (local.get $sum) (i64.trunc_f64_s (local.get $x)))))))`

func walked(n uint64) uint64 {
	if n == 0 {
		return 1
	}
	sum := uint64(0)
	for range 3 {
		sum = n * (sum + 2*walked(n-1))
	}
	return 1000 + sum + 1
}

func TestExportedFramesContinueInAFreshMachine(t *testing.T) {
	tuned, store := load(t, walk)
	plain := tuned.With(map[uint32]bytecode.Options{1: {Stops: func(uint32) bool { return true }}})
	random, moves := rand.New(rand.NewPCG(1, 2)), map[vm.Event]int{}
	used := int64(0)
	for m := begin(t, tuned, store, 1, 4); ; {
		budget := random.Int64N(40)
		m.Budget = budget
		event := m.Run()
		if used += budget - m.Budget; event == vm.Returned {
			require.Equal(t, walked(4), m.Results()[0])
			break
		}
		var twice uint64
		if event == vm.Calls {
			twice = 2 * m.Results()[0]
		}
		frames, err := m.Export(event == vm.Calls)
		require.NoError(t, err)
		// Only the plain lowering can take a frame from between safepoints.
		if m = vm.NewMachine(tuned, store); random.IntN(2) == 0 || m.Import(frames) != nil {
			m = vm.NewMachine(plain, store)
			require.NoError(t, m.Import(frames))
		}
		if event == vm.Calls {
			m.Results()[0] = twice
		}
		m.StepOver()
		moves[event]++
	}
	for _, event := range []vm.Event{vm.Calls, vm.Expired, vm.Stopped} {
		require.Greater(t, moves[event], 10)
	}
	m := begin(t, tuned, store, 1, 4)
	for m.Run() == vm.Calls {
		m.Results()[0] *= 2
	}
	require.Equal(t, math.MaxInt64-m.Budget, used, "fuel does not depend on the lowering")
}

func TestImportChecksFrames(t *testing.T) {
	image, store := load(t, walk)
	m := begin(t, image, store, 1, 2)
	require.Equal(t, vm.Calls, m.Run())
	for about, damage := range map[string]func(*vm.Frame){
		"an import":        func(f *vm.Frame) { f.Func = 0 },
		"no function":      func(f *vm.Frame) { f.Func = 2 },
		"no safepoint":     func(f *vm.Frame) { f.Offset++ },
		"a missing local":  func(f *vm.Frame) { f.Locals = f.Locals[1:] },
		"a further value":  func(f *vm.Frame) { f.Operands = append(f.Operands, f.Locals[0]) },
		"a different type": func(f *vm.Frame) { f.Locals[0].Type = wasm.F32 },
	} {
		frames, err := m.Export(true)
		require.NoError(t, err)
		damage(&frames[0])
		require.Error(t, vm.NewMachine(image, store).Import(frames), about)
	}
}

func TestFramesOfAnySizeAtAnyDepth(t *testing.T) {
	const locals = 70_000
	image, store := load(t, fmt.Sprintf(`(module
		(func $wide (result i32) (local %s) (local.set %d (i32.const 5)) (i32.add (local.get %[2]d) (local.get 65536)))
		(func $deep (param i32) (result i32)
			(if (result i32) (local.get 0) (then (i32.add (call $deep (i32.sub (local.get 0) (i32.const 1))) (i32.const 1))) (else (call $wide)))))`,
		strings.Repeat("i32 ", locals), locals-1))
	m := begin(t, image, store, 1, 500_000)
	require.Equal(t, vm.Returned, m.Run())
	require.EqualValues(t, 500_005, uint32(m.Results()[0]))
	m = begin(t, image, store, 1, vm.MaxDepth)
	require.Equal(t, vm.Trapped, m.Run())
	require.ErrorIs(t, m.Trap(), vm.ErrStackExhausted)
}

func TestShadowFlagsEachAccessOnce(t *testing.T) {
	image, store := load(t, `(module (memory 1) (func (param i32) (result i32)
		(i32.store (local.get 0) (i32.const 7)) (i32.store (i32.const 200) (i32.const 7))
		(memory.copy (i32.const 103) (i32.const 98) (i32.const 4)) (i32.load16_u (i32.add (local.get 0) (i32.const 2)))))`)
	store.Shadow = make([]byte, wasm.PageSize)
	store.Shadow[101], store.Shadow[103] = vm.FlagReads, vm.FlagReads|vm.FlagWrites
	m := begin(t, image, store, 0, 100)
	var seen []vm.Access
	for m.Run() == vm.Flagged {
		seen = append(seen, m.Access)
	}
	require.Equal(t, []vm.Access{
		{Address: 100, Size: 4, Write: true}, {Address: 98, Size: 4}, {Address: 103, Size: 4, Write: true}, {Address: 102, Size: 2},
	}, seen)
	require.Equal(t, []byte{7, 0, 0, 0, 0, 7}, store.Memory[100:106])
}

// One handler that needs too many registers makes Go save the loop's variables at every dispatch.
func TestDispatchKeepsItsVariablesInRegisters(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("reads amd64 code")
	}
	archive := strings.TrimSpace(string(testkit.Run(t, "go", "list", "-export", "-f", "{{.Export}}", ".")))
	code := string(testkit.Run(t, "go", "tool", "objdump", "-s", `Machine\)\.fast$`, archive))
	before, _, found := strings.Cut(code, "JMP 0(")
	require.True(t, found, "the loop dispatches through a jump table")
	require.NotContains(t, before[strings.LastIndex(before, "MOVL 0("):], "(SP)")
}
