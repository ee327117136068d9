package mir

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/frontend/llvm/reloop"
	"github.com/emterp/emterp/internal/wasm"
)

// piece is what a node of the final graph runs: a block, the copies for the phi nodes along an edge, or both.
type piece struct {
	block  *Block
	copies []move
}

type move struct{ to, from *Value }

// Compile finishes the function. If source is not nil, it adds rows to that.
func (f *Func) Compile(source *object.Source) (*object.Code, error) {
	nodes := make([]reloop.Node, len(f.blocks))
	targets := make([]int, 0, 2*len(f.blocks))
	for i, b := range f.blocks {
		start := len(targets)
		for _, e := range b.succs {
			targets = append(targets, e.to.id)
		}
		nodes[i] = reloop.Node{Succs: slices.Clip(targets[start:]), Table: b.table != nil}
	}
	order := make([]*Block, 0, len(f.blocks))
	for _, id := range reloop.Order(nodes) {
		order = append(order, f.blocks[id])
	}
	f.countUses()
	var trees eliminator
	for _, b := range order {
		trees.run(b)
	}
	variables, err := f.findLiveness(order)
	if err != nil {
		return nil, err
	}
	coalesce(order)
	e := emitter{Func: f, Writer: f.code[:0], locals: f.assignLocals(variables), source: source, label: -1}
	nodes, e.pieces = f.placeCopies(nodes)
	skipEmpty(nodes, e.pieces)
	e.function(reloop.Structure(nodes))
	if len(e.locals) > wasm.MaxLocals {
		return nil, fmt.Errorf("it needs more than %d locals", wasm.MaxLocals)
	}
	f.code = e.Writer
	return &object.Code{Locals: e.locals[len(f.params):], Bytes: slices.Clone(e.Writer), Relocs: e.relocs, Source: source}, nil
}

// placeCopies puts the copies that coalescing left at the end of their block, or in a new node if the block forks.
func (f *Func) placeCopies(nodes []reloop.Node) ([]reloop.Node, []piece) {
	pieces := make([]piece, len(nodes))
	for id, b := range f.blocks {
		pieces[id].block = b
		for i, e := range b.succs {
			var copies []move
			for _, phi := range e.to.phis {
				if arg := phi.args[e.index]; arg.op != opUndef && (arg.block == nil || arg.local() != phi.local()) {
					copies = append(copies, move{phi, arg})
				}
			}
			if b.end.op == wasm.OpBr {
				pieces[id].copies = copies
			} else if copies != nil {
				nodes[id].Succs[i] = len(nodes)
				nodes, pieces = append(nodes, reloop.Node{Succs: []int{e.to.id}}), append(pieces, piece{copies: copies})
			}
		}
	}
	return nodes, pieces
}

// skipEmpty sends branches past the nodes that only jump.
func skipEmpty(nodes []reloop.Node, pieces []piece) {
	final := make([]int, len(nodes)) // nothing branches to node 0, so that marks the unknown ones
	var follow func(n int) int
	follow = func(n int) int {
		if final[n] == 0 {
			final[n] = n // where an empty loop comes round to
			if p := pieces[n]; p.copies == nil && len(p.block.values) == 0 && p.block.end.op == wasm.OpBr {
				final[n] = follow(nodes[n].Succs[0])
			}
		}
		return final[n]
	}
	for _, node := range nodes {
		for i, to := range node.Succs {
			node.Succs[i] = follow(to)
		}
	}
}
