package debuginfo

import (
	"fmt"
	"math"
)

// The views of the library's classes that hold at most one value.

// smartPointer takes the name of what it points to from the template's argument, where the member has only element_type.
func (r *layoutReader) smartPointer(v Value, address uint32, state string) *view {
	target := v.Type.argument(0)
	title := fmt.Sprintf("std::%s<%s>%s", v.Type.template, target, state)
	if target.kind == kindArray {
		target = target.elem
	}
	if address != 0 {
		r.requireMemory(address, uint64(target.size))
	}
	return &view{shape: shapeSmartPointer, title: title, pointer: integer(pointerTo(target), uint64(address)), decays: true}
}

func (r *layoutReader) uniquePointer(v Value) *view {
	if r.part(v, "__ptr_").Type.kind != kindPointer {
		return nil
	}
	return r.smartPointer(v, r.number(v, "__ptr_"), "")
}

// The counts in a shared pointer's control block are each one too low. All its owners together count as one weak pointer.
const controlOwners, controlWeakOwners = 4, 8

func (r *layoutReader) sharedPointer(v Value) *view {
	address, control := r.number(v, "__ptr_"), r.number(v, "__cntrl_")
	if control == 0 {
		return r.smartPointer(v, address, "")
	}
	owners, weak := r.word(control+controlOwners)+1, r.word(control+controlWeakOwners)+1
	r.requireMemory(r.word(control), 4) // its table of virtual functions
	r.require(weak > 0 && uint64(owners)+uint64(weak) < uint64(len(r.Memory))/uint64(max(v.Type.size, 1)))
	if owners == 0 {
		r.require(v.Type.template == "weak_ptr")
		return r.smartPointer(v, 0, fmt.Sprintf(" (expired, weak count %d)", weak))
	}
	return r.smartPointer(v, address, fmt.Sprintf(" (use count %d, weak count %d)", owners, weak-1))
}

func holding(title string, value Value) *view {
	return &view{shape: shapeOptional, title: title, count: 1, element: func(uint32) Value { return value }}
}

func (r *layoutReader) optional(v Value) *view {
	engaged := r.number(v, "__engaged_")
	if r.require(engaged <= 1); engaged == 0 {
		return &view{shape: shapeOptional, title: "std::optional [no contained value]"}
	}
	value := r.part(v, "__val_")
	value.Type = r.argument(v.Type, 0)
	return holding("std::optional", value)
}

// variant reads a union of a head, which is the first alternative, and a tail, which is such a union of the others.
func (r *layoutReader) variant(v Value) *view {
	state := r.part(v, "__impl_", "__impl")
	index, union := r.number(state, "__index"), r.part(state, "__data")
	if valueless := extend(math.MaxUint64, 8*r.part(state, "__index").Type.size, false); uint64(index) == valueless {
		return &view{shape: shapeOptional, title: "std::variant [no contained value]"}
	}
	r.require(index < maxValues)
	for i := uint32(0); i < index && r.err == nil; i++ {
		union = r.part(union, "__tail")
		_, hasHead := r.member(union, "__head")
		r.require(hasHead)
	}
	return holding(fmt.Sprintf("std::variant [index %d]", index), r.part(r.part(union, "__head"), "__value"))
}
