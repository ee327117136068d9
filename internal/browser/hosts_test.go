package browser_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// sharedCase is the programs that a pattern matches, from the root of the repository.
type sharedCase struct {
	pattern string
	// runs has the arguments of each run. By default there is one, with none.
	runs [][]string
}

var sharedCases = []sharedCase{
	{pattern: "testdata/cases/*.c"},
	{pattern: "testdata/cases/*.cpp"},
	{pattern: "internal/frontend/toolchain/testdata/libc/*.c"},
	{pattern: "internal/frontend/toolchain/testdata/modes.c"},
	{pattern: "internal/frontend/toolchain/testdata/random_calls.c", runs: seeds(testkit.Sweep(3, 100), "3000")},
	{pattern: "internal/host/wasi/testdata/files.c", runs: [][]string{{"argument"}}},
	{pattern: "internal/host/emscripten/testdata/*.c"},
	{pattern: "internal/browser/testdata/files/channels.c"},
}

func seeds(count int, calls string) (runs [][]string) {
	for seed := range count {
		runs = append(runs, []string{strconv.Itoa(seed), calls})
	}
	return runs
}

// ending is how a run went. testdata/files/run.mjs prints it.
type ending struct {
	Output   string
	Status   int
	Restores int
}

const sharedInput = "a line\n"

func TestProgramsDoTheSameOnBothHosts(t *testing.T) {
	testkit.Tool(t, "clang")
	testkit.Tool(t, "node")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/missing" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, r.URL.Path)
	}))
	defer server.Close()
	for _, c := range sharedCases {
		sources, err := filepath.Glob(testkit.Path(c.pattern))
		require.NoError(t, err)
		require.NotEmpty(t, sources, c.pattern)
		if c.runs == nil {
			c.runs = [][]string{nil}
		}
		for _, source := range sources {
			t.Run(filepath.Base(source), func(t *testing.T) { compareHosts(t, source, c.runs, server) })
		}
	}
}

func compareHosts(t *testing.T, source string, runs [][]string, server *httptest.Server) {
	testkit.NeedsOf(t, source)
	program, err := emterp.CompileFiles(t.Context(), nil, source)
	require.NoError(t, err)
	defer func() { assert.NoError(t, program.Close()) }()
	files, err := browser.Build(&browser.Program{Module: program.Source(), Name: "program", Suspends: program.Suspends}, "case.mjs")
	require.NoError(t, err)
	folder := t.TempDir()
	require.NoError(t, files.Write(folder))
	for _, args := range runs {
		config := emterp.Config{Args: append([]string{"program"}, args...), Env: []string{"KEY=value"}, Stdin: strings.NewReader(sharedInput)}
		if filepath.Base(source) == "wget.c" {
			config.AllowNet, config.BaseURL = []string{server.Listener.Addr().String()}, server.URL
		}
		want := runOnEmterp(t, program, config)
		options := map[string]any{"args": args, "env": map[string]string{"KEY": "value"}, "stdin": sharedInput, "baseURL": server.URL, "allowNet": config.AllowNet}
		got := runOnNode(t, filepath.Join(folder, "case.mjs"), options, testkit.Sweep(6, 60))
		assertSameEnding(t, want, got)
		if want.Restores > 0 {
			require.Positive(t, got.Restores, "the program waits, so it must have been moved")
			assertSameEnding(t, want, runOnNode(t, filepath.Join(folder, "case.mjs"), options, 0))
		}
	}
}

func assertSameEnding(t *testing.T, want, got ending) {
	t.Helper()
	wantLines, gotLines := strings.Split(want.Output, "\n"), strings.Split(got.Output, "\n")
	for i := range min(len(wantLines), len(gotLines)) {
		require.Equal(t, wantLines[i], gotLines[i], "line %d, with %d restores, after %q", i+1, got.Restores, wantLines[max(i-3, 0):i])
	}
	assert.Len(t, gotLines, len(wantLines))
	assert.Equal(t, want.Status, got.Status)
}

// runOnEmterp counts the places where the program could have been restored.
func runOnEmterp(t *testing.T, program *emterp.Program, config emterp.Config) (result ending) {
	var out bytes.Buffer
	config.Stdout, config.Stderr, config.VirtualTime = &out, &out, true
	instance, err := program.Instantiate(config)
	require.NoError(t, err)
	done, err := instance.Resume(t.Context())
	for ; !done && err == nil; result.Restores++ {
		require.NoError(t, instance.Await(t.Context()))
		done, err = instance.Resume(t.Context())
	}
	if exit, ok := errors.AsType[*emterp.ExitError](err); ok {
		result.Status, err = int(exit.Code), nil
	}
	require.NoError(t, errors.Join(err, instance.Close()), "%s", &out)
	result.Output = out.String()
	return result
}

func runOnNode(t *testing.T, module string, options map[string]any, restores int) (result ending) {
	text, err := json.Marshal(options)
	require.NoError(t, err)
	out := testkit.Run(t, "node", "testdata/files/run.mjs", module, string(text), strconv.Itoa(restores))
	require.NoError(t, json.Unmarshal(out, &result), "%s", out)
	return result
}
