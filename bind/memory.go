package bind

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/vm"
)

// mode says who owns the memory that a stored value points to.
type mode int

const (
	// lend makes a likeness of the value, all in memory that lasts as long as the call.
	lend mode = iota
	// hand makes a real object, which C++ can change and destroy. Only its C strings are lent.
	hand
	// give is hand, and the guest owns the C strings too.
	give
	// update is give over a value that is there already, whose C strings stay unless they differ.
	update
)

const alignment = 16

// word reads a field of the glue's state.
func (g *Guest) word(field uint32) uint32 {
	return binary.LittleEndian.Uint32(g.memory[g.state+field:])
}

// read returns the guest's memory in place, or nil if the call has failed.
func (c *Call) read(at, size uint32) []byte {
	g, end := c.guest, uint64(at)+uint64(size)
	if c.err != nil {
		return nil
	}
	if c.inRegister && end <= uint64(len(c.register)) {
		return c.register[at:end]
	}
	if end > uint64(len(g.memory)) {
		if g.memory = g.in.MemoryForReading(); end > uint64(len(g.memory)) {
			c.refuse(fmt.Errorf("%w: %d bytes at address %#x", vm.ErrOutOfBounds, size, at))
			return nil
		}
	}
	return g.memory[at:end]
}

// readAll is read for a size that the guest has chosen. Pointers that share memory could otherwise make a value of any size.
func (c *Call) readAll(at uint32, size uint64) []byte {
	const sharing = 4
	data := c.read(at, uint32(min(size, math.MaxUint32)))
	if c.budget += int64(len(data)); c.budget > sharing*int64(len(c.guest.memory)) {
		c.refuse(fmt.Errorf("the value is more than %d times as large as the guest's memory", sharing))
		return nil
	}
	return data
}

// readText returns the bytes of a C string.
func (c *Call) readText(at uint32) []byte {
	if at < uint32(len(c.register)) || c.read(at, 1) == nil { // no string is so near to null
		return nil
	}
	length := bytes.IndexByte(c.guest.memory[at:], 0)
	if length < 0 {
		c.guest.memory = c.guest.in.MemoryForReading()
		if length = bytes.IndexByte(c.guest.memory[at:], 0); length < 0 {
			c.refuse(fmt.Errorf("%w: the string at address %#x has no end", vm.ErrOutOfBounds, at))
			return nil
		}
	}
	return c.readAll(at, uint64(length))
}

// view returns the guest's memory for writing, or nil if nothing is to be written.
func (c *Call) view(at, size uint32) []byte {
	if c.inRegister && uint64(at)+uint64(size) <= uint64(len(c.register)) {
		return c.read(at, size)
	}
	if c.err != nil || c.rehearsing || c.script.isReplaying() {
		return nil
	}
	data, err := c.guest.in.View(at, size)
	c.refuse(err)
	return data
}

func (c *Call) loadWord(at uint32) uint32 { return Number[uint32]{}.Load(c, at) }

func (c *Call) storeWords(at uint32, words ...uint32) { c.storeBytes(at, bytesOf(words)) }

// Reserve returns the address of zeroed memory that lasts as long as the call.
func (c *Call) Reserve(size uint32) uint32 {
	at := c.reserve(uint64(size))
	clear(c.view(at, size))
	return at
}

func (c *Call) reserve(size uint64) uint32 {
	g := c.guest
	if c.err != nil || c.rehearsing {
		return 0
	}
	// A call that stops would leave its scratch memory to the next.
	if room := (size + alignment) &^ (alignment - 1); g.state != 0 && c.script == nil && room <= uint64(g.state+stateScratch+scratchSize-g.top) {
		g.top += uint32(room)
		return g.top - uint32(room)
	}
	at := c.malloc(size)
	if at != 0 {
		c.allocated = append(c.allocated, at)
	}
	return at
}

// noteSize refuses a size that the guest could have no room for.
func (c *Call) noteSize(size uint64) {
	if size > math.MaxInt32 {
		c.refuse(fmt.Errorf("%w: a value needs %d bytes", emterp.ErrOutOfMemory, size))
	}
	c.note(uint32(size))
}

func (c *Call) malloc(size uint64) uint32 {
	c.noteSize(size)
	return c.choose(func() uint32 {
		at, err := c.guest.in.Allocate(c.ctx, uint32(size))
		c.refuse(err)
		return at
	})
}

// allocate returns the memory for the contents of a std::string or a std::vector.
func (c *Call) allocate(size uint64) uint32 {
	if c.mode == lend {
		return c.reserve(size)
	}
	c.noteSize(size)
	at := c.helper(c.guest.description.Allocate, size)
	if at != 0 && !c.script.isReplaying() {
		c.parts = append(c.parts, at)
	}
	return at
}

// build stores values in a mode. C++ could not destroy half an object, so a real one is rehearsed first.
func (c *Call) build(m mode, store func()) {
	if c.mode = m; m != lend {
		c.rehearsing = true
		store()
		c.rehearsing = false
	}
	store()
	for i := 0; i < len(c.parts) && c.err != nil; i++ { // the guest has run out of memory
		c.drops = append(c.drops, drop{c.guest.description.Deallocate, c.parts[i], 1, 0})
	}
	c.mode, c.parts = lend, nil
}

// witness is shown each value that is stored, for those who must tell later whether it is the same.
func witness[T string | []byte](c *Call, data T) {
	if c.outline != nil {
		c.outline = append(binary.LittleEndian.AppendUint32(c.outline, uint32(len(data))), data...)
	}
	// This is FNV-1a, written out so that data stays on the stack.
	for i := 0; c.script != nil && i < len(data); i++ {
		c.script.digest = (c.script.digest ^ uint32(data[i])) * 16777619
	}
}
