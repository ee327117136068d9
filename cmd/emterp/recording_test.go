package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestARecordingEndsAtFourGibibytes(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	r, err := startRecording(filepath.Join(t.TempDir(), "sound.wav"))
	require.NoError(t, err)
	defer func() { require.NoError(t, r.file.Close()) }()
	frame := make([]byte, waveFrameSize)
	require.NoError(t, r.add(emterp.Sound{Gap: maxWaveBytes/waveFrameSize - 1, Samples: frame}))
	require.ErrorContains(t, r.add(emterp.Sound{Samples: frame}), "has reached the 4 GiB")
	require.ErrorContains(t, r.add(emterp.Sound{Gap: 1 << 62}), "has reached the 4 GiB")
}
