package main

import (
	"bytes"
	"errors"
	"io"
	"runtime"

	"github.com/dustin/go-humanize"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/wasm"
)

// minimalBodies is the size of a module's function bodies with no padding in their numbers.
func minimalBodies(module []byte) int {
	var w wasm.Writer
	var in wasm.Instr
	m := must(wasm.Decode(module))
	for _, f := range m.Funcs[m.ImportedFuncs():] {
		var body wasm.Writer
		body.Locals(f.Locals)
		for r := (wasm.Reader{Data: f.Code}); r.More(); body.Instr(&in) {
			r.Instr(&in)
		}
		w.Sized(body)
	}
	return len(w)
}

func compileOnWazero(module []byte, workers int) trial {
	return timed(func() {
		r := wazero.NewRuntime(ctx)
		must(r.CompileModule(experimental.WithCompilationWorkers(ctx, workers), module))
		check(r.Close(ctx))
	})
}

func compileTimes(all []*guest) {
	t := newTable("Compiling and loading: time as a multiple of wazero compiling the plain module",
		"bytecode no larger than wasm; compile --interpret-all under 0.5x; cold load 1.8x; warm load 0.1x",
		"module", "bytecode / wasm", "wazero", "--interpret-all", "cold load", "on all cores both", "warm load")
	for _, g := range all {
		var file bytes.Buffer
		must(g.compile(emterp.CompileOptions{}).WriteTo(&file))
		load := timed(func() {
			p := must(emterp.Compile(file.Bytes(), nil))
			check(errors.Join(p.Prepare(ctx, emterp.Config{}), p.Close()))
		})
		var stored int64
		s := race(compileOnWazero(g.forPeers(), 1), compileOnWazero(g.forPeers(), runtime.GOMAXPROCS(0)), timed(clearCache), timed(func() {
			p := g.compile(emterp.CompileOptions{InterpretAll: true})
			stored = p.Split().StoredBytecode
			must(p.WriteTo(io.Discard))
		}), timed(clearCache), load, load)
		t.row(g.name, humanize.IBytes(uint64(len(g.module))), ratio(float64(stored)/float64(minimalBodies(g.forPeers()))),
			seconds(s[0]), ratio(s[3]/s[0]), ratio(s[5]/s[0]), ratio(s[5]/s[1]), ratio(s[6]/s[0]))
	}
	t.end(false)
}
