package bind

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/bind/glue"
	"github.com/emterp/emterp/internal/host"
)

// Guest is an instance together with what the host holds for its bindings.
type Guest struct {
	description *Description
	imports     []Import
	in          *emterp.Instance
	exports     []export
	// memory is only for reading, and may be shorter than the guest's has grown.
	memory []byte

	// state is the address of the glue's state, once a call has needed it. Scratch memory is free from top on.
	state, top uint32
	idle       []*Call

	lives map[identity]*life
	// callbacks are by key. lastLent is the column of the latest loan.
	callbacks map[uint32]any
	kept      []any
	lastLent  int

	mayStop bool
	stopped loans
}

// export is resolved on its first call.
type export struct {
	raw             *emterp.RawFunc
	stack           []uint64
	throws, mayExit bool
}

// Open makes a guest from the instance that create returns.
func Open(d *Description, config emterp.Config, imports []Import, create func(emterp.Config) (*emterp.Instance, error)) (*Guest, error) {
	g := newGuest(d, imports, nil)
	config, err := withImports(d, config, imports, func(context.Context) *Guest { return g })
	if err == nil {
		g.in, err = create(config)
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

// Serve adds imports to a configuration from which others make the instances.
func Serve(d *Description, config emterp.Config, imports []Import) (emterp.Config, error) {
	return withImports(d, config, imports, func(ctx context.Context) *Guest {
		caller := emterp.Caller(ctx)
		return caller.Local(d, func() any { return newGuest(d, imports, caller) }).(*Guest)
	})
}

func newGuest(d *Description, imports []Import, in *emterp.Instance) *Guest {
	return &Guest{
		description: d, imports: imports, in: in, exports: make([]export, len(d.Funcs)),
		lives: map[identity]*life{}, callbacks: map[uint32]any{}, kept: make([]any, d.Slots),
	}
}

func withImports(d *Description, config emterp.Config, imports []Import, caller func(context.Context) *Guest) (emterp.Config, error) {
	if d.Version != Version {
		return config, fmt.Errorf("the bindings are of version %d, and this emterp reads %d: run emterp bind again", d.Version, Version)
	}
	config.Imports = config.Imports.Clone()
	for _, f := range append(slices.Clip(imports), Import{glue.Module, glue.Release, "i>", (*Call).releaseClosure}) {
		t := host.Signature(f.Signature)
		config.Imports.Raw(f.Module, f.Name, t.Params, t.Results, func(ctx context.Context, stack []uint64) (err error) {
			c := caller(ctx).newCall(ctx, None)
			defer c.End(&err)
			c.stack = stack
			f.Serve(c)
			return nil
		})
	}
	return config, nil
}

// Fork copies the guest. The copy has the same imports and callbacks.
func (g *Guest) Fork(config emterp.Config) (*Guest, error) {
	fork, err := Open(g.description, config, g.imports, g.in.Fork)
	if err == nil {
		fork.callbacks, fork.kept, fork.lastLent = maps.Clone(g.callbacks), slices.Clone(g.kept), g.lastLent
		fork.stopped.keys = slices.Clone(g.stopped.keys)
	}
	return fork, err
}

// Instance returns the instance that the guest runs in.
func (g *Guest) Instance() *emterp.Instance { return g.in }

// prepare finds the glue's state. It is left to the first call, because it runs the program's constructors.
func (g *Guest) prepare(ctx context.Context) error {
	if g.state != 0 || !g.description.HasGlue {
		return nil
	}
	find, err := emterp.Export[func(context.Context) (uint32, error)](g.in, glue.StateExport)
	if err != nil {
		return errOtherProgram
	}
	if g.description.HasMain {
		if _, err := g.in.Call(ctx, glue.ConstructExport); err != nil {
			return err
		}
	}
	state, err := find(ctx)
	if err == nil {
		_, err = g.in.ReadBytes(state, stateScratch+scratchSize)
	}
	if err == nil {
		g.state, g.top, g.memory = state, state+stateScratch, g.in.MemoryForReading()
	}
	return err
}

var errOtherProgram = errors.New("the instance is not of the program that these bindings were written for: use their Compile")

func (g *Guest) resolve(ctx context.Context, fn int) error {
	f := &g.description.Funcs[fn]
	t := host.Signature(f.Signature)
	raw, err := g.in.RawExport(f.Export, t.Params, t.Results)
	if err != nil {
		return errOtherProgram
	}
	if err = g.prepare(ctx); err == nil {
		g.exports[fn] = export{raw, make([]uint64, max(len(t.Params), 1)), f.Throws, g.state != 0 && (g.description.HasMain || g.hasExited())}
	}
	return err
}

// Call calls a function that takes and gives only numbers, as their bits.
func (g *Guest) Call(ctx context.Context, fn int, args ...uint64) (uint64, error) {
	if g.mayStop {
		return g.callStoppably(ctx, fn, args)
	}
	e := &g.exports[fn]
	if e.raw == nil || e.mayExit {
		return g.run(ctx, fn, args)
	}
	stack := e.stack
	for i, arg := range args { //nolint:staticcheck // copy is slower for so few
		stack[i] = arg
	}
	if err := e.raw.Call(ctx, stack); err != nil {
		return 0, g.noteExit(err)
	}
	if e.throws && g.word(stateThrown) != 0 {
		return 0, g.exception(fn)
	}
	return stack[0], nil
}

// run is Call to the function's end, whatever the context asks.
func (g *Guest) run(ctx context.Context, fn int, args []uint64) (uint64, error) {
	e := &g.exports[fn]
	if e.raw == nil {
		if err := g.resolve(ctx, fn); err != nil {
			return 0, err
		}
	}
	if e.mayExit && g.hasExited() {
		return 0, errExited
	}
	copy(e.stack, args)
	if err := e.raw.Call(ctx, e.stack); err != nil {
		return 0, g.noteExit(err)
	}
	return g.outcome(fn, e.stack[0])
}

var errExited = errors.New("the program has exited, so its data is destroyed: use a fresh instance, or a library that never exits")

// noteExit sets the flag that a program with a main sets itself, and has each later call look at it.
func (g *Guest) noteExit(err error) error {
	if _, exited := errors.AsType[*emterp.ExitError](err); exited && g.state != 0 {
		for fn := range g.exports {
			g.exports[fn].mayExit = true
		}
		_ = g.in.WriteBytes(g.state+stateHasExited, []byte{1}) // prepare has checked the address
	}
	return err
}

func (g *Guest) hasExited() bool {
	return g.checkOpen() == nil && g.word(stateHasExited) != 0
}

// checkOpen comes before any reading of memory, which Close takes away.
func (g *Guest) checkOpen() error {
	_, err := g.in.ReadBytes(0, 0)
	return err
}

func (g *Guest) outcome(fn int, result uint64) (uint64, error) {
	if g.description.Funcs[fn].Throws && g.word(stateThrown) != 0 {
		return 0, g.exception(fn)
	}
	return result, nil
}
