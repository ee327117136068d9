package model

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/wasm"
)

type entry = debuginfo.Entry

// Prefix begins the name of all that the glue defines.
const Prefix = "__emterp_"

// InputMarker and an input's number name a variable, by which a unit that has glue at its end is known.
const InputMarker = Prefix + "input_"

// Options is what the DWARF does not say.
type Options struct {
	Hints
	// Optional are the exports that are left out, with a warning, if they cannot cross.
	Optional map[string]bool
	// InputOf returns the number of the input that a path names, or NoInput.
	InputOf func(path string) int
}

// reader is the state of one Read.
type reader struct {
	Model
	hints    *hinter
	inputOf  func(path string) int
	optional map[string]bool
	module   *wasm.Module

	declared   map[string][]entry // functions that a unit only declares, by qualified name
	paramNames map[string][]string
	sources    map[string][]string // lines, by path
	inputs     map[entry]int       // by unit
	markers    []entry
	aliases    map[markedAt]bare // the classes as EMTERP_CLASS names them

	classes   map[string]*Class // by qualified name
	types     map[string]*Type
	residents map[string]residence
	drops     map[string]*Function
	depth     int
	// pointees are read last, since a struct may point to itself.
	pointees []pointee

	problems []problem
}

type markedAt struct {
	unit     entry
	variable string
}

// declaration is a function that is yet to be read. Its entry is the zero Entry if the DWARF lacks it.
type declaration struct {
	*Function
	entry entry
	// wasm is the signature that an export or an import has.
	wasm *wasm.FuncType
	// isCXX marks an import whose types are more than numbers may tell.
	isCXX bool
}

// Read makes the model of a module. Its error names every declaration that cannot cross.
func Read(m *wasm.Module, info *debuginfo.Info, options Options) (*Model, error) {
	if info.Damage != nil {
		return nil, info.Damage
	}
	r := &reader{
		hints: newHinter(options.Hints), inputOf: options.InputOf, optional: options.Optional, module: m,
		declared: map[string][]entry{}, paramNames: map[string][]string{}, sources: map[string][]string{}, inputs: map[entry]int{},
		aliases: map[markedAt]bare{}, classes: map[string]*Class{}, types: map[string]*Type{}, residents: map[string]residence{}, drops: map[string]*Function{},
	}
	for e := range info.Entries() {
		r.index(e)
	}
	_, r.HasMain = m.Export("_start", wasm.ExternFunc)
	members := r.readClasses()
	all := slices.DeleteFunc(slices.Concat(r.exports(info), members, r.imports()), func(d declaration) bool {
		return r.hints.skips(d.Qualified) || r.hints.skips(d.Qualified+parameterTypes(d.entry, 0))
	})
	for _, d := range all {
		r.noteResidents(d.entry, d.Module != "")
	}
	for _, d := range all {
		if err := r.readFunction(d); err != nil && d.Module == "" && r.optional[d.Symbol] {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s is left out: %v", d.Qualified, err))
		} else if err != nil {
			r.complain(d.entry, d.Qualified, err)
		}
	}
	if len(r.problems) > 0 {
		return &Model{Uninstantiated: r.Uninstantiated}, r.complaints()
	}
	r.readPointees()
	r.finish()
	r.qualifyNamesakes()
	return &r.Model, r.hints.unused()
}

func (r *reader) index(e entry) {
	switch name := e.Name(); {
	case e.Tag() == dwarf.TagVariable && strings.HasPrefix(name, Prefix+"class_"):
		r.markers = append(r.markers, e)
	case e.Tag() == dwarf.TagVariable && strings.HasPrefix(name, Prefix+"alias_"):
		r.aliases[markedAt{e.Unit(), name}] = strip(e.Type()).target()
	case e.Tag() == dwarf.TagVariable && strings.HasPrefix(name, InputMarker):
		r.inputs[e.Unit()], _ = strconv.Atoi(name[len(InputMarker):])
	case e.Tag() != dwarf.TagSubprogram || e.Value(dwarf.AttrAbstractOrigin) != nil:
	case e.Declaration() == e && e.Flag(dwarf.AttrDeclaration):
		r.declared[e.Qualified()] = append(r.declared[e.Qualified()], e)
	default:
		// Only a definition names its parameters.
		var names []string
		for _, p := range parameters(e) {
			names = append(names, p.Name())
		}
		r.paramNames[identity(e.Declaration())] = names
	}
}

// identity is the same for a function's declarations in all units.
func identity(declared entry) string {
	return fmt.Sprint(declared.Qualified(), declared.Position(), declared.Value(dwarf.AttrLinkageName), len(parameters(declared)))
}

// parameters leaves out this.
func parameters(function entry) []entry {
	return slices.DeleteFunc(function.Children(dwarf.TagFormalParameter), func(p entry) bool { return p.Flag(dwarf.AttrArtificial) })
}

// input returns the C++ source of the build that an entry is from.
func (r *reader) input(e entry) int {
	if !e.InCXX() {
		return NoInput
	}
	if _, known := r.inputs[e.Unit()]; !known {
		r.inputs[e.Unit()] = r.inputOf(e.UnitPath())
	}
	return r.inputs[e.Unit()]
}

var runtimeExports = []string{"_start", "_initialize", "wasi_thread_start", "malloc", "free", "cabi_realloc"}

