package database

import (
	"bytes"
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// rows opens a store with these files, and returns all that it says of its jobs.
func (d disk) rows(t testing.TB) (rows string, err error) {
	db, err := Open(d.write(t), 0)
	if err != nil {
		return "", err
	}
	defer db.Close() //nolint:errcheck // it may meet the damage too
	const query = `SELECT json_array(
		(SELECT group_concat(json_array(id, status, due, logged)) FROM jobs),
		(SELECT group_concat(json_array(key, hex(data))) FROM records),
		(SELECT group_concat(json_array(key, due, hex(input))) FROM calls))`
	err = db.row(query, nil, &rows)
	return rows, err
}

// fuzzFiles overwrites a part of one of a killed store's files, and may cut it off there.
func fuzzFiles(f *testing.F, sample string, names []string, check func(t *testing.T, want, got string, err error)) {
	sound := readDisk(f, testkit.Path("testdata", "formats", sample))
	want, err := sound.rows(f)
	require.NoError(f, err)
	require.Contains(f, want, "signalled")
	for which := range names {
		for _, offset := range []uint32{0, 16, 40, 4200} {
			f.Add(uint8(which), offset, []byte{1, 0xff}, offset == 4200)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, offset uint32, patch []byte, cut bool) {
		damaged, name := maps.Clone(sound), names[int(which)%len(names)]
		file := bytes.Clone(sound[name])
		at := int(offset % uint32(len(file)))
		if end := at + copy(file[at:], patch); cut {
			file = file[:end]
		}
		damaged[name] = file
		got, err := damaged.rows(t)
		check(t, want, got, err)
	})
}

func FuzzFiles(f *testing.F) {
	fuzzFiles(f, "store-v2", []string{"jobs.db", "jobs.wal", "acknowledged"}, func(t *testing.T, want, got string, err error) {
		if err != nil {
			require.ErrorIs(t, err, ErrDamaged)
		} else {
			require.Equal(t, want, got)
		}
	})
}

// FuzzConversion asks less, since the first format has no checksums by which to notice every change.
func FuzzConversion(f *testing.F) {
	f.Add(uint8(0), uint32(47), []byte{48}, false) // the schema's format
	f.Add(uint8(0), uint32(59), []byte{2}, false)  // the encoding of text
	fuzzFiles(f, "store-v1", []string{"jobs.db", "jobs.db-wal"}, func(t *testing.T, _, _ string, err error) {
		if err != nil {
			require.Regexp(t, "the store is damaged|use another folder|use a newer emterp", err.Error())
		}
	})
}
