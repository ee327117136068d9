package mir

import (
	"cmp"
	"slices"
	"sort"

	"github.com/emterp/emterp/internal/wasm"
)

// leader returns the variable that stands for all those merged with v.
func (v *variable) leader() *variable {
	for v.merged != nil {
		if v.merged.merged != nil {
			v.merged = v.merged.merged
		}
		v = v.merged
	}
	return v
}

func (v *Value) local() uint32 { return uint32(v.variable.leader().local) }

// coalesce merges each phi node with the values it receives, unless they are needed at the same time.
// Edges that close loops go first: a copy there costs the most.
func coalesce(order []*Block) {
	for _, closesLoop := range []bool{true, false} {
		for _, b := range order {
			for _, e := range b.succs {
				if closesLoop != (e.to.live.start <= b.live.start) {
					continue
				}
				for _, phi := range e.to.phis {
					if arg := phi.args[e.index]; arg.block != nil {
						merge(phi.variable.leader(), arg.variable.leader())
					}
				}
			}
		}
	}
}

func merge(large, small *variable) {
	if len(large.spans) < len(small.spans) {
		large, small = small, large
	}
	for _, s := range small.spans {
		i := sort.Search(len(large.spans), func(i int) bool { return large.spans[i].end > s.start })
		if i < len(large.spans) && large.spans[i].start < s.end {
			return
		}
	}
	// Merging from the back costs little, since blocks are visited in order.
	i, j := len(large.spans)-1, len(small.spans)-1
	large.spans = append(large.spans, small.spans...)
	for j >= 0 {
		if i >= 0 && large.spans[i].start > small.spans[j].start {
			large.spans[i+j+1] = large.spans[i]
			i--
		} else {
			large.spans[i+j+1] = small.spans[j]
			j--
		}
	}
	small.merged = large
}

// assignLocals scans the variables in order, and reuses the locals of those that have ended.
// It returns the types of the parameters and of the locals.
func (f *Func) assignLocals(variables []*variable) []wasm.ValType {
	types := slices.Clone(f.signature.Params)
	for i, param := range f.params {
		param.variable.leader().local = int32(i)
	}
	starting := slices.DeleteFunc(variables, func(v *variable) bool { return v.merged != nil })
	ending := slices.Clone(starting)
	end := func(v *variable) int32 { return v.spans[len(v.spans)-1].end }
	slices.SortStableFunc(starting, func(a, b *variable) int { return cmp.Compare(a.spans[0].start, b.spans[0].start) })
	slices.SortStableFunc(ending, func(a, b *variable) int { return cmp.Compare(end(a), end(b)) })
	var free, distant [4][]int32 // by type; the distant locals take two bytes to name
	for _, v := range starting {
		for ; end(ending[0]) <= v.spans[0].start; ending = ending[1:] {
			list := &free[wasm.I32-ending[0].value.Type]
			if ending[0].local >= 0x80 {
				list = &distant[wasm.I32-ending[0].value.Type]
			}
			*list = append(*list, ending[0].local)
		}
		list := &free[wasm.I32-v.value.Type]
		if len(*list) == 0 {
			list = &distant[wasm.I32-v.value.Type]
		}
		switch n := len(*list); {
		case v.local >= 0:
		case n > 0:
			v.local, *list = (*list)[n-1], (*list)[:n-1]
		default:
			v.local, types = int32(len(types)), append(types, v.value.Type)
		}
	}
	return types
}
