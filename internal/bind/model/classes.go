package model

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// readClasses reads what EMTERP_CLASS marks, and returns the members that are to be bound.
func (r *reader) readClasses() (members []declaration) {
	type marked struct {
		record bare
		traits map[string]bool
	}
	found := map[*Class]marked{}
	// A class may be marked in several units. A source of the build serves better than an object.
	slices.SortStableFunc(r.markers, func(a, b entry) int { return cmp.Compare(uint(r.input(a)), uint(r.input(b))) })
	for _, variable := range r.markers {
		marker := strip(variable.Type())
		record, traits := marker.argument(0), map[string]bool{}
		for _, trait := range marker.Children(dwarf.TagTemplateValueParameter) {
			traits[trait.Name()] = trait.Number(dwarf.AttrConstValue) != 0
		}
		name := record.named().Qualified()
		switch {
		case r.classes[name] != nil || r.hints.skips(name):
		case !isRecord(record.entry):
			r.complain(variable, describe(record.entry, 0), errors.New("EMTERP_CLASS takes a class or a struct"))
		case r.input(variable) == NoInput:
			r.complain(variable, name, errNeedsSource)
		default:
			c := &Class{
				Name: record.hostName(), Spelling: spell(record, 0), Size: uint32(record.Number(dwarf.AttrByteSize)),
				qualified: name, input: r.input(variable), canCopy: traits["has_copy"], canDestruct: traits["has_destructor"],
			}
			if marked := r.aliases[markedAt{variable.Unit(), strings.Replace(variable.Name(), "class", "alias", 1)}]; len(marked.aliases) > 0 {
				c.Name, c.qualified = marked.aliases[0].Name(), marked.aliases[0].Qualified()
			}
			r.classes[name], r.Classes, found[c] = c, append(r.Classes, c), marked{record, traits}
		}
	}
	slices.SortFunc(r.Classes, func(a, b *Class) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Spelling, b.Spelling)) })
	for i, c := range r.Classes {
		c.Index = i
		record, traits := found[c].record, found[c].traits
		if !traits["is_abstract"] {
			members = append(members, constructors(c, record, traits["has_default"])...)
		}
		members = append(members, r.members(c, record, nil, nil, nil)...)
		if c.canDestruct {
			c.Destructor = r.helper(&Function{Role: Destructor, Qualified: "~" + c.Name, Class: c, Input: c.input}, 1, false)
		}
	}
	return members
}

var errNeedsSource = errors.New("it needs code that is built with its own: give emterp bind its C++ source")

// isCallable is true of the member functions that a program names to call them.
func isCallable(f entry) bool {
	rest, isOperator := strings.CutPrefix(f.Name(), "operator")
	isOperator = isOperator && rest != "" && strings.ContainsAny(rest[:1], " !%&()*+,-/<=>[^|~\"")
	return isPublic(f) && !isOperator && !strings.ContainsAny(f.Name(), "~<") &&
		!f.Flag(dwarf.AttrArtificial) && !f.Flag(dwarf.AttrDeleted) && !f.Flag(dwarf.AttrRvalueReference)
}

func constructorName(class entry) string {
	name, _, _ := strings.Cut(class.Name(), "<")
	return name
}

func isConstructor(f entry) bool { return f.Name() == constructorName(f.Parent()) }

func constructors(c *Class, record bare, hasDefault bool) (found []declaration) {
	add := func(f entry) {
		found = append(found, declaration{entry: f, Function: &Function{
			Name: c.Name, Qualified: record.named().Qualified() + "::" + constructorName(record.named()), Role: Constructor, Class: c, Input: c.input,
		}})
	}
	for _, f := range record.Children(dwarf.TagSubprogram) {
		if !isConstructor(f) || !isCallable(f) {
			continue
		}
		params := parameters(f)
		if len(params) == 1 && strip(params[0].Type()).Tag() == dwarf.TagRvalueReferenceType && strip(params[0].Type()).target().key() == record.key() {
			continue // it moves
		}
		hasDefault = hasDefault && len(params) > 0
		add(f)
	}
	if hasDefault {
		add(entry{})
	}
	return found
}

