package debugger

import (
	"context"
	"slices"
)

// visitor looks through one window of the past. It sees the stops in order, and then names the last
// that it wants, if any. Windows come latest first, and each reaches a little into the one before.
type visitor func() (visit func(*place), found func() (moment, bool))

func lastWhere(wanted func(*place) bool) visitor {
	return func() (func(*place), func() (moment, bool)) {
		var last moment
		return func(at *place) {
			if wanted(at) {
				last = at.moment
			}
		}, func() (moment, bool) { return last, last.at != 0 }
	}
}

func (d *Debugger) lastArrival() visitor {
	return func() (func(*place), func() (moment, bool)) {
		return lastWhere(d.newLines(false).arrives)()
	}
}

// lastInFrame wants the last stop of a frame that is still there at the end, and no deeper than limit.
func (d *Debugger) lastInFrame(limit nesting, wanted func() func(*place) bool) visitor {
	type candidate struct {
		moment
		nesting nesting
	}
	return func() (func(*place), func() (moment, bool)) {
		var open []candidate // outermost first
		wants, lowest := wanted(), limit
		return func(at *place) {
				isWanted := wants(at)
				if at.level > limit.level() {
					return
				}
				here := d.depthOf(at)
				outer := here
				if at.mark&markEntry != 0 {
					outer = nestingOf(at.level, 0) - 1
				}
				for lowest = min(lowest, outer); len(open) > 0 && open[len(open)-1].nesting > outer; {
					open = open[:len(open)-1]
				}
				if isWanted && here <= limit {
					open = append(slices.DeleteFunc(open, func(c candidate) bool { return c.nesting == here }), candidate{at.moment, here})
				}
			}, func() (moment, bool) {
				if limit = lowest; len(open) == 0 {
					return moment{}, false
				}
				return open[len(open)-1].moment, true
			}
	}
}

// search is a look through the past for the last stop before now that a visitor wants.
type search struct {
	stopSet
	visitor visitor
	// from is about where the past ends.
	now, from tick
	// breaks makes breakpoints and watchpoints end the search too.
	breaks bool
	// onlyBreaks says that nothing else does.
	onlyBreaks bool
}

const (
	firstWindow = tick(1 << 13)
	// overlap lets the next window decide what the start of this one could not.
	overlap = tick(1 << 13)
)

// search moves the guest to what it finds, or else to the start of history.
func (d *Debugger) search(ctx context.Context, s *search) (Stop, error) {
	for end, start, window := s.now, s.from, firstWindow; ; window = min(4*window, before(d.interval())) {
		if len(d.history.checkpoints) == 0 {
			return Stop{}, errNoHistory
		}
		if err := d.approach(start - window); err != nil {
			return Stop{}, err
		}
		if start = d.now(); ctx.Err() != nil {
			rest := *s
			rest.now, rest.from = end, min(end, s.from)
			d.unfinished = func(ctx context.Context) (Stop, error) { return d.search(ctx, &rest) }
			return Stop{Reason: Paused}, nil //nolint:nilerr // a pause is no failure
		}
		oldest := start <= d.history.checkpoints[0].at
		stop, retry, err := d.searchWindow(s, end)
		switch {
		case err != nil || stop.Reason != "":
			return stop, err
		case retry != 0:
			end, start, s.now = retry, retry, retry
		case oldest:
			return Stop{Reason: HistoryStart}, d.rewind(0)
		default:
			end = min(start+overlap, s.now)
		}
	}
}

// searchWindow looks from where the guest is until end. If the last thing there is a change whose
// condition turns out not to hold, it returns the time before which to look again.
func (d *Debugger) searchWindow(s *search, end tick) (stop Stop, retry tick, err error) {
	visit, found := s.visitor()
	var hit *breakpoint
	var hitAt moment
	var changed *change
	p := &forwardRun{stopSet: s.stopSet, after: d.now() - 1, until: end, visit: func(at *place) bool {
		if visit(at); s.breaks {
			if b := d.breakpointAt(at.site); b != nil {
				hit, hitAt = b, at.moment
			}
		}
		return false
	}}
	if p.native = s.onlyBreaks && d.mayCompile() && end-d.now() > minInterval/4; s.breaks {
		p.stopSet = p.with(d.breakSites()...)
		p.onChange = func(c *change) bool {
			changed = c
			return false
		}
	}
	if _, err := d.run(context.Background(), p); err != nil {
		return stop, 0, err
	}
	wanted, ok := found()
	switch {
	case changed != nil && changed.at >= max(hitAt.at, wanted.at):
		if err := d.confirm(changed); err != nil || len(changed.watched) == 0 {
			return stop, changed.at, err
		}
		if stop = d.changeStop(changed, true); changed.inImport() {
			_, err = d.previousInstruction(context.Background(), false)
			return stop, 0, err
		}
		return stop, 0, d.seek(changed.moment)
	case hit != nil && hitAt.at >= wanted.at:
		if err := d.seek(hitAt); err != nil {
			return stop, 0, err
		}
		return d.hit(hit), 0, nil
	case ok:
		return Stop{Reason: Stepped}, 0, d.seek(wanted)
	}
	return stop, 0, nil
}

// previousInstruction first finds the function that ran last, which has a landing shortly before.
func (d *Debugger) previousInstruction(ctx context.Context, breaks bool) (Stop, error) {
	s := &search{stopSet: stopSet{everywhere: true}, now: d.now(), from: d.now(), visitor: lastWhere(func(*place) bool { return true })}
	s.funcs = d.instructionRun().funcs
	if stop, err := d.search(ctx, s); err != nil || stop.Reason == Paused {
		return stop, err
	}
	s.funcs, s.breaks = d.instructionRun().funcs, breaks
	return d.search(ctx, s)
}

func (d *Debugger) backwards(ctx context.Context, motion Motion, f *frame) (Stop, error) {
	s := &search{now: d.now(), from: d.now(), breaks: len(d.breakpoints) > 0}
	always := func() func(*place) bool { return func(*place) bool { return true } }
	switch hasLines := len(d.info.Files()) > 0; {
	case motion == ReverseContinue && !s.breaks:
		return Stop{Reason: HistoryStart}, d.rewind(0)
	case motion == ReverseContinue:
		s.visitor, s.onlyBreaks = lastWhere(func(*place) bool { return false }), true
	case motion == ReverseFinish && f.inlining > 0:
		s.stopSet, s.visitor = d.stackPlan(markFine), d.lastInFrame(f.nesting()-1, always)
	case motion == ReverseFinish:
		call, _ := d.siteOf(d.in.FrameAt(f.depth - 1))
		s.sites, s.visitor = []site{call}, lastWhere(func(at *place) bool { return at.site == call && at.level == f.level-1 })
	case motion == ReverseStepInstruction, motion == ReverseNextInstruction && f == nil, !hasLines && (motion == ReverseStep || f == nil):
		return d.previousInstruction(ctx, s.breaks)
	case motion == ReverseStep || f == nil:
		s.everywhere, s.visitor = true, d.lastArrival()
	case !hasLines || motion == ReverseNextInstruction:
		s.stopSet, s.visitor = d.stackPlan(markCosts), d.lastInFrame(f.nesting(), always)
	default:
		s.stopSet, s.visitor = d.stackPlan(markFine), d.lastInFrame(f.nesting(), func() func(*place) bool { return d.newLines(false).arrives })
	}
	return d.search(ctx, s)
}
