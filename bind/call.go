package bind

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/emterp/emterp/emterp"
)

// Call is one call between the host and the guest, in either direction. Its first failure makes all later steps do nothing.
type Call struct {
	guest *Guest
	ctx   context.Context
	fn    int
	err   error
	// failed says that err is the function's own, and not about the values that cross.
	failed bool
	// stack holds the arguments of a call from the guest, and takes its result.
	stack []uint64

	// register stands in for the first bytes of memory while a struct that is passed as its only scalar is converted.
	register   [8]byte
	inRegister bool

	mode   mode
	depth  int
	budget int64 // the bytes that may still be read into strings and slices
	// rehearsing discards what is written, and makes no calls.
	rehearsing bool
	outline    []byte  // nil unless Outline is at work
	script     *script // nil unless the call may stop

	mark      uint32 // the top of the scratch memory when the call began
	allocated []uint32
	parts     []uint32 // of the real object that is being built
	drops     []drop
	loans
	// consumed are the objects that end with the call, and temporary those that the guest only lends.
	consumed, temporary []*life
	// closures are the guest's to release, once it is invoked.
	closures         []uint32
	invoked, stopped bool
}

// loans are what a call holds of the host's, also while it is stopped.
type loans struct {
	busy []*life
	keys []uint32
}

// drop destroys count values when the call ends.
type drop struct {
	fn                int
	at, count, stride uint32
}

func (g *Guest) newCall(ctx context.Context, fn int) *Call {
	var c *Call
	if last := len(g.idle) - 1; last >= 0 {
		c, g.idle = g.idle[last], g.idle[:last]
	} else {
		c = &Call{guest: g}
	}
	c.ctx, c.fn, c.mark = ctx, fn, g.top
	return c
}

// Begin starts a call of one of the guest's functions, or with None some reading and writing. It must be ended.
func (g *Guest) Begin(ctx context.Context, fn int) *Call {
	c := g.newCall(ctx, fn)
	if c.Fail(g.checkOpen()) && fn != None {
		c.Fail(g.checkReady(ctx))
	}
	if g.mayStop && fn != None && c.err == nil && ctx.Value(stopKey{g}) == true {
		c.beginScript()
	}
	return c
}

// checkReady refuses a call that could only be cut short, before any object is handed over to it.
func (g *Guest) checkReady(ctx context.Context) error {
	if g.in.Torn() {
		return emterp.ErrTorn
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return g.prepare(ctx)
}

// End gives back all that the call has held, and stores its error.
func (c *Call) End(err *error) {
	g := c.guest
	*err = c.explain()
	if c.stopped {
		g.stopped = loans{slices.Concat(g.stopped.busy, c.busy), slices.Concat(g.stopped.keys, c.keys)}
	} else {
		*err = cmp.Or(*err, c.cleanUp())
		g.repay(&c.loans)
	}
	g.top = max(c.mark, min(g.top, g.state+stateScratch))
	*c = Call{
		guest: g, allocated: c.allocated[:0], drops: c.drops[:0], loans: loans{c.busy[:0], c.keys[:0]},
		consumed: c.consumed[:0], temporary: c.temporary[:0], closures: c.closures[:0],
	}
	g.idle = append(g.idle, c)
}

func (c *Call) explain() error {
	if c.err == nil || c.failed || c.fn == None {
		return c.err
	}
	return fmt.Errorf("%s: %w", c.guest.description.Funcs[c.fn].Name, c.err)
}

// cleanUp stops at its first failure, after which the guest is in no state to go on.
func (c *Call) cleanUp() error {
	g := c.guest
	for _, l := range c.temporary {
		g.end(l, "was only lent to a callback")
	}
	if c.invoked {
		for _, l := range c.consumed {
			g.end(l, "has been destroyed or handed over")
		}
	} else {
		c.keys = append(c.keys, c.closures...)
	}
	if len(c.drops) == 0 && len(c.allocated) == 0 {
		return nil
	}
	ctx := context.WithoutCancel(c.ctx)
	for _, d := range slices.Backward(c.drops) {
		for i := range d.count {
			if _, err := g.run(ctx, d.fn, []uint64{uint64(d.at + i*d.stride)}); err != nil {
				return err
			}
		}
	}
	for _, address := range c.allocated {
		if err := g.in.Free(ctx, address); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guest) repay(l *loans) {
	for _, life := range l.busy {
		life.busy--
	}
	for _, key := range l.keys {
		delete(g.callbacks, key)
	}
}

// Invoke calls the function with the bits of its arguments, and returns those of its result.
func (c *Call) Invoke(args ...uint64) (result uint64) {
	switch {
	case c.err != nil:
		return 0
	case c.script != nil:
		return c.invokeStoppably(args)
	}
	c.invoked = true
	result, err := c.guest.run(c.ctx, c.fn, args)
	c.Fail(err)
	return result
}

// helper calls one of the functions that are for the bindings' own use.
func (c *Call) helper(fn int, args ...uint64) uint32 {
	return c.choose(func() uint32 {
		result, err := c.guest.run(c.ctx, fn, args)
		c.refuse(err)
		return uint32(result)
	})
}

// Drop has a function destroy the value at an address when the call ends.
func (c *Call) Drop(fn int, at uint32) { c.dropAll(fn, at, 1, 0) }

func (c *Call) dropAll(fn int, at, count, stride uint32) {
	if c.err == nil && fn != None {
		c.drops = append(c.drops, drop{fn, at, count, stride})
	}
}

// Fail ends the call with the function's error, unless that is nil. It reports whether the call can go on.
func (c *Call) Fail(err error) bool {
	if c.err == nil && err != nil {
		c.err, c.failed = err, true
	}
	return c.err == nil
}

// refuse ends the call because a value cannot cross.
func (c *Call) refuse(err error) {
	if c.err == nil {
		c.err = err
	}
}

// OK reports whether nothing has failed.
func (c *Call) OK() bool { return c.err == nil }

// Context returns that of the call.
func (c *Call) Context() context.Context { return c.ctx }

// Arg returns the bits of an argument that the guest has passed.
func (c *Call) Arg(i int) uint64 { return c.stack[i] }

// Return gives the guest the bits of a result.
func (c *Call) Return(bits uint64) { c.stack[0] = bits }
