package vm

import (
	"math"
	"slices"
	"sync"

	"github.com/emterp/emterp/bytecode"
)

// step is one op of a superinstruction. Unless forwarded is zero, the operand in that word must be the
// previous step's result.
type step struct {
	op        bytecode.Op
	forwarded int
}

// fusionTrie finds the superinstructions whose ops begin a run.
type fusionTrie struct {
	next map[bytecode.Op]*fusionTrie
	ends []int // indices in superinstructions, with the most forwarding first
}

var fusions = sync.OnceValue(func() *[bytecode.NumOps]fusionTrie {
	var roots [bytecode.NumOps]fusionTrie
	for i, run := range superinstructions {
		node := &roots[run[0].op]
		for _, s := range run[1:] {
			if node.next == nil {
				node.next = map[bytecode.Op]*fusionTrie{}
			}
			if node.next[s.op] == nil {
				node.next[s.op] = new(fusionTrie)
			}
			node = node.next[s.op]
		}
		node.ends = append(node.ends, i)
		slices.SortStableFunc(node.ends, func(a, b int) int { return forwardings(b) - forwardings(a) })
	}
	return &roots
})

func forwardings(super int) (n int) {
	for _, s := range superinstructions[super] {
		n += min(s.forwarded, 1)
	}
	return n
}

// linker turns bytecode into what the loop runs, and keeps its storage for the next function.
//
// Fusing changes only the opcode of a run's first instruction. The others stay where they are, so
// positions keep their meaning and jumps may land inside a run.
type linker struct {
	instrs     []bytecode.Instr
	dispatches []int    // from each instruction to the end, when nothing jumps
	opcodes    []uint32 // chosen for each instruction
}

func (l *linker) link(source *bytecode.Func) *function {
	f := &function{code: source.Code, slots: int(source.Slots)}
	l.instrs = l.instrs[:0]
	for pc, in := range source.Instructions() {
		l.instrs = append(l.instrs, in)
		info := in.Op().Info()
		if in.Op() == bytecode.OpLoop {
			f.loopHeads = append(f.loopHeads, uint32(pc+len(in)))
		}
		if info.Size > 0 {
			// Operands before an offset take one word each. An access that ends past 4 GiB always traps.
			offset := &in[1+slices.Index(info.Operands, bytecode.KindOffset)]
			*offset = uint32(min(uint64(*offset)+uint64(info.Size), math.MaxUint32))
		}
	}
	if !counting {
		l.fuse()
	}
	return f
}

// fuse covers the code with the fewest dispatches, working backwards.
func (l *linker) fuse() {
	n, roots := len(l.instrs), fusions()
	l.dispatches, l.opcodes = slices.Grow(l.dispatches[:0], n+1)[:n+1], slices.Grow(l.opcodes[:0], n)[:n]
	l.dispatches[n] = 0
	for i := n - 1; i >= 0; i-- {
		l.opcodes[i], l.dispatches[i] = l.instrs[i][0], 1+l.dispatches[i+1]
		node := &roots[l.instrs[i].Op()]
		for end := i + 1; end < n; end++ {
			if node = node.next[l.instrs[end].Op()]; node == nil {
				break
			}
			for _, super := range node.ends {
				if cost := 1 + l.dispatches[end+1]; cost <= l.dispatches[i] && forwardsHold(super, l.instrs[i:]) {
					l.opcodes[i], l.dispatches[i] = uint32(bytecode.NumOps+super), cost
					break
				}
			}
		}
	}
	for i, in := range l.instrs {
		in[0] = l.opcodes[i]
	}
}

func forwardsHold(super int, instrs []bytecode.Instr) bool {
	for i, s := range superinstructions[super] {
		if s.forwarded != 0 && instrs[i][s.forwarded] != instrs[i-1][1] {
			return false
		}
	}
	return true
}
