package toolchain

import (
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// symbols is what the link depends on in a program's objects.
type symbols struct {
	mains     map[string]wasm.FuncType // the names under which main, or what calls it, is defined
	undefined map[string]bool
	kept      []string // functions marked EMSCRIPTEN_KEEPALIVE in objects
	archived  []string // the same in archives
	bindings  bool     // something is exported to Go, or imported from it
	debug     bool
}

func newSymbols() *symbols {
	return &symbols{mains: map[string]wasm.FuncType{}, undefined: map[string]bool{}}
}

// read adds the symbols of an object or an archive.
func (s *symbols) read(data []byte) error {
	return eachObject(data, func(o *objectFile) {
		s.debug = s.debug || o.Custom(".debug_line") != nil
		kept := &s.kept
		if o.archived {
			kept = &s.archived
		}
		for _, symbol := range o.symbols {
			s.add(o.Module, symbol, kept)
		}
	})
}

func (s *symbols) add(m *wasm.Module, symbol objectSymbol, kept *[]string) {
	name, flags, index := symbol.name, symbol.flags, symbol.index
	if symbol.kind == symbolData && flags&flagUndefined != 0 {
		s.undefined[name] = true
	}
	if symbol.kind != symbolFunction || flags&flagLocal != 0 && flags&flagExported == 0 || uint64(index) >= uint64(len(m.Funcs)) {
		return
	}
	switch f := m.Funcs[index]; {
	case f.Import != nil && name == "":
		s.undefined[f.Import.Name] = true
	case f.Import != nil:
		builtIn := f.Import.Module == "emterp" || strings.HasPrefix(f.Import.Module, "wasi_") || strings.HasPrefix(f.Import.Name, "emscripten_")
		s.bindings = s.bindings || !builtIn
	case name == "main" || name == "__main_argc_argv" || name == "__main_void" || name == "_start":
		if uint64(f.Type) < uint64(len(m.Types)) {
			s.mains[name] = m.Types[f.Type]
		}
	case name == "__original_main":
	case flags&flagExported != 0:
		s.bindings = true
	case flags&flagNoStrip != 0:
		*kept, s.bindings = append(*kept, name), true
	}
}

// refersTo reports whether an undefined symbol starts with one of the prefixes.
func (s *symbols) refersTo(prefixes ...string) bool {
	return s.anyUndefined(strings.HasPrefix, prefixes)
}

// mentions reports whether an undefined symbol contains one of the parts.
func (s *symbols) mentions(parts ...string) bool { return s.anyUndefined(strings.Contains, parts) }

func (s *symbols) anyUndefined(has func(name, part string) bool, parts []string) bool {
	for name := range s.undefined {
		for _, part := range parts {
			if has(name, part) {
				return true
			}
		}
	}
	return false
}
