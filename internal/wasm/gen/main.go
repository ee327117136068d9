// Command gen writes package wasm's opcode constants and properties from opcodes.txt.
package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"log"
	"regexp"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/tools/codegen"
)

//go:embed opcodes.txt
var table string

var (
	sized     = regexp.MustCompile(`^(MemLane|Mem|Lane)(\d+)$`)
	typeNames = strings.NewReplacer("i", "I32,", "l", "I64,", "f", "F32,", "d", "F64,", "v", "V128,")
)

func main() {
	var constants, infos, flags []string
	for line := range strings.Lines(table) {
		line, flagNames, _ := strings.Cut(line, "|")
		fields := strings.Fields(line)
		if fields[0] == "#" {
			continue
		}
		first, err := strconv.ParseInt(fields[0], 0, 32)
		if err != nil {
			log.Fatal(err)
		}
		for i, name := range fields[3:] {
			id := "Op" + codegen.Identifier(name)
			constants = append(constants, fmt.Sprintf("%s Opcode = %#x", id, int(first)+i))
			infos = append(infos, fmt.Sprintf("%s: {Name: %q, %s%s},", id, name, properties(fields[1], fields[2]), wideTwin(name, flagNames)))
			if flagNames != "" {
				flags = append(flags, fmt.Sprintf("%s: %s,", id, strings.Join(strings.Fields(flagNames), "|")))
			}
		}
	}
	f := codegen.NewFile("opcodes_gen.go", "wasm")
	f.Line("// The instructions of WebAssembly 2.0, and of the proposals that are lowered to it.\nconst (\n%s\n)", strings.Join(constants, "\n"))
	f.Line("var opInfos = [NumOpcodes]OpInfo{\n%s\n}", strings.Join(infos, "\n"))
	f.Line("var opFlags = [NumOpcodes]Flags{\n%s\n}", strings.Join(flags, "\n"))
	codegen.Write(f)
}

// wideTwin writes OpInfo.Wide.
func wideTwin(name, flags string) string {
	computes := strings.Contains(flags, "Compares") || strings.Contains(flags, "Arithmetic")
	if !computes || !strings.Contains(name, "32.") {
		return ""
	}
	return ", Wide: Op" + codegen.Identifier(strings.Replace(name, "32.", "64.", 1))
}

func properties(immediate, signature string) string {
	size := ""
	if m := sized.FindStringSubmatch(immediate); m != nil {
		immediate, size = m[1], m[2]
	}
	text := fmt.Sprintf("Imm: Imm%s, Size: %s", immediate, cmp.Or(size, "0"))
	if params, results, fixed := strings.Cut(signature, ">"); fixed {
		text += fmt.Sprintf(", Fixed: true, Params: []ValType{%s}, Results: []ValType{%s}",
			typeNames.Replace(params), typeNames.Replace(results))
	}
	return text
}
