package asyncify

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// The states of Binaryen's ABI, and the layout of the structure that describes the buffer.
const (
	stateNormal    = 0
	stateUnwinding = 1
	stateRewinding = 2

	bufferPosition = 0
	bufferEnd      = 4
)

// A module exports the ABI's functions with abiPrefix, and may import them from abiModule.
const (
	abiModule = "asyncify"
	abiPrefix = "asyncify_"
)

type abiFunction struct {
	name      string
	signature wasm.FuncType
	sets      int32 // the state
}

var abiFunctions = []abiFunction{
	{"start_unwind", wasm.FuncType{Params: []wasm.ValType{wasm.I32}}, stateUnwinding},
	{"stop_unwind", wasm.FuncType{}, stateNormal},
	{"start_rewind", wasm.FuncType{Params: []wasm.ValType{wasm.I32}}, stateRewinding},
	{"stop_rewind", wasm.FuncType{}, stateNormal},
	{name: "get_state", signature: wasm.FuncType{Results: []wasm.ValType{wasm.I32}}},
}

// abiTrap is a way to fail. Each is a function of its own, so that the engine's stack trace gives the cause.
type abiTrap uint32

const (
	trapFull abiTrap = iota
	trapUnlisted
	trapState
)

var trapNames = []string{"asyncify_buffer_is_full", "asyncify_unwound_through_unlisted_function", "asyncify_call_in_wrong_state"}

// batchWidth is the most values that one call saves or restores. Going through calls makes the code
// for a local less than half as long as a store and a load of its own.
const batchWidth = 8

// batchShape is a number of values of one type.
type batchShape struct {
	t     wasm.ValType
	width int
}

// batch is the locals that one call moves. If they are fewer than its width, the landing's number comes first.
type batch struct {
	batchShape
	locals []uint32
}

func (b batchShape) size() int { return b.width * int(memoryOps[b.t].load.Info().Size) }

var memoryOps = map[wasm.ValType]struct{ load, store wasm.Opcode }{
	wasm.I32: {wasm.OpI32Load, wasm.OpI32Store}, wasm.I64: {wasm.OpI64Load, wasm.OpI64Store},
	wasm.F32: {wasm.OpF32Load, wasm.OpF32Store}, wasm.F64: {wasm.OpF64Load, wasm.OpF64Store},
	wasm.V128: {wasm.OpV128Load, wasm.OpV128Store},
}

// batches splits locals, which are in runs of one type, in the order in which they are saved.
func (p *rewindPlan) batches(locals []uint32, numbered bool) (batches []batch) {
	for len(locals) > 0 || numbered {
		b := batch{batchShape: batchShape{wasm.I32, 1}}
		if !numbered {
			b.batchShape = batchShape{p.temps.Types[locals[0]], 0}
		}
		n := 0
		for ; n < len(locals) && b.width < batchWidth && p.temps.Types[locals[n]] == b.t; n++ {
			b.width++
		}
		b.locals, locals, numbered = locals[:n], locals[n:], false
		batches = append(batches, b)
	}
	return batches
}

// support is the globals and functions that Transform adds to a module.
type support struct {
	m                   *wasm.Module
	named               bool                      // the module has function names
	state, data, number uint32                    // globals
	abi, traps          uint32                    // the first function of each group
	pushes              map[batchShape]uint32     // each is followed by its pop
	carriers            map[wasm.ValType][]uint32 // the globals in which a pop leaves its values
	resultTypes         map[string]wasm.BlockType // for blocks with several results
}

func addSupport(m *wasm.Module, plans []*rewindPlan) *support {
	s := &support{m: m, pushes: map[batchShape]uint32{}, carriers: map[wasm.ValType][]uint32{}, resultTypes: map[string]wasm.BlockType{}}
	s.named = slices.ContainsFunc(m.Funcs, func(f wasm.Func) bool { return f.Name != "" })
	if len(m.Memories) == 0 {
		m.Memories = []wasm.Memory{{Limits: wasm.Limits{Min: 1, Max: 1, HasMax: true}}}
	}
	s.state, s.data = s.addGlobal("__asyncify_state", wasm.I32), s.addGlobal("__asyncify_data", wasm.I32)
	s.number = s.addGlobal("__asyncify_landing", wasm.I32)
	s.traps = uint32(len(m.Funcs))
	for _, name := range trapNames {
		m.Funcs[s.addFunc(name, wasm.FuncType{}, nil, wasm.Writer{byte(wasm.OpUnreachable)})].Name = name
	}
	s.abi = uint32(len(m.Funcs))
	for _, f := range abiFunctions {
		fn := s.addFunc(abiPrefix+f.name, f.signature, nil, s.abiBody(f))
		m.Exports = append(m.Exports, wasm.Export{Name: abiPrefix + f.name, Kind: wasm.ExternFunc, Index: fn})
	}
	for _, plan := range plans {
		if plan != nil {
			s.provideFor(plan)
		}
	}
	return s
}

func (s *support) provideFor(plan *rewindPlan) {
	batches := plan.batches(plan.shared, plan.numbered())
	for _, pad := range plan.pads {
		batches = append(batches, plan.batches(pad.private, false)...)
	}
	for _, b := range batches {
		if _, known := s.pushes[b.batchShape]; !known {
			s.addMovers(b.batchShape)
		}
	}
	for _, block := range plan.spans {
		t := wasm.FuncType{Results: block.label.results}
		if block.region != nil {
			t.Results = block.region.done.results
		}
		if block.unwinds && len(t.Results) > 1 {
			if _, known := s.resultTypes[t.String()]; !known {
				s.resultTypes[t.String()] = wasm.BlockType(s.m.AddType(t))
			}
		}
	}
}

