// This example runs the shopper of examples/agent on Temporal. It asks for prices, sleeps for a day, and buys.
// Stop it whenever you like: the same command goes on with the same job.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"time"

	"go.temporal.io/sdk/client"
	"gocloud.dev/blob/fileblob"

	"github.com/emterp/emterp/durable/temporal"
	"github.com/emterp/emterp/examples/agent/shopper"
)

const guest = "../../../examples/agent/shopper/guest"

type settings struct {
	address, blobs, item string
	wait                 time.Duration
}

func main() {
	var s settings
	flag.StringVar(&s.address, "address", client.DefaultHostPort, "the Temporal server")
	flag.StringVar(&s.blobs, "blobs", "blobs", "the folder for the jobs' state")
	flag.StringVar(&s.item, "item", "tea", "what to buy; each item is one job")
	flag.DurationVar(&s.wait, "wait", 24*time.Hour, "how long a new job sleeps")
	flag.Parse()
	if err := shop(context.Background(), s, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func shop(ctx context.Context, s settings, out io.Writer) (err error) {
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	connection, err := client.Dial(client.Options{HostPort: s.address, Logger: logger})
	if err != nil {
		return fmt.Errorf("start a server with `temporal server start-dev`: %w", err)
	}
	defer connection.Close()
	// With these options a blob is one file, which appears whole or not at all.
	bucket, err := fileblob.OpenBucket(s.blobs, &fileblob.Options{CreateDir: true, NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bucket.Close()) }()
	config := temporal.Config{Temporal: connection, Bucket: bucket}

	definitions, err := shopper.Definitions(ctx, guest, out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, definitions.Kinds[shopper.Kind].Program.Close()) }()
	worker, err := temporal.StartWorker(config, definitions, temporal.WorkerOptions{
		Output: func(job string, text []byte) { fmt.Fprintf(out, "%s: %s", job, text) },
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, worker.Close()) }()

	jobs, id := temporal.NewClient(config), "buy-"+s.item
	input, err := json.Marshal(map[string]any{"item": s.item, "waitSeconds": int(s.wait.Seconds())})
	if err != nil {
		return err
	}
	if err := jobs.Start(ctx, id, shopper.Kind, input); err != nil && !errors.Is(err, temporal.ErrExists) {
		return err
	}
	result, err := jobs.Await(ctx, id)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s\n", result)
	return nil
}
