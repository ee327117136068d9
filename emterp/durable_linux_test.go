package emterp_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/emterp/emterp/emterp"
)

// unsyncedIn returns the files of which a power cut would take something. An undo log without records does not count.
func unsyncedIn(t *testing.T, dir string) (names []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || entry.Name() == "undo" {
			return err
		}
		f, err := os.Open(filepath.Join(dir, name))
		require.NoError(t, err)
		var pages unix.Cachestat_t
		if err := unix.Cachestat(uint(f.Fd()), &unix.CachestatRange{}, &pages, 0); err != nil {
			t.Skip("the kernel does not tell which pages are dirty:", err)
		}
		if pages.Dirty > 0 {
			names = append(names, name)
		}
		return f.Close()
	}))
	return names
}

// cancellingWriter stops the guest at each write.
type cancellingWriter struct{ cancel context.CancelFunc }

func (w *cancellingWriter) Write(p []byte) (int, error) { w.cancel(); return len(p), nil }

func TestADurableRunSyncsWhatItHasWritten(t *testing.T) {
	program := compileText(t, `#include <stdio.h>
		#include <stdlib.h>
		#include <sys/stat.h>
		#include <unistd.h>
		static void add(const char *name) {
			FILE *f = fopen(name, "a");
			fputs("more", f);
			fclose(f);
			write(1, "added\n", 6);
		}
		int main(int argc, char **argv) {
			mkdir("/data/draft", 0700);
			add("/data/draft/inside");
			rename("/data/draft", "/data/moved");
			add("/data/new");
			rename("/data/new", "/data/renamed");
			for (int i = 0; i < atoi(argv[1]); i++) {
				char name[32];
				sprintf(name, "/data/%d", i);
				add(name);
			}
			sleep(1);
			add("/data/renamed");
			if (argc == 2) return 0;
			write(2, "stop", 4);
			for (volatile int forever = 1; forever;) {}
		}`)
	for name, args := range map[string][]string{"end": {"1"}, "many files": {"100"}, "checkpoint": {"1", "computes"}} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			data := filepath.Join(dir, "data")
			require.NoError(t, os.Mkdir(data, 0o700))
			out, err := os.Create(filepath.Join(dir, "out"))
			require.NoError(t, err)
			defer func() { assert.NoError(t, out.Close()) }()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			in := closed(t)(program.InstantiateDurable(filepath.Join(dir, "job"), emterp.Config{
				Args: append([]string{"job"}, args...), Stdout: out, Stderr: &cancellingWriter{cancel}, VirtualTime: true,
				Mounts: []emterp.Mount{{Path: "/data", Dir: data}},
			}))
			_, err = in.Resume(ctx)
			require.NoError(t, err)
			require.FileExists(t, filepath.Join(data, "moved", "inside"))
			assert.Empty(t, unsyncedIn(t, dir), "at a sleep")

			if err := in.Run(ctx); name == "checkpoint" {
				require.ErrorIs(t, err, context.Canceled)
				require.FileExists(t, filepath.Join(dir, "job", "checkpoint-2.snap"))
			} else {
				require.NoError(t, err)
			}
			require.NoError(t, in.Close())
			assert.Empty(t, unsyncedIn(t, dir))
		})
	}
}
