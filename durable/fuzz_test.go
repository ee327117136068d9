package durable

import (
	"bytes"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/durable/internal/checked"
)

// FuzzStore overwrites a part of a database, and runs its jobs. A job that finishes has the right result.
// The pages get new checksums, so that the change reaches SQLite and the rows.
func FuzzStore(f *testing.F) {
	r := newRig(f, echo, Options{})
	r.start("sleeps", ">echo p9 z10 ?go")
	r.start("ended", ">echo")
	r.pass(0)
	r.signal("sleeps", "go", "on")
	require.NoError(f, r.Close())
	sound, err := os.ReadFile(r.file())
	require.NoError(f, err)

	// finish returns the results of the jobs that finish.
	finish := func(t testing.TB, file []byte) (results []string) {
		dir, options := t.TempDir(), r.options
		draft := filepath.Join(dir, "draft")
		require.NoError(t, os.WriteFile(draft, file, 0o600))
		require.NoError(t, checked.Seal(draft))
		var troubles atomic.Int32
		options.Clock = func() time.Time { return r.options.Clock().Add(time.Minute) }
		options.OnError = func(error) { troubles.Add(1) }
		s, err := Open(t.Context(), dir, r.definitions, options)
		if err != nil {
			return nil
		}
		defer s.Close() //nolint:errcheck // it may meet the damage too
		_ = s.Settle(t.Context())
		require.Less(t, troubles.Load(), int32(1000), "the store keeps trying what cannot work")
		_, _ = s.List(t.Context(), Page{})
		for _, id := range []string{"sleeps", "ended"} {
			if j, err := s.Describe(t.Context(), id); err == nil && j.Status == Finished && j.Result != nil {
				results = append(results, string(j.Result))
			}
			_ = s.Cancel(t.Context(), id)
			_ = s.Remove(t.Context(), id)
		}
		return results
	}
	want := []string{"v1 x on", "v1 x"}
	require.Equal(f, want, finish(f, sound))

	for _, text := range []string{"CREATE TABLE jobs", "sleepsobey", "endedobey", "v1 x"} {
		require.Contains(f, string(sound), text)
		f.Add(uint32(bytes.LastIndex(sound, []byte(text))-2), []byte{1, 0xff})
	}
	f.Fuzz(func(t *testing.T, offset uint32, patch []byte) {
		file := bytes.Clone(sound)
		copy(file[offset%uint32(len(file)):], patch)
		require.Subset(t, want, finish(t, file))
	})
}
