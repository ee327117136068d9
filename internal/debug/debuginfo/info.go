// Package debuginfo reads a module's DWARF, and with it evaluates and prints C expressions.
//
// An offset is a position in the code section's contents, which is what DWARF calls an address.
package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm"
)

// Info is what a module says of its source. That may be nothing. Its lines, functions and scopes are
// safe for concurrent use; its types and values are not.
type Info struct {
	// Damage says why some or all of the DWARF could not be read.
	Damage error

	module *wasm.Module
	root   string // of the sources that have relative names
	data   *dwarf.Data
	units  []*unit
	rows   []Row // ascending
	files  map[string]*File
	funcs  []*Func // by index; nil where DWARF has none
	nodes  map[dwarf.Offset]*node
	// globals holds variables and enumerators by qualified name, and named holds types by their C spelling.
	globals, named map[string][]*node
	types          map[*node]*Type
}

// node is a debugging information entry.
type node struct {
	*dwarf.Entry
	unit     *unit
	parent   *node
	children []*node
	ranges   [][2]uint64
}

type unit struct {
	root    *node
	version int
	files   []*File
}

// Func is a function that DWARF describes.
type Func struct {
	// Body is the offset at which its prologue has ended.
	Body uint32
	// Own marks the program's own code, which has source to step through, as against its libraries'.
	Own bool

	name string
	node *node
}

// maxNesting bounds the depth of entries, and every chain of references between them.
const maxNesting = 500

// Whereabouts is what is known of where a module's sources are. It may be nothing.
type Whereabouts struct {
	Root   string       // the folder that they are named from
	Near   string       // a folder to search around
	Module []byte       // as it was built
	Cache  cache.Folder // which may remember the root
}

