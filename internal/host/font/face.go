package font

import (
	"encoding/binary"
	"errors"
	"fmt"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// table is a part of a font file. Reading beyond it gives zeros.
type table []byte

func (t table) from(at uint32) table { return t[min(uint64(at), uint64(len(t))):] }

func (t table) upTo(size uint32) table { return t[:min(uint64(size), uint64(len(t)))] }

func (t table) u16(at uint32) uint32 {
	if rest := t.from(at); len(rest) >= 2 {
		return uint32(binary.BigEndian.Uint16(rest))
	}
	return 0
}

func (t table) u32(at uint32) uint32 { return t.u16(at)<<16 | t.u16(at+2) }

// tables are those of a face that its outlines depend on.
type tables struct {
	head, hhea, hmtx, maxp table
	loca, glyf             table // TrueType's outlines
	cff                    table // or PostScript's
}

// cffTag is padded, since every tag has four characters.
const cffTag = "CFF "

func findTables(file table, directory uint32) tables {
	var t tables
	wanted := map[string]*table{
		"head": &t.head, "hhea": &t.hhea, "hmtx": &t.hmtx, "maxp": &t.maxp,
		"loca": &t.loca, "glyf": &t.glyf, cffTag: &t.cff,
	}
	list := file.from(directory)
	for i := range list.u16(4) {
		entry := list.from(12 + 16*i)
		if found := wanted[string(entry.upTo(4))]; found != nil && *found == nil {
			*found = file.from(entry.u32(8)).upTo(entry.u32(12))
		}
	}
	return t
}

func (t *tables) hasLongOffsets() bool { return t.head.u16(50) != 0 }

// shift returns how far to the right a TrueType glyph moves, so that its box starts at its left side bearing.
func (t *tables) shift(glyph uint32) int16 {
	start := 2 * t.loca.u16(2*glyph)
	if t.hasLongOffsets() {
		start = t.loca.u32(4 * glyph)
	}
	bearing := t.hmtx.u16(4*glyph + 2)
	if advances := t.hhea.u16(34); glyph >= advances {
		bearing = t.hmtx.u16(2*advances + 2*glyph)
	}
	return int16(bearing - t.glyf.from(start).u16(2))
}

// face is valid as long as the bytes of its file are.
type face struct {
	tables
	source *plainFont
	font   *sfnt.Font
}

var errNoOutlines = errors.New("the font has no outlines")

// Limits on what sfnt may read, in the units of plainFont.budget.
const (
	openBudget  = 16 << 20
	glyphBudget = 256 << 10
)

func openFace(file []byte, directory uint32) (f *face, err error) {
	defer recoverDamage(&err)
	f = &face{tables: findTables(file, directory)}
	if len(f.cff) == 0 && (len(f.loca) == 0 || len(f.glyf) == 0) {
		return nil, errNoOutlines
	}
	f.source = newPlainFont(&f.tables)
	f.source.budget = openBudget
	f.font, err = sfnt.ParseReaderAt(f.source)
	return f, err
}

func (f *face) outline(glyph uint16) (shape outline, err error) {
	defer recoverDamage(&err)
	f.source.budget = glyphBudget
	// The plain font has one unit to the em, so at this size the numbers are the font's own.
	segments, err := f.font.LoadGlyph(nil, sfnt.GlyphIndex(glyph), 1, nil)
	var shift fixed.Int26_6
	if len(f.cff) == 0 {
		shift = fixed.Int26_6(f.shift(uint32(glyph)))
	}
	for i := range segments {
		for j, p := range segments[i].Args {
			segments[i].Args[j] = fixed.Point26_6{X: p.X + shift, Y: -p.Y}
		}
	}
	return outline(segments), err
}

// recoverDamage keeps a guest's file from ending the host, should sfnt miss a check.
func recoverDamage(err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("the font is damaged: %v", problem)
	}
}
