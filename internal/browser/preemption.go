package browser

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
)

// turnLength is how many times a thread goes round a loop before the next has its turn.
const turnLength = 200_000

// withPreemption makes the loops of a program that can start threads give way to the others now and then.
// They do so through a futex of no size, which runtime/imports/threads.js takes for the end of a turn.
func withPreemption(source *wasm.Module) (module []byte, hasThreads bool) {
	wait := slices.IndexFunc(source.Funcs[:source.ImportedFuncs()], func(f wasm.Func) bool { return *f.Import == lowering.FutexWait })
	if !IsPreempted(source) || wait < 0 {
		return nil, false
	}
	m, inLibrary := source.Clone(), source.LibraryFuncs()
	counter := uint32(len(m.Globals))
	m.Globals = append(m.Globals, wasm.Global{Type: wasm.I32, Mutable: true, Init: wasm.Const{Op: wasm.OpI32Const, Lo: turnLength}})
	check := countTurn(counter, uint32(wait))
	for fn := range m.Funcs {
		if f := &m.Funcs[fn]; f.Facts.HasLoop() && !inLibrary(uint32(fn)) {
			f.Code = atLoopHeads(f.Code, check)
		}
	}
	return m.Encode(), true
}

func countTurn(counter, wait uint32) (w wasm.Writer) {
	w.Index(wasm.OpGlobalGet, counter)
	w.I32(1)
	w.Op(wasm.OpI32Sub)
	w.Index(wasm.OpGlobalSet, counter)
	w.Index(wasm.OpGlobalGet, counter)
	w.Op(wasm.OpI32Eqz)
	w.Block(wasm.OpIf, wasm.EmptyBlock)
	w.I32(turnLength)
	w.Index(wasm.OpGlobalSet, counter)
	w.I32(0) // address
	w.I64(0) // expected value
	w.I64(0) // timeout
	w.I32(0) // size
	w.Index(wasm.OpCall, wait)
	w.Op(wasm.OpDrop, wasm.OpEnd)
	return w
}

func atLoopHeads(code, added []byte) []byte {
	var out wasm.Writer
	var in wasm.Instr
	for r := (wasm.Reader{Data: code}); r.More(); {
		start := r.Pos
		r.Instr(&in)
		if out.Raw(code[start:r.Pos]); in.Op == wasm.OpLoop {
			out.Raw(added)
		}
	}
	return out
}
