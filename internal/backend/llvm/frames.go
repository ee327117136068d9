//go:build linux && (amd64 || arm64)

package llvm

import (
	"iter"
	"runtime"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/backend/llvm/image"
	"github.com/emterp/emterp/internal/backend/llvm/machine"
	"github.com/emterp/emterp/vm"
)

var causes = map[int64]error{
	abi.Faulted: vm.ErrOutOfBounds, abi.OutOfBounds: vm.ErrOutOfBounds, abi.Unreachable: vm.ErrUnreachable,
	abi.UndefinedElement: vm.ErrUndefinedElement, abi.NullElement: vm.ErrNullElement, abi.SignatureMismatch: vm.ErrSignatureMismatch,
	abi.DivideByZero: vm.ErrDivideByZero, abi.IntegerOverflow: vm.ErrIntegerOverflow, abi.InvalidConversion: vm.ErrInvalidConversion,
}

// trap describes a call that has ended with an exit. It reads the frames at once, since the stack will be used again.
func (c *code) trap(stack *machine.Stack, exit int64) *backend.Trap {
	cause := causes[exit]
	switch {
	case exit >= 0:
		cause = backend.ErrAbandoned
	case exit == abi.Faulted && stack.Overflowed():
		cause = vm.ErrStackExhausted
	}
	frames, truncated := c.innermost(stack, exit == abi.Faulted, backend.MaxFrames)
	return &backend.Trap{Cause: cause, Frames: func() ([]backend.Frame, bool) { return frames, truncated }}
}

func (c *code) innermost(stack *machine.Stack, faulted bool, limit int) (frames []backend.Frame, truncated bool) {
	for frame := range c.walk(stack, faulted) {
		if len(frames) == limit {
			return frames, true
		}
		frames = append(frames, frame)
	}
	return frames, false
}

func (in *instance) Callers(backend.Loop) backend.Callers {
	stack := in.serving
	return func(limit int) ([]backend.Frame, bool) { return in.code.innermost(stack, false, limit) }
}

// walk yields the frames of source functions on a stack, innermost first.
func (c *code) walk(stack *machine.Stack, faulted bool) iter.Seq[backend.Frame] {
	return func(yield func(backend.Frame) bool) {
		place := stack.Place()
		for readable := true; readable; faulted = false {
			if !faulted {
				place.PC-- // into the call
			}
			t := c.textAt(place.PC)
			if t == nil {
				return
			}
			offset := uint32(place.PC - t.Address())
			fn, isFrame := c.sourceOf(t.SymbolAt(offset))
			if isFrame && !yield(backend.Frame{Func: fn, Offset: c.lineAt(t, fn, offset)}) {
				return
			}
			place, readable = caller(stack, place, t, offset)
		}
	}
}

func (c *code) lineAt(t *text, fn, offset uint32) uint32 {
	if int(fn) < len(c.module.Plan.Imports) {
		return 0
	}
	return image.At(t.Lines, offset)
}

func caller(stack *machine.Stack, callee machine.Place, t *text, offset uint32) (place machine.Place, ok bool) {
	if runtime.GOARCH == "arm64" {
		place.FP, _ = stack.Word(callee.FP)
		place.PC, ok = stack.Word(callee.FP + 8)
		return place, ok
	}
	place.SP = callee.SP + uintptr(image.At(t.Frames, offset))
	place.PC, ok = stack.Word(place.SP - 8)
	return place, ok && place.SP > callee.SP
}

func (c *code) textAt(pc uintptr) *text {
	texts := *c.texts.Load()
	for i := range texts {
		if t := &texts[i]; pc-t.Address() < t.size {
			return t
		}
	}
	return nil
}

func (c *code) sourceOf(s image.Symbol) (fn uint32, isFrame bool) {
	if s.Is(abi.Func) {
		return c.module.SourceOf(s.Index)
	}
	return s.Index, s.Is(abi.Resume)
}

// walkedFrames keeps a suspension's cost independent of its depth.
const walkedFrames = 256

func (in *instance) AppendGuarded(fns []uint32, called uint32) []uint32 {
	p, count := in.code.module.Plan, 0
	for frame := range in.code.walk(in.serving, false) {
		if p.Guarded[frame.Func] {
			fns = append(fns, frame.Func)
		}
		count++
		if count == walkedFrames {
			return append(fns, p.GuardedBetween(called, frame.Func)...)
		}
	}
	return fns
}
