package rewrite

import (
	"cmp"
	"slices"
)

// Origins maps positions in one function's rewritten code to offsets in the source module.
type Origins []origin

// origin says that the rewritten code from at on is the source from offset on.
type origin struct{ at, offset uint32 }

func (r *Rewriter) noteOrigin() {
	if !r.NotesOrigins {
		return
	}
	now, n := origin{uint32(len(r.out)), r.w.Offset}, len(r.origins)
	if n == 0 || now.offset-now.at != r.origins[n-1].offset-r.origins[n-1].at {
		r.origins = append(r.origins, now)
	}
}

// Source returns the source offset of a position, or zero if the function has no code.
func (o Origins) Source(at uint32) uint32 {
	if len(o) == 0 {
		return 0
	}
	i, _ := slices.BinarySearchFunc(o, at+1, func(o origin, at uint32) int { return cmp.Compare(o.at, at) })
	if i == 0 {
		return o[0].offset
	}
	source := o[i-1].offset + at - o[i-1].at
	if i < len(o) {
		source = min(source, o[i].offset-1)
	}
	return source
}

// HasLines reports whether the source has line information, without which offsets are of no use in a trap.
func (m *Module) HasLines() bool { return m.Source.Custom(".debug_line") != nil }
