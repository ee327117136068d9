package browser

import (
	"fmt"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// declarations returns the types of an ES module: those of runtime/api.d.ts, with the program's own exports.
func (b *build) declarations(m *module) []byte {
	text, _ := runtime.ReadFile("runtime/api.d.ts") // it is embedded
	if b.Bindings != nil {
		return append(text, b.Bindings.Declarations...)
	}
	text = append(text, "\n/** The program's exported functions. Any of them may sleep. */\nexport interface Exports {\n"...)
	for _, e := range m.exports {
		var parameters []string
		for i, t := range e.Params {
			parameters = append(parameters, fmt.Sprintf("p%d: %s", i, parameterType(t)))
		}
		text = fmt.Appendf(text, "  %s(%s): Promise<%s>;\n", quote(e.name), strings.Join(parameters, ", "), resultType(e.Results))
	}
	return append(text, "}\n\n/** Fetches the program, and makes an instance of it. */\n"+
		"export default function load(options?: Options): Promise<Program<Exports>>;\n"...)
}

func parameterType(t wasm.ValType) string {
	if t == wasm.I32 {
		return "Argument"
	}
	return scriptType(t)
}

func scriptType(t wasm.ValType) string {
	switch t {
	case wasm.I64:
		return "bigint"
	case wasm.I32, wasm.F32, wasm.F64:
		return "number"
	}
	return "unknown"
}

func resultType(results []wasm.ValType) string {
	switch len(results) {
	case 0:
		return "void"
	case 1:
		return scriptType(results[0])
	}
	return "unknown[]"
}
