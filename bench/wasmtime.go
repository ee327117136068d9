package main

import (
	"flag"
	"os"
	"slices"
	"time"

	"github.com/emterp/emterp/emterp"
)

var wasmtime = flag.String("wasmtime", "", "compare emterp with the wasmtime at this `path`")

// warmingRuns is enough for short runs to leave machine code in the cache.
const warmingRuns = 20

func besideWasmtime(all []*guest) {
	if *wasmtime == "" {
		return
	}
	all = slices.DeleteFunc(slices.Clone(all), func(g *guest) bool { return g.long == nil || g.short == nil })
	t := newTable("A long job, compiled beforehand: time as a multiple of native clang -O2", "on LLVM, no slower than wasmtime",
		"Native", "emterp on LLVM", "emterp on wazero", "wasmtime", "wasmtime with Asyncify")
	precompiled := map[*guest]string{}
	for _, g := range all {
		on := func(options emterp.CompileOptions) trial {
			return g.onEmterp(g.compile(options), emterp.Config{}, g.long, runToEnd)
		}
		var withAsyncify trial
		if module := g.asyncified(nil); module != nil {
			withAsyncify = g.onWasmtime(precompile(module, g.name+"-asyncified"), g.long)
		}
		precompiled[g] = precompile(g.forPeers(), g.name)
		s := race(g.onHost(g.long), on(onLLVM), on(emterp.CompileOptions{}), g.onWasmtime(precompiled[g], g.long), withAsyncify)
		t.row(g.name, seconds(s[0]), ratio(s[1]/s[0]), ratio(s[2]/s[0]), ratio(s[3]/s[0]), ratio(s[4]/s[0]))
	}
	t.end(true)

	t = newTable("A short job, from the process's start to its end, by the clock", "none", "emterp, empty cache", "wasmtime, empty cache", "emterp, warm cache", "wasmtime, precompiled")
	for _, g := range all {
		ours := g.process(binary(), append([]string{"run", "--dir=.:/:ro", g.file()}, g.short...)...)
		cold := raceByTheClock(func() (time.Duration, string) {
			clearCache()
			return ours()
		}, g.onWasmtime(precompiled[g]+".wasm", g.short))
		for range warmingRuns {
			ours()
		}
		warm := raceByTheClock(ours, g.onWasmtime(precompiled[g], g.short))
		t.row(g.name, seconds(cold[0]), seconds(cold[1]), seconds(warm[0]), seconds(warm[1]))
	}
	t.end(false)
}

// precompile returns the path of wasmtime's machine code. The module is at that path with .wasm added.
func precompile(module []byte, name string) string {
	path := scratch(name + ".cwasm")
	check(os.WriteFile(path+".wasm", module, 0o644))
	processorTime(*wasmtime, "compile", path+".wasm", "-o", path)
	return path
}

// onWasmtime runs a module or its machine code, where a sleep does nothing.
func (g *guest) onWasmtime(path string, args []string) trial {
	line := []string{"run", "--allow-precompiled", "-Ccache=n", "-Wunknown-imports-default=y"}
	if g.dir != "" {
		line = append(line, "--dir="+g.dir+"::/")
	}
	return g.process(*wasmtime, slices.Concat(line, []string{path}, args)...)
}
