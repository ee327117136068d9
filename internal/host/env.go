package host

import (
	"strings"
	"time"

	"github.com/emterp/emterp/internal/wasm"
)

// Env is what an instance's services share: its clock, and a way to wake it.
type Env struct {
	// Virtual makes time pass only when the guest waits or looks at the clock.
	Virtual bool
	// Wake asks for the blocked import to be tried again. Any goroutine may call it at any time,
	// even after Close; it never blocks.
	Wake func()
	// Scheduled counts the guest's changes to its timers, any of which may shorten a wait in progress.
	Scheduled int64
	// Idle is kept by the engine.
	Idle Idle

	base    int64     // the monotonic time at started, or all of it when virtual
	started time.Time // when this process took the instance over
	epoch   int64     // the wall clock at monotonic zero, if that is virtual or follows clock
	clock   func() time.Time
}

// virtualEpoch is where a virtual wall clock starts: the year 2000.
const virtualEpoch = 946684800 * int64(time.Second)

// virtualTick is what a look at a virtual clock costs, so that busy waiting ends.
const virtualTick = int64(time.Microsecond)

// NewEnv starts a clock at zero.
func NewEnv(virtual bool, wake func()) *Env {
	return &Env{Virtual: virtual, Wake: wake, started: time.Now(), epoch: virtualEpoch}
}

// Follow makes both clocks follow one of the embedder's from now on, unless that is nil. The monotonic
// clock is then the time since the epoch, so it also counts the time for which the guest was stored.
func (e *Env) Follow(clock func() time.Time) {
	if e.clock = clock; clock != nil {
		e.epoch = clock().UnixNano()
	}
}

// Now returns the guest's monotonic time in nanoseconds. It does not advance a virtual clock.
func (e *Env) Now() int64 {
	if e.Virtual {
		return e.base
	}
	if e.clock != nil {
		e.base = max(e.base, e.clock().UnixNano()-e.epoch)
		return e.base
	}
	return e.base + int64(time.Since(e.started))
}

// Observe is Now for imports that show the time to the guest.
func (e *Env) Observe() int64 {
	if e.Virtual {
		e.base += virtualTick
	}
	return e.Now()
}

// Wall returns the guest's wall clock in nanoseconds since 1970, as Observe does.
func (e *Env) Wall() int64 {
	if e.Virtual {
		return e.epoch + e.Observe()
	}
	if e.clock != nil {
		return e.clock().UnixNano()
	}
	return time.Now().UnixNano()
}

// Epoch returns the wall clock at monotonic zero, as it follows from the two clocks now.
func (e *Env) Epoch() int64 {
	if e.Virtual || e.clock != nil {
		return e.epoch
	}
	return time.Now().UnixNano() - e.Now()
}

// SetEpoch makes the clocks go on from those of another Env, if they are virtual or follow the embedder's.
func (e *Env) SetEpoch(epoch int64) {
	if e.epoch = epoch; e.clock != nil { // a clock that is behind the other must not hold the guest up
		e.epoch = min(epoch, e.clock().UnixNano()-e.base)
	}
}

// After returns the monotonic time that lies nanoseconds ahead, short of Forever.
func (e *Env) After(nanoseconds uint64) int64 {
	now := e.Now()
	return now + int64(min(nanoseconds, uint64(max(Forever-1-now, 0))))
}

// SkipTo moves the monotonic clock forward to t.
func (e *Env) SkipTo(t int64) {
	if e.clock != nil {
		e.base = max(e.base, t)
		return
	}
	e.base += max(t-e.Now(), 0)
}

// Signature parses "params>results", where i, l, f and d stand for i32, i64, f32 and f64.
func Signature(text string) wasm.FuncType {
	types := func(letters string) (list []wasm.ValType) {
		for _, letter := range letters {
			list = append(list, wasm.I32-wasm.ValType(strings.IndexRune("ilfd", letter)))
		}
		return list
	}
	params, results, _ := strings.Cut(text, ">")
	return wasm.FuncType{Params: types(params), Results: types(results)}
}
