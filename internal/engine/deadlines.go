package engine

import (
	"math"
	"slices"
)

// noDeadline is later than any time.
const noDeadline = math.MaxUint64

// deadlines is a list of times, in which the next that is due is found in logarithmic time.
// It is a segment tree: the second half has the list, and each node n before that the earlier of 2n and 2n+1.
type deadlines []uint64

func (d deadlines) at(i int) uint64 {
	if i >= len(d)/2 {
		return noDeadline
	}
	return d[len(d)/2+i]
}

func (d *deadlines) set(i int, deadline uint64) {
	if d.at(i) == deadline {
		return
	}
	for i >= len(*d)/2 {
		grown := slices.Repeat(deadlines{noDeadline}, max(2*len(*d), 2))
		copy(grown[len(grown)/2:], (*d)[len(*d)/2:])
		grown.refresh(0, len(grown)/2)
		*d = grown
	}
	(*d)[len(*d)/2+i] = deadline
	d.refresh(i, i+1)
}

// remove takes entry i out of a list of this length.
func (d deadlines) remove(i, length int) {
	list := d[len(d)/2:][:min(length, len(d)/2)]
	if i < len(list) {
		copy(list[i:], list[i+1:])
		list[len(list)-1] = noDeadline
		d.refresh(i, len(list))
	}
}

// refresh follows a change to the entries from one index up to another.
func (d deadlines) refresh(from, to int) {
	for first, last := (len(d)/2+from)/2, (len(d)/2+to-1)/2; first > 0; first, last = first/2, last/2 {
		for n := first; n <= last; n++ {
			d[n] = min(d[2*n], d[2*n+1])
		}
	}
}

// next returns the first index, from i on, whose deadline is no later than a time, or -1.
func (d deadlines) next(i int, latest uint64) int {
	leaves := len(d) / 2
	if i >= leaves {
		return -1
	}
	n := leaves + i
	for ; d[n] > latest; n++ {
		for n%2 == 1 { // nothing is left of its parent
			n /= 2
		}
		if n == 0 {
			return -1
		}
	}
	for n < leaves {
		if n *= 2; d[n] > latest {
			n++
		}
	}
	return n - leaves
}
