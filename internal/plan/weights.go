package plan

import "github.com/emterp/emterp/internal/sys/parallel"

const (
	// TicksPerPoll is how much Estimated work passes between polls: some milliseconds.
	TicksPerPoll = 1 << 25
	// maxTurn is the most that a turn counts, so that a poll's new ticks outlast it.
	maxTurn = TicksPerPoll / 2
	// MinTurn is the least that a loop's turn counts, since a few instructions can miss every cache.
	MinTurn = 256
	// maxUnchecked is the most instructions that a call may run before it needs a check of its own.
	maxUnchecked = 4000
)

// weigh picks the checked entries, and finds for each node the most instructions that calling it can
// run outside loops and checked callees.
func (p *Plan) weigh() {
	nodes := len(p.Graph.Callees)
	p.Checked, p.weights = make([]bool, nodes), make([]int32, nodes)
	p.checkRecursions()
	for _, layer := range p.layers() {
		weights := make([]int32, len(layer))
		_ = parallel.Each(len(layer), func(paths *PathFinder, i int) error {
			weights[i] = p.measure(paths, layer[i])
			return nil
		})
		// The results are stored afterwards, since a call in dead code may look at any node.
		for i, node := range layer {
			p.weights[node] = weights[i]
			p.Checked[node] = p.Checked[node] || weights[i] > maxUnchecked
		}
	}
}

// checkRecursions checks the entry of one function in each cycle of the call graph.
func (p *Plan) checkRecursions() {
	g := p.Graph
	const fresh, open, done = 0, 1, 2
	state := make([]uint8, len(g.Callees))
	var visit func(node uint32)
	visit = func(node uint32) {
		state[node] = open
		for _, callee := range g.Callees[node] {
			switch {
			case state[callee] == fresh:
				visit(callee)
			case state[callee] == open && g.IsDispatch(node):
				p.Checked[callee] = true
			case state[callee] == open:
				p.Checked[node] = true
			}
		}
		state[node] = done
	}
	for node := range state {
		if state[node] == fresh {
			visit(uint32(node))
		}
	}
}

// layers groups the nodes so that each comes in a later layer than its unchecked callees.
func (p *Plan) layers() (layers [][]uint32) {
	heights := make([]int, len(p.Graph.Callees)) // a node's layer plus one, once it is known
	var height func(node uint32) int
	height = func(node uint32) int {
		if heights[node] > 0 {
			return heights[node]
		}
		layer := 0
		for _, callee := range p.Graph.Callees[node] {
			if !p.Checked[callee] {
				layer = max(layer, height(callee))
			}
		}
		if layer == len(layers) {
			layers = append(layers, nil)
		}
		layers[layer] = append(layers[layer], node)
		heights[node] = layer + 1
		return heights[node]
	}
	for node := range heights {
		height(uint32(node))
	}
	return layers
}

// measure returns the weight of a node whose callees have theirs.
func (p *Plan) measure(paths *PathFinder, node uint32) (weight int32) {
	switch g := p.Graph; {
	case g.IsDispatch(node):
		for _, callee := range g.Callees[node] {
			weight = max(weight, p.cost(callee))
		}
	case g.Module.Funcs[node].Import == nil:
		weight = paths.longest(p, node)
	}
	return weight
}

// cost is what a call of node adds to its caller's weight.
func (p *Plan) cost(node uint32) int32 {
	if p.Checked[node] {
		return 0
	}
	return p.weights[node]
}
