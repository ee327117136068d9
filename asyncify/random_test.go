package asyncify_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

// observeGenerated returns all that a generated module does. While it is unwound its data is
// scrambled, since a rewind must not depend on what memory holds.
func observeGenerated(t *testing.T, binary []byte) (observed []uint64, unwinds int) {
	h := new(abiHost)
	var data, kept []byte
	h.answer = func(stack []uint64) {
		observed = append(observed, stack[0], stack[1])
		stack[0] = uint64(uint32(len(observed)) * 2654435761)
	}
	h.asleep = func() {
		kept = bytes.Clone(data)
		copy(data, bytes.Repeat([]byte{0xee}, len(data)))
	}
	h.woken = func() { copy(data, kept) }
	data, _ = h.load(t, binary).module.Memory().Read(0, testkit.RandomDataBytes)
	result := uint32(h.mustCall("run", 7, 1<<40)[0])
	return append(observed, uint64(result), h.module.ExportedGlobal("digest").Get()), h.unwinds
}

func TestRandomModulesBehaveTheSameWhenTheyUnwind(t *testing.T) {
	seeds, total := testkit.Sweep(400, 20000), 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			original := testkit.RandomModule(seed)
			want, _ := observeGenerated(t, original)
			got, unwinds := observeGenerated(t, transformed(t, original, []string{"asserts", "imports@*"}[seed%2]))
			require.Equal(t, want, got)
			require.Equal(t, len(want)/2-1, unwinds)
			total += unwinds
		})
	}
	require.Greater(t, total, 10*seeds, "the modules must unwind often enough to show something")
}

func FuzzTransform(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(testkit.RandomModule(seed), seed%2 == 0)
	}
	f.Fuzz(func(t *testing.T, binary []byte, asserts bool) {
		if out, _, err := asyncify.Transform(binary, asyncify.Options{Asserts: asserts, ImportGlobals: !asserts}); err == nil {
			_, err = wasm.Parse(out)
			require.NoError(t, err)
		}
	})
}
