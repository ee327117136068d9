package bytecode

import (
	"fmt"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// Disassemble lists a compiled or verified function, one instruction a line after its position.
func Disassemble(module wasmtype.Module, f *Func) string {
	m := wasm.Of(module)
	var text strings.Builder
	for pc, in := range f.Instructions() {
		var operands []string
		for word, kind := range in.Operands() {
			operands = append(operands, operandText(m, pc, kind, in[word:]))
		}
		text.WriteString(strings.TrimRight(fmt.Sprintf("%5d  %-16s %s", pc, in.Op(), strings.Join(operands, ", ")), " "))
		text.WriteByte('\n')
	}
	return text.String()
}

var operandFormats = map[Kind]string{
	KindCount: "%d", KindOffset: "+%d", KindFuel: "fuel %d", KindType: "type %d", KindTable: "table %d",
	KindGlobal: "g%d", KindData: "data %d", KindElem: "elem %d", KindBase: "r%d..",
	KindResult: "r%d", KindReg: "r%d", KindWideResult: "v%d", KindWideReg: "v%d",
}

func operandText(m *wasm.Module, pc int, kind Kind, words []uint32) string {
	switch kind {
	case KindImm:
		return fmt.Sprint(int32(words[0]))
	case KindImm64:
		return fmt.Sprintf("%#x", uint64(words[0])|uint64(words[1])<<32)
	case KindJump:
		return fmt.Sprintf("@%d (fuel %d)", pc+int(int32(words[0])), int32(words[1]))
	case KindFunction:
		return fmt.Sprintf("%q", m.FuncName(words[0]))
	}
	return fmt.Sprintf(operandFormats[kind], words[0])
}
