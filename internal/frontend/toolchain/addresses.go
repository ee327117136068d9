package toolchain

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// The linker makes the address of its stub null. So where a function is both called wrongly and used as a pointer,
// the objects' calls get a symbol of their own. That is weak and never defined, and so has a stub for itself alone.

const (
	weakStubPrefix = "undefined_weak:"
	// signatureMark comes between the callee's name and the call's signature, in the name of such a symbol.
	signatureMark = " as "
	relocCall     = 0
)

// relocsWithAddend are the kinds of relocation that have a fourth field.
var relocsWithAddend = []byte{3, 4, 5, 8, 9, 11, 14, 15, 16, 17, 21, 22, 23, 25}

// separateCalls does that for the named functions, in the files that the linker reads.
func (b *builder) separateCalls(inputs []linkInput, names []string) error {
	for _, input := range inputs {
		if input.arg != "" || len(names) == 0 {
			continue
		}
		var objects [][]byte
		changed := false
		err := eachObject(input.data, func(o *objectFile) {
			objects = append(objects, o.withSeparateCalls(names))
			changed = changed || len(objects[len(objects)-1]) != len(o.Source)
		})
		switch {
		case err != nil || !changed:
		case bytes.HasPrefix(input.data, []byte(archiveMagic)):
			err = b.writeArchive(input.path, objects)
		default:
			err = os.WriteFile(input.path, objects[0], 0o600)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", input.name, err)
		}
	}
	return nil
}

func (b *builder) writeArchive(path string, members [][]byte) error {
	data := []byte(archiveMagic)
	for i, member := range members {
		data = fmt.Appendf(data, "%-16s%-12d%-6d%-6d%-8d%-10d`\n%s", fmt.Sprint(i, ".o/"), 0, 0, 0, 644, len(member), member)
		if len(member)%2 != 0 {
			data = append(data, '\n')
		}
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	return b.run("indexing an archive", command(b.ctx, b.c.Archiver, []string{"s", path}))
}

func (o *objectFile) withSeparateCalls(names []string) []byte {
	var added wasm.Writer
	replacements := map[uint32]uint32{}
	for i, s := range o.symbols {
		if f, isFunc := o.function(s); isFunc && !f.defined && s.flags&flagWeak == 0 && slices.Contains(names, f.name) {
			replacements[uint32(i)] = uint32(len(o.symbols) + len(replacements))
			added.Byte(symbolFunction)
			added.U32(flagWeak | flagUndefined | flagExplicitName)
			added.U32(s.index)
			added.Name(stubPrefix + f.name + signatureMark + letters(f.signature))
		}
	}
	if len(replacements) == 0 {
		return o.Source
	}
	sections, _ := wasm.Sections(o.Source) // it has been decoded
	out := wasm.Writer(wasm.Header)
	for _, section := range sections {
		r, name := wasm.Reader{Data: section.Data}, ""
		if section.ID == wasm.SectionCustom {
			name = r.Name()
		}
		switch name {
		case "linking":
			out.Custom(name, withSymbols(&r, len(replacements), added))
		case "reloc.CODE":
			out.Custom(name, withCallsOf(&r, replacements))
		default:
			out.Raw(o.Source[section.Start:section.End])
		}
	}
	return out
}

// withSymbols copies a linking section, and adds so many encoded symbols.
func withSymbols(r *wasm.Reader, count int, symbols []byte) (out wasm.Writer) {
	for out.U32(r.U32()); r.More(); {
		kind := r.Byte()
		contents := wasm.Reader{Data: r.Bytes(r.U32())}
		if kind != symbolTable {
			out.Section(kind, contents.Data)
			continue
		}
		var total wasm.Writer
		total.Len(contents.Count() + count)
		out.Section(kind, slices.Concat(total, contents.Data[contents.Pos:], symbols))
	}
	return out
}

// withCallsOf copies a section of relocations, and replaces the symbols of calls.
func withCallsOf(r *wasm.Reader, replacements map[uint32]uint32) (out wasm.Writer) {
	out.U32(r.U32()) // the section that they are for
	count := r.Count()
	out.Len(count)
	for range count {
		kind, offset, symbol := r.Byte(), r.U32(), r.U32()
		if replacement, replaced := replacements[symbol]; replaced && kind == relocCall {
			symbol = replacement
		}
		out.Byte(kind)
		out.U32(offset)
		out.U32(symbol)
		if slices.Contains(relocsWithAddend, kind) {
			out.Signed(r.Signed(64))
		}
	}
	return out
}
