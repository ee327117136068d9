package mir

import "slices"

// maxTreeDepth bounds expression trees, and so the operand stack and our own recursion.
const maxTreeDepth = 100

// countUses counts the uses of every value that an effect or a branch depends on. The rest keep zero.
func (f *Func) countUses() {
	var work []*Value
	for _, b := range f.blocks {
		work = append(work, b.end)
		for _, v := range b.values {
			if v.effect >= writes {
				work = append(work, v)
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.args {
			if arg.uses++; arg.uses == 1 && arg.effect < writes {
				work = append(work, arg)
			}
			if v.op == opPhi {
				arg.feedsPhi = true
			} else if arg.block == v.block {
				arg.pending++
			}
		}
	}
}

func (v *Value) dead() bool { return v.uses == 0 && v.effect < writes }

// eliminator folds the values of a block into expression trees. It orders them from last to first,
// and computes a value where its first use wants it, unless that would take it past a conflicting effect.
type eliminator struct {
	block         *Block
	reads, writes []*Value // not yet placed, in order
	roots         []*Value
}

func (e *eliminator) run(b *Block) {
	b.phis, b.values = slices.DeleteFunc(b.phis, (*Value).dead), slices.DeleteFunc(b.values, (*Value).dead)
	e.block, e.reads, e.writes, e.roots = b, e.reads[:0], e.writes[:0], e.roots[:0]
	for i, v := range b.values {
		widenLoad(v)
		v.index = int32(i)
		switch v.effect {
		case pure:
		case reads:
			e.reads = append(e.reads, v)
		default:
			e.writes = append(e.writes, v)
		}
	}
	e.place(b.end, 0)
	// A phi node's next value comes last, when the present one is no longer needed: then they share a local.
	for _, v := range slices.Backward(b.values) {
		if v.feedsPhi && !v.placed && v.pending == 0 && v.effect == pure && !slices.ContainsFunc(v.args, e.heldBack) {
			e.placeRoot(v)
		}
	}
	for _, v := range slices.Backward(b.values) {
		if !v.placed {
			e.placeRoot(v)
		}
	}
	slices.Reverse(e.roots)
	b.values = append(b.values[:0], e.roots...)
}

func (e *eliminator) placeRoot(v *Value) {
	e.roots = append(e.roots, v)
	e.place(v, 0)
}

func (e *eliminator) place(v *Value, depth int) {
	v.placed = true
	for i, arg := range slices.Backward(v.args) {
		if arg.block != e.block || arg.op == opPhi || arg.op == opParam {
			continue
		}
		if arg.pending--; arg.pending == 0 && depth < maxTreeDepth && !e.heldBack(arg) {
			arg.user, arg.slot = v, int32(i)
			e.place(arg, depth+1)
		}
	}
}

// heldBack reports whether v must run before an effect that is not yet placed.
func (e *eliminator) heldBack(v *Value) bool {
	switch {
	case v.effect == pure || v.block != e.block:
		return false
	case v.effect == reads:
		return lastUnplaced(&e.writes) > v.index
	}
	return v.effect == pinned || lastUnplaced(&e.writes) > v.index || lastUnplaced(&e.reads) > v.index
}

func lastUnplaced(values *[]*Value) int32 {
	for n := len(*values); n > 0; n-- {
		if *values = (*values)[:n]; !(*values)[n-1].placed {
			return (*values)[n-1].index
		}
	}
	return -1
}

// computedAt reports whether argument i of v is computed in place, rather than read from a local.
func (v *Value) computedAt(i int) bool {
	arg := v.args[i]
	return arg.block == nil || arg.user == v && int(arg.slot) == i
}

func (v *Value) needsLocal() bool { return v.uses > 1 || v.uses == 1 && v.user == nil }
