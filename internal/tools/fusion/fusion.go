// Package fusion covers bytecode with superinstructions, for the VM and for the tool that chooses them.
package fusion

import (
	"slices"

	"github.com/emterp/emterp/bytecode"
)

// Step is one op of a superinstruction. Unless Forwarded is zero, the operand in that word must be the
// previous instruction's result, and comes from a machine register. That holds for a first step too.
type Step struct {
	Op        bytecode.Op
	Forwarded int
}

// Set finds the superinstructions that match at a place. It is safe for concurrent use.
type Set struct {
	supers [][]Step
	roots  [bytecode.NumOps]node
}

// node belongs to a run of ops.
type node struct {
	ops  []bytecode.Op // that can follow, each with its entry in next
	next []*node
	ends []int // the superinstructions of just this run, with the most forwarding first
}

func (n *node) after(op bytecode.Op) *node {
	if i := slices.Index(n.ops, op); i >= 0 {
		return n.next[i]
	}
	return nil
}

// NewSet indexes superinstructions.
func NewSet(supers [][]Step) *Set {
	s := &Set{supers: supers}
	for i, run := range supers {
		n := &s.roots[run[0].Op]
		for _, step := range run[1:] {
			if n.after(step.Op) == nil {
				n.ops, n.next = append(n.ops, step.Op), append(n.next, new(node))
			}
			n = n.after(step.Op)
		}
		n.ends = append(n.ends, i)
		slices.SortStableFunc(n.ends, func(a, b int) int { return forwardings(supers[b]) - forwardings(supers[a]) })
	}
	return s
}

func forwardings(run []Step) (n int) {
	for _, step := range run {
		n += min(step.Forwarded, 1)
	}
	return n
}

// Tile is what runs at one dispatch: Length instructions, as the superinstruction Super unless that is Plain.
type Tile struct {
	Super, Length int
	cost          int // from here to the function's end, when nothing jumps
}

// Plain is the Super of an instruction that runs as it is.
const Plain = -1

// dispatchCost is what a dispatch costs, where a forwarded operand saves one.
const dispatchCost = 3

// Code is a function's instructions. The zero value is ready for Reset.
type Code struct {
	Instrs []bytecode.Instr
	// forwardable has, for each instruction, a bit for each word that names the previous result.
	forwardable []uint8
	// targets marks the instructions that a jump leads to, by index and by position.
	targets, targetPCs []bool
	tiles              []Tile
}

// Reset reads a function, and reuses the storage.
func (c *Code) Reset(f *bytecode.Func) {
	c.Instrs, c.forwardable, c.targets = c.Instrs[:0], c.forwardable[:0], c.targets[:0]
	c.targetPCs = append(c.targetPCs[:0], make([]bool, len(f.Code))...)
	var previous bytecode.Instr
	for pc, in := range f.Instructions() {
		var words uint8
		for word, kind := range in.Operands() {
			switch {
			case kind == bytecode.KindJump:
				c.targetPCs[pc+int(int32(in[word]))] = true
			case kind == bytecode.KindReg && previous != nil && in[word] == previous[1]:
				words |= 1 << word
			}
		}
		c.Instrs, c.forwardable = append(c.Instrs, in), append(c.forwardable, words)
		if previous = nil; in.Op().Info().Leaves != bytecode.NoRegister {
			previous = in
		}
	}
	pc := 0
	for _, in := range c.Instrs {
		c.targets = append(c.targets, c.targetPCs[pc])
		pc += len(in)
	}
}

// Forwards reports whether a word of instruction i can be forwarded, as the first step of a tile or a later one.
// Between tiles a result stays in one of three registers, and so only for a reader of the same kind.
func (c *Code) Forwards(i, word int, first bool) bool {
	if c.forwardable[i]>>word&1 == 0 {
		return false
	}
	return !first || !c.targets[i] && c.Instrs[i-1].Op().Info().Leaves == c.Instrs[i].Op().Info().Takes
}

// Cover returns the tile to run from each instruction for the least cost, valid until the next call.
// Every instruction has its own, since a jump may land inside another's.
func (s *Set) Cover(c *Code) []Tile {
	n := len(c.Instrs)
	c.tiles = slices.Grow(c.tiles[:0], n+1)[:n+1]
	c.tiles[n] = Tile{}
	for i := n - 1; i >= 0; i-- {
		best := Tile{Plain, 1, dispatchCost + c.tiles[i+1].cost}
		for end, at := i+1, &s.roots[c.Instrs[i].Op()]; at != nil; end++ {
			if j := slices.IndexFunc(at.ends, func(super int) bool { return c.matches(s.supers[super], i) }); j >= 0 {
				if cost := dispatchCost - forwardings(s.supers[at.ends[j]]) + c.tiles[end].cost; cost <= best.cost {
					best = Tile{at.ends[j], end - i, cost}
				}
			}
			if end == n {
				break
			}
			at = at.after(c.Instrs[end].Op())
		}
		c.tiles[i] = best
	}
	return c.tiles[:n]
}

func (c *Code) matches(run []Step, start int) bool {
	for i, step := range run {
		if step.Forwarded != 0 && !c.Forwards(start+i, step.Forwarded, i == 0) {
			return false
		}
	}
	return true
}
