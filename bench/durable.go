package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/emterp"
)

var sleepers = flag.Int("sleepers", 100_000, "put this many durable jobs to sleep in one store")

func durableJobs([]*guest) {
	program := must(emterp.Compile(built("worker"), nil))
	defer func() { check(program.Close()) }()
	check(program.Prepare(ctx, emterp.Config{Saveable: true}))
	dir := must(os.MkdirTemp("", "emterp-jobs"))
	defer func() { check(os.RemoveAll(dir)) }()
	store := openStore(dir, program)
	defer func() { check(store.Close()) }()
	durableSteps(store, dir)
	sleepingJobs(store, dir)
}

func openStore(dir string, program *emterp.Program) *durable.Store {
	echo := func(_ context.Context, call durable.Call) ([]byte, error) { return call.Input, nil }
	return must(durable.Open(ctx, dir, durable.Definitions{
		Kinds: map[string]durable.Kind{"worker": {Program: program}},
		Tools: map[string]durable.Tool{"echo": {Run: echo}},
	}, durable.Options{OnError: check}))
}

func awaitAndRemove(store *durable.Store, id string) {
	if job := must(store.Await(ctx, id)); job.Status != durable.Finished {
		log.Fatalf("job %s is %s: %s", id, job.Status, job.Failure)
	}
	check(store.Remove(ctx, id))
}

func inParallel(from, to int, work func(id string)) {
	var group errgroup.Group
	group.SetLimit(64)
	for i := from; i < to; i++ {
		group.Go(func() error { work(fmt.Sprint(i)); return nil })
	}
	check(group.Wait())
}

func durableSteps(store *durable.Store, dir string) {
	const steps = 4096 // so that checkpoints count
	file := must(os.Create(filepath.Join(dir, "appended")))
	defer func() { check(file.Close()) }()
	appends := timed(func() {
		for range steps {
			must(file.Write(make([]byte, 100)))
			check(file.Sync())
		}
	})
	t := newTable("A durable step of a 70 MB guest: a tool answers, the guest changes 100 KB, and its next call is stored",
		"2x one append and fsync", "step", "append", "ratio")
	for _, c := range []struct {
		name         string
		jobs, stride int
	}{{"the same 100 KB", 1, 0}, {"another 100 KB each time", 1, 100_000}, {"the same, 8 jobs at once", 8, 0}} {
		times := race(timed(func() {
			inParallel(0, c.jobs, func(id string) {
				check(store.Start(ctx, id, "worker", fmt.Appendf(nil, "%d %d", steps/c.jobs, c.stride)))
				awaitAndRemove(store, id)
			})
		}), appends)
		t.row(c.name, seconds(times[0]/steps), seconds(times[1]/steps), ratio(times[0]/times[1]))
	}
	t.end(false)
}

func sleepingJobs(store *durable.Store, dir string) {
	const woken = 101
	t := newTable("Sleeping jobs in one store; waking is the median time from a signal to the job's stored end",
		"100,000 with flat memory, and no slower to wake than 1,000", "memory", "store", "waking")
	sleep := func(id string) { check(store.Start(ctx, id, "worker", []byte("0 0"))) }
	asleep := 0
	for _, count := range []int{1000, max(*sleepers, 1000)} {
		inParallel(asleep, count, sleep)
		asleep = count
		check(store.Settle(ctx))
		check(store.Compact(ctx))
		memory, size := footprint(), must(os.Stat(filepath.Join(dir, "jobs.db"))).Size()
		var times []float64
		for i := range woken {
			id := fmt.Sprint(i * (count / 2 / woken)) // the first half is no longer in memory
			began := time.Now()
			check(store.Signal(ctx, id, "wake", nil))
			must(store.Await(ctx, id))
			times = append(times, time.Since(began).Seconds())
			awaitAndRemove(store, id)
			sleep(id)
			check(store.Settle(ctx))
		}
		slices.Sort(times)
		t.row(fmt.Sprint(count), fmt.Sprintf("%d MB", memory/1e6), fmt.Sprintf("%d MB", size/1e6), seconds(times[woken/2]))
	}
	t.end(false)
}

func storingJobs(build func() load) tour {
	return func(count int, clock clock) {
		dir := must(os.MkdirTemp(scratch(""), "store"))
		store := openStore(dir, build().program)
		clock("Start", func() {
			inParallel(0, count, func(id string) { check(store.Start(ctx, id, "worker", []byte("1"))) })
			check(store.Settle(ctx))
		})
		clock("List", func() { expect(len(must(store.List(ctx, durable.Page{Limit: count}))), count) })
		clock("Compact", func() { check(store.Compact(ctx)) })
		check(store.Close())
		clock("Open", func() { store = openStore(dir, build().program) })
		clock("Signal, Await and Remove", func() {
			inParallel(0, count, func(id string) {
				check(store.Signal(ctx, id, "wake", nil))
				awaitAndRemove(store, id)
			})
		})
		check(store.Close())
	}
}

func steppingJob(build func() load) tour {
	return func(steps int, clock clock) {
		dir := must(os.MkdirTemp(scratch(""), "store"))
		store := openStore(dir, build().program)
		clock("Start, and its steps", func() {
			check(store.Start(ctx, "one", "worker", fmt.Append(nil, steps)))
			check(store.Settle(ctx))
		})
		check(store.Close())
		clock("Open, Signal and Await", func() {
			store = openStore(dir, build().program)
			check(store.Signal(ctx, "one", "wake", nil))
			awaitAndRemove(store, "one")
		})
		check(store.Close())
	}
}
