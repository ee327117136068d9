package model

import (
	"debug/dwarf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/debug/debuginfo"
)

var (
	addressType = &Type{Kind: Address, Size: 4}
	byteType    = &Type{Kind: Integer, Size: 1}
	textType    = &Type{Kind: Text, Size: 4}
)

// DWARF's encodings of base types.
const (
	encodingBool       = 0x02
	encodingFloat      = 0x04
	encodingSigned     = 0x05
	encodingSignedChar = 0x06
	encodingUnsigned   = 0x07
	encodingChar       = 0x08
	encodingUTF        = 0x10
)

// maxSize bounds a value that is copied.
const maxSize = 1 << 28

// maxAlignment is that of the memory which values are copied to.
const maxAlignment = 16

func objectType(c *Class, hold Hold) *Type {
	if hold == Embedded {
		return &Type{Kind: Object, Class: c, Hold: hold, Size: c.Size}
	}
	return &Type{Kind: Object, Class: c, Hold: hold, Size: 4}
}

func (r *reader) classOf(b bare) *Class {
	if !isRecord(b.entry) {
		return nil
	}
	return r.classes[b.named().Qualified()]
}

// typeOf returns the type of a value in memory. An unnamed struct takes the given name.
func (r *reader) typeOf(b bare, name string) (*Type, error) {
	if r.depth++; r.depth > maxDepth {
		r.depth--
		return nil, fmt.Errorf("its types are nested more than %d deep", maxDepth)
	}
	defer func() { r.depth-- }()
	switch b.Tag() {
	case dwarf.TagBaseType:
		return numberType(b.entry)
	case dwarf.TagEnumerationType:
		return r.enumType(b)
	case dwarf.TagPointerType:
		return r.pointerType(b.target()), nil
	case dwarf.TagArrayType:
		return r.arrayType(b.target(), dimensions(b.entry), name)
	case dwarf.TagPtrToMemberType:
		return nil, errors.New("the host has nothing like a pointer to a member")
	case dwarf.TagUnionType:
		return nil, errors.New("the host cannot tell which member of a union is in use")
	case dwarf.TagStructType, dwarf.TagClassType:
		return r.recordType(b, name)
	}
	return nil, fmt.Errorf("the host has nothing like %s", describe(b.entry, 0))
}

func numberType(e entry) (*Type, error) {
	t := &Type{Kind: Integer, Size: uint32(e.Number(dwarf.AttrByteSize))}
	sizes := []uint32{1, 2, 4, 8}
	switch e.Number(dwarf.AttrEncoding) {
	case encodingBool:
		t.Kind, sizes = Bool, sizes[:1]
	case encodingFloat:
		t.Kind, sizes = Float, sizes[2:]
	case encodingSigned, encodingSignedChar:
		t.Signed = true
	case encodingUnsigned, encodingChar, encodingUTF:
	default:
		sizes = nil
	}
	if !slices.Contains(sizes, t.Size) {
		return nil, fmt.Errorf("the host has no number like %s", e.Name())
	}
	return t, nil
}

// key is the same for a struct or an enum in all units that include its definition.
func (b bare) key() string { return b.named().Qualified() + " " + b.Position() }

// hostName is what a struct or an enum is called on the host.
func (b bare) hostName() string {
	name := b.named().Name()
	if strings.HasPrefix(name, "_") && len(b.aliases) > 0 {
		name = b.aliases[len(b.aliases)-1].Name()
	}
	return debuginfo.Familiar(name)
}

func (r *reader) enumType(b bare) (*Type, error) {
	if t := r.types["enum "+b.key()]; t != nil {
		return t, nil
	}
	t, err := numberType(b.target().entry)
	if err != nil || b.hostName() == "" || t.Kind != Integer {
		return t, err
	}
	t.Kind, t.Name, t.Scoped = Enum, b.hostName(), b.Flag(dwarf.AttrEnumClass)
	t.qualified = b.named().Qualified()
	for _, e := range b.Children(dwarf.TagEnumerator) {
		t.Enumerators = append(t.Enumerators, Enumerator{e.Name(), e.Number(dwarf.AttrConstValue)})
	}
	r.types["enum "+b.key()] = t
	return t, nil
}

// pointerType is that of a pointer in memory, which says nothing of how many values it points to.
func (r *reader) pointerType(target bare) *Type {
	switch class := r.classOf(target); {
	case class != nil:
		return objectType(class, Pointed)
	case target.isChar():
		return textType
	case !isRecord(target.entry) || target.hostName() == "" || target.standardName() != "":
		return addressType
	}
	key := "pointer " + target.named().Qualified()
	t := r.types[key]
	if t == nil {
		t = &Type{Kind: Address, Size: 4, Name: target.hostName(), qualified: target.named().Qualified()}
		r.types[key] = t
		r.pointees = append(r.pointees, pointee{t, target})
	}
	return t
}

