package lower

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/frontend/llvm/parse"
	"github.com/emterp/emterp/internal/wasm"
)

// plainImports are the functions of the module "env" that need no import attribute.
var plainImports = []string{"emscripten_sleep", "emscripten_get_now"}

// resolver gives each name one symbol and at most one definition, as a linker does.
type resolver struct {
	*Program
	library      bool
	worker       lowerer
	candidates   []*definition
	owners       map[*object.Symbol]*definition
	lists        []*definition // the variables that LLVM reserves, such as llvm.used
	unprototyped map[*object.Symbol]bool
}

// declaration is what functions, variables and aliases have in common.
type declaration struct {
	name       string
	linkage    enum.Linkage
	visibility enum.Visibility
	defined    bool
	function   *ir.Func // the function that it is or stands for
}

func (r *resolver) declareUnit(input Input) error {
	m := input.Module
	if err := parse.CheckTarget(m.TargetTriple, m.DataLayout); err != nil {
		return &parse.Error{File: input.Name, Err: err}
	}
	if len(m.IFuncs) > 0 || len(m.ModuleAsms) > 0 {
		return &parse.Error{File: input.Name, Err: errors.New("ifuncs and inline assembly are not supported")}
	}
	u := &unit{input.Name, input.Folder, m, input.Line, make(map[value.Value]*object.Symbol, len(m.Funcs)+len(m.Globals))}
	var err error
	add := func(kind parse.PlaceKind, i int, entity value.Named, cost int, describe func() declaration) {
		if d := (&definition{unit: u, place: parse.Place{Kind: kind, Index: i, Block: -1}, entity: entity, cost: cost}); err == nil {
			err = r.guard(&r.worker, d, func() { r.declare(d, describe()) })
		}
	}
	for i, f := range m.Funcs {
		add(parse.Function, i, f, len(f.Blocks), func() declaration {
			return declaration{f.GlobalName, f.Linkage, f.Visibility, len(f.Blocks) > 0, f}
		})
	}
	for i, g := range m.Globals {
		add(parse.Variable, i, g, 0, func() declaration { return declaration{g.GlobalName, g.Linkage, g.Visibility, g.Init != nil, nil} })
	}
	for i, a := range m.Aliases {
		add(parse.Alias, i, a, 0, func() declaration { return declaration{a.GlobalName, a.Linkage, a.Visibility, true, aliased(a)} })
	}
	return err
}

// aliased returns the function that an alias stands for, or nil.
func aliased(c constant.Constant) *ir.Func {
	for range maxAliasChain {
		switch next := c.(type) {
		case *ir.Alias:
			c = next.Aliasee
		case *constant.ExprBitCast:
			c = next.From
		}
	}
	f, _ := c.(*ir.Func)
	return f
}

func binding(linkage enum.Linkage) object.Binding {
	switch linkage {
	case enum.LinkageNone, enum.LinkageExternal, enum.LinkageAvailableExternally:
		return object.Strong
	case enum.LinkageInternal, enum.LinkagePrivate:
		return object.Local
	case enum.LinkageAppending:
		failf("appending linkage is not supported")
	}
	return object.Weak
}

func (r *resolver) declare(d *definition, decl declaration) {
	if strings.HasPrefix(decl.name, "llvm.") {
		if decl.defined {
			r.lists = append(r.lists, d)
		}
		return
	}
	own := object.Symbol{
		Name:    cmp.Or(strings.TrimPrefix(decl.name, "\x01"), fmt.Sprint("__unnamed_", d.place.Index)),
		Binding: binding(decl.linkage), Hidden: decl.visibility == enum.VisibilityHidden,
	}
	decl.defined = decl.defined && decl.linkage != enum.LinkageAvailableExternally
	if decl.function != nil {
		r.describeFunc(&own, decl, d.entity == decl.function)
	}
	if !utf8.ValidString(own.Name+" "+own.Export) || own.Binding == object.Local && !decl.defined {
		failf("a name must be UTF-8, and a private one needs a definition")
	}
	private := own.Binding == object.Local || decl.name == ""
	s := r.symbols[own.Name]
	switch {
	case s == nil || private:
		if s = new(own); !private {
			r.symbols[own.Name] = s
		}
		r.unprototyped[s] = decl.function != nil && lacksPrototype(decl.function)
	case (s.Type == nil) != (own.Type == nil):
		failf("%s is both a function and a variable", own.Name)
	default:
		decl.defined = r.combine(s, &own, decl)
	}
	d.unit.symbols[d.entity], d.symbol = s, s
	if decl.defined {
		r.owners[s], r.candidates = d, append(r.candidates, d)
	}
}

