package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"

	"github.com/dustin/go-humanize"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/emterp/emterp/emterp"
)

// load is a guest that includes c/load.h.
type load struct {
	file    string // in the scratch folder
	program *emterp.Program
}

// loadOf builds a guest when it is first needed.
func loadOf(source string, flags ...string) func() load {
	return sync.OnceValue(func() load {
		g := &guest{name: fmt.Sprint(source, len(flags)), module: built(source, flags...)}
		g.file()
		return load{g.name + ".wasm", g.prepared(emterp.CompileOptions{})}
	})
}

// loadFlags and loadConfig grant the same.
const loadFlags = "--backend wazero --virtual-time --dir data:/data --listen 0 --allow-net 127.0.0.1"

func loadConfig(kind string, count int) emterp.Config {
	return emterp.Config{
		Args: []string{"load", kind, strconv.Itoa(count)}, Stderr: os.Stderr, VirtualTime: true,
		Mounts: []emterp.Mount{{Path: "/data", Dir: scratch("data")}}, Listen: []string{"0"}, AllowNet: []string{"127.0.0.1"},
	}
}

func features([]*guest) {
	check(errors.Join(os.MkdirAll(scratch("data"), 0o755), os.WriteFile(scratch("data/font.ttf"), goregular.TTF, 0o644)))
	crowds, plumbing, unwinder, media := loadOf("crowds"), loadOf("plumbing"), loadOf("unwinder"), loadOf("media")
	checked, stepper := loadOf("plumbing", "-g", "-O0", "-femterp-redzones"), loadOf("stepper")
	for _, f := range []struct {
		title string
		usual int
		tour  tour
	}{
		{"threads that wait on one condition", 500, running(crowds, "gate")},
		{"threads that sleep ten times", 500, running(crowds, "naps")},
		{"threads that each wait on a pipe", 200, running(crowds, "relay")},
		{"threads, one after another", 5000, running(crowds, "succession")},
		{"pipes", 700, running(plumbing, "pipes")},
		{"blocks of 4 KB through a socket pair", 20_000, running(plumbing, "stream")},
		{"TCP connections", 300, running(plumbing, "connections")},
		{"frames that each take a longjmp", 3000, running(plumbing, "jumps")},
		{"frames that one exception unwinds", 10_000, running(unwinder, "deep")},
		{"exceptions, kept and thrown again", 20_000, running(unwinder, "kept")},
		{"rows of a PNG, saved and loaded", 400, running(media, "png")},
		{"rows of a JPEG, saved and loaded", 400, running(media, "jpeg")},
		{"textures", 3000, running(media, "textures")},
		{"frames of 640x480", 300, running(media, "frames")},
		{"labels of text", 1000, running(media, "labels")},
		{"words in a wrapped text", 1000, running(media, "paragraph")},
		{"seconds of eight sounds", 20, running(media, "seconds")},
		{"sounds at once, for a second", 100, running(media, "channels")},
		{"readings of the clock in the log", 5000, logging(plumbing)},
		{"lines of a durable run", 2000, runningDurably(loadOf("chores"))},
		{"jobs in a store", 200, storingJobs(loadOf("errand"))},
		{"steps of one job", 500, steppingJob(loadOf("errand"))},
		{"rounds under the profiler", 100, profiling(loadOf("calls", "-g"))},
		{"files that the host writes and reads", 5000, sharingFiles(plumbing)},
		{"heap blocks under the debugger's checks", 20_000, checking(checked)},
		{"megabytes in a base, of which 1% changes", 20, againstBase(stepper)},
	} {
		growth(humanize.Comma(int64(f.usual))+" "+f.title, [3]int{1, f.usual, 10 * f.usual}, f.tour)
	}
}

func running(build func() load, kind string) tour {
	return func(count int, clock clock) {
		l, config := build(), loadConfig(kind, count)
		clock.command("emterp run", "run %s %s %s %d", loadFlags, l.file, kind, count)
		clock("Run", func() {
			in := must(l.program.Instantiate(config))
			check(errors.Join(in.Run(ctx), in.Close()))
		})
		in := atPeak(l.program, config)
		var saved bytes.Buffer
		clock("Save", func() { check(in.Save(&saved)) })
		clock("Fork", func() { check(must(in.Fork(config)).Close()) })
		check(errors.Join(in.Close(), os.WriteFile(scratch("load.snap"), saved.Bytes(), 0o644)))
		clock("Restore", func() { check(must(l.program.Restore(&saved, config)).Close()) })
		clock.command("emterp resume", "resume %s %s load.snap", loadFlags, l.file)
	}
}

// pauser pauses a guest when it prints.
type pauser struct{ in *emterp.Instance }

func (p *pauser) Write(text []byte) (int, error) {
	p.in.Pause()
	return len(text), nil
}

