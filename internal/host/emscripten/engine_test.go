package emscripten

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
)

// engine drives the imports as the real one does, with Go functions for a guest.
type engine struct {
	*Service
	t         testing.TB
	woken     chan struct{}
	memory    []byte
	functions []func(args [4]uint32)
	stops     int
	log       []string
	warnings  []error
}

func newEngine(t testing.TB, virtual bool, config Config) *engine {
	e := &engine{t: t, woken: make(chan struct{}, 1), functions: make([]func([4]uint32), 1)}
	config.Warn = func(err error) { e.warnings = append(e.warnings, err) }
	e.Service = New(host.NewEnv(virtual, func() {
		select {
		case e.woken <- struct{}{}:
		default:
		}
	}), config)
	t.Cleanup(func() { require.NoError(t, e.Close()) })
	return e
}

func bothClocks(t *testing.T, test func(t *testing.T, virtual bool)) {
	t.Run("real", func(t *testing.T) { test(t, false) })
	t.Run("virtual", func(t *testing.T) { test(t, true) })
}

func find(name string) host.Func {
	return Funcs[slices.IndexFunc(Funcs, func(f host.Func) bool { return f.Name == name })]
}

func (e *engine) try(name string, args ...uint32) (uint32, error) {
	f := find(name)
	require.Len(e.t, args, len(f.Type.Params))
	c := &host.Call{Wait: new(host.Wait), Stack: make([]uint64, len(args)+1)}
	for i, arg := range args {
		c.Stack[i] = 0xbad<<32 | uint64(arg)
	}
	for ; ; c.Wait.Retry = true {
		c.Memory = e.memory
		switch f.Call(e.Service, c) {
		case host.Blocked:
			require.True(e.t, f.Suspends)
			e.wait(c.Wait)
		case host.CallBack:
			require.True(e.t, f.Suspends)
			e.functions[c.Callback.Pointer](c.Callback.Args)
		default:
			return c.U32(0), c.Err
		}
	}
}

func (e *engine) wait(w *host.Wait) {
	e.stops++
	require.False(e.t, w.Until == host.Forever && w.Kind != host.Transfer, "nothing would end this wait")
	if e.env.Virtual && w.Kind != host.Transfer {
		e.env.SkipTo(w.Until)
		return
	}
	select {
	case <-e.woken:
	case <-time.After(time.Duration(w.Until - e.env.Now())):
	}
}

func (e *engine) call(name string, args ...uint32) uint32 {
	result, err := e.try(name, args...)
	require.NoError(e.t, err)
	return result
}

func (e *engine) function(f func(args [4]uint32)) uint32 {
	e.functions = append(e.functions, f)
	return uint32(len(e.functions) - 1)
}

func (e *engine) note(event string) {
	e.log = append(e.log, fmt.Sprint(event, "@", e.env.Now()/millisecond))
}

func (e *engine) later(ms int32, f func()) {
	e.call("async_call", e.function(func([4]uint32) { f() }), 0, uint32(ms))
}

func (e *engine) mainLoop(fps uint32, f func()) {
	e.call("main_loop_set", e.function(func([4]uint32) { f() }), 0, 0, fps)
}

// start begins a transfer, whose callback, if any, gets what take returns.
func (e *engine) start(op operation, name, key, value string, done func(string)) uint32 {
	args := []uint32{uint32(op)}
	e.memory = nil
	for _, text := range []string{name, key, value} {
		args = append(args, uint32(len(e.memory)), uint32(len(text)))
		e.memory = append(e.memory, text...)
	}
	callback := uint32(0)
	if done != nil {
		callback = e.function(func(args [4]uint32) { done(e.take(op, args[1], args[2])) })
	}
	id := e.call("transfer_start", append(args, callback, 0)...)
	clear(e.memory)
	return id
}

const failed = "<failed>"

func (e *engine) take(op operation, id, outcome uint32) string {
	if outcome == failure || op == opExists {
		e.call("transfer_take", id, 0, 0)
		return map[uint32]string{failure: failed, 0: "no", 1: "yes"}[outcome]
	}
	e.memory = make([]byte, outcome)
	e.call("transfer_take", id, 0, outcome)
	return string(e.memory)
}

func (e *engine) do(op operation, name, key, value string) string {
	id := e.start(op, name, key, value, nil)
	return e.take(op, id, e.call("transfer_wait", id))
}

// reincarnate moves the guest to a service restored from a snapshot.
func (e *engine) reincarnate(config Config) {
	state, err := e.Save()
	require.NoError(e.t, err)
	require.NoError(e.t, e.Close())
	config.Warn = e.config.Warn
	e.Service = New(e.env, config)
	require.NoError(e.t, e.Restore(state.Join()))
}

func lower[T any](t *testing.T, limit *T, to T) {
	old := *limit
	*limit = to
	t.Cleanup(func() { *limit = old })
}
