package debugger

import (
	"context"
	"errors"
	"slices"

	"github.com/emterp/emterp/internal/debug/memcheck"
	"github.com/emterp/emterp/internal/engine"
	imports "github.com/emterp/emterp/internal/host/journal"
	"github.com/emterp/emterp/vm"
)

// moment is a time with the instruction that runs next. Inside an import it has no site.
type moment struct {
	at tick
	site
}

func (m moment) inImport() bool { return m.at%2 == 0 }

// place is the guest at a stop.
type place struct {
	moment
	mark mark
	// level is the depth of the stack. Any fiber is deeper than the main stack.
	level int
}

const fiberLevel = 1 << 30

func (d *Debugger) level() int {
	if d.in.InFiber() {
		return d.threadLevel() + d.in.Depth() + fiberLevel
	}
	return d.threadLevel() + d.in.Depth()
}

// siteOf returns a frame's call, or else the next instruction of it that costs fuel.
func (d *Debugger) siteOf(f engine.LiveFrame) (site, bool) {
	return d.code.next(site{f.Func, d.in.Offset(f)}, markCosts)
}

// forwardRun is one run of the guest, live or in replay, with where it may stop.
type forwardRun struct {
	stopSet
	// visit is asked, at each stop later than after and earlier than until, whether the run ends there.
	visit        func(*place) bool
	after, until tick
	// live lets the run go beyond the journal, and ends it at memory errors and changes of watched values.
	live bool
	// onChange, if not nil, takes the changes of watched values, and says whether the run ends.
	onChange func(*change) bool
	// native lets functions run as machine code. It is for a run that stops only at sites, whatever the depth of the stack.
	native bool

	place       place
	visited     bool // visit has ended the run
	unwound     bool // an exception or a longjmp has left the frame that is to finish
	nested      bool // an import is calling the guest
	crowded     bool // the history needs trimming
	written     *change
	fault       *memcheck.Error
	faultAt     moment
	faultOrigin origin
	failure     error // the trap or the exit that has ended the guest
}

// ending is how a run ended.
type ending uint8

const (
	stopped ending = iota // at a safepoint, by visit or at until
	paused                // at a safepoint, by the context
	// After the others, the guest's state is good for nothing but rewind.
	aborted
	trapped
	exited
)

// run carries out a forwardRun, and takes checkpoints on the way.
func (d *Debugger) run(ctx context.Context, p *forwardRun) (ending, error) {
	d.current = p
	d.in.ViewThread(0)
	defer func() { d.history.newest = max(d.history.newest, d.in.FuelUsed()) }()
	for {
		if err := d.prepare(p); err != nil {
			return aborted, err
		}
		d.in.SetFuel(min(d.interval(), p.until.fuel()-d.in.FuelUsed()))
		outcome, err := d.in.Run(ctx)
		_, isExit := errors.AsType[*engine.ExitError](err)
		_, isTrap := errors.AsType[*engine.Trap](err)
		switch {
		case errors.Is(err, errAborted) || p.fault != nil:
			return aborted, nil
		case p.visited:
			return stopped, nil
		case d.settleWrite(false):
			return aborted, nil
		case isTrap:
			p.failure = err
			return trapped, nil
		case isExit || err == nil && outcome == engine.Finished:
			p.failure = err
			return exited, nil
		case err != nil:
			return aborted, err
		case outcome == engine.Stopped:
			return aborted, nil
		case outcome != engine.OutOfFuel:
			return paused, nil
		case d.now() >= p.until:
			return stopped, nil
		}
		if p.live {
			d.showOutputAtSafepoint()
		}
		spacing := d.interval() / 2
		if d.history.newest = max(d.history.newest, d.in.FuelUsed()); p.crowded {
			spacing, p.crowded = 1, false
		}
		if err := d.checkpointEvery(spacing); err != nil {
			return aborted, err
		}
	}
}

// mayCompile reports whether machine code can serve the breakpoints. A watchpoint must see every store.
func (d *Debugger) mayCompile() bool {
	return d.options.Native && !slices.ContainsFunc(d.breakpoints, func(b *breakpoint) bool { return b.Watch })
}

// prepare moves the guest to the code that a run needs.
func (d *Debugger) prepare(p *forwardRun) error {
	if p.native {
		stops := map[uint32][]uint32{}
		for _, s := range p.sites {
			stops[s.fn] = append(stops[s.fn], s.offset)
		}
		if ready, err := d.in.UseCompiledCode(stops); ready || err != nil {
			return err
		}
	}
	image := d.code.image(p.stopSet)
	// A frame between safepoints needs a stop to resume from. The next slice is rid of it again.
	if depth := d.in.Depth(); depth > 0 && image != d.in.Image() {
		if f := d.in.FrameAt(depth); !f.Calling {
			here := site{f.Func, d.in.Offset(f)}
			if _, err := image.Point(here.fn, here.offset, false); err != nil {
				image = d.code.image(p.with(here))
			}
		}
	}
	return d.in.UseBytecode(image)
}

