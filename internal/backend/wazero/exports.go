package wazero

import (
	"slices"
	"strconv"

	"github.com/emterp/emterp/internal/wasm"
)

// name is what an entry with this index is exported as.
func name(kind byte, index uint32) string { return string(kind) + strconv.Itoa(int(index)) }

// The first letters of names.
const (
	funcName   = 'f'
	globalName = 'g'
	tableName  = 't'
	fillName   = 'p' // (slot, number in code.referable, count): fills a mirrored table
	growName   = 'x' // (count): grows a mirrored table
)

// At its first trap or cancellation, wazero compares every function of a module with every export. So in a
// large module, functions of one signature share an export, whose last argument selects among them.
const (
	maxOwnExports    = 2048
	maxSharedExports = 256 // and one more for each signature
)

// export is how Go and the loops' copies reach a defined function.
type export struct {
	// owner is the function that the export is named after.
	owner uint32
	// selector follows the function's arguments, if the export is shared.
	selector uint32
	shared   bool
}

// planExports fills c.exports, and returns the functions of each shared export.
func (c *code) planExports() (groups [][]uint32) {
	source := c.module.Source
	first, width := uint32(source.ImportedFuncs()), len(source.Funcs)/maxSharedExports+1
	c.exports = make([]export, len(source.Funcs))
	// What the source exports comes first, since Go calls that most.
	own := map[uint32]bool{}
	for _, e := range source.Exports {
		if e.Kind == wasm.ExternFunc && len(own) < maxOwnExports {
			own[e.Index] = true
		}
	}
	byType := make([][]uint32, len(source.Types))
	for fn := first; fn < uint32(len(source.Funcs)); fn++ {
		if len(source.Funcs) <= maxOwnExports || own[fn] {
			c.exports[fn] = export{owner: fn}
			continue
		}
		t := source.TypeIDs[source.Funcs[fn].Type]
		byType[t] = append(byType[t], fn)
	}
	for _, sameType := range byType {
		for fns := range slices.Chunk(sameType, width) {
			for selector, fn := range fns {
				c.exports[fn] = export{fns[0], uint32(selector), true}
			}
			groups = append(groups, fns)
		}
	}
	return groups
}

func (c *code) addExports(out *wasm.Module, groups [][]uint32) {
	for fn := uint32(c.module.Source.ImportedFuncs()); int(fn) < len(c.exports); fn++ {
		if !c.exports[fn].shared {
			out.Exports = append(out.Exports, wasm.Export{Name: name(funcName, fn), Index: c.module.Entry(fn)})
		}
	}
	for _, fns := range groups {
		out.Exports = append(out.Exports, wasm.Export{Name: name(funcName, fns[0]), Index: uint32(len(out.Funcs))})
		out.Funcs = append(out.Funcs, wasm.Func{Type: c.exportType(out, fns[0]), Code: c.dispatcher(fns)})
	}
	for slot := range uint32(len(out.Globals)) {
		out.Exports = append(out.Exports, wasm.Export{Name: name(globalName, slot), Kind: wasm.ExternGlobal, Index: slot})
	}
	for table := range uint32(len(out.Tables)) {
		out.Exports = append(out.Exports, wasm.Export{Name: name(tableName, table), Kind: wasm.ExternTable, Index: table})
	}
}

// exportType adds the type of a function's export to a module.
func (c *code) exportType(out *wasm.Module, fn uint32) uint32 {
	source := c.module.Source
	if !c.exports[fn].shared {
		return source.Funcs[fn].Type
	}
	t := source.FuncType(fn)
	return out.AddType(wasm.FuncType{Params: append(slices.Clip(t.Params), wasm.I32), Results: t.Results})
}

// dispatcher is the code of a shared export.
func (c *code) dispatcher(fns []uint32) (out wasm.Writer) {
	labels := make([]uint32, len(fns))
	for selector := range labels {
		labels[selector] = uint32(selector)
		out.Block(wasm.OpBlock, wasm.EmptyBlock)
	}
	out.Index(wasm.OpLocalGet, uint32(len(c.module.Source.FuncType(fns[0]).Params)))
	out.Instr(&wasm.Instr{Op: wasm.OpBrTable, Labels: labels})
	for _, fn := range fns {
		out.Op(wasm.OpEnd)
		c.module.Forward(&out, fn)
		out.Index(wasm.OpCall, c.module.Entry(fn))
		out.Op(wasm.OpReturn)
	}
	out.Op(wasm.OpEnd)
	return out
}
