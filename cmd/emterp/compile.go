package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/whitelist"
)

func init() { commands = append(commands, compileCommand) }

// compileFlags are the flags of every command that takes a PROGRAM.
type compileFlags struct {
	whitelist, blacklist, optimize string
	interpretAll, debug            bool
	imports, preload, cflags       []string
	prefixed                       [len(prefixedFlags)][]string
	backend, precompiled           string // set only by commands that run the program
}

var prefixedFlags = [...]struct{ name, letter, usage string }{
	{"include-dir", "I", "look for headers in `DIR`"},
	{"define", "D", "define the macro `NAME[=VALUE]`"},
	{"library-dir", "L", "look for libraries in `DIR`"},
	{"library", "l", "link the library `NAME`"},
}

func (c *compileFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&c.whitelist, "whitelist", "", "the functions that can be on the stack at a stop: a file or a JSON array (`LIST`)")
	flags.StringVar(&c.blacklist, "blacklist", "", "keep the functions in `LIST` native")
	flags.BoolVar(&c.interpretAll, "interpret-all", false, "make every function bytecode")
	flags.StringArrayVar(&c.imports, "imports", nil, "the imports that may suspend, as `PATTERNS` between commas")
	flags.StringArrayVar(&c.preload, "preload-file", nil, "pack a file or folder into the program (`SRC[@DST]`)")
	flags.StringVarP(&c.optimize, "optimize", "O", "", "optimise C at `LEVEL` 0, 1, 2, 3, s or z (default 2)")
	flags.BoolVarP(&c.debug, "debug", "g", false, "build C with debug information")
	for i, f := range prefixedFlags {
		flags.StringArrayVarP(&c.prefixed[i], f.name, f.letter, nil, f.usage)
	}
	flags.StringArrayVar(&c.cflags, "cflag", nil, "pass `FLAG` to the C compiler")
}

func (c *compileFlags) options() (*emterp.CompileOptions, error) {
	o := &emterp.CompileOptions{InterpretAll: c.interpretAll, Suspending: c.imports, Preload: c.preload, Log: &progress}
	o.Backend, o.Precompiled = emterp.Backend(c.backend), c.precompiled
	if c.interpretAll && c.whitelist != "" {
		return nil, usageError("--interpret-all lists every function, so it cannot go with --whitelist")
	}
	if c.optimize != "" {
		if !slices.Contains([]string{"0", "1", "2", "3", "s", "z"}, c.optimize) {
			return nil, usageError("-O takes 0, 1, 2, 3, s or z, not %q", c.optimize)
		}
		o.CFlags = append(o.CFlags, "-O"+c.optimize)
	}
	if c.debug {
		o.CFlags = append(o.CFlags, "-g")
	}
	for i, values := range c.prefixed {
		for _, value := range values {
			o.CFlags = append(o.CFlags, "-"+prefixedFlags[i].letter+value)
		}
	}
	o.CFlags = append(o.CFlags, c.cflags...)
	var whiteErr, blackErr error
	if c.whitelist != "" {
		o.Whitelist, whiteErr = whitelist.Open(c.whitelist)
	}
	if c.blacklist != "" {
		o.Blacklist, blackErr = whitelist.Open(c.blacklist)
	}
	return o, errors.Join(whiteErr, blackErr)
}

// program compiles or loads the inputs.
func (c *compileFlags) program(ctx context.Context, inputs []string) (*emterp.Program, error) {
	return c.programFor(ctx, inputs, "", 0)
}

// programFor is program for continuing a snapshot.
func (c *compileFlags) programFor(ctx context.Context, inputs []string, snapshot string, maxMemory int64) (*emterp.Program, error) {
	options, err := c.options()
	if err != nil {
		return nil, err
	}
	defer progress.timed("compiling " + filepath.Base(inputs[0]))()
	return programFor(ctx, options, inputs, snapshot, maxMemory)
}

func compileCommand() *cobra.Command {
	var c compileFlags
	var static staticFlags
	var output, emit string
	cmd := &cobra.Command{
		Use:   "compile [flags] INPUT...",
		Short: "Compile C, C++, LLVM IR or WebAssembly to a .emt program, or for a browser",
		Example: `  emterp compile game.c -o game.emt
  emterp compile --whitelist list.txt --preload-file assets game.wasm
  emterp compile game.c --preload-file assets -o web/index.html`,
		Args: needs("INPUT"),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			if emit != "emt" && emit != "wasm" {
				return usageError("--emit takes emt or wasm, not %q", emit)
			}
			if emit == "wasm" && len(c.preload) > 0 {
				return usageError("a plain module cannot hold preloaded files: use emterp pack and --bundle")
			}
			if output == "" {
				output = strings.TrimSuffix(filepath.Base(inputs[0]), filepath.Ext(inputs[0])) + "." + emit
			}
			if filepath.Ext(output) != "."+emit && slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, output) }) {
				return usageError("the output %s is also an input", output)
			}
			if static.shell != "" && (filepath.Ext(output) != ".html" || sameFile(static.shell, output)) {
				return usageError("--shell-file needs -o NAME.html, and that must be another file")
			}
			if len(static.lazyFiles) > 0 && !browser.IsTarget(output) {
				return usageError("--lazy-file needs -o NAME.html or -o NAME.mjs: for other outputs, give it to emterp run")
			}
			if browser.IsTarget(output) {
				c.cflags = append(c.cflags, toolchain.SmallPrintfFlag)
			}
			p, err := c.program(cmd.Context(), inputs)
			if err != nil {
				return err
			}
			if browser.IsTarget(output) {
				return static.write(p, &c, inputs[0], output)
			}
			if emit == "wasm" {
				return atomicfile.WriteFile(output, p.Source(), 0o644)
			}
			return writeTo(output, p)
		},
	}
	c.register(cmd.Flags())
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE`: NAME.html is a static page, and NAME.mjs an ES module (default: the first input's name, in this folder)")
	cmd.Flags().StringVar(&static.shell, "shell-file", "", "make the page from the HTML in `FILE`")
	cmd.Flags().StringArrayVar(&static.lazyFiles, "lazy-file", nil, "give a page or an ES module a file that is fetched as it is read, from a path or URL (`SRC@DST`)")
	cmd.Flags().StringVar(&emit, "emit", "emt", "the output's `FORMAT`: emt, or wasm for the plain module")
	completeFrom(cmd, "emit", "emt", "wasm")
	return cmd
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func writeTo(path string, contents io.WriterTo) error {
	return atomicfile.Write(path, 0o644, func(w io.Writer) error {
		_, err := contents.WriteTo(w)
		return err
	})
}