// Read reads all of m's debug information that is sound.
func Read(m *wasm.Module, where Whereabouts) *Info {
	info := &Info{
		module: m, files: map[string]*File{}, funcs: make([]*Func, len(m.Funcs)), nodes: map[dwarf.Offset]*node{},
		globals: map[string][]*node{}, named: map[string][]*node{}, types: map[*node]*Type{},
	}
	if m.Custom(".debug_info") == nil {
		return info
	}
	if err := info.read(where); err != nil {
		info.Damage = fmt.Errorf("the debug information is damaged (%w): build the program again with -g", err)
	}
	// At one offset, the end of a sequence comes before the start of the next.
	slices.SortStableFunc(info.rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(rank(a.File != nil), rank(b.File != nil)))
	})
	info.classifyFuncs()
	return info
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (info *Info) read(where Whereabouts) (err error) {
	defer func() {
		// debug/dwarf does not promise to survive damaged input.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	section := func(name string) []byte { return info.module.Custom(".debug_" + name) }
	info.data, err = dwarf.New(section("abbrev"), nil, nil, section("info"), section("line"), nil, section("ranges"), section("str"))
	if err != nil {
		return err
	}
	for _, name := range []string{"addr", "line_str", "str_offsets", "rnglists"} {
		if err := info.data.AddSection(".debug_"+name, section(name)); err != nil {
			return err
		}
	}
	info.units, err = info.readEntries(len(section("info")))
	info.root = info.findRoot(info.units, where)
	for _, u := range info.units {
		err = cmp.Or(err, info.readLines(u))
		info.index(u.root, "")
	}
	return err
}

func (info *Info) readEntries(limit int) (units []*unit, err error) {
	var open []*node
	for r := info.data.Reader(); limit >= 0; limit-- {
		entry, err := r.Next()
		switch {
		case entry == nil:
			return units, err
		case entry.Tag == 0:
			open = open[:max(len(open)-1, 0)]
			continue
		case len(open) > maxNesting:
			return units, errors.New("entries nest too deeply")
		}
		n := &node{Entry: entry}
		switch {
		case entry.Tag == dwarf.TagCompileUnit:
			n.unit, open = &unit{root: n, version: 4}, nil
			if entry.Val(dwarf.AttrAddrBase) != nil {
				n.unit.version = 5
			}
			units = append(units, n.unit)
		case len(open) == 0:
			continue
		default:
			n.parent = open[len(open)-1]
			n.unit, n.parent.children = n.parent.unit, append(n.parent.children, n)
		}
		if info.nodes[entry.Offset] = n; entry.Children {
			open = append(open, n)
		}
		if entry.Tag == dwarf.TagSubprogram || entry.Tag == dwarf.TagLexDwarfBlock || entry.Tag == dwarf.TagInlinedSubroutine {
			n.ranges, _ = info.data.Ranges(entry) // without them it covers no code
			for i, span := range n.ranges {
				n.ranges[i] = [2]uint64{info.module.LoweredOffset(span[0]), info.module.LoweredOffset(span[1])}
			}
		}
	}
	return units, errors.New("an entry never ends")
}

var typeKeywords = map[dwarf.Tag]string{
	dwarf.TagStructType: "struct ", dwarf.TagClassType: "class ", dwarf.TagUnionType: "union ", dwarf.TagEnumerationType: "enum ",
}

// index records the names beneath n, whose own qualified name is prefix.
func (info *Info) index(n *node, prefix string) {
	for _, child := range n.children {
		name := info.nameOf(child)
		switch keyword := typeKeywords[child.Tag]; {
		case child.Tag == dwarf.TagSubprogram:
			info.addFunc(child)
			info.index(child, "")
		case child.Tag == dwarf.TagEnumerator,
			typeKeywords[n.Tag] != "" && child.flag(dwarf.AttrDeclaration) && child.Val(dwarf.AttrConstValue) != nil, // a class's constant
			child.Tag == dwarf.TagVariable && n.Tag != dwarf.TagSubprogram && n.Tag != dwarf.TagLexDwarfBlock && !child.flag(dwarf.AttrDeclaration):
			if info.globals[name] = append(info.globals[name], child); info.qualified(child) != name {
				info.globals[info.qualified(child)] = append(info.globals[info.qualified(child)], child)
			}
		case child.Tag == dwarf.TagTypedef:
			info.named[prefix+name] = append(info.named[prefix+name], child)
		case keyword != "":
			if name != "" && !child.flag(dwarf.AttrDeclaration) {
				info.named[keyword+prefix+name] = append(info.named[keyword+prefix+name], child)
			}
			info.index(child, prefix+name+"::")
		case child.Tag == dwarf.TagNamespace:
			info.index(child, prefix+name+"::")
		case child.Tag == dwarf.TagLexDwarfBlock:
			info.index(child, "")
		}
	}
}

func (info *Info) addFunc(n *node) {
	if len(n.ranges) == 0 || n.ranges[0][0] == 0 {
		return
	}
	// The range begins at the declarations of locals, just before the first instruction.
	funcs := info.module.Funcs
	fn, _ := slices.BinarySearchFunc(funcs, n.ranges[0][0], func(f wasm.Func, low uint64) int { return cmp.Compare(uint64(f.Offset), low) })
	if fn < len(funcs) && uint64(funcs[fn].Offset) < n.ranges[0][1] {
		info.funcs[fn] = &Func{name: info.qualified(n), node: n}
	}
}

// attr returns an attribute of n, or of the declaration or abstract instance that n completes.
func (info *Info) attr(n *node, a dwarf.Attr) (value any, owner *node) {
	for range 4 {
		if value = n.Val(a); value != nil {
			return value, n
		}
		if n = cmp.Or(info.ref(n, dwarf.AttrAbstractOrigin), info.ref(n, dwarf.AttrSpecification)); n == nil {
			break
		}
	}
	return nil, nil
}

func (info *Info) ref(n *node, a dwarf.Attr) *node {
	if offset, ok := n.Val(a).(dwarf.Offset); ok {
		return info.nodes[offset]
	}
	return nil
}

func (info *Info) nameOf(n *node) string {
	value, _ := info.attr(n, dwarf.AttrName)
	name, _ := value.(string)
	return name
}

// qualified returns n's name after those of the C++ namespaces and classes around it.
func (info *Info) qualified(n *node) string {
	name := info.nameOf(n)
	_, declared := info.attr(n, dwarf.AttrName)
	if declared == nil || !n.unit.isCXX() {
		return name
	}
	for p := declared.parent; p != nil && (p.Tag == dwarf.TagNamespace || typeKeywords[p.Tag] != ""); p = p.parent {
		if outer := info.nameOf(p); outer != "" && (p.Tag != dwarf.TagEnumerationType || p.flag(dwarf.AttrEnumClass)) {
			name = outer + "::" + name
		}
	}
	return name
}

func (u *unit) isCXX() bool {
	return slices.Contains([]int64{0x04, 0x19, 0x1a, 0x21, 0x2a, 0x2b}, u.root.number(dwarf.AttrLanguage))
}

func (n *node) flag(a dwarf.Attr) bool { return n.Val(a) == true }

func (n *node) number(a dwarf.Attr) int64 {
	number, _ := n.Val(a).(int64)
	return number
}

func (n *node) covers(offset uint32) bool {
	return slices.ContainsFunc(n.ranges, func(r [2]uint64) bool { return r[0] <= uint64(offset) && uint64(offset) < r[1] })
}

// Func returns what DWARF says of a function, or nil.
func (info *Info) Func(fn uint32) *Func { return info.funcs[fn] }

// Own reports whether a function is the program's own, and has lines.
func (info *Info) Own(fn uint32) bool { return info.funcs[fn] != nil && info.funcs[fn].Own }

// FuncName returns a function's name as its source spells it.
func (info *Info) FuncName(fn uint32) string {
	if f := info.funcs[fn]; f != nil && f.name != "" {
		return f.name
	}
	return demangle.Filter(info.module.FuncName(fn))
}

// FindFunc returns the defined functions of a name. A C++ name may lack its parameters and outer scopes.
func (info *Info) FindFunc(name string) []uint32 {
	var own, others []uint32
	for fn := uint32(info.module.ImportedFuncs()); int(fn) < len(info.funcs); fn++ {
		linked, spelled := info.module.FuncName(fn), info.FuncName(fn)
		bare, _, _ := strings.Cut(spelled, "(")
		untemplated, _, _ := strings.Cut(bare, "<")
		switch {
		case name != linked && name != spelled && !strings.HasSuffix("::"+bare, "::"+name) && !strings.HasSuffix("::"+untemplated, "::"+name):
		case info.Own(fn):
			own = append(own, fn)
		default:
			others = append(others, fn)
		}
	}
	if own != nil {
		return own
	}
	return others
}

// Main returns the function that the source calls main.
func (info *Info) Main() (uint32, bool) {
	for fn, f := range info.funcs {
		if f != nil && f.name == "main" && info.unitPath(f.node.unit) != libcMain {
			return uint32(fn), true
		}
	}
	// Where several of these exist, the later ones only call the earlier.
	for _, name := range []string{"__main_argc_argv", "__original_main", "main", "__main_void"} {
		if fn := slices.IndexFunc(info.module.Funcs, func(f wasm.Func) bool { return f.Name == name && f.Import == nil }); fn >= 0 {
			return uint32(fn), true
		}
	}
	return 0, false
}

// libcMain is the file of the adapter that some versions of wasi-libc also call main.
const libcMain = "__main_argc_argv.c"

func (info *Info) unitPath(u *unit) string {
	name := info.nameOf(u.root)
	return name[strings.LastIndexByte(name, '/')+1:]
}
