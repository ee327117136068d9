// Command emterp compiles blocking programs, and runs them so that they can stop and go on later.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
)

// version is set by the release script. A build by go install has its module's.
var version string

// commands holds a constructor for each subcommand. Each file adds its own.
var commands []func() *cobra.Command

// The exit statuses that are not the guest's own.
const (
	statusFailure = 1
	statusUsage   = 2
	statusSaved   = 75
	statusLimit   = 124
	statusTrap    = 134
)

// statusError is a failure with an exit status of its own. If err is nil, all has been said.
type statusError struct {
	status int
	err    error
}

func (e *statusError) Error() string { return fmt.Sprint(e.err) }

func usageError(format string, args ...any) error {
	return &statusError{statusUsage, fmt.Errorf(format, args...)}
}

// untilSignal returns a context that the first signal to quit ends. A second one kills the process.
func untilSignal(parent context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(parent, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "emterp",
		Short: "Run blocking C, C++, LLVM IR and WebAssembly so that it can stop and go on later",
		Example: `  emterp demo
  emterp compile game.c -o game.emt
  emterp run game.emt`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = cmp.Or(version, info.Main.Version, "unknown")
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  emterp help run"
	help.Args = func(_ *cobra.Command, topic []string) error {
		_, _, err := root.Find(topic)
		return err
	}
	return root
}

func main() {
	delayCollection()
	log.SetOutput(io.Discard) // llir warns there of IR that emterp handles
	root := newRoot()
	// Whatever cobra refuses before a command begins is wrong usage.
	begun := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		begun = err == nil
		return err
	}
	cmd, err := root.ExecuteC()
	if err == nil {
		return
	}
	err = withStraySources(cmd, err)
	status := statusFailure
	if own, ok := errors.AsType[*statusError](err); ok {
		status, err = own.status, own.err
	} else if _, trapped := errors.AsType[*emterp.TrapError](err); trapped {
		status = statusTrap
	} else if !begun {
		status = statusUsage
	}
	if _, asked := errors.AsType[stopError](err); asked {
		sayUnlessStuck("%v", err)
	} else if err != nil {
		say("%v", err)
	}
	if status == statusUsage && err != nil {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
	}
	os.Exit(status)
}

// say prints emterp's own words.
func say(format string, args ...any) { fmt.Fprintf(&progress, "emterp: "+format+"\n", args...) }

// sayUnlessStuck is say for a process that must go on even if nobody reads its standard error.
func sayUnlessStuck(format string, args ...any) {
	said := make(chan struct{})
	go func() {
		say(format, args...)
		close(said)
	}()
	select {
	case <-said:
	case <-time.After(time.Second):
	}
}

// splitProgram separates PROGRAM, or several source files that end with "--", from what follows.
func splitProgram(args []string) (inputs, rest []string) {
	if end := slices.Index(args, "--"); end > 0 && (end == 1 || !slices.ContainsFunc(args[:end], isNotSource)) {
		return args[:end], args[end+1:]
	}
	return args[:1], args[1:]
}

func isNotSource(path string) bool { return !toolchainInput.MatchString(path) }

var toolchainInput = regexp.MustCompile(`(?i)\.(c|cpp|cc|cxx|ll|o|a)$`)

// needs checks that a command has at least the named arguments.
func needs(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing", names[len(args)])
		}
		return nil
	}
}