func (s *support) blockType(results []wasm.ValType) wasm.BlockType {
	switch len(results) {
	case 0:
		return wasm.EmptyBlock
	case 1:
		return wasm.ResultBlock(results[0])
	}
	return s.resultTypes[wasm.FuncType{Results: results}.String()]
}

func (s *support) addGlobal(name string, t wasm.ValType) uint32 {
	if !s.named {
		name = ""
	}
	s.m.Globals = append(s.m.Globals, wasm.Global{Type: t, Mutable: true, Init: wasm.ZeroOf(t), Name: name})
	return uint32(len(s.m.Globals) - 1)
}

func (s *support) addFunc(name string, t wasm.FuncType, locals []wasm.ValType, code wasm.Writer) uint32 {
	if code.Op(wasm.OpEnd); !s.named {
		name = ""
	}
	s.m.Funcs = append(s.m.Funcs, wasm.Func{Type: s.m.AddType(t), Name: name, Locals: locals, Code: code})
	return uint32(len(s.m.Funcs) - 1)
}

func (s *support) abiBody(f abiFunction) (w wasm.Writer) {
	if len(f.signature.Results) > 0 {
		w.Index(wasm.OpGlobalGet, s.state)
		return w
	}
	if len(f.signature.Params) > 0 {
		w.Index(wasm.OpLocalGet, 0)
		w.Index(wasm.OpGlobalSet, s.data)
		s.loadField(&w, bufferPosition)
		s.loadField(&w, bufferEnd)
		w.Op(wasm.OpI32GtU)
		s.trapIf(&w, trapFull)
	}
	w.I32(f.sets)
	w.Index(wasm.OpGlobalSet, s.state)
	return w
}

func (s *support) loadField(w *wasm.Writer, field uint32) {
	w.Index(wasm.OpGlobalGet, s.data)
	w.Mem(wasm.OpI32Load, field)
}

// trapIf takes a condition from the stack.
func (s *support) trapIf(w *wasm.Writer, trap abiTrap) {
	w.Block(wasm.OpIf, wasm.EmptyBlock)
	w.Index(wasm.OpCall, s.traps+uint32(trap))
	w.Op(wasm.OpUnreachable, wasm.OpEnd)
}

// addMovers adds a function that appends its arguments to the buffer, and one that takes them off into the carriers.
func (s *support) addMovers(shape batchShape) {
	for i := len(s.carriers[shape.t]); i < shape.width; i++ {
		s.carriers[shape.t] = append(s.carriers[shape.t], s.addGlobal(fmt.Sprintf("__asyncify_%s_%d", shape.t, i), shape.t))
	}
	ops, size := memoryOps[shape.t], int32(shape.size())
	stride := uint32(ops.load.Info().Size)
	begin := func(state int32) (w wasm.Writer) {
		w.Index(wasm.OpGlobalGet, s.state)
		w.I32(state)
		w.Op(wasm.OpI32Ne)
		s.trapIf(&w, trapState)
		w.Index(wasm.OpGlobalGet, s.data) // for the store of the new position
		return w
	}

	push, position := begin(stateUnwinding), uint32(shape.width)
	s.loadField(&push, bufferEnd)
	s.loadField(&push, bufferPosition)
	push.Index(wasm.OpLocalTee, position)
	push.Op(wasm.OpI32Sub)
	push.I32(size)
	push.Op(wasm.OpI32LtU)
	s.trapIf(&push, trapFull)
	push.Index(wasm.OpLocalGet, position)
	push.I32(size)
	push.Op(wasm.OpI32Add)
	push.Mem(wasm.OpI32Store, bufferPosition)

	pop := begin(stateRewinding)
	s.loadField(&pop, bufferPosition)
	pop.I32(size)
	pop.Op(wasm.OpI32Sub)
	pop.Index(wasm.OpLocalTee, 0)
	pop.Mem(wasm.OpI32Store, bufferPosition)

	for i := range uint32(shape.width) {
		push.Index(wasm.OpLocalGet, position)
		push.Index(wasm.OpLocalGet, i)
		push.Mem(ops.store, i*stride)
		pop.Index(wasm.OpLocalGet, 0)
		pop.Mem(ops.load, i*stride)
		pop.Index(wasm.OpGlobalSet, s.carriers[shape.t][i])
	}
	values, suffix := slices.Repeat([]wasm.ValType{shape.t}, shape.width), fmt.Sprintf("_%d_%s", shape.width, shape.t)
	s.pushes[shape] = s.addFunc("__asyncify_push"+suffix, wasm.FuncType{Params: values}, []wasm.ValType{wasm.I32}, push)
	s.addFunc("__asyncify_pop"+suffix, wasm.FuncType{}, []wasm.ValType{wasm.I32}, pop)
}

// save expects the landing's number on the stack, if the first batch holds it.
func (s *support) save(w *wasm.Writer, batches []batch) {
	for _, b := range batches {
		for _, local := range b.locals {
			w.Index(wasm.OpLocalGet, local)
		}
		w.Index(wasm.OpCall, s.pushes[b.batchShape])
	}
}

func (s *support) restore(w *wasm.Writer, batches []batch) {
	for _, b := range slices.Backward(batches) {
		w.Index(wasm.OpCall, s.pushes[b.batchShape]+1)
		carriers := s.carriers[b.t][b.width-len(b.locals):]
		for i, local := range b.locals {
			w.Index(wasm.OpGlobalGet, carriers[i])
			w.Index(wasm.OpLocalSet, local)
		}
	}
}
