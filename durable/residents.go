package durable

import (
	"container/list"
	"context"
	"time"

	"github.com/emterp/emterp/durable/internal/database"
	"github.com/emterp/emterp/internal/job"
)

// maxIdle is how long a job stays in memory with nothing to do.
const maxIdle = database.Instant(time.Minute)

// A resident is a job in memory. During a step its session belongs to that step's goroutine.
type resident struct {
	database.Job
	image   *image
	session *job.Session // nil until its first step has loaded it
	ctx     context.Context
	cancel  context.CancelFunc
	// quiet says that it listens, and that no message waits for it.
	quiet     bool
	idle      *list.Element // nil during a step
	idleSince database.Instant
}

type residents struct {
	byNumber map[int64]*resident
	idle     list.List // longest idle first
}

// admit makes room for a job. There is an idle one to evict, since MaxResident is at least Workers.
func (s *Store) admit(j database.Job) *resident {
	if len(s.residents.byNumber) >= s.options.MaxResident {
		s.evict(s.residents.idle.Front().Value.(*resident))
	}
	r := &resident{Job: j, image: s.images.acquire(j.Image)}
	r.ctx, r.cancel = context.WithCancel(s.ctx)
	s.residents.byNumber[j.Number] = r
	return r
}

func (s *Store) markIdle(r *resident) { r.idle, r.idleSince = s.residents.idle.PushBack(r), s.now() }

func (s *Store) markBusy(r *resident) {
	if r.idle != nil {
		s.residents.idle.Remove(r.idle)
	}
	r.idle, r.quiet = nil, false
}

// evict stores nothing, since each step has been stored.
func (s *Store) evict(r *resident) {
	s.markBusy(r)
	delete(s.residents.byNumber, r.Number)
	r.cancel()
	if r.session != nil {
		s.report(r.session.Close())
	}
	s.report(s.images.release(r.image))
}

func (s *Store) evictIdle(now database.Instant) {
	for s.residents.idle.Len() > 0 {
		r := s.residents.idle.Front().Value.(*resident)
		if now-r.idleSince < maxIdle {
			return
		}
		s.evict(r)
	}
}
