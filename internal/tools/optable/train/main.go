//go:build emterp_count

// Command train chooses superinstructions from counted runs of the programs in programs.go, and rewrites
// fused.txt. Its output depends only on the repository, the C compiler and Duktape. Run it at the repository's root:
//
//	go run -tags emterp_count ./internal/tools/optable/train && go generate ./internal/tools/optable
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/tools/fusion"
	"github.com/emterp/emterp/internal/tools/optable"
)

var (
	wanted = flag.Int("n", 2000, "how many superinstructions the list has")
	keep   = flag.Int("keep", 1800, "how many to keep from the top of the present list")
	fuel   = flag.Int64("fuel", 2e7, "how many instructions of each program to count")
	output = flag.String("o", "internal/tools/optable/fused.txt", "the file to write")
)

const header = `# Superinstructions, written by ./train. It kept the first %d, and chose the others from %d counted runs.
# OP:OPERAND takes that operand from the op before it, in a machine register.
`

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := train(); err != nil {
		log.Fatal(err)
	}
}

func train() error {
	ops := optable.Ops()
	present, err := optable.Fused(ops)
	if err != nil {
		return err
	}
	var kept [][]fusion.Step
	for _, run := range present[:max(0, min(*keep, *wanted, len(present)))] {
		kept = append(kept, toSteps(run, ops))
	}
	programs, err := countPrograms()
	if err != nil {
		return err
	}
	// Some runs get several forms, so there are fewer new runs than free places.
	runs := choose(programs, kept, ops, (*wanted-len(kept))*3/4)
	supers := chooseForms(programs, kept, runs, ops, *wanted)
	report(programs, fusion.NewSet(supers))

	text := fmt.Appendf(nil, header, len(kept), len(programs))
	for _, super := range supers {
		text = fmt.Appendln(text, format(super, ops))
	}
	return os.WriteFile(*output, text, 0o644)
}

// toSteps converts a line of fused.txt. Only registers are forwarded, and each operand before them takes one word.
func toSteps(run []optable.Step, ops []*optable.Op) (steps []fusion.Step) {
	for _, s := range run {
		operand := slices.IndexFunc(s.Operands, func(o optable.Operand) bool { return o.Name == s.Forwarded })
		steps = append(steps, fusion.Step{Op: bytecode.Op(slices.Index(ops, s.Op)), Forwarded: operand + 1})
	}
	return steps
}

// format returns a line of fused.txt.
func format(super []fusion.Step, ops []*optable.Op) string {
	var steps []string
	for _, step := range super {
		op := ops[step.Op]
		if step.Forwarded == 0 {
			steps = append(steps, op.Name)
		} else {
			steps = append(steps, op.Name+":"+op.Operands[step.Forwarded-1].Name)
		}
	}
	return strings.Join(steps, " ")
}
