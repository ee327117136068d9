// Command gen writes the generated files of packages bytecode and vm from the op table.
package main

import (
	"cmp"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/tools/codegen"
	"github.com/emterp/emterp/internal/tools/optable"
)

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	codegen.Write(files...)
}

func generate() ([]*codegen.File, error) {
	ops := optable.Ops()
	fused, err := optable.Fused(ops)
	if err != nil {
		return nil, err
	}
	return []*codegen.File{opcodes(ops), fastLoop(ops, fused), watchedLoop(ops, fused), slowOps(ops), fusions(ops, fused)}, nil
}

func constant(name string) string { return "Op" + codegen.Identifier(name) }

// register names the machine register that carries values of a Go type between dispatches.
func register(goType string) string {
	return cmp.Or(map[string]string{"float32": "Single", "float64": "Double"}[goType], "Integer")
}

func opcodes(ops []*optable.Op) *codegen.File {
	f := codegen.NewFile("../../../bytecode/ops_gen.go", "bytecode")
	f.Line(`import "github.com/emterp/emterp/internal/wasm"`)
	f.Line("// The instruction set.\nconst (")
	for i, op := range ops {
		f.Line("%s Op = %d", constant(op.Name), i)
	}
	f.Line("\n// NumOps bounds Op.\nNumOps = %d\n)\n\nvar infos = [NumOps]Info{", len(ops))
	for _, op := range ops {
		var kinds []string
		for _, o := range op.Operands {
			kinds = append(kinds, "Kind"+o.Kind)
		}
		text := fmt.Sprintf("Name: %q, Operands: []Kind{%s}, Words: %d", op.Name, strings.Join(kinds, ", "), op.Words())
		if op.Size > 0 && slices.Contains(kinds, "KindOffset") {
			text += fmt.Sprint(", Size: ", op.Size)
		}
		if len(op.Operands) > 0 && op.Operands[0].Kind == "Result" && !op.Slow {
			text += ", Leaves: " + register(op.Operands[0].Type) + "Register"
		}
		if i := slices.Index(kinds, "KindReg"); i >= 0 && !op.Slow {
			text += ", Takes: " + register(op.Operands[i].Type) + "Register"
		}
		if op.Ends {
			text += ", ends: true"
		}
		if op.Commutes {
			text += ", commutes: true"
		}
		for _, form := range [][2]string{{"imm", op.Name + "_imm"}, {"abs", op.Name + "_abs"}, {"plus", op.Name + "_plus"}, {"indexed", op.Name + "_indexed"}, {"branch", "br_" + op.Name}} {
			if slices.ContainsFunc(ops, func(other *optable.Op) bool { return other.Name == form[1] }) {
				text += ", " + form[0] + ": " + constant(form[1])
			}
		}
		f.Line("%s: {%s},", constant(op.Name), text)
	}
	f.Line("}\n\nvar fromWasm = [wasm.NumOpcodes]Op{")
	for _, op := range ops {
		for _, from := range op.From {
			f.Line("wasm.%s: %s,", constant(from), constant(op.Name))
		}
	}
	f.Line("}")
	return f
}

func fusions(ops []*optable.Op, fused [][]optable.Step) *codegen.File {
	f := codegen.NewFile("../../../vm/fused_gen.go", "vm")
	f.Line(`import ("github.com/emterp/emterp/bytecode"; "github.com/emterp/emterp/internal/tools/fusion")`)
	f.Line("// superinstructions have the opcodes from %d on.\nvar superinstructions = [][]fusion.Step{", len(ops))
	for _, run := range fused {
		var steps []string
		for _, s := range run {
			word := 0
			if s.Forwarded != "" {
				word = operandWord(s.Op, s.Forwarded)
			}
			steps = append(steps, fmt.Sprintf("{Op: bytecode.%s, Forwarded: %d}", constant(s.Name), word))
		}
		f.Line("{%s},", strings.Join(steps, ", "))
	}
	f.Line("}")
	return f
}

// operandWord returns where a named operand lies in its instruction.
func operandWord(op *optable.Op, name string) int {
	word := 1
	for _, o := range op.Operands {
		if o.Name == name {
			return word
		}
		word += o.Words()
	}
	log.Fatalf("%s has no operand %s", op.Name, name)
	return 0
}
