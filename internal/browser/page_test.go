package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/browser/browsertest"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestPages(t *testing.T) {
	site := t.TempDir()
	require.NoError(t, os.CopyFS(site, os.DirFS("testdata/page")))
	tetris, console, shell := testkit.Path("examples/tetris/tetris.c"), "testdata/page/console.c", "testdata/page/shell.html"
	for output, args := range map[string][]string{
		"games/a tetris/index.html": {tetris},
		"tetris-shell/index.html":   {tetris, "--shell-file", shell},
		"module/tetris.mjs":         {tetris},
		"console/index.html":        {console},
		"console-shell/index.html":  {console, "--shell-file", shell},
		"events/index.html":         {"testdata/page/events.c"},
		"script/index.html":         {"testdata/page/script.c"},
		"unlisted/index.html":       {"testdata/page/unlisted.c", "--whitelist", testkit.File(t, "list.txt", "_start\n__original_main\nmain\n")},
	} {
		browsertest.Compile(t, append(args, "-o", filepath.Join(site, output))...)
	}
	require.NoError(t, os.CopyFS(filepath.Join(site, "incomplete"), os.DirFS(filepath.Join(site, "console"))))
	modules, err := filepath.Glob(filepath.Join(site, "incomplete/*.wasm"))
	require.NoError(t, err)
	require.NoError(t, os.Remove(modules[0]))

	browsertest.Run(t, "testdata/page/page.test.mjs", site)
}
