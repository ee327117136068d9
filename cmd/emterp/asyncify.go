package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/internal/state/container"
	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/whitelist"
)

func init() { commands = append(commands, asyncifyCommand) }

func asyncifyCommand() *cobra.Command {
	var output, list string
	var imports, passArgs []string
	cmd := &cobra.Command{
		Use:   "asyncify IN.wasm -o OUT.wasm [flags]",
		Short: "Rewrite a module to unwind and rewind in other engines, with Binaryen's Asyncify ABI",
		Example: `  emterp asyncify game.wasm -o async.wasm --imports env.emscripten_sleep
  emterp asyncify game.wasm -o async.wasm --whitelist list.txt
  emterp asyncify game.wasm -o async.wasm --pass-arg=asyncify-ignore-indirect`,
		Args: cobra.MatchAll(needs("IN.wasm"), cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			options, err := asyncifyOptions(imports, list, passArgs)
			if err != nil {
				return err
			}
			module, err := os.ReadFile(args[0])
			if err != nil {
				return err
			}
			rewritten, warnings, err := asyncify.Transform(container.WithoutLauncher(module), options)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			sayWarnings(warnings)
			return atomicfile.WriteFile(output, rewritten, 0o644)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE`")
	cmd.Flags().StringArrayVar(&imports, "imports", nil, "the imports that may unwind, as `PATTERNS` between commas (default: all)")
	cmd.Flags().StringVar(&list, "whitelist", "", "rewrite only the functions in `LIST`, and trap if an unwind reaches another")
	cmd.Flags().StringArrayVar(&passArgs, "pass-arg", nil, "apply wasm-opt's `ARG`, such as asyncify-removelist@NAMES (repeatable)")
	_ = cmd.MarkFlagRequired("output") // it is defined just above
	return cmd
}

func asyncifyOptions(imports []string, list string, passArgs []string) (o asyncify.Options, err error) {
	for _, arg := range passArgs {
		if err := o.PassArg(arg, os.Stdout); err != nil {
			if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
				return o, err
			}
			return o, usageError("%w", err)
		}
	}
	if imports != nil {
		if err := o.AllowImports(imports...); err != nil {
			return o, err
		}
	}
	if list != "" {
		if o.Only != nil {
			return o, usageError("--whitelist and asyncify-onlylist do the same: give one")
		}
		o.Only, err = whitelist.Open(list)
		o.Asserts = true
	}
	return o, err
}
