package debuginfo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
)

// The operators and methods of the C++ library's classes. They read the object, and run none of the program's code.

var errCannotCall = errors.New("the debugger cannot call the program's functions")

// method evaluates a call such as v.size(). object is what stands before the dot or the arrow.
func (e *Env) method(object Value, name string, arguments []Value) (Value, error) {
	w, err := e.soundView(object)
	switch {
	case err != nil:
		return object, err
	case w == nil:
		return object, cmp.Or(e.Check(object), errCannotCall)
	case len(arguments) == 0 && w.isContainer():
		return containerMethod(object, w, name)
	case len(arguments) == 0 && w.shape == shapeSmartPointer && name == "get":
		return w.pointer, nil
	case len(arguments) == 0 && w.shape == shapeOptional && name == "has_value":
		return integer(boolType, uint64(w.count)), nil
	case len(arguments) == 0 && w.shape == shapeOptional && name == "value":
		return e.dereference(object)
	case len(arguments) == 1 && w.isContainer() && name == "at":
		return e.subscript(w, arguments[0])
	case len(arguments) == 1 && (w.shape == shapeMap || w.shape == shapeSet) && (name == "count" || name == "contains"):
		matches, err := e.find(w, arguments[0])
		if name == "contains" {
			return integer(boolType, uint64(rank(len(matches) > 0))), err
		}
		return integer(unsignedType, uint64(len(matches))), err
	}
	return object, unknownMethod(object, name)
}

func unknownMethod(object Value, name string) error {
	return fmt.Errorf("%w, and does not know this %s() of %s", errCannotCall, name, object.Type.libraryName())
}

func containerMethod(object Value, w *view, name string) (Value, error) {
	switch name {
	case "size", "length":
		return measure(object, unsignedType, func(count uint32) uint32 { return count }), nil
	case "empty":
		return measure(object, boolType, func(count uint32) uint32 { return uint32(rank(count == 0)) }), nil
	case "front", "back", "top":
		if w.count == 0 {
			return object, fmt.Errorf("the %s is empty", object.Type.libraryName())
		}
		if name == "back" || name == "top" && object.Type.template == "stack" {
			return w.element(w.count - 1), nil
		}
		return w.element(0), nil
	}
	return object, unknownMethod(object, name)
}

// derivation computes a value anew, from an object in memory, each time that it is read. That lets it be watched.
type derivation struct {
	object  Value
	compute func(e *Env) (Value, error)
}

func measure(container Value, t *Type, fromCount func(uint32) uint32) Value {
	return Value{Type: t, derivation: &derivation{container, func(e *Env) (Value, error) {
		w := e.viewOf(container)
		if w == nil || w.damaged {
			return Value{}, errDamaged
		}
		return integer(t, uint64(fromCount(w.count))), nil
	}}}
}

// subscript is container[index]. Unlike a map's own, it adds no element.
func (e *Env) subscript(w *view, index Value) (Value, error) {
	if w.shape == shapeMap {
		matches, err := e.find(w, index)
		if len(matches) == 0 {
			return index, cmp.Or(err, fmt.Errorf("the map has no key %s", e.Format(index, 0)))
		}
		return mappedOf(matches[0]), nil
	}
	n, err := e.Integer(index)
	if err != nil || n >= uint64(w.count) {
		return index, cmp.Or(err, fmt.Errorf("there is no element %d: the size is %d", int64(n), w.count))
	}
	return w.element(uint32(n)), nil
}

// find looks through all the elements of a map or a set, since only the program can order or hash its keys.
func (e *Env) find(w *view, key Value) (matches []Value, err error) {
	for i := range w.count {
		element := w.element(i)
		candidate := element
		if w.shape == shapeMap {
			candidate = keyOf(element)
		}
		comparison, err := e.binary("==", candidate, key)
		if err != nil {
			return nil, cmp.Or(element.err, err)
		}
		if isEqual, _ := e.Integer(comparison); isEqual != 0 {
			matches = append(matches, element)
		} else if matches != nil {
			break // equal keys lie together
		}
	}
	return matches, nil
}

func (t *Type) isLibraryString() bool {
	return t.template == "basic_string" || t.template == "basic_string_view"
}

// compareStrings compares two values of which at least one is a string of the library.
func (e *Env) compareStrings(op string, a, b Value) (Value, error) {
	x, errA := e.textOf(a)
	y, errB := e.textOf(b)
	holds, isComparison := compare(op, bytes.Compare(x, y))
	if !isComparison {
		return a, fmt.Errorf("%s is not for strings: they can only be compared", op)
	}
	return truth(holds), cmp.Or(errA, errB)
}

// textOf returns the characters of a string of the library or of C.
func (e *Env) textOf(v Value) (data []byte, err error) {
	w, err := e.soundView(v)
	switch t := v.Type; {
	case err != nil:
		return nil, err
	case w != nil && w.shape == shapeString:
		return e.utf8Of(*w.array)
	case t.kind == kindArray && t.elem.kind == kindChar:
		data, err = e.Bytes(v)
	case t.kind == kindPointer && t.elem.kind == kindChar:
		first, _ := e.dereference(v) // reading it gives any error
		if _, err = e.Bytes(first); err == nil {
			data = e.Memory[first.address:]
		}
	default:
		return nil, cmp.Or(v.err, fmt.Errorf("a value of type %s is not a string", t))
	}
	text, _, _ := bytes.Cut(data, []byte{0})
	return text, err
}
