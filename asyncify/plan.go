package asyncify

import (
	"slices"

	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
)

// rewindPlan lays out the rewriting of one function.
//
// Opening a block does nothing at run time. So every block that holds an unwinding call is hoisted: it
// opens at the start of its region, which is the nearest loop or the function. One branch from there
// then reaches any call of the region, or the head of any loop in it.
type rewindPlan struct {
	fn uint32
	// temps adds a slot for each operand that has a landing between its making and its use.
	temps    unwind.Temps
	own      int     // how many locals are the function's own
	spans    []*span // the blocks in reachable code, in order; the first is the body
	landings []*landing
	shared   []uint32 // the locals that are saved at every call
	pads     []*pad   // those of the landings and of the loops that unwind
}

// target is a label in the rewritten function.
type target struct {
	hoisted bool
	results []wasm.ValType
	level   int // the number of blocks around it, once it is open
}

// span is a block, loop or if, or the body.
type span struct {
	unwinds bool // it holds an unwinding call
	hasElse bool
	label   target  // where branches go
	skip    target  // ends an if's first arm
	region  *region // the one that it begins, if any
}

// region is the body of a function or a loop, without the loops in it.
type region struct {
	targets  []*target // in the order in which they end
	landings []*landing
	loops    []*region // those that unwind
	first    int32     // the lowest number of a landing in it or its loops

	// The rest is for loops.
	pad
	live flow.Locals // at the head
	// forgotten are locals that the function saves but that are dead here. An unwind zeroes them as it leaves.
	forgotten []uint32
	// If the loop has code for an unwind that leaves it, that lies between the ends of unwind and done.
	unwind, done target
}

// pad is where a rewind arrives, just before a call or a loop.
type pad struct {
	// private are the locals saved for this call or loop only, and zeroed those that a rewind sets to zero.
	// The code for both lies between the ends of arrive and pass, and ordinary runs jump over it.
	private, zeroed []uint32
	arrive, pass    target
}

// landing is an unwinding call.
type landing struct {
	pad
	call          wasm.Instr
	offset, start uint32 // of the call and its pad
	number        int32
	reload        int // operands from this height up go back on the stack at start

	need       flow.Locals // of the function's own locals
	needSlots  []uint32
	idleLocals []uint32 // read on the way to the call, to no effect
	forgotten  []uint32 // as a loop's, for a dead end that loops branch to
}

type rewindPlanner struct {
	*rewindPlan
	scope    *unwindScope
	w        *wasm.Walker
	sites    []flow.Site
	open     []*span
	regions  []*region
	steps    []replayStep
	deadEnds []uint32 // the offsets of the merged ones
	// deep holds the slots that stay off the stack during a call, and deepHeight the height up to which it is complete.
	deep       []uint32
	deepHeight int
}

// planRewind returns nil if no call of fn can unwind.
func planRewind(scope *unwindScope, fn uint32, w *wasm.Walker) (*rewindPlan, error) {
	deadEnds := mergeDeadEnds(scope, fn, w)
	sites := flow.Sites(scope.m, fn, func(w *wasm.Walker) bool { return w.Op == wasm.OpLoop || scope.canUnwind(fn, &w.Instr) })
	if !slices.ContainsFunc(sites, func(s flow.Site) bool { return s.Op != wasm.OpLoop }) {
		return nil, nil
	}
	w.Reset(scope.m, fn)
	body := &span{unwinds: true, region: &region{}}
	plan := &rewindPlan{fn: fn, temps: unwind.Temps{Types: slices.Clone(w.Locals)}, own: len(w.Locals), spans: []*span{body}}
	p := rewindPlanner{rewindPlan: plan, scope: scope, w: w, sites: sites, deadEnds: deadEnds, open: []*span{body}, regions: []*region{body.region}}
	for w.Next() {
		if !isDead(w) {
			p.step()
		}
	}
	p.number()
	p.placeSaves()
	return plan, p.checkSavable()
}

// isDead reports whether the current instruction can be left out.
func isDead(w *wasm.Walker) bool {
	if w.Op == wasm.OpElse || w.Op == wasm.OpEnd {
		return !w.Label(0).Reachable()
	}
	return !w.Reachable()
}

func (p *rewindPlanner) step() {
	w, popped := p.w, operandsTaken(p.w)
	var live flow.Locals
	isSite := len(p.sites) > 0 && p.sites[0].Offset == w.Offset
	if isSite {
		live, p.sites = p.sites[0].Live, p.sites[1:]
	}
	switch w.Op {
	case wasm.OpBlock, wasm.OpLoop, wasm.OpIf:
		p.openSpan(live)
	case wasm.OpElse, wasm.OpEnd:
		p.closeArm()
		p.deepHeight = min(p.deepHeight, w.Label(0).Height)
	case wasm.OpCall, wasm.OpCallIndirect:
		if isSite {
			p.addLanding(live)
		}
	}
	p.deepHeight = max(min(p.deepHeight, len(w.Stack)-popped), 0)
	switch {
	case replayKinds[w.Op] == replayNever:
		p.steps = p.steps[:0]
		return
	case len(p.steps) == 2*maxReplay:
		p.steps = slices.Delete(p.steps, 0, maxReplay)
	}
	p.steps = append(p.steps, replayStep{w.Op, w.Index, w.Offset, len(w.Stack), popped})
}

