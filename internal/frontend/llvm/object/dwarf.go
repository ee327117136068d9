package object

import (
	"debug/dwarf"
	"encoding/binary"

	"github.com/emterp/emterp/internal/wasm"
)

// Numbers of DWARF 4 that debug/dwarf does not export.
const (
	dwarfVersion = 4

	formAddr      = 0x01
	formData4     = 0x06
	formString    = 0x08
	formUdata     = 0x0f
	formSecOffset = 0x17

	lineAdvancePC   = 2
	lineAdvanceLine = 3
	lineSetFile     = 4
	lineSetColumn   = 5
	linePrologueEnd = 10
	lineEndSequence = 1 // extended
	lineSetAddress  = 2 // extended

	lineBase   = -5
	lineRange  = 14
	opcodeBase = 13

	abbrevUnit       = 1
	abbrevSubprogram = 2
)

var abbreviations = []byte{
	abbrevUnit, byte(dwarf.TagCompileUnit), 1,
	byte(dwarf.AttrName), formString, byte(dwarf.AttrCompDir), formString, byte(dwarf.AttrStmtList), formSecOffset,
	byte(dwarf.AttrLowpc), formAddr, byte(dwarf.AttrRanges), formSecOffset, 0, 0,
	abbrevSubprogram, byte(dwarf.TagSubprogram), 0,
	byte(dwarf.AttrName), formString, byte(dwarf.AttrLowpc), formAddr, byte(dwarf.AttrHighpc), formData4,
	byte(dwarf.AttrDeclFile), formUdata, byte(dwarf.AttrDeclLine), formUdata, 0, 0,
	0,
}

// debugSection holds numbers that are right for a finished module, and relocations for an object.
type debugSection struct {
	wasm.Writer
	name   string
	symbol Symbol
	relocs []Reloc
}

func (s *debugSection) word(v uint32) { s.Writer = binary.LittleEndian.AppendUint32(s.Writer, v) }

func (s *debugSection) text(text string) { s.Writer = append(append(s.Writer, text...), 0) }

func (s *debugSection) relocated(kind RelocKind, symbol *Symbol, base, addend uint32) {
	s.relocs = append(s.relocs, Reloc{At: uint32(len(s.Writer)), Kind: kind, Symbol: symbol, Addend: int32(addend)})
	s.word(base + addend)
}

func (s *debugSection) address(b *body, offset uint32) {
	s.relocated(codeOffset, b.symbol, b.start, offset)
}

// endOf writes the offset of whatever is next written to other.
func (s *debugSection) endOf(other *debugSection) {
	s.relocated(sectionOffset, &other.symbol, 0, uint32(len(other.Writer)))
}

// length writes a word that done fills with the number of bytes after it.
func (s *debugSection) length() (done func()) {
	s.word(0)
	start := uint32(len(s.Writer))
	return func() { putWord(s.Writer, start-4, uint32(len(s.Writer))-start) }
}

// debugSections describes the functions that have a Source, in a compilation unit for each of their units.
func debugSections(bodies []body) []*debugSection {
	var names []string
	units := map[string][]*body{}
	for i := range bodies {
		if source := bodies[i].symbol.Code.Source; source != nil {
			if units[source.Unit] == nil {
				names = append(names, source.Unit)
			}
			units[source.Unit] = append(units[source.Unit], &bodies[i])
		}
	}
	if len(names) == 0 {
		return nil
	}
	abbrev := &debugSection{name: ".debug_abbrev", Writer: abbreviations}
	info, ranges, line := &debugSection{name: ".debug_info"}, &debugSection{name: ".debug_ranges"}, &debugSection{name: ".debug_line"}
	for _, name := range names {
		done := info.length()
		info.Raw([]byte{dwarfVersion, 0})
		info.relocated(sectionOffset, &abbrev.symbol, 0, 0)
		info.Raw([]byte{4, abbrevUnit})
		info.text(name)
		info.text(units[name][0].symbol.Code.Source.CompDir)
		info.endOf(line)
		info.word(0)
		info.endOf(ranges)
		files := line.lineTable(units[name])
		for _, b := range units[name] {
			source := b.symbol.Code.Source
			info.Byte(abbrevSubprogram)
			info.text(source.Name)
			info.address(b, 0)
			info.word(b.size)
			info.U32(files[source.File])
			info.U32(source.Line)
			ranges.address(b, 0)
			ranges.address(b, b.size)
		}
		info.Byte(0)
		done()
		ranges.Raw(make([]byte, 8))
	}
	return []*debugSection{abbrev, info, ranges, line}
}

// lineTable writes one unit's line program and returns the numbers of its files.
func (s *debugSection) lineTable(bodies []*body) map[string]uint32 {
	defer s.length()()
	s.Raw([]byte{dwarfVersion, 0})
	headerDone := s.length()
	s.Raw([]byte{1, 1, 1, lineBase & 0xff, lineRange, opcodeBase})
	s.Raw([]byte{0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1}) // operands of each standard opcode
	s.Byte(0)                                         // no directories: file names are whole
	files := map[string]uint32{}
	addFile := func(name string) {
		if files[name] == 0 {
			files[name] = uint32(len(files) + 1)
			s.text(name)
			s.Raw([]byte{0, 0, 0})
		}
	}
	for _, b := range bodies {
		addFile(b.symbol.Code.Source.File)
		for _, row := range b.rows {
			addFile(row.File)
		}
	}
	s.Byte(0)
	headerDone()
	for _, b := range bodies {
		s.sequence(b, files)
	}
	return files
}

func (s *debugSection) sequence(b *body, files map[string]uint32) {
	s.Raw([]byte{0, 5, lineSetAddress})
	s.address(b, 0)
	last := Row{Position: Position{Line: 1}}
	for i, row := range b.rows {
		switch i {
		case 0:
			row.At = 0
		case 1:
			s.Byte(linePrologueEnd)
		}
		if row.File != last.File {
			s.Byte(lineSetFile)
			s.U32(files[row.File])
		}
		if row.Column != last.Column {
			s.Byte(lineSetColumn)
			s.U32(row.Column)
		}
		s.advance(row.At-last.At, int64(row.Line)-int64(last.Line))
		last = row
	}
	s.Byte(lineAdvancePC)
	s.U32(b.size - last.At)
	s.Raw([]byte{0, 1, lineEndSequence})
}

// advance adds a row, with one special opcode where the steps are small.
func (s *debugSection) advance(bytes uint32, lines int64) {
	if lines < lineBase || lines >= lineBase+lineRange {
		s.Byte(lineAdvanceLine)
		s.Signed(lines)
		lines = 0
	}
	if bytes >= (256-opcodeBase)/lineRange {
		s.Byte(lineAdvancePC)
		s.U32(bytes)
		bytes = 0
	}
	s.Byte(byte(opcodeBase + lines - lineBase + lineRange*int64(bytes)))
}
