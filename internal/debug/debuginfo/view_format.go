package debuginfo

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxScanned bounds the characters of a string that are looked at to print it. Repetitions let many more than maxElements show.
const maxScanned = 1 << 16

func (p *printer) view(w *view, depth int) {
	p.WriteString(w.title)
	switch {
	case w.damaged:
		p.WriteString(" <uninitialised or damaged>")
	case w.shape == shapeString:
		p.libraryString(w)
	case w.shape == shapeSmartPointer || w.shape == shapeIterator:
		p.pointee(w, depth)
	case w.count == 0:
	case w.shape == shapeOptional:
		p.WriteString(" = ")
		p.value(w.element(0), depth+1)
	case w.array != nil:
		p.WriteString(" = ")
		p.elements(*w.array, depth)
	default:
		p.WriteString(" = ")
		p.viewElements(w, depth)
	}
}

func (p *printer) viewElements(w *view, depth int) {
	p.WriteByte('{')
	i := uint32(0)
	for ; i < min(w.count, maxElements) && p.values <= maxValues; i++ {
		if i > 0 {
			p.WriteString(", ")
		}
		element := w.element(i)
		if w.shape == shapeMap {
			p.WriteByte('[')
			p.value(keyOf(element), depth+1)
			p.WriteString("] = ")
			element = mappedOf(element)
		}
		p.value(element, depth+1)
	}
	if i < w.count {
		p.WriteString("...")
	}
	p.WriteByte('}')
}

func keyOf(pair Value) Value    { return pair.part(pair.Type.fields()[0]) }
func mappedOf(pair Value) Value { return pair.part(pair.Type.fields()[1]) }

// pointee follows only the first pointer on a path, so that a linked structure stays short.
func (p *printer) pointee(w *view, depth int) {
	if w.shape == shapeIterator {
		p.WriteString("iterator")
	}
	address, _ := p.Integer(w.pointer) // the view has read it
	fmt.Fprintf(p, " %#x", address)
	target, err := p.dereference(w.pointer)
	if err != nil || address == 0 || p.isInPointee {
		return
	}
	p.WriteString(" -> ")
	p.isInPointee = true
	p.value(target, depth+1)
	p.isInPointee = false
}

func (p *printer) libraryString(w *view) {
	character := w.array.Type.elem
	scanned := w.array.part(field{typ: arrayOf(character, min(w.count, maxScanned))})
	text, _ := p.utf8Of(scanned) // the view has checked its place
	p.WriteString(characterPrefixes[character.name])
	if p.text(text); w.count > maxScanned && !strings.HasSuffix(p.String(), "...") {
		p.WriteString("...")
	}
}

var characterPrefixes = map[string]string{"wchar_t": "L", "char8_t": "u8", "char16_t": "u", "char32_t": "U"}

// utf8Of returns the text of an array of characters of any width.
func (e *Env) utf8Of(array Value) ([]byte, error) {
	data, err := e.Bytes(array)
	width := int(array.Type.elem.size)
	if width == 1 || err != nil {
		return data, err
	}
	var text []byte
	for ; len(data) >= width; data = data[width:] {
		r := rune(littleEndian(data[:width]))
		if width == 2 && utf16.IsSurrogate(r) && len(data) >= 4 {
			data = data[2:]
			r = utf16.DecodeRune(r, rune(littleEndian(data[:2])))
		}
		text = utf8.AppendRune(text, r)
	}
	return text, nil
}
