package browser

import (
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// bulkOperations are the functions of libc that a browser has an instruction for.
var bulkOperations = map[string]wasm.Opcode{"memcpy": wasm.OpMemoryCopy, "memmove": wasm.OpMemoryCopy, "memset": wasm.OpMemoryFill}

var bulkType = wasm.FuncType{Params: []wasm.ValType{wasm.I32, wasm.I32, wasm.I32}, Results: []wasm.ValType{wasm.I32}}

// shrinkFunctions makes the module's code shorter. No function changes its index.
func shrinkFunctions(m *wasm.Module) {
	for fn := m.ImportedFuncs(); fn < len(m.Funcs); fn++ {
		f := &m.Funcs[fn]
		op, isBulk := bulkOperations[f.Name]
		if isBulk && m.FuncType(uint32(fn)).Equal(bulkType) && len(f.Facts.Globals) == 0 {
			f.Locals, f.Code = nil, bulkOperation(op)
		} else {
			f.Code = compact(f.Code)
		}
	}
}

func bulkOperation(op wasm.Opcode) (w wasm.Writer) {
	const destination, source, size = 0, 1, 2
	// With no size, libc's accepts any address.
	w.Index(wasm.OpLocalGet, size)
	w.Block(wasm.OpIf, wasm.EmptyBlock)
	w.Index(wasm.OpLocalGet, destination)
	w.Index(wasm.OpLocalGet, source)
	w.Index(wasm.OpLocalGet, size)
	w.Instr(&wasm.Instr{Op: op})
	w.Op(wasm.OpEnd)
	w.Index(wasm.OpLocalGet, destination)
	w.Op(wasm.OpEnd)
	return w
}

// compact writes code without the padding that the linker leaves in numbers.
func compact(code []byte) []byte {
	out := make(wasm.Writer, 0, len(code))
	var in wasm.Instr
	for r := (wasm.Reader{Data: code}); r.More(); out.Instr(&in) {
		r.Instr(&in)
	}
	return out
}

// dropAsyncify takes the ABI out of a module that never unwinds. Its functions are the last.
func dropAsyncify(m *wasm.Module) {
	m.Exports = slices.DeleteFunc(m.Exports, func(e wasm.Export) bool { return strings.HasPrefix(e.Name, "asyncify_") })
	first := slices.IndexFunc(m.Funcs, func(f wasm.Func) bool { return f.Name == "asyncify_buffer_is_full" })
	callsABI := func(f wasm.Func) bool {
		return slices.ContainsFunc(f.Facts.Calls, func(callee uint32) bool { return int(callee) >= first })
	}
	if !slices.ContainsFunc(m.Funcs[:first], callsABI) {
		m.Funcs = m.Funcs[:first]
	}
}
