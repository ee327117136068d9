package durable

import (
	"errors"
	"fmt"
	"time"

	"github.com/emterp/emterp/durable/internal/database"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/job"
)

// postponement is how long a job waits after it could not be run for the machine's reasons, such as a lack of memory.
const postponement = database.Instant(time.Minute)

// maxEntries is high because entries are cheap to read here, and a checkpoint holds all that a job has ever changed.
const maxEntries = 2000

// startStep runs a job that is due, with the messages that wait for it.
func (s *Store) startStep(number int64) {
	r := s.residents.byNumber[number]
	var checkpoint []byte
	var entries [][]byte
	inbox, err := s.db.Inbox(number)
	if err == nil && r == nil {
		var j database.Job
		if j, err = s.db.Job(number); err == nil {
			checkpoint, entries, err = s.db.Log(j)
		}
		if err == nil {
			r = s.admit(j)
		}
	}
	if err != nil {
		delete(s.steps.running, number)
		s.cannotRun(number, err)
		return
	}
	s.markBusy(r)
	step := &database.Step{Job: number, Before: r.Progress, Inbox: inbox}
	s.background.Go(func() {
		err := s.revive(r, checkpoint, entries)
		if err == nil {
			step.Step, err = r.session.Step(r.ctx, inbox.Messages)
		}
		s.post(s.saving(r, step, err))
	})
}

// startStepWith hands a quiet job a reply that is not yet stored. The reply and the step then share one fsync.
func (s *Store) startStepWith(r *resident, reply job.Message) {
	s.steps.running[r.Number] = true
	s.markBusy(r)
	step := &database.Step{Job: r.Number, Before: r.Progress, Reply: &reply}
	s.background.Go(func() {
		var err error
		step.Step, err = r.session.Step(r.ctx, []job.Message{reply})
		s.post(s.saving(r, step, err))
	})
}

func (s *Store) revive(r *resident, checkpoint []byte, entries [][]byte) (err error) {
	if r.session != nil {
		return nil
	}
	if err := s.load(r.image); err != nil {
		return err
	}
	settings := job.Settings{Clock: s.options.Clock, MaxMemory: r.image.maxMemory, MaxEntries: maxEntries}
	r.session, err = r.image.loaded.Open(settings, checkpoint, entries)
	return err
}

// saving is the request that stores a step and then acts on it, unless the step has failed.
func (s *Store) saving(r *resident, step *database.Step, failure error) request {
	if failure != nil {
		return request{then: func(error) {
			cancelled := r.ctx.Err() != nil
			s.abandon(r, step)
			if !cancelled {
				s.cannotRun(r.Number, failure)
			}
		}}
	}
	var due database.Instant
	transact := func() (err error) {
		switch {
		case step.Ended == nil:
			due, err = s.db.SaveStep(step, s.now())
			return err
		case step.Ended.Failure != "":
			return s.db.SaveLastStep(step, string(Failed), s.now())
		}
		return s.db.SaveLastStep(step, string(Finished), s.now())
	}
	return request{transact, func(err error) {
		if err == nil {
			s.saved(r, step, due)
			return
		}
		s.abandon(r, step)
		switch {
		case errors.Is(err, ErrDamaged):
			s.cannotRun(r.Number, err)
		case !errors.Is(err, ErrEnded):
			s.steps.hold(r.Number, s.now())
			s.report(fmt.Errorf("job %q waits, since its step cannot be stored: %w", r.ID, err))
		}
	}}
}

func (s *Store) saved(r *resident, step *database.Step, due database.Instant) {
	delete(s.steps.running, r.Number)
	if step.Reply != nil {
		delete(s.calls.running, database.CallKey(r.Number, step.Reply.Call))
	}
	s.markIdle(r)
	if step.Ended != nil {
		s.ended(r.Job)
		return
	}
	now := s.now()
	r.Progress, r.quiet = step.After(), step.Listening && due > now
	s.steps.expect(due)
	if len(step.Calls) > 0 {
		s.calls.expect(0)
	}
}

// abandon drops a job that is ahead of the store. A reply that went with the step is asked for again.
func (s *Store) abandon(r *resident, step *database.Step) {
	delete(s.steps.running, r.Number)
	s.evict(r)
	if step.Reply != nil {
		key := database.CallKey(r.Number, step.Reply.Call)
		delete(s.calls.running, key)
		s.calls.hold(key, s.now())
	}
}

// cannotRun gets a job out of the others' way: for good if it is damaged, and otherwise for a while.
func (s *Store) cannotRun(number int64, cause error) {
	now := s.now()
	isDamaged := errors.Is(cause, ErrDamaged) || errors.Is(cause, emterp.ErrDamagedLog) || errors.Is(cause, emterp.ErrDiverged)
	var j database.Job
	err := s.db.Transact(func() (err error) {
		if j, err = s.db.Job(number); err != nil {
			return err
		}
		if isDamaged {
			return s.db.SetAside(number, string(Damaged), cause.Error(), now)
		}
		return s.db.Postpone(number, now+postponement)
	})
	if err != nil {
		s.steps.hold(number, now)
		s.reportUnhandled(fmt.Errorf("a job cannot run: %w; nor can it be set aside: %w", cause, err))
		return
	}
	s.report(fmt.Errorf("job %q cannot run: %w", j.ID, cause))
	if isDamaged {
		s.ended(j)
	} else {
		s.steps.expect(now + postponement)
	}
}

// ended stops what a job has under way, once its end is stored, and tells those who await it.
func (s *Store) ended(j database.Job) {
	if r := s.residents.byNumber[j.Number]; r != nil && r.idle != nil {
		s.evict(r)
	} else if r != nil {
		r.cancel()
	}
	for key, cancel := range s.attempts {
		if number, _ := database.SplitKey(key); number == j.Number {
			cancel()
		}
	}
	if ending := s.endings[j.Number]; ending != nil {
		close(ending)
		delete(s.endings, j.Number)
	}
	if !s.images.isCurrent(j.Image) {
		s.report(s.dropUnusedImages())
	}
}

// posted notes that a message waits for a job in the store.
func (s *Store) posted(number int64) {
	if r := s.residents.byNumber[number]; r != nil {
		r.quiet = false
	}
	s.steps.expect(0)
}
