package debuginfo

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These bound the text of one value, as gdb's defaults do.
const (
	maxElements = 200 // of one array or string
	maxValues   = 4000
	maxDepth    = 20
	minRepeats  = 10
)

type printer struct {
	*Env
	strings.Builder
	letter byte
	values int
	// isInPointee is set inside what a smart pointer or an iterator leads to.
	isInPointee bool
}

// Format prints a value as gdb does. letter is zero, or one of gdb's formats x, d, u, o, t and c.
func (e *Env) Format(v Value, letter byte) string {
	p := printer{Env: e, letter: letter}
	p.value(v, 0)
	return p.String()
}

// FormatAlone is Format for a value outside a list, where a pointer shows its type.
func (e *Env) FormatAlone(v Value, letter byte) string {
	t := v.Type
	if _, err := e.Bytes(v); err == nil && letter == 0 && (t.kind == kindReference || t.kind == kindPointer && t.elem.kind != kindChar) {
		return fmt.Sprintf("(%s) %s", t, e.Format(v, 0))
	}
	return e.Format(v, letter)
}

// Check returns why a value cannot be read, unless that is the optimiser's doing.
func (e *Env) Check(v Value) error {
	if _, err := e.Bytes(v); !errors.Is(err, errOptimizedOut) {
		return err
	}
	return nil
}

func (p *printer) value(v Value, depth int) {
	p.values++
	t := v.Type
	data, err := p.Bytes(v)
	isPartial := err != nil && v.absent != nil && (t.kind == kindStruct || t.kind == kindArray)
	switch {
	case errors.Is(err, errOptimizedOut) && !isPartial:
		p.WriteString("<optimized out>")
	case err != nil && !isPartial:
		fmt.Fprintf(p, "<error: %v>", err)
	case depth > maxDepth || p.values > maxValues:
		p.WriteString("...")
	case t.kind == kindStruct:
		p.object(v, depth)
	case t.kind == kindArray && t.count == 0 && v.inMemory:
		p.value(integer(pointerTo(t.elem), uint64(v.address)), depth+1)
	case t.kind == kindArray && t.elem.kind == kindChar && p.letter == 0 && !isPartial:
		p.text(bytes.TrimSuffix(data, []byte{0}))
	case t.kind == kindArray:
		p.elements(v, depth)
	case t.kind == kindReference:
		target, _ := p.Referent(v)
		fmt.Fprintf(p, "@%#x: ", target.address)
		p.value(target, depth+1)
	case p.letter != 0 && (t.isInteger() || t.kind == kindPointer):
		p.WriteString(FormatBytes(data, p.letter))
	default:
		p.scalar(t, data)
	}
}

// FormatBytes prints little-endian bytes in one of the formats of Env.Format, or with f as a float.
func FormatBytes(data []byte, letter byte) string {
	switch x := bigInteger(data, letter == 'd'); letter {
	case 'x':
		return fmt.Sprintf("%#x", x)
	case 'o':
		return fmt.Sprintf("%#o", x)
	case 't':
		return x.Text(2)
	case 'f':
		return formatFloat(data)
	case 'c':
		low := byte(littleEndian(data))
		return fmt.Sprintf("%d '%s'", int8(low), escape(low, '\''))
	default:
		return x.String()
	}
}

func (p *printer) scalar(t *Type, data []byte) {
	x := extend(littleEndian(data), 8*t.size, t.signed)
	switch {
	case t.kind == kindChar:
		fmt.Fprintf(p, "%d '%s'", int64(x), escape(byte(x), '\''))
	case t.kind == kindBool && x <= 1:
		p.WriteString(strconv.FormatBool(x == 1))
	case t.kind == kindEnum:
		p.WriteString(t.enumerator(x))
	case t.isInteger():
		p.WriteString(bigInteger(data, t.signed).String())
	case t.kind == kindFloat:
		p.WriteString(formatFloat(data))
	case t.kind == kindComplex:
		fmt.Fprintf(p, "%s + %si", formatFloat(data[:len(data)/2]), formatFloat(data[len(data)/2:]))
	case t.kind == kindPointer:
		p.pointer(t.elem, uint32(x))
	default:
		fmt.Fprintf(p, "<%s>", strings.Trim(t.String(), "<>"))
	}
}

