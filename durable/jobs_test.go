package durable

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestTimersAndSignalsOutlastTheProcess(t *testing.T) {
	r := newRig(t, echo, Options{})
	r.start("a", ">echo p3 z86400 ?go ?go ~late")
	assert.WithinDuration(t, time.Unix(1e9+86400, 0), r.settled("a").Wake, time.Millisecond)
	r.signal("a", "go", "1")
	r.signal("a", "go", "2")
	r.reopen()
	r.pass(23 * time.Hour)
	assert.Equal(t, Running, r.settled("a").Status)
	r.pass(time.Hour + time.Second)
	r.reopen()
	r.pass(61 * time.Second)

	j, err := r.Await(t.Context(), "a")
	require.NoError(t, err)
	assert.Equal(t, Finished, j.Status)
	assert.Equal(t, "v1 x 1 2 timeout", string(j.Result))
	assert.Equal(t, "  .\n", string(j.Output))
}

func TestMisuseHasClearErrors(t *testing.T) {
	r, ctx := newRig(t, nil, Options{}), t.Context()
	r.start("a", "?go x3")
	r.start("a", "?go x3")
	assert.ErrorIs(t, r.Start(ctx, "a", "obey", nil), ErrExists)
	assert.ErrorContains(t, r.Start(ctx, "b", "other", nil), `no kind "other"`)
	assert.ErrorContains(t, r.Start(ctx, "", "obey", nil), "cannot name a job")
	assert.ErrorContains(t, r.Start(ctx, "b", "obey", make([]byte, 16<<20+1)), "the limit is 16 MiB")
	assert.ErrorContains(t, r.Signal(ctx, "a", "g\x00o", nil), "cannot name a signal")
	assert.ErrorIs(t, r.Signal(ctx, "b", "go", nil), ErrNotFound)
	assert.ErrorIs(t, r.Remove(ctx, "a"), ErrRunning)
	_, err := Open(ctx, r.dir, r.definitions, Options{})
	assert.ErrorIs(t, err, ErrInUse)
	_, err = Open(ctx, r.dir, Definitions{Kinds: map[string]Kind{"k": {}}, Tools: map[string]Tool{"t": {}}}, Options{})
	assert.ErrorContains(t, err, "has no Program")
	assert.ErrorContains(t, err, "has no Run")

	r.signal("a", "go", "")
	assert.Equal(t, "exit status 3", r.settled("a").Failure)
	assert.ErrorIs(t, r.Signal(ctx, "a", "go", nil), ErrEnded)
	assert.NoError(t, r.Cancel(ctx, "a"))
	assert.Equal(t, Failed, r.settled("a").Status)
	require.NoError(t, r.Close())
	assert.ErrorIs(t, r.Cancel(ctx, "a"), ErrClosed)
}

func TestCancelStopsToolsAndComputation(t *testing.T) {
	begun := make(chan struct{})
	r := newRig(t, map[string]Tool{"hang": {Run: func(ctx context.Context, _ Call) ([]byte, error) {
		close(begun)
		<-ctx.Done()
		return nil, ctx.Err()
	}}}, Options{})
	r.start("spins", "l")
	r.start("waits", ">hang")
	awaited := make(chan Job)
	go func() {
		j, err := r.Await(t.Context(), "waits")
		assert.NoError(t, err)
		awaited <- j
	}()
	<-begun
	require.NoError(t, r.Cancel(t.Context(), "spins"))
	require.NoError(t, r.Cancel(t.Context(), "waits"))
	assert.Equal(t, Cancelled, (<-awaited).Status)
	assert.Equal(t, Cancelled, r.settled("spins").Status)
	assert.Zero(t, r.query("SELECT (SELECT count(*) FROM calls) + (SELECT count(*) FROM records)"))
}

func TestFewJobsAreResidentAndAllAreListed(t *testing.T) {
	r := newRig(t, echo, Options{MaxResident: 3})
	resident := func() (count int) {
		require.NoError(t, r.do(t.Context(), nil, func() error { count = len(r.residents.byNumber); return nil }))
		return count
	}
	for i := range 20 {
		r.start(fmt.Sprintf("%02d", i), ">echo ?go >echo")
	}
	r.pass(0)
	assert.Equal(t, 3, resident())
	r.pass(2 * time.Minute)
	assert.Zero(t, resident())
	r.signal("07", "go", "on")
	assert.Equal(t, "v1 x on x", r.result("07"))

	page, err := r.List(t.Context(), Page{After: "05", Status: Running, Limit: 2})
	require.NoError(t, err)
	require.Len(t, page, 2)
	assert.Equal(t, "06 08", page[0].ID+" "+page[1].ID)
	page, err = r.List(t.Context(), Page{})
	require.NoError(t, err)
	assert.Len(t, page, 20)
}

func TestOldJobsFinishOnOldCode(t *testing.T) {
	r := newRig(t, nil, Options{})
	r.start("old", "?go")
	r.definitions.Kinds["obey"] = Kind{Program: r.definitions.Kinds["obey"].Program, Args: []string{"v2"}}
	r.reopen()
	r.start("new", "?go")
	r.pass(0)
	r.definitions.Kinds = nil
	r.reopen()
	r.signal("old", "go", "a")
	assert.Equal(t, "v1 a", r.result("old"))
	assert.Equal(t, 1, r.query("SELECT count(*) FROM images"))
	r.reopen()
	r.signal("new", "go", "b")
	assert.Equal(t, "v2 b", r.result("new"))
	assert.Zero(t, r.query("SELECT count(*) FROM images"))
}

func TestWhatIsStoredIsBounded(t *testing.T) {
	if testkit.RanCapped(t, 512<<20) {
		return
	}
	r := newRig(t, echo, Options{})
	r.start("long", "r2050 z1000")
	r.start("loud", strings.Repeat("p700000 >echo ", 4)+"p5")
	output := r.settled("loud").Output
	assert.Len(t, output, 1<<20)
	assert.True(t, strings.HasSuffix(string(output), ".\n    .\n"))

	big := make([]byte, 11<<20)
	require.NoError(t, r.Signal(t.Context(), "long", "big", big))
	require.NoError(t, r.Signal(t.Context(), "long", "big", big))
	assert.ErrorIs(t, r.Signal(t.Context(), "long", "big", big), ErrBacklog)
	assert.Less(t, r.query("SELECT logged FROM jobs WHERE id = 'long'"), maxEntries+2)
	assert.Less(t, r.query("SELECT sum(length(data)) FROM records WHERE key >> 32 = 2"), 2<<20)

	r.reopen()
	require.NoError(t, r.Cancel(t.Context(), "long"))
	require.NoError(t, r.Remove(t.Context(), "loud"))
	require.NoError(t, r.Compact(t.Context()))
	assert.Less(t, r.size(), int64(1<<20))
}
