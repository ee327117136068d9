package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
	"github.com/emterp/emterp/whitelist"
)

func publicCalls(all []*guest) {
	small, large := named(all, "calls"), named(all, "duktape")
	if small == nil || large == nil {
		return
	}
	l := newLibrary()
	for _, s := range []struct {
		input string
		sizes [3]int
		tour  tour
	}{
		{"a module of 2 MB", [3]int{0, 2, 20}, onModules(sizedModules(small, large))},
		{"100,000 calls", [3]int{1, 100_000, 1_000_000}, l.manyCalls},
		{"10 MB of data", [3]int{1e3, 1e7, 1e8}, l.muchData},
		{"1,000 instances", [3]int{1, 1000, 10_000}, manyInstances(sleeper())},
		{"a stack of 10,000 frames", [3]int{1, 10_000, 100_000}, deepStacks(sleeper())},
		{"10,000 files", [3]int{1, 10_000, 100_000}, l.manyFiles},
		{"10,000 entries", [3]int{1, 10_000, 100_000}, l.manyEntries},
	} {
		growth("From Go: "+s.input, s.sizes, s.tour)
	}
}

func expect[T comparable](got, want T) {
	if got != want {
		log.Fatalf("got %v, and not %v", got, want)
	}
}

func onModules(modules map[int][]byte) tour {
	return func(size int, clock clock) {
		module, config := modules[size], emterp.Config{Args: []string{"guest", "1000000", "1"}}
		var p *emterp.Program
		var in *emterp.Instance
		var file, saved bytes.Buffer
		clock("Compile", func() { p = must(emterp.Compile(module, nil)) })
		clock("Split", func() { p.Split() })
		clock("Imports and Exports", func() { _, _ = p.Imports(), p.Exports() })
		clock("WriteTo", func() { must(p.WriteTo(&file)) })
		check(os.WriteFile(scratch("tour.emt"), file.Bytes(), 0o644))
		clock("CompileFiles of a .emt", func() { check(must(emterp.CompileFiles(ctx, nil, scratch("tour.emt"))).Close()) })
		// Otherwise this would happen in the background, and count against later steps.
		clock("Prepare", func() { check(p.Prepare(ctx, config)) })
		clock("Instantiate", func() { in = must(p.Instantiate(config)) })
		clock("Instantiate again", func() { check(must(p.Instantiate(config)).Close()) })
		clock("Resume to the first sleep", func() { must(in.Resume(ctx)) })
		clock("Stats", func() { in.Stats() })
		clock("Save", func() { check(in.Save(&saved)) })
		clock("Restore", func() { check(must(p.Restore(&saved, config)).Close()) })
		clock("Fork", func() { check(must(in.Fork(config)).Close()) })
		busy := must(p.Instantiate(emterp.Config{Args: []string{"guest", "1000000"}}))
		clock("Run for 1 ms and cancel", func() {
			brief, cancel := context.WithTimeout(ctx, time.Millisecond)
			defer cancel()
			expect(errors.Is(busy.Run(brief), context.DeadlineExceeded), true)
		})
		clock("Debug to main", func() {
			d := must(p.Debug(config, emterp.DebugOptions{}, nil))
			must(d.Move(ctx, emterp.ToMain, 0))
			check(d.Close())
		})
		clock("Close", func() { check(errors.Join(in.Close(), busy.Close(), p.Close())) })

		var names strings.Builder
		m := must(wasm.Decode(module))
		for _, f := range m.Funcs[m.ImportedFuncs():] {
			fmt.Fprintln(&names, f.Name)
		}
		var list *whitelist.List
		clock("whitelist.Parse of every name", func() { list = must(whitelist.Parse([]byte(names.String()))) })
		clock("Compile with that list", func() { p = must(emterp.Compile(module, &emterp.CompileOptions{Whitelist: list})) })
		config.Trace = true
		in = must(p.Instantiate(config))
		must(in.Resume(ctx))
		clock("WriteTrace", func() { check(in.WriteTrace(io.Discard)) })
		check(errors.Join(in.Close(), p.Close()))
		clock("asyncify.Transform", func() {
			_, _, err := asyncify.Transform(module, asyncify.Options{})
			check(err)
		})
	}
}

// library is the guest whose exports the tours call.
type library struct {
	*guest
	program *emterp.Program
	imports emterp.Imports
}

func newLibrary() *library {
	l := &library{guest: &guest{module: built("library")}}
	one := func(int32) int32 { return 1 }
	l.imports.Func("env", "plain", one)
	l.imports.Async("env", "async", one)
	l.imports.Deferred("env", "deferred", one, nil)
	l.program = l.prepared(emterp.CompileOptions{Imports: &l.imports})
	return l
}

