package durable

import (
	"context"
	"time"

	"github.com/emterp/emterp/durable/internal/database"
)

// A request is work for the loop, which alone touches the database and the schedule. Either part may be nil.
type request struct {
	// transact shares a transaction with other requests. It may be rolled back and run
	// again, so it changes nothing but the database and its own results.
	transact func() error
	// then runs once that is durable, or has failed.
	then func(error)
}

const (
	maxBatch = 256
	// The loop looks at the clock this often, since it may jump.
	longestNap = time.Second
)

func (s *Store) loop() {
	defer close(s.stopped)
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for s.ctx.Err() == nil {
		alarm.Reset(s.dispatch())
		select {
		case first := <-s.requests:
			s.serve(s.gather(first))
		case <-alarm.C:
		case <-s.ctx.Done():
		}
	}
}

// dispatch starts what is due, and returns how long the loop can then wait.
func (s *Store) dispatch() time.Duration {
	now := s.now()
	s.reportUnhandled(s.calls.dispatch(now, s.startAttempt))
	s.reportUnhandled(s.steps.dispatch(now, s.startStep))
	s.evictIdle(now)
	next := min(s.steps.next(), s.calls.next())
	if len(s.steps.running)+len(s.calls.running) == 0 && next > now {
		for _, settled := range s.settling {
			close(settled)
		}
		s.settling = nil
	}
	return time.Duration(min(next, now+database.Instant(longestNap)) - now)
}

// gather takes the requests that have come during the last commit, so that they share the next.
func (s *Store) gather(first request) []request {
	batch := []request{first}
	for len(batch) < maxBatch {
		select {
		case r := <-s.requests:
			batch = append(batch, r)
		default:
			return batch
		}
	}
	return batch
}

// serve commits a batch. If that fails it tries each half, so that a request fails only for its own reasons.
func (s *Store) serve(batch []request) {
	var err error
	if len(batch) > 1 || batch[0].transact != nil {
		err = s.db.Transact(func() error { return transactAll(batch) })
	}
	if err != nil && len(batch) > 1 {
		s.serve(batch[:len(batch)/2])
		s.serve(batch[len(batch)/2:])
		return
	}
	for _, r := range batch {
		r.then(err)
	}
}

func transactAll(batch []request) error {
	for _, r := range batch {
		if r.transact == nil {
			continue
		}
		if err := r.transact(); err != nil {
			return err
		}
	}
	return nil
}

// submit hands a request to the loop, which is then sure to serve it.
func (s *Store) submit(ctx context.Context, r request) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case s.requests <- r:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.ctx.Done():
		return ErrClosed
	}
}

// post is submit for the outcome of a step or an attempt. After Close that is dropped, as in a crash.
func (s *Store) post(r request) { _ = s.submit(s.ctx, r) }

// do runs transact on the loop, then committed if it has succeeded, and waits for both. Either may be nil.
func (s *Store) do(ctx context.Context, transact, committed func() error) error {
	done := make(chan error, 1)
	err := s.submit(ctx, request{transact, func(err error) {
		if err == nil && committed != nil {
			err = committed()
		}
		done <- err
	}})
	if err != nil {
		return err
	}
	return <-done
}

func (s *Store) wait(ctx context.Context, event <-chan struct{}) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.stuck.Done():
		return context.Cause(s.stuck)
	case <-s.stopped:
		return ErrClosed
	}
}
