package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/frontend/toolchain"
)

// withStraySources names the likely cause of a command's failure if sources after PROGRAM were not built
// with it. They cannot be refused beforehand, since a guest may well take a source file as its argument.
func withStraySources(cmd *cobra.Command, err error) error {
	args := cmd.Flags().Args()
	if !slices.Contains([]string{"run", "resume", "step", "serve"}, cmd.Name()) || len(args) == 0 || isNotSource(args[0]) {
		return err
	}
	inputs, rest := splitProgram(args)
	separated := len(inputs)+len(rest) < len(args)
	var stray, others []string
	for _, arg := range rest {
		if _, missing := os.Stat(arg); missing == nil && !isNotSource(arg) {
			stray = append(stray, arg)
		} else if arg != "--" {
			others = append(others, arg)
		}
	}
	if separated || len(stray) == 0 {
		return err
	}
	_, undefined := errors.AsType[toolchain.UndefinedError](err)
	if !undefined && !errors.Is(err, emterp.ErrNoEntry) && (cmd.Name() != "resume" || len(rest) == 1) {
		return err
	}
	line := strings.Join(slices.Concat([]string{cmd.CommandPath()}, inputs, stray, []string{"--"}, others), " ")
	return fmt.Errorf("only %s is the program, so %s counted among the arguments. End several source files with --: %s",
		inputs[0], strings.Join(stray, " and "), line)
}
