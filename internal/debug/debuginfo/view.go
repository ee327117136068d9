package debuginfo

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// shape says what a class of the C++ library is to its user.
type shape uint8

const (
	shapeSequence shape = iota
	shapeString
	shapeSet
	shapeMap
	shapeSmartPointer
	shapeIterator
	shapeOptional // or a variant: it holds one value, or none
)

// view is an object of the C++ library as its user thinks of it, in place of its members.
type view struct {
	shape shape
	title string
	count uint32
	// element takes an index below count. A map's elements are pairs.
	element func(index uint32) Value
	// array holds all the elements, where they lie in a row.
	array *Value
	// pointer is what a smart pointer or an iterator stands for. decays says that operators may use it as it is.
	pointer Value
	decays  bool
	// linked says that each element keeps its address while others come and go.
	linked  bool
	damaged bool
}

var (
	errDamaged       = errors.New("the object is uninitialised or damaged")
	errUnknownLayout = errors.New("the class is not laid out as in libc++")
)

type viewKey struct {
	typ     *Type
	address uint32
}

// viewOf returns nil for a value that is best shown by its members.
func (e *Env) viewOf(v Value) *view {
	if v.Type.template == "" || v.err != nil {
		return nil
	}
	// A linked container's view remembers its nodes, so that a page of elements takes one walk.
	key := viewKey{v.Type, v.address}
	if known := e.views[key]; known != nil && v.inMemory {
		return known
	}
	r := &layoutReader{Env: e}
	w := r.view(v)
	switch {
	case errors.Is(r.err, errDamaged):
		return &view{title: v.Type.libraryName(), damaged: true}
	case r.err != nil || w == nil:
		return nil
	case w.linked && v.inMemory:
		if e.views == nil {
			e.views = map[viewKey]*view{}
		}
		e.views[key] = w
	}
	return w
}

// soundView is viewOf for an expression, in which damage is an error.
func (e *Env) soundView(v Value) (*view, error) {
	w := e.viewOf(v)
	if w != nil && w.damaged {
		return nil, fmt.Errorf("the %s is uninitialised or damaged", w.title)
	}
	return w, nil
}

func (w *view) isContainer() bool { return w.shape <= shapeMap }

// layoutReader reads the private members of libc++'s classes, which a program may have left in any state.
// It keeps the first error, and gives zeros from then on.
type layoutReader struct {
	*Env
	err error
}

func (r *layoutReader) view(v Value) *view {
	switch v.Type.template {
	case "basic_string":
		return r.string(v)
	case "basic_string_view":
		return r.stringView(v)
	case "vector":
		return r.vector(v)
	case "array":
		return r.array(v)
	case "deque":
		return r.deque(v)
	case "stack", "queue", "priority_queue":
		return r.adaptor(v)
	case "tuple":
		return r.tuple(v)
	case "list":
		return r.list(v)
	case "forward_list":
		return r.forwardList(v)
	case "map", "multimap", "set", "multiset":
		return r.tree(v)
	case "unordered_map", "unordered_multimap", "unordered_set", "unordered_multiset":
		return r.hashTable(v)
	case "unique_ptr":
		return r.uniquePointer(v)
	case "shared_ptr", "weak_ptr":
		return r.sharedPointer(v)
	case "optional":
		return r.optional(v)
	case "variant":
		return r.variant(v)
	}
	return r.iterator(v)
}

func (r *layoutReader) fail(err error) { r.err = cmp.Or(r.err, err) }

// require checks something that holds for every sound object.
func (r *layoutReader) require(holds bool) {
	if !holds {
		r.fail(errDamaged)
	}
}

// part returns the first member that has one of the names, which differ between versions of libc++.
func (r *layoutReader) part(v Value, names ...string) Value {
	for _, name := range names {
		part, found := r.member(v, name)
		switch {
		case !found:
		case part.Type.template == "__compressed_pair": // up to version 19, a member shares one with an allocator
			if first, found := r.member(part, "__value_"); found {
				return first
			}
		default:
			return part
		}
	}
	r.fail(errUnknownLayout)
	return integer(unsignedType, 0)
}

// number returns a member that is a count or a pointer.
func (r *layoutReader) number(v Value, names ...string) uint32 {
	data, err := r.Bytes(r.part(v, names...))
	if r.fail(err); r.err != nil {
		return 0
	}
	return uint32(littleEndian(data))
}

// word reads memory through one of the object's pointers.
func (r *layoutReader) word(address uint32) uint32 {
	if r.requireMemory(address, 4); r.err != nil {
		return 0
	}
	r.require(address%4 == 0)
	return uint32(littleEndian(r.Memory[address:][:4]))
}

// requireMemory checks that some bytes can have been allocated.
func (r *layoutReader) requireMemory(address uint32, size uint64) {
	r.require(size == 0 || address > 0 && uint64(address)+size <= uint64(len(r.Memory)))
}

// argument returns a type argument of a template, which must be a complete type.
func (r *layoutReader) argument(t *Type, index int) *Type {
	argument := t.argument(index)
	if argument.size == 0 {
		r.fail(errUnknownLayout)
		return charType
	}
	return argument
}

func valueAt(t *Type, address uint32) Value { return Value{Type: t, address: address, inMemory: true} }

// countedTitle is gdb's, as in "std::map with 2 elements".
func countedTitle(t *Type, count uint32) string {
	title := fmt.Sprintf("std::%s with %d elements", t.template, count)
	if count == 1 {
		return strings.TrimSuffix(title, "s")
	}
	return title
}
