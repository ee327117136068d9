package flow

import (
	"iter"
	"math/bits"
)

// Locals is a set of local indices, with a bit for each.
type Locals []uint64

// Add puts a local in the set.
func (s Locals) Add(local uint32) { s[local/64] |= 1 << (local % 64) }

// Remove takes a local out of the set.
func (s Locals) Remove(local uint32) { s[local/64] &^= 1 << (local % 64) }

// Has reports whether a local is in the set.
func (s Locals) Has(local uint32) bool { return s[local/64]>>(local%64)&1 != 0 }

// Merge adds other's members and reports whether any was new.
func (s Locals) Merge(other Locals) (grew bool) {
	for i, word := range other {
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

// Count returns the number of members.
func (s Locals) Count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the members in order.
func (s Locals) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