// members returns those of a class or of its unmarked base, which lies at the end of path. It notes the marked bases.
func (r *reader) members(c *Class, record bare, path []int32, lineage, hidden []string) (found []declaration) {
	lineage = append(slices.Clip(lineage), spell(record, 0))
	names := slices.Clone(hidden)
	add := func(e entry, role Role) *Function {
		f := &Function{Name: e.Name(), Qualified: e.Qualified(), Role: role, Class: c, Lineage: lineage, Input: c.input}
		found = append(found, declaration{Function: f, entry: e})
		return f
	}
	methods := record.Children(dwarf.TagSubprogram)
	for _, e := range slices.Concat(methods, dataMembers(record.entry)) {
		names = append(names, e.Name())
		switch {
		case e.Name() == "" || slices.Contains(hidden, e.Name()):
		case e.Tag() == dwarf.TagMember:
			if isPublic(e) && !e.Flag(dwarf.AttrArtificial) {
				add(e, Getter)
				add(e, Setter)
			}
		case !isCallable(e) || isConstructor(e) || hasMutableTwin(e, methods):
		case len(parameters(e)) == len(e.Children(dwarf.TagFormalParameter)):
			add(e, Static)
		default:
			add(e, Method).Const = isConstMethod(e)
		}
	}
	for _, inherited := range record.Children(dwarf.TagInheritance) {
		base, further := strip(inherited.Type()), append(slices.Clip(path), step(inherited))
		switch marked := r.classOf(base); {
		case !isPublic(inherited) || len(path) > maxDepth:
		case marked != nil:
			if !slices.ContainsFunc(c.Bases, func(b Base) bool { return b.Class == marked }) {
				c.Bases = append(c.Bases, Base{marked, further})
			}
		case base.standardName() == "":
			inner := r.members(c, base, further, lineage, names)
			for _, d := range inner {
				names = append(names, d.Name) // a base that is reached twice is bound once
			}
			found = append(found, inner...)
		}
	}
	return found
}

func isConstMethod(method entry) bool {
	all := method.Children(dwarf.TagFormalParameter)
	return len(all) > 0 && all[0].Flag(dwarf.AttrArtificial) && strip(all[0].Type()).target().isConst
}

// hasMutableTwin reports whether a const method has an overload that differs only in that.
func hasMutableTwin(method entry, methods []entry) bool {
	sameType := func(a, b entry) bool { return a.Type() == b.Type() }
	return isConstMethod(method) && slices.ContainsFunc(methods, func(other entry) bool {
		return other.Name() == method.Name() && isCallable(other) && !isConstMethod(other) && slices.EqualFunc(parameters(method), parameters(other), sameType)
	})
}

// step returns a step of Base.Path. For a virtual base, clang's expression is: dup, deref, constu N, minus, deref, plus.
func step(inherited entry) int32 {
	const beforeOperand = 3
	if expression, isVirtual := inherited.Value(dwarf.AttrDataMemberLoc).([]byte); isVirtual && len(expression) > beforeOperand {
		place, _ := binary.Uvarint(expression[beforeOperand:])
		return -int32(place)
	}
	return int32(inherited.Number(dwarf.AttrDataMemberLoc))
}

// errNotSettable marks a data member that gets only a getter.
var errNotSettable = errors.New("it cannot be set")

func (r *reader) readAccessor(f *Function, member entry, at site) error {
	declared := strip(member.Type())
	f.Declaration = declarator(describe(member.Type(), 0), f.Qualified)
	class := r.classOf(declared)
	t, err := r.checkedType(declared)
	v := &Value{Name: "value", Type: t, Spelling: spell(declared, 0), Base: spell(bare{entry: declared.entry, aliases: declared.aliases}, 0)}
	switch {
	case class != nil:
		v.Type, v.Form = objectType(class, Referenced), Reference
	case err != nil:
		return err
	case t.Kind == Struct && declared.hostName() == "":
		return errors.New("its type has no name")
	case declared.Tag() != dwarf.TagBaseType && declared.Tag() != dwarf.TagEnumerationType && declared.Tag() != dwarf.TagPointerType:
		v.Passing, v.Form = Pointer, Reference
	}
	if f.Role == Getter {
		f.Result = v
		return nil
	}
	if declared.isConst || declared.Tag() == dwarf.TagArrayType && declared.target().isConst || class != nil || t.borrows() {
		return errNotSettable
	}
	f.Params = []*Value{v}
	return r.planDrop(v, at, false)
}

func (r *reader) addCopying(c *Class) {
	if c.Clone == nil {
		c.Clone = r.helper(&Function{Role: Clone, Qualified: "copying " + c.Name, Class: c, Input: c.input}, 1, true)
		c.Copy = r.helper(&Function{Role: Copy, Qualified: "copying " + c.Name, Class: c, Input: c.input}, 2, false)
	}
}
