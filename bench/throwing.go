package main

import (
	"os"
	"path/filepath"

	"github.com/emterp/emterp/bench/guests"
	"github.com/emterp/emterp/emterp"
)

func throwsAndJumps(all []*guest) {
	t := newTable("Exceptions and setjmp: time as a multiple of doing without", "1.05x; a throw 0.5x of g++'s; setjmp at every level 2x", "llvm", "wazero")
	compare := func(name string, with *guest, without func(emterp.CompileOptions) trial) {
		ratioOn := func(options emterp.CompileOptions) ratio {
			s := race(with.onEmterp(with.compile(options), emterp.Config{}, with.long, runToEnd), without(options))
			return ratio(s[0] / s[1])
		}
		t.row(name, ratioOn(onLLVM), ratioOn(emterp.CompileOptions{}))
	}
	against := func(name string, with *guest, module []byte) {
		without := &guest{name: with.name, dir: with.dir, module: module}
		compare(name, with, func(options emterp.CompileOptions) trial {
			return without.onEmterp(without.compile(options), emterp.Config{}, with.long, runToEnd)
		})
	}
	own := func(source, args string) *guest {
		return &guest{name: source, source: source, module: built(source), long: arguments(args)}
	}
	against("C++ that could throw", own("containers", "600"), built("containers", "-fno-exceptions"))
	thrower := own("thrower", "100000")
	compare("a throw through ten frames, against g++", thrower, func(emterp.CompileOptions) trial { return thrower.onHost(thrower.long) })
	against("setjmp at every level", own("jumper", "37"), built("jumper", "-DRETURN_CODES"))
	for _, g := range all {
		if g.name == "duktape" {
			against(g.name, g, must(guests.BuildWithoutSetjmp(ctx, g.source)))
		} else if module, err := os.ReadFile(filepath.Join(g.dir, g.name+".nojump")); err == nil {
			against(g.name, g, module)
		}
	}
	t.end(false)
}
