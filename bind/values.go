package bind

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

func modeFor(drop int) mode {
	if drop == None {
		return lend
	}
	return hand
}

// Lend puts a value into the guest's memory for the call. With a function that drops it, it is a real object.
func Lend[T any](c *Call, t Type[T], value T, drop int) uint32 {
	at := c.Reserve(t.Size())
	if drop == None {
		t.Store(c, at, value)
		return at
	}
	c.build(hand, func() { t.Store(c, at, value) })
	c.Drop(drop, at)
	return at
}

// LendAll is Lend for an array, which a zeroed element follows. A nil slice gives a null pointer.
func LendAll[T any](c *Call, t Type[T], values []T, drop int) uint32 {
	if values == nil {
		return 0
	}
	size := uint64(len(values)) * uint64(t.Size())
	at := c.reserve(size + uint64(t.Size()))
	if _, isVerbatim := t.(verbatim); isVerbatim {
		clear(c.view(at+uint32(size), t.Size()))
	} else {
		clear(c.view(at, uint32(size)+t.Size()))
	}
	c.build(modeFor(drop), func() { StoreAll(c, t, at, values) })
	c.dropAll(drop, at, uint32(len(values)), t.Size())
	return at
}

// LendPointee is Lend for what a pointer points to. A nil pointer gives a null one.
func LendPointee[T any](c *Call, t Type[T], pointer *T, drop int) uint32 {
	if pointer == nil {
		return 0
	}
	return Lend(c, t, *pointer, drop)
}

// Reference refuses a null address.
func (c *Call) Reference(at uint32) uint32 {
	if at == 0 {
		c.refuse(errors.New("nil is given for a C++ reference"))
	}
	return at
}

// Reload copies back what the guest has made of LendPointee's value.
func Reload[T any](c *Call, t Type[T], at uint32, pointer *T) {
	if pointer == nil || c.err != nil {
		return
	}
	if value := t.Load(c, at); c.err == nil {
		*pointer = value
	}
}

// Length returns that of the slices which share one parameter for it.
func (c *Call) Length(limit uint64, lengths ...int) uint64 {
	if shortest, longest := slices.Min(lengths), slices.Max(lengths); shortest != longest {
		c.refuse(fmt.Errorf("slices of %d and %d elements share one length", shortest, longest))
	} else if uint64(longest) > limit {
		c.refuse(fmt.Errorf("a slice has %d elements, and its length's type holds only %d", longest, limit))
	}
	return uint64(lengths[0])
}

// AtLeast refuses a slice that is shorter than the array which its parameter is declared as.
func (c *Call) AtLeast(wanted, length int) {
	if length < wanted {
		c.refuse(fmt.Errorf("a slice has %d elements, and its parameter is declared with %d", length, wanted))
	}
}

// LoadPointee returns a copy of the value at an address, or nil for a null one.
func LoadPointee[T any](c *Call, t Type[T], at uint32) *T {
	if at == 0 || c.err != nil {
		return nil
	}
	return new(t.Load(c, at))
}

// LoadSlice returns a copy of an array, or nil for a null address.
func LoadSlice[T any](c *Call, t Type[T], at uint32, count uint64) []T {
	if at == 0 || c.readAll(at, min(count, 1<<32)*uint64(t.Size())) == nil {
		return nil
	}
	values := make([]T, count)
	LoadAll(c, t, at, values)
	return values
}

// Give stores the result of a call from the guest.
func Give[T any](c *Call, t Type[T], at uint32, value T) {
	c.build(give, func() { t.Store(c, at, value) })
}

// Outline returns bytes that differ if the values do.
func Outline[T any](c *Call, t Type[T], values []T) []byte {
	c.outline, c.rehearsing = []byte{}, true
	StoreAll(c, t, 0, values)
	outline := c.outline
	c.outline, c.rehearsing = nil, false
	return outline
}

// Update stores what a callback has made of the guest's values, after it has dropped them. If their outline is as
// it was before, the guest's own are left alone: it may have changed or freed them meanwhile.
func Update[T any](c *Call, t Type[T], at uint32, values []T, drop int, before []byte) {
	if before != nil && bytes.Equal(before, Outline(c, t, values)) {
		return
	}
	c.build(update, func() {
		for i := 0; i < len(values) && drop != None; i++ {
			c.helper(drop, uint64(at+uint32(i)*t.Size()))
		}
		StoreAll(c, t, at, values)
	})
}

// One returns the value at a pointer as a slice, which is nil if the pointer is.
func One[T any](pointer *T) []T {
	if pointer == nil {
		return nil
	}
	return unsafe.Slice(pointer, 1)
}

// Unwrap returns the bits of a struct that is passed as its only scalar.
func Unwrap[T any](c *Call, t Type[T], value T, signed bool) uint64 {
	if c.register, c.inRegister = [8]byte{}, true; c.fn == None {
		Give(c, t, 0, value)
	} else {
		t.Store(c, 0, value)
	}
	bits := c.LoadBits(0, 0, 8*t.Size(), signed)
	c.inRegister = false
	if t.Size() < 8 {
		return uint64(uint32(bits))
	}
	return bits
}

// Wrap is the reverse of Unwrap.
func Wrap[T any](c *Call, t Type[T], bits uint64) T {
	c.inRegister = true
	Number[uint64]{}.Store(c, 0, bits)
	value := t.Load(c, 0)
	c.inRegister = false
	return value
}

var errNull = errors.New("the pointer is null")

// Read returns the value at an address.
func Read[T any](g *Guest, t Type[T], at uint32) (value T, err error) {
	c := g.Begin(context.Background(), None)
	defer c.End(&err)
	if at == 0 {
		c.refuse(errNull)
	}
	return t.Load(c, at), nil
}

// Write replaces the value at an address. The guest owns the C strings that differ from those there.
func Write[T any](g *Guest, t Type[T], at uint32, value T) (err error) {
	c := g.Begin(context.Background(), None)
	defer c.End(&err)
	if c.read(at, t.Size()); at == 0 {
		c.refuse(errNull)
	}
	c.build(update, func() { t.Store(c, at, value) })
	return nil
}
