package wasm

import "slices"

// StackFirstSection names a custom section. It says that no variable lies below the C stack,
// in a module that has no data segment to show where its variables are.
const StackFirstSection = "emterp.stack_first"

// HasStackFirst reports whether the memory below the C stack's top is known to hold only that stack.
func (m *Module) HasStackFirst(top uint32) bool {
	if len(m.Datas) == 0 {
		return slices.ContainsFunc(m.Customs, func(c Custom) bool { return c.Name == StackFirstSection })
	}
	return !slices.ContainsFunc(m.Datas, func(d Data) bool { return d.Offset.Lo < uint64(top) })
}

// StackPointer returns the global that holds the top of the stack that a compiler keeps in memory, if a validated module has one.
func (m *Module) StackPointer() (global uint32, found bool) {
	index := slices.IndexFunc(m.Globals, func(g Global) bool { return g.Name == "__stack_pointer" })
	if exported, ok := m.Export("__stack_pointer", ExternGlobal); ok {
		index = int(exported)
	}
	// In a stripped module it is the first global: that is where linkers put it.
	named := index >= 0
	index = max(index, 0)
	if index >= len(m.Globals) || !m.Globals[index].Mutable || m.Globals[index].Type != I32 {
		return 0, false
	}
	return uint32(index), named || slices.ContainsFunc(m.Funcs, makesFrame)
}

// makesFrame reports whether f lowers the first global by a multiple of 16, as a compiler's prologue does.
func makesFrame(f Func) bool {
	if !slices.Contains(f.Facts.Globals, 0) {
		return false
	}
	var in Instr
	read, size := false, int32(0)
	for r := (Reader{Data: f.Code}); r.More(); {
		switch r.Instr(&in); in.Op {
		case OpLocalGet, OpLocalSet, OpLocalTee:
		case OpI32Const:
			size = int32(in.Lo)
		default:
			if read && size%16 == 0 && (in.Op == OpI32Sub && size > 0 || in.Op == OpI32Add && size < 0) {
				return true
			}
			read, size = in.Op == OpGlobalGet && in.Index == 0, 0
		}
	}
	return false
}
