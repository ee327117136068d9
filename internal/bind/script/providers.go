package script

import (
	"fmt"
	"strings"

	"github.com/emterp/emterp/internal/bind/model"
)

// provider returns the function that serves an import by calling what find gives. A callback's key is its last argument.
func (g *generator) provider(s *model.Signature, find string, mayWait bool) string {
	params, bits := []string{"guest"}, map[*model.Value]string{}
	if s.HasSlot() {
		params = append(params, "slot")
	}
	for i, p := range s.Params {
		bits[p] = fmt.Sprint("a", i)
		params = append(params, bits[p])
	}
	var before, after code
	var args []string
	for i, p := range s.Params {
		if p.Passing == model.Length {
			continue
		}
		name, length := fmt.Sprint("p", i), fmt.Sprint(p.Count)
		if p.Length != nil {
			length = "Number(" + fromWasm(p.Length.Type, bits[p.Length]) + ")"
		}
		before.add("const %s = %s", name, g.lift(p, bits[p], length, "true"))
		if args = append(args, name); p.Mutable {
			isChanged := bits[p]
			if !p.Type.HoldsObjects() { // the program may change or free meanwhile what the function only reads
				before.add("const %sBefore = %s", name, g.lift(p, bits[p], length, "true"))
				isChanged += fmt.Sprintf(" && r.differs(%s, %[1]sBefore)", name)
			}
			after.add("b.mode = r.update")
			after.add("if (%s) %s", isChanged, g.update(p, name, "("+bits[p]+" >>> 0)", length))
		}
	}
	g.giveResult(&after, s.Result)
	head, call := "("+strings.Join(append(params, "key"), ", ")+") => ", find+"("+strings.Join(args, ", ")+")"
	if mayWait {
		return fmt.Sprintf("%sr.serve(guest, (b) => {\n%sreturn [%s, (result) => {\n%s}];\n})", head, &before, call, &after)
	}
	if s.Result == nil { // nothing depends on a promise that it returns
		call = "void " + call
	}
	body := fmt.Sprintf("%sb.impatient++;\nconst result = r.settled(b, %s);\n%s", &before, call, &after)
	if !s.HasOnlyNumbers() {
		body = framed(body)
	}
	return head + "{\nconst b = guest.binding;\n" + body + "}"
}

// update returns an expression that stores what the function has made of one of the guest's values.
func (g *generator) update(p *model.Value, name, at, length string) string {
	store := g.store(p.Type, at, name+map[bool]string{true: ".value"}[isBoxed(p)])
	if p.Passing == model.Slice {
		store = fmt.Sprintf("r.countOf(%s, %s), %s(b, %s, %[1]s)", name, length, g.storeAll(p.Type), at)
	} else {
		length = "1"
	}
	if p.Drop != nil {
		store = fmt.Sprintf("r.drop(b, %s, %s, %s, %d), %s", symbol(p.Drop), at, length, p.Type.Size, store)
	}
	return store
}

func (g *generator) giveResult(c *code, v *model.Value) {
	if v == nil {
		return
	}
	t := v.Type
	if v.Passing != model.Direct || t.Kind == model.Text {
		c.add("b.mode = r.give")
	}
	switch {
	case v.Passing == model.Slot:
		c.add("%s", g.store(t, "(slot >>> 0)", "result"))
	case v.Passing == model.Unwrapped:
		c.add("return %s", g.unwrap(t, "result"))
	case t.Kind == model.Text:
		c.add("return r.textAddress(b, result)")
	case t.Kind == model.Object && t.Hold == model.Referenced:
		c.add("return r.addressOf(b, %d, result)", t.Class.Index)
	case t.Kind == model.Object:
		c.add("return result === null ? 0 : r.addressOf(b, %d, result)", t.Class.Index)
	default:
		c.add("return %s", toWasm(t, "result"))
	}
}
