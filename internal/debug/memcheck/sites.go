package memcheck

import (
	"github.com/emterp/emterp/internal/debug/proc"
	"github.com/emterp/emterp/vm"
)

// site numbers a call stack, from one.
type site uint32

// siteFrames reaches through the layers of an unoptimised C++ container.
const siteFrames = 12

// trace holds frames, innermost first, as a function in the upper half and a position in the lower.
type trace [siteFrames]uint64

// maxSites bounds the stacks that are told apart. Later ones keep fewer frames.
const maxSites = 1 << 16

// sites only grows, so going back in time leaves it sound.
type sites struct {
	traces   []trace // with source offsets
	byOffset map[trace]site
	// byPC spares the search for offsets. It is good for one image.
	byPC  map[trace]site
	image *vm.Image
}

// here returns the site of the allocator's caller.
func (s *sites) here(in proc.Process) site {
	if s.image != in.Image() || len(s.byPC) > maxSites {
		s.image, s.byPC = in.Image(), map[trace]site{}
	}
	m := in.Machine()
	var pcs trace
	count := min(m.Depth()-1, siteFrames)
	for i := range count {
		place := m.Place(m.Depth() - 1 - i)
		pcs[i] = uint64(place.Func)<<32 | uint64(place.PC)
	}
	if known, ok := s.byPC[pcs]; ok {
		return known
	}
	var offsets trace
	for i := range count {
		if f := in.FrameAt(in.Depth() - 1 - i); i < 3 || len(s.traces) < maxSites {
			offsets[i] = uint64(f.Func)<<32 | uint64(in.Offset(f))
		}
	}
	if s.byOffset[offsets] == 0 {
		if s.traces = append(s.traces, offsets); s.byOffset == nil {
			s.byOffset = map[trace]site{}
		}
		s.byOffset[offsets] = site(len(s.traces))
	}
	s.byPC[pcs] = s.byOffset[offsets]
	return s.byOffset[offsets]
}

// frames yields the functions and offsets of a site, innermost first.
func (s *sites) frames(at site) func(yield func(fn, offset uint32) bool) {
	return func(yield func(fn, offset uint32) bool) {
		for _, frame := range s.traces[at-1] {
			if frame == 0 || !yield(uint32(frame>>32), uint32(frame)) {
				return
			}
		}
	}
}
