// Package glue writes the C and C++ that a program needs beside its own, so that its host can call it as the model says.
package glue

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/wasm"
)

// Module is that of the imports through which the guest calls back. Release is the one that gives up a closure.
const (
	Module  = "emterp.bind"
	Release = "release"
)

// StateExport returns the address of the bindings' state. In a program with a main, ConstructExport runs the constructors, unless they have run.
const (
	StateExport     = model.Prefix + "bind"
	ConstructExport = model.Prefix + "construct"
)

// Catcher is the function that notes an exception in the state. A thunk that cannot throw does not call it.
const Catcher = model.Prefix + "caught"

var (
	//go:embed text/state.c
	state string
	//go:embed text/prelude.cpp
	prelude string
	//go:embed text/main.c
	aroundMain string
)

// CallbackImport names the import of a type of callback. It takes the callback's arguments, and then its key.
func CallbackImport(t *model.Type) string { return fmt.Sprint("callback_", t.Index) }

// CallbackType is the signature of that import.
func CallbackType(t *model.Type) wasm.FuncType {
	signature := t.Signature.Wasm()
	signature.Params = append(signature.Params, wasm.I32)
	return signature
}

// Write returns the glue of a program that is built from inputs. Each type of C callback gets twice as many
// trampolines as there are slots: the first half for callbacks that are kept, and the rest for those that are lent.
func Write(m *model.Model, inputs []string, slots int, instances []model.Instance) toolchain.Glue {
	glue := toolchain.Glue{Source: state + trampolines(m, 2*slots), Appendices: map[string]string{}}
	if m.HasMain {
		glue.Source += aroundMain
	}
	for i, input := range inputs {
		if thunks := instantiations(instances, i) + thunks(m, i); thunks != "" {
			glue.Appendices[input] = fmt.Sprintf("%s\n__attribute__((__used__)) static char %s%d;\n%s", prelude, model.InputMarker, i, thunks)
		}
	}
	return glue
}

// instantiations makes the compiler describe some types in full.
func instantiations(instances []model.Instance, input int) (text string) {
	for i, instance := range instances {
		if instance.Input == input {
			text += fmt.Sprintf("__attribute__((__used__)) static %s *%sinstance_%d[sizeof(%[1]s) > 0];\n", instance.Spelling, model.Prefix, i)
		}
	}
	return text
}

var cTypes = map[wasm.ValType]string{wasm.I32: "int", wasm.I64: "long long", wasm.F32: "float", wasm.F64: "double"}

func resultOf(t wasm.FuncType) string {
	if len(t.Results) == 0 {
		return "void"
	}
	return cTypes[t.Results[0]]
}

// declare returns a function's parameters and their names.
func declare(types []wasm.ValType) (params, names []string) {
	for i, t := range types {
		names = append(names, fmt.Sprint("__a", i))
		params = append(params, cTypes[t]+" "+names[i])
	}
	return params, names
}

func importAttribute(t *model.Type) string {
	return fmt.Sprintf("__attribute__((__import_module__(%q), __import_name__(%q)))", Module, CallbackImport(t))
}

// trampolines writes functions that differ only in the key that they add, since a C function pointer carries no data.
func trampolines(m *model.Model, count int) string {
	var text, table strings.Builder
	for _, t := range m.Callbacks {
		if t.Kind != model.Callback {
			continue
		}
		signature := t.Signature.Wasm()
		params, names := declare(signature.Params)
		imported := model.Prefix + CallbackImport(t)
		fmt.Fprintf(&text, "%s %s %s(%s);\n", importAttribute(t), resultOf(signature), imported, strings.Join(append(params, "int"), ", "))
		if len(params) == 0 {
			params = []string{"void"}
		}
		fmt.Fprintf(&table, "  [%d] = {", t.Index)
		for key := 1; key <= count; key++ {
			fmt.Fprintf(&text, "static %s %s_%d(%s) { return %[2]s(%[5]s); }\n",
				resultOf(signature), imported, key, strings.Join(params, ", "), strings.Join(append(names, fmt.Sprint(key)), ", "))
			fmt.Fprintf(&table, "%s_%d, ", imported, key)
		}
		table.WriteString("},\n")
	}
	setUp := ""
	if table.Len() > 0 {
		fmt.Fprintf(&text, "static void *const trampolines[][%d] = {\n%s};\n", count, &table)
		setUp = "__emterp_state.trampolines = trampolines; "
	}
	fmt.Fprintf(&text, "__attribute__((__export_name__(%q))) void *%[1]s(void) { %sreturn &__emterp_state; }\n", StateExport, setUp)
	return text.String()
}
