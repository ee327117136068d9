package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/bind"
	"github.com/emterp/emterp/internal/bind/glue"
	"github.com/emterp/emterp/internal/bind/script"
	"github.com/emterp/emterp/internal/frontend/toolchain"
)

func init() { commands = append(commands, bindCommand) }

type bindFlags struct {
	compileFlags
	bind.Options
	script                        script.Options
	language, output, packageName string
}

// bindExtensions are those of the output, by language.
var bindExtensions = map[string]string{"go": ".go", "ts": ".mjs"}

const maxCallbackSlots = 4096

func bindCommand() *cobra.Command {
	var b bindFlags
	cmd := &cobra.Command{
		Use:   "bind --lang go|ts [flags] INPUT...",
		Short: "Write a typed Go package, or a typed ES module, for a program's exports and imports",
		Example: `  emterp bind --lang go guest/shapes.cpp -o shapes/shapes.go
  emterp bind --lang ts guest/shapes.cpp -o web/shapes.mjs`,
		Args: needs("INPUT"),
		RunE: func(cmd *cobra.Command, inputs []string) error { return b.run(cmd.Context(), inputs) },
	}
	flags := cmd.Flags()
	b.register(flags)
	flags.StringVar(&b.language, "lang", "", "the `LANGUAGE` of the bindings: go or ts")
	flags.StringVarP(&b.output, "output", "o", "", "write to `FILE`, NAME.go or NAME.mjs, and the program beside it (default: the first input's name, in this folder)")
	flags.StringVar(&b.packageName, "package", "", "the `NAME` of the Go package (default: that of the folder)")
	flags.StringArrayVar(&b.Export, "export", nil, "also bind the function `NAME`, which is not marked. * stands for any text")
	flags.StringArrayVar(&b.Skip, "skip", nil, "leave out the function, class or CLASS::MEMBER `NAME`, in which * stands for any text")
	flags.StringArrayVar(&b.Owned, "owned", nil, "free the C string that `FUNCTION` returns")
	flags.StringArrayVar(&b.Array, "array", nil, "take a pointer for that of several values (`FUNCTION.PARAMETER`)")
	flags.StringArrayVar(&b.Single, "single", nil, "take a pointer for that of one value (`FUNCTION.PARAMETER`)")
	flags.StringArrayVar(&b.Address, "address", nil, "pass as a plain address the pointer `NAME`, which is FUNCTION.PARAMETER or FUNCTION.result, or all pointers to the struct NAME")
	flags.IntVar(&b.Slots, "callback-slots", 16, "let `N` callbacks be kept, and N be lent at once")
	flags.StringArrayVar(&b.script.Sync, "sync", nil, "in ts, call `NAME` without a promise, though it has a way to wait")
	flags.BoolVar(&b.script.AsyncCallbacks, "async-callbacks", false, "in ts, let callbacks return promises")
	completeFrom(cmd, "lang", "go", "ts")
	return cmd
}

func (b *bindFlags) check(inputs []string) error {
	extension := bindExtensions[b.language]
	b.output = cmp.Or(b.output, strings.TrimSuffix(filepath.Base(inputs[0]), filepath.Ext(inputs[0]))+extension)
	switch {
	case extension == "":
		return usageError("say which bindings to write, with --lang go or --lang ts")
	case filepath.Ext(b.output) != extension:
		return usageError("--lang %s needs -o NAME%s", b.language, extension)
	case b.Slots < 1 || b.Slots > maxCallbackSlots:
		return usageError("--callback-slots takes a number from 1 to %d", maxCallbackSlots)
	case b.language == "go" && (b.script.Sync != nil || b.script.AsyncCallbacks):
		return usageError("--sync and --async-callbacks are for --lang ts: in Go every call and callback may wait")
	case slices.ContainsFunc(b.Array, func(name string) bool { return slices.Contains(b.Single, name) }):
		return usageError("--array and --single name the same parameter")
	case b.language == "ts" && b.packageName != "":
		return usageError("--package is for --lang go")
	case b.language == "go":
		return b.checkPackage(inputs)
	}
	return nil
}

func (b *bindFlags) run(ctx context.Context, inputs []string) (err error) {
	if err := b.check(inputs); err != nil {
		return err
	}
	if b.language == "ts" {
		b.cflags = append(b.cflags, toolchain.SmallPrintfFlag)
	}
	options, err := b.options()
	if err != nil {
		return err
	}
	defer progress.timed("binding " + filepath.Base(inputs[0]))()
	bound, p, err := b.build(ctx, inputs, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	if len(bound.Functions)+len(bound.Classes)+len(bound.Imports) == 0 {
		return errors.New("the program has nothing to bind: mark its functions with EMSCRIPTEN_KEEPALIVE, or name them with --export, and mark its classes with EMTERP_CLASS")
	}
	for _, warning := range bound.Warnings {
		say("warning: %s", warning)
	}
	if b.language == "ts" {
		return b.writeModule(bound, p, options, inputs[0])
	}
	return b.writePackage(bound, p)
}

// build takes a module as it is, and builds anything else with glue.
func (b *bindFlags) build(ctx context.Context, inputs []string, options *emterp.CompileOptions) (*bind.Program, *emterp.Program, error) {
	if extension := filepath.Ext(inputs[0]); extension == ".wasm" || extension == ".emt" {
		p, err := emterp.CompileFiles(ctx, options, inputs...)
		if err != nil {
			return nil, nil, err
		}
		bound, err := bind.Read(p.Source(), b.Options)
		if err != nil {
			return nil, nil, errors.Join(err, p.Close())
		}
		return bound, p, nil
	}
	tools, err := toolchain.Find("")
	if err != nil {
		return nil, nil, err
	}
	bound, err := bind.Build(ctx, tools, toolchain.Job{Inputs: inputs, Flags: options.CFlags, Stderr: options.Log}, b.Options)
	if err != nil {
		return nil, nil, err
	}
	if options.Whitelist != nil {
		options.Whitelist = options.Whitelist.With(bound.GlueAboveImports()...)
	}
	// A callback blocks in Go, and returns at once in JavaScript, so what calls one can stay native.
	options.Imports = new(emterp.Imports)
	for _, f := range bound.Module.Funcs[:bound.Module.ImportedFuncs()] {
		if f.Import.Module == glue.Module && (f.Import.Name == glue.Release || !b.script.AsyncCallbacks) {
			options.Imports.Func(f.Import.Module, f.Import.Name, func() {})
		} else if f.Import.Module == glue.Module && options.Suspending != nil {
			options.Suspending = append(options.Suspending, f.Import.String())
		}
	}
	p, err := emterp.Compile(bound.Binary, options)
	return bound, p, err
}

func (b *bindFlags) writeModule(bound *bind.Program, p *emterp.Program, options *emterp.CompileOptions, input string) error {
	target, err := new(staticFlags).program(p, options, b.debug, input)
	if err == nil {
		target.Bindings, err = script.Write(bound, target, b.script)
	}
	if err != nil {
		return err
	}
	return writeStatic(target, b.output)
}
