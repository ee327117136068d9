package debuginfo

import (
	"cmp"
	"fmt"
)

// Parts returns how many members or elements a value has, or what it points to has.
func (e *Env) Parts(v Value) int {
	target, isTarget := e.target(v)
	switch w := e.viewOf(target); {
	case w != nil && w.shape == shapeString && w.count <= maxElements: // its text shows all of it
		return 0
	case w != nil && (w.isContainer() || w.shape == shapeOptional):
		return int(w.count)
	case w != nil:
		return rank(isTarget)
	case target.Type.kind == kindStruct:
		return len(target.Type.fields())
	case target.Type.kind == kindArray:
		return int(target.Type.count)
	}
	return rank(isTarget)
}

// HasElements reports whether the value's Parts are elements.
func (e *Env) HasElements(v Value) bool {
	target, _ := e.target(v)
	if w := e.viewOf(target); w != nil {
		return w.isContainer()
	}
	return target.Type.kind == kindArray
}

// target follows a reference and a pointer of any kind, and reports whether there was one that leads somewhere.
// The object that it returns has its dynamic type.
func (e *Env) target(v Value) (Value, bool) {
	target, err := e.Referent(v)
	isIndirect := v.Type.kind == kindReference
	pointer := target
	if w := e.viewOf(target); w != nil && (w.shape == shapeSmartPointer || w.shape == shapeIterator) {
		pointer = w.pointer
	}
	if err == nil && pointer.Type.kind == kindPointer {
		target, err = e.dereference(pointer)
		isIndirect = pointer.Type.elem.kind != kindFunc
	}
	if isIndirect = isIndirect && err == nil && target.err == nil; !isIndirect {
		target = v
	}
	target, _ = e.dynamic(target)
	return target, isIndirect
}

// Part returns one of a variable's Parts.
func (e *Env) Part(whole Variable, index int) Variable {
	target, isIndirect := e.target(whole.Value)
	part := e.partOf(target, uint32(index))
	identity := cmp.Or(part.Identity, part.Name)
	if isIndirect { // it is another object when the pointer has moved
		identity = placeIdentity(identity, target)
	}
	part.Identity = whole.Identity + "/" + identity
	return part
}

func (e *Env) partOf(v Value, index uint32) Variable {
	switch w := e.viewOf(v); {
	case w != nil && w.isContainer():
		return e.elementOf(w, index)
	case w != nil && w.shape == shapeOptional:
		return Variable{Name: "value", Value: w.element(0)}
	case w == nil && v.Type.kind == kindStruct:
		f := v.Type.fields()[index]
		return Variable{Name: cmp.Or(f.name, "<"+f.typ.String()+">"), Value: e.field(v, f), Identity: fmt.Sprint(index)}
	case v.Type.kind == kindArray:
		return Variable{Name: fmt.Sprintf("[%d]", index), Value: v.element(index)}
	}
	return Variable{Name: "*", Value: v}
}

// maxKeyLength is how many characters of a map's key go into the name of its element.
const maxKeyLength = 80

func (e *Env) elementOf(w *view, index uint32) Variable {
	element := Variable{Name: fmt.Sprintf("[%d]", index), Value: w.element(index)}
	if w.linked {
		element.Identity = placeIdentity("node", element.Value)
	}
	if w.shape == shapeMap {
		key := []rune(e.Format(keyOf(element.Value), 0))
		if len(key) > maxKeyLength {
			key = append(key[:maxKeyLength], '.', '.', '.')
		}
		element.Name, element.Value = "["+string(key)+"]", mappedOf(element.Value)
	}
	return element
}
