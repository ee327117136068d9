package journal

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/state/record"
)

func TestPatchesTurnOneRecordIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := make([][]byte, 8)
	for i := range pieces {
		pieces[i] = bytes.Repeat([]byte{byte(i % 3)}, i*100)
	}
	pick := func() (parts record.Parts) {
		for range random.IntN(6) {
			piece := pieces[random.IntN(len(pieces))]
			parts = append(parts, piece[:len(piece)>>random.IntN(2)])
		}
		return parts
	}
	for range 2000 {
		old, now := pick(), pick()
		patched := slices.Concat(old...)
		for _, p := range Diff("wasi", old, now) {
			var ok bool
			patched, ok = p.Apply(patched)
			require.True(t, ok)
		}
		require.Equal(t, string(now.Join()), string(patched))
	}
}

func TestPatchesLeaveOutASharedPiece(t *testing.T) {
	large := make([]byte, 1000)
	patches := Diff("wasi", record.Parts{{1}, large, {2}}, record.Parts{{3}, large, {4}})
	require.Equal(t, []Patch{{"wasi", 0, 1001, []byte{3}}, {"wasi", 1001, 0, []byte{4}}}, patches)
}
