package temporal

import (
	"slices"
	"time"

	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/emterp/emterp/internal/job"
)

// longestActivity bounds an attempt at anything but a tool. A first step may have to warm an image.
const longestActivity = time.Hour

// run is one run of a job's workflow. It has one coroutine, which polls its channels and futures. So a signal
// is always either in its channel or in the inbox, and none is lost when the job continues as new.
type run struct {
	jobState
	ctx              workflow.Context
	signals, answers workflow.ReceiveChannel
	running          []runningCall
	// woke is when the last timer was due.
	woke time.Time
}

func runJob(ctx workflow.Context, state jobState) (payload, error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: longestActivity,
		HeartbeatTimeout:    state.DeadAfter,
		RetryPolicy:         &sdk.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumInterval: time.Minute},
		// Otherwise a cancelled step could store its record after the job's blobs were deleted.
		WaitForCancellation: true,
	})
	r := &run{
		jobState: state, ctx: ctx,
		signals: workflow.GetSignalChannel(ctx, guestSignal), answers: workflow.GetSignalChannel(ctx, answerSignal),
	}
	result, err := r.loop()
	if workflow.IsContinueAsNewError(err) {
		return payload{}, err
	}
	if err := r.clear(result.Blob); err != nil {
		return payload{}, err
	}
	return result, err
}

func (r *run) loop() (payload, error) {
	for r.ctx.Err() == nil {
		r.collect()
		r.startCalls()
		var ended *ending
		var err error
		switch {
		case r.historyIsFull() && len(r.running) > 0:
			err = r.detachCalls()
		case r.shouldContinueAsNew():
			return payload{}, workflow.NewContinueAsNewError(r.ctx, jobWorkflow, r.jobState)
		case r.needsStep():
			ended, err = r.step()
		default:
			err = r.wait()
		}
		switch {
		case err != nil:
			return payload{}, err
		case ended != nil && ended.Failure != "":
			return payload{}, sdk.NewNonRetryableApplicationError(ended.Failure, jobFailure, nil)
		case ended != nil:
			return ended.Result, nil
		}
	}
	return payload{}, r.ctx.Err()
}

// historyIsFull says that the run can wait no longer for a moment with no call in flight.
func (r *run) historyIsFull() bool {
	info := workflow.GetInfo(r.ctx)
	return info.GetContinueAsNewSuggested() || info.GetCurrentHistoryLength() >= 2*r.HistoryEvents
}

func (r *run) historyIsLong() bool {
	return r.historyIsFull() || workflow.GetInfo(r.ctx).GetCurrentHistoryLength() >= r.HistoryEvents
}

func (r *run) shouldContinueAsNew() bool {
	return r.historyIsLong() && len(r.running) == 0 && len(r.Inbox) < maxMessagesInStep
}

// collect moves signals and answers to the inbox.
func (r *run) collect() {
	for {
		var signal message
		if !r.signals.ReceiveAsync(&signal) {
			break
		}
		r.Inbox = append(r.Inbox, message{Kind: job.Signal, Name: signal.Name, Data: signal.Data})
	}
	r.collectAnswers()
}

func (r *run) hasNews() bool {
	return r.signals.Len() > 0 || r.answers.Len() > 0 ||
		slices.ContainsFunc(r.running, func(c runningCall) bool { return c.answer.IsReady() })
}

func (r *run) needsStep() bool {
	switch {
	case len(r.Queued) > 0:
		return false
	case r.At.Steps == 0 || len(r.Inbox) >= maxMessagesInStep:
		return true
	case r.Waiting.Listening && (len(r.Inbox) > 0 || r.Waiting.Backlog):
		return true
	}
	return !r.Waiting.Wake.IsZero() && !r.Waiting.Wake.After(r.now())
}

// now is never before the end of the last timer, which Temporal may round down.
func (r *run) now() time.Time {
	now := workflow.Now(r.ctx)
	if now.Before(r.woke) {
		return r.woke
	}
	return now
}

// wait returns once there is news, or it is time to wake.
func (r *run) wait() error {
	if r.Waiting.Wake.IsZero() || len(r.Queued) > 0 {
		return workflow.Await(r.ctx, r.hasNews)
	}
	const longestTimer = 365 * 24 * time.Hour
	now := r.now()
	delay := min(r.Waiting.Wake.Sub(now), longestTimer)
	timerContext, cancel := workflow.WithCancel(r.ctx)
	defer cancel()
	timer := workflow.NewTimer(timerContext, delay)
	err := workflow.Await(r.ctx, func() bool { return timer.IsReady() || r.hasNews() })
	if timer.IsReady() {
		r.woke = now.Add(delay)
	}
	return err
}

func (r *run) step() (*ending, error) {
	sent := min(len(r.Inbox), maxMessagesInStep)
	request := stepRequest{Job: r.Job, Kind: r.Kind, From: r.At, Messages: r.Inbox[:sent], Now: r.now()}
	var result stepResult
	if err := workflow.ExecuteActivity(r.ctx, stepActivity, request).Get(r.ctx, &result); err != nil {
		return nil, err
	}
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	r.At, r.Waiting, r.Inbox, r.Queued = result.At, result.Waiting, r.Inbox[sent:], result.Calls
	r.Spent = append(r.Spent, result.Spent...)
	r.startCalls()
	return result.Ended, r.settle(result)
}

func (r *run) settle(step stepResult) error {
	request := settleRequest{Job: r.Job, Output: step.Output, Spent: r.Spent}
	if step.Checkpointed && step.At.Steps > 1 {
		request.Checkpoint = step.At.Steps
	}
	if request.Checkpoint == 0 && len(request.Spent) == 0 && len(step.Output.Inline) == 0 && step.Output.Blob == "" {
		return nil
	}
	r.Spent = nil
	return workflow.ExecuteActivity(r.ctx, settleActivity, request).Get(r.ctx, nil)
}

// clear stops the calls of a job that has ended, and deletes its blobs but for one.
func (r *run) clear(keep string) error {
	ctx, _ := workflow.NewDisconnectedContext(r.ctx)
	r.cancelCalls(ctx)
	return workflow.ExecuteActivity(ctx, clearActivity, clearRequest{Job: r.Job, Keep: keep}).Get(ctx, nil)
}
