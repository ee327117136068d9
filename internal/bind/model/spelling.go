package model

import (
	"cmp"
	"debug/dwarf"
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/debug/debuginfo"
)

// maxDepth bounds the nesting of types.
const maxDepth = 100

// bare is a type without its typedefs and qualifiers.
type bare struct {
	entry
	isConst bool
	// isIncomplete marks a struct that its unit only declares, such as FILE.
	isIncomplete bool
	// aliases are the typedefs, from the outermost.
	aliases []entry
}

func strip(e entry) (b bare) {
	for range maxDepth {
		switch e.Tag() {
		case dwarf.TagTypedef:
			b.aliases = append(b.aliases, e)
		case dwarf.TagConstType:
			b.isConst = true
		case dwarf.TagVolatileType, dwarf.TagRestrictType:
		default:
			b.entry, b.isIncomplete = e.Definition(), e.Flag(dwarf.AttrDeclaration)
			return b
		}
		e = e.Type()
	}
	b.entry = e
	return b
}

func (b bare) target() bare { return strip(b.Type()) }

func (b bare) isVoid() bool { return b.entry == entry{} }

// named returns the entry that gives a struct or an enum its name: itself, or else its nearest typedef.
func (b bare) named() entry {
	if b.Name() == "" && len(b.aliases) > 0 {
		return b.aliases[len(b.aliases)-1]
	}
	return b.entry
}

func (b bare) hasAlias(names ...string) bool {
	return slices.ContainsFunc(b.aliases, func(alias entry) bool { return slices.Contains(names, alias.Name()) })
}

// isChar is true of plain char only, which is what text is made of.
func (b bare) isChar() bool { return b.Tag() == dwarf.TagBaseType && b.Name() == "char" }

func isRecord(e entry) bool {
	return e.Tag() == dwarf.TagStructType || e.Tag() == dwarf.TagClassType || e.Tag() == dwarf.TagUnionType
}

// standardName returns the name of a template of the C++ library, such as "vector", or else nothing.
func (b bare) standardName() string {
	if !isRecord(b.entry) || !strings.HasPrefix(b.Qualified(), "std::") {
		return ""
	}
	name, _, _ := strings.Cut(b.Name(), "<")
	return name
}

// argument returns one of a template's types.
func (b bare) argument(i int) bare {
	if arguments := b.Children(dwarf.TagTemplateTypeParameter); i < len(arguments) {
		return strip(arguments[i].Type())
	}
	return bare{}
}

// dimensions returns an array's counts, from the outermost. One that is not given is zero.
func dimensions(array entry) (counts []int64) {
	for _, subrange := range array.Children(dwarf.TagSubrangeType) {
		count := subrange.Number(dwarf.AttrCount)
		if upper, found := subrange.Value(dwarf.AttrUpperBound).(int64); found {
			count = upper + 1
		}
		counts = append(counts, count)
	}
	return counts
}

// spell writes a type in C++, in a form that a name can follow. The glue defines the templates that it uses.
func spell(b bare, depth int) (text string) {
	if depth > maxDepth {
		return "void"
	}
	switch b.Tag() {
	case 0:
		text = "void"
	case dwarf.TagPointerType:
		text = spell(b.target(), depth+1) + " *"
	case dwarf.TagReferenceType:
		return spell(b.target(), depth+1) + " &"
	case dwarf.TagRvalueReferenceType:
		return spell(b.target(), depth+1) + " &&"
	case dwarf.TagArrayType:
		text = spell(b.target(), depth+1)
		for _, count := range slices.Backward(dimensions(b.entry)) {
			text = fmt.Sprintf("::__emterp::array<%s, %d>", text, count)
		}
	case dwarf.TagSubroutineType:
		text = "::__emterp::function<" + spell(b.target(), depth+maxDepth/4)
		for _, p := range parameters(b.entry) {
			text += ", " + spell(strip(p.Type()), depth+maxDepth/4)
		}
		text += ">"
	case dwarf.TagBaseType:
		text = b.Name()
	default:
		text = "::" + strings.ReplaceAll(b.named().Qualified(), "(anonymous namespace)::", "")
		if b.Name() != "" { // a function or a variable may have the same name
			text = map[dwarf.Tag]string{dwarf.TagEnumerationType: "enum ", dwarf.TagUnionType: "union ", dwarf.TagClassType: "struct ", dwarf.TagStructType: "struct "}[b.Tag()] + text
		}
	}
	if b.isConst {
		text += " const"
	}
	return text
}

// describe writes a type for a reader.
func describe(e entry, depth int) string {
	if depth > maxDepth {
		return "..."
	}
	inner := func() string { return describe(e.Type(), depth+1) }
	switch e.Tag() {
	case 0:
		return "void"
	case dwarf.TagConstType:
		if e.Type().Tag() == dwarf.TagPointerType {
			return inner()
		}
		return "const " + inner()
	case dwarf.TagPointerType:
		if e.Type().Tag() == dwarf.TagSubroutineType {
			return inner()
		}
		return declarator(inner(), "*")
	case dwarf.TagReferenceType:
		return declarator(inner(), "&")
	case dwarf.TagRvalueReferenceType:
		return declarator(inner(), "&&")
	case dwarf.TagPtrToMemberType:
		return "a pointer to a member"
	case dwarf.TagArrayType:
		return inner() + "[]"
	case dwarf.TagVolatileType, dwarf.TagRestrictType:
		return inner()
	case dwarf.TagSubroutineType:
		return inner() + " (*)" + parameterTypes(e, depth+maxDepth/4)
	case dwarf.TagBaseType:
		return strings.ReplaceAll(e.Name(), "_Bool", "bool")
	}
	return cmp.Or(debuginfo.Familiar(e.Qualified()), "an unnamed type")
}

// parameterTypes writes what tells overloads apart, in brackets.
func parameterTypes(function entry, depth int) string {
	var params []string
	for _, p := range parameters(function) {
		params = append(params, describe(p.Type(), depth))
	}
	return "(" + strings.Join(params, ", ") + ")"
}

func declarator(typeText, name string) string {
	if before, after, isFunction := strings.Cut(typeText, "(*)"); isFunction && strings.HasSuffix(after, ")") {
		return before + "(*" + name + ")" + after
	}
	if name == "" || strings.HasSuffix(typeText, "*") || strings.HasSuffix(typeText, "&") {
		return typeText + name
	}
	return typeText + " " + name
}

func declarationText(f *Function, declared entry) string {
	var params []string
	for i, p := range parameters(declared) {
		if i < len(f.Params) {
			params = append(params, declarator(describe(p.Type(), 0), f.Params[i].Name))
		}
	}
	text := f.Qualified + "(" + strings.Join(params, ", ") + ")"
	if f.Role == Constructor {
		return text
	}
	return declarator(describe(declared.Type(), 0), text)
}
