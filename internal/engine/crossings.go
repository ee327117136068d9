package engine

import (
	"slices"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// crossings runs one stack until it returns or must stop, and carries calls between the VM and compiled code.
//
// nested and parked together count the levels of all stacks. spill is empty, and the unwinding flag
// is clear, whenever control is with the scheduler.
type crossings struct {
	*guest
	meter *meter
	// scheduler is asked for nothing but callImport.
	scheduler *scheduler
	host      backend.Host

	build *build
	image *vm.Image
	// compiled is nil until compiled code is first called.
	compiled  backend.Instance
	hooks     Hooks
	promotion promotion

	nested int // calls into compiled code that are under way
	parked int // such calls on parked stacks
	spill  spill
}

// level is a call into compiled code that is under way.
type level struct {
	fn   uint32
	loop backend.Loop // at which it entered fn, if any
	// These two are as they were when it began.
	guards uint32
	depth  int
	// values holds the arguments and takes the results. The VM's stack would not do: it can move.
	values []uint64
	// guarded holds the unlisted functions among its frames, as they were at its last call out.
	guarded []uint32
	// callers gives its frames during a call out, in an instance that has a sampler.
	callers backend.Callers
	// exit is why its frames are unwinding or being abandoned.
	exit step
}

// maxNesting is how deeply the engines call each other. Beyond it the VM interprets every function
// that could call back, so recursion through both costs no more than recursion in the VM.
const maxNesting = 16

// mayNest reports whether fn may run as compiled code, whose every call holds a stack of unknown size.
func (c *crossings) mayNest(fn uint32) bool {
	return (c.nested < maxNesting || !c.build.MayReenter[fn]) && (c.parked < maxNesting || !c.build.MayPark[fn])
}

// needsWorker reports whether compiled code of fn could have to park where nothing can yet.
func (c *crossings) needsWorker(s *stack, fn uint32) bool {
	return c.build.MayPark[fn] && s.worker == nil && len(s.levels) == 0
}

// setAside takes a stack that parks out of the counts, and returns its count of guarded frames for takeUp.
func (c *crossings) setAside(s *stack) (guards uint32) {
	guards = c.globals.guardCount()
	c.globals.setGuardCount(0)
	c.nested, c.parked = c.nested-len(s.levels), c.parked+len(s.levels)
	return guards
}

func (c *crossings) takeUp(s *stack, guards uint32) {
	c.globals.setGuardCount(guards)
	c.nested, c.parked = c.nested+len(s.levels), c.parked-len(s.levels)
}

// call calls fn from the top record, whose Results hold the arguments.
func (c *crossings) call(s *stack, fn uint32) step {
	m := s.machine
	switch {
	case c.Program.isImport(fn):
		result := c.scheduler.callImport(s, fn, m.Results())
		if result.kind == failed {
			addFrame(result.err, TrapFrame{Func: fn})
		}
		return result
	case c.build.Modes[fn] == whitelist.Bytecode || !c.mayNest(fn):
		return c.enter(s, fn)
	case c.needsWorker(s, fn):
		c.setPending(s, fn, m.Results())
		return step{kind: needsWorker}
	}
	if err := c.instantiateCompiled(); err != nil {
		return failure(err)
	}
	shape := c.Program.shape(fn)
	values := c.pushLevel(s, fn, shape.room())
	copy(values, m.Results()[:shape.params])
	result := c.popLevel(s, c.compiled.Call(fn, values))
	if result.kind == proceeds {
		copy(m.Results(), values[:shape.results])
		c.meter.expireIfStopWanted()
	}
	return result
}

func (c *crossings) instantiateCompiled() error {
	if c.compiled != nil {
		return nil
	}
	compiled, err := c.build.code.Instantiate(c.host)
	if err != nil {
		return err
	}
	c.compiled = compiled
	c.globals.connect(compiled, c.build)
	return nil
}

// closeCompiled drops the compiled instance. No stack may have a level.
func (c *crossings) closeCompiled() error {
	compiled := c.compiled
	if compiled == nil {
		return nil
	}
	c.globals.disconnect()
	c.compiled = nil
	return compiled.Close()
}

// pushLevel begins a call into compiled code, and returns room for its values.
func (c *crossings) pushLevel(s *stack, fn uint32, room int) []uint64 {
	s.levels = slices.Grow(s.levels, 1)[:len(s.levels)+1]
	l := s.topLevel()
	l.fn, l.loop, l.guards, l.depth = fn, nil, c.globals.guardCount(), s.machine.Depth()
	l.values, l.guarded = slices.Grow(l.values[:0], room)[:room], l.guarded[:0]
	c.nested++
	c.Stats.IntoNative++
	if c.sampler != nil {
		c.sampler.switchTo(runningCompiled)
	}
	c.globals.toCompiled()
	return l.values
}

// popLevel ends a call into compiled code, which has returned, unwound or trapped.
func (c *crossings) popLevel(s *stack, trap *backend.Trap) step {
	l := s.topLevel()
	s.levels = s.levels[:len(s.levels)-1]
	c.nested--
	result := l.exit
	switch {
	case trap != nil:
		result = c.afterTrap(trap, l)
	case result.kind == proceeds:
		return result
	default:
		c.globals.unwinding.Set(0)
	}
	l.exit = step{}
	return result
}

// afterTrap returns what has ended a level's frames without unwinding them.
func (c *crossings) afterTrap(trap *backend.Trap, l *level) step {
	c.globals.setGuardCount(l.guards)
	result := l.exit
	if trap.Cause != backend.ErrAbandoned { //nolint:errorlint // it is never wrapped
		result = c.trap(c.compiledCause(trap))
	}
	c.addCompiledFrames(result.err, trap)
	return result
}

// callBytecode is a stub's call into the VM.
func (c *crossings) callBytecode(s *stack, fn uint32, values []uint64) step {
	m, shape := s.machine, c.Program.shape(fn)
	depth := m.Depth()
	if err := m.PushBarrier(shape.room()); err != nil {
		return c.trap(err)
	}
	if s.worker != nil {
		c.noteGuarded(s.topLevel())
	}
	c.Stats.IntoBytecode++
	copy(m.Results(), values[:shape.params])
	result := c.interpret(s, c.enter(s, fn))
	switch {
	case result.kind == returned:
		result = step{}
		copy(values, m.Results()[:shape.results])
	case result.keepsFrames():
		c.spill.cut(m, depth+1)
	}
	m.Truncate(depth)
	return result
}

// noteGuarded finds the unlisted frames of the level that has just called out.
func (c *crossings) noteGuarded(l *level) {
	l.guarded = l.guarded[:0]
	if c.globals.guardCount() > l.guards {
		l.guarded = c.compiled.AppendGuarded(l.guarded, l.fn)
	}
}

// enterLoop continues the top frame, which is at a loop's head, in compiled code if it can. The frame
// stays on the VM's stack meanwhile, for longjmp to find. again says that it is at another loop's head.
func (c *crossings) enterLoop(s *stack, spent int64) (result step, again bool) {
	m, top := s.machine, s.machine.Top()
	l := c.compiledLoop(top, spent)
	if l == nil {
		return step{}, false
	}
	if c.needsWorker(s, top.Func) {
		return step{kind: needsWorker}, false
	}
	if err := c.instantiateCompiled(); err != nil {
		return failure(err), false
	}
	results, saved, slots := c.Program.shape(top.Func).results, c.build.module.Sites(top.Func)[l.site].Values, m.Slots(m.Depth())
	values := c.pushLevel(s, top.Func, max(results, 2*len(saved)))
	s.topLevel().loop = *l.code.Load()
	filled := 0
	for _, v := range saved {
		filled += copy(values[filled:], slots[v.Slot:][:v.Type.Slots()])
	}
	c.Stats.LoopEntries++
	result = c.popLevel(s, c.compiled.CallLoop(*l.code.Load(), values))
	if result.kind == jumped {
		return result, false
	}
	m.Truncate(m.Depth() - 1)
	if result.kind == failed {
		return result, false
	}
	c.shortenSlice()
	if len(c.spill.frames) == 0 {
		return c.setResults(s, values[:results]), false
	}
	c.spill.frames[len(c.spill.frames)-1].place.Mark = top.Mark
	return c.afterLoopUnwound(s, result)
}

// compiledLoop returns the loop that a frame is at the head of, if its code is ready and may run now.
func (c *crossings) compiledLoop(top vm.Place, spent int64) *loop {
	if !c.build.MayResume(top.Func) || c.nested >= maxNesting || !c.mayNest(top.Func) {
		return nil
	}
	frames := c.image.Map(top.Func)
	if frames == nil {
		return nil
	}
	point, _ := frames.AtPC(top.PC, false)
	l := c.build.loops.warm(top.Func, point.Offset, spent, c.config.EagerLoops)
	if l.code.Load() == nil {
		return nil
	}
	return l
}

func (c *crossings) afterLoopUnwound(s *stack, cause step) (result step, again bool) {
	switch {
	case cause.kind == proceeds: // it has reached an enclosing loop
		result = c.restoreUnwound(s)
		return result, result.kind == proceeds
	case cause.kind == waits && s.pending.active && c.Program.intrinsics[s.pending.fn] == setjmp:
		result = c.restoreUnwound(s)
		if result.kind == proceeds {
			result = c.finishSetjmp(s)
		}
		return result, false
	}
	return cause, false
}
