package engine

import (
	"github.com/emterp/emterp/vm"
)

// resume runs a stack that has been stopped, or is new.
func (c *crossings) resume(s *stack) step {
	if s.machine.Depth() > 0 {
		c.shortenSlice()
		if !c.hooks.installed {
			s.machine.StepOver()
		}
	}
	return c.runFromBottom(s)
}

// runFromBottom is interpret for the bottom of a stack, where unwound frames come to rest.
func (c *crossings) runFromBottom(s *stack) step {
	var result step
	if p := &s.pending; p.active {
		p.active = false
		result = c.setResults(s, p.values)
		if result.kind == proceeds {
			result = c.call(s, p.fn)
		}
	}
	result = c.interpret(s, result)
	if result.keepsFrames() && len(c.spill.frames) > 0 {
		if restored := c.restoreUnwound(s); restored.kind == failed {
			return restored
		}
	}
	return result
}

// interpret runs the frames above the newest barrier. It begins by dealing with how the last step ended.
func (c *crossings) interpret(s *stack, result step) step {
	m := s.machine
	for {
		switch result.kind {
		case proceeds:
		case jumped:
			c.spill.reset()
			result = c.land(s, result)
			if result.kind == jumped {
				return result
			}
			continue
		case failed:
			c.addInterpretedFrames(result.err, m, true)
			return result
		default:
			return result
		}
		if m.Func(m.Depth()) == vm.Barrier {
			return step{kind: returned}
		}
		budget := c.globals.budget()
		m.Budget = *budget
		var event vm.Event
		if c.sampler == nil {
			event = m.Run()
		} else {
			event = c.sampler.runMachine(s)
		}
		if event == vm.Trapped { // a branch may have been repaid for code that it skipped, with nothing charged since
			m.Budget = min(m.Budget, *budget)
		}
		*budget = m.Budget
		switch event {
		case vm.Returned:
			return step{kind: returned}
		case vm.Calls:
			result = c.call(s, m.Callee)
		case vm.Expired:
			result = c.expired(s)
		case vm.Overdue: // the slice ends at the next safepoint
		default:
			if ended := c.interrupted(m, event); ended.kind != proceeds {
				return ended
			}
		}
	}
}

// interrupted deals with a trap or a hook, which finds the top frame before an instruction.
func (c *crossings) interrupted(m *vm.Machine, event vm.Event) step {
	var stops bool
	var fault error
	switch {
	case event == vm.Trapped:
		fault = c.interpretedCause(m)
	case event == vm.Flagged:
		stops, fault = c.hooks.OnAccess(m.Access)
	case c.hooks.OnStop != nil:
		stops, fault = c.hooks.OnStop()
	}
	switch {
	case fault != nil:
		result := c.trap(fault)
		c.addInterpretedFrames(result.err, m, false)
		return result
	case stops:
		return stop(Stopped)
	case event == vm.Stopped:
		m.StepOver()
	}
	return step{}
}

// enter calls fn as bytecode, whatever its mode.
func (c *crossings) enter(s *stack, fn uint32) step {
	if _, err := s.machine.Enter(fn); err != nil {
		return c.trap(err)
	}
	c.meter.expireIfStopWanted() // the entry may clear any number of locals
	if *c.globals.budget() < 0 {
		return c.expired(s)
	}
	if c.meter.slice > shortSlice && c.build.MayResume(fn) {
		c.shortenSlice()
	}
	return step{}
}

// shortenSlice ends the slice soon, if that may let an interpreted frame return to compiled code.
func (c *crossings) shortenSlice() {
	if c.build.code != nil {
		c.meter.startSlice(shortSlice)
	}
}

// atSafepoint is the meter's, in function fn. A turn ends first, so that other stops leave the schedule as it is.
func (c *crossings) atSafepoint(fn uint32, takesFuel bool) step {
	if takesFuel && c.meter.fuelUsed() > c.meter.turnEnd && c.scheduler.endTurn(fn) {
		return step{kind: waits}
	}
	return c.meter.atSafepoint(takesFuel)
}

// expired is the end of a slice in the VM, whose top frame is at its entry or a loop's head.
func (c *crossings) expired(s *stack) step {
	for extra := int64(0); ; extra = exitHeat {
		top, spent := s.machine.Top(), c.meter.spent()
		if c.meter.slice >= longSlice {
			if c.Stats.Interpreted == nil {
				c.Stats.Interpreted = map[uint32]int64{}
			}
			c.Stats.Interpreted[top.Func] += spent
		}
		c.meter.nextSlice(top.Func)
		atEntry := top.PC == 0
		result := c.atSafepoint(top.Func, !atEntry || c.build.Checked[top.Func])
		// With its fuel spent, the guest must go on to where it would stop without a promotion.
		if result.kind == proceeds && spent >= longSlice/8 && c.meter.left() >= 0 && c.promotionDue(s) {
			result.kind = waits
		}
		if result.kind != proceeds || atEntry {
			return result
		}
		result, again := c.enterLoop(s, spent+extra)
		if !again {
			return result
		}
	}
}
