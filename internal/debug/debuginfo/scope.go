package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// Scope is a call as the source sees it. One frame holds several where calls were inlined.
type Scope struct {
	Name, File string
	Line       int

	fn, offset uint32
	blocks     []*node // the function, and the blocks in it that cover offset
}

// Scopes returns the calls that are under way at an offset of a function, innermost first.
func (info *Info) Scopes(fn, offset uint32) []Scope {
	scopes := []Scope{{Name: info.FuncName(fn), fn: fn, offset: offset}}
	var n *node
	if f := info.funcs[fn]; f != nil {
		n = f.node
	}
	for ; n != nil; n = n.childAt(offset) {
		if n.Tag == dwarf.TagInlinedSubroutine {
			if index := n.number(dwarf.AttrCallFile); index >= 0 && index < int64(len(n.unit.files)) {
				scopes[0].File, scopes[0].Line = n.unit.files[index].Path, int(n.number(dwarf.AttrCallLine))
			}
			scopes = slices.Insert(scopes, 0, Scope{Name: info.qualified(n), fn: fn, offset: offset})
		}
		scopes[0].blocks = append(scopes[0].blocks, n)
	}
	scopes[0].File, scopes[0].Line = info.Line(offset)
	return scopes
}

func (n *node) childAt(offset uint32) *node {
	for _, child := range n.children {
		if child.Tag != dwarf.TagSubprogram && child.covers(offset) {
			return child
		}
	}
	return nil
}

// Inlining counts the inlined calls that are under way at an offset of a function.
func (info *Info) Inlining(fn, offset uint32) (calls int) {
	if f := info.funcs[fn]; f != nil {
		for n := f.node; n != nil; n = n.childAt(offset) {
			calls += rank(n.Tag == dwarf.TagInlinedSubroutine)
		}
	}
	return calls
}

// InlinedCalls yields the function and the first offset of each inlined call of a function of this name.
func (info *Info) InlinedCalls(name string) iter.Seq2[uint32, uint32] {
	return func(yield func(fn, offset uint32) bool) {
		for fn, f := range info.funcs {
			if f == nil || !f.Own {
				continue
			}
			code := &info.module.Funcs[fn]
			for open := slices.Clone(f.node.children); len(open) > 0; open = open[1:] {
				n := open[0]
				if open = append(open, n.children...); n.Tag != dwarf.TagInlinedSubroutine || len(n.ranges) == 0 {
					continue
				}
				start := n.ranges[0][0]
				if (info.nameOf(n) == name || info.qualified(n) == name) && start-uint64(code.Offset) < uint64(len(code.Code)) && !yield(uint32(fn), uint32(start)) {
					return
				}
			}
		}
	}
}

// SameBlock reports whether two offsets of a function are in the same innermost block.
func (info *Info) SameBlock(fn, a, b uint32) bool {
	return slices.Equal(info.Scopes(fn, a)[0].blocks, info.Scopes(fn, b)[0].blocks)
}

// Env is a stopped guest, seen from one scope. Without a scope it has only globals.
type Env struct {
	Info   *Info
	Memory []byte
	// Global returns the first slot of a WebAssembly global. Table holds references as package vm does.
	Global func(index uint32) uint64
	Table  []uint32
	Scope  *Scope
	// Slots is the scope's frame.
	Slots []uint64
	// Frame tells that frame from the others of every thread.
	Frame string
	// RanCompiled says that the frame may come from compiled code, which keeps only the locals that it needs.
	RanCompiled bool

	views map[viewKey]*view
}

// Variable is a value with a name.
type Variable struct {
	Name string
	Value
	Parameter bool
	Identity  string
}

// Locals returns the parameters, and then the variables from the innermost block outwards. A function
// without debug information has its WebAssembly locals.
func (e *Env) Locals() (locals []Variable) {
	if e.Scope == nil {
		return nil
	}
	if m, fn := e.Info.module, e.Scope.fn; len(e.Scope.blocks) == 0 {
		if m.Funcs[fn].Import != nil {
			return nil
		}
		slots := e.Slots
		for i, t := range m.LocalTypes(fn) {
			name := fmt.Sprint("local", i)
			locals = append(locals, Variable{name, wasmValue(t, slots), i < len(m.FuncType(fn).Params), e.wasmLocalIdentity(name)})
			slots = slots[t.Slots():]
		}
		return locals
	}
	for n := range e.variables {
		locals = append(locals, Variable{e.Info.nameOf(n), e.valueOf(n), n.Tag == dwarf.TagFormalParameter, e.localIdentity(n)})
	}
	slices.SortStableFunc(locals, func(a, b Variable) int { return rank(b.Parameter) - rank(a.Parameter) })
	return locals
}

