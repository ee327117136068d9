package debugger

import (
	"context"
	"errors"
	"fmt"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/debug/memcheck"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/wasm"
)

// Motion is a way to move the guest. Every one also ends at a breakpoint or a watchpoint.
type Motion uint8

// The motions. In a program without lines, Step and Next go by instruction.
const (
	// ToMain runs a new guest to the first line of main, and makes that the start of its history.
	ToMain Motion = iota
	Continue
	// Step goes to the next line of the program's own code, and Next does so without entering calls.
	Step
	Next
	// Finish runs until the frame returns.
	Finish
	StepInstruction
	// NextInstruction is StepInstruction without entering calls.
	NextInstruction
	ReverseContinue
	ReverseStep
	ReverseNext
	// ReverseFinish goes back to the call that made the frame.
	ReverseFinish
	ReverseStepInstruction
	ReverseNextInstruction
)

// Reason says why the guest has stopped.
type Reason string

// The reasons.
const (
	// Entry: the guest is new, restored, or at the start of main.
	Entry        Reason = "entry"
	Stepped      Reason = "step"
	Breakpointed Reason = "breakpoint"
	Watched      Reason = "watchpoint"
	// Paused: Move's context has ended.
	Paused Reason = "pause"
	// Trapped: the next instruction traps. The guest can only go back.
	Trapped Reason = "trap"
	// MemoryError: the next instruction is one. The guest can go on.
	MemoryError Reason = "memory error"
	// Exited: the guest has ended, and has no stack. It can go back.
	Exited Reason = "exit"
	// HistoryStart: the guest can go back no further.
	HistoryStart Reason = "start of history"
)

// Stop says why the guest has stopped. Stack says where.
type Stop struct {
	Reason Reason
	// Breakpoint is the one that was hit. Old and New are a watched value before and after the motion.
	Breakpoint Breakpoint
	Old, New   string
	// Err is the trap, the memory error, or why the breakpoint's condition could not be evaluated.
	Err error
	// Returned is the result of the function that Finish has left, if it has one.
	Returned string
	ExitCode int
	// Leaks is set when a guest with Options.Check exits.
	Leaks []memcheck.Leak

	at     tick
	origin origin // of a memory error
}

// LastStop returns what the last Move returned.
func (d *Debugger) LastStop() Stop { return d.stop }

// Move moves the guest, and pauses it when ctx ends. Next, Finish and their reverses count from a
// frame of Stack, where the innermost is zero; the other motions ignore frame.
func (d *Debugger) Move(ctx context.Context, motion Motion, frame int) (Stop, error) {
	if d.stop.Reason == Exited && motion < ReverseContinue {
		return d.stop, errExited
	}
	if motion != Next && motion != Finish && motion != ReverseNext && motion != ReverseFinish {
		frame = 0
	}
	f, err := d.frame(frame)
	if err != nil {
		return d.stop, err
	}
	if (motion == Finish || motion == ReverseFinish) && d.isOutermost(f) {
		return d.stop, errors.New("the frame is the outermost, so it has no caller to go to")
	}
	return d.carryOut(ctx, d.in.ViewedThread(), func(ctx context.Context) (Stop, error) {
		d.unfinished = nil
		if motion >= ReverseContinue {
			return d.backwards(ctx, motion, f)
		}
		return d.forwards(ctx, motion, f)
	})
}

// ResumeMove goes on with the motion that the last stop has paused, with the breakpoints as they are now.
func (d *Debugger) ResumeMove(ctx context.Context) (Stop, error) {
	if d.unfinished == nil || d.stop.Reason != Paused {
		return d.stop, errors.New("no motion has been paused")
	}
	return d.carryOut(ctx, d.lastFollowed, d.unfinished)
}

// carryOut runs a motion that follows a thread. The motion sets unfinished if it can be paused.
func (d *Debugger) carryOut(ctx context.Context, thread uint32, motion func(context.Context) (Stop, error)) (Stop, error) {
	d.journal.credit = max(d.journal.credit, moveCredit)
	d.followed = thread
	stop, err := motion(ctx)
	d.followed, d.lastFollowed = 0, thread
	if err != nil || stop.Reason != Paused {
		d.unfinished = nil
	}
	if err != nil {
		// The guest may be anywhere, even between safepoints.
		d.stop = Stop{Reason: Paused}
		return d.stop, errors.Join(err, d.rewind(before(d.in.FuelUsed())))
	}
	d.stop = stop
	if d.stop.at = d.now(); stop.Reason == Exited {
		return d.stop, nil
	}
	d.showOutputAtSafepoint()
	err = d.checkpointEvery(d.interval()) // many short moves end no slice
	if errors.Is(stop.Err, engine.ErrDeadlock) {
		d.selectBlockedThread()
	}
	return d.stop, err
}

