package lowering_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

func everything(t *testing.T) []byte {
	text, err := os.ReadFile("testdata/everything.wat")
	require.NoError(t, err)
	return testkit.Wat(t, string(text))
}

// Stored snapshots name offsets and locals of lowered code. Other code needs a new version of their format, with this lowering kept for the old.
func TestLoweredCodeIsFrozen(t *testing.T) {
	wide := testkit.Wat(t, `(module (tag $a (param f64 f32)) (tag $b (param i64))
		(func (param exnref) (result f64 f32) (try_table (catch $a 0) (throw_ref (local.get 0))) (throw $b (i64.const 1))))`)
	sum := sha256.New()
	for _, module := range [][]byte{everything(t), wide} {
		m, err := lowering.Parse(module, lowering.Options{})
		require.NoError(t, err)
		for _, f := range m.Funcs {
			fmt.Fprintf(sum, "%v %v %v\n", f.Offset, f.Locals, f.Code)
		}
	}
	assert.Equal(t, "74c5fea3048b575870c0f0eb1aa090a12a0eae0c4f1e3ad7a6c5d8c97382d299", fmt.Sprintf("%x", sum.Sum(nil)))
}

func TestOffsetsFollowTheirInstructions(t *testing.T) {
	data := everything(t)
	original, err := wasm.Decode(data)
	require.NoError(t, err)
	require.NoError(t, original.Validate())
	lowered, err := lowering.Parse(data, lowering.Options{})
	require.NoError(t, err)
	calls := 0
	for fn := uint32(original.ImportedFuncs()); int(fn) < len(original.Funcs); fn++ {
		for w := original.Walk(fn); w.Next(); {
			offset := lowered.LoweredOffset(uint64(w.Offset))
			at, found := lowered.FuncAt(offset)
			require.True(t, found)
			require.Equal(t, fn, at)
			if f := &lowered.Funcs[fn]; w.Op == wasm.OpCall && original.Funcs[w.Index].Import == nil && w.Offset > original.Funcs[fn].Offset {
				calls++
				assert.Equal(t, w.Bytes(), f.Code[offset-uint64(f.Offset):][:len(w.Bytes())])
			}
		}
	}
	assert.Equal(t, 4, calls)
}

func TestValuesAreCarriedAndKeptUpToTheirLimits(t *testing.T) {
	if testkit.RanCapped(t, 512<<20) {
		return
	}
	tag := func(n int) string { return `(tag (param ` + strings.Repeat("i32 ", n) + `))` }
	for want, c := range map[string]struct {
		limit  int
		fields func(n int) string
	}{
		"carry 33 values, and the limit is 32": {32, tag},
		"function f: .* at most 12 bytes": {3, func(n int) string {
			return tag(n) + `(func $f (result exnref) (try_table (catch_all_ref 0)) (ref.null exn))`
		}},
		// Each site counts its 255 waiting operands twice, its argument and itself.
		"function f: too many values are live": {262_144 / 512, func(sites int) string {
			return `(import "emterp" "set_jump" (func (param i32) (result i32))) (memory 1) (func $f ` +
				strings.Repeat("(i32.const 0)", 255) + strings.Repeat("(i32.add (call 0 (i32.const 0)))", sites) + " (unreachable))"
		}},
	} {
		_, err := lowering.Parse(testkit.Wat(t, "(module "+c.fields(c.limit)+")"), lowering.Options{})
		require.NoError(t, err, want)
		_, err = lowering.Parse(testkit.Wat(t, "(module "+c.fields(c.limit+1)+")"), lowering.Options{})
		require.Error(t, err, want)
		assert.Regexp(t, want, err.Error())
	}
}

func TestATableOfExceptionsIsRefused(t *testing.T) {
	_, err := lowering.Parse(testkit.Wat(t, "(module (table 1 exnref))"), lowering.Options{})
	require.ErrorContains(t, err, "keeps exceptions in a table")
}