// variables yields the scope's named variables, innermost first.
func (e *Env) variables(yield func(*node) bool) {
	for _, block := range slices.Backward(e.Scope.blocks) {
		children := block.children
		if origin := e.Info.ref(block, dwarf.AttrAbstractOrigin); origin != nil {
			// Static variables, and those that left no trace, are only in the abstract instance.
			children = append(slices.Clip(children), slices.DeleteFunc(slices.Clone(origin.children), func(abstract *node) bool {
				return slices.ContainsFunc(block.children, func(n *node) bool { return e.Info.ref(n, dwarf.AttrAbstractOrigin) == abstract })
			})...)
		}
		for _, n := range children {
			if (n.Tag == dwarf.TagVariable || n.Tag == dwarf.TagFormalParameter) && e.Info.nameOf(n) != "" && !isCompilersOwn(e.Info.nameOf(n)) && !yield(n) {
				return
			}
		}
	}
}

// isCompilersOwn matches the variables that clang adds for a variable-length array, a range-based for and a coroutine.
var isCompilersOwn = regexp.MustCompile(`^__(vla_expr|range|begin|end|coro_frame|coro_gro)\d*$`).MatchString

func wasmValue(t wasm.ValType, slots []uint64) Value {
	typ := cmp.Or(map[wasm.ValType]*Type{wasm.I64: longLongType, wasm.F32: floatType, wasm.F64: doubleType, wasm.V128: arrayOf(intType, 4)}[t], intType)
	var data []byte
	for _, slot := range slots[:t.Slots()] {
		data = binary.LittleEndian.AppendUint64(data, slot)
	}
	return Value{Type: typ, data: data[:typ.size]}
}

// Globals returns the variables at the top level of the scope's source file, by name.
func (e *Env) Globals() (globals []Variable) {
	for _, name := range slices.Sorted(maps.Keys(e.Info.globals)) {
		for _, n := range e.Info.globals[name] {
			if n.Tag == dwarf.TagVariable && n.unit == e.unit() && name != "" && name == e.Info.qualified(n) {
				v := e.valueOf(n)
				globals = append(globals, Variable{Name: name, Value: v, Identity: placeIdentity(name, v)})
			}
		}
	}
	return globals
}

func (e *Env) unit() *unit {
	if e.Scope != nil && len(e.Scope.blocks) > 0 {
		return e.Scope.blocks[0].unit
	}
	if fn, ok := e.Info.Main(); ok && e.Info.funcs[fn] != nil {
		return e.Info.funcs[fn].node.unit
	}
	return nil
}

// nearest picks, of the entries of one name, the one in the innermost scope, and then that of the
// scope's own file, or else an external one.
func (e *Env) nearest(name string, candidates []*node) *node {
	if len(candidates) == 0 {
		return nil
	}
	own := e.unit()
	score := func(n *node) int {
		return 4*e.closeness(name, n) + 2*rank(n.unit == own) + rank(n.flag(dwarf.AttrExternal))
	}
	return slices.MaxFunc(candidates, func(a, b *node) int { return score(a) - score(b) })
}

// closeness is zero for an entry that the source could not name so here, and grows towards the innermost block.
func (e *Env) closeness(name string, n *node) int {
	scope := cmp.Or(e.Scope, &Scope{})
	if block := n.block(); block != nil {
		i := slices.IndexFunc(scope.blocks, func(b *node) bool { return b == block || e.Info.ref(b, dwarf.AttrAbstractOrigin) == block })
		return rank(i >= 0) * (2 + len(scope.Name) + i)
	}
	outer := strings.TrimSuffix(e.Info.qualified(n), name)
	return rank(strings.HasPrefix(scope.Name, outer)) * (1 + len(outer))
}

// block returns the function or the block that declares n, or nil.
func (n *node) block() *node {
	for n = n.parent; n != nil && n.Tag != dwarf.TagSubprogram && n.Tag != dwarf.TagLexDwarfBlock; {
		n = n.parent
	}
	return n
}

// localNode returns the innermost declaration of a name in the scope, or nil.
func (e *Env) localNode(name string) *node {
	if e.Scope == nil {
		return nil
	}
	for n := range e.variables {
		if e.Info.nameOf(n) == name {
			return n
		}
	}
	return nil
}

