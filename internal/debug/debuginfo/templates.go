package debuginfo

import (
	"debug/dwarf"
	"fmt"
	"regexp"
	"strings"
)

// libraryClass matches a class template of libc++, in any of its inline namespaces.
var libraryClass = regexp.MustCompile(`^std::__\w+::(\w+)<.*>$`)

// describeTemplate adds what the views need to know of a class.
func (info *Info) describeTemplate(t *Type, n *node) {
	match := libraryClass.FindStringSubmatch(t.class)
	if match == nil || !strings.HasPrefix(info.nameOf(n), match[1]+"<") { // the second is a class inside one
		return
	}
	t.template = match[1]
	t.arguments = func() (types []*Type) {
		for _, child := range n.children {
			if child.Tag == dwarf.TagTemplateTypeParameter {
				types = append(types, info.typeOf(child, 0))
			}
		}
		return types
	}
	if t.template == "basic_string" && n.flag(dwarf.AttrDeclaration) {
		t.size, t.leastAlignment = stringSize, 4
	}
}

func (t *Type) libraryName() string { return "std::" + strings.TrimPrefix(t.template, "basic_") }

// argument returns a type argument of a library's template, or damagedType.
func (t *Type) argument(index int) *Type {
	if t.arguments != nil {
		if types := t.arguments(); index < len(types) {
			return types[index]
		}
	}
	return damagedType
}

var characterTypes = map[string]*Type{
	"char":     charType,
	"char8_t":  {kind: kindChar, name: "char8_t", size: 1},
	"char16_t": {kind: kindInteger, name: "char16_t", size: 2},
	"char32_t": {kind: kindInteger, name: "char32_t", size: 4},
	"wchar_t":  {kind: kindInteger, name: "wchar_t", size: 4, signed: true},
}

// character returns the element type of a string, or nil. It goes by the name, which is all that a declaration has.
func (t *Type) character() *Type {
	_, arguments, _ := strings.Cut(t.class, "<")
	name, _, _ := strings.Cut(arguments, ",")
	return characterTypes[name]
}

// pairOf returns the type of a map's elements.
func pairOf(key, mapped *Type) *Type {
	fields := []field{{name: "first", typ: key}, {name: "second", typ: mapped, offset: alignUp(key.size, mapped.alignment())}}
	name := fmt.Sprintf("std::pair<const %s, %s>", key, mapped)
	size := alignUp(fields[1].offset+mapped.size, max(key.alignment(), mapped.alignment()))
	return &Type{kind: kindStruct, name: name, class: name, size: size, fields: func() []field { return fields }}
}

func alignUp(offset, alignment uint32) uint32 {
	return (offset + alignment - 1) / alignment * alignment
}

// alignment works out what DWARF states only where the source does.
func (t *Type) alignment() uint32 {
	switch t.kind {
	case kindArray:
		return t.elem.alignment()
	case kindComplex:
		return max(t.size/2, 1)
	case kindStruct:
		if t.knownAlignment == 0 {
			t.knownAlignment = 1 // for a type that is made of itself
			t.knownAlignment = max(t.leastAlignment, t.fieldAlignment())
		}
		return t.knownAlignment
	}
	return max(t.size, 1)
}

func (t *Type) fieldAlignment() uint32 {
	widest := uint32(1)
	for _, f := range t.fields() {
		alignment := f.typ.alignment()
		if isPacked := t.size%alignment != 0 || f.bitSize == 0 && f.offset%alignment != 0; isPacked {
			return 1
		}
		widest = max(widest, alignment)
	}
	return widest
}

// statedAlignment returns the widest alignas of a struct and its members, or zero.
func statedAlignment(n *node) uint32 {
	widest := n.number(dwarf.AttrAlignment)
	for _, child := range n.children {
		if child.Tag == dwarf.TagMember {
			widest = max(widest, child.number(dwarf.AttrAlignment))
		}
	}
	return uint32(widest)
}

var (
	inlineNamespace = regexp.MustCompile(`\bstd::__(em|\d+)::`)
	defaultArgument = regexp.MustCompile(`, std::(allocator|char_traits|less|hash|equal_to|default_delete)<`)
	stringNames     = strings.NewReplacer(
		"basic_string<char>", "string", "basic_string_view<char>", "string_view", "basic_string<wchar_t>", "wstring", " >", ">")
)

// familiar spells the library's types in a name as a program does, without inline namespaces and default arguments.
func familiar(name string) string {
	if !inlineNamespace.MatchString(name) {
		return name
	}
	name = inlineNamespace.ReplaceAllString(name, "std::")
	matches := defaultArgument.FindAllStringIndex(name, -1)
	// From the right, an argument is the last of its list once those after it have gone.
	for i := len(matches) - 1; i >= 0; i-- {
		rest := strings.TrimLeft(afterArguments(name[matches[i][1]:]), " ")
		if strings.HasPrefix(rest, ">") {
			name = name[:matches[i][0]] + rest
		}
	}
	return stringNames.Replace(name)
}

// afterArguments returns what follows the > that closes a list which is open at the start of text.
func afterArguments(text string) string {
	open := 1
	for i, c := range text {
		if open += rank(c == '<') - rank(c == '>'); open == 0 {
			return text[i+1:]
		}
	}
	return ""
}
