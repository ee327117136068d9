// Package wazero is the back end that needs nothing installed. It holds everything that exists only
// because of how wazero works, and its tests fail if a newer wazero works otherwise.
package wazero

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	lib "github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/memo"
)

// Backend compiles with wazero.
type Backend struct{ Cache cache.Folder }

// Name implements [backend.Backend].
func (Backend) Name() string { return "wazero" }

// NeedsGuardPages implements [backend.Backend].
func (Backend) NeedsGuardPages() bool { return false }

// Load implements [backend.Backend]. wazero does not tell what its cache holds.
func (b Backend) Load(p *plan.Plan) (backend.Code, error) { return b.Compile(context.Background(), p) }

// code is a module's machine code, in a runtime of its own.
type code struct {
	module   *rewrite.Module
	runtime  lib.Runtime
	cache    cache.Folder
	cacheDir string // empty if machine code is not kept
	main     unit

	exports   []export          // by source function
	mirrored  []bool            // by table
	referable map[uint32]uint32 // each reference's number for the helper that fills tables
	// copyRoom is the size that further copies of loops may have together.
	copyRoom atomic.Int64
}

// unit is one binary module: the main one, or a loop's copy.
type unit struct {
	compiled lib.CompiledModule
	decoded  func() (*wasm.Module, error)
}

// cachedSize is the size from which a module's machine code is worth keeping on disk.
const cachedSize = 16 << 10

// Compile implements [backend.Backend]. wazero's compiler heeds ctx only if it has several workers.
func (b Backend) Compile(ctx context.Context, p *plan.Plan) (backend.Code, error) {
	c := &code{cache: b.Cache, module: rewrite.New(p, rewrite.Target{Substitute: substitute()})}
	groups := c.planExports()
	c.planTables()
	binary := memo.Bytes(memo.For(b.Cache, c.module.Source), "for wazero", p.Key(), func() []byte { return c.assemble(groups) })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.copyRoom.Store(baseCopyRoom + copiesPerByte*int64(len(binary)))
	err := c.start(ctx, binary, len(binary) >= cachedSize)
	if err != nil && c.cacheDir != "" && ctx.Err() == nil {
		// The cache may be unreadable.
		_ = os.RemoveAll(c.cacheDir)
		c.cacheDir = ""
		err = c.start(ctx, binary, false)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// assemble writes the main module, on all cores.
func (c *code) assemble(sharedExports [][]uint32) []byte {
	out, first := c.module.Outline.Clone(), len(c.module.Services)
	_ = parallel.Each(len(out.Funcs)-first, func(r *rewrite.Rewriter, i int) error {
		out.Funcs[first+i] = c.module.Define(r, uint32(first+i)).Func
		return nil
	})
	c.addExports(out, sharedExports)
	c.addTables(out)
	return c.encode(out)
}

func (c *code) encode(out *wasm.Module) []byte {
	if c.module.HasLines() {
		out.Customs = offsetsInTraps()
	}
	return out.Encode()
}

func (c *code) start(ctx context.Context, binary []byte, cached bool) (err error) {
	lasting := context.WithoutCancel(ctx)
	config := lib.NewRuntimeConfig().WithMemoryLimitPages(wasm.MaxPages)
	if cached {
		config = c.withCache(config, binary)
	}
	c.runtime = lib.NewRuntimeWithConfig(lasting, config)
	provided := make(chan error)
	go func() { provided <- c.provideServices(lasting) }()
	c.main, err = c.compile(ctx, binary)
	err = errors.Join(err, <-provided)
	if err != nil {
		_ = c.runtime.Close(lasting)
	}
	return err
}

func (c *code) withCache(config lib.RuntimeConfig, binary []byte) lib.RuntimeConfig {
	dir, err := sealedDir(c.cache, binary)
	if err != nil {
		return config
	}
	disk, err := lib.NewCompilationCacheWithDir(dir)
	if err != nil {
		return config
	}
	c.cacheDir = dir
	return config.WithCompilationCache(disk)
}

func (c *code) compile(ctx context.Context, binary []byte) (u unit, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("wazero failed: %v", failure)
		}
	}()
	u.decoded = sync.OnceValues(func() (*wasm.Module, error) { return wasm.Decode(binary) })
	ctx = experimental.WithCompilationWorkers(ctx, backend.Workers(ctx))
	u.compiled, err = c.runtime.CompileModule(ctx, binary)
	switch {
	case c.cacheDir == "":
	case err != nil: // wazero fails if the folder is full or gone, but keeps the code in memory for a second call
		u.compiled, err = c.runtime.CompileModule(ctx, binary)
	default:
		seal(c.cache, c.cacheDir)
	}
	return u, err
}

