//go:build emterp_count

package main

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/emterp/emterp/internal/tools/fusion"
	"github.com/emterp/emterp/internal/tools/optable"
)

// wiring holds the Forwarded of each step.
type wiring [maxLength]int

// gain returns how many operands w forwards where possible holds, or -1 if it does not apply there.
func (w wiring) gain(possible wiring) (n int) {
	for step, word := range w {
		if word != 0 && word != possible[step] {
			return -1
		}
		n += min(word, 1)
	}
	return n
}

// family is a run of ops: where it runs, by the wiring that is possible there, and the forms that it has.
type family struct {
	sequence
	usage map[wiring]float64
	seen  []wiring // the keys of usage in order, so that sums are repeatable
	forms []wiring
}

// benefit is what adding a form would save. Where no form applies yet, it also saves dispatches.
func (f *family) benefit(form wiring) (total float64) {
	for _, possible := range f.seen {
		weight, had := f.usage[possible], -1
		for _, w := range f.forms {
			had = max(had, w.gain(possible))
		}
		if gain := form.gain(possible); gain > had && had < 0 {
			total += weight * float64(gain+3)
		} else if gain > had {
			total += weight * float64(gain-had)
		}
	}
	return total
}

// best returns the most useful further form: one that occurs, or what two that occur have in common.
func (f *family) best() (form wiring, benefit float64) {
	for i, a := range f.seen {
		for _, shared := range f.seen[i:] {
			for step := range shared {
				if shared[step] != a[step] {
					shared[step] = 0
				}
			}
			if gain := math.Round(1e9 * f.benefit(shared)); gain > benefit {
				form, benefit = shared, gain
			}
		}
	}
	return form, benefit
}

func families(programs []*program, kept, chosen [][]fusion.Step, ops []*optable.Op) []*family {
	set, bySequence := fusion.NewSet(chosen), map[sequence]*family{}
	for _, p := range programs {
		p.visit(set, func(f *function, tiles []fusion.Tile, i int, runs, _ float64) {
			s, ok := fusable(f.Instrs[i:i+tiles[i].Length], ops)
			if !ok {
				return
			}
			var possible wiring
			for step := range tiles[i].Length {
				for word := 4; word > 0; word-- {
					if f.Forwards(i+step, word, step == 0) {
						possible[step] = word
					}
				}
			}
			if bySequence[s] == nil {
				if bySequence[s] = (&family{sequence: s, usage: map[wiring]float64{}}); tiles[i].Length == 1 {
					bySequence[s].forms = []wiring{{}}
				}
			}
			bySequence[s].usage[possible] += p.weight(f, i, runs)
		})
	}
	for _, f := range bySequence {
		f.seen = slices.SortedFunc(maps.Keys(f.usage), func(a, b wiring) int { return slices.Compare(a[:], b[:]) })
	}
	for _, super := range kept {
		s, form := split(super)
		if f := bySequence[s]; f != nil {
			f.forms = append(f.forms, form)
		}
	}
	return slices.SortedFunc(maps.Values(bySequence), func(a, b *family) int { return slices.Compare(a.sequence[:], b.sequence[:]) })
}

// chooseForms fills the kept list up to the wanted length with forms of the chosen runs and of single ops, the most useful first.
func chooseForms(programs []*program, kept, chosen [][]fusion.Step, ops []*optable.Op, wanted int) (supers [][]fusion.Step) {
	type offer struct {
		*family
		form    wiring
		benefit float64
	}
	var offers []*offer
	for _, f := range families(programs, kept, chosen, ops) {
		form, benefit := f.best()
		offers = append(offers, &offer{f, form, benefit})
	}
	supers = slices.Clone(kept)
	for len(supers) < wanted {
		o := slices.MaxFunc(offers, func(a, b *offer) int { return cmp.Compare(a.benefit, b.benefit) })
		if o.benefit == 0 {
			break
		}
		steps := o.steps()
		for i := range steps {
			steps[i].Forwarded = o.form[i]
		}
		supers, o.forms = append(supers, steps), append(o.forms, o.form)
		o.form, o.benefit = o.best()
	}
	return supers
}