func formatFloat(data []byte) string {
	switch x := decodeFloat(data); {
	case math.IsNaN(x):
		return "nan"
	case len(data) == 16 && !decodeQuad(data).IsInf():
		return decodeQuad(data).Text('g', 18)
	case math.IsInf(x, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+"))
	case len(data) == 4:
		return strconv.FormatFloat(x, 'g', 9, 64)
	default:
		return strconv.FormatFloat(x, 'g', 17, 64)
	}
}

// enumerator names a value, as a union of flags if the enumerators are those.
func (t *Type) enumerator(x uint64) string {
	var names []string
	rest, flags := x, true
	for _, e := range t.enumerators {
		if extend(uint64(e.value), 8*t.size, t.signed) == x {
			return e.name
		}
		if flags = flags && e.value >= 0 && bits.OnesCount64(uint64(e.value)) <= 1; rest&uint64(e.value) != 0 {
			names, rest = append(names, e.name), rest&^uint64(e.value)
		}
	}
	if !flags || x == 0 {
		return strconv.FormatInt(int64(x), 10)
	}
	if rest != 0 {
		names = append(names, fmt.Sprintf("unknown: %#x", rest))
	}
	return "(" + strings.Join(names, " | ") + ")"
}

func (p *printer) pointer(to *Type, address uint32) {
	switch fmt.Fprintf(p, "%#x", address); {
	case address == 0:
	case to.kind == kindFunc && int(address) < len(p.Table) && p.Table[address] != 0:
		fmt.Fprintf(p, " <%s>", p.Info.FuncName(p.Table[address]-1))
	case to.kind == kindChar:
		p.WriteString(" " + p.stringAt(address))
	case to.kind == kindStruct:
		if whole, isDerived := p.dynamic(valueAt(to, address)); isDerived {
			fmt.Fprintf(p, " <%s>", whole.Type)
		}
	}
}

func (e *Env) stringAt(address uint32) string {
	if _, err := e.read(address, 1); err != nil {
		return fmt.Sprintf("<error: %v>", err)
	}
	rest := e.Memory[address:]
	text, _, ended := bytes.Cut(rest[:min(len(rest), maxElements+1)], []byte{0})
	if !ended {
		return Quote(text[:min(len(text), maxElements)]) + "..."
	}
	return Quote(text)
}

// Quote prints characters as a C string.
func Quote(text []byte) string {
	var p printer
	p.text(text)
	return p.String()
}

// text prints characters in quoted runs, between which long repetitions stand alone.
func (p *printer) text(data []byte) {
	var parts []string
	var quoted strings.Builder
	flush := func() {
		if quoted.Len() > 0 || len(parts)+len(data) == 0 {
			parts = append(parts, `"`+quoted.String()+`"`)
			quoted.Reset()
		}
	}
	for shown := 0; len(data) > 0 && shown < maxElements; shown++ {
		run := 1
		for run < len(data) && data[run] == data[0] {
			run++
		}
		switch r, size := utf8.DecodeRune(data); {
		case run > minRepeats:
			flush()
			parts = append(parts, fmt.Sprintf("'%s' <repeats %d times>", escape(data[0], '\''), run))
			data, shown = data[run:], shown+minRepeats
		case size > 1 && unicode.IsPrint(r):
			quoted.WriteRune(r)
			data = data[size:]
		default:
			quoted.WriteString(escape(data[0], '"'))
			data = data[1:]
		}
	}
	flush()
	if p.WriteString(strings.Join(parts, ", ")); len(data) > 0 {
		p.WriteString("...")
	}
}

func escape(c, quote byte) string {
	switch i := strings.IndexByte("\a\b\f\n\r\t\v", c); {
	case i >= 0:
		return `\` + "abfnrtv"[i:i+1]
	case c == quote || c == '\\':
		return `\` + string(rune(c))
	case c < ' ' || c > '~':
		return fmt.Sprintf(`\%03o`, c)
	}
	return string(rune(c))
}

func (p *printer) object(v Value, depth int) {
	if w := p.viewOf(v); w != nil {
		p.view(w, depth)
		return
	}
	if whole, isDerived := p.dynamic(v); isDerived {
		fmt.Fprintf(p, "(%s) ", whole.Type)
		v = whole
	}
	if v.Type.isIncomplete {
		p.WriteString("<incomplete type>")
		return
	}
	p.members(v, depth)
}

func (p *printer) members(v Value, depth int) {
	fields := v.Type.fields()
	if len(fields) == 0 {
		p.WriteString("{<No data fields>}")
		return
	}
	p.WriteByte('{')
	for i, f := range fields {
		if i > 0 {
			p.WriteString(", ")
		}
		if f.isBase {
			fmt.Fprintf(p, "<%s> = ", f.typ)
		} else if f.name != "" {
			p.WriteString(f.name + " = ")
		}
		if p.value(p.field(v, f), depth+1); p.values > maxValues {
			break
		}
	}
	p.WriteByte('}')
}

func (p *printer) elements(v Value, depth int) {
	p.WriteByte('{')
	i, count := uint32(0), v.Type.count
	for shown := 0; i < count && shown < maxElements && p.values <= maxValues; shown++ {
		if i > 0 {
			p.WriteString(", ")
		}
		p.value(v.element(i), depth+1)
		run := p.repeats(v, i)
		if run > minRepeats {
			fmt.Fprintf(p, " <repeats %d times>", run)
			i, shown = i+run, shown+minRepeats-1
		} else {
			i++
		}
	}
	if i < count {
		p.WriteString("...")
	}
	p.WriteByte('}')
}

// repeats counts the elements from one on that equal it.
func (p *printer) repeats(array Value, first uint32) uint32 {
	all, err := p.Bytes(array)
	size := uint64(array.Type.elem.size)
	if err != nil || size == 0 || uint64(len(all)) < size*uint64(array.Type.count) {
		return 1
	}
	rest, run := all[uint64(first)*size:], uint64(1)
	for (run+1)*size <= uint64(len(rest)) && bytes.Equal(rest[:size], rest[run*size:][:size]) {
		run++
	}
	return uint32(run)
}
