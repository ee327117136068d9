package main

import (
	"bytes"
	"errors"
	"math"
	"os/exec"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/emterp/emterp/bench/guests"
	"github.com/emterp/emterp/emterp"
)

var onLLVM = emterp.CompileOptions{Backend: emterp.LLVM}

// process times a whole process in the guest's folder. It is nil if the process fails.
func (g *guest) process(path string, args ...string) trial {
	run := func(output *bytes.Buffer) error {
		cmd := exec.Command(path, args...)
		cmd.Dir, cmd.Stdout = g.dir, output
		return cmd.Run()
	}
	if run(new(bytes.Buffer)) != nil {
		return nil
	}
	return func() (time.Duration, string) {
		var output bytes.Buffer
		elapsed := stopwatch()
		check(run(&output))
		return elapsed(), lastLine(&output)
	}
}

// onHost runs the program as built for this machine, where a sleep does nothing.
func (g *guest) onHost(args []string) trial {
	if g.source != "" {
		g.executable = scratch(g.name + ".native")
		check(guests.BuildNative(ctx, g.source, g.executable))
	}
	return g.process(g.executable, args...)
}

func againstNative(all []*guest) {
	t := newTable("Back ends: time as a multiple of native clang -O2",
		"llvm 1.25x in the mean; restored 1.10x and fuel 1.15x of llvm; wazero 1.08x of plain wazero",
		"native", "llvm", "saveable", "wazero", "plain wazero", "restored / llvm", "fuel / llvm", "wazero / plain")
	for _, g := range all {
		if g.long == nil {
			continue
		}
		p := g.compile(onLLVM)
		s := race(g.onHost(g.long), g.onEmterp(p, emterp.Config{}, g.long, runToEnd), g.onEmterp(p, emterp.Config{Saveable: true}, g.long, runToEnd),
			g.onEmterp(g.compile(emterp.CompileOptions{}), emterp.Config{}, g.long, runToEnd), g.onWazero(wazero.NewRuntimeConfig(), g.long),
			g.afterRestore(onLLVM, g.long, false), g.onEmterp(p, emterp.Config{Fuel: math.MaxInt64}, g.long, runToEnd))
		t.row(g.name, seconds(s[0]), ratio(s[1]/s[0]), ratio(s[2]/s[0]), ratio(s[3]/s[0]), ratio(s[4]/s[0]),
			ratio(s[5]/s[1]), ratio(s[6]/s[1]), ratio(s[3]/s[4]))
	}
	t.end(true)
}

func llvmCompileTimes(all []*guest) {
	t := newTable("Compiling with LLVM: wall time as a multiple of native clang -O2 on the source", "1.0x for Duktape", "clang", "emterp", "emterp")
	for _, g := range all {
		if g.source == "" {
			continue
		}
		s := race(timed(func() { check(guests.BuildNative(ctx, g.source, scratch("built"))) }), timed(clearCache), timed(func() {
			p := g.compile(onLLVM)
			check(errors.Join(p.Prepare(ctx, emterp.Config{}), p.Close()))
		}))
		t.row(g.name, seconds(s[0]), seconds(s[2]), ratio(s[2]/s[0]))
	}
	t.end(false)
}

func importRoundTrips([]*guest) {
	const calls = 10_000_000
	t := newTable("An import's round trip", "on llvm, 0.7x of that on wazero", "wazero", "llvm", "llvm / wazero")
	l := newLibrary()
	on := func(backend emterp.Backend) trial {
		p := l.compile(emterp.CompileOptions{Imports: &l.imports, Backend: backend})
		check(p.Prepare(ctx, emterp.Config{}))
		return timed(gives(calls, l.instance(p, emterp.Config{}), "call_plain", calls))
	}
	s := race(on(emterp.Wazero), on(emterp.LLVM))
	t.row("a Func", nanoseconds(s[0]/calls), nanoseconds(s[1]/calls), ratio(s[1]/s[0]))
	t.end(false)
}
