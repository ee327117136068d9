package durable

import (
	"context"
	"fmt"

	"github.com/emterp/emterp/durable/internal/database"
	"github.com/emterp/emterp/internal/job"
)

// startAttempt runs the tool of a call that is due. The call keeps its place among those running until its outcome is stored.
func (s *Store) startAttempt(key int64) {
	number, call := database.SplitKey(key)
	attempt, err := s.db.NextAttempt(key)
	if err != nil {
		delete(s.calls.running, key)
		s.calls.hold(key, s.now())
		s.cannotRun(number, err)
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.attempts[key] = cancel
	s.background.Go(func() {
		defer cancel()
		answer, err := job.Try(ctx, s.definitions, attempt)
		if err != nil {
			if delay, again := job.RetryAfter(s.definitions.Tools[attempt.Tool], attempt.Attempt, err); again {
				due := database.At(s.options.Clock().Add(delay))
				s.post(s.concluding(key, attempt, func() error { return s.db.Retry(key, due) }, func() { s.calls.expect(due) }))
				return
			}
		}
		reply := job.Reply(call, answer, err)
		handed := false
		err = s.do(s.ctx, nil, func() error { handed = s.handOver(number, reply); return nil })
		if err == nil && !handed {
			s.post(s.concluding(key, attempt, func() error { return s.db.Reply(number, reply, s.now()) }, func() { s.posted(number) }))
		}
	})
}

// handOver gives a reply straight to its job, if that can run at once and jumps no queue.
func (s *Store) handOver(number int64, reply job.Message) bool {
	r := s.residents.byNumber[number]
	if r == nil || !r.quiet || !s.steps.hasRoom() {
		return false
	}
	delete(s.attempts, database.CallKey(number, reply.Call))
	s.startStepWith(r, reply)
	return true
}

// concluding is the request that stores an attempt's outcome. If it cannot, the attempt is made again.
func (s *Store) concluding(key int64, attempt Call, transact func() error, committed func()) request {
	return request{transact, func(err error) {
		delete(s.attempts, key)
		delete(s.calls.running, key)
		if err == nil {
			committed()
			return
		}
		s.calls.hold(key, s.now())
		s.reportUnhandled(fmt.Errorf("job %q waits, since the outcome of tool %q cannot be stored: %w", attempt.Job, attempt.Tool, err))
	}}
}
