//go:build emterp_count

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/emterp/emterp/bench/guests"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/vm"
)

// levels are the optimisation levels at which each program is counted.
var levels = []string{"-O2", "-Os", "-O0"}

// benchmarks are the guests of package guests. Each runs until its fuel ends.
var benchmarks = []string{"javascript", "strings", "float", "calls", "wide", "vectors"}

// source is a further program, with a run for each list of arguments.
type source struct {
	inputs, flags []string
	runs          [][]string
}

var sources = []source{
	{[]string{"testdata/duktape.c"}, []string{"-w", "-I/usr/share/duktape"}, [][]string{
		{`for (var i = 0; ; i++) JSON.parse(JSON.stringify({name: "n" + i, parts: [i, i / 3, {deep: [true, null]}]}))`},
		{`for (var i = 0; ; i++) ("item " + i + ", more words").toUpperCase().replace(/(\w+) (\d+)/, "$2 $1").split(/\W+/).sort()`},
		{`for (var i = 0; ; i++) new Function("a", "var s = 0; while (a--) { s += a > " + i + " ? a << 1 : a % 7 } return s")(9)`},
		{`for (var b = new Uint8Array(999), h = 1, i = 0; ; i++) b[i % 999] = h = (h * 33 ^ b[h % 999] + Math.sin(i) * 99) >>> 0`},
	}},
	{[]string{"internal/frontend/llvm/testdata/containers.cpp"}, nil, [][]string{nil}},
	{[]string{"internal/tools/optable/train/testdata/chores.c"}, nil, [][]string{
		{"compress"}, {"checksums"}, {"pixels"}, {"samples"}, {"pointers"}, {"tokens"},
	}},
	{[]string{"examples/tetris/tetris.c"}, nil, [][]string{{"1"}}},
}

func countPrograms() (programs []*program, err error) {
	ctx := context.Background()
	tools, err := toolchain.Find(cache.Default)
	if err != nil {
		return nil, err
	}
	add := func(name string, module []byte, args []string) error {
		if err := run(ctx, module, args); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		programs = append(programs, newProgram(name, vm.TakeCounts()))
		return nil
	}
	for _, level := range levels {
		for _, name := range benchmarks {
			module, err := guests.BuildWithoutSetjmp(ctx, name, level)
			if err != nil {
				return nil, err
			}
			if err := add(name+" "+level, module, []string{"1000000", "0"}); err != nil {
				return nil, err
			}
		}
		for _, s := range sources {
			module, err := tools.Build(ctx, toolchain.Job{Inputs: s.inputs, Flags: append([]string{level}, s.flags...)})
			if err != nil {
				return nil, err
			}
			for _, args := range s.runs {
				if err := add(s.inputs[0]+" "+level, module, args); err != nil {
					return nil, err
				}
			}
		}
	}
	return programs, nil
}

// run interprets a module until it ends or has used its fuel.
func run(ctx context.Context, module []byte, args []string) error {
	p, err := emterp.Compile(module, &emterp.CompileOptions{InterpretAll: true})
	if err != nil {
		return err
	}
	in, err := p.Instantiate(emterp.Config{
		Args: append([]string{"program"}, args...), Fuel: *fuel, VirtualTime: true, Random: rand.NewChaCha8([32]byte{}),
	})
	if err != nil {
		return errors.Join(err, p.Close())
	}
	err = in.Run(ctx)
	if errors.Is(err, emterp.ErrOutOfFuel) {
		err = nil
	}
	return errors.Join(err, in.Close(), p.Close())
}
