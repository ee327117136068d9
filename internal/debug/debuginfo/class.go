package debuginfo

import "github.com/emterp/emterp/internal/wasm"

// maxSubobjects bounds the bases and anonymous members through which a name is looked for.
const maxSubobjects = 256

// field returns a member or a base of a struct.
func (e *Env) field(v Value, f field) Value {
	if f.finder == nil || v.err != nil {
		return v.part(f)
	}
	if !v.inMemory {
		return Value{Type: f.typ, err: errOptimizedOut}
	}
	m := locator{Env: e, unit: f.unit, r: wasm.Reader{Data: f.finder}, stack: []uint64{uint64(v.address)}, inFrame: v.inFrame}
	base, err := m.run(f.typ)
	if err != nil {
		return Value{Type: f.typ, err: err}
	}
	base.isBase = true
	return base
}

// subobjects returns a struct, and then its bases and anonymous members, nearest first.
func (e *Env) subobjects(v Value) (all []Value) {
	if v.Type.kind == kindStruct {
		all = []Value{v}
	}
	for i := 0; i < len(all) && len(all) < maxSubobjects; i++ {
		for _, f := range all[i].Type.fields() {
			if f.name == "" && f.typ.kind == kindStruct {
				all = append(all, e.field(all[i], f))
			}
		}
	}
	return all
}

// member finds a member by name, also a static or an inherited one.
func (e *Env) member(v Value, name string) (Value, bool) {
	for _, object := range e.subobjects(v) {
		for _, f := range object.Type.fields() {
			if f.name == name {
				return e.field(object, f), true
			}
		}
		if static, ok := e.global(object.Type.class+"::"+name, false); ok {
			return static, true
		}
	}
	return v, false
}

// castAddress converts a pointer to one to a class. Between a class and its base, that may move it.
func (e *Env) castAddress(pointer Value, to *Type) (uint32, error) {
	bits, err := e.Integer(pointer)
	address, from := uint32(bits), pointer.Type.elem
	if err != nil || address == 0 || from == nil || from.class == "" {
		return address, err
	}
	for _, base := range e.subobjects(Value{Type: from, address: address, inMemory: true}) {
		if base.Type.class == to.class {
			return base.address, base.err
		}
	}
	for _, base := range e.subobjects(Value{Type: to, address: address, inMemory: true}) {
		if base.Type.class == from.class {
			return address - (base.address - address), base.err
		}
	}
	return address, nil
}
