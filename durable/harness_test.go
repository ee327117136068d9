package durable

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/durable/internal/checked"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

var obey = sync.OnceValues(func() (*emterp.Program, error) {
	return emterp.CompileFiles(context.Background(), nil, "testdata/obey.c")
})

// rig is a store with a clock that stands still, and a kind "obey" whose results begin with "v1".
type rig struct {
	*Store
	t           testing.TB
	dir         string
	definitions Definitions
	options     Options
	elapsed     atomic.Int64
	troubles    chan error
}

func newRig(t testing.TB, tools map[string]Tool, options Options) *rig {
	testkit.Tool(t, "clang")
	program, err := obey()
	require.NoError(t, err)
	definitions := Definitions{Kinds: map[string]Kind{"obey": {Program: program, Args: []string{"v1"}}}, Tools: tools}
	return openRig(t, filepath.Join(t.TempDir(), "odd ?#% name"), definitions, options)
}

func openRig(t testing.TB, dir string, definitions Definitions, options Options) *rig {
	r := &rig{t: t, dir: dir, definitions: definitions, options: options, troubles: make(chan error, 1000)}
	r.options.Clock = func() time.Time { return time.Unix(1e9, r.elapsed.Load()) }
	r.options.OnError = func(err error) { r.troubles <- err }
	r.reopen()
	t.Cleanup(func() {
		assert.NoError(t, r.Close())
		for len(r.troubles) > 0 {
			assert.NoError(t, <-r.troubles)
		}
	})
	return r
}

func (r *rig) reopen() {
	if r.Store != nil {
		require.NoError(r.t, r.Close())
	}
	s, err := Open(r.t.Context(), r.dir, r.definitions, r.options)
	require.NoError(r.t, err)
	r.Store = s
}

func (r *rig) pass(d time.Duration) {
	r.elapsed.Add(int64(d))
	require.NoError(r.t, r.Settle(r.t.Context()))
}

func (r *rig) start(id, script string) {
	require.NoError(r.t, r.Start(r.t.Context(), id, "obey", []byte(script)))
}

func (r *rig) signal(id, name, data string) {
	require.NoError(r.t, r.Signal(r.t.Context(), id, name, []byte(data)))
}

// settled describes a job once nothing is due.
func (r *rig) settled(id string) Job {
	r.pass(0)
	j, err := r.Describe(r.t.Context(), id)
	require.NoError(r.t, err)
	return j
}

func (r *rig) result(id string) string { return string(r.settled(id).Result) }

func copyOf(t testing.TB, dir string) string {
	copied := filepath.Join(t.TempDir(), "odd ?#% name")
	require.NoError(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// killed returns a copy of the folder as a kill would leave it now. Nothing may be due.
func (r *rig) killed() string { return copyOf(r.t, r.dir) }

func (r *rig) file() string { return filepath.Join(r.dir, "jobs.db") }

func (r *rig) size() int64 {
	info, err := os.Stat(r.file())
	require.NoError(r.t, err)
	return info.Size()
}

// query closes the store, runs a statement on its database, and returns the number that this gives, if any.
func (r *rig) query(statement string) (number int) {
	require.NoError(r.t, r.Close())
	files, err := checked.Open(r.dir)
	require.NoError(r.t, err)
	db, err := sql.Open("sqlite", "file:jobs.db?_pragma=locking_mode(EXCLUSIVE)&vfs="+files.VFS)
	require.NoError(r.t, err)
	if err := db.QueryRow(statement).Scan(&number); err != nil {
		require.ErrorIs(r.t, err, sql.ErrNoRows)
	}
	require.NoError(r.t, db.Close())
	require.NoError(r.t, files.Close())
	return number
}

var echo = map[string]Tool{"echo": {Run: func(_ context.Context, call Call) ([]byte, error) { return call.Input, nil }}}
