package script

import (
	"fmt"
	"strings"

	"github.com/emterp/emterp/internal/bind/model"
)

func isBig(t *model.Type) bool { return t.Kind != model.Float && t.Size == 8 }

// accessor names a number as DataView's methods and the typed arrays do.
func accessor(t *model.Type) string {
	name := "Uint"
	switch {
	case t.Kind == model.Float:
		name = "Float"
	case t.Signed:
		name = "Int"
	}
	if isBig(t) {
		name = "Big" + name
	}
	return fmt.Sprint(name, 8*t.Size)
}

// toWasm converts a number before the call, so that only a trap can throw during it.
func toWasm(t *model.Type, value string) string {
	switch unused := 32 - 8*int(t.Size); {
	case t.Kind == model.Bool:
		return "(" + value + " ? 1 : 0)"
	case t.Kind == model.Float:
		return "+" + value
	case isBig(t):
		return "BigInt(" + value + ")"
	case unused == 0:
		return "(" + value + " | 0)"
	case t.Signed:
		return fmt.Sprintf("(%s << %d >> %[2]d)", value, unused)
	default:
		return fmt.Sprintf("(%s << %d >>> %[2]d)", value, unused)
	}
}

func fromWasm(t *model.Type, bits string) string {
	switch {
	case t.Kind == model.Bool:
		return "(" + bits + " !== 0)"
	case t.Kind == model.Float || t.Signed || t.Size < 4:
		return bits
	case isBig(t):
		return "BigInt.asUintN(64, " + bits + ")"
	}
	return "(" + bits + " >>> 0)"
}

// define returns the name of a function, whose code is written once. The code may refer to the function itself.
func (g *generator) define(key string, code func() string) string {
	if g.codecs[key] == "" {
		g.codecs[key] = fmt.Sprint("codec", len(g.codecs))
		text := code()
		fmt.Fprintf(&g.top, "function %s%s\n", g.codecs[key], text)
	}
	return g.codecs[key]
}

// identity is the same for types that lie in memory in the same way.
func (g *generator) identity(t *model.Type) string {
	switch {
	case t.IsNumber():
		return fmt.Sprint(t.Kind == model.Bool, accessor(t))
	case t.Kind == model.Struct:
		return g.types[t]
	case t.Kind == model.Object:
		return fmt.Sprint(g.classes[t.Class], " ", t.Hold)
	case t.Elem != nil:
		return fmt.Sprint(t.Kind, t.Count, "[", g.identity(t.Elem))
	}
	return fmt.Sprint(t.Kind, t.Size)
}

// load returns an expression for the value at an address.
func (g *generator) load(t *model.Type, at string) string {
	switch t.Kind {
	case model.Bool:
		return "(b.guest.view.getUint8(" + at + ") !== 0)"
	case model.Text:
		return "r.loadText(b, b.guest.u32(" + at + "))"
	case model.Chars:
		return fmt.Sprintf("r.loadChars(b, %s, %d)", at, t.Size)
	case model.String:
		return "r.loadString(b, " + at + ")"
	case model.StringView:
		return "r.loadStringView(b, " + at + ")"
	case model.Array:
		return fmt.Sprintf("%s(b, %s, %d)", g.loadAll(t.Elem), at, t.Count)
	case model.Vector:
		return fmt.Sprintf("r.loadVector(b, %s, %d, %s)", at, t.Elem.Size, g.loadAll(t.Elem))
	case model.Struct:
		return g.define("load "+g.identity(t), func() string { return g.loadStruct(t) }) + "(b, " + at + ")"
	case model.Object:
		if t.Hold == model.Embedded {
			return fmt.Sprintf("r.pointed(b, %d, r.make(b, %s, %s))", t.Class.Index, symbol(t.Class.Clone), at)
		}
		return fmt.Sprintf("r.pointed(b, %d, b.guest.u32(%s))", t.Class.Index, at)
	}
	return fmt.Sprintf("b.guest.view.get%s(%s, true)", accessor(t), at)
}

