// Package reloop turns a control-flow graph into WebAssembly's nested blocks, loops and branches.
//
// A reducible graph needs no added state. Each node is placed under its immediate dominator: inline
// if one branch leads to it, and otherwise after a block that the branches leave. A loop with
// several entries first gets one header that dispatches on a label variable.
package reloop

// Node is a basic block. Node 0 is the entry, and nothing branches to it.
type Node struct {
	// Succs is empty, a jump's target, the targets if true and if false, or the targets of a Table.
	Succs []int
	Table bool
}

// Kind is what a Step emits.
type Kind byte

// The kinds of steps.
const (
	Code     Kind = iota // Node's instructions, without its branch
	Block                // block
	Loop                 // loop
	If                   // Node's condition, negated if Negate; if
	End                  // end
	Br                   // br Depth
	BrIf                 // Node's condition, negated if Negate; br_if Depth
	BrTable              // Node's index; br_table, where Depths matches its Succs
	SetLabel             // store Node in the label variable
	Dispatch             // load the label variable; br_table Depths
)

// Step is one piece of structured code. Control never runs off the end of the last.
type Step struct {
	Kind   Kind
	Negate bool
	Node   int
	Depth  int
	Depths []int
}

const none = -1

type structurer struct {
	*graph
	inside, after [][]int // the followers of each node, within and past the loop that it heads
	isFollower    []bool  // placed after a block, rather than at the one branch that leads to it
	size          []int   // nodes in the dominator subtree
	blockAt       []int   // the step that opens the block before a follower
	loopAt        []int
	steps         []Step
	used          []bool // whether a branch names a step
}

// Structure orders the nodes that the entry reaches. It may change their Succs.
func Structure(nodes []Node) []Step {
	g := analyse(nodes)
	if !g.reducible() {
		g = g.withDispatchers()
	}
	n := len(g.nodes)
	s := structurer{
		graph: g, inside: make([][]int, n), after: make([][]int, n), isFollower: make([]bool, n), size: make([]int, n),
		blockAt: make([]int, n), loopAt: make([]int, n), steps: make([]Step, 0, 3*n),
	}
	s.placeFollowers()
	s.tree(0, none)
	return s.resolve()
}

func (s *structurer) placeFollowers() {
	exited := s.exitedLoops()
	for i := len(s.order) - 1; i > 0; i-- {
		n := s.order[i]
		s.size[n]++
		s.size[s.idom[n]] += s.size[n]
	}
	for _, n := range s.order[1:] {
		forward := 0
		for _, p := range s.preds[n] {
			if !s.retreats(p, n) {
				forward++
			}
		}
		switch owner := s.idom[n]; {
		case exited[n] != none:
			s.after[exited[n]] = append(s.after[exited[n]], n)
		case forward > 1 || s.nodes[owner].Table:
			s.inside[owner] = append(s.inside[owner], n)
		default:
			continue
		}
		s.isFollower[n] = true
	}
}

func (s *structurer) add(step Step) int {
	s.steps, s.used = append(s.steps, step), append(s.used, false)
	return len(s.steps) - 1
}

// tree emits n and all that it dominates. Running off the end of that reaches next.
func (s *structurer) tree(n, next int) {
	afterLoop := s.open(s.after[n], next)
	if s.isHeader[n] {
		s.loopAt[n] = s.add(Step{Kind: Loop})
	}
	s.node(n, s.open(s.inside[n], afterLoop))
	s.close(s.inside[n], afterLoop)
	if s.isHeader[n] {
		s.add(Step{Kind: End})
	}
	s.close(s.after[n], next)
}

// open starts a block for each follower, and returns what the end of the innermost reaches.
func (s *structurer) open(followers []int, next int) int {
	for i := len(followers) - 1; i >= 0; i-- {
		next = followers[i]
		s.blockAt[next] = s.add(Step{Kind: Block})
	}
	return next
}

func (s *structurer) close(followers []int, next int) {
	for i, n := range followers {
		s.add(Step{Kind: End})
		if i+1 < len(followers) {
			s.tree(n, followers[i+1])
		} else {
			s.tree(n, next)
		}
	}
}

func (s *structurer) node(n, next int) {
	node, table := &s.nodes[n], BrTable
	switch {
	case n < s.given:
		s.add(Step{Kind: Code, Node: n})
	case node.Table:
		table = Dispatch
	default:
		s.add(Step{Kind: SetLabel, Node: s.labels[n]})
	}
	switch {
	case node.Table:
		labels := make([]int, len(node.Succs))
		for i, to := range node.Succs {
			labels[i] = s.label(n, to)
		}
		s.add(Step{Kind: table, Node: n, Depths: labels})
	case len(node.Succs) == 1:
		s.jump(n, node.Succs[0], next)
	case len(node.Succs) == 2:
		s.branch(n, next)
	}
}

func (s *structurer) inline(from, to int) bool { return !s.isFollower[to] && !s.retreats(from, to) }

// label returns the step that opens what a branch from one node to another must name.
func (s *structurer) label(from, to int) int {
	at := s.blockAt[to]
	if s.retreats(from, to) {
		at = s.loopAt[to]
	}
	s.used[at] = true
	return at
}

func (s *structurer) jump(from, to, next int) {
	if s.inline(from, to) {
		s.tree(to, next)
	} else if to != next {
		s.add(Step{Kind: Br, Depth: s.label(from, to)})
	}
}

func (s *structurer) branch(n, next int) {
	taken, other := s.nodes[n].Succs[0], s.nodes[n].Succs[1]
	nest := s.inline(n, taken) && s.inline(n, other)
	negate := s.inline(n, taken) || taken == next && !s.inline(n, other)
	if nest {
		// Nesting the smaller side keeps a chain of tests flat.
		negate = s.size[taken] > s.size[other]
	}
	if negate {
		taken, other = other, taken
	}
	if nest {
		s.add(Step{Kind: If, Node: n, Negate: negate})
		s.tree(taken, none)
		s.add(Step{Kind: End})
	} else {
		s.add(Step{Kind: BrIf, Node: n, Negate: negate, Depth: s.label(n, taken)})
	}
	s.jump(n, other, next)
}

// resolve drops the blocks that no branch names, and turns labels into depths.
func (s *structurer) resolve() []Step {
	level := make([]int, len(s.steps))
	var kept []bool
	steps, depth := s.steps[:0], 0
	for i, step := range s.steps {
		keep := true
		switch step.Kind {
		case Block, Loop, If:
			keep = step.Kind != Block || s.used[i]
			kept = append(kept, keep)
			if keep {
				depth++
			}
			level[i] = depth
		case End:
			keep, kept = kept[len(kept)-1], kept[:len(kept)-1]
			if keep {
				depth--
			}
		case Br, BrIf:
			step.Depth = depth - level[step.Depth]
		case BrTable, Dispatch:
			for j, label := range step.Depths {
				step.Depths[j] = depth - level[label]
			}
		}
		if keep {
			steps = append(steps, step)
		}
	}
	return steps
}
