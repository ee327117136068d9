package temporal

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"gocloud.dev/blob"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/job"
)

// WorkerOptions are one worker's own settings.
type WorkerOptions struct {
	// Sessions is how many idle jobs stay in memory. Zero means 100, and a negative number none.
	Sessions int
	// Compile is for the stored programs of jobs that began on other code.
	Compile *emterp.CompileOptions
	// Output gets what jobs print, from any goroutine. After a worker dies, it may get one step's output again.
	Output func(job string, text []byte)
	// Temporal goes to the SDK's worker.
	Temporal worker.Options
}

// Worker runs the steps and tools of jobs.
type Worker struct {
	temporal   worker.Worker
	activities *activities
}

// StartWorker starts to take work from the task queue. The programs of the definitions must outlast the worker.
func StartWorker(config Config, definitions durable.Definitions, options WorkerOptions) (*Worker, error) {
	config = config.withDefaults()
	a, err := newActivities(config.Bucket, definitions, options)
	if err != nil {
		return nil, err
	}
	settings := options.Temporal
	settings.MaxHeartbeatThrottleInterval = cmp.Or(settings.MaxHeartbeatThrottleInterval, config.DeadAfter/4)
	settings.StickyScheduleToStartTimeout = cmp.Or(settings.StickyScheduleToStartTimeout, max(config.DeadAfter/2, time.Second))
	w := worker.New(config.Temporal, config.Queue, settings)
	w.RegisterWorkflowWithOptions(runJob, workflow.RegisterOptions{Name: jobWorkflow})
	w.RegisterWorkflowWithOptions(runDetachedCall, workflow.RegisterOptions{Name: callWorkflow})
	w.RegisterActivityWithOptions(supervised(a, a.step), activity.RegisterOptions{Name: stepActivity})
	w.RegisterActivityWithOptions(supervised(a, a.tool), activity.RegisterOptions{Name: toolActivity})
	w.RegisterActivityWithOptions(supervised(a, withoutResult(a.settle)), activity.RegisterOptions{Name: settleActivity})
	w.RegisterActivityWithOptions(supervised(a, withoutResult(a.clear)), activity.RegisterOptions{Name: clearActivity})
	if err := w.Start(); err != nil {
		return nil, err
	}
	return &Worker{w, a}, nil
}

// Close cancels the steps and tools under way, and waits for them to return. Their jobs go on at other workers.
func (w *Worker) Close() error {
	w.temporal.Stop()
	return w.activities.close()
}

// activities is what the activities of one worker share.
type activities struct {
	bucket      *blob.Bucket
	definitions durable.Definitions
	options     WorkerOptions
	sessions    *sessions

	// Each activity holds inUse for reading, since the SDK's Stop does not wait for them.
	inUse  sync.RWMutex
	closed bool
}

func newActivities(bucket *blob.Bucket, definitions durable.Definitions, options WorkerOptions) (*activities, error) {
	if err := job.Check(definitions); err != nil {
		return nil, err
	}
	images, err := newImages(bucket, definitions.Kinds, options.Compile)
	if err != nil {
		return nil, err
	}
	sessions := &sessions{images: images, limit: max(0, cmp.Or(options.Sessions, 100))}
	return &activities{bucket: bucket, definitions: definitions, options: options, sessions: sessions}, nil
}

func (a *activities) close() error {
	a.inUse.Lock()
	defer a.inUse.Unlock()
	a.closed = true
	return errors.Join(a.sessions.shrink(0), a.sessions.images.close())
}

// supervised makes an activity send heartbeats, and keeps the worker open while it runs.
func supervised[In, Out any](a *activities, do func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, request In) (result Out, err error) {
		a.inUse.RLock()
		defer a.inUse.RUnlock()
		if a.closed {
			return result, errors.New("the worker has closed")
		}
		done := make(chan struct{})
		defer close(done)
		go sendHeartbeats(ctx, done)
		return do(ctx, request)
	}
}

func sendHeartbeats(ctx context.Context, done <-chan struct{}) {
	ticks := time.Tick(activity.GetInfo(ctx).HeartbeatTimeout / 4)
	for {
		select {
		case <-ticks:
			activity.RecordHeartbeat(ctx)
		case <-done:
			return
		}
	}
}

func withoutResult[In any](do func(context.Context, In) error) func(context.Context, In) (struct{}, error) {
	return func(ctx context.Context, request In) (struct{}, error) { return struct{}{}, do(ctx, request) }
}
