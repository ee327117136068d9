package reloop

import "slices"

// graph is a control-flow graph with its dominators. Nodes that the entry does not reach are left out.
type graph struct {
	nodes    []Node
	given    int         // nodes from here on dispatch, or set the label
	labels   map[int]int // what each of those sets it to
	preds    [][]int
	order    []int // reverse postorder
	rank     []int // places in order
	idom     []int
	isHeader []bool
}

func filled(n, value int) []int { return slices.Repeat([]int{value}, n) }

// Order returns the nodes that node 0 reaches, in reverse postorder.
func Order(nodes []Node) []int {
	order, _, _ := search(nodes)
	return order
}

// search walks depth first. Last successors go first, so that the order lists first ones first.
func search(nodes []Node) (order, preorder, parent []int) {
	parent = filled(len(nodes), none)
	order, preorder = make([]int, 0, len(nodes)), make([]int, 1, len(nodes))
	type frame struct{ node, left int }
	stack := []frame{{0, len(nodes[0].Succs)}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			order, stack = append(order, top.node), stack[:len(stack)-1]
			continue
		}
		top.left--
		if to := nodes[top.node].Succs[top.left]; parent[to] == none {
			parent[to], preorder = top.node, append(preorder, to)
			stack = append(stack, frame{to, len(nodes[to].Succs)})
		}
	}
	slices.Reverse(order)
	return order, preorder, parent
}

func analyse(nodes []Node) *graph {
	n := len(nodes)
	order, preorder, parent := search(nodes)
	g := &graph{nodes: nodes, given: n, order: order, preds: make([][]int, n), rank: make([]int, n), isHeader: make([]bool, n)}
	room := make([]int, 2*n) // most nodes have at most two predecessors
	for i, node := range order {
		g.rank[node], g.preds[node] = i, room[2*i:2*i:2*i+2]
	}
	for _, from := range order {
		for _, to := range nodes[from].Succs {
			g.preds[to] = append(g.preds[to], from)
			g.isHeader[to] = g.isHeader[to] || g.retreats(from, to)
		}
	}
	g.findDominators(preorder, parent)
	return g
}

func (g *graph) retreats(from, to int) bool { return g.rank[to] <= g.rank[from] }

// findDominators is Lengauer and Tarjan's algorithm, with path compression alone.
func (g *graph) findDominators(preorder, parent []int) {
	n := len(g.nodes)
	semi, best := make([]int, n), make([]int, n)
	ancestor, bucket, nextInBucket := filled(n, none), filled(n, none), make([]int, n)
	for i, v := range preorder {
		semi[v], best[v] = i, v
	}
	var eval func(v int) int
	eval = func(v int) int {
		if a := ancestor[v]; a != none && ancestor[a] != none {
			if u := eval(a); semi[u] < semi[best[v]] {
				best[v] = u
			}
			ancestor[v] = ancestor[a]
		}
		return best[v]
	}
	g.idom = make([]int, n)
	for _, w := range slices.Backward(preorder[1:]) {
		for _, v := range g.preds[w] {
			semi[w] = min(semi[w], semi[eval(v)])
		}
		s, p := preorder[semi[w]], parent[w]
		nextInBucket[w], bucket[s], ancestor[w] = bucket[s], w, p
		for v := bucket[p]; v != none; v = nextInBucket[v] {
			g.idom[v] = p
			if u := eval(v); semi[u] < semi[v] {
				g.idom[v] = u
			}
		}
		bucket[p] = none
	}
	for _, w := range preorder[1:] {
		if g.idom[w] != preorder[semi[w]] {
			g.idom[w] = g.idom[g.idom[w]]
		}
	}
}

// reducible reports whether every retreating edge goes to a dominator of its source.
func (g *graph) reducible() bool {
	// Each dominator subtree takes a range of numbers, from first.
	size, first, taken := filled(len(g.nodes), 1), make([]int, len(g.nodes)), filled(len(g.nodes), 1)
	for _, n := range slices.Backward(g.order[1:]) {
		size[g.idom[n]] += size[n]
	}
	for _, n := range g.order[1:] {
		d := g.idom[n]
		first[n] = first[d] + taken[d]
		taken[d] += size[n]
	}
	for _, to := range g.order {
		for _, from := range g.preds[to] {
			if g.retreats(from, to) && (first[from] < first[to] || first[from] >= first[to]+size[to]) {
				return false
			}
		}
	}
	return true
}

// exitedLoops gives, for each node, the header of the outermost loop that holds the node's immediate
// dominator and not the node, or none. It collapses loops into their headers, inner ones first.
func (g *graph) exitedLoops() []int {
	exited, within := filled(len(g.nodes), none), filled(len(g.nodes), none)
	var outermost func(n int) int
	outermost = func(n int) int {
		if within[n] == none {
			return n
		}
		within[n] = outermost(within[n])
		return within[n]
	}
	seen := make([]bool, len(g.nodes))
	var body []int
	for _, header := range slices.Backward(g.order) {
		body = body[:0]
		add := func(n int) {
			if n = outermost(n); n != header && !seen[n] {
				seen[n], body = true, append(body, n)
			}
		}
		for _, p := range g.preds[header] {
			if g.retreats(p, header) {
				add(p)
			}
		}
		if header == 0 {
			for _, n := range g.order {
				add(n)
			}
		}
		for i := 0; i < len(body); i++ {
			for _, p := range g.preds[body[i]] {
				add(p)
			}
			if d := outermost(g.idom[body[i]]); d != header && g.isHeader[d] {
				exited[body[i]] = d
			}
		}
		for _, n := range body {
			within[n] = header
		}
	}
	return exited
}
