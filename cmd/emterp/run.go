package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/emterp/emterp/cmd/emterp/internal/inspect"
	"github.com/emterp/emterp/cmd/emterp/internal/userdata"
	"github.com/emterp/emterp/emterp"
	snapshotfile "github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

func init() { commands = append(commands, runCommand, resumeCommand) }

func runCommand() *cobra.Command {
	var r runFlags
	cmd := &cobra.Command{
		Use:   "run [flags] PROGRAM [ARG...]",
		Short: "Run a program",
		Long: `Run a .emt, .wasm, .c, .cpp or .ll file. What follows PROGRAM is the guest's.
Several source files end with --.`,
		Example: `  emterp run game.emt
  emterp run --dir data:/data:ro main.c list.c -- --level 3
  emterp run --snapshot job.snap --timeout 1m job.wasm
  emterp run --durable jobs/report report.c`,
		Args: needs("PROGRAM"),
		RunE: func(cmd *cobra.Command, args []string) error {
			inputs, rest := splitProgram(args)
			return r.run(cmd, launch{inputs: inputs, args: rest})
		},
	}
	r.register(cmd)
	cmd.Flags().StringVar(&r.durable, "durable", "", "keep the run in `DIR`, so that the same command goes on after a crash")
	return cmd
}

func resumeCommand() *cobra.Command {
	var r runFlags
	cmd := &cobra.Command{
		Use:   "resume [flags] [PROGRAM] SNAPSHOT",
		Short: "Continue a program from a snapshot",
		Long: `Continue a program from a snapshot. A snapshot of a source file carries its program, so it needs no PROGRAM.
Folders, lazy files and the network come only from the flags given here.`,
		Example: `  emterp resume job.emt job.snap
  emterp resume job.snap
  emterp resume --snapshot job.snap --timeout 1m job.emt job.snap`,
		Args: needs("SNAPSHOT"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if last := args[len(args)-1]; isFolder(last) {
				return usageError("%s is a folder, not a snapshot: to go on with a durable run, repeat its emterp run --durable command", last)
			}
			if len(args) == 1 {
				return r.resumeAlone(cmd, args[0])
			}
			inputs, rest := splitProgram(args)
			if len(rest) != 1 {
				return usageError("resume takes one SNAPSHOT after PROGRAM; the guest keeps its arguments")
			}
			return r.run(cmd, launch{inputs: inputs, snapshot: rest[0]})
		},
	}
	r.register(cmd)
	return cmd
}

// launch is what to run.
type launch struct {
	inputs, args []string
	snapshot     string          // to continue, if it is not empty
	program      *emterp.Program // if the inputs need not be built
}

func (l launch) start(p *emterp.Program, config emterp.Config) (*emterp.Instance, error) {
	if l.snapshot == "" {
		return p.Instantiate(config)
	}
	return p.RestoreFile(l.snapshot, config)
}

// resumeAlone continues a snapshot with the program that it carries.
func (r *runFlags) resumeAlone(cmd *cobra.Command, snapshot string) error {
	options, err := r.options()
	if err != nil {
		return err
	}
	maxMemory, err := r.memoryLimit()
	if err != nil {
		return err
	}
	p, err := carriedProgram(snapshot, options, maxMemory)
	if errors.Is(err, snapshotfile.ErrNotSnapshot) {
		return usageError("%v: SNAPSHOT is missing", err)
	}
	if err != nil {
		return err
	}
	// The inputs only say whose storage it has.
	inputs := userdata.InputsOf(p.Source())
	if inputs == nil {
		inputs = []string{strings.TrimSuffix(snapshot, filepath.Ext(snapshot)) + ".carried"}
	}
	return r.run(cmd, launch{inputs: inputs, snapshot: snapshot, program: p})
}

