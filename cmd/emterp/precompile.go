package main

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

func init() { commands = append(commands, precompileCommand) }

// purposes are the flags of run that change a program's machine code.
var purposes = map[string]emterp.Config{
	"run": {}, "snapshot": {Saveable: true}, "fuel": {Fuel: 1}, "no-interrupt": {NoInterrupt: true},
	"trace": {Trace: true}, "profile": {Profile: true},
}

func precompileCommand() *cobra.Command {
	var c compileFlags
	var output string
	var wanted []string
	cmd := &cobra.Command{
		Use:   "precompile [flags] PROGRAM",
		Short: "Write a program's machine code, for a machine without LLVM",
		Example: `  emterp precompile game.emt -o game.code
  emterp run --precompiled game.code game.emt`,
		Args: needs("PROGRAM"),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			var configs []emterp.Config
			for _, name := range wanted {
				config, known := purposes[name]
				if !known {
					return usageError("--for takes run, snapshot, fuel, no-interrupt, trace or profile, not %q", name)
				}
				configs = append(configs, config)
			}
			if output == "" {
				output = strings.TrimSuffix(filepath.Base(inputs[0]), filepath.Ext(inputs[0])) + ".code"
			}
			if err := checkWritable(output, inputs); err != nil {
				return err
			}
			p, err := c.program(cmd.Context(), inputs)
			if err != nil {
				return err
			}
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			defer progress.timed("compiling with LLVM")()
			return atomicfile.Write(output, 0o644, func(w io.Writer) error { return p.Precompile(ctx, w, configs...) })
		},
	}
	c.register(cmd.Flags())
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE` (default: the program's name with .code, in this folder)")
	cmd.Flags().StringSliceVar(&wanted, "for", []string{"run", "snapshot"}, "the `WAYS` it will run: run, snapshot, fuel, no-interrupt, trace or profile")
	completeFrom(cmd, "for", "run", "snapshot", "fuel", "no-interrupt", "trace", "profile")
	return cmd
}
