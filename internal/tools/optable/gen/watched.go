package main

import (
	"slices"

	"github.com/emterp/emterp/internal/tools/codegen"
	"github.com/emterp/emterp/internal/tools/optable"
)

// watchedRuns is how many runs of ops the watched loop fuses. More would make the debugger faster and every build slower.
const watchedRuns = 400

// watchedLoop writes the loop that also looks at the shadow memory. It runs the same linked code as the
// fast loop. Where it lacks a superinstruction, it executes the longest beginning of it that it has. That is
// at least the first op, and the others are still in the code.
func watchedLoop(ops []*optable.Op, fused [][]optable.Step) *codegen.File {
	runs := mostUseful(fused)
	opcodes := make([][]int, len(runs))
	for i, op := range ops {
		if !op.Slow {
			runs = append(runs, []optable.Step{{Op: op}})
			opcodes = append(opcodes, []int{i})
		}
	}
	for i, run := range fused {
		served := longestBeginning(runs, run)
		opcodes[served] = append(opcodes[served], len(ops)+i)
	}

	f := codegen.NewFile("../../../vm/watched_gen.go", "vm", "!emterp_lint")
	f.Line("%s\n// %s\n"+loopStart, imports, "watched is fast for a store with a shadow.", "watched", "", "guard := uint64(m.store.module.NullGuard)")
	for i, run := range runs {
		handler(f, run, true, opcodes[i]...)
	}
	f.Line(loopEnd, "flagged:\nm.event, m.allowed = Flagged, uintptr(pc)\ngoto save")
	return f
}

// mostUseful returns the first distinct runs of two or more ops. They forward no operand, so each serves all forms of its run.
func mostUseful(fused [][]optable.Step) (runs [][]optable.Step) {
	for _, run := range fused {
		var plain []optable.Step
		for _, step := range run {
			plain = append(plain, optable.Step{Op: step.Op})
		}
		known := slices.ContainsFunc(runs, func(other []optable.Step) bool { return slices.Equal(other, plain) })
		if len(runs) < watchedRuns && len(run) > 1 && !known {
			runs = append(runs, plain)
		}
	}
	return runs
}

// longestBeginning returns the index of the longest candidate that run begins with.
func longestBeginning(candidates [][]optable.Step, run []optable.Step) int {
	sameOp := func(a, b optable.Step) bool { return a.Op == b.Op }
	best := -1
	for i, c := range candidates {
		begins := len(c) <= len(run) && slices.EqualFunc(c, run[:len(c)], sameOp)
		if begins && (best < 0 || len(c) > len(candidates[best])) {
			best = i
		}
	}
	return best
}
