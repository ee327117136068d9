package web

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestSoundInChromium(t *testing.T) {
	if _, err := os.Stat(testkit.Path("node_modules/playwright-core")); err != nil {
		testkit.Missing(t, "the npm package playwright-core")
	}
	server := serve(t, compile(t, "testdata/ramp.c"), Options{Name: "ramp.c"})
	cmd := exec.CommandContext(t.Context(), testkit.Tool(t, "node"), "--test", "testdata/sound.test.mjs")
	cmd.Env = append(os.Environ(), "CHROMIUM="+testkit.Tool(t, "chromium"), "RAMP="+server.URL())
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
}

func TestTheSpeakerKeepsPace(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), testkit.Tool(t, "node"), "--test", "testdata/speaker.test.mjs").CombinedOutput()
	require.NoError(t, err, "%s", out)
}

func TestASlowPageMissesLaterSound(t *testing.T) {
	if testkit.RanCapped(t, 128<<20) {
		return
	}
	s := speakers{listeners: map[chan []byte]struct{}{}}
	page := s.listen()
	for i := range byte(65) {
		s.play(emterp.Sound{Samples: []byte{i}})
	}
	require.Len(t, page, 64)
	require.Equal(t, []byte{0, 0, 0, 0, 0}, <-page)
}
