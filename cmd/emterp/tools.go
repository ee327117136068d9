package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/frontend/buildenv"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/sys/cache"
)

func init() {
	commands = append(commands, packCommand,
		toolCommand("cc", "Compile and link C, in place of cc", `  make CC="emterp cc" AR="emterp ar"`),
		toolCommand("c++", "Compile and link C++, in place of c++", "  emterp c++ -O2 main.cpp -o main.wasm"),
		toolCommand("ar", "Make archives of objects, in place of ar", "  emterp ar rcs libgame.a board.o rules.o"))
}

func toolCommand(name, short, example string) func() *cobra.Command {
	return func() *cobra.Command {
		return &cobra.Command{
			Use: name + " [ARG...]", Short: short, Example: example, DisableFlagParsing: true,
			RunE: func(cmd *cobra.Command, args []string) error {
				if len(args) == 0 || len(args) == 1 && args[0] == "--help" {
					return cmd.Help()
				}
				tools, err := toolchain.Find(cache.Default)
				if err != nil {
					return err
				}
				err = tools.Finishing(finishProgram).Driver(cmd.Context(), name, args, os.Stdin, os.Stdout, os.Stderr)
				if _, said := errors.AsType[*exec.ExitError](err); said {
					return &statusError{status: statusFailure}
				}
				return err
			},
		}
	}
}

// finishProgram packs in the files that a link asks for and, in a build, makes the program executable.
func finishProgram(linked toolchain.Linked) ([]byte, error) {
	if browser.IsTarget(linked.Path) {
		return nil, writeLinked(linked)
	}
	launcher, err := buildenv.Launcher(linked)
	if err != nil || len(linked.Preload) == 0 {
		return append(launcher, linked.Module...), err
	}
	p, err := emterp.Compile(linked.Module, &emterp.CompileOptions{Preload: linked.Preload})
	if err != nil {
		return nil, err
	}
	file := bytes.NewBuffer(launcher)
	_, err = p.WriteTo(file)
	return file.Bytes(), errors.Join(err, p.Close())
}

func packCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "pack SRC[@DST]... -o BUNDLE",
		Short: "Pack files and folders into a bundle for run --bundle",
		Example: `  emterp pack assets@/data -o assets.pack
  emterp run --bundle assets.pack game.emt`,
		Args: needs("SRC"),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			specs := make([]bundle.Spec, len(args))
			for i, arg := range args {
				if specs[i], err = bundle.ParseSpec(arg); err != nil {
					return &statusError{statusUsage, err}
				}
			}
			plan, err := bundle.Scan(specs)
			if err != nil {
				return err
			}
			return writeTo(output, plan)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `BUNDLE`")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd
}
