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
	var constants, infos []string
	for line := range strings.Lines(table) {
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
			infos = append(infos, fmt.Sprintf("%s: {Name: %q, %s},", id, name, properties(fields[1], fields[2])))
		}
	}
	f := codegen.NewFile("opcodes_gen.go", "wasm")
	f.Line("// The instructions of WebAssembly 2.0.\nconst (\n%s\n)", strings.Join(constants, "\n"))
	f.Line("var opInfos = [NumOpcodes]OpInfo{\n%s\n}", strings.Join(infos, "\n"))
	codegen.Write(f)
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
