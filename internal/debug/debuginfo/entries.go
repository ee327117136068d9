package debuginfo

import (
	"debug/dwarf"
	"fmt"
	"iter"
	"path/filepath"
)

// Entry is a debugging information entry, for those who read declarations rather than values. Entries can be compared.
// The zero Entry is that of void, and has no tag, attributes or children.
type Entry struct {
	info *Info
	node *node
}

func (info *Info) entry(n *node) Entry {
	if n == nil {
		return Entry{}
	}
	return Entry{info, n}
}

// Entries yields all entries, each before its children.
func (info *Info) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		var visit func(n *node) bool
		visit = func(n *node) bool {
			more := yield(info.entry(n))
			for i := 0; more && i < len(n.children); i++ {
				more = visit(n.children[i])
			}
			return more
		}
		for _, u := range info.units {
			if !visit(u.root) {
				return
			}
		}
	}
}

// FuncEntry returns the definition of a function, or the zero Entry.
func (info *Info) FuncEntry(fn uint32) Entry {
	if info.funcs[fn] == nil {
		return Entry{}
	}
	return info.entry(info.funcs[fn].node)
}

// Tag says what the entry describes.
func (e Entry) Tag() dwarf.Tag {
	if e.node == nil {
		return 0
	}
	return e.node.Tag
}

// Value returns an attribute of the entry, or of the declaration that it completes.
func (e Entry) Value(a dwarf.Attr) any {
	if e.node == nil {
		return nil
	}
	value, _ := e.info.attr(e.node, a)
	return value
}

// Flag is Value for an attribute that is true or absent.
func (e Entry) Flag(a dwarf.Attr) bool { return e.Value(a) == true }

// Number is Value for a constant. An absent one is zero.
func (e Entry) Number(a dwarf.Attr) int64 {
	number, _ := e.Value(a).(int64)
	return number
}

// Name is empty for what has none.
func (e Entry) Name() string {
	name, _ := e.Value(dwarf.AttrName).(string)
	return name
}

// Qualified is Name after those of the C++ namespaces and classes around the entry.
func (e Entry) Qualified() string {
	if e.node == nil {
		return ""
	}
	return e.info.qualified(e.node)
}

// Familiar spells the library's types in a name as a program does.
func Familiar(name string) string { return familiar(name) }

// Type returns the type that the entry has, refers to or returns.
func (e Entry) Type() Entry {
	offset, found := e.Value(dwarf.AttrType).(dwarf.Offset)
	if !found {
		return Entry{}
	}
	return e.info.entry(e.info.nodes[offset])
}

// Declaration returns the entry that this one completes, or else itself.
func (e Entry) Declaration() Entry {
	if e.node == nil {
		return e
	}
	if _, owner := e.info.attr(e.node, dwarf.AttrName); owner != nil {
		return e.info.entry(owner)
	}
	return e
}

// Definition returns the entry, or for a struct that its unit only declares, the definition in another unit if there is one.
func (e Entry) Definition() Entry {
	if !e.Flag(dwarf.AttrDeclaration) {
		return e
	}
	for _, tag := range []dwarf.Tag{e.Tag(), dwarf.TagStructType, dwarf.TagClassType} {
		if defined := e.info.named[typeKeywords[tag]+e.Qualified()]; len(defined) > 0 {
			return e.info.entry(defined[0])
		}
	}
	return e
}

// Parent returns the scope that holds the entry.
func (e Entry) Parent() Entry {
	if e.node == nil {
		return e
	}
	return e.info.entry(e.node.parent)
}

// Children returns the entries of one tag that the entry holds.
func (e Entry) Children(tag dwarf.Tag) (children []Entry) {
	if e.node == nil {
		return nil
	}
	for _, child := range e.node.children {
		if child.Tag == tag {
			children = append(children, e.info.entry(child))
		}
	}
	return children
}

// Unit returns the entry of the compilation unit.
func (e Entry) Unit() Entry { return e.info.entry(e.node.unit.root) }

// InCXX reports whether the entry's unit is C++.
func (e Entry) InCXX() bool { return e.node != nil && e.node.unit.isCXX() }

// UnitPath returns the source that the entry's unit was compiled from.
func (e Entry) UnitPath() string {
	return e.info.file(e.node.unit, e.info.nameOf(e.node.unit.root)).Path
}

// Source returns the path and the line of a declaration, or "".
func (e Entry) Source() (path string, line int) {
	index, found := e.Value(dwarf.AttrDeclFile).(int64)
	if !found && e.Number(dwarf.AttrDeclLine) == 0 {
		return "", 0
	}
	files := e.node.unit.files
	if index < 0 || index >= int64(len(files)) || files[index] == nil {
		return "", 0
	}
	return files[index].Path, int(e.Number(dwarf.AttrDeclLine))
}

// Position returns the file's base name and the line of a declaration, or "".
func (e Entry) Position() string {
	path, line := e.Source()
	if path == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(path), line)
}
