package database

import (
	"errors"

	"github.com/emterp/emterp/internal/job"
)

// A signal is refused if more than this would then wait. A step is offered about twice as much.
const maxWaiting, maxWaitingBytes = 1000, 32 << 20

func (db *DB) enqueue(number int64, m job.Message) error {
	return db.push(number, inboxShelf, record{tag: int64(m.Kind)<<32 | int64(m.Call), name: m.Name, data: m.Data})
}

// post queues a message, and makes the job due if it listens.
func (db *DB) post(number int64, m job.Message, now Instant) error {
	if err := db.enqueue(number, m); err != nil {
		return err
	}
	return db.exec("UPDATE jobs SET due = ?1 WHERE number = ?2 AND listening AND (due IS NULL OR due > ?1)", now, number)
}

// Signal queues a signal for a running job.
func (db *DB) Signal(number int64, name string, data []byte, now Instant) error {
	first, last := inboxShelf.keys(number)
	var count, size int64
	const query = "SELECT count(*), coalesce(sum(length(data)), 0) FROM records WHERE key BETWEEN ? AND ?"
	if err := db.row(query, []any{first, last}, &count, &size); err != nil {
		return err
	}
	if count >= maxWaiting || size+int64(len(data)) > maxWaitingBytes {
		return ErrBacklog
	}
	return db.post(number, job.Message{Kind: job.Signal, Name: name, Data: data}, now)
}

// Inbox is the oldest of the messages that wait for a job.
type Inbox struct {
	Messages []job.Message
	keys     []int64
}

// Inbox reads as many messages as one step is offered.
func (db *DB) Inbox(number int64) (inbox Inbox, err error) {
	size := 0
	err = db.read(number, inboxShelf, func(r record) bool {
		inbox.Messages = append(inbox.Messages, job.Message{Kind: job.Kind(r.tag >> 32), Call: uint32(r.tag), Name: r.name, Data: r.data})
		inbox.keys = append(inbox.keys, r.key)
		size += len(r.data)
		return len(inbox.keys) < 2*maxWaiting && size < 2*maxWaitingBytes
	})
	return inbox, err
}

func (db *DB) hasMessages(number int64) (bool, error) {
	first, last := inboxShelf.keys(number)
	err := db.row("SELECT key FROM records WHERE key BETWEEN ? AND ? LIMIT 1", []any{first, last}, new(int64))
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}
