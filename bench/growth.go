package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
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

// command times emterp with a command line.
func (c clock) command(name, format string, args ...any) {
	run := command(fmt.Sprintf(format, args...))
	c(name, func() { run() })
}

// step is the best times of one call of a tour: at a tiny size, a usual one and ten times that.
type step struct {
	name  string
	times [3]seconds
}

func (s *step) growth() ratio { return ratio(s.times[2] / s.times[1]) }

type timedTour struct {
	title string
	steps []*step
}

var timedTours []timedTour

const growthTarget = "nothing grows faster than its job"

// growth prints a table of a tour's steps.
func growth(title string, sizes [3]int, tour tour) {
	if !regexp.MustCompile(*inputs).MatchString(title) {
		return
	}
	t := newTable(title, growthTarget, "Tiny", "Usual", "Tenfold", "Growth")
	var steps []*step
	for run := range *runs * len(sizes) {
		column := run % len(sizes)
		tour(sizes[column], func(name string, call func()) {
			i := slices.IndexFunc(steps, func(s *step) bool { return s.name == name })
			if i < 0 {
				i, steps = len(steps), append(steps, &step{name: name})
			}
			took := timeLabelled(call, pprof.Labels("step", name, "size", strconv.Itoa(sizes[column])))
			if best := &steps[i].times[column]; run == column || took < *best {
				*best = took
			}
		})
	}
	for _, s := range steps {
		t.row(s.name, s.times[0], s.times[1], s.times[2], s.growth())
	}
	t.end(false)
	timedTours = append(timedTours, timedTour{title, steps})
}

func timeLabelled(call func(), labels pprof.LabelSet) (took seconds) {
	runtime.GC()
	pprof.Do(ctx, labels, func(context.Context) {
		elapsed := stopwatch()
		call()
		took = seconds(elapsed().Seconds())
	})
	return took
}

// summariseGrowth gives each tour a row.
func summariseGrowth() {
	if len(timedTours) == 0 {
		return
	}
	const noise = 0.05 // a shorter step's growth mostly tells whether a collection fell in it
	t := newTable("Summary of growth", growthTarget, "Slowest step", "Tiny", "Usual", "Tenfold", "Grows most")
	for _, tour := range timedTours {
		slowest := slices.MaxFunc(tour.steps, func(a, b *step) int { return cmp.Compare(a.times[2], b.times[2]) })
		steepest := slowest
		for _, s := range tour.steps {
			if s.times[2] >= noise && s.growth() > steepest.growth() {
				steepest = s
			}
		}
		t.row(tour.title, slowest.name, slowest.times[0], slowest.times[1], slowest.times[2], fmt.Sprintf("%s, %.0f×", steepest.name, float64(steepest.growth())))
	}
	t.end(false)
}