func (r *runFlags) run(cmd *cobra.Command, l launch) error {
	inputs, args, start := l.inputs, l.args, l.start
	config, err := r.config(cmd, inputs, args)
	if err == nil {
		// A long run should not end by finding that it has nowhere to write.
		err = errors.Join(checkWritable(r.snapshot, inputs), checkWritable(r.trace, inputs), checkWritable(r.profile, inputs))
	}
	if err == nil && sameFile(r.profile, l.snapshot) {
		err = usageError("%s is the snapshot, and would be overwritten", r.profile)
	}
	if err != nil {
		return err
	}
	if r.checkMemory {
		start = r.checked(start)
	}
	if r.durable != "" {
		start, l.snapshot = r.startDurable, r.durable
		r.keeper.syncs = true
	}
	p := l.program
	if p == nil {
		p, err = r.programFor(cmd.Context(), inputs, l.snapshot, config.MaxMemory)
	}
	if err != nil {
		return err
	}
	if r.snapshot != "" {
		r.keeper.rememberInputs(p, inputs)
	}
	if config.NoInterrupt {
		postponeCollection()
	}
	describeTerminal(&config, p)
	r.keeper.warnIfUnstored(p)
	loaded := progress.timed("loading " + filepath.Base(inputs[0]))
	r.keeper.watchOutput(&config)
	in, err := start(p, config)
	loaded()
	if err != nil {
		return err
	}
	r.keeper.running = in
	ctx, stop := relaySignals(cmd.Context(), in, r.savesAtStop())
	defer stop()
	if r.timeout > 0 {
		ctx, stop = context.WithTimeout(ctx, r.timeout)
		defer stop()
	}
	begun := time.Now()
	err = r.runToStop(ctx, in)
	reportLeaks(in, err)
	err = r.keeper.finish(in, r.outcome(in, err))
	if r.trace != "" {
		if failed := atomicfile.Write(r.trace, 0o644, in.WriteTrace); failed != nil {
			err = alsoFailed(err, failed)
		}
	}
	if failed := r.writeProfile(in); failed != nil {
		err = alsoFailed(err, failed)
	}
	if r.stats {
		printStats(in, time.Since(begun))
	}
	if failed := in.Close(); failed != nil {
		err = alsoFailed(err, failed)
	}
	r.keeper.recordStorage()
	return err
}

func (r *runFlags) writeProfile(in *emterp.Instance) error {
	if r.profile == "" {
		return nil
	}
	return atomicfile.Write(r.profile, 0o644, in.WriteProfile)
}

func (r *runFlags) savesAtStop() bool { return r.snapshot != "" || r.durable != "" }

func checkWritable(path string, inputs []string) error {
	for _, input := range inputs {
		if sameFile(path, input) {
			return usageError("%s is the program, and would be overwritten", path)
		}
	}
	if path == "" {
		return nil
	}
	return atomicfile.Probe(path)
}

// alsoFailed reports a later failure, which changes the exit status only of a run that went well.
func alsoFailed(first, later error) error {
	if first == nil {
		return later
	}
	say("%v", later)
	return first
}

// grace is how long a guest that cannot be interrupted has to end by itself.
const grace = 250 * time.Millisecond

// runToStop runs the guest, and takes checkpoints on the way.
func (r *runFlags) runToStop(ctx context.Context, in *emterp.Instance) error {
	if !r.savesAtStop() {
		defer r.abortIfStuck(ctx, in)()
	}
	for {
		checkpoint := time.AfterFunc(r.snapshotEvery, func() {
			if r.snapshotEvery > 0 {
				in.Pause()
			}
		})
		err := in.Run(ctx)
		checkpoint.Stop()
		if !errors.Is(err, emterp.ErrPaused) || r.base.StopAfter > 0 && in.Stats().Suspensions >= r.base.StopAfter {
			return err
		}
		if err := in.SaveFile(r.snapshot); err != nil {
			sayUnlessStuck("warning: no checkpoint was taken, and the last one stands: %v", err)
		}
	}
}

