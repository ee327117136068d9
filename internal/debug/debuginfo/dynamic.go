package debuginfo

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// In the Itanium ABI, an object's table of virtual functions follows the way to the whole object and the address of its std::type_info.
const tableOffsetToTop, tableTypeInfo, typeInfoName = 8, 4, 4

const maxMangledName = 1024

// dynamic returns the whole object of which v is a base, and reports whether there is one.
func (e *Env) dynamic(v Value) (Value, bool) {
	if !v.inMemory || v.err != nil || v.isBase || !e.isPolymorphic(v) {
		return v, false
	}
	r := layoutReader{Env: e}
	table := r.word(v.address)
	top, name := v.address+r.word(table-tableOffsetToTop), r.word(r.word(table-tableTypeInfo)+typeInfoName)
	if r.requireMemory(name, 1); r.err != nil {
		return v, false
	}
	rest := e.Memory[name:]
	mangled, _, _ := bytes.Cut(rest[:min(len(rest), maxMangledName)], []byte{0})
	for _, n := range e.Info.classesOf(string(mangled)) {
		whole := valueAt(e.Info.typeFrom(n, 0), top)
		whole.inFrame = v.inFrame
		isV := func(base Value) bool { return base.Type.class == v.Type.class && base.address == v.address }
		if whole.Type.class != v.Type.class && slices.ContainsFunc(e.subobjects(whole), isV) {
			return whole, true
		}
	}
	return v, false
}

func (e *Env) isPolymorphic(v Value) bool {
	return slices.ContainsFunc(e.subobjects(v), func(object Value) bool {
		return slices.ContainsFunc(object.Type.fields(), func(f field) bool { return strings.HasPrefix(f.name, "_vptr$") })
	})
}

// enclosingFunction matches the start of a local class's name, which the index of types does not have.
var enclosingFunction = regexp.MustCompile(`^(main|.*\)( const)?)::`)

// classesOf returns the definitions that a std::type_info's name may stand for.
func (info *Info) classesOf(mangled string) []*node {
	const longest = 12 // as a power of two
	name := demangle.Filter("_ZTS"+strings.TrimPrefix(mangled, "*"), demangle.MaxLength(longest))
	name = strings.TrimPrefix(name, "typeinfo name for ")
	name = enclosingFunction.ReplaceAllString(strings.ReplaceAll(name, "(anonymous namespace)", ""), "")
	return slices.Concat(info.named["struct "+name], info.named["class "+name])
}
