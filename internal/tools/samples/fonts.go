package samples

import (
	"bytes"
	"encoding/binary"
	"slices"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
)

var be = binary.BigEndian

// TableEntry returns a table's place in the list of a font: its tag, checksum, offset and length.
func TableEntry(file []byte, tag string) []byte {
	at := bytes.Index(file, []byte(tag))
	return file[at : at+16]
}

// Table returns a table's bytes, in place.
func Table(file []byte, tag string) []byte {
	return file[be.Uint32(TableEntry(file, tag)[8:]):][:be.Uint32(TableEntry(file, tag)[12:])]
}

// Glyph returns a character's index in Go's font.
func Glyph(character rune) uint16 {
	parsed, _ := sfnt.Parse(goregular.TTF)
	glyph, _ := parsed.GlyphIndex(nil, character)
	return uint16(glyph)
}

// Outline returns the data of a glyph of Go's font, and all that follows it.
func Outline(file []byte, glyph uint16) []byte {
	start := 2 * int(be.Uint16(Table(file, "loca")[2*glyph:]))
	return Table(file, "glyf")[start:]
}

// SloppyFont has flaws that FreeType overlooks and sfnt does not.
func SloppyFont() []byte {
	file := slices.Clone(goregular.TTF)
	be.PutUint32(TableEntry(file, "hmtx")[12:], uint32(len(Table(file, "hmtx"))+2))
	be.PutUint32(TableEntry(file, "loca")[12:], uint32(len(Table(file, "loca"))+2))
	be.PutUint32(Table(file, "post"), 0x00025000)
	cmap, name := TableEntry(file, "cmap"), TableEntry(file, "name")
	for i := range cmap {
		cmap[i], name[i] = name[i], cmap[i]
	}
	return file
}

// NestedFont makes the letter A of six copies of B, that of six of C, and so on: 6 to the 7th in all.
func NestedFont() []byte {
	file := slices.Clone(goregular.TTF)
	for letter := 'A'; letter < 'H'; letter++ {
		const copies, offsetsAreXY, moreFollow = 6, 0x02, 0x20
		data := Outline(file, Glyph(letter))
		be.PutUint16(data, 0xffff)
		for i := range copies {
			part := data[10+6*i:]
			copy(part, []byte{0, offsetsAreXY | moreFollow, 0, 0, 0, 0})
			be.PutUint16(part[2:], Glyph(letter+1))
		}
		data[10+6*(copies-1)+1] = offsetsAreXY
	}
	return file
}

// FontCollection joins fonts into one file.
func FontCollection(fonts ...[]byte) []byte {
	file := be.AppendUint32([]byte("ttcf\x00\x01\x00\x00"), uint32(len(fonts)))
	file = append(file, make([]byte, 4*len(fonts))...)
	for i, font := range fonts {
		file = append(file, make([]byte, -len(file)&3)...)
		start := len(file)
		be.PutUint32(file[12+4*i:], uint32(start))
		file = append(file, font...)
		for table := range int(be.Uint16(font[4:])) {
			offset := file[start+12+16*table+8:]
			be.PutUint32(offset, be.Uint32(offset)+uint32(start))
		}
	}
	return file
}