func (d *Debugger) onStop() bool {
	p := d.current
	if p.nested {
		_ = d.checker.Stop() // an import's own call cannot be stopped
		return false
	}
	fault := d.checker.Stop()
	if p.visit == nil && p.written == nil && fault == nil {
		return false
	}
	s, costs := d.siteOf(d.in.FrameAt(d.in.Depth()))
	here := moment{before(d.in.FuelUsed()), s}
	if d.settleWrite(costs && p.written != nil && p.written.isFollowedBy(here.at)) || d.raise(fault, here) {
		return true
	}
	if !costs || here.at <= p.after || p.visit == nil {
		return false
	}
	p.after, p.place = here.at, place{here, d.code.mark(s), d.level()}
	p.visited = here.at >= p.until || p.visit(&p.place)
	return p.visited
}

func (d *Debugger) onAccess(a vm.Access) bool {
	p := d.current
	if p.nested || !p.live && p.onChange == nil {
		return false
	}
	fault := d.checker.Access(a)
	if fault == nil && (!a.Write || p.onChange == nil) {
		return false
	}
	fn, offset, fuel := d.in.Accessing()
	here := moment{before(fuel), site{fn, offset}}
	if d.settleWrite(false) || d.raise(fault, here) {
		return true
	}
	if a.Write {
		d.noteWatched(here, a.Address, a.Size)
	}
	return false
}

// checkWrite judges what an import has written.
func (d *Debugger) checkWrite(w imports.Write) {
	fault := d.checker.Access(vm.Access{Address: w.Start, Size: uint32(len(w.Data)), Write: true})
	if d.raise(fault, moment{at: before(d.in.FuelUsed()) - 1}) {
		d.in.SetFuel(-1)
	}
}

// origin tells a memory error in a library by the program's own call, its kind and its block. It is
// zero for any other.
type origin struct {
	call  site
	depth int
	kind  memcheck.Kind
	block uint32
}

func (d *Debugger) originOf(fault *memcheck.Error) origin {
	depth := d.in.Depth()
	for depth > 0 && !d.info.Own(d.in.FrameAt(depth).Func) {
		depth--
	}
	if depth == 0 || depth == d.in.Depth() || fault.Size == 0 {
		return origin{}
	}
	f := d.in.FrameAt(depth)
	o := origin{call: site{f.Func, d.in.Offset(f)}, depth: depth, kind: fault.Kind}
	if fault.Block != nil {
		o.block = fault.Block.Address
	}
	return o
}

// raise reports whether a memory error ends the run. The one that the guest is stopped at does not, nor
// its repeats in a library: printf of a freed string would stop at every byte.
func (d *Debugger) raise(fault *memcheck.Error, at moment) bool {
	p := d.current
	if fault != nil && p.live && p.fault == nil && (d.stop.Reason != MemoryError || at.at > d.stop.at) {
		if o := d.originOf(fault); o == (origin{}) || o != d.stop.origin {
			p.fault, p.faultAt, p.faultOrigin = fault, at, o
		}
	}
	return p.fault != nil
}

// near is how much fuel before a time a replay leaves the tuned code, and how close it wants a checkpoint.
const near = 1 << 15

// approach puts the guest at a safepoint before a time that it has been at, and if it can at most
// a little before.
func (d *Debugger) approach(t tick) error {
	for margin := tick(2 * near); ; margin *= 16 {
		if err := d.rewind(t); err != nil || t-d.now() <= 2*margin {
			return err
		}
		p := &forwardRun{until: t - margin}
		if p.native = d.mayCompile() && t-d.now() > 4*minInterval; p.native {
			p.sites = d.breakSites() // so that it is the code that Continue has
		}
		end, err := d.run(context.Background(), p)
		if err != nil {
			return err
		}
		if end == stopped && d.now() <= t {
			return d.checkpointEvery(near)
		}
	}
}

var errLost = errors.New("the replay has left the recorded path: restart the program")

// seek puts the guest at a moment that it has been at or, for one inside an import, just after it.
func (d *Debugger) seek(m moment) error {
	if err := d.approach(m.at); err != nil {
		return err
	}
	p := &forwardRun{stopSet: stopSet{everywhere: m.inImport()}, after: m.at - 1, until: m.at + 2*near, visit: func(*place) bool { return true }}
	if !m.inImport() {
		p.sites = []site{m.site}
	}
	if _, err := d.run(context.Background(), p); err != nil || p.visited && (m.inImport() || p.place.at == m.at) {
		return err
	}
	return errLost
}
