package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/debug/terminal"
	"github.com/emterp/emterp/internal/sys/cache"
)

func init() { commands = append(commands, stepCommand) }

// stepFlags are the flags of a debugged run.
type stepFlags struct {
	runFlags
	from, stdin, history string
}

func (s *stepFlags) register(cmd *cobra.Command) {
	s.runFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&s.from, "from", "", "open the state in `SNAPSHOT`, or in the folder of a durable run, instead of starting anew")
	flags.StringVar(&s.stdin, "stdin", "", "give the guest `FILE` as its standard input")
	flags.StringVar(&s.history, "history", "256MiB", "keep at most `SIZE` of history for going backwards")
	s.checkMemory, flags.Lookup("check").DefValue = true, "true"
	for _, name := range undebuggable {
		_ = flags.MarkHidden(name) // each is a run flag
	}
}

// undebuggable are the run flags that say when to stop, which here is for the user to say.
var undebuggable = []string{"fuel", "timeout", "no-interrupt", "snapshot", "snapshot-every", "stop-after", "trace", "profile", "stats"}

func stepCommand() *cobra.Command {
	var s stepFlags
	cmd := &cobra.Command{
		Use:   "step [flags] PROGRAM [ARG...]",
		Short: "Step through a program, forwards and backwards",
		Long: `Debug a program with gdb's commands; help lists them. Source files are built with -g -O0 unless
-O says otherwise. Memory errors stop on their line unless --check=false is given.`,
		Example: `  emterp step hello.c
  emterp step --from job.snap job.emt
  emterp step --from jobs/report
  echo 'break parse
  continue
  backtrace' | emterp step --stdin input.txt main.c parse.c --`,
		Args: func(cmd *cobra.Command, args []string) error {
			if s.from != "" {
				return nil
			}
			return needs("PROGRAM")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			t := terminal.New(os.Stdin, os.Stdout, commandHistory())
			var inputs, rest []string
			if len(args) > 0 {
				inputs, rest = splitProgram(args)
			}
			d, err := s.debug(cmd, inputs, rest, emterp.DebugOptions{BeforeRead: t.BeforeRead}, streams{t.Stdin(), t.Stdout(), os.Stderr})
			if err != nil {
				return err
			}
			err = t.Run(d, s.from == "")
			status := d.LastStop().ExitCode
			if err = errors.Join(err, d.Close()); err == nil && status != 0 {
				return &statusError{status: status}
			}
			return err
		},
	}
	s.register(cmd)
	return cmd
}

// commandHistory returns the file that keeps typed commands, or nothing if there is no place for one.
func commandHistory() string {
	dir, err := cache.Default.Dir("step")
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "history")
}

type streams struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

// debug builds a program and starts it under a debugger. stdin gives way to the flag of that name.
// Without inputs, the program is the one that --from carries.
func (s *stepFlags) debug(cmd *cobra.Command, inputs, args []string, options emterp.DebugOptions, guest streams) (*emterp.Debugger, error) {
	for _, name := range undebuggable {
		if cmd.Flags().Changed(name) {
			return nil, usageError("--%s is for emterp run; in the debugger, use breakpoints, Ctrl-C and save", name)
		}
	}
	size, err := humanize.ParseBytes(s.history)
	if err != nil || size == 0 || size > 1<<50 {
		return nil, usageError("--history takes a size such as 256MiB, not %q", s.history)
	}
	options.Check, options.Native, options.HistoryBytes = s.checkMemory, !s.checkMemory, int64(size)
	config, err := s.config(cmd, s.named(inputs), args)
	if err != nil {
		return nil, err
	}
	config.Stdin, config.Stdout, config.Stderr = guest.stdin, guest.stdout, guest.stderr
	if s.stdin != "" {
		// It stays open for as long as the process lasts.
		if config.Stdin, err = os.Open(s.stdin); err != nil {
			return nil, err
		}
		options.BeforeRead = nil
	}
	debugBuild := s.compileFlags
	if debugBuild.forDebugging(); options.Native {
		debugBuild.interpretAll = s.interpretAll
	}
	return s.open(cmd, &debugBuild, inputs, config, options)
}

func (s *stepFlags) named(inputs []string) []string {
	if len(inputs) == 0 {
		return []string{filepath.Clean(s.from) + ".carried"}
	}
	return inputs
}

func (s *stepFlags) open(cmd *cobra.Command, build *compileFlags, inputs []string, config emterp.Config, options emterp.DebugOptions) (*emterp.Debugger, error) {
	compile, err := build.options()
	if err != nil {
		return nil, err
	}
	compile.Log = config.Stderr
	var p *emterp.Program
	if len(inputs) == 0 {
		p, err = carriedProgram(s.from, compile, config.MaxMemory)
	} else {
		p, err = programFor(cmd.Context(), compile, inputs, s.from, config.MaxMemory)
	}
	if err != nil {
		return nil, err
	}
	if len(inputs) > 0 && !isFolder(s.from) {
		s.keeper.rememberInputs(p, inputs)
	}
	describeTerminal(&config, p)
	defer p.Close() //nolint:errcheck // the debugger keeps it, and reports what freeing it does
	if s.from == "" {
		return p.Debug(config, options, nil)
	}
	if isFolder(s.from) {
		return p.DebugDurable(cmd.Context(), s.from, config, options)
	}
	snapshot, err := os.Open(s.from)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close() //nolint:errcheck // only read
	d, err := p.Debug(config, options, bufio.NewReader(snapshot))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.from, err)
	}
	return d, nil
}
