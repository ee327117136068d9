// Package cputime estimates the processor time of one activity in a Go process. The system has clocks only for
// threads and processes, and reading even the wall clock would double the cost of a short call.
package cputime

import (
	"math/rand/v2"
	"time"
)

// Stopwatch adds up stretches of work, which may run on any goroutine but not at once. The zero value is ready to use.
//
// Work earns the credit that pays for timing it. Without credit, a stretch chosen at random stands for those that are skipped.
type Stopwatch struct {
	// TimesAll skips no stretch, whatever that costs.
	TimesAll bool

	skip            int32 // stretches until the next that is timed
	running, timing bool
	// debt is the work that would have paid for the timings so far, less the work that was done.
	debt time.Duration

	total  time.Duration
	begun  time.Duration // by the wall clock
	weight time.Duration // how many skipped stretches this one stands for
	anchor reading       // taken at begun, or shortly before
	// unbroken is the work since the goroutine last lost its turn to others.
	unbroken time.Duration
	// busy says that the work had the processor for nearly all the time between the last two readings.
	busy bool
}

const (
	// workPerTiming keeps the cost of timing below a hundredth.
	workPerTiming      = 10 * time.Microsecond
	maxDebt, maxCredit = 64 * workPerTiming, 4096 * workPerTiming
	meanSkip           = 127
	// maxWeighted bounds the error when the stretch that stands for others is unlike them.
	maxWeighted = 500 * time.Microsecond
	// A stretch that is shorter than brief has not lost the processor, so the wall clock serves.
	brief = 20 * time.Microsecond
	// anchorLife is how long a reading of the processor's clocks, which takes system calls, is used again.
	anchorLife = 200 * time.Microsecond
	// shortestLap keeps those calls rare in a long stretch.
	shortestLap = time.Millisecond
)

// Start begins a stretch.
func (w *Stopwatch) Start() {
	w.running = true
	w.skip--
	if w.skip < 0 {
		w.begin()
	}
}

// Stop ends a stretch.
func (w *Stopwatch) Stop() {
	w.running = false
	if w.timing {
		w.end()
	}
}

// Running reports whether a stretch is under way.
func (w *Stopwatch) Running() bool { return w.running }

// Lap must be called now and then in a long stretch. If that was skipped, the rest of it is timed.
func (w *Stopwatch) Lap() {
	switch {
	case w.timing && system.wall()-w.begun >= shortestLap:
		w.count()
	case w.running && !w.timing:
		w.begin()
	}
}

// Total returns the time so far.
func (w *Stopwatch) Total() time.Duration {
	if w.timing {
		w.count()
	}
	return w.total
}

func (w *Stopwatch) begin() {
	if w.skip < 0 && w.debt == maxDebt {
		w.weight = meanSkip
	}
	w.timing, w.begun = true, system.wall()
	if w.begun-w.anchor.wall > anchorLife || w.anchor.wall == 0 {
		w.anchor, w.busy = system.read(), false
		w.begun = w.anchor.wall
	}
}

func (w *Stopwatch) end() {
	w.count()
	w.timing = false
	if !w.TimesAll {
		w.debt = min(w.debt+workPerTiming, maxDebt)
	}
	switch {
	case w.debt < maxDebt:
		w.skip = 0
	case w.skip < 0:
		w.skip = rand.Int32N(2*meanSkip + 1) // at random, so as not to fall in step with the caller's loop
	}
}

func (w *Stopwatch) count() {
	now := system.wall()
	work := now - w.begun
	// A reading after each short stretch would slow it by a tenth, so those that do not wait share one.
	age := now - w.anchor.wall
	doubted := work >= brief && (!w.busy || w.TimesAll || age > anchorLife)
	if doubted || age > anchorLife+brief {
		next := system.read()
		if work >= brief {
			used := max(w.usedUntil(next), 0)
			w.busy, work = used >= (next.wall-w.anchor.wall)*7/8, min(work, used)
		}
		w.anchor, now = next, next.wall
	}
	w.total += work + w.weight*min(work, maxWeighted)
	w.begun, w.weight = now, 0
	w.debt, w.unbroken = max(w.debt-work, -maxCredit), min(w.unbroken+work, longestTurn)
}

// Go gives a goroutine the processor for this long while others wait.
const shortestTurn, longestTurn = 10 * time.Millisecond, 20 * time.Millisecond

// usedUntil returns the processor time that the work has had since the anchor.
func (w *Stopwatch) usedUntil(next reading) time.Duration {
	sameThread := next.thread != 0 && next.thread == w.anchor.thread
	ofThread, ofProcess := next.ofThread-w.anchor.ofThread, next.ofProcess-w.anchor.ofProcess
	wasShort := next.wall-w.anchor.wall < shortestTurn
	switch {
	case wasShort && sameThread:
		return ofThread
	case wasShort && coarseClocks:
		return shortestTurn
	}
	running, waiting := system.goroutines()
	switch {
	case waiting == 0 && sameThread:
		return ofThread
	case waiting == 0:
		// Right after a preemption, a processor that only looks for work counts as running. The thread that was left knows better.
		return max(system.threadClock(w.anchor.thread)-w.anchor.ofThread, ofProcess/time.Duration(running))
	case wasShort:
		return ofProcess / time.Duration(running)
	}
	// Goroutines have taken turns, and each has had an equal share of the round. The round began with work that is counted already.
	counted := w.unbroken
	share := max((ofProcess+counted*time.Duration(running))/time.Duration(running+waiting)-counted, 0)
	w.unbroken = -share
	return share
}
