package main

import (
	"cmp"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/debug/adapter"
)

func init() { commands = append(commands, dapCommand) }

func dapCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dap",
		Short: "Serve the Debug Adapter Protocol on the standard streams, for an editor",
		Long: `Serve the Debug Adapter Protocol on standard input and output. An editor starts this command.
Its launch configuration takes program, sources, args, flags (those of emterp step), cwd, stdin,
from and stopOnEntry.`,
		Example: `  emterp dap`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return adapter.Serve(os.Stdin, os.Stdout, func(l adapter.Launch, stdout, stderr io.Writer) (*emterp.Debugger, error) {
				var s stepFlags
				step := &cobra.Command{}
				step.SetContext(cmd.Context())
				s.register(step)
				if err := step.ParseFlags(l.Flags); err != nil {
					return nil, err
				}
				if stray := step.Flags().Args(); len(stray) > 0 {
					return nil, usageError("%q is not a flag: the guest's arguments go in args", stray[0])
				}
				if err := os.Chdir(cmp.Or(l.Cwd, ".")); err != nil {
					return nil, err
				}
				s.stdin, s.from, s.checkMemory = cmp.Or(l.Stdin, s.stdin), l.From, s.checkMemory && !l.NoDebug
				var inputs []string
				if l.Program != "" {
					inputs = slices.Concat([]string{l.Program}, l.Sources)
				}
				return s.debug(step, inputs, l.Args, emterp.DebugOptions{}, streams{nil, stdout, stderr})
			})
		},
	}
}
