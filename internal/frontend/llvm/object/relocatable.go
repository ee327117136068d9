package object

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// Numbers of the linking convention, github.com/WebAssembly/tool-conventions/blob/main/Linking.md.
const (
	linkingVersion = 2

	subsectionSegments     = 5
	subsectionConstructors = 6
	subsectionSymbols      = 8

	symbolFunc    = 0
	symbolData    = 1
	symbolGlobal  = 2
	symbolSection = 3

	flagHidden       = 0x04
	flagUndefined    = 0x10
	flagExported     = 0x20
	flagExplicitName = 0x40
	flagKeep         = 0x80
)

// maxObjectData bounds an object's variables, which it must spell out even where they are zero.
const maxObjectData = 1 << 30

type objectWriter struct {
	builder
	symbols    []*Symbol
	numbers    map[*Symbol]uint32 // places in the symbol table, which the stack pointer begins
	segments   wasm.Writer
	dataRelocs []Reloc
}

// Relocatable writes an object file. The symbols come from Reachable, and include the constructors.
func Relocatable(symbols []*Symbol, constructors []Constructor) ([]byte, error) {
	o := objectWriter{builder: newBuilder(), symbols: symbols, numbers: make(map[*Symbol]uint32, len(symbols))}
	o.addImports()
	for i, s := range symbols {
		o.numbers[s] = uint32(i + 1)
		if s.Code != nil {
			o.addFunc(s, nil)
		}
	}
	for _, s := range symbols {
		o.exportFunc(s)
	}
	o.placeCode(o.immediate)
	if err := o.addData(); err != nil {
		return nil, err
	}
	out := wasm.Writer(o.module.Encode())
	sections, err := wasm.Sections(out)
	if err != nil {
		return nil, err
	}
	debug := debugSections(o.bodies)
	for _, section := range debug {
		out.Custom(section.name, section.Writer)
	}
	out.Custom("linking", o.linking(constructors, len(sections), len(debug)))
	for i, section := range sections {
		switch section.ID {
		case wasm.SectionCode:
			o.writeRelocs(&out, "CODE", i, o.relocs)
		case wasm.SectionData:
			o.writeRelocs(&out, "DATA", i, o.dataRelocs)
		}
	}
	for i, section := range debug {
		o.numbers[&section.symbol] = uint32(len(symbols) + 1 + i)
	}
	for i, section := range debug {
		o.writeRelocs(&out, section.name, len(sections)+i, section.relocs)
	}
	return out, nil
}

func (o *objectWriter) addImports() {
	env := func(name string) *wasm.Import { return &wasm.Import{Module: "env", Name: name} }
	m := &o.module
	m.Memories = []wasm.Memory{{Import: env("__linear_memory")}}
	m.Tables = []wasm.Table{{Elem: wasm.FuncRef, Import: env("__indirect_function_table")}}
	m.Globals = []wasm.Global{{Type: wasm.I32, Mutable: true, Import: env(stackPointerName)}}
	for _, s := range o.symbols {
		switch {
		case s.Import != nil:
			o.addFunc(s, s.Import)
		case s.Type != nil && !s.Defined():
			o.addFunc(s, env(s.Name))
		}
	}
}

// immediate leaves five bytes for the linker to fill.
func (o *objectWriter) immediate(w *wasm.Writer, r *Reloc) {
	var n uint32
	switch r.Kind {
	case FuncIndex:
		s, _ := r.Symbol.target()
		n = o.index[s]
	case TypeIndex:
		n = o.typeIndex(r.Type)
	}
	*w = append(*w, byte(n)|0x80, byte(n>>7)|0x80, byte(n>>14)|0x80, byte(n>>21)|0x80, byte(n>>28))
}

// addData gives each variable a segment, so that the linker can drop the unused ones.
func (o *objectWriter) addData() error {
	variables := slices.DeleteFunc(slices.Clone(o.symbols), func(s *Symbol) bool { return s.Data == nil })
	o.segments.Len(len(variables))
	at := lebSize(uint32(len(variables)))
	for i, s := range variables {
		d := s.Data
		if uint64(at)+uint64(d.Size) > maxObjectData {
			return errors.New("the variables of a program that uses libc are limited to 1 GiB: allocate large ones with malloc")
		}
		prefix, contents := ".data.", d.Bytes
		switch {
		case contents == nil:
			prefix, contents = ".bss.", make([]byte, d.Size)
		case d.ReadOnly:
			prefix = ".rodata."
		}
		o.index[s] = uint32(i)
		o.module.Datas = append(o.module.Datas, wasm.Data{Offset: i32(0), Bytes: contents})
		o.segments.Name(cmp.Or(d.Section, prefix+s.Name))
		o.segments.Len(bits.TrailingZeros32(d.Align))
		o.segments.U32(0)
		at += 4 + lebSize(d.Size) // the mode, i32.const 0, end and the size
		for _, r := range d.Relocs {
			r.At += at
			o.dataRelocs = append(o.dataRelocs, r)
		}
		at += d.Size
	}
	return nil
}

func (o *objectWriter) linking(constructors []Constructor, firstDebug, debugCount int) []byte {
	var w, table, inits wasm.Writer
	table.Len(1 + len(o.symbols) + debugCount)
	table.Raw([]byte{symbolGlobal, flagUndefined, 0})
	for _, s := range o.symbols {
		o.writeSymbol(&table, s)
	}
	for i := range debugCount {
		table.Raw([]byte{symbolSection, byte(Local)})
		table.Len(firstDebug + i)
	}
	inits.Len(len(constructors))
	for _, c := range constructors {
		inits.U32(c.Priority)
		inits.U32(o.numbers[c.Func])
	}
	w.U32(linkingVersion)
	w.Section(subsectionSymbols, table)
	w.Section(subsectionSegments, o.segments)
	w.Section(subsectionConstructors, inits)
	return w
}

func (o *objectWriter) writeSymbol(w *wasm.Writer, s *Symbol) {
	flags := uint32(s.Binding)
	set := func(flag uint32, on bool) {
		if on {
			flags |= flag
		}
	}
	set(flagHidden, s.Hidden)
	set(flagUndefined, !s.Defined())
	set(flagExported, s.Export != "")
	set(flagExplicitName, s.Import != nil)
	set(flagKeep, s.Keep)
	target, offset := s.target()
	if s.Type != nil {
		w.Byte(symbolFunc)
		w.U32(flags)
		w.U32(o.index[target])
		if s.Defined() || s.Import != nil {
			w.Name(s.Name)
		}
		return
	}
	w.Byte(symbolData)
	w.U32(flags)
	w.Name(s.Name)
	if s.Defined() {
		w.U32(o.index[target])
		w.U32(uint32(offset))
		w.U32(target.Data.Size - uint32(offset))
	}
}

func (o *objectWriter) writeRelocs(out *wasm.Writer, name string, section int, relocs []Reloc) {
	w := make(wasm.Writer, 0, 8*len(relocs)+10)
	w.Len(section)
	w.Len(len(relocs))
	for _, r := range relocs {
		w.Byte(byte(r.Kind))
		w.U32(r.At)
		if r.Kind == TypeIndex {
			w.U32(o.typeIndex(r.Type))
		} else {
			w.U32(o.numbers[r.Symbol])
		}
		switch r.Kind {
		case MemoryOffset, MemoryAddress, MemoryAddressInData, codeOffset, sectionOffset:
			w.Signed(int64(r.Addend))
		}
	}
	out.Custom("reloc."+name, w)
}
