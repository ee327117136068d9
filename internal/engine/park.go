package engine

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/whitelist"
)

// worker is a goroutine that runs a stack while it may have to park under unlisted frames. It takes
// turns with the driver. It is not an iter.Pull coroutine, since resuming one of those from a
// goroutine that is locked to its thread is a fatal error.
type worker struct {
	done   chan step
	resume chan bool // false abandons the stack
	parked bool
	guards uint32 // while it is parked
}

func (in *Instance) startWorker(s *stack) step {
	w := &worker{done: make(chan step), resume: make(chan bool)}
	s.worker = w
	in.hurry()
	go func() { w.done <- in.runOutermost(s) }()
	return in.waitForWorker(s)
}

func (in *Instance) waitForWorker(s *stack) step {
	result := <-s.worker.done
	if !s.worker.parked {
		s.worker = nil
	}
	return result
}

// park waits, on the worker, until the driver has finished the pending import.
func (in *Instance) park(s *stack, values []uint64) step {
	w := s.worker
	in.Stats.Parked++
	w.parked, w.guards = true, in.guards()
	in.setGuards(0)
	in.nesting, in.parked = in.nesting-len(s.levels), in.parked+len(s.levels)
	w.done <- waits
	goOn := <-w.resume
	in.nesting, in.parked = in.nesting+len(s.levels), in.parked-len(s.levels)
	in.setGuards(w.guards)
	if w.parked = false; !goOn {
		return failed
	}
	copy(values, s.pending.values[:in.Program.shape(s.pending.fn).results])
	return proceeds
}

func (in *Instance) unparkAndWait(s *stack) step {
	s.worker.resume <- true
	return in.waitForWorker(s)
}

// unpark ends a stack's goroutine, if it has one.
func (in *Instance) unpark(s *stack) {
	if s.worker == nil {
		return
	}
	running, err, guards := in.stack, in.err, in.guards()
	in.stack, in.err = s, errAbandon
	s.worker.resume <- false
	in.waitForWorker(s)
	in.stack, in.err = running, err
	in.setGuards(guards)
}

// UnlistedError reports a stop under functions that the list lacks.
type UnlistedError struct {
	// Names holds the functions in list syntax.
	Names []string
}

func (e *UnlistedError) Error() string {
	return "the program stopped under functions that its whitelist lacks; add these lines to the list:\n" + strings.Join(e.Names, "\n")
}

func (in *Instance) unlistedError(s *stack) error {
	return &UnlistedError{whitelist.Names(in.Program.Module, in.unlisted(s))}
}

// noteUnlisted reports the unlisted frames under a suspension.
func (in *Instance) noteUnlisted(s *stack) step {
	if in.config.Strict {
		return in.fail(in.unlistedError(s))
	}
	if in.reported == nil {
		in.reported = map[uint32]bool{}
	}
	isNew := func(fn uint32) bool { return !in.reported[fn] }
	hasNews := func(l level) bool {
		return slices.ContainsFunc(l.seen, isNew) || l.outermost != native.NoFunc && isNew(^l.outermost)
	}
	if !slices.ContainsFunc(s.levels, hasNews) {
		return proceeds
	}
	missing := slices.DeleteFunc(in.unlisted(s), func(fn uint32) bool { return !isNew(fn) })
	for _, fn := range missing {
		in.reported[fn] = true
	}
	for _, l := range s.levels {
		if l.outermost != native.NoFunc {
			in.reported[^l.outermost] = true // the search from there need not be made again
		}
	}
	if in.config.OnUnlisted != nil && len(missing) > 0 {
		in.config.OnUnlisted(missing)
	}
	return proceeds
}

// unlisted returns the unlisted functions on a stack. Where wazero could not show all of a call's
// frames, it adds every function that the call graph allows between the call and those it did show.
func (in *Instance) unlisted(s *stack) (fns []uint32) {
	g := in.Program.Graph
	for _, l := range s.levels {
		if fns = append(fns, l.seen...); l.outermost == native.NoFunc {
			continue
		}
		isBytecode := func(fn uint32) bool { return fn != l.fn && fn != l.outermost && in.build.generated.Interpreted[fn] }
		below := g.ReachableFrom(func(fn uint32) bool { return fn == l.fn }, isBytecode)
		above := g.Reaching(func(fn uint32) bool { return fn == l.outermost }, isBytecode)
		for fn := range in.Program.Module.Funcs {
			if below[fn] && above[fn] && in.build.Guarded[fn] {
				fns = append(fns, uint32(fn))
			}
		}
	}
	slices.Sort(fns)
	return slices.Compact(fns)
}

// listenerFor has wazero show the compiled frames at each call that can lead to a suspension.
func (b *build) listenerFor(def api.FunctionDefinition) experimental.FunctionListener {
	index, _ := strconv.Atoi(def.ExportNames()[0][1:])
	if kind := b.generated.Services[index].Kind; kind == native.Stub || kind == native.Import && b.Suspends[index] {
		return experimental.FunctionListenerFunc(noteFrames)
	}
	return nil
}

// shownFrames is how many frames wazero's iterator yields at most.
const shownFrames = 29

func noteFrames(ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, frames experimental.StackIterator) {
	in := instanceOf(ctx)
	l := &in.stack.levels[len(in.stack.levels)-1]
	if l.seen, l.outermost = l.seen[:0], native.NoFunc; in.guards() == l.guards {
		return
	}
	count, last := 0, native.NoFunc
	for ; frames.Next(); count++ {
		def := frames.Function().Definition()
		if def.GoFunction() != nil || def.Name() == native.CopyName {
			continue
		}
		if fn := in.build.main.Funcs[def.Index()]; fn != native.NoFunc {
			if last = fn; in.build.Guarded[fn] {
				l.seen = append(l.seen, fn)
			}
		}
	}
	if count >= shownFrames {
		l.outermost = last
	}
}
