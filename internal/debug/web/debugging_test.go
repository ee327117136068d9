package web

import (
	"path/filepath"
	"testing"

	"github.com/emterp/emterp/internal/browser/browsertest"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// TestDebuggingInBrowsers runs the command itself, since a restart builds the sources again.
func TestDebuggingInBrowsers(t *testing.T) {
	testkit.Tool(t, "clang")
	command := filepath.Join(t.TempDir(), "emterp")
	testkit.Run(t, "go", "build", "-o", command, testkit.Path("cmd/emterp"))
	browsertest.Run(t, "testdata/debugging.test.mjs", testkit.Path("internal/debug/web/testdata/programs"), "EMTERP="+command)
}
