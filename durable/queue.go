package durable

import (
	"time"

	"github.com/emterp/emterp/durable/internal/database"
)

const (
	// What cannot be stored is held back for holdTime. With maxHeld such, the disk is at fault and nothing more starts.
	holdTime = database.Instant(time.Second)
	maxHeld  = 100
)

// A queue starts jobs' steps, or calls, when they are due. Those that wait are only in the database.
type queue struct {
	limit   int
	byDue   func(visit func(key int64, due database.Instant) bool) error
	running map[int64]bool
	// Nothing that waits is due before earliest.
	earliest  database.Instant
	held      map[int64]bool
	heldUntil database.Instant
}

func newQueue(limit int, byDue func(func(int64, database.Instant) bool) error) queue {
	return queue{limit: limit, byDue: byDue, running: map[int64]bool{}, held: map[int64]bool{}, heldUntil: database.Never}
}

func (q *queue) hasRoom() bool { return len(q.running) < q.limit && len(q.held) < maxHeld }

// expect notes that something may be due at a time.
func (q *queue) expect(due database.Instant) { q.earliest = min(q.earliest, due) }

// hold keeps back for a while what has run in vain.
func (q *queue) hold(key int64, now database.Instant) {
	q.held[key], q.heldUntil = true, min(q.heldUntil, now+holdTime)
}

// next is when dispatch has work, unless something finishes first.
func (q *queue) next() database.Instant {
	if !q.hasRoom() {
		return q.heldUntil
	}
	return min(q.earliest, q.heldUntil)
}

func (q *queue) dispatch(now database.Instant, start func(key int64)) error {
	if q.heldUntil <= now {
		clear(q.held)
		q.earliest, q.heldUntil = now, database.Never
	}
	if q.earliest > now || !q.hasRoom() {
		return nil
	}
	var ready []int64
	q.earliest = database.Never
	err := q.byDue(func(key int64, due database.Instant) bool {
		switch {
		case q.running[key] || q.held[key]:
		case due > now || !q.hasRoom():
			q.earliest = due
			return false
		default:
			q.running[key], ready = true, append(ready, key)
		}
		return true
	})
	if err != nil {
		q.earliest = now + holdTime
	}
	for _, key := range ready {
		start(key)
	}
	return err
}
