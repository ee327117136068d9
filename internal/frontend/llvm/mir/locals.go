package mir

import (
	"cmp"
	"slices"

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
	known := clashes{}
	for _, closesLoop := range []bool{true, false} {
		for _, b := range order {
			for _, e := range b.succs {
				if closesLoop != (e.to.live.start <= b.live.start) {
					continue
				}
				for _, phi := range e.to.phis {
					if arg := phi.args[e.index]; arg.block != nil {
						known.merge(phi.variable.leader(), arg.variable.leader())
					}
				}
			}
		}
	}
}

// clashes remembers the pairs of large variables that overlap, which are costly to compare again.
type clashes map[[2]*variable]bool

func (c clashes) merge(large, small *variable) {
	if large.life.size < small.life.size {
		large, small = small, large
	}
	pair, costly := [2]*variable{large, small}, small.life.size > 16
	switch {
	case large == small || costly && c[pair]:
	case !large.life.overlaps(&small.life):
		large.life.add(&small.life)
		small.merged = large
	case costly:
		c[pair] = true
	}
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
	slices.SortFunc(starting, func(a, b *variable) int { return cmp.Compare(a.life.start, b.life.start) })
	slices.SortFunc(ending, func(a, b *variable) int { return cmp.Compare(a.life.end, b.life.end) })
	var free, distant [4][]int32 // by type; the distant locals take two bytes to name
	for _, v := range starting {
		for ; ending[0].life.end <= v.life.start; ending = ending[1:] {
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
