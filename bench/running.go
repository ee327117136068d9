package main

import (
	"bytes"
	"errors"
	"math"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/internal/wasm/lowering"
	"github.com/emterp/emterp/whitelist"
)

func (g *guest) compile(options emterp.CompileOptions) *emterp.Program {
	return must(emterp.Compile(g.module, &options))
}

func (g *guest) prepared(options emterp.CompileOptions) *emterp.Program {
	p := g.compile(options)
	check(p.Prepare(ctx, emterp.Config{}))
	return p
}

func (g *guest) configure(config emterp.Config, args []string, output *bytes.Buffer) emterp.Config {
	config.Args, config.Stdout = append([]string{g.name}, args...), output
	if g.dir != "" {
		config.Mounts = []emterp.Mount{{Path: "/", Dir: g.dir, ReadOnly: true}}
	}
	return config
}

func runToEnd(in *emterp.Instance) { check(in.Run(ctx)) }

// stepToEnd unwinds at every sleep.
func stepToEnd(in *emterp.Instance) {
	for !must(in.Resume(ctx)) {
	}
}

func (g *guest) onEmterp(p *emterp.Program, config emterp.Config, args []string, run func(*emterp.Instance)) trial {
	check(p.Prepare(ctx, config))
	return func() (time.Duration, string) {
		var output bytes.Buffer
		elapsed := stopwatch()
		in := must(p.Instantiate(g.configure(config, args, &output)))
		run(in)
		check(in.Close())
		return elapsed(), lastLine(&output)
	}
}

// afterRestore saves at the first sleep, and times a newly loaded program from there. So it counts
// the time in the VM while the loops' copies are compiled or, unless cold is set, come from the cache.
func (g *guest) afterRestore(options emterp.CompileOptions, args []string, cold bool) trial {
	var saved, output bytes.Buffer
	in := must(g.prepared(options).Instantiate(g.configure(emterp.Config{StopAfter: 1}, args, &output)))
	untilSleep := stopwatch()
	if !errors.Is(in.Run(ctx), emterp.ErrPaused) {
		return nil
	}
	before := untilSleep()
	check(errors.Join(in.Save(&saved), in.Close()))
	return func() (time.Duration, string) {
		if cold {
			clearCache()
		}
		p := g.prepared(options)
		in := must(p.Restore(bytes.NewReader(saved.Bytes()), g.configure(emterp.Config{}, args, &output)))
		elapsed, _ := timed(func() { runToEnd(in) })()
		check(errors.Join(in.Close(), p.Close()))
		return before + elapsed, lastLine(&output)
	}
}

func interpreter(all []*guest) {
	t := newTable("--interpret-all: speed as a multiple of wazero's interpreter", "at least 8x in the mean and 6x each; the goal is 13x",
		"wazero", "emterp", "emterp", "wasm3", "emterp / wasm3")
	for _, g := range all {
		if g.short != nil {
			ours := g.onEmterp(g.compile(emterp.CompileOptions{InterpretAll: true}), emterp.Config{}, g.short, runToEnd)
			s := race(g.onWazero(wazero.NewRuntimeConfigInterpreter(), g.short), ours, g.onWasm3(g.short))
			t.row(g.name, seconds(s[0]), seconds(s[1]), ratio(s[0]/s[1]), ratio(s[0]/s[2]), ratio(s[2]/s[1]))
		}
	}
	t.end(true)
}

func fuel(all []*guest) {
	t := newTable("Counting fuel: time as a multiple of not counting", "at most 1.10x in bytecode", "bytecode", "compiled")
	metered := emterp.Config{Fuel: math.MaxInt64}
	for _, g := range all {
		cost := func(options emterp.CompileOptions, args []string) ratio {
			if args == nil {
				return ratio(math.NaN())
			}
			p := g.compile(options)
			s := race(g.onEmterp(p, emterp.Config{}, args, runToEnd), g.onEmterp(p, metered, args, runToEnd))
			return ratio(s[1] / s[0])
		}
		t.row(g.name, cost(emterp.CompileOptions{InterpretAll: true}, g.short), cost(emterp.CompileOptions{}, g.long))
	}
	t.end(true)
}

