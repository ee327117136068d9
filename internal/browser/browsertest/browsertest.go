// Package browsertest builds static pages and tests them in Chromium and in Firefox.
package browsertest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// StrictPolicy is the content security policy under which Run serves a folder.
const StrictPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"

// Compile runs emterp compile.
func Compile(t *testing.T, args ...string) {
	t.Helper()
	testkit.Run(t, "go", append([]string{"run", testkit.Path("cmd/emterp"), "compile"}, args...)...)
}

// Run serves a folder on loopback under StrictPolicy, and runs a file of Node's tests once for each browser.
// The file imports browser.mjs from here. Further variables for it are given as NAME=VALUE.
func Run(t *testing.T, script, folder string, env ...string) {
	t.Helper()
	RunUnder(t, StrictPolicy, script, folder, env...)
}

// RunUnder is Run with another policy, or with none.
func RunUnder(t *testing.T, policy, script, folder string, env ...string) {
	t.Helper()
	if _, err := os.Stat(testkit.Path("node_modules/puppeteer-core")); err != nil {
		testkit.Missing(t, "the npm package puppeteer-core")
	}
	root, err := os.OpenRoot(folder)
	require.NoError(t, err)
	defer root.Close() //nolint:errcheck // only read
	files := browser.FolderHandler(root)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if policy != "" {
			w.Header().Set("Content-Security-Policy", policy)
		}
		files.ServeHTTP(w, r)
	}))
	defer server.Close()
	for _, b := range []struct{ name, program string }{{"chrome", "chromium"}, {"firefox", "firefox-esr"}} {
		t.Run(b.program, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), testkit.Tool(t, "node"), "--test", script)
			cmd.Env = append(os.Environ(), "BROWSER_NAME="+b.name, "BROWSER_PATH="+testkit.Tool(t, b.program),
				"SITE="+server.URL+"/", "FOLDER="+folder, "SCRATCH="+t.TempDir())
			cmd.Env = append(cmd.Env, env...)
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
		})
	}
}
