package robustness

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

// unwritten has three functions for writeBodies to fill. Their locals are, by index, an i32, an i64, an exception and a v128.
const unwritten = `(module
	(type (func (param i32) (result i32))) (type (func (result i32))) (type (func))
	(type (func (result exnref))) (type (func (result i32 exnref))) (type (func (param i32) (result i32 i64)))
	(import "emterp" "set_jump" (func (param i32) (result i32)))
	(import "emterp" "long_jump" (func (param i32 i32)))
	(import "env" "wait" (func (param i32 i64) (result i32)))
	(memory 1 1 shared)
	(global $__stack_pointer (mut i32) (i32.const 4096))
	(table funcref (elem 3 4 5 1))
	(tag (param i32)) (tag) (tag (param i32 i64))
	(func (export "a") (type 0) (local i64 exnref v128) (unreachable))
	(func (export "b") (type 0) (local i64 exnref v128) (unreachable))
	(func (export "c") (type 0) (local i64 exnref v128) (unreachable)))`

var loweredOps = []wasm.Opcode{
	wasm.OpBlock, wasm.OpLoop, wasm.OpIf, wasm.OpElse, wasm.OpEnd, wasm.OpEnd, wasm.OpEnd, wasm.OpBr, wasm.OpBrIf, wasm.OpBrTable, wasm.OpReturn,
	wasm.OpTry, wasm.OpTry, wasm.OpCatch, wasm.OpCatchAll, wasm.OpDelegate, wasm.OpRethrow, wasm.OpThrow, wasm.OpThrowRef, wasm.OpTryTable, wasm.OpTryTable,
	wasm.OpCall, wasm.OpCall, wasm.OpCallIndirect, wasm.OpReturnCall, wasm.OpReturnCallIndirect,
	wasm.OpLocalGet, wasm.OpLocalSet, wasm.OpLocalTee, wasm.OpI32Const, wasm.OpI32Add, wasm.OpDrop, wasm.OpRefIsNull, wasm.OpRefNull, wasm.OpSelectT,
	wasm.OpI32AtomicRmwAdd, wasm.OpI32AtomicRmwCmpxchg, wasm.OpMemoryAtomicNotify,
}

// instruction makes one from two bytes.
func instruction(op, operand byte) *wasm.Instr {
	const types = 6
	in := &wasm.Instr{Op: loweredOps[int(op)%len(loweredOps)], Index: uint32(operand % types), Lo: uint64(operand % types)}
	label := uint32(operand >> 6)
	switch {
	case in.Op == wasm.OpBrTable:
		in.Labels = []uint32{label}
	case in.Op == wasm.OpTryTable:
		in.Catches = []wasm.Catch{{All: operand&8 != 0, WithRef: operand&16 != 0, Tag: uint32(operand >> 5 & 1), Label: label}}
	case in.Op == wasm.OpRefNull || in.Op == wasm.OpSelectT:
		in.Lo = uint64(wasm.ExnRef)
	case in.Op.Is(wasm.Atomic):
		in.Index = 2 // the alignment
	}
	return in
}

// remedies are the code that may make an instruction valid, if it goes in front.
var remedies = func() [][]byte {
	const get, drop = byte(wasm.OpLocalGet), byte(wasm.OpDrop)
	return [][]byte{
		nil, {get, 0}, {get, 2}, {get, 0, get, 0}, {get, 0, get, 1}, {get, 0, get, 2}, {get, 0, get, 0, get, 0}, {get, 2, get, 2, get, 0},
		{drop}, {drop, drop}, {drop, get, 0},
	}
}()

// openBlocks returns how many blocks the start of a function leaves open, or zero if it is not valid.
func openBlocks(m *wasm.Module, fn uint32, code []byte) int {
	var w wasm.Walker
	for w.ResetBody(m, fn, &wasm.Func{Locals: m.Funcs[fn].Locals, Code: append(slices.Clip(code), byte(wasm.OpNop))}); w.Next(); {
		if int(w.Offset) == len(code) {
			return len(w.Blocks)
		}
	}
	return 0
}

// writeBodies turns any bytes into valid code, which changing a module's own bytes seldom gives.
func writeBodies(m *wasm.Module, choices [3][]byte) {
	const mostInstructions = 60
	for i, pairs := range choices {
		fn := uint32(m.ImportedFuncs() + i)
		var code wasm.Writer
		add := func(in *wasm.Instr) bool {
			for _, remedy := range remedies {
				longer := append(slices.Clip(code), remedy...)
				if longer.Instr(in); openBlocks(m, fn, longer) > 0 {
					code = longer
					return true
				}
			}
			return false
		}
		for at := 0; at+1 < min(len(pairs), 2*mostInstructions); at += 2 {
			add(instruction(pairs[at], pairs[at+1]))
		}
		for openBlocks(m, fn, code) > 1 {
			if add(&wasm.Instr{Op: wasm.OpEnd}) {
				continue
			}
			if code.Op(wasm.OpUnreachable); !add(&wasm.Instr{Op: wasm.OpEnd}) {
				code.Op(wasm.OpElse)
			}
		}
		add(&wasm.Instr{Op: wasm.OpReturn})
		code.Op(wasm.OpEnd)
		m.Funcs[fn].Code = code
	}
}

// FuzzLowering checks that any valid use of exceptions, tail calls, setjmp and atomics is lowered to valid code that runs.
func FuzzLowering(f *testing.F) {
	outline := testkit.Wat(f, unwritten)
	for seed := range testkit.Sweep(20, 5000) {
		choices := make([]byte, 240)
		_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(choices) // it cannot fail
		f.Add(choices[:80], choices[80:160], choices[160:], seed%8 != 0)
	}
	f.Fuzz(func(t *testing.T, a, b, c []byte, interpret bool) {
		m, err := wasm.Decode(outline)
		require.NoError(t, err)
		writeBodies(m, [...][]byte{a, b, c})
		module := m.Encode()
		_, err = lowering.Parse(module, lowering.Options{})
		require.NoError(t, err)
		runFile(t, module, &emterp.CompileOptions{InterpretAll: interpret})
	})
}
