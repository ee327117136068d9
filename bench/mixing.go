package main

import (
	"strconv"

	"github.com/emterp/emterp/emterp"
)

func mixing([]*guest) {
	const periods = 20_000
	t := newTable("SDL: eight sounds of 1,024 stereo frames, as a multiple of native SDL and SDL_mixer", "llvm 1.3x",
		"native", "llvm", "llvm", "wazero", "wazero")
	g := &guest{name: "mixing", source: "mixing", module: built("mixing")}
	llvm, wazero := g.compile(onLLVM), g.compile(emterp.CompileOptions{})
	config := emterp.Config{VirtualTime: true}
	for _, kind := range []string{"panned channels", "SDL_MixAudioFormat"} {
		args := []string{kind, strconv.Itoa(periods)}
		s := race(g.onHost(args), g.onEmterp(llvm, config, args, runToEnd), g.onEmterp(wazero, config, args, runToEnd))
		t.row(kind, seconds(s[0]/periods), seconds(s[1]/periods), ratio(s[1]/s[0]), seconds(s[2]/periods), ratio(s[2]/s[0]))
	}
	t.end(true)
}
