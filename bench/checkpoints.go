package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/emterp/emterp/emterp"
)

func checkpoints([]*guest) {
	t := newTable("Checkpoints of 70 MB of which a step changes 100 KB", "time 0.1 and size 0.03 of a full snapshot; a restored job 2 MB; the pause 0.05",
		"against the base", "full", "ratio")
	share := func(part, whole float64) string { return fmt.Sprintf("%.4f", part/whole) }
	p := (&guest{module: built("stepper")}).prepared(emterp.CompileOptions{})

	in, base := oneStepFromBase(p, "70", "100")
	var changes, whole bytes.Buffer
	s := race(timed(func() {
		changes.Reset()
		check(must(in.Checkpoint(base)).Save(&changes))
	}), timed(func() {
		whole.Reset()
		check(in.Save(&whole))
	}))
	t.row("time", seconds(s[0]), seconds(s[1]), share(s[0], s[1]))
	t.row("size", humanize.Bytes(uint64(changes.Len())), humanize.Bytes(uint64(whole.Len())), share(float64(changes.Len()), float64(whole.Len())))
	t.row("memory of a restored job", memoryOfEach(p, changes.Bytes(), base, 50), memoryOfEach(p, whole.Bytes(), nil, 2), "")
	check(errors.Join(in.Close(), base.Close()))

	in, base = oneStepFromBase(p, "1024", "10486")
	s = race(timed(func() { must(in.Checkpoint(base)) }), timed(func() { check(in.Save(io.Discard)) }))
	t.row("pause, 1% of 1 GiB changed", seconds(s[0]), seconds(s[1]), share(s[0], s[1]))
	check(errors.Join(in.Close(), base.Close()))
	t.end(false)
}

func oneStepFromBase(p *emterp.Program, args ...string) (*emterp.Instance, *emterp.Base) {
	in := asleep(p, args...)
	base := must(in.Freeze())
	must(in.Resume(ctx))
	return in, base
}

// memoryOfEach restores a snapshot so many times, and lets each copy take a step.
func memoryOfEach(p *emterp.Program, saved []byte, base *emterp.Base, count int) string {
	before := footprint()
	for range count {
		in := must(p.Restore(bytes.NewReader(saved), emterp.Config{Base: base}))
		defer func() { check(in.Close()) }()
		must(in.Resume(ctx))
	}
	return humanize.Bytes(uint64(max(footprint()-before, 0) / count))
}

func durableRuns([]*guest) {
	t := newTable("Durable runs beside plain ones", "none", "plain, to a file", "durable, >>", "durable, >", "plain, to a pipe", "durable, to a pipe")
	p := (&guest{module: built("chores")}).prepared(emterp.CompileOptions{})
	check(p.Prepare(ctx, emterp.Config{Saveable: true, Logged: true}))
	for _, work := range [][2]string{
		{"prints 100 MB", "blocks 1600"}, {"prints 20,000 lines", "lines 20000"}, {"reads the clock for each", "dated 20000"},
		{"keeps 32 MB in a file, prints 200", "file 200"}, {"only computes", "compute 100"},
	} {
		run := func(durable bool, open func(dir string) *os.File) trial { return choreTrial(p, work[1], durable, open) }
		s := race(run(false, outputFile(os.O_TRUNC)), run(true, outputFile(os.O_APPEND)), run(true, outputFile(os.O_TRUNC)), run(false, drainedPipe), run(true, drainedPipe))
		t.row(work[0], seconds(s[0]), seconds(s[1]), seconds(s[2]), seconds(s[3]), seconds(s[4]))
	}
	t.end(false)
}

func choreTrial(p *emterp.Program, args string, durable bool, open func(dir string) *os.File) trial {
	return func() (time.Duration, string) {
		dir := must(os.MkdirTemp("", "emterp-bench"))
		out := open(dir)
		defer func() { check(errors.Join(out.Close(), os.RemoveAll(dir))) }()
		config := emterp.Config{Args: strings.Fields("chores " + args), Stdout: out}
		return timed(func() {
			var in *emterp.Instance
			if durable {
				in = must(p.InstantiateDurable(filepath.Join(dir, "job"), config))
			} else {
				in = must(p.Instantiate(config))
			}
			check(errors.Join(in.Run(ctx), in.Close()))
		})()
	}
}

func outputFile(mode int) func(dir string) *os.File {
	return func(dir string) *os.File {
		return must(os.OpenFile(filepath.Join(dir, "out"), os.O_WRONLY|os.O_CREATE|mode, 0o600))
	}
}

func drainedPipe(string) *os.File {
	r, w, err := os.Pipe()
	check(err)
	go func() {
		must(io.Copy(io.Discard, r))
		check(r.Close())
	}()
	return w
}
