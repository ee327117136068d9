// Command agent runs a job in JavaScript that calls tools, sleeps for a day, and outlives its process.
// It needs Debian's duktape-dev. Run it in its own folder, and again tomorrow, or pretend to:
//
//	go run . -store /tmp/agent
//	go run . -store /tmp/agent -skip 24h
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/examples/agent/shopper"
)

func main() {
	dir := flag.String("store", "jobs", "keep the job in this `folder`")
	skip := flag.Duration("skip", 0, "set the clock ahead by this much")
	flag.Parse()
	if err := run(context.Background(), *dir, *skip, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// run takes the job as far as it can go for now. A service would keep the store open, and call Await.
func run(ctx context.Context, dir string, skip time.Duration, out io.Writer) (err error) {
	definitions, err := shopper.Definitions(ctx, "shopper/guest", out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, definitions.Kinds[shopper.Kind].Program.Close()) }()
	store, err := durable.Open(ctx, dir, definitions, durable.Options{Clock: func() time.Time { return time.Now().Add(skip) }})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()

	// On later runs the job is there already, and this does nothing.
	if err := store.Start(ctx, "order-1", shopper.Kind, []byte(`{"item": "tea"}`)); err != nil {
		return err
	}
	if err := store.Settle(ctx); err != nil {
		return err
	}
	job, err := store.Describe(ctx, "order-1")
	if err != nil {
		return err
	}
	if job.Status == durable.Running {
		fmt.Fprintf(out, "%sasleep until %s\n", job.Output, job.Wake.Format(time.DateTime))
	} else {
		fmt.Fprintf(out, "%s%s: %s%s\n", job.Output, job.Status, job.Result, job.Failure)
	}
	return nil
}
