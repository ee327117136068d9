package browser

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/internal/wasm"
)

// module is a program's WebAssembly as the JavaScript runs it. Its imports are known only by their places.
type module struct {
	binary  []byte
	names   []string // of the functions, for errors
	imports []moduleImport
	exports []moduleExport // the program's own functions
	// globals is the number of mutable globals that are exported. The first is the C stack's pointer, if stackTop is not zero.
	globals  int
	stackTop uint32
	// stackFirst says that no data lies below the C stack.
	stackFirst bool
}

type moduleImport struct {
	wasm.Import
	wasm.FuncType
	suspends bool
}

type moduleExport struct {
	name string
	wasm.FuncType
}

// The names under which runtime/guest.js finds the module's state.
const (
	memoryExport = "memory"
	tableExport  = "$table"
	globalExport = "$"
)

func (p *Program) suspends(module, name string) bool {
	return p.Suspends(module, name) && !isScriptOf(syncScripts, module, name) || waitsOnlyHere(module, name)
}

// waitsOnlyHere is true of the imports at which a trace from emterp run shows no stop, though a browser needs one.
func waitsOnlyHere(module, name string) bool {
	p, found := providerOf(wasm.Import{Module: module, Name: name})
	return found && p.waits || isScriptOf(asyncScripts, module, name)
}

func (b *build) rewrite() (*module, error) {
	source, err := wasm.Decode(b.Module)
	if err == nil {
		err = source.Validate()
	}
	if err != nil {
		return nil, err
	}
	options := asyncify.Options{
		Imports: b.suspends, Regardless: waitsOnlyHere, FixedTables: true,
		Only: b.Whitelist, Remove: b.Blacklist, Asserts: b.Whitelist != nil || b.Blacklist != nil,
	}
	if options.Only != nil {
		options.Remove = nil
	}
	input := b.Module
	if preemptible, hasThreads := withPreemption(source); hasThreads {
		input, options.Only, options.Remove, options.Asserts = preemptible, nil, nil, false
	}
	rewritten, warnings, err := asyncify.Transform(input, options)
	if err != nil {
		return nil, err
	}
	b.Warnings = slices.DeleteFunc(warnings, func(w string) bool { return w == asyncify.NothingUnwinds })
	m, err := wasm.Parse(rewritten)
	if err != nil {
		return nil, err
	}
	return b.finishModule(m, source)
}

func (b *build) finishModule(m, source *wasm.Module) (*module, error) {
	result := new(module)
	for fn := range m.Funcs {
		f := &m.Funcs[fn]
		result.names = append(result.names, m.FuncName(uint32(fn)))
		if f.Import != nil {
			result.imports = append(result.imports, moduleImport{*f.Import, *m.FuncType(uint32(fn)), b.suspends(f.Import.Module, f.Import.Name)})
			f.Import = &wasm.Import{Name: strconv.Itoa(fn)}
		}
	}
	for _, e := range source.Exports {
		if e.Kind == wasm.ExternFunc && !strings.HasPrefix(e.Name, "__emterp_") && !slices.Contains(entryPoints, e.Name) {
			result.exports = append(result.exports, moduleExport{e.Name, *source.FuncType(e.Index)})
		}
	}
	if err := result.exportState(m, source); err != nil {
		return nil, err
	}
	shrinkFunctions(m)
	if !result.canWait() {
		dropAsyncify(m)
	}
	if !b.Debug {
		for fn := range m.Funcs {
			m.Funcs[fn].Name = ""
		}
	}
	m.Customs = nil
	result.binary = m.Encode()
	return result, nil
}

// canWait is false if every call into the module runs to its end at once.
func (result *module) canWait() bool {
	return slices.ContainsFunc(result.imports, func(in moduleImport) bool { return in.suspends || in.Name == "event_loop" })
}

var entryPoints = []string{"_start", "_initialize", "wasi_thread_start"}

// exportState lets the JavaScript reach all that a snapshot or a switch of threads must keep.
func (result *module) exportState(m, source *wasm.Module) error {
	if m.Memories[0].Import != nil || slices.ContainsFunc(m.Tables, func(t wasm.Table) bool { return t.Import != nil }) {
		return errors.New("a module for a browser must define its own memory and tables: link it without --import-memory and --import-table")
	}
	m.Exports = slices.DeleteFunc(m.Exports, func(e wasm.Export) bool { return e.Kind != wasm.ExternFunc })
	m.Exports = append(m.Exports, wasm.Export{Name: memoryExport, Kind: wasm.ExternMemory})
	if len(m.Tables) > 0 {
		m.Exports = append(m.Exports, wasm.Export{Name: tableExport, Kind: wasm.ExternTable})
	}
	export := func(global uint32) {
		m.Exports = append(m.Exports, wasm.Export{Name: globalExport + strconv.Itoa(result.globals), Kind: wasm.ExternGlobal, Index: global})
		result.globals++
	}
	stackPointer, hasStack := source.StackPointer()
	if hasStack {
		result.stackTop = uint32(m.Globals[stackPointer].Init.Lo)
		result.stackFirst = source.HasStackFirst(result.stackTop)
		export(stackPointer)
	}
	// Asyncify's own come last, and hold nothing between an unwind and a rewind.
	for i, g := range m.Globals[:len(m.Globals)-asyncifyGlobals(m)] {
		switch {
		case g.Import != nil || g.Mutable && (g.Type == wasm.V128 || g.Type.IsRef()):
			return fmt.Errorf("global %d is imported or of type %s, and a page could not save it: keep its value in memory", i, g.Type)
		case g.Mutable && (!hasStack || uint32(i) != stackPointer):
			export(uint32(i))
		}
	}
	for i := range m.Globals {
		m.Globals[i].Name = ""
	}
	return nil
}

// asyncifyGlobals counts them. The first is the state, which is all that one of the exports reads.
func asyncifyGlobals(m *wasm.Module) int {
	fn, _ := m.Export("asyncify_get_state", wasm.ExternFunc)
	return len(m.Globals) - int(m.Funcs[fn].Facts.Globals[0])
}
