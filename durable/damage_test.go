package durable

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func alter(t *testing.T, path string, change func([]byte) []byte) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, change(data), 0o600))
}

// flip changes one bit of a file in place, and so works under an open store too.
func flip(t *testing.T, path string, at int) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = f.WriteAt([]byte{data[at] ^ 1<<(at%7)}, int64(at))
	require.NoError(t, err)
	require.NoError(t, f.Close())
}

func offsetOf(t *testing.T, path, text string) int {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	at := bytes.Index(data, []byte(text))
	require.GreaterOrEqual(t, at, 0)
	return at
}

// places returns offsets in a file. They favour bytes that are not zero, since most of a small store is empty.
func places(t *testing.T, path string, count int) (chosen []int) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(20, 2))
	for _, at := range random.Perm(len(data)) {
		if len(chosen) < count && (data[at] != 0 || random.IntN(50) == 0) {
			chosen = append(chosen, at)
		}
	}
	return chosen
}

func TestDamageAfterAKillGivesTheRightResultOrAnError(t *testing.T) {
	sample := makeSample(t)
	for _, name := range []string{"jobs.db", "jobs.wal", "acknowledged"} {
		right, refused := 0, 0
		try := func(what string, damage func(path string)) {
			dir := copyOf(t, sample)
			damage(filepath.Join(dir, name))
			if lines, err := finishSample(t.Context(), dir); err != nil {
				assert.ErrorIs(t, err, ErrDamaged, "%s %s", name, what)
				refused++
			} else {
				assert.Equal(t, finishedSample, lines, "%s %s", name, what)
				right++
			}
			require.NoError(t, os.RemoveAll(dir))
		}
		try("removed", func(path string) { require.NoError(t, os.Remove(path)) })
		try("emptied", func(path string) { require.NoError(t, os.Truncate(path, 0)) })
		for i, at := range places(t, filepath.Join(sample, name), testkit.Sweep(12, 3000)) {
			try(fmt.Sprint("flipped at ", at), func(path string) { flip(t, path, at) })
			if i%4 != 0 {
				continue
			}
			try(fmt.Sprint("cut at ", at), func(path string) { require.NoError(t, os.Truncate(path, int64(at))) })
			try(fmt.Sprint("zeroed at ", at), func(path string) {
				alter(t, path, func(data []byte) []byte { clear(data[at&^4095 : min(at&^4095+4096, len(data))]); return data })
			})
		}
		t.Logf("%s: %d right, %d refused", name, right, refused)
	}
}

func TestARefusedStoreIsLeftAsItWas(t *testing.T) {
	for log, sample := range map[string]string{"jobs.wal": makeSample(t), "jobs.db-wal": testkit.Path("testdata", "formats", "store-v1")} {
		dir := copyOf(t, sample)
		flip(t, filepath.Join(dir, log), 100)
		for range 2 {
			_, err := finishSample(t.Context(), dir)
			require.ErrorIs(t, err, ErrDamaged)
			assert.ErrorContains(t, err, log+" is altered or cut short")
		}
		flip(t, filepath.Join(dir, log), 100)
		lines, err := finishSample(t.Context(), dir)
		require.NoError(t, err)
		assert.Equal(t, finishedSample, lines)
	}
}

func TestADamagedPageOfOneJobSparesTheOthers(t *testing.T) {
	r := newRig(t, nil, Options{})
	r.start("bad", "z10 ?go")
	r.start("good", "z10")
	r.pass(0)
	r.signal("bad", "go", strings.Repeat(".", 20000)+"needle"+strings.Repeat(".", 20000))
	require.NoError(t, r.Close())
	flip(t, r.file(), offsetOf(t, r.file(), "needle"))
	r.reopen()
	r.pass(time.Minute)
	assert.Equal(t, "v1", r.result("good"))
	assert.Equal(t, Damaged, r.settled("bad").Status)
	assert.ErrorContains(t, <-r.troubles, "has the wrong checksum")
	require.NoError(t, r.Remove(t.Context(), "bad"))
	r.start("bad", "")
	assert.Equal(t, "v1", r.result("bad"))
}

func TestADamagedScheduleEndsTheWaiting(t *testing.T) {
	r := newRig(t, nil, Options{})
	r.start("a", "z10")
	r.pass(0)
	page := r.query("SELECT rootpage FROM sqlite_schema WHERE name = 'jobs_by_due'")
	flip(t, r.file(), page*4096-8)
	r.options.OnError = func(err error) { assert.ErrorIs(t, err, ErrDamaged) }
	r.reopen()
	_, err := r.Await(t.Context(), "a")
	assert.ErrorIs(t, err, ErrDamaged)
	assert.ErrorIs(t, r.Settle(t.Context()), ErrDamaged)
}

func TestDamageToTheLogOfAnOpenStoreIsNotVouchedFor(t *testing.T) {
	ctx, dir := t.Context(), makeSample(t)
	s, err := Open(ctx, dir, Definitions{}, Options{Clock: func() time.Time { return time.Unix(1e9, 0) }})
	require.NoError(t, err)
	require.NoError(t, s.Signal(ctx, "waits", "go", nil))
	require.NoError(t, s.Settle(ctx))
	log := filepath.Join(dir, "jobs.wal")
	info, err := os.Stat(log)
	require.NoError(t, err)
	flip(t, log, int(info.Size())-100)
	assert.ErrorIs(t, s.Compact(ctx), ErrDamaged)
	assert.ErrorIs(t, s.Cancel(ctx, "retries"), ErrDamaged)
	assert.ErrorIs(t, s.Close(), ErrDamaged)
}
