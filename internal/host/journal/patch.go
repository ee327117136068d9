package journal

import (
	"slices"

	"github.com/emterp/emterp/internal/state/record"
)

// Patch is a change to a service's record, which keeps Head bytes at its start and Tail at its end.
type Patch struct {
	Service    string
	Head, Tail int
	Middle     []byte
}

// Diff returns the patches that, in order, turn one record into another. No piece of either may have changed since it
// was saved, so a piece that they share is not read.
func Diff(service string, old, now record.Parts) (patches []Patch) {
	places := make(map[*byte]int, len(old))
	for i, part := range old {
		if len(part) > 0 {
			places[&part[0]] = i
		}
	}
	head, tail := 0, old.Len()
	compare := func(was, is record.Parts) {
		if len(was) != len(is) {
			was, is = record.Parts{was.Join()}, record.Parts{is.Join()}
		}
		for i := range was {
			tail -= len(was[i])
			if p, differs := diffBytes(was[i], is[i]); differs {
				patches = append(patches, Patch{service, head + p.Head, tail + p.Tail, p.Middle})
			}
			head += len(is[i])
		}
	}
	nextOld, nextNow := 0, 0
	for i, part := range now {
		if len(part) == 0 {
			continue
		}
		if place, found := places[&part[0]]; found && place >= nextOld && len(old[place]) == len(part) {
			compare(old[nextOld:place], now[nextNow:i])
			head, tail = head+len(part), tail-len(part)
			nextOld, nextNow = place+1, i+1
		}
	}
	compare(old[nextOld:], now[nextNow:])
	return patches
}

func diffBytes(old, now []byte) (p Patch, differs bool) {
	const stride = 256 // whole strides are compared much faster than bytes
	shorter := min(len(old), len(now))
	for _, step := range []int{stride, 1} {
		for p.Head+step <= shorter && string(old[p.Head:][:step]) == string(now[p.Head:][:step]) {
			p.Head += step
		}
	}
	for _, step := range []int{stride, 1} {
		for p.Head+p.Tail+step <= shorter && string(old[len(old)-p.Tail-step:][:step]) == string(now[len(now)-p.Tail-step:][:step]) {
			p.Tail += step
		}
	}
	p.Middle = now[p.Head : len(now)-p.Tail]
	return p, p.Head < max(len(old), len(now))
}

// Apply returns the new record, for which it may overwrite the old, unless the patch cannot be of that.
func (p Patch) Apply(old []byte) ([]byte, bool) {
	if p.Head < 0 || p.Tail < 0 || p.Head > len(old) || p.Tail > len(old)-p.Head {
		return nil, false
	}
	if p.Head+len(p.Middle)+p.Tail == len(old) {
		copy(old[p.Head:], p.Middle)
		return old, true
	}
	return slices.Replace(old, p.Head, len(old)-p.Tail, p.Middle...), true
}
