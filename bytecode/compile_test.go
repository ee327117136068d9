package bytecode_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

var spaces = regexp.MustCompile(` +`)

func listing(m *wasm.Module, f *bytecode.Func) string {
	return spaces.ReplaceAllString(strings.ReplaceAll(strings.TrimSpace(bytecode.Disassemble(m, f)), "\n", ";"), " ")
}

func TestLowering(t *testing.T) {
	for _, c := range []struct{ about, body, want string }{
		{
			"a result goes straight to its local",
			`(local.set 0 (i32.sub (local.get 1) (i32.const 4))) (local.get 0)`,
			"0 add_imm r0, r1, -4; 4 return_value r0, fuel 5",
		},
		{
			"an operand is copied only when its local is overwritten",
			`(local.get 0) (local.set 0 (i32.mul (local.get 0) (local.get 1)))`,
			"0 copy r3, r0; 3 mul r0, r0, r1; 7 return_value r3, fuel 5",
		},
		{
			"a negated comparison becomes part of its branch",
			`(loop (br_if 0 (i32.eqz (i32.lt_u (local.get 0) (i32.const 9))))) (local.get 0)`,
			"0 loop fuel 0; 2 br_i32.gt_u_imm r0, 8, @2 (fuel 5); 7 return_value r0, fuel 6",
		},
		{
			"an addition becomes part of its load, and a constant address needs no register",
			`(i32.store offset=4 (i32.const 8) (i32.load8_u (i32.add (local.get 0) (i32.const -1)))) (i32.const 1)`,
			"0 load8_u_plus r4, r0, -1; 4 store32_abs r4, +12; 7 const r3, 1; 10 return_value r3, fuel 7",
		},
		{
			"only a local that may be read first is cleared",
			`(if (local.get 0) (then (local.set 2 (i32.const 1)))) (local.get 2)`,
			"0 const r2, 0; 3 br_z r0, @10 (fuel -2); 7 const r2, 1; 10 return_value r2, fuel 5",
		},
		{
			"operands beneath a call are in their slots",
			`(i32.add (local.get 1) (call 0 (i32.const 7) (local.get 0)))`,
			`0 copy r3, r1; 3 const r4, 7; 6 copy r5, r0; 9 call "f", fuel 4, r4..; 13 add r3, r3, r4; 17 return_value r3, fuel 1`,
		},
	} {
		m := testkit.Module(t, `(module (memory 1) (func $f (param i32 i32) (result i32) (local i32) `+c.body+`))`)
		assert.Equal(t, c.want, listing(m, bytecode.Compile(m, 0, bytecode.Options{})), c.about)
	}
}

func TestMapsGoBothWays(t *testing.T) {
	m := testkit.Module(t, `(module (func $f (param i64) (result f32)
		(f32.add (f32.const 1) (loop (result f32) (call $f (local.get 0))))))`)
	for _, options := range []bytecode.Options{{}, {Stops: func(uint32) bool { return true }}} {
		_, frames := bytecode.CompileWithMap(m, 0, options)
		found := 0
		for w := m.Walk(0); w.Next(); {
			for _, calling := range []bool{false, true} {
				point, ok := frames.AtOffset(w.Offset, calling)
				if !ok {
					continue
				}
				found++
				back, _ := frames.AtPC(point.PC, calling)
				assert.Equal(t, point, back)
				if calling {
					assert.Equal(t, []wasm.ValType{wasm.F32}, frames.Operands(point))
					assert.Equal(t, w.Offset, frames.Origin(point.PC-1))
				}
			}
		}
		// The entry, the loop's head and the call; or that call and all seven instructions.
		assert.Equal(t, map[bool]int{true: 3, false: 8}[options.Stops == nil], found)
	}
}

func definedFuncs(m *wasm.Module) (fns []uint32) {
	for fn := m.ImportedFuncs(); fn < len(m.Funcs); fn++ {
		fns = append(fns, uint32(fn))
	}
	return fns
}

func fixture(t *testing.T) *wasm.Module {
	text, err := os.ReadFile(testkit.Path("testdata", "formats", "program.wat"))
	require.NoError(t, err)
	return testkit.Module(t, string(text))
}

