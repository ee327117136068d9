package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"fmt"
	"math"
	"slices"
	"strings"
)

type kind uint8

const (
	kindVoid kind = iota
	kindInteger
	kindChar
	kindBool
	kindEnum
	kindFloat
	kindComplex
	kindPointer
	kindReference
	kindArray
	kindStruct // or a union or a class
	kindFunc
)

// Type is a C type. A typedef or a qualified type is a copy under another name.
type Type struct {
	kind   kind
	name   string // empty where the type is spelled from elem
	size   uint32
	signed bool
	elem   *Type // what it points to, holds or returns
	count  uint32
	// length is the variable that holds the count of a variable-length array.
	length *node
	params []*Type
	// fields is read on demand, since a struct can lead to itself and to most of a program's types.
	fields      func() []field
	enumerators []enumerator
	// class is a struct's own qualified name, which its typedefs keep.
	class string
	// isIncomplete marks a struct that is only declared.
	isIncomplete bool
	// template is "vector" and the like in a class of the C++ library. arguments gives its type arguments.
	template  string
	arguments func() []*Type
	// leastAlignment is what a struct asks for. knownAlignment is zero until alignment has worked it out.
	leastAlignment, knownAlignment uint32
}

type field struct {
	name               string
	typ                *Type
	offset             uint32
	bitOffset, bitSize uint32
	isBase             bool
	// finder is the DWARF expression that leads from an object to a virtual base.
	finder []byte
	unit   *unit
}

type enumerator struct {
	name  string
	value int64
}

var (
	voidType       = &Type{name: "void"}
	boolType       = &Type{kind: kindBool, name: "_Bool", size: 1}
	charType       = &Type{kind: kindChar, name: "char", size: 1, signed: true}
	intType        = &Type{kind: kindInteger, name: "int", size: 4, signed: true}
	unsignedType   = &Type{kind: kindInteger, name: "unsigned int", size: 4}
	longLongType   = &Type{kind: kindInteger, name: "long long", size: 8, signed: true}
	unsigned64     = &Type{kind: kindInteger, name: "unsigned long long", size: 8}
	floatType      = &Type{kind: kindFloat, name: "float", size: 4}
	doubleType     = &Type{kind: kindFloat, name: "double", size: 8}
	longDoubleType = &Type{kind: kindFloat, name: "long double", size: 16}
	damagedType    = &Type{name: "<unknown type>"}
	qualifierTags  = map[dwarf.Tag]string{dwarf.TagConstType: "const", dwarf.TagVolatileType: "volatile", dwarf.TagRestrictType: "restrict", dwarf.TagAtomicType: "_Atomic"}
)

func pointerTo(t *Type) *Type { return &Type{kind: kindPointer, size: 4, elem: t} }

func arrayOf(t *Type, count uint32) *Type {
	return &Type{kind: kindArray, size: uint32(min(uint64(t.size)*uint64(count), math.MaxUint32)), elem: t, count: count}
}

func (t *Type) isInteger() bool { return t.kind >= kindInteger && t.kind <= kindEnum }

func (t *Type) String() string { return familiar(t.declare("", new(int))) }

// declare spells the declaration of inner as a t. parts counts the types spelled, to bound the text.
func (t *Type) declare(inner string, parts *int) string {
	if *parts++; t.name != "" || *parts > maxNesting {
		return strings.TrimSpace(t.name + " " + inner)
	}
	switch t.kind {
	case kindArray:
		return t.elem.declare(fmt.Sprintf("%s[%d]", inner, t.count), parts)
	case kindFunc:
		var params []string
		for _, p := range t.params {
			params = append(params, p.declare("", parts))
		}
		return t.elem.declare(inner+"("+cmp.Or(strings.Join(params, ", "), "void")+")", parts)
	case kindReference:
		inner = "&" + inner
	default:
		inner = "*" + inner
	}
	if t.elem.name == "" && (t.elem.kind == kindArray || t.elem.kind == kindFunc) {
		inner = "(" + inner + ")"
	}
	return t.elem.declare(inner, parts)
}

// typeOf returns the type that n has, refers to or returns.
func (info *Info) typeOf(n *node, depth int) *Type {
	if _, owner := info.attr(n, dwarf.AttrType); owner != nil {
		return info.typeFrom(info.ref(owner, dwarf.AttrType), depth+1)
	}
	return voidType
}

// typeFrom returns the type that n defines.
func (info *Info) typeFrom(n *node, depth int) *Type {
	if n == nil || depth > maxNesting {
		return damagedType
	}
	if info.types[n] == nil {
		info.types[n] = damagedType // for a type that is made of itself
		info.types[n] = info.readType(n, depth)
	}
	return info.types[n]
}

// The encodings of base types.
const encodingBool, encodingComplex, encodingFloat, encodingSigned, encodingSignedChar, encodingUnsignedChar = 2, 3, 4, 5, 6, 8

var encodingKinds = map[int64]kind{
	encodingBool: kindBool, encodingComplex: kindComplex, encodingFloat: kindFloat, encodingSignedChar: kindChar, encodingUnsignedChar: kindChar,
}

