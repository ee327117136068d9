package bind

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/wasmtype"
)

type stopKey struct{ *Guest }

// StopAtWaits returns a context under which a call returns [ErrWaiting] instead of waiting.
func (g *Guest) StopAtWaits(ctx context.Context) context.Context {
	g.mayStop = true
	return context.WithValue(ctx, stopKey{g}, true)
}

// script is what a call that may stop has asked for and been given while it passed its arguments. It is kept in the
// guest's memory, and so in snapshots. To go on, the call is repeated against it, and finds all at the same places.
type script struct {
	words []uint32
	// at is where it is kept, and next the word that a repeated call has come to.
	at   uint32
	next int
	// digest is that of the values which have been stored.
	digest uint32
}

func (s *script) isReplaying() bool { return s != nil && s.at != 0 }

func (c *Call) beginScript() {
	g := c.guest
	if !g.description.HasGlue {
		c.refuse(errors.New("StopAtWaits needs code that is built with the program: give emterp bind its sources"))
		return
	}
	c.script = &script{at: g.word(stateStopped)}
	if c.script.isReplaying() {
		c.script.words = c.loadScript(c.script.at)
		c.stopped = true // until it has proved to be the same call, it may give nothing back
	}
	if c.note(uint32(c.fn)); c.err == nil {
		g.repay(&loans{busy: g.stopped.busy})
		g.stopped.busy = nil
	}
}

// stoppedCallHas reports whether another call, which may have stopped before a fork or a restore, was given an object.
func (c *Call) stoppedCallHas(o *Object) bool {
	if c.err != nil || c.script != nil || o.guest != c.guest || c.guest.word(stateStopped) == 0 {
		return false
	}
	return slices.ContainsFunc(c.loadScript(c.guest.word(stateStopped)), o.contains)
}

func (c *Call) loadScript(at uint32) []uint32 {
	return LoadSlice(c, Number[uint32]{}, at+4, uint64(c.loadWord(at)))
}

// note adds to the script something that must be the same when the call is repeated.
func (c *Call) note(word uint32) {
	if c.script != nil && !c.rehearsing && c.choose(func() uint32 { return word }) != word {
		c.refuseOtherCall()
	}
}

func (c *Call) refuseOtherCall() {
	name, funcs := "a function", c.guest.description.Funcs
	if words := c.script.words; len(words) > 0 && uint64(words[0]) < uint64(len(funcs)) {
		name = funcs[words[0]].Name
	}
	c.refuse(fmt.Errorf("%w: repeat the call of %s, with the same arguments, until it has ended", emterp.ErrOverlap, name))
}

// choose returns what decide does, or what it did before the call stopped.
func (c *Call) choose(decide func() uint32) uint32 {
	switch s := c.script; {
	case c.err != nil || c.rehearsing:
		return 0
	case s == nil:
		return decide()
	case !s.isReplaying():
		s.words = append(s.words, decide())
		return s.words[len(s.words)-1]
	case s.next == len(s.words):
		c.refuseOtherCall()
		return 0
	default:
		s.next++
		return s.words[s.next-1]
	}
}

func (g *Guest) callStoppably(ctx context.Context, fn int, args []uint64) (result uint64, err error) {
	c := g.Begin(ctx, fn)
	defer c.End(&err)
	return c.Invoke(args...), nil
}

func (c *Call) invokeStoppably(args []uint64) uint64 {
	for _, arg := range args {
		c.note(uint32(arg))
		c.note(uint32(arg >> 32))
	}
	g, s := c.guest, c.script
	c.note(s.digest)
	if c.script = nil; c.err == nil && !s.isReplaying() {
		c.start(s, args)
	}
	if c.err != nil {
		return 0
	}
	// What the guest calls back is not to stop.
	c.ctx, c.invoked, g.stopped.keys = context.WithValue(c.ctx, stopKey{g}, false), true, nil
	var err error
	if g.in.InProgress() {
		_, err = g.in.Resume(c.ctx)
	}
	if c.stopped = g.in.InProgress(); c.stopped {
		c.Fail(err)
		c.Fail(ErrWaiting)
		return 0
	}
	c.storeWords(g.state+stateStopped, 0)
	c.allocated = append(c.allocated, s.at)
	if !c.Fail(err) {
		return 0
	}
	return c.results()
}

// start keeps the script and begins the call.
func (c *Call) start(s *script, args []uint64) {
	g, f := c.guest, &c.guest.description.Funcs[c.fn]
	if g.hasExited() {
		c.Fail(errExited)
	}
	at := c.malloc(uint64(4 + 4*len(s.words)))
	c.storeWords(at, append([]uint32{uint32(len(s.words))}, s.words...)...)
	values := make([]any, len(args))
	for i, t := range host.Signature(f.Signature).Params {
		values[i] = valueOf(t, args[i])
	}
	if c.err == nil && c.Fail(g.in.Start(f.Export, values...)) {
		c.storeWords(g.state+stateStopped, at)
		s.at = at
	} else if at != 0 {
		c.allocated = append(c.allocated, at)
	}
}

func (c *Call) results() (bits uint64) {
	results, err := c.guest.in.Results()
	if !c.Fail(err) {
		return 0
	}
	if len(results) > 0 {
		bits = bitsOf(results[0])
	}
	bits, err = c.guest.outcome(c.fn, bits)
	c.Fail(err)
	return bits
}

func valueOf(t wasmtype.ValType, bits uint64) any {
	switch t {
	case wasmtype.I32:
		return int32(bits)
	case wasmtype.F32:
		return math.Float32frombits(uint32(bits))
	case wasmtype.F64:
		return math.Float64frombits(bits)
	}
	return int64(bits)
}

func bitsOf(value any) uint64 {
	switch value := value.(type) {
	case int32:
		return uint64(uint32(value))
	case float32:
		return uint64(math.Float32bits(value))
	case float64:
		return math.Float64bits(value)
	}
	return uint64(value.(int64))
}
