package reloop

import "slices"

// maxNesting bounds the search for loops within loops. Deeper ones dispatch to each of their nodes,
// which keeps the time linear.
const maxNesting = 32

type dispatcher struct {
	*graph
	region   []int // which set of nodes each belongs to just now
	regions  int
	redirect map[int]detour
}

// detour is the way to an entry of a loop that has several.
type detour struct{ header, label int }

// withDispatchers returns a reducible graph that does the same.
func (g *graph) withDispatchers() *graph {
	d := dispatcher{graph: g, region: make([]int, len(g.nodes)), redirect: map[int]detour{}}
	g.labels = map[int]int{}
	d.split(g.order, 0)
	for _, from := range g.order {
		// Each branch sets the label itself: a shared setter would be a second way into the loop.
		for i, to := range g.nodes[from].Succs {
			if way, ok := d.redirect[to]; ok {
				g.nodes[from].Succs[i] = len(g.nodes)
				g.labels[len(g.nodes)] = way.label
				g.nodes = append(g.nodes, Node{Succs: []int{way.header}})
			}
		}
	}
	fixed := analyse(g.nodes)
	fixed.given, fixed.labels = g.given, g.labels
	return fixed
}

// split finds the loops among nodes, then those within them.
func (d *dispatcher) split(nodes []int, depth int) {
	for _, loop := range d.components(nodes) {
		var entries, rest []int
		for _, n := range loop {
			if depth == maxNesting || slices.ContainsFunc(d.preds[n], func(p int) bool { return d.region[p] != d.region[n] }) {
				entries = append(entries, n)
			} else {
				rest = append(rest, n)
			}
		}
		if len(entries) > 1 {
			for label, entry := range entries {
				d.redirect[entry] = detour{len(d.nodes), label}
			}
			d.nodes = append(d.nodes, Node{Succs: entries, Table: true})
		}
		d.split(rest, depth+1)
	}
}

// components returns the strongly connected sets of several nodes, and gives each a region. It is
// Kosaraju's algorithm, on an order of its own because leaving nodes out changes the search.
func (d *dispatcher) components(nodes []int) (loops [][]int) {
	unvisited, visited := d.regions+1, d.regions+2
	d.regions += 2
	for _, n := range nodes {
		d.region[n] = unvisited
	}
	var postorder []int
	var visit func(n int)
	visit = func(n int) {
		if d.region[n] == unvisited {
			d.region[n] = visited
			for _, to := range d.nodes[n].Succs {
				visit(to)
			}
			postorder = append(postorder, n)
		}
	}
	for _, n := range nodes {
		visit(n)
	}
	for _, root := range slices.Backward(postorder) {
		if d.region[root] != visited {
			continue
		}
		d.regions++
		d.region[root] = d.regions
		loop := []int{root}
		for i := 0; i < len(loop); i++ {
			for _, p := range d.preds[loop[i]] {
				if d.region[p] == visited {
					d.region[p], loop = d.regions, append(loop, p)
				}
			}
		}
		if len(loop) > 1 {
			loops = append(loops, loop)
		}
	}
	return loops
}
