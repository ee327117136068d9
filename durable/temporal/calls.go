package temporal

import (
	"fmt"
	"slices"

	"go.temporal.io/api/enums/v1"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/emterp/emterp/internal/job"
)

// runningCall is an activity of the job's own run.
type runningCall struct {
	call
	answer workflow.Future
	cancel workflow.CancelFunc
}

func (r *run) startCalls() {
	for len(r.Queued) > 0 && len(r.running)+len(r.Detached) < maxCallsInFlight {
		next := r.Queued[0]
		r.Queued = r.Queued[1:]
		ctx, cancel := workflow.WithCancel(r.ctx)
		r.running = append(r.running, runningCall{next, startTool(ctx, toolRequest{r.Job, next, r.DeadAfter}), cancel})
	}
}

func startTool(ctx workflow.Context, request toolRequest) workflow.Future {
	policy := request.Call.Policy
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		// The worker enforces the timeout itself. The rest is for the blobs.
		StartToCloseTimeout: policy.Timeout + request.DeadAfter,
		HeartbeatTimeout:    request.DeadAfter,
		// The worker counts attempts too, so that a call ends with an error of the tool's, never with a worker's death.
		RetryPolicy: &sdk.RetryPolicy{InitialInterval: policy.First, BackoffCoefficient: 2, MaximumInterval: policy.Longest},
	})
	return workflow.ExecuteActivity(ctx, toolActivity, request)
}

// awaitAnswer returns the message for the guest, whether the tool succeeds or not.
func awaitAnswer(ctx workflow.Context, number uint32, answer workflow.Future) message {
	var reply message
	if err := answer.Get(ctx, &reply); err != nil {
		return message{Kind: job.Failure, Call: number, Data: payload{Inline: []byte(shorten(err.Error()))}}
	}
	return reply
}

func (r *run) collectAnswers() {
	var unanswered []runningCall
	for _, c := range r.running {
		if c.answer.IsReady() {
			r.answered(awaitAnswer(r.ctx, c.Number, c.answer), c.Input.Blob)
			c.cancel()
		} else {
			unanswered = append(unanswered, c)
		}
	}
	r.running = unanswered

	for {
		var received detachedAnswer
		if !r.answers.ReceiveAsync(&received) {
			return
		}
		i := slices.IndexFunc(r.Detached, func(c detachedCall) bool { return c.Number == received.Answer.Call })
		if i >= 0 && received.Nonce == r.Job.Nonce {
			r.answered(received.Answer, r.Detached[i].InputBlob)
			r.Detached = slices.Delete(r.Detached, i, i+1)
		}
	}
}

func (r *run) answered(answer message, inputBlob string) {
	r.Inbox = append(r.Inbox, answer)
	if inputBlob != "" {
		r.Spent = append(r.Spent, inputBlob)
	}
}

// detachCalls starts each running call again in a workflow of its own, since an activity ends with its run.
// That happens at most once to a call, so a slow tool finishes however often its job continues as new.
func (r *run) detachCalls() error {
	// If the job is cancelled meanwhile, cancelCalls must find these started.
	ctx, _ := workflow.NewDisconnectedContext(r.ctx)
	var children []workflow.ChildWorkflowFuture
	for _, c := range r.running {
		c.cancel()
		options := workflow.ChildWorkflowOptions{
			WorkflowID:          callID(r.Job, c.Number),
			WorkflowTaskTimeout: r.DeadAfter,
			ParentClosePolicy:   enums.PARENT_CLOSE_POLICY_ABANDON,
		}
		request := toolRequest{r.Job, c.call, r.DeadAfter}
		children = append(children, workflow.ExecuteChildWorkflow(workflow.WithChildOptions(ctx, options), callWorkflow, request))
		r.Detached = append(r.Detached, detachedCall{c.Number, c.Input.Blob})
	}
	r.running = nil
	for _, child := range children {
		if err := child.GetChildWorkflowExecution().Get(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// callID is both a call's key, and the ID of its workflow if it is detached.
func callID(job identity, number uint32) string { return fmt.Sprintf("%s-%d", job.Nonce, number) }

// runDetachedCall is the workflow of a detached call.
func runDetachedCall(ctx workflow.Context, request toolRequest) error {
	answer := awaitAnswer(ctx, request.Call.Number, startTool(ctx, request))
	if err := ctx.Err(); err != nil {
		return err
	}
	return workflow.SignalExternalWorkflow(ctx, request.Job.ID, "", answerSignal, detachedAnswer{request.Job.Nonce, answer}).Get(ctx, nil)
}

func (r *run) cancelCalls(ctx workflow.Context) {
	for _, c := range r.running {
		c.cancel()
	}
	var requests []workflow.Future
	for _, c := range r.Detached {
		requests = append(requests, workflow.RequestCancelExternalWorkflow(ctx, callID(r.Job, c.Number), ""))
	}
	for _, request := range requests {
		_ = request.Get(ctx, nil) // it fails if the call has just ended
	}
}
