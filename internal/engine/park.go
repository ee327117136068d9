package engine

import (
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/whitelist"
)

// worker is a goroutine that runs a stack while it may have to park under unlisted frames. It takes
// turns with the scheduler, so only one of them ever runs. It is not an iter.Pull coroutine, since
// resuming one of those from a goroutine that is locked to its thread is a fatal error.
type worker struct {
	done   chan step
	resume chan step // what the import that it is parked in ends with
	parked bool
}

func (sc *scheduler) startWorker(s *stack) step {
	w := &worker{done: make(chan step), resume: make(chan step)}
	s.worker = w
	sc.crossings.shortenSlice()
	go func() { w.done <- sc.crossings.runFromBottom(s) }()
	return sc.waitForWorker(s)
}

func (sc *scheduler) waitForWorker(s *stack) step {
	result := <-s.worker.done
	if !s.worker.parked {
		s.worker = nil
	}
	return result
}

// park waits, on the worker, until the scheduler has finished the pending import.
func (sc *scheduler) park(s *stack, values []uint64) step {
	w := s.worker
	sc.Stats.Parked++
	w.parked = true
	guards := sc.crossings.setAside(s)
	w.done <- step{kind: waits}
	result := <-w.resume
	sc.crossings.takeUp(s, guards)
	w.parked = false
	if result.kind == proceeds {
		copy(values, s.pending.values[:sc.Program.shape(s.pending.fn).results])
	}
	return result
}

// unpark ends the import that a stack is parked in, and runs the stack on.
func (sc *scheduler) unpark(s *stack, result step) step {
	s.worker.resume <- result
	return sc.waitForWorker(s)
}

// abandonWorker ends a stack's goroutine, if it has one.
func (sc *scheduler) abandonWorker(s *stack) {
	if s.worker == nil {
		return
	}
	running, guards := sc.running, sc.globals.guardCount()
	sc.running = s
	sc.unpark(s, failure(backend.ErrAbandoned))
	sc.running = running
	sc.globals.setGuardCount(guards)
}

// UnlistedError reports a stop under functions that the list lacks.
type UnlistedError struct {
	// Names holds the functions in list syntax.
	Names []string
}

func (e *UnlistedError) Error() string {
	return "the program stopped under functions that its whitelist lacks; add these lines to the list:\n" + strings.Join(e.Names, "\n")
}

func (g *guest) unlistedError(s *stack) error {
	return &UnlistedError{whitelist.Names(g.Program.Module, s.unlisted())}
}

// unlisted returns the unlisted functions on a stack that is in an import.
func (s *stack) unlisted() (fns []uint32) {
	for _, l := range s.levels {
		fns = append(fns, l.guarded...)
	}
	slices.Sort(fns)
	return slices.Compact(fns)
}

// noteUnlisted reports the unlisted frames under a suspension.
func (sc *scheduler) noteUnlisted(s *stack) step {
	if s.machine.Depth() == s.topLevel().depth { // compiled code, not bytecode above it, has made the call
		sc.crossings.noteGuarded(s.topLevel())
	}
	if sc.config.Strict {
		return failure(sc.unlistedError(s))
	}
	isNew := func(fn uint32) bool { return !sc.reported[fn] }
	if !slices.ContainsFunc(s.levels, func(l level) bool { return slices.ContainsFunc(l.guarded, isNew) }) {
		return step{}
	}
	sc.reportUnlisted(slices.DeleteFunc(s.unlisted(), func(fn uint32) bool { return sc.reported[fn] }))
	return step{}
}

func (sc *scheduler) reportUnlisted(fns []uint32) {
	if sc.reported == nil {
		sc.reported = map[uint32]bool{}
	}
	for _, fn := range fns {
		sc.reported[fn] = true
	}
	if sc.config.OnUnlisted != nil && len(fns) > 0 {
		sc.config.OnUnlisted(fns)
	}
}
