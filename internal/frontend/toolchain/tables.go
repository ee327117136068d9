package toolchain

import (
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// A function pointer is a slot of the first table. Calls of a signature that a cast leads to get a copy of that table, with
// adapters in the slots of the functions that can have been cast. So a call that matches costs what it did, a pointer keeps
// its value, and the call graph gains only the calls that the casts allow.

// stdioSignatures are those of a stream's read, write and seek, which libc never takes from the program with a cast.
// Adapters for them would put all that uses a stream in the static whitelist.
var stdioSignatures = []string{"iiii", "jiji"}

// pointerCasts is what a program says of its function pointers.
type pointerCasts struct {
	funcs *userFuncs
	castNotes
}

// disguises returns the shapes of the pointers that can hold a function, other than one of its own type.
func (c *pointerCasts) disguises(name string, t wasm.FuncType) (shapes []callShape) {
	declared := c.funcs.pointers[name]
	isInternal := strings.HasPrefix(name, "__") && declared == nil
	if isCXXFunc := strings.Contains(name, "("); isInternal || isCXXFunc {
		return nil
	}
	if c.unknown[name] {
		return []callShape{anyShape}
	}
	add := func(shape callShape) {
		if !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
		}
	}
	follow := func(shape callShape) {
		for _, cast := range c.casts {
			if cast.from.overlaps(shape) {
				add(cast.to)
			}
		}
	}
	for _, d := range declared {
		if c.loose[name] {
			add(callShape{anyCount, len(d.Results)})
		} else if !d.Equal(t) {
			add(shapeOf(d))
		}
	}
	follow(shapeOf(t))
	for i := 0; i < len(shapes); i++ {
		follow(shapes[i])
	}
	return shapes
}

// adaptIndirectCalls makes calls through cast pointers work. With anyCasts it takes every cast to be possible.
func (p *patch) adaptIndirectCalls(funcs *userFuncs, anyCasts bool) {
	if len(p.Elems) == 0 || p.Elems[0].Offset.Op != wasm.OpI32Const || p.Elems[0].Table != 0 || !p.hasFixedTable() {
		return
	}
	c := pointerCasts{funcs, parseCastNotes(p.Custom(castsSection))}
	if anyCasts {
		c.casts = []cast{{anyShape, anyShape}}
	}
	pointers := p.Elems[0]
	disguises := make([][]callShape, len(pointers.Items))
	for i, item := range pointers.Items {
		disguises[i] = c.disguises(p.Funcs[item.Lo].Name, *p.FuncType(uint32(item.Lo)))
	}
	if !slices.ContainsFunc(disguises, func(shapes []callShape) bool { return len(shapes) > 0 }) {
		return
	}
	type use struct {
		calledAs   uint32
		usesResult bool
	}
	tables := map[use]uint32{}
	for fn := range p.linked {
		name := p.Funcs[fn].Name
		isUsers := funcs.definitions[name] > 0 || name == "main"
		p.eachCall(fn, func(site *callSite) {
			if site.isDirect() || site.Index2 != 0 || !isUsers && slices.Contains(stdioSignatures, letters(p.Types[site.Index])) {
				return
			}
			u := use{site.Index, site.usesResult}
			if _, known := tables[u]; !known {
				tables[u] = p.tableOf(p.adapted(pointers.Items, disguises, u.calledAs, u.usesResult))
			}
			if tables[u] != 0 {
				p.redirect(site, tables[u])
			}
		})
	}
}

// hasFixedTable is false if the user has asked the linker for a table that the host fills, which no copy would follow.
func (p *patch) hasFixedTable() bool {
	return p.Tables[0].Import == nil && p.Tables[0].HasMax
}

// adapted returns the table's functions as calls of one type should find them.
func (p *patch) adapted(items []wasm.Const, disguises [][]callShape, calledAs uint32, usesResult bool) []wasm.Const {
	items, outer := slices.Clone(items), p.Types[calledAs]
	for i, item := range items {
		inner := *p.FuncType(uint32(item.Lo))
		if !inner.Equal(outer) && slices.ContainsFunc(disguises[i], shapeOf(outer).overlaps) && isAdaptable(inner, outer, usesResult) {
			items[i].Lo = uint64(p.adapter(uint32(item.Lo), calledAs))
		}
	}
	return items
}

// tableOf returns a table that is the first with other functions. Past the limit on tables it is the first, where a mismatch traps.
func (p *patch) tableOf(items []wasm.Const) uint32 {
	start := p.Elems[0].Offset
	for _, e := range p.Elems {
		if e.Offset == start && slices.Equal(e.Items, items) {
			return e.Table
		}
	}
	if len(p.Tables) >= wasm.MaxTables {
		return 0
	}
	return p.addTable(start, items)
}
