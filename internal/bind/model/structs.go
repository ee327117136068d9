package model

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Constants of DWARF's.
const (
	accessPublic    = 1
	passByReference = 4
)

func isPublic(member entry) bool {
	if access, given := member.Value(dwarf.AttrAccessibility).(int64); given {
		return access == accessPublic
	}
	return member.Parent().Tag() != dwarf.TagClassType
}

// dataMembers leaves out the static ones.
func dataMembers(record entry) []entry {
	return slices.DeleteFunc(record.Children(dwarf.TagMember), func(m entry) bool { return m.Flag(dwarf.AttrDeclaration) })
}

func isEmpty(record entry) bool {
	return len(dataMembers(record)) == 0 && record.Number(dwarf.AttrByteSize) <= 1
}

// errNotData marks a class that cannot be copied member by member.
var errNotData = errors.New("it is not plain data")

func (r *reader) structType(b bare, name string) (*Type, error) {
	key := "struct " + b.key()
	if b.hostName() == "" {
		key += name
	}
	if t := r.types[key]; t != nil {
		return t, t.problem
	}
	t := &Type{
		Kind: Struct, Name: cmp.Or(b.hostName(), name, "unnamed"), Size: uint32(b.Number(dwarf.AttrByteSize)),
		qualified: b.named().Qualified(), byReference: b.Number(dwarf.AttrCalling) == passByReference,
	}
	r.types[key] = t
	switch err := r.addFields(t, b.entry, 0, 0); {
	case errors.Is(err, errNotData):
		t.problem = fmt.Errorf("%s has private members, virtual functions or a destructor: mark it with EMTERP_CLASS", t.Name)
	case err != nil:
		t.problem = err
	case len(t.Fields) == 0:
		t.problem = fmt.Errorf("%s has no members", t.Name)
	case slices.ContainsFunc(append(dataMembers(b.entry), b.entry), func(e entry) bool { return e.Number(dwarf.AttrAlignment) > maxAlignment }):
		t.problem = fmt.Errorf("%s is aligned to more than %d bytes", t.Name, maxAlignment)
	case t.Size > maxSize:
		t.problem = fmt.Errorf("%s has more than %d bytes", t.Name, maxSize)
	}
	if t.problem != nil {
		t.Fields = nil
	}
	return t, t.problem
}

// addFields adds those of a struct that lies at an offset in t: t itself, a base or an anonymous member.
func (r *reader) addFields(t *Type, record entry, offset uint32, depth int) error {
	isOwnDestructor := func(f entry) bool { return strings.HasPrefix(f.Name(), "~") && !f.Flag(dwarf.AttrArtificial) }
	if depth > maxDepth || slices.ContainsFunc(record.Children(dwarf.TagSubprogram), isOwnDestructor) && t.byReference {
		return errNotData
	}
	for _, m := range slices.Concat(record.Children(dwarf.TagInheritance), dataMembers(record)) {
		inner, at := strip(m.Type()), offset+uint32(m.Number(dwarf.AttrDataMemberLoc))
		var err error
		switch {
		case m.Tag() == dwarf.TagInheritance && isEmpty(inner.entry):
		case !isPublic(m) || m.Flag(dwarf.AttrArtificial) || m.Number(dwarf.AttrVirtuality) != 0:
			err = errNotData
		case m.Name() == "" && isRecord(inner.entry) && inner.Tag() != dwarf.TagUnionType:
			err = r.addFields(t, inner.entry, at, depth+1)
		case m.Name() != "" || isRecord(inner.entry):
			if err = r.addField(t, m, offset); err != nil {
				err = fmt.Errorf("in %s.%s, %w", t.Name, cmp.Or(m.Name(), "(unnamed)"), err)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addField(t *Type, member entry, offset uint32) error {
	inner, err := r.typeOf(strip(member.Type()), t.Name+"_"+member.Name())
	if err != nil {
		return err
	}
	f := &Field{Name: member.Name(), Type: inner, Offset: offset + uint32(member.Number(dwarf.AttrDataMemberLoc)), Bits: uint32(member.Number(dwarf.AttrBitSize))}
	if f.Bits > 0 {
		first := member.Number(dwarf.AttrDataBitOffset)
		if fromTop, isOld := member.Value(dwarf.AttrBitOffset).(int64); isOld { // before DWARF 4
			first = 8*member.Number(dwarf.AttrByteSize) - fromTop - int64(f.Bits)
		}
		f.Offset, f.Shift = f.Offset+uint32(first>>3), uint32(first&7)
		if !inner.IsNumber() || inner.Kind == Float || f.Bits > 8*inner.Size {
			return errors.New("a bit-field is wider than its type")
		}
	} else if inner == t || uint64(f.Offset)+uint64(inner.Size) > uint64(t.Size) {
		return errors.New("the member lies outside its struct")
	}
	t.Fields = append(t.Fields, f)
	return nil
}
