package memo_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/memo"
)

func TestParseGivesTheSameFromTheCache(t *testing.T) {
	t.Setenv("EMTERP_CACHE", t.TempDir())
	source := testkit.Wat(t, `(module (import "env" "f" (func)) (memory 1) (table 1 funcref) (global (mut i32) (i32.const 0))
		(data (i32.const 0) "`+strings.Repeat("a", 65536)+`") (elem declare func 1)
		(func (loop (call 0) (call_indirect (global.get 0)) (table.fill 0 (i32.const 0) (ref.func 1) (i32.const 1)))))`)
	want, err := wasm.Parse(source)
	require.NoError(t, err)
	for range 2 {
		got, err := memo.Parse(cache.Default, source)
		require.NoError(t, err)
		require.Equal(t, want.Funcs, got.Funcs)
	}

	want.Funcs[1].Code = []byte{byte(wasm.OpDrop), byte(wasm.OpEnd)}
	_, refusal := wasm.Parse(want.Encode())
	require.Error(t, refusal)
	for range 2 {
		_, err := memo.Parse(cache.Default, want.Encode())
		require.Equal(t, refusal, err)
	}
}