// isOutermost counts the first frame of main as that, if the user knows the program only from there on.
func (d *Debugger) isOutermost(f *frame) bool {
	if f == nil || f.inlining > 0 {
		return f == nil
	}
	if main, ok := d.mainSite(); !ok || !f.Own || f.site.fn != main.fn {
		return f.depth < 2
	}
	for depth := f.depth - 1; depth > 0; depth-- {
		if d.info.Own(d.in.FrameAt(depth).Func) {
			return false
		}
	}
	return true
}

// instructionRun ends at the next instruction, wherever that is.
func (d *Debugger) instructionRun() *forwardRun {
	p := &forwardRun{stopSet: stopSet{everywhere: true}, after: d.now(), until: forever, visit: func(*place) bool { return true }}
	if depth := d.in.Depth(); depth > 0 {
		p.funcs = map[uint32]mark{d.in.FrameAt(depth).Func: markCosts}
	}
	return p
}

// stackPlan stops in the functions on the stack, so that other calls run at full speed.
func (d *Debugger) stackPlan(wanted mark) stopSet {
	p := stopSet{funcs: map[uint32]mark{}, everywhere: d.in.Depth() == 0}
	for depth := d.in.Depth(); depth > 0; depth-- {
		p.funcs[d.in.FrameAt(depth).Func] = wanted
	}
	return p
}

func (d *Debugger) motionRun(motion Motion, f *frame) *forwardRun {
	p := &forwardRun{after: d.now(), until: forever}
	hasLines := len(d.info.Files()) > 0
	main, hasMain := d.mainSite()
	switch {
	case motion == ToMain && hasMain:
		p.sites, p.visit = []site{main}, func(at *place) bool { return at.site == main }
	case motion == Continue:
	case motion == ToMain, motion == StepInstruction, motion == NextInstruction && f == nil, !hasLines && (motion == Step || f == nil):
		return d.instructionRun()
	case motion == Step || f == nil:
		p.everywhere, p.visit = true, d.newLines(true).arrives
	case motion == Finish:
		p.stopSet, p.visit = d.stackPlan(markFine), d.finishes(f, p)
	case !hasLines || motion == NextInstruction:
		p.stopSet, p.visit = d.stackPlan(markCosts), func(at *place) bool { return at.level <= f.level }
	default:
		p.stopSet, p.visit = d.stackPlan(markFine), d.nextLine(f)
	}
	return p
}

// nextLine returns a visit that ends at the next line of a frame, or of what has called it.
func (d *Debugger) nextLine(f *frame) func(*place) bool {
	lines, lowest := d.newLines(true), f.nesting()
	return func(at *place) bool {
		arrives := lines.arrives(at)
		if at.level > lowest.level() {
			return false
		}
		nesting := d.depthOf(at)
		lowest = min(lowest, nesting)
		return arrives && nesting == lowest
	}
}

// finishes returns a visit that ends once a frame has returned. An exception or a longjmp
// leaves frames by returning too, and then the run goes on to the line that handles it.
func (d *Debugger) finishes(f *frame, p *forwardRun) func(*place) bool {
	m, nextLine, hasLines := d.code.module, d.nextLine(f), len(d.info.Files()) > 0
	return func(at *place) bool {
		atLine := nextLine(at)
		hasLeft := at.level < f.level || f.inlining > 0 && at.level == f.level && d.depthOf(at) < f.nesting()
		switch {
		case !hasLeft || m.IsAdded(at.fn):
			return false
		case m.Lowering != nil && int32(d.in.Store().Global(m.Lowering.Thrown)[0]) != 0:
			p.unwound = true
			return false
		}
		return !p.unwound || atLine || !hasLines
	}
}

func (d *Debugger) forwards(ctx context.Context, motion Motion, f *frame) (Stop, error) {
	p := d.motionRun(motion, f)
	var result *debuginfo.Value
	if motion == Finish {
		result = d.env(f).ResultInMemory()
	}
	d.unfinished = func(ctx context.Context) (Stop, error) { return d.pursue(ctx, motion, f, p, result) }
	return d.unfinished(ctx)
}

