package emterp_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func compileText(t *testing.T, text string) *emterp.Program {
	testkit.Tool(t, "clang")
	program, err := emterp.CompileFiles(t.Context(), nil, testkit.File(t, "program.c", text))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, program.Close()) })
	return program
}

func closed(t *testing.T) func(*emterp.Instance, error) *emterp.Instance {
	return func(in *emterp.Instance, err error) *emterp.Instance {
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, in.Close()) })
		return in
	}
}

func bytesOf(t *testing.T, c *emterp.Checkpoint, err error) []byte {
	require.NoError(t, err)
	var saved bytes.Buffer
	require.NoError(t, c.Save(&saved))
	return saved.Bytes()
}

func TestACheckpointHoldsOnlyTheChangesFromItsBase(t *testing.T) {
	program := compileText(t, `#include <stdio.h>
		#include <stdlib.h>
		#include <string.h>
		#include <unistd.h>
		int main(void) {
			unsigned char *heap = malloc(1 << 22);
			arc4random_buf(heap, 1 << 22);
			usleep(1);
			memset(heap + 8192, 0, 8192);
			char *more = malloc(1 << 22);
			more[12345] = 7;
			usleep(1);
			printf("%d %d\n", heap[9000], more[12345] + (heap == (void *)more));
		}`)
	config := emterp.Config{VirtualTime: true}
	in := closed(t)(program.Instantiate(config))
	_, err := in.Resume(t.Context())
	require.NoError(t, err)
	var whole bytes.Buffer
	require.NoError(t, in.Save(&whole))
	frozen, err := in.Freeze()
	require.NoError(t, err)
	_, err = in.Resume(t.Context())
	require.NoError(t, err)
	c, err := in.Checkpoint(frozen)
	changes := bytesOf(t, c, err)
	require.NoError(t, frozen.Close())
	assert.Less(t, len(changes), whole.Len()/100)

	_, err = program.Restore(bytes.NewReader(changes), config)
	require.ErrorIs(t, err, emterp.ErrOtherBase)
	config.Base, err = program.OpenBase(&whole, 0)
	require.NoError(t, err)
	restored := closed(t)(program.Restore(bytes.NewReader(changes), config))
	require.NoError(t, config.Base.Close())
	assert.True(t, bytes.Equal(in.Memory(), restored.Memory()))
}

func TestASleepEndsAtItsDeadlineByTheClock(t *testing.T) {
	program := compileText(t, "#include <unistd.h>\nint main(void) { sleep(3600); }")
	start := time.Unix(1e9, 0)
	at := func(passed time.Duration) emterp.Config {
		return emterp.Config{Clock: func() time.Time { return start.Add(passed) }}
	}
	in := closed(t)(program.Instantiate(at(0)))
	_, err := in.Resume(t.Context())
	require.NoError(t, err)
	var saved bytes.Buffer
	require.NoError(t, in.Save(&saved))
	info, err := emterp.ReadSnapshotInfo(bytes.NewReader(saved.Bytes()))
	require.NoError(t, err)
	assert.Equal(t, start.Add(time.Hour), info.Deadline)

	for passed, want := range map[time.Duration]bool{time.Hour - 1: false, time.Hour: true} {
		done, err := closed(t)(program.Restore(bytes.NewReader(saved.Bytes()), at(passed))).Resume(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, done, passed)
	}
}

