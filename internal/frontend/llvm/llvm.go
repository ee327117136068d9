// Package llvm compiles LLVM IR for wasm32 into WebAssembly, with no LLVM back end.
//
// Package parse reads the text, lower turns it into mir's functions, which reloop structures, and
// object writes the result.
package llvm

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"

	"github.com/emterp/emterp/internal/frontend/llvm/lower"
	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/frontend/llvm/parse"
	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
)

//go:embed runtime.ll
var runtimeText []byte

// Source is one module of IR: Module, or else Text.
type Source struct {
	Name   string
	Text   []byte
	Module *ir.Module
	// Folder is where the file lies, as seen from the root of the sources.
	Folder string
}

// Output is a finished module, or a relocatable object that needs the C toolchain's linker.
type Output struct {
	Wasm        []byte
	Relocatable bool
	// Undefined lists what kept the program from being finished.
	Undefined []string
}

// Compile compiles a program. It gives an object if asked to, or if the program needs more than its imports.
func Compile(sources []Source, relocatable bool) (*Output, error) {
	inputs, err := read(sources)
	if err != nil {
		return nil, err
	}
	return generate(inputs, relocatable)
}

func read(sources []Source) ([]lower.Input, error) {
	inputs := make([]lower.Input, len(sources))
	return inputs, parallel.Each(len(sources), func(_ *struct{}, i int) error {
		inputs[i] = lower.Input{Name: sources[i].Name, Folder: sources[i].Folder, Module: sources[i].Module}
		if inputs[i].Module != nil {
			return nil
		}
		file, err := parse.Parse(sources[i].Name, sources[i].Text)
		if err == nil {
			inputs[i].Module, inputs[i].Line = file.Module, file.Line
		}
		return err
	})
}

func generate(inputs []lower.Input, relocatable bool) (*Output, error) {
	p, err := lower.Compile(inputs)
	if err != nil {
		return nil, err
	}
	command, err := connectMain(p)
	if err != nil {
		return nil, err
	}
	if err := markExports(p, command); err != nil {
		return nil, err
	}
	out := &Output{Relocatable: true}
	if !relocatable {
		runtime, err := read([]Source{{Name: "emterp's runtime", Text: runtimeText}})
		if err != nil {
			return nil, err
		}
		if out.Undefined = undefined(p, runtime[0].Module); len(out.Undefined) == 0 {
			out.Relocatable = false
			out.Wasm, err = link(p, runtime[0], command)
			return out, err
		}
	}
	if len(p.Destructors) > 0 {
		p.Constructors = append(p.Constructors, p.AtExit(callDestructors(p)))
	}
	out.Wasm, err = object.Relocatable(object.Reachable(slices.Concat(p.Definitions, functions(p.Constructors))), p.Constructors)
	return out, err
}

func defines(p *lower.Program, name string) bool {
	s := p.Lookup(name)
	return s != nil && s.Type != nil && s.Defined()
}

// connectMain gives main the name by which start-up code calls it, and reports whether the program is a command.
func connectMain(p *lower.Program) (bool, error) {
	if defines(p, "__main_void") || defines(p, "__main_argc_argv") {
		return true, nil
	}
	if !defines(p, "main") {
		return defines(p, "_start"), nil
	}
	main := p.Lookup("main")
	if slices.ContainsFunc(slices.Concat(main.Type.Params, main.Type.Results), func(t wasm.ValType) bool { return t != wasm.I32 }) {
		return false, fmt.Errorf("main has the signature %s: it must return i32, and take nothing or (i32, ptr)", main.Type)
	}
	name, signature := "__main_void", &wasm.FuncType{Results: []wasm.ValType{wasm.I32}}
	if len(main.Type.Params) > 0 {
		name, signature.Params = "__main_argc_argv", []wasm.ValType{wasm.I32, wasm.I32}
	}
	p.Sequence(name, signature, main)
	return true, nil
}

// markExports exports the functions in llvm.used, and all of a library's that are neither hidden nor weak.
func markExports(p *lower.Program, command bool) error {
	taken := map[string]bool{"memory": true}
	for _, s := range p.Definitions {
		visible := !command && s.Binding == object.Strong && !s.Hidden
		if s.Type != nil && s.Export == "" && (visible || s.Keep && s.Binding != object.Local) {
			s.Export = s.Name
		}
		if taken[s.Export] && s.Export != "" {
			return fmt.Errorf("two exports are named %q", s.Export)
		}
		taken[s.Export] = true
	}
	return nil
}

func functions(list []object.Constructor) (symbols []*object.Symbol) {
	for _, c := range list {
		symbols = append(symbols, c.Func)
	}
	return symbols
}

func callDestructors(p *lower.Program) *object.Symbol {
	destructors := functions(p.Destructors)
	slices.Reverse(destructors)
	return p.Sequence("__emterp_call_dtors", &wasm.FuncType{}, destructors...)
}

func kept(p *lower.Program) []*object.Symbol {
	return slices.DeleteFunc(slices.Clone(p.Definitions), func(s *object.Symbol) bool { return s.Export == "" && !s.Keep })
}

// undefined lists what the program uses that neither it nor the runtime defines.
func undefined(p *lower.Program, runtime *ir.Module) []string {
	roots := slices.Concat(kept(p), functions(p.Constructors), functions(p.Destructors))
	for _, entry := range []string{"_start", "_initialize", "__main_void", "__main_argc_argv"} {
		roots = append(roots, p.Lookup(entry))
	}
	names := slices.DeleteFunc(object.Missing(object.Reachable(roots)), func(name string) bool {
		return name == "__wasm_call_ctors" || slices.ContainsFunc(runtime.Funcs, func(f *ir.Func) bool { return f.GlobalName == name && f.Blocks != nil })
	})
	slices.Sort(names)
	return names
}

func link(p *lower.Program, runtime lower.Input, command bool) ([]byte, error) {
	if err := p.Supply(runtime); err != nil {
		return nil, err
	}
	p.Sequence("__wasm_call_ctors", &wasm.FuncType{}, functions(p.Constructors)...)
	callDestructors(p)
	entry := p.Lookup("_initialize")
	if command {
		entry = p.Lookup("_start")
	}
	if slices.ContainsFunc(p.Definitions, func(s *object.Symbol) bool { return s != entry && s.Export == entry.Name }) {
		return nil, fmt.Errorf("two exports are named %q", entry.Name)
	}
	entry.Export = entry.Name
	symbols := object.Reachable(append(kept(p), entry))
	if names := object.Missing(symbols); len(names) > 0 {
		return nil, errors.New("declared with another signature than C's: " + strings.Join(names, ", "))
	}
	return object.Link(symbols)
}
