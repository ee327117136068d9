package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/zstd"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/state/pages"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/sys/memory"
	"github.com/emterp/emterp/whitelist"
)

func sleeper() *guest { return &guest{name: "sleeper", module: built("sleeper")} }

func (g *guest) withList(list string) *emterp.Program {
	return g.compile(emterp.CompileOptions{Whitelist: must(whitelist.Parse([]byte(list)))})
}

// asleep returns an instance at its first sleep.
func asleep(p *emterp.Program, args ...string) *emterp.Instance {
	in := must(p.Instantiate(emterp.Config{Args: append([]string{"sleeper"}, args...)}))
	must(in.Resume(ctx))
	return in
}

// parked returns a function that continues the guest on plain wazero to its next sleep.
func (g *guest) parked(args ...string) func() {
	var yield func(struct{}) bool
	r, compiled := plainWazero(wazero.NewRuntimeConfig(), g.module, func(context.Context, api.Module, []uint64) { yield(struct{}{}) })
	module := must(r.InstantiateModule(ctx, compiled, g.wazeroConfig(args, new(bytes.Buffer))))
	next, _ := iter.Pull(func(y func(struct{}) bool) {
		yield = y
		callStart(module.ExportedFunction("_start"))
	})
	return func() { next() }
}

func suspensions([]*guest) {
	t := newTable("One suspension and resumption through the Go API", "from bytecode: no allocation, and faster than parking with iter.Pull",
		"bytecode", "allocations", "hot", "iter.Pull on wazero")
	const count = 1_000_000
	many := func(once func()) trial {
		return timed(func() {
			for range count {
				once()
			}
		})
	}
	g := sleeper()
	for _, depth := range []string{"1", "10", "100", "1000"} {
		interpreted, hot := asleep(g.withList("main\ndescend"), depth, "0"), asleep(g.compile(emterp.CompileOptions{}), depth, "0")
		resume := func() { must(interpreted.Resume(ctx)) }
		s := race(many(resume), many(func() { must(hot.Resume(ctx)) }), many(g.parked(depth, "0")))
		each := func(total float64) string { return fmt.Sprintf("%.0f ns", total*1e9/count) }
		t.row("depth "+depth, each(s[0]), testing.AllocsPerRun(1000, resume), each(s[1]), each(s[2]))
	}
	t.end(false)
}

var statusLine = regexp.MustCompile(`(?:RssAnon|VmPTE):\s+(\d+) kB`)

// footprint is the process's private memory and page tables on Linux, and Go's share of it elsewhere.
func footprint() (total int) {
	runtime.GC()
	debug.FreeOSMemory()
	status, _ := os.ReadFile("/proc/self/status")
	for _, match := range statusLine.FindAllSubmatch(status, -1) {
		total += 1024 * must(strconv.Atoi(string(match[1])))
	}
	if total == 0 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		total = int(stats.HeapInuse + stats.StackInuse)
	}
	return total
}

func usedBytes(data []byte) (total int) {
	for _, run := range pages.Used(data) {
		total += len(run)
	}
	return total
}

func instances([]*guest) {
	t := newTable("10,000 sleeping instances", "no goroutine, and under 64 KB each beyond the guest's pages",
		"each beyond guest pages", "guest pages", "goroutines", "to make and put to sleep")
	g := sleeper()
	for _, kind := range []struct{ name, list string }{{"bytecode frames", "main\ndescend"}, {"hot frames", "hot: main\nhot: descend"}} {
		p := g.withList(kind.list)
		pages := usedBytes(asleep(p, "10", "0").Memory())
		all := make([]*emterp.Instance, 10_000)
		before, goroutines, start := footprint(), runtime.NumGoroutine(), time.Now()
		for i := range all {
			all[i] = asleep(p, "10", "0")
		}
		elapsed := time.Since(start) / time.Duration(len(all))
		each := (footprint()-before)/len(all) - pages
		t.row(kind.name, humanize.Bytes(uint64(max(each, 0))), humanize.Bytes(uint64(pages)), runtime.NumGoroutine()-goroutines, elapsed.Round(time.Microsecond))
		for _, in := range all {
			check(in.Close())
		}
	}
	t.end(false)
}

func snapshots([]*guest) {
	t := newTable("Snapshots and forks of 64 MB in use", "save and restore within 1.5x of zstd alone; a fork 20x faster than a copy; a sparse gigabyte in about 1 MB",
		"emterp", "peer", "ratio")
	p := sleeper().compile(emterp.CompileOptions{})
	in := asleep(p, "10", "64")
	data := bytes.Clone(in.Memory())
	var saved, compressed bytes.Buffer
	s := race(timed(func() {
		saved.Reset()
		check(in.Save(&saved))
	}), timed(func() {
		compressed.Reset()
		w := must(snapshot.NewCompressor(&compressed))
		must(w.Write(data))
		check(w.Close())
	}))
	t.row("save / compress", seconds(s[0]), seconds(s[1]), ratio(s[0]/s[1]))
	// Each side fills memory that the system has yet to supply.
	fresh := func(fill func([]byte)) trial {
		return timed(func() {
			m := must(memory.New(len(data)))
			m.Grow(len(data))
			fill(m.Bytes())
			check(m.Release())
		})
	}
	s = race(timed(func() { check(must(p.Restore(bytes.NewReader(saved.Bytes()), emterp.Config{})).Close()) }), fresh(func(to []byte) {
		r := must(zstd.NewReader(bytes.NewReader(compressed.Bytes())))
		defer r.Close()
		must(io.ReadFull(r, to))
	}))
	t.row("restore / decompress", seconds(s[0]), seconds(s[1]), ratio(s[0]/s[1]))
	target := make([]byte, len(data))
	s = race(timed(func() { check(must(in.Fork(emterp.Config{})).Close()) }), timed(func() { copy(target, data) }))
	t.row("copy / further fork", fmt.Sprintf("%.0f µs", s[0]*1e6), seconds(s[1]), ratio(s[1]/s[0]))
	sparse := asleep(p, "10", "1", "1024")
	saved.Reset()
	check(errors.Join(sparse.Save(&saved), sparse.Close(), in.Close()))
	t.row("1 GB with 1 MB in use", humanize.Bytes(uint64(saved.Len())), "", "")
	t.end(false)
}
