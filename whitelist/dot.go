package whitelist

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// writeDot draws the listed functions, with the calls that the traces saw or, with none, that they can make.
func (a *Analysis) writeDot(out *bytes.Buffer) {
	g := a.s.g
	callees := g.Callees
	if len(a.traces) > 0 {
		callees = a.tracedCallees()
	}
	isListed := func(node uint32) bool { return !g.IsDispatch(node) && a.modes[node] != Native }
	a.draw(out, callees, func(node uint32) bool {
		switch {
		case g.IsDispatch(node):
			return a.s.maySuspend[node] && slices.ContainsFunc(g.Callers[node], isListed)
		case a.s.m.Funcs[node].Import != nil:
			return a.seen[node] > 0 || len(a.traces) == 0 && a.s.suspends(node)
		}
		return isListed(node)
	})
}

// WhyDot draws for Graphviz every call chain from the functions that name selects to a suspension.
func (a *Analysis) WhyDot(name string) ([]byte, error) {
	fns, err := a.find(name)
	if err != nil {
		return nil, err
	}
	named := func(fn uint32) bool { return slices.Contains(fns, fn) }
	beneath := a.s.g.ReachableFrom(named, func(fn uint32) bool { return a.s.blacklisted[fn] })
	var out bytes.Buffer
	a.draw(&out, a.s.g.Callees, func(node uint32) bool { return beneath[node] && a.s.maySuspend[node] || named(node) })
	return out.Bytes(), nil
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func (a *Analysis) draw(out *bytes.Buffer, callees [][]uint32, wanted func(node uint32) bool) {
	g, drawn := a.s.g, make([]bool, len(callees))
	out.WriteString("digraph whitelist {\n  rankdir=LR;\n  node [shape=box];\n")
	for node := range uint32(len(callees)) {
		if drawn[node] = wanted(node); drawn[node] {
			fmt.Fprintf(out, "  n%d [%s];\n", node, a.dotAttributes(node))
		}
	}
	for caller := range uint32(len(callees)) {
		for _, callee := range callees[caller] {
			if !drawn[caller] || !drawn[callee] {
				continue
			}
			style := ""
			if g.IsDispatch(caller) || g.IsDispatch(callee) || !a.isDirect(caller, callee) {
				style = " [style=dashed]"
			}
			fmt.Fprintf(out, "  n%d -> n%d%s;\n", caller, callee, style)
		}
	}
	out.WriteString("}\n")
}

func (a *Analysis) dotAttributes(node uint32) string {
	if g := a.s.g; g.IsDispatch(node) {
		return fmt.Sprintf(`label="indirect\n%s", shape=diamond`, a.s.m.FuncType(g.Callees[node][0]))
	}
	label := `label="` + dotEscapes.Replace(a.label(node)) + `"`
	switch {
	case a.s.m.Funcs[node].Import != nil:
		return label + ", shape=ellipse"
	case a.modes[node] == Hot:
		return label + ", style=filled, fillcolor=orange"
	case a.modes[node] == Native:
		return label + ", color=gray, fontcolor=gray"
	}
	return label
}
