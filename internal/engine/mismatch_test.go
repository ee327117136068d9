package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/vm"
)

func TestAMismatchNamesTheCalleeAndBothSignatures(t *testing.T) {
	const text = `(module (table $first funcref (elem $same)) (table $second funcref (elem $same $other))
		(func $same (param i32) (result i32) (local.get 0))
		(func $other (param f64 i64))
		(func (export "run") (param $slot i32) (result i32)
			(call_indirect $second (param i32) (result i32)
				(call_indirect $first (param i32) (result i32) (i32.const 7) (i32.const 0)) (local.get $slot))))`
	for _, s := range append(llvmSplits(t), splits...) {
		t.Run(s.name, func(t *testing.T) {
			g := s.instance(t, text, 1)
			assert.EqualValues(t, 7, g.result(t, "run", 0))
			err := g.Call(t.Context(), g.export(t, "run"), []uint64{1})
			require.ErrorIs(t, err, vm.ErrSignatureMismatch)
			assert.EqualError(t, err, "indirect call type mismatch: other is (f64, i64) -> (), and is called as (i32) -> (i32)")
		})
	}
}
