package engine

import (
	"errors"

	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// maxNesting is how deeply the engines call each other. Beyond it the VM interprets every function
// that could call back, so recursion through both costs no more than recursion in the VM.
const maxNesting = 16

// mayNest reports whether fn may run as compiled code, whose every call holds a stack of unknown size.
func (in *Instance) mayNest(fn uint32) bool {
	return (in.nesting < maxNesting || !in.build.MayReenter[fn]) && (in.parked < maxNesting || !in.build.MayPark[fn])
}

// advance runs a stack whose import, if it had one, is done.
func (in *Instance) advance(s *stack) step {
	if s.worker != nil {
		return in.unparkAndWait(s)
	}
	if s.machine.Depth() > 0 {
		if in.hurry(); !in.intercepted {
			s.machine.StepOver()
		}
	}
	result := in.runOutermost(s)
	if result == needsWorker {
		return in.startWorker(s)
	}
	return result
}

// runOutermost is interpret for the bottom of a stack, where unwound frames come to rest.
func (in *Instance) runOutermost(s *stack) step {
	result := proceeds
	if p := &s.pending; p.active {
		p.active = false
		if result = in.setResults(s, p.values); result == proceeds {
			result = in.dispatch(s, p.fn)
		}
	}
	if result = in.interpret(s, result); result == waits || result == stopped {
		if in.rest(s) == failed {
			return failed
		}
	}
	return result
}

// interpret runs the frames above the newest barrier. It begins by dealing with how the last step ended.
func (in *Instance) interpret(s *stack, result step) step {
	m := s.machine
	for {
		switch result {
		case proceeds:
		case jumped:
			if result = in.land(s); result == jumped {
				return jumped
			}
			continue
		case failed:
			in.traceInterpreted(m, true)
			return failed
		default:
			return result
		}
		if m.Func(m.Depth()) == vm.Barrier {
			return returned
		}
		in.globalsToGo()
		m.Budget = in.meter.budget
		event := m.Run()
		in.meter.budget = m.Budget
		switch event {
		case vm.Returned:
			return returned
		case vm.Calls:
			result = in.dispatch(s, m.Callee)
		case vm.Expired:
			result = in.expired(s)
		case vm.Stopped:
			if in.config.OnStop != nil && in.config.OnStop() {
				return in.intercept(m)
			}
			m.StepOver()
		case vm.Flagged:
			if in.config.OnAccess(m.Access) {
				return in.intercept(m)
			}
		case vm.Trapped:
			in.trap(m.Trap())
			in.traceInterpreted(m, false)
			return failed
		}
	}
}

// dispatch calls fn from the top record, whose Results hold the arguments.
func (in *Instance) dispatch(s *stack, fn uint32) step {
	m, b := s.machine, in.build
	switch {
	case in.Program.isImport(fn):
		result := in.callImport(s, fn, m.Results())
		if result == failed {
			in.traceFrame(fn, 0, whitelist.Native)
		}
		return result
	case b.generated == nil || b.generated.Interpreted[fn] || !in.mayNest(fn):
		return in.enter(s, fn)
	case b.MayPark[fn] && s.worker == nil && len(s.levels) == 0:
		in.setPending(s, fn, m.Results())
		return needsWorker
	}
	if len(in.compiled.modules) == 0 {
		if err := in.instantiateMain(); err != nil {
			return in.fail(err)
		}
	}
	free, shape := &in.callPool().funcs[fn], in.Program.shape(fn)
	c := *free
	if c == nil {
		c = in.newCallable(fn)
	}
	copy(c.values, m.Results()[:shape.params])
	c.values[shape.params] = uint64(b.generated.DoorTo(fn).Pick)
	result := in.callCompiled(s, level{fn: fn, code: b.main.Code}, c, free)
	if result == proceeds {
		copy(m.Results(), c.values[:shape.results])
		in.notice()
	}
	return result
}

func (in *Instance) enter(s *stack, fn uint32) step {
	if _, err := s.machine.Enter(fn); err != nil {
		return in.trap(err)
	}
	in.notice() // the entry may clear any number of locals
	if in.globalsToGo(); in.meter.budget < 0 {
		return in.expired(s)
	}
	if in.build.Modes[fn] == whitelist.Hot && in.meter.slice > shortSlice && in.Program.Module.Funcs[fn].Facts.HasLoop {
		in.hurry()
	}
	return proceeds
}

// expired is the end of a slice in the VM, whose top frame is at its entry or a loop's head.
func (in *Instance) expired(s *stack) step {
	for extra := int64(0); ; extra = exitHeat {
		top, spent := s.machine.Top(), in.meter.slice-in.meter.budget
		if in.meter.slice >= longSlice {
			if in.Stats.Interpreted == nil {
				in.Stats.Interpreted = map[uint32]int64{}
			}
			in.Stats.Interpreted[top.Func] += spent
		}
		in.nextSlice(top.Func)
		if result := in.check(top.PC != 0 || in.build.Checked[top.Func]); result != proceeds || top.PC == 0 {
			return result
		}
		result, again := in.enterLoop(s, spent+extra)
		if !again {
			return result
		}
	}
}

// level is a call into compiled code that is under way.
type level struct {
	fn     uint32
	code   *native.Code
	isCopy bool // of a loop in fn
	// These two are as they were when it began.
	guards uint32
	depth  int
	// seen holds the unlisted functions among the innermost frames at the last call out. If there were
	// more frames than wazero shows, outermost is the last that it did; otherwise it is NoFunc.
	seen      []uint32
	outermost uint32
}

// errAbandon is what a service panics with, to end the compiled frames above the newest call.
var errAbandon = errors.New("abandoned")

// callCompiled runs c, which is at the head of the list free or new, and leaves it there.
func (in *Instance) callCompiled(s *stack, l level, c *callable, free **callable) step {
	*free = c.next
	if n := len(s.levels); n < cap(s.levels) {
		l.seen = s.levels[:n+1][n].seen[:0]
	}
	l.guards, l.depth, l.outermost = in.guards(), s.machine.Depth(), native.NoFunc
	s.levels = append(s.levels, l)
	in.nesting++
	in.Stats.IntoNative++
	in.globalsToNative()
	err := c.CallWithStack((*callContext)(in), c.values)
	in.nesting--
	s.levels = s.levels[:len(s.levels)-1]
	result := in.transfer
	in.transfer = proceeds
	switch {
	case err != nil:
		if in.setGuards(l.guards); result != jumped {
			return in.compiledTrap(err, l)
		}
	case result != proceeds:
		in.compiled.unwinding.Set(0)
	}
	c.next, *free = *free, c
	return result
}

// callBytecode is a stub's call into the VM.
func (in *Instance) callBytecode(s *stack, fn uint32, values []uint64) step {
	m, shape := s.machine, in.Program.shape(fn)
	depth := m.Depth()
	if err := m.PushBarrier(max(shape.params, shape.results)); err != nil {
		return in.trap(err)
	}
	in.Stats.IntoBytecode++
	copy(m.Results(), values[:shape.params])
	result := in.interpret(s, in.enter(s, fn))
	switch result {
	case returned:
		result = proceeds
		copy(values, m.Results()[:shape.results])
	case waits, stopped:
		in.spill.cut(m, depth+1)
	}
	m.Truncate(depth)
	return result
}
