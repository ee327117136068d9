package golang

import (
	"fmt"

	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/bind/naming"
)

func (g *generator) nameTypes() {
	for _, c := range g.Classes {
		g.classNames[c] = g.scope.Take(naming.Upper(c.Name))
	}
	for _, t := range g.Types {
		name := naming.Upper(t.Name)
		if t.Kind == model.Address {
			name += "Pointer"
		}
		g.typeNames[t] = g.scope.Take(name)
	}
}

func integerType(t *model.Type) string {
	switch {
	case t.Signed:
		return fmt.Sprint("int", 8*t.Size)
	case t.Size == 1:
		return "byte"
	}
	return fmt.Sprint("uint", 8*t.Size)
}

func (g *generator) goType(t *model.Type) string {
	if name, isNamed := g.typeNames[t]; isNamed {
		return name
	}
	switch t.Kind {
	case model.Bool:
		return "bool"
	case model.Integer:
		return integerType(t)
	case model.Float:
		return fmt.Sprint("float", 8*t.Size)
	case model.Address:
		return "bind.Address"
	case model.Array:
		return fmt.Sprintf("[%d]%s", t.Count, g.goType(t.Elem))
	case model.Vector:
		return "[]" + g.goType(t.Elem)
	case model.Object:
		return "*" + g.classNames[t.Class]
	}
	return "string"
}

// codec returns an expression that implements bind.Type.
func (g *generator) codec(t *model.Type) string {
	switch t.Kind {
	case model.Bool:
		return "bind.Bool{}"
	case model.Integer, model.Float, model.Enum, model.Address:
		return "bind.Number[" + g.goType(t) + "]{}"
	case model.Text:
		return "bind.Text{}"
	case model.Chars:
		return fmt.Sprintf("bind.Chars(%d)", t.Size)
	case model.String:
		return "bind.String{}"
	case model.StringView:
		return "bind.StringView{}"
	case model.Vector:
		return fmt.Sprintf("bind.Vector[%s]{Element: %s}", g.goType(t.Elem), g.codec(t.Elem))
	}
	key := fmt.Sprint(g.goType(t), t.Hold)
	if t.Kind == model.Array {
		key += g.codec(t.Elem)
	}
	if g.codecs[key] == "" {
		name := "Array"
		if t.Kind != model.Array {
			name = naming.Upper(g.goType(t))
		}
		g.codecs[key], g.unwritten = g.scope.Take("codec"+name), append(g.unwritten, t)
	}
	return g.codecs[key] + "{}"
}

func fieldNames(t *model.Type) (names []string) {
	scope := naming.NewScope()
	for _, f := range t.Fields {
		names = append(names, scope.Take(naming.Upper(f.Name)))
	}
	return names
}

func (g *generator) writeCodec(t *model.Type) {
	name, goType := g.codec(t), g.goType(t)
	name = name[:len(name)-len("{}")]
	var load, store string
	switch {
	case t.Kind == model.Array:
		load = fmt.Sprintf("bind.LoadAll(c, %s, at, v[:])\n", g.codec(t.Elem))
		store = fmt.Sprintf("bind.StoreAll(c, %s, at, v[:])\n", g.codec(t.Elem))
	case t.Kind == model.Object && t.Hold == model.Embedded:
		load = fmt.Sprintf("v = wrap%s(c.Clone(%d, at))\n", g.classNames[t.Class], t.Class.Index)
		store = fmt.Sprintf("c.Copy(%d, at, v.core())\n", t.Class.Index)
	case t.Kind == model.Object:
		load = fmt.Sprintf("v = wrap%s(c.Pointed(%d, bind.Number[uint32]{}.Load(c, at), nil))\n", g.classNames[t.Class], t.Class.Index)
		store = "bind.Number[uint32]{}.Store(c, at, c.Use(v.core()))\n"
	}
	for i, name := range fieldNames(t) {
		f := t.Fields[i]
		if at := fmt.Sprint("at+", f.Offset); f.Bits > 0 {
			load += fmt.Sprintf("v.%s = %s\n", name, g.fromBits(f.Type, fmt.Sprintf("c.LoadBits(%s, %d, %d, %t)", at, f.Shift, f.Bits, f.Type.Signed)))
			conversion := map[bool]string{true: "bind.Bit", false: "uint64"}[f.Type.Kind == model.Bool]
			store += fmt.Sprintf("c.StoreBits(%s, %d, %d, %t, %s(v.%s))\n", at, f.Shift, f.Bits, f.Type.Signed, conversion, name)
		} else {
			codec := g.codec(f.Type)
			if f.Type.Kind == model.Text {
				codec = "bind.OptionalText{}"
			}
			load += fmt.Sprintf("v.%s = %s.Load(c, %s)\n", name, codec, at)
			store += fmt.Sprintf("%s.Store(c, %s, v.%s)\n", codec, at, name)
		}
	}
	g.line("\ntype %s struct{}\n\nfunc (%[1]s) Size() uint32 { return %d }", name, t.Size)
	g.line("\nfunc (%s) Load(c *bind.Call, at uint32) (v %s) {\n%sreturn v\n}", name, goType, load)
	g.line("\nfunc (%s) Store(c *bind.Call, at uint32, v %s) {\n%s}", name, goType, store)
}

