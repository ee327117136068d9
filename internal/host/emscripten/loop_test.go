package emscripten

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestSleepStopsOnceAndLasts(t *testing.T) {
	bothClocks(t, func(t *testing.T, virtual bool) {
		e := newEngine(t, virtual, Config{})
		e.call("emscripten_sleep", 0)
		assert.Equal(t, 1, e.stops)
		e.env.Wake() // a stray wake must not cut the next one short
		e.call("emscripten_sleep", 20)
		assert.GreaterOrEqual(t, e.env.Now(), 20*millisecond)
	})
}

func sleepOnce(f host.Func, s *Service, c *host.Call) {
	*c.Wait = host.Wait{}
	first := f.Call(s, c)
	c.Wait.Retry = true
	if first != host.Blocked || f.Call(s, c) != host.Done {
		panic("a sleep of 0 ms takes two attempts")
	}
}

func TestSleepNeedsNoClockOrAllocation(t *testing.T) {
	f, clockless, c := find("emscripten_sleep"), New(nil, Config{}), &host.Call{Wait: new(host.Wait), Stack: []uint64{0}}
	assert.Zero(t, testing.AllocsPerRun(100, func() { sleepOnce(f, clockless, c) }))
}

func BenchmarkSleep(b *testing.B) {
	f, s, c := find("emscripten_sleep"), New(nil, Config{}), &host.Call{Wait: new(host.Wait), Stack: []uint64{0}}
	for b.Loop() {
		sleepOnce(f, s, c)
	}
}

func TestTimersRunInOrderDuringSleeps(t *testing.T) {
	e := newEngine(t, true, Config{})
	for _, timer := range []struct {
		name string
		ms   int32
	}{{"late", 50}, {"first", 10}, {"second", 10}, {"frame", -1}, {"now", 0}} {
		e.later(timer.ms, func() { e.note(timer.name) })
	}
	assert.Empty(t, e.log)
	e.call("emscripten_sleep", 0)
	e.note("slept")
	e.reincarnate(Config{})
	e.call("emscripten_sleep", 20)
	e.note("slept")
	e.call("event_loop")
	assert.Equal(t, []string{"now@0", "slept@0", "first@10", "second@10", "frame@16", "slept@20", "late@50"}, e.log)
}

func TestACallbackThatSleepsHoldsTheWaitBeneathIt(t *testing.T) {
	e := newEngine(t, true, Config{})
	e.later(5, func() { e.call("emscripten_sleep", 100); e.note("inner") })
	e.later(50, func() { e.note("timer") })
	e.call("emscripten_sleep", 10)
	e.note("outer")
	assert.Equal(t, []string{"timer@50", "inner@105", "outer@105"}, e.log)
}

func TestEndlessCallbacksStarveNothing(t *testing.T) {
	bothClocks(t, func(t *testing.T, virtual bool) {
		e, turns := newEngine(t, virtual, Config{}), 0
		var again func()
		var reload func(string)
		again = func() { turns++; e.later(0, again) }
		reload = func(string) { turns++; e.start(opLoad, "db", "key", "", reload) }
		again()
		reload("")
		e.call("emscripten_sleep", 5)
		assert.Greater(t, turns, 2)
		assert.GreaterOrEqual(t, e.stops, turns-2, "control comes back between callbacks")
	})
}

func TestMainLoop(t *testing.T) {
	e, ticks := newEngine(t, true, Config{}), 0
	e.mainLoop(10, func() {
		e.note("tick")
		switch ticks++; ticks {
		case 2:
			e.call("emscripten_sleep", 30)
		case 3:
			e.call("emscripten_pause_main_loop")
			e.later(1000, func() { e.call("emscripten_resume_main_loop") })
		case 5:
			e.call("emscripten_sleep", 500)
			e.call("emscripten_cancel_main_loop")
		}
	})
	_, err := e.try("main_loop_set", 1, 0, 0, 0)
	assert.ErrorContains(t, err, "main loop already")
	e.call("emscripten_sleep", 200)
	e.reincarnate(Config{})
	require.Empty(t, e.log, "a sleep pauses the main loop")
	e.call("event_loop")
	assert.Equal(t, []string{"tick@200", "tick@300", "tick@400", "tick@1400", "tick@1500"}, e.log)
	assert.Zero(t, e.call("main_loop_exists"))
}

func TestTimerLimit(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	e := newEngine(t, true, Config{})
	e.timers = make(timerQueue, maxTimers)
	_, err := e.try("async_call", 1, 0, 0)
	assert.ErrorContains(t, err, "pending")
}

func FuzzRestore(f *testing.F) {
	e := newEngine(f, true, Config{})
	e.later(5, nil)
	e.mainLoop(30, nil)
	e.start(opStore, "db", "key", "value", func(string) {})
	state, err := e.Save()
	require.NoError(f, err)
	f.Add(state.Join())
	f.Add([]byte("\x01" + `{"Transfers":[{"ID":1,"Callback":2}],"Burst":{"Count":-1}}`))
	f.Fuzz(func(t *testing.T, state []byte) {
		e := newEngine(t, true, Config{})
		if e.Restore(state) != nil {
			return
		}
		c := &host.Call{Wait: &host.Wait{Retry: true}, Stack: []uint64{1}}
		for range 10 {
			for _, name := range []string{"event_loop", "emscripten_sleep", "transfer_wait"} {
				assert.NotEqual(t, host.Trapped, find(name).Call(e.Service, c))
			}
		}
		_, err := e.Save()
		assert.NoError(t, err)
	})
}
