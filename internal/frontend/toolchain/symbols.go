package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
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

// From the symbol table of WebAssembly's object file conventions.
const (
	symbolTable = 8

	symbolFunction = 0
	symbolData     = 1
	symbolSection  = 3

	flagLocal        = 0x02
	flagUndefined    = 0x10
	flagExported     = 0x20
	flagExplicitName = 0x40
	flagNoStrip      = 0x80
)

const archiveMagic = "!<arch>\n"

var errNotObject = errors.New("not a C or C++ source, a WebAssembly object or an archive; rebuild it with `emterp cc -c`")

// read adds the symbols of an object or an archive.
func (s *symbols) read(data []byte) error {
	rest, isArchive := bytes.CutPrefix(data, []byte(archiveMagic))
	if !isArchive {
		return s.readObject(data, &s.kept)
	}
	const headerSize = 60
	for len(rest) >= headerSize {
		name := strings.TrimSpace(string(rest[:16]))
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[48:58])))
		if rest = rest[headerSize:]; err != nil || size < 0 || size > len(rest) {
			return errors.New("the archive is damaged")
		}
		member := rest[:size]
		rest = rest[min(size+size%2, len(rest)):]
		if length, ok := strings.CutPrefix(name, "#1/"); ok { // BSD puts the name before the contents
			n, _ := strconv.Atoi(length)
			n = min(max(n, 0), size)
			name, member = strings.TrimRight(string(member[:n]), "\x00"), member[n:]
		}
		if name == "/" || name == "//" || name == "/SYM64/" || strings.HasPrefix(name, "__.SYMDEF") {
			continue
		}
		if err := s.readObject(member, &s.archived); err != nil {
			return fmt.Errorf("member %s: %w", strings.TrimSuffix(name, "/"), err)
		}
	}
	return nil
}

func (s *symbols) readObject(data []byte, kept *[]string) error {
	m, err := wasm.Decode(data)
	if errors.Is(err, wasm.ErrNotWasm) || err == nil && m.Custom("linking") == nil {
		return errNotObject
	} else if err != nil {
		return err
	}
	s.debug = s.debug || m.Custom(".debug_line") != nil
	linking := wasm.Reader{Data: m.Custom("linking")}
	for linking.U32(); linking.More() && linking.Err == nil; {
		kind := linking.Byte()
		table := wasm.Reader{Data: linking.Bytes(linking.U32())}
		if kind != symbolTable {
			continue
		}
		for table.U32(); table.More() && table.Err == nil; {
			s.readSymbol(m, &table, kept)
		}
		return table.Err
	}
	return linking.Err
}

func (s *symbols) readSymbol(m *wasm.Module, r *wasm.Reader, kept *[]string) {
	kind, flags := r.Byte(), r.U32()
	defined := flags&flagUndefined == 0
	name, index := "", uint32(0)
	if kind != symbolData {
		index = r.U32()
	}
	if kind == symbolData || kind != symbolSection && (defined || flags&flagExplicitName != 0) {
		name = string(r.Bytes(r.U32()))
	}
	if kind == symbolData && defined {
		_, _, _ = r.U32(), r.U32(), r.U32() // segment, offset and size
	} else if kind == symbolData {
		s.undefined[name] = true
	}
	if kind != symbolFunction || flags&flagLocal != 0 && flags&flagExported == 0 || uint64(index) >= uint64(len(m.Funcs)) {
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
