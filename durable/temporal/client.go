package temporal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowapi "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	sdk "go.temporal.io/sdk/temporal"

	"github.com/emterp/emterp/internal/job"
)

// The errors of a [Client].
var (
	ErrExists    = errors.New("a job with this ID exists")
	ErrNotFound  = errors.New("there is no such job")
	ErrEnded     = errors.New("the job has ended")
	ErrCancelled = errors.New("the job was cancelled")
)

// FailedError says that a job could not start, has trapped, or has exited with a status other than zero.
type FailedError struct{ Reason string }

// Error includes the reason.
func (e *FailedError) Error() string { return "the job failed: " + e.Reason }

// Client starts and follows jobs. It needs no definitions, and any number of goroutines may use it.
type Client struct{ config Config }

// NewClient returns a client, which needs no closing.
func NewClient(config Config) *Client { return &Client{config.withDefaults()} }

// Start starts a job. Its ID is also that of its workflow, and stays taken for as long as Temporal remembers it.
func (c *Client) Start(ctx context.Context, id, kind string, input []byte) error {
	if err := errors.Join(job.CheckName("job", id), job.CheckName("kind", kind), job.CheckData("the input", input)); err != nil {
		return err
	}
	state := jobState{Job: identity{id, rand.Text()}, Kind: kind, DeadAfter: c.config.DeadAfter, HistoryEvents: c.config.HistoryEvents}
	blobs := folderOf(c.config.Bucket, state.Job)
	data, err := blobs.put(ctx, input, maxInlineBytes)
	if err != nil {
		return err
	}
	state.Inbox = []message{{Kind: job.Input, Data: data}}
	_, err = c.config.Temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: id, TaskQueue: c.config.Queue, WorkflowTaskTimeout: c.config.DeadAfter,
		WorkflowIDReusePolicy:                    enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
		WorkflowExecutionErrorWhenAlreadyStarted: true,
		Memo:                                     map[string]any{kindMemo: kind, nonceMemo: state.Job.Nonce},
	}, jobWorkflow, state)
	// After any other error the job may have started, and needs its input.
	if sdk.IsWorkflowExecutionAlreadyStartedError(err) {
		return errors.Join(fmt.Errorf("%q: %w", id, ErrExists), blobs.delete(ctx, data.Blob))
	}
	return err
}

// Signal sends a job something for emterp_signal_wait.
func (c *Client) Signal(ctx context.Context, id, name string, data []byte) error {
	if err := errors.Join(job.CheckName("signal", name), job.CheckData("the signal", data)); err != nil {
		return err
	}
	found, err := c.Describe(ctx, id)
	if err != nil {
		return err
	}
	if found.Status != Running {
		return fmt.Errorf("%q: %w", id, ErrEnded)
	}
	stored, err := folderOf(c.config.Bucket, found.identity()).put(ctx, data, maxInlineBytes)
	if err != nil {
		return err
	}
	err = c.config.Temporal.SignalWorkflow(ctx, id, "", guestSignal, message{Kind: job.Signal, Name: []byte(name), Data: stored})
	if isNotFound(err) {
		return fmt.Errorf("%q: %w", id, ErrEnded)
	}
	return err
}

// Cancel asks for a job to end, and for its tools to be cancelled. It does nothing to a job that has ended.
func (c *Client) Cancel(ctx context.Context, id string) error {
	found, err := c.Describe(ctx, id)
	if err != nil || found.Status != Running {
		return err
	}
	return c.config.Temporal.CancelWorkflow(ctx, id, "")
}

// Await returns a job's result once it has ended, or else [ErrCancelled] or a [FailedError].
func (c *Client) Await(ctx context.Context, id string) ([]byte, error) {
	found, err := c.Describe(ctx, id)
	if err != nil {
		return nil, err
	}
	result, err := c.awaitResult(ctx, id)
	if err != nil {
		return nil, err
	}
	return folderOf(c.config.Bucket, found.identity()).get(ctx, result)
}

