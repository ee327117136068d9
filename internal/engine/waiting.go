package engine

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/emterp/emterp/internal/host"
)

// Wait describes the import that the guest waits in.
type Wait struct {
	Func uint32
	Args []uint64
	host.Wait
}

// wakeups takes the calls of Env.Wake. It holds no pointer to the instance, which background work would keep alive.
type wakeups struct {
	count   atomic.Int64
	pending chan struct{}
	notify  func()
}

func (w *wakeups) add() {
	w.count.Add(1)
	select {
	case w.pending <- struct{}{}:
	default:
	}
	if w.notify != nil {
		w.notify()
	}
}

// Waiting returns the wait in progress, if the guest is stopped in one. Args is valid until it runs.
func (in *Instance) Waiting() (Wait, bool) {
	if len(in.scheduler.tasks) == 0 {
		return Wait{}, false
	}
	p := &in.scheduler.newest().stack.pending
	if t := in.scheduler.threads; t != nil && (!p.active || p.wait.Kind != host.Output) {
		return *cmp.Or(t.idle, new(Wait)), t.idle != nil
	}
	if !p.active || !p.wait.Retry || !in.Program.isImport(p.fn) {
		return Wait{}, false
	}
	return Wait{p.fn, p.values[:in.Program.shape(p.fn).params], p.wait}, true
}

// ThreadWaits yields the imports that threads other than the main one wait in. Those outlive a call from Go.
func (in *Instance) ThreadWaits(yield func(fn uint32, wait *host.Wait) bool) {
	sc := &in.scheduler
	if sc.threads == nil {
		return
	}
	for _, th := range sc.threads.all[1:] {
		for _, t := range sc.tasksOf(th) {
			if p := &t.stack.pending; in.isInImport(t.stack) && !yield(p.fn, &p.wait) {
				return
			}
		}
	}
}

// Await blocks until Resume is worth calling, or ctx ends.
func (in *Instance) Await(ctx context.Context) {
	if w, waiting := in.Waiting(); waiting && !in.skipsTime(&w.Wait) {
		in.scheduler.sleep(ctx, &w.Wait)
	}
}

// skipsTime reports whether a virtual clock ends a wait by itself.
func (g *guest) skipsTime(w *host.Wait) bool {
	return g.Env.Virtual && w.Kind != host.Transfer && w.Until != host.Forever
}

// skipTime moves a virtual clock to the end of a wait, if time alone can end it.
func (sc *scheduler) skipTime(w *host.Wait) bool {
	if !sc.skipsTime(w) {
		return false
	}
	sc.Env.SkipTo(w.Until)
	return true
}

func (sc *scheduler) await(w *host.Wait) {
	if !sc.skipTime(w) {
		sc.sleep(sc.meter.ctx, w)
	}
}

func (sc *scheduler) sleep(ctx context.Context, w *host.Wait) {
	var expired <-chan time.Time
	if w.Until != host.Forever && !sc.Env.Virtual {
		if w.Until <= 0 {
			return
		}
		left := time.Duration(w.Until - sc.Env.Now())
		if left <= 0 {
			return
		}
		if sc.timer == nil {
			sc.timer = time.NewTimer(left)
		} else {
			sc.timer.Reset(left)
		}
		defer sc.timer.Stop()
		expired = sc.timer.C
	}
	if sc.cpu.Running() {
		sc.cpu.Stop()
		defer sc.cpu.Start()
	}
	select {
	case <-expired:
	case <-sc.wake.pending:
	case <-ctx.Done():
	}
}