func (p *rewindPlanner) region() *region { return p.regions[len(p.regions)-1] }

func (p *rewindPlanner) openSpan(liveAtHead flow.Locals) {
	s, outer := &span{}, p.region()
	p.spans, p.open = append(p.spans, s), append(p.open, s)
	if p.w.Op != wasm.OpLoop {
		s.label.results = p.w.Signature().Results
		return
	}
	s.region = &region{live: liveAtHead, done: target{results: p.w.Signature().Results}}
	outer.targets = append(outer.targets, &s.region.arrive, &s.region.pass)
	p.regions = append(p.regions, s.region)
}

func (p *rewindPlanner) closeArm() {
	s, block, r := p.open[len(p.open)-1], p.w.Label(0), p.region()
	if block.Op == wasm.OpIf {
		s.hasElse = p.w.Op == wasm.OpElse || len(block.Type.Results) > 0
		r.targets = append(r.targets, &s.skip)
	}
	if p.w.Op == wasm.OpElse || len(p.open) == 1 {
		return
	}
	p.open = p.open[:len(p.open)-1]
	parent := p.open[len(p.open)-1]
	parent.unwinds = parent.unwinds || s.unwinds
	if block.Op != wasm.OpLoop {
		s.label.hoisted, s.skip.hoisted = s.unwinds, s.unwinds && s.hasElse
		r.targets = append(r.targets, &s.label)
		return
	}
	if p.regions = p.regions[:len(p.regions)-1]; s.unwinds {
		r.arrive.hoisted = true
		p.region().loops, p.pads = append(p.region().loops, r), append(p.pads, &r.pad)
	}
}

// keptOnStack is how many operands beneath a call go back on the stack before it. The rest wait in
// their slots until they are used, so that a tall stack is not moved at every call.
const keptOnStack = 2

func (p *rewindPlanner) addLanding(live flow.Locals) {
	w, r := p.w, p.region()
	beneath := len(w.Beneath())
	exact := slices.Repeat([]bool{p.scope.needsArguments(&w.Instr)}, len(w.Stack)-beneath)
	if w.Op == wasm.OpCallIndirect {
		exact[len(exact)-1] = true
	}
	steps := p.steps[max(len(p.steps)-maxReplay, 0):]
	count, state := findReplay(steps, len(w.Stack), exact, live)
	l := &landing{call: wasm.Instr{Op: w.Op, Index: w.Index}, offset: w.Offset, start: w.Offset, idleLocals: state.idle}
	height := len(w.Stack)
	if count > 0 {
		l.start, height = steps[len(steps)-count].offset, steps[len(steps)-count].height
	}
	if l.need = live; len(state.reads)+len(state.writes) > 0 && len(live) <= maxCopiedWords {
		l.need = slices.Clone(live)
		for _, local := range state.writes {
			l.need.Remove(local)
		}
	}
	for _, local := range state.reads {
		l.need.Add(local)
	}
	l.reload = max(min(beneath, height)-keptOnStack, w.Label(0).Height)
	for ; p.deepHeight < l.reload; p.deepHeight++ {
		p.deep = append(p.deep, p.temps.Operand(p.deepHeight, w.Stack[p.deepHeight]))
	}
	for i := l.reload; i < height; i++ {
		if at := len(state.exact) - (height - i); at < 0 || state.exact[at] {
			l.needSlots = append(l.needSlots, p.temps.Operand(i, w.Stack[i]))
		} else {
			l.idleLocals = append(l.idleLocals, p.temps.Operand(i, w.Stack[i]))
		}
	}
	l.arrive.hoisted, p.pads = true, append(p.pads, &l.pad)
	p.open[len(p.open)-1].unwinds = true
	p.landings, r.landings, r.targets = append(p.landings, l), append(r.landings, l), append(r.targets, &l.arrive, &l.pass)
}

// maxCopiedWords keeps the sets of a function with very many locals from being copied at every call.
// Saving a local that the replay overwrites is only needless.
const maxCopiedWords = 64

// number gives each region's landings consecutive numbers, followed by those of its loops.
func (p *rewindPlanner) number() {
	var next int32
	for _, r := range p.unwindingRegions() {
		r.first = next
		for _, l := range r.landings {
			l.number = next
			next++
		}
	}
}

// unwindingRegions returns the body and the loops that unwind, in the order in which they begin.
func (p *rewindPlan) unwindingRegions() (regions []*region) {
	for _, s := range p.spans {
		if s.region != nil && s.unwinds {
			regions = append(regions, s.region)
		}
	}
	return regions
}
