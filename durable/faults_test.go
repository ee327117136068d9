package durable

import (
	"bytes"
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFullStoreLosesNothing(t *testing.T) {
	r := newRig(t, map[string]Tool{"large": {Run: func(context.Context, Call) ([]byte, error) {
		return bytes.Repeat([]byte("L"), 1<<20), nil
	}}}, Options{})
	require.NoError(t, r.Close())
	r.options.MaxBytes = r.size() + 300<<10
	r.reopen()
	r.start("prints", "p900000 ?go")
	r.start("calls", ">large")
	r.start("small", "?go")
	assert.ErrorIs(t, r.Start(t.Context(), "refused", "obey", make([]byte, 1<<20)), ErrFull)
	r.signal("prints", "go", "kept")
	r.signal("small", "go", "on")
	assert.Equal(t, "v1 on", r.result("small"))
	assert.Equal(t, Running, r.settled("prints").Status)
	r.pass(2 * time.Second)
	require.NoError(t, r.Close())
	require.GreaterOrEqual(t, len(r.troubles), 2, "it is tried again")
	for len(r.troubles) > 0 {
		assert.ErrorIs(t, <-r.troubles, ErrFull)
	}

	r.options.MaxBytes = 0
	r.reopen()
	assert.Equal(t, "v1 kept", r.result("prints"))
	assert.Len(t, r.settled("prints").Output, 900001)
	assert.Contains(t, r.result("calls"), "LLL")
	_, err := r.Describe(t.Context(), "refused")
	assert.ErrorIs(t, err, ErrNotFound)
}

func TestADamagedJobDoesNotStopTheOthers(t *testing.T) {
	const lastOfLog = "key = (SELECT max(key) FROM records WHERE key >> 32 = 1)"
	for name, damage := range map[string]string{
		"altered": "UPDATE records SET data = zeroblob(length(data)) WHERE " + lastOfLog,
		"missing": "DELETE FROM records WHERE " + lastOfLog,
		"call":    "INSERT INTO calls VALUES ((1 << 32) + 9, 0, 0, 'echo', 0, 'forged')",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, echo, Options{})
			r.start("bad", ">echo z10")
			r.start("good", ">echo z10")
			r.pass(0)
			r.query(damage)
			r.reopen()
			r.pass(time.Minute)
			assert.Equal(t, "v1 x", r.result("good"))
			require.Equal(t, Damaged, r.settled("bad").Status)
			assert.ErrorIs(t, <-r.troubles, ErrDamaged)
			assert.NoError(t, r.Remove(t.Context(), "bad"))
		})
	}
}

func TestADamagedImageIsMadeAgainForNewJobs(t *testing.T) {
	r := newRig(t, nil, Options{})
	r.start("old", "z10")
	r.pass(0)
	r.query("UPDATE images SET state = zeroblob(100)")
	r.reopen()
	r.start("new", "")
	r.pass(time.Minute)
	assert.Equal(t, "v1", r.result("new"))
	require.Equal(t, Damaged, r.settled("old").Status)
	assert.ErrorIs(t, <-r.troubles, ErrDamaged)
}

func TestOtherFilesAreRefused(t *testing.T) {
	r := newRig(t, nil, Options{})
	open := func() error {
		_, err := Open(t.Context(), r.dir, r.definitions, r.options)
		return err
	}
	r.query("PRAGMA user_version = 3")
	assert.ErrorContains(t, open(), "use a newer emterp")
	r.query("PRAGMA application_id = 7")
	assert.ErrorContains(t, open(), "belongs to another program")
	require.NoError(t, os.Truncate(r.file(), 5000))
	assert.ErrorIs(t, open(), ErrDamaged)
	require.NoError(t, os.WriteFile(r.file(), bytes.Repeat([]byte("junk"), 4096), 0o600))
	assert.ErrorIs(t, open(), ErrDamaged)
}