func TestAReplayRepeatsWhatImportsDidToTheGuest(t *testing.T) {
	program := compileText(t, `#include <emterp.h>
		#include <stdio.h>
		#include <stdlib.h>
		EMTERP_IMPORT(fill) void fill(char *buffer, size_t size);
		EMTERP_IMPORT(ask) char *ask(unsigned random);
		int main(void) {
			char filled[4] = "";
			fill(filled, 3);
			char *first = ask(arc4random()), *second = ask(arc4random());
			printf("%s %s %s\n", filled, first, second);
		}`)
	fills := 0
	var imports emterp.Imports
	imports.Func("env", "fill", func(buffer []byte) { fills += copy(buffer, "abc") / 3 })
	imports.Deferred("env", "ask", (func(uint32) string)(nil), nil)
	var out bytes.Buffer
	config := emterp.Config{Imports: &imports, Logged: true, Stdout: &out}
	in := closed(t)(program.Instantiate(config))
	_, err := in.LogEntry()
	require.ErrorIs(t, err, emterp.ErrNeedsCheckpoint)
	c, err := in.Checkpoint(nil)
	checkpoint := bytesOf(t, c, err)
	var entries [][]byte
	for i := range 2 {
		if i > 0 {
			require.NoError(t, in.Pending()[0].Complete("one"))
		}
		_, err = in.Resume(t.Context())
		require.NoError(t, err)
		entry, err := in.LogEntry()
		require.NoError(t, err)
		entries = append(entries, entry)
	}

	for _, wrong := range [][][]byte{entries[1:], {entries[0], entries[0]}, {entries[0][1:]}} {
		_, err = program.Replay(bytes.NewReader(checkpoint), wrong, config)
		assert.ErrorIs(t, err, emterp.ErrDamagedLog)
	}
	again := closed(t)(program.Replay(bytes.NewReader(checkpoint), entries, config))
	require.ErrorIs(t, again.Save(new(bytes.Buffer)), emterp.ErrReplaying)
	op := again.Pending()[0]
	assert.Equal(t, in.Pending()[0].Args, op.Args)
	require.NoError(t, op.Complete("two"))
	require.NoError(t, again.Run(t.Context()))
	assert.Equal(t, "abc one two\n", out.String())
	assert.Equal(t, 1, fills)

	require.NoError(t, in.WriteBytes(1<<16, []byte{1}))
	_, err = in.LogEntry()
	assert.ErrorIs(t, err, emterp.ErrNeedsCheckpoint)
}

// copyingWriter stands for a crash after each write: it copies the folders as they are then.
type copyingWriter struct {
	t      *testing.T
	root   string
	lines  []string
	copies []string
}

func (w *copyingWriter) Write(p []byte) (int, error) {
	w.lines, w.copies = append(w.lines, string(p)), append(w.copies, w.t.TempDir())
	return len(p), os.CopyFS(w.copies[len(w.copies)-1], os.DirFS(w.root))
}

func TestADurableRunRepeatsOnlyItsLastWrite(t *testing.T) {
	program := compileText(t, `#include <stdio.h>
		#include <stdlib.h>
		#include <unistd.h>
		int main(void) {
			unsigned sum = 0;
			for (int i = 0; i < 4; i++) {
				char line[32];
				unsigned value = arc4random();
				write(1, line, sprintf(line, "%u\n", value));
				sum += value;
			}
			return sum % 100 + 1;
		}`)
	first := &copyingWriter{t: t, root: t.TempDir()}
	in, err := program.InstantiateDurable(filepath.Join(first.root, "job"), emterp.Config{Stdout: first})
	require.NoError(t, err)
	_, err = program.InstantiateDurable(filepath.Join(first.root, "job"), emterp.Config{})
	require.ErrorContains(t, err, "another process is running this job")
	exit := in.Run(t.Context())
	require.NoError(t, in.Close())
	_, err = program.InstantiateDurable(filepath.Join(first.root, "job"), emterp.Config{})
	require.ErrorContains(t, err, "has ended already, with "+strings.TrimPrefix(exit.Error(), "exit "))

	for i, copied := range first.copies {
		var out bytes.Buffer
		err := closed(t)(program.InstantiateDurable(filepath.Join(copied, "job"), emterp.Config{Stdout: &out})).Run(t.Context())
		lines := slices.Collect(strings.Lines(out.String()))
		require.Len(t, lines, 4-i)
		if assert.Equal(t, first.lines[i], lines[0]); i == 3 {
			assert.Equal(t, exit, err)
		}
	}
}