func (c *code) Module() *rewrite.Module { return c.module }

func (c *code) Close() error { return c.runtime.Close(context.Background()) }

// Each loop's copy may be as large as its function, so a program's copies are bounded together.
const (
	baseCopyRoom  = 4 << 20 // bytes of source code
	copiesPerByte = 4       // of the main module
)

const (
	// mainModule is the name under which a loop's copy imports the main module.
	mainModule = "main"
	// copyName is the name of a loop's copy in stack traces. No other function has one.
	copyName = "copy"
)

// loop is a module that exports the copy of one loop.
type loop struct {
	unit
	fn      uint32
	origins rewrite.Origins
}

func (c *code) CompileLoop(ctx context.Context, fn uint32, site int) (backend.Loop, error) {
	m := c.module
	// Every copy repeats the module's types, globals and services.
	size := len(m.Source.Funcs[fn].Code) + len(m.Source.Types) + len(m.Source.Globals) + len(m.Services)
	if c.copyRoom.Add(-int64(size)) < 0 {
		return nil, errors.New("the program's copies of loops have reached their limit")
	}
	out := &wasm.Module{
		Types: slices.Clone(m.Outline.Types), Funcs: slices.Clone(m.Outline.Funcs[:len(m.Services)]), Memories: m.Outline.Memories,
	}
	copied := m.CopyLoop(fn, site, c.importFromMain(out))
	if copied == nil {
		return nil, errors.New("the loop has parameters")
	}
	for slot, g := range m.Outline.Globals {
		g.Import = &wasm.Import{Module: mainModule, Name: name(globalName, uint32(slot))}
		out.Globals = append(out.Globals, g)
	}
	for table, t := range m.Outline.Tables {
		t.Import = &wasm.Import{Module: mainModule, Name: name(tableName, uint32(table))}
		out.Tables = append(out.Tables, t)
	}
	out.Exports = []wasm.Export{{Name: copyName, Index: uint32(len(out.Funcs))}}
	t := out.AddType(wasm.FuncType{Results: m.Source.FuncType(fn).Results})
	out.Funcs = append(out.Funcs, wasm.Func{Type: t, Name: copyName, Locals: copied.Locals, Code: copied.Code})
	compiled, err := c.compile(context.WithoutCancel(ctx), c.encode(out))
	if err != nil {
		return nil, err
	}
	return &loop{compiled, fn, copied.Origins}, nil
}

// importFromMain makes out import each function that it calls.
func (c *code) importFromMain(out *wasm.Module) rewrite.Callee {
	imported := map[uint32]uint32{}
	return func(w *wasm.Writer, fn uint32) uint32 {
		if c.module.Source.Funcs[fn].Import != nil {
			return fn
		}
		e := c.exports[fn]
		if _, known := imported[e.owner]; !known {
			imported[e.owner] = uint32(len(out.Funcs))
			from := &wasm.Import{Module: mainModule, Name: name(funcName, e.owner)}
			out.Funcs = append(out.Funcs, wasm.Func{Type: c.exportType(out, fn), Import: from})
		}
		if e.shared {
			w.I32(int32(e.selector))
		}
		return imported[e.owner]
	}
}
