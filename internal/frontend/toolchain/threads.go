package toolchain

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// threadFlags keep atomics and thread-local variables, which clang otherwise turns into plain ones.
// They change other code too, so C gets them only where it has either.
var threadFlags = []string{"-matomics", "-mbulk-memory", "-ftls-model=local-exec"}

// lostThreadSupport reports whether an object says that clang has done that to it.
func lostThreadSupport(object []byte) bool {
	m, err := wasm.Decode(object)
	return err == nil && bytes.Contains(m.Custom("target_features"), []byte("-\x0ashared-mem"))
}

// StartsThreads reports whether a linked module can start a thread.
func StartsThreads(module []byte) bool {
	m, err := wasm.Decode(module)
	return err == nil && slices.ContainsFunc(m.Exports, func(e wasm.Export) bool { return e.Name == "wasi_thread_start" })
}

var errThreadLink = errors.New("the linker has laid out the program's threads in a way that emterp does not know: use lld 14 or later")

// linkThreads links a module and, if it starts threads, marks the functions from the archives that have no locks.
func (b *builder) linkThreads(unlocked []string, link func(flags ...string) ([]byte, error)) ([]byte, error) {
	if module, err := link(); err != nil || !StartsThreads(module) {
		return module, err
	}
	path, err := b.scratch("module.map")
	if err != nil {
		return nil, err
	}
	module, err := link("-Map=" + path)
	if err != nil {
		return nil, err
	}
	linkMap, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := wasm.Decode(module)
	if err != nil {
		return nil, err
	}
	library, count := libraryBits(string(linkMap), unlocked)
	if count != len(m.Funcs)-m.ImportedFuncs() {
		return nil, errThreadLink
	}
	w := wasm.Writer(module)
	w.Custom(wasm.LibrarySection, library)
	return w, nil
}

// libraryBits reads which archive each function has come from.
func libraryBits(linkMap string, unlocked []string) (section []byte, count int) {
	section = []byte{1}
	_, code, _ := strings.Cut(linkMap, " CODE\n")
	for line := range strings.Lines(code) {
		// After three numbers, a section's name is indented least, then a function's file, and its symbols most.
		const nameColumn, fileIndent = 27, 8
		name := line[min(nameColumn, len(line)):]
		indent := len(name) - len(strings.TrimLeft(name, " "))
		if indent < fileIndent {
			break
		} else if indent > fileIndent {
			continue
		}
		if count%8 == 0 {
			section = append(section, 0)
		}
		if slices.ContainsFunc(unlocked, func(archive string) bool { return strings.HasPrefix(name[indent:], archive+"(") }) {
			section[len(section)-1] |= 1 << (count % 8)
		}
		count++
	}
	return section, count
}

// withoutLocks leaves the C libraries of some. libc++ has locks of its own.
func withoutLocks(archives []string) []string {
	return slices.DeleteFunc(slices.Clone(archives), func(path string) bool { return strings.Contains(filepath.Base(path), "c++") })
}

// The functions of the runtime's thread_layout.c.
const localsExample, localsStart, localsSize = "__emterp_locals_example", "__emterp_locals_start", "__emterp_locals_size"

// placeLocals lets each thread have its own thread-local variables, in the module's own bytes. For a memory that is not
// shared, the linker makes their base a constant, and does not tell their size. Some versions also add the base twice.
func placeLocals(m *wasm.Module) error {
	example, start, size := constantIn(m, localsExample), constantIn(m, localsStart), constantIn(m, localsSize)
	if example == nil {
		return nil
	}
	base := slices.IndexFunc(m.Globals, func(g wasm.Global) bool { return g.Name == "__tls_base" && g.Import == nil })
	if base < 0 || start == nil || size == nil {
		return errThreadLink
	}
	address, offset := m.Globals[base].Init.Lo, uint64((&wasm.Reader{Data: example}).U32())
	segment := slices.IndexFunc(m.Datas, func(d wasm.Data) bool {
		return d.Mode == wasm.Active && d.Offset.Lo <= cmp.Or(address, offset) && cmp.Or(address, offset) < d.Offset.Lo+uint64(len(d.Bytes))
	})
	if segment < 0 {
		return errThreadLink
	}
	locals := m.Datas[segment]
	overwriteNumber(start, uint32(locals.Offset.Lo))
	overwriteNumber(size, uint32(len(locals.Bytes)))
	definition := globalDefinition(m, base)
	definition[1] = 1 // it is mutable
	if offset >= locals.Offset.Lo {
		overwriteNumber(definition[3:len(definition)-1], 0)
	}
	return nil
}

// withoutLayoutExports returns the bytes of a module that placeLocals is done with.
func withoutLayoutExports(m *wasm.Module) ([]byte, error) {
	if constantIn(m, localsExample) == nil {
		return m.Source, nil
	}
	p, err := newPatch(m.Source) // only the bytes hold the changed global
	if err != nil {
		return nil, err
	}
	p.dropExports([]string{localsExample, localsStart, localsSize})
	return p.finish()
}

// constantIn returns the bytes of the first i32.const in an exported function, if the linker has filled it in.
func constantIn(m *wasm.Module, export string) []byte {
	fn, found := exportedFunc(m, export)
	if !found {
		return nil
	}
	var in wasm.Instr
	for r := (wasm.Reader{Data: m.Funcs[fn].Code}); r.More(); {
		before := r.Pos
		if r.Instr(&in); in.Op == wasm.OpI32Const && r.Pos-before == 1+paddedSize {
			return r.Data[before+1 : r.Pos]
		}
	}
	return nil
}

// globalDefinition returns the bytes of a defined global: its type, whether it is mutable, one instruction, and end.
func globalDefinition(m *wasm.Module, index int) (definition []byte) {
	sections, _ := wasm.Sections(m.Source) // it has been decoded
	r := wasm.Reader{Data: sections[slices.IndexFunc(sections, func(s wasm.Section) bool { return s.ID == wasm.SectionGlobal })].Data}
	for i := len(m.Globals) - int(r.U32()); i <= index; i++ {
		before := r.Pos
		r.Bytes(2)
		r.Instr(new(wasm.Instr))
		r.Byte()
		definition = r.Data[before:r.Pos]
	}
	return definition
}
