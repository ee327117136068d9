package database

import (
	"bytes"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// disk is a folder's files, by name.
type disk map[string][]byte

func readDisk(t testing.TB, dir string) disk {
	d := disk{}
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		d[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
	}
	return d
}

// write puts the files into a new folder.
func (d disk) write(t testing.TB) (dir string) {
	dir = t.TempDir()
	for name, data := range d {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

// countJobs opens a store with these files, and reads all of it.
func (d disk) countJobs(t *testing.T) (count int, err error) {
	dir := d.write(t)
	defer func() { require.NoError(t, os.RemoveAll(dir)) }()
	db, err := Open(dir, 0)
	if err != nil {
		return 0, err
	}
	defer func() { require.NoError(t, db.Close()) }()
	var verdict string
	require.NoError(t, db.row("SELECT integrity_check, (SELECT count(*) FROM jobs) FROM pragma_integrity_check", nil, &verdict, &count))
	assert.Equal(t, "ok", verdict)
	return count, nil
}

// torn returns a file of which only some of the changed sectors have reached the disk.
func torn(random *rand.Rand, before, after []byte) []byte {
	const sector = 512
	old := append(bytes.Clone(before), make([]byte, max(len(after)-len(before), 0))...)
	mixed, lossRate := bytes.Clone(after), 1+random.IntN(200)
	for at := 0; at < len(after); at += sector {
		if random.IntN(lossRate) == 0 {
			copy(mixed[at:min(at+sector, len(after))], old[at:])
		}
	}
	return mixed[:max(len(mixed)-random.IntN(2)*random.IntN(9000), min(len(before), len(after)))]
}

func openTemporary(t *testing.T) (*DB, string) {
	dir := t.TempDir()
	db, err := Open(dir, 0)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db, dir
}

func startJob(t *testing.T, db *DB, id, size int) {
	input := bytes.Repeat([]byte{byte(id + 1)}, size)
	require.NoError(t, db.Transact(func() error { return db.Start(fmt.Sprint(id), "kind", 1, input, 0) }))
}

func TestAPowerCutInACommitIsNeverTakenForDamage(t *testing.T) {
	db, dir := openTemporary(t)
	// The log begins again every few commits, over older frames, and large commits spill from the cache.
	require.NoError(t, db.script("PRAGMA wal_autocheckpoint = 0; PRAGMA cache_size = 10"))
	random := rand.New(rand.NewPCG(20, 3))
	var marks [][]byte // any of which the disk may have
	for count := range testkit.Sweep(40, 600) {
		if count%7 == 0 {
			require.NoError(t, db.script("PRAGMA wal_checkpoint(RESTART)"))
			marks = [][]byte{nil}
			startJob(t, db, count, 0)
			continue
		}
		cut := readDisk(t, dir)
		marks = append(marks, cut["acknowledged"])
		startJob(t, db, count, random.IntN(1<<random.IntN(18)))
		cut["jobs.wal"] = torn(random, cut["jobs.wal"], readDisk(t, dir)["jobs.wal"])
		cut["acknowledged"] = marks[random.IntN(len(marks))]
		found, err := cut.countJobs(t)
		require.NoError(t, err)
		assert.Contains(t, []int{count, count + 1}, found)
	}
}

func TestAKillAsTheLogBeginsAgainIsNotTakenForDamage(t *testing.T) {
	db, dir := openTemporary(t)
	startJob(t, db, 0, 100_000)
	require.NoError(t, db.script("PRAGMA wal_checkpoint(RESTART); PRAGMA cache_size = 10"))
	before := readDisk(t, dir)
	require.NoError(t, db.Transact(func() error {
		require.NoError(t, db.Start("spills", "kind", 1, make([]byte, 200_000), 0))
		killed := readDisk(t, dir)
		require.NotEqual(t, before["jobs.wal"][:32], killed["jobs.wal"][:32])
		count, err := killed.countJobs(t)
		assert.Equal(t, 1, count)
		return err
	}))
}

func TestDamageInTheLogIsFoundThoughTheMarkLags(t *testing.T) {
	db, dir := openTemporary(t)
	startJob(t, db, 0, 0)
	early := readDisk(t, dir)
	for id := range 3 {
		startJob(t, db, 1+id, 0)
	}
	late := readDisk(t, dir)
	late["acknowledged"] = early["acknowledged"]
	late["jobs.wal"][len(early["jobs.wal"])+100] ^= 1
	_, err := late.countJobs(t)
	assert.ErrorIs(t, err, ErrDamaged)
}

func TestAnotherProgramCanOnlyLookAtAStore(t *testing.T) {
	db, dir := openTemporary(t)
	startJob(t, db, 0, 0)
	require.NoError(t, db.Shrink())
	startJob(t, db, 1, 0)
	other, err := sql.Open("sqlite", filepath.Join(dir, "jobs.db"))
	require.NoError(t, err)
	var id string
	require.NoError(t, other.QueryRow("SELECT id FROM jobs").Scan(&id))
	assert.Equal(t, "0", id)
	_, err = other.Exec("DELETE FROM jobs")
	assert.ErrorContains(t, err, "readonly")
	require.NoError(t, other.Close())
	count, err := readDisk(t, dir).countJobs(t)
	require.NoError(t, err)
	assert.Equal(t, 2, count)
}

func TestAMigrationThatWasCutShortBeginsAgain(t *testing.T) {
	old := readDisk(t, testkit.Path("testdata", "formats", "store-v1"))
	old[draftName], old["acknowledged"] = []byte("half of a copy"), nil
	count, err := old.countJobs(t)
	require.NoError(t, err)
	assert.Equal(t, 4, count)
}

func TestAMigrationVouchesForNoDamagedIndex(t *testing.T) {
	old := readDisk(t, testkit.Path("testdata", "formats", "store-v1"))
	old["jobs.db"][bytes.LastIndex(old["jobs.db"], []byte("waits"))] = 'x'
	_, err := old.countJobs(t)
	assert.ErrorIs(t, err, ErrDamaged)
}
