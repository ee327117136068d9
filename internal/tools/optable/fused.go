package optable

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed fused.txt
var fusedText string

// Step is one op of a superinstruction. Forwarded names its operand that is the previous op's
// result, and stays in a machine register; it may be empty.
type Step struct {
	*Op
	Forwarded string
}

// Fused returns the superinstructions: runs of ops that the VM executes with one dispatch.
func Fused(ops []*Op) ([][]Step, error) {
	var runs [][]Step
	for line := range strings.Lines(fusedText) {
		if line[0] == '#' {
			continue
		}
		var run []Step
		for field := range strings.FieldsSeq(line) {
			name, forwarded, _ := strings.Cut(field, ":")
			i := slices.IndexFunc(ops, func(op *Op) bool { return op.Name == name })
			if i < 0 || ops[i].Slow || len(run) > 0 && (run[len(run)-1].Ends || run[len(run)-1].Leaves) {
				return nil, fmt.Errorf("fused.txt: %s cannot stand in %q", name, line)
			}
			run = append(run, Step{ops[i], forwarded})
		}
		runs = append(runs, run)
	}
	return runs, nil
}
