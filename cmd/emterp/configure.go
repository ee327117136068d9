package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/internal/frontend/buildenv"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
)

func init() { commands = append(commands, configureCommand, cmakeCommand) }

func configureCommand() *cobra.Command {
	var printPrefix bool
	cmd := &cobra.Command{
		Use:   "configure COMMAND [ARG...]",
		Short: "Run a configure script or make, so that it builds for emterp",
		Long: `Run a command with emterp's compiler, archiver and pkg-config in place of the host's. The programs
that it links can be executed, and it installs in a prefix that later builds search.`,
		Example: `  emterp configure ./configure && make check install
  emterp configure make`,
		RunE: func(_ *cobra.Command, args []string) error {
			if printPrefix {
				prefix, err := toolchain.Prefix()
				if err == nil {
					fmt.Println(prefix)
				}
				return err
			}
			if len(args) == 0 {
				return usageError("COMMAND is missing")
			}
			build, err := prepareBuild(".", buildenv.SourceOf(args))
			if err != nil {
				return err
			}
			return become(args, build.Environment())
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().BoolVar(&printPrefix, "print-prefix", false, "print the folder that libraries are installed in, and run nothing")
	return cmd
}

func cmakeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cmake [ARG...]",
		Short: "Run CMake with emterp's toolchain file",
		Example: `  emterp cmake -B build
  cmake --build build && ctest --test-dir build`,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) == 1 && args[0] == "--help" {
				return cmd.Help()
			}
			if _, err := exec.LookPath("cmake"); err != nil {
				return errors.New("cmake is not installed, or not on PATH")
			}
			call, err := buildenv.ReadCMakeArgs(args)
			if err != nil {
				return err
			}
			if !call.Configures {
				return become(append([]string{"cmake"}, args...), os.Environ())
			}
			build, err := prepareBuild(call.Root, call.Source)
			if err != nil {
				return err
			}
			ours, err := build.CMakeArgs()
			if err != nil {
				return err
			}
			return become(append(append([]string{"cmake"}, ours...), args...), build.Environment())
		},
	}
}

func prepareBuild(root, source string) (*buildenv.Build, error) {
	tools, err := toolchain.Find(cache.Default)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The name on PATH outlasts an upgrade, where a package manager makes it a link.
	if onPath, err := exec.LookPath("emterp"); err == nil && filepath.IsAbs(onPath) && sameFile(onPath, self) {
		self = onPath
	}
	return buildenv.Prepare(tools, self, root, source)
}

// become replaces this process with a command, which thereby gets its signals and gives its exit status.
func become(command, env []string) error {
	for _, entry := range env {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			_ = os.Setenv("PATH", path) // the name is valid
		}
	}
	path, err := exec.LookPath(command[0])
	if err != nil {
		return notRunnable(command[0], err)
	}
	err = syscall.Exec(path, command, env)
	if errors.Is(err, syscall.ENOEXEC) { // an old script without #!
		err = syscall.Exec("/bin/sh", append([]string{"sh", path}, command[1:]...), env)
	}
	return fmt.Errorf("%s: %w", command[0], err)
}

// notRunnable explains why a search for a command failed.
func notRunnable(name string, err error) error {
	isPath := strings.Contains(name, "/")
	switch {
	case exists(name) && !isPath:
		return fmt.Errorf("%s is not on PATH: for the one in this folder, write ./%[1]s", name)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s is not executable: if it is a script, write sh %[1]s", name)
	case strings.Contains(name, "="):
		return fmt.Errorf("%s is not a command: put variables before emterp, or after the command", name)
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
