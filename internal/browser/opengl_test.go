package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/browser/browsertest"
)

func TestOpenGL(t *testing.T) {
	site := t.TempDir()
	browsertest.Compile(t, "testdata/opengl/draw.c", "-o", filepath.Join(site, "draw.mjs"))
	browsertest.Compile(t, "testdata/opengl/draw.c", "-o", filepath.Join(site, "page.html"))
	require.NoError(t, os.WriteFile(filepath.Join(site, "blank.html"), []byte("<!doctype html><canvas></canvas>"), 0o600))
	browsertest.Run(t, "testdata/opengl/opengl.test.mjs", site)
}
