package web

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// TestPageInChromium keeps pictures of the page in the folder that SCREENSHOTS names, if any.
func TestPageInChromium(t *testing.T) {
	if _, err := os.Stat(testkit.Path("node_modules/playwright-core")); err != nil {
		testkit.Missing(t, "the npm package playwright-core")
	}
	cmd := exec.CommandContext(t.Context(), testkit.Tool(t, "node"), "--test", "testdata/page.test.mjs")
	tetris := compile(t, testkit.Path("examples/tetris/tetris.c"))
	game := Options{Name: "tetris.c", Config: emterp.Config{Args: []string{"tetris", "1"}}, Paused: true}
	cmd.Env = append(os.Environ(), "CHROMIUM="+testkit.Tool(t, "chromium"), "SCRATCH="+t.TempDir(),
		"TETRIS="+serve(t, tetris, game).URL(), "SECOND_TETRIS="+serve(t, tetris, game).URL(),
		"THREADS="+serve(t, compile(t, testkit.Path("testdata/deadlock.c")), Options{Name: "deadlock.c"}).URL(),
		"PAD="+serve(t, compile(t, "testdata/pad.c"), Options{Name: "pad.c"}).URL(),
		"ECHO="+serve(t, compile(t, "testdata/echo.c"), Options{Name: "echo.c"}).URL())
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
}
