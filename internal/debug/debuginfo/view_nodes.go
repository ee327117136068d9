package debuginfo

import "strings"

// The views of the library's linked containers. Clang seldom describes their nodes, so these are the offsets in them.
// A node's value follows its links, at the first offset that suits the value's alignment.
const (
	listPrevious, listNext, listLinks          = 0, 4, 8
	forwardLinks                               = 4
	hashLinks                                  = 8 // the next node, and a hash
	treeLeft, treeRight, treeParent, treeLinks = 0, 4, 8, 13
)

// maxTreeHeight is more than that of any red-black tree in 4 GiB.
const maxTreeHeight = 64

// chain walks a container's nodes, only as far as it is asked to.
type chain struct {
	layoutReader
	nodes []uint32
	// end is what follows the last node.
	end  uint32
	next func(r *layoutReader, node uint32) uint32
}

// node returns the address of a node, or zero if damage lies on the way to it.
func (c *chain) node(index uint32) uint32 {
	for uint32(len(c.nodes)) <= index {
		last := c.nodes[len(c.nodes)-1]
		c.require(last != c.end)
		next := c.next(&c.layoutReader, last)
		if c.err != nil {
			return 0
		}
		c.nodes = append(c.nodes, next)
	}
	return c.nodes[index]
}

// linked returns the view of a chain, having checked as much of it as gets printed.
func (r *layoutReader) linked(t *Type, c *chain, count, links uint32) *view {
	w := &view{title: countedTitle(t, count), count: count, linked: true}
	element := r.argument(t, 0)
	if strings.HasSuffix(t.template, "map") {
		w.shape, element = shapeMap, pairOf(element, r.argument(t, 1))
	} else if strings.HasSuffix(t.template, "set") {
		w.shape = shapeSet
	}
	offset := alignUp(links, element.alignment())
	c.Env = r.Env
	w.element = func(i uint32) Value {
		if node := c.node(i); node != 0 && node != c.end {
			return valueAt(element, node+offset)
		}
		return Value{Type: element, err: errDamaged}
	}
	r.require(uint64(count)*(uint64(offset)+uint64(element.size)) <= uint64(len(r.Memory)))
	checked := min(count, maxElements)
	isAtEnd := c.node(checked) == c.end
	r.require(c.err == nil && isAtEnd == (checked == count))
	return w
}

func (r *layoutReader) list(v Value) *view {
	sentinel := r.part(v, "__end_")
	if !sentinel.inMemory {
		r.fail(errOptimizedOut)
	}
	next := func(r *layoutReader, node uint32) uint32 {
		following := r.word(node + listNext)
		r.require(r.word(following+listPrevious) == node)
		return following
	}
	c := &chain{nodes: []uint32{next(r, sentinel.address)}, end: sentinel.address, next: next}
	return r.linked(v.Type, c, r.number(v, "__size_", "__size_alloc_"), listLinks)
}

func (r *layoutReader) forwardList(v Value) *view {
	first := r.number(r.part(v, "__before_begin_"), "__next_")
	// The list keeps no size. A loop in it comes back to the node that was last noted at a power of two.
	var count, noted uint32
	for node := first; node != 0 && r.err == nil; node = r.word(node) {
		r.require(node != noted)
		if count++; count&(count-1) == 0 {
			noted = node
		}
	}
	return r.linked(v.Type, &chain{nodes: []uint32{first}, next: (*layoutReader).word}, count, forwardLinks)
}

func (r *layoutReader) hashTable(v Value) *view {
	table := r.part(v, "__table_")
	first := r.number(r.part(table, "__first_node_", "__p1_"), "__next_")
	return r.linked(v.Type, &chain{nodes: []uint32{first}, next: (*layoutReader).word}, r.number(table, "__size_", "__p2_"), hashLinks)
}

// tree reads a red-black tree, whose root is the left child of an end node inside the container.
func (r *layoutReader) tree(v Value) *view {
	tree := r.part(v, "__tree_")
	end := r.part(tree, "__end_node_", "__pair1_")
	if !end.inMemory {
		r.fail(errOptimizedOut)
	}
	c := &chain{nodes: []uint32{r.number(tree, "__begin_node_")}, end: end.address, next: (*layoutReader).successor}
	return r.linked(v.Type, c, r.number(tree, "__size_", "__pair3_"), treeLinks)
}

// successor returns the node that follows one in a tree's order.
func (r *layoutReader) successor(node uint32) uint32 {
	if right := r.word(node + treeRight); right != 0 {
		return r.leftmost(right)
	}
	for range maxTreeHeight {
		parent := r.word(node + treeParent)
		if r.word(parent+treeLeft) == node {
			return parent
		}
		node = parent
	}
	r.fail(errDamaged)
	return 0
}

func (r *layoutReader) leftmost(node uint32) uint32 {
	for range maxTreeHeight {
		left := r.word(node + treeLeft)
		if left == 0 {
			return node
		}
		node = left
	}
	r.fail(errDamaged)
	return 0
}

// iterator returns nil for a class that is none.
func (r *layoutReader) iterator(v Value) *view {
	template := strings.Replace(v.Type.template, "_const_", "_", 1)
	if template == "__map_iterator" || template == "__hash_map_iterator" {
		v = r.part(v, "__i_")
		template = strings.Replace(v.Type.template, "_const_", "_", 1)
	}
	var links uint32
	element := v.Type.argument(0)
	switch template {
	case "__wrap_iter":
		pointer := r.part(v, "__i_", "__i")
		if pointer.Type.kind != kindPointer {
			return nil
		}
		return &view{shape: shapeIterator, pointer: pointer, decays: true}
	case "__deque_iterator":
	case "__list_iterator":
		links = listLinks
	case "__tree_iterator":
		links = treeLinks
	case "__forward_list_iterator":
		links, element = forwardLinks, nodeValue(element)
	case "__hash_iterator":
		links, element = hashLinks, nodeValue(element)
	default:
		return nil
	}
	if element.template == "__value_type" || element.template == "__hash_value_type" {
		element = pairOf(r.argument(element, 0), r.argument(element, 1))
	}
	if element.size == 0 {
		return nil
	}
	address := r.number(v, "__ptr_", "__node_")
	if address != 0 {
		address += alignUp(links, element.alignment())
	}
	return &view{shape: shapeIterator, pointer: integer(pointerTo(element), uint64(address))}
}

// nodeValue returns the type of the value in the nodes that a type points to.
func nodeValue(pointer *Type) *Type {
	if pointer.kind != kindPointer {
		return damagedType
	}
	return pointer.elem.argument(0)
}
