package asyncify_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

type loaderResult struct {
	Output string
	Status uint32
	Sleeps int
}

// loaderSite fills a folder with the published loader, the asyncified cases, and all.mjs, whose
// runAll(load) gives their results as JSON. check compares that with what they must give.
func loaderSite(t *testing.T) (dir string, check func(results []byte)) {
	loader, err := os.ReadFile(testkit.Path("node_modules", "asyncify-wasm", "dist", "asyncify.mjs"))
	if err != nil {
		testkit.Missing(t, "the npm package asyncify-wasm")
	}
	guest, err := os.ReadFile("testdata/guest.mjs")
	require.NoError(t, err)
	names, err := json.Marshal(shallowCases)
	require.NoError(t, err)
	files := map[string][]byte{"asyncify.mjs": loader, "guest.mjs": guest, "all.mjs": fmt.Appendf(nil, `
		import * as Asyncify from './asyncify.mjs';
		import { runGuest } from './guest.mjs';
		export async function runAll(load) {
		  const results = {};
		  for (const name of %s) results[name] = await runGuest(Asyncify, await load(new URL(name + '.wasm', import.meta.url)));
		  return JSON.stringify(results);
		}`, names)}
	want := map[string]loaderResult{}
	for _, name := range shallowCases {
		binary, output, status := sharedCase(t, name, "-O2")
		files[name+".wasm"] = transformed(t, binary)
		onWazero, _ := runProgram(t, files[name+".wasm"])
		want[name] = loaderResult{output, status, onWazero.unwinds}
	}
	dir = t.TempDir()
	for name, data := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return dir, func(results []byte) {
		var got map[string]loaderResult
		require.NoError(t, json.Unmarshal(results, &got), "%s", results)
		assert.Equal(t, want, got)
	}
}

func TestCasesUnwindOnNode(t *testing.T) {
	dir, check := loaderSite(t)
	script := filepath.Join(dir, "node.mjs")
	require.NoError(t, os.WriteFile(script, []byte(`
		import { readFile } from 'node:fs/promises';
		import { runAll } from './all.mjs';
		console.log(await runAll(readFile));`), 0o644))
	check(testkit.Run(t, "node", script))
}

func TestCasesUnwindInChromium(t *testing.T) {
	chromium := testkit.Tool(t, "chromium")
	dir, check := loaderSite(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "index.html"), []byte(`<!doctype html><script type="module">
		import { runAll } from './all.mjs';
		const body = await runAll(async url => (await fetch(url)).arrayBuffer()).catch(String);
		fetch('results', { method: 'POST', body });</script>`), 0o644))
	results := make(chan []byte, 1)
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(dir)))
	routes.HandleFunc("POST /results", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		results <- body
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	// Not t.TempDir: the browser's helpers may still write there for a moment, which would fail the test.
	profile, err := os.MkdirTemp("", "emterp-chromium")
	require.NoError(t, err)
	defer func() { _ = os.RemoveAll(profile) }()
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	browser := exec.Command(chromium, append(args, server.URL)...)
	require.NoError(t, browser.Start())
	defer func() {
		if browser.Process.Signal(os.Interrupt) != nil {
			_ = browser.Process.Kill()
		}
		_ = browser.Wait()
	}()
	select {
	case body := <-results:
		check(body)
	case <-time.After(2 * time.Minute):
		t.Fatal("the page sent no results")
	}
}
