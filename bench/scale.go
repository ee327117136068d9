package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

var binary = sync.OnceValue(func() string {
	path := scratch("emterp")
	build := exec.Command("go", "build", "-o", path, "github.com/emterp/emterp/cmd/emterp")
	build.Stderr = os.Stderr
	check(build.Run())
	return path
})

// command times a whole process. Status 75, a saved snapshot, is success too.
func command(line string) trial {
	path := binary()
	return timed(func() {
		cmd := exec.Command(path, strings.Fields(line)...)
		cmd.Dir = scratch("")
		var messages strings.Builder
		cmd.Stderr = &messages
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 75 && err != nil {
			check(fmt.Errorf("emterp %s: %w\n%s", line, err, &messages))
		}
	})
}

func named(all []*guest, name string) *guest {
	if i := slices.IndexFunc(all, func(g *guest) bool { return g.name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// multiplied returns a module with further copies of its functions, up to a size.
func multiplied(module []byte, size int) []byte {
	m := must(wasm.Decode(module))
	defined := m.Funcs[m.ImportedFuncs():]
	for copies := 1; copies*len(module) < size; copies++ {
		for _, f := range defined {
			f.Name = fmt.Sprint(f.Name, "_", copies)
			m.Funcs = append(m.Funcs, f)
		}
	}
	return m.Encode()
}

// sizedModules holds a module for each of three sizes in megabytes.
func sizedModules(small, large *guest) map[int][]byte {
	return map[int][]byte{0: small.module, 2: multiplied(large.module, 2e6), 20: multiplied(large.module, 20e6)}
}

// folderOf returns a folder of so many small files, and makes it the first time.
func folderOf(count int) string {
	dir := scratch(fmt.Sprint("files", count))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	for i := range count {
		path := filepath.Join(dir, fmt.Sprintf("%d/%d.txt", i/100, i))
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(path), 0o644))
	}
	return dir
}

func scale(all []*guest) {
	small, large := named(all, "calls"), named(all, "duktape")
	if small == nil || large == nil {
		return
	}
	t := newTable("Whole commands on larger and larger inputs", "nothing grows faster than its job", "tiny", "usual", "ten times that", "growth")
	row := func(name string, line func(size int) string, sizes ...int) {
		s := race(command(line(sizes[0])), command(line(sizes[1])), command(line(sizes[2])))
		t.row(name, seconds(s[0]), seconds(s[1]), seconds(s[2]), ratio(s[2]/s[1]))
	}
	for megabytes, module := range sizedModules(small, large) {
		check(os.WriteFile(scratch(fmt.Sprint(megabytes, ".wasm")), module, 0o644))
	}
	for _, line := range []string{
		"compile N.wasm", "compile --interpret-all N.wasm -o N-all.emt", "inspect N.emt", "whitelist N.wasm", "asyncify N.wasm -o N-async.wasm",
		"run --trace N.trace --interpret-all N.wasm 1 1", "whitelist --trace N.trace N.wasm", "run N-all.emt 1", "run N.emt 1",
		"run --snapshot N.snap --stop-after 1 N.emt 1 1", "resume N.emt N.snap",
	} {
		row(line+" (N MB)", func(n int) string { return strings.ReplaceAll(line, "N", fmt.Sprint(n)) }, 0, 2, 20)
	}
	for _, count := range []int{1, 10_000, 100_000} {
		folderOf(count)
	}
	for _, line := range []string{"pack filesN -o N.pack", "run --bundle N.pack 0.emt", "run --dir filesN 0.emt"} {
		row(line+" (N files)", func(n int) string { return strings.ReplaceAll(line, "N", fmt.Sprint(n)) }, 1, 10_000, 100_000)
	}
	t.end(false)
}

func crossings(all []*guest) {
	g := named(all, "calls")
	if g == nil {
		return
	}
	t := newTable("Lists that make the engines call each other all the time", "none", "time", "crossings", "each")
	for _, list := range []string{"main\ncompare\nleaf", "main\nsum\nround_of_work", "main\ntakeuchi\nqsort\nmix"} {
		var stats emterp.Stats
		p := g.compile(emterp.CompileOptions{Whitelist: must(whitelist.Parse([]byte(list)))})
		s := race(g.onEmterp(p, emterp.Config{}, g.short, func(in *emterp.Instance) {
			runToEnd(in)
			stats = in.Stats()
		}))
		count := stats.IntoNative + stats.IntoBytecode
		t.row(strings.ReplaceAll(list, "\n", " "), seconds(s[0]), count, fmt.Sprintf("%.0f ns", s[0]*1e9/float64(count)))
	}
	t.end(false)
}