func (c *Client) awaitResult(ctx context.Context, id string) (result payload, err error) {
	err = c.config.Temporal.GetWorkflow(ctx, id, "").Get(ctx, &result)
	if failure, ok := errors.AsType[*sdk.ApplicationError](err); ok && failure.Type() == jobFailure {
		return payload{}, &FailedError{failure.Message()}
	}
	if sdk.IsCanceledError(err) || sdk.IsTerminatedError(err) {
		return payload{}, ErrCancelled
	}
	return result, err
}

// Status says whether a job has ended, and how.
type Status string

// A job that sleeps or waits is Running. One that was terminated in Temporal is Cancelled.
const (
	Running   Status = "running"
	Finished  Status = "finished"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Job describes a job.
type Job struct {
	ID, Kind string
	Status   Status
	// Ended is zero while the job runs.
	Ended time.Time
	nonce string
}

func (j Job) identity() identity { return identity{j.ID, j.nonce} }

// Describe returns a job as it is now.
func (c *Client) Describe(ctx context.Context, id string) (Job, error) {
	if err := job.CheckName("job", id); err != nil {
		return Job{}, err
	}
	response, err := c.config.Temporal.DescribeWorkflow(ctx, id, "")
	if isNotFound(err) || err == nil && response.WorkflowType.Name != jobWorkflow {
		return Job{}, fmt.Errorf("%q: %w", id, ErrNotFound)
	}
	if err != nil {
		return Job{}, err
	}
	return c.jobOf(response.RawResponse.GetWorkflowExecutionInfo())
}

// List yields the jobs of the task queue. It reads Temporal's index, which lags a little behind them.
func (c *Client) List(ctx context.Context) iter.Seq2[Job, error] {
	return func(yield func(Job, error) bool) {
		request := &workflowservice.ListWorkflowExecutionsRequest{
			Query: fmt.Sprintf("WorkflowType = %q AND TaskQueue = %q AND ExecutionStatus != 'ContinuedAsNew'", jobWorkflow, c.config.Queue),
		}
		for {
			page, err := c.config.Temporal.ListWorkflow(ctx, request)
			if err != nil {
				yield(Job{}, err)
				return
			}
			for _, info := range page.GetExecutions() {
				if !yield(c.jobOf(info)) {
					return
				}
			}
			request.NextPageToken = page.GetNextPageToken()
			if len(request.NextPageToken) == 0 {
				return
			}
		}
	}
}

func (c *Client) jobOf(info *workflowapi.WorkflowExecutionInfo) (Job, error) {
	j := Job{ID: info.GetExecution().GetWorkflowId(), Status: Failed}
	switch info.GetStatus() {
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING, enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW, enums.WORKFLOW_EXECUTION_STATUS_PAUSED:
		j.Status = Running
	case enums.WORKFLOW_EXECUTION_STATUS_COMPLETED:
		j.Status = Finished
	case enums.WORKFLOW_EXECUTION_STATUS_CANCELED, enums.WORKFLOW_EXECUTION_STATUS_TERMINATED:
		j.Status = Cancelled
	}
	if j.Status != Running {
		j.Ended = info.GetCloseTime().AsTime()
	}
	memo, decoder := info.GetMemo().GetFields(), cmp.Or(c.config.Converter, converter.GetDefaultDataConverter())
	if err := errors.Join(decoder.FromPayload(memo[kindMemo], &j.Kind), decoder.FromPayload(memo[nonceMemo], &j.nonce)); err != nil {
		return Job{}, fmt.Errorf("the memo of job %q: %w", j.ID, err)
	}
	if j.nonce == "" {
		return Job{}, fmt.Errorf("job %q has lost its memo", j.ID)
	}
	return j, nil
}

func isNotFound(err error) bool {
	_, ok := errors.AsType[*serviceerror.NotFound](err)
	return ok
}