// toBits and fromBits convert between a number and its bits in WebAssembly.
func (g *generator) toBits(t *model.Type, value string) string {
	switch {
	case t.Kind == model.Bool:
		return "bind.Bit(" + value + ")"
	case t.Kind == model.Float:
		g.usesMath = true
		return fmt.Sprintf("uint64(math.Float%dbits(%s))", 8*t.Size, value)
	case t.Signed && t.Size < 8:
		return "uint64(uint32(" + value + "))"
	}
	return "uint64(" + value + ")"
}

func (g *generator) fromBits(t *model.Type, bits string) string {
	switch t.Kind {
	case model.Bool:
		return "uint8(" + bits + ") != 0"
	case model.Float:
		g.usesMath = true
		return map[uint32]string{4: "math.Float32frombits(uint32(" + bits + "))", 8: "math.Float64frombits(" + bits + ")"}[t.Size]
	}
	return g.goType(t) + "(" + bits + ")"
}

func (g *generator) writeType(t *model.Type) {
	name, source := g.typeNames[t], comment(t.Name)
	switch t.Kind {
	case model.Enum:
		g.writeEnum(t, name)
	case model.Struct:
		g.line("\n// %s is the struct %s.\ntype %[1]s struct {", name, source)
		for i, field := range fieldNames(t) {
			g.line("%s %s%s", field, map[model.Kind]string{model.Text: "*"}[t.Fields[i].Type.Kind], g.goType(t.Fields[i].Type))
		}
		g.line("}")
	case model.Address:
		g.line("\n// %s is the address of a %s in a module. Zero is null.\ntype %[1]s uint32", name, source)
		if t.Room > 0 {
			maker := g.methods.Take("New" + naming.Upper(t.Name))
			g.line("\n// %s makes a zeroed %s in the module.", maker, source)
			g.line("func (m *Module) %s(ctx context.Context) (%s, error) {\nat, err := m.Instance().NewBytes(ctx, make([]byte, %d))\nreturn %[2]s(at), err\n}", maker, name, t.Room)
			g.line("\n// Free gives back what [Module.%s] has made.", maker)
			g.line("func (p %s) Free(ctx context.Context, m *Module) error { return m.Instance().Free(ctx, uint32(p)) }", name)
		}
		if t.Elem != nil {
			g.line("\n// Read returns a copy of what p points to.")
			g.line("func (p %s) Read(m *Module) (%s, error) { return bind.Read(m.guest, %s, uint32(p)) }", name, g.goType(t.Elem), g.codec(t.Elem))
		}
		if t.Elem != nil && t.Elem.IsWritable() {
			g.line("\n// Write replaces what p points to.")
			g.line("func (p %s) Write(m *Module, v %s) error { return bind.Write(m.guest, %s, uint32(p), v) }", name, g.goType(t.Elem), g.codec(t.Elem))
		}
	default:
		keep := g.methods.Take("Keep" + name)
		g.line("\n// %s is a function that the program calls back.\ntype %[1]s = %s", name, g.funcType(t.Signature))
		g.line("\n// %s puts fn into a slot, from 0 to %d, and returns the value to pass. The program can then call it at", keep, g.Slots-1)
		g.line("// any later time. After a restore, put it into the same slot again. nil empties the slot.")
		g.line("func (m *Module) %s(slot int, fn %s) (%[2]s, error) { return bind.Keep(m.guest, slot, fn) }", keep, name)
	}
}

func (g *generator) writeEnum(t *model.Type, name string) {
	g.line("\n// %s is the enum %s.\ntype %[1]s %[3]s\n\n// The values of %[1]s.\nconst (", name, comment(t.Name), integerType(t))
	cases, seen := "", map[int64]bool{}
	for _, e := range t.Enumerators {
		constant := naming.Upper(e.Name)
		if t.Scoped || g.scope[constant] {
			constant = name + constant
		}
		constant = g.scope.Take(constant)
		g.line("%s %s = %s", constant, name, t.Literal(e.Value))
		if !seen[e.Value] {
			seen[e.Value], cases = true, cases+fmt.Sprintf("case %s:\nreturn %q\n", constant, e.Name)
		}
	}
	number := "strconv.FormatUint(uint64(e), 10)"
	if t.Signed {
		number = "strconv.FormatInt(int64(e), 10)"
	}
	g.line(")\n\n// String returns the value's name in the program, or else its number.")
	g.line("func (e %s) String() string {\nswitch e {\n%s}\nreturn %s\n}", name, cases, number)
}
