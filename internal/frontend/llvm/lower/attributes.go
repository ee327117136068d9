package lower

import (
	"iter"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
)

// extension is how the ABI fills the upper bits of a narrow argument or result.
type extension byte

const (
	unspecified extension = iota
	zeroExtended
	signExtended
)

func extensionAmong[T comparable](attributes []T, sign, zero T) extension {
	switch {
	case slices.Contains(attributes, sign):
		return signExtended
	case slices.Contains(attributes, zero):
		return zeroExtended
	}
	return unspecified
}

func paramExtension(attributes []ir.ParamAttribute) extension {
	return extensionAmong[ir.ParamAttribute](attributes, enum.ParamAttrSignExt, enum.ParamAttrZeroExt)
}

func returnExtension(attributes []ir.ReturnAttribute) extension {
	return extensionAmong[ir.ReturnAttribute](attributes, enum.ReturnAttrSignExt, enum.ReturnAttrZeroExt)
}

// expanded lists attributes, with those of the groups among them.
func expanded(attributes []ir.FuncAttribute) iter.Seq[ir.FuncAttribute] {
	return func(yield func(ir.FuncAttribute) bool) {
		for i, a := range attributes {
			list := attributes[i : i+1]
			if group, ok := a.(*ir.AttrGroupDef); ok {
				list = group.FuncAttrs
			}
			for _, a := range list {
				if !yield(a) {
					return
				}
			}
		}
	}
}

// attribute returns the value of a string attribute.
func attribute(attributes []ir.FuncAttribute, key string) (string, bool) {
	for a := range expanded(attributes) {
		switch a := a.(type) {
		case ir.AttrPair:
			if a.Key == key {
				return a.Value, true
			}
		case ir.AttrString:
			if string(a) == key {
				return "", true
			}
		}
	}
	return "", false
}

func returnsTwice(attributes []ir.FuncAttribute) bool {
	for a := range expanded(attributes) {
		if a == ir.FuncAttribute(enum.FuncAttrReturnsTwice) {
			return true
		}
	}
	return false
}

// lacksPrototype reports whether f is C's `int f();`, which looks variadic and is not.
func lacksPrototype(f *ir.Func) bool {
	if !f.Sig.Variadic {
		return false
	}
	_, ok := attribute(f.FuncAttrs, "no-prototype")
	return ok
}
