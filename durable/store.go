package durable

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"runtime"
	"sync"
	"time"

	"github.com/emterp/emterp/durable/internal/database"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/job"
)

// Options say how a store runs. The zero value suits most uses.
type Options struct {
	// Workers bounds the jobs that compute at once. Zero means four for each processor.
	Workers int
	// MaxResident bounds the jobs in memory, and so Workers too. Zero means 256.
	MaxResident int
	// MaxTools bounds the tools that run at once. Zero means 64.
	MaxTools int
	// MaxBytes bounds the database, apart from its write-ahead log. Zero means no limit.
	MaxBytes int64
	// Clock gives the time to jobs, their timers and retries. It is time.Now if it is nil.
	// Any goroutine may call it. After moving it on, call [Store.Settle].
	Clock func() time.Time
	// Compile is for the programs of jobs whose Kind has changed or is gone. It may be nil.
	Compile *emterp.CompileOptions
	// OnError is told of trouble in the background, such as a full disk. It must not use the store.
	// If it is nil, errors go to package log.
	OnError func(error)
}

func (o Options) withDefaults() Options {
	o.MaxResident = cmp.Or(o.MaxResident, 256)
	o.Workers = min(cmp.Or(o.Workers, 4*runtime.GOMAXPROCS(0)), o.MaxResident)
	o.MaxTools = cmp.Or(o.MaxTools, 64)
	if o.Clock == nil {
		o.Clock = time.Now
	}
	if o.OnError == nil {
		o.OnError = func(err error) { log.Printf("durable: %v", err) }
	}
	return o
}

// Store runs the jobs in a folder, from Open until Close. Any number of goroutines may use it, and tools may too.
type Store struct {
	definitions Definitions
	options     Options
	ctx         context.Context // ends at Close
	requests    chan request
	stopped     chan struct{} // closed when the loop has ended
	// stuck ends with the damage that keeps some job from running, or from being set aside.
	stuck      context.Context
	setStuck   context.CancelCauseFunc
	background sync.WaitGroup
	close      func() error

	// The rest belongs to the loop's goroutine.
	db           *database.DB
	images       *images
	residents    residents
	steps, calls queue
	// attempts holds what stops each tool that is running, by its call's key.
	attempts map[int64]context.CancelFunc
	// endings holds, by a job's number, a channel that is closed when it ends.
	endings  map[int64]chan struct{}
	settling []chan struct{}
}

// Open opens or makes the store in a folder, and goes on with its jobs in the background. It warms up each kind
// that is new to the store, within ctx. The kinds' programs must stay open until Close.
func Open(ctx context.Context, dir string, definitions Definitions, options Options) (*Store, error) {
	if err := job.Check(definitions); err != nil {
		return nil, err
	}
	if min(options.Workers, options.MaxResident, options.MaxTools) < 0 || options.MaxBytes < 0 {
		return nil, errors.New("a limit in Options is negative: use zero for the default")
	}
	db, err := database.Open(dir, options.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", dir, err)
	}
	images, err := openImages(ctx, db, definitions.Kinds)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", dir, err), db.Close())
	}
	options = options.withDefaults()
	s := &Store{
		definitions: Definitions{Tools: maps.Clone(definitions.Tools)}, options: options, db: db, images: images,
		requests: make(chan request), stopped: make(chan struct{}),
		residents: residents{byNumber: map[int64]*resident{}},
		steps:     newQueue(options.Workers, db.JobsByDue), calls: newQueue(options.MaxTools, db.CallsByDue),
		attempts: map[int64]context.CancelFunc{}, endings: map[int64]chan struct{}{},
	}
	s.report(s.dropUnusedImages())
	s.stuck, s.setStuck = context.WithCancelCause(context.Background())
	var stop context.CancelFunc
	s.ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
	s.close = sync.OnceValue(func() error {
		stop()
		<-s.stopped
		s.background.Wait()
		for _, r := range s.residents.byNumber {
			s.evict(r)
		}
		return errors.Join(images.close(), db.Close())
	})
	go s.loop()
	return s, nil
}

// Close stops the jobs where they were last stored. It cancels the tools that are running, and waits for them.
// Those attempts are made again after the next Open.
func (s *Store) Close() error { return s.close() }

// Settle waits until no job or tool is running or due by the clock. It suits tests, and programs that run now and then.
func (s *Store) Settle(ctx context.Context) error {
	settled := make(chan struct{})
	if err := s.submit(ctx, request{then: func(error) { s.settling = append(s.settling, settled) }}); err != nil {
		return err
	}
	return cmp.Or(s.wait(ctx, settled), context.Cause(s.stuck))
}

// Compact gives the store's free space back to the file system. Without it, that space is used again.
// Jobs wait meanwhile.
func (s *Store) Compact(ctx context.Context) error {
	return s.do(ctx, nil, s.db.Shrink)
}

func (s *Store) now() database.Instant { return database.At(s.options.Clock()) }

// reportUnhandled is report for an error that leaves jobs where they are. If it is damage, to wait for them is in vain.
func (s *Store) reportUnhandled(err error) {
	if errors.Is(err, ErrDamaged) {
		s.setStuck(err)
	}
	s.report(err)
}

func (s *Store) report(err error) {
	if err != nil {
		s.options.OnError(err)
	}
}
