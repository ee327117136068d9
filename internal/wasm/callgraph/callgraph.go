// Package callgraph says which functions of a module can call which.
//
// An indirect call leads to a dispatch node for its table and signature, and that node to each
// function that can be in the table with the signature. So the graph's size is linear in the module's.
package callgraph

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// Graph has a node for each function, under the function's index, followed by the dispatch nodes.
type Graph struct {
	Module *wasm.Module
	// Callees and Callers list each node's neighbours once, in ascending order.
	Callees, Callers [][]uint32

	dispatch map[wasm.IndirectCall]uint32
}

// New builds the graph of a validated module. It assumes that only the module writes its tables.
func New(m *wasm.Module) *Graph {
	g := &Graph{Module: m, Callees: make([][]uint32, len(m.Funcs)), dispatch: map[wasm.IndirectCall]uint32{}}
	for fn := range m.Funcs {
		facts := &m.Funcs[fn].Facts
		callees := slices.Clone(facts.Calls)
		for _, call := range facts.IndirectCalls {
			if _, known := g.dispatch[call]; !known {
				g.dispatch[call] = uint32(len(g.Callees))
				g.Callees = append(g.Callees, nil)
			}
			callees = append(callees, g.dispatch[call])
		}
		g.Callees[fn] = callees
	}
	for table, members := range TableMembers(m) {
		for _, fn := range members {
			if node, called := g.Dispatch(uint32(table), m.Funcs[fn].Type); called {
				g.Callees[node] = append(g.Callees[node], fn)
			}
		}
	}
	g.Callers = make([][]uint32, len(g.Callees))
	for node, callees := range g.Callees {
		slices.Sort(callees)
		g.Callees[node] = slices.Compact(callees)
		for _, callee := range g.Callees[node] {
			g.Callers[callee] = append(g.Callers[callee], uint32(node))
		}
	}
	return g
}

// WrittenTables reports for each table whether an instruction can change it.
func WrittenTables(m *wasm.Module) []bool {
	written := make([]bool, len(m.Tables))
	for fn := range m.Funcs {
		for _, table := range m.Funcs[fn].Facts.TablesWritten {
			written[table] = true
		}
	}
	return written
}

// TableMembers lists for each table the functions that can ever be in it, perhaps more than once.
func TableMembers(m *wasm.Module) [][]uint32 {
	members := make([][]uint32, len(m.Tables))
	for _, e := range m.Elems {
		for _, item := range e.Items {
			if e.Mode == wasm.Active && item.Op == wasm.OpRefFunc {
				members[e.Table] = append(members[e.Table], uint32(item.Lo))
			}
		}
	}
	var referable []uint32
	for fn := range uint32(len(m.Funcs)) {
		if m.Referable(fn) {
			referable = append(referable, fn)
		}
	}
	for table, written := range WrittenTables(m) {
		if written && m.Tables[table].Elem == wasm.FuncRef {
			members[table] = referable
		}
	}
	return members
}

// IsDispatch reports whether node stands for indirect calls, and not for a function.
func (g *Graph) IsDispatch(node uint32) bool { return int(node) >= len(g.Module.Funcs) }

// Dispatch returns the node for calls through a table with a type index, if the module has such calls.
func (g *Graph) Dispatch(table, typeIndex uint32) (uint32, bool) {
	node, ok := g.dispatch[wasm.IndirectCall{Table: table, Type: g.Module.TypeIDs[typeIndex]}]
	return node, ok
}

// Target returns the node that a reachable call instruction leads to.
func (g *Graph) Target(call *wasm.Instr) uint32 {
	if call.Op.Info().Imm == wasm.ImmIndex {
		return call.Index
	}
	node, _ := g.Dispatch(call.Index2, call.Index)
	return node
}

// Reaching marks the nodes from which a seed function can be reached, the seeds included.
// It never marks or passes through a function for which barrier, if not nil, is true.
func (g *Graph) Reaching(seed, barrier func(fn uint32) bool) []bool {
	return g.flood(g.Callers, seed, barrier)
}

// ReachableFrom is Reaching in the direction of the calls.
func (g *Graph) ReachableFrom(seed, barrier func(fn uint32) bool) []bool {
	return g.flood(g.Callees, seed, barrier)
}

func (g *Graph) flood(edges [][]uint32, seed, barrier func(fn uint32) bool) []bool {
	marked := make([]bool, len(edges))
	var work []uint32
	mark := func(node uint32) {
		if !marked[node] && (barrier == nil || g.IsDispatch(node) || !barrier(node)) {
			marked[node] = true
			work = append(work, node)
		}
	}
	for fn := range uint32(len(g.Module.Funcs)) {
		if seed(fn) {
			mark(fn)
		}
	}
	for len(work) > 0 {
		node := work[len(work)-1]
		work = work[:len(work)-1]
		for _, next := range edges[node] {
			mark(next)
		}
	}
	return marked
}