// Frames map through a fresh compile of the stored code, so any change of either needs a new Version.
func TestVersionFollowsTheOpTableAndTheCompiler(t *testing.T) {
	m, sum := fixture(t), sha256.New()
	for op := range bytecode.Op(bytecode.NumOps) {
		fmt.Fprintf(sum, "%s %d\n", op, op.Info().Operands)
	}
	sum.Write(bytecode.Encode(bytecode.CompileAll(m, definedFuncs(m))))
	require.Equal(t, map[int]string{1: "71dce605ad1a", 2: "99253a5e924c"}[bytecode.Version], fmt.Sprintf("%.6x", sum.Sum(nil)))
}

func TestOutputIsTheSameOnAnyNumberOfCores(t *testing.T) {
	m := fixture(t)
	for range 6 {
		m.Funcs = append(m.Funcs, m.Funcs[m.ImportedFuncs():]...)
	}
	stored := func(cores int) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return bytecode.Encode(bytecode.CompileAll(m, definedFuncs(m)))
	}
	require.Equal(t, stored(1), stored(7))
}

func TestVerifierRefuses(t *testing.T) {
	m := testkit.Module(t, `(module (type (func (param i32 i32 i32))) (table 1 externref) (global i32 (i32.const 0))
		(func (param i32)) (func (type 0)))`)
	const back = ^uint32(0)
	op := func(op bytecode.Op) uint32 { return uint32(op) }
	ret := op(bytecode.OpReturn)
	require.NoError(t, bytecode.Verify(m, &bytecode.Func{Slots: 2, Code: []uint32{op(bytecode.OpCopy), 1, 0, ret, 0}}))
	for about, code := range map[string][]uint32{
		"no code":                   {},
		"an unknown op":             {bytecode.NumOps, ret, 0},
		"an op of the VM's own":     {op(bytecode.OpExit)},
		"a cut instruction":         {ret},
		"falling off the end":       {op(bytecode.OpCopy), 0, 0},
		"a register past the end":   {op(bytecode.OpCopy), 2, 0, ret, 0},
		"half a vector":             {op(bytecode.OpV128Copy), 1, 0, ret, 0},
		"a range past the end":      {op(bytecode.OpZero), 1, back, ret, 0},
		"a move past the end":       {op(bytecode.OpMove), 0, 1, 2, ret, 0},
		"a missing global":          {op(bytecode.OpGlobalGet), 0, 1, ret, 0},
		"a missing function":        {op(bytecode.OpCall), 2, 1, 0, ret, 0},
		"arguments past the end":    {op(bytecode.OpCall), 1, 1, 0, ret, 0},
		"a table of no functions":   {op(bytecode.OpCallIndirect), 0, 0, 1, 1, 0, ret, 0},
		"a missing segment":         {op(bytecode.OpDataDrop), 0, ret, 0},
		"a jump out of the code":    {op(bytecode.OpBr), 3, 0},
		"a jump into an operand":    {op(bytecode.OpBr), 4, 0, ret, 0},
		"a table past the code":     {op(bytecode.OpBrTable), 0, back, 0, 1},
		"a loop that costs nothing": {op(bytecode.OpLoop), 0, op(bytecode.OpBr), 0, 0},
		"a loop that gets a refund": {op(bytecode.OpLoop), 0, op(bytecode.OpBr), 3, back, op(bytecode.OpBr), back - 2, 1},
		"a loop without a head":     {op(bytecode.OpCopy), 0, 0, op(bytecode.OpBr), 0, 1},
		"a call that costs nothing": {op(bytecode.OpCall), 0, 0, 0, ret, 0},
	} {
		assert.Error(t, bytecode.Verify(m, &bytecode.Func{Slots: 2, Code: code}), about)
	}
	assert.Error(t, bytecode.Verify(m, &bytecode.Func{Index: 1, Slots: 2, Code: []uint32{ret, 0}}), "a frame smaller than its parameters")
	_, err := bytecode.Decode(m, []byte{bytecode.Version + 1, 0})
	assert.ErrorIs(t, err, bytecode.ErrVersion)
}
