package temporal

import (
	"context"
	"errors"
	"time"

	"gocloud.dev/blob"
)

// Collect deletes the blobs that jobs could not delete themselves: those of jobs that were terminated, results that
// Temporal has forgotten, and what was written after a job's end. It spares blobs that were written after a time,
// since a job's input is stored before the job exists. An hour ago is a safe choice.
func (c *Client) Collect(ctx context.Context, writtenBefore time.Time) error {
	var owner identity
	var needs func(name string) bool
	return eachBlob(ctx, c.config.Bucket, jobsPrefix, func(object *blob.ListObject) (err error) {
		job, name, ok := ownerOf(object.Key)
		if !ok || !object.ModTime.Before(writtenBefore) {
			return nil
		}
		if job != owner {
			owner = job
			needs, err = c.needsOf(ctx, job)
		}
		if err != nil || needs(name) {
			return err
		}
		return deleteBlob(ctx, c.config.Bucket, object.Key)
	})
}

// needsOf returns a test of whether a job still needs one of its blobs.
func (c *Client) needsOf(ctx context.Context, job identity) (func(name string) bool, error) {
	found, err := c.Describe(ctx, job.ID)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	switch {
	case found.identity() == job && found.Status == Running:
		return func(string) bool { return true }, nil
	case found.identity() == job && found.Status == Finished:
		result, err := c.awaitResult(ctx, job.ID)
		return func(name string) bool { return name == result.Blob }, err
	}
	return func(string) bool { return false }, nil
}
