// Package database keeps jobs in SQLite. It decides nothing about when they run. docs/formats.md describes its tables.
package database

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/durable/internal/checked"
	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/internal/sys/filelock"
)

// Package durable describes these.
var (
	ErrInUse    = errors.New("the store is already open: close it there, or use another folder")
	ErrFull     = errors.New("the store is full: free space on its disk, remove ended jobs, or raise MaxBytes")
	ErrDamaged  = checked.ErrDamaged
	ErrNotFound = errors.New("there is no such job")
	ErrExists   = errors.New("a job with that ID has another kind or input: remove it, or use another ID")
	ErrEnded    = errors.New("the job has ended")
	ErrRunning  = errors.New("the job has not ended: cancel it first")
	ErrBacklog  = errors.New("too many messages wait for the job: send this one when it has taken some")
)

// DB is an open store. Only one goroutine at a time may use it.
type DB struct {
	*connection
	lock *os.File
}

// Open opens or makes the store in a folder. A positive maxBytes bounds its database.
func Open(dir string, maxBytes int64) (*DB, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := atomicfile.MakeFolder(dir, 0o700); err != nil {
		return nil, err
	}
	lock, err := filelock.Open(filepath.Join(dir, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, ErrInUse
	}
	if err != nil {
		return nil, err
	}
	c, err := connectChecked(dir)
	if err != nil {
		return nil, errors.Join(explainFull(err), lock.Close())
	}
	db := &DB{c, lock}
	settings := "PRAGMA journal_size_limit = 8388608;"
	if maxBytes > 0 {
		settings += fmt.Sprintf("PRAGMA max_page_count = %d", max(maxBytes/checked.PageSize, 1))
	}
	if _, err = db.version(); err == nil {
		err = db.script(settings)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func connectChecked(dir string) (*connection, error) {
	if !checked.Exist(dir) {
		if err := create(dir); err != nil {
			return nil, err
		}
	}
	files, err := checked.Open(dir)
	if err != nil {
		return nil, err
	}
	c, err := connect(checked.DatabaseName, files)
	if err != nil {
		return nil, errors.Join(err, files.Close())
	}
	return c, nil
}

// Close lets another process open the store.
func (db *DB) Close() error { return errors.Join(db.close(), db.files.Close(), db.lock.Close()) }

// Transact makes all of work's changes durable with one fsync, or none of them.
// After an error SQLite may have rolled back, so work must return each one at once.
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
