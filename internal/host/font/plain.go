package font

import (
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
)

// plainFont is a font file made of another's outlines and the least that sfnt needs besides.
// sfnt refuses a whole font for a flaw in any table, and the fonts of old games have many that FreeType overlooks.
type plainFont struct {
	front    []byte // the list of tables, and all of them but the outlines
	outlines []byte // these follow, without being copied
	// budget is how many more bytes may be read. Glyphs can be made of one another, or call subroutines,
	// so without it a small file could take any time.
	budget int
}

// readCost is charged for each read besides its bytes.
const readCost = 32

var errTooComplex = errors.New("the glyph is too complex")

func newPlainFont(t *tables) *plainFont {
	be := binary.BigEndian
	glyphs := t.maxp.u16(4)
	head, hhea, maxp, post := make([]byte, 54), make([]byte, 36), make([]byte, 32), make([]byte, 32)
	be.PutUint16(head[18:], 1) // units to the em
	be.PutUint16(head[50:], uint16(t.head.u16(50)))
	be.PutUint16(hhea[34:], 1) // advances
	be.PutUint16(maxp[4:], uint16(glyphs))
	be.PutUint16(post, 3) // the version without names
	// One map, for Windows and Unicode, in format 6 and empty.
	cmap := []byte{0, 0, 0, 1, 0, 3, 0, 1, 0, 0, 0, 12, 0, 6, 0, 10, 0, 0, 0, 0, 0, 0}
	small := map[string][]byte{"cmap": cmap, "head": head, "hhea": hhea, "hmtx": make([]byte, 4), "maxp": maxp, "post": post}

	if len(t.cff) > 0 {
		small["maxp"] = maxp[:6]
		return assemble("OTTO", small, cffTag, t.cff)
	}
	small["loca"] = wholeIndex(t, glyphs)
	return assemble("true", small, "glyf", t.glyf)
}

// wholeIndex returns loca with exactly one offset for each glyph and one for the end. Glyphs that it lacks are empty.
func wholeIndex(t *tables, glyphs uint32) []byte {
	size := 2
	if t.hasLongOffsets() {
		size = 4
	}
	index := make([]byte, size*int(glyphs+1))
	filled := copy(index, t.loca) / size * size
	for at := max(filled, size); at < len(index); at += size {
		copy(index[at:], index[at-size:at])
	}
	return index
}

func assemble(kind string, small map[string][]byte, outlinesTag string, outlines []byte) *plainFont {
	be := binary.BigEndian
	tags := append(slices.Collect(maps.Keys(small)), outlinesTag)
	slices.Sort(tags)
	front := make([]byte, 12+16*len(tags))
	copy(front, kind)
	be.PutUint16(front[4:], uint16(len(tags)))
	enter := func(tag string, size int) {
		entry := front[12+16*slices.Index(tags, tag):]
		copy(entry, tag)
		be.PutUint32(entry[8:], uint32(len(front)))
		be.PutUint32(entry[12:], uint32(size))
	}
	for _, tag := range tags {
		if data, isSmall := small[tag]; isSmall {
			enter(tag, len(data))
			front = append(front, data...)
			front = append(front, make([]byte, -len(front)&3)...)
		}
	}
	enter(outlinesTag, len(outlines))
	return &plainFont{front: front, outlines: outlines}
}

// ReadAt reads within one table, which is all that sfnt does.
func (p *plainFont) ReadAt(into []byte, at int64) (int, error) {
	p.budget -= readCost + len(into)
	if p.budget < 0 {
		return 0, errTooComplex
	}
	part := p.front
	if at >= int64(len(p.front)) {
		part, at = p.outlines, at-int64(len(p.front))
	}
	if len(into) > 0 && (at < 0 || at+int64(len(into)) > int64(len(part))) {
		return 0, io.ErrUnexpectedEOF
	}
	return copy(into, table(part).from(uint32(at))), nil
}
