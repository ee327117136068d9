package emscripten_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// TestPrograms runs each C program in testdata, and compares what it prints with its .out file.
func TestPrograms(t *testing.T) {
	testkit.Tool(t, "clang")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/missing" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, r.URL.Path)
	}))
	defer server.Close()

	sources, err := filepath.Glob("testdata/*.c")
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	for _, source := range sources {
		want, err := os.ReadFile(strings.TrimSuffix(source, ".c") + ".out")
		require.NoError(t, err)
		for _, way := range []struct {
			name    string
			options emterp.CompileOptions
			run     func(*testing.T, *emterp.Program, emterp.Config)
		}{
			{"static list", emterp.CompileOptions{}, runStraight},
			{"interpreted", emterp.CompileOptions{InterpretAll: true, CFlags: []string{"-O0"}}, runStraight},
			{"restored at every stop", emterp.CompileOptions{}, runThroughSnapshots},
		} {
			t.Run(filepath.Base(source)+"/"+way.name, func(t *testing.T) {
				program, err := emterp.CompileFiles(t.Context(), &way.options, source)
				require.NoError(t, err)
				defer func() { assert.NoError(t, program.Close()) }()
				var out bytes.Buffer
				way.run(t, program, emterp.Config{
					Stdout: &out, Stderr: &out, VirtualTime: true, Strict: true,
					AllowNet: []string{server.Listener.Addr().String()}, BaseURL: server.URL,
				})
				assert.Equal(t, string(want), out.String())
			})
		}
	}
}

func runStraight(t *testing.T, program *emterp.Program, config emterp.Config) {
	instance, err := program.Instantiate(config)
	require.NoError(t, err)
	assert.NoError(t, instance.Run(t.Context()))
	assert.NoError(t, instance.Close())
}

func runThroughSnapshots(t *testing.T, program *emterp.Program, config emterp.Config) {
	instance, err := program.Instantiate(config)
	require.NoError(t, err)
	defer func() { assert.NoError(t, instance.Close()) }()
	for {
		done, err := instance.Resume(t.Context())
		require.NoError(t, err)
		if done {
			return
		}
		require.NoError(t, instance.Await(t.Context()))
		var snapshot bytes.Buffer
		require.NoError(t, instance.Save(&snapshot))
		restored, err := program.Restore(&snapshot, config)
		require.NoError(t, err)
		require.NoError(t, instance.Close())
		instance = restored
	}
}
