package cputime

import (
	"runtime/metrics"
	"time"
)

// reading is the clocks at one moment. thread is zero where threads have no clocks that can be told apart.
type reading struct {
	wall, ofThread, ofProcess time.Duration
	thread                    int
}

var origin = time.Now()

// system is what a Stopwatch looks at. Tests replace it.
var system = struct {
	wall        func() time.Duration
	read        func() reading
	threadClock func(thread int) time.Duration
	// goroutines counts those that have a processor, at least one, and those that wait for one.
	goroutines func() (running, waiting int64)
}{wall, read, threadClock, goroutines}

func wall() time.Duration { return time.Since(origin) }

func read() reading {
	r := processorClocks()
	r.wall = wall()
	return r
}

func goroutines() (running, waiting int64) {
	counts := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(counts)
	return max(int64(counts[0].Value.Uint64()), 1), int64(counts[1].Value.Uint64())
}