// seen returns the functions on the stack at the guest's sleeps, as a list in the given format.
func (g *guest) seen(args []string, format string) []byte {
	var output, trace bytes.Buffer
	in := must(g.compile(emterp.CompileOptions{}).Instantiate(g.configure(emterp.Config{Trace: true}, args, &output)))
	check(errors.Join(in.Run(ctx), in.WriteTrace(&trace), in.Close()))
	m := must(lowering.Parse(g.module, lowering.Options{}))
	sleeps := must(whitelist.MatchImports([]string{"env.emscripten_sleep"}))
	recorded, _, err := whitelist.ReadTrace(m, trace.Bytes(), sleeps)
	check(err)
	return must(whitelist.Analyze(callgraph.New(m), whitelist.Options{Suspends: sleeps}, recorded).Format(format))
}

func coldList(all []*guest) {
	t := newTable("Cold functions as bytecode: speed as a multiple of plain wazero's compiler", "at least 0.90x; 0.97x with --no-interrupt",
		"wazero", "default", "--no-interrupt")
	for _, g := range all {
		if g.long == nil {
			continue
		}
		// An interpreter sleeps beneath its own busy loop, so its run leaves out the sleeps.
		args, list := g.long, g.seen(g.long, "lines")
		if len(g.frequent) > 0 {
			args, list = []string{g.long[0], "1000000000"}, []byte("_start")
		}
		list = bytes.ReplaceAll(list, []byte("hot: "), nil)
		p := g.compile(emterp.CompileOptions{Whitelist: must(whitelist.Parse(list)), Suspending: []string{"env.emscripten_sleep"}})
		s := race(g.onWazero(wazero.NewRuntimeConfig(), args),
			g.onEmterp(p, emterp.Config{}, args, runToEnd), g.onEmterp(p, emterp.Config{NoInterrupt: true}, args, runToEnd))
		t.row(g.name, seconds(s[0]), ratio(s[0]/s[1]), ratio(s[0]/s[2]))
	}
	t.end(true)
}

func hotList(all []*guest) {
	t := newTable("The default list: time as a multiple of plain wazero's compiler, whose sleep does nothing",
		"default 1.10x, --no-interrupt 1.05x, restored 1.15x, unwinding 1.15x; --trace 2x of the default",
		"wazero", "default", "--no-interrupt", "restored, cold cache", "restored", "unwinding", "Binaryen", "--trace / default")
	for _, g := range all {
		if g.long == nil {
			continue
		}
		p := g.compile(emterp.CompileOptions{})
		s := race(g.onWazero(wazero.NewRuntimeConfig(), g.long),
			g.onEmterp(p, emterp.Config{}, g.long, runToEnd), g.onEmterp(p, emterp.Config{NoInterrupt: true}, g.long, runToEnd),
			g.afterRestore(emterp.CompileOptions{}, g.long, true), g.afterRestore(emterp.CompileOptions{}, g.long, false),
			g.onEmterp(p, emterp.Config{}, g.long, stepToEnd), g.onAsyncify(g.asyncified(nil), g.long),
			g.onEmterp(p, emterp.Config{Trace: true}, g.long, runToEnd))
		t.row(g.name, seconds(s[0]), ratio(s[1]/s[0]), ratio(s[2]/s[0]), ratio(s[3]/s[0]), ratio(s[4]/s[0]), ratio(s[5]/s[0]),
			ratio(s[6]/s[0]), ratio(s[7]/s[1]))
	}
	t.end(true)
}

func frequentSleeps(all []*guest) {
	t := newTable("Unwinding at frequent sleeps: time as a multiple of plain wazero's compiler", "no slower than Binaryen with a minimal list",
		"sleeps a second", "default", "--no-interrupt", "Binaryen")
	for _, g := range all {
		if g.frequent == nil {
			continue
		}
		var sleeps int64
		counted := func(in *emterp.Instance) {
			stepToEnd(in)
			sleeps = in.Stats().Suspensions
		}
		p := g.compile(emterp.CompileOptions{})
		s := race(g.onWazero(wazero.NewRuntimeConfig(), g.frequent), g.onEmterp(p, emterp.Config{}, g.frequent, counted),
			g.onEmterp(p, emterp.Config{NoInterrupt: true}, g.frequent, stepToEnd), g.onAsyncify(g.asyncified(g.seen(g.frequent, "binaryen")), g.frequent))
		t.row(g.name, int(float64(sleeps)/s[0]), ratio(s[1]/s[0]), ratio(s[2]/s[0]), ratio(s[3]/s[0]))
	}
	t.end(false)
}
