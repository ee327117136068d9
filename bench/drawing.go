package main

import (
	"strconv"

	"github.com/emterp/emterp/emterp"
)

func drawing([]*guest) {
	t := newTable("SDL: a frame of 1280x720, as a multiple of native SDL's software path", "llvm 1.3x, and 16.7 ms",
		"native", "llvm", "llvm", "wazero", "wazero")
	g := &guest{name: "blits", source: "blits", module: built("blits")}
	llvm, wazero := g.compile(onLLVM), g.compile(emterp.CompileOptions{})
	for _, row := range []struct {
		kind   string
		frames float64
	}{
		{"opaque", 1000}, {"tiles", 1000}, {"keyed", 400}, {"alpha", 200}, {"tinted", 100}, {"8-to-32", 400},
		{"16-to-32", 400}, {"nearest", 400}, {"linear", 200}, {"fill", 1000}, {"blended fill", 200},
	} {
		args := []string{row.kind, strconv.Itoa(int(row.frames))}
		s := race(g.onHost(args), g.onEmterp(llvm, emterp.Config{}, args, runToEnd), g.onEmterp(wazero, emterp.Config{}, args, runToEnd))
		t.row(row.kind, seconds(s[0]/row.frames), seconds(s[1]/row.frames), ratio(s[1]/s[0]), seconds(s[2]/row.frames), ratio(s[2]/s[0]))
	}
	t.end(true)
}
