package sdl_test

import (
	"encoding/hex"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// requireSamePictures compares lines of facts, and lines of a name, the error allowed in a channel, and pixels.
func requireSamePictures(t *testing.T, theirs, ours string, pixelSize int) {
	wantLines, gotLines := strings.Split(theirs, "\n"), strings.Split(ours, "\n")
	require.Equal(t, len(wantLines), len(gotLines))
	for i := range wantLines {
		want, got := strings.Split(wantLines[i], "\t"), strings.Split(gotLines[i], "\t")
		require.Equal(t, want[0], got[0])
		if len(want) == 1 {
			continue
		}
		allowed, _ := strconv.Atoi(want[1])
		wantBytes, _ := hex.DecodeString(want[2])
		gotBytes, _ := hex.DecodeString(got[2])
		require.Equal(t, len(wantBytes), len(gotBytes), want[0])
		for at, w := range wantBytes {
			if g := gotBytes[at]; max(w, g)-min(w, g) > byte(allowed) {
				t.Fatalf("line %d, %s: channel %d of pixel %d has %d in place of %d", i+1, want[0], at%pixelSize, at/pixelSize, g, w)
			}
		}
	}
}

func TestScenesMatchRealSDL(t *testing.T) {
	const source = "testdata/scenes.c"
	requireSamePictures(t, onRealSDL(t, source), run(t, compile(t, source), emterp.Config{}), 3)
}

func TestRandomDrawingMatchesRealSDL(t *testing.T) {
	const source, batch = "testdata/random_drawing.c", 4000
	program := compile(t, source)
	for i := range testkit.Sweep(1, 50) {
		args := []string{"random_drawing", strconv.Itoa(i * batch), strconv.Itoa(batch)}
		requireSamePictures(t, onRealSDL(t, source, args[1:]...), run(t, program, emterp.Config{Args: args}), 4)
	}
}