// abortIfStuck ends the process if the guest outlives ctx: without checks, or in a write that nobody reads.
func (r *runFlags) abortIfStuck(ctx context.Context, in *emterp.Instance) (cancel func()) {
	ended := make(chan struct{})
	var aborting sync.Mutex // whoever takes it first ends the run
	terminal, notTerminal := term.GetState(0)
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-ended:
			return
		case <-time.After(grace):
		}
		if !aborting.TryLock() {
			return
		}
		if notTerminal == nil {
			_ = term.Restore(0, terminal)
		}
		r.keeper.abandon(in)
		if err := r.writeProfile(in); err != nil {
			sayUnlessStuck("%v", err)
		}
		failure := r.stopped(ctx.Err())
		sayUnlessStuck("%v", failure.err)
		os.Exit(failure.status)
	})
	return func() {
		stop()
		close(ended)
		aborting.Lock()
	}
}

// stopError is the reason for an end that was asked for.
type stopError string

func (e stopError) Error() string { return string(e) }

// stopped describes an end that was asked for, or returns nil.
func (r *runFlags) stopped(err error) *statusError {
	switch _, trapped := errors.AsType[*emterp.TrapError](err); {
	case trapped:
	case errors.Is(err, context.DeadlineExceeded):
		return &statusError{statusLimit, stopError("timed out after " + r.timeout.String())}
	case errors.Is(err, emterp.ErrOutOfFuel):
		return &statusError{statusLimit, stopError("out of fuel")}
	case errors.Is(err, context.Canceled):
		return &statusError{statusFailure, stopError("interrupted")}
	case errors.Is(err, emterp.ErrPaused):
		return &statusError{statusFailure, stopError(fmt.Sprint("stopped at suspension ", r.base.StopAfter))}
	}
	return nil
}

// afterSaving describes a stop at which the snapshot was written, or failed to be.
func (r *runFlags) afterSaving(stop *statusError, failure error) error {
	if failure != nil {
		return fmt.Errorf("%w, and saving failed: %w", stop.err, failure)
	}
	return &statusError{statusSaved, fmt.Errorf("%w; saved to %s", stop.err, r.snapshot)}
}

// outcome turns how the guest ended into how the process does.
func (r *runFlags) outcome(in *emterp.Instance, err error) error {
	if stop := r.stopped(err); stop != nil {
		if r.durable != "" {
			return &statusError{statusSaved, fmt.Errorf("%w; the job is kept in %s, and the same command goes on with it", stop.err, r.durable)}
		}
		if r.snapshot == "" {
			return stop
		}
		return r.afterSaving(stop, in.SaveFile(r.snapshot))
	}
	if err != nil || r.maxMemory != "" {
		sayIfMemoryWasRefused(in.Stats())
	}
	if exit, exited := errors.AsType[*emterp.ExitError](err); exited {
		return &statusError{status: int(exit.Code)}
	}
	return err
}

func sayIfMemoryWasRefused(s emterp.Stats) {
	if s.MemoryRefused {
		say("the guest asked for more memory than its limit allows, and has %s; see --max-memory", humanize.IBytes(uint64(s.MemoryBytes)))
	}
}

func printStats(in *emterp.Instance, elapsed time.Duration) {
	s := in.Stats()
	rows := [][2]string{
		{"time", elapsed.Round(time.Millisecond).String()},
		{"CPU time", s.CPUTime.Round(time.Millisecond).String()},
		{"back end", cmp.Or(string(s.Backend), "none yet: all on the VM")},
		{"memory", fmt.Sprintf("%s (%s resident)", humanize.IBytes(uint64(s.MemoryBytes)), humanize.IBytes(uint64(s.ResidentBytes)))},
		{"suspensions", fmt.Sprintf("%d (%d parked under unlisted functions)", s.Suspensions, s.Parked)},
		{"crossings", fmt.Sprintf("%d into compiled code, %d into bytecode", s.IntoNative, s.IntoBytecode)},
		{"hot frames", fmt.Sprintf("%d unwound, %d returned to compiled code in a loop", s.UnwoundFrames, s.LoopEntries)},
		{"interpreted", "about " + humanize.Comma(s.Interpreted) + " instructions"},
	}
	inspect.PrintRows(os.Stderr, append(inspect.SplitRows(in.Split()), rows...))
	if len(s.Busy) > 0 {
		say("these bytecode functions carry much of the work; mark them in the list:\nhot: %s", strings.Join(s.Busy, "\nhot: "))
	}
}