func (e *Env) local(name string) (Value, bool) {
	if e.Scope == nil {
		return Value{}, false
	}
	if n := e.localNode(name); n != nil {
		return e.valueOf(n), true
	}
	if index, err := strconv.Atoi(strings.TrimPrefix(name, "local")); err == nil && len(e.Scope.blocks) == 0 {
		if locals := e.Locals(); index >= 0 && index < len(locals) {
			return locals[index].Value, true
		}
	}
	return Value{}, false
}

// lookUp finds a name as the source would at this place.
func (e *Env) lookUp(name string) (Value, error) {
	if v, ok := e.local(name); ok {
		return v, nil
	}
	if this, ok := e.local("this"); ok {
		if object, err := e.dereference(this); err == nil {
			if v, ok := e.member(object, name); ok {
				return v, nil
			}
		}
	}
	name, atTop := strings.CutPrefix(name, "::")
	if v, ok := e.global(name, atTop); ok {
		return v, nil
	}
	if truth, ok := map[string]uint64{"false": 0, "true": 1}[name]; ok {
		return integer(boolType, truth), nil
	}
	if name == "NULL" || name == "nullptr" {
		return integer(pointerTo(voidType), 0), nil
	}
	if i := slices.IndexFunc(e.Info.module.Globals, func(g wasm.Global) bool { return g.Name == name && g.Type != wasm.V128 }); i >= 0 {
		return wasmValue(e.Info.module.Globals[i].Type, []uint64{e.Global(uint32(i))}), nil
	}
	if fns := e.Info.FindFunc(name); len(fns) > 0 {
		fn := fns[0]
		if index := slices.Index(e.Table, fn+1); index >= 0 && e.Info.funcs[fn] != nil {
			return integer(pointerTo(e.Info.typeFrom(e.Info.funcs[fn].node, 0)), uint64(index)), nil
		}
		return Value{}, fmt.Errorf("%s is a function whose address the program never takes", name)
	}
	return Value{}, UnknownName(name)
}

// global finds a static variable or an enumerator. atTop is for a name that began with ::.
func (e *Env) global(name string, atTop bool) (Value, bool) {
	candidates := e.Info.globals[name]
	if atTop {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(n *node) bool { return n.block() != nil || e.Info.qualified(n) != name })
	}
	switch n := e.nearest(name, candidates); {
	case n == nil:
		return Value{}, false
	case n.Tag == dwarf.TagEnumerator:
		return integer(e.Info.typeFrom(n.parent, 0), uint64(n.number(dwarf.AttrConstValue))), true
	default:
		return e.valueOf(n), true
	}
}

// UnknownName reports a name that means nothing in a scope.
type UnknownName string

func (name UnknownName) Error() string {
	return fmt.Sprintf("no symbol %q in the current context", string(name))
}

// Returned gives a function's WebAssembly result its C type. It fails for a result that went through memory.
func (e *Env) Returned(fn uint32, slots []uint64) (Value, bool) {
	results := e.Info.module.FuncType(fn).Results
	if len(results) != 1 {
		return Value{}, false
	}
	v := wasmValue(results[0], slots)
	if f := e.Info.funcs[fn]; f != nil {
		t := e.Info.typeOf(f.node, 0)
		if t.size == 0 || t.size > v.Type.size {
			return Value{}, false
		}
		v.Type, v.data = t, v.data[:t.size]
	}
	return v, true
}

// ResultInMemory returns the place to which the scope's function is to write a result such as a struct, or nil.
func (e *Env) ResultInMemory() *Value {
	m, fn := e.Info.module, e.Scope.fn
	f, signature := e.Info.funcs[fn], m.FuncType(fn)
	if f == nil || len(signature.Results) > 0 || len(signature.Params) == 0 {
		return nil
	}
	// The first parameter points there, but the optimiser may reuse it, or drop the result.
	t := e.Info.typeOf(f.node, 0)
	if t.size <= 1 || uint32(e.Slots[0]) == 0 || f.node.isOptimized() || t.kind != kindStruct && t.kind != kindComplex && t.size <= 8 {
		return nil
	}
	return &Value{Type: t, address: uint32(e.Slots[0]), inMemory: true}
}

// isOptimized goes by the promise to describe all calls, which clang makes only when it optimises.
func (n *node) isOptimized() bool {
	const gnuAllCallSites dwarf.Attr = 0x2117
	return n.flag(gnuAllCallSites) || n.flag(dwarf.AttrCallAllCalls)
}

// Names returns the names of globals, for completion.
func (info *Info) Names() []string { return slices.Collect(maps.Keys(info.globals)) }
