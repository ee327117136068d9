package debugger

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/host"
)

// watch is the memory of a watchpoint.
type watch struct {
	value debuginfo.Value
	host.Range
	// A local variable is watched only while function fn has a frame at this depth.
	depth int
	fn    uint32
	// following holds the instructions after those that have written it. A stop there spares a replay.
	following []site
}

// maxWatched bounds the bytes of one watchpoint.
const maxWatched = 1 << 20

// Watch stops the guest whenever the value of an expression changes while condition, unless it is
// empty, holds. The expression is evaluated once, in a frame of Stack: what is watched is that memory.
func (d *Debugger) Watch(frame int, expression, condition string) (Breakpoint, error) {
	v, err := d.Evaluate(frame, expression)
	if err != nil {
		return Breakpoint{}, err
	}
	return d.WatchVariable(v, condition)
}

// Watchable returns why the variable cannot be watched, or nil.
func (v Variable) Watchable() error {
	v = v.referent()
	switch _, size, _, ok := v.value.Place(); {
	case !ok:
		return errors.New("only a value in memory can be watched, such as a variable or *p; an optimised build may keep a variable elsewhere")
	case size == 0 || size > maxWatched:
		return errors.New("a watched value must take between 1 byte and 1 MiB")
	}
	return v.env.Check(v.value)
}

// referent is what a C++ reference stands for, since the reference itself never changes.
func (v Variable) referent() Variable {
	if target, err := v.env.Referent(v.value); err == nil {
		v.value = target
	}
	return v
}

// WatchVariable is Watch for a variable that has been found already.
func (d *Debugger) WatchVariable(v Variable, condition string) (Breakpoint, error) {
	if err := v.Watchable(); err != nil {
		return Breakpoint{}, err
	}
	v = v.referent()
	address, size, inFrame, _ := v.value.Place()
	b := &breakpoint{Breakpoint: Breakpoint{Location: v.Name, Watch: true}, watch: &watch{value: v.value, Range: host.Range{Start: address, Length: size}}}
	if inFrame {
		b.watch.depth, b.watch.fn = v.frame.depth, v.frame.site.fn
	}
	if err := b.setCondition(v.env, condition); err != nil {
		return Breakpoint{}, err
	}
	return d.add(b), nil
}

func (d *Debugger) dropWatchpoints() {
	d.breakpoints = slices.DeleteFunc(d.breakpoints, func(b *breakpoint) bool { return b.Watch })
}

func (d *Debugger) flagWatched() {
	var ranges []host.Range
	for _, b := range d.breakpoints {
		if b.Watch {
			ranges = append(ranges, b.watch.Range)
		}
	}
	d.checker.Watch(ranges)
}

// change is a write to watched memory. The VM reports it before it is made, and so it is compared with
// the old value when the debugger next has control: always before the host sees anything later.
type change struct {
	moment
	watched []watched
	// exact says that the guest is just after the write.
	exact bool
}

type watched struct {
	*breakpoint
	old, changed []byte
}

func (c *change) isFollowedBy(t tick) bool { return t <= c.at+2 }

func (d *Debugger) watchedBytes(b *breakpoint) []byte {
	data, _ := d.env(nil).Bytes(b.watch.value) // none, if the memory has yet to grow that far
	return bytes.Clone(data)
}

func (d *Debugger) noteWatched(at moment, address, size uint32) {
	p := d.current
	if p.onChange == nil || at.at >= p.until {
		return
	}
	for _, b := range d.breakpoints {
		w := b.watch
		if w == nil || uint64(w.Start) >= uint64(address)+uint64(size) || w.Start+w.Length <= address ||
			w.depth > 0 && (w.depth > d.in.Depth() || d.in.FrameAt(w.depth).Func != w.fn) {
			continue
		}
		if p.written == nil {
			p.written = &change{moment: at}
		}
		p.written.watched = append(p.written.watched, watched{breakpoint: b, old: d.watchedBytes(b)})
	}
}

// settleWrite looks at the outcome of the last write to watched memory, and reports whether it ends the run.
func (d *Debugger) settleWrite(exact bool) bool {
	p := d.current
	c := p.written
	if c == nil {
		return false
	}
	for i := range c.watched {
		c.watched[i].changed = d.watchedBytes(c.watched[i].breakpoint)
	}
	c.watched = slices.DeleteFunc(c.watched, func(w watched) bool {
		// A container has no size while it is in the middle of a change.
		return w.changed == nil || bytes.Equal(w.old, w.changed) || exact && !d.holds(w.breakpoint)
	})
	p.written, c.exact = nil, exact
	return len(c.watched) > 0 && p.onChange(c)
}

// confirm puts the guest just after a change, and keeps of it the watchpoints whose conditions hold there.
func (d *Debugger) confirm(c *change) error {
	if err := d.seek(c.moment); err != nil {
		return err
	}
	if !c.inImport() {
		p := d.instructionRun()
		if _, err := d.run(context.Background(), p); err != nil || !p.visited {
			return errors.Join(errLost, err)
		}
		for _, w := range c.watched {
			if !slices.Contains(w.watch.following, p.place.site) {
				w.watch.following = append(w.watch.following, p.place.site)
			}
		}
	}
	c.watched = slices.DeleteFunc(c.watched, func(w watched) bool { return !d.holds(w.breakpoint) })
	return nil
}

// changeStop describes a change that has been confirmed.
func (d *Debugger) changeStop(c *change, backwards bool) Stop {
	w, env := c.watched[0], d.env(nil)
	stop := d.hit(w.breakpoint)
	stop.Old, stop.New = debuginfo.Contrast(env.FormatAlone(w.watch.value.Holding(w.old), 0), env.FormatAlone(w.watch.value.Holding(w.changed), 0))
	if backwards {
		stop.Old, stop.New = stop.New, stop.Old
	}
	return stop
}

// MoveToLastChange goes back to the instruction that last changed a variable, whatever breakpoints lie between.
// If it has not changed since the start of history, or ctx ends first, the guest stays where it is and the reason says which.
func (d *Debugger) MoveToLastChange(ctx context.Context, v Variable) (Stop, error) {
	if d.stop.Reason == Exited {
		return d.stop, errors.New("the program has exited: go back a line first")
	}
	if err := d.checkpoint(); err != nil {
		return d.stop, err
	}
	from, present := d.stop, d.history.basis
	others, lastID := d.breakpoints, d.lastID
	d.breakpoints = nil
	defer func() {
		d.breakpoints, d.lastID, d.unfinished = others, lastID, nil
		d.flagWatched()
	}()
	if _, err := d.WatchVariable(v, ""); err != nil {
		return d.stop, err
	}
	stop, err := d.Move(ctx, ReverseContinue, 0)
	if stop.Breakpoint.ID = 0; err != nil || stop.Reason == Watched {
		d.stop = stop
		return stop, err
	}
	if err := d.restore(present); err != nil {
		return d.stop, err
	}
	d.stop = from
	return Stop{Reason: stop.Reason}, nil
}
