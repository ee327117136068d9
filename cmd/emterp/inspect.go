package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/cmd/emterp/internal/demo"
	"github.com/emterp/emterp/cmd/emterp/internal/inspect"
	"github.com/emterp/emterp/internal/state/snapshot"
)

func init() { commands = append(commands, inspectCommand, demoCommand) }

func inspectCommand() *cobra.Command {
	var c compileFlags
	var asJSON, disassemble bool
	cmd := &cobra.Command{
		Use:   "inspect [flags] FILE",
		Short: "Show what a program, a snapshot or a job's folder holds",
		Example: `  emterp inspect game.emt
  emterp inspect --disassemble --interpret-all game.c
  emterp inspect --json job.snap`,
		Args: needs("FILE"),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			report, err := inspectState(inputs[0])
			if errors.Is(err, snapshot.ErrNotSnapshot) && !isFolder(inputs[0]) {
				report, err = inspectProgram(cmd, &c, inputs, disassemble)
			}
			if err != nil {
				return err
			}
			out := bufio.NewWriter(os.Stdout)
			if asJSON {
				encoder := json.NewEncoder(out)
				encoder.SetIndent("", "  ")
				encoder.SetEscapeHTML(false)
				err = encoder.Encode(report)
			} else {
				report.Print(out)
			}
			return errors.Join(err, out.Flush())
		},
	}
	c.register(cmd.Flags())
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&disassemble, "disassemble", false, "list the bytecode of each listed function")
	return cmd
}

// report is what inspect prints.
type report interface{ Print(io.Writer) }

func inspectState(path string) (report, error) {
	if !isFolder(path) {
		return inspect.ReadSnapshotFile(path)
	}
	if _, err := baseOfJob(path); err != nil {
		return nil, err
	}
	return inspect.ReadJob(path)
}

func inspectProgram(cmd *cobra.Command, c *compileFlags, inputs []string, disassemble bool) (*inspect.Program, error) {
	p, err := c.program(cmd.Context(), inputs)
	if err != nil {
		return nil, err
	}
	return inspect.DescribeProgram(p, disassemble)
}

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Watch a small C program stop, be saved and go on",
		Example: "  emterp demo",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return demo.Run(cmd.Context(), os.Stdout) },
	}
}
