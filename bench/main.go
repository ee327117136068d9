// Command bench measures emterp beside its peers, and prints each figure with its target.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"
)

var (
	folder   = flag.String("dir", "", "also run the .wasm files in this `folder`, which they see as /. NAME.args holds up to three lines of\narguments: a short run without sleeps, a long one with 100 or more a second, and, for an\ninterpreter that takes ROUNDS EVERY, one with about 10,000. NAME.native is the program built for this machine, and\nNAME.nojump the module with a setjmp that cannot jump")
	only     = flag.String("only", "", "run the sections whose names match this `pattern`")
	programs = flag.String("programs", "", "run the programs whose names match this `pattern`")
	runs     = flag.Int("runs", 5, "take the best of this many interleaved runs")
	cpu      = flag.Bool("cpu", false, "count processor time, which a busy machine disturbs less than the time on the clock")
	wasm3    = flag.String("wasm3", "", "also time the wasm3 at this `path`")
	profile  = flag.String("profile", "", "write a CPU profile to this `file`. In tables of growth, the tags step and size say what ran")
)

var sections = []struct {
	name string
	run  func([]*guest)
}{
	{"native", againstNative}, {"engines", besideWasmtime},
	{"llvm", llvmCompileTimes}, {"imports", importRoundTrips}, {"throws", throwsAndJumps}, {"threads", threadCosts},
	{"interpreter", interpreter}, {"fuel", fuel}, {"cold", coldList}, {"hot", hotList}, {"frequent", frequentSleeps},
	{"compile", compileTimes}, {"suspend", suspensions}, {"instances", instances}, {"snapshots", snapshots},
	{"checkpoints", checkpoints}, {"durable", durableRuns},
	{"crossings", crossings}, {"start", startUp}, {"scale", scale}, {"api", publicCalls}, {"features", features}, {"builds", builds},
	{"sockets", echoServer}, {"sdl", drawing}, {"mixing", mixing}, {"jobs", durableJobs},
	{"browser", besideEmcc}, {"node", asyncifyOnNode}, {"bindings", bindings},
}

var ctx = context.Background()

// guest is a program with its arguments. A program without some kind of arguments skips those runs.
type guest struct {
	name, dir             string
	source, executable    string // one of our own guests has the first, and one of a folder may have the second
	module, lowered       []byte
	short, long, frequent []string
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() > 0 {
		log.Fatalf("%q is no flag: see -help", flag.Arg(0))
	}
	all := slices.DeleteFunc(append(ownGuests(), folderGuests()...), func(g *guest) bool { return !isChosen(g.name) })
	defer os.RemoveAll(scratch("")) //nolint:errcheck // nothing depends on it
	useOwnCache()
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	fmt.Printf("%s %s/%s, %d cores, best of %d\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *runs)
	for _, s := range sections {
		if regexp.MustCompile(*only).MatchString(s.name) {
			s.run(all)
		}
	}
	summariseGrowth()
}

func isChosen(program string) bool { return regexp.MustCompile(*programs).MatchString(program) }

func ownGuests() (all []*guest) {
	for _, g := range []struct{ name, source, short, long, frequent string }{
		{"duktape", "javascript", "8 0", "1500 20", "300 1"},
		{"strings", "strings", "40", "2000 10", ""},
		{"float", "float", "30", "1500 10", ""},
		{"calls", "calls", "50", "2000 10", ""},
		{"i64", "wide", "50", "3000 10", ""},
		{"simd", "vectors", "40", "5000 10", ""},
	} {
		if !isChosen(g.name) {
			continue
		}
		all = append(all, &guest{
			name: g.name, source: g.source, module: built(g.source),
			short: arguments(g.short), long: arguments(g.long), frequent: arguments(g.frequent),
		})
	}
	return all
}

func arguments(line string) []string {
	if line == "" {
		return nil
	}
	return strings.Fields(line)
}

func folderGuests() (all []*guest) {
	if *folder == "" {
		return nil
	}
	*folder = must(filepath.Abs(*folder))
	for _, path := range must(filepath.Glob(filepath.Join(*folder, "*.wasm"))) {
		base := strings.TrimSuffix(path, ".wasm")
		g := &guest{name: filepath.Base(base), dir: *folder, executable: base + ".native", module: must(os.ReadFile(path)), short: []string{}, long: []string{}}
		if text, err := os.ReadFile(base + ".args"); err == nil {
			lines := append(strings.Split(string(text), "\n"), "", "")
			g.short, g.long, g.frequent = arguments(lines[0]), arguments(lines[1]), arguments(lines[2])
		}
		all = append(all, g)
	}
	return all
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// A trial does its work once, and returns how long the part that counts took, and what it printed.
type trial func() (time.Duration, string)

// stopwatch returns a function that tells the time since now.
func stopwatch() func() time.Duration {
	if *cpu {
		before := processorTimeSoFar()
		return func() time.Duration { return processorTimeSoFar() - before }
	}
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}

// raceByTheClock is race for work that waits or uses several cores, which -cpu would misjudge.
func raceByTheClock(trials ...trial) []float64 {
	defer func(before bool) { *cpu = before }(*cpu)
	*cpu = false
	return race(trials...)
}

// timed makes a trial of work that prints nothing.
func timed(work func()) trial {
	return func() (time.Duration, string) {
		elapsed := stopwatch()
		work()
		return elapsed(), ""
	}
}

// race returns the best time of each trial, in seconds. All must print the same. A nil trial gives NaN.
func race(trials ...trial) []float64 {
	best := slices.Repeat([]float64{math.NaN()}, len(trials))
	var outputs []string
	for range *runs {
		for i, t := range trials {
			if t == nil {
				continue
			}
			runtime.GC()
			elapsed, output := t()
			if outputs = append(outputs, output); output != outputs[0] {
				log.Fatalf("trial %d printed %q, and the first %q", i, output, outputs[0])
			}
			if math.IsNaN(best[i]) || elapsed.Seconds() < best[i] {
				best[i] = elapsed.Seconds()
			}
		}
	}
	return best
}
