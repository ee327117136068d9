package database

import (
	"errors"
	"fmt"

	"github.com/emterp/emterp/durable/define"
	"github.com/emterp/emterp/internal/job"
)

// CallKey names a call in the store.
func CallKey(number int64, call uint32) int64 { return number<<32 | int64(call) }

// SplitKey undoes CallKey.
func SplitKey(key int64) (number int64, call uint32) { return key >> 32, uint32(key) }

func (db *DB) addCall(number int64, c job.Call, now Instant) error {
	key := CallKey(number, c.Number)
	// Only a guest that goes round <emterp/job.h> can use a number twice.
	return db.exec("INSERT OR IGNORE INTO calls VALUES (?, ?, 0, ?, ?, ?)", key, now, c.Tool, checksum(key, 0, []byte(c.Tool), c.Input), c.Input)
}

// CallsByDue is JobsByDue for the keys of calls.
func (db *DB) CallsByDue(visit func(key int64, due Instant) bool) error {
	return db.byDue("SELECT key, due FROM calls ORDER BY due", visit)
}

// NextAttempt reads a call.
func (db *DB) NextAttempt(key int64) (a define.Call, err error) {
	var nonce string
	var sum int64
	const query = "SELECT id, nonce, failures + 1, tool, sum, input FROM calls, jobs WHERE key = ? AND number = key >> 32"
	err = db.row(query, []any{key}, &a.Job, &nonce, &a.Attempt, &a.Tool, &sum, &a.Input)
	if errors.Is(err, ErrNotFound) || err == nil && sum != checksum(key, 0, []byte(a.Tool), a.Input) {
		err = damaged("a call is missing, or has the wrong checksum")
	}
	_, call := SplitKey(key)
	a.Key = fmt.Sprintf("%s-%d", nonce, call)
	return a, err
}

// Retry counts a failed attempt, and sets the time of the next.
func (db *DB) Retry(key int64, due Instant) error {
	return db.exec("UPDATE calls SET failures = failures + 1, due = ? WHERE key = ?", due, key)
}

// Reply ends a call, and queues its reply unless the job has ended.
func (db *DB) Reply(number int64, reply job.Message, now Instant) error {
	err := db.row("DELETE FROM calls WHERE key = ? RETURNING key", []any{CallKey(number, reply.Call)}, new(int64))
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return db.post(number, reply, now)
}
