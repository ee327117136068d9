//go:build emterp_count

package main

import (
	"cmp"
	"log"
	"maps"
	"math"
	"slices"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/tools/fusion"
	"github.com/emterp/emterp/internal/tools/optable"
	"github.com/emterp/emterp/vm"
)

const (
	maxLength = 5
	batch     = 8
	// Two powers below one favour what is common over what one loop, or one program, does most.
	sitePower    = 0.35
	programPower = 0.5
)

type program struct {
	name      string
	functions []*function
	total     float64
}

type function struct {
	fusion.Code
	counts []vm.Count
}

func newProgram(name string, functions []vm.Counted) *program {
	p := &program{name: name}
	functions = slices.DeleteFunc(functions, func(f vm.Counted) bool { return f.Counts[0].Runs == 0 })
	// Functions are linked in parallel, and sums of floats depend on their order.
	slices.SortFunc(functions, func(a, b vm.Counted) int {
		return cmp.Or(slices.Compare(a.Code, b.Code), slices.CompareFunc(a.Counts, b.Counts, compareCounts))
	})
	for _, counted := range functions {
		f := &function{counts: counted.Counts}
		f.Reset(counted.Func)
		for _, c := range f.counts {
			p.total += math.Pow(c.Runs, sitePower)
		}
		p.functions = append(p.functions, f)
	}
	return p
}

func compareCounts(a, b vm.Count) int {
	return cmp.Or(cmp.Compare(a.Runs, b.Runs), cmp.Compare(a.Follows, b.Follows))
}

// weight is what some of the runs of instruction i count for.
func (p *program) weight(f *function, i int, runs float64) float64 {
	return runs * math.Pow(f.counts[i].Runs, sitePower-1) / p.total
}

// visit calls see for each tile that runs: with how often it does, and how often the next one follows it.
func (p *program) visit(set *fusion.Set, see func(f *function, tiles []fusion.Tile, i int, runs, follows float64)) {
	for _, f := range p.functions {
		tiles := set.Cover(&f.Code)
		arrivals := make([]float64, len(f.counts)+1)
		for i, c := range f.counts {
			runs := arrivals[i] + c.Runs - c.Follows
			if runs == 0 {
				continue
			}
			follows, end := runs, i+tiles[i].Length
			for j := i + 1; j <= end && follows > 0; j++ {
				if j == len(f.counts) {
					follows = 0
				} else {
					follows *= f.counts[j].Follows / f.counts[j-1].Runs
				}
			}
			arrivals[end] += follows
			see(f, tiles, i, runs, follows)
		}
	}
}

// sequence is a run of ops, each plus one.
type sequence [maxLength]uint16

func (s sequence) steps() (steps []fusion.Step) {
	for _, op := range s {
		if op != 0 {
			steps = append(steps, fusion.Step{Op: bytecode.Op(op - 1)})
		}
	}
	return steps
}

// split separates a superinstruction's ops from what it forwards.
func split(super []fusion.Step) (s sequence, w wiring) {
	for i, step := range super {
		s[i], w[i] = uint16(step.Op)+1, step.Forwarded
	}
	return s, w
}

func fusable(instrs []bytecode.Instr, ops []*optable.Op) (s sequence, ok bool) {
	for i, in := range instrs {
		op := ops[in.Op()]
		if i == maxLength || op.Slow || i < len(instrs)-1 && (op.Ends || op.Leaves) {
			return s, false
		}
		s[i] = uint16(in.Op()) + 1
	}
	return s, true
}

// choose joins, again and again, the neighbouring tiles whose joining saves most dispatches. It returns
// the runs of the kept superinstructions, and the wanted number of new ones.
func choose(programs []*program, kept [][]fusion.Step, ops []*optable.Op, wanted int) (chosen [][]fusion.Step) {
	known := map[sequence]bool{}
	for _, super := range kept {
		s, _ := split(super)
		if len(super) > 1 && !known[s] {
			chosen, known[s] = append(chosen, s.steps()), true
		}
	}
	for total := len(chosen) + wanted; len(chosen) < total; {
		set, scores := fusion.NewSet(chosen), map[sequence]float64{}
		for _, p := range programs {
			gains := map[sequence]float64{}
			p.visit(set, func(f *function, tiles []fusion.Tile, i int, _, follows float64) {
				if next := i + tiles[i].Length; follows > 0 {
					if s, ok := fusable(f.Instrs[i:next+tiles[next].Length], ops); ok && !known[s] {
						gains[s] += p.weight(f, i, follows)
					}
				}
			})
			for s, gain := range gains {
				scores[s] += math.Pow(gain, programPower)
			}
		}
		best := slices.SortedFunc(maps.Keys(scores), func(a, b sequence) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), slices.Compare(a[:], b[:]))
		})
		if len(best) == 0 {
			break
		}
		for _, s := range best[:min(batch, len(best))] {
			chosen, known[s] = append(chosen, s.steps()), true
		}
	}
	return chosen
}

func report(programs []*program, set *fusion.Set) {
	for _, p := range programs {
		var instructions, dispatches float64
		p.visit(set, func(_ *function, _ []fusion.Tile, _ int, runs, _ float64) { dispatches += runs })
		for _, f := range p.functions {
			for _, c := range f.counts {
				instructions += c.Runs
			}
		}
		log.Printf("%-52s %11.0f instructions, %.2f a dispatch", p.name, instructions, instructions/dispatches)
	}
}
