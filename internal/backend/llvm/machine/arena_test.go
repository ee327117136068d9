//go:build linux && (amd64 || arm64)

package machine

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestAProcessHolds16GibibytesOfCode(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	if err := Prepare(); err != nil {
		t.Skip(err)
	}
	untouched := func([]byte) {}
	var loaded []Text
	for range 16 {
		text, err := Load(1<<30-2*os.Getpagesize(), untouched)
		require.NoError(t, err)
		loaded = append(loaded, text)
	}
	_, err := Load(16*os.Getpagesize(), untouched)
	require.ErrorContains(t, err, "holds 16 GiB of machine code")
	for _, text := range loaded {
		text.Free()
	}
	require.Equal(t, []span{{0, arenaSize}}, arena.free)
}
