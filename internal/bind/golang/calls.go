package golang

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/bind/naming"
	"github.com/emterp/emterp/internal/wasm"
)

// locals names the variables of one function.
type locals struct {
	naming.Scope
	of map[*model.Value]string
}

func localsOf(s *model.Signature) locals {
	l := locals{naming.NewScope("bind bits c ctx err fn m math o result slot"), map[*model.Value]string{}}
	for i, p := range s.Params {
		name := naming.Lower(cmp.Or(p.Name, fmt.Sprint("arg", i+1)))
		if l.Scope[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil || strings.HasPrefix(name, "codec") || strings.HasPrefix(name, "wrap") {
			name += "_"
		}
		l.of[p] = l.Take(name)
	}
	return l
}

func (g *generator) valueType(v *model.Value) string {
	switch {
	case v.IsString:
		return "string"
	case v.Passing == model.Slice:
		return "[]" + g.goType(v.Type)
	case isPointer(v):
		return "*" + g.goType(v.Type)
	}
	return g.goType(v.Type)
}

// isPointer reports whether a value is behind a pointer in Go too.
func isPointer(v *model.Value) bool { return v.Passing == model.Pointer && (v.Mutable || v.Nullable) }

func (g *generator) parameters(s *model.Signature, l locals) string {
	list := "ctx context.Context"
	for _, p := range s.Params {
		if p.Passing != model.Length {
			list += ", " + l.of[p] + " " + g.valueType(p)
		}
	}
	return "(" + list + ")"
}

func (g *generator) results(s *model.Signature) string {
	if s.Result == nil {
		return "error"
	}
	return "(" + g.valueType(s.Result) + ", error)"
}

func (g *generator) funcType(s *model.Signature) string {
	return "func" + g.parameters(s, localsOf(s)) + " " + g.results(s)
}

// writeCall writes a method that calls the guest.
func (g *generator) writeCall(receiver, name string, f *model.Function) {
	l, target := localsOf(&f.Signature), "m.guest"
	var args []string
	if f.HasReceiver() {
		target, args = "o.core()", []string{"0"}
	}
	verb := cmp.Or(map[model.Role]string{model.Getter: "returns", model.Setter: "sets"}[f.Role], "calls")
	g.line("\n// %s %s %s.", name, verb, comment(cmp.Or(f.Declaration, f.Qualified)))
	if f.HasOnlyNumbers() {
		for _, p := range f.Params {
			args = append(args, g.toBits(p.Type, l.of[p]))
		}
		call := fmt.Sprintf("%s.Call(%s)", target, strings.Join(append([]string{"ctx", index(f)}, args...), ", "))
		g.line("func (%s) %s%s %s {", receiver, name, g.parameters(&f.Signature, l), g.results(&f.Signature))
		if f.Result == nil {
			g.line("_, err := %s\nreturn err\n}", call)
		} else {
			g.line("bits, err := %s\nreturn %s, err\n}", call, g.fromBits(f.Result.Type, "bits"))
		}
		return
	}
	results := "(err error)"
	if f.Result != nil {
		results = "(_ " + g.valueType(f.Result) + ", err error)"
	}
	g.line("func (%s) %s%s %s {\nc := %s.Begin(ctx, %d)\ndefer c.End(&err)", receiver, name, g.parameters(&f.Signature, l), results, target, f.Index)
	g.writeCrossing(f, l)
	g.line("}")
}

// writeCrossing passes the arguments, calls, and takes the results.
func (g *generator) writeCrossing(f *model.Function, l locals) {
	var args, reloads []string
	receiver := "nil"
	if f.HasReceiver() {
		receiver, args = "o.core()", []string{"uint64(c.Use(o.core()))"}
	}
	if f.HasSlot() {
		g.line("slot := c.Reserve(%d)", f.Result.Type.Size)
		args = append(args, "uint64(slot)")
	}
	for _, p := range f.Params {
		if p.Passing == model.Slice && p.Count > 0 {
			g.line("c.AtLeast(%d, len(%s))", p.Count, l.of[p])
		}
		arg := g.lower(&f.Signature, p, l)
		if p.Mutable {
			at := l.Take(l.of[p] + "At")
			g.line("%s := %s", at, arg)
			reload := map[bool]string{true: "LoadAll", false: "Reload"}[p.Passing == model.Slice]
			arg, reloads = at, append(reloads, fmt.Sprintf("bind.%s(c, %s, %s, %s)", reload, g.codec(p.Type), at, l.of[p]))
		}
		args = append(args, widened(arg))
	}
	list := strings.Join(args, ", ")
	if len(args) > 2 {
		list = "\n" + strings.Join(args, ",\n") + ",\n"
	}
	if f.Result == nil || f.HasSlot() {
		g.line("c.Invoke(%s)", list)
	} else {
		g.line("bits := c.Invoke(%s)", list)
	}
	if f.HasSlot() && f.Result.Drop != nil {
		g.line("c.Drop(%d, slot)", f.Result.Drop.Index)
	}
	for _, reload := range reloads {
		g.line("%s", reload)
	}
	switch {
	case f.Result == nil:
		g.line("return nil")
	case f.HasSlot():
		g.line("return %s.Load(c, slot), nil", g.codec(f.Result.Type))
	default:
		g.line("return %s, nil", g.lift(f.Result, "bits", "", receiver))
	}
}

func widened(expression string) string {
	if strings.HasPrefix(expression, "uint64(") {
		return expression
	}
	return "uint64(" + expression + ")"
}

// lower returns the expression for an argument of the guest's function.
func (g *generator) lower(s *model.Signature, p *model.Value, l locals) string {
	name, t := l.of[p], p.Type
	switch {
	case p.Passing == model.Length:
		call := fmt.Sprint("c.Length(", t.Limit())
		for _, slice := range s.Sized(p) {
			call += ", len(" + l.of[slice] + ")"
		}
		return call + ")"
	case p.IsString:
		return "c.Characters(" + name + ")"
	case p.Passing == model.Slice:
		return fmt.Sprintf("bind.LendAll(c, %s, %s, %s)", g.codec(t), name, index(p.Drop))
	case isPointer(p) && p.Nullable:
		return fmt.Sprintf("bind.LendPointee(c, %s, %s, %s)", g.codec(t), name, index(p.Drop))
	case isPointer(p):
		return fmt.Sprintf("c.Reference(bind.LendPointee(c, %s, %s, %s))", g.codec(t), name, index(p.Drop))
	case p.Passing == model.Pointer:
		return fmt.Sprintf("bind.Lend(c, %s, %s, %s)", g.codec(t), name, index(p.Drop))
	case t.Kind == model.Text:
		return "c.Text(" + name + ")"
	}
	return g.lowerDirect(p, name)
}

// lowerDirect is for what crosses in the same way as an argument and as a callback's result.
func (g *generator) lowerDirect(v *model.Value, name string) string {
	switch t := v.Type; {
	case v.Passing == model.Unwrapped:
		return fmt.Sprintf("bind.Unwrap(c, %s, %s, %t)", g.codec(t), name, t.Scalar().Signed)
	case t.Kind == model.Text:
		return "c.GiveText(" + name + ")"
	case t.Kind == model.Callback:
		return fmt.Sprintf("bind.FunctionPointer(c, %d, %s)", t.Index, name)
	case t.Kind == model.Closure:
		return "bind.Closure(c, " + name + ")"
	case t.Kind != model.Object:
		return g.toBits(t, name)
	case t.Hold == model.Owned:
		return "c.HandOver(" + name + ".core())"
	case t.Hold == model.Referenced:
		return "c.Reference(c.Use(" + name + ".core()))"
	}
	return "c.Use(" + name + ".core())"
}

// lift returns the expression for a value that comes from the guest as bits.
func (g *generator) lift(v *model.Value, bits, length, receiver string) string {
	t, at := v.Type, "uint32("+bits+")"
	switch {
	case v.IsString:
		return fmt.Sprintf("c.LoadCharacters(%s, %s)", at, length)
	case v.Passing == model.Slice:
		return fmt.Sprintf("bind.LoadSlice(c, %s, %s, %s)", g.codec(t), at, length)
	case isPointer(v):
		return fmt.Sprintf("bind.LoadPointee(c, %s, %s)", g.codec(t), at)
	case v.Passing == model.Pointer:
		return fmt.Sprintf("%s.Load(c, %s)", g.codec(t), at)
	case v.Passing == model.Unwrapped:
		return fmt.Sprintf("bind.Wrap(c, %s, %s)", g.codec(t), bits)
	case v.Freed:
		return "c.TakeText(" + at + ")"
	case t.Kind == model.Text:
		return "c.LoadText(" + at + ")"
	case t.Kind != model.Object:
		return g.fromBits(t, bits)
	case t.Hold == model.Owned:
		receiver = "nil"
	}
	hold := map[bool]string{true: "Referenced", false: "Pointed"}[t.Hold == model.Referenced]
	return fmt.Sprintf("wrap%s(c.%s(%d, %s, %s))", g.classNames[t.Class], hold, t.Class.Index, at, receiver)
}

// writeImport adds to the list a function that the guest calls. find gives a value to fn, if it has none.
func (g *generator) writeImport(module, name string, signature wasm.FuncType, s *model.Signature, find string) {
	g.line("list = append(list, bind.Import{Module: %q, Name: %q, Signature: %q, Serve: func(c *bind.Call) {", module, name, letters(signature))
	g.text.WriteString(find)
	l, bits := localsOf(s), map[*model.Value]string{}
	for i, p := range s.Params {
		bits[p] = fmt.Sprintf("c.Arg(%d)", i+map[bool]int{true: 1}[s.HasSlot()])
	}
	args, updates := []string{"c.Context()"}, ""
	for _, p := range s.Params {
		if p.Passing == model.Length {
			continue
		}
		g.line("%s := %s", l.of[p], g.lift(p, bits[p], cmp.Or(bits[p.Length], fmt.Sprint(p.Count)), "nil"))
		values := l.of[p]
		if args = append(args, values); p.Passing != model.Slice {
			values = "bind.One(" + values + ")"
		}
		if p.Mutable {
			before := "nil"
			if !p.Type.HoldsObjects() {
				before = l.Take(l.of[p] + "Before")
				g.line("%s := bind.Outline(c, %s, %s)", before, g.codec(p.Type), values)
			}
			updates += fmt.Sprintf("bind.Update(c, %s, uint32(%s), %s, %s, %s)\n", g.codec(p.Type), bits[p], values, index(p.Drop), before)
		}
	}
	g.line("if !c.OK() {\nreturn\n}")
	if call := "fn(" + strings.Join(args, ", ") + ")"; s.Result == nil {
		g.line("c.Fail(%s)", call)
	} else {
		g.line("result, err := %s\nc.Fail(err)", call)
	}
	g.text.WriteString(updates)
	if s.HasSlot() {
		g.line("bind.Give(c, %s, uint32(c.Arg(0)), result)", g.codec(s.Result.Type))
	} else if s.Result != nil {
		g.line("c.Return(%s)", widened(g.lowerDirect(s.Result, "result")))
	}
	g.line("}})")
}
