package memo

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

// FuzzEntries reads any bytes as facts and as a lowering. What they mean is not checked, since the cache is trusted.
func FuzzEntries(f *testing.F) {
	source := testkit.Wat(f, `(module (table 1 funcref) (global (mut i32) (i32.const 0)) (tag)
		(func (loop (call 0) (call_indirect (global.get 0))) (throw 0)))`)
	m, err := outline(source)
	require.NoError(f, err)
	require.NoError(f, m.ValidateBodies())
	result, err := lowering.Lower(m, lowering.Options{})
	require.NoError(f, err)
	memo := Memo{cache.Folder(f.TempDir()), "test"}
	storeLowering(memo, result)
	lowered, found := memo.folder.Get(memo.key("lowered", ""))
	require.True(f, found)
	f.Add(encodeFacts(m))
	f.Add(lowered)
	f.Fuzz(func(t *testing.T, data []byte) {
		first, second := &wasm.Module{Funcs: make([]wasm.Func, 1)}, &wasm.Module{Funcs: make([]wasm.Func, 1)}
		if decodeFacts(first, data) {
			require.True(t, decodeFacts(second, encodeFacts(first)))
			require.Equal(t, first.Funcs, second.Funcs)
		}
		if result, ok := decodeLowering(data); ok {
			require.Less(t, len(result.Binary)+8*len(result.ToSites)+8*len(result.FromSites), len(data))
		}
	})
}
