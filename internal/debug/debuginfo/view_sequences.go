package debuginfo

import (
	"fmt"
	"strings"
)

// The views of the library's strings, and of its containers that are indexed by arithmetic.

func arrayView(title string, array Value) *view {
	return &view{title: title, count: array.Type.count, element: array.element, array: &array}
}

// row returns the view of count elements at an address.
func (r *layoutReader) row(title string, element *Type, address, count uint32) *view {
	r.requireMemory(address, uint64(count)*uint64(element.size))
	return arrayView(title, valueAt(arrayOf(element, count), address))
}

// stringSize is that of every std::basic_string with the standard allocator.
const stringSize = 12

// string reads bytes and not members, since clang describes a std::string's only in the library's own build.
func (r *layoutReader) string(v Value) *view {
	character := v.Type.character()
	data, err := r.Bytes(v)
	if err != nil || character == nil || len(data) < stringSize {
		return nil
	}
	word := func(index int) uint32 { return uint32(littleEndian(data[4*index:][:4])) }
	// The second ABI begins with the pointer or the inline characters, and ends with the flag. The first is its mirror image.
	isLong, address, capacity := data[11]&0x80 != 0, word(0), word(2)&^(1<<31)
	inlineLength, inlineOffset := uint32(data[11]), uint32(0)
	if strings.HasPrefix(v.Type.class, "std::__1::") {
		isLong, address, capacity = data[0]&1 != 0, word(2), word(0)
		inlineLength, inlineOffset = uint32(data[0]>>1), character.size
	}
	length := word(1)
	var terminated Value
	if isLong {
		r.require(length < capacity)
		r.requireMemory(address, (uint64(length)+1)*uint64(character.size))
		terminated = valueAt(arrayOf(character, length+1), address)
	} else {
		length = inlineLength
		r.require((length+1)*character.size < stringSize)
		terminated = v.part(field{typ: arrayOf(character, length+1), offset: inlineOffset})
	}
	terminator, err := r.Integer(terminated.element(length))
	r.require(err == nil && terminator == 0)
	w := arrayView("", terminated.part(field{typ: arrayOf(character, length)}))
	w.shape = shapeString
	return w
}

func (r *layoutReader) stringView(v Value) *view {
	character := v.Type.character()
	if character == nil {
		return nil
	}
	w := r.row("", character, r.number(v, "__data_", "__data"), r.number(v, "__size_", "__size"))
	w.shape = shapeString
	return w
}

func (r *layoutReader) vector(v Value) *view {
	element := r.argument(v.Type, 0)
	if element.kind == kindBool {
		return r.bitVector(v, element)
	}
	begin, end, limit := r.number(v, "__begin_"), r.number(v, "__end_"), r.number(v, "__cap_", "__end_cap_")
	r.require(begin <= end && end <= limit && (end-begin)%element.size == 0 && (limit-begin)%element.size == 0)
	r.requireMemory(begin, uint64(limit-begin))
	r.require(uint64(limit) <= uint64(len(r.Memory)))
	count := (end - begin) / element.size
	return r.row(fmt.Sprintf("std::vector of length %d, capacity %d", count, (limit-begin)/element.size), element, begin, count)
}

func (r *layoutReader) bitVector(v Value, element *Type) *view {
	begin, count, words := r.number(v, "__begin_"), r.number(v, "__size_"), uint64(r.number(v, "__cap_", "__cap_alloc_"))
	r.require(uint64(count) <= 32*words)
	r.requireMemory(begin, 4*words)
	bit := func(i uint32) Value {
		return valueAt(element, begin).part(field{typ: element, offset: i / 8, bitOffset: i % 8, bitSize: 1})
	}
	return &view{title: fmt.Sprintf("std::vector<bool> of length %d, capacity %d", count, 32*words), count: count, element: bit}
}

func (r *layoutReader) array(v Value) *view {
	if strings.HasSuffix(strings.TrimRight(v.Type.class, "UL>"), ", 0") { // its member is only padding
		return &view{title: countedTitle(v.Type, 0)}
	}
	elements := r.part(v, "__elems_")
	if elements.Type.kind != kindArray {
		return nil
	}
	return arrayView(countedTitle(v.Type, elements.Type.count), elements)
}

// deque reads a table of pointers to blocks of one size.
func (r *layoutReader) deque(v Value) *view {
	element, table := r.argument(v.Type, 0), r.part(v, "__map_")
	perBlock := max(4096/element.size, 16)
	begin, end := r.number(table, "__begin_"), r.number(table, "__end_")
	start, count := r.number(v, "__start_"), r.number(v, "__size_")
	r.require(begin <= end && uint64(start)+uint64(count) <= uint64((end-begin)/4)*uint64(perBlock))
	r.requireMemory(begin, uint64(end-begin))
	at := func(i uint32) Value {
		lookup := layoutReader{Env: r.Env}
		block := lookup.word(begin + (start+i)/perBlock*4)
		if lookup.requireMemory(block, uint64(perBlock)*uint64(element.size)); lookup.err != nil {
			return Value{Type: element, err: lookup.err}
		}
		return valueAt(element, block+(start+i)%perBlock*element.size)
	}
	r.require(count == 0 || at(0).err == nil && at(count-1).err == nil)
	return &view{title: countedTitle(v.Type, count), count: count, element: at}
}

// adaptor shows a stack or a queue as the container inside it.
func (r *layoutReader) adaptor(v Value) *view {
	inner := r.part(v, "c")
	var w *view
	switch inner.Type.template {
	case "deque":
		w = r.deque(inner)
	case "vector":
		w = r.vector(inner)
	case "list":
		w = r.list(inner)
	default:
		return nil
	}
	w.title = countedTitle(v.Type, w.count)
	return w
}

func (r *layoutReader) tuple(v Value) *view {
	base := r.part(v, "__base_")
	if base.Type.kind != kindStruct {
		return nil
	}
	var elements []Value
	for _, f := range base.Type.fields() {
		leaf := r.field(base, f)
		if leaf.Type.kind != kindStruct || len(leaf.Type.fields()) != 1 {
			return nil
		}
		// That is a member, or a base if the element's class is empty.
		elements = append(elements, r.field(leaf, leaf.Type.fields()[0]))
	}
	return &view{title: "std::tuple", count: uint32(len(elements)), element: func(i uint32) Value { return elements[i] }}
}
