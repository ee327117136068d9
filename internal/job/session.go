package job

import (
	"bytes"
	"context"
	"errors"
	"math"
	"time"

	"github.com/emterp/emterp/emterp"
)

// Settings say how a session runs.
type Settings struct {
	// Clock is time.Now if it is nil.
	Clock     func() time.Time
	MaxMemory int64
	// Slice is how long a step may compute. Zero means a second.
	Slice time.Duration
	// MaxEntries is how many entries may follow a checkpoint. Zero means 500.
	MaxEntries int
}

// A step stores a checkpoint once a recovery would have to replay this much.
const (
	maxEntries    = 500
	maxEntryBytes = 1 << 20
	maxReplayWork = 200 * time.Millisecond
	// A large job may replay for longer, by about four times what its last checkpoint took. Otherwise it would do little else.
	replayWorkPerByte = 120 * time.Nanosecond
)

// Session is a job in memory. Only one goroutine at a time may use it.
type Session struct {
	settings Settings
	image    *Image
	in       *emterp.Instance
	warming  bool
	// unaware says that one thread may have taken a message for which another still waits.
	unaware bool

	// What has been stored since the last checkpoint.
	entries, entryBytes int
	work                time.Duration
	checkpointBytes     int

	// What the step under way has made.
	calls     []Call
	callBytes int
	output    boundedOutput
	result    []byte
}

// Step is what has come of a step. Store all of it at once, and only then act on it.
// If that fails, close the session: it is ahead of the store.
type Step struct {
	// Taken is how many of the messages, from the first, the job has had.
	Taken int
	// Unless the job has ended, it has one of these. A checkpoint replaces the last one and its entries.
	Checkpoint, Entry []byte
	Calls             []Call
	Output            []byte
	// Wake is when the job needs its next step, or zero if only a message can give it work.
	Wake time.Time
	// Listening says that a message would give it work. Otherwise messages can wait until Wake.
	Listening bool
	Ended     *Ending
}

// Ending is how a job has ended.
type Ending struct {
	Result []byte
	// Failure is empty unless the job has trapped, or exited with a status other than zero.
	Failure string
}

func newSession(settings Settings) *Session {
	if settings.Clock == nil {
		settings.Clock = time.Now
	}
	if settings.Slice == 0 {
		settings.Slice = time.Second
	}
	if settings.MaxEntries == 0 {
		settings.MaxEntries = maxEntries
	}
	return &Session{settings: settings}
}

func (s *Session) config() emterp.Config {
	return emterp.Config{
		Imports: s.imports(), Stdout: &s.output, Stderr: &s.output,
		Clock: s.settings.Clock, MaxMemory: s.settings.MaxMemory, Saveable: true, Logged: true,
	}
}

// Open returns a job as its checkpoint and entries have left it, or a new job if there is no checkpoint.
// A new job's first message should be its Input.
func (i *Image) Open(settings Settings, checkpoint []byte, entries [][]byte) (s *Session, err error) {
	s = newSession(settings)
	s.image, s.entries, s.checkpointBytes, s.unaware = i, len(entries), len(checkpoint), checkpoint != nil
	for _, entry := range entries {
		s.entryBytes += len(entry)
	}
	config := s.config()
	if config.Base = i.base; checkpoint == nil {
		s.in, err = i.base.Instantiate(config)
	} else {
		s.in, err = i.program.Replay(bytes.NewReader(checkpoint), entries, config)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Close frees the job's memory.
func (s *Session) Close() error { return s.in.Close() }

// Step runs the job until it waits, ends or has used its slice, and gives it the messages as it asks for them.
// After an error, which is never the guest's fault, the session can only be closed.
func (s *Session) Step(ctx context.Context, messages []Message) (Step, error) {
	s.calls, s.callBytes = nil, 0
	s.output.Reset()
	began := time.Now()
	var step Step
	ended, failure := s.run(ctx, messages, &step)
	step.Calls, step.Output = s.calls, bytes.Clone(s.output.Bytes())
	s.work += time.Since(began)
	switch {
	case ctx.Err() != nil:
		return Step{}, ctx.Err()
	case !ended && failure != nil || errors.Is(failure, emterp.ErrDiverged):
		return Step{}, failure
	case !ended:
		return step, s.store(&step)
	}
	if step.Ended = (&Ending{Result: s.result}); failure != nil {
		step.Ended.Failure = failure.Error()
	}
	return step, nil
}

func (s *Session) run(ctx context.Context, messages []Message, step *Step) (ended bool, err error) {
	defer time.AfterFunc(s.settings.Slice, s.in.Pause).Stop()
	for {
		s.in.Pending() // restored operations must be claimed
		ended, err := s.in.Resume(ctx)
		switch paused := errors.Is(err, emterp.ErrPaused); {
		case paused && s.in.Replaying():
			defer time.AfterFunc(s.settings.Slice, s.in.Pause).Stop()
			continue
		case paused:
			step.Wake = s.settings.Clock()
			return false, nil
		case ended || err != nil:
			return ended, err
		}

		now, waits := s.settings.Clock(), s.in.Pending()
		wait, _ := s.in.Waiting()
		step.Wake, step.Listening = wait.Deadline, false
		answered := wait.Delay == 0
		for _, op := range waits {
			switch deadline := deadlineOf(op); {
			case op.Name == "ready":
				err = op.Complete()
			case s.unaware:
				err = op.Complete(nil)
			case step.Taken < len(messages):
				err = op.Complete(messages[step.Taken].packet())
				step.Taken++
			case !deadline.IsZero() && !deadline.After(now):
				err = op.Complete(nil)
			default:
				step.Wake, step.Listening = earlier(step.Wake, deadline), true
				continue
			}
			if answered = true; err != nil {
				return false, err
			}
		}
		if s.unaware = answered && !s.unaware && len(waits) > 1; !answered {
			return false, nil
		}
	}
}

func deadlineOf(op *emterp.Operation) time.Time {
	if op.Name != "receive" || op.Args[0] == int64(math.MaxInt64) {
		return time.Time{}
	}
	return time.UnixMilli(op.Args[0].(int64))
}

// earlier takes a zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func (s *Session) store(step *Step) (err error) {
	maxWork := maxReplayWork + time.Duration(s.checkpointBytes)*replayWorkPerByte
	if s.entries < s.settings.MaxEntries && s.entryBytes < maxEntryBytes && s.work < maxWork {
		if step.Entry, err = s.in.LogEntry(); !errors.Is(err, emterp.ErrNeedsCheckpoint) {
			s.entries, s.entryBytes = s.entries+1, s.entryBytes+len(step.Entry)
			return err
		}
	}
	c, err := s.in.Checkpoint(s.image.base)
	if err != nil {
		return err
	}
	var saved bytes.Buffer
	err = c.Save(&saved)
	step.Checkpoint, s.entries, s.entryBytes, s.work = saved.Bytes(), 0, 0, 0
	s.checkpointBytes = saved.Len()
	return err
}
