package database

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/emterp/emterp/durable/internal/checked"
)

const (
	application = 0x656d746a // "emtj"
	version     = 2
	// plainVersion has the same tables, in files that SQLite kept by itself.
	plainVersion = 1
	draftName    = "jobs.db.new"
)

const schema = `
CREATE TABLE images (number INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT,
	max_memory INTEGER NOT NULL, sum INTEGER NOT NULL, program BLOB, state BLOB);
CREATE TABLE jobs (number INTEGER PRIMARY KEY AUTOINCREMENT CHECK (number < 1 << 31),
	id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, input_hash BLOB NOT NULL, nonce TEXT NOT NULL,
	status TEXT NOT NULL, failure TEXT NOT NULL DEFAULT '', started INTEGER NOT NULL, ended INTEGER,
	image INTEGER, due INTEGER, listening INTEGER NOT NULL DEFAULT 0,
	logged INTEGER NOT NULL DEFAULT 0, printed INTEGER NOT NULL DEFAULT 0);
CREATE INDEX jobs_by_due ON jobs (due) WHERE due IS NOT NULL;
CREATE INDEX jobs_by_image ON jobs (image) WHERE image IS NOT NULL;
CREATE TABLE records (key INTEGER PRIMARY KEY, tag INTEGER NOT NULL, name TEXT NOT NULL, sum INTEGER NOT NULL, data BLOB);
CREATE TABLE calls (key INTEGER PRIMARY KEY, due INTEGER NOT NULL, failures INTEGER NOT NULL,
	tool TEXT NOT NULL, sum INTEGER NOT NULL, input BLOB);
CREATE INDEX calls_by_due ON calls (due);`

const copyPlain = `
INSERT INTO images SELECT * FROM plain.images;
INSERT INTO jobs SELECT * FROM plain.jobs;
INSERT INTO records SELECT * FROM plain.records;
INSERT INTO calls SELECT * FROM plain.calls;
DELETE FROM main.sqlite_sequence;
INSERT INTO main.sqlite_sequence SELECT * FROM plain.sqlite_sequence;`

// version returns zero for a database that is empty.
func (c *connection) version() (found int, err error) {
	var owner, tables int
	const query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
	if err := c.row(query, nil, &owner, &found, &tables); err != nil {
		return 0, err
	}
	switch {
	case owner == 0 && tables == 0:
		return 0, nil
	case owner != application:
		return 0, errors.New("jobs.db belongs to another program: use another folder")
	case found > version:
		return 0, fmt.Errorf("the store has version %d, and this emterp reads up to %d: use a newer emterp", found, version)
	case found < plainVersion:
		return 0, damaged("jobs.db has no version")
	}
	return found, nil
}

// create makes a folder's database, with the contents of a plain one if that is there. A crash leaves one or the other.
func create(dir string) error {
	plain, draft := filepath.Join(dir, checked.DatabaseName), filepath.Join(dir, draftName)
	hasJobs, err := settlePlain(plain)
	if err != nil {
		return blamePlain(err)
	}
	defer os.Remove(draft) //nolint:errcheck // it is gone unless something has failed
	if err := os.WriteFile(draft, checked.Blank(), 0o600); err != nil {
		return err
	}
	c, err := connect(draft, nil)
	if err != nil {
		return err
	}
	const settings = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA application_id = %d; PRAGMA user_version = %d;"
	err = c.script(fmt.Sprintf(settings, application, version) + schema)
	if err == nil && hasJobs {
		if err = c.exec("ATTACH ? AS plain", plain); err == nil {
			err = c.script(copyPlain)
		}
		err = blamePlain(err)
	}
	if err := errors.Join(err, c.close()); err != nil {
		return err
	}
	return checked.Seal(draft)
}

// settlePlain folds a plain database's log into it. It looks for damage, which the copy's checksums would vouch for.
func settlePlain(path string) (hasJobs bool, err error) {
	if isEmpty(path) && !isEmpty(path+"-wal") {
		return false, damaged("jobs.db is missing or empty, though its log is not")
	}
	if isEmpty(path) {
		return false, nil
	}
	if err := checked.CheckPlainLog(path + "-wal"); err != nil {
		return false, err
	}
	c, err := connect(path, nil)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, c.close()) }()
	found, err := c.version()
	if err != nil {
		return false, err
	}
	if found > plainVersion {
		return false, damaged("jobs.db has lost its checksums")
	}
	var verdict string
	if err := c.row("PRAGMA integrity_check(1)", nil, &verdict); err != nil {
		return false, err
	}
	if verdict != "ok" {
		return false, damaged(verdict)
	}
	return found == plainVersion, c.script("PRAGMA wal_checkpoint(TRUNCATE)")
}

// blamePlain takes a refused statement for damage. The statements are fixed, so the header, schema or rows are at fault.
func blamePlain(err error) error {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		switch cause.Code() & 0xff {
		case codes.SQLITE_ERROR, codes.SQLITE_CONSTRAINT, codes.SQLITE_MISMATCH:
			return fmt.Errorf("%w (%w)", ErrDamaged, err)
		}
	}
	return err
}

func isEmpty(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
}
