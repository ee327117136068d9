// Package temporal runs durable jobs across machines. A job is a Temporal workflow. Its steps and its calls of tools are
// activities, and its state is in a blob store. See docs/temporal.md.
package temporal

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"gocloud.dev/blob"
)

// Config is what the clients and workers of one task queue share.
type Config struct {
	Temporal client.Client
	// Converter must be the DataConverter of that client, if it has one.
	Converter converter.DataConverter
	// Bucket must serve this namespace alone. Use [blob.PrefixedBucket] to share one.
	Bucket *blob.Bucket
	// Queue is the task queue. Empty means "emterp".
	Queue string
	// DeadAfter is how long a worker may be silent before its work goes to another. Zero means ten seconds.
	DeadAfter time.Duration
	// HistoryEvents is the length of history at which a job continues as a new run. Zero means 2,000, and the least is 20.
	HistoryEvents int
}

func (c Config) withDefaults() Config {
	c.Queue = cmp.Or(c.Queue, "emterp")
	c.DeadAfter = cmp.Or(c.DeadAfter, 10*time.Second)
	c.HistoryEvents = max(cmp.Or(c.HistoryEvents, 2000), 20)
	return c
}
