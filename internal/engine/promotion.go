package engine

import (
	"slices"
	"time"

	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/whitelist"
)

// promotion moves an instance to faster builds as they become ready.
//
// It takes effect only where no stack has a compiled frame. So compiled code is first asked to unwind,
// and the frames then find their way into the new code through their loops.
type promotion struct {
	// variant is nil once there is nothing faster to come.
	variant *variant
	tiers   int // of the variant's that the instance can use
	last    time.Time
	// due is the build to move to at the next chance.
	due *build
	// warming is closed once due can take over the loops that the guest was in.
	warming <-chan struct{}
	// ranUnlisted says that unlisted functions have run on the VM, where no guard counts their frames.
	ranUnlisted bool
}

// longestSlice is the most that the time between two looks counts for. Any more was spent waiting.
const longestSlice = 20 * time.Millisecond

// promotionDue counts a slice of work, and reports whether the running stack should give way for a promotion.
func (c *crossings) promotionDue(s *stack) bool {
	p := &c.promotion
	if p.variant == nil {
		return false
	}
	now := time.Now()
	var work time.Duration
	if !p.last.IsZero() {
		work = min(now.Sub(p.last), longestSlice)
	}
	p.last = now
	if !p.variant.ran(work, c.build.rank, p.tiers) {
		p.variant = nil
		return false
	}
	if best := p.variant.ready(p.tiers); best != nil && best.rank > c.build.rank {
		p.due = best
	}
	canUnwind := len(s.levels) == 0 || c.build.Metering != plan.Unmetered && c.globals.guardCount() == 0
	return p.isReady() && canUnwind && c.nested == len(s.levels) && c.parked == 0
}

// settledPlan is the plan of the last build that the instance will move to. What a user is told about a
// function then does not depend on how soon a compile ends.
func (c *crossings) settledPlan() *plan.Plan {
	if p := &c.promotion; p.variant != nil {
		return p.variant.tiers[p.tiers-1].plan()
	}
	return c.build.Plan
}

func (p *promotion) isReady() bool {
	if p.due == nil || p.warming == nil {
		return p.due != nil
	}
	select {
	case <-p.warming:
		return true
	default:
		return false
	}
}

// promote moves to the build that is due, if it can. s is about to run.
func (sc *scheduler) promote(s *stack) error {
	c := sc.crossings
	p := &c.promotion
	if !p.isReady() || c.nested+c.parked > 0 {
		return nil
	}
	// Compiled code is faster than the VM, so it stays until the frames can go straight on in the new code.
	if c.build.code != nil && p.warming == nil && p.due.code != nil {
		p.warming = p.due.loops.prepare(outermostLooping(s, p.due.Plan))
		return nil
	}
	due := p.due
	p.due, p.warming = nil, nil
	return sc.useBuild(due)
}

// useBuild moves the instance to another build. No stack may have a compiled frame.
func (sc *scheduler) useBuild(b *build) error {
	c := sc.crossings
	err := c.closeCompiled()
	if c.image == c.build.image { // any other has places that frames need
		c.image = b.image
		for other := range sc.stacks {
			other.machine.UseSibling(c.image)
		}
	}
	c.build = b
	sc.dropDirect()
	return err
}

// changeVariant follows a change of the Config's key.
func (sc *scheduler) changeVariant() error {
	c, v := sc.crossings, sc.Program.variantFor(sc.config.key())
	tiers, isSettled := sc.usableTiers(v), c.image != c.build.image
	b, err := v.start(tiers, isSettled || sc.config.Strict)
	if err != nil {
		return err
	}
	if c.promotion = (promotion{}); b.rank < tiers && !isSettled {
		c.promotion = promotion{variant: v, tiers: tiers}
	}
	return sc.useBuild(b)
}

// usableTiers returns how many of a variant's tiers the guest's memory serves.
func (g *guest) usableTiers(v *variant) int {
	if g.memory.GuardedStart() != nil {
		return len(v.tiers)
	}
	return 1
}

// outermostLooping returns the first few functions on a stack that could go on in compiled code.
func outermostLooping(s *stack, p *plan.Plan) (fns []uint32) {
	const few = 8
	for depth := 1; depth <= s.machine.Depth() && len(fns) < few; depth++ {
		if fn := s.machine.Func(depth); p.MayResume(fn) && !slices.Contains(fns, fn) {
			fns = append(fns, fn)
		}
	}
	return fns
}

// noteUnlistedInVM reports the unlisted functions among the interpreted frames of a suspension, as parking would have.
func (sc *scheduler) noteUnlistedInVM(s *stack) {
	p := sc.Program
	if !sc.crossings.promotion.ranUnlisted || !p.Suspends[s.pending.fn] || s.worker != nil || !p.incomplete() {
		return
	}
	var unlisted []uint32
	for depth := s.machine.Depth(); depth > 0; depth-- {
		if fn := s.machine.Func(depth); p.list[fn] == whitelist.Native && !sc.reported[fn] {
			unlisted = append(unlisted, fn)
		}
	}
	slices.Sort(unlisted)
	sc.reportUnlisted(slices.Compact(unlisted))
}