func (l *library) instance(p *emterp.Program, config emterp.Config) *emterp.Instance {
	config.Imports = &l.imports
	return must(p.Instantiate(config))
}

// gives returns a call of an export that must give this result.
func gives(want int, in *emterp.Instance, name string, args ...any) func() {
	return func() { expect[any](must(in.Call(ctx, name, args...))[0], int32(want)) }
}

func (l *library) manyCalls(count int, clock clock) {
	type adder = func(context.Context, int32, int32) (int32, error)
	in := l.instance(l.program, emterp.Config{})
	pointer := uint32(must(in.Call(ctx, "pointer_to_add"))[0].(int32))
	clock.each("Call", count, func(i int) { must(in.Call(ctx, "add", i, 1)) })
	clock.each("CallPointer", count, func(i int) { must(in.CallPointer(ctx, pointer, i, 1)) })
	clock.each("Export, and its call", count, func(i int) { must(must(emterp.Export[adder](in, "add"))(ctx, 1, 1)) })
	clock.each("FuncPointer, and its call", count, func(i int) { must(must(emterp.FuncPointer[adder](in, pointer))(ctx, 1, 1)) })
	i32 := []wasmtype.ValType{wasmtype.I32, wasmtype.I32}
	raw, stack := must(in.RawExport("add", i32, i32[:1])), make([]uint64, 2)
	clock.each("RawFunc.Call", count, func(int) { check(raw.Call(ctx, stack)) })
	clock.each("Call with a string", count, func(int) { must(in.Call(ctx, "measure", "banana")) })
	clock.each("Start, Run and Results", count, func(i int) {
		check(errors.Join(in.Start("add", i, 1), in.Run(ctx)))
		must(in.Results())
	})
	clock("a Func import", gives(count, in, "call_plain", count))
	clock("an Async import", gives(count, in, "call_async", count))
	check(in.Start("call_deferred", count))
	clock("Resume, Pending and Complete", func() {
		for !must(in.Resume(ctx)) {
			check(in.Pending()[0].Complete(1))
		}
	})
	check(in.Start("sleep_often", count))
	clock("Resume, Waiting and Await", func() {
		for !must(in.Resume(ctx)) {
			in.Waiting()
			check(in.Await(ctx))
		}
	})
	handles := make([]emterp.Handle, count)
	clock.each("Handles.Add", count, func(i int) { handles[i] = must(in.Handles().Add(in)) })
	clock.each("Handles.Get and Set", count, func(i int) { check(in.Handles().Set(handles[i], must(in.Handles().Get(handles[i])))) })
	clock("Handles.All and Release", func() {
		for h := range in.Handles().All() {
			check(in.Handles().Release(h))
		}
	})
	metered := l.instance(l.program, emterp.Config{Fuel: 1})
	check(metered.Start("call_plain", 1<<30))
	clock.each("SetFuel, Run and FuelUsed", count, func(int) {
		metered.SetFuel(100)
		expect(errors.Is(metered.Run(ctx), emterp.ErrOutOfFuel), true)
		metered.FuelUsed()
	})
	check(errors.Join(in.Close(), metered.Close()))
}

func (l *library) muchData(size int, clock clock) {
	in, text := l.instance(l.program, emterp.Config{}), strings.Repeat("a", size)
	data := []byte(text)
	var address uint32
	var saved bytes.Buffer
	clock("NewBytes and Free", func() { check(in.Free(ctx, must(in.NewBytes(ctx, data)))) })
	clock("Call with a []byte", gives('a', in, "last_byte", data))
	clock("Call with a string", gives(size, in, "measure", text))
	clock("NewString", func() { address = must(in.NewString(ctx, text)) })
	clock("ReadString", func() { expect(len(must(in.ReadString(address))), size) })
	clock("ReadBytes", func() { must(in.ReadBytes(address, uint32(size))) })
	clock("WriteBytes", func() { check(in.WriteBytes(address, data)) })
	clock("Save", func() { check(in.Save(&saved)) })
	clock("Restore", func() { check(must(l.program.Restore(&saved, emterp.Config{Imports: &l.imports})).Close()) })
	clock("Fork", func() { check(must(in.Fork(emterp.Config{Imports: &l.imports})).Close()) })
	clock("Close", func() { check(in.Close()) })
}