func (r *reader) exports(info *debuginfo.Info) (found []declaration) {
	for _, e := range r.module.Exports {
		if e.Kind != wasm.ExternFunc || strings.HasPrefix(e.Name, Prefix) || slices.Contains(runtimeExports, e.Name) {
			continue
		}
		declared := info.FuncEntry(e.Index).Declaration()
		f := &Function{Name: e.Name, Qualified: cmp.Or(declared.Qualified(), e.Name), Symbol: e.Name, Input: r.input(declared)}
		if declared.Value(dwarf.AttrLinkageName) == e.Name {
			f.Name = declared.Name()
		}
		if owner := declared.Parent(); !isRecord(owner) {
			found = append(found, declaration{Function: f, entry: declared, wasm: r.module.FuncType(e.Index)})
		} else if r.classes[owner.Qualified()] == nil && !r.hints.skips(f.Qualified) && !r.optional[e.Name] {
			r.complain(declared, f.Qualified, fmt.Errorf("its class is not marked: add EMTERP_CLASS(%s);", owner.Qualified())) //nolint:staticcheck // C++ needs the semicolon
		}
	}
	// Overloads are numbered in the order of the source.
	slices.SortStableFunc(found, func(a, b declaration) int {
		fileA, lineA := a.entry.Source()
		fileB, lineB := b.entry.Source()
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(filepath.Base(fileA), filepath.Base(fileB)), cmp.Compare(lineA, lineB), cmp.Compare(a.Symbol, b.Symbol))
	})
	return found
}

func isBuiltIn(from *wasm.Import) bool {
	return from.Module == "emterp" || strings.HasPrefix(from.Module, "emterp.") || from.Module == "wasi" || strings.HasPrefix(from.Module, "wasi_") ||
		from.Module == "env" && strings.HasPrefix(from.Name, "emscripten_")
}

func (r *reader) imports() (found []declaration) {
	for fn := range uint32(r.module.ImportedFuncs()) {
		from := r.module.Funcs[fn].Import
		if isBuiltIn(from) || slices.ContainsFunc(found, func(d declaration) bool { return d.Module == from.Module && d.Symbol == from.Name }) {
			continue
		}
		d := declaration{Function: &Function{Name: from.Name, Qualified: from.Name, Module: from.Module, Symbol: from.Name, Input: NoInput}, wasm: r.module.FuncType(fn)}
		d.entry = r.declarationOf(cmp.Or(r.module.Funcs[fn].Name, from.Name))
		d.isCXX = strings.Contains(r.module.Funcs[fn].Name, "(")
		found = append(found, d)
	}
	slices.SortFunc(found, func(a, b declaration) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Module, b.Module))
	})
	return found
}

// declarationOf finds a function by its name in the module, which in C++ has its parameters too.
func (r *reader) declarationOf(symbol string) entry {
	name, _, _ := strings.Cut(symbol, "(")
	unspaced := func(text string) string { return strings.ReplaceAll(text, " ", "") } // in that, demanglers differ
	for _, e := range r.declared[name] {
		if linkage, _ := e.Value(dwarf.AttrLinkageName).(string); name == symbol || unspaced(demangle.Filter(linkage, demangle.LLVMStyle)) == unspaced(symbol) {
			return e
		}
	}
	return entry{}
}

func (r *reader) readFunction(d declaration) (err error) {
	f, site := d.Function, site{name: d.Qualified, input: r.input(d.entry), incoming: d.Module != "", thunked: d.Input != NoInput}
	if f.Class != nil {
		site.input = f.Input
	}
	switch {
	case f.Role == Getter || f.Role == Setter:
		err = r.readAccessor(f, d.entry, site)
	case d.entry == entry{} && d.isCXX:
		err = errors.New("the debug information does not describe it: declare it extern \"C\", or build with -g and at least -O1")
	case d.entry == entry{} && f.Class == nil:
		f.Signature, err = signatureOfNumbers(d.wasm)
		r.Warnings = append(r.Warnings, fmt.Sprintf("%q has no debug information, so it is bound with plain numbers: build it with -g", f.Qualified))
	default:
		f.Signature, err = r.signature(d.entry, d.entry, site)
		f.Declaration = declarationText(f, d.entry)
	}
	switch {
	case errors.Is(err, errNotSettable):
		return nil
	case err != nil:
		return err
	case !site.thunked && !f.Wasm().Equal(*d.wasm):
		return fmt.Errorf("its declaration gives the signature %s, but the module has %s", f.Wasm(), d.wasm)
	case site.incoming:
		r.Imports = append(r.Imports, f)
		return nil
	case f.Class == nil:
		r.Functions = append(r.Functions, f)
	default:
		f.Class.Members = append(f.Class.Members, f)
	}
	if f.Role == Constructor {
		f.Result = &Value{Type: objectType(f.Class, Owned)}
	}
	r.addEntry(f)
	return nil
}

func (r *reader) addEntry(f *Function) *Function {
	f.Index, r.Entries = len(r.Entries), append(r.Entries, f)
	if f.Input != NoInput {
		f.Symbol = Prefix + strconv.Itoa(f.Index)
	}
	return f
}

// helper adds a function for the bindings' own use, whose parameters and result are addresses.
func (r *reader) helper(f *Function, params int, returns bool) *Function {
	for range params {
		f.Params = append(f.Params, &Value{Type: addressType})
	}
	if returns {
		f.Result = &Value{Type: addressType}
	}
	return r.addEntry(f)
}
