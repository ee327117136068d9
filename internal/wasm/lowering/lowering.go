// Package lowering turns exceptions, tail calls, setjmp and atomics into WebAssembly 2.0, so that neither the VM nor a back end knows of them.
//
// A throw sets a global and returns, and each call that can throw is followed by a test of that global. A longjmp is
// a throw that only callers of setjmp see. A tail call that can recur returns to a trampoline. So all that a stopped
// program holds of these is in its locals and globals.
//
// Snapshots name places in the lowered code. For a given module that code is therefore part of their format, and may not change.
package lowering

import (
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

// Needed reports whether a validated module has anything to lower.
func Needed(m *wasm.Module) bool { return m.UsesProposals() || importsAny(m, SetJump, LongJump) }

func importsAny(m *wasm.Module, imports ...wasm.Import) bool {
	return slices.ContainsFunc(m.Funcs[:m.ImportedFuncs()], func(f wasm.Func) bool { return slices.Contains(imports, *f.Import) })
}

// Options says who runs the result.
type Options struct {
	// ForeignHost makes exports trap when an exception leaves them. emterp's engine looks for that itself.
	ForeignHost bool
}

// Parse decodes and validates a module, and lowers it if need be.
func Parse(data []byte, o Options) (*wasm.Module, error) {
	m, err := wasm.Decode(data)
	if err == nil {
		err = m.Validate()
	}
	if err != nil {
		return nil, err
	}
	// Only emterp's engine keeps jump records.
	lacksRecords := o.ForeignHost && importsAny(m, recordedSetjmp, recordedLongjmp)
	if !Needed(m) && !lacksRecords {
		return m, nil
	}
	result, err := Lower(m, o)
	if err != nil {
		return nil, err
	}
	return result.Module(m, wasm.Parse)
}

// Result is a lowered module without its custom sections, in a form that can be stored.
type Result struct {
	Binary []byte
	wasm.Lowering
}

// Module parses the result. It keeps the original's custom sections and its digest.
func (r *Result) Module(original *wasm.Module, parse func([]byte) (*wasm.Module, error)) (*wasm.Module, error) {
	m, err := parse(r.Binary)
	if err != nil {
		return nil, afterLowering(err)
	}
	m.Lowering, m.Digest = &r.Lowering, original.Digest
	m.SetCustoms(original.Customs)
	return m, nil
}

// module is the state of lowering one.
type module struct {
	source, out *wasm.Module
	graph       *callgraph.Graph
	info        wasm.Lowering
	types       map[string]uint32
	// pools holds by type the registers that carry values: those of an exception, and the arguments of a tail call.
	pools map[wasm.ValType][]uint32

	exceptions exceptions
	tails      tails
	jumps      jumps
}

// Lower lowers a validated module.
func Lower(source *wasm.Module, o Options) (Result, error) {
	if o.ForeignHost && source.SharesMemory() {
		return Result{}, errors.New("the module uses the threads proposal, and only emterp itself can run its threads: rebuild it without a shared memory")
	}
	source, toSites, err := lowerAtomics(source)
	if err != nil {
		return Result{}, err
	}
	m := &module{source: source, out: source.Clone(), graph: callgraph.New(source), types: map[string]uint32{}, pools: map[wasm.ValType][]uint32{}}
	m.info.FirstAdded, m.info.ToSites = uint32(len(source.Funcs)), toSites
	m.findJumps()
	if err := m.planExceptions(); err != nil {
		return Result{}, err
	}
	m.planTails()
	m.planJumps()
	anchors := make([][]wasm.Anchor, len(source.Funcs))
	first := source.ImportedFuncs()
	_ = parallel.Each(len(source.Funcs)-first, func(_ *struct{}, i int) error {
		if fn := uint32(first + i); m.onlyPasses(fn) {
			anchors[fn] = m.lowerPassing(fn)
		}
		return nil
	})
	for fn := uint32(first); fn < m.info.FirstAdded; fn++ {
		if anchors[fn] != nil {
			continue
		}
		if anchors[fn], err = m.lowerFunction(fn); err != nil {
			return Result{}, fmt.Errorf("function %s: %w", source.FuncName(fn), err)
		}
	}
	m.defineTrampolines()
	m.importCopyLocals()
	if o.ForeignHost {
		m.guardExports()
	}
	m.out.Customs = nil
	encoded, err := wasm.Decode(m.out.Encode())
	if err != nil {
		return Result{}, afterLowering(err)
	}
	m.info.FromSites = place(source, encoded, anchors[first:])
	return Result{encoded.Source, m.info}, nil
}

func afterLowering(err error) error {
	return fmt.Errorf("with its exceptions, tail calls, setjmp and atomics lowered: %w", err)
}

// lowerFunction returns the position in the new code of each instruction, by its original offset.
func (m *module) lowerFunction(fn uint32) (anchors []wasm.Anchor, err error) {
	source := &m.source.Funcs[fn]
	m.out.Funcs[fn].Locals = m.exceptions.lowerTypes(source.Locals)
	changes := m.source.NamesExnRef || m.exceptions.mayThrow[fn] || source.Facts.Kinds&wasm.Lowered != 0
	if !changes && !m.tails.entered[fn] && !m.jumps.concerns(fn) {
		return []wasm.Anchor{{Original: source.Offset}}, nil
	}
	if anchors, err = m.lowerControl(fn); err == nil && m.jumps.concerns(fn) {
		err = m.lowerSetjmps(fn, anchors)
	}
	// A function starts where it did, so that what was added before its first instruction has that one's line.
	if err == nil {
		anchors[0].Lowered = 0
	}
	return anchors, err
}

// place turns positions in the defined functions into offsets in the encoded module.
func place(source, encoded *wasm.Module, byFunc [][]wasm.Anchor) (all wasm.Anchors) {
	var distance uint32
	before, after := source.Funcs[source.ImportedFuncs():], encoded.Funcs[encoded.ImportedFuncs():]
	for i, anchors := range byFunc {
		end := wasm.Anchor{Original: before[i].Offset + uint32(len(before[i].Code)), Lowered: uint32(len(after[i].Code))}
		for _, a := range append(anchors, end) {
			if a.Lowered += after[i].Offset; a.Lowered-a.Original != distance {
				all, distance = append(all, a), a.Lowered-a.Original
			}
		}
	}
	return all
}

func (m *module) addType(t wasm.FuncType) uint32 {
	key := t.String()
	if _, known := m.types[key]; !known {
		m.types[key], m.out.Types = uint32(len(m.out.Types)), append(m.out.Types, t)
	}
	return m.types[key]
}

func (m *module) blockType(t wasm.FuncType) wasm.BlockType {
	switch {
	case len(t.Params) > 0 || len(t.Results) > 1:
		return wasm.BlockType(m.addType(t))
	case len(t.Results) == 1:
		return wasm.ResultBlock(t.Results[0])
	}
	return wasm.EmptyBlock
}

func (m *module) addGlobal(name string, t wasm.ValType) uint32 {
	m.out.Globals = append(m.out.Globals, wasm.Global{Type: t, Mutable: true, Init: wasm.ZeroOf(t), Name: "emterp." + name})
	return uint32(len(m.out.Globals) - 1)
}

func (m *module) addRegister(name string, t wasm.ValType) uint32 {
	global := m.addGlobal(name, t)
	m.info.Registers = append(m.info.Registers, global)
	return global
}

// registers returns a different register for each value.
func (m *module) registers(types []wasm.ValType) []uint32 {
	globals, taken := make([]uint32, len(types)), map[wasm.ValType]int{}
	for i, t := range types {
		if taken[t] == len(m.pools[t]) {
			m.pools[t] = append(m.pools[t], m.addRegister(fmt.Sprint(t, "_", taken[t]), t))
		}
		globals[i] = m.pools[t][taken[t]]
		taken[t]++
	}
	return globals
}

// addFunc adds a function whose code, without its end, write gives.
func (m *module) addFunc(name string, t wasm.FuncType, write func(e *emitter)) uint32 {
	e := &emitter{locals: slices.Clone(t.Params)}
	write(e)
	e.Op(wasm.OpEnd)
	m.out.Funcs = append(m.out.Funcs, wasm.Func{Type: m.addType(t), Name: "emterp." + name, Locals: e.locals[len(t.Params):], Code: e.Writer})
	return uint32(len(m.out.Funcs) - 1)
}

// hook returns the function of this many i32 parameters that emterp's C runtime exports under a name.
func (m *module) hook(name string, params int) (fn uint32, found bool) {
	fn, found = m.source.Export(name, wasm.ExternFunc)
	return fn, found && m.source.FuncType(fn).Equal(wasm.FuncType{Params: words(params)})
}

func words(count int) []wasm.ValType { return slices.Repeat([]wasm.ValType{wasm.I32}, count) }
