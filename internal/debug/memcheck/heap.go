package memcheck

import (
	"unsafe"

	"github.com/emterp/emterp/internal/sys/memory"
)

const (
	// granule is the least that a block takes with its red zone, so no two begin in the same one.
	granule = 32
	// header is how much before a block is poisoned: the allocator's own word, or an earlier red zone.
	header = 4
	// quarantineBytes is about how much freed memory is kept from the allocator.
	quarantineBytes = 4 << 20
)

// record describes the block that begins in a granule. It stays until the memory is used again.
type record struct {
	address, size    uint32
	allocated, freed site   // freed is zero while the block is live
	next             uint32 // in the quarantine
}

const recordSize = int(unsafe.Sizeof(record{}))

// State is a Checker's own state at one moment.
type State struct {
	call           call
	oldest, newest uint32 // in the quarantine
	quarantined    uint64
	returned       [remembered]frame // newest first
}

// padded is the size of a block with its red zone, which grows with it.
func padded(size uint64) uint64 { return max(size+16+min(size/8, 240), granule) }

func (c *Checker) table() []record {
	bytes := c.records.Bytes()
	return unsafe.Slice((*record)(unsafe.Pointer(&bytes[0])), len(bytes)/recordSize)
}

// block returns the record of the block that begins at an address, or nil.
func (c *Checker) block(address uint32) *record {
	if address == 0 || address >= c.touched || c.table()[address/granule].address != address {
		return nil
	}
	return &c.table()[address/granule]
}

func (c *Checker) allocate(address, size uint32, at site) {
	end := uint64(address) + padded(uint64(size))
	if address < max(c.layout.heap, header) || end > uint64(len(c.in.Memory())) {
		return // an allocator that hands out static memory, or a broken one
	}
	shadow, table := c.shadow.Bytes(), c.table()
	// Fresh memory is clean, and a large block should not make the system supply its shadow.
	if used := min(uint32(end), c.touched); used > address {
		clear(shadow[address:used])
		for i := address / granule; i <= (used-1)/granule; i++ {
			if table[i].address != 0 && table[i].address < used {
				table[i] = record{}
			}
		}
	}
	c.touched = max(c.touched, uint32(min((end+memory.BlockSize-1)&^(memory.BlockSize-1), uint64(len(shadow)))))
	fill(shadow[address-header:address], poisoned)
	fill(shadow[address+size:end], poisoned)
	table[address/granule] = record{address: address, size: size, allocated: at}
	c.flagWatched()
}

func (c *Checker) poison(b *record, at site) {
	b.freed = at
	fill(c.shadow.Bytes()[b.address:][:b.size], poisoned)
}

func (c *Checker) enqueue(b *record) {
	s := &c.State
	if newest := c.block(s.newest); newest != nil {
		newest.next = b.address
	} else {
		s.oldest = b.address
	}
	s.newest, s.quarantined = b.address, s.quarantined+padded(uint64(b.size))
}

// exchange takes a freed block, and returns the address that the allocator should free instead, or zero.
func (c *Checker) exchange(b *record) uint32 {
	s, size := &c.State, padded(uint64(b.size))
	oldest := c.block(s.oldest)
	switch {
	case s.quarantined+size <= quarantineBytes:
		c.enqueue(b)
		return 0
	case oldest == nil || s.quarantined+size-padded(uint64(oldest.size)) > 2*quarantineBytes:
		return b.address
	}
	c.enqueue(b)
	s.oldest, s.quarantined = oldest.next, s.quarantined-padded(uint64(oldest.size))
	return oldest.address
}

// nearest returns the block that an address lies in, or else the closest one on either side.
func (c *Checker) nearest(address uint32) *record {
	table := c.table()
	var before, after *record
	for i := min(address/granule+2, c.touched/granule); i > c.layout.heap/granule && before == nil; i-- {
		if b := &table[i-1]; b.address > address {
			after = b
		} else if b.address != 0 {
			before = b
		}
	}
	if after != nil && (before == nil || uint64(address) >= uint64(before.address)+uint64(before.size)+uint64(after.address-address)) {
		return after
	}
	return before
}
