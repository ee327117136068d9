package emterp_test

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func servicesConfig(t *testing.T) emterp.Config {
	var imports emterp.Imports
	imports.Deferred("env", "ask", (func(string) int32)(nil), nil)
	script, err := emterp.ParseEvents(strings.NewReader("0 text ab\n20 text c"))
	require.NoError(t, err)
	return emterp.Config{Imports: &imports, EventScript: script, VirtualTime: true}
}

// waitingServices returns a snapshot of testdata/formats/services.wat as it waits for its answer.
func waitingServices(t *testing.T, p *emterp.Program) []byte {
	in, err := p.Instantiate(servicesConfig(t))
	require.NoError(t, err)
	defer func() { require.NoError(t, in.Close()) }()
	require.NoError(t, in.Start("run", new(int)))
	for len(in.Pending()) == 0 {
		done, err := in.Resume(t.Context())
		require.NoError(t, err)
		require.False(t, done)
	}
	var file bytes.Buffer
	require.NoError(t, in.Save(&file))
	return file.Bytes()
}

func TestEveryServiceOpensWhatEachVersionStored(t *testing.T) {
	p, err := emterp.CompileFiles(t.Context(), nil, testkit.Path("testdata", "formats", "services.wasm"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	files := map[string][]byte{"today's": waitingServices(t, p)}
	for _, name := range []string{"services-v1.snap", "services-v2.snap", "services-v3.snap"} {
		files[name], err = os.ReadFile(testkit.Path("testdata", "formats", name))
		require.NoError(t, err)
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			restored, err := p.Restore(bytes.NewReader(file), servicesConfig(t))
			require.NoError(t, err)
			t.Cleanup(func() { require.NoError(t, restored.Close()) })
			var output bytes.Buffer
			config := servicesConfig(t)
			config.Stdout = &output
			in, err := restored.Fork(config) // so that what was read is written again
			require.NoError(t, err)
			t.Cleanup(func() { require.NoError(t, in.Close()) })

			require.Len(t, in.Pending(), 1)
			assert.Equal(t, []any{"question"}, in.Pending()[0].Args)
			assert.Equal(t, map[emterp.Handle]any{1: nil}, maps.Collect(in.Handles().All()))
			require.NoError(t, in.Pending()[0].Complete(int32(41)))
			require.NoError(t, in.Run(t.Context()))
			assert.Equal(t, "file.. stored stored loop.. timer. bc", output.String())
			results, err := in.Results()
			require.NoError(t, err)
			assert.Equal(t, []any{int32(42)}, results)
		})
	}
}

func TestStoredPipesSocketsLocksAndTimersOpen(t *testing.T) {
	p, err := emterp.CompileFiles(t.Context(), nil, testkit.Path("testdata", "formats", "channels.wasm"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	file, err := os.ReadFile(testkit.Path("testdata", "formats", "channels-v4.snap"))
	require.NoError(t, err)
	var output bytes.Buffer
	in := kept(t)(p.Restore(bytes.NewReader(file), emterp.Config{Stdout: &output, VirtualTime: true}))
	require.NoError(t, in.Run(t.Context()))
	assert.Equal(t, "piped", output.String())
}

func TestRestoreErrorsCanBeToldApart(t *testing.T) {
	p := programOf(t, relay(t, "i32", "i32"), nil)
	config := withFunc(func(x int32) int32 { return x })
	sound := snapshotOf(t, kept(t)(p.Instantiate(config))).Bytes()
	other := snapshotOf(t, kept(t)(programOf(t, testkit.Wat(t, "(module)"), nil).Instantiate(config))).Bytes()
	newer := bytes.Clone(sound)
	newer[len(snapshot.Magic)] = 99
	files := map[error][]byte{
		emterp.ErrNotSnapshot: []byte("some text"), emterp.ErrDamagedSnapshot: sound[:len(sound)-1],
		emterp.ErrNewerSnapshot: newer, emterp.ErrOtherProgram: other,
	}
	for want, file := range files {
		_, err := p.Restore(bytes.NewReader(file), config)
		for reason := range files {
			assert.Equal(t, errors.Is(want, reason), errors.Is(err, reason), "%v, tested for %v", err, reason)
		}
	}
}

func TestARestoreSaysWhatItsConfigLacks(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"one", "other"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600))
	}
	lazy := func(name string) []string { return []string{filepath.Join(dir, name) + "@/lazy"} }
	p := programOf(t, testkit.Wat(t, "(module (memory 2))"), nil)
	in := kept(t)(p.Instantiate(emterp.Config{LazyFiles: lazy("one")}))
	require.NoError(t, in.WriteFile("/large", make([]byte, 1<<20)))
	saved := snapshotOf(t, in).Bytes()
	for about, c := range map[string]struct {
		config emterp.Config
		want   error
	}{
		"memory":    {emterp.Config{MaxMemory: 1 << 16}, emterp.ErrMemoryLimit},
		"files":     {emterp.Config{MaxFileBytes: 1 << 16}, emterp.ErrMemoryLimit},
		"lazy file": {emterp.Config{LazyFiles: lazy("other")}, emterp.ErrChangedFiles},
	} {
		_, err := p.Restore(bytes.NewReader(saved), c.config)
		assert.ErrorIs(t, err, c.want, about)
		assert.NotErrorIs(t, err, emterp.ErrDamagedSnapshot, about)
	}
}
