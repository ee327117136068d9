package emterp_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// The job is run one way, and recovered in every way from a crash at each of its writes. The line that a recovery
// prints first holds a hash of all that the guest had observed.
func TestAReplayRepeatsThreadsFibersSignalsAndCallbacks(t *testing.T) {
	testkit.Tool(t, "clang")
	built, err := emterp.CompileFiles(t.Context(), nil, filepath.Join("testdata", "observer.c"))
	require.NoError(t, err)
	module := bytes.Clone(built.Source())
	require.NoError(t, built.Close())
	programs := map[string]*emterp.Program{
		"vm":     programOf(t, module, &emterp.CompileOptions{InterpretAll: true}),
		"wazero": programOf(t, module, &emterp.CompileOptions{Backend: emterp.Wazero}),
	}
	if runtime.GOOS == "linux" && testkit.RunsLLVM(t) {
		programs["llvm"] = programOf(t, module, &emterp.CompileOptions{Backend: emterp.LLVM})
	}
	for _, p := range programs {
		require.NoError(t, p.Prepare(t.Context(), emterp.Config{Saveable: true, Logged: true}))
	}
	first := &copyingWriter{t: t, root: t.TempDir()}
	exit := closed(t)(programs["wazero"].InstantiateDurable(first.root, emterp.Config{Stdout: first})).Run(t.Context())
	require.ErrorAs(t, exit, new(*emterp.ExitError))
	require.Len(t, first.lines, 12)

	for name, p := range programs {
		for i, crashed := range first.copies {
			var out bytes.Buffer
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS(crashed)))
			err := closed(t)(p.InstantiateDurable(dir, emterp.Config{Stdout: &out})).Run(t.Context())
			require.ErrorAs(t, err, new(*emterp.ExitError), name)
			lines := slices.Collect(strings.Lines(out.String()))
			require.Len(t, lines, len(first.lines)-i, name)
			require.Equal(t, first.lines[i], lines[0], name)
		}
	}

	d, err := programs["vm"].DebugDurable(t.Context(), first.copies[len(first.copies)-1], emterp.Config{}, emterp.DebugOptions{})
	require.NoError(t, err)
	defer func() { require.NoError(t, d.Close()) }()
	require.Contains(t, []emterp.StopReason{emterp.StopTrap, emterp.StopPause}, d.LastStop().Reason)
	if d.LastStop().Reason == emterp.StopTrap {
		require.ErrorContains(t, d.LastStop().Err, emterp.ErrLogEnded.Error())
	}
	require.ErrorContains(t, d.Save(new(bytes.Buffer)), "cannot be saved")
	require.ErrorContains(t, d.Restart(), "only one run")
}

// The folder holds a base, a checkpoint of version 3 against it, and a journal, from a run that was stopped as it waited for input.
func TestAStoredJobGoesOn(t *testing.T) {
	p, err := emterp.CompileFiles(t.Context(), nil, testkit.Path("testdata", "formats", "job.wasm"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(testkit.Path("testdata", "formats", "job-v1"))))
	want, err := os.ReadFile(testkit.Path("testdata", "formats", "job-v1.out"))
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, closed(t)(p.InstantiateDurable(dir, emterp.Config{Stdout: &out})).Run(t.Context()))
	require.Equal(t, want, out.Bytes())
}

func TestAnEntryHoldsOnlyTheChangesToAFileInMemory(t *testing.T) {
	program := compileText(t, `#include <fcntl.h>
		#include <stdio.h>
		#include <stdlib.h>
		#include <string.h>
		#include <unistd.h>
		static char want[1 << 20], got[sizeof want];
		int main(void) {
			int fd = open("large", O_RDWR | O_CREAT, 0600);
			arc4random_buf(want, sizeof want);
			write(fd, want, sizeof want / 2 + 1000);
			for (int i = 0; i < 4; i++) {
				write(1, "step\n", 5);
				pwrite(fd, memset(want + i * 70000, i, 9), 9, i * 70000);
				write(fd, want + sizeof want / 2 + 1000 + i * 10, 10);
			}
			return pread(fd, got, sizeof got, 0) != sizeof want / 2 + 1040 || memcmp(got, want, sizeof want / 2 + 1040);
		}`)
	first := &copyingWriter{t: t, root: t.TempDir()}
	require.NoError(t, closed(t)(program.InstantiateDurable(first.root, emterp.Config{Stdout: first})).Run(t.Context()))
	var sizes []int64
	for _, crashed := range first.copies {
		info, err := os.Stat(filepath.Join(crashed, "journal"))
		require.NoError(t, err)
		sizes = append(sizes, info.Size())
		require.NoError(t, closed(t)(program.InstantiateDurable(crashed, emterp.Config{})).Run(t.Context()))
	}
	require.Less(t, sizes[3]-sizes[0], int64(4096))
}

func TestARenamedFolderIsStoredAtOnce(t *testing.T) {
	program := compileText(t, `#include <emterp.h>
		#include <stdio.h>
		EMTERP_IMPORT(crash) void crash(void);
		int main(void) {
			if (rename("/data/old", "/data/new")) return 1;
			crash();
		}`)
	job, crashed, data := t.TempDir(), t.TempDir(), t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(data, "old"), 0o700))
	run := func(dir string, crash func() error) {
		var imports emterp.Imports
		imports.Func("env", "crash", crash)
		config := emterp.Config{Imports: &imports, Mounts: []emterp.Mount{{Path: "/data", Dir: data}}}
		require.NoError(t, closed(t)(program.InstantiateDurable(dir, config)).Run(t.Context()))
	}
	run(job, func() error { return os.CopyFS(crashed, os.DirFS(job)) })
	run(crashed, func() error { return nil })
}
