package wazero

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

// Go cannot write wazero's tables. Segments fill those that never change, and helper functions copy
// Go's changes to the others, which are called mirrored.

func (c *code) planTables() {
	source := c.module.Source
	c.mirrored = callgraph.WrittenTables(source)
	for _, e := range source.Elems {
		if e.Mode == wasm.Active && e.Offset.Op != wasm.OpI32Const {
			c.mirrored[e.Table] = true
		}
	}
	for i, t := range source.Tables {
		c.mirrored[i] = c.mirrored[i] && t.Elem == wasm.FuncRef
	}
	if !slices.Contains(c.mirrored, true) {
		return
	}
	c.referable = map[uint32]uint32{}
	for fn := range uint32(len(source.Funcs)) {
		if source.Referable(fn) {
			c.referable[fn+1] = uint32(len(c.referable) + 1)
		}
	}
}

func (c *code) addTables(out *wasm.Module) {
	if c.referable != nil {
		c.addMirrorHelpers(out)
	}
	for _, e := range c.module.Source.Elems {
		if e.Mode != wasm.Active || e.Type != wasm.FuncRef || c.mirrored[e.Table] {
			continue
		}
		e.Items = slices.Clone(e.Items)
		for i, item := range e.Items {
			if item.Op == wasm.OpRefFunc {
				e.Items[i].Lo = uint64(c.module.Entry(uint32(item.Lo)))
			} else {
				e.Items[i] = wasm.ZeroOf(wasm.FuncRef)
			}
		}
		out.Elems = append(out.Elems, e)
	}
}

func (c *code) addMirrorHelpers(out *wasm.Module) {
	all := wasm.Elem{Mode: wasm.Passive, Type: wasm.FuncRef, Items: make([]wasm.Const, len(c.referable)+1)}
	all.Items[0] = wasm.ZeroOf(wasm.FuncRef)
	for ref, number := range c.referable {
		all.Items[number] = wasm.Const{Op: wasm.OpRefFunc, Lo: uint64(c.module.Entry(ref - 1))}
	}
	out.Elems = append(out.Elems, all)
	helper := func(name string, params int, body wasm.Writer) {
		body.Op(wasm.OpEnd)
		out.Exports = append(out.Exports, wasm.Export{Name: name, Index: uint32(len(out.Funcs))})
		out.Funcs = append(out.Funcs, wasm.Func{Type: out.AddType(wasm.FuncType{Params: slices.Repeat([]wasm.ValType{wasm.I32}, params)}), Code: body})
	}
	for table, mirrored := range c.mirrored {
		if !mirrored {
			continue
		}
		var fill, grow wasm.Writer
		fill.Index(wasm.OpLocalGet, 0)
		fill.Index(wasm.OpLocalGet, 1)
		fill.I32(1)
		fill.Instr(&wasm.Instr{Op: wasm.OpTableInit, Index2: uint32(table)})
		fill.Index(wasm.OpLocalGet, 0)
		fill.Index(wasm.OpLocalGet, 0)
		fill.Index(wasm.OpTableGet, uint32(table))
		fill.Index(wasm.OpLocalGet, 2)
		fill.Index(wasm.OpTableFill, uint32(table))
		helper(name(fillName, uint32(table)), 3, fill)
		grow.Const(wasm.ZeroOf(wasm.FuncRef))
		grow.Index(wasm.OpLocalGet, 0)
		grow.Index(wasm.OpTableGrow, uint32(table))
		grow.Op(wasm.OpDrop)
		helper(name(growName, uint32(table)), 1, grow)
	}
}

// TableChanged implements [backend.Instance].
func (in *instance) TableChanged(table, start, count uint32) {
	if !in.code.mirrored[table] {
		return
	}
	refs := in.host.Table(table)
	if growth := uint32(len(refs)) - in.tableSizes[table]; growth > 0 {
		in.callHelper(name(growName, table), []uint64{uint64(growth)})
		in.tableSizes[table] += growth
	}
	fill, args := name(fillName, table), make([]uint64, 3)
	for at, end := start, start+count; at < end; {
		first, ref := at, refs[at]
		for at < end && refs[at] == ref {
			at++
		}
		args[0], args[1], args[2] = uint64(first), uint64(in.code.referable[ref]), uint64(at-first)
		in.callHelper(fill, args)
	}
}

func (in *instance) callHelper(name string, args []uint64) {
	pool := in.pool()
	if pool.helpers[name] == nil {
		pool.helpers[name] = in.modules[0].ExportedFunction(name)
	}
	// The engine has checked the same operation, so this one cannot trap.
	_ = pool.helpers[name].CallWithStack(in, args)
}
