// Package bind builds a program together with the glue that its bindings need, and gives the model of both.
package bind

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/bind/glue"
	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/sourcedir"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

// Options is what a user can say of a program's bindings.
type Options struct {
	model.Hints
	// Export holds patterns for functions that are bound though nothing marks them.
	Export []string
	// Slots is how many C callbacks can be kept, and how many lent at once.
	Slots int
}

// Program is a module and the model that its bindings are generated from.
type Program struct {
	*model.Model
	Binary []byte
	Module *wasm.Module
	Slots  int
	// HasGlue is false of a module that was built before.
	HasGlue bool

	catches []bool // by function
}

// Imported reports whether the module has an import of the glue's.
func (p *Program) Imported(name string) bool {
	return slices.ContainsFunc(p.Module.Funcs[:p.Module.ImportedFuncs()], func(f wasm.Func) bool { return *f.Import == wasm.Import{Module: glue.Module, Name: name} })
}

// Throws reports whether the host must look for an exception after a call.
func (p *Program) Throws(f *model.Function) bool {
	fn, found := p.Module.Export(f.Symbol, wasm.ExternFunc)
	return found && f.CanThrow() && p.catches[fn]
}

// GlueAboveImports names the functions of the glue that can be on the stack at an import, which no list of the user's can know.
func (p *Program) GlueAboveImports() (names []string) {
	reaches := callgraph.New(p.Module).Reaching(func(fn uint32) bool { return p.Module.Funcs[fn].Import != nil }, nil)
	for fn, f := range p.Module.Funcs {
		if reaches[fn] && f.Import == nil && strings.Contains(f.Name, model.Prefix) {
			names = append(names, f.Name)
		}
	}
	return names
}

// maxBuilds is never reached unless the glue keeps changing the model.
const maxBuilds = 12

const glueAdvice = "the program builds by itself, so a member that is bound has no definition, or cannot be used in this way: " +
	"leave out with --skip NAME what the messages name. For \"copying CLASS\", leave out the functions that have the class in a struct or a vector"

// Build compiles sources until the glue fits the model. The glue makes the compiler emit inline members, and
// so describe their parameters and what they import; that may call for other glue.
func Build(ctx context.Context, tools *toolchain.Toolchain, job toolchain.Job, options Options) (*Program, error) {
	flags := job.Flags
	job.Types, job.Flags = true, toolchain.Optimised(flags)
	exports, err := findExports(ctx, tools, job, options.Export)
	if err != nil {
		return nil, err
	}
	flags, job.Flags = slices.Clone(flags), slices.Clone(job.Flags)
	for _, symbol := range slices.Sorted(maps.Keys(exports)) {
		flags, job.Flags = append(flags, "-Wl,--export="+symbol), append(job.Flags, "-Wl,--export="+symbol)
	}
	var instances []model.Instance
	for range maxBuilds {
		binary, err := tools.Build(ctx, job)
		if err != nil && job.Glue.Source != "" && ctx.Err() == nil {
			err = fmt.Errorf("%w\n%s", err, glueAdvice)
		}
		if err != nil {
			return nil, err
		}
		p, err := read(binary, job.Inputs, exports, options)
		if p == nil || p.Model == nil {
			return nil, err
		}
		known := len(instances)
		for _, instance := range p.Uninstantiated {
			if !slices.Contains(instances, instance) {
				instances = append(instances, instance)
			}
		}
		if err != nil && !errors.Is(err, model.ErrUnusedHint) && len(instances) == known {
			return nil, err
		}
		needed := glue.Write(p.Model, job.Inputs, options.Slots, instances)
		if needed.Source != job.Glue.Source || !maps.Equal(needed.Appendices, job.Glue.Appendices) {
			job.Glue = needed
			continue
		}
		if err == nil && !slices.Equal(flags, job.Flags) {
			job.Flags = flags
			binary, err = tools.Build(ctx, job)
		}
		if err == nil {
			binary, err = toolchain.WithoutTypes(binary, flags)
		}
		if err == nil {
			p.HasGlue, err = true, p.setModule(binary)
		}
		return p, err
	}
	return nil, fmt.Errorf("the program's interface still changes after %d builds: report this as a fault of emterp's", maxBuilds)
}

// Read makes the model of a module that is built already, and so can have no glue.
func Read(binary []byte, options Options) (*Program, error) {
	p, err := read(binary, nil, nil, options)
	switch {
	case len(options.Export) > 0:
		return nil, errors.New("--export needs sources, objects or archives: a module has its exports already")
	case err != nil:
		return nil, err
	case p.Module.Custom(".debug_info") == nil:
		return nil, errors.New("the module has no debug information, which says what its types are: build it with -g, or give its sources")
	}
	for _, f := range p.Functions {
		if slices.ContainsFunc(f.Params, func(v *model.Value) bool { return v.Type.Kind == model.Callback }) {
			err = errors.Join(err, fmt.Errorf("%s cannot be bound: a callback needs code that is built with the program: give its sources or objects, or use --skip %[1]s", f.Qualified))
		}
	}
	return p, err
}

func read(binary []byte, inputs []string, optional map[string]bool, options Options) (*Program, error) {
	p := &Program{Slots: options.Slots}
	if err := p.setModule(binary); err != nil {
		return nil, err
	}
	var where debuginfo.Whereabouts
	if len(inputs) > 0 {
		where.Root = sourcedir.Of(inputs[0])
	}
	var err error
	p.Model, err = model.Read(p.Module, debuginfo.Read(p.Module, where), model.Options{Hints: options.Hints, Optional: optional, InputOf: func(path string) int {
		return slices.IndexFunc(inputs, func(input string) bool { return toolchain.SameFile(path, input) })
	}})
	return p, err
}

func (p *Program) setModule(binary []byte) (err error) {
	p.Binary = binary
	if p.Module, err = wasm.Decode(binary); err == nil {
		err = p.Module.Validate()
	}
	if err != nil {
		return fmt.Errorf("invalid module: %w", err)
	}
	p.catches = callgraph.New(p.Module).Reaching(func(fn uint32) bool { return p.Module.Funcs[fn].Name == glue.Catcher }, nil)
	return nil
}
