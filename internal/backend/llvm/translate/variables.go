package translate

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// variables builds SSA form. A read that finds no value before a place where ways meet leaves a join
// there. Once the function is whole, joins get their inputs, and those with only one are forwarded to it.
type variables struct {
	types []types.Type
	joins []*join
	nodes int
	// steps is the work that is left, which keeps the time in proportion to the function.
	steps int
}

// node is a stretch of code that is entered only at its start, and left only at its end or by a trap.
type node struct {
	first, last *ir.Block
	order       int
	// merges is set if the node can have any number of predecessors. Otherwise it has at most one.
	merges bool
	preds  []*node
	values map[int]value.Value // of variables, at its end
}

// join is a variable's value at the start of a node. It stands for a phi, or for the value that it is forwarded to.
type join struct {
	at       *node
	variable int
	t        types.Type
	inputs   []value.Value
	forward  value.Value
}

func (j *join) Type() types.Type { return j.t }
func (j *join) Ident() string    { return resolved(j).Ident() }
func (j *join) String() string   { return resolved(j).String() }

func resolved(v value.Value) value.Value {
	end := v
	for j, ok := end.(*join); ok && j.forward != nil; j, ok = end.(*join) {
		end = j.forward
	}
	for j, ok := v.(*join); ok && j.forward != nil; j, ok = v.(*join) {
		v, j.forward = j.forward, end
	}
	return end
}

func (vs *variables) add(t types.Type) int {
	vs.types = append(vs.types, t)
	return len(vs.types) - 1
}

func (vs *variables) newNode(block *ir.Block, merges bool) *node {
	vs.nodes++
	return &node{first: block, last: block, order: vs.nodes, merges: merges}
}

func (n *node) set(variable int, v value.Value) {
	if n.values == nil {
		n.values = map[int]value.Value{}
	}
	n.values[variable] = v
}

func (vs *variables) get(start *node, variable int) value.Value {
	n := start
	v := n.values[variable]
	for ; v == nil && !n.merges && len(n.preds) == 1 && vs.steps > 0; v = n.values[variable] {
		n = n.preds[0]
		vs.steps--
	}
	switch {
	case v != nil:
	case n.merges:
		j := &join{at: n, variable: variable, t: vs.types[variable]}
		vs.joins, v = append(vs.joins, j), j
		n.set(variable, j)
		vs.steps -= joinCost
	default:
		v = zero(vs.types[variable])
	}
	if n != start {
		start.set(variable, v)
	}
	return v
}

// joinCost is a join's memory and time, in steps.
const joinCost = 16

func zero(t types.Type) constant.Constant {
	if integer, ok := t.(*types.IntType); ok {
		return constant.NewInt(integer, 0)
	}
	return constant.NewZeroInitializer(t)
}

// finish gives the function its phis.
func (vs *variables) finish() error {
	for i := 0; i < len(vs.joins) && vs.steps > 0; i++ {
		j := vs.joins[i]
		j.inputs = make([]value.Value, len(j.at.preds))
		for k, pred := range j.at.preds {
			j.inputs[k] = vs.get(pred, j.variable)
		}
		vs.steps -= len(j.inputs)
	}
	slices.SortStableFunc(vs.joins, func(a, b *join) int { return a.at.order - b.at.order })
	for count := len(vs.joins) + 1; len(vs.joins) < count && vs.steps > 0; {
		count = len(vs.joins)
		vs.joins = slices.DeleteFunc(vs.joins, vs.forwardIfTrivial)
	}
	if vs.steps <= 0 {
		return ErrTooComplex
	}
	phis := map[*ir.Block][]ir.Instruction{}
	for _, j := range vs.joins {
		phi := &ir.InstPhi{Typ: j.t}
		for k, pred := range j.at.preds {
			phi.Incs = append(phi.Incs, ir.NewIncoming(j.inputs[k], pred.last))
		}
		j.forward, phis[j.at.first] = phi, append(phis[j.at.first], phi)
	}
	for block, list := range phis {
		block.Insts = append(list, block.Insts...)
	}
	return nil
}

func (vs *variables) forwardIfTrivial(j *join) bool {
	var only value.Value
	for _, input := range j.inputs {
		vs.steps--
		switch input = resolved(input); {
		case input == value.Value(j) || input == only:
		case only != nil:
			return false
		default:
			only = input
		}
	}
	j.forward = only
	if only == nil { // nothing leads here
		j.forward = zero(j.t)
	}
	return true
}
