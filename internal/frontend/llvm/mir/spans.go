package mir

import "sort"

// span is a half-open range of steps, which number the reads and writes of locals through the function.
type span struct{ start, end int32 }

// spanSet is a set of steps. It keeps sorted runs of spans, each at least twice as long as the next,
// so that adding to a large set does not move all of it.
type spanSet struct {
	span // from its first step to its last
	size int
	runs [][]span

	firstRun  [1][]span // room for the usual set
	firstSpan [1]span
}

func appendSpan(run []span, s span) []span {
	if n := len(run); n > 0 && run[n-1].end == s.start {
		run[n-1].end = s.end
		return run
	}
	return append(run, s)
}

// extend adds a span that follows all others, to a set that has had no add.
func (set *spanSet) extend(s span) {
	if set.runs == nil {
		set.runs, set.start = append(set.firstRun[:0], set.firstSpan[:0]), s.start
	}
	set.runs[0] = appendSpan(set.runs[0], s)
	set.end, set.size = s.end, len(set.runs[0])
}

func (set *spanSet) overlaps(small *spanSet) bool {
	for _, run := range set.runs {
		for _, spans := range small.runs {
			for _, s := range spans {
				i := sort.Search(len(run), func(i int) bool { return run[i].end > s.start })
				if i < len(run) && run[i].start < s.end {
					return true
				}
			}
		}
	}
	return false
}

// add takes over the steps of a set that does not overlap.
func (set *spanSet) add(other *spanSet) {
	set.start, set.end, set.size = min(set.start, other.start), max(set.end, other.end), set.size+other.size
	for _, run := range other.runs {
		for n := len(set.runs); n > 0 && len(set.runs[n-1]) < 2*len(run); n-- {
			run, set.runs = interleave(set.runs[n-1], run), set.runs[:n-1]
		}
		set.runs = append(set.runs, run)
	}
}

func interleave(a, b []span) []span {
	run := make([]span, 0, len(a)+len(b))
	for len(a)+len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0].start < a[0].start {
			a, b = b, a
		}
		run, a = appendSpan(run, a[0]), a[1:]
	}
	return run
}
