package durable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emterp/emterp/durable/internal/database"
	"github.com/emterp/emterp/internal/job"
)

// Status says whether a job has ended, and how.
type Status string

// A job is Running, even while it waits, until it has one of the others.
const (
	Running   Status = database.Running
	Finished  Status = "finished"
	Failed    Status = "failed" // it has trapped, or exited with a status other than zero
	Cancelled Status = "cancelled"
	Damaged   Status = "damaged" // what was stored of it cannot be trusted
)

// Job describes a job as it was last stored.
type Job struct {
	ID, Kind string
	Status   Status
	// Failure says why it has Failed, or is Damaged.
	Failure string
	// Ended is zero while it runs. Wake is when it next runs without a message, or zero for never.
	Started, Ended, Wake time.Time
	// Output is the last MiB of its standard output and error. List gives neither this nor Result.
	Output, Result []byte
}

func summary(j database.Job) Job {
	return Job{
		ID: j.ID, Kind: j.Kind, Status: Status(j.Status), Failure: j.Failure,
		Started: j.Started.Time(), Ended: j.Ended.Time(), Wake: j.Due.Time(),
	}
}

func about(id string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("job %q: %w", id, err)
}

// Start stores a new job. If one with that ID, kind and input is there, whatever its status, it does nothing.
func (s *Store) Start(ctx context.Context, id, kind string, input []byte) error {
	if err := errors.Join(job.CheckName("job", id), job.CheckData("the input", input)); err != nil {
		return err
	}
	image := s.images.byKind[kind]
	if image == nil {
		return fmt.Errorf("there is no kind %q: add it to Definitions.Kinds", kind)
	}
	return about(id, s.do(ctx,
		func() error { return s.db.Start(id, kind, image.number, input, s.now()) },
		func() error { s.steps.expect(0); return nil }))
}

// withJob is do for the job with an ID.
func (s *Store) withJob(ctx context.Context, id string, transact func(database.Job) error, committed func(database.Job)) error {
	var j database.Job
	find := func() (err error) {
		if j, err = s.db.Find(id); err != nil {
			return err
		}
		return transact(j)
	}
	return about(id, s.do(ctx, find, func() error { committed(j); return nil }))
}

// Signal stores a signal for a running job. A job gets the signals of one name in order, each once.
func (s *Store) Signal(ctx context.Context, id, name string, data []byte) error {
	if err := errors.Join(job.CheckName("signal", name), job.CheckData("the signal", data)); err != nil {
		return err
	}
	return s.withJob(ctx, id, func(j database.Job) error {
		if j.Status != database.Running {
			return ErrEnded
		}
		return s.db.Signal(j.Number, name, data, s.now())
	}, func(j database.Job) { s.posted(j.Number) })
}

// Cancel ends a job where it is, and cancels the contexts of its tools. It does nothing to a job that has ended.
func (s *Store) Cancel(ctx context.Context, id string) error {
	return s.withJob(ctx, id, func(j database.Job) error {
		if j.Status != database.Running {
			return nil
		}
		return s.db.End(j.Number, string(Cancelled), "", s.now())
	}, s.ended)
}

// Remove deletes a job that has ended. Its ID is then free.
func (s *Store) Remove(ctx context.Context, id string) error {
	if err := s.remove(ctx, id, s.db.Remove); !errors.Is(err, ErrDamaged) {
		return err
	}
	return s.remove(ctx, id, s.db.Forget)
}

func (s *Store) remove(ctx context.Context, id string, erase func(number int64) error) error {
	return s.withJob(ctx, id, func(j database.Job) error {
		if j.Status == database.Running {
			return ErrRunning
		}
		return erase(j.Number)
	}, func(database.Job) {})
}

// Describe returns a job with its output and result.
func (s *Store) Describe(ctx context.Context, id string) (Job, error) {
	return s.describe(ctx, id, func(database.Job) {})
}

func (s *Store) describe(ctx context.Context, id string, committed func(database.Job)) (described Job, err error) {
	err = s.withJob(ctx, id, func(j database.Job) (err error) {
		described = summary(j)
		described.Output, described.Result, err = s.db.Outcome(j.Number)
		return err
	}, committed)
	if described.Status == Damaged && errors.Is(err, ErrDamaged) {
		return described, nil // Failure says so
	}
	return described, err
}

// Await is Describe once the job has ended. A job that has failed is no error: see its Status.
func (s *Store) Await(ctx context.Context, id string) (Job, error) {
	for {
		var ending chan struct{}
		described, err := s.describe(ctx, id, func(j database.Job) {
			if j.Status != database.Running {
				return
			}
			if s.endings[j.Number] == nil {
				s.endings[j.Number] = make(chan struct{})
			}
			ending = s.endings[j.Number]
		})
		if err != nil || ending == nil {
			return described, err
		}
		if err := s.wait(ctx, ending); err != nil {
			return described, about(id, err)
		}
	}
}

// Page chooses the jobs that List returns.
type Page struct {
	// After is the last ID of the page before, or empty.
	After string
	// Status is empty for jobs of any status.
	Status Status
	// Limit is the most jobs to return. Zero means 100.
	Limit int
}

// List returns a page of jobs, in the order of their IDs. A page that is not full is the last.
func (s *Store) List(ctx context.Context, page Page) ([]Job, error) {
	if page.Limit < 0 {
		return nil, errors.New("the page's Limit is negative: use zero for the default")
	}
	var rows []database.Job
	err := s.do(ctx, func() (err error) {
		rows, err = s.db.List(page.After, string(page.Status), cmp.Or(page.Limit, 100))
		return err
	}, nil)
	if err != nil {
		return nil, err
	}
	jobs := make([]Job, len(rows))
	for i, row := range rows {
		jobs[i] = summary(row)
	}
	return jobs, nil
}