func (info *Info) readType(n *node, depth int) *Type {
	t := &Type{name: info.qualified(n), size: uint32(n.number(dwarf.AttrByteSize))}
	if keyword := typeKeywords[n.Tag]; keyword != "" && (t.name == "" || !n.unit.isCXX()) {
		t.name = keyword + cmp.Or(t.name, "{...}")
	}
	switch n.Tag {
	case dwarf.TagBaseType:
		encoding := n.number(dwarf.AttrEncoding)
		t.kind, t.signed = cmp.Or(encodingKinds[encoding], kindInteger), encoding == encodingSigned || encoding == encodingSignedChar
		if t.name == "" || t.size == 0 || t.size > 32 {
			return damagedType
		}
	case dwarf.TagPointerType, dwarf.TagUnspecifiedType:
		t.kind, t.size, t.elem = kindPointer, 4, info.typeOf(n, depth)
	case dwarf.TagReferenceType, dwarf.TagRvalueReferenceType:
		t.kind, t.size, t.elem = kindReference, 4, info.typeOf(n, depth)
	case dwarf.TagPtrToMemberType:
		// It shows as the member's offset or, for a method, as the two words of the ABI.
		member := info.typeOf(n, depth)
		if *t = *intType; member.kind == kindFunc {
			*t = *arrayOf(intType, 2)
		}
		t.name = member.declare(info.typeFrom(info.ref(n, dwarf.AttrContainingType), depth+1).class+"::*", new(int))
	case dwarf.TagArrayType:
		return info.readArray(n, depth)
	case dwarf.TagEnumerationType:
		t.kind, t.signed, t.size = kindEnum, info.typeOf(n, depth).signed, min(t.size, 8)
		for _, child := range n.children {
			t.enumerators = append(t.enumerators, enumerator{info.qualified(child), child.number(dwarf.AttrConstValue)})
			t.signed = t.signed || child.number(dwarf.AttrConstValue) < 0
		}
	case dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType:
		if defined := info.named[typeKeywords[n.Tag]+info.qualified(n)]; n.flag(dwarf.AttrDeclaration) && len(defined) > 0 {
			return info.typeFrom(defined[0], depth+1)
		}
		var fields []field
		t.kind, t.class, t.fields = kindStruct, info.qualified(n), func() []field {
			if fields == nil {
				fields = info.readFields(n)
			}
			return fields
		}
		t.isIncomplete, t.leastAlignment = n.flag(dwarf.AttrDeclaration), statedAlignment(n)
		info.describeTemplate(t, n)
	case dwarf.TagSubroutineType, dwarf.TagSubprogram:
		t = &Type{kind: kindFunc, size: 1, elem: info.typeOf(n, depth)}
		for _, child := range n.children {
			if child.Tag == dwarf.TagFormalParameter {
				t.params = append(t.params, info.typeOf(child, depth))
			}
		}
	default:
		return info.readAlias(n, t.name, depth)
	}
	return t
}

func (info *Info) readAlias(n *node, name string, depth int) *Type {
	alias := *info.typeOf(n, depth)
	switch qualifier := qualifierTags[n.Tag]; {
	case n.Tag == dwarf.TagTypedef && name != "":
		alias.name = name
	case qualifier == "":
		return damagedType
	case alias.name != "":
		alias.name = qualifier + " " + alias.name
	}
	return &alias
}

func (info *Info) readArray(n *node, depth int) *Type {
	t := info.typeOf(n, depth)
	for _, dimension := range slices.Backward(n.children[:min(len(n.children), 32)]) {
		count := dimension.number(dwarf.AttrCount)
		if upper, ok := dimension.Val(dwarf.AttrUpperBound).(int64); ok {
			count = upper + 1
		}
		t = arrayOf(t, uint32(max(count, 0)))
		t.length = info.ref(dimension, dwarf.AttrCount)
	}
	return t
}

func (info *Info) readFields(n *node) (fields []field) {
	for _, child := range n.children {
		if child.Tag != dwarf.TagMember && child.Tag != dwarf.TagInheritance || child.flag(dwarf.AttrDeclaration) {
			continue
		}
		f := field{unit: n.unit, name: info.nameOf(child), typ: info.typeOf(child, 0), isBase: child.Tag == dwarf.TagInheritance}
		f.finder, _ = child.Val(dwarf.AttrDataMemberLoc).([]byte)
		bit := 8*child.number(dwarf.AttrDataMemberLoc) + child.number(dwarf.AttrDataBitOffset)
		size := min(max(child.number(dwarf.AttrBitSize), 0), 64)
		if fromTop, old := child.Val(dwarf.AttrBitOffset).(int64); old {
			bit += 8*cmp.Or(child.number(dwarf.AttrByteSize), int64(f.typ.size)) - fromTop - size
		}
		if f.offset = uint32(bit / 8); f.typ.isInteger() {
			f.bitOffset, f.bitSize = uint32(bit&7), uint32(size)
		}
		fields = append(fields, f)
	}
	return fields
}

// sized gives the variable-length arrays in t the lengths that they have now.
func (e *Env) sized(t *Type) *Type {
	if t.kind != kindArray {
		return t
	}
	elem, count := e.sized(t.elem), t.count
	if t.length == nil && elem == t.elem {
		return t
	}
	if t.length != nil {
		length, _ := e.Integer(e.locate(t.length, e.Info.typeOf(t.length, 0))) // zero if it is not known
		count = uint32(length)
	}
	return arrayOf(elem, count)
}
