package golang

import (
	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/bind/naming"
)

func (g *generator) writeClass(c *model.Class) {
	name, members := g.classNames[c], naming.NewScope("Address Destroy")
	g.line("\n// %s is an object of the class %s.\ntype %[1]s struct {", name, comment(c.Name))
	for _, base := range c.Bases {
		g.line("*%s", g.classNames[base.Class])
		members[g.classNames[base.Class]] = true
	}
	g.line("object *bind.Object\n}")

	g.line("\nfunc wrap%s(o *bind.Object) *%[1]s {\nif o == nil {\nreturn nil\n}\nreturn &%[1]s{", name)
	for i, base := range c.Bases {
		g.line("%s: wrap%[1]s(o.Base(%d)),", g.classNames[base.Class], i)
	}
	g.line("object: o,\n}\n}")
	g.line("\nfunc (o *%s) core() *bind.Object {\nif o == nil {\nreturn nil\n}\nreturn o.object\n}", name)

	at := g.methods.Take(name + "At")
	g.line("\n// %s returns the %s at an address, as in a module that is restored or forked.", at, name)
	g.line("func (m *Module) %s(address bind.Address) (*%s, error) {\no, err := m.guest.At(%d, address)\nreturn wrap%[2]s(o), err\n}", at, name, c.Index)
	g.line("\n// Address returns where the object is, for [Module.%s].", at)
	g.line("func (o *%s) Address() bind.Address { return o.core().Address() }", name)
	g.line("\n// Destroy deletes the object.\nfunc (o *%s) Destroy(ctx context.Context) error { return o.core().Destroy(ctx) }", name)

	for _, f := range c.Members {
		switch f.Role {
		case model.Constructor:
			g.writeCall("m *Module", g.methods.Take("New"+name), f)
		case model.Static:
			g.writeCall("m *Module", g.methods.Take(name+naming.Upper(f.Name)), f)
		case model.Setter:
			g.writeCall("o *"+name, members.Take("Set"+naming.Upper(f.Name)), f)
		default:
			g.writeCall("o *"+name, members.Take(naming.Upper(f.Name)), f)
		}
	}
}
