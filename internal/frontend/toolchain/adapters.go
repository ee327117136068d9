package toolchain

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// An adapter lets a function be called with another signature, as on amd64 and arm64. There integers and
// floating-point numbers travel in separate registers, so each parameter takes the next argument of its own class.

type adapterKey struct {
	callee, calledAs uint32 // a function and a type
	traps            bool
}

// class returns the widest type that travels as t does.
func class(t wasm.ValType) wasm.ValType {
	switch t {
	case wasm.I32:
		return wasm.I64
	case wasm.F32:
		return wasm.F64
	}
	return t
}

// matchArguments returns the argument that each parameter takes, or -1. It fails if one goes without while
// an argument is left over, since the caller then means the one for the other.
func matchArguments(args, params []wasm.ValType) (sources []int, ok bool) {
	taken := make([]bool, len(args))
	for _, param := range params {
		source := -1
		for i, arg := range args {
			if !taken[i] && class(arg) == class(param) {
				source, taken[i] = i, true
				break
			}
		}
		sources = append(sources, source)
	}
	return sources, !slices.Contains(sources, -1) || !slices.Contains(taken, false)
}

// isAdaptable reports whether such a call has a meaning natively.
func isAdaptable(callee, calledAs wasm.FuncType, usesResult bool) bool {
	_, ok := matchArguments(calledAs.Params, callee.Params)
	if len(callee.Results) > 1 || len(calledAs.Results) > 1 {
		return false
	}
	return ok && (!usesResult || len(callee.Results) == 0 || len(calledAs.Results) == 0 || passesResult(callee, calledAs))
}

func passesResult(callee, calledAs wasm.FuncType) bool {
	return len(callee.Results) == 1 && len(calledAs.Results) == 1 && class(callee.Results[0]) == class(calledAs.Results[0])
}

// convert turns an operand into another type of its class.
func convert(code *wasm.Writer, from, to wasm.ValType) {
	if from != to {
		code.Op(map[wasm.ValType]wasm.Opcode{
			wasm.I32: wasm.OpI32WrapI64, wasm.I64: wasm.OpI64ExtendI32S, wasm.F32: wasm.OpF32DemoteF64, wasm.F64: wasm.OpF64PromoteF32,
		}[to])
	}
}

// adapter returns a function of type calledAs that calls callee. What is missing, argument or result, is zero.
func (p *patch) adapter(callee, calledAs uint32) uint32 {
	return p.addAdapter(adapterKey{callee, calledAs, false}, ".as_", func(code *wasm.Writer, inner, outer wasm.FuncType) {
		sources, _ := matchArguments(outer.Params, inner.Params)
		for i, source := range sources {
			if source < 0 {
				code.Const(wasm.ZeroOf(inner.Params[i]))
				continue
			}
			code.Index(wasm.OpLocalGet, uint32(source))
			convert(code, outer.Params[source], inner.Params[i])
		}
		code.Index(wasm.OpCall, callee)
		if passesResult(inner, outer) {
			convert(code, inner.Results[0], outer.Results[0])
			return
		}
		for range inner.Results {
			code.Op(wasm.OpDrop)
		}
		for _, t := range outer.Results {
			code.Const(wasm.ZeroOf(t))
		}
	})
}

// trapper returns a function that calls a slot of a table, which holds callee, with the wrong type.
// Every engine traps there, and emterp names the callee and both signatures.
func (p *patch) trapper(callee, calledAs uint32, place func() (table, slot uint32)) uint32 {
	return p.addAdapter(adapterKey{callee, calledAs, true}, ".not_", func(code *wasm.Writer, _, outer wasm.FuncType) {
		table, slot := place()
		for param := range uint32(len(outer.Params)) {
			code.Index(wasm.OpLocalGet, param)
		}
		code.I32(int32(slot))
		code.Instr(&wasm.Instr{Op: wasm.OpCallIndirect, Index: calledAs, Index2: table})
	})
}

func (p *patch) addAdapter(key adapterKey, infix string, write func(code *wasm.Writer, inner, outer wasm.FuncType)) uint32 {
	if _, known := p.adapters[key]; !known {
		var code wasm.Writer
		outer := p.Types[key.calledAs]
		write(&code, *p.FuncType(key.callee), outer)
		p.adapters[key] = p.addFunc(p.FuncName(key.callee)+infix+letters(outer), outer, code)
	}
	return p.adapters[key]
}

// letters spells a signature as Emscripten does: the result, and then the parameters.
func letters(t wasm.FuncType) string {
	var text []byte
	if len(t.Results) == 0 {
		text = []byte{'v'}
	}
	for _, value := range slices.Concat(t.Results, t.Params) {
		letter, isNumber := map[wasm.ValType]byte{wasm.I32: 'i', wasm.I64: 'j', wasm.F32: 'f', wasm.F64: 'd'}[value]
		if !isNumber {
			letter = 'x'
		}
		text = append(text, letter)
	}
	return string(text)
}
