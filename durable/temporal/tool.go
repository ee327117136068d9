package temporal

import (
	"context"
	"errors"
	"strings"

	"go.temporal.io/sdk/activity"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/internal/job"
)

func policyOf(tool durable.Tool) policy {
	tool = job.WithDefaults(tool)
	return policy{Timeout: tool.Timeout, First: tool.Retry.First, Longest: tool.Retry.Longest}
}

// tool is the activity that makes one attempt at a call. It fails only if Temporal should try again.
func (a *activities) tool(ctx context.Context, request toolRequest) (message, error) {
	blobs := folderOf(a.bucket, request.Job)
	input, err := blobs.get(ctx, request.Call.Input)
	if err != nil {
		return message{}, err
	}
	attempt := durable.Call{
		Job: request.Job.ID, Tool: string(request.Call.Tool), Input: input,
		Key: callID(request.Job, request.Call.Number), Attempt: int(activity.GetInfo(ctx).Attempt),
	}
	answer, err := job.Try(ctx, a.definitions, attempt)
	if ctx.Err() != nil {
		return message{}, ctx.Err()
	}
	if err != nil {
		if _, again := job.RetryAfter(a.definitions.Tools[attempt.Tool], attempt.Attempt, err); again {
			// Only the text goes on, lest Temporal act on an error of its own that the tool has wrapped.
			return message{}, errors.New(shorten(err.Error()))
		}
	}
	reply := job.Reply(request.Call.Number, answer, err)
	data, err := blobs.put(ctx, reply.Data, maxInlineBytes)
	return message{Kind: reply.Kind, Call: reply.Call, Data: data}, err
}

// shorten makes an error's text fit for the history.
func shorten(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxErrorBytes)], "?")
}