func (r *resolver) describeFunc(s *object.Symbol, decl declaration, itself bool) {
	f := decl.function
	s.Type = r.worker.signature(f.Sig)
	if decl.defined {
		if itself {
			s.Export, _ = attribute(f.FuncAttrs, "wasm-export-name")
		}
		return
	}
	module, hasModule := attribute(f.FuncAttrs, "wasm-import-module")
	name, hasName := attribute(f.FuncAttrs, "wasm-import-name")
	if !utf8.ValidString(module + " " + name) {
		failf("an import's name must be UTF-8")
	}
	if hasModule || hasName || slices.Contains(plainImports, s.Name) {
		s.Import = &wasm.Import{Module: cmp.Or(module, "env"), Name: cmp.Or(name, s.Name)}
	}
}

// combine adds to s what a later module says of it, and reports whether that is now its definition.
func (r *resolver) combine(s, later *object.Symbol, decl declaration) bool {
	owner := r.owners[s]
	switch {
	case r.library:
		// Callers are already compiled, so the signature cannot change.
		if !decl.defined || s.Defined() || s.Import != nil || s.Type != nil && !s.Type.Equal(*later.Type) {
			return false
		}
		s.Hidden = true
		return true
	case !decl.defined && owner == nil:
		s.Binding, s.Import = min(s.Binding, later.Binding), cmp.Or(s.Import, later.Import)
		if r.unprototyped[s] && !lacksPrototype(decl.function) {
			s.Type, r.unprototyped[s] = later.Type, false
		}
		return false
	case !decl.defined || owner != nil && later.Binding == object.Weak:
		return false
	case owner != nil && s.Binding == object.Strong:
		failf("%s is also defined in %s", s.Name, owner.unit.name)
	}
	*s, r.unprototyped[s] = *later, false
	return true
}

// finish returns the definitions that count.
func (r *resolver) finish() ([]*definition, error) {
	for _, d := range r.lists {
		if err := r.guard(&r.worker, d, func() { r.readList(d.entity) }); err != nil {
			return nil, err
		}
	}
	definitions := slices.DeleteFunc(r.candidates, func(d *definition) bool { return r.owners[d.symbol] != d })
	maps.DeleteFunc(r.unprototyped, func(_ *object.Symbol, lacks bool) bool { return !lacks })
	for _, d := range definitions {
		if f, ok := d.entity.(*ir.Func); ok && len(r.unprototyped) > 0 {
			if err := r.guard(&r.worker, d, func() { r.learnPrototypes(f) }); err != nil {
				return nil, err
			}
		}
	}
	return definitions, nil
}

// learnPrototypes gives each function that C declared without parameters the signature of its first call.
func (r *resolver) learnPrototypes(f *ir.Func) {
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			call, ok := in.(*ir.InstCall)
			if !ok {
				continue
			}
			if s := r.worker.unit.symbols[calledFunc(call.Callee)]; r.unprototyped[s] {
				t := &types.FuncType{RetType: call.Type()}
				for _, arg := range call.Args {
					t.Params = append(t.Params, arg.Type())
				}
				s.Type = r.worker.signature(t)
				delete(r.unprototyped, s)
			}
		}
	}
}

func (r *resolver) readList(entity value.Named) {
	g, ok := entity.(*ir.Global)
	if !ok {
		failf("only a variable's name may begin with llvm.")
	}
	var entries []constant.Constant
	if !isBlank(g.Init) {
		entries = elements(g.Init)
	}
	switch g.GlobalName {
	case "llvm.used":
		for _, entry := range entries {
			if s, _ := r.worker.symbolOf(entry); s != nil {
				s.Keep = true
			}
		}
	case "llvm.global_ctors":
		r.Constructors = r.readConstructors(r.Constructors, entries)
	case "llvm.global_dtors":
		r.Destructors = r.readConstructors(r.Destructors, entries)
	case "llvm.compiler.used", "llvm.global.annotations":
	default:
		failf("the variable %s is not supported", g.GlobalName)
	}
}

func (r *resolver) readConstructors(list []object.Constructor, entries []constant.Constant) []object.Constructor {
	for _, entry := range entries {
		fields := elements(entry)
		f, _ := r.worker.symbolOf(fields[1])
		priority, constant := r.worker.index(fields[0], false).Int()
		if !constant || f == nil || f.Type == nil {
			failf("an entry must hold a priority and a function")
		}
		list = append(list, object.Constructor{Priority: uint32(priority), Func: f})
	}
	slices.SortStableFunc(list, func(a, b object.Constructor) int { return cmp.Compare(a.Priority, b.Priority) })
	return list
}
