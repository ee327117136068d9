package engine

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
	"github.com/emterp/emterp/vm"
)

var errHiddenFrames = errors.New("a garbage collector needs the locals of compiled frames that wait in an import: " +
	"make the import Async, or make its callers bytecode")

// copyLocals gives a conservative collector the values of all stacks, as 64-bit words. Only live ones are
// the same on every engine, so it leaves the others out.
func (sc *scheduler) copyLocals(s *stack) step {
	stacks := make([]*stack, 0, len(sc.tasks)+len(sc.fibers))
	for _, t := range sc.tasks {
		stacks = append(stacks, t.stack)
	}
	if sc.threads != nil {
		for _, th := range sc.threads.all {
			for _, t := range th.tasks {
				stacks = append(stacks, t.stack)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(sc.fibers)) {
		stacks = append(stacks, sc.fibers[key])
	}
	var words []byte
	for _, other := range stacks {
		frames, err := other.machine.Export(other.pending.active)
		if err != nil {
			frames, err = other.machine.Export(true) // it is in an import that has called the guest
		}
		if err != nil || len(other.levels) > 0 || sc.inDirectCall > 0 {
			return sc.failInImport(s, sc.trap(errHiddenFrames))
		}
		for _, f := range frames {
			words = sc.Program.appendLive(words, f)
		}
		if other != s && other.pending.active {
			words = appendWords(words, vm.Typed(sc.Program.Module.FuncType(other.pending.fn).Params, other.pending.values)...)
		}
	}
	start, room := uint64(uint32(s.pending.values[0])), uint64(uint32(s.pending.values[1]))
	if start+room > uint64(len(sc.store.Memory)) {
		return sc.failInImport(s, sc.trap(vm.ErrOutOfBounds))
	}
	buffer := sc.store.Memory[start : start+room]
	clear(buffer[copy(buffer, words):])
	s.pending.values[0] = uint64(len(words))
	return sc.deliver(s)
}

func (p *Program) appendLive(words []byte, f vm.Frame) []byte {
	live, known := p.liveAt(f.Func)[framePlace{f.Offset, f.Calling}]
	for local, value := range f.Locals {
		if !known || live.Has(uint32(local)) {
			words = appendWords(words, value)
		}
	}
	return appendWords(words, f.Operands...)
}

func appendWords(words []byte, values ...vm.Value) []byte {
	for _, v := range values {
		for _, word := range [...]uint64{v.Lo, v.Hi} {
			if word != 0 && !v.Type.IsRef() {
				words = binary.LittleEndian.AppendUint64(words, word)
			}
		}
	}
	return words
}

type framePlace struct {
	offset  uint32
	calling bool
}

// liveAt returns the live locals at a function's calls and loop heads.
func (p *Program) liveAt(fn uint32) map[framePlace]flow.Locals {
	if known, ok := p.liveLocals.Load(fn); ok {
		return known.(map[framePlace]flow.Locals)
	}
	var places []framePlace
	sites := flow.Sites(p.Module, fn, func(w *wasm.Walker) bool {
		if w.Op == wasm.OpLoop {
			places = append(places, framePlace{w.Offset + uint32(len(w.Bytes())), false})
		} else {
			places = append(places, framePlace{w.Offset, true})
		}
		return true
	})
	live := make(map[framePlace]flow.Locals, len(sites))
	for i, site := range sites {
		live[places[i]] = site.Live
	}
	p.liveLocals.Store(fn, live)
	return live
}
