package temporal

import (
	"context"
	"errors"
	"slices"

	"github.com/emterp/emterp/internal/job"
)

// step is the activity that runs a guest. It has no effect but new blobs, so it can run twice, or twice at once.
func (a *activities) step(ctx context.Context, request stepRequest) (stepResult, error) {
	s, err := a.sessions.take(ctx, request)
	if err != nil {
		return stepResult{}, err
	}
	result, err := a.advance(ctx, s, request)
	if err != nil || result.Ended != nil {
		return result, errors.Join(err, a.sessions.close(s))
	}
	return result, a.sessions.keep(s)
}

func (a *activities) advance(ctx context.Context, s *session, request stepRequest) (result stepResult, err error) {
	blobs := folderOf(a.bucket, request.Job)
	inbox := slices.Concat(s.backlog, request.Messages)
	offered, err := loadMessages(ctx, blobs, inbox)
	if err != nil {
		return stepResult{}, err
	}
	step, err := s.Step(ctx, offered)
	if err != nil {
		return stepResult{}, err
	}
	if a.options.Output != nil {
		result.Output, err = blobs.put(ctx, step.Output, maxInlineBytes)
		if err != nil {
			return stepResult{}, err
		}
	}
	if step.Ended != nil {
		result.Ended = &ending{Failure: shorten(step.Ended.Failure)}
		result.Ended.Result, err = blobs.put(ctx, step.Ended.Result, maxInlineBytes)
		return result, err
	}

	for _, taken := range inbox[:step.Taken] {
		if taken.Data.Blob != "" {
			result.Spent = append(result.Spent, taken.Data.Blob)
		}
	}
	s.backlog = inbox[step.Taken:]
	result.Waiting = waiting{Wake: step.Wake, Listening: step.Listening, Backlog: len(s.backlog) > 0}
	result.Checkpointed = step.Checkpoint != nil
	result.Calls, err = a.storeCalls(ctx, blobs, step.Calls)
	if err != nil {
		return stepResult{}, err
	}

	stored := record{Earlier: s.log, Data: step.Entry, Backlog: s.backlog}
	if result.Checkpointed {
		stored.Earlier, stored.Data = nil, step.Checkpoint
	}
	result.At = position{Image: s.image.key, Steps: request.From.Steps + 1}
	result.At.Record, err = blobs.writeRecord(ctx, result.At.Steps, stored)
	s.log = slices.Concat(stored.Earlier, []string{result.At.Record})
	return result, err
}

// loadMessages loads as many of the first messages as one step should hold in memory.
func loadMessages(ctx context.Context, blobs folder, inbox []message) (loaded []job.Message, err error) {
	size := 0
	for _, m := range inbox {
		if size >= job.MaxDataBytes || len(loaded) == maxMessagesInStep {
			break
		}
		data, err := blobs.get(ctx, m.Data)
		if err != nil {
			return nil, err
		}
		loaded = append(loaded, job.Message{Kind: m.Kind, Call: m.Call, Name: string(m.Name), Data: data})
		size += len(data)
	}
	return loaded, nil
}

func (a *activities) storeCalls(ctx context.Context, blobs folder, calls []job.Call) (stored []call, err error) {
	room := maxInlineBytesInStep
	for _, c := range calls {
		input, err := blobs.put(ctx, c.Input, min(room, maxInlineBytes))
		if err != nil {
			return nil, err
		}
		room -= len(input.Inline)
		stored = append(stored, call{Number: c.Number, Tool: []byte(c.Tool), Input: input, Policy: policyOf(a.definitions.Tools[c.Tool])})
	}
	return stored, nil
}

// settle is the activity that follows a step which has counted. It passes on the output, and deletes what is not needed.
func (a *activities) settle(ctx context.Context, request settleRequest) error {
	blobs := folderOf(a.bucket, request.Job)
	output, err := blobs.get(ctx, request.Output)
	// If it is missing, an earlier attempt has passed it on.
	if err != nil && !isMissing(err) {
		return err
	}
	if len(output) > 0 && a.options.Output != nil {
		a.options.Output(request.Job.ID, output)
	}
	for _, name := range append(request.Spent, request.Output.Blob) {
		if err := blobs.delete(ctx, name); err != nil {
			return err
		}
	}
	if request.Checkpoint == 0 {
		return nil
	}
	return blobs.deleteRecordsBefore(ctx, request.Checkpoint)
}

// clear is the activity that deletes the blobs of a job that has ended.
func (a *activities) clear(ctx context.Context, request clearRequest) error {
	if s := a.sessions.remove(request.Job); s != nil {
		if err := a.sessions.close(s); err != nil {
			return err
		}
	}
	return folderOf(a.bucket, request.Job).deleteWhere(ctx, "", func(name string) bool { return name != request.Keep })
}
