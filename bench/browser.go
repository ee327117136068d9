package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emterp/emterp/bench/guests"
)

var (
	emcc         = flag.String("emcc", "", "compare static pages with those of the emcc at this `path`")
	sourceFolder = flag.String("sources", "", "with -emcc, also build each folder of C files in this `folder`. Its file args holds arguments\nfor a run with a hundred sleeps or so")
)

// nodeRunner runs a module of emterp's or emcc's. Only emterp's has a run.
const nodeRunner = `const [file, ...args] = process.argv.slice(1);
const program = await (await import(file)).default({ args, arguments: args });
await program.run?.();`

// webProgram is a program that both compilers build.
type webProgram struct {
	name          string
	inputs, flags []string
	args          []string // nil for a console program
}

func ownWebProgram(name, source string, args []string, flags ...string) *webProgram {
	inputs, needed, err := guests.Sources(source)
	check(err)
	return &webProgram{name, inputs, append(flags, needed...), args}
}

func webPrograms() []*webProgram {
	all := []*webProgram{
		ownWebProgram("prompt", "prompt", nil), ownWebProgram("printf", "squares", nil), ownWebProgram("printf with %f", "squares", nil, "-DROOTS"),
		ownWebProgram("duktape", "javascript", arguments("1500 300")),
	}
	if *sourceFolder != "" {
		for _, path := range must(filepath.Glob(filepath.Join(*sourceFolder, "*", "args"))) {
			dir := filepath.Dir(path)
			all = append(all, &webProgram{filepath.Base(dir), must(filepath.Glob(filepath.Join(dir, "*.c"))), []string{"-w"}, strings.Fields(string(must(os.ReadFile(path))))})
		}
	}
	return slices.DeleteFunc(all, func(p *webProgram) bool { return !isChosen(p.name) })
}

// processorTime runs a command, and counts its children's time too.
func processorTime(path string, args ...string) (time.Duration, string) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(path, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), stdout.String()
}

// webBuild is the file that users open, in a folder of its own, and how long it took to make.
type webBuild struct {
	path string
	took time.Duration
}

func newWebBuild(extension string) webBuild {
	return webBuild{path: filepath.Join(must(os.MkdirTemp(scratch(""), "web")), "program"+extension)}
}

func (p *webProgram) withEmcc(extension string) webBuild {
	b := newWebBuild(extension)
	args := slices.Concat([]string{"-O2", "-sASYNCIFY", "-o", b.path}, p.flags, p.inputs)
	if p.args != nil {
		args = append(args, "-sALLOW_MEMORY_GROWTH", "-sSTACK_SIZE=1MB", "-sASYNCIFY_STACK_SIZE=65536")
	}
	b.took, _ = processorTime(*emcc, args...)
	return b
}

func (p *webProgram) emterpArgs(flags ...string) (args []string) {
	for _, flag := range slices.Concat(p.flags, flags) {
		args = append(args, "--cflag="+flag)
	}
	return append(args, p.inputs...)
}

// withEmterp gives the compiler and the linker a flag that is new, so that only the libraries come from the cache.
func (p *webProgram) withEmterp(extension string) webBuild {
	b := newWebBuild(extension)
	unique := filepath.Base(filepath.Dir(b.path))
	b.took, _ = processorTime(binary(), append([]string{"compile", "-o", b.path}, p.emterpArgs("-D"+unique, "-Wl,--export-if-defined="+unique)...)...)
	return b
}

func (p *webProgram) withTracedList() webBuild {
	b := newWebBuild(".mjs")
	module, trace, list := b.path+".wasm", b.path+".trace", b.path+".txt"
	processorTime(binary(), append([]string{"compile", "--emit=wasm", "-o", module}, p.emterpArgs()...)...)
	processorTime(binary(), append([]string{"run", "--trace", trace, module}, p.args...)...)
	_, names := processorTime(binary(), "whitelist", "--trace", trace, module)
	check(os.WriteFile(list, []byte(names), 0o644))
	processorTime(binary(), "compile", "--whitelist", list, "-o", b.path, module)
	return b
}

// download is the gzipped size of what a run fetches. That leaves out the types, and the names that a trap fetches.
func (b webBuild) download() float64 {
	var all bytes.Buffer
	for _, path := range must(filepath.Glob(filepath.Join(filepath.Dir(b.path), "*"))) {
		if !strings.HasSuffix(path, ".d.mts") && !strings.HasSuffix(path, ".names.json") {
			w := must(gzip.NewWriterLevel(&all, gzip.BestCompression))
			must(w.Write(must(os.ReadFile(path))))
			check(w.Close())
		}
	}
	return float64(all.Len())
}