// pursue runs towards a motion's goal, and heeds the breakpoints on the way.
func (d *Debugger) pursue(ctx context.Context, motion Motion, f *frame, p *forwardRun, result *debuginfo.Value) (Stop, error) {
	var hit *breakpoint
	var changed *change
	own, ends := p.stopSet, p.visit
	defer func() { p.stopSet, p.visit, p.onChange = own, ends, nil }()
	if p.native = motion == Continue && d.mayCompile(); len(d.breakpoints) > 0 {
		p.visit = func(at *place) bool {
			hit = d.breakpointAt(at.site)
			return hit != nil || ends != nil && ends(at)
		}
		p.onChange = func(c *change) bool {
			changed = c
			return true
		}
	}
	for ; ; changed = nil {
		p.stopSet, p.live = own.with(d.breakSites()...), true
		end, err := d.run(ctx, p)
		switch {
		case err != nil:
			return Stop{}, err
		case changed != nil:
			if !changed.exact {
				err = d.confirm(changed)
			}
			if err != nil {
				return Stop{}, err
			}
			if len(changed.watched) > 0 {
				return d.changeStop(changed, false), nil
			}
			p.fault = nil // it comes again
		case p.fault != nil:
			return Stop{Reason: MemoryError, Err: p.fault, origin: p.faultOrigin}, d.seek(p.faultAt)
		case end == trapped:
			return d.stopAtTrap(p.failure)
		case end == exited:
			return d.exit(p.failure), nil
		case end == paused:
			return Stop{Reason: Paused}, d.prepare(&forwardRun{})
		case !p.visited:
			return Stop{}, errLost
		case hit != nil:
			return d.hit(hit), nil
		default:
			return d.arrive(motion, f, p, result)
		}
	}
}

// arrive ends a motion that has reached its goal. result is where Finish finds a result in memory, if anywhere.
func (d *Debugger) arrive(motion Motion, from *frame, p *forwardRun, result *debuginfo.Value) (Stop, error) {
	stop, at := Stop{Reason: Stepped}, &p.place
	switch {
	case motion == ToMain:
		err := d.checkpoint()
		d.forgetBefore(d.history.latest(at.at))
		return Stop{Reason: Entry}, err
	case motion == Finish && from.inlining == 0 && at.level == from.level-1 && !p.unwound:
		stop.Returned = d.returned(from.site.fn, at.site, result)
	}
	return stop, nil
}

// returned formats the result of fn, if the guest is just after a call that can have been of it.
func (d *Debugger) returned(fn uint32, at site, inMemory *debuginfo.Value) string {
	m := d.code.module
	var previous wasm.Opcode
	w := m.Walk(at.fn)
	for w.Next() && w.Offset < at.offset {
		previous = w.Op
	}
	results := wasm.Slots(m.FuncType(fn).Results)
	if !previous.IsCall() || wasm.Slots(w.Stack) < results {
		return ""
	}
	env := d.env(nil)
	if inMemory != nil {
		return env.FormatAlone(*inMemory, 0)
	}
	v, ok := env.Returned(fn, d.in.FrameAt(d.in.Depth()).Slots[wasm.Slots(w.Locals)+wasm.Slots(w.Stack)-results:])
	if !ok {
		return ""
	}
	return env.FormatAlone(v, 0)
}

func (d *Debugger) exit(failure error) Stop {
	stop := Stop{Reason: Exited, Leaks: d.checker.Leaks()}
	if exit, ok := errors.AsType[*engine.ExitError](failure); ok {
		stop.ExitCode = int(uint8(exit.Code)) // as a shell sees it
	}
	d.end = before(d.in.FuelUsed())
	return stop
}

// stopAtTrap goes back to the last instruction that began before a trap.
func (d *Debugger) stopAtTrap(failure error) (Stop, error) {
	trap, _ := errors.AsType[*engine.Trap](failure)
	// Compiled code and the VM each know the fuel at a trap only roughly, so the search runs to the trap itself.
	s := &search{now: forever, from: before(d.in.FuelUsed()), stopSet: stopSet{funcs: map[uint32]mark{}}}
	for _, f := range trap.Frames[:min(len(trap.Frames), 2)] {
		if d.code.module.Funcs[f.Func].Import == nil {
			s.funcs[f.Func] = markCosts
		}
	}
	s.visitor = lastWhere(func(*place) bool { return true })
	if _, err := d.search(context.Background(), s); err != nil {
		return Stop{}, fmt.Errorf("trap: %w; finding its place: %w", failure, err)
	}
	return Stop{Reason: Trapped, Err: trap.Err}, nil
}
