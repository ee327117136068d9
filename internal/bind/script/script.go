// Package script writes the JavaScript of a program's bindings, and its types for TypeScript.
// The code is built on internal/browser/runtime/binding, which it knows as r.
package script

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/bind"
	"github.com/emterp/emterp/internal/bind/glue"
	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/wasm"
)

// Options is what only the browser's bindings can be told.
type Options struct {
	// Sync holds patterns for the functions that are called at once, though they have a way to wait.
	Sync []string
	// AsyncCallbacks lets callbacks return promises.
	AsyncCallbacks bool
}

type generator struct {
	*bind.Program
	Options
	names
	timings map[*model.Function]timing
	// codecs are the functions that load and store values, by what they are for. top holds their code, and that of the providers.
	codecs map[string]string
	top    strings.Builder
	// direct are the exports that are called without a detour.
	direct []string
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}

// Write returns the bindings of a program, of which target is the build for a browser.
func Write(p *bind.Program, target *browser.Program, options Options) (*browser.Bindings, error) {
	g := &generator{Program: p, Options: options, names: nameAll(p.Model), codecs: map[string]string{}}
	if err := g.findTimings(target); err != nil {
		return nil, err
	}
	bindings := &browser.Bindings{Providers: g.writeProviders(), Enums: g.enums(), Declarations: g.declarations()}
	var exports, classes, classNames []string
	for _, f := range p.Functions {
		exports = append(exports, g.method(f))
	}
	for _, c := range p.Classes {
		classes, classNames = append(classes, g.class(c)), append(classNames, fmt.Sprint("c", c.Index))
		exports = append(exports, fmt.Sprintf("%s: c%d", g.exported[c], c.Index))
	}
	for _, t := range p.Types {
		if t.Room > 0 {
			exports = append(exports, g.residents[t]+": "+g.resident(t))
		}
	}
	var body strings.Builder
	fmt.Fprintf(&body, "const b = r.newBinding(guest, driver, { slots: %d, allocate: %s, alternate: %t }), { state } = b;\n", p.Slots, symbol(p.Allocate), p.AlternateStrings)
	for i, name := range g.direct {
		fmt.Fprintf(&body, "const e%d = guest.exports[%s];\n", i, quote(name))
	}
	if classes != nil {
		fmt.Fprintf(&body, "const [%s] = r.defineClasses(b, [%s]);\n", strings.Join(classNames, ", "), strings.Join(classes, ",\n"))
	}
	keep := ""
	if len(p.Callbacks) > 0 {
		keep = "keep: r.keep(b), "
	}
	bindings.Script = fmt.Sprintf("import * as r from \"./binding/all.js\";\n%s\nexport function bind(guest, driver) {\n%sreturn { %sallocate: (size) => r.calloc(b, size), free: (at) => void r.callNow(b, \"free\", at | 0), exports: {\n%s\n} };\n}\n",
		&g.top, &body, keep, strings.Join(exports, ",\n"))
	return bindings, nil
}

func symbol(f *model.Function) string {
	if f == nil {
		return "undefined"
	}
	return quote(f.Symbol)
}

func (g *generator) class(c *model.Class) string {
	var bases, members, statics []string
	for _, base := range c.Bases {
		steps, _ := json.Marshal(append([]int32{int32(base.Class.Index)}, base.Path...)) // numbers cannot fail
		bases = append(bases, string(steps))
	}
	for _, f := range c.Members {
		if f.HasReceiver() {
			members = append(members, g.method(f))
		} else {
			statics = append(statics, g.method(f))
		}
	}
	if c.Destructor != nil {
		members = append(members, g.method(c.Destructor))
	}
	return fmt.Sprintf("{ name: %s, size: %d, bases: [%s], members: {\n%s\n}, statics: {\n%s\n} }",
		quote(g.classes[c]), c.Size, strings.Join(bases, ", "), strings.Join(members, ",\n"), strings.Join(statics, ",\n"))
}

// resident returns the functions for a struct that JavaScript keeps in the program.
func (g *generator) resident(t *model.Type) string {
	members := fmt.Sprintf("create: () => r.calloc(b, %d),\nfree: (at) => void r.callNow(b, \"free\", at | 0),\n", t.Room)
	check := fmt.Sprintf("r.checkAddress(b, at, %d);\n", t.Room)
	if t.Elem != nil {
		members += "read(at) {\n" + framed(check+"return "+g.load(t.Elem, "at")+";\n") + "},\n"
	}
	if t.Elem != nil && t.Elem.IsWritable() {
		members += "write(at, value) {\n" + framed(check+"b.mode = r.update;\n"+g.store(t.Elem, "at", "value")+";\n") + "},\n"
	}
	return "{\n" + members + "}"
}

func (g *generator) writeProviders() map[wasm.Import]string {
	providers := map[wasm.Import]string{}
	add := func(module, name, code string) {
		provider := fmt.Sprint("served", len(providers))
		providers[wasm.Import{Module: module, Name: name}] = provider
		fmt.Fprintf(&g.top, "export const %s = %s;\n", provider, code)
	}
	for _, f := range g.Imports {
		add(f.Module, f.Symbol, g.provider(&f.Signature, fmt.Sprintf("r.suppliedFunction(guest, %s, %s)", quote(f.Module), quote(f.Symbol)), true))
	}
	for _, t := range g.Callbacks {
		if g.Imported(glue.CallbackImport(t)) {
			add(glue.Module, glue.CallbackImport(t), g.provider(t.Signature, "r.callback(b, key)", g.AsyncCallbacks))
		}
	}
	if g.Imported(glue.Release) {
		add(glue.Module, glue.Release, "r.release")
	}
	return providers
}

func (g *generator) enums() string {
	var text strings.Builder
	if g.throws() {
		text.WriteString("export { Exception } from \"./binding/binding.js\";\n")
	}
	for _, t := range g.Types {
		if t.Kind == model.Enum {
			fmt.Fprintf(&text, "export const %s = Object.freeze({ %s });\n", g.types[t], strings.Join(enumerators(t, ": "), ", "))
		}
	}
	return text.String() + "export {};\n"
}

func (g *generator) throws() bool { return slices.ContainsFunc(g.Entries, g.Throws) }

// enumerators returns each name and value, with a sign between them.
func enumerators(t *model.Type, sign string) (list []string) {
	for _, e := range t.Enumerators {
		list = append(list, quote(e.Name)+sign+t.Literal(e.Value)+map[bool]string{true: "n"}[isBig(t)])
	}
	return list
}
