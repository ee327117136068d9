package parse

import (
	"fmt"
	"strings"
)

// Limits that keep llir's recursion and arithmetic in proportion to the input.
const (
	maxNesting = 500
	maxLiteral = 2000
	maxSplat   = 256
)

// checkDepth bounds open brackets, and the stars and parameter lists that wrap one type in another.
func (r *rewriter) checkDepth() error {
	wrappers := &r.wrappers
	if !r.outermost() {
		wrappers = &r.groups[len(r.groups)-1].wrappers
	}
	switch r.token.text {
	case ",":
		*wrappers = 0
	case "*", "(":
		*wrappers++
	}
	if len(r.groups)+*wrappers > maxNesting {
		return fmt.Errorf("a type or a constant is nested more than %d deep", maxNesting)
	}
	return nil
}

// checkTypeName refuses, as LLVM does, a name that is used before it is defined as anything but a
// struct. llir would follow such a cycle until the stack overflows.
func (r *rewriter) checkTypeName() error {
	switch text := r.token.text; {
	case text == "type":
		if r.ahead.text == "{" || r.ahead.text == "opaque" || r.ahead.text == "<" && strings.HasPrefix(strings.TrimSpace(r.text[r.pos:]), "{") {
			r.typeName = ""
		}
	case text[0] != '%' || r.inBody:
		return nil
	case r.ahead.text == "=":
		r.first, r.typeName = "", strings.ReplaceAll(text, `"`, "")
		return nil
	case r.first == "type":
		r.typesUsed[strings.ReplaceAll(text, `"`, "")] = true
	}
	if r.typesUsed[r.typeName] {
		return fmt.Errorf("%s is used before its definition, which only a struct may be", r.typeName)
	}
	return nil
}
