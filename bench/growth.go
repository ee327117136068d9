package main

import (
	"flag"
	"regexp"
	"runtime"
	"time"
)

var inputs = flag.String("inputs", "", "in the sections api, features and builds, run the tables whose titles match this `pattern`")

// A tour makes calls on an input of some size, and passes each that is to be timed to clock.
type (
	tour  func(size int, clock clock)
	clock func(name string, call func())
)

// each times a call made count times.
func (c clock) each(name string, count int, call func(i int)) {
	c(name, func() {
		for i := range count {
			call(i)
		}
	})
}

// growth prints a table of a tour's times at a tiny size, a usual one and ten times that.
func growth(title string, sizes [3]int, tour tour) {
	if !regexp.MustCompile(*inputs).MatchString(title) {
		return
	}
	t := newTable(title, "nothing grows faster than its job", "tiny", "usual", "ten times that", "growth")
	var names []string
	best := map[string]*[3]time.Duration{}
	for run := range *runs * len(sizes) {
		column := run % len(sizes)
		tour(sizes[column], func(name string, call func()) {
			if best[name] == nil {
				names, best[name] = append(names, name), new([3]time.Duration)
			}
			runtime.GC()
			if elapsed, _ := timed(call)(); run == column || elapsed < best[name][column] {
				best[name][column] = elapsed
			}
		})
	}
	for _, name := range names {
		times := best[name]
		t.row(name, seconds(times[0].Seconds()), seconds(times[1].Seconds()), seconds(times[2].Seconds()), ratio(times[2].Seconds()/times[1].Seconds()))
	}
	t.end(false)
}
