package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/vm"
)

// Check returns the broken invariants of an instance whose owner has control. It changes nothing, not even where the globals are.
func (in *Instance) Check() error {
	c := checker{Instance: in}
	c.checkScheduler()
	c.checkThreads()
	c.checkCrossings()
	c.checkMeter()
	c.checkGlobals()
	return errors.Join(c.broken...)
}

type checker struct {
	*Instance
	broken []error
}

func (c *checker) want(holds bool, invariant string, args ...any) {
	if !holds {
		c.broken = append(c.broken, fmt.Errorf("broken: "+invariant, args...))
	}
}

func (c *checker) checkScheduler() {
	sc := &c.scheduler
	c.want(sc.running == nil, "no stack runs")
	seen := map[*stack]bool{}
	for s := range sc.stacks {
		c.want(!seen[s], "every stack is in one place")
		seen[s] = true
	}
	for i, t := range sc.tasks {
		c.want(t.id > 0 && t.id <= c.serial, "task %d has a serial number that was given out", i)
		c.want(!slices.ContainsFunc(sc.tasks[:i], func(older task) bool { return older.id == t.id }), "task %d has its own number", i)
		if i > 0 && t.kind == state.Root {
			c.want(sc.tasks[i-1].kind != state.Prelude, "root %d runs after the preludes", i)
		}
		c.checkStack(t.stack)
	}
	for _, s := range sc.fibers {
		c.checkStack(s)
	}
	c.want(len(sc.idle) <= maxIdleStacks, "few stacks are idle")
	for _, s := range sc.idle {
		c.want(s.machine.Depth() == 0 && len(s.levels) == 0 && len(s.jumps) == 0 && s.worker == nil, "an idle stack is empty")
	}
	if sc.direct != nil {
		c.want(c.crossings.compiled != nil, "direct calls have compiled code")
		c.want(len(sc.direct.levels) == 1 && sc.direct.levels[0].exit.kind == proceeds, "direct calls have one level, which is not ending")
	}
}

func (c *checker) checkThreads() {
	sc, t := &c.scheduler, c.scheduler.threads
	if t == nil {
		return
	}
	c.want(!t.preempted && sc.nestedDrives == 0 && c.meter.turnEnd == t.TurnEnd, "no switch is under way")
	ready, sleeping := 0, 0
	for _, th := range t.all {
		c.want((th.status == state.Running) == (th == t.current), "exactly the current thread runs")
		c.want((th.status == state.Ready) == slices.Contains(t.ready, th), "thread %d is queued exactly if it is ready", th.id)
		c.want((th.status == state.Waiting) == (t.due.at(t.indexOf(th)) != noDeadline), "thread %d has a deadline exactly if it waits", th.id)
		if th.status == state.Ready {
			ready++
		}
		for _, task := range sc.tasksOf(th) {
			if c.checkStack(task.stack); sc.waitsOnFutex(task.stack) {
				sleeping++
			}
		}
	}
	for _, queue := range t.futexes {
		sleeping -= len(queue)
	}
	c.want(ready == len(t.ready) && sleeping == 0, "each thread is once in the queue that it waits in")
}

// checkStack checks the stack of a task or a fiber.
func (c *checker) checkStack(s *stack) {
	m := s.machine
	if s.worker != nil {
		c.want(s.worker.parked && len(s.levels) > 0, "a worker is parked under compiled code")
		c.want(slices.IsSortedFunc(s.levels, func(a, b level) int { return a.depth - b.depth }), "levels are outermost first")
		c.want(len(s.levels) == 0 || s.topLevel().depth <= m.Depth(), "levels lie within the stack")
		c.want(!slices.ContainsFunc(s.levels, func(l level) bool { return l.exit.kind != proceeds }), "no parked level is ending")
		return
	}
	c.want(len(s.levels) == 0, "a stack at rest has no levels")
	c.want(!slices.Contains(m.AppendFuncs(nil)[1:], vm.Barrier), "a stack at rest has no barrier above its first")
	c.want(s.pending.active || m.Depth() > 0, "a stack without frames has a call to begin")
	_, err := m.Export(s.pending.active)
	c.want(err == nil, "the pending call is active exactly if the top frame is in a call: %v", err)
}

func (c *checker) checkCrossings() {
	cr, levels := &c.crossings, 0
	for s := range c.scheduler.stacks {
		if s != c.scheduler.direct {
			levels += len(s.levels)
		}
	}
	c.want(cr.nested == 0, "no call into compiled code is under way, not %d", cr.nested)
	c.want(cr.parked == levels, "parked counts the %d levels, not %d", levels, cr.parked)
	c.want(len(cr.spill.frames) == 0 && len(cr.spill.values) == 0, "the spill is empty")
	c.want(cr.compiled != nil || levels == 0, "levels have compiled code")
}

func (c *checker) checkMeter() {
	m, g := &c.meter, &c.globals
	c.want(m.ctx == nil && !m.pinned, "the meter belongs to no run")
	budget := g.fuel
	if g.inCompiled && g.sharesFuel {
		budget = int64(g.ticks.Get())
	}
	c.want(budget <= m.slice && m.slice <= longSlice, "the budget of %d lies within the slice of %d", budget, m.slice)
	c.want(m.reserve >= 0, "the reserve is not negative")
	c.want(budget+m.reserve <= m.mark && m.used >= 0, "fuel is only spent: %d is left of %d, after %d", budget+m.reserve, m.mark, m.used)
}

func (c *checker) checkGlobals() {
	g := &c.globals
	if c.crossings.compiled == nil {
		c.want(!g.inCompiled && g.ticks == nil && g.shared == nil, "without compiled code the globals are in Go")
		return
	}
	c.want(uint32(g.unwinding.Get()) == 0, "the unwinding flag is clear")
	c.want(g.guardCount() == 0, "no guarded frame is counted")
}