func (b webBuild) nodeArgs(args ...string) []string {
	return append([]string{"--input-type=module", "-e", nodeRunner, b.path}, args...)
}

func (b webBuild) onNode(args []string) trial {
	return func() (time.Duration, string) { return processorTime("node", b.nodeArgs(args...)...) }
}

func besideEmcc([]*guest) {
	if *emcc == "" {
		return
	}
	defer useUsualCache()()
	// These builds also fill the caches of libraries.
	naps := ownWebProgram("naps", "naps", []string{})
	ourNaps, theirNaps := naps.withEmterp(".mjs"), naps.withEmcc(".mjs")
	ownWebProgram("printf", "squares", nil).withEmterp(".mjs")

	all, ours, theirs := webPrograms(), map[*webProgram]webBuild{}, map[*webProgram]webBuild{}
	t := newTable("Building an ES module, beside emcc -O2 -sASYNCIFY: processor time, and gzipped size", "0.5x; the size only for console programs",
		"emterp's build", "Emscripten's", "emterp's `.mjs`", "Emscripten's", "emterp's `.html`", "Emscripten's")
	for _, p := range all {
		ours[p], theirs[p] = p.withEmterp(".mjs"), p.withEmcc(".mjs")
		ourPage, theirPage := math.NaN(), math.NaN()
		if p.args == nil {
			ourPage, theirPage = p.withEmterp(".html").download(), p.withEmcc(".html").download()
		}
		t.row(p.name, seconds(ours[p].took.Seconds()), seconds(theirs[p].took.Seconds()),
			kilobytes(ours[p].download()), kilobytes(theirs[p].download()), kilobytes(ourPage), kilobytes(theirPage))
	}
	t.end(false)

	t = newTable("On Node: processor time of interpreters that sleep, with compiling, and one sleep by the clock", "0.6x; goal 0.5x",
		"emterp", "emterp, with a list from a trace", "Emscripten")
	for _, p := range all {
		if p.args != nil {
			s := race(ours[p].onNode(p.args), p.withTracedList().onNode(p.args), theirs[p].onNode(p.args))
			t.row(p.name, seconds(s[0]), seconds(s[1]), seconds(s[2]))
		}
	}
	t.row("One `emscripten_sleep(0)`", nanoseconds(ourNaps.oneSleep(200_000)), math.NaN(), seconds(theirNaps.oneSleep(500)))
	t.end(false)
}

func (b webBuild) oneSleep(count int) float64 {
	sleeps := func(n int) trial { return timed(func() { processorTime("node", b.nodeArgs(fmt.Sprint(n))...) }) }
	s := raceByTheClock(sleeps(0), sleeps(count))
	return (s[1] - s[0]) / float64(count)
}

// asyncifyOnNode measures as the benchmark of package asyncify does, with its loader.
func asyncifyOnNode([]*guest) {
	if !isChosen("duktape") {
		return
	}
	defer useUsualCache()()
	plain, rewritten := scratch("plain.wasm"), scratch("rewritten.wasm")
	check(os.WriteFile(plain, must(guests.BuildWithoutSetjmp(ctx, "javascript")), 0o644))
	processorTime("wasm-opt", plain, "-O2", "-g", "--strip-dwarf", "-o", plain)
	processorTime(binary(), "asyncify", plain, "-o", rewritten, "--imports", "env.emscripten_sleep")
	_, dir := processorTime("go", "list", "-f", "{{.Dir}}", "github.com/emterp/emterp/asyncify")
	loader := filepath.Join(strings.TrimSpace(dir), "testdata", "timed.mjs")
	run := func(module string) trial {
		return func() (time.Duration, string) {
			_, out := processorTime("node", "--no-liftoff", "--no-wasm-lazy-compilation", loader, module, scratch(""))
			result, milliseconds, _ := strings.Cut(out, "\n")
			return must(time.ParseDuration(strings.TrimSpace(milliseconds) + "ms")), result
		}
	}
	t := newTable("emterp asyncify on Node: time as a multiple of the plain module's", "1.25x", "plain", "rewritten")
	s := race(run(plain), run(rewritten))
	t.row("duktape", seconds(s[0]), ratio(s[1]/s[0]))
	t.end(false)
}