func manyInstances(g *guest) tour {
	p := g.compile(emterp.CompileOptions{})
	return func(count int, clock clock) {
		all := make([]*emterp.Instance, count)
		clock.each("Instantiate", count, func(i int) { all[i] = must(p.Instantiate(emterp.Config{Args: []string{"sleeper", "10", "0"}})) })
		clock.each("Resume to the first sleep", count, func(i int) { must(all[i].Resume(ctx)) })
		clock.each("Resume again", count, func(i int) { must(all[i].Resume(ctx)) })
		clock.each("Close", count-1, func(i int) { check(all[i+1].Close()) })
		clock.each("Fork", count-1, func(i int) { all[i+1] = must(all[0].Fork(emterp.Config{})) })
		clock.each("Resume a fork", count, func(i int) { must(all[i].Resume(ctx)) })
		clock.each("Close a fork", count, func(i int) { check(all[i].Close()) })
	}
}

func deepStacks(g *guest) tour {
	p := g.compile(emterp.CompileOptions{})
	return func(depth int, clock clock) {
		var in *emterp.Instance
		var saved bytes.Buffer
		clock("Resume to the first sleep", func() { in = asleep(p, strconv.Itoa(depth), "0") })
		clock("Save", func() { check(in.Save(&saved)) })
		clock("Fork", func() { check(must(in.Fork(emterp.Config{})).Close()) })
		clock("Restore", func() { check(must(p.Restore(bytes.NewReader(saved.Bytes()), emterp.Config{})).Close()) })
		clock("Debug from the snapshot, and Stack", func() {
			d := must(p.Debug(emterp.Config{}, emterp.DebugOptions{}, &saved))
			expect(len(d.Stack(2*depth+10)) >= depth, true)
			check(d.Close())
		})
		check(in.Close())
	}
}

func (l *library) manyFiles(count int, clock clock) {
	dir := folderOf(count)
	read := func(p *emterp.Program, config emterp.Config) func() {
		return func() {
			in := l.instance(p, config)
			gives(count, in, "read_files", "/data")()
			check(in.Close())
		}
	}
	clock("reading each through Mount.Dir", read(l.program, emterp.Config{Mounts: []emterp.Mount{{Path: "/data", Dir: dir}}}))
	clock("reading each through Mount.FS", read(l.program, emterp.Config{Mounts: []emterp.Mount{{Path: "/data", FS: os.DirFS(dir)}}}))
	var file bytes.Buffer
	clock("Compile with Preload, and WriteTo", func() {
		must(l.compile(emterp.CompileOptions{Imports: &l.imports, Preload: []string{dir + "@/data"}}).WriteTo(&file))
	})
	p := must(emterp.Compile(file.Bytes(), nil))
	clock("reading each preloaded one", read(p, emterp.Config{}))
	command(fmt.Sprintf("pack files%d@/data -o tour.pack", count))()
	var bundle *emterp.Bundle
	clock("OpenBundle", func() { bundle = must(emterp.OpenBundle(scratch("tour.pack"))) })
	clock("reading each of a bundle", read(l.program, emterp.Config{Bundles: []*emterp.Bundle{bundle}}))
	in, config := l.instance(l.program, emterp.Config{}), emterp.Config{Imports: &l.imports}
	clock("writing each in memory, in one folder", gives(count, in, "write_files", count))
	clock("reading each of those", gives(count, in, "read_files", "/tmp"))
	file.Reset()
	clock("Save with them", func() { check(in.Save(&file)) })
	clock("Restore", func() { check(must(l.program.Restore(&file, config)).Close()) })
	clock("Fork", func() { check(must(in.Fork(config)).Close()) })
	check(errors.Join(in.Close(), p.Close(), bundle.Close()))
}

func (l *library) manyEntries(count int, clock clock) {
	var imports emterp.Imports
	clock.each("Imports.Func and Global", count, func(i int) {
		imports.Func("env", "f"+strconv.Itoa(i), func() {})
		imports.Global("env", "g"+strconv.Itoa(i), i)
	})
	script := strings.Repeat("+10 press Left\n", count)
	clock("ParseEvents", func() { must(emterp.ParseEvents(strings.NewReader(script))) })
	in := l.instance(l.program, emterp.Config{})
	clock("CheckMemory, and a block each", func() {
		must(in.CheckMemory())
		gives(count, in, "leak", count)()
	})
	clock("Leaks", func() { in.Leaks() })
	check(in.Close())
	module := ir.NewModule()
	for i := range count {
		f := module.NewFunc("f"+strconv.Itoa(i), types.I32, ir.NewParam("n", types.I32))
		body := f.NewBlock("")
		body.NewRet(body.NewCall(module.Funcs[i/2], f.Params[0]))
	}
	clock("CompileIR, a function each", func() { check(must(emterp.CompileIR(ctx, nil, module)).Close()) })
}
