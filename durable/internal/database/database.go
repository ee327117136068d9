// Package database keeps jobs in SQLite. It decides nothing about when they run. docs/formats.md describes its tables.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/emterp/emterp/internal/sys/filelock"
)

// Package durable describes these.
var (
	ErrInUse    = errors.New("the store is already open: close it there, or use another folder")
	ErrFull     = errors.New("the store is full: free space on its disk, remove ended jobs, or raise MaxBytes")
	ErrDamaged  = errors.New("the store is damaged: restore it from a backup, or remove the damaged job")
	ErrNotFound = errors.New("there is no such job")
	ErrExists   = errors.New("a job with that ID has another kind or input: remove it, or use another ID")
	ErrEnded    = errors.New("the job has ended")
	ErrRunning  = errors.New("the job has not ended: cancel it first")
	ErrBacklog  = errors.New("too many messages wait for the job: send this one when it has taken some")
)

const (
	application = 0x656d746a // "emtj"
	version     = 1
	pageSize    = 4096
)

const schema = `
CREATE TABLE images (number INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT UNIQUE,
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

// DB is an open store. Only one goroutine at a time may use it.
type DB struct {
	lock       *os.File
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

// Open opens or makes the store in a folder. A positive maxBytes bounds its database.
func Open(dir string, maxBytes int64) (*DB, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock, err := filelock.Open(filepath.Join(dir, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, ErrInUse
	}
	if err != nil {
		return nil, err
	}
	db := &DB{lock: lock, statements: map[string]*sql.Stmt{}}
	if err := db.connect(filepath.Join(dir, "jobs.db"), maxBytes); err != nil {
		return nil, errors.Join(explain(err), db.Close())
	}
	return db, nil
}

func (db *DB) connect(path string, maxBytes int64) (err error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	if db.pool, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	if db.conn, err = db.pool.Conn(context.Background()); err != nil {
		return err
	}
	// Holding SQLite's own lock throughout spares each transaction its system calls.
	if err := db.script("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cell_size_check = ON"); err != nil {
		return err
	}
	fresh, err := db.checkFormat()
	if err != nil {
		return err
	}
	if fresh {
		if err := db.script(fmt.Sprintf("PRAGMA page_size = %d; PRAGMA auto_vacuum = INCREMENTAL", pageSize)); err != nil {
			return err
		}
	}
	settings := "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8388608;"
	if maxBytes > 0 {
		settings += fmt.Sprintf("PRAGMA max_page_count = %d", max(maxBytes/pageSize, 1))
	}
	if err := db.script(settings); err != nil || !fresh {
		return err
	}
	return db.Transact(func() error {
		return db.script(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d", schema, application, version))
	})
}

func (db *DB) checkFormat() (fresh bool, err error) {
	var owner, found, tables int
	const query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
	if err := db.row(query, nil, &owner, &found, &tables); err != nil {
		return false, err
	}
	switch {
	case owner == 0 && tables == 0:
		return true, nil
	case owner != application:
		return false, errors.New("jobs.db belongs to another program: use another folder")
	case found > version:
		return false, fmt.Errorf("the store has version %d, and this emterp reads up to %d: use a newer emterp", found, version)
	}
	return false, nil
}

// Close lets another process open the store.
func (db *DB) Close() error {
	var problems []error
	for _, statement := range db.statements {
		problems = append(problems, statement.Close())
	}
	if db.conn != nil {
		problems = append(problems, db.conn.Close())
	}
	if db.pool != nil {
		problems = append(problems, db.pool.Close())
	}
	return errors.Join(append(problems, db.lock.Close())...)
}

// Transact makes all of work's changes durable with one fsync, or none of them.
func (db *DB) Transact(work func() error) error {
	if err := db.exec("BEGIN"); err != nil {
		return err
	}
	err := work()
	if err == nil {
		err = db.exec("COMMIT")
	}
	if err != nil {
		_ = db.exec("ROLLBACK") // after some errors SQLite has done so already
	}
	return err
}

// Shrink gives free pages back to the file system. It cannot be part of a transaction.
func (db *DB) Shrink() error {
	if err := db.each("PRAGMA incremental_vacuum", nil, nil, func() bool { return true }); err != nil {
		return err
	}
	return db.script("PRAGMA wal_checkpoint(TRUNCATE)")
}

func (db *DB) script(text string) error {
	_, err := db.conn.ExecContext(context.Background(), text)
	return explain(err)
}

func (db *DB) prepare(query string) (*sql.Stmt, error) {
	if statement, found := db.statements[query]; found {
		return statement, nil
	}
	statement, err := db.conn.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, explain(err)
	}
	db.statements[query] = statement
	return statement, nil
}

func (db *DB) exec(query string, args ...any) error {
	statement, err := db.prepare(query)
	if err != nil {
		return err
	}
	_, err = statement.Exec(args...)
	return explain(err)
}

// each scans a query's rows into fields, for as long as visit returns true.
func (db *DB) each(query string, args, fields []any, visit func() bool) error {
	statement, err := db.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return explain(err)
	}
	defer rows.Close() //nolint:errcheck // Err has the same
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return fmt.Errorf("%w (%w)", ErrDamaged, err)
		}
		if !visit() {
			break
		}
	}
	return explain(rows.Err())
}

// row scans a query's only row, or returns ErrNotFound.
func (db *DB) row(query string, args []any, fields ...any) error {
	found := false
	err := db.each(query, args, fields, func() bool { found = true; return true })
	if err == nil && !found {
		return ErrNotFound
	}
	return err
}

func explain(err error) error {
	var cause *sqlite.Error
	if !errors.As(err, &cause) || errors.Is(err, ErrFull) || errors.Is(err, ErrDamaged) {
		return err
	}
	switch cause.Code() & 0xff {
	case codes.SQLITE_FULL:
		return fmt.Errorf("%w (%w)", ErrFull, err)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return fmt.Errorf("%w (%w)", ErrDamaged, err)
	case codes.SQLITE_BUSY:
		return ErrInUse
	}
	return err
}
