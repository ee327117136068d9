package cputime

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// machine is a simulated process with one processor.
type machine struct {
	reading
	ofLeftThread      time.Duration
	waiting, spinning int64
	looks             int
	reads             int
}

func simulate(t *testing.T) *machine {
	m, original := &machine{reading: reading{wall: time.Hour, thread: 1}}, system
	t.Cleanup(func() { system = original })
	system.wall = func() time.Duration { m.looks++; return m.wall }
	system.read = func() reading { m.reads++; return m.reading }
	system.threadClock = func(int) time.Duration { return m.ofLeftThread }
	system.goroutines = func() (int64, int64) { return 1 + m.spinning, m.waiting }
	return m
}

func (m *machine) compute(d time.Duration) {
	m.wall, m.ofThread, m.ofProcess = m.wall+d, m.ofThread+d, m.ofProcess+d
}

func TestOnlyComputingInsideAStretchCounts(t *testing.T) {
	m := simulate(t)
	var w Stopwatch
	for _, blocked := range []time.Duration{0, time.Millisecond, time.Second} {
		w.Start()
		m.compute(3 * time.Millisecond)
		m.wall += blocked
		w.Stop()
		m.compute(time.Second)
	}
	assert.Equal(t, 9*time.Millisecond, w.Total())
}

func TestAStretchMayChangeThreads(t *testing.T) {
	m := simulate(t)
	var w Stopwatch
	w.Start()
	m.compute(30 * time.Millisecond)
	m.thread, m.ofThread, m.wall = 2, time.Minute, m.wall+time.Second
	w.Stop()
	assert.Equal(t, 30*time.Millisecond, w.Total())
}

func TestAnIdleProcessorTakesNoShareAfterAPreemption(t *testing.T) {
	m := simulate(t)
	var w Stopwatch
	w.Start()
	m.compute(shortestTurn)
	m.ofLeftThread, m.thread, m.ofThread, m.spinning = m.ofThread, 2, time.Minute, 1
	w.Stop()
	assert.Equal(t, shortestTurn, w.Total())
}

func TestTheTurnsOfOtherGoroutinesDoNotCount(t *testing.T) {
	for _, lap := range []time.Duration{time.Millisecond, shortestTurn} {
		m := simulate(t)
		m.waiting = 7
		var w Stopwatch
		w.Start()
		for done := lap; done <= time.Second; done += lap {
			m.compute(lap)
			if done%shortestTurn == 0 {
				m.compute(7 * shortestTurn)
			}
			w.Lap()
		}
		w.Stop()
		assert.Equal(t, time.Second, w.Total(), lap)
	}
}

func TestBriefStretchesAreSampled(t *testing.T) {
	m := simulate(t)
	var w Stopwatch
	const count, each = 1_000_000, 100 * time.Nanosecond
	for range count {
		w.Start()
		m.compute(each)
		w.Stop()
	}
	assert.InEpsilon(t, count*each, w.Total(), 0.1) // fifteen standard deviations
	assert.Less(t, m.looks, count/30)

	before := w.Total()
	w.Start()
	w.Lap()
	m.compute(time.Second)
	w.Stop()
	assert.Equal(t, time.Second, w.Total()-before, "a long one is timed from its first lap")
}

func TestShortStretchesShareAReadingUnlessTheyWait(t *testing.T) {
	const count, each = 1000, 30 * time.Microsecond
	for _, blocked := range []time.Duration{0, 2 * each, 4 * each} {
		m := simulate(t)
		var w Stopwatch
		for range count {
			w.Start()
			m.compute(each)
			m.wall += blocked
			w.Stop()
		}
		assert.InEpsilon(t, count*each, w.Total(), 0.01, blocked)
		if blocked == 0 {
			assert.Less(t, m.reads, count/5)
		}
	}
}

func TestTheTotalNeverFalls(t *testing.T) {
	m := simulate(t)
	m.ofThread = time.Minute
	var w Stopwatch
	w.Start()
	m.compute(time.Millisecond)
	m.ofThread = 0 // a new thread has the number of one that has ended
	w.Stop()
	assert.Zero(t, w.Total())
}

func TestAReadingIsOfOneThread(t *testing.T) {
	var readers sync.WaitGroup
	end := time.Now().Add(time.Second)
	for range 4 * runtime.GOMAXPROCS(0) {
		readers.Go(func() {
			last := map[int]time.Duration{}
			for i := 0; time.Now().Before(end); i++ {
				r := read()
				if r.thread != 0 && !assert.GreaterOrEqual(t, r.ofThread, last[r.thread]) {
					return
				}
				last[r.thread] = r.ofThread
				if i%1000 == 0 {
					runtime.GC() // which moves goroutines between threads
				}
			}
		})
	}
	readers.Wait()
}

func TestTheSystemsClocksAdvance(t *testing.T) {
	var w Stopwatch
	begun := time.Now()
	w.Start()
	for start := read(); read().ofProcess-start.ofProcess < 2*longestTurn; {
		w.Lap()
	}
	w.Stop()
	assert.Positive(t, w.Total())
	assert.LessOrEqual(t, w.Total(), time.Since(begun))
	running, _ := goroutines()
	assert.Positive(t, running)
	if r := read(); r.thread != 0 {
		assert.GreaterOrEqual(t, threadClock(r.thread), r.ofThread)
	}
}