// pointee is what a typed address points to.
type pointee struct {
	address *Type
	target  bare
}

// readPointees lets the host read, through their addresses, the structs that can cross.
func (r *reader) readPointees() {
	for i := 0; i < len(r.pointees); i++ { // it grows meanwhile
		p := r.pointees[i]
		if r.residenceOf(p.target) == madeByHost {
			p.address.Room = uint32(p.target.Number(dwarf.AttrByteSize))
		}
		if t, err := r.checkedType(p.target); err == nil && !p.target.isIncomplete && !t.HoldsObjects() {
			p.address.Elem = t
		}
	}
}

// checkedType is typeOf, and also fails for a type that holds a struct which was still being read when it failed.
func (r *reader) checkedType(b bare) (*Type, error) {
	t, err := r.typeOf(b, "")
	if err == nil {
		t.contains(func(part *Type) bool {
			err = part.problem
			return err != nil
		})
	}
	return t, err
}

// elementType takes char for a byte, since that is what several of them are.
func (r *reader) elementType(b bare, name string) (*Type, error) {
	if b.isChar() {
		return byteType, nil
	}
	return r.typeOf(b, name)
}

func (r *reader) arrayType(element bare, counts []int64, name string) (*Type, error) {
	t, err := r.elementType(element, name)
	if err != nil {
		return nil, err
	}
	for i, count := range slices.Backward(counts) {
		switch {
		case count <= 0:
			return nil, errors.New("it has an array of unknown length")
		case count > maxSize/int64(max(t.Size, 1)):
			return nil, fmt.Errorf("it has an array of more than %d bytes", maxSize)
		case element.isChar() && i == len(counts)-1:
			t = &Type{Kind: Chars, Size: uint32(count)}
		default:
			t = &Type{Kind: Array, Elem: t, Count: uint32(count), Size: t.Size * uint32(count)}
		}
	}
	return t, nil
}

func (r *reader) recordType(b bare, name string) (*Type, error) {
	if class := r.classOf(b); class != nil {
		if !class.canCopy || !class.canDestruct {
			return nil, fmt.Errorf("%s cannot be copied", class.Name)
		}
		return objectType(class, Embedded), nil
	}
	if b.Flag(dwarf.AttrDeclaration) {
		return nil, r.undefined(b)
	}
	switch b.standardName() {
	case "", "pair":
		return r.structType(b, name)
	case "basic_string":
		if b.argument(0).isChar() && b.argument(2).standardName() == "allocator" {
			return r.stringType(b)
		}
	case "basic_string_view":
		if b.argument(0).isChar() {
			return &Type{Kind: StringView, Size: 8}, nil
		}
	case "function":
		return nil, errors.New("a std::function crosses only as a parameter of the program's own functions")
	case "unique_ptr":
		return nil, errors.New("a std::unique_ptr crosses only as a parameter or a result")
	case "vector":
		if element := b.argument(0); element.Name() == "bool" {
			return nil, errors.New("a std::vector<bool> holds bits, and does not cross: use one of unsigned char")
		} else if b.argument(1).standardName() == "allocator" {
			t, err := r.elementType(element, "")
			return &Type{Kind: Vector, Elem: t, Size: 12}, err
		}
	case "array":
		if members := dataMembers(b.entry); len(members) == 1 && strip(members[0].Type()).Tag() == dwarf.TagArrayType {
			return r.typeOf(strip(members[0].Type()), "")
		}
	}
	return nil, fmt.Errorf("%s does not cross; of the C++ library, string, string_view, vector, array, pair, function and unique_ptr do", describe(b.entry, 0))
}

// undefined is the error for a type that is only declared. A further build can mend that, if it is of the library.
func (r *reader) undefined(b bare) error {
	mendable := []string{"array", "basic_string", "basic_string_view", "function", "pair", "unique_ptr", "vector"}
	if slices.Contains(mendable, b.standardName()) && r.input(b.entry) != NoInput {
		r.Uninstantiated = append(r.Uninstantiated, Instance{r.input(b.entry), spell(bare{entry: b.entry}, 0)})
	}
	return fmt.Errorf("the debug information does not define %s", describe(b.entry, 0))
}

// stringType finds out which of libc++'s two layouts the program has.
func (r *reader) stringType(b bare) (*Type, error) {
	for _, inner := range b.Children(dwarf.TagStructType) {
		for _, m := range dataMembers(inner) {
			if inner.Name() == "__long" && m.Name() == "__data_" {
				r.AlternateStrings = m.Number(dwarf.AttrDataMemberLoc) == 0
				return &Type{Kind: String, Size: 12}, nil
			}
		}
	}
	return nil, errors.New("its std::string is not that of libc++")
}
