package bind

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// The guest knows a Go function by a key. Zero is null. Then come the kept ones, by slot; then as many for C
// functions that are lent for a call; and after those, each std::function has one of its own.

// Keep puts a function into a slot, where the guest can call it after the call that passes it. nil empties the slot.
func Keep[F any](g *Guest, slot int, fn F) (F, error) {
	if slot < 0 || slot >= len(g.kept) {
		return fn, fmt.Errorf("there is no slot %d among the %d for callbacks: raise --callback-slots", slot, len(g.kept))
	}
	if g.kept[slot] = nil; closureOf(fn) != nil {
		g.kept[slot] = fn
	}
	return fn, nil
}

// closureOf tells function values apart, which Go cannot compare. F must be a function type.
func closureOf[F any](fn F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&fn)) }

// keptKey returns the key of a function that has been kept, or zero.
func keptKey[F any](g *Guest, fn F) uint32 {
	return uint32(1 + slices.IndexFunc(g.kept, func(kept any) bool {
		other, sameType := kept.(F)
		return sameType && closureOf(other) == closureOf(fn)
	}))
}

// FunctionPointer returns a C function pointer for the callback type of an index.
func FunctionPointer[F any](c *Call, index int, fn F) uint32 {
	g := c.guest
	if closureOf(fn) == nil || c.err != nil {
		return 0
	}
	key := keptKey(g, fn)
	if key == 0 {
		if key = c.choose(c.freeKey); c.err != nil {
			return 0
		}
		g.callbacks[key], c.keys = fn, append(c.keys, key)
	}
	return c.loadWord(g.word(stateTrampolines) + 4*(uint32(index*2*len(g.kept))+key-1))
}

// freeKey takes the keys in turn, so that a pointer which the guest has wrongly kept is likely to find none.
func (c *Call) freeKey() uint32 {
	g, slots := c.guest, len(c.guest.kept)
	for range slots {
		g.lastLent = (g.lastLent + 1) % slots
		if key := uint32(slots + 1 + g.lastLent); g.callbacks[key] == nil {
			return key
		}
	}
	c.refuse(fmt.Errorf("%d callbacks are lent at once: raise --callback-slots", slots))
	return 0
}

// Closure returns the key from which the glue makes a std::function.
func Closure[F any](c *Call, fn F) uint32 {
	g := c.guest
	if closureOf(fn) == nil || c.err != nil {
		return 0
	}
	if key := keptKey(g, fn); key != 0 {
		return key
	}
	// The count is the guest's, so that a restored one is never given a key that it still has.
	key := c.choose(func() uint32 {
		key := max(g.word(stateLastKey), uint32(2*len(g.kept))) + 1
		copy(c.view(g.state+stateLastKey, 4), bytesOf([]uint32{key})) // a repeated call does not come here, so it is no part of the values
		return key
	})
	if key == 0 {
		c.refuse(errors.New("the guest has been given four billion functions: keep one, and pass that"))
		return 0
	}
	g.callbacks[key], c.closures = fn, append(c.closures, key)
	return key
}

func (c *Call) releaseClosure() {
	if key := uint32(c.Arg(0)); key > uint32(2*len(c.guest.kept)) {
		delete(c.guest.callbacks, key)
	}
}

// Callback returns the function that the guest calls, whose key is the argument of an index.
func Callback[F any](c *Call, index int) F {
	g, key := c.guest, uint32(c.Arg(index))
	found, remedy := g.callbacks[key], "it was given before the guest was saved. Pass a kept function, and keep it again after a restore"
	switch slots := uint32(len(g.kept)); {
	case key-1 < slots:
		found, remedy = g.kept[key-1], "its slot has no such function. Keep it again after a restore"
	case key <= 2*slots:
		remedy = "it was only lent for a call. Pass a kept function instead"
	}
	fn, sameType := found.(F)
	if !sameType {
		c.refuse(fmt.Errorf("%w, of the type %s: %s", ErrNoCallback, reflect.TypeFor[F](), remedy))
	}
	return fn
}
