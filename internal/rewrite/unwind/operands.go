package unwind

import "github.com/emterp/emterp/internal/wasm"

// Temps hands out the locals that a rewrite adds to a function.
type Temps struct {
	// Types holds the types of all the function's locals, parameters first.
	Types []wasm.ValType
	byKey map[tempKey]uint32
}

type tempKey struct {
	use int
	t   wasm.ValType
}

// Scratch returns the nth local of type t among those that hold a value only for a few instructions.
func (p *Temps) Scratch(n int, t wasm.ValType) uint32 { return p.local(-1-n, t) }

// Operand returns the local that holds a copy of the operand at a height.
func (p *Temps) Operand(height int, t wasm.ValType) uint32 { return p.local(height, t) }

func (p *Temps) local(use int, t wasm.ValType) uint32 {
	local, known := p.byKey[tempKey{use, t}]
	if !known {
		if p.byKey == nil {
			p.byKey = map[tempKey]uint32{}
		}
		local = uint32(len(p.Types))
		p.Types, p.byKey[tempKey{use, t}] = append(p.Types, t), local
	}
	return local
}

// stash copies operands to locals. Code inside a block cannot reach the operands beneath the block,
// so they are copied when it opens. Each value is copied once, however often it is needed.
type stash struct {
	temps  *Temps
	copied int // operands below this height have a current copy
	pushed int // what the previous instruction left on the stack, at most
}

// observe must see every instruction before keep does.
func (s *stash) observe(w *wasm.Walker) {
	s.copied = max(min(s.copied, len(w.Stack)-s.pushed), w.Label(0).Height)
	switch info := w.Op.Info(); {
	case info.Fixed:
		s.pushed = len(info.Results)
	case w.Op.IsCall() || w.Op == wasm.OpLoop:
		t := w.Signature()
		s.pushed = max(len(t.Params), len(t.Results))
	case w.Op == wasm.OpElse || w.Op == wasm.OpEnd:
		s.copied, s.pushed = w.Label(0).Height, 0
	default:
		s.pushed = 1
	}
}

// keep copies the operands below height, and leaves the stack as it was.
func (s *stash) keep(out *wasm.Writer, stack []wasm.ValType, height int) {
	if s.copied >= height {
		return
	}
	for i := len(stack) - 1; i >= s.copied; i-- {
		out.Index(wasm.OpLocalSet, s.temps.Operand(i, stack[i]))
	}
	for i := s.copied; i < len(stack); i++ {
		out.Index(wasm.OpLocalGet, s.temps.Operand(i, stack[i]))
	}
	s.copied = height
}
