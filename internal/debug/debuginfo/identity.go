package debuginfo

import "fmt"

// An identity tells a variable from others of its name, and stays the same from one stop to the next.

func (e *Env) localIdentity(n *node) string { return fmt.Sprintf("%d in %s", n.Offset, e.Frame) }

// placeIdentity is that of a value outside any frame. Each thread has its own thread-local variables.
func placeIdentity(name string, v Value) string { return fmt.Sprintf("%s at %#x", name, v.address) }

// Identity names the variables that an expression's names stand for in this scope.
func (e *Env) Identity(x *Expr) (identity string) {
	if x.op == "name" {
		return "(" + e.nameIdentity(x.name) + ")"
	}
	for _, operand := range x.operands {
		identity += e.Identity(operand)
	}
	return identity
}

func (e *Env) nameIdentity(name string) string {
	if e.Scope != nil && len(e.Scope.blocks) == 0 {
		if _, isLocal := e.local(name); isLocal {
			return e.wasmLocalIdentity(name)
		}
	}
	if n := e.localNode(name); n != nil {
		return e.localIdentity(n)
	}
	v, _ := e.lookUp(name) // a name that is unknown has no value to compare
	return placeIdentity(name, v)
}

func (e *Env) wasmLocalIdentity(name string) string {
	return fmt.Sprintf("%s of %d in %s", name, e.Scope.fn, e.Frame)
}
