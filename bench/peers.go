package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

// lastLine is what trials compare: before it, programs print timings and banners.
func lastLine(output *bytes.Buffer) string {
	text := strings.TrimSpace(output.String())
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// plainWazero compiles a module for wazero alone, where sleep is the given function.
func plainWazero(config wazero.RuntimeConfig, module []byte, sleep api.GoModuleFunc) (wazero.Runtime, wazero.CompiledModule) {
	runtime := wazero.NewRuntimeWithConfig(ctx, config)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	must(runtime.NewHostModuleBuilder("env").NewFunctionBuilder().
		WithGoModuleFunction(sleep, []api.ValueType{api.ValueTypeI32}, nil).Export("emscripten_sleep").Instantiate(ctx))
	compiled := must(runtime.CompileModule(ctx, module))
	// These programs never call emterp's own imports, or can do without what they give.
	others := runtime.NewHostModuleBuilder("emterp")
	for _, f := range compiled.ImportedFunctions() {
		if from, name, _ := f.Import(); from == "emterp" {
			others.NewFunctionBuilder().WithGoFunction(api.GoFunc(func(_ context.Context, stack []uint64) { clear(stack) }), f.ParamTypes(), f.ResultTypes()).Export(name)
		}
	}
	must(others.Instantiate(ctx))
	return runtime, compiled
}

func (g *guest) wazeroConfig(args []string, output *bytes.Buffer) wazero.ModuleConfig {
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions().WithStdout(output).
		WithArgs(append([]string{g.name}, args...)...).WithSysNanotime().WithSysWalltime()
	if g.dir != "" {
		config = config.WithFSConfig(wazero.NewFSConfig().WithReadOnlyDirMount(g.dir, "/"))
	}
	return config
}

func callStart(start api.Function) {
	_, err := start.Call(ctx)
	if exit, exited := errors.AsType[*sys.ExitError](err); !exited || exit.ExitCode() != 0 {
		check(err)
	}
}

// onWazero runs the guest with a sleep that does nothing.
func (g *guest) onWazero(config wazero.RuntimeConfig, args []string) trial {
	runtime, compiled := plainWazero(config, g.forPeers(), func(context.Context, api.Module, []uint64) {})
	return func() (time.Duration, string) {
		var output bytes.Buffer
		elapsed := stopwatch()
		module := must(runtime.InstantiateModule(ctx, compiled, g.wazeroConfig(args, &output)))
		callStart(module.ExportedFunction("_start"))
		check(module.Close(ctx))
		return elapsed(), lastLine(&output)
	}
}

// forPeers returns the module with its setjmp lowered as emterp lowers it, which is the only way that other engines can run it.
func (g *guest) forPeers() []byte {
	if g.lowered == nil {
		g.lowered = must(lowering.Parse(g.module, lowering.Options{ForeignHost: true})).Source
	}
	return g.lowered
}

func (g *guest) file() string { return g.write(g.module) }

func (g *guest) write(module []byte) string {
	path := scratch(g.name + ".wasm")
	check(os.WriteFile(path, module, 0o644))
	return path
}

// onWasm3 times the whole process, so it includes a millisecond or so of start-up.
func (g *guest) onWasm3(args []string) trial {
	if *wasm3 == "" {
		return nil
	}
	args = append([]string{"--stack-size", "8000000", g.write(g.forPeers())}, args...)
	run := func(output io.Writer) error {
		cmd := exec.Command(*wasm3, args...)
		cmd.Dir, cmd.Stdout = g.dir, output
		return cmd.Run()
	}
	if run(nil) != nil {
		return nil // it has no SIMD and no sleep
	}
	return func() (time.Duration, string) {
		var output bytes.Buffer
		elapsed := stopwatch()
		check(run(&output))
		return elapsed(), lastLine(&output)
	}
}

// asyncified returns the guest as wasm-opt rewrites it, for all functions or only the listed ones, or nil without wasm-opt.
func (g *guest) asyncified(list []byte) []byte {
	if _, err := exec.LookPath("wasm-opt"); err != nil {
		return nil
	}
	path := g.write(g.forPeers())
	args := []string{path, "-o", path, "--asyncify", "-O2", "--pass-arg=asyncify-imports@env.emscripten_sleep"}
	if list != nil {
		check(os.WriteFile(path+".list", list, 0o644))
		args = append(args, "--pass-arg=asyncify-onlylist@@"+path+".list")
	}
	if messages, err := exec.Command("wasm-opt", args...).CombinedOutput(); err != nil {
		first, _, _ := bytes.Cut(messages, []byte("\n"))
		log.Printf("wasm-opt refuses %s: %s", g.name, first)
		return nil
	}
	return must(os.ReadFile(path))
}

// onAsyncify runs such a module on wazero, and unwinds and rewinds it at every sleep.
func (g *guest) onAsyncify(module []byte, args []string) trial {
	if module == nil {
		return nil
	}
	// The buffer lies at the far end of the C stack.
	const buffer, bufferEnd = 1024, wasm.PageSize
	var startUnwind, stopRewind api.Function
	stack, asleep := make([]uint64, 1), false
	call := func(f api.Function) {
		stack[0] = buffer
		check(f.CallWithStack(ctx, stack))
	}
	runtime, compiled := plainWazero(wazero.NewRuntimeConfig(), module, func(_ context.Context, m api.Module, _ []uint64) {
		if asleep = !asleep; asleep {
			m.Memory().WriteUint64Le(buffer, bufferEnd<<32|(buffer+8))
			call(startUnwind)
		} else {
			call(stopRewind)
		}
	})
	return func() (time.Duration, string) {
		var output bytes.Buffer
		elapsed := stopwatch()
		m := must(runtime.InstantiateModule(ctx, compiled, g.wazeroConfig(args, &output)))
		startUnwind, stopRewind = m.ExportedFunction("asyncify_start_unwind"), m.ExportedFunction("asyncify_stop_rewind")
		main, stopUnwind, startRewind := m.ExportedFunction("_start"), m.ExportedFunction("asyncify_stop_unwind"), m.ExportedFunction("asyncify_start_rewind")
		for callStart(main); asleep; callStart(main) {
			call(stopUnwind)
			call(startRewind)
		}
		check(m.Close(ctx))
		return elapsed(), lastLine(&output)
	}
}
