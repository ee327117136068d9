package wazero

import (
	"runtime"

	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/internal/wasm"
)

// substitute avoids what wazero 1.12 gets wrong. On arm64 it can lose the quotient of a remainder when registers are short.
func substitute() rewrite.Substitute {
	if runtime.GOARCH == "arm64" {
		return splitRemainder
	}
	return nil
}

type remainderOps struct {
	t                      wasm.ValType
	divide, multiply, less wasm.Opcode
	// equal is set for a signed remainder, whose division must not overflow.
	equal wasm.Opcode
}

var remainders = map[wasm.Opcode]remainderOps{
	wasm.OpI32RemS: {wasm.I32, wasm.OpI32DivS, wasm.OpI32Mul, wasm.OpI32Sub, wasm.OpI32Eq},
	wasm.OpI32RemU: {wasm.I32, wasm.OpI32DivU, wasm.OpI32Mul, wasm.OpI32Sub, 0},
	wasm.OpI64RemS: {wasm.I64, wasm.OpI64DivS, wasm.OpI64Mul, wasm.OpI64Sub, wasm.OpI64Eq},
	wasm.OpI64RemU: {wasm.I64, wasm.OpI64DivU, wasm.OpI64Mul, wasm.OpI64Sub, 0},
}

// splitRemainder writes a%b as a - a/b*b.
func splitRemainder(op wasm.Opcode, out *wasm.Writer, temps *unwind.Temps) bool {
	ops, isRemainder := remainders[op]
	if !isRemainder {
		return false
	}
	a, b := temps.Scratch(0, ops.t), temps.Scratch(1, ops.t)
	out.Index(wasm.OpLocalSet, b)
	if ops.equal != 0 { // a%-1 is a%1
		constant := wasm.ZeroOf(ops.t).Op
		out.Const(wasm.Const{Op: constant, Lo: 1})
		out.Index(wasm.OpLocalGet, b)
		out.Index(wasm.OpLocalGet, b)
		out.Const(wasm.Const{Op: constant, Lo: ^uint64(0)})
		out.Op(ops.equal, wasm.OpSelect)
		out.Index(wasm.OpLocalSet, b)
	}
	out.Index(wasm.OpLocalTee, a)
	out.Index(wasm.OpLocalGet, a)
	out.Index(wasm.OpLocalGet, b)
	out.Op(ops.divide)
	out.Index(wasm.OpLocalGet, b)
	out.Op(ops.multiply, ops.less)
	return true
}
