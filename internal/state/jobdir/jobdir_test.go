package jobdir

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var entries = [][]byte{[]byte("first"), []byte("second\x00\x00"), []byte("third")}

func saving(w io.Writer) error {
	_, err := io.WriteString(w, "snapshot")
	return err
}

// journalOf returns the journal of a job with all the entries, and where its start and each entry end.
func journalOf(t testing.TB) (data []byte, ends []int) {
	d, err := Open(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, d.Restart(saving, saving))
	ends = append(ends, int(d.Size))
	for _, entry := range entries {
		require.NoError(t, d.Append(entry))
		ends = append(ends, int(d.Size))
	}
	require.NoError(t, d.Close())
	data, err = os.ReadFile(filepath.Join(d.Path, journalName))
	require.NoError(t, err)
	return data, ends
}

func TestEveryTruncationKeepsTheWholeRecords(t *testing.T) {
	data, ends := journalOf(t)
	for size := range len(data) + 1 {
		for _, zeros := range []int{0, 100} { // a power cut can leave a file longer than what reached the disk
			torn := append(slices.Clone(data[:size]), make([]byte, zeros)...)
			whole := 0
			for _, end := range ends {
				if end <= len(torn) && slices.Equal(torn[:end], data[:end]) {
					whole++
				}
			}
			s, err := parse(torn)
			if whole == 0 {
				require.Error(t, err, size)
				continue
			}
			require.NoError(t, err, size)
			require.Equal(t, entries[:whole-1], append([][]byte{}, s.Entries...), size)
			require.EqualValues(t, ends[whole-1], s.Size)
		}
	}
}

func TestEveryBitFlipIsRefused(t *testing.T) {
	data, _ := journalOf(t)
	for bit := range 8 * len(data) {
		flipped := slices.Clone(data)
		flipped[bit/8] ^= 1 << (bit % 8)
		_, err := parse(flipped)
		require.Error(t, err, bit)
	}
}

func TestAJobGoesOnAfterATornRecordAndAFailedCheckpoint(t *testing.T) {
	data, _ := journalOf(t)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, journalName), data[:len(data)-1], 0o600))
	d, err := Open(dir)
	require.NoError(t, err)
	full := errors.New("the disk is full")
	require.ErrorIs(t, d.Restart(saving, func(io.Writer) error { return full }), full)
	require.NoError(t, d.Append([]byte("x")))
	require.NoError(t, d.End(7))
	require.NoError(t, d.Close())

	s, err := Read(dir)
	require.NoError(t, err)
	assert.Equal(t, State{Base: 1, Checkpoint: 1, Entries: [][]byte{entries[0], entries[1], []byte("x")}, Size: d.Size, Ended: true, Status: 7}, s)
}

func TestOnlyTheLatestSnapshotsStayAndALostJournalIsNoticed(t *testing.T) {
	d, err := Open(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, errors.Join(d.Restart(saving, saving), d.Restart(saving, saving), d.Restart(nil, saving), d.Close()))
	snapshots, err := filepath.Glob(filepath.Join(d.Path, "*.snap"))
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(d.Path, "base-2.snap"), filepath.Join(d.Path, "checkpoint-3.snap")}, snapshots)

	require.NoError(t, os.Remove(filepath.Join(d.Path, journalName)))
	_, err = Open(d.Path)
	assert.ErrorContains(t, err, "journal is missing")
}

func FuzzParse(f *testing.F) {
	data, _ := journalOf(f)
	f.Add(data, byte(entryRecord), []byte("more"), []byte{})
	f.Add(data, byte(endRecord), []byte{1, 0, 0, 0}, []byte{0})
	f.Fuzz(func(t *testing.T, before []byte, kind byte, payload, after []byte) {
		data := slices.Concat(before, frame(kind, payload), after) // one record has the right checksums
		s, err := parse(data)
		if err != nil {
			return
		}
		again, err := parse(data[:s.Size])
		require.NoError(t, err)
		require.Equal(t, s, again)
	})
}