func (g *generator) loadStruct(t *model.Type) string {
	var fields []string
	for i, name := range fieldNames(t) {
		f := t.Fields[i]
		at := fmt.Sprint("at + ", f.Offset)
		value := g.load(f.Type, at)
		if f.Bits > 0 {
			if value = fmt.Sprintf("r.loadBits(b, %s, %d, %d)", at, f.Shift, f.Bits); f.Type.Signed {
				value = fmt.Sprintf("BigInt.asIntN(%d, %s)", f.Bits, value)
			}
			if f.Type.Kind == model.Bool {
				value = "Boolean(" + value + ")"
			} else if !isBig(f.Type) {
				value = "Number(" + value + ")"
			}
		}
		fields = append(fields, name+": "+value)
	}
	return "(b, at) { return { " + strings.Join(fields, ", ") + " }; }"
}

// loadAll names a function that reads a number of values. Each type has a loop of its own, which the engine can inline into.
func (g *generator) loadAll(t *model.Type) string {
	if t.IsByte() {
		return "r.loadBytes"
	}
	return g.define("load all "+g.identity(t), func() string {
		return fmt.Sprintf("(b, at, count) { r.checkRange(b, at, count * %d); const values = new Array(count); "+
			"for (let i = 0; i < count; i++) values[i] = %s; return values; }", t.Size, g.load(t, fmt.Sprint("at + i * ", t.Size)))
	})
}

// store returns an expression that writes a value.
func (g *generator) store(t *model.Type, at, value string) string {
	call := func(function string, more ...any) string {
		return fmt.Sprintf("%s(b, %s, %s%s)", function, at, value, fmt.Sprint(more...))
	}
	switch t.Kind {
	case model.Text:
		return call("r.storeText")
	case model.Chars:
		return call("r.storeChars", ", ", t.Size)
	case model.String:
		return call("r.storeString")
	case model.StringView:
		return call("r.storeStringView")
	case model.Array:
		return fmt.Sprintf("(r.countOf(%s, %d), %s)", value, t.Count, call(g.storeAll(t.Elem)))
	case model.Vector:
		return call("r.storeVector", ", ", t.Elem.Size, ", ", g.storeAll(t.Elem))
	case model.Struct:
		return call(g.storer(t))
	case model.Object:
		if t.Hold == model.Embedded {
			return fmt.Sprintf("r.make(b, %s, %s, r.addressOf(b, %d, %s))", symbol(t.Class.Copy), at, t.Class.Index, value)
		}
		return fmt.Sprintf("b.guest.put32(%s, %s === null ? 0 : r.hold(b, %d, %[2]s))", at, value, t.Class.Index)
	}
	return fmt.Sprintf("b.guest.view.set%s(%s, %s, true)", accessor(t), at, toWasm(t, value))
}

// storer names a function that writes one value.
func (g *generator) storer(t *model.Type) string {
	return g.define("store "+g.identity(t), func() string {
		if t.Kind != model.Struct {
			return "(b, at, value) { " + g.store(t, "at", "value") + "; }"
		}
		var statements strings.Builder
		for i, name := range fieldNames(t) {
			f := t.Fields[i]
			if at := fmt.Sprint("at + ", f.Offset); f.Bits > 0 {
				fmt.Fprintf(&statements, "r.storeBits(b, %s, %d, %d, %s); ", at, f.Shift, f.Bits, toWasm(f.Type, "value."+name))
			} else {
				statements.WriteString(g.store(f.Type, at, "value."+name) + "; ")
			}
		}
		return "(b, at, value) { " + statements.String() + "}"
	})
}

func (g *generator) storeAll(t *model.Type) string {
	return g.define("store all "+g.identity(t), func() string {
		loop := fmt.Sprintf("for (let i = 0; i < values.length; i++) %s;", g.store(t, fmt.Sprint("at + i * ", t.Size), "values[i]"))
		if t.IsNumber() && t.Kind != model.Bool {
			const worthAView = 32
			loop = fmt.Sprintf("if (values.length > %d && values instanceof %sArray) b.guest.bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), at); else %s",
				worthAView, accessor(t), loop)
		}
		return "(b, at, values) { " + loop + " }"
	})
}
