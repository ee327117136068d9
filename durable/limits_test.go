package durable

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/durable/internal/database"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestNamesDataAndWaitingSignalsStopAtTheirLimits(t *testing.T) {
	if testkit.RanCapped(t, 512<<20) {
		return
	}
	r, ctx := newRig(t, nil, Options{}), t.Context()
	longest, data := strings.Repeat("n", 256), make([]byte, 16<<20+1)
	assert.ErrorContains(t, r.Start(ctx, longest+"n", "obey", nil), "cannot name a job")
	r.start(longest, "z1000")
	r.pass(0)
	assert.ErrorContains(t, r.Signal(ctx, longest, longest+"n", nil), "cannot name a signal")
	assert.ErrorContains(t, r.Signal(ctx, longest, "large", data), "the limit is 16 MiB")
	require.NoError(t, r.Signal(ctx, longest, longest, data[1:]))
	require.NoError(t, r.Signal(ctx, longest, "large", data[1:]))
	assert.ErrorIs(t, r.Signal(ctx, longest, "small", data[:1]), ErrBacklog)

	r.start("many", "z1000")
	r.pass(0)
	// One transaction spares 999 waits for the disk.
	require.NoError(t, r.do(ctx, func() error {
		j, err := r.db.Find("many")
		for i := 0; i < 999 && err == nil; i++ {
			err = r.db.Signal(j.Number, "empty", nil, database.Never)
		}
		return err
	}, nil))
	r.signal("many", "empty", "")
	assert.ErrorIs(t, r.Signal(ctx, "many", "empty", nil), ErrBacklog)
}

func TestNoMoreJobsComputeThanThereAreWorkers(t *testing.T) {
	if testkit.RanCapped(t, 512<<20) {
		return
	}
	r := newRig(t, nil, Options{Workers: 2})
	for _, id := range []string{"a", "b", "c"} {
		r.start(id, "l")
	}
	require.NoError(t, r.do(t.Context(), nil, func() error { assert.LessOrEqual(t, len(r.steps.running), 2); return nil }))
}
