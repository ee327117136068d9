package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/debug/web"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

func init() { commands = append(commands, serveCommand) }

type serveFlags struct {
	runFlags
	port   int
	from   string
	paused bool
}

// notForServe are the run flags that cannot go with a debugger that runs compiled code.
var notForServe = []string{"fuel", "stop-after", "no-interrupt", "trace", "profile", "stats"}

func serveCommand() *cobra.Command {
	var s serveFlags
	cmd := &cobra.Command{
		Use:   "serve [flags] PROGRAM [ARG...]",
		Short: "Run a program, with its screen, console and a debugger in a browser page",
		Long: `Run a program, and print the address of a page with its screen, its console and a debugger.
Source files are built with -g -O0, unless -O is given.

Given a folder in place of a program, serve its files, such as those of emterp compile -o web/index.html.`,
		Example: `  emterp serve examples/tetris/tetris.c
  emterp serve --port 8000 --paused main.c list.c -- ARG
  emterp serve --from game.snap game.emt
  emterp serve web`,
		Args: needs("PROGRAM"),
		RunE: s.serve,
	}
	s.register(cmd)
	flags := cmd.Flags()
	flags.IntVar(&s.port, "port", 0, "listen on `PORT` of 127.0.0.1 (default: a free one)")
	flags.StringVar(&s.from, "from", "", "start from `SNAPSHOT`")
	flags.BoolVar(&s.paused, "paused", false, "stop at the start of main, or at the snapshot")
	flags.Lookup("check").Usage += " (default: on, unless the program uses SDL)"
	for _, name := range notForServe {
		_ = flags.MarkHidden(name)
	}
	return cmd
}

func (s *serveFlags) serve(cmd *cobra.Command, args []string) error {
	for _, name := range notForServe {
		if cmd.Flags().Changed(name) {
			return usageError("--%s is for emterp run, and cannot go with serve", name)
		}
	}
	if s.port < 0 || s.port > math.MaxUint16 {
		return usageError("--port takes a number from 1 to 65535")
	}
	if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
		return s.serveFolder(cmd, args)
	}
	inputs, rest := splitProgram(args)
	config, err := s.config(cmd, inputs, rest)
	if err == nil {
		err = checkWritable(s.snapshot, inputs)
	}
	if err != nil {
		return err
	}
	options := web.Options{Name: filepath.Base(inputs[0]), Config: config, Paused: s.paused}
	if cmd.Flags().Changed("check") {
		options.Check = &s.checkMemory
	}
	listener, err := web.Listen(s.port)
	if err != nil {
		return err
	}
	debugBuild := s.compileFlags
	debugBuild.forDebugging()
	debugBuild.interpretAll = s.interpretAll // the page runs compiled code between stops
	server, err := s.start(cmd.Context(), &debugBuild, inputs, listener, options)
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	say("serving %s until Ctrl-C, at", options.Name)
	fmt.Println(server.URL())
	err = s.wait(ctx, server)
	if failed := server.Close(); failed != nil {
		err = alsoFailed(err, failed)
	}
	return err
}

func (s *serveFlags) start(ctx context.Context, build *compileFlags, inputs []string, listener net.Listener, options web.Options) (*web.Server, error) {
	p, err := build.programFor(ctx, inputs, s.from, options.Config.MaxMemory)
	if err != nil {
		return nil, err
	}
	s.keeper.rememberInputs(p, inputs)
	describeTerminalNamed(web.TerminalName, &options.Config, p)
	options.Rebuild = func(ctx context.Context, log io.Writer) (*emterp.Program, error) {
		return s.rebuild(ctx, build, inputs, log)
	}
	if s.from == "" {
		return web.Start(listener, p, options)
	}
	snapshot, err := os.Open(s.from)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close() //nolint:errcheck // only read
	options.Snapshot = bufio.NewReader(snapshot)
	server, err := web.Start(listener, p, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.from, err)
	}
	return server, nil
}

// rebuild makes the program from the inputs as they are now.
func (s *serveFlags) rebuild(ctx context.Context, build *compileFlags, inputs []string, log io.Writer) (*emterp.Program, error) {
	options, err := build.options()
	if err != nil {
		return nil, err
	}
	options.Log = log
	p, err := programFor(ctx, options, inputs, "", 0)
	if err != nil {
		return nil, err
	}
	s.keeper.rememberInputs(p, inputs)
	return p, nil
}

// wait lasts until a signal or the timeout, and takes the snapshots that the flags ask for.
func (s *serveFlags) wait(ctx context.Context, server *web.Server) error {
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.timeout)
		defer cancel()
	}
	save := func() error { return atomicfile.Write(s.snapshot, 0o600, server.Save) }
	for checkpoints := time.Tick(s.snapshotEvery); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-checkpoints:
			if err := save(); err != nil {
				say("warning: no checkpoint was taken, and the last one stands: %v", err)
			}
		}
	}
	stop := s.stopped(ctx.Err())
	if s.snapshot != "" {
		return s.afterSaving(stop, save())
	}
	if stop.status == statusLimit {
		return stop
	}
	return nil // a signal is how a server ends
}
