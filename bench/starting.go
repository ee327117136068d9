package main

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/tetratelabs/wazero"
)

// startOnWazero compiles the guest and runs it, as wazero's own command does.
func (g *guest) startOnWazero(cacheDir string, args []string) trial {
	g.forPeers()
	return func() (time.Duration, string) {
		elapsed, config := stopwatch(), wazero.NewRuntimeConfig()
		if cacheDir != "" {
			config = config.WithCompilationCache(must(wazero.NewCompilationCacheWithDir(cacheDir)))
		}
		_, output := g.onWazero(config, args)()
		return elapsed(), output
	}
}

func startUp(all []*guest) {
	t := newTable("emterp run, from the process's start to a small job's end: time as a multiple of plain wazero's",
		"with cold caches 0.10x, from 1 MB; with warm ones 0.25x, at 30 MB",
		"module", "wazero, cold", "emterp", "emterp", "wazero, warm", "emterp", "emterp")
	var large []*guest
	for _, g := range all {
		if g.name == "duktape" {
			for _, megabytes := range []int{1, 5, 30} {
				large = append(large, &guest{name: fmt.Sprint("duktape-", megabytes), module: multiplied(g.module, megabytes*1e6), short: []string{"1", "0"}})
			}
		} else if len(g.module) >= 1e6 && g.short != nil {
			large = append(large, g)
		}
	}
	for _, g := range large {
		ours := g.process(binary(), append([]string{"run", "--dir=.:/:ro", g.file()}, g.short...)...)
		cold := race(g.startOnWazero("", g.short), func() (time.Duration, string) {
			clearCache()
			return ours()
		})
		warmPeer := g.startOnWazero(scratch("wazero"), g.short)
		warmPeer()
		warm := race(warmPeer, ours)
		t.row(g.name, humanize.Bytes(uint64(len(g.module))), seconds(cold[0]), seconds(cold[1]), ratio(cold[1]/cold[0]),
			seconds(warm[0]), seconds(warm[1]), ratio(warm[1]/warm[0]))
	}
	t.end(false)
}