func atPeak(p *emterp.Program, config emterp.Config) *emterp.Instance {
	var output pauser
	config.Stdout = &output
	output.in = must(p.Instantiate(config))
	expect(output.in.Run(ctx), emterp.ErrPaused)
	return output.in
}

func logging(build func() load) tour {
	return func(count int, clock clock) {
		p, config := build().program, loadConfig("clocks", count)
		config.Logged = true
		in := must(p.Instantiate(config))
		must(in.Resume(ctx))
		var saved bytes.Buffer
		var entry []byte
		check(must(in.Checkpoint(nil)).Save(&saved))
		clock("Run", func() { check(in.Run(ctx)) })
		clock("LogEntry", func() { entry = must(in.LogEntry()) })
		clock("Replay", func() {
			again := must(p.Replay(&saved, [][]byte{entry}, config))
			check(errors.Join(again.Run(ctx), again.Close()))
		})
		check(in.Close())
	}
}

func runningDurably(build func() load) tour {
	return func(lines int, clock clock) {
		l, dir := build(), must(os.MkdirTemp(scratch(""), "jobs"))
		clock.command("emterp run --durable", "run --backend wazero --durable %s/first %s dated %d", dir, l.file, lines)
		clock.command("emterp inspect", "inspect %s/first", dir)
		clock("InstantiateDurable, and Run", func() {
			in := must(l.program.InstantiateDurable(dir+"/second", emterp.Config{Args: []string{"chores", "dated", strconv.Itoa(lines)}, Stdout: io.Discard}))
			check(errors.Join(in.Run(ctx), in.Close()))
		})
	}
}

func profiling(build func() load) tour {
	return func(rounds int, clock clock) {
		l := build()
		clock.command("emterp run --profile", "run --backend wazero --profile cpu.pprof %s %d", l.file, rounds)
		in := must(l.program.Instantiate(emterp.Config{Args: []string{"calls", strconv.Itoa(rounds)}, Profile: true}))
		clock("Run", func() { check(in.Run(ctx)) })
		clock("WriteProfile", func() { check(in.WriteProfile(io.Discard)) })
		check(in.Close())
	}
}

func sharingFiles(build func() load) tour {
	return func(count int, clock clock) {
		in, text := must(build().program.Instantiate(emterp.Config{})), make([]byte, 1000)
		name := func(i int) string { return "/shared/" + strconv.Itoa(i) }
		clock.each("WriteFile", count, func(i int) { check(in.WriteFile(name(i), text)) })
		clock.each("ReadFile", count, func(i int) { must(in.ReadFile(name(i))) })
		clock("WrittenFiles", func() {
			for file := range in.WrittenFiles() {
				must(file.Data.WriteTo(io.Discard))
			}
		})
		check(in.Close())
	}
}

func checking(build func() load) tour {
	return func(count int, clock clock) {
		l := build()
		clock.command("emterp run --check", "run --check %s blocks %d", l.file, count)
		d := must(l.program.Debug(loadConfig("blocks", count), emterp.DebugOptions{Check: true}, nil))
		move := func(motion emterp.Motion) func() { return func() { must(d.Move(ctx, motion, 0)) } }
		move(emterp.ToMain)()
		must(d.Break("peak", ""))
		clock("Continue to the last malloc", move(emterp.Continue))
		clock("ReverseNext", move(emterp.ReverseNext))
		move(emterp.Continue)()
		clock("MoveToLastChange of the first block", func() { must(d.MoveToLastChange(ctx, must(d.Evaluate(1, "all[0]")))) })
		move(emterp.Continue)()
		clock("Continue to the last free", move(emterp.Continue))
		clock("ReverseContinue to the last malloc", move(emterp.ReverseContinue))
		check(d.Close())
	}
}

func againstBase(build func() load) tour {
	return func(megabytes int, clock clock) {
		p := build().program
		in := asleep(p, strconv.Itoa(megabytes), strconv.Itoa(10*megabytes))
		var base, opened *emterp.Base
		var whole, changes bytes.Buffer
		clock("Freeze", func() { base = must(in.Freeze()) })
		clock("Base.Save", func() { check(base.Save(&whole)) })
		clock("OpenBase", func() { opened = must(p.OpenBase(&whole, 0)) })
		clock("Base.Instantiate", func() { check(must(opened.Instantiate(emterp.Config{})).Close()) })
		must(in.Resume(ctx))
		clock("Checkpoint, and its Save", func() { check(must(in.Checkpoint(base)).Save(&changes)) })
		clock("Restore", func() { check(must(p.Restore(&changes, emterp.Config{Base: opened})).Close()) })
		check(errors.Join(in.Close(), base.Close(), opened.Close()))
	}
}
