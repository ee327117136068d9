package database

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"math"
	"time"

	"github.com/emterp/emterp/internal/job"
)

// Instant is a time in nanoseconds since 1970.
type Instant int64

// Never is later than any other Instant.
const Never Instant = math.MaxInt64

// At takes the zero time, and one too far off to count, for Never.
func At(t time.Time) Instant {
	if t.IsZero() || t.After(time.Unix(0, int64(Never))) {
		return Never
	}
	return Instant(t.UnixNano())
}

// Time returns the zero time for Never.
func (i Instant) Time() time.Time {
	if i == Never {
		return time.Time{}
	}
	return time.Unix(0, int64(i))
}

// column keeps a job that is never due out of the index.
func (i Instant) column() any {
	if i == Never {
		return nil
	}
	return int64(i)
}

// Running is the status of a job that has not ended.
const Running = "running"

// Job is a job's row.
type Job struct {
	// Number is never used again, as an ID may be.
	Number, Image             int64
	ID, Kind, Status, Failure string
	Started, Ended, Due       Instant
	Progress
}

// Progress counts the records of a job's log, and the bytes that it has ever printed.
type Progress struct{ Logged, Printed int64 }

const selectJobs = `SELECT number, coalesce(image, 0), id, kind, status, failure, started,
	coalesce(ended, 0x7fffffffffffffff), coalesce(due, 0x7fffffffffffffff), logged, printed FROM jobs `

func (j *Job) fields() []any {
	return []any{&j.Number, &j.Image, &j.ID, &j.Kind, &j.Status, &j.Failure, &j.Started, &j.Ended, &j.Due, &j.Logged, &j.Printed}
}

// Find returns the job with an ID.
func (db *DB) Find(id string) (j Job, err error) {
	err = db.row(selectJobs+"WHERE id = ?", []any{id}, j.fields()...)
	return j, err
}

// Job returns the job with a number.
func (db *DB) Job(number int64) (j Job, err error) {
	err = db.row(selectJobs+"WHERE number = ?", []any{number}, j.fields()...)
	return j, err
}

// List returns jobs in the order of their IDs. An empty status stands for any.
func (db *DB) List(after, status string, limit int) (jobs []Job, err error) {
	var j Job
	const query = selectJobs + "WHERE id > ? AND ? IN ('', status) ORDER BY id"
	err = db.each(query, []any{after, status}, j.fields(), func() bool { jobs = append(jobs, j); return len(jobs) < limit })
	return jobs, err
}

// Start adds a job, unless the same one is there.
func (db *DB) Start(id, kind string, image int64, input []byte, now Instant) error {
	hash := sha256.Sum256(input)
	var oldKind string
	var oldHash []byte
	err := db.row("SELECT kind, input_hash FROM jobs WHERE id = ?", []any{id}, &oldKind, &oldHash)
	if err == nil && (oldKind != kind || !bytes.Equal(oldHash, hash[:])) {
		return ErrExists
	}
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	var number int64
	const query = "INSERT INTO jobs (id, kind, input_hash, nonce, status, started, image, due) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING number"
	if err := db.row(query, []any{id, kind, hash[:], rand.Text(), Running, now, image, now}, &number); err != nil {
		return err
	}
	return db.enqueue(number, job.Message{Kind: job.Input, Data: input})
}

// End gives a running job its last status, and drops all but its output and result.
func (db *DB) End(number int64, status, failure string, now Instant) error {
	if err := db.SetAside(number, status, failure, now); err != nil {
		return err
	}
	first, _ := logShelf.keys(number)
	_, last := inboxShelf.keys(number)
	return db.erase(first, last)
}

// SetAside is End for a job whose records may be beyond reading.
func (db *DB) SetAside(number int64, status, failure string, now Instant) error {
	const query = "UPDATE jobs SET status = ?, failure = ?, ended = ?, image = NULL, due = NULL, listening = 0 WHERE number = ? AND ended IS NULL"
	if err := db.exec(query, status, failure, now, number); err != nil {
		return err
	}
	return db.exec("DELETE FROM calls WHERE key BETWEEN ? AND ?", CallKey(number, 0), CallKey(number, math.MaxUint32))
}

// Remove deletes a job that has ended.
func (db *DB) Remove(number int64) error {
	first, _ := outputShelf.keys(number)
	_, last := inboxShelf.keys(number)
	if err := db.erase(first, last); err != nil {
		return err
	}
	return db.Forget(number)
}

// Forget is Remove for a job whose records are beyond reading. They stay, under a number that is never used again.
func (db *DB) Forget(number int64) error { return db.exec("DELETE FROM jobs WHERE number = ?", number) }

// Postpone sets when a running job is next tried.
func (db *DB) Postpone(number int64, due Instant) error {
	return db.exec("UPDATE jobs SET due = ? WHERE number = ? AND ended IS NULL", due, number)
}

// JobsByDue visits the numbers of the jobs that have a time, earliest first, for as long as visit returns true.
func (db *DB) JobsByDue(visit func(number int64, due Instant) bool) error {
	return db.byDue("SELECT number, due FROM jobs WHERE due IS NOT NULL ORDER BY due", visit)
}

func (db *DB) byDue(query string, visit func(int64, Instant) bool) error {
	var key, due int64
	return db.each(query, nil, []any{&key, &due}, func() bool { return visit(key, Instant(due)) })
}
