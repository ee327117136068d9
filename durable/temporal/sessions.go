package temporal

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/emterp/emterp/internal/job"
)

// session is a job in memory, exactly as one record has it.
type session struct {
	*job.Session
	job   identity
	image *image
	// log names the records from the last checkpoint to the one that the session is at.
	log     []string
	backlog []message
	// behind is how far this machine's clock is behind Temporal's.
	behind time.Duration
}

func (s *session) now() time.Time { return time.Now().Add(s.behind) }

// sessions opens sessions, and keeps those that were used last. A step takes its session out, so none is shared.
type sessions struct {
	images *images
	limit  int

	lock sync.Mutex
	idle []*session // the oldest first
}

// take returns a session at the position that a request names. It must be kept or closed.
func (c *sessions) take(ctx context.Context, request stepRequest) (*session, error) {
	behind := max(0, time.Until(request.Now))
	if s := c.remove(request.Job); s != nil {
		if s.log[len(s.log)-1] == request.From.Record {
			s.behind = behind
			return s, nil
		}
		// Another attempt has counted, or the job has moved on elsewhere.
		if err := c.close(s); err != nil {
			return nil, err
		}
	}
	s := &session{job: request.Job, behind: behind}
	return s, c.open(ctx, s, request)
}

func (c *sessions) open(ctx context.Context, s *session, request stepRequest) (err error) {
	var checkpoint []byte
	var entries [][]byte
	imageKey := request.From.Image
	if request.From.Record == "" {
		imageKey, err = c.images.forNewJob(ctx, request.Kind)
	} else {
		checkpoint, entries, err = s.read(ctx, folderOf(c.images.bucket, s.job), request.From.Record)
	}
	if err != nil {
		return err
	}
	s.image, err = c.images.acquire(ctx, imageKey)
	if err != nil {
		return err
	}
	s.Session, err = s.image.opened.Open(job.Settings{Clock: s.now, MaxMemory: s.image.maxMemory}, checkpoint, entries)
	if err != nil {
		return errors.Join(err, c.images.release(s.image))
	}
	return nil
}

func (s *session) read(ctx context.Context, blobs folder, name string) (checkpoint []byte, entries [][]byte, err error) {
	last, err := blobs.readRecord(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	s.log, s.backlog = slices.Concat(last.Earlier, []string{name}), last.Backlog
	return blobs.readLog(ctx, last)
}

func (c *sessions) remove(job identity) *session {
	c.lock.Lock()
	defer c.lock.Unlock()
	i := slices.IndexFunc(c.idle, func(s *session) bool { return s.job == job })
	if i < 0 {
		return nil
	}
	s := c.idle[i]
	c.idle = slices.Delete(c.idle, i, i+1)
	return s
}

// keep takes back a session whose step is stored.
func (c *sessions) keep(s *session) error {
	c.lock.Lock()
	c.idle = append(c.idle, s)
	c.lock.Unlock()
	return c.shrink(c.limit)
}

func (c *sessions) shrink(limit int) (err error) {
	c.lock.Lock()
	excess := max(0, len(c.idle)-limit)
	evicted := slices.Clone(c.idle[:excess])
	c.idle = slices.Delete(c.idle, 0, excess)
	c.lock.Unlock()
	for _, s := range evicted {
		err = errors.Join(err, c.close(s))
	}
	return err
}

func (c *sessions) close(s *session) error {
	return errors.Join(s.Close(), c.images.release(s.image))
}
