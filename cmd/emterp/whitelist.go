package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/internal/wasm/lowering"
	"github.com/emterp/emterp/whitelist"
)

func init() { commands = append(commands, whitelistCommand) }

func whitelistCommand() *cobra.Command {
	var c compileFlags
	var traces []string
	var why, check, format string
	cmd := &cobra.Command{
		Use:   "whitelist [flags] PROGRAM",
		Short: "List the functions that can be on the stack at a suspension",
		Example: `  emterp whitelist game.wasm
  emterp whitelist --trace play.trace game.wasm > list.txt
  emterp whitelist --why draw_menu game.wasm
  emterp whitelist --check list.txt --trace play.trace game.wasm`,
		Args: needs("PROGRAM"),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			explain := cmd.Flags().Changed("why")
			switch {
			case !slices.Contains(whitelist.Formats(), format):
				return usageError("--format takes one of %s, not %q", strings.Join(whitelist.Formats(), ", "), format)
			case explain && format != "lines" && format != "dot":
				return usageError("--why prints text or, with --format dot, a graph")
			}
			analysis, err := analyze(cmd.Context(), &c, inputs, traces)
			if err != nil {
				return err
			}
			var text []byte
			switch {
			case cmd.Flags().Changed("check"):
				return checkList(analysis, check)
			case explain && format == "dot":
				text, err = analysis.WhyDot(why)
			case explain:
				var answer string
				answer, err = analysis.Why(why)
				text = []byte(answer)
			default:
				text, err = analysis.Format(format)
				defer sayCounts(analysis.Counts(), len(traces) > 0)
			}
			if err == nil {
				_, err = os.Stdout.Write(text)
			}
			return err
		},
	}
	c.register(cmd.Flags())
	cmd.Flags().StringArrayVar(&traces, "trace", nil, "list what `FILE`, from run --trace, saw at a suspension (repeatable)")
	cmd.Flags().StringVar(&why, "why", "", "say why `FUNCTION` is listed, or why not")
	cmd.Flags().StringVar(&check, "check", "", "fail if `LIST` lacks a function that the traces saw or, with none, that can suspend")
	cmd.Flags().StringVar(&format, "format", "lines", "the output's `FORMAT`: lines, json, emscripten, binaryen or dot")
	completeFrom(cmd, "format", whitelist.Formats()...)
	cmd.MarkFlagsMutuallyExclusive("check", "why")
	cmd.MarkFlagsMutuallyExclusive("check", "format")
	return cmd
}

func analyze(ctx context.Context, c *compileFlags, inputs, tracePaths []string) (*whitelist.Analysis, error) {
	compiling, err := c.options()
	if err != nil {
		return nil, err
	}
	// The lists are for the analysis. The compiler would only repeat its warnings.
	options := whitelist.Options{Whitelist: compiling.Whitelist, Blacklist: compiling.Blacklist, InterpretAll: compiling.InterpretAll}
	compiling.Whitelist, compiling.Blacklist, compiling.InterpretAll = nil, nil, false
	p, err := emterp.CompileFiles(ctx, compiling, inputs...)
	if err != nil {
		return nil, err
	}
	defer p.Close() //nolint:errcheck // only read
	m, err := lowering.Parse(p.Source(), lowering.Options{})
	if err != nil {
		return nil, err
	}
	options.Suspends = func(from wasm.Import) bool { return p.Suspends(from.Module, from.Name) }
	var keep func(wasm.Import) bool
	if c.imports != nil {
		keep = options.Suspends
	}
	var traces []*whitelist.Trace
	for _, path := range tracePaths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		trace, warnings, err := whitelist.ReadTrace(m, data, keep)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, warning := range warnings {
			say("%s: %s", path, warning)
		}
		traces = append(traces, trace)
	}
	analysis := whitelist.Analyze(callgraph.New(m), options, traces...)
	sayWarnings(analysis.Warnings)
	return analysis, nil
}

func sayWarnings(warnings []string) {
	for _, warning := range warnings {
		say("warning: %s", warning)
	}
}

func sayCounts(c whitelist.Counts, traced bool) {
	say("listed %d of %d functions (%d hot)", c.Listed, c.Functions, c.Hot)
	if traced && c.Suspensions == 0 {
		say("warning: the traces hold no suspension")
	}
	if traced && c.Unseen > 0 {
		say("%d more could suspend, but no trace saw that; --why NAME shows how", c.Unseen)
	}
}

func checkList(analysis *whitelist.Analysis, spec string) error {
	list, err := whitelist.Open(spec)
	if err != nil {
		return err
	}
	verdict := analysis.Check(list)
	for _, group := range []struct {
		title string
		lines []string
	}{{"missing", verdict.Missing}, {"needless", verdict.Needless}, {"unmatched", verdict.Unmatched}} {
		for _, line := range group.lines {
			fmt.Printf("%s: %s\n", group.title, line)
		}
	}
	if n := len(verdict.Missing); n > 0 {
		return fmt.Errorf("%s is incomplete: add the names marked missing (%d)", spec, n)
	}
	say("%s is complete", spec)
	return nil
}
