package main

import (
	"fmt"

	"github.com/emterp/emterp/emterp"
)

func threadCosts([]*guest) {
	t := newTable("Threads: time as a multiple of native", "a switch 1.0x of a futex hand-off; a lock 1.5x", "native", "llvm", "llvm", "wazero", "wazero")
	g := &guest{name: "threads", source: "threads", module: built("threads")}
	llvm, wazero := g.compile(onLLVM), g.compile(emterp.CompileOptions{})
	for _, c := range []struct {
		what  string
		times float64
	}{{"switch", 100_000}, {"lock", 30_000_000}} {
		args := []string{c.what, fmt.Sprint(int(c.times))}
		s := race(g.onHost(args), g.onEmterp(llvm, emterp.Config{}, args, runToEnd), g.onEmterp(wazero, emterp.Config{}, args, runToEnd))
		t.row(c.what, nanoseconds(s[0]/c.times), nanoseconds(s[1]/c.times), ratio(s[1]/s[0]), nanoseconds(s[2]/c.times), ratio(s[2]/s[0]))
	}
	t.end(false)
}
