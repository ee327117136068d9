package database

import (
	"errors"

	"github.com/emterp/emterp/internal/job"
)

// The last keptOutput bytes of a job's output are kept. Older ones are deleted each time it has printed trimEvery more.
const keptOutput, trimEvery = 1 << 20, 1 << 18

// Log reads a job's checkpoint, which a new job lacks, and its entries.
func (db *DB) Log(j Job) (checkpoint []byte, entries [][]byte, err error) {
	var log [][]byte
	err = db.read(j.Number, logShelf, func(r record) bool { log = append(log, r.data); return true })
	if err == nil && int64(len(log)) != j.Logged {
		err = damaged("a part of the job's log is missing")
	}
	if err != nil || len(log) == 0 {
		return nil, nil, err
	}
	return log[0], log[1:], nil
}

// Step is a step, with what led to it. It was offered either Inbox, or else Reply, which is not yet stored.
type Step struct {
	job.Step
	Job    int64
	Before Progress
	Inbox  Inbox
	Reply  *job.Message
}

// After is the job's progress once the step is stored.
func (s *Step) After() Progress {
	after := Progress{s.Before.Logged + 1, s.Before.Printed + int64(len(s.Output))}
	if s.Checkpoint != nil {
		after.Logged = 1
	}
	return after
}

// SaveStep stores a step of a job that goes on, and returns when the next is due.
// It returns ErrEnded, having changed nothing, if the job was ended meanwhile.
func (db *DB) SaveStep(s *Step, now Instant) (due Instant, err error) {
	if err := db.saveOutput(s); err != nil {
		return 0, err
	}
	if err := db.saveLog(s); err != nil {
		return 0, err
	}
	if err := db.saveTaken(s, now); err != nil {
		return 0, err
	}
	for _, call := range s.Calls {
		if err := db.addCall(s.Job, call, now); err != nil {
			return 0, err
		}
	}
	waiting, err := db.hasMessages(s.Job)
	if err != nil {
		return 0, err
	}
	if due = At(s.Wake); waiting && s.Listening {
		due = now
	}
	after := s.After()
	const query = "UPDATE jobs SET due = ?, listening = ?, logged = ?, printed = ? WHERE number = ?"
	return due, db.exec(query, due.column(), s.Listening, after.Logged, after.Printed, s.Job)
}

// SaveLastStep is SaveStep for the step in which a job ends.
func (db *DB) SaveLastStep(s *Step, status string, now Instant) error {
	if err := db.saveOutput(s); err != nil {
		return err
	}
	if err := db.push(s.Job, resultShelf, record{data: s.Ended.Result}); err != nil {
		return err
	}
	return db.End(s.Job, status, s.Ended.Failure, now)
}

// saveOutput comes first in a step, and so checks that the job still runs.
func (db *DB) saveOutput(s *Step) error {
	err := db.row("SELECT number FROM jobs WHERE number = ? AND ended IS NULL", []any{s.Job}, new(int64))
	if errors.Is(err, ErrNotFound) {
		return ErrEnded
	}
	if err != nil || len(s.Output) == 0 {
		return err
	}
	printed := s.After().Printed
	err = db.push(s.Job, outputShelf, record{tag: printed, data: s.Output})
	if err != nil || printed/trimEvery == s.Before.Printed/trimEvery {
		return err
	}
	first, last := outputShelf.keys(s.Job)
	return db.exec("DELETE FROM records WHERE key BETWEEN ? AND ? AND tag <= ?", first, last, printed-keptOutput)
}

func (db *DB) saveLog(s *Step) error {
	first, last := logShelf.keys(s.Job)
	if s.Checkpoint == nil {
		return db.put(record{key: first + s.Before.Logged, data: s.Entry})
	}
	if err := db.erase(first, last); err != nil {
		return err
	}
	return db.put(record{key: first, data: s.Checkpoint})
}

func (db *DB) saveTaken(s *Step, now Instant) error {
	switch {
	case s.Reply != nil && s.Taken == 0:
		return db.Reply(s.Job, *s.Reply, now)
	case s.Reply != nil:
		return db.exec("DELETE FROM calls WHERE key = ?", CallKey(s.Job, s.Reply.Call))
	case s.Taken > 0:
		return db.erase(s.Inbox.keys[0], s.Inbox.keys[s.Taken-1])
	}
	return nil
}

// Outcome returns the end of what a job has printed, and its result.
func (db *DB) Outcome(number int64) (output, result []byte, err error) {
	err = db.read(number, outputShelf, func(r record) bool { output = append(output, r.data...); return true })
	if err == nil {
		err = db.read(number, resultShelf, func(r record) bool { result = r.data; return false })
	}
	return output[max(len(output)-keptOutput, 0):], result, err
}
